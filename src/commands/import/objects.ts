/** Carries a live object over into `objects`. */
import { bodyOf } from '../../api/manifests.js';
import { Annotation } from '../../api/names.js';
import { OWN_NAME } from '../../api/objects.js';
import { OUR_METADATA_KEY } from '../../api/settings.js';
import { holdersOf, isTrackingMark, keepingAnnotations, trackersOf } from '../../api/tracking.js';
import type { Verdict } from '../../apply/status.js';
import { escaped } from '../../controllers/teamspace/localize.js';
import { declaredObjects } from '../../controllers/teamspace/objects/declared.js';
import { ObjectKinds } from '../../controllers/teamspace/objects/kinds.js';
import { mergeSettings } from '../../controllers/teamspace/settings.js';
import { ROLE } from '../../kube/builtin.js';
import { type KubeObject, LAST_APPLIED } from '../../kube/objects.js';
import { filterKeys, nonEmpty } from '../../support/json.js';
import { type Draft, nameOf } from './draft.js';
import { keeperOfKey, predecessorOf } from './keepers.js';
import { Causes } from './notes.js';

const OURS = new RegExp(OUR_METADATA_KEY);

/** What we, kubectl or a deployment tool wrote to keep track. */
export function isBookkeeping(key: string, value: string): boolean {
  return OURS.test(key) || key === LAST_APPLIED || isTrackingMark(key, value);
}

/** The labels or annotations that a person meant. */
export function ownMarks(live: KubeObject, field: 'labels' | 'annotations'): Record<string, string> | undefined {
  const marks = live.metadata[field];
  const isOwn = (key: string): boolean => !isBookkeeping(key, marks?.[key] ?? '') && !keeperOfKey(live, field, key);
  return nonEmpty(filterKeys(marks, (key) => key === Annotation.prune || isOwn(key)));
}

function manifestOf(live: KubeObject, name: string, body: Record<string, unknown>): KubeObject {
  const { apiVersion, kind, metadata } = live;
  const labels = ownMarks(live, 'labels');
  const annotations = nonEmpty({
    ...ownMarks(live, 'annotations'),
    ...(name === metadata.name && keepingAnnotations(metadata)),
  });
  return escaped({
    apiVersion,
    kind,
    metadata: { name, ...(labels && { labels }), ...(annotations && { annotations }) },
    ...filterKeys(body, (key) => (body[key] ?? undefined) !== undefined),
  });
}

/** What the worker would say of it. Only the Roles bear on another object. */
function verdictOn(manifest: KubeObject, { spec, options }: Draft): Verdict | undefined {
  const objects = [...(spec.objects ?? []).filter(({ kind }) => kind === ROLE.kind), manifest];
  return declaredObjects(mergeSettings({ pods: 1, objects }), new ObjectKinds(options)).at(-1)?.problem;
}

/** Whether `objects` could hold it under this name. */
export function fitsAs(draft: Draft, live: KubeObject, name = live.metadata.name): boolean {
  return !verdictOn(manifestOf(live, name, bodyOf(live)), draft);
}

/**
 * `peers` are the namespace's objects of that kind, whose names are taken. With `beside`, the live object must stay as it
 * is. What is not carried is noted.
 */
export function carryObject(
  draft: Draft,
  live: KubeObject,
  peers: readonly KubeObject[],
  { body = bodyOf(live), beside = false } = {},
): boolean {
  let { name } = live.metadata;
  // A binding names its Role, so that keeps its name.
  const succeeds = predecessorOf(live) !== undefined && live.kind !== ROLE.kind;
  if (beside || succeeds || verdictOn(manifestOf(live, name, body), draft)?.message.includes(OWN_NAME))
    do name = `imported-${name}`;
    while (peers.some(({ metadata }) => metadata.name === name));
  const manifest = manifestOf(live, name, body);
  const problem = verdictOn(manifest, draft);
  if (problem?.reason === 'KindNotAllowed') draft.note(Causes.kind, nameOf(live), { kind: live.kind });
  else if (problem) draft.note(Causes.refused, `${nameOf(live)} (${problem.message})`);
  if (problem || !draft.offer(nameOf(live), { objects: [...(draft.spec.objects ?? []), manifest] })) return false;

  draft.note(Causes.guarded, nameOf(manifest));
  if (name === live.metadata.name) {
    draft.adopted.push(live);
    for (const tracker of trackersOf(live.metadata)) draft.note(Causes.tracked, `${nameOf(live)} (${tracker.name})`);
    for (const holder of holdersOf(live.metadata)) draft.note(Causes.held, `${nameOf(live)} (${holder.name})`);
  } else if (!beside) {
    draft.superseded.push(live);
    draft.note(succeeds ? Causes.succeeded : Causes.renamed, `${nameOf(live)} to ${name}`);
  }
  return true;
}
