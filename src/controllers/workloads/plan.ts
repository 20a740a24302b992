/** The writes to a namespace's pods and workloads, from live lists. */
import { Annotation } from '../../api/names.js';
import { type Action, setField } from '../../apply/actions.js';
import { CRON_JOB, POD } from '../../kube/builtin.js';
import { KubeClient } from '../../kube/client.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import { controllerOf, isDeleting, pointer, type Stored, stub } from '../../kube/objects.js';
import { missingPods, type Workload } from '../../team/quota/demand.js';
import { SLEEPING_KINDS } from '../../team/sleep/overlay.js';
import { mapConcurrently } from '../../util/async.js';

/** A namespace with more takes several reconciles, so that others have their turn. */
export const MOST_WRITES = 100;

export async function planDeletions(client: KubeClient, namespace: string): Promise<Action[]> {
  const { items } = await client.snapshot(POD, { namespace }, (pod): Action | undefined => {
    const controller = controllerOf(pod);
    if (!controller || !SLEEPING_KINDS.some((kind) => isKind(controller, kind)) || isDeleting(pod)) return undefined;
    return { type: 'delete', kind: POD, object: stub(pod), anyVersion: true };
  });
  return items.slice(0, MOST_WRITES);
}

/** Through the status subresource, where no spec can change. */
export async function planRetries(
  client: KubeClient,
  namespace: string,
  { kinds, done }: { kinds: readonly Kind[]; done: ReadonlySet<string> },
  now: number,
): Promise<Action[]> {
  const value = new Date(now).toISOString();
  const retry = (kind: Kind, workload: Stored<Workload>): Action | undefined => {
    const { uid, annotations } = workload.metadata;
    const waits = kind === CRON_JOB ? !workload.spec?.suspend : missingPods(workload) > 0;
    if (!waits || done.has(uid)) return undefined;
    const object = stub(workload);
    // A new map must not replace one that was added since.
    const write = annotations
      ? {
          ...setField(kind, object, pointer('metadata', 'annotations', Annotation.quotaRaised), value),
          anyVersion: true as const,
        }
      : setField(kind, object, '/metadata/annotations', { [Annotation.quotaRaised]: value });
    return { ...write, subresource: 'status' };
  };
  const lists = await mapConcurrently(kinds, 1, (kind) =>
    client.snapshot(kind as Kind<Workload>, { namespace }, (one) => retry(kind, one)),
  );
  return lists.flatMap(({ items }) => items).slice(0, MOST_WRITES);
}
