/** What the worker and the commands do with rules. test/policies/rules.test.ts has what admission does. */
import { expect, test } from '@jest/globals';
import { Label } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { yaml } from '../../src/cli/output.js';
import { DEPLOYMENT, NAMESPACE, POD, ROLE, STORAGE_CLASS } from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import { markedRules, markKey } from '../../src/team/rules/marks.js';
import { roleOf } from '../support/access.js';
import { admission, refused } from '../support/admission.js';
import { useCluster } from '../support/cluster.js';
import { condition, team, teamClass, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { ingress, kindOfObject, pod, serviceOf, workload } from '../support/workloads.js';

const cluster = useCluster({ auditLog: true });

const rulesOf = async (name: string) => markedRules((await cluster.admin.get(NAMESPACE, `team-${name}`)).metadata);
const hostsOf = async (name: string) => (await rulesOf(name))?.hosts;
const create = (...objects) => Promise.all(objects.map((object) => cluster.admin.create(kindOfObject(object), object)));
const answerTo = (object) => admission(cluster.admin, kindOfObject(object), object);
const running = (namespace: string, image: string, name = 'p') =>
  pod(namespace, { containers: [{ name: 'main', image }] }, name);
const created = (object) => eventually(() => cluster.admin.create(kindOfObject(object), object));
const hosts = (...list: string[]) => ({ rules: { hosts: list } });

test('class, parent and team are joined, in five writes and before access, and the marks follow the spec', async () => {
  await create(teamClass('standard', { defaults: { rules: { images: ['example.com/'], imageVersion: 'Tag' } } }));
  await cluster.provision(
    team('pay', { className: 'standard', rules: { images: ['nginx'], nodeSelector: { pool: ['a'] } } }),
  );
  await cluster.startWorker();
  const earlier = cluster.writes().length;
  await cluster.readyTeam('dev', {
    parent: 'pay',
    rules: { ...hosts('$(TEAMSPACE).$(PARENT).example.com').rules, nodeSelector: { pool: ['b'] } },
  });
  const own = () =>
    cluster
      .writes()
      .slice(earlier)
      .filter(({ objectRef: { name, namespace } }) => name === 'dev' || [name, namespace].includes('team-dev'));
  await eventually(() => expect(own()).toHaveLength(5));
  expect(await rulesOf('dev')).toEqual({
    mode: 'Enforce',
    images: ['example.com/', 'docker.io/library/nginx/'],
    imageVersion: 'Tag',
    nodeSelector: { pool: ['a', 'b'] },
    hosts: ['dev.pay.example.com'],
  });

  await cluster.edit(NAMESPACE, 'team-dev', {
    metadata: {
      labels: { [Label.rules]: 'Warn' },
      annotations: { [markKey('externalIPBounds')]: '0-9', [markKey('images')]: null },
    },
  });
  await cluster.event('dev', 'Repaired');
  expect(JSON.stringify((await cluster.admin.get(NAMESPACE, 'team-dev')).metadata.annotations)).not.toContain('Bounds');
  expect(await rulesOf('dev')).toMatchObject({ mode: 'Enforce', images: ['example.com/', 'docker.io/library/nginx/'] });

  await cluster.editTeam('dev', { rules: { mode: 'Warn' } });
  expect(condition(await cluster.reaches('dev', 'ExceedsClass')).message).toContain(
    "rules.mode is Warn, looser than the class's Enforce",
  );
  await cluster.editTeam('dev', { rules: null, parent: null, members: [user('kim', 'edit')] });
  await cluster.reaches('dev');
  expect(JSON.stringify((await cluster.admin.get(NAMESPACE, 'team-dev')).metadata)).not.toContain(Label.rules);
  // The parent's status follows its child's leaving a moment later.
  expect(await cluster.cli(['verify', 'pay', '--timeout', '30s'])).toMatchObject({ code: 0 });
});

test('a stalled team gets what is stricter, and nothing that is looser', async () => {
  await cluster.startWorker();
  await create(teamClass('c', { defaults: { rules: { images: ['class.example.com/'] } } }));
  await cluster.readyTeam('a', { className: 'c', rules: { images: ['old.example.com/', 'example.com/'] } });
  await cluster.remove(TEAMSPACE_CLASS, 'c');
  await cluster.reaches('a', 'ClassNotFound');
  await cluster.editTeam('a', {
    rules: { images: ['new.example.com/', 'example.com/a'], serviceTypes: ['ClusterIP'] },
  });
  await cluster.reaches('a', 'ClassNotFound');
  expect(await rulesOf('a')).toEqual({
    mode: 'Enforce',
    images: ['class.example.com/', 'example.com/a/'],
    serviceTypes: ['ClusterIP'],
  });
});

test('a host stays with its holder, and goes to the next when that lets go', async () => {
  await cluster.startWorker();
  await create(teamClass('web', { defaults: hosts('*.shared.example.com') }));
  await cluster.readyTeam('older', { className: 'web' });
  await cluster.readyTeam('shop', { className: 'web', ...hosts('*.shop.example.com'), claims: { max: 1 } });
  await cluster.readyTeam('shop-dev', { parent: 'shop' });
  expect(await hostsOf('shop-dev')).toEqual(['*.shared.example.com', '*.shop.example.com']);

  await cluster.editTeam('older', {
    ...hosts('WWW.shop.example.com.', 'older.example.com'),
    members: [user('kim', 'edit')],
  });
  const { message } = condition(await cluster.reaches('older', 'HostConflict'), 'Stalled');
  expect(message).toMatch(/^www.shop.example.com overlaps \*.shop.example.com of TeamSpace shop/);
  expect(await hostsOf('older')).toEqual(['*.shared.example.com', 'older.example.com']);
  await eventually(async () => expect(await roleOf(cluster, 'kim', 'team-older')).toBe('edit'));

  await create(team('late', hosts('a.shared.example.com')));
  await cluster.reaches('late', 'HostConflict');
  expect(await answerTo(ingress('team-late', { rules: [{ host: 'a.shared.example.com' }] }))).toEqual(
    refused('allows nothing'),
  );

  // A child that leaves asks anew, though its namespace has the mark.
  await cluster.editTeam('shop-dev', { parent: null, ...hosts('*.shop.example.com') });
  await cluster.reaches('shop-dev', 'HostConflict');
  await cluster.reaches('shop');
  await cluster.editTeam('shop-dev', { rules: null });
  await cluster.reaches('shop-dev');
  await cluster.editTeam('shop', { deletionPolicy: 'Retain' });
  await cluster.reaches('shop');
  await cluster.remove(TEAMSPACE, 'shop');
  await cluster.reaches('older');
  expect([await hostsOf('older'), await rulesOf('shop')]).toEqual([
    ['*.shared.example.com', 'www.shop.example.com', 'older.example.com'],
    undefined,
  ]);
});

test('of twenty teams that ask for one host at once, only one ever has it', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `t${index}`);
  await create(...names.map((name) => team(name, hosts('one.example.com'))));
  const earlier = cluster.writes().length;
  await cluster.startWorker();
  await eventually(async () => {
    const reasons = (await cluster.admin.list(TEAMSPACE)).map((each) => condition(each)?.reason);
    expect(reasons.sort()).toEqual(['Applied', ...Array(19).fill('HostConflict')]);
  });
  const applied = (await cluster.admin.list(TEAMSPACE)).flatMap(({ status }) => status.applied.rules.hosts);
  expect(applied).toEqual(['one.example.com']);
  // Had a second namespace got the host, it would have taken a further write to lose it.
  const marked = cluster
    .writes()
    .slice(earlier)
    .filter(({ objectRef }) => objectRef.resource === 'namespaces' && objectRef.name.startsWith('team-'));
  expect(marked.map(({ objectRef }) => objectRef.name).sort()).toEqual(names.map((name) => `team-${name}`).sort());
});

