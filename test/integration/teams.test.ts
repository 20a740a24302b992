import { beforeAll, describe, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { WEBAPP } from '../../src/api/webapp.js';
import {
  DEPLOYMENT,
  EVENT,
  LIMIT_RANGE,
  NAMESPACE,
  NETWORK_POLICY,
  POD,
  RESOURCE_QUOTA,
  ROLE_BINDING,
} from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { condition, HOLD, plainPod, team, teamClass, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, deny, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster({ auditLog: true, worker: [] });
const holds = (who, name, role) =>
  eventually(async () => expect(await roleOf(cluster, who, `team-${name}`)).toBe(role));
const hardOf = async (name) => (await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`))?.spec.hard;

/** The CRD cannot tell that this is no whole number of bytes, which the API server demands. */
const REFUSED_QUOTA = { quota: { 'fast.storageclass.storage.k8s.io/requests.storage': '0.1Ki' } };

describe('the examples', () => {
  const files = ['minimal', 'production', 'workshop', 'environments', 'namespace-contents'].flatMap((name) => [
    '-f',
    `examples/${name}.yaml`,
  ]);

  beforeAll(async () => {
    await cluster.must(['apply', ...files]);
    await Promise.all(['search', 'payments', 'workshop'].map((name) => cluster.reaches(name)));
  });

  test('apply, become Ready, and leave kubectl diff empty', async () => {
    await cluster.must(['apply', '-f', 'examples/webapp.yaml']);
    expect(await cluster.kubectl(['diff', '-f', 'examples'])).toMatchObject({ code: 0, stdout: '' });
  });

  test('give the merged quota, defaults, labels and access', async () => {
    expect(await hardOf('payments')).toEqual({
      pods: '20',
      'requests.cpu': '4',
      'requests.memory': '8Gi',
      'requests.storage': '100Gi',
      'services.loadbalancers': '0',
    });
    expect((await cluster.admin.get(LIMIT_RANGE, 'team-limits', 'team-payments')).spec.limits).toEqual([
      { type: 'Container', default: { memory: '256Mi' }, defaultRequest: { cpu: '100m', memory: '128Mi' } },
    ]);
    expect((await cluster.admin.get(NAMESPACE, 'team-payments')).metadata).toMatchObject({
      labels: { environment: 'production', 'cost-center': '4711', 'pod-security.kubernetes.io/enforce': 'baseline' },
      annotations: { contact: 'payments@example.com' },
    });
    await holds({ groups: ['payments-leads'] }, 'payments', 'admin');
    await holds('system:serviceaccount:ci:deployer', 'payments', 'edit');
    await holds({ groups: ['on-call'] }, 'payments', 'view');
    await holds({ groups: ['payments-leads'] }, 'search', 'none');
    await expect(eventually(() => cluster.admin.create(POD, plainPod('p', 'team-payments')))).resolves.toBeDefined();
    await eventually(() =>
      expect(cluster.admin.create(POD, plainPod('p', 'team-workshop'))).rejects.toThrow('violates PodSecurity'),
    );
  });

  test('give the NetworkPolicy that the server stores whole', async () => {
    const named = (name) => [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': name } } }];
    expect((await cluster.admin.get(NETWORK_POLICY, 'team-isolation', 'team-payments')).spec).toEqual({
      podSelector: {},
      policyTypes: ['Ingress', 'Egress'],
      ingress: [{ from: [{ podSelector: {} }] }, { from: named('ingress-nginx') }],
      egress: [
        { to: [{ podSelector: {} }] },
        { to: named('kube-system'), ports: [{ port: 53, protocol: 'UDP' }] },
        { to: named('kube-system'), ports: [{ port: 53, protocol: 'TCP' }] },
        { to: [{ ipBlock: { cidr: '192.0.2.0/24' } }], ports: [{ port: 5432, protocol: 'TCP' }] },
      ],
    });
  });

  test('get their limits before anyone is let in', () => {
    const order = cluster
      .writes()
      .flatMap(({ objectRef }) => (objectRef.namespace === 'team-payments' ? objectRef.resource : []));
    expect([...new Set(order)]).toEqual([
      'namespaces',
      'limitranges',
      'resourcequotas',
      'networkpolicies',
      'rolebindings',
    ]);
  });
});

describe('on other platforms', () => {
  test("Full isolation allows OpenShift's DNS once it has marked the namespace, and that is no repair", async () => {
    await cluster.readyTeam('shifted', { network: { isolation: 'Full' } });
    const policy = ['team-isolation', 'team-shifted'];
    const { egress } = (await cluster.admin.get(NETWORK_POLICY, ...policy)).spec;
    const annotations = { 'openshift.io/sa.scc.uid-range': '1000680000/10000' };
    await cluster.edit(NAMESPACE, 'team-shifted', { metadata: { annotations } });
    const to = [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'openshift-dns' } } }];
    const dns = ['UDP', 'TCP'].map((protocol) => ({ to, ports: [{ port: 5353, protocol }] }));
    await cluster.sees(NETWORK_POLICY, ...policy, { spec: { egress: [...egress, ...dns] } });

    await cluster.remove(NETWORK_POLICY, ...policy);
    await cluster.event('shifted', 'Repaired', /deleted|missing/);
    await cluster.sees(NETWORK_POLICY, ...policy, { spec: { egress: [...egress, ...dns] } });
    expect(
      await cluster.admin.list(EVENT, { fieldSelector: 'involvedObject.name=shifted,reason=Repaired' }),
    ).toHaveLength(1);
  });

  test("the worker passes Rancher's review of Pod Security labels", async () => {
    const reviewed = [];
    const webhook = await startWebhook(cluster.local, { rules: [rule(NAMESPACE)] }, async ({ object, userInfo }) => {
      if (!object.metadata.labels['pod-security.kubernetes.io/enforce']) return allow;
      const resourceAttributes = {
        verb: 'updatepsa',
        group: 'management.cattle.io',
        version: 'v3',
        resource: 'projects',
      };
      const spec = { resourceAttributes, user: userInfo.username, groups: userInfo.groups };
      const path = '/apis/authorization.k8s.io/v1/subjectaccessreviews';
      const { status } = await cluster.admin.json({ method: 'POST', path, body: { spec } });
      reviewed.push(userInfo.username);
      return status.allowed ? allow : deny('Unauthorized');
    });
    await cluster.readyTeam('ranched', { podSecurity: 'baseline' }).finally(() => webhook.stop());
    expect(reviewed).toContain(WORKER_USER);
  });

  test("what Autopilot adds to a WebApp's Deployment is left there", async () => {
    await cluster.readyTeam('piloted');
    const pod = '/spec/template/spec';
    const requests = { cpu: '500m', memory: '2Gi', 'ephemeral-storage': '1Gi' };
    const webhook = await startWebhook(cluster.local, { rules: [rule(DEPLOYMENT)], mutating: true }, () => [
      { op: 'add', path: `${pod}/containers/0/resources`, value: { requests, limits: { 'ephemeral-storage': '1Gi' } } },
      { op: 'add', path: `${pod}/tolerations`, value: [{ key: 'kubernetes.io/arch', value: 'amd64' }] },
    ]);
    try {
      const resources = { requests: { cpu: '500m', memory: '2Gi' } };
      await cluster.admin.create(WEBAPP, webApp('flown', 'team-piloted', { resources }));
      // To report the pod, the worker has compared the stored Deployment with its own.
      await cluster.sees(WEBAPP, 'flown', 'team-piloted', { status: { replicas: 1 } });
      const writes = cluster.writes().map(({ objectRef }) => `${objectRef.resource}/${objectRef.name}`);
      expect(writes.filter((write) => write === 'deployments/flown')).toHaveLength(1);
    } finally {
      await webhook.stop();
    }
  });
});

describe('access', () => {
  test.each([
    ['healthy', {}, 'Applied', 'admin'],
    ['stalled', { className: 'missing' }, 'ClassNotFound', 'none'],
    ['suspended', { suspend: true }, 'Suspended', 'none'],
    ['failing', REFUSED_QUOTA, 'ApplyFailed', 'none'],
  ])(
    'a %s team removes and demotes at once, and adds only when all is well',
    async (name, trouble, reason, newcomer) => {
      await cluster.readyTeam(name, {
        members: [user('stays', 'edit'), user('leaves', 'edit'), user('demoted', 'admin')],
      });
      await holds('demoted', name, 'admin');
      await cluster.editTeam(name, {
        ...trouble,
        members: [user('stays', 'edit'), user('demoted', 'view'), user('new', 'admin')],
      });
      await cluster.reaches(name, reason);
      await Promise.all([
        holds('leaves', name, 'none'),
        holds('demoted', name, 'view'),
        holds('stays', name, 'edit'),
        holds('new', name, newcomer),
      ]);
    },
  );

  test('a generation that could not be applied is not counted as observed', async () => {
    await cluster.readyTeam('behind');
    await cluster.editTeam('behind', REFUSED_QUOTA);
    const failing = await cluster.reaches('behind', 'ApplyFailed');
    expect([failing.metadata.generation, failing.status.observedGeneration]).toEqual([2, 1]);
    expect(condition(failing, 'Reconciling').message).toContain('must be an integer');
  });

  test("someone's finalizer on a binding does not keep the access alive", async () => {
    await cluster.readyTeam('pinned', { members: [user('dev', 'edit')] });
    await cluster.edit(
      ROLE_BINDING,
      { name: 'team-edit', namespace: 'team-pinned' },
      { metadata: { finalizers: [HOLD] } },
    );
    await holds('dev', 'pinned', 'edit');
    await cluster.editTeam('pinned', { members: [] });
    await cluster.reaches('pinned');
    await holds('dev', 'pinned', 'none');
  });

  test('a binding that lost its label while the team was suspended is still revoked', async () => {
    await cluster.readyTeam('unlabelled', { members: [user('dev', 'edit')] });
    await cluster.editTeam('unlabelled', { suspend: true });
    await cluster.reaches('unlabelled', 'Suspended');
    await holds('dev', 'unlabelled', 'edit');
    await cluster.edit(
      ROLE_BINDING,
      { name: 'team-edit', namespace: 'team-unlabelled' },
      { metadata: { labels: null } },
    );
    await cluster.editTeam('unlabelled', { members: null });
    await holds('dev', 'unlabelled', 'none');
  });
});

describe('a class', () => {
  const defaults = { members: [user('auditor', 'view'), user('sre', 'admin')], podSecurity: 'baseline' };
  const editClass = (name, spec) => cluster.edit(TEAMSPACE_CLASS, name, { spec });

  /** A class, and a Ready team of the same name in it. */
  async function teamInClass(name) {
    await cluster.admin.create(TEAMSPACE_CLASS, teamClass(name, { defaults, ceiling: { cpu: 2, secrets: 7 } }));
    await cluster.readyTeam(name, { className: name, cpu: '2' });
  }

  test('stalls its teams until it exists, and then reaches all of them with each change', async () => {
    const names = Array.from({ length: 12 }, (_, index) => `classed-${index}`);
    for (const name of names) await cluster.admin.create(TEAMSPACE, team(name, { className: 'standard', cpu: '2' }));
    await cluster.reaches(names[0], 'ClassNotFound');
    expect(await cluster.admin.get(NAMESPACE, `team-${names[0]}`)).toBeUndefined();
    await cluster.admin.create(TEAMSPACE_CLASS, teamClass('standard', { defaults, ceiling: { cpu: 2, secrets: 5 } }));
    for (const name of names)
      expect((await cluster.reaches(name)).status.applied.classMembers).toEqual(defaults.members);
    await editClass('standard', { ceiling: { secrets: 7 } });
    for (const name of names) await eventually(async () => expect((await hardOf(name)).secrets).toBe('7'));
  });

  test('leaves a team that exceeds it with what it had, repaired, and still takes members away', async () => {
    const name = 'exceeded';
    await teamInClass(name);
    await holds('sre', name, 'admin');
    await cluster.editTeam(name, { cpu: '2001m', pods: 9, podSecurity: 'privileged' });
    expect(condition(await cluster.reaches(name, 'ExceedsClass')).message).toMatch(
      /cpu is 2001m, above the ceiling of 2; podSecurity is privileged/,
    );
    await cluster.remove(RESOURCE_QUOTA, 'team-quota', `team-${name}`);
    await eventually(async () => expect(await hardOf(name)).toEqual({ pods: '4', 'requests.cpu': '2', secrets: '7' }));
    await editClass(name, { defaults: { members: [user('auditor', 'view')] } });
    await holds('sre', name, 'none');
    await editClass(name, { defaults: { podSecurity: null }, ceiling: { cpu: 3 } });
    await cluster.reaches(name);
  });

  test('that is deleted takes its members along, and leaves its limits', async () => {
    const name = 'abolished';
    await teamInClass(name);
    await cluster.remove(TEAMSPACE_CLASS, name);
    await cluster.reaches(name, 'ClassNotFound');
    await cluster.gone(ROLE_BINDING, 'team-view', `team-${name}`);
    expect((await hardOf(name)).secrets).toBe('7');
  });
});

test('usage is shown against the quota in few writes, and lowering the quota evicts nothing', async () => {
  await cluster.readyTeam('busy', { pods: 8 });
  for (let index = 0; index < 7; index++)
    await eventually(() => cluster.admin.create(POD, plainPod(`pod-${index}`, 'team-busy')));
  // Kubernetes' first count of a new quota can miss a pod that is just being created. A deletion makes it count again.
  await cluster.remove(POD, 'pod-6', 'team-busy');
  await cluster.sees(TEAMSPACE, 'busy', undefined, { status: { used: { pods: '6', 'requests.cpu': '600m' } } });
  expect(await cluster.must(['get', 'teamspace', 'busy'])).toMatch(
    /^NAME +NAMESPACE +READY +REASON +PODS +CPU +AGE\nbusy +team-busy +True +Applied +6\/8 +600m\/1 /,
  );
  const times = cluster
    .writes()
    .flatMap(({ objectRef, responseStatus, requestReceivedTimestamp }) =>
      objectRef.name === 'busy' && objectRef.subresource === 'status' && responseStatus.code === 200
        ? Date.parse(requestReceivedTimestamp)
        : [],
    );
  expect(times.length).toBeLessThanOrEqual(1 + Math.ceil((times.at(-1) - times[0]) / 10_000));

  await cluster.editTeam('busy', { pods: 2 });
  expect(condition(await cluster.reaches('busy'), 'QuotaExceeded').message).toContain('pods 6/2');
  expect(await cluster.admin.list(POD, { namespace: 'team-busy' })).toHaveLength(6);
});
