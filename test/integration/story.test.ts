import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { LIMIT_RANGE, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { condition, HOLD, team } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();

const teamSpace = (name) => cluster.admin.get(TEAMSPACE, name);
const quota = (name) => cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`);
const versions = async (name) => {
  const objects = [
    teamSpace(name),
    quota(name),
    cluster.admin.get(NAMESPACE, `team-${name}`),
    cluster.admin.get(LIMIT_RANGE, 'team-limits', `team-${name}`),
  ];
  return (await Promise.all(objects)).map(({ metadata }) => `${metadata.uid} ${metadata.resourceVersion}`);
};
const counted = (name) =>
  eventually(async () => expect((await quota(name)).status.hard).toEqual((await quota(name)).spec.hard));

test('with no worker, a TeamSpace gets its default and no namespace, and bad pod counts are refused', async () => {
  await cluster.must(['apply', '-f', '-'], team('waiting', { pods: 4 }));
  expect((await teamSpace('waiting')).spec).toEqual({ pods: 4, cpu: '1' });
  expect(await cluster.admin.get(NAMESPACE, 'team-waiting')).toBeUndefined();
  await expect(cluster.admin.create(TEAMSPACE, team('bad', { pods: 0 }))).rejects.toThrow('greater than or equal to 1');
  await expect(cluster.admin.create(TEAMSPACE, team('bad', { pods: 51 }))).rejects.toThrow('less than or equal to 50');
  await expect(cluster.admin.create(TEAMSPACE, team('bad', { pods: undefined }))).rejects.toThrow(
    'spec.pods: Required',
  );
});

test('only the spec moves the generation, and the status has its own address', async () => {
  await cluster.admin.create(TEAMSPACE, team('edited'));
  await cluster.must(['label', 'teamspace', 'edited', 'tier=gold']);
  await cluster.edit(TEAMSPACE, 'edited', { status: { namespace: 'forged' } });
  expect((await teamSpace('edited')).metadata.generation).toBe(1);
  expect((await teamSpace('edited')).status).toBeUndefined();
  await cluster.editTeam('edited', { pods: 6 });
  expect((await teamSpace('edited')).metadata.generation).toBe(2);
});

test('one pass provisions the team, and two more change nothing', async () => {
  await cluster.admin.create(TEAMSPACE, team('alpha'));
  await cluster.editTeam('alpha', { pods: 6 });
  expect(await cluster.reconcile()).toMatchObject({ code: 0, stdout: '1 of 1 TeamSpaces are Ready or finished.\n' });
  const { metadata, status } = await teamSpace('alpha');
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
  expect((await quota('alpha')).spec).toEqual({ hard: { pods: '6', 'requests.cpu': '1' } });
  expect(metadata.finalizers).toEqual(['platform.labhub.io/cleanup']);
  expect(status).toMatchObject({
    observedGeneration: 2,
    namespace: 'team-alpha',
    namespaceUID: namespace.metadata.uid,
  });
  expect(status.conditions).toMatchObject([{ type: 'Ready', status: 'True' }]);
  await cluster.event('alpha', 'Created');

  await counted('alpha');
  const before = await versions('alpha');
  expect([(await cluster.reconcile()).code, (await cluster.reconcile()).code]).toEqual([0, 0]);
  expect(await versions('alpha')).toEqual(before);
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
  await cluster.readyTeam('repaired', { pods: 6 });
  const { uid } = (await quota('repaired')).metadata;
  await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-repaired');
  expect((await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-repaired')).metadata.uid).not.toBe(uid);
  await cluster.must(['-n', 'team-repaired', 'patch', 'quota', 'team-quota', '-p', '{"spec":{"hard":{"pods":"99"}}}']);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-repaired', { spec: { hard: { pods: '6' } } });
  await cluster.event('repaired', 'Repaired', /spec.hard.pods had been changed by kubectl-patch/);
});

test('deletion stores the record, removes only our finalizer, and leaves the neighbour alone', async () => {
  const archive = cluster.directory();
  await cluster.startWorker('--archive-dir', archive);
  await cluster.readyTeam('neighbour');
  const beta = await cluster.readyTeam('beta', { pods: 2, cpu: '500m' }, { finalizers: [HOLD] });
  await counted('neighbour');
  const before = await versions('neighbour');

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
  expect(await versions('neighbour')).toEqual(before);
});

test('a change waits while the worker is stopped, and it catches up', async () => {
  await cluster.provision(team('late', { pods: 6 }));
  await cluster.editTeam('late', { pods: 8 });
  expect(await teamSpace('late')).toMatchObject({ metadata: { generation: 2 }, status: { observedGeneration: 1 } });
  expect((await quota('late')).spec.hard.pods).toBe('6');
  await cluster.startWorker();
  expect((await cluster.reaches('late')).status.observedGeneration).toBe(2);
  expect((await quota('late')).spec.hard.pods).toBe('8');
});
