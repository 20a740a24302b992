/** A crash is a reconcile that may make only so many writes, and whose memory is then thrown away. */
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../src/api/installation.js';
import { Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { reconcile } from '../../src/apply/reconcile.js';
import { ConfigMapArchive } from '../../src/archive/config-maps.js';
import { FolderArchive } from '../../src/archive/folder.js';
import { claimReconciler } from '../../src/controllers/claim/reconciler.js';
import { grantReconciler } from '../../src/controllers/grant/reconciler.js';
import { gcReconciler } from '../../src/controllers/gc/reconciler.js';
import { summaryReconciler } from '../../src/controllers/summary/reconciler.js';
import { TEAM_CHILDREN } from '../../src/team/model/children.js';
import { teamReconciler } from '../../src/controllers/teamspace/reconciler.js';
import { CONFIG_MAP, LIMIT_RANGE, NAMESPACE, NETWORK_POLICY, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { KubeClient } from '../../src/kube/client.js';
import { watchSum } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { configMap, networkPolicy } from '../support/manifests.js';
import { claim, condition, core, grant, inSeconds, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();
const FULL = {
  members: [user('a', 'admin'), user('b', 'edit')],
  network: { isolation: 'Ingress' },
  namespaceMetadata: { labels: { a: 'b' } },
};
let worker: KubeClient;
let stores;
let neighbour;

/** Gives whether it was cut short. */
async function work(name, archive, allowedWrites = Infinity) {
  let writes = 0;
  const beforeWrite = () => {
    if (++writes > allowedWrites) throw new Error('crashed');
  };
  const counted = {
    store: async (record) => (beforeWrite(), archive.store(record, worker)),
    amend: async (amendment) => (beforeWrite(), archive.amend(amendment, worker)),
  };
  const options = { client: worker.within({ beforeWrite }) };
  await reconcile(grantReconciler(DEFAULT_OPTIONS), name, true, options);
  await reconcile(teamReconciler(counted, DEFAULT_OPTIONS), name, true, options);
  await reconcile(summaryReconciler(DEFAULT_OPTIONS), name, true, options);
  await reconcile(gcReconciler(counted), `team-${name}`, true, options);
  return writes > allowedWrites;
}

/** All that a team has, with its name and UIDs made anonymous so that two teams can be compared. */
async function stateOf(name, archive) {
  const [teamSpace, namespace, { records }] = await Promise.all([
    cluster.admin.get(TEAMSPACE, name),
    cluster.admin.get(NAMESPACE, `team-${name}`),
    archive.read(cluster.admin),
  ]);
  const stays = namespace && !namespace.metadata.deletionTimestamp;
  const children = stays
    ? await Promise.all(TEAM_CHILDREN.map((kind) => cluster.admin.list(kind, { namespace: `team-${name}` })))
    : [];
  const { conditions, used, usage, recordedSince, idleSince, removals, ...status } = teamSpace?.status ?? {};
  const state = {
    team: teamSpace && { finalizers: teamSpace.metadata.finalizers, status, reason: condition(teamSpace)?.reason },
    objects: [...(stays ? [namespace] : []), ...children.flat()].map(
      ({ metadata: { name, labels, annotations, ownerReferences }, spec, subjects }) => ({
        name,
        labels,
        annotations,
        ownerReferences,
        spec,
        subjects,
      }),
    ),
    records: records.filter((record) => record.name === name).map(({ createdAt, deletedAt, ...record }) => record),
  };
  return JSON.parse(
    JSON.stringify(state)
      .replaceAll(name, 'NAME')
      .replace(/[0-9a-f]{8}-[-0-9a-f]{27}/g, 'UID')
      .replace(/\d{4}-[-\d]{5}T[:.\d]+Z|(?<=UID\.)\d+/g, 'TIME'),
  );
}

const neighbourVersions = async () => {
  const objects = [
    cluster.admin.get(TEAMSPACE, 'neighbour'),
    cluster.admin.get(NAMESPACE, 'team-neighbour'),
    cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-neighbour'),
  ];
  return (await Promise.all(objects)).map(({ metadata }) => metadata.resourceVersion);
};

beforeAll(async () => {
  worker = KubeClient.connect({ kubeconfig: cluster.workerKubeconfig });
  stores = { 'config maps': new ConfigMapArchive(), folder: new FolderArchive(cluster.directory()) };
  await cluster.admin.create(TEAMSPACE, team('neighbour', FULL));
  await work('neighbour', stores.folder);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-neighbour', { status: { used: { pods: '0' } } });
  neighbour = await neighbourVersions();
});
afterAll(() => worker?.close());

const create = (spec) => (name) => cluster.admin.create(TEAMSPACE, team(name, spec));
const consent = (name) =>
  cluster.admin.create(
    NAMESPACE,
    core('Namespace', `team-${name}`, { annotations: { 'platform.labhub.io/adopt': name } }),
  );
const change = (spec) => (name) => cluster.editTeam(name, spec);
const remove = (name) => cluster.remove(TEAMSPACE, name);
const settle = (name, archive) => work(name, archive);
const GRACE = { ...FULL, deletionGrace: '7d' };
const give = (name) =>
  cluster.admin.create(TEAMSPACE_GRANT, grant(name, name, { quota: { pods: 9 }, members: [user('kim', 'view')] }));
const endGrant = (name) => cluster.edit(TEAMSPACE_GRANT, name, { spec: { expiresAt: inSeconds(-5) } });
const UPDATE = {
  pods: 9,
  deletionPolicy: 'Retain',
  members: [user('a', 'view')],
  network: null,
  namespaceMetadata: null,
};

let serial = 0;
test.each([
  ['creation', 'folder', [create(FULL)], { team: { reason: 'Applied', status: { deletionPolicy: 'Delete' } } }],
  [
    'creation under Retain',
    'folder',
    [create({ deletionPolicy: 'Retain' })],
    { team: { status: { namespaceOrigin: 'Created' } } },
  ],
  [
    'adoption under Delete',
    'folder',
    [consent, create({ deletionPolicy: 'Delete' })],
    { team: { status: { namespaceOrigin: 'Adopted' } } },
  ],
  [
    'an update',
    'folder',
    [create(FULL), settle, change(UPDATE)],
    { team: { reason: 'Applied', status: { hard: { pods: '9' } } } },
  ],
  ['the start of a grant', 'folder', [create({}), settle, give], { team: { status: { hard: { pods: '9' } } } }],
  [
    'the end of a grant',
    'folder',
    [create({}), settle, give, settle, endGrant],
    { team: { status: { hard: { pods: '4' }, grants: [{ endedAt: 'TIME' }] } } },
  ],
  [
    'a deletion with a grace',
    'folder',
    [create(GRACE), settle, give, settle, remove],
    { records: [{ namespace: { outcome: 'Scheduled' } }] },
  ],
  [
    'an undo',
    'config maps',
    [create({ deletionGrace: '7d' }), settle, remove, settle, create({})],
    { team: { status: { deletionPolicy: 'Delete' } }, records: [{ namespace: { outcome: 'Cancelled' } }] },
  ],
  ...['folder', 'config maps'].flatMap((store) => [
    [
      'release',
      store,
      [create(FULL), settle, change({ deletionPolicy: 'Retain' }), remove],
      { records: [{ namespace: { outcome: 'Retained' } }] },
    ],
    [
      'deletion',
      store,
      [create(FULL), settle, remove],
      { objects: [], records: [{ namespace: { outcome: 'Deleted' } }] },
    ],
  ]),
])('a crash after each write of %s (%s) ends in the same state', async (_, store, steps, end) => {
  const archive = stores[store];
  const victims = [];
  for (let crashed = true; crashed;) {
    const name = `victim-${++serial}-x`;
    for (const step of steps) await step(name, archive);
    crashed = await work(name, archive, victims.length);
    victims.push(name);
  }
  expect(victims.length).toBeGreaterThan(2);
  await eventually(async () => expect(await stateOf(victims.at(-1), archive)).toMatchObject(end));
  expect((await cluster.reconcile(...(store === 'folder' ? ['--archive-dir', archive.location] : []))).code).toBe(0);
  const unharmed = await stateOf(victims.at(-1), archive);
  expect(unharmed).toMatchObject(end);
  for (const name of victims) await eventually(async () => expect(await stateOf(name, archive)).toEqual(unharmed));
  expect(await neighbourVersions()).toEqual(neighbour);
});

test('a crash after each write of a family never takes the sum over its budget, and ends in the same state', async () => {
  const [teams, claims] = [teamReconciler(stores.folder, DEFAULT_OPTIONS), claimReconciler(DEFAULT_OPTIONS)];
  /** Reconciles the whole family until nothing is written. Gives whether it was cut short. */
  const workOn = async (name, allowedWrites = Infinity) => {
    let writes = 0;
    const beforeWrite = () => {
      if (++writes > allowedWrites) throw new Error('crashed');
    };
    for (let before = -1; writes > before && writes <= allowedWrites;) {
      before = writes;
      const client = worker.within({ beforeWrite });
      await reconcile(claims, `team-${name}/pr`, false, { client });
      for (const suffix of ['--pr', '-a', '']) await reconcile(teams, name + suffix, false, { client });
    }
    return writes > allowedWrites;
  };
  const sum = await watchSum(cluster, 'family');
  await cluster.admin.create(TEAMSPACE, team('family', { pods: 1, budget: { pods: 7 }, claims: { max: 1 } }));
  await cluster.admin.create(TEAMSPACE, team('family-a', { parent: 'family', pods: 6 }));
  await workOn('family');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-family-a', { status: { used: { pods: '0' } } });

  // The claim is first made one write at a time, and then the share goes back and forth with a crash at each point.
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', 'team-family', { pods: 4 }));
  await cluster.editTeam('family-a', { pods: 2 });
  let crashes = 0;
  while (await workOn('family', 1 + Math.floor(crashes / 4))) crashes++;
  for (let writes = 0, crashed = true; crashed; writes++, crashes++) {
    const [declared, claimed] = writes % 2 ? [2, 4] : [5, 1];
    await cluster.editTeam('family-a', { pods: declared });
    await cluster.edit(TEAMSPACE_CLAIM, { name: 'pr', namespace: 'team-family' }, { spec: { pods: claimed } });
    crashed = await workOn('family', writes);
    await eventually(async () => {
      await workOn('family');
      const found = await Promise.all(
        ['', '-a', '--pr'].map((suffix) => cluster.admin.get(TEAMSPACE, `family${suffix}`)),
      );
      expect(found.map((one) => [condition(one).reason, Number(one.status.hard.pods)])).toEqual(
        [1, declared, claimed].map((pods) => ['Applied', pods]),
      );
      expect(found[0].status.budget.allocated).toEqual({ pods: '7' });
    });
  }
  expect(crashes).toBeGreaterThan(15);
  expect(await sum.stop()).toBe(7);

  await cluster.remove(TEAMSPACE_CLAIM, 'pr', 'team-family');
  while (await workOn('family', 2));
  await cluster.gone(TEAMSPACE_CLAIM, 'pr', 'team-family');
  expect(await stateOf('family--pr', stores.folder)).toMatchObject({
    records: [{ namespace: { outcome: 'Deleted' } }],
  });
});

test('over random histories, a team whose worker keeps crashing ends like one whose worker never does', async () => {
  const ifThere = (kind, child, act) => async (name) =>
    (await cluster.admin.get(kind, child, `team-${name}`)) && act(kind, child, `team-${name}`);
  const member = fc.record({
    kind: fc.constant('User'),
    name: fc.constantFrom('a', 'b'),
    role: fc.constantFrom('admin', 'edit', 'view'),
  });
  const action = fc.oneof(
    fc.integer({ min: 1, max: 50 }).map((pods) => change({ pods })),
    fc.constantFrom('Delete', 'Retain', 'Forbid', null).map((deletionPolicy) => change({ deletionPolicy })),
    fc.array(member, { maxLength: 3 }).map((members) => change({ members })),
    fc.constantFrom('None', 'Ingress', 'Full').map((isolation) => change({ network: { isolation } })),
    fc.constantFrom(null, { a: null, c: 'd' }, { a: 'e' }).map((labels) => change({ namespaceMetadata: { labels } })),
    fc.boolean().map((suspend) => change({ suspend })),
    fc.constantFrom('missing', null).map((className) => change({ className })),
    fc.constant(ifThere(LIMIT_RANGE, 'team-limits', (...address) => cluster.remove(...address))),
    fc.constant(
      ifThere(RESOURCE_QUOTA, 'team-quota', (kind, name, namespace) =>
        cluster.edit(kind, { name, namespace }, { spec: { hard: { secrets: '1' } } }),
      ),
    ),
  );
  const history = fc.array(fc.tuple(action, fc.nat(8)), { minLength: 3, maxLength: 7 });
  const ending = fc.tuple(fc.constantFrom('Delete', 'Retain'), fc.constantFrom('Background', 'Orphan'), fc.nat(3));
  await fc.assert(
    fc.asyncProperty(history, ending, async (steps, [deletionPolicy, cascade, lastWrites]) => {
      const [steady, crashing] = [`steady-${++serial}-x`, `crashing-${serial}-x`];
      const both = (act) => Promise.all([steady, crashing].map(act));
      const advance = async (act, writes) => {
        await both((name) => act(name));
        await Promise.all([work(steady, stores.folder), work(crashing, stores.folder, writes)]);
      };
      const expectSame = () =>
        eventually(async () => {
          await both((name) => work(name, stores.folder));
          const [expected, actual] = await both((name) => stateOf(name, stores.folder));
          expect(actual).toEqual(expected);
          return actual;
        });
      await advance(create(FULL), steps[0][1]);
      for (const [act, writes] of steps) await advance(act, writes);
      await advance(change({ suspend: false, className: null, deletionPolicy }), lastWrites);
      expect((await expectSame()).team.reason).toBe('Applied');

      await advance((name) => cluster.remove(TEAMSPACE, name, undefined, cascade), lastWrites);
      const kept = deletionPolicy === 'Retain' || cascade === 'Orphan';
      await eventually(async () => {
        const { team, objects, records } = await expectSame();
        expect([team, objects.length > 0, records.map(({ namespace }) => namespace.outcome)]).toEqual([
          undefined,
          kept,
          [kept ? 'Retained' : 'Deleted'],
        ]);
      });
    }),
    { seed: 20_260_301, numRuns: 8, endOnFailure: true },
  );
  expect(await neighbourVersions()).toEqual(neighbour);
});

test('a crash after each write of objects strands none, though the spec has changed since', async () => {
  await cluster.admin.create(NAMESPACE, core('Namespace', 'teamspace-shared'));
  await cluster.admin.create(CONFIG_MAP, configMap('copied', undefined, { namespace: 'teamspace-shared' }));
  const inventoryObjects = (name) => ({
    objects: [configMap(name), networkPolicy(name)],
    copies: name === 'first' ? [{ kind: 'ConfigMap', name: 'copied' }] : null,
  });
  const ours = async (name) => {
    const selector = { namespace: `team-${name}`, labelSelector: Label.team };
    const found = await Promise.all([CONFIG_MAP, NETWORK_POLICY].map((kind) => cluster.admin.list(kind, selector)));
    return found.flat().map(({ kind, metadata }) => `${kind}/${metadata.name}`);
  };
  let writes = 0;
  for (let crashed = true; crashed; writes++) {
    const name = `objects-${writes}`;
    await create(inventoryObjects('first'))(name);
    crashed = await work(name, stores.folder, writes);
    await cluster.editTeam(name, inventoryObjects('second'));
    crashed = (await work(name, stores.folder, writes)) || crashed;
    await cluster.editTeam(name, { objects: [configMap('last')] });
    await eventually(async () => {
      await work(name, stores.folder);
      expect(await ours(name)).toEqual(['ConfigMap/last']);
    });
    expect((await cluster.reaches(name)).status.inventory).toMatchObject([{ name: 'last' }]);
  }
  expect(writes).toBeGreaterThan(8);
});

test.each([
  ['added', undefined, '7d'],
  ['shortened', '7d', '1d'],
  ['removed', '7d', null],
])('a deletion after each write of a grace being %s takes the namespace only if none is left', async (_, from, to) => {
  for (let writes = 0, crashed = true; crashed; writes++) {
    const name = `grace-${++serial}`;
    await create({ deletionGrace: from })(name);
    await work(name, stores.folder);
    await cluster.editTeam(name, { deletionGrace: to });
    crashed = await work(name, stores.folder, writes);
    const { status } = await cluster.admin.get(TEAMSPACE, name);
    await remove(name);
    await work(name, stores.folder);
    const { objects, records } = await stateOf(name, stores.folder);
    // Between the loss of the reference and the status, the deletion looks like an orphaning one.
    const outcomes = (to ?? status.deletionGrace) ? ['Scheduled', !status.deletionGrace && 'Retained'] : ['Deleted'];
    expect(outcomes).toContain(records[0].namespace.outcome);
    if (to ?? status.deletionGrace)
      expect(objects[0]).toEqual(expect.not.objectContaining({ ownerReferences: expect.anything() }));
  }
});
