/** What a team gets from `objects` and `copies`, in an installation that allows several kinds and Secrets. */
import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Annotation, Label } from '../../src/api/names.js';
import { DEFAULT_OBJECT_KINDS } from '../../src/api/object-kinds.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import {
  CONFIG_MAP,
  CRD,
  EVENT,
  JOB,
  NAMESPACE,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  ROLE,
  ROLE_BINDING,
  SECRET,
  SERVICE_ACCOUNT,
} from '../../src/kube/builtin.js';
import { defineKind } from '../../src/kube/kinds.js';
import { may, roleOf } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { binding, configMap, networkPolicy, role, WIDGET, widget, WIDGET_CRD } from '../support/manifests.js';
import { claim, condition, core, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { deny, rule, startWebhook } from '../support/webhook.js';

const SHARED = 'teamspace-shared';
const PVC = defineKind('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims');
const objectKinds = [
  ...DEFAULT_OBJECT_KINDS,
  'Role',
  'RoleBinding',
  'PersistentVolumeClaim',
  'Job',
  'widgets.example.com',
];
const install = { objectKinds, copySecrets: true };
const cluster = useCluster({ auditLog: true, install });

const encoded = (text) => Buffer.from(text).toString('base64');
const secret = (name, namespace, value) => core('Secret', name, { namespace }, { data: { token: encoded(value) } });
const share = (object) => cluster.must(['apply', '-n', SHARED, '-f', '-'], object);
const create = (name, spec) => cluster.admin.create(TEAMSPACE, team(name, spec));
const message = async (name, reason) => condition(await cluster.reaches(name, reason)).message;
const deployer = core('ServiceAccount', 'deployer', {}, { imagePullSecrets: [{ name: 'registry' }] });
const volume = core(
  'PersistentVolumeClaim',
  'data',
  {},
  { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1024Mi' } } } },
);

beforeAll(() => Promise.all([share(secret('registry', SHARED, 'first')), share(configMap('company-ca', { ca: 'x' }))]));

test('a class gives each team and preview its objects, which are guarded, repaired and pruned', async () => {
  let worker = await cluster.startWorker();
  const defaults = {
    objects: [deployer, widget('store', { owner: '$(PARENT)/$(TEAMSPACE) in $(NAMESPACE), $$(PARENT) $(OTHER)' })],
    copies: [
      { kind: 'Secret', name: 'registry' },
      { kind: 'ConfigMap', name: 'company-ca' },
    ],
    members: [{ kind: 'ServiceAccount', name: 'deployer', role: 'edit' }],
  };
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('standard', { defaults }));
  await create('shop', { className: 'standard', members: [user('lead', 'admin')], claims: { max: 1 } });
  expect(await message('shop', 'KindNotServed')).toMatch(/^Widget store: .*Install its CRD/);
  await cluster.sees(SECRET, 'registry', 'team-shop');
  await eventually(async () => expect(await roleOf(cluster, 'lead', 'team-shop')).toBe('admin'));

  await cluster.admin.create(CRD, WIDGET_CRD);
  await cluster.reaches('shop');
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr-1', 'team-shop', {}));
  await cluster.reaches('pr-1', 'Applied', TEAMSPACE_CLAIM, 'team-shop');
  const all = (name) => [
    [SERVICE_ACCOUNT, 'deployer', { imagePullSecrets: [{ name: 'registry' }] }],
    [SECRET, 'registry', { data: { token: encoded('first') } }],
    [CONFIG_MAP, 'company-ca', { data: { ca: 'x' } }],
    [WIDGET, 'store', { spec: { owner: `shop/${name} in team-${name}, $(PARENT) $(OTHER)`, colour: 'grey' } }],
  ];
  for (const name of ['shop', 'shop--pr-1']) {
    for (const [kind, object, shape] of all(name))
      expect(await cluster.admin.get(kind, object, `team-${name}`)).toMatchObject(shape);
    expect(await roleOf(cluster, `system:serviceaccount:team-${name}:deployer`, `team-${name}`)).toBe('edit');
  }
  expect(await roleOf(cluster, 'system:serviceaccount:team-shop--pr-1:deployer', 'team-shop')).toBe('none');

  await cluster.must('-n team-shop create rolebinding owner --clusterrole=cluster-admin --user=lead'.split(' '));
  const lead = (command) =>
    cluster.kubectl(['--as=lead', '-n', 'team-shop', '--dry-run=server', ...command.split(' ')]);
  for (const command of [
    'delete serviceaccount deployer',
    'delete secret registry',
    'delete configmap company-ca',
    'delete widget store',
    'delete rolebinding teamspace-copies',
    'patch secret registry -p {"data":{"token":"eA=="}}',
    'patch configmap company-ca -p {"immutable":true}',
    'label serviceaccount deployer platform.labhub.io/teamspace-',
    'annotate widget store platform.labhub.io/prune=false',
  ])
    await eventually(async () => expect((await lead(command)).stderr).toMatch(/TeamSpace shop manages/));
  expect((await lead('annotate serviceaccount deployer example.com/role=ci')).code).toBe(0);

  for (const [kind, name, shape] of all('shop')) {
    await cluster.remove(kind, name, 'team-shop');
    await cluster.sees(kind, name, 'team-shop', shape);
  }
  await cluster.edit(WIDGET, { name: 'store', namespace: 'team-shop' }, { spec: { owner: 'me', size: 3 } });
  await cluster.edit(CONFIG_MAP, { name: 'company-ca', namespace: 'team-shop' }, { data: { ca: 'y', more: 'z' } });
  await cluster.sees(WIDGET, 'store', 'team-shop', { spec: { owner: expect.stringMatching(/^shop/), size: 3 } });
  await eventually(async () =>
    expect((await cluster.admin.get(CONFIG_MAP, 'company-ca', 'team-shop')).data).toEqual({ ca: 'x' }),
  );

  await worker.stop();
  await cluster.edit(TEAMSPACE_CLASS, 'standard', { spec: { defaults: { objects: null, copies: null } } });
  worker = await cluster.startWorker();
  for (const name of ['shop', 'shop--pr-1']) {
    for (const [kind, object] of [...all(name), [ROLE_BINDING, 'teamspace-copies']])
      await cluster.gone(kind, object, `team-${name}`);
    await eventually(async () => expect((await cluster.admin.get(TEAMSPACE, name)).status.inventory).toBeUndefined());
  }
  expect(worker.stderr).not.toMatch(/"level":(50|"error")/);
});

describe('a copy of a Secret', () => {
  const copies = (name) => ({ copies: [{ kind: 'Secret', name }] });

  test('follows its source, outlasts it, and shows its value nowhere', async () => {
    const worker = await cluster.startWorker();
    await share(secret('rotated', SHARED, 'old-value'));
    await Promise.all(['one', 'two'].map((name) => cluster.readyTeam(name, copies('rotated'))));
    await share(secret('rotated', SHARED, 'new-value'));
    const current = { data: { token: encoded('new-value') } };
    for (const namespace of ['team-one', 'team-two']) await cluster.sees(SECRET, 'rotated', namespace, current);
    await cluster.edit(SECRET, { name: 'rotated', namespace: 'team-one' }, { data: { token: encoded('by-hand') } });
    await cluster.event('one', 'Repaired', /Secret/);

    await worker.stop();
    await share(secret('rotated', SHARED, 'next-value'));
    const plan = await cluster.cli(['plan', '-f', '-'], { input: JSON.stringify(team('one', copies('rotated'))) });
    const verify = await cluster.cli(['verify', 'one']);
    expect([plan.stdout, verify.stdout]).toEqual([expect.stringMatching(/rotated/), expect.stringMatching(/rotated/)]);
    expect(verify.code).toBe(1);

    await cluster.remove(SECRET, 'rotated', SHARED);
    await cluster.startWorker();
    expect(await message('two', 'SourceNotFound')).toMatch(/Secret rotated: Namespace teamspace-shared has no such/);
    expect(await cluster.admin.get(SECRET, 'rotated', 'team-two')).toMatchObject(current);
    await cluster.remove(TEAMSPACE, 'one');
    const record = await eventually(async () => JSON.parse((await cluster.cli(['archive', 'show', 'one'])).stdout));
    const lists = await Promise.all([TEAMSPACE, EVENT].map((kind) => cluster.admin.list(kind)));
    const shown = JSON.stringify([plan, verify, record, lists, worker.stderr]);
    const values = ['old-value', 'new-value', 'next-value', 'by-hand'];
    expect(values.flatMap((value) => [value, encoded(value)]).filter((text) => shown.includes(text))).toEqual([]);
  });

  test("gives the worker's token no Secret of any other namespace", async () => {
    await cluster.admin.create(SECRET, secret('keys', 'kube-system', 'private'));
    const asWorker = (command, input?) =>
      cluster.kubectl([`--kubeconfig=${cluster.workerKubeconfig}`, ...command.split(' ')], input);
    expect((await asWorker('auth whoami')).stdout).toContain(WORKER_USER);
    expect((await asWorker(`get secret registry -n ${SHARED}`)).code).toBe(0);
    const bind = (role) =>
      `create rolebinding x -n kube-system --clusterrole=${role} --serviceaccount=teamspace-system:teamspace`;
    for (const command of ['get secret keys -n kube-system', 'get secrets -A', bind('teamspace-copies'), bind('admin')])
      expect(await asWorker(command)).toMatchObject({ code: 1, stderr: expect.stringMatching(/forbidden/i) });
  });

  test('is made by a single pass, though the right to it comes first', async () => {
    await cluster.provision(team('once', copies('registry')));
    expect((await cluster.admin.get(SECRET, 'registry', 'team-once')).data).toEqual({ token: encoded('first') });
  });

  test('says why, and backs off, when the right to it is refused', async () => {
    await cluster.startWorker();
    const options = { rules: [rule(ROLE_BINDING)], namespaceSelector: { matchLabels: { [Label.team]: 'refused' } } };
    const webhook = await startWebhook(cluster.local, options, () => deny('no bindings'));
    await create('refused', copies('registry'));
    expect(await message('refused', 'ApplyFailed')).toMatch(/teamspace-copies.*no bindings/);
    await webhook.stop();
    await cluster.reaches('refused');
  });

  test("never replaces a team's own", async () => {
    await cluster.startWorker();
    await cluster.readyTeam('own');
    await cluster.admin.create(SECRET, secret('registry', 'team-own', 'mine'));
    await cluster.editTeam('own', copies('registry'));
    expect(await message('own', 'ObjectConflict')).toMatch(/Secret registry: One of this name exists/);
    await cluster.editTeam('own', { copies: null });
    await cluster.reaches('own');
    expect((await cluster.admin.get(SECRET, 'registry', 'team-own')).data).toEqual({ token: encoded('mine') });
  });
});

test('an idle worker writes nothing, whatever the server adds or respells', async () => {
  const limits = [{ type: 'Container', max: { memory: '1024Mi' }, min: { cpu: '0.05' } }];
  const objects = [
    deployer,
    volume,
    configMap('empty', {}),
    networkPolicy('web', { ingress: [{ ports: [{ port: 80 }], from: [] }] }),
    core('LimitRange', 'bounds', {}, { spec: { limits } }),
    core('ResourceQuota', 'jobs', {}, { spec: { hard: { pods: 2 }, scopes: ['Terminating'] } }),
    role('reader', ['pods']),
    binding('readers', 'reader', ['ann']),
  ];
  const copies = [
    { kind: 'Secret', name: 'registry' },
    { kind: 'ConfigMap', name: 'company-ca' },
  ];
  await cluster.startWorker();
  await cluster.readyTeam('idle', { objects, copies });
  await cluster.sees(TEAMSPACE, 'idle', undefined, { status: { deletionGrace: '24h' } });
  const inNamespace = ({ objectRef }) => objectRef?.namespace === 'team-idle';
  const polls = () => cluster.requests().filter((request) => inNamespace(request) && request.verb === 'get').length;
  const writes = () => cluster.writes().filter((write) => inNamespace(write) || write.objectRef.name === 'idle');
  const [written, polled] = [writes().length, polls()];
  await cluster.edit(
    SERVICE_ACCOUNT,
    { name: 'deployer', namespace: 'team-idle' },
    { metadata: { labels: { a: 'b' } } },
  );
  // Each look at the copy of the Secret is part of a reconcile.
  await eventually(() => expect(polls()).toBeGreaterThan(polled + 2));
  expect(writes().slice(written)).toEqual([]);
  // A pass applies everything, and changes nothing.
  const kinds = 'sa,pvc,cm,netpol,limits,role,rolebinding,secret';
  const versions = async () =>
    JSON.parse(await cluster.must(['get', kinds, '-n', 'team-idle', '-o', 'json', '--show-managed-fields']));
  // The server stores a PersistentVolumeClaim once more, unchanged, on the first apply after its creation.
  await cluster.reconcile();
  const before = await versions();
  await cluster.reconcile();
  expect(
    writes()
      .slice(written)
      .map(({ objectRef }) => objectRef.name),
  ).toEqual(expect.arrayContaining(['deployer', 'registry']));
  expect(await versions()).toEqual(before);
  expect((await cluster.cli(['verify', 'idle', '--timeout', '30s'])).code).toBe(0);
  const plan = await cluster.cli(['plan', '-f', '-'], { input: JSON.stringify(team('idle', { objects, copies })) });
  expect(plan.stdout).toMatch(/No changes/);
});

test('what leaves the spec is deleted, emptied of our fields or let go, as its kind and origin say', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('leave');
  const namespace = 'team-leave';
  await cluster.admin.create(CONFIG_MAP, configMap('theirs', { own: '1' }, { namespace }));
  await cluster.admin.create(NETWORK_POLICY, { ...networkPolicy('old'), metadata: { name: 'old', namespace } });
  const objects = [
    { ...deployer, metadata: { name: 'default' } },
    configMap('theirs', { added: '2' }),
    configMap('ours'),
    configMap('kept', undefined, { annotations: { 'platform.labhub.io/prune': 'false' } }),
    networkPolicy('old'),
    volume,
  ];
  await cluster.editTeam('leave', { objects });
  await cluster.reaches('leave');
  const get = (kind, name) => cluster.admin.get(kind, name, namespace);
  expect((await get(CONFIG_MAP, 'theirs')).data).toEqual({ own: '1', added: '2' });

  // Nothing is pruned while the team cannot be resolved.
  await cluster.editTeam('leave', { objects: null, className: 'missing' });
  await cluster.reaches('leave', 'ClassNotFound');
  expect(await get(CONFIG_MAP, 'ours')).toBeDefined();
  await share(configMap('kept', { from: 'the source' }));
  await cluster.editTeam('leave', { className: null, copies: [{ kind: 'ConfigMap', name: 'kept' }] });
  await cluster.reaches('leave', 'ObjectConflict');
  await cluster.editTeam('leave', { copies: null });
  expect((await cluster.reaches('leave')).status.inventory).toBeUndefined();

  expect([await get(CONFIG_MAP, 'ours'), await get(NETWORK_POLICY, 'old')]).toEqual([undefined, undefined]);
  const left = await Promise.all([
    get(SERVICE_ACCOUNT, 'default'),
    get(CONFIG_MAP, 'theirs'),
    get(CONFIG_MAP, 'kept'),
    get(PVC, 'data'),
  ]);
  expect(left.map(({ metadata }) => [metadata.labels, metadata.deletionTimestamp]).flat()).toEqual(
    Array(8).fill(undefined),
  );
  expect([left[0].imagePullSecrets, left[1].data, left[2].data]).toEqual([undefined, { own: '1' }, { a: '1' }]);
});

