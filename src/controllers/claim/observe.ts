/** What one claim's plan depends on, and how its team and what has its name are read. */
import { Label, LONGEST_TEAM_NAME, NAMESPACE_PREFIX } from '../../api/names.js';
import type { TeamSpaceClaim } from '../../api/teamspace-claim.js';
import type { TeamSpaceClass } from '../../api/teamspace-class.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { FieldError } from '../../api/validate.js';
import { Reader } from '../../apply/reader.js';
import { readChild } from '../../informers/objects.js';
import { readFamily, readTeamInputs, readTeamNamespace } from '../../informers/teams.js';
import { CLASSES, NAMESPACES, TEAMS } from '../../informers/watches.js';
import type { Namespace, ResourceQuota } from '../../kube/builtin.js';
import { isDeleting, nameOf, type Stored } from '../../kube/objects.js';
import { orThrow, type Read } from '../../kube/read.js';
import { TEAM_QUOTA } from '../../team/model/children.js';
import { claimedName, claimOf } from '../../team/model/claim.js';
import type { TeamInputs, Validators } from '../../team/model/inputs.js';
import { targetNamespace } from '../../team/model/spec.js';

/** The team in whose namespace the claim is, and what stands in the claim's place. */
export interface ClaimContext {
  parent: TeamInputs;
  /** Whether the claim's own namespace is being deleted. */
  terminating: boolean;
  /** The class that the claimed team gets, if it has one and that exists. */
  teamClass?: TeamSpaceClass;
  /** Whatever has the name, whether or not it was made for this claim. */
  team?: Stored<TeamSpace>;
  namespace?: Namespace;
  quota?: ResourceQuota;
  /** How many other claimed namespaces exist, or are about to. Counted only while this claim has no TeamSpace. */
  others: number;
}

export interface ClaimObservation {
  claim: Stored<TeamSpaceClaim>;
  fieldErrors: FieldError[];
  /** Absent if no TeamSpace owns the claim's namespace. */
  claimContext: Read<ClaimContext>;
  /** Read only for a claim that is being deleted. */
  uninstalling?: Read<boolean>;
}

export function classOfClaims(parent: TeamInputs): string | undefined {
  return parent.family?.claims?.className ?? parent.className;
}

export async function readClaimContext(
  claim: TeamSpaceClaim,
  reader: Reader,
  validators: Validators,
): Promise<ClaimContext | undefined> {
  // The namespace alone says whose claim it is: the status is no proof, as a namespace's owner can write it.
  const owner = orThrow(await readTeamNamespace(claim.metadata.namespace ?? '', reader));
  if (!owner) return undefined;
  const parent = await readTeamInputs(owner.team, reader, validators);
  const name = claimedName({ parent: owner.team.metadata.name, claim: claim.metadata.name });
  const found: ClaimContext = { parent, terminating: isDeleting(owner.namespace), others: 0 };
  if (name.length > LONGEST_TEAM_NAME) return found;
  found.team = orThrow(await reader.get(TEAMS, name));
  if (isDeleting(claim)) return found;

  const className = classOfClaims(parent);
  const namespace = NAMESPACE_PREFIX + name;
  found.teamClass = className === undefined ? undefined : orThrow(await reader.get(CLASSES, className));
  found.namespace = orThrow(await reader.get(NAMESPACES, namespace));
  if (found.team) {
    found.quota = await readChild(reader, TEAM_QUOTA, namespace);
  } else {
    const { children, namespaces } = await readFamily(owner.team.metadata.name, reader);
    const marked = namespaces.filter(({ metadata }) => metadata.labels?.[Label.claim]).map(nameOf);
    const claimed = [...children.filter(claimOf).map(targetNamespace), ...marked];
    found.others = new Set(claimed.filter((other) => other !== namespace)).size;
  }
  return found;
}
