/** What is wrong with teams, WebApps and their namespaces. It is pure. */
import { type CommonStatus, type Condition, findCondition } from '../../api/conditions.js';
import { OPTION_MISSING } from '../../api/installation.js';
import { FINALIZER, Label } from '../../api/names.js';
import { NodeAccess, nodeAccessMode } from '../../api/node-access.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { hasFinalizer, otherFinalizers, ownersOfKind } from '../../apply/actions.js';
import { hasChildName } from '../../controllers/teamspace/children.js';
import { DEFAULTS_CONFLICT } from '../../controllers/teamspace/conclude.js';
import { openGrants, withGrantMembers } from '../../controllers/teamspace/grants.js';
import { allMembers, subjectId, subjectsWithRole } from '../../controllers/teamspace/members.js';
import { terminationBlockers } from '../../controllers/teamspace/namespace.js';
import { ObjectKinds } from '../../controllers/teamspace/objects/kinds.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { deleteAfterOf, undoCommand } from '../../controllers/teamspace/pending.js';
import type { Namespace, RoleBinding, Subject } from '../../kube/builtin.js';
import { describeObject, isDeleting, keyOf, type KubeObject } from '../../kube/objects.js';
import { shellWord } from '../../support/shell.js';
import { keeperOf } from '../import/keepers.js';
import type { Finding } from './finding.js';

/** A TeamSpace, a claim, a grant or a WebApp. */
export type Owner = KubeObject & { status?: CommonStatus };

/** The garbage collector's own. They go when what they wait for has gone. */
const COLLECTOR_FINALIZERS = ['foregroundDeletion', 'orphan'];

export function address({ kind, metadata: { name, namespace } }: KubeObject): string {
  return `${shellWord(`${kind.toLowerCase()}/${name}`)}${namespace ? ` -n ${namespace}` : ''}`;
}

export function isBehind(owner: Owner): boolean {
  return !isDeleting(owner) && owner.status?.observedGeneration !== owner.metadata.generation;
}

export function behind(owner: Owner, startWorker: string): Finding {
  const { generation } = owner.metadata;
  const ready = findCondition(owner.status, 'Ready');
  const lag = `${describeObject(owner)} is at generation ${generation}, and the worker has applied ${owner.status?.observedGeneration ?? 'none'}.`;
  // A condition about this very generation shows that the worker is up, and says what it is retrying.
  return ready && ready.observedGeneration === generation
    ? {
        check: 'generations',
        verdict: 'fail',
        message: `${lag} ${ready.message}`,
        fix: `kubectl describe ${address(owner)}`,
      }
    : { check: 'generations', verdict: 'fail', message: lag, fix: startWorker };
}

/** Set if the worker has judged the present generation, and a person has to act. */
export function stallOf(owner: Owner): Condition | undefined {
  return isBehind(owner) || isDeleting(owner) ? undefined : findCondition(owner.status, 'Stalled');
}

/** A stall is its team's business, unless the installation is the cause. `reinstall` mends that. */
export function stalled(owner: Owner, reinstall: string): Finding[] {
  const condition = stallOf(owner);
  if (!condition) return [];
  const message = `${describeObject(owner)} is stalled with ${condition.reason}. ${condition.message}`;
  return condition.reason === OPTION_MISSING
    ? [{ check: 'generations', verdict: 'fail', message, fix: reinstall }]
    : [{ check: 'generations', verdict: 'note', message }];
}

export function openToNode({ metadata }: Namespace): Finding[] {
  const { labels = {}, name, deletionTimestamp } = metadata;
  if (nodeAccessMode(labels) !== NodeAccess.warn || deletionTimestamp) return [];
  const team = labels[Label.team] ?? '';
  const message = `Namespace ${name} had pods that reach the node, so its editors can still make such pods. Set podSecurity on TeamSpace ${team}: baseline refuses them, and privileged allows them.`;
  return [{ check: 'node-access', verdict: 'fail', message, fix: `kubectl edit ${shellWord(`teamspace/${team}`)}` }];
}

export function conflictingDefaults(team: TeamSpace): Finding[] {
  const condition = findCondition(team.status, DEFAULTS_CONFLICT);
  const message = `${describeObject(team)}: ${condition?.message}`;
  return condition ? [{ check: 'limits', verdict: 'fail', message, fix: `kubectl edit ${address(team)}` }] : [];
}

/** An option that is switched off takes the worker's rights along, and what it had made stays. */
export function beyondReach(team: TeamSpace, kinds: ObjectKinds): Finding[] {
  return (team.status?.inventory ?? [])
    .filter((entry) => entry.uid && !kinds.find(entry))
    .map(({ kind, name }): Finding => {
      const namespace = team.status?.namespace ?? '';
      const message = `${describeObject(team)} was given ${kind} ${namespace}/${name}, a kind that the worker no longer has. If it is still there, nothing updates or removes it.`;
      const fix = `kubectl delete ${[kind, name, '-n', namespace].map(shellWord).join(' ')} --ignore-not-found`;
      return { check: 'inventory', verdict: 'note', message, fix };
    });
}

