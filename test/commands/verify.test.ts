import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { lookAtTeam } from '../../src/commands/verify/team.js';
import { examine } from '../../src/commands/verify/verify.js';
import { DEPLOYMENT, LIMIT_RANGE, NAMESPACE, POD, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { COUNTED_KEYS } from '../support/corpus.js';
import { core, HOLD, plainPod, team, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';

// A worker runs only in the tests that start one.
const cluster = useCluster();
const WAIT = ['--timeout', '60s'];
let reader: string;
let stranger: string;

async function verifyAs(kubeconfig: string, ...args: string[]) {
  const { code, stdout, stderr } = await teamspace(['verify', ...args, '-o', 'json', '--kubeconfig', kubeconfig]);
  const result = JSON.parse(stdout || JSON.stringify({ stderr, checks: [] }));
  expect({ ...result, code }).toMatchObject({ code: { pass: 0, fail: 1, unknown: 3 }[result.verdict] ?? 'a verdict' });
  const lines = result.checks.map(({ verdict, name, evidence }) => `${verdict} ${name}: ${evidence}`);
  return { ...result, text: [`verdict ${result.verdict}`, ...lines].join('\n'), stdout };
}
const verify = (...args: string[]) => verifyAs(reader, ...args);

/** Waits for a pass, and gives the flags that compare with it. */
async function baseline(...args: string[]) {
  const { text, stdout } = await verify(...args, ...WAIT);
  expect(text).toMatch(/^verdict pass/);
  const file = join(cluster.directory(), 'before.json');
  writeFileSync(file, stdout);
  return ['--since', file];
}

async function account(name: string, resources?: string) {
  await cluster.must(['create', 'serviceaccount', name, '-n', 'default']);
  if (resources) {
    await cluster.must(['create', 'clusterrole', name, '--verb=get,list', `--resource=${resources}`]);
    await cluster.must([
      'create',
      'clusterrolebinding',
      name,
      '--clusterrole',
      name,
      `--serviceaccount=default:${name}`,
    ]);
  }
  return cluster.local.writeKubeconfig({ token: await cluster.local.token(name, 'default') });
}

beforeAll(async () => {
  const teams = 'teamspaces,teamspaceclasses,namespaces,resourcequotas,limitranges,networkpolicies,rolebindings';
  reader = await account('reader', `${teams},webapps,deployments,replicasets,services,configmaps,pods`);
  stranger = await account('stranger');
});

describe('a team', () => {
  const SPEC = { members: [user('ann', 'edit')], network: { isolation: 'Full' } };
  const quotaOf = (name) => ({ name: 'team-quota', namespace: `team-${name}` });
  /** Compares with the team `tampered` as it was made. */
  let since: string[];

  beforeAll(async () => {
    await cluster.provision(team('tampered', SPEC), team('busy', SPEC));
    since = await baseline('tampered');
  });

  test('fails until a worker has acted, and then passes with read rights alone', async () => {
    await cluster.admin.create(TEAMSPACE, team('a', SPEC));
    expect((await verify('a')).text).toMatch(/fail generation[^]*fail namespace\/team-a: it does not exist/);
    await cluster.startWorker();
    const { code, stdout } = await cluster.cli(['verify', 'teamspace/a', ...(await baseline('a'))]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: expect.stringMatching(/pass +quota-enforced +pods 0\/4/) });
    expect(stdout).toContain('every object has the same UID and content');
    expect(stdout).not.toContain('\x1b');
  });

  test('does not trust Ready, and reports what was replaced', async () => {
    const quota = quotaOf('tampered');
    await cluster.edit(RESOURCE_QUOTA, quota, { spec: { hard: { pods: '99' } } });
    await cluster.remove(LIMIT_RANGE, 'team-limits', 'team-tampered');
    await cluster.edit(ROLE_BINDING, { ...quota, name: 'team-edit' }, { metadata: { labels: null } });
    await cluster.reaches('tampered');
    const { text } = await verify('tampered');
    expect(text).toContain('fail resourcequota/team-quota: spec.hard.pods is "99", not "4" (written by someone)');
    expect(text).toContain('fail limitrange/team-limits: it does not exist');
    expect(text).toMatch(/fail rolebinding\/team-edit: metadata.labels/);

    await cluster.reconcile();
    await baseline('tampered');
    expect(await verify('tampered', ...since)).toMatchObject({
      verdict: 'fail',
      changes: { replaced: ['LimitRange team-tampered/team-limits'], added: [], removed: [] },
    });
  });

  test('is unknown if an object changes between the readings, but not if use does', async () => {
    const question = { target: { kind: 'TeamSpace', name: 'busy' } } as const;
    await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-busy', { status: { used: { pods: '0' } } });
    const across = (change: () => Promise<unknown>) => {
      let readings = 0;
      return examine(question, async () => {
        if (readings++ === 1) await change();
        return lookAtTeam(cluster.admin, question);
      });
    };
    const startPod = async () => {
      await eventually(() => cluster.admin.create(POD, plainPod('one', 'team-busy')));
      await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-busy', { status: { used: { pods: '1' } } });
    };
    expect((await across(startPod)).verdict).toBe('pass');
    const annotate = () => cluster.edit(RESOURCE_QUOTA, quotaOf('busy'), { metadata: { annotations: { a: 'b' } } });
    expect((await across(annotate)).verdict).toBe('unknown');
  });

  test.each([[[]], [['--deleted']]])('is unknown without rights or credentials (%j)', async (flags) => {
    expect((await verifyAs(stranger, 'busy', ...flags)).text).toMatch(/^verdict unknown[^]*forbidden/);
    const expired = await cluster.local.writeKubeconfig({ token: 'expired' });
    expect((await verifyAs(expired, 'busy', ...flags)).text).toMatch(/^verdict unknown[^]*refused the credentials/);
  });

  test('is unknown if the connection is cut', async () => {
    const listener = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    await once(listener, 'listening');
    const server = `https://127.0.0.1:${(listener.address() as AddressInfo).port}`;
    const kubeconfig = await cluster.local.writeKubeconfig({ token: 'any' }, { server });
    const { text } = await verifyAs(kubeconfig, 'busy', '--deleted').finally(() => listener.close());
    expect(text).toMatch(/^verdict unknown[^]*cannot reach the API server/);
  });

  test('a deletion that was only requested does not pass, and a reused name does', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('b', {}, { finalizers: [HOLD] });
    const before = await baseline('b');
    expect((await verify('b', '--deleted')).text).toContain('fail teamspace: it exists, and no deletion was requested');
    await cluster.edit(NAMESPACE, 'team-b', { metadata: { finalizers: [HOLD] } });
    await cluster.remove(TEAMSPACE, 'b');
    await cluster.reaches('b', 'Deleting');
    expect((await verify('b', '--deleted')).text).toMatch(/fail teamspace: deletion was requested.*example.com\/hold/);
    await cluster.edit(TEAMSPACE, 'b', { metadata: { finalizers: null } });
    await cluster.sees(NAMESPACE, 'team-b', undefined, { metadata: { deletionTimestamp: expect.any(String) } });
    expect((await verify('b', '--deleted')).text).toMatch(/pass teamspace[^]*fail namespace\/team-b: .*terminating/);

    await cluster.admin.create(TEAMSPACE, team('b'));
    expect((await verify('b', '--deleted', ...before)).text).toMatch(/pass teamspace[^]*fail namespace\/team-b/);
    await cluster.edit(NAMESPACE, 'team-b', { metadata: { finalizers: null } });
    await cluster.reaches('b');
    expect((await verify('b', '--deleted', ...before, ...WAIT)).text).toMatch(/^verdict pass[^]*the new TeamSpace/);
    expect((await verify('b', ...before)).text).toContain('fail uid');
  });

  test('an adopted namespace that was retained does not hold up a pass', async () => {
    await cluster.startWorker();
    await cluster.admin.create(
      NAMESPACE,
      core('Namespace', 'old', { annotations: { 'platform.labhub.io/adopt': 'c' } }),
    );
    await cluster.readyTeam('c', { namespace: 'old' });
    const before = await baseline('c');
    await cluster.remove(TEAMSPACE, 'c');
    for (const flags of [before, []])
      expect((await verify('c', '--deleted', ...flags, ...WAIT)).text).toMatch(/^verdict pass[^]*old: retained/);
  });

  test('bad usage is exit 2', async () => {
    const bad = [['b', ...since], ['a', '--since', reader], ['a', '--since', `${reader}.none`], ['webapp/x'], ['a,b']];
    const results = await Promise.all(bad.map((args) => cluster.cli(['verify', ...args])));
    expect(results.map(({ code, stdout }) => [code, stdout])).toEqual(bad.map(() => [2, '']));
  });
});