test('where two hold one host, as after a restore, the older namespace keeps it', async () => {
  await cluster.provision(team('a', hosts('one.example.com')), team('b', hosts('two.example.com')));
  await cluster.editTeam('b', hosts('one.example.com'));
  const annotations = { [markKey('hosts')]: 'one.example.com', [markKey('exclusiveHosts')]: 'one.example.com' };
  await cluster.edit(NAMESPACE, 'team-b', { metadata: { annotations } });
  await cluster.reconcile();
  const [older, younger] = (await cluster.admin.list(NAMESPACE, { labelSelector: Label.rules }))
    .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp))
    .map(({ metadata }) => metadata.labels[Label.team]);
  await Promise.all([cluster.reaches(older), cluster.reaches(younger, 'HostConflict')]);
  expect([await hostsOf(older), await hostsOf(younger)]).toEqual([['one.example.com'], []]);
});

test('a running team goes through Warn and violations to Enforce, and plan says what each step adds', async () => {
  await cluster.provision(team('a', { members: [user('kim', 'view')] }), team('b'));
  await created(running('team-a', 'evil.com/a:1', 'bad'));
  await create(
    running('team-a', 'example.com/a:1', 'good'),
    workload(DEPLOYMENT, 'team-a', {}),
    serviceOf('team-a', { type: 'NodePort' }),
  );
  await created(running('team-b', 'evil.com/a:1'));
  const node = { apiVersion: 'v1', kind: 'Binding', metadata: { name: 'good' }, target: { name: 'n1' } };
  await cluster.admin.text({
    method: 'POST',
    path: pathOf(POD, { name: 'good', namespace: 'team-a', subresource: 'binding' }),
    body: node,
  });
  const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
  await create({
    apiVersion: STORAGE_CLASS.apiVersion,
    kind: STORAGE_CLASS.kind,
    metadata: { name: 'usual', annotations },
    provisioner: 'example.com/x',
  });
  expect(await cluster.cli(['violations', '--all'])).toMatchObject({ code: 0, stdout: 'No rules are in force.\n' });

  const rules = {
    mode: 'Warn',
    images: ['example.com/'],
    storageClasses: ['fast'],
    tolerations: [],
    hosts: ['a.example.com'],
  };
  const plan = async (more: object, ...others: object[]) => {
    const input = yaml(team('a', { members: [user('kim', 'view')], rules: { ...rules, ...more } }), ...others);
    const { code, stdout } = await cluster.cli(['plan', '-f', '-', '--fail-on', 'rules', '-o', 'json'], { input });
    return [
      code,
      ...JSON.parse(stdout).items.flatMap(({ violations = [] }) =>
        violations.map(({ kind, name }) => `${kind} ${name}`),
      ),
    ];
  };
  expect(await plan({})).toEqual([1, 'Pod bad', 'Deployment w']);
  await cluster.editTeam('a', { rules });
  await cluster.reconcile();
  expect(await plan({ images: ['example.com/', 'other.example.com/'] })).toEqual([0]);
  expect(await plan({ serviceTypes: ['ClusterIP'] })).toEqual([1, 'Service x']);
  expect(await plan({ mode: 'Enforce' })).toEqual([1, 'Pod bad', 'Deployment w']);
  expect(await plan({}, webApp('shop', 'team-a'))).toEqual([1, 'WebApp shop']);

  const all = await cluster.cli(['violations', '--all']);
  expect(all.code).toBe(1);
  expect(all.stdout.replace(/ {2,}/g, ' | ').split('\n')).toEqual([
    'TEAM | MODE | OBJECT | RULE | FOUND',
    'a | Warn | Pod bad | images | image "evil.com/a:1" of main',
    'a | Warn | Deployment w | images | image "localhost/none" of main',
    '',
    'a: rules.images allows example.com/',
    '',
    expect.stringContaining('The default StorageClass, usual, is not in rules.storageClasses of a,'),
    '',
    '2 objects break a rule.',
    '',
  ]);
  const member = await cluster.cliAs('kim', ['violations', '-n', 'team-a', '-o', 'json']);
  expect([member.code, JSON.parse(member.stdout)]).toMatchObject([1, { violations: { length: 2 }, unread: [] }]);
  expect((await cluster.cliAs('kim', ['describe', '-n', 'team-a'])).stdout).toMatch(
    /Rules, which only warn:\n.*\n +images +example.com\/\n/,
  );
  expect(await cluster.cliAs('kim', ['violations', 'a'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('violations -n team-a'),
  });
  const { findings } = JSON.parse((await cluster.cli(['doctor', '-o', 'json'])).stdout);
  expect(findings.filter(({ check }) => check === 'rules').map(({ message }) => message)).toEqual([
    expect.stringContaining('may use the hosts of those that have: b.'),
    expect.stringContaining('The default StorageClass, usual'),
  ]);

  await cluster.remove(POD, 'bad', 'team-a');
  await cluster.remove(DEPLOYMENT, 'w', 'team-a');
  expect(await cluster.cli(['violations', 'a'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing breaks a rule.'),
  });
  expect(await plan({ mode: 'Enforce' })).toEqual([0]);
  await cluster.editTeam('a', { rules: { mode: 'Enforce' } });
  await cluster.reconcile();
  const back = await cluster.cli(['plan', '-f', '-'], { input: yaml(team('a', { rules })) });
  expect(back.stdout).toContain('The rules of team-a would no longer be enforced.');
});

test('a kind that cannot be read is never "no violation"', async () => {
  await cluster.provision(team('a', { rules: { images: [] } }));
  const rules = [{ apiGroups: [''], resources: ['namespaces', 'pods'], verbs: ['get', 'list'] }];
  await create({
    apiVersion: ROLE.apiVersion,
    kind: ROLE.kind,
    metadata: { name: 'pods', namespace: 'team-a' },
    rules,
  });
  await cluster.must(['create', 'rolebinding', 'pods', '--role=pods', '--user=kim', '-n', 'team-a']);
  await eventually(async () =>
    expect(await cluster.cliAs('kim', ['violations', '-n', 'team-a'])).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('Could not read services'),
    }),
  );
});

