import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { Annotation, Label } from '../../../src/api/names.js';
import { DEFAULT_OBJECT_KINDS } from '../../../src/api/object-kinds.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { validatorFor } from '../../../src/api/validate.js';
import { chooseNames } from '../../../src/commands/import/naming.js';
import { Causes } from '../../../src/commands/import/notes.js';
import { mergeSpec } from '../../../src/team/model/inherit.js';
import { declaredObjects } from '../../../src/team/objects/declared.js';
import { ObjectKinds } from '../../../src/team/objects/kinds.js';
import {
  binding,
  limitRange,
  OF_FLUX,
  OF_HELM,
  OF_TENANT,
  ownedBy,
  policy,
  quota,
  role,
} from '../../support/legacy.js';
import { core, team, user } from '../../support/objects.js';
import { described, namespace } from './import-support.js';

const validate = validatorFor(TEAMSPACE, DEFAULT_OPTIONS);
const WITH_RBAC = { ...DEFAULT_OPTIONS, objectKinds: [...DEFAULT_OBJECT_KINDS, 'Role', 'RoleBinding'] };
const old = (objects: object[], metadata?: object, options = WITH_RBAC) =>
  described(namespace('old', metadata), objects, options);
const pod = core('Pod', 'p', {}, { spec: { containers: [{ resources: { requests: { cpu: '6' } } }] } });
const both = (cpu: string) => ({ default: { cpu }, defaultRequest: { cpu } });
const causesOf = ({ notes }) =>
  Object.keys(Causes).filter((key) => notes.some(({ text }) => text === Causes[key].text));
const BARE = { namespace: 'old', createNamespace: true, deletionPolicy: 'Retain', pods: 50, cpu: 'unlimited' };