describe('a WebApp', () => {
  const namespace = 'team-apps';
  const app = (name) => [`webapp/${name}`, '-n', namespace];
  const at = (name) => ({ name, namespace });
  const podsOf = (name) => cluster.admin.list(POD, { namespace, labelSelector: `platform.labhub.io/webapp=${name}` });
  /** Does a kubelet's part. */
  const runPods = (name: string, replicas: number) =>
    eventually(async () => {
      const status = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };
      for (const { metadata } of await podsOf(name))
        await cluster.edit(POD, { ...metadata, subresource: 'status' }, { status });
      expect(await cluster.admin.get(WEBAPP, name, namespace)).toMatchObject({
        status: { updatedReplicas: replicas, conditions: [{ status: 'True' }] },
      });
    });
  /** It has the WebApp's label, and is not the WebApp's. */
  const addStrayPod = (name) => {
    const metadata = { ...at(`stray-${name}`), labels: { 'platform.labhub.io/webapp': name } };
    return cluster.admin.create(POD, { ...plainPod(metadata.name, namespace), metadata });
  };

  beforeAll(async () => {
    const worker = await cluster.startWorker();
    await cluster.readyTeam('apps', { pods: 20, cpu: '2' });
    await Promise.all(
      ['asked', 'edited', 'held'].map(async (name) => {
        await cluster.admin.create(WEBAPP, webApp(name, namespace, { replicas: 2 }, { finalizers: [HOLD] }));
        await runPods(name, 2);
      }),
    );
    await worker.stop();
  });

  test('passes once it has rolled out, and again under the same UID after a change', async () => {
    const shop = app('shop');
    await cluster.startWorker();
    await cluster.admin.create(WEBAPP, webApp('shop', namespace, { config: { TEXT: 'one' } }));
    await cluster.sees(DEPLOYMENT, 'shop', namespace, { status: { replicas: 1 } });
    expect((await verify(...shop)).text).toMatch(/fail rollout[^]*fail pods: shop-\S+ is not Ready/);
    await runPods('shop', 1);
    const since = await baseline(...shop);
    await cluster.edit(WEBAPP, at('shop'), { spec: { replicas: 2, config: { TEXT: 'two' } } });
    await runPods('shop', 2);
    const { text } = await verify(...shop, ...since, ...WAIT);
    expect(text).toMatch(/^verdict pass[^]*uid-chain: WebApp \S+ > Deployment \S+ > ReplicaSet \S+ > 2 pods/);
  });

  test('a pod that may not be asked is unknown', async () => {
    const { text } = await verify(...app('asked'), '--expect', 'two');
    expect(text).toMatch(/^verdict unknown[^]*response\/asked-.*no address yet.*cannot get resource "pods\/proxy"/);
  });

  test('sees a changed Deployment, a changed pod, and one that is not its own, while Ready still says True', async () => {
    const [{ metadata }] = await podsOf('edited');
    await cluster.edit(POD, metadata, [{ op: 'add', path: '/spec/containers/0/image', value: 'localhost/other' }]);
    await addStrayPod('edited');
    await cluster.edit(DEPLOYMENT, at('edited'), { spec: { replicas: 3 } });
    await cluster.sees(DEPLOYMENT, 'edited', namespace, { status: { replicas: 3 } });
    const { text } = await verify(...app('edited'));
    expect(text).toContain('fail deployment/edited: spec.replicas is 3, not 2');
    expect(text).toMatch(/fail uid-chain: .* does not own stray-edited/);
    expect(text).toContain(`${metadata.name} does not run localhost/app:1`);
  });

  test('is deleted only when the hold is lifted and all of it is gone', async () => {
    const deleted = [...app('held'), '--deleted'];
    const [since] = await Promise.all([baseline(...app('held')), cluster.startWorker()]);
    await addStrayPod('held');
    await cluster.remove(WEBAPP, 'held', namespace);
    await cluster.reaches('held', 'Deleting', WEBAPP, namespace);
    expect((await verify(...deleted)).text).toMatch(/fail webapps: deletion was requested.*hold/);
    await cluster.edit(WEBAPP, at('held'), { metadata: { finalizers: null } });
    await eventually(async () => expect(await podsOf('held')).toHaveLength(1));
    expect((await verify(...deleted)).text).toMatch(/pass webapps[^]*fail pods: stray-held: it still exists/);
    await cluster.remove(POD, 'stray-held', namespace);
    expect((await verify(...deleted, ...WAIT)).verdict).toBe('pass');
    expect((await verifyAs(stranger, ...deleted)).verdict).toBe('unknown');

    await cluster.admin.create(WEBAPP, webApp('held', namespace));
    await eventually(async () => expect(await podsOf('held')).toHaveLength(1));
    expect((await verify(...deleted, ...since, ...WAIT)).text).toMatch(/^verdict pass[^]*now belongs to/);
  });
});

test('every form of key that is accepted is counted', async () => {
  await cluster.provision(team('counted', { quota: COUNTED_KEYS }));
  expect((await verify('counted', ...WAIT)).text).toMatch(/^verdict pass/);
});
