/** What is wrong with teams, their families and WebApps, and which deletions are stuck. It is pure. */
import { type CommonStatus, type Condition, findCondition } from '../api/conditions.js';
import type { Definition } from '../api/definition.js';
import { type InstallOptions, OPTION_MISSING } from '../api/installation.js';
import { FINALIZER } from '../api/names.js';
import type { TeamSpaceClaim } from '../api/teamspace-claim.js';
import type { TeamSpace } from '../api/teamspace.js';
import { formatFieldError, validatorFor } from '../api/validate.js';
import { hasFinalizer, otherFinalizers } from '../apply/actions.js';
import type { Namespace } from '../kube/builtin.js';
import { describeObject, isDeleting, keyOf, type KubeObject, nameOf } from '../kube/objects.js';
import { claimOf } from '../team/model/claim.js';
import { targetNamespace } from '../team/model/spec.js';
import { terminationBlockers } from '../team/namespace/ownership.js';
import { ObjectKinds } from '../team/objects/kinds.js';
import { DEFAULTS_CONFLICT } from '../team/quota/limit-range.js';
import { shellWord } from '../util/shell.js';
import { type Finding, finding, kubectl, patchCommand } from './finding.js';

/** A TeamSpace, a claim, a grant or a WebApp. */
export type Owner = KubeObject & { status?: CommonStatus };

/** The garbage collector's own. They go when what they wait for has gone. */
const COLLECTOR_FINALIZERS = ['foregroundDeletion', 'orphan'];

export function isBehind(owner: Owner): boolean {
  return !isDeleting(owner) && owner.status?.observedGeneration !== owner.metadata.generation;
}

export function behind(owner: Owner, startWorker: string): Finding {
  const { generation } = owner.metadata;
  const ready = findCondition(owner.status, 'Ready');
  const lag = `${describeObject(owner)} is at generation ${generation}, and the worker has applied ${owner.status?.observedGeneration ?? 'none'}.`;
  // A condition about this very generation shows that the worker is up, and says what it is retrying.
  return ready && ready.observedGeneration === generation
    ? finding('fail', `${lag} ${ready.message}`, kubectl('describe', owner))
    : finding('fail', lag, startWorker);
}

/** Set if the worker has evaluated the present generation, and a person has to act. */
export function stallOf(owner: Owner): Condition | undefined {
  return isBehind(owner) || isDeleting(owner) ? undefined : findCondition(owner.status, 'Stalled');
}

/** A stall is its team's business, unless the installation is the cause. `reinstall` mends that. */
export function stalled(owner: Owner, reinstall: string): Finding[] {
  const condition = stallOf(owner);
  if (!condition) return [];
  const message = `${describeObject(owner)} is stalled with ${condition.reason}. ${condition.message}`;
  return condition.reason === OPTION_MISSING ? [finding('fail', message, reinstall)] : [finding('note', message)];
}

export function conflictingDefaults(team: TeamSpace): Finding[] {
  const condition = findCondition(team.status, DEFAULTS_CONFLICT);
  const message = `${describeObject(team)}: ${condition?.message}`;
  return condition ? [finding('fail', message, kubectl('edit', team))] : [];
}

/** An option that is switched off takes the worker's rights along, and what it had made stays. */
export function beyondReach(team: TeamSpace, kinds: ObjectKinds): Finding[] {
  return (team.status?.inventory ?? [])
    .filter((entry) => entry.uid && !kinds.find(entry))
    .map(({ kind, name }): Finding => {
      const namespace = team.status?.namespace ?? '';
      const message = `${describeObject(team)} was given ${kind} ${namespace}/${name}, a kind that the worker no longer has. If it is still there, nothing updates or removes it.`;
      const fix = `kubectl delete ${[kind, name, '-n', namespace].map(shellWord).join(' ')} --ignore-not-found`;
      return finding('note', message, fix);
    });
}

export function stuckOwner(owner: Owner, startWorker: string): Finding[] {
  const subject = `${describeObject(owner)} has been deleting since ${owner.metadata.deletionTimestamp}`;
  const findings = otherFinalizers(owner).map((finalizer): Finding => {
    if (COLLECTOR_FINALIZERS.includes(finalizer))
      return finding('note', `${subject}, and waits for the garbage collector (${finalizer}).`);
    const message = `${subject}, and waits for the finalizer ${finalizer}. If its controller is gone for good, remove it.`;
    return finding('fail', message, removeFinalizer(owner, finalizer));
  });
  if (!hasFinalizer(owner)) return findings;
  const ready = findCondition(owner.status, 'Ready');
  const tried = ready?.status === 'False' && ready.observedGeneration === owner.metadata.generation;
  const message = `${subject}, and waits for the worker (${FINALIZER}).${tried ? ` ${ready.message}` : ''}`;
  return [finding('fail', message, tried ? kubectl('describe', owner) : startWorker), ...findings];
}

/** The test makes sure that a list which has changed since loses no other finalizer. */
function removeFinalizer(object: KubeObject, finalizer: string): string {
  const path = `/metadata/finalizers/${object.metadata.finalizers?.indexOf(finalizer)}`;
  return patchCommand(object, [
    { op: 'test', path, value: finalizer },
    { op: 'remove', path },
  ]);
}

export function stuckNamespace(namespace: Namespace): Finding {
  const { name, finalizers = [] } = namespace.metadata;
  const message = terminationBlockers(namespace);
  // Content that merely remains is pods in their grace period.
  const blocked = namespace.status?.conditions?.some(
    ({ type, status }) => status === 'True' && type !== 'NamespaceContentRemaining',
  );
  const [finalizer] = finalizers.filter((candidate) => !COLLECTOR_FINALIZERS.includes(candidate));
  if (!blocked && finalizer) return finding('fail', message, removeFinalizer(namespace, finalizer));
  const fix = `kubectl api-resources --verbs=list --namespaced -o name | xargs -n 1 kubectl get -n ${name} --show-kind --ignore-not-found`;
  return finding(blocked ? 'fail' : 'note', message, fix);
}

export function withoutParent(teams: readonly TeamSpace[]): TeamSpace[] {
  const names = new Set(teams.map(nameOf));
  return teams.filter((team) => team.spec?.parent !== undefined && !names.has(team.spec.parent) && !isDeleting(team));
}

export function leftChild(team: TeamSpace): Finding {
  const message = `${describeObject(team)} has lost its parent ${team.spec?.parent}. It keeps its limits and its protection, and the parent's members have no access to it. Create the parent again, delete the child, or let it stand alone.`;
  return finding('fail', message, patchCommand(team, { spec: { parent: null } }));
}

export function exceededBudget({ metadata: { name }, status }: TeamSpace): Finding[] {
  const condition = findCondition(status, 'BudgetExceeded');
  return condition ? [finding('note', `TeamSpace ${name}: ${condition.message}`, `teamspace describe ${name}`)] : [];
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
    return [finding('note', message)];
  });
}

/** Values that the CRDs no longer accept. They go on working, as far as they ever did. */
export function outdatedValues(
  definition: Definition,
  objects: readonly KubeObject[],
  options: InstallOptions,
): Finding[] {
  const [asNew, asStored] = [validatorFor(definition, options), validatorFor(definition, options, 'stored')];
  return objects.flatMap((object): Finding[] => {
    const errors = asNew(object).map(formatFieldError);
    // What stalls the object is told by its status.
    const stalling = errors.length > 0 ? asStored(object).map(formatFieldError) : [];
    return errors
      .filter((error) => !stalling.includes(error))
      .map((error) => finding('fail', `${describeObject(object)}: ${error}`, kubectl('edit', object)));
  });
}
