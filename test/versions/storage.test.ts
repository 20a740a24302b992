/** Moving what is stored, and going back to a release that has one version. */
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { GROUP } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CRD, POLICY, POLICY_BINDING } from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import { mapConcurrently } from '../../src/util/async.js';
import { useCluster } from '../support/cluster.js';
import { Running } from '../support/command.js';
import { Etcd } from '../support/etcd.js';
import { team } from '../support/objects.js';
import { installRelease } from '../support/release.js';
import { inVersion } from '../support/versions.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ own: true, controllerManager: false });
const TEAMS = Array.from({ length: 1000 }, (_, index) => `t${index}`);
const BETA = inVersion(TEAMSPACE, 'v1beta1');
let etcd;

beforeAll(async () => {
  etcd = await Etcd.of(cluster.local.plane);
});
afterAll(() => etcd.close());

const flagsFor = (version) => [
  'install',
  '--no-wait',
  '--no-deployment',
  '--yes',
  ...(version ? ['--storage-version', version] : []),
];
const move = (version?) => cluster.cli(flagsFor(version));
const inEtcd = async (kind = TEAMSPACE) =>
  [...new Set((await etcd.objects(kind)).map(({ apiVersion }) => apiVersion.split('/')[1]))].sort();
const recorded = async () => [
  ...new Set((await cluster.admin.list(CRD)).map(({ status }) => status.storedVersions.toSorted().join())),
];
const halfDone = async () => (await cluster.cli(['doctor'])).stdout.includes('teamspaces to v1beta1 is not finished');

test('a migration of 1,000 teams, killed halfway and run again while others edit them, loses no edit', async () => {
  const made = await mapConcurrently(TEAMS, 16, (name) => cluster.admin.create(TEAMSPACE, team(name)));
  expect(await inEtcd()).toEqual(['v1alpha1']);
  const edits = new Map();
  let editing = true;
  const editor = (async () => {
    for (let turn = 0; editing; turn++) {
      const name = TEAMS[(turn * 37) % 200];
      await cluster.edit(TEAMSPACE, name, { spec: { namespaceMetadata: { labels: { [`edit-${turn}`]: 'yes' } } } });
      edits.set(name, [...(edits.get(name) ?? []), `edit-${turn}`]);
    }
  })();

  const first = new Running([...flagsFor('v1beta1'), '--kubeconfig', cluster.local.plane.kubeconfig]);
  first.child.stderr.on(
    'data',
    () => first.stderr.includes('rewriting teamspaces: 500 of 1000') && first.child.kill('SIGKILL'),
  );
  expect(await first.exited).toBeNull();
  expect([await inEtcd(), await recorded(), await halfDone()]).toEqual([
    ['v1alpha1', 'v1beta1'],
    ['v1alpha1,v1beta1'],
    true,
  ]);
  // The option is kept.
  expect(await move()).toMatchObject({ code: 0 });
  editing = false;
  await editor;

  expect([await inEtcd(), await recorded(), await halfDone(), edits.size]).toEqual([
    ['v1beta1'],
    ['v1beta1'],
    false,
    200,
  ]);
  const essence = ({ metadata: { name, uid, generation }, spec }) => [
    name,
    { uid, generation, edits: Object.keys(spec.namespaceMetadata?.labels ?? {}).sort() },
  ];
  const wanted = made.map(({ metadata: { name, uid } }) => [
    name,
    { uid, generation: 1 + (edits.get(name)?.length ?? 0), edits: edits.get(name)?.sort() ?? [] },
  ]);
  expect(new Map((await cluster.admin.list(TEAMSPACE)).map(essence))).toEqual(new Map(wanted));

  expect(await move('v1alpha1')).toMatchObject({ code: 0 });
  expect([await inEtcd(), await recorded()]).toEqual([['v1alpha1'], ['v1alpha1']]);
  await cluster.admin.text({ method: 'DELETE', path: pathOf(TEAMSPACE) });
});

