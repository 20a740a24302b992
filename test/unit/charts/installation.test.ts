import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { installationObjects } from '../../../charts/installation.js';
import { resolveOptions } from '../../../charts/options.js';
import { apiReference } from '../../../scripts/api-reference.js';
import { recordedOptions } from '../../../src/api/crd.js';
import { COPIES_NAME } from '../../../src/api/names.js';
import { teamspace } from '../../support/command.js';

const documents = (text) => parseAllDocuments(text).map((document) => document.toJS());
const ofKind = (kind, props?) => installationObjects(props).filter((object) => object.kind === kind);

test('dist/, the charts and `teamspace manifests` agree', async () => {
  const committed = readdirSync('dist')
    .filter((file) => file.endsWith('.yaml'))
    .flatMap((file) => documents(readFileSync(`dist/${file}`, 'utf8')));
  expect(committed).toEqual(installationObjects());
  expect(documents((await teamspace(['manifests'])).stdout)).toEqual(committed);
  expect((await teamspace(['manifests', '--systemd'])).stdout).toBe(readFileSync('dist/teamspace.service', 'utf8'));
});

test('the API reference is the one that the schema gives', async () => {
  expect(readFileSync('docs/reference/api.md', 'utf8')).toBe(await apiReference());
});

test('no rule has a wildcard, and the one role that touches Secrets is bound nowhere', () => {
  const roles = [...ofKind('ClusterRole'), ...ofKind('Role')].filter(({ metadata }) => metadata.name !== COPIES_NAME);
  const rules = roles.flatMap((role) => role.rules);
  expect(rules.length).toBeGreaterThan(10);
  expect(JSON.stringify(rules)).not.toMatch(/\*|secrets|impersonate/);
  const escalating = roles.filter((role) => JSON.stringify(role.rules).includes('escalate'));
  expect(escalating.map(({ kind, metadata }) => [kind, metadata.namespace])).toEqual([['Role', 'teamspace-members']]);
  expect(ofKind('ClusterRole').map(({ metadata }) => metadata.name)).toContain(COPIES_NAME);
  expect(JSON.stringify([rules, ofKind('ClusterRoleBinding'), ofKind('RoleBinding')])).not.toContain(COPIES_NAME);
});

test('with --copy-secrets, no right over Secrets holds across the cluster', () => {
  const props = { copySecrets: true };
  const holders = [...ofKind('ClusterRole', props), ...ofKind('Role', props)]
    .filter(({ rules }) => JSON.stringify(rules).includes('secrets'))
    .map(({ kind, metadata }) => [kind, metadata.namespace, metadata.name]);
  expect(holders).toEqual([
    ['ClusterRole', undefined, 'teamspace-copies'],
    ['Role', 'teamspace-shared', 'teamspace'],
  ]);
  expect(ofKind('ClusterRoleBinding', props).map(({ roleRef }) => roleRef.name)).toEqual(['teamspace']);
});

test.each(['Secret', 'secrets', 'Widget', '*', "a'.b"])('--object-kinds refuses %s', (kind) =>
  expect(() => installationObjects({ objectKinds: [kind] })).toThrow(/^--object-kinds: /),
);

test('every field has a description, every list and map in a spec a bound, and only cpu a default', () => {
  const fields = (schema, path) => [
    [path, schema],
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) =>
      name === 'metadata' ? [] : fields(field, `${path}.${name}`),
    ),
    ...[schema.items, schema.additionalProperties].flatMap((inner) => (inner ? fields(inner, `${path}[]`) : [])),
  ];
  const all = ofKind('CustomResourceDefinition').flatMap(({ spec }) =>
    fields(spec.versions[0].schema.openAPIV3Schema, spec.names.kind),
  );
  const paths = (matches) => all.filter(([path, schema]) => matches(schema, path)).map(([path]) => path);
  expect(paths((schema) => !schema.description)).toEqual([]);
  expect(
    paths(
      (s, path) => path.includes('.spec') && (s.items ?? s.additionalProperties) && !(s.maxItems ?? s.maxProperties),
    ),
  ).toEqual([]);
  expect(paths((schema) => 'default' in schema)).toEqual([
    'TeamSpace.spec.cpu',
    'WebApp.spec.port',
    'WebApp.spec.replicas',
  ]);
});

