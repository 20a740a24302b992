/** A viewer asks why. The test then carries out the step that was given, and sees the pods come. */
import { execFile } from 'node:child_process';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from '@jest/globals';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import * as k from '../../src/kube/builtin.js';
import { defineKind, pathOf } from '../../src/kube/kinds.js';
import { useCluster } from '../support/cluster.js';
import { claim, core, teamClass, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import {
  CLAIM_SPEC,
  container,
  ingress,
  kindOfObject,
  main,
  pod,
  serviceOf,
  volumeOf,
  workload,
} from '../support/workloads.js';

const cluster = useCluster({ worker: [] });

const AS_VIEWER = ['--as', 'dev', '--as-group', 'devs'];
const create = (object) => cluster.admin.create(kindOfObject(object), object);

beforeAll(async () => {
  for (const [apiVersion, kind, body] of [
    ['scheduling.k8s.io/v1', 'PriorityClass', { value: 1 }],
    ['node.k8s.io/v1', 'RuntimeClass', { handler: 'other' }],
  ])
    await cluster.admin.create(defineKind(apiVersion, kind), {
      apiVersion,
      kind,
      metadata: { name: 'other' },
      ...body,
    });
});

let count = 0;
async function newTeam(spec: object) {
  const name = `t${count++}`;
  await cluster.readyTeam(name, { members: [{ kind: 'Group', name: 'devs', role: 'view' }], ...spec });
  const namespace = `team-${name}`;
  await cluster.sees(k.SERVICE_ACCOUNT, 'default', namespace);
  await cluster.sees(k.RESOURCE_QUOTA, 'team-quota', namespace, { status: { used: { pods: '0' } } });
  return namespace;
}

async function why(namespace: string, args: string[] = [], input?: object) {
  const { code, stdout, stderr } = await cluster.cli(['why', ...args, '-n', namespace, '-o', 'json', ...AS_VIEWER], {
    input: JSON.stringify(input),
  });
  return { code, stderr, ...JSON.parse(stdout || '{}') };
}

/** Waits until this is the one cause. */
const causeIn = (namespace: string, reason: string, words: string, args?: string[], input?: object) =>
  eventually(async () => {
    const report = await why(namespace, args, input);
    expect(report).toMatchObject({
      code: 1,
      causes: [{ reason, message: expect.stringContaining(words) }],
      unread: [],
    });
    return report.causes[0];
  });

/** Lists are added to. */
const added = (had, more) =>
  Array.isArray(more)
    ? [...(had ?? []), ...more]
    : typeof more === 'object'
      ? Object.fromEntries(Object.entries(more).map(([key, value]) => [key, added(had?.[key], value)]))
      : more;

async function carryOut(namespace: string, { target, patch, commands = [] }) {
  if (target?.kind === TEAMSPACE.kind) {
    await cluster.edit(TEAMSPACE, target.name, added(await cluster.admin.get(TEAMSPACE, target.name), patch));
    await cluster.reaches(target.name);
  } else if (target) {
    const kind = [WEBAPP, ...k.WORKLOADS].find((each) => each.kind === target.kind);
    const body = JSON.parse(JSON.stringify(patch).replace('VERSION', '1'));
    const contentType = `application/${kind === WEBAPP ? 'merge' : 'strategic-merge'}-patch+json`;
    await cluster.admin.text({
      method: 'PATCH',
      path: pathOf(kind, { name: target.name, namespace }),
      body,
      contentType,
    });
  }
  for (const command of commands)
    await (command.startsWith('teamspace request') ? requestAndApprove(command) : shell(command));
}

async function requestAndApprove(command: string) {
  const words = (await shell(`printf '%s\\n' ${command}`)).stdout.trim().split('\n').slice(1);
  const waiting = cluster.cli([...words, ...AS_VIEWER]);
  await eventually(async () => {
    const { requests } = JSON.parse((await cluster.cli(['requests', '-o', 'json'])).stdout);
    const { namespace, name } = requests.find((each) => words.includes(each.namespace));
    expect((await cluster.cli(['approve', `${namespace}/${name}`])).code).toBe(0);
  });
  expect((await waiting).code).toBe(0);
  const namespace = words[words.indexOf('-n') + 1];
  await eventually(async () => {
    const { spec, status } = await cluster.admin.get(k.RESOURCE_QUOTA, 'team-quota', namespace);
    expect(status.hard).toEqual(spec.hard);
  });
}

function shell(script: string) {
  const { binaries, plane } = cluster.local;
  const env = {
    PATH: `${dirname(binaries.kubectl)}:${process.env.PATH}`,
    HOME: plane.directory,
    KUBECONFIG: plane.kubeconfig,
  };
  return promisify(execFile)('sh', ['-ec', script], { env });
}

async function podsCome(namespace: string, wanted: number) {
  await eventually(async () =>
    expect((await cluster.admin.list(k.POD, { namespace })).length).toBeGreaterThanOrEqual(wanted),
  );
  await eventually(async () => expect(await why(namespace)).toMatchObject({ code: 0, causes: [] }));
}

const scaled =
  (kind, podSpec: object, replicas = 1, more = {}) =>
  (namespace: string) => {
    const object = workload(kind, namespace, podSpec);
    const wanted = kind === k.JOB ? { suspend: false, parallelism: replicas } : { replicas };
    return { ...object, spec: { ...object.spec, ...wanted, ...more } };
  };
const deployment = (podSpec: object, replicas?: number) => scaled(k.DEPLOYMENT, podSpec, replicas);
const needing = (requests: object, limits?: object) => main({ resources: { requests, limits } });
const withVolumes = (spec?: object) =>
  scaled(k.STATEFUL_SET, {}, 2, {
    podManagementPolicy: 'Parallel',
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { ...CLAIM_SPEC, ...spec } }],
  });
