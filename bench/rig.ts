/** A control plane, the built worker as its own process under the shipped RBAC, and watches to time them by. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { workerUser } from '../charts/options.js';
import { isReady } from '../src/api/conditions.js';
import type { InstallProps } from '../src/api/installation.js';
import { NAMESPACE_PREFIX, QUOTA_NAME, SYSTEM_NAMESPACE } from '../src/api/names.js';
import { TEAMSPACE, type TeamSpace } from '../src/api/teamspace.js';
import { LocalCluster } from '../src/devcluster/local-cluster.js';
import { CONFIG_MAP, DEPLOYMENT, POD, RESOURCE_QUOTA, type ResourceQuota } from '../src/kube/builtin.js';
import type { Selector } from '../src/kube/client.js';
import { type Kind, pathOf } from '../src/kube/kinds.js';
import { compareVersions, keyOf, type KubeObject, type Metadata, pointer, type Stored } from '../src/kube/objects.js';
import { Reflector } from '../src/runtime/reflector.js';
import { type Change, Store } from '../src/runtime/store.js';
import { childAbort, mapConcurrently, Notifier, pause } from '../src/util/async.js';
import { entry } from '../src/util/json.js';
import type { Logger } from '../src/util/log.js';
import { timed } from './stats.js';

const PATIENCE_MS = 3_600_000;
/** The controller manager's own defaults, which the local control plane raises in order to start sooner. */
const USUAL_RATE = ['--kube-api-qps=20', '--kube-api-burst=30'];
const ignore = (): void => undefined;
const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export const WORKER_USER = workerUser({ namespace: SYSTEM_NAMESPACE });

export const ROOT_CA = 'kube-root-ca.crt';

export const teamName = (index: number): string => `t${String(index).padStart(5, '0')}`;
export const teamNames = (from: number, to: number): string[] =>
  Array.from({ length: to - from }, (_, i) => teamName(from + i));
export const progress = (line: string): void =>
  void process.stderr.write(`${new Date().toISOString().slice(11, 19)} ${line}\n`);

export class WorkerProcess {
  private readonly closed: Promise<unknown>;
  onLine?: (line: string) => void;
  private readonly child: ChildProcess;
  private recent = '';

  constructor(kubeconfig: string, flags: string[], onLog: () => void, nodeFlags: string[] = []) {
    const args = ['build/teamspace.cjs', 'run', '--kubeconfig', kubeconfig, '--listen', '127.0.0.1:0', ...flags];
    this.child = spawn(process.execPath, [...nodeFlags, ...args], { stdio: ['ignore', 'ignore', 'pipe'] });
    const kill = (): boolean => this.child.kill('SIGKILL');
    process.once('exit', kill);
    this.closed = once(this.child, 'close').finally(() => process.off('exit', kill));
    this.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.recent = this.recent.slice(-20_000) + text;
      onLog();
    });
    if (this.child.stderr) createInterface(this.child.stderr).on('line', (line) => this.onLine?.(line));
  }

  said(text: string): boolean {
    return this.recent.includes(text);
  }

  /** In MiB. Only Linux keeps the peak; elsewhere it is the present size. */
  memory(which: 'peak' | 'now'): number {
    const status = `/proc/${this.child.pid}/status`;
    if (!existsSync(status)) return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(this.child.pid)])) / 1024;
    return (
      Number(new RegExp(`${which === 'peak' ? 'VmHWM' : 'VmRSS'}:\\s*(\\d+)`).exec(readFileSync(status, 'utf8'))?.[1]) /
      1024
    );
  }

  /** Resolves once it has used less than a twentieth of a core for that long. */
  async idle(seconds = 10): Promise<void> {
    for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline;) {
      const before = this.cpuSeconds();
      await pause(seconds * 1000);
      if (this.cpuSeconds() - before < seconds / 20) return;
    }
    throw new Error('the worker never went idle');
  }

  cpuSeconds(): number {
    const stat = `/proc/${this.child.pid}/stat`;
    if (existsSync(stat)) {
      const [user, system] = readFileSync(stat, 'utf8').split(') ').at(-1)?.split(' ').slice(11) ?? [];
      return (Number(user) + Number(system)) / 100;
    }
    const clock = execFileSync('ps', ['-o', 'time=', '-p', String(this.child.pid)], { encoding: 'utf8' });
    return clock.split(':').reduce((seconds, part) => seconds * 60 + Number(part), 0);
  }

  signal(signal: NodeJS.Signals): void {
    this.child.kill(signal);
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.signal(signal);
    await this.closed;
  }
}

