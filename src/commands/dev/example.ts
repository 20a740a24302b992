/** A team, its two environments, and a preview that it claims. */
import { isReady } from '../../api/conditions.js';
import { inPreferredVersion } from '../../api/kinds.js';
import { API_VERSION, CLAIM_SEPARATOR, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../api/teamspace-claim.js';
import { TEAMSPACE, type TeamSpace, teamSpace } from '../../api/teamspace.js';
import type { KubeClient } from '../../kube/client.js';
import type { KubeObject } from '../../kube/objects.js';
import { shellWord } from '../../util/shell.js';
import { until } from '../../util/until.js';

const TEAMS = [
  teamSpace('demo', {
    pods: 10,
    cpu: '2',
    budget: { pods: 50, 'requests.cpu': 10 },
    claims: { max: 3, maxTTL: '1d', defaults: { pods: 3, cpu: '500m' } },
  }),
  teamSpace('demo-dev', { parent: 'demo', pods: 5 }),
  teamSpace('demo-prod', { parent: 'demo', pods: 15, cpu: '4' }),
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
  for (const example of TEAMS) await admin.create(inPreferredVersion(TEAMSPACE), example);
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

/** Commands for the user to paste. */
export type Spelling = Record<'kubectl' | 'teamspace', (args: string) => string>;

/** Each command names the cluster, so that none reaches the current context by mistake. */
export function spelling({ kubeconfig, context }: { kubeconfig?: string; context?: string } = {}): Spelling {
  const where = Object.entries({ kubeconfig, context }).flatMap(([flag, value]) =>
    value === undefined ? [] : [`--${flag}`, shellWord(value)],
  );
  return {
    kubectl: (args) => ['kubectl', ...where, args].join(' '),
    teamspace: (args) => ['node', shellWord(process.argv[1] ?? 'teamspace'), args, ...where].join(' '),
  };
}