test("a ServiceAccount's lists are shared with another controller", async () => {
  await cluster.startWorker();
  const refs = (...names) => names.map((name) => ({ name }));
  const account = (...names) =>
    core(
      'ServiceAccount',
      'default',
      {},
      names.length > 0 ? { imagePullSecrets: refs(...names), secrets: refs(...names) } : {},
    );
  await cluster.readyTeam('lists', { objects: [account('registry')] });
  const address = { name: 'default', namespace: 'team-lists' };
  const append = (name) =>
    cluster.edit(
      SERVICE_ACCOUNT,
      address,
      ['imagePullSecrets', 'secrets'].map((field) => ({ op: 'add', path: `/${field}/-`, value: { name } })),
    );
  const expectAfter = async (objects, ...names) => {
    await cluster.editTeam('lists', { objects, pods: ++pods });
    await cluster.reaches('lists');
    const { imagePullSecrets, secrets } = await cluster.admin.get(SERVICE_ACCOUNT, 'default', 'team-lists');
    expect([imagePullSecrets, secrets.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name))]).toEqual([
      refs(...names),
      refs(...names),
    ]);
  };
  let pods = 4;
  await append('theirs');
  await expectAfter([account('registry')], 'registry', 'theirs');
  expect((await cluster.cli(['verify', 'lists'])).stdout).toMatch(/serviceaccount\/default +ours and as declared/);
  await expectAfter([account('mirror')], 'theirs', 'mirror');
  await expectAfter([account()], 'theirs');
  await expectAfter([account()], 'theirs');
  await expectAfter([account('registry')], 'theirs', 'registry');
  await append('more');
  await expectAfter(null, 'theirs', 'more');
  await expectAfter([account()], 'theirs', 'more');
  expect(await cluster.admin.list(EVENT, { fieldSelector: 'involvedObject.name=lists,reason=Repaired' })).toEqual([]);

  await expectAfter([account('registry')], 'theirs', 'more', 'registry');
  await cluster.edit(SERVICE_ACCOUNT, address, { imagePullSecrets: refs('other') });
  await cluster.sees(SERVICE_ACCOUNT, 'default', 'team-lists', { imagePullSecrets: refs('other', 'registry') });
});

