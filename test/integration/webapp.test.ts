/** There is no kubelet here: the controller manager makes the pods, and the tests report their state. */
import { beforeAll, expect, test } from '@jest/globals';
import { WEBAPP } from '../../src/api/webapp.js';
import { CONFIG_MAP, DEPLOYMENT, EVENT, NAMESPACE, POD, SERVICE, SERVICE_ACCOUNT } from '../../src/kube/builtin.js';
import { may } from '../support/access.js';
import { useCluster } from '../support/cluster.js';
import { condition, core, HOLD, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster({ auditLog: true, worker: [] });
const namespace = 'team-apps';
const at = (name, subresource?) => ({ name, namespace, subresource });
const get = (kind, name) => cluster.admin.get(kind, name, namespace);
const reaches = (name, reason, where = namespace) => cluster.reaches(name, reason, WEBAPP, where);
const podsOf = (name, where = namespace) =>
  cluster.admin.list(POD, { namespace: where, labelSelector: `platform.labhub.io/webapp=${name}` });
const RUNNING = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };

const repairsOf = async (name) =>
  (await cluster.admin.list(EVENT, { fieldSelector: `involvedObject.name=${name},reason=Repaired` })).map(
    ({ message }) => message,
  );
const deploymentWrites = (name) =>
  cluster
    .writes()
    // The Deployment's controller writes too, so one of ours may meet a conflict.
    .filter(({ responseStatus }) => responseStatus.code !== 409)
    .filter(({ objectRef }) => objectRef.name === name && objectRef.resource === 'deployments');

function runPodsUntil(name, check, where = namespace) {
  return eventually(async () => {
    for (const { metadata, status } of await podsOf(name, where))
      if (status.phase === 'Pending')
        await cluster.edit(POD, { ...metadata, subresource: 'status' }, { status: RUNNING });
    const app = await cluster.admin.get(WEBAPP, name, where);
    expect(condition(app)).toMatchObject({ observedGeneration: app.metadata.generation, ...check });
    return app;
  });
}
const rolledOut = (name, where?) => runPodsUntil(name, { status: 'True' }, where);

async function createApp(name, spec?, where = namespace) {
  await cluster.admin.create(WEBAPP, webApp(name, where, spec));
  return rolledOut(name, where);
}

beforeAll(async () => {
  await cluster.readyTeam('apps', {
    pods: 50,
    cpu: '8',
    memory: '8Gi',
    quota: { 'limits.memory': '8Gi' },
    podSecurity: 'restricted',
    members: [user('dev', 'edit'), user('guest', 'view')],
  });
  await cluster.admin.create(SERVICE_ACCOUNT, core('ServiceAccount', 'runner', { namespace }));
});

