/** The chart in `dist/`, with the `helm` on PATH. */
import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parse, parseAllDocuments } from 'yaml';
import { installationObjects } from '../../charts/installation.js';
import { recordedOptions } from '../../src/api/crd.js';
import { nameOfResource, usualResources } from '../../src/api/object-kinds.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { CLUSTER_ROLE, CONFIG_MAP, CRD, DEPLOYMENT, NAMESPACE, POLICY, ROLE, SECRET } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { core, team, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ install: false });
const CHART = 'dist/helm/teamspace';
const TEAM_CRD = 'teamspaces.platform.labhub.io';

/** It reaches only the test's cluster, and keeps its files there. */
function helm(args: string[], values?: object) {
  const { kubeconfig, directory } = cluster.local.plane;
  const env = { PATH: process.env.PATH, HOME: directory, KUBECONFIG: kubeconfig };
  return new Promise<string>((resolve, reject) => {
    const all = values ? [...args, '-f', '-'] : args;
    const child = execFile('helm', all, { env, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (error?.code === 'ENOENT') reject(new Error('These tests need helm 3.17 or later on PATH.'));
      else if (error) reject(new Error(stderr || stdout));
      else resolve(stdout);
    });
    child.stdin.on('error', () => undefined).end(values && JSON.stringify(values));
  });
}

const key = ({ kind, metadata }) => `${kind}/${metadata.namespace}/${metadata.name}`;
const byKey = (objects) => Object.fromEntries(objects.map((object) => [key(object), object]));
const documents = (text) => parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);
const rendered = async (values, ...flags) => documents(await helm(['template', 'any', CHART, ...flags], values));

