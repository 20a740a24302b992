/** Objects that the API server accepts or refuses. `render` has to give the same answer for each. */
import { API_VERSION, QUOTA_NAME } from '../../src/api/names.js';
import { claim, core, grant, team, teamClass, user, webApp } from './objects.js';

interface Case {
  title: string;
  /** YAML, or JSON. */
  text: string;
  /** The field that `render` has to name. Unset if the object is accepted. */
  refusedAt?: string;
}

type Row = [title: string, object: object | string, refusedAt?: string];

const times = <T>(count: number, make: (index: number) => T) => Array.from({ length: count }, (_, i) => make(i));
const keys = (count: number, value: unknown) =>
  Object.fromEntries(times(count, (i) => [`requests.example.com/k${i}`, value]));
const long = (length: number) => 'a'.repeat(length);

const t = (spec: object) => team('a', spec);
const meta = (metadata: object) => team('a', {}, metadata);
const c = (spec?: object) => teamClass('a', spec);
const w = (spec: object) => webApp('a', 'default', spec);
const source = (valueFrom: object) => w({ env: [{ name: 'A', valueFrom }] });
const member = (fields: object) => t({ members: [{ ...user('ann', 'edit'), ...fields }] });
const peer = (fields: object) => t({ network: { allowTo: [fields] } });
const labels = (map: object) => t({ namespaceMetadata: { labels: map } });
const typed = (spec: string) => `apiVersion: ${API_VERSION}\nkind: TeamSpace\nmetadata: {name: a}\nspec:\n  ${spec}\n`;
const annotations = (count: number, text: string) => t({ namespaceMetadata: { annotations: keys(count, text) } });
const config = (count: number) => w({ config: Object.fromEntries(times(count, (i) => [`k${i}`, long(65_536)])) });
const ANNOTATIONS = 'spec.namespaceMetadata.annotations';
const PEER = 'spec.network.allowTo[0]';
const LABELS = 'spec.namespaceMetadata.labels';

export const COUNTED_KEYS = {
  'requests.nvidia.com/gpu': '1',
  'count/deployments.apps': '2k',
  'count/serviceaccounts': 9,
  'count/ingresses.networking.k8s.io': '2000m',
  'count/webapps.platform.labhub.io': '2.0',
  'fast.storageclass.storage.k8s.io/requests.storage': '1.5Gi',
  'requests.storage': '1181116006400m',
  'fast.storageclass.storage.k8s.io/persistentvolumeclaims': 0,
  'requests.hugepages-2Mi': '0',
  'limits.cpu': '1.5',
  'limits.memory': 1_000_000_000,
};

/** Each key and amount, and what was probably meant. */
export const MISREAD = [
  ['nvidia.com/gpu', 1, 'requests.nvidia.com/gpu'],
  ['limits.nvidia.com/gpu', 1, 'requests.nvidia.com/gpu'],
  ['count/deployments', 1, 'count/deployments.apps'],
  ['count/Deployment.apps', 1, 'count/deployments.apps'],
  ['count/deployments.v1.apps', 1, 'count/deployments.apps'],
  ['count/ingresses.extensions', 1, 'count/ingresses.networking.k8s.io'],
  ['count/events', 1],
  ['fast.storageclass.storage.k8s.io/storage', '1Gi'],
  ['hugepages-2M', '1Gi', 'hugepages-2Mi'],
  ['services', '1.5'],
  ['requests.nvidia.com/gpu', '500m'],
  ['limits.memory', '512m', '512Mi'],
  ['requests.storage', 10, '10Gi'],
  ['limits.cpu', '500M', '500m'],
] as const;

