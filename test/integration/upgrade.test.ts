/** Today's manifests and worker, over what a release stored. Objects and status fields may be added, and no more. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { WEBAPP } from '../../src/api/webapp.js';
import {
  CONFIG_MAP,
  DEPLOYMENT,
  EVENT,
  NAMESPACE,
  POD,
  REPLICA_SET,
  RESOURCE_QUOTA,
  SERVICE,
} from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { condition } from '../support/objects.js';
import { installRelease, loadObjects, readObjects, STORED_KINDS } from '../support/release.js';
import { eventually } from '../support/wait.js';

const RELEASE = 'test/fixtures/a362e5a';
/** Each team's reason, and what deleting it does to its namespace. `stuck` and `oversize` are dealt with apart. */
const TEAMS = {
  plain: ['Applied', 'Deleted'],
  rich: ['Applied', 'Deleted'],
  retain: ['Applied', 'Retained'],
  forbid: ['Applied', 'Retained'],
  adopted: ['Applied', 'Retained'],
  lax: ['Applied', 'Deleted'],
  suspended: ['Suspended', 'Deleted'],
  above: ['ExceedsClass', 'Deleted'],
  classless: ['ClassNotFound', 'Deleted'],
};
const APPS = ['plain', 'rich'];

const cluster = useCluster({ install: false });
/** The fixtures with their new UIDs, and the cluster as it was just before and just after the upgrade. */
let stored, before, after;
/** What one whole pass of today's worker printed. */
let passReport: string;

const idOf = ({ kind, metadata: { namespace, name } }) => [kind, namespace, name].filter(Boolean).join('/');
const ofKind = (objects, { kind }) => objects.filter((object) => object.kind === kind);
const named = (objects, kind, name) => ofKind(objects, kind).find(({ metadata }) => metadata.name === name);
const snapshot = async () =>
  (await Promise.all([...STORED_KINDS, REPLICA_SET, POD].map((kind) => cluster.admin.list(kind)))).flat();
const archive = async (...args: string[]) => {
  const { code, stdout, stderr } = await cluster.cli(['archive', ...args, '-o', 'json']);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
};

function essence({
  metadata: { uid, labels, annotations, ownerReferences, finalizers },
  spec,
  data,
  subjects,
  roleRef,
}) {
  // Before 1.34, the server gives a pod template a null creationTimestamp.
  const body = JSON.parse(JSON.stringify({ spec, data, subjects, roleRef }, (_, value) => value ?? undefined));
  return { uid, labels, annotations, ownerReferences, finalizers, ...body };
}

/** One aspect of each of the fixtures' objects that has to stay as it is. */
function lasting(objects, aspect) {
  const ids = stored.map(idOf).filter((id) => !/\/(oversize|stuck|team-stuck)\b/.test(id));
  return Object.fromEntries(
    objects.filter((each) => ids.includes(idOf(each))).map((each) => [idOf(each), aspect(each)]),
  );
}

function recordFolder() {
  const folder = cluster.directory();
  cpSync(join(RELEASE, 'records'), folder, { recursive: true });
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.json'));
  return {
    flags: ['--archive-dir', folder],
    records: files.map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8'))),
  };
}

function recordConfigMaps() {
  const maps = ofKind(stored, CONFIG_MAP).filter(({ metadata }) => metadata.namespace === 'teamspace-archive');
  return { flags: [], records: maps.map(({ data }) => JSON.parse(data['record.json'])) };
}

beforeAll(async () => {
  await installRelease(cluster.local, RELEASE);
  stored = await loadObjects(cluster.local, readObjects(RELEASE));
  await cluster.local.plane.startControllerManager();
  for (const { metadata, spec } of ofKind(stored, DEPLOYMENT))
    await cluster.sees(DEPLOYMENT, metadata.name, metadata.namespace, { status: { replicas: spec.replicas } });
  before = await snapshot();

  await cluster.install();
  const worker = await cluster.startWorker();
  await worker.logged(/^reconciling webapps/);
  await eventually(async () => {
    const depths = (await worker.probe('/metrics')).text.match(/(?<=^teamspace_queue_depth\S* )\d+/gm);
    expect(new Set(depths)).toEqual(new Set(['0']));
  });
  await worker.stop();
  passReport = (await cluster.reconcile()).stdout;
  after = await snapshot();
});

