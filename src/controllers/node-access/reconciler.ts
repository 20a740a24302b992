/**
 * Marks a team's namespace that had a life before the node access policy: after an upgrade or an adoption. If it has pods
 * that the policy would refuse, they must still be replaced at the next drain, so it gets warnings only.
 */
import type { SchemaOptions } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { NodeAccess, nodeAccessMode } from '../../api/node-access.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, noted, type Notice } from '../../apply/actions.js';
import { editMetadata } from '../../apply/metadata.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { failedVerdict, unreadable, type Verdict } from '../../apply/status.js';
import type { View } from '../../apply/view.js';
import { handler, type Request } from '../../apply/watch.js';
import { NAMESPACE, type Namespace } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { attempt, ifPresent, orThrow } from '../../kube/read.js';
import { filterKeys } from '../../support/json.js';
import { targetNamespace } from '../teamspace/ownership.js';
import { NAMESPACES, TEAMS } from '../teamspace/watches.js';
import { findNodeAccess } from './workloads.js';

/** The team of a namespace whose mark is missing, or is a `Warn` that an `enforce` label has made untrue. */
function teamToMark(namespace: Namespace | undefined): string | undefined {
  const labels = namespace && !isDeleting(namespace) ? namespace.metadata.labels : undefined;
  const mode = nodeAccessMode(labels);
  const outdated = mode === 'PodSecurity' && labels?.[Label.nodeAccess] === NodeAccess.warn;
  return mode === 'Unmarked' || outdated ? labels?.[Label.team] : undefined;
}

export function nodeAccessReconciler({ policies }: SchemaOptions): Reconciler<TeamSpace, never> {
  const requests = (namespace: Namespace | undefined): Request[] => {
    const key = teamToMark(namespace);
    return key && policies ? [{ key, priority: 'event' }] : [];
  };
  return {
    name: 'NodeAccess',
    watch: TEAMS,
    handlers: [
      handler(NAMESPACES, ({ after }) => requests(after)),
      handler(TEAMS, ({ object }, stores) => requests(stores.store(NAMESPACES)?.get(targetNamespace(object)))),
    ],

    async decide(team, view) {
      // With no policy in force, what a mark says would be outdated by the time that there is one.
      const read = await attempt(policies ? planMark(team, view) : Promise.resolve([]));
      const what = `the pods and templates in ${targetNamespace(team)}`;
      const unread = read.state === 'unknown' ? unreadable(what, read.error) : undefined;
      const done: Verdict = { state: 'ready', reason: 'Marked', message: '' };
      return {
        plan: { urgent: [], stages: [ifPresent(read) ?? []] },
        conclude: ({ failed }) => ({ verdict: unread ?? failedVerdict(failed) ?? done }),
      };
    },
  };
}

async function planMark(team: TeamSpace, view: View): Promise<Action[]> {
  const name = targetNamespace(team);
  const namespace =
    team.status?.namespace === name ? orThrow(await view.get(NAMESPACES, name)) : view.cached(NAMESPACES, name);
  if (!namespace || teamToMark(namespace) !== team.metadata.name) return [];
  const labels = filterKeys(namespace.metadata.labels, (key) => key !== Label.nodeAccess);
  if (nodeAccessMode(labels) === 'PodSecurity') return editMetadata(NAMESPACE, namespace, { labels });

  const found = await findNodeAccess(view.client, name);
  const mark = found ? NodeAccess.warn : NodeAccess.deny;
  const message = `${found} reaches the node, so such pods are still admitted in ${name}, with a warning. Set podSecurity: privileged to allow them, or baseline to refuse them`;
  const notice: Notice = { type: 'Warning', reason: 'NodeAccessOpen', message };
  const actions = editMetadata(NAMESPACE, namespace, { labels: { ...labels, [Label.nodeAccess]: mark } });
  return noted(actions, found !== undefined && { notice });
}
