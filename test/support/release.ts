/** What a release stored, as it is kept in test/fixtures, and how it gets into a cluster again. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments, stringify } from 'yaml';
import { ARCHIVE_NAMESPACE, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { WEBAPP } from '../../src/api/webapp.js';
import type { LocalCluster } from '../../src/devcluster/local-cluster.js';
import * as builtin from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import { timestamp } from '../../src/kube/objects.js';

export const PARTS = ['1-crds', '2-policies', '3-rbac', '4-deployment'];

/** Owners come before what they own. */
export const STORED_KINDS = [
  TEAMSPACE_CLASS,
  TEAMSPACE,
  builtin.NAMESPACE,
  builtin.LIMIT_RANGE,
  builtin.RESOURCE_QUOTA,
  builtin.NETWORK_POLICY,
  builtin.ROLE_BINDING,
  builtin.ROLE,
  builtin.SERVICE_ACCOUNT,
  builtin.SECRET,
  builtin.VOLUME_CLAIM,
  TEAMSPACE_CLAIM,
  TEAMSPACE_GRANT,
  WEBAPP,
  builtin.CONFIG_MAP,
  builtin.SERVICE,
  builtin.DEPLOYMENT,
];

/** Long runs of `x` are kept as their length. */
export function writeObjects(folder: string, objects: object[]) {
  const shorten = (_, value) => (typeof value === 'string' && /^x{1000,}$/.test(value) ? `x*${value.length}` : value);
  const documents = objects.map((object) => stringify(object, shorten, { lineWidth: 0 }));
  writeFileSync(join(folder, 'objects.yaml'), documents.join('---\n'));
}

export function readObjects(folder: string) {
  const reviver = (_, value) =>
    typeof value === 'string' && /^x\*\d+$/.test(value) ? 'x'.repeat(+value.slice(2)) : value;
  return parseAllDocuments(readFileSync(join(folder, 'objects.yaml'), 'utf8')).map((text) => text.toJS({ reviver }));
}

export async function installRelease(local: LocalCluster, folder: string, files = PARTS) {
  for (const args of [
    [
      'apply',
      '--validate=false',
      '--openapi-patch=false',
      ...files.flatMap((file) => ['-f', join(folder, 'installation', `${file}.k8s.yaml`)]),
    ],
    ['wait', '--for=condition=Established', 'crd', '--all'],
  ]) {
    const { code, stderr } = await local.kubectl(args);
    if (code !== 0) throw new Error(stderr);
  }
}

/** Stores the objects as the release did, but for their UIDs and times, and gives them with the new ones. */
export async function loadObjects({ admin }: LocalCluster, captured) {
  const objects = asIfCapturedNow(captured);
  const uids = new Map<string, string>();
  // A record tells of the past, so it keeps its bytes.
  const renew = (object) =>
    object.metadata.namespace === ARCHIVE_NAMESPACE
      ? { ...object, metadata: { ...object.metadata, uid: uids.get(object.metadata.uid) ?? object.metadata.uid } }
      : JSON.parse(JSON.stringify(object).replace(/[0-9a-f]{8}-[-0-9a-f]{27}/g, (uid) => uids.get(uid) ?? uid));
  const inOrder = async (step) => {
    for (const kind of STORED_KINDS)
      await Promise.all(objects.filter((object) => object.kind === kind.kind).map((each) => step(kind, renew(each))));
  };

  await inOrder(async (kind, { status, metadata, ...body }) => {
    const { uid, resourceVersion, managedFields, deletionTimestamp, deletionGracePeriodSeconds, ...kept } = metadata;
    uids.set(uid, (await admin.create(kind, { ...body, metadata: kept })).metadata.uid);
  });
  await inOrder(
    async (
      kind,
      { status, metadata: { name, namespace, labels, annotations, generation, managedFields, deletionTimestamp } },
    ) => {
      const patch = (body, subresource?) =>
        admin.json({
          method: 'PATCH',
          path: pathOf(kind, { name, namespace, subresource }),
          body,
          contentType: 'application/merge-patch+json',
        });
      // These may hold a UID that was not known yet, such as the object's own.
      await patch({ metadata: { labels, annotations } });
      if (deletionTimestamp) await admin.delete(kind, { name, namespace });
      // Kubernetes writes the status of its own kinds anew.
      if (status && [TEAMSPACE, WEBAPP, TEAMSPACE_CLAIM, TEAMSPACE_GRANT].includes(kind))
        await patch({ status: atGeneration(status, generation, deletionTimestamp ? 2 : 1) }, 'status');
      // Last, and alone: a write that changes a field makes its writer that field's manager.
      await patch({ metadata: { managedFields } });
    },
  );
  return objects.map(renew);
}

/** Moves every time forward alike, so that a grant or a grace that was running still is. Records stay as they are. */
function asIfCapturedNow(objects) {
  const last = Math.max(...objects.map(({ metadata }) => Date.parse(metadata.creationTimestamp)));
  const seconds = Math.floor((Date.now() - last) / 1000);
  const move = (key, value) => {
    // `time` is that of a field manager, which an inventory has a digest of.
    if (typeof value !== 'string' || key === 'time') return value;
    if (key === Label.pendingDeletion) return value.replace(/(?<=\.)\d+/, (at) => String(Number(at) + seconds));
    return value.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (at) => timestamp(Date.parse(at) + seconds * 1000));
  };
  return objects.map((object) =>
    object.metadata.namespace === ARCHIVE_NAMESPACE ? object : JSON.parse(JSON.stringify(object), move),
  );
}

/** Generations start again at 1, and a status stays as far behind as it was. */
function atGeneration(status, was: number, is: number) {
  const shift = (key, value) => (key === 'observedGeneration' ? value - was + is : value);
  return JSON.parse(JSON.stringify(status), shift);
}
