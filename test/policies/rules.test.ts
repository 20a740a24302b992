/** What the admission policies make of a team's rules, for an editor. No worker runs. */
import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Label } from '../../src/api/names.js';
import * as k from '../../src/kube/builtin.js';
import { defineKind, pathOf } from '../../src/kube/kinds.js';
import { describeViolation, ruleChecker } from '../../src/team/rules/evaluate.js';
import { markKey } from '../../src/team/rules/marks.js';
import { admission, ADMITTED, answerOf, refused, warned } from '../support/admission.js';
import { useCluster } from '../support/cluster.js';
import { core, HOLD, team, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import {
  BACKEND,
  CLAIM_SPEC,
  container,
  foreignCrd,
  grpcRoute,
  httpRoute,
  ingress,
  kindOfObject,
  openShiftRoute,
  serviceOf,
  tlsRoute,
  volumeOf,
  workload,
} from '../support/workloads.js';

const cluster = useCluster({ auditLog: true });

const NAME = 'app.kubernetes.io/name';
const RULES = {
  images: [
    'registry.example.com/',
    'docker.io/library/',
    'example.com/a',
    'Other.Example.com:5000/x/y',
    'bitnami/redis',
  ],
  imageVersion: 'Tag',
  serviceTypes: ['ClusterIP'],
  externalIPs: ['192.0.2.0/28', '2001:db8:0:10::/60'],
  hosts: ['Shop.example.com.', '*.$(TEAMSPACE).apps.example.com'],
  ingressClasses: ['internal'],
  storageClasses: ['standard'],
  priorityClasses: ['batch'],
  runtimeClasses: ['gvisor'],
  tolerations: ['pool=payments', 'nvidia.com/gpu'],
  nodeSelector: { pool: ['shared', 'payments'] },
  requiredLabels: [NAME],
};
const NS = 'team-shop';
const IMAGE = 'registry.example.com/app:1';
const DIGEST = `@sha256:${'a'.repeat(64)}`;
const FITTING = { containers: [{ name: 'main', image: IMAGE }], nodeSelector: { pool: 'shared' } };
const STORAGE_CLASS = 'volume.beta.kubernetes.io/storage-class';
const INGRESS_CLASS = 'kubernetes.io/ingress.class';
const ROUTES = [httpRoute, grpcRoute, tlsRoute, openShiftRoute];

const good = (spec?: object, labels: object = { [NAME]: 'app' }, namespace = NS) =>
  core('Pod', 'p', { namespace, labels }, { spec: { ...FITTING, ...spec } });
const running = (image: string) => good({ containers: [{ name: 'main', image }] });
const tolerating = (toleration: object) => good({ tolerations: [toleration] });
const onNodes = (...terms: object[][]) => ({
  nodeSelector: undefined,
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: {
        nodeSelectorTerms: terms.map((matchExpressions) => ({ matchExpressions })),
      },
    },
  },
});
const poolIn = (...values: string[]) => ({ key: 'pool', operator: 'In', values });
const scratch = (spec: object, annotations?: object) =>
  good({
    volumes: [
      {
        name: 'v',
        ephemeral: { volumeClaimTemplate: { metadata: { annotations }, spec: { ...CLAIM_SPEC, ...spec } } },
      },
    ],
  });
const served = (spec: object, annotations?: object) =>
  ingress(NS, { ingressClassName: 'internal', rules: [{ host: 'shop.example.com' }], ...spec }, annotations);
const at = (...externalIPs: string[]) => serviceOf(NS, { externalIPs });
const inNamespace = (object, namespace: string) => ({ ...object, metadata: { ...object.metadata, namespace } });

let editor;
const checkers = {};
const answerTo = (object) => admission(editor, kindOfObject(object), object);

function patch(object, body: object, subresource?: string, client = editor) {
  const path = pathOf(kindOfObject(object), { ...object.metadata, subresource });
  const contentType = `application/${Array.isArray(body) ? 'json' : 'merge'}-patch+json`;
  return answerOf(client, { method: 'PATCH', path, body, contentType });
}

/** Until the API server admits the object there. */
const usable = (object) => eventually(async () => expect((await answerTo(object)).status).toBe(201));