describe('a change that cannot be made in place', () => {
  const job = (image, spec = {}, restartPolicy = 'Never') => ({
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name: 'seed' },
    spec: { ...spec, template: { spec: { restartPolicy, containers: [{ name: 'seed', image }] } } },
  });
  const withImage = (image) => ({ spec: { template: { spec: { containers: [{ image }] } } } });

  test('a Job that deletes itself runs once for each version, and once in each namespace', async () => {
    const worker = await cluster.startWorker();
    const run = async (image) => {
      await cluster.sees(JOB, 'seed', 'team-ttl', withImage(image), 60_000);
      const pod = await eventually(async () => {
        const pods = await cluster.admin.list(POD, { namespace: 'team-ttl' });
        return pods.find(({ status }) => status.phase === 'Pending').metadata;
      });
      await cluster.edit(POD, { ...pod, subresource: 'status' }, { status: { phase: 'Succeeded' } });
      await cluster.gone(JOB, 'seed', 'team-ttl');
    };
    await cluster.readyTeam('ttl', { objects: [job('seed:1', { ttlSecondsAfterFinished: 1 })] });
    await run('seed:1');
    await cluster.editTeam('ttl', { pods: 5 });
    await cluster.reaches('ttl');
    await worker.stop();
    await cluster.reconcile();
    expect(await cluster.admin.get(JOB, 'seed', 'team-ttl')).toBeUndefined();
    expect((await cluster.cli(['verify', 'ttl', '--timeout', '30s'])).code).toBe(0);

    await cluster.startWorker();
    await cluster.editTeam('ttl', { objects: [job('seed:2', { ttlSecondsAfterFinished: 1 })] });
    await run('seed:2');
    await cluster.remove(NAMESPACE, 'team-ttl');
    await cluster.sees(JOB, 'seed', 'team-ttl', withImage('seed:2'), 60_000);
  });

  test('a Job that admission changed at its creation is not made again by a pass', async () => {
    const options = { rules: [rule(JOB, ['CREATE'])], mutating: true };
    const mirror = [{ op: 'replace', path: '/spec/template/spec/containers/0/image', value: 'mirror/seed:1' }];
    const webhook = await startWebhook(cluster.local, options, () => mirror);
    await cluster.provision(team('mirrored', { objects: [job('seed:1')] }));
    const { uid } = (await cluster.sees(JOB, 'seed', 'team-mirrored', withImage('mirror/seed:1'))).metadata;
    await cluster.reconcile();
    await webhook.stop();
    await cluster.reaches('mirrored');
    expect((await cluster.admin.get(JOB, 'seed', 'team-mirrored')).metadata.uid).toBe(uid);
  });

  test('replaces what holds no data, unless the server would refuse the replacement', async () => {
    await cluster.startWorker();
    const frozen = (a) => ({ ...configMap('frozen', { a }), immutable: true });
    await cluster.readyTeam('anew', { quota: { 'count/jobs.batch': '1' } });
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-anew', { status: { used: { 'count/jobs.batch': '0' } } });
    await cluster.editTeam('anew', { objects: [job('seed:1'), frozen('1')] });
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-anew', { status: { used: { 'count/jobs.batch': '1' } } });
    await cluster.editTeam('anew', { objects: [job('seed:2'), frozen('2')] });
    await cluster.reaches('anew');
    await cluster.event('anew', 'Replaced', /Job team-anew\/seed.*spec.template cannot be changed in place/);
    await cluster.sees(CONFIG_MAP, 'frozen', 'team-anew', { data: { a: '2' } });
    const { uid } = (await cluster.sees(JOB, 'seed', 'team-anew', withImage('seed:2'))).metadata;

    await cluster.editTeam('anew', { quota: null });
    await cluster.reaches('anew');
    await cluster.editTeam('anew', { objects: [job('seed:3', {}, 'Always')] });
    expect(await message('anew', 'ApplyFailed')).toMatch(/^Cannot apply Job .{0,200}restartPolicy.{0,200}$/);
    expect((await cluster.admin.get(JOB, 'seed', 'team-anew')).metadata.uid).toBe(uid);
  });

  test('keeps a quota whose replacement the server would refuse', async () => {
    await cluster.startWorker();
    const quota = (scope) => core('ResourceQuota', 'jobs', {}, { spec: { hard: { pods: 2 }, scopes: [scope] } });
    await cluster.readyTeam('scoped', { objects: [quota('Terminating')] });
    await cluster.editTeam('scoped', { objects: [quota('Mistyped')] });
    expect(await message('scoped', 'ApplyFailed')).toMatch(
      /^Cannot replace ResourceQuota team-scoped\/jobs: .*Mistyped/,
    );
    await cluster.sees(RESOURCE_QUOTA, 'jobs', 'team-scoped', { spec: { scopes: ['Terminating'] } });
  });

  test('stalls with a short cause where data would be lost', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('stays', { objects: [volume, configMap('notes')] });
    const { uid } = (await cluster.admin.get(PVC, 'data', 'team-stays')).metadata;
    await cluster.edit(CONFIG_MAP, { name: 'notes', namespace: 'team-stays' }, { data: { own: 'x' }, immutable: true });
    const shared = { ...volume, spec: { ...volume.spec, accessModes: ['ReadWriteMany'] } };
    await cluster.editTeam('stays', { objects: [shared, configMap('notes', { a: '2' })] });
    const cause = await message('stays', 'ImmutableField');
    expect(cause).toMatch(/team-stays\/data: spec cannot be changed in place.*notes: data cannot be changed in place/);
    expect(cause.length).toBeLessThan(400);
    expect((await cluster.admin.get(PVC, 'data', 'team-stays')).metadata.uid).toBe(uid);
    await Promise.all([cluster.remove(PVC, 'data', 'team-stays'), cluster.remove(CONFIG_MAP, 'notes', 'team-stays')]);
    await cluster.reaches('stays');
    await cluster.sees(PVC, 'data', 'team-stays', { spec: { accessModes: ['ReadWriteMany'] } });
  });
});