test('the fixtures are loaded as the release stored them', () => {
  expect(Object.keys(lasting(before, essence)).length).toBeGreaterThan(50);
  expect(lasting(before, essence)).toEqual(lasting(stored, essence));
  const managers = ({ metadata }) => metadata.managedFields.filter(({ subresource }) => subresource !== 'status');
  expect(lasting(before, managers)).toEqual(lasting(stored, managers));
  expect(
    ofKind(stored, TEAMSPACE)
      .map(({ metadata }) => metadata.name)
      .sort(),
  ).toEqual([...Object.keys(TEAMS), 'stuck', 'oversize'].sort());
  expect(Object.values(named(before, TEAMSPACE, 'oversize').spec.namespaceMetadata.annotations).join('')).toHaveLength(
    64 * 4096,
  );
  expect(Object.values(named(before, WEBAPP, 'oversize').spec.config).join('').length).toBe(18 * 65_536);
});

test('every object keeps its UID and its body', () => {
  // A WebApp's Service now names the port that it had by number, and its pods give it that name.
  const expected = structuredClone(before);
  for (const name of APPS) {
    const [port] = named(expected, SERVICE, name).spec.ports;
    const pods = ofKind(before, POD).filter(({ metadata }) => metadata.namespace === `team-${name}`);
    for (const { spec } of pods)
      expect(spec.containers[0].ports).toMatchObject([{ name: 'http', containerPort: port.targetPort }]);
    port.targetPort = 'http';
  }
  // A team's namespace gains a mark, unless Pod Security decides there.
  for (const { metadata } of ofKind(expected, NAMESPACE))
    if (metadata.labels[Label.team] && !metadata.labels[Label.podSecurity]) metadata.labels[Label.nodeAccess] = 'Deny';
  expect(lasting(after, essence)).toEqual(lasting(expected, essence));
  // This shows a change that was undone again, and a deletion that has only begun.
  const history = ({ metadata }) => [metadata.generation, metadata.deletionTimestamp];
  expect(lasting(after, history)).toEqual(lasting(before, history));
});

test.each(Object.entries(TEAMS))('team %s keeps its reason and its status', (name, [reason]) => {
  const [was, is] = [before, after].map((objects) => named(objects, TEAMSPACE, name));
  expect([condition(was).reason, condition(is).reason]).toEqual([reason, reason]);
  const { namespace, namespaceUID, namespaceOrigin, deletionPolicy, expiresAt, hard, applied } = was.status;
  const kept = { namespace, namespaceUID, namespaceOrigin, deletionPolicy, expiresAt, hard, applied };
  expect(is.status).toMatchObject(JSON.parse(JSON.stringify(kept)));
  // A status that nobody could write would look the same, so the pass has to agree. It names the teams that are not Ready.
  expect(new RegExp(`^TeamSpace ${name}: (\\w+)`, 'm').exec(passReport)?.[1] ?? 'Applied').toBe(reason);
  expect(passReport).toMatch(/\d+ of \d+ TeamSpaces are Ready/);
});

test('no child of a WebApp is reported as repaired', async () => {
  expect(await cluster.admin.list(EVENT, { fieldSelector: 'reason=Repaired,involvedObject.kind=WebApp' })).toEqual([]);
});

test('no pod is restarted', () => {
  const workloads = (objects) =>
    [REPLICA_SET, POD].flatMap((kind) =>
      ofKind(objects, kind).map((each) => [idOf(each), each.metadata.uid, each.metadata.deletionTimestamp, each.spec]),
    );
  expect([ofKind(before, REPLICA_SET).length, ofKind(before, POD).length]).toEqual([2, 3]);
  expect(workloads(after)).toEqual(workloads(before));
  // No kubelet runs the pods, so a rollout that was under way still is.
  for (const name of APPS)
    expect([before, after].map((objects) => condition(named(objects, WEBAPP, name)).reason)).toEqual([
      'RollingOut',
      'RollingOut',
    ]);
});

test('the team that was half deleted is finished, with its record', async () => {
  const { metadata, spec, status } = named(before, TEAMSPACE, 'stuck');
  expect(metadata).toMatchObject({ deletionTimestamp: expect.any(String), finalizers: ['platform.labhub.io/cleanup'] });
  expect(named(after, TEAMSPACE, 'stuck')).toBeUndefined();
  expect(await archive('show', 'stuck')).toMatchObject({
    uid: metadata.uid,
    spec,
    namespace: { name: 'team-stuck', uid: status.namespaceUID, outcome: 'Deleted' },
  });
  await cluster.gone(NAMESPACE, 'team-stuck');
});