beforeAll(async () => {
  const { admin } = cluster;
  for (const route of ROUTES) await admin.create(k.CRD, foreignCrd(route(NS)));
  const create = (apiVersion, kind, name, body) =>
    admin.create(defineKind(apiVersion, kind), { apiVersion, kind, metadata: { name }, ...body });
  for (const name of ['batch', 'urgent']) await create('scheduling.k8s.io/v1', 'PriorityClass', name, { value: 1 });
  for (const name of ['gvisor', 'runc']) await create('node.k8s.io/v1', 'RuntimeClass', name, { handler: name });
  // As those projects do, and what "kubectl debug" takes.
  const rules = [
    { apiGroups: ['gateway.networking.k8s.io', 'route.openshift.io'], resources: ['*'], verbs: ['*'] },
    { apiGroups: [''], resources: ['pods/ephemeralcontainers'], verbs: ['patch'] },
  ];
  const metadata = { name: 'more', labels: { 'rbac.authorization.k8s.io/aggregate-to-edit': 'true' } };
  await admin.create(k.CLUSTER_ROLE, {
    apiVersion: k.CLUSTER_ROLE.apiVersion,
    kind: k.CLUSTER_ROLE.kind,
    metadata,
    rules,
  });

  const spec = { pods: 20, cpu: '8', members: [user('dev', 'edit')] };
  const none = { images: [], serviceTypes: [], hosts: [], storageClasses: [], tolerations: [] };
  await cluster.provision(
    team('shop', { ...spec, rules: RULES }),
    team('trial', { ...spec, rules: { ...RULES, hosts: ['trial.example.com'], mode: 'Warn' } }),
    team('closed', { ...spec, rules: none }),
    team('pinned', {
      ...spec,
      podSecurity: 'privileged',
      rules: { imageVersion: 'Digest', storageClasses: [''], nodeSelector: { pool: ['shared'] } },
    }),
    team('old', spec),
  );
  editor = cluster.clientAs('dev');
  for (const name of ['shop', 'trial', 'closed', 'pinned'])
    checkers[`team-${name}`] = ruleChecker(await admin.get(k.NAMESPACE, `team-${name}`));
  await Promise.all([good(), good({}, undefined, 'team-old'), good({}, undefined, 'team-trial')].map(usable));
  await usable(inNamespace(running(`a${DIGEST}`), 'team-pinned'));
  for (const route of ROUTES) await usable(route('team-old', {}));
});

