/** What bounds a family: amounts as Kubernetes counts and spells them, and the records that its claims leave. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { ARCHIVE_NAMESPACE, Label } from '../../src/api/names.js';
import { milli } from '../../src/api/quantity.js';
import { canonicalResources } from '../../src/api/resource-list.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { ConfigMapArchive } from '../../src/archive/config-maps.js';
import { countUse } from '../../src/controllers/teamspace/observe-budget.js';
import { CONFIG_MAP, POD, RESOURCE_QUOTA, SERVICE_ACCOUNT, VOLUME_CLAIM } from '../../src/kube/builtin.js';
import { KubeClient } from '../../src/kube/client.js';
import { mapConcurrently } from '../../src/util/async.js';
import { mapValues } from '../../src/util/json.js';
import { useCluster } from '../support/cluster.js';
import { claim, core, grant, inSeconds, plainPod, team, teamClass } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ auditLog: true });
const quotaOf = (name) => cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`);
const counted = (name, key) =>
  Promise.all([
    cluster.sees(SERVICE_ACCOUNT, 'default', `team-${name}`),
    cluster.sees(RESOURCE_QUOTA, 'team-quota', `team-${name}`, { status: { used: { [key]: expect.any(String) } } }),
  ]);

test.each([
  ['scratch', 'ephemeral-storage'],
  ['pages', 'hugepages-2Mi'],
])('in the family %s, %s is one key with its requests, also as it was stored before', async (name, key) => {
  const [long, child] = [`requests.${key}`, `${name}-dev`];
  const worker = await cluster.startWorker();
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass(name, { ceiling: { [key]: '6Gi' } }));
  await cluster.readyTeam(name, { className: name, budget: { [key]: '10Gi' }, quota: { [long]: '5Gi' } });
  await cluster.readyTeam(child, { parent: name, quota: { [key]: '4Gi', [long]: '5Gi' } });
  await cluster.editTeam(child, { quota: { [key]: null, [long]: '7Gi' } });
  await cluster.reaches(child, 'ExceedsClass');
  await cluster.editTeam(child, { quota: { [key]: '6Gi', [long]: null } });
  await cluster.reaches(child, 'OverBudget');
  await cluster.admin.create(TEAMSPACE_GRANT, grant(name, name, { quota: { [key]: '20Gi' } }));
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', `team-${name}`, { spec: { hard: { [long]: '20Gi' } } });
  await cluster.sees(TEAMSPACE, name, undefined, { status: { grants: [{ startedAt: expect.any(String) }] } });

  await worker.stop();
  const short = (value) => JSON.parse(JSON.stringify(value).replaceAll(long, key));
  for (const each of [name, child]) {
    const [{ status }, { spec, metadata }] = [await cluster.admin.get(TEAMSPACE, each), await quotaOf(each)];
    await cluster.edit(TEAMSPACE, { name: each, subresource: 'status' }, [
      { op: 'add', path: '/status', value: short(status) },
    ]);
    await cluster.edit(RESOURCE_QUOTA, metadata, [
      { op: 'add', path: '/spec', value: short(spec) },
      { op: 'add', path: '/metadata/annotations', value: short(metadata.annotations ?? {}) },
    ]);
  }
  await cluster.reconcile();
  const limit = async (each) => canonicalResources((await quotaOf(each)).spec.hard)[long];
  expect([await limit(name), await limit(child)]).toEqual(['20Gi', '4Gi']);
  await cluster.reaches(child, 'OverBudget');
  const { budget } = (await cluster.reaches(name)).status;
  expect([budget.hard, budget.allocated]).toEqual([{ [long]: '10Gi' }, { [long]: '9Gi' }]);
});

test('a quota on ephemeral storage gives a pod a request, and no limit to be evicted at', async () => {
  await cluster.provision(team('disk', { pods: 50, quota: { 'ephemeral-storage': '10Gi' } }));
  await counted('disk', 'pods');
  const { spec } = await cluster.admin.create(POD, plainPod('plain', 'team-disk'));
  expect(spec.containers[0].resources).toEqual({ requests: { cpu: '20m', 'ephemeral-storage': '204Mi' } });
});

test("use is counted from pods as Kubernetes counts it, with overhead and a pod's own resources", async () => {
  await cluster.provision(team('use', { cpu: '8', memory: '8Gi', quota: { 'limits.memory': '8Gi' } }));
  await counted('use', 'limits.memory');
  const overhead = { podFixed: { cpu: '250m', memory: '64Mi' } };
  const runtime = { apiVersion: 'node.k8s.io/v1', kind: 'RuntimeClass', metadata: { name: 'vm' } };
  await cluster.must(['create', '-f', '-'], { ...runtime, handler: 'vm', overhead });
  const resources = { requests: { cpu: '2', memory: '3Gi' }, limits: { memory: '3Gi' } };
  for (const [name, more] of Object.entries({ sandboxed: { runtimeClassName: 'vm' }, whole: { resources } })) {
    const pod = plainPod(name, 'team-use');
    await cluster.admin.create(POD, { ...pod, spec: { ...pod.spec, ...more } });
  }
  await eventually(async () => {
    const { used } = (await quotaOf('use')).status;
    expect(used.pods).toBe('2');
    expect(mapValues(await countUse(cluster.admin, 'team-use', Object.keys(used)), milli)).toEqual(
      mapValues(used, milli),
    );
  });
  expect(await countUse(cluster.admin, 'team-use', ['limits.cpu'])).toEqual({ 'limits.cpu': '0' });
});

test("storage is freed by the claims that exist, whoever wrote the quota's status", async () => {
  const key = 'requests.storage';
  await cluster.startWorker();
  await cluster.readyTeam('store', { budget: { [key]: '10Gi' }, quota: { [key]: '8Gi' } });
  await counted('store', key);
  for (const name of ['a', 'b']) {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '4Gi' } } };
    await cluster.admin.create(
      VOLUME_CLAIM,
      core('PersistentVolumeClaim', name, { namespace: 'team-store' }, { spec }),
    );
  }
  const charged = (amount) =>
    cluster.sees(TEAMSPACE, 'store', undefined, { status: { share: { inUse: { [key]: amount } } } });
  await cluster.editTeam('store', { quota: { [key]: '1Gi' } });
  await charged('8Gi');
  await cluster.remove(VOLUME_CLAIM, 'a', 'team-store');
  await charged('4Gi');
});

const recordOf = (parent, name, secondsAgo, outcome = 'Deleted') => ({
  name: `${parent}--${name}`,
  uid: `uid-${name}`,
  pods: 1,
  formatVersion: 1,
  labels: { [Label.parent]: parent, [Label.claim]: name },
  namespace: { name: `team-${parent}--${name}`, outcome },
  deletedAt: inSeconds(-secondsAgo),
});

test.each(['maps', 'folder'])(
  "in %s, a parent keeps 100 claims' records for 30 days, and all others",
  async (parent) => {
    const folder = parent === 'folder' ? cluster.directory() : undefined;
    const flags = folder ? ['--archive-dir', folder] : [];
    const month = 31 * 86_400;
    const recent = Array.from({ length: 102 }, (_, index) => recordOf(parent, `pr-${index}`, 60 + index));
    const forGood = [
      ...['Retained', 'Scheduled', 'Cancelled', 'Detached'].map((outcome) =>
        recordOf(parent, outcome.toLowerCase(), month, outcome),
      ),
      { ...recordOf(parent, 'declared', month), labels: undefined },
      recordOf(`${parent}-other`, 'young', month - 2 * 86_400),
    ];
    await new ConfigMapArchive().prepare(cluster.admin);
    // With no label of a claim, as the last release stored them.
    await mapConcurrently([...recent, ...forGood, recordOf(`${parent}-other`, 'old', month)], 8, async (record) => {
      const text = JSON.stringify(record);
      if (folder) return writeFileSync(join(folder, `${record.name}.json`), text);
      const metadata = { namespace: ARCHIVE_NAMESPACE, labels: { [Label.record]: 'true' } };
      const map = core('ConfigMap', `${record.name}.${record.uid}`, metadata, { data: { 'record.json': text } });
      await cluster.admin.create(CONFIG_MAP, map);
    });
    const holds = (records) =>
      eventually(async () => {
        const listed = JSON.parse((await cluster.cli(['archive', 'list', '-o', 'json', ...flags])).stdout);
        const names = (list) => list.flatMap(({ name }) => (name.startsWith(parent) ? [name] : [])).sort();
        expect(names(listed)).toEqual(names([...records, ...forGood]));
      });
    await cluster.startWorker(...flags);
    await holds(recent.slice(0, 100));

    await cluster.readyTeam(parent, { budget: { pods: 9 }, claims: { max: 1 } });
    await cluster.admin.create(TEAMSPACE_CLAIM, claim('new', `team-${parent}`, {}));
    await cluster.reaches('new', 'Applied', TEAMSPACE_CLAIM, `team-${parent}`);
    const lists = () =>
      cluster.requests().filter(({ verb, objectRef }) => verb === 'list' && objectRef.namespace === ARCHIVE_NAMESPACE)
        .length;
    const before = lists();
    await cluster.remove(TEAMSPACE_CLAIM, 'new', `team-${parent}`);
    await holds([{ name: `${parent}--new` }, ...recent.slice(0, 99)]);
    expect(lists()).toBe(before);
  },
);

test('a write of a record that lands late undoes no later one', async () => {
  const [archive, sent] = [new ConfigMapArchive(), []];
  const client = KubeClient.connect({ kubeconfig: cluster.workerKubeconfig });
  const recording = new KubeClient({ text: (request) => (sent.push(request), client.transport.text(request)) });
  const record = recordOf('late', 'a', 0, 'Scheduled');
  for (const each of [record, { ...record, pods: 2 }]) await archive.store(each, recording);
  const namespace = { ...record.namespace, outcome: 'Cancelled' };
  await archive.amend({ ...record, namespace }, client);
  await Promise.allSettled(sent.map((request) => client.transport.text(request)));
  expect((await archive.read(client)).records).toContainEqual({ ...record, pods: 2, namespace });
  client.close();
});
