import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { Annotation, Label } from '../../src/api/names.js';
import { nodeAccessOf } from '../../src/api/node-access.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import * as k from '../../src/kube/builtin.js';
import { type Kind, pathOf } from '../../src/kube/kinds.js';
import { admission, ADMITTED, refused, warned } from '../support/admission.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { core, HOLD, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { container, main, pod, workload } from '../support/workloads.js';

const cluster = useCluster({ auditLog: true });
const WAY_OUT = 'podSecurity: privileged';

const init = (more: object) => ({ initContainers: [container('setup', more)] });
const adds = (...add: string[]) => ({ securityContext: { capabilities: { add } } });
const PRIVILEGED = { securityContext: { privileged: true } };
const HOST_PROCESS = { securityContext: { windowsOptions: { hostProcess: true } } };
const service = (namespace: string, externalIPs?: string[]) =>
  core('Service', 's', { namespace }, { spec: { ports: [{ port: 80 }], externalIPs } });

const markOf = async (name: string) => (await cluster.admin.get(k.NAMESPACE, name)).metadata.labels[Label.nodeAccess];
const answerTo = (kind: Kind, body) => admission(cluster.admin, kind, body);
const usable = (namespace: string) =>
  eventually(async () => expect(await answerTo(k.POD, pod(namespace))).toEqual(ADMITTED));

/** A namespace with a life of its own, and a team that is about to adopt it. */
async function legacy(name: string, fill: () => Promise<unknown>) {
  await cluster.admin.create(k.NAMESPACE, core('Namespace', name, { annotations: { [Annotation.adopt]: name } }));
  await usable(name);
  await fill();
  await cluster.admin.create(TEAMSPACE, team(name, { namespace: name }));
}

beforeAll(async () => {
  await cluster.provision(
    team('plain', { members: [user('dev', 'edit')] }),
    team('baseline', { podSecurity: 'baseline' }),
    team('free', { podSecurity: 'privileged' }),
  );
  await Promise.all(['team-plain', 'team-baseline', 'team-free'].map(usable));
});

describe('a new pod', () => {
  test.each([
    ['hostNetwork', { hostNetwork: true }],
    ['hostPID', { hostPID: true }],
    ['hostIPC', { hostIPC: true }],
    ['hostPath in volume root', { volumes: [{ name: 'root', hostPath: { path: '/' } }] }],
    ['privileged in container main', main(PRIVILEGED)],
    ['privileged in container setup', init(PRIVILEGED)],
    ['hostPort in container main', main({ ports: [{ containerPort: 80, hostPort: 80 }] })],
    ['hostPort in container setup', init({ ports: [{ containerPort: 80, hostPort: 80 }] })],
    ['capability SYS_ADMIN and NET_RAW in container main', main(adds('CHOWN', 'SYS_ADMIN', 'NET_RAW'))],
    ['capability ALL in container setup', init(adds('ALL'))],
    ['capability CAP_CHOWN in container main', main(adds('CAP_CHOWN'))],
    ['hostNetwork, hostProcess', { hostNetwork: true, ...HOST_PROCESS }],
    ['hostNetwork, hostProcess in container main', { hostNetwork: true, ...main(HOST_PROCESS) }],
  ])('is refused for %s, as under baseline', async (words, spec) => {
    const answer = await answerTo(k.POD, pod('team-plain', spec));
    expect(answer).toEqual(refused(`TeamSpace plain may not have pods that reach the node: ${words}. `));
    expect(answer.message).toContain(WAY_OUT);
    expect(nodeAccessOf(pod('any', spec)).join(', ')).toBe(words);
    expect(await answerTo(k.POD, pod('team-baseline', spec))).toEqual(refused('violates PodSecurity'));
    expect(await answerTo(k.POD, pod('team-free', spec))).toEqual(ADMITTED);
  });

  test('is admitted with all that baseline allows of these fields', async () => {
    const add =
      'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT';
    const spec = {
      hostPID: false,
      volumes: [{ name: 'scratch', emptyDir: {} }],
      ...main({
        ports: [{ containerPort: 80, hostPort: 0 }],
        securityContext: { privileged: false, capabilities: { add: add.split(' ') } },
      }),
    };
    for (const namespace of ['team-plain', 'team-baseline'])
      expect(await answerTo(k.POD, pod(namespace, spec))).toEqual(ADMITTED);
    expect(nodeAccessOf(pod('any', spec))).toEqual([]);
  });

  test("of an editor's, with hostPath, hostPID and SYS_ADMIN, is refused for all three", async () => {
    const spec = { hostPID: true, volumes: [{ name: 'root', hostPath: { path: '/' } }], ...main(adds('SYS_ADMIN')) };
    const { stderr } = await cluster.kubectl(['--as=dev', 'create', '-f', '-'], pod('team-plain', spec));
    expect(stderr).toMatch(/Forbidden.*hostPID, hostPath in volume root, capability SYS_ADMIN in container main/);
  });

  test('is judged however many containers it has', async () => {
    const resources = { requests: { cpu: '1m' } };
    const many = (more) => ({
      containers: Array.from({ length: 400 }, (_, n) => container(`c${n}`, { resources, ...more })),
    });
    expect(await answerTo(k.POD, pod('team-plain', many(adds('CHOWN'))))).toEqual(ADMITTED);
    expect(await answerTo(k.POD, pod('team-plain', many(PRIVILEGED)))).toEqual(refused(WAY_OUT));
  });
});

