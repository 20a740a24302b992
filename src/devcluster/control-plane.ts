import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Authority, type Identity } from './authority.js';
import type { Binaries } from './binaries.js';
import { apiServerFlags, AUDIT_FLAGS, CONTROLLER_MANAGER_FLAGS, etcdFlags } from './flags.js';
import { freePort, retryIfPortTaken } from './ports.js';
import type { Program } from './program.js';
import { isolatedEnvironment, PROGRAM_NAMES } from './program-set.js';
import { checkApiServer, checkControllerManager, checkEtcd, type Endpoint } from './readiness.js';
import { base64, FILES, READINESS_USER, writeStateFiles } from './state-files.js';
import { Workspace } from './workspace.js';

const READY_TIMEOUT_MS = 120_000;

export interface ControlPlaneOptions {
  binaries: Binaries;
  /** Records requests in the file `auditLog`, apart from the control plane's own. */
  auditLog?: boolean;
  /** Extra flags come last, so they override the defaults. */
  etcdFlags?: string[];
  apiServerFlags?: string[];
  controllerManagerFlags?: string[];
  /** More variables for each of the programs. */
  env?: Record<string, string>;
  progress?: (line: string) => void;
}

interface Ports {
  apiServer: number;
  etcd: number;
  etcdPeer: number;
}

/** A throwaway etcd, API server and controller manager on loopback. */
export class ControlPlane {
  /** The state folder, with each program's log. Only its owner can enter it. */
  readonly directory: string;
  readonly server: string;
  /** The base64 PEM that verifies the API server and etcd. */
  readonly caData: string;
  /** The path of an administrator's kubeconfig. */
  readonly kubeconfig: string;
  readonly auditLog: string;
  /** etcd accepts what `clientCertificate` returns, and nobody else. */
  readonly etcdUrl: string;

  private readonly workspace = new Workspace(join(tmpdir(), 'teamspace-'), 'TMPDIR');
  private readonly programs: Partial<Record<keyof Binaries, Program>> = {};

  private constructor(
    private readonly options: ControlPlaneOptions,
    private readonly ports: Ports,
    private readonly authority: Authority,
  ) {
    this.directory = this.workspace.directory;
    this.server = loopbackUrl(ports.apiServer);
    this.etcdUrl = loopbackUrl(ports.etcd);
    this.caData = base64(this.authority.cert);
    this.kubeconfig = join(this.directory, FILES.adminKubeconfig);
    this.auditLog = join(this.directory, FILES.auditLog);
  }

  /** Starts etcd and the API server. A start that fails leaves nothing behind. */
  static start(options: ControlPlaneOptions): Promise<ControlPlane> {
    return retryIfPortTaken(async () => {
      const ports = { apiServer: await freePort(), etcd: await freePort(), etcdPeer: await freePort() };
      const plane = new ControlPlane(options, ports, await Authority.create());
      try {
        await writeStateFiles(plane.directory, plane.authority, plane.server);
        await plane.startEtcd();
        await plane.startApiServer();
        return plane;
      } catch (error) {
        await plane.stop();
        throw error;
      }
    });
  }

  /** Install CRDs first: the garbage collector and the quota controller look for new kinds only every 30 s. */
  startControllerManager(): Promise<void> {
    const flags = [...CONTROLLER_MANAGER_FLAGS, ...(this.options.controllerManagerFlags ?? [])];
    return this.ensureReady('controllerManager', flags, this.server, checkControllerManager);
  }

  /** Starts the API server again after `killApiServer`, with the same port and state. */
  startApiServer(): Promise<void> {
    const flags = [
      ...apiServerFlags(this.ports.apiServer, this.etcdUrl),
      ...(this.options.auditLog ? AUDIT_FLAGS : []),
      ...(this.options.apiServerFlags ?? []),
    ];
    return this.ensureReady('apiServer', flags, this.server, checkApiServer);
  }

  async killApiServer(): Promise<void> {
    await this.programs.apiServer?.kill();
  }

  async killControllerManager(): Promise<void> {
    await this.programs.controllerManager?.kill();
  }

  async withControllerManagerPaused(work: () => Promise<void>): Promise<void> {
    const pid = this.programs.controllerManager?.pid;
    if (!pid) throw new Error('the controller manager is not running');
    process.kill(pid, 'SIGSTOP');
    await work().finally(() => process.kill(pid, 'SIGCONT'));
  }

  /** Stops etcd and the API server, lets `work` copy or replace etcd's folder, and starts both again. */
  async withEtcdStopped(work: (dataDirectory: string) => void): Promise<void> {
    await this.killApiServer();
    await this.programs.etcd?.kill();
    work(join(this.directory, 'etcd'));
    await this.startEtcd();
    await this.startApiServer();
  }

  clientCertificate(user: string, groups: string[]): Promise<Identity> {
    return this.authority.client(user, groups);
  }

  /** Kills the programs and removes the state folder. It may be called more than once. */
  stop(): Promise<void> {
    return this.workspace.dispose();
  }

  private startEtcd(): Promise<void> {
    const flags = [...etcdFlags(this.etcdUrl, loopbackUrl(this.ports.etcdPeer)), ...(this.options.etcdFlags ?? [])];
    return this.ensureReady('etcd', flags, this.etcdUrl, checkEtcd);
  }

  private async ensureReady(
    role: keyof Binaries,
    args: string[],
    url: string,
    check: (endpoint: Endpoint) => Promise<void>,
  ): Promise<void> {
    let program = this.programs[role];
    if (!program?.pid) {
      const name = PROGRAM_NAMES[role];
      this.options.progress?.(`Starting ${name}`);
      program = this.workspace.run({
        name,
        path: this.options.binaries[role],
        args,
        env: { ...isolatedEnvironment(), ...this.options.env },
      });
      this.programs[role] = program;
    }
    const endpoint = {
      url,
      ca: this.authority.cert,
      ...(await this.authority.client(READINESS_USER, ['system:masters'])),
    };
    try {
      await program.waitUntilReady(() => check(endpoint), READY_TIMEOUT_MS);
    } catch (error) {
      await program.kill();
      throw error;
    }
  }
}

function loopbackUrl(port: number): string {
  return `https://127.0.0.1:${port}`;
}
