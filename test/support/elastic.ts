/** Workloads that really make pods, and the worker's logic at a time of the test's choosing. */
import { expect } from '@jest/globals';
import { DEFAULT_OPTIONS } from '../../src/api/installation.js';
import { reconcile } from '../../src/apply/reconcile.js';
import { ConfigMapArchive } from '../../src/archive/config-maps.js';
import { teamReconciler } from '../../src/controllers/teamspace/reconciler.js';
import { workloadsReconciler } from '../../src/controllers/workloads/reconciler.js';
import { DEPLOYMENT, JOB, POD, RESOURCE_QUOTA, STATEFUL_SET } from '../../src/kube/builtin.js';
import { KubeClient } from '../../src/kube/client.js';
import { Pass } from '../../src/manager/pass.js';
import { eventually } from './wait.js';
import { workload } from './workloads.js';

export function running(kind, namespace, replicas, name = 'web', podSpec = {}) {
  const made = workload(kind, namespace, podSpec, { app: name });
  const size =
    kind === JOB ? { suspend: false, parallelism: replicas } : { replicas, selector: { matchLabels: { app: name } } };
  return {
    ...made,
    metadata: { name, namespace },
    spec: { ...made.spec, ...size, ...(kind === STATEFUL_SET && { podManagementPolicy: 'Parallel' }) },
  };
}

export const scale = (cluster, namespace, replicas, name = 'web') =>
  cluster.edit(DEPLOYMENT, { name, namespace }, { spec: { replicas } });

export const hasPods = (cluster, namespace, count, timeoutMs?) =>
  eventually(async () => expect((await cluster.admin.list(POD, { namespace })).length).toBe(count), timeoutMs);

export const hasQuota = (cluster, namespace, hard, timeoutMs?) =>
  cluster.sees(RESOURCE_QUOTA, 'team-quota', namespace, { spec: { hard }, status: { hard } }, timeoutMs);

/** The team's and the workloads' reconcilers under the worker's rights. Each call stands for a leader that has just started. */
export function workerAt(cluster, now: () => number) {
  const real = KubeClient.connect({ kubeconfig: cluster.workerKubeconfig });
  cluster.clients.push(real);
  const transport = new Proxy(real.transport, {
    get: (target, key) => (key === 'serverNow' ? now() : (target[key]?.bind?.(target) ?? target[key])),
  });
  const client = new KubeClient(transport);
  return async (names, beforeWrite?) => {
    const [teams, workloads] = [
      teamReconciler(new ConfigMapArchive(), DEFAULT_OPTIONS),
      workloadsReconciler(DEFAULT_OPTIONS),
    ];
    const scoped = client.within({ beforeWrite });
    const pass = new Pass([teams, workloads]);
    await pass.load(
      scoped,
      workloads.handlers.map(({ watch }) => watch),
    );
    for (const name of names) {
      pass.add(teams, name);
      pass.add(workloads, `team-${name}/team-quota`, true);
    }
    await pass.settle(({ reconciler, key, resync, onWritten }) =>
      reconcile(reconciler, key, resync, { client: scoped, trusted: pass.trusted, onWritten }),
    );
  };
}

/** Follows every pod of these namespaces. `stop` gives the most that there have been at once. */
export async function watchPods(
  cluster,
  isCounted: (namespace: string) => boolean,
  onChange?: (count: number) => unknown,
) {
  const aborter = new AbortController();
  const client = cluster.admin.within({ signal: aborter.signal });
  const live = new Set();
  let peak = 0;
  const take = ({ metadata: { uid, namespace } }, gone = false) => {
    if (isCounted(namespace)) live[gone ? 'delete' : 'add'](uid);
    peak = Math.max(peak, live.size);
    onChange?.(live.size);
  };
  const { resourceVersion } = await client.snapshot(POD, {}, (pod) => take(pod));
  const onEvent = ({ type, object }) => type !== 'BOOKMARK' && take(object, type === 'DELETED');
  const watching = client
    .watch(POD, { resourceVersion, timeoutSeconds: 600, onOpen() {}, onEvent })
    .catch((error) => error);
  return {
    async stop() {
      await eventually(async () => {
        const pods = (await client.list(POD)).filter(({ metadata }) => isCounted(metadata.namespace));
        expect(live).toEqual(new Set(pods.map(({ metadata }) => metadata.uid)));
      });
      aborter.abort();
      await watching;
      return peak;
    },
  };
}
