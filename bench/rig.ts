/** A control plane, the built worker as its own process under the shipped RBAC, and watches to time them by. */
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { type InstallProps, workerUser } from '../charts/options.js';
import { isReady } from '../src/api/conditions.js';
import { SYSTEM_NAMESPACE } from '../src/api/names.js';
import { TEAMSPACE, type TeamSpace } from '../src/api/teamspace.js';
import { LocalCluster } from '../src/devcluster/local-cluster.js';
import { CONFIG_MAP, RESOURCE_QUOTA, type ResourceQuota } from '../src/kube/builtin.js';
import type { Selector } from '../src/kube/client.js';
import { type Kind, pathOf } from '../src/kube/kinds.js';
import { keyOf, type KubeObject, type Metadata, type Stored } from '../src/kube/objects.js';
import { Reflector } from '../src/runtime/reflector.js';
import { type Change, Store } from '../src/runtime/store.js';
import { childAbort, mapConcurrently, Notifier, pause } from '../src/support/async.js';
import type { Logger } from '../src/support/log.js';

const PATIENCE_MS = 1_800_000;
/** The controller manager's own defaults, which the local control plane raises in order to start sooner. */
const USUAL_RATE = ['--kube-api-qps=20', '--kube-api-burst=30'];
const ignore = (): void => undefined;
const SILENT: Logger = { debug: ignore, info: ignore, warn: ignore, error: ignore };

export const WORKER_USER = workerUser({ namespace: SYSTEM_NAMESPACE });

export const ROOT_CA = 'kube-root-ca.crt';

export const teamName = (index: number): string => `t${String(index).padStart(5, '0')}`;
export const progress = (line: string): void =>
  void process.stderr.write(`${new Date().toISOString().slice(11, 19)} ${line}\n`);

export class WorkerProcess {
  readonly closed: Promise<unknown>;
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

  get lastWords(): string {
    return this.recent.slice(-2000);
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

  private cpuSeconds(): number {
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

  /** Changes a team, and gives a function that waits until the change is applied. */
  async change(name: string): Promise<() => Promise<void>> {
    const pods = ((this.ready.get(name)?.spec?.pods ?? 0) % 50) + 1;
    const { generation } = (await this.edit(TEAMSPACE, name, { spec: { pods } })).metadata;
    return () => this.until(() => this.ready.get(name)?.metadata.generation === generation);
  }
}