const config = { GREETING: 'hello', 'app.conf': '1.0', constructor: 'x' };
const FULL = { config, port: 3000, healthPath: '/up', args: ['--fast'], resources: { limits: { cpu: '0.5' } } };
const WIRED = {
  env: [
    { name: 'PLAIN', value: 'a' },
    { name: 'EMPTY', value: '' },
    { name: 'PASSWORD', valueFrom: { secretKeyRef: { name: 'db', key: 'password', optional: false } } },
    { name: 'MODE', value: '', valueFrom: { configMapKeyRef: { name: 'shared', key: 'mode' } } },
    { name: 'POD', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
    { name: 'CPUS', valueFrom: { resourceFieldRef: { resource: 'limits.cpu' } } },
    { name: 'MEMORY', valueFrom: { resourceFieldRef: { resource: 'limits.memory', divisor: '1Mi' } } },
  ],
  envFrom: [{ secretRef: { name: 'db' }, prefix: 'DB_' }, { configMapRef: { name: 'shared', optional: true } }],
  serviceAccountName: 'runner',
  imagePullSecrets: [{ name: 'registry' }],
};

test('a WebApp gets three children that it owns, with pods that fit the namespace', async () => {
  const app = await createApp('shop', FULL);
  for (const kind of [DEPLOYMENT, SERVICE, CONFIG_MAP])
    expect((await get(kind, 'shop')).metadata.ownerReferences).toMatchObject([
      { uid: app.metadata.uid, controller: true },
    ]);
  expect((await get(CONFIG_MAP, 'shop')).data).toEqual(config);
  expect((await get(SERVICE, 'shop')).spec).toMatchObject({
    selector: { 'platform.labhub.io/webapp': 'shop' },
    ports: [{ port: 80, targetPort: 'http' }],
  });
  expect((await podsOf('shop'))[0].spec.containers).toMatchObject([
    {
      ports: [{ name: 'http', containerPort: 3000 }],
      imagePullPolicy: 'IfNotPresent',
      envFrom: [{ configMapRef: { name: 'shop' } }],
      volumeMounts: [{ mountPath: '/etc/config' }],
      readinessProbe: { httpGet: { path: '/up', port: 3000 } },
      resources: { requests: { memory: '128Mi' }, limits: { memory: '163Mi' } },
    },
  ]);
});

test("the server's defaults cause no write, and a pass changes nothing", async () => {
  expect((await createApp('quiet', { ...FULL, ...WIRED })).status.admitted).toBeUndefined();
  const versions = async () =>
    Promise.all(
      [WEBAPP, DEPLOYMENT, SERVICE, CONFIG_MAP].map(
        async (kind) => (await get(kind, 'quiet')).metadata.resourceVersion,
      ),
    );
  const childWrites = cluster
    .writes()
    .filter(({ objectRef }) => objectRef.name === 'quiet' && objectRef.resource !== 'webapps');
  expect(childWrites.map(({ objectRef }) => objectRef.resource)).toEqual(['configmaps', 'services', 'deployments']);
  await cluster.sees(DEPLOYMENT, 'quiet', namespace, {
    status: { conditions: expect.arrayContaining([expect.objectContaining({ reason: 'NewReplicaSetAvailable' })]) },
  });
  const before = await versions();
  expect((await cluster.reconcile()).code).toBe(0);
  expect(await versions()).toEqual(before);
});

test("pods get their variables, pull Secrets and account's token, and lose them with the spec", async () => {
  const podSpec = async () => (await podsOf('wired'))[0].spec;
  const hasToken = ({ volumes }) => volumes.some(({ projected }) => projected?.sources[0].serviceAccountToken);
  await createApp('wired', WIRED);
  const wired = await podSpec();
  expect(wired).toMatchObject({
    serviceAccountName: 'runner',
    imagePullSecrets: WIRED.imagePullSecrets,
    containers: [
      {
        env: WIRED.env.map(({ value, ...rest }) => (value ? { value, ...rest } : rest)),
        envFrom: [{ configMapRef: { name: 'wired' } }, ...WIRED.envFrom],
      },
    ],
  });
  const env = [{ name: 'PASSWORD', value: 'plain' }];
  await cluster.edit(WEBAPP, at('wired'), {
    spec: { env, envFrom: null, serviceAccountName: null, imagePullSecrets: null },
  });
  expect((await rolledOut('wired')).status.admitted).toBeUndefined();
  const bare = await podSpec();
  expect([
    bare.serviceAccountName,
    bare.imagePullSecrets,
    bare.containers[0].env,
    bare.containers[0].envFrom.length,
  ]).toEqual(['default', undefined, env, 1]);
  expect([wired, bare].map(hasToken)).toEqual([true, false]);
});

test('a rollout in a full quota stops an old pod first, and surges again once there is room', async () => {
  const [name, home] = ['tight', 'team-full'];
  const change = (spec) => cluster.edit(WEBAPP, { name, namespace: home }, { spec });
  const uids = async () => (await podsOf(name, home)).map(({ metadata }) => metadata.uid);
  const strategy = (rollingUpdate) => cluster.sees(DEPLOYMENT, name, home, { spec: { strategy: { rollingUpdate } } });
  await cluster.readyTeam('full', { pods: 10, cpu: '1' });
  await createApp(name, { replicas: 2, resources: { requests: { cpu: '500m' } } }, home);

  // No pod is given up for a version that could never fit.
  const old = await uids();
  await change({ resources: { requests: { cpu: '600m' } } });
  await reaches(name, 'QuotaExceeded', home);
  await strategy({ maxSurge: 1, maxUnavailable: 0 });
  expect(await uids()).toEqual(old);

  const before = deploymentWrites(name).length;
  await change({ image: 'localhost/app:2', resources: { requests: { cpu: '400m' } } });
  await strategy({ maxSurge: 0, maxUnavailable: 1 });
  await rolledOut(name, home);
  await strategy({ maxSurge: 1, maxUnavailable: 0 });
  // The spec, the change-over and its end, and at most one retry for each pod.
  const stored = deploymentWrites(name)
    .slice(before)
    .filter(({ responseStatus }) => responseStatus.code === 200);
  expect(stored.length).toBeLessThanOrEqual(5);

  await change({ resources: { requests: { cpu: '200m' } } });
  await cluster.sees(DEPLOYMENT, name, home, { status: { replicas: 3, availableReplicas: 2 } });
  expect(await repairsOf(name)).toEqual([]);
});

test('two apps that fill `pods` between them both roll out', async () => {
  const [names, home] = [['left', 'right'], 'team-shared'];
  await cluster.readyTeam('shared', { pods: 4 });
  await Promise.all(names.map((name) => createApp(name, { replicas: 2 }, home)));
  for (const name of names)
    await cluster.edit(WEBAPP, { name, namespace: home }, { spec: { image: 'localhost/app:2' } });
  await Promise.all(names.map((name) => rolledOut(name, home)));
  const pods = await cluster.admin.list(POD, { namespace: home });
  expect(pods.map(({ spec }) => spec.containers[0].image)).toEqual(Array(4).fill('localhost/app:2'));
});

test("what a webhook makes of the worker's writes is accepted, and an edit by hand is still put back", async () => {
  const name = 'mirrored';
  const mutate = ({ object: { kind, spec } }) => {
    const [path, { containers }] = kind === 'Pod' ? ['/spec', spec] : ['/spec/template/spec', spec.template.spec];
    const set = (field, value) => ({ op: 'add', path: `${path}/containers/${field}`, value });
    const { image } = containers[0];
    if (kind === 'Pod') return image.startsWith('cache/') ? allow : [set('0/image', `cache/${image}`)];
    return [
      set('0/image', image.replace(/^(mirror\/)?/, 'mirror/')),
      set('0/resources/requests/cpu', '250m'),
      ...(containers[0].env.length > 1 ? [] : [set('0/env/-', { name: 'INJECTED', value: 'yes' })]),
    ];
  };
  const objectSelector = { matchLabels: { 'platform.labhub.io/webapp': name } };
  const rules = [rule(DEPLOYMENT), rule(POD, ['CREATE'])];
  const webhook = await startWebhook(cluster.local, { rules, mutating: true, objectSelector }, mutate);
  try {
    await createApp(name, { env: [{ name: 'A', value: 'b' }], resources: { requests: { cpu: '10m' } } });
    expect((await podsOf(name))[0].spec.containers[0].image).toBe('cache/mirror/localhost/app:1');
    const writes = deploymentWrites(name).length;
    expect(writes).toBeLessThanOrEqual(2);
    expect(await cluster.cli(['verify', `webapp/${name}`, '-n', namespace, '--timeout', '20s'])).toMatchObject({
      code: 0,
    });
    expect(deploymentWrites(name)).toHaveLength(writes);

    const { spec } = await get(DEPLOYMENT, name);
    await cluster.edit(DEPLOYMENT, at(name), [
      { op: 'add', path: '/spec/template/spec/containers/0/image', value: 'localhost/other' },
    ]);
    await cluster.sees(DEPLOYMENT, name, namespace, { spec });
    // Warnings are sent in order, so a false one would be there before this true one.
    const { message } = await cluster.event(name, 'Repaired', /back: \S+image had been changed by someone/);
    expect(await repairsOf(name)).toEqual([message]);
  } finally {
    await webhook.stop();
  }
});

test("a request above the team's default limit is its own limit", async () => {
  await createApp('large', { resources: { requests: { memory: '256Mi' } } });
  expect((await podsOf('large'))[0].spec.containers[0].resources.limits).toEqual({ memory: '256Mi' });
});

test('where OpenShift assigns users, a restricted pod names none', async () => {
  const home = 'team-openshift';
  await cluster.readyTeam('openshift', { podSecurity: 'restricted' });
  await cluster.edit(NAMESPACE, home, {
    metadata: { annotations: { 'openshift.io/sa.scc.uid-range': '1000680000/10000' } },
  });
  await createApp('assigned', {}, home);
  expect((await podsOf('assigned', home))[0].spec.securityContext).toEqual({
    runAsNonRoot: true,
    seccompProfile: { type: 'RuntimeDefault' },
  });
});

test('a change of config rolls the pods, and is not Ready while an old pod remains', async () => {
  await createApp('rolled', FULL);
  const [old] = await podsOf('rolled');
  await cluster.edit(POD, at(old.metadata.name), { metadata: { finalizers: [HOLD] } });
  await cluster.edit(WEBAPP, at('rolled'), { spec: { config: { GREETING: 'bye', 'app.conf': null }, args: null } });
  await runPodsUntil('rolled', { status: 'False', message: 'Waiting for old pods to stop.' });
  await cluster.edit(POD, at(old.metadata.name), { metadata: { finalizers: null } });
  await rolledOut('rolled');
  expect((await get(CONFIG_MAP, 'rolled')).data).toEqual({ GREETING: 'bye', constructor: 'x' });
  expect((await podsOf('rolled')).map(({ spec }) => spec.containers[0].args)).toEqual([undefined]);
});

test('a child that is edited or deleted is put back', async () => {
  const container = '/spec/template/spec/containers';
  const edits = [
    [DEPLOYMENT, { spec: { replicas: 0 } }],
    [DEPLOYMENT, { spec: { replicas: 3, paused: true } }],
    [
      DEPLOYMENT,
      {
        spec: {
          strategy: { type: 'Recreate', rollingUpdate: null },
          template: { spec: { terminationGracePeriodSeconds: 1 } },
        },
      },
    ],
    [DEPLOYMENT, [{ op: 'replace', path: `${container}/0/image`, value: 'localhost/other' }]],
    [DEPLOYMENT, [{ op: 'add', path: `${container}/0`, value: { name: 'extra', image: 'localhost/other' } }]],
    [DEPLOYMENT, [{ op: 'add', path: `${container}/0/env`, value: [{ name: 'A', value: 'b' }] }]],
    [DEPLOYMENT, { spec: { template: { spec: { serviceAccountName: 'runner' } } } }],
    [SERVICE, { spec: { type: 'NodePort', selector: { extra: 'x' } } }],
    [CONFIG_MAP, { data: { extra: 'x' } }],
    [CONFIG_MAP, { metadata: { labels: null, ownerReferences: null } }],
  ];
  const essence = ({ metadata: { uid, labels, ownerReferences }, spec, data }) => ({
    uid,
    labels,
    ownerReferences,
    spec,
    data,
  });
  await Promise.all(
    edits.map(async ([kind, change], index) => {
      const name = `edited-${index}`;
      await createApp(name);
      const before = essence(await get(kind, name));
      expect(essence(await cluster.edit(kind, at(name), change))).not.toEqual(before);
      await eventually(async () => expect(essence(await get(kind, name))).toEqual(before));
      await cluster.remove(kind, name, namespace);
      expect((await cluster.sees(kind, name, namespace)).metadata.uid).not.toBe(before.uid);
    }),
  );
  await cluster.event('edited-3', 'Repaired', /image had been changed by someone/);
});

test("what follows from a change to its team's pod quota or podSecurity is not reported as a repair", async () => {
  const [name, home] = ['follower', 'team-changing'];
  const deployed = (spec) => cluster.sees(DEPLOYMENT, name, home, { spec });
  const madeFor = (text) => cluster.sees(WEBAPP, name, home, { status: { madeFor: expect.stringContaining(text) } });
  await cluster.readyTeam('changing', { pods: 1 });
  await cluster.admin.create(WEBAPP, webApp(name, home));
  await Promise.all([deployed({ strategy: { rollingUpdate: { maxSurge: 0 } } }), madeFor('pods=1')]);
  await cluster.editTeam('changing', { pods: 2 });
  await Promise.all([deployed({ strategy: { rollingUpdate: { maxSurge: 1 } } }), madeFor('pods=2')]);
  await cluster.editTeam('changing', { podSecurity: 'restricted' });
  await Promise.all([
    deployed({ template: { spec: { securityContext: { runAsNonRoot: true } } } }),
    madeFor('restricted'),
  ]);

  // Warnings are sent in order, so a false one would be there before this true one.
  await cluster.edit(CONFIG_MAP, { name, namespace: home }, { data: { extra: 'x' } });
  const { message } = await cluster.event(name, 'Repaired', /ConfigMap/);
  const repairs = await cluster.admin.list(EVENT, { namespace: home, fieldSelector: 'reason=Repaired' });
  expect(repairs.map((event) => event.message)).toEqual([message]);
});

test('kubectl rollout restart and kubectl scale work', async () => {
  await createApp('scaled');
  const [old] = await podsOf('scaled');
  await cluster.must(['-n', namespace, 'rollout', 'restart', 'deployment/scaled']);
  await eventually(() => cluster.must(['-n', namespace, '--as=dev', 'scale', 'webapp/scaled', '--replicas=2']));
  await rolledOut('scaled');
  expect((await podsOf('scaled')).map(({ metadata }) => metadata.uid)).not.toContain(old.metadata.uid);
  expect(
    JSON.parse(
      await cluster.must(['get', '--raw', `/apis/${WEBAPP.apiVersion}/namespaces/${namespace}/webapps/scaled/scale`]),
    ).status,
  ).toEqual({ replicas: 2, selector: 'platform.labhub.io/webapp=scaled' });
});

test('editors manage WebApps, and viewers read them', async () => {
  const asks = [
    ['dev', 'create'],
    ['dev', 'list'],
    ['guest', 'list'],
    ['guest', 'patch'],
  ];
  expect(
    await Promise.all(asks.map(([who, verb]) => may(cluster, who, verb, 'webapps', namespace, 'platform.labhub.io'))),
  ).toEqual([true, true, true, false]);
});

test('a quota refusal, a missing Secret, an image that cannot be pulled and a missed deadline are told in plain words', async () => {
  await cluster.admin.create(WEBAPP, webApp('greedy', namespace, { resources: { requests: { cpu: 64 } } }));
  expect(condition(await reaches('greedy', 'QuotaExceeded')).message).toMatch(/quota refuses a pod.*requests.cpu=64/);

  await cluster.admin.create(WEBAPP, webApp('typo', namespace));
  const pod = await eventually(async () => (await podsOf('typo'))[0].metadata.name);
  const waiting = { name: 'app', image: 'localhost/app:1', state: { waiting: { reason: 'ImagePullBackOff' } } };
  const state = { waiting: { reason: 'CreateContainerConfigError', message: 'secret "db" not found' } };
  await cluster.edit(POD, at(pod, 'status'), { status: { containerStatuses: [{ ...waiting, state }] } });
  expect(condition(await reaches('typo', 'ConfigMissing')).message).toContain('secret "db" not found');
  await cluster.edit(POD, at(pod, 'status'), { status: { containerStatuses: [waiting] } });
  expect(condition(await reaches('typo', 'ImagePullFailed')).message).toContain(
    'The image localhost/app:1 cannot be pulled',
  );

  // The Deployment's controller counts its deadline from this time.
  await eventually(async () => {
    const { conditions } = (await get(DEPLOYMENT, 'typo')).status;
    await cluster.edit(DEPLOYMENT, at('typo', 'status'), {
      status: { conditions: conditions.map((c) => ({ ...c, lastUpdateTime: '2020-01-01T00:00:00Z' })) },
    });
    expect(condition(await get(WEBAPP, 'typo'), 'Stalled')?.message).toMatch(
      /missed its progress deadline.*cannot be pulled/,
    );
  });
});

test("it acts only in a team's namespace, and never takes over an object of its name", async () => {
  await cluster.admin.create(WEBAPP, webApp('stray', 'default'));
  expect((await reaches('stray', 'NamespaceNotManaged', 'default')).metadata.finalizers).toBeUndefined();

  const theirs = await cluster.admin.create(
    CONFIG_MAP,
    core('ConfigMap', 'taken', { namespace }, { data: { a: 'b' } }),
  );
  await cluster.admin.create(WEBAPP, webApp('taken', namespace));
  await reaches('taken', 'NameConflict');
  expect([await get(CONFIG_MAP, 'taken'), await get(DEPLOYMENT, 'taken')]).toEqual([theirs, undefined]);
  await cluster.remove(CONFIG_MAP, 'taken', namespace);
  await rolledOut('taken');
});

test('deleting it takes its children, unless they are orphaned', async () => {
  await Promise.all([createApp('deleted'), createApp('orphaned')]);
  await cluster.remove(WEBAPP, 'orphaned', namespace, 'Orphan');
  await cluster.remove(WEBAPP, 'deleted', namespace);
  for (const kind of [WEBAPP, DEPLOYMENT, SERVICE, CONFIG_MAP]) await cluster.gone(kind, 'deleted', namespace);
  await cluster.gone(WEBAPP, 'orphaned', namespace);
  expect((await get(DEPLOYMENT, 'orphaned')).metadata.ownerReferences).toBeUndefined();
});

test('a change of port and config together is one rollout', async () => {
  await createApp('once', { port: 9091, config: { PORT: '9091' }, replicas: 0 });
  const { generation } = (await get(DEPLOYMENT, 'once')).metadata;
  await cluster.edit(WEBAPP, { name: 'once', namespace }, { spec: { port: 9092, config: { PORT: '9092' } } });
  await rolledOut('once');
  expect((await get(DEPLOYMENT, 'once')).metadata.generation).toBe(generation + 1);
});

test('a port can be changed again after an edit that also removed a field', async () => {
  await createApp('moving', { port: 9091, env: [{ name: 'A', value: 'b' }], replicas: 0 });
  for (const spec of [{ port: 9092, env: null }, { port: 9093 }]) {
    await cluster.edit(WEBAPP, { name: 'moving', namespace }, { spec });
    await rolledOut('moving');
  }
  expect((await get(DEPLOYMENT, 'moving')).spec.template.spec.containers[0].ports).toMatchObject([
    { containerPort: 9093 },
  ]);
  expect(await repairsOf('moving')).toEqual([]);
});
