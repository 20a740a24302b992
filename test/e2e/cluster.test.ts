/** On a disposable cluster with real pods. The steps run in order. */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { pause } from '../../src/util/async.js';
import { Running, scratchDirectory } from '../support/command.js';
import { required, toolsFor } from '../support/external.js';
import { claim, condition, core, HOLD, team, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const kubeconfig = required('TEAMSPACE_E2E_KUBECONFIG', 'the kubeconfig of a disposable cluster');
const image = required('TEAMSPACE_E2E_IMAGE', "the worker's image, as that cluster can pull it");
const { run, kubectl, get } = toolsFor(kubeconfig);
const cli = (command: string) => new Running([...command.split(' '), '--kubeconfig', kubeconfig]).result();
const passes = async (command: string) => {
  const result = await cli(`verify ${command} --timeout 120s -o json`);
  expect(result).toMatchObject({ code: 0 });
  return result.stdout;
};
const ready = (what: string) => kubectl(`wait --for=condition=Ready --timeout=120s ${what}`);
const patch = (what: string, body: object) =>
  JSON.parse(kubectl(`patch ${what} -o json --type=merge -p ${JSON.stringify(body)}`));
const rolledOut = () => kubectl('-n teamspace-system rollout status deployment/teamspace --timeout=120s');
const leaderPod = () => get('-n teamspace-system lease/teamspace').spec.holderIdentity?.split('_')[0];
const directory = scratchDirectory();
afterAll(() => rmSync(directory, { recursive: true }));

test('dist/ installs a worker that becomes ready', async () => {
  kubectl('apply -f dist/');
  kubectl(`-n teamspace-system set image deployment/teamspace worker=${image}`);
  rolledOut();
  await eventually(async () => expect(await cli('doctor')).toMatchObject({ code: 0 }), 60_000);
});

test('a team gets a namespace in which a plain pod runs', async () => {
  kubectl('apply -f -', team('e2e'));
  await passes('e2e');
  await eventually(() =>
    run('kubectl', [
      '-n',
      'team-e2e',
      'run',
      'plain',
      `--image=${image}`,
      '--image-pull-policy=IfNotPresent',
      '--command',
      '--',
      'node',
      '-e',
      'process.on("SIGTERM", process.exit); setInterval(() => {}, 1000)',
    ]),
  );
  ready('-n team-e2e pod/plain');
  await eventually(() => expect(get('teamspace/e2e').status.usage.pods).toBe('1/4'));
});

test("changes are applied after the leader's pod is killed, and after the Deployment is rolled", async () => {
  const killed = leaderPod();
  kubectl(`-n teamspace-system delete pod ${killed} --grace-period=0 --force`);
  patch('teamspace/e2e', { spec: { pods: 5 } });
  await passes('e2e');
  await eventually(() => expect([killed, undefined]).not.toContain(leaderPod()));

  kubectl('-n teamspace-system rollout restart deployment/teamspace');
  rolledOut();
  patch('teamspace/e2e', { spec: { pods: 6 } });
  await passes('e2e');
  expect(get('-n team-e2e quota/team-quota').spec.hard.pods).toBe('6');
});

test('a deleted team leaves its record', async () => {
  const { uid } = get('teamspace/e2e').metadata;
  kubectl('delete teamspace/e2e');
  await passes(`e2e --deleted --uid ${uid}`);
  expect(JSON.parse((await cli('archive show e2e')).stdout)).toMatchObject({
    uid,
    pods: 6,
    namespace: { outcome: 'Deleted' },
  });
});

const SERVER = `
  process.on('SIGTERM', process.exit);
  http.createServer((_, response) => response.end(process.env.TEXT + '+' + fs.readFileSync('/etc/config/TEXT'))).listen(8080);`;
const earlierB = join(directory, 'b.json');
const bIsUntouched = () => passes(`webapp/app -n team-b --expect b1+b1 --since ${earlierB}`);
let uid: string;

test('two teams each run an app', async () => {
  for (const [name, podSecurity] of [
    ['a', 'restricted'],
    ['b', undefined],
  ]) {
    kubectl('apply -f -', team(name, { podSecurity }));
    ready(`teamspace/${name}`);
    kubectl(
      'apply -f -',
      webApp('app', `team-${name}`, {
        image,
        command: ['node', '-e', SERVER],
        config: { TEXT: `${name}1` },
        healthPath: '/',
      }),
    );
  }
  await passes('webapp/app -n team-a --expect a1+a1');
  writeFileSync(earlierB, await passes('webapp/app -n team-b --expect b1+b1'));
  uid = get('-n team-a webapp/app').metadata.uid;
});

test('one changes to two replicas and a new response, under the same UID', async () => {
  patch('-n team-a webapp/app', { spec: { replicas: 2, config: { TEXT: 'a2' } } });
  await passes(`webapp/app -n team-a --uid ${uid} --expect a2+a2`);
  expect(get('-n team-a pods').items).toHaveLength(2);
  expect((await cli('verify webapp/app -n team-a --expect a1+a1')).code).toBe(1);
  await bIsUntouched();
});

test('its Deployment is patched to 3, and a later generation returns to 2', async () => {
  const stored = patch('-n team-a deployment/app', { spec: { replicas: 3 } });
  expect(stored.spec.replicas).toBe(3);
  await passes(`webapp/app -n team-a --uid ${uid} --expect a2+a2`);
  const { metadata, spec } = get('-n team-a deployment/app');
  expect([metadata.uid, metadata.generation > stored.metadata.generation, spec.replicas]).toEqual([
    stored.metadata.uid,
    true,
    2,
  ]);
});

test('its deletion does not verify until the hold is lifted and everything is gone', async () => {
  kubectl(
    `-n team-a patch webapp/app --type=json -p ${JSON.stringify([{ op: 'add', path: '/metadata/finalizers/-', value: HOLD }])}`,
  );
  kubectl('-n team-a delete webapp/app --wait=false');
  await eventually(() => expect(get('-n team-a webapp/app').metadata.finalizers).toEqual([HOLD]));
  expect(await cli('verify webapp/app -n team-a --deleted')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(HOLD),
  });
  patch('-n team-a webapp/app', { metadata: { finalizers: null } });
  await passes('webapp/app -n team-a --deleted');
  expect(get('-n team-a pods,replicasets,deployments,services').items).toEqual([]);
  await bIsUntouched();
});

