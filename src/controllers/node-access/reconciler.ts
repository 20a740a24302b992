/**
 * Marks a team's namespace that had a life before the node access policy: after an upgrade or an adoption. If it has pods
 * that the policy would refuse, they must still be replaced at the next drain, so it gets warnings only.
 */
import type { InstallOptions } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { NodeAccess, nodeAccessMode, nodeAccessOf } from '../../api/node-access.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, editMetadata, noted, warning } from '../../apply/actions.js';
import type { Reader } from '../../apply/reader.js';
import { decideActions, type Reconciler } from '../../apply/reconcile.js';
import { handler, type Request } from '../../apply/watch.js';
import { NAMESPACES, TEAMS } from '../../informers/watches.js';
import { NAMESPACE, type Namespace, POD, WORKLOADS } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isDeleting } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import { targetNamespace } from '../../team/model/spec.js';
import { filterKeys } from '../../util/json.js';

/** The team of a namespace whose mark is missing, or is a `Warn` that an `enforce` label has made untrue. */
function teamToMark(namespace: Namespace | undefined): string | undefined {
  const labels = namespace && !isDeleting(namespace) ? namespace.metadata.labels : undefined;
  const mode = nodeAccessMode(labels);
  const outdated = mode === 'PodSecurity' && labels?.[Label.nodeAccess] === NodeAccess.warn;
  return mode === 'Unmarked' || outdated ? labels?.[Label.team] : undefined;
}

export function nodeAccessReconciler({ policies }: InstallOptions): Reconciler<TeamSpace, never> {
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
    concerns: (team, stores) => {
      const namespace = stores.store(NAMESPACES)?.get(targetNamespace(team));
      // One that has lost our label is not held.
      return namespace ? requests(namespace).length > 0 : team.status?.namespace !== undefined;
    },

    decide(team, reader) {
      // With no policy in force, what a mark says would be outdated by the time that there is one.
      const actions = policies ? planMark(team, reader) : Promise.resolve([]);
      return decideActions(`the pods and templates in ${targetNamespace(team)}`, actions);
    },
  };
}

async function planMark(team: TeamSpace, reader: Reader): Promise<Action[]> {
  const name = targetNamespace(team);
  const namespace =
    team.status?.namespace === name ? orThrow(await reader.get(NAMESPACES, name)) : reader.cached(NAMESPACES, name);
  if (!namespace || teamToMark(namespace) !== team.metadata.name) return [];
  const labels = filterKeys(namespace.metadata.labels, (key) => key !== Label.nodeAccess);
  if (nodeAccessMode(labels) === 'PodSecurity') return editMetadata(NAMESPACE, namespace, { labels });

  const found = await findNodeAccess(reader.client, name);
  const mark = found ? NodeAccess.warn : NodeAccess.deny;
  const message = `${found} reaches the node, so such pods are still admitted in ${name}, with a warning. Set podSecurity: privileged to allow them, or baseline to refuse them`;
  const actions = editMetadata(NAMESPACE, namespace, { labels: { ...labels, [Label.nodeAccess]: mark } });
  return noted(actions, found !== undefined && { event: warning('NodeAccessOpen', message) });
}

/**
 * The first pod or template in the namespace that reaches the node, as `DaemonSet agent (hostPID)`. A failed list throws.
 * Pods come last, since a template has the name that a person knows.
 */
export async function findNodeAccess(client: KubeClient, namespace: string): Promise<string | undefined> {
  for (const kind of [...WORKLOADS.filter((other) => other !== POD), POD]) {
    let found: string | undefined;
    await client.snapshot(kind, { namespace }, (object) => {
      const findings = found ? [] : nodeAccessOf(object);
      if (findings.length > 0) found = `${kind.kind} ${object.metadata.name} (${findings.join(', ')})`;
    });
    if (found) return found;
  }
  return undefined;
}
