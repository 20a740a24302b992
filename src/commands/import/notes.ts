/** What an import says first. A cause names no namespace, so that all its notes can be shown as one. */
import type { Holder, Tracker } from '../../api/tracking.js';
import { mapValues } from '../../util/json.js';

export interface Cause {
  /** `danger`: data is at stake. `lost`: the file does not say it. `change`: something will differ. `kept`: it is another's. */
  weight: 'danger' | 'lost' | 'change' | 'kept';
  text: string;
}

/** What the installation would have to allow. */
export interface Needs {
  kind?: string;
  role?: string;
  pods?: number;
}

export interface Note extends Cause {
  /** What it is about, within the namespace. */
  item?: string;
  needs?: Needs;
}

export function pruned(tracker: Tracker): Cause {
  const { name, key, caveat = 'Take it out of Git only once "teamspace verify" passes.' } = tracker;
  const pin = `The file pins ${key}: ${tracker.keeping()} to prevent that. ${caveat}`;
  const text = `${name} deletes a namespace that it stops managing, with its data, even under Retain. ${pin}`;
  return { weight: 'danger', text };
}

export function held({ name, when, step }: Holder): Cause {
  const text = `${name} deletes a namespace, with its data and even under Retain, ${when}. ${step}`;
  return { weight: 'danger', text };
}

function weighing<K extends string>(weight: Cause['weight'], texts: Record<K, string>): Record<K, Cause> {
  return mapValues(texts, (text) => ({ weight, text })) as Record<K, Cause>;
}

export const Causes = {
  ...weighing('danger', {
    platform: "This is the platform's own namespace. A quota that refuses its pods can stop the cluster.",
    privileged:
      'The file sets podSecurity: privileged, as pods here reach the node. Whoever may make a pod here can take that node over.',
    tenant:
      'Deleting a Capsule Tenant deletes each namespace in its status.spaces, even under Retain. Follow docs/guides/migrate-from-capsule.md.',
    owner: "Deleting a namespace's owner deletes it, even under Retain. Remove the ownerReference.",
  }),
  ...weighing('lost', {
    kind: 'Not carried over, as --object-kinds lacks the kind. It stays as it is.',
    role: 'Not carried over, as --roles lacks the ClusterRole. It stays as it is.',
    roleMissing: "Not carried over, as its Role is missing or is another's. It stays as it is.",
    refused: 'Not carried over, as a TeamSpace cannot say it. It stays as it is.',
    ignoredKey: 'Not carried over, as Kubernetes ignores this key of a quota.',
    unbound: 'Not carried over, as no binding in the file names it. It stays as it is.',
    tenantRule:
      'Not carried over, as rules cannot say this field of the Tenant. Where it is a pattern or a selector, its whole list is left out: write that list yourself, or all is allowed.',
    tenantMissing: 'No rules are carried over, as the Tenant does not exist.',
    noPolicies: 'Not carried over, as the installation has no admission policies.',
    formerParent: 'The namespace had a parent. Set spec.parent again to keep it.',
    propagated:
      'Not carried over, as HNC propagates it, and deletes it when the namespace leaves its parent. Declare it before that.',
  }),
  ...weighing('change', {
    capsuleRole: "Access through Capsule's own ClusterRoles ends when the namespace leaves its Tenant.",
    stricter:
      'These rules look at more than Capsule does, and fill nothing in. "teamspace plan" shows what would break them.',
    podCap: 'Pods had no limit of their own, and get the most that --max-pods allows.',
    defaults: 'Containers that name no resources, which the quota refused, now get defaults.',
    storageDefaults:
      'Containers that name no ephemeral storage, which the quota did not count, now get a default that it counts. Above a limit, a pod is evicted.',
    externalIPs:
      'Its externalIPs stay, but adding one or making it again takes rules.externalIPs, or podSecurity: privileged.',
    clash: 'LimitRanges give different defaults, and any may win. Make them agree.',
    noRoom: "A quota leaves no room for the worker's own objects. Raise it first.",
    overQuota: 'Use is above the quota already. Nothing is evicted, and no more is admitted.',
    sharedQuota:
      "A quota that Capsule or HNC shares among namespaces now holds for each alone. To bound the sum, set a parent's budget.",
    hierarchicalQuota:
      'HNC keeps rewriting its own quota. To be rid of it, delete the HierarchicalResourceQuota once "teamspace verify" passes.',
    succeeded: 'Renamed, so that it is in force before Capsule or HNC removes its own.',
    renamed: 'Renamed, as the worker uses the name.',
    overwritten: 'The worker uses this name, and will replace the object. The file says all that it held.',
    guarded: 'Listed in objects, so the team can no longer delete it or change what the file says of it.',
    tracked: 'Another tool applies it too. The file pins it against pruning: take it out of Git.',
    held: 'Another tool rewrites or deletes it until it lets go, in the same way as of a namespace.',
    parent: 'A parent gets a new namespace that admits no pods. Its members have their roles there too.',
  }),
  ...weighing('kept', {
    secrets: 'Secrets that ServiceAccounts name are not in the file. See copies, and --copy-secrets.',
    kept: 'Left to the controller or platform that keeps it.',
  }),
};
