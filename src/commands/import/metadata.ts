/** Carries a namespace's labels and annotations over, and says what else could delete it. */
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpaceSpec } from '../../api/teamspace.js';
import { holdersOf, keepingAnnotations, trackersOf } from '../../api/tracking.js';
import type { Namespace } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { Draft } from './draft.js';
import { isPlatforms, isTenant, keeperOfKey, tenantOf } from './keepers.js';
import { Causes, held, pruned } from './notes.js';
import { isBookkeeping } from './objects.js';

export function carryMetadata(draft: Draft, namespace: Namespace): void {
  const { metadata } = namespace;
  const pins = keepingAnnotations(metadata);
  // The pins come first, so that they are not the ones left out of a full map.
  const marks = { labels: metadata.labels ?? {}, annotations: { ...pins, ...metadata.annotations, ...pins } };
  for (const field of ['labels', 'annotations'] as const) {
    for (const [key, value] of Object.entries(marks[field])) {
      const what = `${field.slice(0, -1)} ${key}`;
      const keeper = keeperOfKey(namespace, field, key);
      const setting = field === 'labels' && settingFor(key, value);
      const { namespaceMetadata: declared } = draft.spec;
      if (keeper) draft.note(Causes.kept, `${what} (${keeper})`);
      else if (setting) draft.offer(what, setting);
      else if (key === Label.parent) draft.note(Causes.formerParent, value);
      else if (key !== Label.namespaceName && !isBookkeeping(key, value))
        draft.offer(what, { namespaceMetadata: { ...declared, [field]: { ...declared?.[field], [key]: value } } });
    }
  }
  for (const tracker of trackersOf(metadata)) draft.note(pruned(tracker));
  for (const holder of holdersOf(metadata)) draft.note(held(holder));
  if (isPlatforms(namespace)) draft.note(Causes.platform);
  if (tenantOf(namespace) !== undefined) draft.note(Causes.tenant);
  for (const owner of metadata.ownerReferences ?? [])
    if (!isKind(owner, TEAMSPACE) && !isTenant(owner)) draft.note(Causes.owner, `${owner.kind} ${owner.name}`);
}

/** The labels that the worker writes from a field of the spec. */
function settingFor(label: string, value: string): Partial<TeamSpaceSpec> | undefined {
  if (label === Label.podSecurity) return { podSecurity: value as TeamSpaceSpec['podSecurity'] };
  if (label === Label.networkLocked) return { network: { locked: true } };
  return label === Label.protected && value === 'true' ? { deletionPolicy: 'Forbid' } : undefined;
}
