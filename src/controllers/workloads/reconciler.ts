/**
 * Makes a namespace's pods follow its quota: it deletes those of ReplicaSets and StatefulSets while the team is asleep, and has
 * controllers try again when the quota has risen. It edits no spec, and holds no pod or workload in memory.
 */
import type { InstallOptions } from '../../api/installation.js';
import { Label, QUOTA_NAME } from '../../api/names.js';
import { keysAbove } from '../../api/resource-list.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import { Reader } from '../../apply/reader.js';
import {
  decideActions,
  type ReconcileContext,
  type Reconciler,
  SHORT_WAIT_MS,
  type StatusObject,
} from '../../apply/reconcile.js';
import { type Change, handler, type Request } from '../../apply/watch.js';
import { childWatch } from '../../informers/objects.js';
import { NAMESPACES, TEAMS } from '../../informers/watches.js';
import { CRON_JOB, POD_CONTROLLERS, type ResourceQuota } from '../../kube/builtin.js';
import type { Kind } from '../../kube/kinds.js';
import { keyOf, type Stored } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import type { WatchSpec } from '../../runtime/store.js';
import { followSpec } from '../../team/budget/share.js';
import { TEAM_QUOTA } from '../../team/model/children.js';
import { isAsleep } from '../../team/quota/raises.js';
import { sameJson } from '../../util/json.js';
import { MOST_WRITES, planDeletions, planRetries } from './plan.js';

const QUOTAS: WatchSpec<ResourceQuota> = childWatch(TEAM_QUOTA);
/** A controller that was refused waits for up to this long, and is not told when there is room. */
const LONGEST_BACKOFF_MS = 17 * 60_000;
/** Admission may see a raise later than the worker does, and a refusal then starts the wait again. The first is well within `QuotaActivity`'s wait. */
const RETRY_WAITS_MS = [500, 4500];
/** Pods go one by one, and the quota's status changes with each. */
const GATHER_MS = 100;

/** The retries that are still to be made in a namespace. */
interface Due {
  kinds: readonly Kind[];
  woke: boolean;
  tries: number;
  /** Those that were written in this try. */
  done: Set<string>;
}

const afterRaise = (woke: boolean): Due => ({
  kinds: [...POD_CONTROLLERS, ...(woke ? [CRON_JOB] : [])],
  woke,
  tries: 0,
  done: new Set(),
});

/** Admission goes by the status. The controller manager writes it with a count that no new pod has raced. */
const isEnforced = ({ spec, status }: ResourceQuota): boolean => sameJson(spec?.hard, status?.hard);
const teamOf = ({ metadata }: ResourceQuota): string => metadata.labels?.[Label.team] ?? '';
const lastRaise = (team: TeamSpace | undefined): string | undefined =>
  (team?.status?.loan ?? team?.status?.sleep)?.since;

export function workloadsReconciler(options: InstallOptions): Reconciler<ResourceQuota & StatusObject, never> {
  const due = new Map<string, Due>();
  /** By key, the last raise that a pass found in a team's status. An earlier leader may have stopped right after it. */
  const found = new Map<string, string>();

  function quotaRequests({ object, before, after }: Change<ResourceQuota>): Request[] {
    const key = keyOf(object.metadata);
    if (object.metadata.name !== QUOTA_NAME) return [];
    if (!after) for (const map of [due, found]) map.delete(key);
    if (!after) return [];
    if (isAsleep(after.spec?.hard)) return [{ key, priority: 'bulk', delayMs: GATHER_MS }];
    const rose = (side: 'spec' | 'status'): boolean =>
      keysAbove(after[side]?.hard, before?.[side]?.hard ?? after[side]?.hard).length > 0;
    if (!rose('spec') && !rose('status')) return due.get(key)?.tries === 0 ? [{ key, priority: 'bulk' }] : [];
    due.set(key, afterRaise(isAsleep(before?.spec?.hard) || isAsleep(before?.status?.hard)));
    return [{ key, priority: 'bulk' }];
  }

  function noteEarlierRaise(quota: ResourceQuota, reader: Reader, now: number): void {
    const team = reader.cached(TEAMS, teamOf(quota));
    const [key, since] = [keyOf(quota.metadata), lastRaise(team)];
    if (!since || now - Date.parse(since) > LONGEST_BACKOFF_MS || found.get(key) === since) return;
    found.set(key, since);
    if (!due.has(key)) due.set(key, afterRaise(team?.status?.sleep !== undefined));
  }

  async function plan(quota: Stored<ResourceQuota>, reader: Reader, context: ReconcileContext): Promise<Action[]> {
    const [{ namespace = '', name }, { now, resync, singlePass }] = [quota.metadata, context];
    const asleep = isAsleep(quota.spec?.hard);
    if (name !== QUOTA_NAME) return [];
    if (resync && !asleep) noteEarlierRaise(quota, reader, now);
    const retries = due.get(keyOf(quota.metadata));
    if (!asleep && !retries) return [];
    if (!isEnforced(quota) && !singlePass) return [];
    const first = isEnforced(quota) ? [] : [followSpec(quota)];
    if (!asleep) return retries ? [...first, ...(await planRetries(reader.client, namespace, retries, now))] : [];
    due.delete(keyOf(quota.metadata));
    const isMarked = orThrow(await reader.get(NAMESPACES, namespace))?.metadata.labels?.[Label.asleep] !== undefined;
    return isMarked && options.sleep && quota.status?.used?.pods !== '0'
      ? [...first, ...(await planDeletions(reader.client, namespace))]
      : [];
  }

  return {
    name: 'Workloads',
    watch: QUOTAS,
    handlers: [handler(QUOTAS, quotaRequests), handler(TEAMS), handler(NAMESPACES)],
    concerns: (quota, stores) =>
      isAsleep(quota.spec?.hard) || lastRaise(stores.store(TEAMS)?.get(teamOf(quota))) !== undefined,
    // Many teams sleep and wake in one minute, and a loan must not wait for them.
    isLarge: (quota) => isAsleep(quota.spec?.hard) || due.get(keyOf(quota.metadata))?.woke === true,

    async decide(quota, reader, context) {
      const key = keyOf(quota.metadata);
      const retries = due.get(key);
      const decision = await decideActions(
        `the workloads in ${quota.metadata.namespace}`,
        plan(quota, reader, context),
      );
      return {
        ...decision,
        computeStatus(execution) {
          const update = decision.computeStatus(execution);
          const writes = execution.done.flatMap((action) =>
            action.type === 'store' || action.kind === TEAM_QUOTA ? [] : action,
          );
          const present = due.get(key);
          // The quota may have risen again meanwhile.
          if (update.readiness.error || (retries && retries !== present)) return update;
          for (const { object } of writes) present?.done.add(object.metadata.uid ?? '');
          if (writes.length >= MOST_WRITES) return { ...update, requeueAfterMs: 0 };
          if (!present || (!context.singlePass && !isEnforced(quota))) return update;
          const kinds = POD_CONTROLLERS.filter((kind) => writes.some((action) => action.kind === kind));
          const waitMs = kinds.length > 0 ? RETRY_WAITS_MS[present.tries] : undefined;
          if (waitMs === undefined) due.delete(key);
          else due.set(key, { ...present, kinds, tries: present.tries + 1, done: new Set() });
          return { ...update, requeueAfterMs: waitMs && (context.singlePass ? SHORT_WAIT_MS : waitMs) };
        },
      };
    },
  };
}
