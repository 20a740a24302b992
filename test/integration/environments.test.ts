/** Parents and children, and how the commands show them. */
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { yaml } from '../../src/cli/output.js';
import { TEAM_CHILDREN } from '../../src/team/model/children.js';
import { NAMESPACE, NETWORK_POLICY, POD, RESOURCE_QUOTA, SERVICE_ACCOUNT } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { counted, fill } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { claim, condition, core, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ worker: [] });
const PARENT = 'platform.labhub.io/parent';
const holds = (who, name, role) =>
  eventually(async () => expect(await roleOf(cluster, who, `team-${name}`)).toBe(role));
const example = (name) =>
  parseAllDocuments(readFileSync('examples/environments.yaml', 'utf8').replaceAll('shop', name)).map((document) =>
    document.toJS(),
  );
const stream = (objects) => yaml(...objects);

async function family(name, order = [0, 1, 2, 3]) {
  const objects = example(name);
  await cluster.must(['apply', '-f', '-'], stream(order.map((index) => objects[index])));
  await Promise.all(objects.map(({ metadata }) => cluster.reaches(metadata.name)));
  return objects;
}

test.each([
  ['payments', [0, 1, 2, 3]],
  ['reversed', [3, 2, 1, 0]],
  ['shuffled', [2, 0, 3, 1]],
])('%s comes up from one file, and developers edit in dev and have nothing in prod', async (name, order) => {
  await family(name, order);
  const developer = { user: 'dev', groups: [`${name}-devs`] };
  await holds(developer, `${name}-dev`, 'edit');
  await holds({ user: 'ops', groups: [`${name}-on-call`] }, `${name}-prod`, 'edit');
  await holds(developer, `${name}-prod`, 'none');
  const labels = { [PARENT]: name, 'pod-security.kubernetes.io/enforce': 'baseline' };
  await cluster.sees(NAMESPACE, `team-${name}-prod`, undefined, { metadata: { labels } });
  const budget = { hard: { pods: '60' }, allocated: { pods: '50', 'requests.cpu': '20' }, used: { pods: '0' } };
  await cluster.sees(TEAMSPACE, name, undefined, { status: { budget } });

  await cluster.editTeam(name, { members: null });
  for (const suffix of ['', '-dev', '-staging']) await holds(developer, name + suffix, 'none');
});

test("a member removed from the parent loses access in a child that is stalled or suspended, and when it's invalid", async () => {
  await cluster.readyTeam('lead', { members: [user('ann', 'edit'), user('bob', 'edit')], budget: { pods: 12 } });
  await Promise.all(['lead-a', 'lead-b'].map((name) => cluster.readyTeam(name, { parent: 'lead' })));
  await cluster.editTeam('lead-a', { pods: 50 });
  await cluster.editTeam('lead-b', { suspend: true });
  await Promise.all([cluster.reaches('lead-a', 'OverBudget'), cluster.reaches('lead-b', 'Suspended')]);
  await cluster.editTeam('lead', { members: [user('bob', 'edit')], className: 'missing' });
  for (const name of ['lead', 'lead-a', 'lead-b']) {
    await holds('ann', name, 'none');
    await holds('bob', name, 'edit');
  }
});

test('three teams are put under a new parent and taken out again, and no UID changes', async () => {
  const names = ['old-a', 'old-b', 'old-c'];
  await Promise.all(names.map((name) => cluster.readyTeam(name, { pods: 2, members: [user('ann', 'view')] })));
  await Promise.all(names.map((name) => counted(cluster, `team-${name}`)));
  await Promise.all(names.map((name) => fill(cluster, `team-${name}`)));
  const identities = async () => {
    const lists = names.flatMap((name) => [
      ...[...TEAM_CHILDREN, POD].map((kind) => cluster.admin.list(kind, { namespace: `team-${name}` })),
      cluster.admin.list(NAMESPACE, { fieldSelector: `metadata.name=team-${name}` }),
    ]);
    return (await Promise.all(lists))
      .flat()
      .map(({ kind, metadata }) => [
        metadata.uid,
        metadata.deletionTimestamp,
        kind === 'Pod' && metadata.resourceVersion,
      ]);
  };
  const before = await identities();

  await cluster.readyTeam('old', { pods: 1, budget: { pods: 7 }, members: [user('bob', 'view')] });
  await Promise.all(names.map((name) => cluster.editTeam(name, { parent: 'old' }).then(() => cluster.reaches(name))));
  await cluster.sees(TEAMSPACE, 'old', undefined, { status: { budget: { allocated: { pods: '7' } } } });
  await holds('bob', 'old-a', 'view');
  expect(await identities()).toEqual(before);

  await Promise.all(names.map((name) => cluster.editTeam(name, { parent: null }).then(() => cluster.reaches(name))));
  await cluster.sees(TEAMSPACE, 'old', undefined, { status: { budget: { allocated: { pods: '1' } } } });
  await holds('bob', 'old-a', 'none');
  expect((await cluster.admin.get(NAMESPACE, 'team-old-a')).metadata.labels[PARENT]).toBeUndefined();
  expect(await identities()).toEqual(before);
});