test('the options reach the CRD, the rights and the Deployment', async () => {
  const flags = [
    '--image',
    'example.com/t:1',
    '--namespace',
    'ops',
    '--max-pods',
    '200',
    '--roles',
    'view,auditor',
    '--no-policies',
    '--no-webapps',
    '--no-claims',
  ];
  const objects = documents((await teamspace(['manifests', ...flags])).stdout);
  const named = (kind) => objects.find((object) => object.kind === kind);
  const { pods, members } =
    named('CustomResourceDefinition').spec.versions[0].schema.openAPIV3Schema.properties.spec.properties;
  expect([pods.maximum, members.items.properties.role.enum]).toEqual([200, ['view', 'auditor']]);
  expect(named('ClusterRole').rules.find(({ verbs }) => verbs.includes('assign')).resourceNames).toEqual([
    'view',
    'auditor',
    'teamspace-requester',
  ]);
  expect(named('Deployment')).toMatchObject({
    metadata: { namespace: 'ops' },
    spec: { template: { spec: { containers: [{ image: 'example.com/t:1' }] } } },
  });
  expect(objects.map(({ kind, metadata }) => `${kind} ${metadata.name}`).join()).not.toMatch(/Admission|webapp|claim/);
  expect(named('ClusterRole').rules.find(({ resources }) => resources.includes('teamspaces')).verbs).not.toContain(
    'create',
  );
});

test("the worker's pods name no user, which OpenShift would refuse, and the image's is a number", () => {
  const { spec } = ofKind('Deployment')[0].spec.template;
  expect(spec.securityContext.runAsNonRoot).toBe(true);
  expect(JSON.stringify(spec)).not.toMatch(/runAsUser|runAsGroup|fsGroup|seLinuxOptions/);
  expect(readFileSync('Dockerfile', 'utf8')).toMatch(/^USER [1-9]\d*:\d+$/m);
});

test('the unit has no specifier but %S, since systemd before 251 lacks %d', () =>
  expect(readFileSync('dist/teamspace.service', 'utf8').match(/%./g)).toEqual(['%S']));

test.each([
  [['1', 'true', 'yes', 'on'], { policies: false, webapps: false, claims: false, copySecrets: true }],
  [['0\r', 'False', 'no', ' off'], { policies: true, webapps: true, claims: true, copySecrets: false }],
  [['', '1', '', ''], { policies: true, webapps: false, claims: true, copySecrets: false }],
])('the variables of the switches, set to %j, give %j', async (values, options) => {
  const names = ['NO_POLICIES', 'NO_WEBAPPS', 'NO_CLAIMS', 'COPY_SECRETS'];
  const env = Object.fromEntries(names.map((name, index) => [`TEAMSPACE_${name}`, values[index]]));
  const objects = documents((await teamspace(['manifests'], { env })).stdout);
  expect(recordedOptions(objects.find(({ kind }) => kind === 'CustomResourceDefinition'))).toMatchObject(options);
});

test.each([
  [[], {}, []],
  [['--image', 'a/b:1'], { TEAMSPACE_NO_CLAIMS: '' }, []],
  [['--max-pods', '50', '--webapps', '--no-copy-secrets'], {}, ['maxPods', 'copySecrets', 'webapps']],
  [['--policies'], { TEAMSPACE_ROLES: 'view', TEAMSPACE_NO_CLAIMS: '0' }, ['roles', 'policies', 'claims']],
])('with the flags %j and the variables %j, the CRD records as given %j', async (flags, env, given) => {
  const [crd] = documents((await teamspace(['manifests', ...flags], { env })).stdout);
  expect(recordedOptions(crd)).toMatchObject({
    given,
    policies: true,
    webapps: true,
    claims: true,
    copySecrets: false,
  });
});

test('a flag beats its variable', async () => {
  const env = { TEAMSPACE_NO_WEBAPPS: '1', TEAMSPACE_COPY_SECRETS: '1' };
  const [crd] = documents((await teamspace(['manifests', '--webapps', '--no-copy-secrets'], { env })).stdout);
  expect(recordedOptions(crd)).toMatchObject({ webapps: true, copySecrets: false });
});

test('what was given survives being resolved again', () => {
  const once = resolveOptions({ maxPods: 50, roles: undefined });
  expect([once.given, resolveOptions(once).given]).toEqual([['maxPods'], ['maxPods']]);
  expect(resolveOptions({ ...once, claims: false }).given).toEqual(['maxPods', 'claims']);
});

test.each(['COPY_SECRETS', 'NO_POLICIES', 'NO_WEBAPPS', 'NO_CLAIMS'])(
  'TEAMSPACE_%s=disabled is an error',
  async (name) => {
    const env = { [`TEAMSPACE_${name}`]: 'disabled' };
    expect(await teamspace(['manifests'], { env })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(`TEAMSPACE_${name} is "disabled". Set it to 1, true, yes, on .* 0, false, no, off`),
    });
    expect((await teamspace(['--version'], { env })).code).toBe(0);
  },
);