test.each(k.WORKLOADS.filter((kind) => kind !== k.POD))('the template of a $kind gets a warning', async (kind) => {
  expect(await answerTo(kind, workload(kind, 'team-plain', { hostPID: true }))).toEqual(warned('the node: hostPID. '));
  expect(await answerTo(kind, workload(kind, 'team-plain', {}))).toEqual(ADMITTED);
  expect(await answerTo(kind, workload(kind, 'team-free', { hostPID: true }))).toEqual(ADMITTED);
});

test('new externalIPs are refused under every level but privileged, and outside teams nothing is', async () => {
  for (const namespace of ['team-plain', 'team-baseline']) {
    expect(await answerTo(k.SERVICE, service(namespace, ['192.0.2.1']))).toEqual(
      refused('"192.0.2.1" (rules.externalIPs allows nothing). To allow that, ask for the range'),
    );
    expect(await answerTo(k.SERVICE, service(namespace))).toEqual(ADMITTED);
  }
  for (const namespace of ['team-free', 'default'])
    expect((await answerTo(k.SERVICE, service(namespace, ['192.0.2.1']))).status).toBe(201);
  expect(await answerTo(k.POD, pod('default', { hostPID: true }))).toEqual(ADMITTED);
});

test('once privileged is taken back, only what is new is judged', async () => {
  const namespace = 'team-was-free';
  await cluster.provision(team('was-free', { podSecurity: 'privileged' }));
  await usable(namespace);
  const [address, services] = ['p', 's'].map((name) => ({ name, namespace }));
  const debug = (name: string, more?: object) => {
    const path = pathOf(k.POD, { ...address, subresource: 'ephemeralcontainers' });
    const body = { spec: { ephemeralContainers: [container(name, more)] } };
    return cluster.admin.json({ method: 'PATCH', path, body, contentType: 'application/strategic-merge-patch+json' });
  };
  await cluster.admin.create(k.POD, pod(namespace, { hostPID: true }));
  await cluster.admin.create(k.SERVICE, service(namespace, ['192.0.2.1', '192.0.2.2']));
  await cluster.admin.create(k.DEPLOYMENT, workload(k.DEPLOYMENT, namespace, { hostPID: true }));
  await debug('old', PRIVILEGED);
  await cluster.editTeam('was-free', { podSecurity: null });
  await cluster.reconcile();
  await eventually(async () =>
    expect((await answerTo(k.POD, pod(namespace, { hostPID: true }, 'q'))).status).toBe(403),
  );

  const metadata = { labels: { a: 'b' }, finalizers: [HOLD] };
  await cluster.edit(k.POD, address, { metadata });
  await cluster.edit(k.POD, { ...address, subresource: 'status' }, { status: { message: 'seen' } });
  await cluster.edit(k.SERVICE, services, { metadata, spec: { externalIPs: ['192.0.2.2'] } });
  expect((await cluster.kubectl(['-n', namespace, 'label', 'deployment/w', 'a=b'])).stderr).toBe('');
  await debug('plain');
  await expect(debug('new', adds('SYS_PTRACE'))).rejects.toMatchObject(
    refused('node: capability SYS_PTRACE in container new. '),
  );
  await expect(
    cluster.edit(k.SERVICE, services, { spec: { externalIPs: ['192.0.2.2', '192.0.2.1'] } }),
  ).rejects.toMatchObject(refused('others: externalIPs "192.0.2.1" ('));
});