test("a child takes its parent's class and defaults, and there is one level", async () => {
  const defaults = { memory: '1Gi', podSecurity: 'baseline', namespaceMetadata: { labels: { a: 'class' } } };
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('inherited', { defaults, ceiling: { pods: 9 } }));
  await cluster.readyTeam('top', {
    className: 'inherited',
    memory: '2Gi',
    podSecurity: 'restricted',
    network: { isolation: 'Ingress' },
    namespaceMetadata: { labels: { b: 'parent', c: 'parent' } },
  });
  const namespaceMetadata = { labels: { a: 'child', b: 'child' } };
  const child = await cluster.readyTeam('top-a', { parent: 'top', namespaceMetadata });
  expect(child.status.hard['requests.memory']).toBe('1Gi');
  const labels = { a: 'class', b: 'child', c: 'parent', 'pod-security.kubernetes.io/enforce': 'restricted' };
  await cluster.sees(NAMESPACE, 'team-top-a', undefined, { metadata: { labels } });
  const { spec } = await cluster.admin.get(NETWORK_POLICY, 'team-isolation', 'team-top-a');
  expect(spec.ingress).toEqual([{ from: [{ podSelector: {} }] }]);

  await cluster.editTeam('top-a', { pods: 10 });
  await cluster.reaches('top-a', 'ExceedsClass');
  await cluster.admin.create(TEAMSPACE, team('top-a-a', { parent: 'top-a' }));
  await cluster.reaches('top-a-a', 'InvalidParent');
});

test('deleting a parent deletes no child, and doctor names those left', async () => {
  await cluster.readyTeam('head', { budget: { pods: 8 }, members: [user('ann', 'edit')] });
  const { status } = await cluster.readyTeam('head-a', { parent: 'head' });
  await cluster.remove(TEAMSPACE, 'head');
  await cluster.gone(TEAMSPACE, 'head');
  // The reason shows already while the parent is being deleted, before its members go.
  const { parentMembers, ...kept } = status.applied;
  await eventually(async () =>
    expect((await cluster.reaches('head-a', 'ParentNotFound')).status.applied).toEqual(kept),
  );
  expect((await cluster.admin.get(NAMESPACE, 'team-head-a')).metadata.deletionTimestamp).toBeUndefined();
  expect((await cluster.cli(['doctor'])).stdout).toContain('TeamSpace head-a has lost its parent head');

  await cluster.editTeam('head-a', { pods: 9 });
  await cluster.reaches('head-a', 'ParentNotFound');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-head-a', { spec: { hard: { pods: '4' } } });
});

test("a team's admin cannot change the parent label of its namespace, nor the summary", async () => {
  await cluster.readyTeam('guard', { budget: { pods: 8 }, members: [user('ann', 'admin')] });
  await cluster.readyTeam('guard-a', { parent: 'guard' });
  await cluster.must(['create', 'clusterrole', 'labeller', '--verb=get,patch', '--resource=namespaces,limitranges']);
  await cluster.must(['create', 'clusterrolebinding', 'labeller', '--clusterrole=labeller', '--user=ann']);
  for (const command of [
    `label namespace team-guard-a ${PARENT}-`,
    `label namespace team-guard ${PARENT}=other`,
    'annotate -n team-guard limitrange/team-limits --overwrite platform.labhub.io/summary={}',
  ]) {
    await eventually(async () =>
      expect((await cluster.kubectl([...command.split(' '), '--as=ann', '--dry-run=server'])).stderr).toMatch(
        /ValidatingAdmissionPolicy/,
      ),
    );
  }
});

test('list, verify, describe and the metrics show the budget', async () => {
  await family('shown');
  await cluster.must(['apply', '-f', '-'], claim('pr-1', 'team-shown'));
  await cluster.reaches('shown--pr-1');
  await cluster.sees(TEAMSPACE, 'shown', undefined, { status: { budget: { allocated: { pods: '52' } } } });

  const rows = (await cluster.cli(['list'])).stdout.split('\n').filter((row) => row.includes('shown'));
  expect(rows.map((row) => /^\W*[\w-]+/.exec(row)[0])).toEqual([
    'shown',
    ...['-pr-1', 'dev', 'prod', 'staging'].map((name) => expect.stringMatching(`^\\W+shown-${name}$`)),
  ]);
  expect(rows[0]).toContain('52/60');
  for (const name of ['shown', 'shown-prod'])
    expect(await cluster.cli(['verify', name, '--timeout', '30s'])).toMatchObject({ code: 0 });
  expect((await cluster.worker.probe('/metrics')).text).toMatch(
    /^teamspace_budget_allocated\{.*"shown".*"pods".*\} 52$/m,
  );

  const { stdout } = await cluster.cli(['describe', 'shown']);
  expect(stdout).toMatch(/pods +0 +52 +8 +60/);
  expect(stdout).toMatch(/shown-prod +team-shown-prod +Applied +0\/30 +0\/16/);
  expect(stdout).toMatch(/pr-1 +team-shown--pr-1/);
  expect(stdout).toMatch(/edit +Group +shown-devs/);
});