test('a migration that cannot rewrite an object names it, and trims nothing', async () => {
  await Promise.all(['frozen', 'other'].map((name) => cluster.admin.create(TEAMSPACE, team(name))));
  const typed = ({ apiVersion, kind }, spec) => ({ apiVersion, kind, metadata: { name: 'freeze' }, spec });
  const resourceRules = [
    {
      apiGroups: [GROUP],
      apiVersions: ['*'],
      resources: ['teamspaces'],
      resourceNames: ['frozen'],
      operations: ['UPDATE'],
    },
  ];
  await cluster.admin.create(
    POLICY,
    typed(POLICY, {
      matchConstraints: { resourceRules },
      validations: [{ expression: 'false', message: 'It is frozen' }],
    }),
  );
  await cluster.admin.create(
    POLICY_BINDING,
    typed(POLICY_BINDING, { policyName: 'freeze', validationActions: ['Deny'] }),
  );
  await eventually(() =>
    expect(cluster.admin.patch(TEAMSPACE, { name: 'frozen' }, [])).rejects.toThrow('It is frozen'),
  );

  expect(await move('v1beta1')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/could not be rewritten.*\n {2}TeamSpace frozen: .*It is frozen\n$/),
  });
  expect(await recorded()).toEqual(['v1alpha1,v1beta1']);
  await cluster.admin.delete(POLICY_BINDING, { name: 'freeze' });
  await eventually(async () => expect(await move('v1alpha1')).toMatchObject({ code: 0 }));
  expect(await recorded()).toEqual(['v1alpha1']);
});

test('going back to be4f531 by the guide works, after objects were written through v1beta1', async () => {
  const client = cluster.local.admin;
  const as = (fieldManager) => client.within({ fieldManager });
  const label = (kind, key) =>
    client.json({
      method: 'PATCH',
      path: `${pathOf(kind, { name: 'back' })}?fieldManager=person`,
      body: { metadata: { labels: { [key]: 'yes' } } },
      contentType: 'application/merge-patch+json',
    });
  await as('git').apply(BETA, inVersion(team('back', { memory: '1Gi' }), 'v1beta1'));
  await label(BETA, 'beta');
  await label(TEAMSPACE, 'alpha');
  expect(await move('v1alpha1')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('store the teamspaces as v1alpha1'),
  });
  // This one comes too late, which shows what the step is for.
  await as('git').apply(BETA, inVersion(team('late', { podSecurity: 'privileged' }), 'v1beta1'));

  await installRelease(cluster.local, 'test/fixtures/be4f531');
  await eventually(() => expect(as('git').apply(TEAMSPACE, team('late', { pods: 5 }))).rejects.toThrow('v1beta1'));
  const { metadata, spec } = await as('git').apply(TEAMSPACE, team('back', { pods: 5 }));
  // Git still owned the field that it has now left out, and the person owns both labels.
  expect([spec, metadata.labels]).toEqual([
    { pods: 5, cpu: '1' },
    { alpha: 'yes', beta: 'yes' },
  ]);
  expect(
    Object.keys(metadata.managedFields.find(({ manager }) => manager === 'person').fieldsV1['f:metadata']['f:labels']),
  ).toEqual(['.', 'f:alpha', 'f:beta']);
  // The manual's cure for such an object keeps its owners too.
  const stored = await cluster.local.kubectl(
    'get teamspaces.v1alpha1.platform.labhub.io late --show-managed-fields -o json'.split(' '),
  );
  const mended = stored.stdout.replaceAll('platform.labhub.io/v1beta1', 'platform.labhub.io/v1alpha1');
  expect(await cluster.local.kubectl(['replace', '-f', '-'], mended)).toMatchObject({ code: 0 });
  expect((await as('git').apply(TEAMSPACE, team('late', { pods: 5 }))).spec).toEqual({ pods: 5, cpu: '1' });
  expect(await move()).toMatchObject({ code: 0 });
});
