import { beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { installationObjects } from '../../charts/installation.js';
import { Label, PolicyName } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { CLUSTER_ROLE, CRD, LEASE, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { core, HOLD, inSeconds, team, teamClass, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ install: false });
const apply = (...items: object[]) => cluster.must(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
const binding = (name: string, namespace: string, kind: string, role: string, ...subjects: object[]) => ({
  apiVersion: 'rbac.authorization.k8s.io/v1',
  kind: 'RoleBinding',
  metadata: { name, namespace },
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind, name: role },
  subjects,
});

async function doctor(flags: string[] = [], kubeconfig = cluster.local.plane.kubeconfig) {
  const { code, stdout } = await teamspace(['doctor', '-o', 'json', '--kubeconfig', kubeconfig, ...flags]);
  const { findings } = JSON.parse(stdout);
  const lines = findings.map(({ verdict, check, message, fix }) => `${verdict} ${check}: ${message} $ ${fix ?? ''}`);
  return { code, findings, text: lines.join('\n') };
}

/** What the commands said on the way to a whole installation, since a cluster is at each stage only once. */
let stages;

beforeAll(async () => {
  const [empty, verify, list] = await Promise.all([
    doctor(),
    cluster.cli(['verify', 'a', '--deleted']),
    cluster.cli(['list']),
  ]);

  const props = { webapps: false, policies: cluster.local.hasPolicies };
  await apply(...installationObjects(props).filter(({ kind }) => kind === CRD.kind));
  cluster.workerKubeconfig = cluster.local.plane.kubeconfig;
  const first = cluster.launch();
  await first.logged(/^reconciling teamspaces/);
  const crdsAlone = await doctor();
  await first.stop();

  await cluster.install();
  await cluster.local.plane.startControllerManager();
  const second = cluster.launch();
  await second.logged(/^reconciling teamspaces/);
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('standard', {}));
  await cluster.readyTeam('classed', { cpu: '500m', memory: '1Gi', className: 'standard' });
  await cluster.readyTeam('staffed', { members: [user('ann', 'edit')] }, { finalizers: [HOLD] });
  const whole = await cluster.cli(['doctor']);
  // Killed, so that the Lease keeps its holder.
  await second.stop('SIGKILL');
  stages = { empty, verify, list, crdsAlone, whole };
});