test('a WebApp can meet every rule, and loses a label, a selector and a toleration that leave its spec', async () => {
  await cluster.startWorker();
  const rules = {
    images: ['localhost/'],
    imageVersion: 'Tag',
    serviceTypes: ['ClusterIP'],
    tolerations: ['pool=a'],
    nodeSelector: { pool: ['a'] },
    requiredLabels: ['app'],
  };
  await cluster.readyTeam('a', {
    rules: { ...rules, priorityClasses: [], runtimeClasses: [], storageClasses: [], hosts: [] },
  });
  const placement = { nodeSelector: { pool: 'a', constructor: '' }, tolerations: [{ key: 'pool', value: 'a' }] };
  await created(webApp('shop', 'team-a', { ...placement, podLabels: { app: 'shop', tier: 'web' } }));
  await eventually(async () => expect(await cluster.admin.list(POD, { namespace: 'team-a' })).toHaveLength(1));
  const template = async () => (await cluster.admin.get(DEPLOYMENT, 'shop', 'team-a')).spec.template;
  expect((await template()).spec).toMatchObject(placement);

  const address = { name: 'shop', namespace: 'team-a' };
  await cluster.edit(WEBAPP, address, { spec: { podLabels: { tier: null } } });
  await eventually(async () =>
    expect((await template()).metadata.labels).toEqual({ app: 'shop', [Label.webApp]: 'shop' }),
  );
  await cluster.edit(WEBAPP, address, { spec: { nodeSelector: null, tolerations: null } });
  await eventually(async () =>
    expect(Object.keys((await template()).spec).filter((key) => key in placement)).toEqual([]),
  );
  expect(condition(await cluster.reaches('shop', 'PodsRefused', WEBAPP, 'team-a')).message).toContain(
    'no nodeSelector "pool"',
  );
});
