/** Tells a deletion that is complete from one that was only requested. */
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { WEBAPP } from '../../api/webapp.js';
import { ownersOfKind } from '../../apply/actions.js';
import { compact } from '../../apply/watch.js';
import { NAMESPACE, type Namespace, POD, REPLICA_SET } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { isDeleting, nameOf, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent, type Read } from '../../kube/read.js';
import { WEBAPP_CHILDREN } from '../../team/model/children.js';
import { targetNamespace } from '../../team/model/spec.js';
import { holdsByUid, recordedOrigin, terminationBlockers } from '../../team/namespace/ownership.js';
import { deleteAfterOf } from '../../team/namespace/pending.js';
import { uniqueBy } from '../../util/json.js';
import { some } from '../../util/text.js';
import { type Check, fail, type Look, pass, type Question, unknown, unread } from './check.js';
import { checkName, pendingDeletion } from './common.js';

/** Owners come before what they own. */
const DESCENDANTS: readonly Kind[] = [...WEBAPP_CHILDREN, REPLICA_SET, POD];

export async function lookForTeam(client: KubeClient, question: Question): Promise<Look> {
  const { target, uid, earlier } = question;
  const read = await attempt(client.get(TEAMSPACE, target.name));
  if (read.state === 'unknown') return { checks: [unread('teamspace', read.error)], objects: [] };
  const team = ifPresent(read);
  const successor = uid !== undefined && team?.metadata.uid !== uid ? team : undefined;
  const lingering = successor ? undefined : team;
  const checks = [goneCheck('teamspace', team, uid)];

  const asked = lingering ?? { ...TEAMSPACE, metadata: { name: target.name } };
  const name = earlier?.find(({ kind }) => kind === NAMESPACE.kind)?.name ?? targetNamespace(asked);
  // An adopted namespace can have any name, and our labels find it even without an earlier result.
  const [named, ...labelled] = await Promise.all([
    attempt(client.get(NAMESPACE, name)),
    ...[Label.team, Label.retainedFrom].map((label) =>
      attempt(client.list(NAMESPACE, { labelSelector: `${label}=${target.name}` })),
    ),
  ]);
  const found = uniqueBy([ifPresent(named) ?? [], ...labelled.map((list) => ifPresent(list) ?? [])].flat(), nameOf);
  if (named.state === 'absent') checks.push(goneCheck(`namespace/${name}`, undefined, uid));
  checks.push(...found.map((namespace) => namespaceFate(namespace, question, lingering, successor)));
  const failed = [named, ...labelled].find((lookup) => lookup.state === 'unknown');
  if (failed) checks.push(unread('namespaces', failed.error));
  return { checks, objects: [...(lingering ? [lingering] : []), ...found] };
}

/** Whether a namespace that still exists holds up the deletion. `successor` has the name now, under another UID. */
export function namespaceFate(
  namespace: Stored<Namespace>,
  { target, uid, earlier }: Question,
  lingering?: TeamSpace,
  successor?: TeamSpace,
): Check {
  const name = checkName(namespace);
  const { labels = {} } = namespace.metadata;
  const remains = (evidence: string): Check => fail(name, terminationBlockers(namespace) || evidence);
  const before = earlier?.find((seen) => seen.kind === NAMESPACE.kind && seen.name === namespace.metadata.name);
  const owners = ownersOfKind(namespace, TEAMSPACE).filter((owner) => owner.name === target.name);
  if (owners.some((owner) => owner.uid === (uid ?? owner.uid)))
    return remains('it still exists, and the garbage collector has yet to delete it');
  if (lingering && holdsByUid(lingering, namespace)) return remains("it is still this TeamSpace's");

  // The origin is written with the label, so it names the holder before any status does.
  const holder = owners[0]?.uid ?? recordedOrigin(namespace).teamUid;
  if (successor && (holdsByUid(successor, namespace) || holder === successor.metadata.uid))
    return pass(name, `it belongs to the new TeamSpace of this name, UID ${successor.metadata.uid}`);
  if (labels[Label.team] === target.name) {
    const deleteAfter = deleteAfterOf(namespace);
    if (deleteAfter) return remains(`it is kept until ${deleteAfter}, so that the deletion can be undone`);
    return uid !== undefined && holder !== undefined && holder !== uid && before?.uid !== namespace.metadata.uid
      ? pass(name, `it belongs to another TeamSpace of this name, UID ${holder}`)
      : remains(`it still has the label ${Label.team}, so it was neither deleted nor released`);
  }
  if (before && before.uid !== namespace.metadata.uid)
    return pass(name, `UID ${before.uid} is gone, and another namespace has the name`);
  if (labels[Label.retainedFrom] === target.name) return pass(name, 'retained and released, with all that is in it');
  if (before && isDeleting(namespace)) return remains('');
  return pass(name, labels[Label.team] ? `it belongs to TeamSpace ${labels[Label.team]}` : "it is no team's");
}