describe('doctor', () => {
  test('on an empty cluster, says what to install', () => {
    const { code, text } = stages.empty;
    expect(code).toBe(1);
    expect(text).toMatch(/fail crds: The CRD teamspaces\S+ is not installed. \$ teamspace install/);
    expect(text).toMatch(/fail leader: There is no live leader.*\$ teamspace run/);
    expect([stages.verify.code, stages.list.code]).toEqual([3, 3]);
  });

  test("passes the CRDs alone, without WebApp, with a worker on an administrator's kubeconfig", () => {
    const { code, text } = stages.crdsAlone;
    expect(text).toMatch(/note crds: WebApp[^]*note permissions: .*has all[^]*note policies[^]*pass leader/);
    expect(code).toBe(0);
  });

  test('passes a whole installation', () => {
    expect(stages.whole).toMatchObject({ code: 0, stdout: expect.stringContaining('pass: nothing is wrong.') });
  });

  test('is unknown about what it may not read, or in the wrong namespace', async () => {
    await cluster.must(['create', 'serviceaccount', 'stranger', '-n', 'default']);
    const token = await cluster.local.token('stranger', 'default');
    const { code, text } = await doctor([], await cluster.local.writeKubeconfig({ token }));
    expect({ code, text }).toEqual({ code: 3, text: expect.not.stringMatching(/^(pass|fail)/m) });
    expect((await doctor(['--namespace', 'other'])).text).toContain('$ teamspace doctor --namespace teamspace-system');
  });

  test('counts the stalled teams by reason in its last line', async () => {
    const lost = ['a', 'b', 'c'].map((letter) => team(`lost-${letter}`, { className: 'none' }));
    await cluster.launch().logged(/^reconciling teamspaces/);
    await apply(...lost, team('lost-d', { namespace: 'none' }));
    for (const { metadata } of lost) await cluster.reaches(metadata.name, 'ClassNotFound');
    await cluster.reaches('lost-d', 'NamespaceNotFound');
    const total = (await cluster.admin.list(TEAMSPACE)).length;
    const { stdout } = await cluster.cli(['doctor']);
    await cluster.must(['delete', 'teamspace', 'lost-a', 'lost-b', 'lost-c', 'lost-d']);
    expect(stdout.trimEnd().split('\n').at(-1)).toBe(
      `pass: the installation is sound. 4 of ${total} teams are stalled: 3 ClassNotFound, 1 NamespaceNotFound.`,
    );
  });

  test.each([
    [-3600, /fail clock: .* is 3\d+ s behind/],
    [90, /fail clock: .* is \d+ s ahead of/],
    [-30, /pass clock/],
  ])('takes a leader whose clock is %i s off for live, and judges the clock', async (offset, finding) => {
    const lease = { name: 'teamspace', namespace: 'teamspace-system' };
    const renew = () => {
      const renewTime = inSeconds(offset).replace('Z', '000Z');
      return cluster.edit(LEASE, lease, { spec: { holderIdentity: 'other', leaseDurationSeconds: 15, renewTime } });
    };
    await renew();
    let text: string | undefined;
    const diagnosis = doctor().then((result) => (text = result.text));
    await eventually(async () => expect([await renew(), text]).not.toContain(undefined), 60_000);
    expect(await diagnosis).toMatch(/pass leader: other holds/);
    expect(text).toMatch(finding);
  });

  test('fails while a namespace is left open to the node', async () => {
    const mark = (labels) => cluster.edit(NAMESPACE, 'team-classed', { metadata: { labels } });
    const finding = /fail node-access: Namespace team-classed .* Set podSecurity on TeamSpace classed/;
    await cluster.edit(
      LEASE,
      { name: 'teamspace', namespace: 'teamspace-system' },
      { spec: { leaseDurationSeconds: 1 } },
    );
    await mark({ [Label.nodeAccess]: 'Warn' });
    const open = await doctor();
    await mark({ [Label.podSecurity]: 'privileged' });
    const decided = await doctor();
    await mark({ [Label.nodeAccess]: 'Deny', [Label.podSecurity]: null });
    // Without the policies nothing is refused, whatever the mark says.
    expect([open, decided].map(({ text }) => finding.test(text))).toEqual([cluster.local.hasPolicies, false]);
  });

  test('finds each fault, with its fix', async () => {
    await cluster.provision(
      team('behind', { members: [user('ann', 'edit')] }),
      team('stuck', {}, { finalizers: [HOLD] }),
    );
    const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
    rules.find(({ resources }) => resources[0] === 'resourcequotas').verbs = ['get', 'list', 'watch', 'create'];
    await cluster.edit(CLUSTER_ROLE, 'teamspace', { rules });
    const version = '/spec/versions/0';
    await cluster.edit(CRD, 'webapps.platform.labhub.io', [{ op: 'remove', path: `${version}/subresources` }]);
    await cluster.edit(CRD, 'teamspaceclasses.platform.labhub.io', [
      { op: 'remove', path: `${version}/schema/openAPIV3Schema/properties/spec/properties/ceiling` },
    ]);
    // The dead leader's clock ran ahead.
    const spec = { leaseDurationSeconds: 1, renewTime: '2999-01-01T00:00:00.000000Z' };
    await cluster.edit(LEASE, { name: 'teamspace', namespace: 'teamspace-system' }, { spec });
    await cluster.editTeam('behind', { pods: 7 });
    await cluster.remove(TEAMSPACE, 'stuck');
    await apply(
      core('Namespace', 'lost', { labels: { 'platform.labhub.io/teamspace': 'found' } }),
      binding("eve's; key", 'team-behind', 'ClusterRole', 'admin', { kind: 'User', name: 'eve' }),
    );
    const { hasPolicies } = cluster.local;
    if (hasPolicies) await cluster.must(['delete', 'validatingadmissionpolicybinding', PolicyName.forbid]);

    const { code, text } = await doctor();
    expect(code).toBe(1);
    for (const finding of [
      /fail crds: The CRD webapps\S+ has no status subresource. \$ teamspace install/,
      /fail crds: .* lacks spec.ceiling. \$ teamspace install/,
      /fail permissions: The worker may not patch, delete resourcequotas. \$ teamspace install/,
      hasPolicies
        ? /fail policies: \w+Binding teamspace-forbid-deletion is missing. \$ teamspace install/
        : /note policies/,
      /fail leader: .* did not renew .* \$ teamspace run/,
      /fail generations: TeamSpace behind is at generation 2, and the worker has applied 1. \$ teamspace run/,
      /fail deletions: TeamSpace stuck .* waits for the worker/,
      /fail deletions: .* finalizer example.com\/hold.* \$ kubectl patch teamspace\/stuck/,
      /fail namespaces: Namespace lost .* \$ teamspace import lost/,
      /note access: .* ClusterRole admin to User eve.* \$ kubectl delete 'rolebinding\/eve'\\''s; key' -n team-behind/,
    ])
      expect(text).toMatch(finding);
    expect(text).not.toContain('User ann');
    await cluster.install();
  });
});

