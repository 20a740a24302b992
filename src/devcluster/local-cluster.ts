/** A throwaway control plane with TeamSpace installed. It is behind `dev`, the tests and the benchmark. */
import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installationObjects } from '../../charts/installation.js';
import type { InstallProps } from '../../charts/options.js';
import { crdName } from '../api/definition.js';
import { SYSTEM_NAMESPACE, WORKER_NAME } from '../api/names.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { isAmong, WORKLOAD } from '../installation/parts.js';
import { CRD, SERVICE_ACCOUNT } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { hasAdmissionPolicies } from '../kube/discovery.js';
import { hasStatus } from '../kube/errors.js';
import { pathOf } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import { pause } from '../support/async.js';
import { Failure } from '../support/errors.js';
import { type Binaries, findBinaries } from './binaries.js';
import { ControlPlane, type ControlPlaneOptions } from './control-plane.js';

const TOKEN_SECONDS = 365 * 24 * 3600;
const POLICY_WAIT_MS = 30_000;

interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** The installation for a worker that runs outside the cluster. */
export function withoutWorkload(props: InstallProps): KubeObject[] {
  return installationObjects(props).filter((object) => !isAmong(WORKLOAD)(object));
}

export class LocalCluster {
  private kubeconfigs = 0;

  private constructor(
    readonly plane: ControlPlane,
    readonly binaries: Binaries,
    /** Whether this version of Kubernetes has admission policies. */
    readonly hasPolicies: boolean,
    /** Has an administrator's rights. */
    readonly admin: KubeClient,
  ) {}

  /** Nothing is installed yet, and the controller manager is not running. */
  static async start(options: Omit<ControlPlaneOptions, 'binaries'> = {}): Promise<LocalCluster> {
    const binaries = await findBinaries({ progress: options.progress });
    const plane = await ControlPlane.start({ ...options, binaries });
    try {
      const admin = KubeClient.connect({ kubeconfig: plane.kubeconfig }).within({ fieldManager: 'admin' });
      return new LocalCluster(plane, binaries, await hasAdmissionPolicies(admin), admin);
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  /** Installs all but the Deployment, for which there is no node, and waits until it is in force. */
  async install(props: InstallProps = {}): Promise<void> {
    const policies = props.policies ?? this.hasPolicies;
    const items = withoutWorkload({ ...props, policies });
    const applied = await this.kubectl(
      ['apply', '--validate=false', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
    const result =
      applied.code === 0 ? await this.kubectl(['wait', '--for=condition=Established', 'crd', '--all']) : applied;
    if (result.code !== 0) throw new Failure(`cannot install on the local control plane: ${result.stderr.trim()}`);
    if (policies) await this.policiesInForce();
  }

  /** The API server picks up new policies once a second. */
  async policiesInForce(): Promise<void> {
    const path = `${pathOf(CRD, { name: crdName(TEAMSPACE) })}?dryRun=All`;
    for (const deadline = performance.now() + POLICY_WAIT_MS; performance.now() < deadline; await pause(100)) {
      try {
        await this.admin.text({ method: 'DELETE', path });
      } catch (error) {
        if (hasStatus(error, 403)) return;
        throw error;
      }
    }
    throw new Failure('the admission policies did not come into force on the local control plane. Try again');
  }

  async token(name = WORKER_NAME, namespace = SYSTEM_NAMESPACE): Promise<string> {
    const path = pathOf(SERVICE_ACCOUNT, { name, namespace, subresource: 'token' });
    const body = {
      apiVersion: 'authentication.k8s.io/v1',
      kind: 'TokenRequest',
      spec: { expirationSeconds: TOKEN_SECONDS },
    };
    return (await this.admin.json<{ status: { token: string } }>({ method: 'POST', path, body })).status.token;
  }

  /** A kubeconfig with exactly the rights that the worker is shipped with. */
  async workerKubeconfig(): Promise<string> {
    return this.writeKubeconfig({ token: await this.token() });
  }

  async writeKubeconfig(user: object, cluster: object = {}): Promise<string> {
    const { server, caData, directory } = this.plane;
    const path = join(directory, `kubeconfig-${++this.kubeconfigs}`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [{ name: 'local', cluster: { server, 'certificate-authority-data': caData, ...cluster } }],
      users: [{ name: 'local', user }],
      contexts: [{ name: 'local', context: { cluster: 'local', user: 'local' } }],
      'current-context': 'local',
    };
    await writeFile(path, JSON.stringify(config), { mode: 0o600 });
    return path;
  }

  /** Runs kubectl as an administrator, without touching the user's own kubeconfig or cache. */
  kubectl(args: string[], input?: string): Promise<CommandResult> {
    const env = {
      ...process.env,
      KUBECONFIG: this.plane.kubeconfig,
      KUBECACHEDIR: join(this.plane.directory, 'kubectl'),
      KUBERC: 'off',
    };
    return new Promise((resolve) => {
      const child = execFile(this.binaries.kubectl, args, { env, maxBuffer: Infinity }, (error, stdout, stderr) =>
        resolve({ code: error ? Number(error.code) || 1 : 0, stdout, stderr: stderr || (error?.message ?? '') }),
      );
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  async stop(): Promise<void> {
    this.admin.close();
    await this.plane.stop();
  }
}
