/** Use, worked out from the pods: for a key that Kubernetes does not count yet, or whose count is in doubt. */
import { type Amounts, canonicalQuotaKey, sumOf } from '../../api/amounts.js';
import { formatQuantity, parseQuantity } from '../../api/quantity.js';
import { POD, type Pod } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';

const POD_KEY = /^(requests|limits)\.(?!storage$)(.+)$/;

/** A pod's own `resources` may name only these. */
const POD_LEVEL = /^(cpu|memory|hugepages-.+)$/;

interface Container {
  name?: string;
  restartPolicy?: string;
  resources?: Record<string, Amounts | undefined>;
}

interface PodSpec extends Pick<Container, 'resources'> {
  containers?: Container[];
  initContainers?: Container[];
  overhead?: Amounts;
}

export function isCountedFromPods(key: string): boolean {
  return key === 'pods' || POD_KEY.test(canonicalQuotaKey(key));
}

export async function countUse(client: KubeClient, namespace: string, keys: string[]): Promise<Record<string, string>> {
  if (keys.length === 0) return {};
  const { items } = await client.snapshot(POD, { namespace }, (pod) => useOf([pod], keys));
  return sumOf(items, keys);
}

export function useOf(pods: readonly Pod[], keys: readonly string[]): Record<string, string> {
  const running = pods.filter(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed');
  const total = (key: string): string => {
    const [, side, resource] = POD_KEY.exec(canonicalQuotaKey(key)) ?? [];
    if (!side || !resource) return String(running.length);
    return formatQuantity(
      running.reduce((sum, pod) => sum + podAmount(pod, side, resource), 0n),
      /memory|storage|hugepages/.test(resource),
    );
  };
  return Object.fromEntries(keys.map((key) => [key, total(key)]));
}

function podAmount(pod: Pod, side: string, resource: string): bigint {
  const spec = (pod.spec ?? {}) as PodSpec;
  const { containerStatuses = [], initContainerStatuses = [] } = (pod.status ?? {}) as Record<
    string,
    Container[] | undefined
  >;
  const of = (amounts: Amounts | undefined): bigint => parseQuantity(amounts?.[resource] ?? 0) ?? 0n;
  const running = new Map(
    [...containerStatuses, ...initContainerStatuses].map(({ name, resources }) => [name, resources]),
  );
  // A container that is being resized holds the larger of the two.
  const amount = ({ name, resources }: Container): bigint => {
    const [wanted, held] = [of(resources?.[side]), of(running.get(name)?.[side])];
    return wanted > held ? wanted : held;
  };
  const whole = POD_LEVEL.test(resource) && spec.resources?.[side]?.[resource] !== undefined;
  const needed = whole ? of(spec.resources?.[side]) : containersAmount(spec, amount);
  // Overhead makes no limit where there is none.
  return side === 'limits' && needed === 0n ? 0n : needed + of(spec.overhead);
}

/** The most that they need at one time: init containers run one by one, beside the sidecars started before them. */
function containersAmount(
  { containers = [], initContainers = [] }: PodSpec,
  amount: (container: Container) => bigint,
): bigint {
  let [sidecars, peak] = [0n, 0n];
  for (const container of initContainers) {
    if (container.restartPolicy === 'Always') sidecars += amount(container);
    else if (sidecars + amount(container) > peak) peak = sidecars + amount(container);
  }
  const steady = containers.reduce((sum, container) => sum + amount(container), sidecars);
  return steady > peak ? steady : peak;
}
