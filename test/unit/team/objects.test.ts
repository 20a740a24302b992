import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { DEFAULT_OBJECT_KINDS } from '../../../src/api/object-kinds.js';
import { narrowed } from '../../../src/team/access/allowed.js';
import { mergeSpec } from '../../../src/team/model/inherit.js';
import { escaped, localized, withVariables } from '../../../src/team/model/localize.js';
import { declaredObjects } from '../../../src/team/objects/declared.js';
import { ObjectKinds } from '../../../src/team/objects/kinds.js';
import { isReplaceable } from '../../../src/team/objects/lifetime.js';
import { withMark } from '../../../src/team/objects/marks.js';
import { withForeignPullSecrets } from '../../../src/team/objects/pull-secrets.js';
import { binding, configMap, networkPolicy, role, widget } from '../../support/manifests.js';
import { core, team } from '../../support/objects.js';

const child = team('dev', { parent: 'shop', namespace: 'shop-dev' });

test.each([
  ['$(TEAMSPACE) $(NAMESPACE) $(PARENT)', child, 'dev shop-dev shop'],
  ['$(TEAMSPACE) $(NAMESPACE) $(PARENT)', team('solo'), 'solo team-solo solo'],
  ['$$(PARENT) $$$(PARENT)', child, '$(PARENT) $$(PARENT)'],
  ['$(HOME) $$(date) ${PARENT} $(parent) $&', child, '$(HOME) $$(date) ${PARENT} $(parent) $&'],
])('the text %s is filled in', (text, subject, expected) =>
  expect(withVariables([configMap('a', { key: text })], subject)[0].data).toEqual({ key: expected }),
);

test('any text comes back whole from its escaped form', () => {
  const text = fc.array(fc.constantFrom('$', '(', ')', '$(PARENT)', 'NAMESPACE', ' ')).map((parts) => parts.join(''));
  const property = fc.property(text, (key) => {
    const object = configMap('a', { key });
    expect(withVariables([escaped(object)], child)).toEqual([object]);
  });
  fc.assert(property, { seed: 11, numRuns: 300 });
});

test("the nearest object of a kind and name wins, and inheritMembers: false leaves out the parent's bindings", () => {
  const layer = (from) => [configMap('same', { from }), configMap(from), binding(from, 'view', ['a'], 'ClusterRole')];
  const spec = { pods: 1, inheritMembers: false, objects: [configMap('same', { from: 'team' })] };
  const merged = mergeSpec(spec, { defaults: { objects: layer('class') } }, team('p', { objects: layer('parent') }));
  const { objects, parentObjects, classObjects } = localized(merged, child);
  expect(objects[0].data).toEqual({ from: 'team' });
  expect([...parentObjects, ...classObjects].map(({ kind, metadata }) => `${kind} ${metadata.name}`)).toEqual([
    'ConfigMap parent',
    'ConfigMap class',
    'RoleBinding class',
  ]);
});

const objectKinds = [...DEFAULT_OBJECT_KINDS, 'Role', 'RoleBinding', 'widgets.example.com'];
const kinds = new ObjectKinds({ ...DEFAULT_OPTIONS, objectKinds, served: [] });

test.each([
  [{ objects: [core('Service', 'a')] }, 'KindNotAllowed', '--object-kinds'],
  [{ objects: [widget('a', {})] }, 'KindNotServed', 'example.com/v1'],
  [{ objects: [{ ...networkPolicy('a'), apiVersion: 'networking.k8s.io/v2' }] }, 'KindNotServed', 'apiVersion'],
  [{ copies: [{ kind: 'Secret', name: 'a' }] }, 'KindNotAllowed', '--copy-secrets'],
  [{ objects: [configMap('a'), configMap('a')] }, 'ObjectConflict', 'twice'],
  [{ objects: [configMap('a')], copies: [{ kind: 'ConfigMap', name: 'a' }] }, 'ObjectConflict', 'twice'],
  [{ objects: [configMap('kube-root-ca.crt')] }, 'InvalidSpec', 'would undo it'],
  [{ objects: [configMap('Capital')] }, 'InvalidSpec', 'metadata.name'],
  [{ objects: [configMap('a', { port: 80 })] }, 'InvalidSpec', 'data.port'],
  [{ objects: [configMap('a', {}, { labels: { 'platform.labhub.io/x': 'y' } })] }, 'InvalidSpec', 'reserved'],
  [{ objects: [networkPolicy('team-isolation')] }, 'InvalidSpec', 'choose another'],
  [{ objects: [binding('team-edit', 'view', [], 'ClusterRole')] }, 'InvalidSpec', 'choose another'],
  [{ objects: [binding('teamspace-copies', 'view', [], 'ClusterRole')] }, 'InvalidSpec', 'choose another'],
  [{ objects: [binding('a', 'cluster-admin', [], 'ClusterRole')] }, 'InvalidSpec', '--roles'],
  [{ objects: [binding('a', 'undeclared', [])] }, 'InvalidSpec', 'roleRef.name'],
])('%j is refused with %s', (effective, reason, text) =>
  expect(declaredObjects(effective, kinds).at(-1).notReady).toMatchObject({
    reason,
    message: expect.stringContaining(text),
  }),
);