/** A WebApp is gone once the list of every kind below it has succeeded, and holds nothing of it. */
export async function lookForApp(client: KubeClient, { target, uid, earlier = [] }: Question): Promise<Look> {
  const { name, namespace } = target;
  // No label selector: an object that has lost our label is still left over.
  const list = (kind: Kind): Promise<Read<Stored[]>> =>
    attempt(client.list(kind, { namespace }, (object) => compact(object, [], 'none')));
  const apps = await list(WEBAPP);
  const app = ifPresent(apps)?.find(({ metadata }) => metadata.name === name);
  const successor = uid !== undefined && app?.metadata.uid !== uid ? app : undefined;
  const look: Look = {
    checks: [apps.state === 'unknown' ? unread(WEBAPP.plural, apps.error) : goneCheck(WEBAPP.plural, app, uid)],
    objects: app && !successor ? [app] : [],
  };

  const [ours, successors] = [new Set(earlier.map((seen) => seen.uid)), new Set([successor?.metadata.uid])];
  let ownersKnown = apps.state !== 'unknown';
  for (const kind of DESCENDANTS) {
    const read = await list(kind);
    if (read.state === 'unknown') {
      look.checks.push(unread(kind.plural, read.error));
      // A label alone cannot tell the old app's objects from its successor's.
      ownersKnown &&= !successor;
      continue;
    }
    const left: Stored[] = [];
    for (const object of ifPresent(read) ?? []) {
      const { labels, ownerReferences = [] } = object.metadata;
      if (ownerReferences.some((owner) => successors.has(owner.uid))) successors.add(object.metadata.uid);
      else if (
        labels?.[Label.webApp] === name ||
        ownersOfKind(object, WEBAPP).some((owner) => owner.name === name) ||
        [object.metadata, ...ownerReferences].some((link) => ours.has(link.uid))
      ) {
        ours.add(object.metadata.uid);
        left.push(object);
      }
    }
    look.objects.push(...left);
    const states = left.map((o) => `${o.metadata.name}: ${isDeleting(o) ? pendingDeletion(o) : 'it still exists'}`);
    if (left.length === 0) look.checks.push(pass(kind.plural, 'the list succeeded, and holds nothing of this app'));
    else look.checks.push((ownersKnown ? fail : unknown)(kind.plural, some(states, '; ')));
  }
  return look;
}

/** `holder` is what a read that succeeded found under the name. */
function goneCheck(name: string, holder: Stored | undefined, uid: string | undefined): Check {
  if (!holder) return pass(name, 'the API server says that it does not exist');
  if (uid !== undefined && holder.metadata.uid !== uid)
    return pass(name, `UID ${uid} is gone, and the name now belongs to UID ${holder.metadata.uid}`);
  return fail(name, isDeleting(holder) ? pendingDeletion(holder) : 'it exists, and no deletion was requested');
}
