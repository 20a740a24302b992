/** A real control plane for one test file, with the worker under the RBAC that is shipped. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { parse } from 'yaml';
import type { InstallProps } from '../../charts/options.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { LocalCluster } from '../../src/devcluster/local-cluster.js';
import { EVENT } from '../../src/kube/builtin.js';
import { type Kind, pathOf } from '../../src/kube/kinds.js';
import { Running, type RunOptions, scratchDirectory, teamspace } from './command.js';
import { condition, team } from './objects.js';
import { eventually } from './wait.js';

export const WORKER_USER = 'system:serviceaccount:teamspace-system:teamspace';

/** The tests are short of processor time, and Go's collector takes much of it. */
const LESS_COLLECTION = { GOGC: '300' };

interface Setup {
  /** `false` leaves the cluster empty, and the controller manager off. */
  install?: InstallProps | false;
  /** Flags for one worker that runs through all the tests of the file. */
  worker?: string[];
  controllerManager?: boolean;
  /** For `requests` and `writes`. */
  auditLog?: boolean;
  apiServerFlags?: string[];
}

class TestCluster {
  local: LocalCluster;
  workerKubeconfig: string;
  /** The file's own worker, if it asked for one. */
  worker: Running;
  started: Running[] = [];

  get admin() {
    return this.local.admin;
  }

  kubectl(args: string[], input?: string | object) {
    return this.local.kubectl(args, typeof input === 'object' ? JSON.stringify(input) : input);
  }

  /** kubectl, which has to succeed. */
  async must(args: string[], input?: string | object) {
    const result = await this.kubectl(args, input);
    if (result.code !== 0) throw new Error(`kubectl ${args.join(' ')}: ${result.stderr}`);
    return result.stdout;
  }

  async install(props?: InstallProps) {
    await this.local.install(props);
    this.workerKubeconfig = await this.local.workerKubeconfig();
  }

  /** A command with an administrator's rights. */
  cli(args: string[], options?: RunOptions) {
    return teamspace([...args, '--kubeconfig', this.local.plane.kubeconfig], options);
  }

  /** A command as someone who has only the rights that are bound to their name. */
  async cliAs(who: string, args: string[]) {
    const config = parse(readFileSync(this.local.plane.kubeconfig, 'utf8'));
    config.users[0].user.as = who;
    const file = join(this.directory(), 'kubeconfig');
    writeFileSync(file, JSON.stringify(config));
    return teamspace([...args, '--kubeconfig', file]);
  }

  /** One pass with the worker's rights. */
  reconcile(...flags: string[]) {
    return teamspace(['reconcile', '--kubeconfig', this.workerKubeconfig, ...flags]);
  }

  /** It is killed after the test. A later `--kubeconfig` among the flags wins. */
  launch(...flags: string[]) {
    const running = new Running(['run', '--kubeconfig', this.workerKubeconfig, '--listen', '127.0.0.1:0', ...flags]);
    this.started.push(running);
    return running;
  }

  /** Launches a worker that takes no Lease, and waits until it reconciles. */
  async startWorker(...flags: string[]) {
    const running = this.launch('--no-leader-elect', ...flags);
    await running.logged(/^reconciling teamspaces/);
    return running;
  }

  directory() {
    return scratchDirectory(this.local.plane.directory);
  }

  /** A merge patch, or a JSON patch if it is a list. Its manager is `someone`. */
  edit(kind: Kind, address: string | { name: string; namespace?: string; subresource?: string }, body: object) {
    const path = `${pathOf(kind, typeof address === 'string' ? { name: address } : address)}?fieldManager=someone`;
    const contentType = `application/${Array.isArray(body) ? 'json' : 'merge'}-patch+json`;
    return this.admin.json({ method: 'PATCH', path, body, contentType });
  }

  editTeam(name: string, spec: object) {
    return this.edit(TEAMSPACE, name, { spec });
  }

  remove(kind: Kind, name: string, namespace?: string, propagationPolicy = 'Background') {
    return this.admin.text({ method: 'DELETE', path: pathOf(kind, { name, namespace }), body: { propagationPolicy } });
  }

  /** Waits until the object exists and matches. */
  sees(kind: Kind, name: string, namespace: string | undefined, shape: object = {}, timeoutMs?: number) {
    return eventually(async () => {
      const object = await this.admin.get(kind, name, namespace);
      expect(object ?? `no ${kind.kind} ${name}`).toMatchObject(shape);
      return object;
    }, timeoutMs);
  }

  gone(kind: Kind, name: string, namespace?: string) {
    return eventually(
      async () => expect((await this.admin.get(kind, name, namespace))?.metadata).toBeUndefined(),
      60_000,
    );
  }

  /** Waits until Ready has this reason, judged against the present generation. */
  reaches(name: string, reason = 'Applied', kind: Kind = TEAMSPACE, namespace?: string) {
    return eventually(async () => {
      const object = await this.admin.get(kind, name, namespace);
      const { message } = condition(object) ?? {};
      expect({ ...condition(object) }).toEqual(
        expect.objectContaining({ reason, message, observedGeneration: object.metadata.generation }),
      );
      return object;
    }, 60_000);
  }

