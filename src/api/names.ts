/** Every name that users' manifests and scripts rely on. */

export const GROUP = 'platform.labhub.io';
/** All have one schema, so the API server converts by changing `apiVersion` alone. */
export const VERSIONS = ['v1alpha1', 'v1beta1'] as const;
/** What the worker and the commands speak. It is in the ownerReferences that they write, which every release has to follow. */
export const VERSION = 'v1alpha1';
export const API_VERSION = `${GROUP}/${VERSION}`;
/** What people write, and commands print. */
export const PREFERRED_API_VERSION = `${GROUP}/v1beta1`;
export const API_VERSIONS = VERSIONS.map((version) => `${GROUP}/${version}` as const);

/** The worker's ServiceAccount, Deployment and Lease. */
export const WORKER_NAME = 'teamspace';
export const SYSTEM_NAMESPACE = 'teamspace-system';
export const ARCHIVE_NAMESPACE = 'teamspace-archive';

/** Holds the sources of `copies`. */
export const SHARED_NAMESPACE = 'teamspace-shared';
/** Holds a Role and a binding for each team, from which a member learns of their own teams. */
export const MEMBERS_NAMESPACE = 'teamspace-members';
/** The ClusterRole that lets a member make requests. */
export const REQUESTER_NAME = 'teamspace-requester';
/** The ClusterRole, and its binding in a team's namespace, that let the worker keep copies of Secrets there. */
export const COPIES_NAME = 'teamspace-copies';

/** The ClusterRole for those who make grants. */
export const ON_CALL_NAME = 'teamspace-on-call';

export const FINALIZER = `${GROUP}/cleanup`;

export const Label = {
  team: `${GROUP}/teamspace`,
  webApp: `${GROUP}/webapp`,
  /** On a child's namespace, and on a TeamSpace that was made for a claim. */
  parent: `${GROUP}/parent`,
  /** On a TeamSpace that was made for a claim, and on its namespace. */
  claim: `${GROUP}/claim`,
  retainedFrom: `${GROUP}/retained-from`,
  /** On a namespace under `Forbid`. The admission policy selects on it. */
  protected: `${GROUP}/protected`,
  /** On a namespace under `network.locked`. The admission policy selects on it. */
  networkLocked: `${GROUP}/network-locked`,
  /** `Deny` on a team's namespace, or `Warn` if it had pods that reach the node when it became a team's or was first checked. */
  nodeAccess: `${GROUP}/node-access`,
  /** On a namespace that has rules: their mode. The admission policies select on it. */
  rules: `${GROUP}/rules`,
  /** On a namespace that is asleep. The admission policies select on it. */
  asleep: `${GROUP}/asleep`,
  /** On a namespace that waits for its deletion. `pending.ts` has its form. */
  pendingDeletion: `${GROUP}/pending-deletion`,
  record: `${GROUP}/record`,
  /** The API server sets it on every namespace. */
  namespaceName: 'kubernetes.io/metadata.name',
  podSecurity: 'pod-security.kubernetes.io/enforce',
  /** An early version makes a level weaker. */
  podSecurityVersion: 'pod-security.kubernetes.io/enforce-version',
  /** On every object of the installation. */
  partOf: 'app.kubernetes.io/part-of',
} as const;