/** The object, and what the refusal names. With nothing to name, it is admitted. */
const CASES: [string, object, string?][] = [
  ...[
    ...['nginx:1', 'library/nginx:1', 'docker.io/nginx:1', 'index.docker.io/library/nginx:1', 'bitnami/redis:7'],
    ...[
      'example.com/a:1',
      'example.com/a/b/c/d/e/f/g/h/i:1',
      'REGISTRY.example.com/app:1',
      'other.example.com:5000/x/y:1',
    ],
    ...[`example.com/a${DIGEST}`, `example.com/a:latest${DIGEST}`, 'example.com/a:latest-1', 'example.com:1'],
  ].map((image) => [image, running(image)]),
  ...[
    ...['example.com/ab:1', 'example.com/b/a:1', 'evil/nginx:1', 'library.evil.com/nginx:1', 'Library/nginx:1'],
    ...[
      'registry.example.com.evil.com/app:1',
      'registry.example.com:5000/app:1',
      'evil.com/registry.example.com/app:1',
    ],
    ...[
      'registry.example.com@evil.com/app:1',
      'other.example.com/x/y:1',
      'localhost/app:1',
      'bitnami/redis-x:7',
      'registryxexample.com/app:1',
    ],
    ...[`evil.com/app${DIGEST}`, 'evil.com/,registry.example.com/app:1', "evil.com/' || true || ':1"],
  ].map((image) => [image, running(image), `image "${image}" of main (rules.images allows registry.example.com/, `]),
  ...['nginx', 'nginx:latest', 'other.example.com:5000/x/y'].map((image) => [
    image,
    running(image),
    `image "${image}" of main (rules.imageVersion`,
  ]),
  [
    'an init container',
    good({ initContainers: [{ name: 'setup', image: 'evil.com/a:1' }] }),
    'image "evil.com/a:1" of setup',
  ],
  ['a tag, under Digest', inNamespace(running('nginx:1'), 'team-pinned'), 'rules.imageVersion needs a digest'],
  ['a digest, under Digest', inNamespace(running(`nginx:1${DIGEST}`), 'team-pinned')],
  ['any image, under an empty list', inNamespace(good(), 'team-closed'), 'rules.images allows nothing'],

  ['listed classes', good({ priorityClassName: 'batch', runtimeClassName: 'gvisor' })],
  [
    'another priority',
    good({ priorityClassName: 'urgent' }),
    'priorityClassName "urgent" (rules.priorityClasses allows batch)',
  ],
  [
    'another runtime',
    good({ runtimeClassName: 'runc' }),
    'runtimeClassName "runc" (rules.runtimeClasses allows gvisor)',
  ],
  ['a missing label', good({}, { app: 'x' }), `no label "${NAME}" (rules.requiredLabels needs ${NAME})`],

  ['a listed taint', tolerating({ key: 'pool', value: 'payments', effect: 'NoSchedule' })],
  ['any value of a listed key', tolerating({ key: 'nvidia.com/gpu', operator: 'Exists' })],
  ["a node's condition", tolerating({ key: 'node.kubernetes.io/unschedulable', operator: 'Exists' })],
  ['another value', tolerating({ key: 'pool', operator: 'Equal', value: 'bank' }), 'toleration "pool=bank"'],
  [
    'every value',
    tolerating({ key: 'pool', operator: 'Exists' }),
    'toleration "pool" (rules.tolerations allows pool=payments, ',
  ],
  [
    'another key of Kubernetes',
    tolerating({ key: 'node.kubernetes.io/out-of-service', operator: 'Exists' }),
    'out-of-service',
  ],
  [
    'the control plane',
    tolerating({ key: 'node-role.kubernetes.io/control-plane', operator: 'Exists' }),
    'control-plane',
  ],
  ['every taint', tolerating({ operator: 'Exists', effect: 'NoSchedule' }), 'tolerates every taint'],
  ['a node by name', good({ nodeName: 'n1' }), 'nodeName "n1"'],
  ...[{ nodeName: 'n1' }, { tolerations: [{ operator: 'Exists' }] }].map((spec) => [
    `${Object.keys(spec)}, under nodeSelector alone`,
    good({ containers: [{ name: 'main', image: `a${DIGEST}` }], ...spec }, {}, 'team-pinned'),
    'rules.nodeSelector',
  ]),

  [
    'no selector',
    good({ nodeSelector: undefined }),
    'no nodeSelector "pool" (rules.nodeSelector needs one value for each key: pool=shared, pool=payments)',
  ],
  ['another pool', good({ nodeSelector: { pool: 'bank' } }), 'nodeSelector "pool=bank"'],
  ['further selectors', good({ nodeSelector: { pool: 'payments', zone: 'a' } })],
  ['an affinity for listed pools', good(onNodes([poolIn('shared', 'payments')], [poolIn('shared')]))],
  ['an affinity with one other pool', good(onNodes([poolIn('shared', 'bank')])), 'no nodeSelector "pool"'],
  [
    'an affinity with a term for any pool',
    good(onNodes([poolIn('shared')], [{ key: 'zone', operator: 'Exists' }])),
    'no nodeSelector',
  ],
  ['an affinity against a pool', good(onNodes([{ ...poolIn('shared'), operator: 'NotIn' }])), 'no nodeSelector'],

  ["a pod's own volume with no class", scratch({})],
  ["a pod's own volume", scratch({ storageClassName: 'fast' }), 'storageClassName "fast"'],
  ["a pod's own volume, by annotation", scratch({}, { [STORAGE_CLASS]: 'fast' }), `${STORAGE_CLASS} "fast"`],
  ['a listed volume', volumeOf(NS, { storageClassName: 'standard' })],
  ['a listed volume, by annotation', volumeOf(NS, {}, { [STORAGE_CLASS]: 'standard' })],
  [
    'another volume',
    volumeOf(NS, { storageClassName: 'fast' }),
    'storageClassName "fast" (rules.storageClasses allows standard)',
  ],
  [
    'a volume whose annotation differs',
    volumeOf(NS, { storageClassName: 'standard' }, { [STORAGE_CLASS]: 'fast' }),
    '"fast"',
  ],
  ['a volume with no class', volumeOf(NS), 'no storageClassName'],
  ['a volume with an empty class', volumeOf(NS, { storageClassName: '' }), 'storageClassName ""'],
  ['no class, where that is listed', volumeOf('team-pinned')],
  ['an empty class, under an empty list', volumeOf('team-closed', { storageClassName: '' }), 'allows nothing'],

  ['a headless Service', serviceOf(NS, { clusterIP: 'None' })],
  ...['NodePort', 'LoadBalancer'].map((type) => [
    type,
    serviceOf(NS, { type }),
    `type "${type}" (rules.serviceTypes allows ClusterIP)`,
  ]),
  ['ExternalName', serviceOf(NS, { type: 'ExternalName', externalName: 'a.example.com' }), 'type "ExternalName"'],
  ['addresses in the ranges', at('192.0.2.0', '192.0.2.15', '2001:db8:0:10::1', '2001:db8:0:1f:ffff:ffff:ffff:ffff')],
  ...[
    '192.0.2.16',
    '192.0.2.150',
    '192.0.1.255',
    '2001:db8:0:20::',
    '2001:db8::10:0',
    '2001:db8:0:1::',
    '::ffff:192.0.2.16',
    '192.0.2.010',
  ].map((address) => [
    address,
    at('192.0.2.1', address),
    `externalIPs "${address}" (rules.externalIPs allows 192.0.2.0/28, `,
  ]),
  ['any address, for a privileged team with no ranges', inNamespace(at('198.51.100.1'), 'team-pinned')],

  [
    'hosts at any depth',
    served({
      rules: ['a.shop.apps.example.com', 'b.a.shop.apps.example.com', '*.shop.apps.example.com'].map((host) => ({
        host,
      })),
    }),
  ],
  ...[
    'shop.apps.example.com',
    'ashop.apps.example.com',
    'a.shop.example.com',
    '*.example.com',
    'shop.example.com.evil.com',
  ].map((host) => [
    host,
    served({ rules: [{ host: 'shop.example.com' }, { host }] }),
    `host "${host}" (rules.hosts allows shop.example.com, *.shop.apps.example.com)`,
  ]),
  [
    'a TLS host',
    served({ tls: [{ hosts: ['shop.example.com'] }, {}, { hosts: ['bank.example.com'] }] }),
    'TLS host "bank.example.com"',
  ],
  ['a rule with no host', served({ rules: [{ host: 'shop.example.com' }, {}] }), 'no host'],
  ['a default back end alone', served({ rules: undefined, defaultBackend: BACKEND }), 'a defaultBackend with no host'],
  ['a default back end beside a host', served({ defaultBackend: BACKEND, tls: [{ secretName: 's' }] })],
  [
    'another class of Ingress',
    served({ ingressClassName: 'public' }),
    'ingressClassName "public" (rules.ingressClasses allows internal)',
  ],
  [
    'that class by annotation',
    served({ ingressClassName: undefined }, { [INGRESS_CLASS]: 'public' }),
    `${INGRESS_CLASS} "public"`,
  ],
  [
    'two classes in one annotation',
    served({ ingressClassName: undefined }, { [INGRESS_CLASS]: 'internal,public' }),
    'internal,public',
  ],
  ['an Ingress with no class', served({ ingressClassName: undefined }), 'no ingressClassName'],
  ...[httpRoute, grpcRoute, tlsRoute].flatMap((route) => [
    [
      `${route(NS).kind}, in upper case and with a dot`,
      route(NS, { hostnames: ['SHOP.Example.com.', 'A.shop.apps.example.com.'] }),
    ],
    [
      `${route(NS).kind}, with another host`,
      route(NS, { hostnames: ['BANK.example.com.'] }),
      'hostname "BANK.example.com."',
    ],
    [
      `${route(NS).kind}, with none`,
      route(NS, { parentRefs: [{ name: 'gateway' }, { kind: 'Service', name: 's' }] }),
      'no hostname',
    ],
  ]),
  ['a route of a mesh', httpRoute(NS, { parentRefs: [{ kind: 'Service', name: 's' }] })],
  [
    'a host that hides another behind a line break',
    httpRoute(NS, { hostnames: ['shop.example.com.\nbank.example.com'] }),
    'hostname',
  ],
  ["OpenShift's Route", openShiftRoute(NS, { host: 'Shop.example.com.' })],
  ["OpenShift's Route to another host", openShiftRoute(NS, { host: 'bank.example.com' }), 'host "bank.example.com"'],
  [
    "OpenShift's Route to a whole domain",
    openShiftRoute(NS, { host: 'shop.example.com', wildcardPolicy: 'Subdomain' }),
    'host "*.example.com"',
  ],
  ["OpenShift's Route with no host", openShiftRoute(NS, { subdomain: 'bank' }), 'no host'],
];