test('describe -n works for a member who has only view', async () => {
  const viewer = { kind: 'ServiceAccount', name: 'viewer', namespace: 'default', role: 'view' };
  await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'viewer', { namespace: 'default' }));
  const network = { isolation: 'Full', allowTo: [{ cidr: '192.0.2.0/24', ports: [5432] }] };
  await cluster.readyTeam('seen', { members: [viewer], budget: { pods: 10 }, claims: { max: 2 }, network });
  await cluster.readyTeam('seen-dev', { parent: 'seen' });
  await cluster.readyTeam('unseen');
  const kubeconfig = await cluster.local.writeKubeconfig({ token: await cluster.local.token('viewer', 'default') });
  const describe = (...args) => teamspace(['describe', ...args, '--kubeconfig', kubeconfig]);

  const budget = { hard: { pods: '10' }, allocated: { pods: '8' } };
  await eventually(async () =>
    expect(JSON.parse((await describe('-n', 'team-seen', '-o', 'json')).stdout)).toMatchObject({
      budget,
      claims: { max: 2 },
      children: [{ name: 'seen-dev', reason: 'Applied' }],
      unread: [],
    }),
  );
  const child = await describe('-n', 'team-seen-dev');
  expect(child).toMatchObject({ code: 0, stderr: '' });
  for (const line of [/Parent: +seen/, /Isolation: +Full/, /192.0.2.0\/24/, /Budget of seen/, /cpu 100m/])
    expect(child.stdout).toMatch(line);
  expect(await describe('seen')).toMatchObject({ stderr: expect.stringContaining('describe -n team-seen') });
  expect(await describe('-n', 'team-unseen')).toMatchObject({ code: 3, stdout: '' });
});

test('plan on a parent covers its children, and says who would no longer fit', async () => {
  const [parent, dev] = await family('planned');
  const plan = (...objects) => cluster.cli(['plan', '-f', '-'], { input: stream(objects) });
  const changed = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });
  expect((await plan(parent)).code).toBe(0);

  const lower = await plan(changed(parent, { budget: { pods: 30 }, podSecurity: 'restricted' }));
  expect(lower.stdout).toMatch(/no longer fit in the budget: planned-prod\./);
  expect(lower.stdout).toContain('team-planned-staging');
  expect((await plan(changed(dev, { pods: 16 }))).stdout).toMatch(/OverBudget.*needs 11 more, and 10 of 60 is free/);
  expect((await plan(changed(dev, { pods: 15 }))).stdout).not.toMatch(/OverBudget|AwaitingBudget/);
  expect((await plan(claim('pr-1', 'team-planned'))).stdout).toContain('team-planned--pr-1');
  expect((await plan(claim('pr-1', 'team-planned', { ttl: '4d' }))).stdout).toContain('TTLTooLong');
  expect((await plan(...example('unborn').reverse())).stdout).not.toMatch(/OverBudget|AwaitingBudget|NotFound/);
  expect(condition(await cluster.admin.get(TEAMSPACE, 'planned'), 'BudgetExceeded')).toBeUndefined();
});

test('plan and list show a team that takes its new parent above the budget', async () => {
  await cluster.readyTeam('full', { pods: 50, budget: { pods: 60 } });
  await cluster.readyTeam('joiner', { pods: 11 });
  await cluster.readyTeam('fitter', { pods: 10 });
  const plan = (name, pods) =>
    cluster.cli(['plan', '-f', '-', '--fail-on', 'over-quota,stalled'], {
      input: stream([team(name, { pods, parent: 'full' })]),
    });
  expect(await Promise.all([plan('joiner', 11), plan('fitter', 10)])).toMatchObject([
    { code: 1, stdout: expect.stringContaining('TeamSpace full: budget pods 61/60') },
    { code: 0 },
  ]);

  await cluster.editTeam('joiner', { parent: 'full' });
  await cluster.sees(TEAMSPACE, 'full', undefined, { status: { budget: { allocated: { pods: '61' } } } });
  for (const flag of ['--over-quota', '--not-ready'])
    expect((await cluster.cli(['list', flag])).stdout).toMatch(/^full .*budget pods 61\/60/m);
  expect((await cluster.cli(['describe', 'full'])).stdout).toMatch(/^BudgetExceeded: .*pods 61\/60/m);
});

