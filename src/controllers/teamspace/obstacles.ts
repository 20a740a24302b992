/** Why a team cannot have its namespace, and what to do about it. */
import type { TeamSpace } from '../../api/teamspace.js';
import { stalled, type Verdict } from '../../apply/status.js';
import type { Namespace } from '../../kube/builtin.js';
import { describeObject, isDeleting, type KubeObject } from '../../kube/objects.js';
import { claimOf } from './claimed.js';
import { terminationBlockers } from './namespace.js';
import type { Observation } from './observe.js';
import { consentCommand, targetNamespace } from './ownership.js';

/** Why the team cannot have the namespace that it asks for, if that is known. */
export function namespaceObstacle(team: TeamSpace, target: Observation['target']): Verdict | undefined {
  const [name, adoptsOnly] = [
    targetNamespace(team),
    team.spec?.namespace !== undefined && team.spec.createNamespace !== true,
  ];
  if (target?.state !== 'present')
    return target?.state === 'absent' && adoptsOnly ? notFound(name, team.metadata.name) : undefined;
  const { namespace, ownership } = target.value;
  if (isDeleting(namespace)) return terminating(namespace, adoptsOnly);
  if (ownership.ours) return undefined;
  return claimOf(team) ? nameConflict(`Namespace ${name}`) : conflict(name, team.metadata.name, ownership.holder);
}

export function nameConflict(subject: string): Verdict {
  return stalled(
    'NameConflict',
    `${subject} exists and was not made for this claim, so it is left alone. Give the claim another name.`,
  );
}

function notFound(namespace: string, team: string): Verdict {
  const next = `Set createNamespace: true, or create it and consent with: ${consentCommand(namespace, team)}`;
  return stalled('NamespaceNotFound', `Namespace ${namespace} does not exist, and spec.namespace only adopts. ${next}`);
}

function conflict(namespace: string, team: string, holder: string | undefined): Verdict {
  return stalled(
    'NamespaceConflict',
    holder
      ? `Namespace ${namespace} belongs to TeamSpace ${holder}. Delete this TeamSpace, or delete that one under deletionPolicy Retain.`
      : `Namespace ${namespace} exists and is not this team's, so it is left alone. To adopt it: ${consentCommand(namespace, team)}`,
  );
}

function terminating(namespace: Namespace, adoptedOnly: boolean): Verdict {
  const next = adoptedOnly
    ? 'The worker will not make it again, as spec.namespace only adopts.'
    : 'The worker makes it again once it is gone.';
  return { state: 'retrying', reason: 'NamespaceTerminating', message: `${terminationBlockers(namespace)} ${next}` };
}

export const MUTATED = 'Mutated';

/** `differences` are between what was sent and what the API server answered that it stored. */
export function mutated(differences: readonly string[]): Verdict {
  const next = 'A mutating webhook or policy changes it: exempt the object there, or change the spec to agree.';
  return stalled(
    MUTATED,
    `The API server does not store what is declared: ${differences.slice(0, 5).join('; ')}. ${next}`,
  );
}

export function leftOver(objects: readonly KubeObject[]): Verdict {
  const held = objects.map((object) => `${describeObject(object)} (${object.metadata.finalizers?.join(', ')})`);
  return {
    state: 'progressing',
    reason: 'Pruning',
    message: `What left the spec stays in force until its finalizers go: ${held.join(', ')}.`,
  };
}

/** Our own policy refuses to let the worker change a namespace that bears no sign of being a team's. */
export function lockedOut(namespace: string, team: string): Verdict {
  const cause = `Namespace ${namespace} has lost our label and annotations, so the worker may only take access away there.`;
  return stalled('NamespaceUnlabelled', `${cause} To mend it: ${consentCommand(namespace, team)}`);
}