test('a bad object holds up nothing, but a bad limit holds up new access', async () => {
  await cluster.startWorker();
  const refusedByServer = { ...volume, spec: { accessModes: ['Sideways'] } };
  const service = core('Service', 'web');
  await create('bad', { objects: [refusedByServer, service, configMap('good')], members: [user('ann', 'edit')] });
  await eventually(async () => expect(await roleOf(cluster, 'ann', 'team-bad')).toBe('edit'));
  await cluster.sees(CONFIG_MAP, 'good', 'team-bad');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-bad');
  expect(await message('bad', 'KindNotAllowed')).toMatch(/Service web: .*--object-kinds .*,Service/);
  await cluster.editTeam('bad', { objects: [refusedByServer] });
  expect(await message('bad', 'ApplyFailed')).toMatch(/PersistentVolumeClaim team-bad\/data.*accessModes/);

  const mistyped = networkPolicy('closed', { podSelecter: {} });
  await cluster.editTeam('bad', { objects: [mistyped], members: [user('bob', 'edit')], pods: 7 });
  expect(await message('bad', 'InvalidSpec')).toMatch(/NetworkPolicy closed: .*spec.podSelecter/);
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-bad', { spec: { hard: { pods: '7' } } });
  await eventually(async () => expect(await roleOf(cluster, 'ann', 'team-bad')).toBe('none'));
  expect(await roleOf(cluster, 'bob', 'team-bad')).toBe('none');
});

