/** Use, worked out from the pods and the PersistentVolumeClaims: for a key that Kubernetes does not count yet, or whose count is in doubt. */
import { formatQuantity, parseQuantity } from '../../api/quantity.js';
import { canonicalQuotaKey, larger, largestOf, type ResourceList, resourcesFor } from '../../api/resource-list.js';
import type { Pod } from '../../kube/builtin.js';
import type { KubeObject } from '../../kube/objects.js';

const POD_KEY = /^(requests|limits)\.(?!storage$)(.+)$/;

/** A pod's own `resources` may name only these. */
const POD_LEVEL = /^(cpu|memory|hugepages-.+)$/;
const VOLUME_KEY = /^(?:count\/|(.+)\.storageclass\.storage\.k8s\.io\/)?(requests\.storage|persistentvolumeclaims)$/;
const CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

interface Container {
  name?: string;
  restartPolicy?: string;
  resources?: Record<string, ResourceList | undefined>;
}

interface PodSpec extends Pick<Container, 'resources'> {
  containers?: Container[];
  initContainers?: Container[];
  overhead?: ResourceList;
}

export function isCountedFromPods(key: string): boolean {
  return key === 'pods' || POD_KEY.test(canonicalQuotaKey(key));
}

export function useOf(pods: readonly Pod[], keys: readonly string[]): Record<string, string> {
  const running = pods.filter(({ status }) => status?.phase !== 'Succeeded' && status?.phase !== 'Failed');
  return resourcesFor(keys, (key) => {
    const [, side, resource] = POD_KEY.exec(canonicalQuotaKey(key)) ?? [];
    if (!side || !resource) return String(running.length);
    const total = running.reduce((sum, pod) => sum + podAmount(pod, side, resource), 0n);
    return formatQuantity(total, /memory|storage|hugepages/.test(resource));
  });
}

function podAmount(pod: Pod, side: string, resource: string): bigint {
  const spec = (pod.spec ?? {}) as PodSpec;
  const { containerStatuses = [], initContainerStatuses = [] } = (pod.status ?? {}) as Record<string, Container[]>;
  const of = (amounts: ResourceList | undefined): bigint => parseQuantity(amounts?.[resource] ?? 0) ?? 0n;
  const statuses = new Map([...containerStatuses, ...initContainerStatuses].map((status) => [status.name, status]));
  // A container that is being resized holds the larger of the two.
  const amount = ({ name, resources }: Container): bigint =>
    larger(of(resources?.[side]), of(statuses.get(name)?.resources?.[side]));
  const whole = POD_LEVEL.test(resource) && spec.resources?.[side]?.[resource] !== undefined;
  const needed = whole ? of(spec.resources?.[side]) : containersAmount(spec, amount);
  // Overhead makes no limit where there is none.
  return side === 'limits' && needed === 0n ? 0n : needed + of(spec.overhead);
}

/** The most that they need at one time: init containers run one by one, beside the sidecars started before them. */
function containersAmount(spec: PodSpec, amount: (container: Container) => bigint): bigint {
  let [sidecars, peak] = [0n, 0n];
  for (const container of spec.initContainers ?? []) {
    if (container.restartPolicy === 'Always') sidecars += amount(container);
    else peak = larger(peak, sidecars + amount(container));
  }
  const steady = (spec.containers ?? []).reduce((sum, container) => sum + amount(container), sidecars);
  return larger(steady, peak);
}

interface VolumeClaim extends KubeObject {
  spec?: { storageClassName?: string; resources?: { requests?: ResourceList } };
  status?: { allocatedResources?: ResourceList };
}

export function isCountedFromVolumes(key: string): boolean {
  return VOLUME_KEY.test(key);
}

export function volumeUseOf({ metadata, spec, status }: VolumeClaim, keys: readonly string[]): ResourceList {
  const className = metadata.annotations?.[CLASS_ANNOTATION] ?? spec?.storageClassName;
  const { storage } = largestOf([spec?.resources?.requests, status?.allocatedResources], ['storage']);
  return resourcesFor(keys, (key) => {
    const [, ofClass = className, resource] = VOLUME_KEY.exec(key) ?? [];
    return ofClass !== className ? '0' : resource === 'persistentvolumeclaims' ? '1' : storage;
  });
}