describe('list', () => {
  const names = async (...flags: string[]) =>
    JSON.parse((await cluster.cli(['list', '-o', 'json', ...flags])).stdout).teams.map(({ name }) => name);

  beforeAll(async () => {
    await cluster.dropTeams();
    await cluster.provision(
      team('a', { cpu: '500m', memory: '1Gi', className: 'standard' }, { labels: { tier: 'gold' } }),
      team('b', { pods: 6 }),
      team('held', {}, { finalizers: [HOLD] }),
    );
    await cluster.editTeam('b', { pods: 7 });
    await cluster.remove(TEAMSPACE, 'held');
    const resources = { requests: { cpu: '250m', memory: '64Mi' } };
    const spec = { containers: [{ name: 'main', image: 'localhost/none', resources }] };
    for (const namespace of ['team-a', 'team-b', 'team-held'])
      await cluster.sees(RESOURCE_QUOTA, 'team-quota', namespace, { status: { used: { pods: '0' } } });
    await eventually(() => apply(core('Pod', 'one', { namespace: 'team-b' }, { spec })));
  });

  test('shows live use against quota, with totals, while the worker is down', async () => {
    const { stdout } = await cluster.cli(['list']);
    expect(stdout).toMatch(/^a +team-a +standard +True +Applied +0\/4 +0\/500m +0\/1Gi /m);
    expect(stdout).toMatch(/^b +team-b +- +False +Pending +1\/6 +250m\/1 +- /m);
    expect(stdout).toMatch(/^TOTAL +1\/3 +1\/14 +250m\/2\.5 +0\/1Gi$/m);
    expect((await cluster.cli(['list', '-o', 'csv'])).stdout).toContain(
      '\nb,team-b,,false,Pending,1,6,0.25,1,,,,Delete,',
    );
    expect(parse((await cluster.cli(['list', '-o', 'yaml'])).stdout).totals.hard.pods).toBe('14');
  });

  test('filters and sorts', async () => {
    const flags = [['-l', 'tier=gold'], ['--class', 'standard'], ['--not-ready'], ['--sort-by', 'cpu']];
    const listed = await Promise.all(flags.map((each) => names(...each)));
    expect(listed).toEqual([['a'], ['a'], ['b', 'held'], ['b', 'a', 'held']]);
    expect((await cluster.cli(['list', '-l', 'a b c'])).code).toBe(2);
    expect((await cluster.cli(['list', '--class', 'none'])).stderr).toBe('No TeamSpace matches.\n');
  });

  test("finds teams by their namespace's labels and by who has access, and verify takes them all", async () => {
    await cluster.must('label namespace team-a team-b cost-center=4711'.split(' '));
    await cluster.must('-n team-b create rolebinding own --clusterrole=view --user=kim'.split(' '));
    const [both, member, groups, all, one, none] = await Promise.all([
      names('-l', 'cost-center=4711,tier!=gold'),
      cluster.cli(['list', '--member', 'User:kim']),
      cluster.cli(['list', '--group-by', 'label:cost-center']),
      cluster.cli(['verify', '--all']),
      cluster.cli(['verify', '-l', 'cost-center=4711,tier', '--timeout', '30s', '-o', 'json']),
      cluster.cli(['verify', '-l', 'nobody']),
    ]);
    expect(both).toEqual(['b']);
    expect(member.stdout).toMatch(/ACCESS\nb .* view by own\nTOTAL/);
    expect(groups.stdout).toMatch(/^4711 +1\/2 +1\/10 /m);
    expect(all).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/^fail +b +generation: [^]* of 3 TeamSpaces/m),
    });
    expect(JSON.parse(one.stdout)).toMatchObject({ verdict: 'pass', results: [{ target: { name: 'a' } }] });
    expect(none.code).toBe(3);
  });

  test('--member finds an account by each of its names, and access outside the teams', async () => {
    for (const command of [
      'create namespace left-behind',
      '-n left-behind create rolebinding old --clusterrole=edit --serviceaccount=ci:robot',
      '-n team-a create rolebinding as-user --clusterrole=view --user=system:serviceaccount:ci:robot',
      '-n team-b create rolebinding as-group --clusterrole=view --group=system:serviceaccounts:ci',
      'create clusterrolebinding everywhere --clusterrole=view --group=robots',
      'create clusterrole auditor --verb=list --resource=teamspaces,rolebindings',
      'create clusterrolebinding auditor --clusterrole=auditor --user=auditor',
    ])
      await cluster.must(command.split(' '));
    const list = ['list', '--member', 'ServiceAccount:ci/robot', '--member', 'Group:robots'];
    const [text, csv, stranger] = await Promise.all([
      cluster.cli(list),
      cluster.cli([...list, '-o', 'csv']),
      cluster.cli(['list', '--member', 'ServiceAccount:other/robot', '-o', 'json']),
    ]);
    expect(text.stdout).toMatch(
      /^a .* view by as-user\nb .* view by as-group\n[^]*^\(all\) +view by everywhere\nleft-behind +edit by old\n$/m,
    );
    expect(csv.stdout).toMatch(/,access\na,.*,view by as-user\n[^]*^,left-behind,{15}edit by old$/m);
    expect(JSON.parse(stranger.stdout)).toMatchObject({ teams: [], otherAccess: [] });
    await eventually(async () =>
      expect((await cluster.cliAs('auditor', list)).stderr).toContain('may not list ClusterRoleBindings'),
    );
  });
});

describe('import', () => {
  beforeAll(() => cluster.provision(team('c')));

  test('takes a namespace that lost its TeamSpace back, and says which ones it cannot import', async () => {
    await apply(core('Namespace', 'strayed', { labels: { 'platform.labhub.io/teamspace': 'returned' } }));
    await cluster.startWorker();
    const { code, stdout, stderr } = await cluster.cli(['import', 'strayed', 'team-c', 'kube-system', 'none']);
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /none: it does not exist[^]*team-c: TeamSpace c already has it[^]*kube-system: default, kube/,
    );
    await cluster.must(['apply', '-f', '-'], stdout);
    expect((await cluster.reaches('returned')).status.namespaceUID).toBe(
      (await cluster.admin.get(NAMESPACE, 'strayed')).metadata.uid,
    );
  });
});
