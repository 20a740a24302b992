/** `mine` and `claim` for a member, and `access` and `revoke` for the platform team. */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { membershipRule } from '../../src/api/membership.js';
import { Label } from '../../src/api/names.js';
import { DEFAULT_OBJECT_KINDS } from '../../src/api/object-kinds.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { NAMESPACE, RESOURCE_QUOTA, ROLE, ROLE_BINDING } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { useCluster } from '../support/cluster.js';
import { binding } from '../support/legacy.js';
import { grant, HOLD, inSeconds, request, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ install: { objectKinds: [...DEFAULT_OBJECT_KINDS, 'Role', 'RoleBinding'] } });

const as = (who: string, ...args: string[]) => cluster.cli([...args, '--as', who, '--as-group', `${who}s`]);
const group = (name: string, role: string) => ({ kind: 'Group', name, role });
const mine = async (who: string) =>
  JSON.parse((await as(who, 'mine', '-o', 'json')).stdout).teams.map(({ team, role }) => `${team} ${role}`);
const byHand = (namespace: string, name: string, role: string, subjects: string[]) => {
  const object = binding(name, `ClusterRole/${role}`, subjects);
  return cluster.admin.create(ROLE_BINDING, { ...object, metadata: { name, namespace } });
};

test("mine lists the caller's teams by name and through a group, no other, and none at once after a removal", async () => {
  const expiresAt = inSeconds(3600);
  await cluster.provision(
    team('shop', { members: [user('kim', 'edit'), group('devs', 'view')] }),
    team('shop-dev', { parent: 'shop', expiresAt, members: [user('kim', 'admin')] }),
    team('secret', { members: [user('lee', 'view')] }),
  );
  await eventually(async () =>
    expect([await mine('kim'), await mine('dev')]).toEqual([
      ['shop edit', 'shop-dev admin'],
      ['shop view', 'shop-dev view'],
    ]),
  );
  const { stdout } = await as('kim', 'mine');
  expect(stdout).toMatch(new RegExp(`\nshop-dev +team-shop-dev +admin +./4 +./1 +- +${expiresAt}\n`));
  expect(
    stdout + (await cluster.must(['auth', 'can-i', '--list', '-n', 'teamspace-members', '--as', 'kim'])),
  ).not.toContain('secret');
  expect(await as('kim', 'why', '-n', 'team-secret')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('teamspace mine'),
  });

  // With no worker, so that the list of members is out of date.
  await cluster.remove(ROLE_BINDING, 'team-view', 'team-secret');
  await eventually(async () => expect(await roleOf(cluster, 'lee', 'team-secret')).toBe('none'));
  expect(await as('lee', 'mine')).toEqual({ code: 0, stdout: '', stderr: 'You are a member of no team.\n' });

  await cluster.startWorker();
  await cluster.editTeam('secret', { members: null });
  await cluster.remove(TEAMSPACE, 'shop-dev');
  for (const name of ['team-secret', 'team-shop-dev'])
    for (const kind of [ROLE, ROLE_BINDING]) await cluster.gone(kind, name, 'teamspace-members');
  await cluster.remove(ROLE_BINDING, 'team-shop', 'teamspace-members');
  await eventually(async () => expect(await mine('dev')).toEqual(['shop view']));
});

const asWorker = () => cluster.clientAs('system:serviceaccount:teamspace-system:teamspace');
const inList = (object) => ({ ...object, metadata: { ...object.metadata, namespace: 'teamspace-members' } });
const rules = [{ apiGroups: [''], resources: ['pods/exec'], verbs: ['create'] }];
const role = { apiVersion: ROLE.apiVersion, kind: ROLE.kind, metadata: { name: 'team-a' }, rules };

test('where it lists members, the worker can give no right', async () => {
  const worker = asWorker();
  await expect(worker.create(ROLE, inList(role))).rejects.toThrow('teamspace-confine-worker');
  // Taking a WebApp's reference away is allowed everywhere, and must not carry other rules along.
  const owner = { apiVersion: WEBAPP.apiVersion, kind: WEBAPP.kind, name: 'w', uid: 'none' };
  const metadata = { name: 'team-a', ownerReferences: [owner], finalizers: [HOLD] };
  const listed = await worker.create(ROLE, inList({ ...role, metadata, rules: [membershipRule('team-a')] }));
  const widen = [
    { op: 'remove', path: '/metadata/ownerReferences' },
    { op: 'add', path: '/rules', value: rules },
  ];
  await expect(worker.patch(ROLE, { ...listed.metadata, resourceVersion: undefined }, widen)).rejects.toThrow(
    'teamspace-confine-worker',
  );
  for (const [name, to] of [
    ['team-a', 'ClusterRole/admin'],
    ['team-a', 'Role/teamspace'],
    ['teamspace-2', 'Role/teamspace-2'],
  ])
    await expect(worker.create(ROLE_BINDING, inList(binding(name, to, ['User/kim'])))).rejects.toThrow(
      'teamspace-confine-worker',
    );
});