test('a narrowed Role allows exactly what both the old and the new one do', () => {
  const some = (...values) => fc.subarray(values, { minLength: 1 });
  const rules = fc.array(
    fc.record({
      apiGroups: some('', 'apps', '*'),
      resources: some('pods', 'secrets', '*'),
      verbs: some('get', 'list', '*'),
      resourceNames: fc.option(some('x', 'y'), { nil: undefined }),
    }),
    { maxLength: 3 },
  );
  const request = fc.tuple(
    ...[
      ['', 'apps', 'batch'],
      ['pods', 'secrets', 'jobs'],
      ['get', 'list', 'delete'],
      ['x', 'y', 'z'],
    ].map((values) => fc.constantFrom(...values)),
  );
  const allows = (list, asked) =>
    list.some(({ apiGroups, resources, verbs, resourceNames = ['*'] }) =>
      [apiGroups, resources, verbs, resourceNames].every((given, i) => given.includes('*') || given.includes(asked[i])),
    );
  const property = fc.property(rules, rules, request, (had, wanted, asked) => {
    const left = narrowed({ ...role('r', []), rules: had }, { objects: [{ ...role('r', []), rules: wanted }] });
    expect(allows(left.rules, asked)).toBe(allows(had, asked) && allows(wanted, asked));
  });
  fc.assert(property, { seed: 11, numRuns: 1000 });
});

test.each([
  ['keeps those who stay', [binding('b', 'r', ['ann', 'new'])], ['ann']],
  ['goes with its role', [binding('b', 'other', ['ann'])], undefined],
  ['goes when it leaves the spec', [], undefined],
  ['stays while the list is malformed', [{ ...binding('b', 'r', []), subjects: 'ann' }], ['ann', 'bob']],
])('a narrowed RoleBinding %s', (_, objects, names) =>
  expect(narrowed(binding('b', 'r', ['ann', 'bob']), { objects })?.subjects.map(({ name }) => name)).toEqual(names),
);

const apps = (kind, spec?, metadata?) => ({ ...core(kind, 'a', metadata, { spec }), apiVersion: 'apps/v1' });

test.each([
  [apps('Deployment'), 'Created', true],
  [apps('Deployment'), 'Adopted', false],
  [apps('Deployment', {}, { annotations: { 'platform.labhub.io/prune': 'false' } }), 'Created', false],
  [apps('StatefulSet'), 'Created', true],
  [apps('StatefulSet', { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } }), 'Created', false],
  [core('Service', 'a'), 'Created', true],
  [core('Service', 'a', {}, { spec: { type: 'LoadBalancer' } }), 'Created', false],
  [core('PersistentVolumeClaim', 'a'), 'Created', false],
  [widget('a', {}), 'Created', false],
])('%j, %s, may be replaced: %p', (object, origin, expected) =>
  expect(isReplaceable(withMark(object, origin))).toBe(expected),
);

test.each([
  ['teamspace', ['new']],
  ['openshift', ['old', 'new']],
])('with no note of its own pull secrets, a list that %s wrote becomes %j', (manager, expected) => {
  const account = (name, metadata?) => core('ServiceAccount', 'a', metadata, { imagePullSecrets: [{ name }] });
  const managedFields = [{ manager, fieldsV1: { 'f:imagePullSecrets': {} } }];
  const live = withMark(account('old', { managedFields }), 'Created');
  expect(withForeignPullSecrets(account('new'), live).imagePullSecrets.map(({ name }) => name)).toEqual(expected);
});