// Each row gives the whole spec beyond BARE, with objects by name, and every cause but the two that most rows have.
test.each([
  ['nothing', [pod], {}, []],
  ['no pods allowed', [quota('q', { pods: '0' })], { pods: 1, objects: ['q'] }, []],
  [
    'several quotas',
    [quota('a', { pods: '9', cpu: '2' }), quota('b', { pods: '200', 'requests.cpu': '1500m', secrets: '4' })],
    { pods: 9, cpu: '1500m', quota: { secrets: '4' } },
    ['defaults'],
  ],
  ['a scoped quota', [quota('q', { pods: '200' }, { scopes: ['BestEffort'] })], { objects: ['q'] }, []],
  ['use above the quota', [quota('q', { cpu: '1' }), pod], { cpu: '1' }, ['defaults', 'overQuota']],
  ['no room for a quota', [quota('q', { resourcequotas: '1' })], { quota: { resourcequotas: '1' } }, ['noRoom']],
  ['a quota on limits, and no defaults', [quota('q', { 'limits.memory': '3Gi' })], { objects: ['q'] }, []],
  [
    'that quota under our name',
    [quota('team-quota', { 'limits.memory': '3Gi' })],
    { quota: { 'limits.memory': '3Gi' } },
    ['defaults', 'overwritten'],
  ],
  [
    'a quota on limits, and defaults',
    [quota('q', { 'limits.cpu': '3' }), limitRange('l', both('1'))],
    { quota: { 'limits.cpu': '3' }, containerDefaults: { requests: { cpu: '1' }, limits: { cpu: '1' } } },
    [],
  ],
  [
    'a LimitRange with bounds',
    [quota('q', { cpu: '4' }), limitRange('l', { min: { cpu: '200m' }, ...both('250m') })],
    { cpu: '4', objects: ['l'] },
    [],
  ],
  [
    "a release's LimitRange",
    [quota('q', { cpu: '4' }), limitRange('l', both('250m'), OF_HELM)],
    { objects: ['q'] },
    ['kept'],
  ],
  ['defaults that clash', [limitRange('a', both('1')), limitRange('b', both('2'))], { objects: ['a', 'b'] }, ['clash']],
  ['a default for a device', [limitRange('l', { defaultRequest: { 'example.com/gpu': '0' } })], { objects: ['l'] }, []],
  [
    'bounds under our name',
    [limitRange('team-limits', { max: { cpu: '1' }, ...both('1') })],
    { objects: ['imported-team-limits'] },
    ['renamed', 'overwritten'],
  ],
  [
    'isolation that a TeamSpace left',
    [policy('team-isolation', {}, { labels: { [Label.team]: 'old' } }), policy('imported-team-isolation')],
    { objects: ['imported-imported-team-isolation', 'imported-team-isolation'] },
    ['renamed', 'overwritten'],
  ],
  [
    'a Role named edit',
    [role('edit', ['pods']), binding('b', 'Role/edit', ['User/ann'])],
    { objects: ['edit', 'b'] },
    [],
  ],
  ['a binding to no Role', [binding('b', 'Role/gone', ['User/ann'])], {}, ['roleMissing']],
  ['a binding to another ClusterRole', [binding('b', 'ClusterRole/root', ['User/ann'])], {}, ['role']],
  [
    'bound and unbound ServiceAccounts',
    [
      binding('b', 'ClusterRole/view', ['ServiceAccount/ci', 'ServiceAccount/default']),
      core('ServiceAccount', 'ci', {}, { imagePullSecrets: [{ name: 'registry' }] }),
      core('ServiceAccount', 'default'),
      core('ServiceAccount', 'other'),
    ],
    {
      members: ['ci', 'default'].map((name) => ({ kind: 'ServiceAccount', name, namespace: 'old', role: 'view' })),
      objects: ['ci'],
    },
    ['unbound', 'secrets'],
  ],
  [
    "Capsule's objects",
    [
      binding('capsule-0', 'ClusterRole/admin', ['User/ann'], OF_TENANT),
      binding('capsule-1', 'ClusterRole/capsule-namespace-deleter', ['User/ann'], OF_TENANT),
      quota('capsule-0', { pods: '7' }, {}, OF_TENANT),
      policy('capsule-0', {}, OF_TENANT),
    ],
    { pods: 7, members: [user('ann', 'admin')], objects: ['imported-capsule-0'] },
    ['capsuleRole', 'sharedQuota', 'succeeded'],
  ],
  [
    "a quota from Capsule's pool",
    [quota('capsule-pool-a', { pods: '7' }, {}, ownedBy('capsule.clastix.io/v1beta2', 'ResourcePool', 'a'))],
    { pods: 7 },
    [],
  ],
  [
    "HNC's quota, and what it propagates",
    [
      quota('hrq.hnc.x-k8s.io', { 'limits.cpu': '7' }),
      policy('p', {}, { labels: { 'hnc.x-k8s.io/inherited-from': 'root' } }),
    ],
    { objects: ['imported-hrq.hnc.x-k8s.io'] },
    ['propagated', 'sharedQuota', 'hierarchicalQuota', 'succeeded'],
  ],
  ['a default ServiceAccount', [core('ServiceAccount', 'default')], {}, []],
  [
    'a default ServiceAccount with a pull secret',
    [core('ServiceAccount', 'default', {}, { imagePullSecrets: [{ name: 'registry' }] })],
    {},
    ['unbound'],
  ],
  [
    "OpenShift's ServiceAccounts",
    ['default', 'builder', 'deployer'].map((name) =>
      core(
        'ServiceAccount',
        name,
        { annotations: { 'openshift.io/internal-registry-pull-secret-ref': `${name}-dockercfg-x7k2p` } },
        { imagePullSecrets: [{ name: `${name}-dockercfg-x7k2p` }] },
      ),
    ),
    {},
    ['kept'],
  ],
  [
    'a quota on requests of ephemeral storage',
    [quota('q', { 'requests.ephemeral-storage': '10Gi' })],
    { quota: { 'requests.ephemeral-storage': '10Gi' } },
    ['storageDefaults'],
  ],
  [
    'a quota on limits of ephemeral storage, under our name',
    [quota('team-quota', { 'limits.ephemeral-storage': '10Gi' })],
    { objects: ['imported-team-quota'] },
    ['renamed', 'overwritten'],
  ],
])('a namespace with %s', (_, objects, spec, causes) => {
  const result = old(objects);
  const names = result.manifest.spec.objects?.map(({ metadata }) => metadata.name);
  expect({ ...result.manifest.spec, objects: names }).toEqual({ ...BARE, ...spec });
  expect(causesOf(result).filter((key) => !['podCap', 'guarded'].includes(key))).toEqual(causes);
});

