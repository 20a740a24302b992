/** Use of storage, worked out from the PersistentVolumeClaims, for a key whose count is in doubt. */
import { type Amounts, amountsFor, largestOf, sumOf } from '../../api/amounts.js';
import { VOLUME_CLAIM } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import type { KubeObject } from '../../kube/objects.js';

const VOLUME_KEY = /^(?:count\/|(.+)\.storageclass\.storage\.k8s\.io\/)?(requests\.storage|persistentvolumeclaims)$/;
const CLASS_ANNOTATION = 'volume.beta.kubernetes.io/storage-class';

interface VolumeClaim extends KubeObject {
  spec?: { storageClassName?: string; resources?: { requests?: Amounts } };
  status?: { allocatedResources?: Amounts };
}

export function isCountedFromVolumes(key: string): boolean {
  return VOLUME_KEY.test(key);
}

export async function countVolumeUse(client: KubeClient, namespace: string, keys: string[]): Promise<Amounts> {
  if (keys.length === 0) return {};
  const { items } = await client.snapshot(VOLUME_CLAIM, { namespace }, (claim) => useOf(claim, keys));
  return sumOf(items, keys);
}

function useOf({ metadata, spec, status }: VolumeClaim, keys: readonly string[]): Amounts {
  const className = metadata.annotations?.[CLASS_ANNOTATION] ?? spec?.storageClassName;
  const { storage } = largestOf([spec?.resources?.requests, status?.allocatedResources], ['storage']);
  return amountsFor(keys, (key) => {
    const [, ofClass = className, resource] = VOLUME_KEY.exec(key) ?? [];
    return ofClass !== className ? '0' : resource === 'persistentvolumeclaims' ? '1' : storage;
  });
}