test('a Role and a RoleBinding are access, which ends on a stalled team too', async () => {
  await cluster.startWorker();
  const objects = [role('reader', ['pods', 'secrets']), binding('readers', 'reader', ['ann', 'bob'])];
  await cluster.readyTeam('roles', { objects });
  const reads = (who, resource) => may(cluster, who, 'get', resource, 'team-roles');
  await eventually(async () => expect(await reads('bob', 'secrets')).toBe(true));

  const narrower = [role('reader', ['pods', 'services']), binding('readers', 'reader', ['ann', 'eve'])];
  await cluster.editTeam('roles', { objects: narrower, className: 'missing' });
  await cluster.reaches('roles', 'ClassNotFound');
  const rights = () =>
    Promise.all(['ann pods', 'ann secrets', 'ann services', 'bob pods', 'eve pods'].map((q) => reads(...q.split(' '))));
  await eventually(async () => expect(await rights()).toEqual([true, false, false, false, false]));
  await cluster.editTeam('roles', { className: null });
  await eventually(async () => expect(await rights()).toEqual([true, false, true, false, true]));

  await cluster.editTeam('roles', { objects: [binding('root', 'cluster-admin', ['eve'], 'ClusterRole')] });
  expect(await message('roles', 'InvalidSpec')).toMatch(/RoleBinding root: .*--roles/);
  await cluster.gone(ROLE, 'reader', 'team-roles');
  await cluster.gone(ROLE_BINDING, 'readers', 'team-roles');
  expect(await cluster.admin.get(ROLE_BINDING, 'root', 'team-roles')).toBeUndefined();
});

