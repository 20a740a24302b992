/** What a WebApp's pods take from their team and namespace, so that the cluster admits them. It is pure. */
import { Label } from '../../api/names.js';
import { milli } from '../../api/quantity.js';
import { CONTAINER_RESOURCES, type ContainerResource } from '../../api/settings.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { WebAppSpec } from '../../api/webapp.js';
import type { Deployment } from '../../kube/builtin.js';
import { filterKeys } from '../../support/json.js';
import { type ContainerLimits, containerLimits } from '../teamspace/limits.js';
import { isOnOpenShift } from '../teamspace/network.js';
import { lastApplied } from '../teamspace/settings.js';
import type { TeamNamespace } from '../teamspace/team-namespace.js';
import type { WebAppChartProps } from './chart.js';
import { refusalOf } from './rollout.js';

type Fit = Pick<WebAppChartProps, 'podSecurity' | 'podQuota' | 'defaultLimits' | 'platformAssignsUser'>;

export function teamDefaults(team: TeamSpace | undefined): ContainerLimits | undefined {
  const settings = team && lastApplied(team);
  return settings && containerLimits(settings);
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
  const pods = team.status?.hard?.pods;
  return {
    podSecurity: namespace.metadata.labels?.[Label.podSecurity],
    podQuota: pods === undefined ? undefined : Number(pods),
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