test.each([
  ['Grant oncall', binding('b', 'ClusterRole/admin', ['User/ann'], ownedBy('example.com/v1', 'Grant', 'oncall'))],
  ['Helm', policy('p', {}, OF_HELM)],
  ['OLM', role('r', ['pods'], { labels: { 'olm.owner': 'x' } })],
  ['Rancher', binding('b', 'ClusterRole/edit', ['User/u'], { labels: { 'cattle.io/creator': 'norman' } })],
  ['OpenShift', binding('system:image-pullers', 'ClusterRole/system:image-puller', ['Group/g'])],
  ['GKE', quota('gke-resource-quotas', { pods: '1500' })],
])('what %s keeps is left out, and is not offered for removal', (keeper, object) => {
  const { manifest, notes, cleanup } = old([object]);
  expect([manifest.spec, cleanup]).toEqual([BARE, undefined]);
  expect(notes).toContainEqual({ ...Causes.kept, item: `${object.kind} ${object.metadata.name} (${keeper})` });
});

test.each([
  ['ignores', { 'limits.example.com/gpu': '1' }, 'ignoredKey', 'kubectl delete -n old resourcequota/q', 'q'],
  ['enforces', { 'requests.storage': '512' }, 'refused', undefined, 'imported-q'],
])('a key that a TeamSpace cannot say, and Kubernetes %s, is left out alone', (_, odd, cause, cleanup, name) => {
  const item = expect.stringContaining(`${Object.keys(odd)} of ResourceQuota q`);
  const folded = old([quota('q', { pods: '9', secrets: '4', ...odd })]);
  expect([folded.manifest.spec, folded.cleanup]).toEqual([{ ...BARE, pods: 9, quota: { secrets: '4' } }, cleanup]);
  expect(folded.notes).toEqual([{ ...Causes[cause], item }]);
  const scopes = ['Terminating'];
  const scoped = old([quota('q', { pods: '9', ...odd }, { scopes })]);
  expect([scoped.manifest.spec.objects, scoped.cleanup]).toEqual([[quota(name, { pods: '9' }, { scopes })], undefined]);
});

const DETACH = { 'client.lifecycle.config.k8s.io/deletion': 'detach' };
const PART_OF = { 'applyset.kubernetes.io/part-of': 'applyset-x-v1' };

test.each([
  [
    /^Config Sync deletes .* pins client.lifecycle/,
    {
      ...PART_OF,
      'app.kubernetes.io/managed-by': 'configmanagement.gke.io',
      'configsync.gke.io/declared-version': 'v1',
    },
    { 'configmanagement.gke.io/managed': 'enabled', 'config.k8s.io/owning-inventory': 'root-sync' },
    DETACH,
  ],
  [/^kpt deletes/, {}, { 'config.k8s.io/owning-inventory': 'x' }, DETACH],
  [
    /^kapp deletes .* also put it there/,
    { 'kapp.k14s.io/app': '1' },
    { 'kapp.k14s.io/identity': 'x' },
    { 'kapp.k14s.io/delete-strategy': 'orphan' },
  ],
  [/^An ApplySet deletes .* remove the label applyset/, PART_OF, {}, undefined],
  [/^HNC deletes .* Remove the annotation/, {}, { 'hnc.x-k8s.io/subnamespace-of': 'root' }, undefined],
  [/^AKS deletes .* delete policy to Keep/, { 'kubernetes.azure.com/managedByArm': 'true' }, {}, undefined],
])('the warning %s comes with the pin, and none of the marks', (warning, labels, annotations, pin) => {
  const { manifest, notes } = old([policy('p', {}, { labels, annotations })], { labels, annotations });
  const dangers = notes.filter(({ weight }) => weight === 'danger').map(({ text }) => text);
  expect(dangers).toEqual([expect.stringMatching(warning)]);
  expect(manifest.spec.namespaceMetadata).toEqual(pin && { annotations: pin });
  expect(manifest.spec.objects[0].metadata).toEqual({ name: 'p', annotations: pin });
  expect(causesOf({ notes })).toContain(pin ? 'tracked' : 'held');
});