test('a namespace can have its own name, no limit on CPU, peers by label and labels of Kubernetes', async () => {
  await cluster.startWorker();
  const from = {
    namespaceSelector: { matchLabels: { component: 'ingress' } },
    podSelector: { matchLabels: { a: 'b' } },
  };
  const labels = { 'app.kubernetes.io/part-of': 'till', 'pod-security.kubernetes.io/warn': 'restricted' };
  const range = { cidr: '192.0.2.0/24', except: ['192.0.2.0/28'] };
  const { status } = await cluster.readyTeam('till', {
    namespace: 'till-prod',
    createNamespace: true,
    cpu: 'unlimited',
    network: { isolation: 'Ingress', allowFrom: [from, range] },
    namespaceMetadata: { labels },
  });
  expect(status).toMatchObject({ deletionPolicy: 'Retain', namespaceOrigin: 'Created' });
  expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'till-prod')).spec.hard).toEqual({ pods: '4' });
  expect((await cluster.admin.get(NETWORK_POLICY, 'team-isolation', 'till-prod')).spec.ingress).toEqual(
    expect.arrayContaining([{ from: [from] }, { from: [{ ipBlock: range }] }]),
  );
  await cluster.remove(TEAMSPACE, 'till', undefined, 'Foreground');
  await cluster.gone(TEAMSPACE, 'till');
  const { metadata } = await cluster.admin.get(NAMESPACE, 'till-prod');
  expect([metadata.deletionTimestamp, metadata.labels]).toEqual([undefined, expect.objectContaining(labels)]);

  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('capped', { ceiling: { 'requests.cpu': 4 } }));
  await create('greedy', { className: 'capped', cpu: 'unlimited' });
  await create('shared', { budget: { 'requests.cpu': 4 }, cpu: 'unlimited' });
  await Promise.all([cluster.reaches('greedy', 'ExceedsClass'), cluster.reaches('shared', 'ShareMissing')]);
});

