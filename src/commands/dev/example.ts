/** A team, its two environments, and a preview that it claims. */
import { isReady } from '../../api/conditions.js';
import { API_VERSION, CLAIM_SEPARATOR, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../api/teamspace-claim.js';
import type { KubeClient } from '../../kube/client.js';
import type { KubeObject } from '../../kube/objects.js';
import type { Spelling } from './spelling.js';
import { until } from '../../support/until.js';

const team = (name: string, spec: TeamSpaceSpec): TeamSpace => ({
  apiVersion: API_VERSION,
  kind: TEAMSPACE.kind,
  metadata: { name },
  spec,
});
const TEAMS = [
  team('demo', {
    pods: 10,
    cpu: '2',
    budget: { pods: 50, 'requests.cpu': 10 },
    claims: { max: 3, maxTTL: '1d', defaults: { pods: 3, cpu: '500m' } },
  }),
  team('demo-dev', { parent: 'demo', pods: 5 }),
  team('demo-prod', { parent: 'demo', pods: 15, cpu: '4' }),
];
const CLAIM = {
  apiVersion: API_VERSION,
  kind: TEAMSPACE_CLAIM.kind,
  metadata: { name: 'pr-1', namespace: 'team-demo' },
  spec: { ttl: '8h' },
};

export const EXAMPLE_NAMESPACES = [
  ...TEAMS.map(({ metadata }) => NAMESPACE_PREFIX + metadata.name),
  CLAIM.metadata.namespace + CLAIM_SEPARATOR + CLAIM.metadata.name,
];

/** Needs a worker. Resolves once all of it is Ready. The claim goes in the team's namespace, so it comes second. */
export async function createExample(admin: KubeClient, stop: AbortSignal): Promise<void> {
  const ready = async (kind: typeof TEAMSPACE | typeof TEAMSPACE_CLAIM, { metadata }: KubeObject): Promise<void> => {
    const holds = async (): Promise<boolean> => {
      const object = await admin.get<TeamSpace | TeamSpaceClaim>(kind, metadata.name, metadata.namespace);
      return object !== undefined && isReady(object);
    };
    await until(holds, `${kind.kind} ${metadata.name} did not become Ready. See the log above`, stop);
  };
  for (const example of TEAMS) await admin.create(TEAMSPACE, example);
  for (const example of TEAMS) await ready(TEAMSPACE, example);
  await admin.create(TEAMSPACE_CLAIM, CLAIM);
  await ready(TEAMSPACE_CLAIM, CLAIM);
}

export function thingsToTry({ kubectl, teamspace }: Spelling): string {
  return [
    `${kubectl('get teamspaces')}   # a team, its two environments, and the preview that it claimed`,
    kubectl('-n team-demo get teamspaceclaims'),
    teamspace('describe demo'),
    `${kubectl('-n team-demo delete resourcequota team-quota')}   # it comes straight back`,
    kubectl('-n team-demo get resourcequota,limitrange'),
    kubectl(`patch teamspace demo --type merge -p '{"spec":{"pods":20}}'`),
    `${kubectl(`patch teamspace demo-prod --type merge -p '{"spec":{"pods":50}}'`)}   # more than the budget has`,
    kubectl('describe teamspace demo-prod'),
  ].join('\n');
}