test("a platform's labels and annotations stay its own", () => {
  const [audit, warn] = ['audit', 'warn'].map((mode) => `pod-security.kubernetes.io/${mode}`);
  const manager = 'pod-security-admission-label-synchronization-controller';
  const { manifest, notes } = old([], {
    labels: {
      'openshift-pipelines.tekton.dev/namespace-reconcile-version': '1.14.3',
      'field.cattle.io/projectId': 'p-1',
      [audit]: 'baseline',
      [warn]: 'baseline',
    },
    annotations: {
      'cattle.io/status': '{}',
      'openshift.io/sa.scc.uid-range': '1000/10',
      'openshift.io/requester': 'a',
    },
    managedFields: [{ manager, fieldsV1: { 'f:metadata': { 'f:labels': { [`f:${audit}`]: {} } } } }],
  });
  expect(manifest.spec.namespaceMetadata).toEqual({
    labels: { [warn]: 'baseline' },
    annotations: { 'openshift.io/requester': 'a' },
  });
  expect(notes.filter(({ weight }) => weight === 'kept')).toHaveLength(5);
});

test.each([
  ['--max-pods 120', [quota('q', { pods: '120' })]],
  ['--max-pods 1000', [quota('q', { 'count/pods': '1k' })]],
  ['--max-pods 70', [quota('q', { pods: '70' }, {}, OF_HELM)]],
  ['--max-pods 120', Array(60).fill(pod)],
  ['ResourceQuota team-quota, which Helm keeps', [quota('team-quota', { pods: '5' }, {}, OF_HELM)]],
  [
    'RoleBinding team-edit, which cannot be carried',
    [binding('team-edit', 'ClusterRole/root', ['User/ann']), binding('b', 'ClusterRole/edit', ['User/bob'])],
  ],
])('what adoption would take away is refused, naming %s', (said, objects) => {
  expect(old(objects)).toMatchObject({ reason: expect.stringContaining(said) });
});

test('an object loses what the server and other tools wrote, and keeps text that looks like a variable', () => {
  const metadata = {
    uid: 'u',
    resourceVersion: '4',
    labels: { ...OF_FLUX.labels, tier: 'web' },
    annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{}', hint: 'in $(NAMESPACE)' },
  };
  expect(old([policy('p', {}, metadata)]).manifest.spec.objects[0].metadata).toEqual({
    name: 'p',
    labels: { tier: 'web' },
    annotations: { hint: 'in $$(NAMESPACE)', 'kustomize.toolkit.fluxcd.io/prune': 'disabled' },
  });
});

test("a ServiceAccount's generated Secrets are not pinned", () => {
  const generated = { name: 'ci-dockercfg-x7k2p' };
  const secrets = [generated, { name: 'ci-token-9fj3d' }, { name: 'git' }];
  const account = core('ServiceAccount', 'ci', {}, { secrets, imagePullSecrets: [generated, { name: 'registry' }] });
  expect(old([binding('b', 'ClusterRole/view', ['ServiceAccount/ci']), account]).manifest.spec.objects).toEqual([
    core('ServiceAccount', 'ci', {}, { secrets: [{ name: 'git' }], imagePullSecrets: [{ name: 'registry' }] }),
  ]);
});

