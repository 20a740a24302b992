/** Access ends with its source, and in every binding. */
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { NAMESPACE, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { claim, condition, grant, inSeconds, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster();
const has = (who, name, role) => eventually(async () => expect(await roleOf(cluster, who, `team-${name}`)).toBe(role));
const bind = (name, words) => eventually(() => cluster.must(`-n team-${name} create rolebinding ${words}`.split(' ')));
const holders = async (name, binding) =>
  (await cluster.admin.get(ROLE_BINDING, binding, `team-${name}`)).subjects?.map((subject) => subject.name) ?? [];
const finished = (name) =>
  eventually(async () => {
    const { status } = await cluster.admin.get(TEAMSPACE, name);
    expect(status.removals.filter(({ changedAt }) => changedAt)).toEqual([]);
    return status;
  });
const setRemovals = async (name, change) => {
  const { removals } = (await cluster.admin.get(TEAMSPACE, name)).status;
  await cluster.edit(TEAMSPACE, { name, subresource: 'status' }, { status: { removals: removals.map(change) } });
};

test('a removed admin is taken out of every other binding, once, and nobody else is', async () => {
  const worker = await cluster.startWorker('--interval', '3s');
  const ci = { kind: 'ServiceAccount', name: 'ci', namespace: 'tools', role: 'edit' };
  const local = { kind: 'ServiceAccount', name: 'local', role: 'edit' };
  await cluster.readyTeam('shop', {
    members: [user('kim', 'admin'), user('lee', 'admin'), user('sam', 'edit'), ci, local],
  });
  await bind('shop', 'mine --clusterrole=admin --user=kim --user=guest --user=lee --as=kim');
  await bind('shop', 'team-view --clusterrole=view --user=kim --user=sam --as=kim');
  await bind('shop', 'root --clusterrole=cluster-admin --user=kim');
  await bind('shop', 'robots --role=missing --user=system:serviceaccount:tools:ci --serviceaccount=team-shop:local');
  const owner = (await cluster.admin.get(TEAMSPACE, 'shop')).metadata;
  const ownerReferences = [{ apiVersion: TEAMSPACE.apiVersion, kind: 'TeamSpace', name: 'shop', uid: owner.uid }];
  await cluster.edit(ROLE_BINDING, { name: 'mine', namespace: 'team-shop' }, { metadata: { ownerReferences } });

  await cluster.editTeam('shop', { members: [user('lee', 'view'), user('sam', 'admin')], suspend: true });
  await Promise.all([has('kim', 'shop', 'none'), has('lee', 'shop', 'view')]);
  await finished('shop');
  expect(await Promise.all(['mine', 'root', 'robots'].map((binding) => holders('shop', binding)))).toEqual([
    ['guest'],
    [],
    ['local'],
  ]);
  await cluster.event('shop', 'MemberRemoved', /User:kim.* RoleBinding root, which gives ClusterRole cluster-admin/);
  await worker.logged(/Took User:kim.* out of RoleBinding mine/);

  const subjects = [{ kind: 'User', name: 'kim' }];
  await cluster.edit(ROLE_BINDING, { name: 'root', namespace: 'team-shop' }, { subjects });
  await cluster.event('shop', 'RemovedMemberBound', /User:kim is in RoleBinding root again/);
  expect(condition(await cluster.admin.get(TEAMSPACE, 'shop'), 'RemovedMemberBound').reason).toBe('BindingPutBack');
  expect(await holders('shop', 'root')).toEqual(['kim']);

  const asWorker = await cluster.kubectl(
    `-n team-shop create rolebinding more --clusterrole=cluster-admin --user=eve --as=${WORKER_USER}`.split(' '),
  );
  expect(asWorker.stderr).toMatch(/gives only the roles that --roles names/);
});

test("at a grant's end, its member keeps what they had before it, and nothing more", async () => {
  await cluster.startWorker();
  await cluster.readyTeam('night');
  await bind('night', 'before --clusterrole=view --user=kim');
  await bind('night', 'others --clusterrole=admin --user=lee');
  const manifest = grant('night', 'night', { members: [user('kim', 'admin')], quota: { pods: 9 } });
  await cluster.must(['apply', '-f', '-'], manifest);
  await cluster.reaches('night', 'Applied', TEAMSPACE_GRANT);
  await bind('night', 'team-edit --clusterrole=edit --user=kim --as=kim');
  await cluster.must('-n team-night set subject rolebinding others --user=kim --as=kim'.split(' '));
  await cluster.editTeam('night', { suspend: true });
  expect((await cluster.cli(['grant', 'night', '--end'])).code).toBe(0);
  await has('kim', 'night', 'view');
  expect(await Promise.all(['before', 'others', 'team-edit'].map((binding) => holders('night', binding)))).toEqual([
    ['kim'],
    ['lee'],
    [],
  ]);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-night', { spec: { hard: { pods: '4' } } });

  // Git still has the later expiresAt.
  await cluster.must(['apply', '-f', '-'], manifest);
  await cluster.must(['apply', '--server-side', '--force-conflicts', '--field-manager=git', '-f', '-'], manifest);
  const ended = await cluster.reaches('night', 'Expired', TEAMSPACE_GRANT);
  expect(condition(ended)).toMatchObject({
    status: 'True',
    message: expect.stringMatching(/RoleBinding before is not ours/),
  });
});

test('a member who is removed in the same breath as a deletion or a replace keeps nothing', async () => {
  const members = [user('kim', 'admin'), user('lee', 'admin')];
  await cluster.provision(
    team('left', { members, deletionPolicy: 'Retain' }),
    team('again', { members, deletionGrace: '1d' }),
  );
  for (const name of ['left', 'again']) await bind(name, 'mine --clusterrole=admin --user=kim --user=lee');
  await cluster.editTeam('left', { members: members.slice(1) });
  await cluster.remove(TEAMSPACE, 'left');
  await cluster.startWorker();
  await cluster.gone(TEAMSPACE, 'left');
  expect(await holders('left', 'mine')).toEqual(['lee']);
  await cluster.must(
    ['replace', '--force', '-f', '-'],
    team('again', { members: members.slice(1), deletionGrace: '1d' }),
  );
  await has('kim', 'again', 'none');
  await eventually(async () => expect(await holders('again', 'mine')).toEqual(['lee']));
});

test('the members of a class or a parent go with it, and their other bindings a day later', async () => {
  await cluster.startWorker();
  const staff = teamClass('staff', { defaults: { members: [user('ops', 'admin')], memory: '1Gi' } });
  await cluster.admin.create(TEAMSPACE_CLASS, staff);
  await cluster.readyTeam('top', { members: [user('boss', 'admin')] });
  await cluster.readyTeam('sub', { parent: 'top', className: 'staff', members: [user('own', 'edit')] });
  await bind('sub', 'extra --clusterrole=view --user=ops --user=boss');

  await cluster.remove(TEAMSPACE_CLASS, 'staff');
  await has('ops', 'sub', 'view');
  await cluster.admin.create(TEAMSPACE_CLASS, staff);
  await has('ops', 'sub', 'admin');
  await cluster.remove(TEAMSPACE, 'top');
  await has('boss', 'sub', 'view');
  // The reason shows already while the parent is being deleted, before its members go.
  await cluster.sees(TEAMSPACE, 'sub', undefined, { status: { removals: [{ subject: 'User:boss' }] } });
  const { status } = await cluster.reaches('sub', 'ParentNotFound');
  expect(status.hard['requests.memory']).toBe('1Gi');
  expect(Date.parse(status.removals[0].waitsUntil) - Date.now()).toBeGreaterThan(23 * 3600_000);
  expect(await holders('sub', 'extra')).toEqual(['ops', 'boss']);

  await setRemovals('sub', (removal) => ({ ...removal, waitsUntil: inSeconds(1) }));
  await Promise.all([has('boss', 'sub', 'none'), has('ops', 'sub', 'admin'), has('own', 'sub', 'edit')]);
});

test('a class that is replaced gives its members back to a suspended team', async () => {
  await cluster.startWorker();
  const crew = teamClass('crew', { defaults: { members: [user('ops', 'edit')] } });
  await cluster.admin.create(TEAMSPACE_CLASS, crew);
  await cluster.readyTeam('held', { className: 'crew' });
  await cluster.editTeam('held', { suspend: true });
  await cluster.remove(TEAMSPACE_CLASS, 'crew');
  await cluster.sees(TEAMSPACE, 'held', undefined, { status: { withheldMembers: [{ name: 'ops' }] } });
  await has('ops', 'held', 'none');
  await cluster.admin.create(
    TEAMSPACE_CLASS,
    teamClass('crew', { defaults: { members: [user('ops', 'edit'), user('new', 'edit')] } }),
  );
  await has('ops', 'held', 'edit');
  await has('new', 'held', 'none');
});

test('a removal that waits outlasts a replace of its team, and is on record before the undo', async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('former', { defaults: { members: [user('kim', 'admin')] } }));
  await cluster.provision(team('undone', { className: 'former', deletionGrace: '1d' }));
  await bind('undone', 'mine --clusterrole=admin --user=kim');
  await cluster.remove(TEAMSPACE_CLASS, 'former');
  await cluster.reconcile();
  await cluster.remove(TEAMSPACE, 'undone');
  await cluster.reconcile();
  const recorded = [];
  const options = { rules: [rule(NAMESPACE, ['UPDATE'])], user: WORKER_USER };
  const webhook = await startWebhook(cluster.local, options, async ({ object }) => {
    if (object.metadata.name === 'team-undone')
      recorded.push((await cluster.admin.get(TEAMSPACE, 'undone')).status?.removals);
    return allow;
  });
  await cluster.provision(team('undone', { deletionGrace: '1d' }));
  await webhook.stop();
  expect(recorded[0]).toMatchObject([{ subject: 'User:kim' }]);
  await has('kim', 'undone', 'none');
});