/** It starts slowly, and serves on for a moment after SIGTERM, until the Service has let go of it. */
const SLOW_SERVER = `
  process.on('SIGTERM', () => setTimeout(process.exit, 2000));
  const token = fs.existsSync('/var/run/secrets/kubernetes.io/serviceaccount/token');
  const server = http.createServer((_, response) => response.end([process.env.PORT, process.env.WORD, token].join()));
  setTimeout(() => server.listen(process.env.PORT), 3000);`;
const serviceAnswer = () => kubectl('get --raw /api/v1/namespaces/team-c/services/app:http/proxy/');

/** Changes the app, and asks its Service until the change has rolled out. A request that fails throws. */
async function answersDuring(spec: object) {
  const { generation } = patch('-n team-c webapp/app', { spec }).metadata;
  const [answers, deadline] = [[serviceAnswer()], performance.now() + 100_000];
  let mostPods = 0;
  for (;;) {
    const [app, ...pods] = get('-n team-c webapps,pods').items;
    answers.push(serviceAnswer());
    // A pod that has ended leaves the quota a moment before it leaves the list.
    mostPods = Math.max(mostPods, pods.filter(({ status }) => ['Pending', 'Running'].includes(status.phase)).length);
    const { status, observedGeneration, message } = condition(app);
    if (status === 'True' && observedGeneration === generation) return { answers: new Set(answers), mostPods };
    if (performance.now() > deadline) throw new Error(`The rollout does not end: ${message}`);
    await pause(200);
  }
}