test('a binding with more subjects than members can hold stays a binding', () => {
  const crowd = binding(
    'b',
    'ClusterRole/view',
    Array.from({ length: 257 }, (_, index) => `User/u${index}`),
  );
  expect(old([crowd])).toMatchObject({ manifest: { spec: { objects: [crowd] } }, cleanup: undefined });
  const lacking = old([crowd], {}, DEFAULT_OPTIONS);
  expect([lacking.manifest.spec, lacking.cleanup, causesOf(lacking)]).toEqual([BARE, undefined, ['kind', 'podCap']]);
});

test('a namespace that lost its TeamSpace keeps its lock and its protection, and needs no consent', () => {
  const labels = { [Label.team]: 'old', [Label.protected]: 'true', [Label.networkLocked]: 'true' };
  const { manifest, needsConsent } = old([], { labels });
  expect([manifest.spec, needsConsent]).toEqual([
    { ...BARE, deletionPolicy: 'Forbid', network: { locked: true } },
    false,
  ]);
});

test('consent is asked for until it is given', () => {
  expect([{}, { [Annotation.adopt]: 'old' }].map((annotations) => old([], { annotations }).needsConsent)).toEqual([
    true,
    false,
  ]);
});

test('whatever the namespace holds, the CRD and the worker accept the TeamSpace', () => {
  const key = fc.oneof(fc.constantFrom('constructor', 'k8s.io/a', 'a.io/b', Label.podSecurity), fc.string());
  const marks = fc.record({ labels: fc.dictionary(key, fc.string()), annotations: fc.dictionary(key, fc.string()) });
  const amounts = fc.dictionary(
    fc.constantFrom('pods', 'cpu', 'memory', 'requests.cpu', 'limits.cpu', 'count/pods', 'a.io/gpu', 'odd'),
    fc.constantFrom('0', '1', '500m', '40'),
  );
  const subjects = fc.array(fc.tuple(fc.constantFrom('User/', 'ServiceAccount/'), fc.stringMatching(/^[a-zA-Z:]+$/)));
  const objects = fc.array(
    fc.oneof(
      amounts.map((hard) => (name) => quota(name, hard)),
      fc.record({ default: amounts, defaultRequest: amounts }).map((item) => (name) => limitRange(name, item)),
      marks.map((metadata) => (name) => policy(name, {}, metadata)),
      subjects.map(
        (list) => (name) =>
          binding(
            name,
            'ClusterRole/edit',
            list.map((parts) => parts.join('')),
          ),
      ),
    ),
  );
  fc.assert(
    fc.property(objects, marks, (makers, metadata) => {
      const { manifest } = old(
        makers.map((make, index) => make(`o${index}`)),
        metadata,
      );
      expect(validate(manifest)).toEqual([]);
      const declared = declaredObjects(mergeSpec(manifest.spec), new ObjectKinds(WITH_RBAC));
      expect(declared.filter(({ notReady }) => notReady)).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test.each([
  [['shop', 'team-shop'], [], ['shop-2', 'shop']],
  [['shop'], [team('shop'), team('shop-2')], ['shop-3']],
  [['x'.repeat(63)], [], [`${'x'.repeat(52)}-2`]],
  [['default', 'kube-public', 'team--x'], [], [undefined, undefined, undefined]],
  [
    ['openshift', 'istio-system', 'billing-system', 'team-gke-x'],
    [],
    [undefined, undefined, 'billing-system', 'gke-x'],
  ],
  [['team-shop', 'old'], [team('shop', { namespace: 'old' })], [undefined, undefined]],
])('the names for %j', (names, teams, expected) => {
  const namings = chooseNames(
    names.map((name) => namespace(name)),
    teams,
    validate,
  );
  expect(namings.map(({ name }) => name)).toEqual(expected);
});