const GPU = { 'nvidia.com/gpu': '1' };
const HUGE_PAGES = { 'hugepages-2Mi': '4Mi', memory: '64Mi' };
const FAST = 'fast.storageclass.storage.k8s.io/requests.storage';

// The team, its workload, how many pods that is to get, the cause, and words of its message.
test.each([
  ['pods', { pods: 2 }, deployment({}, 3), 3, 'Quota', 'pods has 2 of 2 in use, and 1 more is needed'],
  ['requests', {}, scaled(k.JOB, needing({ cpu: '600m' }), 2), 2, 'Quota', 'requests.cpu has 600m of 1 in use'],
  [
    'limits',
    { quota: { 'limits.memory': '1Gi' } },
    deployment(needing({}, { memory: '2Gi' })),
    1,
    'Quota',
    'limits.memory has 0 of 1Gi',
  ],
  [
    'a device',
    { quota: { 'requests.nvidia.com/gpu': 0 } },
    deployment(needing(GPU, GPU)),
    1,
    'Quota',
    'requests.nvidia.com/gpu',
  ],
  [
    'huge pages',
    { quota: { 'hugepages-2Mi': '2Mi' } },
    deployment(needing(HUGE_PAGES, HUGE_PAGES)),
    1,
    'Quota',
    'hugepages-2Mi has 0 of 2Mi in use, and 4Mi more',
  ],
  [
    'ephemeral storage',
    { quota: { 'ephemeral-storage': '1Gi' } },
    deployment(needing({ 'ephemeral-storage': '2Gi' })),
    1,
    'Quota',
    'ephemeral-storage has 0 of 1Gi in use, and 2Gi more',
  ],
  [
    'a count',
    { quota: { 'count/replicasets.apps': 0 } },
    deployment({}),
    1,
    'Quota',
    'count/replicasets.apps has 0 of 0',
  ],
  [
    'unbound volumes',
    { quota: { 'requests.storage': '1Gi' } },
    withVolumes(),
    2,
    'Quota',
    'while they are unbound, as these are: data-w-',
  ],
  [
    'a class of storage',
    { quota: { [FAST]: '0' } },
    withVolumes({ storageClassName: 'fast' }),
    2,
    'Quota',
    `${FAST} has 0 of 0 in use, and 2Gi more`,
  ],
  [
    'a request above the default limit',
    { quota: { 'limits.memory': '1Gi' } },
    deployment(needing({ memory: '512Mi' })),
    1,
    'DefaultLimit',
    'main requests 512Mi of memory, and the default limit is 256Mi',
  ],
  [
    'images',
    { rules: { images: ['example.com/'] } },
    deployment({}),
    1,
    'Rule',
    'rules.images, which allows example.com/: image "localhost/none"',
  ],
  ['imageVersion', { rules: { imageVersion: 'Tag' } }, scaled(k.STATEFUL_SET, {}), 1, 'Rule', 'rules.imageVersion'],
  [
    'priorityClasses',
    { rules: { priorityClasses: [] } },
    deployment({ priorityClassName: 'other' }),
    1,
    'Rule',
    'rules.priorityClasses',
  ],
  [
    'runtimeClasses',
    { rules: { runtimeClasses: [] } },
    deployment({ runtimeClassName: 'other' }),
    1,
    'Rule',
    'rules.runtimeClasses',
  ],
  [
    'tolerations',
    { rules: { tolerations: ['a'] } },
    deployment({ nodeName: 'n', tolerations: [{ key: 'a' }, { key: 'b', value: 'c' }] }),
    1,
    'Rule',
    'toleration "b=c"',
  ],
  [
    'nodeSelector, in a WebApp',
    { rules: { nodeSelector: { pool: ['a'] } } },
    (namespace) => webApp('w', namespace),
    1,
    'Rule',
    'no nodeSelector "pool"',
  ],
  ['requiredLabels', { rules: { requiredLabels: ['owner'] } }, deployment({}), 1, 'Rule', 'no label "owner"'],
  [
    'storageClasses',
    { rules: { storageClasses: [] } },
    withVolumes({ storageClassName: 'fast' }),
    2,
    'Rule',
    'storageClassName "fast"',
  ],
  [
    'Pod Security',
    { podSecurity: 'restricted' },
    deployment({ initContainers: [container('setup')] }),
    1,
    'PodSecurity',
    'level restricted: allowPrivilegeEscalation',
  ],
  [
    'the node',
    {},
    deployment({ hostNetwork: true, ...main({ securityContext: { privileged: true } }) }),
    1,
    'PodSecurity',
    'hostNetwork, privileged in container main',
  ],
])('%s', async (_, spec, make, pods, reason, words) => {
  const namespace = await newTeam(spec);
  await create(make(namespace));
  const { remedies } = await causeIn(namespace, reason, words);
  await carryOut(namespace, remedies[0]);
  await podsCome(namespace, pods);
});

