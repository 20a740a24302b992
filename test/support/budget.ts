/** Follows every version of a family's quotas, and fills its namespaces. */
import { expect } from '@jest/globals';
import { POD, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { plainPod } from './objects.js';
import { eventually } from './wait.js';

/** `stop` gives the highest sum there has been, each namespace counting with the larger of its quota and its use. */
export async function watchSum(cluster, parent) {
  const aborter = new AbortController();
  const client = cluster.admin.within({ signal: aborter.signal });
  const charged = new Map();
  let [peak, at] = [0, 0];
  const take = ({ metadata: { name, namespace }, spec, status }, gone = false) => {
    if (name !== 'team-quota' || !`${namespace}-`.startsWith(`team-${parent}-`)) return;
    charged.set(namespace, gone ? 0 : Math.max(Number(spec.hard.pods), Number(status?.used?.pods ?? 0)));
    peak = Math.max(
      peak,
      [...charged.values()].reduce((a, b) => a + b, 0),
    );
  };
  const { resourceVersion } = await client.snapshot(RESOURCE_QUOTA, {}, (quota) => take(quota));
  const onEvent = ({ type, object }) => {
    if (type !== 'BOOKMARK') take(object, type === 'DELETED');
    at = Number(object.metadata.resourceVersion);
  };
  const watching = client
    .watch(RESOURCE_QUOTA, { resourceVersion, timeoutSeconds: 600, onOpen() {}, onEvent })
    .catch((error) => error);
  return {
    async stop() {
      const versions = (await client.list(RESOURCE_QUOTA)).map(({ metadata }) => Number(metadata.resourceVersion));
      const last = Math.max(...versions.filter((version) => version > Number(resourceVersion)));
      await eventually(() => at >= last || Promise.reject(new Error('the watch on the quotas is behind')));
      aborter.abort();
      await watching;
      return peak;
    },
  };
}

/** Admission goes by a quota's status, which Kubernetes may write only after the team is Ready. */
export function counted(cluster, namespace) {
  return eventually(async () => {
    const { spec, status } = await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace);
    const pods = String((await cluster.admin.list(POD, { namespace })).length);
    expect(status).toMatchObject({ hard: spec.hard, used: { pods } });
  });
}

let serial = 0;

/** Creates pods until the quota refuses one, and gives their names. */
export async function fill(cluster, namespace, metadata = {}, most = 30) {
  const names = [];
  while (names.length < most) {
    const pod = plainPod(`pod-${++serial}`, namespace);
    const made = await eventually(() =>
      cluster.admin
        .create(POD, { ...pod, metadata: { ...pod.metadata, ...metadata } })
        .catch((error) => (/exceeded quota/.test(error.message) ? undefined : Promise.reject(error))),
    );
    if (!made) break;
    names.push(made.metadata.name);
  }
  return names;
}
