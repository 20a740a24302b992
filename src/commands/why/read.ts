/** Reads what `why` goes by. The view role is enough. */
import { InvalidArgumentError } from 'commander';
import { Label } from '../../api/names.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { WEBAPP } from '../../api/webapp.js';
import { compact } from '../../apply/watch.js';
import { formatPosition, refuse } from '../../input/errors.js';
import {
  CONFIG_MAP,
  CRON_JOB,
  DAEMON_SET,
  DEPLOYMENT,
  EVENT,
  INGRESS,
  JOB,
  LIMIT_RANGE,
  type Namespace,
  POD,
  REPLICA_SET,
  REPLICATION_CONTROLLER,
  RESOURCE_QUOTA,
  SECRET,
  SERVICE,
  STATEFUL_SET,
  VOLUME_CLAIM,
  WORKLOADS,
} from '../../kube/builtin.js';
import { type KubeClient, serverTime, type Transform } from '../../kube/client.js';
import { findKind } from '../../kube/discovery.js';
import { explain, hasStatus, ignoreForbidden } from '../../kube/errors.js';
import { type Kind, pathOf } from '../../kube/kinds.js';
import { type KubeObject, nameOf } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { mapConcurrently } from '../../util/async.js';
import { CliError, Exit } from '../../util/errors.js';
import { isRecord } from '../../util/json.js';
import { titleOf } from './cause.js';
import { type Contents, type Refusal, type Want, wantOfNew } from './wants.js';

const FAILURES = ['FailedCreate', 'FailedBinding'];

const SHORT_NAMES: [Kind, ...string[]][] = [
  [POD, 'po'],
  [DEPLOYMENT, 'deploy'],
  [REPLICA_SET, 'rs'],
  [STATEFUL_SET, 'sts'],
  [DAEMON_SET, 'ds'],
  [JOB],
  [CRON_JOB, 'cj'],
  [REPLICATION_CONTROLLER, 'rc'],
  [SERVICE, 'svc'],
  [INGRESS, 'ing'],
  [VOLUME_CLAIM, 'pvc'],
  [CONFIG_MAP, 'cm'],
  [SECRET],
  [WEBAPP],
  [TEAMSPACE_CLAIM, 'claim'],
];

export interface Target {
  kind: Kind;
  name: string;
}

/** `KIND/NAME`, as kubectl takes and prints it. */
export function target(text: string): Target {
  const [, word = '', name] = /^([^./]+)[^/]*\/([a-z0-9][-a-z0-9.]*)$/i.exec(text) ?? [];
  const [kind] =
    SHORT_NAMES.find(([{ kind, plural }, ...short]) =>
      [kind.toLowerCase(), plural, ...short].includes(word.toLowerCase()),
    ) ?? [];
  if (kind && name) return { kind, name };
  const kinds = SHORT_NAMES.map(([each]) => each.kind.toLowerCase()).join(', ');
  throw new InvalidArgumentError(`Write KIND/NAME, with one of ${kinds}. For another kind, give its manifest with -f.`);
}

/** `unread` says what is missing, and why. */
export async function readContents(client: KubeClient, namespace: Namespace): Promise<Contents & { unread: string[] }> {
  const unread: string[] = [];
  const list = async <T extends KubeObject>(kind: Kind<T>, fieldSelector?: string): Promise<T[]> => {
    const keep: Transform<T> = (one) => (kind === POD ? compact(one, ['spec', 'status'], 'none') : one);
    const read = await attempt(client.list(kind, { namespace: nameOf(namespace), fieldSelector }, keep));
    if (read.state === 'unknown') unread.push(`${kind.plural}: ${explain(read.error)}`);
    return ifPresent(read) ?? [];
  };
  const [quotas, limitRanges, volumes, workloads, events] = await Promise.all([
    list(RESOURCE_QUOTA),
    list(LIMIT_RANGE),
    // Without them, every claim would seem to be missing.
    client.list(VOLUME_CLAIM, { namespace: nameOf(namespace) }),
    Promise.all(WORKLOADS.map((kind: Kind) => list(kind))),
    Promise.all(FAILURES.map((reason) => list(EVENT, `reason=${reason}`))),
  ]);
  return { namespace, quotas, limitRanges, volumes, workloads: workloads.flat(), events: events.flat(), unread };
}

/** The objects in these files. A dry run, for one who may make it, tells of any refusal. */
export async function wantsInFiles(
  client: KubeClient,
  contents: Contents & { unread: string[] },
  paths: string[],
): Promise<Want[]> {
  const namespace = nameOf(contents.namespace);
  const [{ readFiles }, { parseSources }] = await Promise.all([
    import('../../input/files.js'),
    import('../../input/documents.js'),
  ]);
  const files = await readFiles(paths);
  const { documents, errors } = parseSources(files.sources);
  refuse([...files.errors, ...errors]);
  const values = documents.flatMap((document) => {
    const { value } = document;
    const items: unknown[] = isRecord(value) && Array.isArray(value.items) ? value.items : [value];
    return items.map((item) => ({ item, where: formatPosition(document.locate([]).position) }));
  });
  if (values.length === 0) throw new CliError('the input has no object. Pass a manifest', Exit.usage);
  return mapConcurrently(values, 4, async ({ item, where }) => {
    const { apiVersion, kind: kindName, metadata } = (isRecord(item) ? item : {}) as Partial<KubeObject>;
    if (
      typeof apiVersion !== 'string' ||
      !/^[\w.-]+(\/\w+)?$/.test(apiVersion) ||
      typeof kindName !== 'string' ||
      typeof metadata?.name !== 'string'
    )
      throw new CliError(
        `${where}: this is no Kubernetes object. It needs apiVersion, kind and metadata.name`,
        Exit.usage,
      );
    const kind = await findKind(client, { apiVersion, kind: kindName });
    if (!kind)
      throw new CliError(
        `${where}: the cluster has no ${kindName} in ${apiVersion} that goes in a namespace`,
        Exit.usage,
      );
    const { uid, resourceVersion, ...rest } = metadata;
    const object = { ...(item as KubeObject), metadata: { ...rest, namespace } };
    const exists = await client.get(kind, metadata.name, namespace).catch(ignoreForbidden);
    const { refusal, isChecked } = await dryRun(client, kind, object);
    const want = wantOfNew(object, kind, refusal);
    const hasLevel = ['baseline', 'restricted'].includes(contents.namespace.metadata.labels?.[Label.podSecurity] ?? '');
    if (!isChecked && (exists || (want.pod && hasLevel)))
      contents.unread.push(`what admission says of ${titleOf(object)}: that takes the right to apply it`);
    return exists ? { ...want, missing: 0, others: [] } : want;
  });
}

/** Of a template, Pod Security only warns. */
async function dryRun(
  client: KubeClient,
  kind: Kind,
  body: KubeObject,
): Promise<{ refusal?: Refusal; isChecked: boolean }> {
  let message: string | undefined;
  const onWarning = (text: string): void => void (message ??= text.includes('violate PodSecurity') ? text : undefined);
  const path = `${pathOf(kind, body.metadata)}?fieldManager=teamspace-why&force=true&dryRun=All`;
  try {
    await client
      .within({ onWarning })
      .text({ method: 'PATCH', path, body, contentType: 'application/apply-patch+yaml' });
  } catch (error) {
    if (!hasStatus(error, 400, 403, 422)) throw error;
    if (error.isPermissionMissing) return { isChecked: false };
    return { refusal: { message: error.message, at: serverTime(client), isFresh: true }, isChecked: true };
  }
  return { refusal: message === undefined ? undefined : { message, at: serverTime(client) }, isChecked: true };
}