export class Rig {
  /** The teams that are Ready at their present generation. */
  readonly ready = new Map<string, TeamSpace>();
  private readonly notifier = new Notifier();
  private readonly over = childAbort();
  private readonly workers: WorkerProcess[] = [];

  private constructor(
    readonly cluster: LocalCluster,
    private readonly workerKubeconfig: string,
  ) {}

  /** Every measurement gets a new control plane, so that none inherits another's objects. */
  static async use<T>(
    { auditLog, fastControllers, ...install }: { auditLog?: boolean; fastControllers?: boolean } & InstallProps,
    work: (rig: Rig) => Promise<T>,
  ): Promise<T> {
    const cluster = await LocalCluster.start({
      auditLog,
      controllerManagerFlags: fastControllers ? [] : USUAL_RATE,
    });
    let rig: Rig | undefined;
    try {
      await cluster.install(install);
      await cluster.plane.startControllerManager();
      rig = new Rig(cluster, await cluster.workerKubeconfig());
      const { ready } = rig;
      await rig.watch(TEAMSPACE, {}, ({ object, after }) =>
        after && isReady(after) ? ready.set(object.metadata.name, after) : ready.delete(object.metadata.name),
      );
      return await work(rig);
    } finally {
      rig?.over.abort();
      await Promise.all(rig?.workers.map((worker) => worker.stop('SIGKILL')) ?? []);
      await cluster.stop();
    }
  }

  startWorker(flags: string[] = [], kubeconfig = this.workerKubeconfig, nodeFlags: string[] = []): WorkerProcess {
    const worker = new WorkerProcess(kubeconfig, flags, () => this.notifier.notify(), nodeFlags);
    this.workers.push(worker);
    return worker;
  }

  async watch<T extends KubeObject>(
    kind: Kind<T>,
    selector: Selector,
    onChange?: (change: Change<T>) => unknown,
  ): Promise<Store<T>> {
    const store = new Store<T>({
      kind,
      selector,
      transform: (object) => ({ ...object, metadata: { ...object.metadata, managedFields: undefined } }),
    });
    store.onChange = (change) => {
      onChange?.(change);
      this.notifier.notify();
    };
    const reflector = new Reflector(store, { watch: true, log: SILENT, onStateChange: () => this.notifier.notify() });
    void reflector.run(this.cluster.admin, this.over.signal);
    await this.until(() => reflector.state === 'watching');
    return store;
  }

  /** It is checked whenever a watch or a worker's log has news. */
  async until(condition: () => boolean): Promise<void> {
    await this.notifier.until(condition, this.over.signal, PATIENCE_MS);
    if (!condition()) throw new Error(`gave up waiting for ${String(condition)}`);
  }

  create<T extends KubeObject>(kind: Kind<T>, metadata: Metadata, body: object = {}): Promise<Stored<T>> {
    return this.cluster.admin.create(kind, { apiVersion: kind.apiVersion, kind: kind.kind, metadata, ...body });
  }

  createTeam(name: string, spec: object = {}): Promise<Stored<TeamSpace>> {
    return this.create(TEAMSPACE, { name }, { spec: { pods: 10, ...spec } });
  }

  createTeams(count: number, spec: object = {}, name = teamName): Promise<Stored<TeamSpace>[]> {
    return mapConcurrently(Array.from({ length: count }), 16, (_, index) => this.createTeam(name(index), spec));
  }

  /** Waits until that many teams are Ready, and the controller manager has caught up with their namespaces. */
  async settled(count: number): Promise<{ quotas: Store<ResourceQuota>; certificates: Store }> {
    const quotas = await this.watch(RESOURCE_QUOTA, {});
    const certificates = await this.watch(CONFIG_MAP, { fieldSelector: `metadata.name=${ROOT_CA}` });
    progress(`waiting until the controller manager has caught up with ${count} namespaces`);
    const caughtUp = ({ metadata, status }: ResourceQuota): boolean =>
      status?.used !== undefined && certificates.has(keyOf({ ...metadata, name: ROOT_CA }));
    await this.until(() => this.ready.size === count);
    while (![...quotas.all()].every(caughtUp)) await pause(500);
    return { quotas, certificates };
  }