const envelope: Row[] = [
  ['the smallest team', t({})],
  ['a name of 58', team(long(58))],
  ['a name of 59', team(long(59)), 'metadata.name'],
  ['a name in capitals', team('Pay'), 'metadata.name'],
  ['a name with a dot', team('a.b'), 'metadata.name'],
  ['a name that is a number', meta({ name: 7 }), 'metadata.name'],
  ['no name', meta({ name: undefined }), 'metadata.name'],
  ['no spec', { ...t({}), spec: undefined }, 'spec is required'],
  ['a null spec', { ...t({}), spec: null }, 'spec is required'],
  ['a spec that is a list', { ...t({}), spec: [] }, 'spec'],
  ['a field at the top', { ...t({}), pods: 4 }, 'pods'],
  ['another version', { ...t({}), apiVersion: 'platform.labhub.io/v1' }, 'apiVersion'],
  ['a mistyped kind', { ...t({}), kind: 'Teamspace' }, 'kind'],
  ['a status', { ...t({}), status: { namespace: 'x', observedGeneration: 'no' } }],
  ['an unknown field in the status', { ...t({}), status: { phase: 'x' } }, 'status.phase'],
  ['a mistyped metadata field', meta({ lables: {} }), 'metadata.lables'],
  ['a namespace on a team', meta({ namespace: 'default' })],
  ['what the server assigns', meta({ generation: 3, creationTimestamp: '2026-01-01T00:00:00Z', uid: 'x' })],
  ['a bad creation time', meta({ creationTimestamp: 'today' }), 'metadata.creationTimestamp'],
  ['labels', meta({ labels: { 'example.com/a': 'B_1', constructor: '' } })],
  ['a label with a space', meta({ labels: { a: 'b c' } }), 'metadata.labels.a'],
  ['a label of 64', meta({ labels: { a: long(64) } }), 'metadata.labels.a'],
  ['a label that is a number', meta({ labels: { a: 1 } }), 'metadata.labels.a'],
  ['a bad label key', meta({ labels: { 'a/b/c': 'x' } }), 'metadata.labels["a/b/c"]'],
  ['a label prefix of 253', meta({ labels: { [`${long(253)}/a`]: 'x' } })],
  ['a label prefix of 254', meta({ labels: { [`${long(254)}/a`]: 'x' } }), 'metadata.labels'],
  ['a label prefix in capitals', meta({ labels: { 'Example.com/a': 'x' } }), 'metadata.labels'],
  ['an annotation prefix in capitals', meta({ annotations: { 'Example.com/a': 'x y' } })],
  ['a bad annotation key', meta({ annotations: { 'a b': 'x' } }), 'metadata.annotations["a b"]'],
  ['annotations over 256 KiB', meta({ annotations: { a: long(262_144) } }), 'metadata.annotations'],
  ['a finalizer', meta({ finalizers: ['example.com/hold'] })],
  ['a bad finalizer', meta({ finalizers: ['a b'] }), 'metadata.finalizers[0]'],
  ['an owner with no UID', meta({ ownerReferences: [{ apiVersion: 'v1', kind: 'X', name: 'x' }] }), 'uid'],
];

