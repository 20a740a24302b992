/** All that the worker may do. The RBAC chart grants it, and `doctor` checks it. */
import { crdName } from '../src/api/definition.js';
import type { InstallOptions } from '../src/api/installation.js';
import { ALL_DEFINITIONS } from '../src/api/kinds.js';
import { COPIES_NAME, QUOTA_NAME, REQUESTER_NAME, WORKER_NAME } from '../src/api/names.js';
import { objectResources } from '../src/api/object-kinds.js';
import { TEAMSPACE_CLAIM } from '../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../src/api/teamspace-request.js';
import { TEAMSPACE } from '../src/api/teamspace.js';
import { WEBAPP } from '../src/api/webapp.js';
import {
  CLUSTER_ROLE,
  CONFIG_MAP,
  CRD,
  CRON_JOB,
  EVENT,
  LEASE,
  NAMESPACE,
  POD,
  POD_CONTROLLERS,
  RESOURCE_QUOTA,
  ROLE,
  SECRET,
  VOLUME_CLAIM,
  WORKLOADS,
} from '../src/kube/builtin.js';
import { defineKind, groupOf, type Kind } from '../src/kube/kinds.js';
import { TEAM_CHILDREN, WEBAPP_CHILDREN } from '../src/team/model/children.js';
import { sameJson } from '../src/util/json.js';

export interface Permission {
  apiGroups: [string];
  resources: [string];
  verbs: string[];
  resourceNames?: string[];
}

export const READ = ['get', 'list', 'watch'];
/** An apply takes `patch`, and `create` if the object is new. Changing an ownerReference takes `delete`. */
const MANAGE = [...READ, 'create', 'patch', 'delete'];

/** A verb of our own, which only our policy asks for: the worker may give this role to someone. */
export const ASSIGN = 'assign';

const RANCHER_PROJECT = defineKind('management.cattle.io/v3', 'Project', 'projects');

export function permit(
  kind: Kind,
  verbs: string[],
  only: { subresource?: string; names?: readonly string[] } = {},
): Permission {
  const resource = only.subresource ? `${kind.plural}/${only.subresource}` : kind.plural;
  return { apiGroups: [groupOf(kind)], resources: [resource], verbs, resourceNames: only.names && [...only.names] };
}

function asOwner(kind: Kind): Permission[] {
  // `blockOwnerDeletion` takes the right to update the owner's finalizers.
  return [permit(kind, ['patch'], { subresource: 'status' }), permit(kind, ['update'], { subresource: 'finalizers' })];
}

