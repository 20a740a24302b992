import { CLAIM_SEPARATOR } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { soonest } from '../../apply/status.js';
import type { Stores } from '../../apply/watch.js';
import type { Archive } from '../../archive/archive.js';
import type { ArchiveRecord } from '../../archive/record.js';
import { CLASSES, TEAMS } from '../../informers/watches.js';
import { SECRET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KindOptions } from '../../team/objects/kinds.js';
import { isPruned } from '../../team/objects/plan.js';
import { computeTeamStatus } from '../../team/status.js';
import { sameJson } from '../../util/json.js';
import { teamHandlers } from './handlers.js';
import { HostReservations } from './hosts.js';
import { observe, teamSetup } from './observe.js';
import { PollSchedule, UsagePace } from './pacing.js';

/** Each object is a request of its own, one after the other. */
const MANY_OBJECTS = 20;

function hasManyObjects({ spec }: TeamSpace, stores: Stores): boolean {
  const parent = stores.store(TEAMS)?.get(spec?.parent ?? '')?.spec;
  const defaults = stores.store(CLASSES)?.get(spec?.className ?? parent?.className ?? '')?.spec?.defaults;
  const lists = [spec, parent, defaults].flatMap((layer) => [layer?.objects, layer?.copies]);
  return lists.reduce((count, list) => count + (list?.length ?? 0), 0) > MANY_OBJECTS;
}

export function teamReconciler(archive: Archive, options: KindOptions): Reconciler<TeamSpace, ArchiveRecord> {
  const setup = teamSetup(options);
  const [pace, polls, hosts] = [new UsagePace(), new PollSchedule(), new HostReservations()];
  return {
    watch: TEAMS,
    // A team can cause work for the TeamSpaces of its claims, which must not hold up its own.
    tenancy: { of: (name) => name.slice(0, name.lastIndexOf(CLAIM_SEPARATOR) + 1) || name, running: 8 },
    handlers: teamHandlers(setup),
    isLarge: hasManyObjects,
    store: (record, client) => archive.store(record, client),

    async decide(team, reader, context) {
      let observed = await observe(team, reader, setup, context);
      let plan = hosts.plan(observed, context);
      // An object that moves between a team and its class must not be deleted because one watch is behind the other.
      if ((observed.teamClass ?? observed.parent) && plan.objects?.some(isPruned)) {
        observed = await observe(team, reader, setup, context, reader.live);
        plan = hosts.plan(observed, context);
      }
      const usageDueInMs = pace.dueInMs(team.metadata.uid);
      return {
        plan,
        deadline: plan.resolved.expiry?.deadline,
        computeStatus(execution) {
          const update = computeTeamStatus(observed, plan, execution, context, usageDueInMs);
          const unwatched = plan.objects?.some(({ manifest }) => isKind(manifest, SECRET));
          const pollInMs = unwatched && polls.nextInMs(team.metadata.uid);
          return { ...update, requeueAfterMs: soonest(update.requeueAfterMs, pollInMs) };
        },
      };
    },

    onStatusWritten(before, after) {
      const use = ({ status }: TeamSpace): unknown => [status?.used, status?.budget?.used];
      if (!sameJson(use(before), use(after))) pace.written(after.metadata.uid);
    },
  };
}
