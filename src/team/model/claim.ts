/** The TeamSpace that is made for a claim: its name, its marks and its spec. */
import { CLAIM_SEPARATOR, Label } from '../../api/names.js';
import type { ClaimsPolicy } from '../../api/spec-fields.js';
import type { TeamSpaceClaimSpec } from '../../api/teamspace-claim.js';
import { DEFAULT_CPU, type TeamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import type { KubeObject } from '../../kube/objects.js';
import { nonEmpty } from '../../util/json.js';

export interface ClaimMark {
  parent: string;
  claim: string;
}

/** All that the spec of such a TeamSpace may hold. */
export const CLAIMED_FIELDS = [
  'parent',
  'className',
  'deletionPolicy',
  'expiresAt',
  'pods',
  'cpu',
  'memory',
  'quota',
  'burst',
  'sleep',
];

export function claimedName({ parent, claim }: ClaimMark): string {
  return parent + CLAIM_SEPARATOR + claim;
}

/** The claim that would be given a TeamSpace of this name. A claim's own name has no separator. */
export function claimNamed(teamName: string): ClaimMark | undefined {
  const at = teamName.lastIndexOf(CLAIM_SEPARATOR);
  return at > 0 ? { parent: teamName.slice(0, at), claim: teamName.slice(at + CLAIM_SEPARATOR.length) } : undefined;
}

export function claimLabels({ parent, claim }: ClaimMark): Record<string, string> {
  return { [Label.parent]: parent, [Label.claim]: claim };
}

export function isMarked({ metadata: { labels } }: KubeObject, { parent, claim }: ClaimMark): boolean {
  return labels?.[Label.parent] === parent && labels[Label.claim] === claim;
}

export function claimOf(team: TeamSpace): ClaimMark | undefined {
  const mark = claimNamed(team.metadata.name);
  return mark && isMarked(team, mark) ? mark : undefined;
}

const DEFAULT_PODS = 1;

export function claimedSpec(
  parent: string | undefined,
  claims?: ClaimsPolicy,
  asked?: TeamSpaceClaimSpec,
): TeamSpaceSpec {
  const { className, defaults } = claims ?? {};
  return {
    parent,
    className,
    deletionPolicy: 'Delete',
    pods: asked?.pods ?? defaults?.pods ?? DEFAULT_PODS,
    cpu: asked?.cpu ?? defaults?.cpu ?? DEFAULT_CPU,
    memory: asked?.memory ?? defaults?.memory,
    quota: nonEmpty({ ...defaults?.quota, ...asked?.quota }),
    burst: defaults?.burst,
    sleep: defaults?.sleep,
  };
}
