/**
 * The largest and oddest input. We read and refuse it as kubectl and the API server do, and what they accept is applied,
 * reported, recorded and deleted, with its text unchanged.
 */
import { spawnSync } from 'node:child_process';
import { openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { yaml } from '../../src/cli/output.js';
import { CONFIG_MAP, CRD, DEPLOYMENT, NAMESPACE, ROLE_BINDING, SERVICE } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { useCluster } from '../support/cluster.js';
import { BUNDLE, teamspace } from '../support/command.js';
import { CORPUS } from '../support/corpus.js';
import { condition, core, HOLD, team, teamClass, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { AWKWARD_TEXT, SCALARS } from '../support/yaml-text.js';
import { parsed } from '../support/input.js';

const cluster = useCluster({ worker: [], controllerManager: false });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keyed = (texts, prefix = 'k') => Object.fromEntries(texts.map((text, index) => [prefix + index, text]));
const ODD = AWKWARD_TEXT.join('|') + times(0x100, (code) => String.fromCharCode(code)).join('') + '\ufffe';
const longMembers = (letter) => times(256, (index) => user(String(index).padEnd(253, letter), 'view'));

test('render and the API server accept and refuse the same objects', async () => {
  const folder = cluster.directory();
  const file = (index: number) => join(folder, `${index}.yaml`);
  // Both programs name the file in a refusal, so one run of each judges them all.
  CORPUS.forEach(({ text }, i) => writeFileSync(file(i), text));
  const [server, ours] = await Promise.all([
    cluster.kubectl(['create', '--dry-run=server', '--validate=strict', '-f', folder]),
    teamspace(['render', '-f', folder]),
  ]);
  const complaints = ours.stderr.split('\n').filter((line) => !line.includes('is also at'));
  const verdicts = (refuses: (path: string, refusedAt?: string) => boolean) =>
    CORPUS.map(({ title, refusedAt }, i) => `${title}: ${refuses(file(i), refusedAt) ? 'refused' : 'accepted'}`);
  const expected = verdicts((_, refusedAt) => refusedAt !== undefined);
  // Without policies, the CRDs lack the rules that only refuse new input.
  const refuses = (path, refusedAt) => server.stderr.includes(path) || (!cluster.local.hasPolicies && refusedAt);
  expect(verdicts(refuses)).toEqual(expected);
  expect(verdicts((path) => complaints.some((line) => line.startsWith(`${path}:`)))).toEqual(expected);
});

test('kubectl reads YAML as we do, and reads what we print with the same types', async () => {
  const head = yaml(team('a', {}));
  const throughKubectl = async (text: string) =>
    JSON.parse(await cluster.must(['create', '--dry-run=client', '--validate=false', '-o', 'json', '-f', '-'], text));
  const merges =
    'x: &x {p: 1, q: 1}\nmerges: [{<<: *x, q: 2}, {q: 2, <<: *x}, {<<: [{p: 3}, *x]}, {"<<": 1, on: 2, 010: 3}]';
  const text = `${head}scalars:\n${SCALARS.map(([scalar]) => `- ${scalar}\n`).join('')}${merges}`;
  expect(await throughKubectl(text)).toEqual(parsed(text).documents[0].value);

  const awkward = { ...team('a'), map: Object.fromEntries(AWKWARD_TEXT.map((value) => [value, [value, { value }]])) };
  expect(await throughKubectl(yaml(awkward))).toEqual(awkward);
  const data = Object.fromEntries(
    AWKWARD_TEXT.map((value, i) => [/^[-\w]{1,9}$/.test(value) ? value : `k${i}`, value]),
  );
  const stored = await cluster.must(
    ['create', '-o', 'json', '-f', '-'],
    yaml(core('ConfigMap', 'awkward', {}, { data })),
  );
  expect(JSON.parse(stored).data).toEqual(data);
});

test.each([
  [
    'odd',
    { namespaceMetadata: { annotations: { odd: ODD } }, members: [user('it\u0092s\u2028\x7f', 'edit')] },
    { note: ODD },
  ],
  [
    'long',
    { namespaceMetadata: { annotations: keyed(times(63, () => 'a'.repeat(4096))) }, members: longMembers('a') },
    {},
  ],
  [
    'escaped',
    { namespaceMetadata: { annotations: keyed(times(16, () => '<'.repeat(4096))) }, members: longMembers('b') },
    {},
  ],
  ['parted', {}, { note: '\x01😀'.repeat(10) + '\x01'.repeat(200_000) }],
])('a team with %s text', async (name, spec, annotations) => {
  await cluster.readyTeam(name, spec, { annotations });
  expect((await cluster.admin.get(NAMESPACE, `team-${name}`)).metadata.annotations).toMatchObject(
    spec.namespaceMetadata?.annotations ?? {},
  );
  const bindings = await cluster.admin.list(ROLE_BINDING, { namespace: `team-${name}` });
  const ofRoles = bindings.filter(({ roleRef }) => roleRef.name !== 'teamspace-requester');
  expect(ofRoles.flatMap(({ subjects }) => subjects.map((subject) => subject.name))).toEqual(
    spec.members?.map((member) => member.name) ?? [],
  );
  await cluster.remove(TEAMSPACE, name);
  await cluster.gone(TEAMSPACE, name);
  const record = JSON.parse((await cluster.cli(['archive', 'show', name])).stdout);
  expect([record.spec, record.annotations ?? {}]).toEqual([{ pods: 4, cpu: '1', ...spec }, annotations]);
});

test('a team and a class that are too large only together say so, in the status and in render', async () => {
  const annotations = (prefix) => ({
    namespaceMetadata: {
      annotations: keyed(
        times(40, () => 'a'.repeat(4096)),
        prefix,
      ),
    },
  });
  const items = [
    teamClass('wordy', { defaults: annotations('c') }),
    team('wordy', { className: 'wordy', ...annotations('t') }),
  ];
  await cluster.admin.create(TEAMSPACE_CLASS, items[0]);
  await cluster.admin.create(TEAMSPACE, items[1]);
  expect(condition(await cluster.reaches('wordy', 'InvalidSpec')).message).toContain('the limit is 255 KiB');
  const rendered = await teamspace(['render', '-f', '-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
  expect(rendered).toMatchObject({ code: 1, stderr: expect.stringContaining('the limit is 255 KiB') });
});

test('WebApps that are too large for the cache are served and repaired all the same, also after a restart', async () => {
  const namespace = 'team-apps';
  await cluster.readyTeam('apps');
  const config = { ...keyed(times(15, () => 'a'.repeat(65_536))), odd: ODD };
  const names = times(6, (index) => `app-${index}`);
  for (const name of names) await cluster.admin.create(WEBAPP, webApp(name, namespace, { config, args: [ODD] }));
  for (const name of names) await cluster.reaches(name, 'RollingOut', WEBAPP, namespace);
  expect((await cluster.admin.get(CONFIG_MAP, 'app-5', namespace)).data).toEqual(config);
  expect((await cluster.admin.get(DEPLOYMENT, 'app-5', namespace)).spec.template.spec.containers[0].args).toEqual([
    ODD,
  ]);
  await cluster.remove(CONFIG_MAP, 'app-5', namespace);
  await cluster.sees(CONFIG_MAP, 'app-5', namespace);

  await cluster.worker.stop();
  await cluster.remove(SERVICE, 'app-4', namespace);
  cluster.worker = await cluster.startWorker();
  cluster.started.pop();
  await cluster.sees(SERVICE, 'app-4', namespace);
});

test("a team's admin cannot hide a revocation behind large bindings that bear our label", async () => {
  const namespace = 'team-crowded';
  await cluster.readyTeam('crowded', { members: [user('stays', 'admin'), user('leaves', 'admin')] });
  for (const role of times(8, (index) => `a${index}`)) {
    const metadata = {
      namespace,
      labels: { 'platform.labhub.io/teamspace': 'crowded' },
      annotations: { a: 'a'.repeat(250_000) },
      finalizers: [HOLD],
    };
    const body = {
      apiVersion: ROLE_BINDING.apiVersion,
      roleRef: { kind: 'ClusterRole', name: role },
      subjects: [{ kind: 'User', name: 'x' }],
    };
    await cluster.admin.create(ROLE_BINDING, core('RoleBinding', `team-${role}`, metadata, body));
  }
  await cluster.editTeam('crowded', { members: [user('stays', 'admin')] });
  await eventually(async () => {
    const { subjects } = await cluster.admin.get(ROLE_BINDING, 'team-admin', namespace);
    expect([subjects.length, await roleOf(cluster, 'leaves', namespace)]).toEqual([1, 'none']);
  });
});

test('output that cannot be written gives one line', () => {
  const stdio = ['ignore', openSync('/dev/full', 'w'), 'pipe'];
  const { status, stderr } = spawnSync(process.execPath, [BUNDLE, 'render', '-f', 'examples/minimal.yaml'], {
    stdio,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([3, expect.stringMatching(/^error: cannot write the output: ENOSPC.*\n$/)]);
});

test('advice about an old CRD names teamspace install', async () => {
  const path = '/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/suspend';
  await cluster.edit(CRD, 'teamspaces.platform.labhub.io', [{ op: 'remove', path }]);
  const advice = /it lacks spec.suspend. Install this release first: teamspace install/;
  try {
    expect((await cluster.reconcile()).stderr).toMatch(advice);
    expect((await cluster.cli(['plan', '-f', 'examples/minimal.yaml'])).stderr).toMatch(advice);
    await cluster.worker.logged(advice);
  } finally {
    await cluster.install();
  }
});

test('render takes 10,000 teams in one file', async () => {
  const input = yaml(...Array.from({ length: 10_000 }, (_, i) => team(`t${i}`)));
  const { code, stdout } = await teamspace(['render', '-f', '-', '-o', 'json'], { input });
  expect([code, JSON.parse(stdout).items.length]).toEqual([0, 30_000]);
});