const teams: Row[] = [
  ...[1, 50].map((pods): Row => [`${pods} pods`, t({ pods })]),
  ...[0, 51, -1, 1.5, '4', true, null, undefined, 1e30].map((pods): Row => [
    `pods: ${JSON.stringify(pods)}`,
    t({ pods }),
    'spec.pods',
  ]),
  ['an unknown field', t({ pod: 4 }), 'spec.pod'],
  ['an unknown field that is null', t({ pod: null }), 'spec.pod'],
  ['a field named constructor', t({ constructor: 1 }), 'spec.constructor'],
  ...['0', '0.5', '500m', '1e3', '.5', null].map((cpu): Row => [`cpu: ${cpu}`, t({ cpu })]),
  ...[2, '', '-1', '2 cores', '1\n', '1'.repeat(33)].map((cpu): Row => [
    `cpu: ${JSON.stringify(cpu)}`,
    t({ cpu }),
    'spec.cpu',
  ]),
  ['memory', t({ memory: '8Gi' })],
  ['memory in GB', t({ memory: '8GB' }), 'spec.memory'],
  ...['legacy', 'team-a', long(63)].map((namespace): Row => [`adopting ${namespace}`, t({ namespace })]),
  ...['default', 'kube-x', 'teamspace-system', 'teamspace-archive', 'team-b', 'A', '', long(64), 7].map(
    (namespace): Row => [`adopting "${namespace}"`, t({ namespace }), 'spec.namespace'],
  ),
  ['a deletion policy', t({ deletionPolicy: 'Forbid' })],
  ['a deletion policy in lower case', t({ deletionPolicy: 'retain' }), 'spec.deletionPolicy'],
  ['suspended', t({ suspend: true })],
  ['suspend as text', t({ suspend: 'true' }), 'spec.suspend'],
  ...['2996-02-29T00:00:00Z', '2999-03-01T10:00:00.5+05:30'].map((at): Row => [at, t({ expiresAt: at })]),
  ...['2999-02-29T00:00:00Z', '2999-03-01', '2999-03-01T00:00:00', `2999-03-01T00:00:00.${'0'.repeat(20)}Z`].map(
    (expiresAt): Row => [expiresAt, t({ expiresAt }), 'spec.expiresAt'],
  ),
  ['expiry under Forbid', t({ expiresAt: '2999-01-01T00:00:00Z', deletionPolicy: 'Forbid' }), 'spec.expiresAt'],
  ['a class name', t({ className: long(63) })],
  ['a class name of 64', t({ className: long(64) }), 'spec.className'],
  ['a bad class name', t({ className: 'Gold' }), 'spec.className'],
  ['quota keys', t({ quota: { 'requests.storage': '1Gi', services: 0, 'count/jobs.batch': '3', secrets: null } })],
  ['64 quota keys and a null', t({ quota: { ...keys(64, 1), secrets: null } })],
  ['65 quota keys', t({ quota: keys(65, 1) }), 'spec.quota'],
  ['every form of key', t({ quota: COUNTED_KEYS })],
  ...MISREAD.map(([key, amount]): Row => [
    `a quota of ${key}: ${amount}`,
    t({ quota: { [key]: amount } }),
    'spec.quota',
  ]),
  ['memory in thousandths', t({ memory: '512m' }), 'spec.memory'],
  ['millions of cores', t({ cpu: '500M' }), 'spec.cpu'],
  ['a default in thousandths', t({ containerDefaults: { limits: { memory: '512m' } } }), 'spec.containerDefaults'],
  ['a ceiling that Kubernetes would ignore', c({ ceiling: { 'nvidia.com/gpu': 1 } }), 'spec.ceiling'],
  ['half a pod in a budget', t({ budget: { pods: '1.5' } }), 'spec.budget'],
  ['an unknown quota key', t({ quota: { storage: 1 } }), 'spec.quota.storage'],
  ['a quota key named constructor', t({ quota: { constructor: 1 } }), 'spec.quota.constructor'],
  ['a quota key with its own field', t({ quota: { pods: 1 } }), 'spec.quota.pods'],
  ...[-1, 0.5, true, '1GB', 'x', {}, '1'.repeat(33)].map((secrets): Row => [
    `a quota of ${JSON.stringify(secrets)}`,
    t({ quota: { secrets } }),
    'spec.quota.secrets',
  ]),
  ['container defaults', t({ containerDefaults: { requests: { cpu: 1, 'ephemeral-storage': '1Gi' }, limits: {} } })],
  ['a default for a GPU', t({ containerDefaults: { limits: { gpu: 1 } } }), 'spec.containerDefaults.limits.gpu'],
  ['256 members', t({ members: times(256, (i) => user(`u${i}`, 'view')) })],
  ['257 members', t({ members: times(257, (i) => user(`u${i}`, 'view')) }), 'spec.members'],
  ['a null member', t({ members: [null] }), 'spec.members[0]'],
  ['members as a map', t({ members: {} }), 'spec.members'],
  ['a member of 253 wide characters', member({ name: '😀'.repeat(253) })],
  ['a member of 254', member({ name: long(254) }), 'spec.members[0].name'],
  ['a member with an empty name', member({ name: '' }), 'spec.members[0].name'],
  ['a member with no role', member({ role: undefined }), 'spec.members[0].role'],
  ['a role that is not offered', member({ role: 'cluster-admin' }), 'spec.members[0].role'],
  ['a member of an unknown kind', member({ kind: 'Team' }), 'spec.members[0].kind'],
  ['a ServiceAccount', member({ kind: 'ServiceAccount', namespace: 'ci' })],
  ['a ServiceAccount with no namespace', member({ kind: 'ServiceAccount' })],
  ['a ServiceAccount by user name', member({ kind: 'ServiceAccount', namespace: 'a', name: 'a:b' }), 'spec.members[0]'],
  ['a User with a namespace', member({ namespace: 'ci' }), 'spec.members[0]'],
  ['an unknown isolation', t({ network: { isolation: 'Egress' } }), 'spec.network.isolation'],
  ['locked as a number', t({ network: { locked: 1 } }), 'spec.network.locked'],
  ['64 peers', t({ network: { isolation: 'Full', allowFrom: times(64, () => ({ namespace: 'a' })) } })],
  ['65 peers', t({ network: { allowFrom: times(65, () => ({ namespace: 'a' })) } }), 'spec.network.allowFrom'],
  ['an empty peer', peer({}), PEER],
  ['a peer by labels', peer({ namespaceSelector: { matchLabels: { a: 'b' } }, podSelector: {} })],
  ['pods of a namespace', peer({ namespace: 'a', podSelector: { matchLabels: { a: 'b' } } })],
  ['a namespace and a selector', peer({ namespace: 'a', namespaceSelector: {} }), PEER],
  ['a range and a selector', peer({ cidr: '192.0.2.0/24', podSelector: {} }), PEER],
  ['a range with an exception', peer({ cidr: '192.0.2.0/24', except: ['192.0.2.0/28'] })],
  ['an exception with no range', peer({ namespace: 'a', except: ['192.0.2.0/28'] }), PEER],
  ['In with no values', peer({ podSelector: { matchExpressions: [{ key: 'a', operator: 'In' }] } }), PEER],
  ['an object', t({ objects: [core('ConfigMap', 'a', {}, { data: { a: '$(NAMESPACE)' } })] })],
  ['a Secret among the objects', t({ objects: [core('Secret', 'a')] }), 'spec.objects[0]'],
  ['an object with a namespace', t({ objects: [core('ConfigMap', 'a', { namespace: 'b' })] }), 'spec.objects[0]'],
  ['an object with no name', t({ objects: [core('ConfigMap', undefined)] }), 'spec.objects[0].metadata.name'],
  ['an object named as our quota', t({ objects: [core('ResourceQuota', QUOTA_NAME)] }), 'spec.objects[0]'],
  ['a copy', t({ copies: [{ kind: 'ConfigMap', name: 'ca' }] })],
  ['a copy of another kind', t({ copies: [{ kind: 'Service', name: 'ca' }] }), 'spec.copies[0].kind'],
  ['a grace', t({ deletionGrace: '7d' })],
  ['no grace', t({ deletionGrace: '0s' })],
  ['a grace in weeks', t({ deletionGrace: '1w' }), 'spec.deletionGrace'],
  ['a class that gives Retain', c({ defaults: { deletionPolicy: 'Retain' } })],
  ['a class that gives Delete', c({ defaults: { deletionPolicy: 'Delete' } })],
  ['a class with a misspelt policy', c({ defaults: { deletionPolicy: 'Keep' } }), 'spec.defaults.deletionPolicy'],
  ['a grant', grant('a', 'a', { quota: { pods: 900 } })],
  ['a grant of nothing', grant('a', 'a'), 'spec'],
  ['a grant with no reason', grant('a', 'a', { quota: { pods: 9 }, reason: undefined }), 'spec.reason'],
  ['a grant with no end', grant('a', 'a', { quota: { pods: 9 }, expiresAt: undefined }), 'spec.expiresAt'],
  ['a grant of a role that is not offered', grant('a', 'a', { members: [user('a', 'root')] }), 'spec.members[0].role'],
  ['no limit on CPU', t({ cpu: 'unlimited' })],
  ['a namespace that may be created', t({ namespace: 'shop', createNamespace: true })],
  ['the namespace of the sources', t({ namespace: 'teamspace-shared' }), 'spec.namespace'],
  [
    "Kubernetes' own labels",
    labels({ 'app.kubernetes.io/part-of': 'a', 'pod-security.kubernetes.io/warn': 'baseline' }),
  ],
  ['a level that Pod Security has not', labels({ 'pod-security.kubernetes.io/warn': 'strict' }), LABELS],
  ['a peer of both sorts', peer({ namespace: 'a', cidr: '192.0.2.0/24' }), PEER],
  ...['192.0.2.7/32', '0.0.0.0/0', '2001:db8::/128', '2001:db8::/29', '::/0', 'fd00::8/125'].map((cidr): Row => [
    cidr,
    peer({ cidr }),
  ]),
  ...[
    '192.0.2.7/24',
    '::ffff:192.0.2.0/120',
    '::ffff:c000:200/120',
    '192.0.2.0/024',
    '192.0.02.0/24',
    '2001:db8::/28',
    'fd00::1/64',
  ].map((cidr): Row => [`the ambiguous ${cidr}`, peer({ cidr }), `${PEER}.cidr`]),
  ['an ambiguous exception', peer({ cidr: '192.0.2.0/24', except: ['192.0.2.7/28'] }), `${PEER}.except[0]`],
  ...['192.0.2.0', '192.0.2.0/33', '256.0.2.0/24', '2001:db8::/129', 'fe80::1%eth0/64', '192.0.2/24', ''].map(
    (cidr): Row => [`the range "${cidr}"`, peer({ cidr }), `${PEER}.cidr`],
  ),
  ['ports', peer({ namespace: 'a', ports: [1, ...times(63, () => 65535)], protocol: 'UDP' })],
  ...[[], [0], [65536], ['80'], times(65, () => 1)].map((ports): Row => [
    `ports ${JSON.stringify(ports).slice(0, 12)}`,
    peer({ namespace: 'a', ports }),
    `${PEER}.ports`,
  ]),
  ['an unknown protocol', peer({ namespace: 'a', protocol: 'ICMP' }), `${PEER}.protocol`],
  ['Pod Security', t({ podSecurity: 'restricted' })],
  ['an unknown Pod Security level', t({ podSecurity: 'strict' }), 'spec.podSecurity'],
  ['namespace labels', labels({ ...keys(62, long(63)), constructor: '', toString: 'x' })],
  ['65 namespace labels', labels(keys(65, 'x')), LABELS],
  ['a namespace label of 64', labels({ a: long(64) }), `${LABELS}.a`],
  ['a namespace label with an @', labels({ a: 'a@b' }), `${LABELS}.a`],
  ['a bad namespace label key', labels({ '-a': 'x' }), `${LABELS}["-a"]`],
  ['a reserved namespace label', labels({ 'pod-security.kubernetes.io/enforce': 'x' }), LABELS],
  ['an annotation of 4096', t({ namespaceMetadata: { annotations: { a: long(4096) } } })],
  ['63 annotations of 4096', annotations(63, long(4096))],
  ['64 annotations of 4096', annotations(64, long(4096)), ANNOTATIONS],
  ['16 annotations of 4096 wide characters', annotations(16, '😀'.repeat(4096)), ANNOTATIONS],
  ['16 annotations of 4096 <', annotations(16, '<'.repeat(4096))],
  ['17 annotations of 4096 <', annotations(17, '<'.repeat(4096)), ANNOTATIONS],
  ['17 annotations of 4096 control characters', annotations(17, '\x01'.repeat(4096)), ANNOTATIONS],
  ['51 annotations of 4096 quotes', annotations(51, '"'.repeat(4096)), ANNOTATIONS],
  ['256 members of 253', t({ members: times(256, () => user(long(253), 'view')) })],
  ['256 members of 253 &', t({ members: times(256, () => user('&'.repeat(253), 'view')) }), 'spec.members'],
  [
    'a ServiceAccount with two dots in a row',
    member({ kind: 'ServiceAccount', namespace: 'a', name: 'a..b' }),
    'spec.members[0]',
  ],
  ['a namespace label prefix of 253', labels({ [`${long(253)}/a`]: 'x' })],
  ['a namespace label prefix of 254', labels({ [`${long(254)}/a`]: 'x' }), LABELS],
  ['a quota key prefix of 254', t({ quota: { [`${long(254)}/a`]: 1 } }), 'spec.quota'],
  ['an annotation of 4097', t({ namespaceMetadata: { annotations: { a: long(4097) } } }), 'annotations.a'],
];