test('a mistake in what replaces a policy, or in its type, removes nothing', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('typo', { network: { isolation: 'Ingress' }, objects: [networkPolicy('a'), configMap('b')] });
  const objects = [networkPolicy('new', { podSelecter: {} }), { ...configMap('b'), kind: 'Configmap' }];
  await cluster.editTeam('typo', { network: null, objects });
  await cluster.reaches('typo', 'InvalidSpec');
  const names = (kind) => cluster.must(['get', kind, '-n', 'team-typo', '-l', Label.team, '-o', 'name']);
  expect(await names('netpol,cm')).toMatch(/\/a\n.*\/team-isolation\n.*\/b\n$/);
  await cluster.editTeam('typo', { objects: [networkPolicy('new')] });
  await cluster.reaches('typo');
  expect(await names('netpol,cm')).toBe('networkpolicy.networking.k8s.io/new\n');
});

test("a team's admin cannot prepare an object so that it blocks a policy, or keeps access", async () => {
  await cluster.startWorker();
  await cluster.readyTeam('prepared');
  const objects = [networkPolicy('deny'), role('power', ['secrets']), binding('power', 'power', ['bob'])];
  const marks = { labels: { [Label.webApp]: 'deny' }, annotations: { [Annotation.prune]: 'false' } };
  for (const object of objects)
    await cluster.must(['create', '-n', 'team-prepared', '-f', '-'], {
      ...object,
      metadata: { ...object.metadata, ...marks },
    });
  await cluster.editTeam('prepared', { objects });
  await cluster.reaches('prepared');
  await cluster.editTeam('prepared', { objects: null });
  await Promise.all([ROLE, ROLE_BINDING].map((kind) => cluster.gone(kind, 'power', 'team-prepared')));
});

test('with no inventory, withdrawn access ends, and no data is deleted', async () => {
  const access = (name) => [role(name, ['pods']), binding(name, name, ['eve'])];
  const objects = [...access('first'), ...access('second'), networkPolicy('open'), configMap('notes')];
  await cluster.provision(
    team('lost', { objects }),
    team('old', { objects, namespace: 'prod', createNamespace: true }),
  );
  await cluster.edit(TEAMSPACE, { name: 'lost', subresource: 'status' }, [{ op: 'remove', path: '/status' }]);
  await cluster.editTeam('lost', { objects: access('first'), className: 'missing' });
  await cluster.startWorker();
  await cluster.reaches('lost', 'ClassNotFound');
  await cluster.gone(ROLE_BINDING, 'second', 'team-lost');
  expect(await cluster.admin.get(ROLE_BINDING, 'first', 'team-lost')).toBeDefined();
  await cluster.editTeam('lost', { objects: null });
  await cluster.gone(ROLE_BINDING, 'first', 'team-lost');
  await cluster.editTeam('lost', { className: null });

  await cluster.remove(TEAMSPACE, 'old');
  await cluster.gone(TEAMSPACE, 'old');
  await cluster.edit(NAMESPACE, 'prod', { metadata: { annotations: { [Annotation.adopt]: 'new' } } });
  await create('new', { namespace: 'prod' });
  const left = async (namespace) => {
    const { items } = JSON.parse(
      await cluster.must(['get', 'role,rolebinding,netpol,cm', '-n', namespace, '-o', 'json']),
    );
    return items.map(({ metadata }) => metadata.labels ?? metadata.name).filter((name) => name !== 'kube-root-ca.crt');
  };
  await eventually(async () =>
    expect([await left('team-lost'), await left('prod')]).toEqual([['notes'], ['open', 'notes']]),
  );
});