test("nor can it while that namespace has a team's label, as one that was adopted under an earlier release", async () => {
  const label = (value) =>
    cluster.edit(NAMESPACE, 'teamspace-members', { metadata: { labels: { [Label.team]: value } } });
  const create = (kind, object) => asWorker().create(kind, inList(object), { dryRun: true });
  await label('former');
  try {
    // Admission has seen the label once it takes what only a team's namespace takes.
    await eventually(() => create(ROLE_BINDING, binding('team-view', 'ClusterRole/view', ['User/kim'])));
    await expect(create(ROLE, { ...role, metadata: { name: 'team-b' } })).rejects.toThrow('Roles that give no right');
    await expect(create(ROLE_BINDING, binding('team-b', 'Role/teamspace', ['User/kim']))).rejects.toThrow('--roles');
  } finally {
    await label(null);
  }
});

test('claim makes a namespace, prints only its name, extends it up to maxTTL, and ends it', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('web', {
    budget: { pods: 10 },
    claims: { max: 2, maxTTL: '1d' },
    members: [group('devs', 'edit'), user('kim', 'view')],
  });
  const claim = (...args: string[]) => as('dev', 'claim', '-n', 'team-web', ...args);
  const hoursLeft = async () =>
    (Date.parse((await cluster.admin.get(TEAMSPACE_CLAIM, 'pr-1', 'team-web')).status.expiresAt) - Date.now()) /
    3_600_000;
  await eventually(async () => expect((await as('dev', 'describe', '-n', 'team-web')).stdout).toContain('May claim'));

  expect(await claim('pr-1', '--ttl', '2h', '--pods', '3')).toMatchObject({ code: 0, stdout: 'team-web--pr-1\n' });
  await eventually(async () => expect(await mine('dev')).toEqual(['web edit', 'web--pr-1 edit']));
  for (const [ttl, hours] of [
    ['8h', 8],
    ['1h', 8],
    ['3d', 24],
  ]) {
    expect(await claim('pr-1', '--ttl', ttl)).toMatchObject({ code: 0, stdout: 'team-web--pr-1\n' });
    expect(await hoursLeft()).toBeCloseTo(hours, 1);
  }
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-web--pr-1', { spec: { hard: { pods: '3' } } });

  await cluster.editTeam('web', { claims: { maxTTL: '2h' } });
  await eventually(async () => expect((await as('dev', 'describe', '-n', 'team-web')).stdout).toContain('at most 2h'));
  expect((await claim('pr-1', '--ttl', '2d')).stderr).toContain('not extended');
  expect((await cluster.admin.get(TEAMSPACE_CLAIM, 'pr-1', 'team-web')).spec.ttl).toBe('1d');

  expect(await claim('pr-2', '--ttl', '3d')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('TTLTooLong'),
  });
  expect(await claim('pr-2', '--pods', 'many')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('spec.pods'),
  });
  expect(await as('kim', 'claim', 'pr-3', '-n', 'team-web')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('cannot create'),
  });
  const waiting = claim('pr-2', '--ttl', '1h', '--pods', '5');
  await cluster.reaches('pr-2', 'OverBudget', TEAMSPACE_CLAIM, 'team-web');
  await cluster.editTeam('web', { budget: { pods: 12 } });
  expect(await waiting).toMatchObject({ code: 0, stdout: 'team-web--pr-2\n' });
  for (const said of ['is deleted', 'no claim']) {
    expect(await claim('pr-1', '--delete')).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining(said),
    });
    await cluster.gone(TEAMSPACE_CLAIM, 'pr-1', 'team-web');
  }
});