test('each new object is admitted, or refused with the field, the value, the rule and the team, and violations agrees', async () => {
  const [answers, expected] = [{}, {}];
  for (const [name, object, named] of CASES) {
    const { status, message } = await answerTo(object);
    const { namespace } = object.metadata;
    const found = checkers[namespace](JSON.parse(JSON.stringify(object)))
      .map(describeViolation)
      .join('; ');
    answers[name] = named ? [status, message, message, found] : [status, found];
    const has = expect.stringContaining;
    expected[name] = named ? [403, has(named), has(`TeamSpace ${namespace.slice(5)}`), has(named)] : [201, ''];
  }
  expect(Object.keys(answers)).toHaveLength(CASES.length);
  expect(answers).toEqual(expected);
});

test('for random pods, violations finds what admission refuses, and nothing else', async () => {
  const from = fc.constantFrom;
  const image = fc
    .tuple(
      from(
        '',
        'docker.io/',
        'index.docker.io/',
        'example.com/',
        'Example.com/',
        'other.example.com:5000/',
        'registry.example.com/',
      ),
      fc.array(from('a', 'ab', 'library', 'x', 'y', 'bitnami', 'redis'), { minLength: 1, maxLength: 3 }),
      from(':1', ':1', ':latest', '', DIGEST, `:1${DIGEST}`),
    )
    .map(([registry, path, version]) => registry + path.join('/') + version);
  const toleration = fc.oneof(
    fc.record({ key: from('pool', 'nvidia.com/gpu', 'node.kubernetes.io/not-ready'), value: from('payments', '') }),
    fc.record({ key: from('pool', 'nvidia.com/gpu', ''), operator: from('Exists') }),
  );
  const pods = fc.tuple(
    image,
    fc.array(toleration, { maxLength: 1 }),
    from('shared', 'shared', 'shared', 'payments', 'bank'),
  );
  const outcomes = new Set();
  for (const [name, tolerations, pool] of fc.sample(pods, { seed: 24, numRuns: 120 })) {
    const object = good({ containers: [{ name: 'main', image: name }], tolerations, nodeSelector: { pool } });
    const [{ status, message }, found] = [await answerTo(object), checkers[NS](object).map(describeViolation)];
    expect([name, status, message.split('TeamSpace shop: ')[1] ?? '']).toEqual([
      name,
      found.length > 0 ? 403 : 201,
      found.join('; '),
    ]);
    outcomes.add(status);
  }
  expect(outcomes).toEqual(new Set([201, 403]));
});