const spellings: Row[] = [
  ...['010', '0x10', '1e1', '4.0', '1_0', '+4', '!!int "4"'].map((pods): Row => [
    `typed ${pods}`,
    typed(`pods: ${pods}`),
  ]),
  ...['0755', '1e3', '1:30', '.inf'].map((pods): Row => [`typed ${pods}`, typed(`pods: ${pods}`), '']),
  ['typed on', typed('pods: 1\n  suspend: on')],
  ['an unquoted time', typed('pods: 1\n  expiresAt: 2999-03-01T00:00:00Z')],
  ['an unquoted no', typed('pods: 1\n  className: no'), 'spec.className'],
  ['a tagged number', typed('pods: 1\n  cpu: !!str 2')],
  ['a merge', typed('<<: {pods: 1}\n  cpu: "2"')],
];

const others: Row[] = [
  ['an empty class', c({})],
  ['a class with no spec', c(), 'spec is required'],
  ['a class name of 63 characters', teamClass(long(63), {})],
  ['a class name of 64 characters', teamClass(long(64), {}), 'metadata.name'],
  ['a class with a status', { ...c({}), status: {} }, 'status'],
  ['ceilings', c({ ceiling: { pods: 10, cpu: '4', 'requests.memory': '1Gi' }, defaults: { memory: '1Gi' } })],
  ['65 ceilings', c({ ceiling: keys(65, 1) }), 'spec.ceiling'],
  ['an unknown ceiling', c({ ceiling: { gpu: 1 } }), 'spec.ceiling.gpu'],
  ['a negative ceiling', c({ ceiling: { pods: -1 } }), 'spec.ceiling.pods'],
  ['pods among the defaults', c({ defaults: { pods: 1 } }), 'spec.defaults.pods'],
  ['a bad member of a class', c({ defaults: { members: [user('a', 'owner')] } }), 'spec.defaults.members[0].role'],
  ['the smallest app', w({})],
  ['an app with no namespace', webApp('a', undefined)],
  ['an app in a bad namespace', webApp('a', 'A_b'), 'metadata.namespace'],
  ['an app name of 63', webApp(long(63), 'default')],
  ...[long(64), '1a'].map((name): Row => [`the app ${name}`, webApp(name, 'default'), 'metadata.name']),
  ['an image of 512', w({ image: long(512) })],
  ...[undefined, '', 'a b', long(513)].map((image, i): Row => [`bad image ${i}`, w({ image }), 'spec.image']),
  ...[0, 1000].map((replicas): Row => [`${replicas} replicas`, w({ replicas, port: replicas ? 65535 : 1 })]),
  ...[-1, 1001].map((replicas): Row => [`${replicas} replicas`, w({ replicas }), 'spec.replicas']),
  ...[0, 65536].map((port): Row => [`port ${port}`, w({ port }), 'spec.port']),
  ['128 arguments', w({ command: [long(16_384)], args: times(128, () => '') })],
  ['129 arguments', w({ args: times(129, () => 'a') }), 'spec.args'],
  ['a word of 16385', w({ command: [long(16_385)] }), 'spec.command[0]'],
  ['a command as text', w({ command: 'sh' }), 'spec.command'],
  ['an argument that is a number', w({ args: [1] }), 'spec.args[0]'],
  ['config', w({ config: { 'app.conf': long(65_536), constructor: 'x', ['__proto__']: 'y', [long(253)]: '' } })],
  ['a config value of 65537', w({ config: { a: long(65_537) } }), 'spec.config.a'],
  ['16 config values of 64 KiB', config(16)],
  ['17 config values of 64 KiB', config(17), 'spec.config'],
  ['257 config keys', w({ config: Object.fromEntries(times(257, (i) => [`k${i}`, ''])) }), 'spec.config'],
  ...['.', '..a', 'a/b', long(254)].map((key): Row => [
    `the config key ${key}`,
    w({ config: { [key]: '' } }),
    'spec.config',
  ]),
  ['128 variables', w({ env: times(128, (i) => ({ name: `${long(250)}${i}`, value: long(1024) })) })],
  ['variables over 128 KiB', w({ env: times(5, (i) => ({ name: `A${i}`, value: long(32_768) })) }), 'spec.env'],
  ['a variable twice', w({ env: [{ name: 'A' }, { name: 'A' }] }), 'spec.env'],
  ['a variable named A=B', w({ env: [{ name: 'A=B' }] }), 'spec.env[0].name'],
  [
    'a value and a source',
    w({ env: [{ name: 'A', value: 'b', valueFrom: { secretKeyRef: { name: 'a', key: 'b' } } }] }),
    'spec.env[0]',
  ],
  ['no source', source({}), 'spec.env[0].valueFrom'],
  ['a Secret with no key', source({ secretKeyRef: { name: 'a' } }), 'secretKeyRef.key'],
  ["a pod's label", source({ fieldRef: { fieldPath: "metadata.labels['example.com/a']" } })],
  ['a field that no pod offers', source({ fieldRef: { fieldPath: 'spec.image' } }), 'fieldPath'],
  ...[1, '1Mi'].map((divisor): Row => [
    `the divisor ${divisor}`,
    source({ resourceFieldRef: { resource: 'limits.memory', divisor } }),
  ]),
  ...[2, '2Mi'].map((divisor): Row => [
    `the divisor ${divisor}`,
    source({ resourceFieldRef: { resource: 'limits.memory', divisor } }),
    'divisor',
  ]),
  [
    'two sources in one',
    w({ envFrom: [{ secretRef: { name: 'a' }, configMapRef: { name: 'a' } }] }),
    'spec.envFrom[0]',
  ],
  ['an account with its namespace', w({ serviceAccountName: 'other/a' }), 'spec.serviceAccountName'],
  ['a pull Secret as text', w({ imagePullSecrets: ['a'] }), 'spec.imagePullSecrets[0]'],
  ['a pull Secret twice', w({ imagePullSecrets: [{ name: 'a' }, { name: 'a' }] }), 'spec.imagePullSecrets'],
  ['resources', w({ resources: { requests: { cpu: '50m' }, limits: { memory: '1Gi' } } })],
  ['bad resources', w({ resources: { limits: { memory: '1gb' } } }), 'spec.resources.limits.memory'],
  ['a health path of 1024', w({ healthPath: `/${long(1023)}` })],
  ...['healthz', `/${long(1024)}`].map((healthPath, i): Row => [`bad path ${i}`, w({ healthPath }), 'spec.healthPath']),
];