  /** Creates a team, and waits until it is Ready. */
  async readyTeam(name: string, spec?: object, metadata?: object) {
    await this.admin.create(TEAMSPACE, team(name, spec, metadata));
    return this.reaches(name);
  }

  /** Creates the teams, and makes one pass, so that they are there with no worker running. */
  async provision(...teams: ReturnType<typeof team>[]) {
    await Promise.all(teams.map((object) => this.admin.create(TEAMSPACE, object)));
    await this.reconcile();
    await Promise.all(teams.map(({ metadata }) => this.reaches(metadata.name)));
  }

  /**
   * Removes every TeamSpace while no worker runs, for tests that count teams or judge a whole pass. The namespaces
   * stay, as deleting one is slow, so a name cannot be used again. It needs the controller manager.
   */
  async dropTeams(except?: string) {
    const drop = async ({ metadata: { name, deletionTimestamp } }) => {
      await this.edit(TEAMSPACE, name, { metadata: { finalizers: null }, spec: { deletionPolicy: 'Retain' } });
      if (!deletionTimestamp) await this.remove(TEAMSPACE, name, undefined, 'Orphan');
    };
    const goneMeanwhile = (error) => error.isObjectMissing || Promise.reject(error);
    const left = async () => (await this.admin.list(TEAMSPACE)).filter(({ metadata }) => metadata.name !== except);
    await Promise.all((await left()).map((object) => drop(object).catch(goneMeanwhile)));
    await eventually(async () => expect(await left()).toEqual([]), 60_000);
  }

  /** Waits for an Event about the object. */
  event(name: string, reason: string, message = /./) {
    return eventually(async () => {
      const events = await this.admin.list(EVENT, { fieldSelector: `involvedObject.name=${name},reason=${reason}` });
      expect(events.map((event) => event.message)).toContainEqual(expect.stringMatching(message));
      return events.find((event) => message.test(event.message));
    });
  }

  /** What the worker's account has asked for so far, from the audit log. */
  requests() {
    const lines = readFileSync(this.local.plane.auditLog, 'utf8').split('\n').slice(0, -1);
    return lines
      .filter((line) => line.includes(WORKER_USER))
      .map((line) => JSON.parse(line))
      .filter(({ user }) => user.username === WORKER_USER);
  }

  /** Its writes, leaving aside Events and the Lease. */
  writes() {
    return this.requests().filter(
      ({ verb, objectRef }) =>
        !['get', 'list', 'watch'].includes(verb) && !['events', 'leases'].includes(objectRef?.resource),
    );
  }
}

export function useCluster({
  install = {},
  worker,
  controllerManager = install !== false,
  auditLog,
  apiServerFlags,
}: Setup = {}) {
  const cluster = new TestCluster();
  const stopAll = () => Promise.all(cluster.started.splice(0).map((running) => running.stop('SIGKILL')));
  beforeAll(async () => {
    cluster.local = await LocalCluster.start({ auditLog, apiServerFlags, env: LESS_COLLECTION });
    if (install) await cluster.install(install);
    if (controllerManager) await cluster.local.plane.startControllerManager();
    if (worker) {
      cluster.worker = await cluster.startWorker(...worker);
      cluster.started.pop();
    }
  });
  afterEach(async () => {
    const logs = [cluster.worker, ...cluster.started].map((running) => running?.stderr ?? '').join('');
    await stopAll();
    expect(logs.match(/^.*(which is a bug|Warning:).*$/m)?.[0]).toBeUndefined();
    for (const kind of [TEAMSPACE, WEBAPP, TEAMSPACE_CLAIM, TEAMSPACE_GRANT]) {
      const objects = await cluster.admin
        .list(kind)
        .catch((error) => (error.isKindMissing ? [] : Promise.reject(error)));
      objects.filter((object) => object.status?.conditions).forEach(expectStatusInvariants);
    }
  });
  afterAll(async () => {
    await Promise.all([stopAll(), cluster.worker?.stop('SIGKILL')]);
    await cluster.local?.stop();
  });
  return cluster;
}

/** The kstatus rules. They hold for every object after every test. */
function expectStatusInvariants(object) {
  const [ready, reconciling, stalled] = ['Ready', 'Reconciling', 'Stalled'].map((type) => condition(object, type));
  expect(ready?.message).toBeTruthy();
  expect(object.status.observedGeneration ?? 0).toBeLessThanOrEqual(object.metadata.generation);
  expect(object.status.conditions.filter(({ type, status }) => type !== 'Ready' && status !== 'True')).toEqual([]);
  expect([ready.status === 'True', reconciling, stalled].filter(Boolean).length).toBeLessThanOrEqual(1);
  if (!reconciling) expect(object.status.observedGeneration).toBe(ready.observedGeneration);
}