test.each([
  ['deleted', {}, undefined],
  ['retained', { deletionPolicy: 'Retain' }, undefined],
  ['waiting', { deletionGrace: '1d' }, 'OverBudget'],
])('plan --prune foresees whether a child fits in place of one whose namespace is %s', async (name, spec, reason) => {
  await cluster.readyTeam(name, { budget: { pods: 8 } });
  await cluster.readyTeam(`${name}-old`, { parent: name, ...spec }, { labels: { repo: name } });
  const successor = team(`${name}-new`, { parent: name });
  const { stdout } = await cluster.cli(['plan', '-f', '-', '--prune', '-l', `repo=${name}`, '-o', 'json'], {
    input: stream([successor]),
  });
  const item = JSON.parse(stdout).items.find((each) => each.name === `${name}-new`);
  expect([item.stalled?.reason, item.unknown]).toEqual([reason, undefined]);
  await cluster.remove(TEAMSPACE, `${name}-old`);
  await cluster.gone(TEAMSPACE, `${name}-old`);
  await cluster.admin.create(TEAMSPACE, successor);
  await cluster.reaches(`${name}-new`, reason);
});

test('describe says why a child does not fit, to a member too, in units that a person reads', async () => {
  const budget = { cpu: '80', memory: '64Gi' };
  await cluster.readyTeam('tight', { cpu: '72', memory: '48Gi', budget, members: [user('lead', 'view')] });
  await cluster.readyTeam('tight-a', { parent: 'tight', cpu: '400m', memory: '512Mi', members: [user('dev', 'view')] });
  await cluster.editTeam('tight-a', { cpu: '9' });
  const { message } = condition(await cluster.reaches('tight-a', 'OverBudget'));
  const shows = (who, namespace, text) =>
    eventually(async () => expect((await cluster.cliAs(who, ['describe', '-n', namespace])).stdout).toContain(text));
  await shows('dev', 'team-tight-a', `OverBudget: ${message}`);
  await shows('lead', 'team-tight', message);
  const { stdout } = await cluster.cli(['describe', 'tight-a']);
  expect(stdout).toContain(`OverBudget: ${message}`);
  expect(stdout).toMatch(/requests.cpu +0 +72.4 +7.6 +80\n +requests.memory +0 +48.5Gi +15.5Gi +64Gi/);

  await cluster.editTeam('tight-a', { cpu: '1' });
  await eventually(async () =>
    expect((await cluster.cliAs('dev', ['describe', '-n', 'team-tight-a'])).stdout).not.toContain('OverBudget'),
  );
});

test("list and the metrics agree on a child's class, parent and cost centre", async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('agreed', {}));
  await cluster.readyTeam('agreed', { className: 'agreed', budget: { pods: 12 } }, { labels: { centre: 'c1' } });
  for (const name of ['agreed-a', 'agreed-b']) await cluster.readyTeam(name, { parent: 'agreed' });
  await cluster.admin.create(TEAMSPACE, team('agreed-c', { parent: 'agreed' }));
  await cluster.editTeam('agreed-b', { className: 'mistyped' });
  await Promise.all([cluster.reaches('agreed-b', 'ClassNotFound'), cluster.reaches('agreed-c', 'OverBudget')]);
  const listing = await cluster.cli(['list', '--class', 'agreed', '--group-by', 'label:centre', '-o', 'json']);
  const { teams, groups } = JSON.parse(listing.stdout);
  expect(groups).toMatchObject([{ name: 'c1', teams: 4 }]);
  const { text } = await cluster.worker.probe('/metrics');
  for (const { name, parent = '' } of teams)
    expect(text).toMatch(new RegExp(`^teamspace_team_info{team="${name}",.*parent="${parent}",class="agreed"`, 'm'));
});

test('removals from the parent and the class that a child last had reach it while its own are missing', async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('former', { defaults: { members: [user('cal', 'edit')] } }));
  await cluster.readyTeam('former', { className: 'former', members: [user('ann', 'edit'), user('bob', 'edit')] });
  await cluster.readyTeam('former-a', { parent: 'former' });
  await cluster.editTeam('former-a', { parent: 'mistyped' });
  await cluster.reaches('former-a', 'ParentNotFound');
  await cluster.editTeam('former', { members: [user('bob', 'edit')] });
  await holds('ann', 'former-a', 'none');
  await cluster.edit(TEAMSPACE_CLASS, 'former', { spec: { defaults: { members: null } } });
  await holds('cal', 'former-a', 'none');
  await holds('bob', 'former-a', 'edit');
});