const k = (spec?: object, name = 'a') => claim(name, 'default', spec);
const families: Row[] = [
  ['a child', t({ parent: 'b', inheritMembers: false })],
  ['a parent that is no name', t({ parent: 'B' }), 'spec.parent'],
  ['a budget', t({ budget: { pods: 60, 'requests.cpu': '24', 'count/jobs.batch': 0 } })],
  ['an unknown key in a budget', t({ budget: { gpu: 1 } }), 'spec.budget.gpu'],
  ['a negative budget', t({ budget: { pods: -1 } }), 'spec.budget.pods'],
  ['claims', t({ claims: { max: 10, maxTTL: '3d', className: 'c', defaults: { pods: 3, cpu: '500m' } } })],
  ['claims with no max', t({ claims: {} }), 'spec.claims.max'],
  ...['3', '3w', '-1h', '1.5h', '0h', ''].map((maxTTL): Row => [
    `a maxTTL of "${maxTTL}"`,
    t({ claims: { max: 1, maxTTL } }),
    'spec.claims.maxTTL',
  ]),
  ["a class's budget and claims", c({ defaults: { budget: { pods: 9 }, claims: { max: 1 } } })],
  ['a claim with no spec', k()],
  ['a full claim', k({ pods: 4, cpu: '1', memory: '1Gi', quota: { secrets: 3 }, ttl: '90m' })],
  ['a claim with members', k({ members: [] }), 'spec.members'],
  ['a claim of no pods', k({ pods: 0 }), 'spec.pods'],
  ['a claim whose name has the separator', k({}, 'a--b'), 'metadata.name'],
  ['a claim whose name leaves no room', k({}, long(56)), 'metadata.name'],
];

export const CORPUS: Case[] = [...envelope, ...teams, ...spellings, ...others, ...families].map(
  ([title, object, refusedAt]) => ({
    title: title.slice(0, 60),
    text: typeof object === 'string' ? object : JSON.stringify(object),
    refusedAt,
  }),
);
