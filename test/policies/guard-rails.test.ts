import { beforeAll, describe, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CONFIG_MAP, CRD, NAMESPACE, POLICY, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { condition, core, HOLD, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ worker: [] });
const as = (who) => (command: string, input?) => cluster.kubectl([`--as=${who}`, ...command.split(' ')], input);
const refused = (message: RegExp) => ({ code: 1, stderr: expect.stringMatching(message) });
const allowAll = {
  apiVersion: 'networking.k8s.io/v1',
  kind: 'NetworkPolicy',
  metadata: { name: 'open' },
  spec: { podSelector: {}, ingress: [{}] },
};

beforeAll(async () => {
  const members = [user('lead', 'admin')];
  await cluster.readyTeam('open', { members, podSecurity: 'baseline', network: { isolation: 'Ingress' } });
  await cluster.readyTeam('locked', { members, network: { isolation: 'Full', locked: true } });
  // Everything within the namespace, which is more than `admin` gives.
  await cluster.must([
    '-n',
    'team-open',
    'create',
    'rolebinding',
    'owner',
    '--clusterrole=cluster-admin',
    '--user=lead',
  ]);
  await cluster.admin.create(NAMESPACE, core('Namespace', 'elsewhere'));
});

describe("a team's own admin", () => {
  const lead = as('lead');

  test.each([
    'delete quota team-quota',
    'delete quota --all',
    'patch quota team-quota -p {"spec":{"hard":{"pods":"50"}}}',
    'label limitrange team-limits platform.labhub.io/teamspace-',
    'delete networkpolicy team-isolation',
    'delete rolebinding team-admin',
    'label namespace team-open --overwrite pod-security.kubernetes.io/enforce=privileged',
    'label namespace team-open platform.labhub.io/teamspace-',
  ])('may not %s', async (command) => {
    await eventually(async () =>
      expect(await lead(`-n team-open --dry-run=server ${command}`)).toMatchObject(refused(/TeamSpace open manages/)),
    );
  });

  test('may manage objects of their own, even a copy that kept our label', async () => {
    expect((await lead('-n team-open create rolebinding mine --clusterrole=view --user=friend')).code).toBe(0);
    expect((await lead('-n team-open label rolebinding mine platform.labhub.io/teamspace=open')).code).toBe(0);
    expect((await lead('-n team-open delete rolebinding mine')).code).toBe(0);
    expect((await lead('-n team-open create -f -', allowAll)).code).toBe(0);
    expect((await lead('label namespace team-open mesh=on')).code).toBe(0);
  });

  test('may write no NetworkPolicy under network.locked', async () => {
    expect(await lead('-n team-locked create -f -', allowAll)).toMatchObject(
      refused(/TeamSpace locked has network.locked/),
    );
    expect((await cluster.kubectl(['-n', 'team-locked', 'create', '-f', '-'], allowAll)).code).toBe(0);
  });

  test('holds up neither the deletion of a namespace nor the removal of a finalizer in it', async () => {
    await cluster.readyTeam('leaving', {
      members: [user('lead', 'admin')],
      network: { isolation: 'Full', locked: true },
    });
    const finalizers = (value) =>
      `-n team-leaving patch networkpolicy team-isolation --type=merge -p ${JSON.stringify({ metadata: { finalizers: value } })}`;
    await cluster.must(finalizers([HOLD]).split(' '));
    await cluster.must(['create', 'clusterrolebinding', 'cni', '--clusterrole=edit', '--user=cni']);
    await cluster.remove(TEAMSPACE, 'leaving');
    await eventually(async () => expect((await as('cni')(finalizers(null))).code).toBe(0));
    await cluster.gone(NAMESPACE, 'team-leaving');
  });
});

describe("the worker's account", () => {
  const worker = as(WORKER_USER);

  test.each([
    '-n kube-system create rolebinding mine --clusterrole=admin --serviceaccount=teamspace-system:teamspace',
    '-n teamspace-system create rolebinding mine --clusterrole=admin --user=someone',
    '-n elsewhere create quota mine --hard=pods=0',
    '-n elsewhere create configmap mine',
    '-n kube-system create deployment mine --image=localhost/none',
    'create namespace anything',
    'label namespace elsewhere platform.labhub.io/teamspace=open',
    'annotate namespace elsewhere platform.labhub.io/adopt=open',
    'delete namespace team-open',
    'delete namespace elsewhere',
  ])('may not %s', async (command) => {
    expect(await worker(command)).toMatchObject(refused(/teamspace-confine-worker/));
  });

  test.each([
    '-n team-open get secrets',
    '-n team-open create rolebinding mine --clusterrole=cluster-admin --user=someone',
  ])('has no right to %s', async (command) => {
    expect(await worker(command)).toMatchObject(refused(/forbidden/));
  });

  test('may not delete a record', async () => {
    await cluster.readyTeam('recorded', { deletionPolicy: 'Retain' });
    await cluster.remove(TEAMSPACE, 'recorded');
    await cluster.gone(TEAMSPACE, 'recorded');
    const [{ metadata }] = await cluster.admin.list(CONFIG_MAP, {
      namespace: 'teamspace-archive',
      labelSelector: 'platform.labhub.io/record',
    });
    expect(await worker(`-n teamspace-archive delete configmap ${metadata.name}`)).toMatchObject(
      refused(/teamspace-confine-worker/),
    );
  });
});