describe('helm template', () => {
  test('gives what teamspace manifests gives', async () => {
    const flags =
      '-n 123 --image a/b:1 --max-pods 2000000 --roles view,true --max-grant 12h --copy-secrets --no-claims --storage-version v1beta1';
    const set = 'image=a/b:1,maxPods=2000000,maxGrant=12h,copySecrets=true,claims=false,storageVersion=v1beta1';
    for (const [ours, helms] of [
      [[], []],
      [flags.split(' '), ['--set', set, '--set-string', 'namespace=123,roles={view,true}']],
    ]) {
      const expected = documents((await teamspace(['manifests', ...ours])).stdout);
      expect(expected.length).toBeGreaterThan(30);
      expect(byKey(await rendered(undefined, ...helms))).toEqual(byKey(expected));
    }
  });

  const kinds = fc.constantFrom(
    ...usualResources().map(nameOfResource),
    ...['configmaps', 'roles.rbac.authorization.k8s.io', 'deployments.apps', 'namespaces', 'pods', 'events'],
    ...['widgets.example.com', 'secrets.example.com', 'teamspaces.platform.labhub.io', 'webapps.platform.labhub.io'],
  );
  const others = fc.record({
    namespace: fc.constantFrom('teamspace-system', 'teamspace-archive', 'ops', 'no'),
    maxPods: fc.integer({ min: 1 }),
    roles: fc.array(fc.constantFrom('admin', 'view', 'system:x', '1'), { minLength: 1 }),
    objectKinds: fc.array(kinds, { maxLength: 30, size: 'max' }),
    image: fc.constantFrom('a/b@sha256:0', '"#{{x}}'),
  });
  test.each(
    fc.sample(others, { seed: 1, numRuns: 16 }).map((options, bits) => {
      const [policies, webapps, claims, copySecrets] = [1, 2, 4, 8].map((bit) => (bits & bit) > 0);
      return [bits, { ...options, policies, webapps, claims, copySecrets }];
    }),
  )('gives what the charts give, for setting %i of the switches', async (_, options) => {
    expect(byKey(await rendered(options))).toEqual(byKey(installationObjects(options)));
  });

  test("puts the worker in the release's namespace, which is Helm's to create", async () => {
    const expected = installationObjects({ namespace: 'ops' }).filter(
      (object) => key(object) !== 'Namespace/undefined/ops',
    );
    expect(byKey(await rendered({}, '-n', 'ops'))).toEqual(byKey(expected));
    await expect(rendered({}, '-n', 'teamspace-shared')).rejects.toThrow('holds the sources of copies');
  });

  test.each([
    { maxPods: 0 },
    { maxPods: 1.5 },
    { maxPods: 2 ** 31 },
    { namespace: "a'b" },
    { image: 'a b' },
    { roles: [] },
    { roles: ["a'"] },
    { roles: ['teamspace-copies'] },
    { objectKinds: ['Secret'] },
    { objectKinds: ['secrets'] },
    { objectKinds: ['Widget'] },
    { objectKinds: ['*'] },
    { maxGrant: '1 week' },
  ])('refuses %j, as the charts do', async (values) => {
    expect(() => installationObjects(values)).toThrow();
    await expect(rendered(values)).rejects.toThrow(Object.keys(values)[0]);
  });

  test.each([{ maxpods: 1 }, { policies: null }, { claims: 'false' }, { metricLabels: ['a,b'] }])(
    'refuses %j',
    (values) => expect(rendered(values)).rejects.toThrow(Object.keys(values)[0]),
  );

  test('places the pods, and makes the objects for Prometheus', async () => {
    const pod = {
      nodeSelector: { 'example.com/pool': 'true' },
      tolerations: [{ key: 'system', operator: 'Exists' }],
      affinity: { nodeAffinity: {} },
      priorityClassName: 'high',
      imagePullSecrets: [{ name: 'registry' }],
    };
    const enabled = { enabled: true, labels: { release: 'prometheus' } };
    const resources = { limits: { memory: '1Gi' } };
    const values = { ...pod, replicas: 3, resources, podMonitor: enabled, prometheusRule: enabled };
    const objects = await rendered({ ...values, metricLabels: ['cost-center', 'example.com/owner'] });
    const [deployment, monitor, rule] = ['Deployment', 'PodMonitor', 'PrometheusRule'].map((name) =>
      objects.find(({ kind }) => kind === name),
    );
    const { metadata, spec } = deployment.spec.template;
    expect([deployment.spec.replicas, spec]).toMatchObject([3, { ...pod, containers: [{ resources }] }]);
    expect(spec.containers[0].args.slice(-2)).toEqual(['--metric-labels', 'cost-center,example.com/owner']);
    expect(monitor).toMatchObject({
      metadata: { namespace: 'teamspace-system', labels: enabled.labels },
      spec: {
        selector: { matchLabels: metadata.labels },
        podMetricsEndpoints: [{ port: spec.containers[0].ports[0].name }],
      },
    });
    const files = ['monitoring/recording-rules.yaml', 'monitoring/alerts.yaml'];
    expect(rule.spec.groups).toEqual(files.flatMap((file) => parse(readFileSync(file, 'utf8')).groups));
  });

  test('passes helm lint', async () => expect(await helm(['lint', '--strict', CHART])).toContain('0 chart(s) failed'));
});

/** The commands of a section of the guide, for the Helm that is installed. */
async function followGuide(heading: string, ...more: string[]) {
  const guide = readFileSync('docs/guides/install-with-helm.md', 'utf8');
  const [, command] = new RegExp(`^## ${heading}\\n[^]*?^helm ((?:.*\\\\\\n)*.*)`, 'm').exec(guide);
  const isThree = (await helm(['version', '--short'])).startsWith('v3');
  const words = command.split(/[\s\\]+/).filter((word) => !(isThree && word === '--server-side=false'));
  return helm([...words, ...more]);
}

const maxPods = async () =>
  (await cluster.admin.get(CRD, TEAM_CRD)).spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.pods
    .maximum;

async function workerStarts() {
  await cluster.must(['wait', '--for=condition=Established', 'crd', '--all']);
  await cluster.local.policiesInForce();
  cluster.workerKubeconfig = await cluster.local.workerKubeconfig();
  return cluster.spawnWorker();
}

/** Everything that users have stored, by identity. */
async function storedData() {
  const lists = [TEAMSPACE, WEBAPP, NAMESPACE, CONFIG_MAP, CRD].map((kind) => cluster.admin.list(kind));
  const objects = [...(await Promise.all(lists)).flat(), await cluster.admin.get(SECRET, 'source', 'teamspace-shared')];
  return objects
    .filter(({ metadata }) => metadata.name !== 'kube-root-ca.crt')
    .map((object) => [key(object), object.metadata.uid, object.metadata.deletionTimestamp]);
}