test.each([
  ['ConfigMaps', recordConfigMaps],
  ['a folder', recordFolder],
])('every record in %s is listed, shown and restored', async (_, open) => {
  const { flags, records } = open();
  // Both are of one name.
  expect(records).toHaveLength(2);
  const latest = records.toSorted((a, b) => a.deletedAt.localeCompare(b.deletedAt)).at(-1);
  expect(await archive('list', ...flags)).toEqual(expect.arrayContaining(records));
  expect(await archive('show', latest.name, ...flags)).toEqual(latest);
  for (const record of records) {
    const { name, uid, labels, annotations, spec } = record;
    const [shown, manifest] = await Promise.all(
      ['show', 'restore'].map((verb) => archive(verb, name, '--uid', uid, ...flags)),
    );
    expect(shown).toEqual(record);
    expect(manifest).toMatchObject({ kind: 'TeamSpace', metadata: { name, labels, annotations }, spec });
    // Under a free name, so that the server judges it as a new object.
    await cluster.must(['create', '--dry-run=server', '-f', '-'], { ...manifest, metadata: { name: 'restored' } });
  }
});

test('every object can still be edited, and then deleted with the right outcome for its namespace', async () => {
  const { flags, records } = recordFolder();
  await cluster.startWorker(...flags);
  await editAll();
  await deleteApps();
  await deleteTeams();
  for (const { metadata } of ofKind(stored, TEAMSPACE_CLASS)) await cluster.remove(TEAMSPACE_CLASS, metadata.name);
  expect(await cluster.admin.list(TEAMSPACE_CLASS)).toEqual([]);

  // The new records join the release's own, one of them under the same name.
  const listed = await archive('list', ...flags);
  expect(listed).toEqual(expect.arrayContaining(records));
  for (const [name, [, outcome]] of [...Object.entries(TEAMS), ['oversize', ['ApplyFailed', 'None']]]) {
    const { uid } = named(stored, TEAMSPACE, name).metadata;
    expect(listed.find((record) => record.uid === uid)).toMatchObject({ name, pods: 7, namespace: { outcome } });
  }
});

async function editAll() {
  for (const { metadata } of ofKind(stored, TEAMSPACE_CLASS))
    await cluster.edit(TEAMSPACE_CLASS, metadata.name, { spec: { ceiling: { configmaps: 30 } } });
  for (const name of [...Object.keys(TEAMS), 'oversize']) await cluster.editTeam(name, { pods: 7 });
  for (const { metadata } of ofKind(stored, WEBAPP)) await cluster.edit(WEBAPP, metadata, { spec: { replicas: 3 } });

  for (const [name, [reason]] of Object.entries(TEAMS)) {
    const { status } = await cluster.reaches(name, reason);
    const pods = reason === 'Applied' ? '7' : named(stored, TEAMSPACE, name).status.hard.pods;
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', status.namespace, { spec: { hard: { pods } } });
  }
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-rich', { spec: { hard: { configmaps: '30' } } });
  for (const name of APPS) await cluster.sees(DEPLOYMENT, name, `team-${name}`, { spec: { replicas: 3 } });
}

async function deleteApps() {
  const apps = ofKind(stored, WEBAPP).map(({ metadata }) => [metadata.name, metadata.namespace]);
  for (const address of apps) await cluster.remove(WEBAPP, ...address);
  for (const address of apps)
    for (const kind of [WEBAPP, DEPLOYMENT, SERVICE, CONFIG_MAP]) await cluster.gone(kind, ...address);
}

async function deleteTeams() {
  await expect(cluster.remove(TEAMSPACE, 'forbid')).rejects.toThrow('deletionPolicy Forbid');
  await expect(cluster.remove(NAMESPACE, 'team-forbid')).rejects.toThrow('deletionPolicy Forbid');
  await cluster.editTeam('forbid', { deletionPolicy: 'Retain' });
  const names = [...Object.keys(TEAMS), 'oversize'];
  for (const name of names) await cluster.remove(TEAMSPACE, name);
  for (const name of names) await cluster.gone(TEAMSPACE, name);

  // Those that stay are looked at last, when the garbage collector has had its turn.
  const statusesOf = (outcome) =>
    Object.keys(TEAMS).flatMap((name) =>
      TEAMS[name][1] === outcome ? [[name, named(stored, TEAMSPACE, name).status]] : [],
    );
  for (const [, { namespace }] of statusesOf('Deleted')) await cluster.gone(NAMESPACE, namespace);
  for (const [name, { namespace, namespaceUID }] of statusesOf('Retained')) {
    const { metadata } = await cluster.admin.get(NAMESPACE, namespace);
    expect(metadata).toMatchObject({ uid: namespaceUID, labels: { 'platform.labhub.io/retained-from': name } });
    expect([metadata.deletionTimestamp, metadata.ownerReferences]).toEqual([undefined, undefined]);
    expect(await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).toBeDefined();
  }
}