describe('even an administrator', () => {
  const admin = (command: string) => cluster.kubectl(command.split(' '));

  test('may not delete a team under Forbid, or its namespace, until the policy is changed', async () => {
    await cluster.readyTeam('vault', { deletionPolicy: 'Forbid' });
    expect(await admin('delete teamspace vault')).toMatchObject(refused(/deletionPolicy Forbid/));
    expect(await admin('delete namespace team-vault')).toMatchObject(
      refused(/TeamSpace vault has deletionPolicy Forbid/),
    );
    await cluster.editTeam('vault', { deletionPolicy: 'Retain' });
    expect((await admin('delete teamspace vault')).code).toBe(0);
    expect((await admin('delete namespace team-vault --dry-run=server')).code).toBe(0);
  });

  test.each([
    'crd/teamspaces.platform.labhub.io',
    'crd/teamspaceclasses.platform.labhub.io',
    'crd/webapps.platform.labhub.io',
    'namespace/teamspace-archive',
  ])('may not delete %s unless it is annotated', async (object) => {
    expect(await admin(`delete ${object} --dry-run=server`)).toMatchObject(refused(/teamspace uninstall/));
    await admin(`annotate ${object} platform.labhub.io/allow-delete=true`);
    expect((await admin(`delete ${object} --dry-run=server`)).code).toBe(0);
  });
});

test("another policy's refusal of one child is quoted in the status, and affects no other team", async () => {
  const metadata = { name: 'budget' };
  const resourceRules = [
    { apiGroups: [''], apiVersions: ['v1'], resources: ['resourcequotas'], operations: ['CREATE', 'UPDATE'] },
  ];
  const validations = [{ expression: "request.namespace != 'team-denied'", message: 'no budget this year' }];
  await cluster.admin.create(POLICY, {
    ...POLICY,
    plural: undefined,
    metadata,
    spec: { matchConstraints: { resourceRules }, validations },
  });
  await cluster.must(['create', '-f', '-'], {
    apiVersion: POLICY.apiVersion,
    kind: `${POLICY.kind}Binding`,
    metadata,
    spec: { policyName: 'budget', validationActions: ['Deny'] },
  });
  await cluster.admin.create(
    NAMESPACE,
    core('Namespace', 'team-denied', { annotations: { 'platform.labhub.io/adopt': 'denied' } }),
  );
  await eventually(async () =>
    expect(await cluster.kubectl('-n team-denied create quota q --dry-run=server'.split(' '))).toMatchObject(
      refused(/no budget/),
    ),
  );

  await cluster.admin.create(TEAMSPACE, team('denied', { members: [user('lead', 'admin')] }));
  expect(condition(await cluster.reaches('denied', 'ApplyFailed')).message).toMatch(
    /ResourceQuota team-denied\/team-quota.*no budget this year/,
  );
  expect(await as('lead')('-n team-denied get pods')).toMatchObject(refused(/forbidden/));
  await cluster.event('denied', 'ApplyFailed');
  await cluster.readyTeam('unaffected');

  await cluster.remove(POLICY, 'budget');
  await cluster.reaches('denied');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-denied');
});

test('a team that was stored with values that limit nothing goes on, and verify and doctor name them', async () => {
  const name = 'teamspaces.platform.labhub.io';
  const { spec } = await cluster.admin.get(CRD, name);
  const lax = JSON.parse(
    JSON.stringify(spec, (key, value) => (key === 'x-kubernetes-validations' ? undefined : value)),
  );
  const values = {
    memory: '512m',
    quota: { 'nvidia.com/gpu': 1 },
    network: { isolation: 'Full', allowTo: [{ cidr: '192.0.2.7/24' }] },
  };
  await cluster.edit(CRD, name, [{ op: 'replace', path: '/spec', value: lax }]);
  await eventually(() => cluster.admin.create(TEAMSPACE, team('outdated', values)));
  await cluster.edit(CRD, name, [{ op: 'replace', path: '/spec', value: spec }]);
  await eventually(async () => {
    const { stderr } = await cluster.kubectl(['create', '--dry-run=server', '-f', '-'], team('new', values));
    for (const spelling of ['512Mi', 'requests.nvidia.com/gpu', '192.0.2.0/24']) expect(stderr).toContain(spelling);
  });

  await cluster.editTeam('outdated', { pods: 5, network: { locked: true } });
  await cluster.reaches('outdated');
  await eventually(async () =>
    expect((await cluster.cli(['verify', 'outdated'])).stdout).toMatch(
      /fail +quota-enforced +Kubernetes does not count nvidia.com\/gpu/,
    ),
  );
  const { findings } = JSON.parse((await cluster.cli(['doctor', '-o', 'json'])).stdout);
  expect(findings.filter(({ check }) => check === 'values').map(({ message }) => message)).toEqual(
    ['512Mi', '192.0.2.0/24', 'requests.nvidia.com/gpu'].map((meant) =>
      expect.stringContaining(`Did you mean "${meant}"`),
    ),
  );
  await cluster.remove(TEAMSPACE, 'outdated');
  await cluster.gone(TEAMSPACE, 'outdated');
});
