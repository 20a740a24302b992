/** Teams' namespaces that a deployment tool could delete. It is pure. */
import { Label } from '../../api/names.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { shellWord } from '../../support/shell.js';
import { keepingAnnotations, threatsTo } from '../../api/tracking.js';
import type { Finding } from './finding.js';

export function prunable(namespace: Namespace): Finding[] {
  if (isDeleting(namespace)) return [];
  const { metadata } = namespace;
  const team = metadata.labels?.[Label.team] ?? '';
  const annotations = keepingAnnotations(metadata);
  // Through the spec, since Flux takes off what kubectl annotates.
  const patch = JSON.stringify({ spec: { namespaceMetadata: { annotations } } });
  return threatsTo(metadata).map(({ name, key, caveat }) => {
    const cause = `${name} deletes namespace ${metadata.name}, with its data, once it stops managing it, whatever the deletionPolicy.`;
    const pinned = metadata.annotations?.[key] === annotations[key];
    const step = `${pinned ? 'It has' : `Before that, have TeamSpace ${team} pin`} ${key}: ${annotations[key]}.`;
    return {
      check: 'pruning',
      verdict: 'note',
      message: [cause, step, caveat].filter(Boolean).join(' '),
      fix: pinned ? undefined : `kubectl patch ${shellWord(`teamspace/${team}`)} --type=merge -p ${shellWord(patch)}`,
    };
  });
}