// Nothing tells of what is refused at once, so these are asked about with their manifest.
test.each([
  [{ rules: { serviceTypes: ['ClusterIP'] } }, (ns) => serviceOf(ns, { type: 'NodePort' }), 'Rule', 'type "NodePort"'],
  [
    { rules: { externalIPs: [] } },
    (ns) => serviceOf(ns, { externalIPs: ['192.0.2.1'] }),
    'Rule',
    'externalIPs "192.0.2.1"',
  ],
  [
    { rules: { hosts: [] } },
    (ns) => ingress(ns, { rules: [{ host: 'a.example.com' }] }),
    'Rule',
    'host "a.example.com"',
  ],
  [{ rules: { ingressClasses: ['a'] } }, (ns) => ingress(ns, { rules: [{}] }), 'Rule', 'no ingressClassName'],
  [
    { quota: { 'services.loadbalancers': 0 } },
    (ns) => serviceOf(ns, { type: 'LoadBalancer' }),
    'Quota',
    'services.loadbalancers',
  ],
  [
    { quota: { 'services.nodeports': 0 } },
    (ns) => serviceOf(ns, { type: 'NodePort' }),
    'Quota',
    'services.nodeports has 0 of 0',
  ],
  [{ quota: { secrets: 0 } }, (namespace) => core('Secret', 's', { namespace }), 'Quota', 'secrets has 0 of 0'],
  [{ quota: { persistentvolumeclaims: 0 } }, volumeOf, 'Quota', 'persistentvolumeclaims has 0 of 0'],
  [
    { memory: '1Gi' },
    (ns) => pod(ns, needing({ memory: '2Gi' })),
    'Quota',
    'requests.memory has 0 of 1Gi in use, and 2Gi more',
  ],
])('a manifest under %j', async (spec, make, reason, words) => {
  const namespace = await newTeam(spec);
  const object = make(namespace);
  const { remedies } = await causeIn(namespace, reason, words, ['-f', '-'], object);
  await carryOut(namespace, remedies.at(-1));
  await eventually(() => create(object));
  // A viewer cannot see that a Secret exists.
  expect((await cluster.cli(['why', '-n', namespace, '-f', '-'], { input: JSON.stringify(object) })).code).toBe(0);
});

test('a rollout with no room for its surge', async () => {
  const namespace = await newTeam({ pods: 2 });
  await create(deployment({}, 2)(namespace));
  await podsCome(namespace, 2);
  const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
  for (const { metadata } of await cluster.admin.list(k.POD, { namespace }))
    await cluster.edit(k.POD, { ...metadata, subresource: 'status' }, { status });
  await cluster.edit(
    k.DEPLOYMENT,
    { name: 'w', namespace },
    { spec: { template: { metadata: { labels: { version: '2' } } } } },
  );
  const { remedies } = await causeIn(namespace, 'Surge', 'pods has 2 of 2 in use', ['deploy/w']);
  await carryOut(namespace, remedies.at(-1));
  await eventually(async () =>
    expect(await cluster.admin.list(k.POD, { namespace, labelSelector: 'version=2' })).toHaveLength(1),
  );
});