  edit<T extends KubeObject>(kind: Kind<T>, name: string, body: object): Promise<Stored<T>> {
    return this.cluster.admin.json({
      method: 'PATCH',
      path: pathOf(kind, { name }),
      body,
      contentType: 'application/merge-patch+json',
    });
  }

  /** Deletes the object, and gives the seconds until it is back. */
  restored(store: Pick<Store, 'get' | 'watch'>, address: Metadata): Promise<number> {
    const uidNow = (): string | undefined => store.get(keyOf(address))?.metadata.uid;
    const old = uidNow();
    const back = (): Promise<void> => this.until(() => (uidNow() ?? old) !== old);
    return timed(() => Promise.all([back(), this.cluster.admin.delete(store.watch.kind, address)]));
  }

  /** Sets one field, and gives the seconds until it has been changed back. */
  reverted(store: Pick<Store, 'get' | 'watch'>, address: Metadata, path: string[], value: string): Promise<number> {
    return timed(async () => {
      const change = { op: 'add', path: pointer(...path), value } as const;
      const changed = await this.cluster.admin.patch(store.watch.kind, address, [change]);
      await this.until(() => {
        const now = store.get(keyOf(address)) ?? changed;
        const isLater = compareVersions(now.metadata.resourceVersion, changed.metadata.resourceVersion) > 0;
        return (
          isLater && path.reduce<unknown>((held, key) => entry(held as Record<string, unknown>, key), now) !== value
        );
      });
    });
  }

  /** Deletes these teams' quotas in turn, five a second, until `isOver`. It gives the longest wait for one, in seconds. */
  async longestRepair(quotas: Store<ResourceQuota>, teams: readonly string[], isOver: () => boolean): Promise<number> {
    const waits: number[] = [];
    do {
      const victim = { name: QUOTA_NAME, namespace: NAMESPACE_PREFIX + teams[waits.length % teams.length] };
      waits.push(await this.restored(quotas, victim));
      await pause(200);
    } while (!isOver());
    progress(`${waits.length} repairs, the longest in ${Math.max(...waits)} s`);
    return Math.max(...waits);
  }

  /** No node runs its pods. */
  createWorkload(kind: Kind, team: string, replicas: number): Promise<Stored> {
    const labels = { app: kind.plural };
    const template = { metadata: { labels }, spec: { containers: [{ name: 'main', image: 'localhost/none:1' }] } };
    const spec = { replicas, selector: { matchLabels: labels }, template };
    return this.create(kind, { name: 'web', namespace: NAMESPACE_PREFIX + team }, { spec });
  }

  async scale(team: string, replicas: number): Promise<void> {
    const address = { name: 'web', namespace: NAMESPACE_PREFIX + team };
    await this.cluster.admin.patch(DEPLOYMENT, address, [{ op: 'add', path: '/spec/replicas', value: replicas }]);
  }

  /** Gives a function that counts a team's pods, or all. */
  async watchPods(): Promise<(team?: string) => number> {
    const counts = new Map<string | undefined, number>();
    await this.watch(POD, {}, ({ object, before, after }) => {
      for (const key of [object.metadata.namespace, undefined])
        counts.set(key, (counts.get(key) ?? 0) + Number(Boolean(after)) - Number(Boolean(before)));
    });
    return (team) => counts.get(team && NAMESPACE_PREFIX + team) ?? 0;
  }

  /** Changes a team, and gives a function that waits until the change is applied. */
  async change(name: string): Promise<() => Promise<void>> {
    const pods = ((this.ready.get(name)?.spec?.pods ?? 0) % 50) + 1;
    const { generation } = (await this.edit(TEAMSPACE, name, { spec: { pods } })).metadata;
    return () => this.until(() => this.ready.get(name)?.metadata.generation === generation);
  }
}
