/** What is wrong between parents, children and claims. It is pure. */
import { findCondition } from '../../api/conditions.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { TeamSpaceClaim } from '../../api/teamspace-claim.js';
import { claimOf } from '../../controllers/teamspace/claimed.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { isDeleting, keyOf } from '../../kube/objects.js';
import type { Finding } from './finding.js';

const check = 'parents';

export function withoutParent(teams: readonly TeamSpace[]): TeamSpace[] {
  const names = new Set(teams.map(({ metadata }) => metadata.name));
  return teams.filter((team) => team.spec?.parent !== undefined && !names.has(team.spec.parent) && !isDeleting(team));
}

export function leftChild({ metadata: { name }, spec }: TeamSpace): Finding {
  const message = `TeamSpace ${name} has lost its parent ${spec?.parent}. It keeps its limits and its protection, and the parent's members have no access to it. Create the parent again, delete the child, or let it stand alone.`;
  return {
    check,
    verdict: 'fail',
    message,
    fix: `kubectl patch teamspace/${name} --type=merge -p '{"spec":{"parent":null}}'`,
  };
}

export function exceededBudget({ metadata: { name }, status }: TeamSpace): Finding[] {
  const condition = findCondition(status, 'BudgetExceeded');
  return condition
    ? [
        {
          check,
          verdict: 'note',
          message: `TeamSpace ${name}: ${condition.message}`,
          fix: `teamspace describe ${name}`,
        },
      ]
    : [];
}

/** They went with their CRD or their namespace, and deleted nothing. */
export function withoutClaim(teams: readonly TeamSpace[], claims: readonly TeamSpaceClaim[]): Finding[] {
  const namespaces = new Map(teams.map((team) => [team.metadata.name, targetNamespace(team)]));
  const keys = new Set(claims.map(({ metadata }) => keyOf(metadata)));
  return teams.flatMap((team): Finding[] => {
    const mark = claimOf(team);
    if (!mark || isDeleting(team) || keys.has(keyOf({ name: mark.claim, namespace: namespaces.get(mark.parent) })))
      return [];
    const until = team.spec?.expiresAt ? `until ${team.spec.expiresAt}` : 'until someone deletes it';
    const message = `The claim of TeamSpace ${team.metadata.name} is gone, and it stays ${until}. A new claim ${mark.claim} has it back.`;
    return [{ check, verdict: 'note', message }];
  });
}