export function stuckOwner(owner: Owner, startWorker: string): Finding[] {
  const check = 'deletions';
  const subject = `${describeObject(owner)} has been deleting since ${owner.metadata.deletionTimestamp}`;
  const findings = otherFinalizers(owner).map((finalizer): Finding => {
    if (COLLECTOR_FINALIZERS.includes(finalizer))
      return { check, verdict: 'note', message: `${subject}, and waits for the garbage collector (${finalizer}).` };
    const message = `${subject}, and waits for the finalizer ${finalizer}. If its controller is gone for good, remove it.`;
    return { check, verdict: 'fail', message, fix: removeFinalizer(owner, finalizer) };
  });
  if (!hasFinalizer(owner)) return findings;
  const ready = findCondition(owner.status, 'Ready');
  const tried = ready?.status === 'False' && ready.observedGeneration === owner.metadata.generation;
  const message = `${subject}, and waits for the worker (${FINALIZER}).${tried ? ` ${ready.message}` : ''}`;
  return [
    { check, verdict: 'fail', message, fix: tried ? `kubectl describe ${address(owner)}` : startWorker },
    ...findings,
  ];
}

/** The test makes sure that a list which has changed since loses no other finalizer. */
function removeFinalizer(object: KubeObject, finalizer: string): string {
  const path = `/metadata/finalizers/${object.metadata.finalizers?.indexOf(finalizer)}`;
  const patch = JSON.stringify([
    { op: 'test', path, value: finalizer },
    { op: 'remove', path },
  ]);
  return `kubectl patch ${address(object)} --type=json -p ${shellWord(patch)}`;
}

export function stuckNamespace(namespace: Namespace): Finding {
  const { name, finalizers = [] } = namespace.metadata;
  const finding = { check: 'deletions', message: terminationBlockers(namespace) };
  // Content that merely remains is pods in their grace period.
  const blocked = namespace.status?.conditions?.some(
    ({ type, status }) => status === 'True' && type !== 'NamespaceContentRemaining',
  );
  const [finalizer] = finalizers.filter((candidate) => !COLLECTOR_FINALIZERS.includes(candidate));
  if (!blocked && finalizer) return { ...finding, verdict: 'fail', fix: removeFinalizer(namespace, finalizer) };
  const fix = `kubectl api-resources --verbs=list --namespaced -o name | xargs -n 1 kubectl get -n ${name} --show-kind --ignore-not-found`;
  return { ...finding, verdict: blocked ? 'fail' : 'note', fix };
}

export function waitingNamespace(namespace: Namespace): Finding[] {
  const deleteAfter = !isDeleting(namespace) && deleteAfterOf(namespace);
  const message = `Namespace ${namespace.metadata.name} is deleted at ${deleteAfter}, unless TeamSpace ${teamOf(namespace)} comes back.`;
  return deleteAfter ? [{ check: 'deletions', verdict: 'note', message, fix: undoCommand(teamOf(namespace)) }] : [];
}

/** The namespaces with our label that no TeamSpace of that name asks for. */
export function withoutTeam(namespaces: readonly Namespace[], teams: readonly TeamSpace[]): Namespace[] {
  const targets = new Map(teams.map((team) => [team.metadata.name, targetNamespace(team)]));
  return namespaces.filter(
    (namespace) =>
      !isDeleting(namespace) && !deleteAfterOf(namespace) && targets.get(teamOf(namespace)) !== namespace.metadata.name,
  );
}

export function orphan(namespace: Namespace): Finding {
  const { name } = namespace.metadata;
  const cause = `Namespace ${name} has the label ${Label.team}=${teamOf(namespace)}, and no such TeamSpace has it.`;
  const doomed = ownersOfKind(namespace, TEAMSPACE).length > 0;
  const next = doomed
    ? 'It still has an ownerReference, so the garbage collector will delete it. To keep it, remove that now.'
    : `Apply its TeamSpace again, or make one from what is there. To let it go instead: kubectl label namespace ${name} ${Label.team}-`;
  const fix = doomed
    ? `kubectl patch namespace/${name} --type=merge -p '{"metadata":{"ownerReferences":null}}'`
    : `teamspace import ${name} | kubectl apply -f -`;
  return { check: 'namespaces', verdict: 'fail', message: `${cause} ${next}`, fix };
}

function teamOf({ metadata }: Namespace): string {
  return metadata.labels?.[Label.team] ?? '';
}

/** Roles that are held in a team's namespace, and that neither its TeamSpace nor its class gave. */
export function outsideAccess(teams: readonly TeamSpace[], bindings: readonly RoleBinding[]): Finding[] {
  const byNamespace = new Map(teams.map((team) => [team.status?.namespace, team]));
  return bindings.flatMap((binding): Finding[] => {
    const team = byNamespace.get(binding.metadata.namespace);
    const isDeclared = team?.status?.inventory?.some(({ uid }) => uid === binding.metadata.uid);
    if (!team || isDeclared) return [];
    const { kind, name } = binding.roleRef;
    const given =
      kind === 'ClusterRole'
        ? subjectsWithRole(allMembers(withGrantMembers(team.status?.applied ?? {}, openGrants(team))), name)
        : [];
    const declared = new Set(given.map(subjectId));
    const others = binding.subjects?.filter((subject) => !declared.has(subjectId(subject))) ?? [];
    if (others.length === 0) return [];
    const gives = `${describeObject(binding)} gives ${kind} ${name} to ${others.map(describeSubject).join(', ')}, outside TeamSpace ${team.metadata.name}.`;
    const keeper = keeperOf(binding);
    if (keeper) return [{ check: 'access', verdict: 'note', message: `${gives} ${keeper} keeps it.` }];
    const message = `${gives} Declare it in members, or remove it.`;
    // Deleting one of our own would take the members' access too.
    const verb = hasChildName(binding) && given.length > 0 ? 'edit' : 'delete';
    return [{ check: 'access', verdict: 'note', message, fix: `kubectl ${verb} ${address(binding)}` }];
  });
}

function describeSubject(subject: Subject): string {
  return `${subject.kind} ${keyOf(subject)}`;
}