test("a scoped quota, a missing account and a pod's own volume", async () => {
  const scoped = core('ResourceQuota', 'scoped', {}, { spec: { hard: { pods: '0' }, scopes: ['Terminating'] } });
  const namespace = await newTeam({ objects: [scoped], quota: { 'requests.storage': '0' } });
  const named = (name: string, object) => create({ ...object, metadata: { name, namespace } });
  await named('job', scaled(k.JOB, { activeDeadlineSeconds: 60 })(namespace));
  await named('web', deployment({ serviceAccountName: 'web' })(namespace));
  await eventually(() =>
    create(pod(namespace, { volumes: [{ name: 'v', ephemeral: { volumeClaimTemplate: { spec: CLAIM_SPEC } } }] })),
  );
  await causeIn(namespace, 'Quota', 'ResourceQuota scoped has no room', ['job/job']);
  await causeIn(namespace, 'Quota', 'requests.storage has 0 of 0 in use, and 1Gi more', ['pod/p']);
  const { remedies } = await causeIn(namespace, 'Refused', 'serviceaccount "web" not found', ['deployment.apps/web']);
  await create(core('ServiceAccount', 'web', { namespace }));
  await carryOut(namespace, remedies[0]);
  await eventually(async () => expect(await why(namespace, ['deploy/web'])).toMatchObject({ code: 0 }));
});

test('a CronJob is answered for its Job, and a manifest for what only a dry run can tell', async () => {
  const namespace = await newTeam({ podSecurity: 'restricted', quota: { 'services.loadbalancers': 0 } });
  await create(workload(k.CRON_JOB, namespace, {}));
  await cluster.must(['create', 'job', 'run', '--from=cronjob/w', '-n', namespace]);
  const { remedies } = await causeIn(namespace, 'PodSecurity', 'restricted', ['cronjob/w']);
  expect(remedies[0]).toMatchObject({ target: { kind: 'CronJob', name: 'w' }, patch: { spec: { jobTemplate: {} } } });

  await create(serviceOf(namespace));
  for (const [object, words] of [
    [serviceOf(namespace, { type: 'LoadBalancer' }), 'exceeded quota'],
    [deployment({})(namespace), 'level restricted'],
  ]) {
    expect(await why(namespace, ['-f', '-'], object)).toMatchObject({ code: 3, unread: { length: 1 } });
    const asEditor = await cluster.cli(['why', '-n', namespace, '-f', '-'], { input: JSON.stringify(object) });
    expect(asEditor).toMatchObject({ code: 1, stdout: expect.stringContaining(words) });
  }
});

test('a claim that waits for the budget, and a stalled team', async () => {
  const namespace = await newTeam({ budget: { pods: 5 }, claims: { max: 1 } });
  const name = namespace.slice(5);
  await create(claim('pr', namespace, { pods: 3 }));
  await eventually(async () => {
    const { remedies } = await causeIn(namespace, 'Budget', 'pods: it needs 3 more, and 1 of 5 is free');
    expect(remedies[0].patch).toEqual({ spec: { budget: { pods: '7' } } });
    await carryOut(namespace, remedies[0]);
  });
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, namespace);
  await cluster.editTeam(`${name}`, { pods: 6 });
  await carryOut(namespace, (await causeIn(namespace, 'Budget', 'it needs 2 more')).remedies[0]);

  const other = await newTeam({ pods: 1 });
  await cluster.editTeam(other.slice(5), { pods: 2, className: 'hidden-name' });
  const { remedies, message } = await causeIn(other, 'Stalled', 'ClassNotFound, as its class does not exist');
  expect(message).not.toContain('hidden-name');
  await create(deployment({}, 2)(other));
  expect((await cluster.cli(remedies[0].commands[0].split(' ').slice(1))).stdout).toContain(
    'hidden-name does not exist. Create it',
  );
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('hidden-name', {}));
  await podsCome(other, 2);
});

test('with nothing wrong it says so, and a refusal that is over is not blamed', async () => {
  const namespace = await newTeam({ pods: 1 });
  await create(deployment({}, 2)(namespace));
  await causeIn(namespace, 'Quota', 'pods');
  const text = await cluster.cli(['why', '-n', namespace, ...AS_VIEWER]);
  expect(text.stdout).toContain(
    `    teamspace request -n ${namespace} --for 12h --reason 'Room for Deployment w' --quota pods=2 --wait\n`,
  );
  await cluster.edit(k.DEPLOYMENT, { name: 'w', namespace }, { spec: { replicas: 1 } });
  await podsCome(namespace, 1);
  expect(await cluster.admin.list(k.EVENT, { namespace, fieldSelector: 'reason=FailedCreate' })).not.toEqual([]);
  expect((await cluster.cli(['why', '-n', namespace, ...AS_VIEWER])).stdout).toMatch(
    /^Nothing of the team is in the way.*\n\nThese are used up.*: pods 1\/1/,
  );
  await causeIn(namespace, 'Quota', 'pods has 1 of 1', ['pod/bare']);
});