test('Helm takes over from dist/, upgrades the CRDs, and is uninstalled and installed again without a loss', async () => {
  await cluster.must(['apply', '-k', 'dist/']);
  expect(await cluster.kubectl(['diff', '-f', 'dist/'])).toMatchObject({ code: 0, stdout: '' });
  await cluster.local.plane.startControllerManager();
  const worker = await workerStarts();
  await cluster.readyTeam('earlier');
  await cluster.must(['delete', 'teamspace', 'earlier']);
  await cluster.gone(NAMESPACE, 'team-earlier');
  await cluster.readyTeam('kept');
  await cluster.admin.create(WEBAPP, webApp('shop', 'team-kept'));
  const { uid } = (await cluster.admin.get(DEPLOYMENT, 'teamspace', 'teamspace-system')).metadata;

  await followGuide('Take over an installation', '--set', 'copySecrets=true');
  await cluster.sees(DEPLOYMENT, 'teamspace', 'teamspace-system', {
    metadata: { uid },
    spec: { template: { spec: { containers: [{ image: 'example.com/teamspace:0.1.0' }] } } },
  });
  await cluster.admin.create(SECRET, core('Secret', 'source', { namespace: 'teamspace-shared' }));
  await cluster.sees(DEPLOYMENT, 'shop', 'team-kept');
  const before = await storedData();
  expect(before.map(([name]) => name)).toContainEqual(expect.stringMatching('^ConfigMap/teamspace-archive/'));

  await followGuide('Upgrade', '--set', 'maxPods=200,replicas=3');
  expect(await maxPods()).toBe(200);
  await eventually(() => cluster.editTeam('kept', { pods: 120 }));
  await cluster.reaches('kept');
  await followGuide('Upgrade', '--set', 'webapps=false,claims=false,copySecrets=false');
  // One that starts now has never had the rights.
  const restarted = await cluster.startWorker();
  for (const each of [worker, restarted])
    await eventually(async () => expect(await each.probe('/readyz')).toMatchObject({ status: 200 }));
  await restarted.stop();
  expect((await cluster.reconcile()).code).toBe(0);
  expect(await storedData()).toEqual(before);
  await cluster.sees(DEPLOYMENT, 'shop', 'team-kept');
  await followGuide('Upgrade', '--set', 'webapps=true,claims=true');

  // The fix that doctor names keeps the release's values.
  await cluster.remove(CLUSTER_ROLE, 'teamspace');
  const { findings } = JSON.parse((await cluster.cli(['doctor', '-o', 'json'])).stdout);
  const [program, ...args] = findings.find(({ check }) => check === 'permissions').fix.split(' ');
  expect(program).toBe('helm');
  await helm(args);
  await cluster.sees(CLUSTER_ROLE, 'teamspace', undefined);
  await cluster.sees(DEPLOYMENT, 'teamspace', 'teamspace-system', { spec: { replicas: 3 } });

  await followGuide('Uninstall');
  await worker.stop('SIGKILL');
  await cluster.gone(DEPLOYMENT, 'teamspace', 'teamspace-system');
  expect(await cluster.admin.get(CLUSTER_ROLE, 'teamspace')).toBeUndefined();
  expect(await storedData()).toEqual(before);
  expect((await cluster.kubectl(['delete', 'crd', TEAM_CRD])).stderr).toContain('teamspace uninstall');

  await followGuide('Install', '--set', 'maxPods=200');
  await workerStarts();
  await cluster.editTeam('kept', { pods: 121 });
  await cluster.reaches('kept');
  expect(await storedData()).toEqual(before);
  await followGuide('Uninstall');
  await cluster.started.pop().stop('SIGKILL');
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
  expect([await cluster.admin.list(CRD), await cluster.admin.list(POLICY)]).toEqual([[], []]);
  expect((await cluster.admin.get(NAMESPACE, 'team-kept')).metadata.deletionTimestamp).toBeUndefined();
}, 600_000);