test("a team that loses its status takes nothing from a running grant's member", async () => {
  await cluster.provision(team('blank'));
  await bind('blank', 'before --clusterrole=view --user=kim');
  await cluster.admin.create(TEAMSPACE_GRANT, grant('blank', 'blank', { members: [user('kim', 'admin')] }));
  await cluster.reconcile();
  await has('kim', 'blank', 'admin');
  await cluster.edit(TEAMSPACE, { name: 'blank', subresource: 'status' }, [{ op: 'remove', path: '/status' }]);
  await cluster.reconcile();
  expect([await holders('blank', 'before'), (await cluster.reaches('blank')).status.removals]).toEqual([
    ['kim'],
    undefined,
  ]);
});

test('a member who leaves a class just before it is deleted is never given access back', async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('brief', { defaults: { members: [user('ann', 'edit')] } }));
  const names = ['b1', 'b2', 'b3', 'b4'];
  await cluster.provision(...names.map((name) => team(name, { className: 'brief', members: [user('own', 'view')] })));
  // One of them was restored without its status, and has lost a member of its own too.
  await cluster.edit(TEAMSPACE, { name: 'b4', subresource: 'status' }, [{ op: 'remove', path: '/status' }]);
  await cluster.editTeam('b4', { members: null });
  await cluster.edit(TEAMSPACE_CLASS, 'brief', { spec: { defaults: { members: null } } });
  await cluster.remove(TEAMSPACE_CLASS, 'brief');
  await cluster.startWorker();
  for (const name of names) {
    await cluster.reaches(name, 'ClassNotFound');
    await Promise.all([has('ann', name, 'none'), has('own', name, name === 'b4' ? 'none' : 'view')]);
  }
});