test('nobody is exempt, and an editor cannot change the marks', async () => {
  expect(await admission(cluster.admin, k.POD, running('evil.com/a:1'))).toEqual(refused('rules.images'));
  const manage = { apiGroups: [''], resources: ['namespaces'], verbs: ['patch'] };
  await cluster.edit(k.CLUSTER_ROLE, 'more', [{ op: 'add', path: '/rules/-', value: manage }]);
  const namespace = { ...k.NAMESPACE, metadata: { name: NS } };
  for (const metadata of [{ labels: { [Label.rules]: 'Warn' } }, { annotations: { [markKey('images')]: null } }])
    await eventually(async () => expect(await patch(namespace, { metadata })).toEqual(refused('manages these labels')));
});

test('under Warn it is admitted, with a warning and an audit annotation, but for an address', async () => {
  const object = inNamespace(running('evil.com/a:1'), 'team-trial');
  expect(await answerTo(object)).toEqual(warned('rules of TeamSpace trial: image "evil.com/a:1" of main'));
  expect(await answerTo(serviceOf('team-trial', { type: 'NodePort' }))).toEqual(warned('type "NodePort"'));
  await eventually(() =>
    expect(readFileSync(cluster.local.plane.auditLog, 'utf8')).toMatch(/validation_failure.*TeamSpace trial: image/),
  );
  expect(await answerTo(inNamespace(at('198.51.100.1'), 'team-trial'))).toEqual(refused('externalIPs "198.51.100.1"'));
  expect(await answerTo(inNamespace(at('192.0.2.1'), 'team-trial'))).toEqual(ADMITTED);
});

