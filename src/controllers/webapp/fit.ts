/** What a WebApp's pods take from their team and namespace, so that the cluster admits them. It is pure. */
import { Label } from '../../api/names.js';
import { milli } from '../../api/quantity.js';
import { amountOf, canonicalResources } from '../../api/resource-list.js';
import { CONTAINER_RESOURCES, type ContainerResource } from '../../api/spec-fields.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { WebAppSpec } from '../../api/webapp.js';
import type { TeamNamespace } from '../../informers/teams.js';
import type { Deployment } from '../../kube/builtin.js';
import { lastApplied } from '../../team/model/spec.js';
import { isOnOpenShift } from '../../team/network/policy.js';
import { type ContainerLimits, containerLimits } from '../../team/quota/limit-range.js';
import { isAsleep } from '../../team/quota/raises.js';
import { filterKeys } from '../../util/json.js';
import { refusalOf } from './rollout.js';

export interface Fit {
  /** The Pod Security level that the namespace enforces. @default - none */
  readonly podSecurity?: string;
  /** How many pods the team may run. @default - enough */
  readonly podQuota?: number;
  /** The limits that the namespace gives a container that declares none. @default - none */
  readonly defaultLimits?: Record<string, string>;
  /** The platform picks the user that a pod runs as. @default false */
  readonly platformAssignsUser?: boolean;
}

export function teamDefaults(team: TeamSpace | undefined): ContainerLimits | undefined {
  const effective = team && lastApplied(team);
  return effective && containerLimits(effective);
}

/** Neither a loan nor sleep changes it, so neither edits a Deployment. */
export function podQuotaOf({ status }: TeamSpace): number | undefined {
  const { pods = 0, burst } = status?.applied ?? {};
  if (status?.hard?.pods === undefined) return undefined;
  return Math.max(
    isAsleep(status.hard) ? pods : Number(status.hard.pods),
    Number(amountOf(canonicalResources(burst), 'pods') / 1000n),
  );
}

/** The requests that have no limit of their own, and are above the one that they would be given. */
export function aboveDefaultLimit({ resources }: WebAppSpec, defaultLimits: Fit['defaultLimits']): ContainerResource[] {
  return CONTAINER_RESOURCES.filter((resource) => {
    const [request, limit] = [resources?.requests?.[resource], defaultLimits?.[resource]];
    if (request === undefined || limit === undefined) return false;
    return resources?.limits?.[resource] === undefined && milli(request) > milli(limit);
  });
}

/**
 * `current` is the Deployment, if it was made from the present spec. While it has pods and none is refused, its
 * template neither gains nor loses a limit, and keeps its user, since either change would restart an app that runs.
 */
export function fitTo({ team, namespace }: TeamNamespace, current: Deployment | undefined, madeFor = ''): Fit {
  const running = current?.status?.replicas && !refusalOf(current) ? current.spec?.template?.spec : undefined;
  const limits = running?.containers?.find(({ name }) => name === 'app')?.resources?.limits;
  const kept = CONTAINER_RESOURCES.filter((resource) => running && madeFor.includes(ownLimit(resource)));
  return {
    podSecurity: namespace.metadata.labels?.[Label.podSecurity],
    podQuota: podQuotaOf(team),
    defaultLimits: {
      ...filterKeys(teamDefaults(team)?.default, (resource) => !running || limits?.[resource] !== undefined),
      // Any request is above this.
      ...Object.fromEntries(kept.map((resource) => [resource, '0'])),
    },
    // OpenShift gives each namespace a range of users, and refuses any other.
    platformAssignsUser: isOnOpenShift(namespace) && running?.securityContext?.runAsUser === undefined,
  };
}

const ownLimit = (resource: ContainerResource): string => `limits.${resource}=request`;

/** For `status.madeFor`. */
export function describeFit(spec: WebAppSpec, fit: Fit): string {
  return [
    `podSecurity=${fit.podSecurity ?? ''}`,
    `pods=${fit.podQuota ?? ''}`,
    ...aboveDefaultLimit(spec, fit.defaultLimits).map(ownLimit),
    ...(fit.platformAssignsUser ? ['user=platform'] : []),
  ].join(',');
}