test("access agrees with the API server's own reviews, for random teams", async () => {
  const [ROLES, PEOPLE] = [
    ['view', 'edit', 'admin'],
    ['ann', 'bob', 'cy'],
  ];
  const member = fc.record({
    kind: fc.constantFrom('User', 'Group'),
    name: fc.constantFrom(...PEOPLE),
    role: fc.constantFrom(...ROLES),
  });
  const samples = fc.sample(fc.array(member, { maxLength: 2 }), { seed: 25, numRuns: 40 });
  const next = () => samples.pop().map((one) => ({ ...one }));
  const subjects = (members) => members.map(({ kind, name }) => `${kind}/${name}`);
  await cluster.admin.create(
    TEAMSPACE_CLASS,
    teamClass('c', { defaults: { members: [...next(), user('cy', 'view')] } }),
  );
  const names = ['t0', 't1', 't2', 't3', 't4', 't5'];
  const specOf = (index: number) => ({
    members: [...next(), ...(index === 0 ? [group('bob', 'view')] : [])],
    ...(index % 2 === 1 && { parent: 't0', inheritMembers: index !== 3 }),
    ...(index % 3 === 1 && { className: 'c' }),
    objects: [binding('declared', 'ClusterRole/edit', subjects(next()))],
  });
  await cluster.provision(...names.map((name, index) => team(name, specOf(index))));
  await cluster.admin.create(TEAMSPACE_GRANT, grant('night', 't2', { members: [user('ann', 'admin')] }));
  await cluster.reconcile();
  for (const name of names) await byHand(`team-${name}`, 'by-hand', 'view', subjects(next()));

  const { access } = JSON.parse((await cluster.cli(['access', '--all', '-o', 'json'])).stdout);
  expect(new Set(access.map(({ source }) => source))).toEqual(
    new Set(['team', 'parent', 'class', 'grant', 'object', 'manual', 'cluster']),
  );
  for (const name of names)
    for (const [kind, who] of PEOPLE.flatMap((each) => [
      ['User', each],
      ['Group', each],
    ])) {
      const roles = access
        .filter(({ team, subject }) => team === name && subject.kind === kind && subject.name === who)
        .map(({ role }) => role);
      const asked = kind === 'User' ? who : { user: 'someone', groups: [who] };
      const highest = ROLES.findLast((role) => roles.includes(role)) ?? 'none';
      await eventually(async () =>
        expect([name, kind, who, await roleOf(cluster, asked, `team-${name}`)]).toEqual([name, kind, who, highest]),
      );
    }
  expect((await cluster.cli(['access', 't2', '--member', 'User:ann'])).stdout).toMatch(
    /\nt2 +User:ann +admin +grant night, until 20/,
  );
  await byHand('team-t0', 'formula', 'view', ['User/=1+1']);
  expect((await cluster.cli(['access', '--member', 'User:=1+1', '-o', 'csv'])).stdout).toContain(
    "\nt0,team-t0,User,'=1+1,view,ClusterRole,manual,formula,,formula\n",
  );
});

test('revoke takes a leaver out of all that gives access, leaves the others theirs, and names what Git puts back', async () => {
  await cluster.startWorker();
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('c', { defaults: { members: [user('kim', 'view')] } }));
  const objects = [binding('declared', 'ClusterRole/edit', ['User/lee', 'User/kim'])];
  await cluster.readyTeam('a', {
    className: 'c',
    members: [user('kim', 'edit'), user('ann', 'view'), user('kim', 'admin')],
    objects,
  });
  await cluster.readyTeam(
    'git',
    { members: [user('kim', 'edit')] },
    { labels: { 'kustomize.toolkit.fluxcd.io/name': 'teams' } },
  );
  await cluster.readyTeam('b');
  await cluster.admin.create(
    TEAMSPACE_GRANT,
    grant('night', 'b', { quota: { pods: 9 }, members: [user('kim', 'admin'), user('sam', 'edit')] }),
  );
  await cluster.reaches('night', 'Applied', TEAMSPACE_GRANT);
  await cluster.readyTeam('c');
  await byHand('team-c', 'by-hand', 'edit', ['User/kim', 'User/bob']);
  await cluster.admin.create(TEAMSPACE_REQUEST, request('r', 'team-a', 'kim', { role: 'admin' }));
  const roles = (who: string, ...teams: string[]) =>
    Promise.all(teams.map((name) => roleOf(cluster, who, `team-${name}`)));

  const shown = await cluster.cli(['revoke', 'User:kim', '--dry-run']);
  expect([shown.code, shown.stdout.match(/^ {2}- /gm).length, shown.stdout]).toEqual([
    1,
    7,
    expect.stringContaining('TeamSpace git: Flux'),
  ]);
  expect((await cluster.cli(['revoke', 'User:kim'], { input: 'n\n' })).stderr).toContain('nothing was changed');
  expect(await roles('kim', 'a', 'b', 'c', 'git')).toEqual(['admin', 'admin', 'edit', 'edit']);

  const done = await cluster.cli(['revoke', 'User:kim', '--yes']);
  expect([done.code, done.stdout]).toEqual([1, shown.stdout]);
  await eventually(async () => expect(await roles('kim', 'a', 'b', 'c', 'git')).toEqual(Array(4).fill('none')));
  expect(
    [await roles('ann', 'a'), await roles('lee', 'a'), await roles('sam', 'b'), await roles('bob', 'c')].flat(),
  ).toEqual(['view', 'edit', 'edit', 'edit']);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-b', { spec: { hard: { pods: '9' } } });
  await cluster.reaches('r', 'Denied', TEAMSPACE_REQUEST, 'team-a');
  await cluster.event('a', 'AccessRevoked', /^User "kim" lost the role view, from class c$/);
  expect((await cluster.cli(['revoke', 'User:kim'])).code).toBe(0);

  await byHand('team-c', 'accounts', 'view', ['Group/system:serviceaccounts:ci']);
  expect(await cluster.cli(['revoke', 'ServiceAccount:ci/deployer'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('team-c/accounts'),
  });
  await byHand('default', 'outside', 'view', ['User/kim']);
  expect(await cluster.cli(['revoke', 'User:kim'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('RoleBinding default/outside, as view'),
  });
});