export const Annotation = {
  adopt: `${GROUP}/adopt`,
  /** On the TeamSpace CRD: the options that the installation was synthesized with, as JSON. */
  installOptions: `${GROUP}/install-options`,
  /** Beside it, from `install`: the image that the Deployment is to have, or nothing if there is to be none. */
  workerImage: `${GROUP}/worker-image`,
  allowDelete: `${GROUP}/allow-delete`,
  /** `Created/<TeamSpace UID>` or `Adopted/<TeamSpace UID>`. It is written with the label, so a crash cannot lose it. */
  origin: `${GROUP}/origin`,
  /** The UID of the TeamSpace that let this namespace go. */
  releasedBy: `${GROUP}/released-by`,
  /** When the worker deletes a namespace whose team was deleted with a grace. Removing it cancels that. */
  deleteAfter: `${GROUP}/delete-after`,
  /** `<name>/<UID>` of that team. */
  deletedTeam: `${GROUP}/deleted-team`,
  /** Beside it, as JSON: the members that this team had, so that an undo can tell who was removed meanwhile. */
  lastMembers: `${GROUP}/last-members`,
  /** On a team's namespace, as JSON: the part of the status that a restored TeamSpace could not work out again. */
  lifecycle: `${GROUP}/lifecycle`,
  /** On a TeamSpace that was made for a claim: when its ttl began. A restore changes the creationTimestamp. */
  claimedAt: `${GROUP}/claimed-at`,
  /** On a quota that a grant, a loan or sleep has changed, as JSON: the limits that it goes back to. */
  unraised: `${GROUP}/unraised`,
  /** On a quota. It is written only to change the quota's version. */
  fence: `${GROUP}/fence`,
  /** On a child's namespace, where the parent's is not `team-<parent>`. */
  parentNamespace: `${GROUP}/parent-namespace`,
  /** On a team's LimitRange, as JSON: what its members may know of objects that they cannot read. */
  summary: `${GROUP}/summary`,
  /** `<origin>/<kind>/<name>` on one of `objects` or `copies`. It names the object, as controllers copy annotations. */
  object: `${GROUP}/object`,
  /** With "false", such an object stays when it leaves the spec. */
  prune: `${GROUP}/prune`,
  /** On a declared ServiceAccount: the names among its `imagePullSecrets` that are the worker's. */
  pullSecrets: `${GROUP}/pull-secrets`,
  /** On a WebApp's pods: which `config` they were started with. */
  configHash: `${GROUP}/config-hash`,
  /** On a WebApp's Deployment: the step of a rollout at which its ReplicaSet was last made to try again. */
  retried: `${GROUP}/retried`,
  /** On a workload that lacked pods when its quota rose: when. Any write makes its controller try again. */
  quotaRaised: `${GROUP}/quota-raised`,
} as const;

/** How the annotations begin that hold a namespace's rules. `team/rules/marks.ts` has their form. */
export const RULE_MARK_PREFIX = `${GROUP}/rules.`;

/** Helm puts these on the objects of a release. */
export const HELM_RELEASE = 'meta.helm.sh/release-name';
export const HELM_NAMESPACE = 'meta.helm.sh/release-namespace';

export const NAMESPACE_PREFIX = 'team-';
export const LONGEST_TEAM_NAME = 63 - NAMESPACE_PREFIX.length;
/** Between a parent's name and a claim's. */
export const CLAIM_SEPARATOR = '--';
export const QUOTA_NAME = 'team-quota';
export const LIMITS_NAME = 'team-limits';
export const ISOLATION_NAME = 'team-isolation';

export function bindingName(role: string): string {
  return `team-${role}`;
}

export const PolicyName = {
  installation: 'teamspace-protect-installation',
  forbid: 'teamspace-forbid-deletion',
  classProtection: 'teamspace-confirm-class-protection',
  managedObjects: 'teamspace-protect-managed-objects',
  declaredObjects: 'teamspace-protect-declared-objects',
  namespaceMetadata: 'teamspace-protect-namespace-marks',
  deletionMark: 'teamspace-protect-deletion-mark',
  quotaStatus: 'teamspace-protect-quota-status',
  networkLock: 'teamspace-network-lock',
  nodeAccess: 'teamspace-node-access',
  externalIPs: 'teamspace-external-ips',
  podRules: 'teamspace-rules-pods',
  objectRules: 'teamspace-rules-objects',
  templateRules: 'teamspace-rules-templates',
  callers: 'teamspace-check-names',
  wakers: 'teamspace-check-wake',
  sleepingCronJobs: 'teamspace-sleep-cronjobs',
  requestStatus: 'teamspace-protect-request-status',
  workerNamespaces: 'teamspace-confine-worker-namespaces',
  workerTeams: 'teamspace-confine-worker-teamspaces',
  workerBindings: 'teamspace-confine-worker-bindings',
  workerRequests: 'teamspace-confine-worker-requests',
  workerPods: 'teamspace-confine-worker-pods',
  workerWorkloads: 'teamspace-confine-worker-workloads',
  workerObjects: 'teamspace-confine-worker-objects',
} as const;

/** The namespaces of the installation that are neither for the worker nor for a team. */
export const OTHER_USES: Record<string, string> = {
  [SHARED_NAMESPACE]: 'holds the sources of copies',
  [MEMBERS_NAMESPACE]: "lists teams' members",
};