describe('the mark', () => {
  test('costs a new team no write and no list', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('new');
    await cluster.readyTeam('later');
    const lists = cluster
      .requests()
      .filter(({ verb, objectRef }) => verb === 'list' && objectRef.namespace === 'team-new');
    const plurals = k.WORKLOADS.map(({ plural }) => plural);
    expect(lists.filter(({ objectRef }) => plurals.includes(objectRef.resource))).toEqual([]);
    expect(cluster.writes().filter(({ objectRef }) => objectRef.name === 'team-new')).toHaveLength(1);
    expect(await markOf('team-new')).toBe('Deny');
  });

  test('is Warn where a pod or any template reaches the node, until podSecurity is set', async () => {
    const nameOf = ({ kind }: Kind) => `had-${kind.toLowerCase()}`;
    await cluster.startWorker();
    for (const kind of k.WORKLOADS) {
      const [name, spec] = [nameOf(kind), { hostPID: true }];
      await legacy(name, () =>
        cluster.admin.create(kind, kind === k.POD ? pod(name, spec, 'w') : workload(kind, name, spec)),
      );
      await cluster.event(name, 'NodeAccessOpen', new RegExp(`^${kind.kind} w \\(hostPID\\).*${WAY_OUT}`));
      expect(await markOf(name)).toBe('Warn');
    }
    await cluster.reaches('had-pod');
    await usable('had-pod');
    expect(await answerTo(k.POD, pod('had-pod', { hostPID: true }))).toEqual(
      warned(`hostPID. To allow that, ask for ${WAY_OUT}`),
    );
    await cluster.editTeam('had-pod', { podSecurity: 'privileged' });
    await cluster.reaches('had-pod');
    await eventually(async () => expect(await markOf('had-pod')).toBeUndefined());
  });

  test("is Deny where only a Deployment's history does", async () => {
    await legacy('mended', async () => {
      await cluster.admin.create(k.DEPLOYMENT, workload(k.DEPLOYMENT, 'mended', { hostPID: true }));
      await eventually(async () =>
        expect(await cluster.admin.list(k.REPLICA_SET, { namespace: 'mended' })).toHaveLength(1),
      );
      await cluster.edit(
        k.DEPLOYMENT,
        { name: 'w', namespace: 'mended' },
        { spec: { template: { spec: { hostPID: null } } } },
      );
    });
    await cluster.reconcile();
    expect(await markOf('mended')).toBe('Deny');
  });

  test('is left out while a list fails, and then pods get a warning', async () => {
    const role = await cluster.admin.get(k.CLUSTER_ROLE, 'teamspace');
    const mayList = (answer: string) =>
      eventually(async () => {
        const asked = await cluster.kubectl(['auth', 'can-i', 'list', 'cronjobs', '--as', WORKER_USER]);
        expect(asked.stdout.trim()).toBe(answer);
      });
    const rules = role.rules.map((rule) => ({
      ...rule,
      resources: rule.resources.map((one) => one.replace('cronjobs', 'none')),
    }));
    await cluster.edit(k.CLUSTER_ROLE, 'teamspace', { rules });
    try {
      await mayList('no');
      await legacy('unread', async () => undefined);
      expect(await cluster.reconcile()).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('NodeAccess unread: ReadFailed: Cannot read the pods and templates in unread'),
      });
      expect(await markOf('unread')).toBeUndefined();
      await eventually(async () =>
        expect(await answerTo(k.POD, pod('unread', { hostPID: true }))).toEqual(warned('hostPID')),
      );
    } finally {
      await cluster.edit(k.CLUSTER_ROLE, 'teamspace', { rules: role.rules });
    }
    await mayList('yes');
    await cluster.reconcile();
    expect(await markOf('unread')).toBe('Deny');
  });
});

test('plan and describe say what becomes of pods that reach the node', async () => {
  const warnings = async (name: string, spec?: object) => {
    const file = join(cluster.directory(), 'team.json');
    writeFileSync(file, JSON.stringify(team(name, spec)));
    return JSON.parse((await cluster.cliAs('planner', ['plan', '-f', file, '-o', 'json'])).stdout).items[0].warnings;
  };
  await cluster.must('create clusterrole planner --verb=get,list --resource=*.*'.split(' '));
  await cluster.must('create clusterrolebinding planner --clusterrole=planner --user=planner'.split(' '));
  await cluster.provision(team('agents', { podSecurity: 'privileged' }));
  await cluster.admin.create(k.NAMESPACE, core('Namespace', 'told', { annotations: { [Annotation.adopt]: 'told' } }));
  for (const namespace of ['team-agents', 'told']) {
    await usable(namespace);
    await cluster.admin.create(k.POD, pod(namespace, { hostPID: true }));
  }
  expect(await warnings('agents')).toContainEqual(expect.stringMatching(/^Pod p \(hostPID\).*cannot be replaced/));
  expect(await warnings('agents', { podSecurity: 'baseline' })).toEqual([
    expect.stringContaining('Pod Security baseline refuses p. '),
    expect.stringContaining('was not checked'),
  ]);
  expect(await warnings('told', { namespace: 'told' })).toEqual([expect.stringMatching(/^Pod p .*still admitted/)]);
  expect(await warnings('told', { namespace: 'told', podSecurity: 'privileged' })).toBeUndefined();

  await cluster.provision(team('told', { namespace: 'told' }));
  expect((await cluster.cli(['describe', 'told'])).stdout).toMatch(/Node access: +admitted with a warning/);
  expect((await cluster.cliAs('dev', ['describe', '-n', 'team-plain'])).stdout).toMatch(/Node access: +refused/);
  expect((await cluster.cli(['describe', 'agents'])).stdout).not.toContain('Node access');
});
