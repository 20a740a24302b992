/** Capsule gives each namespace of a shared quota only what the others leave at this moment. The limit itself is elsewhere. */
import { createHash } from 'node:crypto';
import type { ResourceQuota } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { defineKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { entry } from '../../support/json.js';
import { capsuleOwnerOf } from './keepers.js';

interface GlobalResourceQuota extends KubeObject {
  spec?: { quota?: { hard?: Record<string, string | number> } };
}

const GLOBAL_QUOTA = 'GlobalResourceQuota';

/** Where a Tenant's quota records the limit. Capsule uses a digest of a key that would make this too long. */
function limitAnnotation(key: string): string {
  const [prefix, name] = ['quota.capsule.clastix.io/hard-', key.replaceAll('/', '_')];
  return prefix + (prefix.length + name.length > 63 ? createHash('md5').update(name).digest('hex') : name);
}

export async function withWholeLimits(client: KubeClient, quota: ResourceQuota): Promise<ResourceQuota> {
  const owner = capsuleOwnerOf(quota);
  if (!owner) return quota;
  const kind = defineKind<GlobalResourceQuota>(owner.apiVersion, GLOBAL_QUOTA, 'globalresourcequotas');
  const [shared] =
    owner.kind === GLOBAL_QUOTA
      ? await client.listIfServed(kind, { fieldSelector: `metadata.name=${owner.name}` })
      : [];
  const limitOf = (key: string): string | number | undefined =>
    entry(shared?.spec?.quota?.hard, key) ?? entry(quota.metadata.annotations, limitAnnotation(key));
  const hard = Object.entries(quota.spec?.hard ?? {}).map(
    ([key, left]) => [key, String(limitOf(key) ?? left)] as const,
  );
  return { ...quota, spec: { ...quota.spec, hard: Object.fromEntries(hard) } };
}