test('an app names the Secret that it lacks, and then runs with it and with its token', async () => {
  kubectl('apply -f -', team('c', { cpu: '1' }));
  ready('teamspace/c');
  kubectl('-n team-c create serviceaccount runner');
  const spec = {
    image,
    command: ['node', '-e', SLOW_SERVER],
    port: 9090,
    config: { PORT: '9090' },
    env: [{ name: 'WORD', valueFrom: { secretKeyRef: { name: 'words', key: 'first' } } }],
    serviceAccountName: 'runner',
    resources: { requests: { cpu: '500m' } },
  };
  kubectl('apply -f -', webApp('app', 'team-c', spec));
  const missing = { reason: 'ConfigMissing', message: expect.stringContaining('secret "words" not found') };
  await eventually(() => expect(condition(get('-n team-c webapp/app'))).toMatchObject(missing));
  kubectl('apply -f -', core('Secret', 'words', { namespace: 'team-c' }, { stringData: { first: 'one' } }));
  await passes('webapp/app -n team-c --expect 9090,one,true');
});

test('a change of port drops no request', async () => {
  expect(await answersDuring({ port: 9091, config: { PORT: '9091' } })).toEqual({
    answers: new Set(['9090,one,true', '9091,one,true']),
    mostPods: 2,
  });
});

test('a rollout of 2 × 500m in a quota of one core finishes, and the app answers throughout', async () => {
  await answersDuring({ replicas: 2 });
  expect(await answersDuring({ env: [{ name: 'WORD', value: 'two' }] })).toEqual({
    answers: new Set(['9091,one,true', '9091,two,true']),
    mostPods: 2,
  });
  await passes('webapp/app -n team-c --expect 9091,two,true');
  expect(get('-n team-c events --field-selector=reason=Repaired').items).toEqual([]);
  kubectl('delete teamspace/c --wait=false');
});

test('a ServiceAccount with only edit claims a preview, runs an app in it, and deletes the claim', async () => {
  const members = [{ kind: 'ServiceAccount', name: 'default', namespace: 'team-shop', role: 'edit' }];
  kubectl('apply -f -', team('shop', { members, budget: { pods: 8 }, claims: { max: 2, maxTTL: '1h' } }));
  ready('teamspace/shop');
  const ci = '--as=system:serviceaccount:team-shop:default';
  kubectl(`${ci} apply -f -`, claim('pr-1', 'team-shop', { pods: 2 }));
  kubectl(`${ci} apply -f -`, claim('forgotten', 'team-shop', { ttl: '20s' }));
  ready(`${ci} -n team-shop teamspaceclaim/pr-1 teamspaceclaim/forgotten`);
  const { namespace } = get('-n team-shop teamspaceclaim/pr-1').status;
  const app = { image, command: ['node', '-e', SERVER], config: { TEXT: 'pr' }, healthPath: '/' };
  kubectl(`${ci} apply -f -`, webApp('app', namespace, app));
  await passes(`webapp/app -n ${namespace} --expect pr+pr`);

  patch(`${ci} -n team-shop teamspaceclaim/pr-1`, { spec: { pods: 5 } });
  await eventually(() => expect(condition(get('-n team-shop teamspaceclaim/pr-1')).reason).toBe('OverBudget'));
  expect(get(`-n ${namespace} quota/team-quota`).spec.hard.pods).toBe('2');
  expect(() => kubectl(`${ci} apply -f -`, claim('other', 'team-b'))).toThrow(/forbidden/);

  kubectl(`${ci} -n team-shop delete teamspaceclaim/pr-1`);
  for (const name of ['pr-1', 'forgotten']) await passes(`shop--${name} --deleted`);
  expect(get('-n team-shop teamspaceclaims').items).toEqual([]);
});

test('a running team is put under a parent and taken out again, and its pod stays', async () => {
  const pods = () =>
    get('-n team-b pods').items.map(({ metadata, status }) => [metadata.uid, status.containerStatuses]);
  const before = pods();
  for (const parent of ['shop', null]) {
    patch('teamspace/b', { spec: { parent } });
    await passes('b');
  }
  expect(pods()).toEqual(before);
});

test('uninstall leaves the other app running', async () => {
  const pods = () =>
    get('-n team-b pods').items.map(({ metadata, status }) => [metadata.uid, metadata.deletionTimestamp, status.phase]);
  const before = pods();
  expect(await cli('uninstall --yes')).toMatchObject({ code: 0 });
  expect(pods()).toEqual(before);
  expect(kubectl('get --raw /api/v1/namespaces/team-b/services/app:80/proxy/')).toBe('b1+b1');
  kubectl('delete namespace team-a team-b team-shop --wait=false');
});
