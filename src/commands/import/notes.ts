/** What an import says first. A cause names no namespace, so that all its notes can be shown as one. */
import type { Holder, Tracker } from '../../api/tracking.js';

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

const cause = (weight: Cause['weight'], text: string): Cause => ({ weight, text });

export function pruned(tracker: Tracker): Cause {
  return cause(
    'danger',
    `${tracker.name} deletes a namespace that it stops managing, with its data, even under Retain. The file pins ` +
      `${tracker.key}: ${tracker.keeping()} to prevent that. ${tracker.caveat ?? 'Take it out of Git only once "teamspace verify" passes.'}`,
  );
}

export function held({ name, when, step }: Holder): Cause {
  return cause('danger', `${name} deletes a namespace, with its data and even under Retain, ${when}. ${step}`);
}

export const Causes = {
  platform: cause(
    'danger',
    "This is the platform's own namespace. A quota that refuses its pods can stop the cluster.",
  ),
  privileged: cause(
    'danger',
    'The file sets podSecurity: privileged, as pods here reach the node. Whoever may make a pod here can take that node over.',
  ),
  tenant: cause(
    'danger',
    'Deleting a Capsule Tenant deletes each namespace in its status.spaces, even under Retain. Follow docs/guides/migrate-from-capsule.md.',
  ),
  owner: cause('danger', "Deleting a namespace's owner deletes it, even under Retain. Remove the ownerReference."),
  kind: cause('lost', 'Not carried over, as --object-kinds lacks the kind. It stays as it is.'),
  role: cause('lost', 'Not carried over, as --roles lacks the ClusterRole. It stays as it is.'),
  roleMissing: cause('lost', "Not carried over, as its Role is missing or is another's. It stays as it is."),
  refused: cause('lost', 'Not carried over, as a TeamSpace cannot say it. It stays as it is.'),
  ignoredKey: cause('lost', 'Not carried over, as Kubernetes ignores this key of a quota.'),
  unbound: cause('lost', 'Not carried over, as no binding in the file names it. It stays as it is.'),
  formerParent: cause('lost', 'The namespace had a parent. Set spec.parent again to keep it.'),
  capsuleRole: cause('change', "Access through Capsule's own ClusterRoles ends when the namespace leaves its Tenant."),
  podCap: cause('change', 'Pods had no limit of their own, and get the most that --max-pods allows.'),
  defaults: cause('change', 'Containers that name no resources, which the quota refused, now get defaults.'),
  storageDefaults: cause(
    'change',
    'Containers that name no ephemeral storage, which the quota did not count, now get a default that it counts. Above a limit, a pod is evicted.',
  ),
  externalIPs: cause(
    'change',
    'Its externalIPs stay, but adding one or making it again takes podSecurity: privileged.',
  ),
  clash: cause('change', 'LimitRanges give different defaults, and any may win. Make them agree.'),
  noRoom: cause('change', "A quota leaves no room for the worker's own objects. Raise it first."),
  overQuota: cause('change', 'Use is above the quota already. Nothing is evicted, and no more is admitted.'),
  sharedQuota: cause(
    'change',
    "A quota that Capsule or HNC shares among namespaces now holds for each alone. To bound the sum, set a parent's budget.",
  ),
  hierarchicalQuota: cause(
    'change',
    'HNC keeps rewriting its own quota. To be rid of it, delete the HierarchicalResourceQuota once "teamspace verify" passes.',
  ),
  propagated: cause(
    'lost',
    'Not carried over, as HNC propagates it, and deletes it when the namespace leaves its parent. Declare it before that.',
  ),
  succeeded: cause('change', 'Renamed, so that it is in force before Capsule or HNC removes its own.'),
  renamed: cause('change', 'Renamed, as the worker uses the name.'),
  overwritten: cause(
    'change',
    'The worker uses this name, and will replace the object. The file says all that it held.',
  ),
  guarded: cause(
    'change',
    'Listed in objects, so the team can no longer delete it or change what the file says of it.',
  ),
  tracked: cause('change', 'Another tool applies it too. The file pins it against pruning: take it out of Git.'),
  held: cause('change', 'Another tool rewrites or deletes it until it lets go, in the same way as of a namespace.'),
  parent: cause('change', 'A parent gets a new namespace that admits no pods. Its members have their roles there too.'),
  secrets: cause('kept', 'Secrets that ServiceAccounts name are not in the file. See copies, and --copy-secrets.'),
  kept: cause('kept', 'Left to the controller or platform that keeps it.'),
};