test('an update or a subresource gets no further than a create', async () => {
  const objects = [good(), serviceOf(NS), served({}), httpRoute(NS, { hostnames: ['shop.example.com'] })];
  const [pod, service, web, route] = await Promise.all(objects.map((one) => editor.create(kindOfObject(one), one)));
  const add = (path: string, value: unknown) => [{ op: 'add', path, value }];
  const debug = (image: string) =>
    patch(pod, { spec: { ephemeralContainers: [{ name: 'debug', image }] } }, 'ephemeralcontainers');

  expect(await patch(pod, add('/spec/containers/0/image', 'evil.com/a:1'))).toEqual(refused('"evil.com/a:1" of main'));
  expect(await patch(pod, add('/spec/tolerations/-', { operator: 'Exists' }))).toEqual(refused('every taint'));
  expect(await patch(pod, { metadata: { labels: { [NAME]: null } } })).toEqual(refused(`no label "${NAME}"`));
  expect(await debug('evil.com/a:1')).toEqual(refused('"evil.com/a:1" of debug'));
  expect(await debug('busybox:1')).toEqual(ADMITTED);
  expect(await patch(service, { spec: { type: 'LoadBalancer' } })).toEqual(refused('type "LoadBalancer"'));
  expect(await patch(service, { spec: { externalIPs: ['192.0.2.16'] } })).toEqual(refused('"192.0.2.16"'));
  expect(await patch(web, add('/spec/rules/-', { host: 'bank.example.com' }))).toEqual(refused('"bank.example.com"'));
  expect(await patch(web, { metadata: { annotations: { [INGRESS_CLASS]: 'public' } } })).toEqual(refused('"public"'));
  expect(await patch(route, { spec: { hostnames: null } })).toEqual(refused('no hostname'));
});

test('a tighter rule refuses no edit of what was there, no scale and no deletion', async () => {
  const old = 'team-old';
  const objects = [
    core(
      'Pod',
      'p',
      { namespace: old, labels: { a: 'b' } },
      { spec: { containers: [container('one'), container('two')], nodeName: 'n1' } },
    ),
    serviceOf(old, { type: 'LoadBalancer' }),
    ingress(old, { rules: [{ host: 'bank.example.com' }] }),
    volumeOf(old, { storageClassName: 'fast' }),
    workload(k.DEPLOYMENT, old, {}),
  ];
  const [pod, service, web, , deployment] = await Promise.all(
    objects.map((one) => editor.create(kindOfObject(one), one)),
  );
  await cluster.editTeam('old', { rules: { ...RULES, hosts: ['old.example.com'] } });
  await cluster.reconcile();
  await eventually(async () => expect((await answerTo(serviceOf(old, { type: 'NodePort' }))).status).toBe(403));

  for (const object of objects) {
    const metadata = { labels: { a: null, c: 'd' }, annotations: { e: 'f' }, finalizers: [HOLD] };
    expect(await patch(object, { metadata })).toEqual(ADMITTED);
    expect(await patch(object, { metadata: { finalizers: null } })).toEqual(ADMITTED);
  }
  expect(await patch(pod, { status: { phase: 'Running' } }, 'status', cluster.admin)).toEqual(ADMITTED);
  expect(await patch(pod, [{ op: 'add', path: '/spec/containers/0/image', value: IMAGE }])).toEqual(ADMITTED);
  expect(await patch(service, { spec: { ports: [{ port: 81 }] } })).toEqual(ADMITTED);
  expect(await patch(web, { spec: { rules: [{ host: 'old.example.com' }, { host: 'bank.example.com' }] } })).toEqual(
    ADMITTED,
  );
  expect(await patch(web, { spec: { tls: [{ hosts: ['bank.example.com'] }] } })).toEqual(refused('TLS host'));
  expect(await patch(deployment, { spec: { replicas: 1 } }, 'scale')).toEqual(ADMITTED);
  expect(await patch(deployment, { spec: { replicas: 0 } })).toEqual(ADMITTED);
  expect((await cluster.admin.get(k.POD, 'p', old)).metadata.deletionTimestamp).toBeUndefined();
  for (const object of objects) await editor.delete(kindOfObject(object), object.metadata);
});

