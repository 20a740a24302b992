import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { LIMIT_RANGE, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { condition, HOLD, team } from '../support/objects.js';
import { eventually } from '../support/wait.js';

// The steps build on each other, and run in order.
const cluster = useCluster();
const alpha = () => cluster.admin.get(TEAMSPACE, 'alpha');
const quota = () => cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-alpha');
const alphaVersions = async () => {
  const objects = [
    alpha(),
    quota(),
    cluster.admin.get(NAMESPACE, 'team-alpha'),
    cluster.admin.get(LIMIT_RANGE, 'team-limits', 'team-alpha'),
  ];
  return (await Promise.all(objects)).map(({ metadata }) => `${metadata.uid} ${metadata.resourceVersion}`);
};
const counted = () => eventually(async () => expect((await quota()).status.hard).toEqual((await quota()).spec.hard));
let archive: string;
beforeAll(() => void (archive = cluster.directory()));

test('with no worker, a TeamSpace gets its default and no namespace, and bad pod counts are refused', async () => {
  await cluster.must(['apply', '-f', '-'], team('alpha', { pods: 4 }));
  expect((await alpha()).spec).toEqual({ pods: 4, cpu: '1' });
  expect(await cluster.admin.get(NAMESPACE, 'team-alpha')).toBeUndefined();
  await expect(cluster.admin.create(TEAMSPACE, team('bad', { pods: 0 }))).rejects.toThrow('greater than or equal to 1');
  await expect(cluster.admin.create(TEAMSPACE, team('bad', { pods: 51 }))).rejects.toThrow('less than or equal to 50');
  await expect(cluster.admin.create(TEAMSPACE, team('bad', { pods: undefined }))).rejects.toThrow(
    'spec.pods: Required',
  );
});

test('only the spec moves the generation, and the status has its own address', async () => {
  await cluster.must(['label', 'teamspace', 'alpha', 'tier=gold']);
  await cluster.edit(TEAMSPACE, 'alpha', { status: { namespace: 'forged' } });
  expect((await alpha()).metadata.generation).toBe(1);
  expect((await alpha()).status).toBeUndefined();
  await cluster.editTeam('alpha', { pods: 6 });
  expect((await alpha()).metadata.generation).toBe(2);
});

test('one pass provisions the team, and two more change nothing', async () => {
  expect(await cluster.reconcile()).toMatchObject({ code: 0, stdout: '1 of 1 TeamSpaces are Ready or finished.\n' });
  const { metadata, status } = await alpha();
  const namespace = await cluster.admin.get(NAMESPACE, 'team-alpha');
  expect(namespace.metadata.labels['platform.labhub.io/teamspace']).toBe('alpha');
  expect(namespace.metadata.ownerReferences).toEqual([
    {
      apiVersion: 'platform.labhub.io/v1alpha1',
      kind: 'TeamSpace',
      name: 'alpha',
      uid: metadata.uid,
      controller: true,
      blockOwnerDeletion: true,
    },
  ]);
  expect((await quota()).spec).toEqual({ hard: { pods: '6', 'requests.cpu': '1' } });
  expect(metadata.finalizers).toEqual(['platform.labhub.io/cleanup']);
  expect(status).toMatchObject({
    observedGeneration: 2,
    namespace: 'team-alpha',
    namespaceUID: namespace.metadata.uid,
  });
  expect(status.conditions).toMatchObject([{ type: 'Ready', status: 'True' }]);
  await cluster.event('alpha', 'Created');

  await counted();
  const before = await alphaVersions();
  expect([(await cluster.reconcile()).code, (await cluster.reconcile()).code]).toEqual([0, 0]);
  expect(await alphaVersions()).toEqual(before);
});

test.each([
  ['watched', []],
  ['polled', ['--no-watch']],
])('under run, a new team (%s) becomes Ready unaided, and the worker stops cleanly', async (name, flags) => {
  const worker = cluster.launch(...flags);
  await worker.logged(/^reconciling teamspaces/);
  await cluster.admin.create(TEAMSPACE, team(name));
  await cluster.must(['wait', '--for=condition=Ready', `teamspace/${name}`]);
  expect(await worker.stop()).toBe(0);
  expect(worker.log.filter(({ level }) => level !== 'info')).toEqual([]);
});

test('a deleted quota comes back, and an edited one is put right', async () => {
  await cluster.startWorker();
  const { uid } = (await quota()).metadata;
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-alpha');
  expect((await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-alpha')).metadata.uid).not.toBe(uid);
  await cluster.must(['-n', 'team-alpha', 'patch', 'quota', 'team-quota', '-p', '{"spec":{"hard":{"pods":"99"}}}']);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-alpha', { spec: { hard: { pods: '6' } } });
  await cluster.event('alpha', 'Repaired', /spec.hard.pods had been changed by kubectl-patch/);
});

test('deletion stores the record, removes only our finalizer, and leaves the neighbour alone', async () => {
  await cluster.startWorker('--archive-dir', archive);
  const beta = await cluster.readyTeam('beta', { pods: 2, cpu: '500m' }, { finalizers: [HOLD] });
  await counted();
  const before = await alphaVersions();

  await cluster.remove(TEAMSPACE, 'beta');
  const lingering = await cluster.reaches('beta', 'Deleting');
  expect(lingering.metadata).toMatchObject({ finalizers: [HOLD], deletionTimestamp: expect.any(String) });
  expect(condition(lingering).message).toContain(HOLD);
  expect(JSON.parse(readFileSync(join(archive, 'beta.json'), 'utf8'))).toMatchObject({
    name: 'beta',
    uid: beta.metadata.uid,
    pods: 2,
    formatVersion: 1,
    spec: { pods: 2, cpu: '500m' },
    namespace: { name: 'team-beta', outcome: 'Deleted' },
  });
  expect((await cluster.admin.get(NAMESPACE, 'team-beta')).metadata.deletionTimestamp).toBeUndefined();

  await cluster.edit(TEAMSPACE, 'beta', { metadata: { finalizers: null } });
  await cluster.gone(NAMESPACE, 'team-beta');
  expect(await alphaVersions()).toEqual(before);
});

test('a change waits while the worker is stopped, and it catches up', async () => {
  await cluster.editTeam('alpha', { pods: 8 });
  expect(await alpha()).toMatchObject({ metadata: { generation: 3 }, status: { observedGeneration: 2 } });
  expect((await quota()).spec.hard.pods).toBe('6');
  await cluster.startWorker();
  expect((await cluster.reaches('alpha')).status.observedGeneration).toBe(3);
  expect((await quota()).spec.hard.pods).toBe('8');
});