test('the account that makes a claim can deploy there, and in no ordinary child', async () => {
  await cluster.startWorker();
  const account = (name, role = 'edit') => ({ kind: 'ServiceAccount', name, role });
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('robots', { defaults: { members: [account('deployer')] } }));
  await cluster.readyTeam('web', { className: 'robots', members: [account('ci')], claims: { max: 1 } });
  await cluster.readyTeam('web-prod', { parent: 'web' });
  const ci = 'system:serviceaccount:team-web:ci';
  await eventually(() => cluster.must(['apply', '--as', ci, '-f', '-'], claim('pr', 'team-web')));
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, 'team-web');
  for (const who of [ci, 'system:serviceaccount:team-web:deployer', 'system:serviceaccount:team-web--pr:ci'])
    await has(who, 'web--pr', 'edit');
  await has(ci, 'web-prod', 'none');
  await cluster.editTeam('web', { members: null });
  await has(ci, 'web--pr', 'none');
});

test('an expired claim that is still in Git is healthy, and gets no new namespace', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('git', { claims: { max: 1 } });
  const manifest = claim(
    'pr',
    'team-git',
    { ttl: '8s' },
    { labels: { 'kustomize.toolkit.fluxcd.io/name': 'previews' } },
  );
  await cluster.must(['apply', '-f', '-'], manifest);
  await cluster.reaches('pr', 'Expired', TEAMSPACE_CLAIM, 'team-git');
  await cluster.gone(TEAMSPACE, 'git--pr');
  await cluster.must(['apply', '-f', '-'], manifest);
  await cluster.reconcile();
  expect(condition(await cluster.reaches('pr', 'Expired', TEAMSPACE_CLAIM, 'team-git')).status).toBe('True');
  expect(await cluster.admin.get(TEAMSPACE, 'git--pr')).toBeUndefined();
});

test('an option that an upgrade leaves out takes nothing away, and one that is given does', async () => {
  await cluster.must('create clusterrole deployer --verb=get --resource=pods'.split(' '));
  const roles = ['admin', 'edit', 'view'];
  await cluster.install({ roles: [...roles, 'deployer'], maxPods: 200, maxGrant: '30d' });
  await cluster.startWorker();
  const members = [user('ann', 'deployer'), user('bob', 'deployer')];
  await eventually(() => cluster.admin.create(TEAMSPACE, team('big', { pods: 120, members })));
  await cluster.reaches('big');
  await cluster.admin.create(
    TEAMSPACE_GRANT,
    grant('long', 'big', { members: [user('kim', 'edit')], expiresAt: inSeconds(20 * 86_400) }),
  );
  await cluster.reaches('long', 'Applied', TEAMSPACE_GRANT);

  await cluster.install({});
  const stalled = await cluster.reaches('big', 'OptionMissing');
  expect(condition(stalled).message).toMatch(/without --max-pods and --roles|without --roles and --max-pods/);
  expect(await holders('big', 'team-deployer')).toEqual(['ann', 'bob']);
  await cluster.editTeam('big', { members: members.slice(1) });
  await Promise.all([has('ann', 'big', 'none'), has('bob', 'big', 'view'), has('kim', 'big', 'edit')]);
  expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-big')).spec.hard.pods).toBe('120');
  await expect(cluster.admin.create(TEAMSPACE, team('new', { members }))).rejects.toThrow(/role must be one of/);

  await cluster.install({ roles, maxGrant: '7d' });
  await Promise.all([has('bob', 'big', 'none'), has('kim', 'big', 'none')]);
});
