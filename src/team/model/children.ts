/** The kinds that a team gets. This table drives the chart, the watches, the order of applying, pruning, `verify`, the RBAC and the policies. */
import { bindingName, ISOLATION_NAME, LIMITS_NAME, QUOTA_NAME } from '../../api/names.js';
import type { ChildKind } from '../../apply/drift.js';
import {
  CONFIG_MAP,
  DEPLOYMENT,
  LIMIT_RANGE,
  NETWORK_POLICY,
  RESOURCE_QUOTA,
  type ResourceQuota,
  ROLE_BINDING,
  type RoleBinding,
  SERVICE,
} from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject, Stored } from '../../kube/objects.js';
import { boundMembers } from './members.js';
import type { EffectiveSpec } from './spec.js';

export interface TeamChildKind extends ChildKind {
  /** Every limit is in place before anyone is given access. */
  readonly stage: 'limits' | 'access';
  /** The name of the one object of this kind. A binding has none, and is named after its role. */
  readonly name?: string;
  /** For a kind that can leave the spec: the names that this spec gives. */
  optionalNames?(effective: EffectiveSpec): string[];
  /** Held in the cache besides the body. */
  readonly alsoRead?: readonly string[];
  /** Other people's objects of this kind matter too. */
  readonly watchesAll?: boolean;
}

export const TEAM_LIMITS: TeamChildKind = {
  ...LIMIT_RANGE,
  name: LIMITS_NAME,
  stage: 'limits',
  body: ['spec'],
  quantitiesUnder: 'limits',
  watchesAll: true,
};

export const TEAM_QUOTA: TeamChildKind = {
  ...RESOURCE_QUOTA,
  name: QUOTA_NAME,
  stage: 'limits',
  body: ['spec'],
  alsoRead: ['status'],
  immutable: ['spec.scopes'],
  quantitiesUnder: 'hard',
};

export const TEAM_ISOLATION: TeamChildKind = {
  ...NETWORK_POLICY,
  name: ISOLATION_NAME,
  stage: 'limits',
  body: ['spec'],
  optionalNames: ({ network }) => ((network?.isolation ?? 'None') === 'None' ? [] : [ISOLATION_NAME]),
};

export const TEAM_BINDING: TeamChildKind = {
  ...ROLE_BINDING,
  stage: 'access',
  body: ['roleRef', 'subjects'],
  immutable: ['roleRef'],
  optionalNames: (effective) => [...new Set(boundMembers(effective).map(({ role }) => bindingName(role)))],
};

/** The limits come ahead of the quota, which would refuse every plain pod until there are defaults. */
export const TEAM_CHILDREN: readonly TeamChildKind[] = [TEAM_LIMITS, TEAM_QUOTA, TEAM_ISOLATION, TEAM_BINDING];

/** Whether it has the name that we would give it. A copy that kept our label is someone else's. */
export function hasChildName(object: KubeObject): boolean {
  const kind = TEAM_CHILDREN.find((candidate) => isKind(object, candidate));
  if (!kind) return false;
  return object.metadata.name === (kind.name ?? bindingName((object as RoleBinding).roleRef.name));
}

export function quotaAmong(objects: readonly Stored[]): Stored<ResourceQuota> | undefined {
  return objects.find((object) => isKind(object, TEAM_QUOTA) && object.metadata.name === TEAM_QUOTA.name);
}

export const WEBAPP_CHILDREN: readonly ChildKind[] = [
  // Ahead of the Deployment, so that new pods start with the new configuration.
  { ...CONFIG_MAP, body: ['data', 'binaryData', 'immutable'], immutable: ['immutable'] },
  {
    ...SERVICE,
    body: ['spec'],
    defaulted: true,
    assigned: ['spec.clusterIP', 'spec.clusterIPs', 'spec.ipFamilies', 'spec.ipFamilyPolicy'],
  },
  {
    ...DEPLOYMENT,
    body: ['spec'],
    defaulted: true,
    immutable: ['spec.selector'],
    quantitiesUnder: 'resources',
    aliases: ['spec.template.spec.serviceAccount', 'spec.template.spec.serviceAccountName'],
  },
];