test('Helm installs beside the namespaces that uninstall left, and keeps the options that an upgrade leaves out', async () => {
  const release = ['second', CHART, '-n', 'default'];
  const options = async () => recordedOptions(await cluster.admin.get(CRD, TEAM_CRD));
  await cluster.must(['apply', '-f', '-'], (await teamspace(['manifests', '-n', 'left', '--copy-secrets'])).stdout);
  const source = await cluster.admin.create(SECRET, core('Secret', 'left', { namespace: 'teamspace-shared' }));
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);

  const values = { namespace: 'left', maxPods: 200, roles: ['view', 'auditor'], copySecrets: true, maxGrant: '7d' };
  await helm(['install', ...release], { ...values, image: 'a/t:1' });
  expect(await cluster.admin.get(SECRET, 'left', 'teamspace-shared')).toEqual(source);
  const installed = await options();
  expect(installed).toMatchObject({ ...values, given: Object.keys(values) });

  // Any value makes Helm forget those of the release.
  await helm(['upgrade', ...release, '--set', 'replicas=1']);
  expect(await options()).toEqual(installed);
  const spec = { replicas: 1, template: { spec: { containers: [{ image: 'a/t:1' }] } } };
  await cluster.sees(DEPLOYMENT, 'teamspace', 'left', { spec });
  await cluster.sees(ROLE, 'teamspace', 'teamspace-shared');

  await helm(['upgrade', ...release, '--set', 'copySecrets=false,webapps=false']);
  expect(await options()).toEqual({
    ...installed,
    copySecrets: false,
    webapps: false,
    given: [...installed.given, 'webapps'],
  });
  expect(await cluster.cli(['install', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('helm upgrade second'),
  });
  expect((await cluster.cli(['doctor', '-n', 'left'])).stdout).toContain('$ teamspace uninstall --leftovers');
  expect((await cluster.cli(['uninstall', '--leftovers', '--yes'])).code).toBe(0);
  expect((await cluster.admin.list(CRD)).map(({ metadata }) => metadata.name).join()).toMatch(
    /^(teamspace[^,]+,?){5}$/,
  );

  // Helm changes the CRDs, and the command moves the objects.
  expect((await cluster.cli(['install', '--no-wait', '--storage-version', 'v1beta1'])).code).toBe(1);
  await helm(['upgrade', ...release, '--set', 'storageVersion=v1beta1']);
  expect((await cluster.cli(['doctor', '-n', 'left'])).stdout).toContain(
    '$ teamspace install --storage-version v1beta1',
  );
  expect((await cluster.cli(['install', '--no-wait', '--storage-version', 'v1beta1'])).code).toBe(0);
  expect((await cluster.admin.get(CRD, TEAM_CRD)).status.storedVersions).toEqual(['v1beta1']);

  await helm(['uninstall', 'second', '-n', 'default']);
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
});

test("an upgrade gives a CRD the next release's field, and uninstall finds a release in a namespace of its own", async () => {
  const older = join(cluster.directory(), 'chart');
  cpSync(CHART, older, { recursive: true });
  const crds = join(older, 'templates/crds.yaml');
  writeFileSync(crds, readFileSync(crds, 'utf8').replace(/ suspend:$/gm, ' paused:'));
  await helm(['install', 'own', older, '-n', 'ops', '--create-namespace']);
  await cluster.must(['wait', '--for=condition=Established', 'crd', '--all']);
  const create = () =>
    cluster.must(['create', '--dry-run=server', '--validate=strict', '-f', '-'], team('a', { suspend: true }));
  await expect(create()).rejects.toThrow('unknown field "spec.suspend"');
  await helm(['upgrade', 'own', CHART, '-n', 'ops']);
  await eventually(create);

  // Policies that were left behind would go on naming the worker's old account.
  const withoutPolicies = () => helm(['upgrade', 'own', CHART, '-n', 'ops', '--set', 'policies=false']);
  const refusal = await withoutPolicies().catch((error) => error.message);
  expect(refusal).toContain('Helm would leave them in force');
  await cluster.must(/kubectl (.*)/.exec(refusal)[1].split(' '));
  await withoutPolicies();
  expect(await cluster.admin.list(POLICY)).toEqual([]);

  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
  expect([await cluster.admin.list(CRD), await cluster.admin.list(DEPLOYMENT, { namespace: 'ops' })]).toEqual([[], []]);
});
