/** A throwaway control plane with TeamSpace installed. It is behind `dev`, the tests and the benchmark. */
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { installationObjects } from '../../charts/installation.js';
import { crdName } from '../api/definition.js';
import type { InstallProps } from '../api/installation.js';
import { SYSTEM_NAMESPACE, WORKER_NAME } from '../api/names.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { isAmong, WORKER_KINDS } from '../installation/parts.js';
import { CRD, SERVICE_ACCOUNT } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { hasAdmissionPolicies } from '../kube/discovery.js';
import { unlessRefused } from '../kube/errors.js';
import { pathOf } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';
import { CliError } from '../util/errors.js';
import { until } from '../util/until.js';
import { type Binaries, findBinaries } from './binaries.js';
import { ControlPlane, type ControlPlaneOptions } from './control-plane.js';
import { kubeconfigText } from './state-files.js';

const TOKEN_SECONDS = 365 * 24 * 3600;

interface CommandResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** The installation for a worker that runs outside the cluster. */
export function withoutWorker(props: InstallProps): KubeObject[] {
  return installationObjects(props).filter((object) => !isAmong(WORKER_KINDS)(object));
}

export class LocalCluster {
  constructor(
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
    const items = withoutWorker({ ...props, policies });
    const applied = await this.kubectl(
      ['apply', '--validate=false', '--openapi-patch=false', '-f', '-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
    const result =
      applied.code === 0 ? await this.kubectl(['wait', '--for=condition=Established', 'crd', '--all']) : applied;
    if (result.code !== 0) throw new CliError(`cannot install on the local control plane: ${result.stderr.trim()}`);
    if (policies) await this.policiesInForce();
  }

  /** The API server picks up new policies once a second. */
  async policiesInForce(): Promise<void> {
    const path = `${pathOf(CRD, { name: crdName(TEAMSPACE) })}?dryRun=All`;
    const isRefused = async (): Promise<boolean> =>
      !(await unlessRefused(this.admin.text({ method: 'DELETE', path }), ({ status }) => status === 403));
    await until(isRefused, 'the admission policies did not come into force on the local control plane. Try again');
  }

  async token(name = WORKER_NAME, namespace = SYSTEM_NAMESPACE): Promise<string> {
    const path = pathOf(SERVICE_ACCOUNT, { name, namespace, subresource: 'token' });
    const spec = { expirationSeconds: TOKEN_SECONDS };
    const body = { apiVersion: 'authentication.k8s.io/v1', kind: 'TokenRequest', spec };
    return (await this.admin.json<{ status: { token: string } }>({ method: 'POST', path, body })).status.token;
  }

  /** A kubeconfig with exactly the rights that the worker is shipped with. */
  async workerKubeconfig(): Promise<string> {
    return this.writeKubeconfig({ token: await this.token() });
  }

  async writeKubeconfig(user: object, cluster: object = {}): Promise<string> {
    const { server, caData, directory } = this.plane;
    const path = join(directory, `kubeconfig-${randomUUID()}`);
    const text = kubeconfigText('local', { server, 'certificate-authority-data': caData, ...cluster }, user);
    await writeFile(path, text, { mode: 0o600 });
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
