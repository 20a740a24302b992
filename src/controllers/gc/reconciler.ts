/** Deletes the namespace of a deleted team once its grace has passed. It is the only code that deletes a namespace. */
import { Annotation, Label } from '../../api/names.js';
import { DNS_LABEL } from '../../api/schema.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { Reconciler, StatusObject } from '../../apply/reconcile.js';
import { failureReadiness, ifUnread, ready, soonest } from '../../apply/status.js';
import { handler } from '../../apply/watch.js';
import type { Archive } from '../../archive/archive.js';
import type { Amendment } from '../../archive/record.js';
import { PENDING_NAMESPACES, TEAMS } from '../../informers/watches.js';
import { NAMESPACE } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import type { Stored } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { targetNamespace } from '../../team/model/spec.js';
import { pendingDeletionOf } from '../../team/namespace/pending.js';
import { type GcObservation, planGc } from './plan.js';

export function gcReconciler(archive: Archive): Reconciler<StatusObject, Amendment> {
  return {
    name: 'PendingDeletion',
    watch: PENDING_NAMESPACES,
    handlers: [
      handler(PENDING_NAMESPACES, ({ object }) => [{ key: object.metadata.name, priority: 'event' }]),
      handler(TEAMS, ({ object }, stores) => {
        const key = targetNamespace(object);
        return stores.store(PENDING_NAMESPACES)?.has(key) ? [{ key, priority: 'event' }] : [];
      }),
    ],
    store: (amendment, client) => archive.amend(amendment, client),

    async decide({ metadata: { name } }, { client }, clock) {
      const read = await attempt(readLive(client, name));
      const found = ifPresent(read);
      const pending = found && pendingDeletionOf(found.namespace);
      const mark = `${found?.namespace.metadata.labels?.[Label.pendingDeletion]} ${pending?.deleteAfter}`;
      const seen = clock.observedDeadline === mark || (clock.singlePass && pending?.extended);
      const plan = found && planGc({ ...found, observedBeforeDeadline: seen === true }, clock);
      const unread = ifUnread(`namespace ${name} and its team`, read);
      return {
        plan: { stages: plan?.steps.map((step) => [step]) ?? [] },
        deadline: unread ? clock.observedDeadline : plan?.observedBeforeDeadline ? mark : undefined,
        computeStatus: ({ failed }) => ({
          readiness: unread ?? failureReadiness(failed) ?? ready('Done', ''),
          events: plan?.events,
          requeueAfterMs: failed.length === 0 ? soonest(plan?.dueInMs) : undefined,
        }),
      };
    },
  };
}

/** The namespace comes first: a team that is made later has to change that version in order to have it back. */
async function readLive(
  client: KubeClient,
  name: string,
): Promise<Omit<GcObservation, 'observedBeforeDeadline'> | undefined> {
  const namespace = await client.get(NAMESPACE, name);
  if (!namespace) return undefined;
  const { labels, annotations } = namespace.metadata;
  const names = new Set([labels?.[Label.team], annotations?.[Annotation.adopt]]);
  const teams: (Stored<TeamSpace> | undefined)[] = [];
  for (const team of names) if (team && new RegExp(DNS_LABEL).test(team)) teams.push(await client.get(TEAMSPACE, team));
  return { namespace, teams: teams.filter((team) => team !== undefined) };
}