test('a Role loses a right, and a deletion ends, in a namespace that has lost our label', async () => {
  const spec = { namespace: 'wiped', createNamespace: true, objects: [role('reader', ['pods', 'secrets'])] };
  await cluster.provision(team('wiped', spec));
  await cluster.edit(NAMESPACE, 'wiped', { metadata: { labels: null, annotations: null } });
  await cluster.editTeam('wiped', { objects: [role('reader', ['pods'])] });
  await cluster.remove(TEAMSPACE, 'wiped');
  await cluster.startWorker();
  await cluster.gone(TEAMSPACE, 'wiped');
  expect(await cluster.admin.list(ROLE, { namespace: 'wiped' })).toEqual([]);
});

describe('with no inventory, a copy that was dropped is removed', () => {
  const copy = (name, kind = 'Secret') => ({ kind, name });
  test.each([
    ['last', []],
    ['other', [copy('registry')]],
  ])('in the team %s, which keeps %j', async (name, staying) => {
    const namespace = `team-${name}`;
    await share(secret('dropped', SHARED, 'x'));
    await cluster.provision(team(name, { copies: [copy('dropped'), copy('company-ca', 'ConfigMap'), ...staying] }));
    await cluster.admin.create(SECRET, secret('own', namespace, 'mine'));
    await cluster.edit(TEAMSPACE, { name, subresource: 'status' }, [{ op: 'remove', path: '/status' }]);
    await cluster.editTeam(name, { copies: staying, className: 'missing' });
    await cluster.startWorker();
    await cluster.reaches(name, 'ClassNotFound');
    await cluster.editTeam(name, { className: null });
    await Promise.all([cluster.gone(SECRET, 'dropped', namespace), cluster.gone(CONFIG_MAP, 'company-ca', namespace)]);
    const names = async (kind) => (await cluster.admin.list(kind, { namespace })).map(({ metadata }) => metadata.name);
    await eventually(async () =>
      expect([await names(SECRET), await names(ROLE_BINDING)]).toEqual(
        staying.length > 0 ? [['own', 'registry'], ['teamspace-copies']] : [['own'], []],
      ),
    );
  });
});

describe('when an option goes', () => {
  afterEach(() => cluster.install(install));
  const access = (resources, users) => [role('reader', resources), binding('readers', 'reader', users)];
  const copies = [{ kind: 'Secret', name: 'registry' }];

  test('a team keeps what it has if the option was left out, and still loses access', async () => {
    const members = [user('lead', 'edit')];
    await cluster.provision(
      team('kept', { copies, members, objects: [...access(['pods', 'services'], ['ann', 'bob']), volume] }),
    );
    await cluster.install({});
    await cluster.startWorker();
    const cause = await message('kept', 'OptionMissing');
    expect(cause).toMatch(/Role reader: .*--object-kinds \S+,Role,.*Secret registry: .*--copy-secrets/);
    await create('never', { copies, objects: [volume] });
    await cluster.reaches('never', 'KindNotAllowed');

    const reads = (who, resource) => may(cluster, who, 'get', resource, 'team-kept');
    await cluster.editTeam('kept', { members: null, objects: access(['pods', 'services'], ['ann']) });
    await eventually(async () =>
      expect([await reads('lead', 'pods'), await reads('bob', 'pods')]).toEqual([false, false]),
    );
    expect(await message('kept', 'OptionMissing')).toMatch(/PersistentVolumeClaim data: /);
    expect(await reads('ann', 'services')).toBe(true);
    await cluster.editTeam('kept', { objects: access(['pods'], ['ann']) });
    await eventually(async () => expect(await reads('ann', 'services')).toBe(false));
    expect(await cluster.admin.get(SECRET, 'registry', 'team-kept')).toBeDefined();

    await cluster.install(install);
    await cluster.reaches('kept');
    await eventually(async () =>
      expect([await reads('ann', 'pods'), await reads('ann', 'services')]).toEqual([true, false]),
    );
  });

  test('copies of Secrets and declared bindings are removed if it was switched off, on a stalled team too', async () => {
    const spec = { copies, objects: [binding('viewers', 'view', ['ann'], 'ClusterRole'), volume] };
    await cluster.provision(team('off', spec), team('off-stalled', spec));
    await cluster.editTeam('off-stalled', { className: 'missing' });
    await cluster.install({ copySecrets: false, objectKinds: DEFAULT_OBJECT_KINDS });
    await cluster.startWorker();
    for (const namespace of ['team-off', 'team-off-stalled']) {
      await cluster.gone(SECRET, 'registry', namespace);
      await eventually(async () => expect(await cluster.admin.list(ROLE_BINDING, { namespace })).toEqual([]));
      expect(await cluster.admin.get(PVC, 'data', namespace)).toBeDefined();
    }
    await cluster.reaches('off', 'KindNotAllowed');
    await cluster.editTeam('off', { copies: null, objects: null });
    await cluster.reaches('off');
  });
});
