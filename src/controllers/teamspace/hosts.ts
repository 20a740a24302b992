/** Finds the namespaces whose hosts may overlap a team's, and the teams that a change of hosts concerns. */
import { Label } from '../../api/names.js';
import type { Reader } from '../../apply/reader.js';
import type { ReconcileContext } from '../../apply/reconcile.js';
import type { Change, Request, Stores } from '../../apply/watch.js';
import { NAMESPACES, teamsIn, WITH_HOST_CONFLICT } from '../../informers/watches.js';
import type { Namespace } from '../../kube/builtin.js';
import { type KubeObject, nameOf } from '../../kube/objects.js';
import { known, type Read } from '../../kube/read.js';
import { RECONCILE_DEADLINE_MS } from '../../runtime/controller.js';
import type { TeamInputs } from '../../team/model/inputs.js';
import type { Observed } from '../../team/observed.js';
import { planTeam, type TeamPlan } from '../../team/plan.js';
import { gainsHosts, heldHostKeys, rivalHostKeys, wantedHostKeys } from '../../team/rules/hosts.js';

/** Unset for a team that has no hosts. */
export async function readHostHolders(inputs: TeamInputs, reader: Reader): Promise<Read<KubeObject[]> | undefined> {
  const keys = wantedHostKeys(inputs);
  return keys.length > 0 ? reader.byIndex(NAMESPACES, keys, { labelSelector: Label.rules }) : undefined;
}

/** Those that wait for a host which is let go, and those that hold one which another has got too. */
export function hostRequests({ before, after }: Change<Namespace>, stores: Stores): Request[] {
  const [was = {}, is = {}] = [before?.metadata, after?.metadata];
  const waiting = gainsHosts(was, is) ? teamsIn(stores, WITH_HOST_CONFLICT).map(nameOf) : [];
  const rivals = (gainsHosts(is, was) ? rivalHostKeys(is) : [])
    .flatMap((key) => stores.store(NAMESPACES)?.byIndex(key) ?? [])
    .flatMap(({ metadata }) => (metadata.name === after?.metadata.name ? [] : (metadata.labels?.[Label.team] ?? [])));
  return [...new Set([...waiting, ...rivals])].map((key) => ({ key, priority: 'bulk' }));
}

/**
 * Teams are reconciled side by side, and two of them would each find a host free. So one that is about to be marked counts
 * as held for as long as a reconcile can take. After a change of leader, the marks alone settle it.
 */
export class HostReservations {
  /** By team, in order of time. */
  private readonly reserved = new Map<string, { namespace: KubeObject; keys: string[]; until: number }>();

  /** Nothing may be awaited between the look at the reservations and the plan's own. */
  plan(observed: Observed, context: ReconcileContext): TeamPlan {
    for (const [team, { until }] of this.reserved) {
      if (until > performance.now()) break;
      this.reserved.delete(team);
    }
    const { hostHolders, team } = observed;
    if (hostHolders?.state === 'present') {
      const wanted = new Set(wantedHostKeys(observed));
      const rivals = [...this.reserved.values()].filter(({ keys }) => keys.some((key) => wanted.has(key)));
      observed.hostHolders = known([...hostHolders.value, ...rivals.map(({ namespace }) => namespace)]);
    }
    const plan = planTeam(observed, context);

    const [{ desired, live } = {}, earlier] = [plan.compared?.namespace, this.reserved.get(nameOf(team))];
    if (desired && gainsHosts(desired.metadata, live?.metadata)) {
      const until = performance.now() + RECONCILE_DEADLINE_MS;
      this.reserved.delete(nameOf(team));
      this.reserved.set(nameOf(team), { namespace: desired, keys: heldHostKeys(desired.metadata), until });
    } else if (
      earlier &&
      (desired ? gainsHosts(earlier.namespace.metadata, desired.metadata) : plan.resolved.mode === 'finalize')
    )
      this.reserved.delete(nameOf(team));
    return plan;
  }
}
