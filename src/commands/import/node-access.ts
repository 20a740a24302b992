/** Keeps what reaches the node running, since a team's namespace with no Pod Security level refuses it. */
import { type Draft, nameOf, type NamespaceContents } from './draft.js';
import { Causes } from './notes.js';

export function carryNodeAccess(draft: Draft, { nodeAccess, services }: NamespaceContents): void {
  if (nodeAccess) {
    draft.spec.podSecurity = 'privileged';
    draft.note(Causes.privileged, nodeAccess);
  }
  if (draft.spec.podSecurity === 'privileged') return;
  for (const service of services)
    if ((service.spec as { externalIPs?: string[] }).externalIPs?.length)
      draft.note(Causes.externalIPs, nameOf(service));
}
