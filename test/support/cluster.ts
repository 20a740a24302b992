/** A real control plane for a test file, with the worker under the RBAC that is shipped. */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import tls from 'node:tls';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from '@jest/globals';
import { parse } from 'yaml';
import type { InstallProps } from '../../src/api/installation.js';
import { API_VERSION } from '../../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { LocalCluster } from '../../src/devcluster/local-cluster.js';
import { EVENT } from '../../src/kube/builtin.js';
import { KubeClient } from '../../src/kube/client.js';
import { type Kind, pathOf } from '../../src/kube/kinds.js';
import { type Command, InProcess, Running, type RunOptions, scratchDirectory, teamspace } from './command.js';
import { lean } from './lean-plane.js';
import { condition, team } from './objects.js';
import { policiesLoaded } from './policies.js';
import { inVersion, TEST_VERSION, versioned, versionedArgs } from './versions.js';
import { eventually } from './wait.js';

/** A global of the environment. Imported, it would start a control plane for each file, which nothing stops. */
declare const host: typeof import('./jest/host.js').host;

export const WORKER_USER = 'system:serviceaccount:teamspace-system:teamspace';

interface Setup {
  /** `false` leaves the cluster empty, and the controller manager off. */
  install?: InstallProps | false;
  /** Flags for one worker that runs through all the tests of the file. */
  worker?: string[];
  controllerManager?: boolean;
  /** For `requests` and `writes`. */
  auditLog?: boolean;
  apiServerFlags?: string[];
  /** Whether the control plane is the file's own. @default with `apiServerFlags`, or with no installation */
  own?: boolean;
  /** The newest that this process speaks. A worker opens dozens of connections, and in 1.2 each costs half as much. */
  tlsVersion?: tls.SecureVersion;
}

class TestCluster {
  local: LocalCluster;
  workerKubeconfig: string;
  /** The file's own worker, if it asked for one. */
  worker: Command;
  started: Command[] = [];
  clients: KubeClient[] = [];

  get admin() {
    return versioned(this.local.admin);
  }

  /**
   * Text and files are validated, as for a user. An object is the test's own and is not, since kubectl would first have
   * the API server build its OpenAPI documents, which takes seconds.
   */
  kubectl(given: string[], input?: string | object) {
    const args = versionedArgs(given);
    const flags = args.includes('apply') ? ['--openapi-patch=false'] : [];
    if (typeof input !== 'object') return this.local.kubectl([...args, ...flags], input);
    const writes = args.some((arg) => ['apply', 'create', 'replace'].includes(arg));
    if (writes && !args.some((arg) => /^--(validate|raw)/.test(arg))) flags.push('--validate=false');
    return this.local.kubectl(
      [...args, ...flags],
      JSON.stringify(input.apiVersion === API_VERSION ? inVersion(input, TEST_VERSION) : input),
    );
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

  /** A client with those rights. It is closed after the file. */
  clientAs(as: string, ...asGroup: string[]) {
    const client = KubeClient.connect({ kubeconfig: this.local.plane.kubeconfig, as, asGroup });
    this.clients.push(client);
    return versioned(client).within({ fieldManager: as });
  }

  /** One pass with the worker's rights. */
  reconcile(...flags: string[]) {
    return teamspace(['reconcile', '--kubeconfig', this.workerKubeconfig, ...flags]);
  }

  /** A worker as a process, which is killed after the test. A later `--kubeconfig` among the flags wins. */
  launch(...flags: string[]) {
    const running = new Running(this.runWith(...flags));
    this.started.push(running);
    return running;
  }

  /** Launches a worker that takes no Lease, and waits until it reconciles. */
  async spawnWorker(...flags: string[]) {
    const running = this.launch('--no-leader-elect', ...flags);
    await running.logged(/^reconciling teamspaces/);
    return running;
  }

  /** The same within this process, for a test that neither kills nor pauses it. */
  async startWorker(...flags: string[]) {
    const running = new InProcess(this.runWith('--no-leader-elect', ...flags));
    this.started.push(running);
    await running.logged(/^reconciling teamspaces/);
    return running;
  }

  private runWith(...flags: string[]) {
    return ['run', '--kubeconfig', this.workerKubeconfig, '--listen', '127.0.0.1:0', ...flags];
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

const USUAL_TLS = tls.DEFAULT_MAX_VERSION;
let sharing = false;

/**
 * Most files get the control plane that their process shares, as it was when it had just been installed. Unless the file
 * has a worker that runs throughout, what a test changes there is also undone after that test.
 */
export function useCluster({
  install = {},
  worker,
  controllerManager = install !== false,
  auditLog,
  apiServerFlags,
  own = !install || apiServerFlags !== undefined,
  tlsVersion = 'TLSv1.2',
}: Setup = {}) {
  const cluster = new TestCluster();
  let shared, beforeTest;
  const end = (running?: Command) => running?.stop(running instanceof Running ? 'SIGKILL' : 'SIGTERM');
  const stopAll = () => Promise.all(cluster.started.splice(0).map(end));

  async function startOwn() {
    cluster.local = await LocalCluster.start({ ...lean(apiServerFlags), auditLog });
    if (install) await cluster.install(install);
    if (controllerManager) await cluster.local.plane.startControllerManager();
  }

  async function share() {
    if (sharing) throw new Error('This file is using the shared control plane already. Pass own: true.');
    shared = await host.plane();
    sharing = true;
    await shared.reset(controllerManager);
    const { plane, binaries, hasPolicies } = shared.local;
    // The host's client would throw errors of other classes than this file's.
    const admin = KubeClient.connect({ kubeconfig: plane.kubeconfig }).within({ fieldManager: 'admin' });
    cluster.local = new LocalCluster(plane, binaries, hasPolicies, admin);
    cluster.workerKubeconfig = await cluster.local.workerKubeconfig();
    if (Object.keys(install).length === 0) return;
    await cluster.install(install);
    await policiesLoaded(cluster.local);
  }

  beforeAll(async () => {
    tls.DEFAULT_MAX_VERSION = tlsVersion;
    await (own ? startOwn() : share());
    if (worker) {
      cluster.worker = await cluster.startWorker(...worker);
      cluster.started.pop();
    }
  });
  beforeEach(async () => {
    if (!worker) beforeTest = await shared?.now();
  });
  afterEach(async () => {
    const logs = [cluster.worker, ...cluster.started].map((running) => running?.stderr ?? '');
    await stopAll();
    const trouble = /^.*(which is a bug|Warning:).*$/m;
    expect([...logs, ...host.warnings.splice(0)].join('').match(trouble)?.[0]).toBeUndefined();
    for (const kind of [TEAMSPACE, WEBAPP, TEAMSPACE_CLAIM, TEAMSPACE_GRANT, TEAMSPACE_REQUEST]) {
      const objects = await cluster.admin
        .list(kind)
        .catch((error) => (error.isKindMissing ? [] : Promise.reject(error)));
      objects.filter((object) => object.status?.conditions).forEach(expectStatusInvariants);
    }
  });
  afterEach(async () => {
    if (beforeTest) await shared.rewind(beforeTest);
  });
  afterAll(async () => {
    tls.DEFAULT_MAX_VERSION = USUAL_TLS;
    await Promise.all([stopAll(), end(cluster.worker)]);
    for (const client of cluster.clients) client.close();
    if (!shared) return cluster.local?.stop();
    sharing = false;
    cluster.local?.admin.close();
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
