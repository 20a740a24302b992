/** Carries a live object over into `objects`. */
import { bodyOf } from '../../api/manifests.js';
import { Annotation } from '../../api/names.js';
import { OWN_NAME } from '../../api/objects.js';
import { OUR_METADATA_KEY } from '../../api/spec-fields.js';
import { holdersOf, isTrackingMark, keepingAnnotations, trackersOf } from '../../api/tracking.js';
import type { Readiness } from '../../apply/status.js';
import { keeperOfKey, predecessorOf } from '../../apply/keepers.js';
import { ROLE } from '../../kube/builtin.js';
import { type KubeObject, LAST_APPLIED, nameOf } from '../../kube/objects.js';
import { mergeSpec } from '../../team/model/inherit.js';
import { escaped } from '../../team/model/localize.js';
import { declaredObjects } from '../../team/objects/declared.js';
import { NOT_ALLOWED, ObjectKinds } from '../../team/objects/kinds.js';
import { filterKeys, nonEmpty } from '../../util/json.js';
import { type Draft, itemOf } from './draft.js';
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
function objectsNotReady(manifest: KubeObject, { spec, options }: Draft): Readiness | undefined {
  const objects = [...(spec.objects ?? []).filter(({ kind }) => kind === ROLE.kind), manifest];
  return declaredObjects(mergeSpec({ pods: 1, objects }), new ObjectKinds(options)).at(-1)?.notReady;
}

/** Whether `objects` could hold it under this name. */
export function fitsAs(draft: Draft, live: KubeObject, name = live.metadata.name): boolean {
  return !objectsNotReady(manifestOf(live, name, bodyOf(live)), draft);
}

/** With `beside`, the live object must stay as it is. What is not carried is noted. */
export function carryObject(draft: Draft, live: KubeObject, { body = bodyOf(live), beside = false } = {}): boolean {
  let { name } = live.metadata;
  // A binding names its Role, so that keeps its name.
  const succeeds = predecessorOf(live) !== undefined && live.kind !== ROLE.kind;
  if (beside || succeeds || objectsNotReady(manifestOf(live, name, body), draft)?.message.includes(OWN_NAME))
    do name = `imported-${name}`;
    while (draft.live(live).map(nameOf).includes(name));
  const manifest = manifestOf(live, name, body);
  const notReady = objectsNotReady(manifest, draft);
  if (notReady?.reason === NOT_ALLOWED) draft.note(Causes.kind, itemOf(live), { kind: live.kind });
  else if (notReady) draft.note(Causes.refused, `${itemOf(live)} (${notReady.message})`);
  if (notReady || !draft.offer(itemOf(live), { objects: [...(draft.spec.objects ?? []), manifest] })) return false;

  draft.note(Causes.guarded, itemOf(manifest));
  if (name === live.metadata.name) {
    draft.adopted.push(live);
    for (const tracker of trackersOf(live.metadata)) draft.note(Causes.tracked, `${itemOf(live)} (${tracker.name})`);
    for (const holder of holdersOf(live.metadata)) draft.note(Causes.held, `${itemOf(live)} (${holder.name})`);
  } else if (!beside) {
    draft.superseded.push(live);
    draft.note(succeeds ? Causes.succeeded : Causes.renamed, `${itemOf(live)} to ${name}`);
  }
  return true;
}