export function clusterPermissions(options: InstallOptions): Permission[] {
  const { roles, webapps, claims, copySecrets } = options;
  const workloads = [
    permit(WEBAPP, [...READ, 'patch']),
    ...asOwner(WEBAPP),
    ...WEBAPP_CHILDREN.map((kind) => permit(kind, MANAGE)),
    permit(POD, ['list', 'watch']),
  ];
  const own = [
    // `delete` is for `expiresAt`, and `create` for claims.
    permit(TEAMSPACE, claims ? MANAGE : [...READ, 'patch', 'delete']),
    ...asOwner(TEAMSPACE),
    permit(TEAMSPACE_CLASS, READ),
    permit(TEAMSPACE_GRANT, [...READ, 'delete']),
    permit(TEAMSPACE_GRANT, ['patch'], { subresource: 'status' }),
    permit(TEAMSPACE_REQUEST, [...READ, 'delete']),
    permit(TEAMSPACE_REQUEST, ['patch'], { subresource: 'status' }),
    ...(claims
      ? [
          permit(TEAMSPACE_CLAIM, [...READ, 'patch', 'delete']),
          permit(TEAMSPACE_CLAIM, ['patch'], { subresource: 'status' }),
        ]
      : []),
    permit(CRD, READ, { names: ALL_DEFINITIONS.map(crdName) }),
    permit(NAMESPACE, MANAGE),
    // Rancher's webhook asks for this before a Pod Security label is set. Elsewhere the verb means nothing.
    permit(RANCHER_PROJECT, ['updatepsa']),
    ...TEAM_CHILDREN.map((kind) => permit(kind, MANAGE)),
    // A quota is enforced from its status, so a share of a budget is set there too.
    permit(RESOURCE_QUOTA, ['patch'], { subresource: 'status', names: [QUOTA_NAME] }),
    // A namespace that holds a volume gets a grace period.
    permit(VOLUME_CLAIM, ['list', 'watch']),
    // Whether a namespace already has pods that reach the node, and what its pods use of a lowered quota.
    ...WORKLOADS.map((kind) => permit(kind, ['list'])),
    // A controller that the quota refused is made to try again. A policy allows nothing else there.
    ...[...POD_CONTROLLERS, CRON_JOB].map((kind) => permit(kind, ['patch'], { subresource: 'status' })),
    // A policy allows it only in a namespace that is asleep.
    ...(options.sleep ? [permit(POD, ['delete'])] : []),
    // Kubernetes asks for `bind` even to take a subject out of a binding. A policy allows more only with the next verb.
    ...[CLUSTER_ROLE, ROLE].map((kind) => permit(kind, ['bind'])),
    permit(CLUSTER_ROLE, [ASSIGN], { names: [...roles, REQUESTER_NAME, ...(copySecrets ? [COPIES_NAME] : [])] }),
    // A refusal's Event shows that a team needs a loan.
    permit(EVENT, ['create', 'list', 'watch']),
    // Records. The archive's namespace is not part of the installation, so no Role can be put there.
    ...(webapps ? workloads : [permit(CONFIG_MAP, ['get', 'list', 'create', 'patch', 'delete'])]),
  ];
  const objects = objectResources(options).map(({ group, plural }): Permission => {
    // A declared Role may hold rights that the worker has not.
    const more = group === groupOf(ROLE) && plural === ROLE.plural ? [ASSIGN, 'escalate'] : [];
    return { apiGroups: [group], resources: [plural], verbs: [...MANAGE, ...more] };
  });
  return [...own, ...objects.filter((permission) => !own.some((other) => sameJson(other, permission)))];
}

/** No `delete`, so that a grant stays on record. It is ended by shortening it. */
export const ON_CALL_PERMISSIONS: Permission[] = [
  permit(TEAMSPACE_GRANT, [...READ, 'create', 'patch']),
  permit(TEAMSPACE, READ),
  permit(TEAMSPACE_REQUEST, READ),
  // For a denial. A policy allows nothing else there.
  permit(TEAMSPACE_REQUEST, ['patch'], { subresource: 'status' }),
];

/** No `delete`, so that a request stays on record, and no other takes its name between a look and an approval. */
export const REQUESTER_PERMISSIONS: Permission[] = [permit(TEAMSPACE_REQUEST, [...READ, 'create'])];

/**
 * In the namespace that lists members, where a policy confines what a Role holds. Without `escalate`, the API server reads
 * every binding there from storage for each Role that is written, which takes quadratic time.
 */
export const MEMBERSHIP_PERMISSIONS: Permission[] = [permit(ROLE, [...MANAGE, 'escalate'])];

/** With `--copy-secrets`, in the namespace of the sources. */
export const SOURCE_PERMISSIONS: Permission[] = [permit(SECRET, READ)];
/** The worker binds itself to these in each namespace that has such a copy. */
export const COPY_PERMISSIONS: Permission[] = [permit(SECRET, ['get', 'list', 'create', 'patch', 'delete'])];

/** In the worker's own namespace. `create` cannot be limited by name. */
export const NAMESPACE_PERMISSIONS: Permission[] = [
  permit(LEASE, ['create']),
  permit(LEASE, ['get', 'update'], { names: [WORKER_NAME] }),
];