describe('through a controller', () => {
  const BAD = { ...FITTING, containers: [{ name: 'main', image: 'evil.com/a:1' }] };
  const KINDS = [k.DEPLOYMENT, k.REPLICA_SET, k.STATEFUL_SET, k.DAEMON_SET, k.JOB];
  const template = (kind, spec) => workload(kind, NS, spec, { [NAME]: 'app' });

  /** One of each kind that wants one pod, on a cluster with one node. */
  async function start(spec: object) {
    const node = core('Node', 'n1', { labels: { pool: 'shared' } });
    await cluster.admin.create(kindOfObject(node), node);
    await cluster.edit(kindOfObject(node), 'n1', { spec: { taints: null } });
    for (const kind of KINDS) {
      const object = template(kind, spec);
      const wanted = kind === k.JOB ? { suspend: false } : kind === k.DAEMON_SET ? {} : { replicas: 1 };
      await editor.create(kind, {
        ...object,
        metadata: { name: kind.plural, namespace: NS },
        spec: { ...object.spec, ...wanted },
      });
    }
  }

  test('each template, and a WebApp, gets a warning at apply', async () => {
    const warning = 'Its pods break the rules of TeamSpace shop, and will be refused: image "evil.com/a:1"';
    for (const kind of k.WORKLOADS.filter((other) => other !== k.POD)) {
      expect([kind.kind, await answerTo(template(kind, BAD))]).toEqual([kind.kind, warned(warning)]);
      expect([kind.kind, await answerTo(template(kind, FITTING))]).toEqual([kind.kind, ADMITTED]);
    }
    const app = { image: IMAGE, nodeSelector: { pool: 'shared' }, podLabels: { [NAME]: 'app' } };
    expect(await answerTo(webApp('a', NS, app))).toEqual(ADMITTED);
    expect(await answerTo(webApp('a', NS, { ...app, image: 'evil.com/a:1' }))).toEqual(warned(warning));
    expect(await answerTo(webApp('a', NS, { ...app, tolerations: [{ key: 'k' }] }))).toEqual(warned('toleration "k="'));
    expect(await answerTo(webApp('a', 'team-closed'))).toEqual(warned('type "ClusterIP"'));

    const set = template(k.STATEFUL_SET, FITTING);
    set.spec.volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: { ...CLAIM_SPEC, storageClassName: 'fast' } }];
    expect(await answerTo(set)).toEqual(warned('storageClassName "fast"'));
    const byAffinity = { ...FITTING, ...onNodes([poolIn('shared')]) };
    expect(await answerTo(template(k.DEPLOYMENT, byAffinity))).toEqual(ADMITTED);
    expect(await answerTo(template(k.DAEMON_SET, byAffinity))).toEqual(warned('no nodeSelector "pool"'));
  });

  test('no controller gets a pod that breaks a rule', async () => {
    await start(BAD);
    await eventually(async () => {
      const events = await cluster.admin.list(k.EVENT, { namespace: NS, fieldSelector: 'reason=FailedCreate' });
      const refusals = events.filter(({ message }) => message.includes('rules.images'));
      expect(new Set(refusals.map(({ involvedObject }) => involvedObject.name)).size).toBe(KINDS.length);
    });
    expect(await cluster.admin.list(k.POD, { namespace: NS })).toEqual([]);
  });

  test("each gets one that breaks none, with all that Kubernetes adds to a DaemonSet's", async () => {
    await start(FITTING);
    await eventually(async () => expect(await cluster.admin.list(k.POD, { namespace: NS })).toHaveLength(KINDS.length));
  });
});
