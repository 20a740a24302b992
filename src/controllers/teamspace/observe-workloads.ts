/** Reads what sleep and loans depend on. Workloads are in no cache, so they are listed only when the answer turns on them. */
import { largestOf } from '../../api/resource-list.js';
import type { WaitingPods } from '../../api/teamspace.js';
import { Reader } from '../../apply/reader.js';
import { type Refusal, REFUSALS, wakeReader } from '../../informers/overlays.js';
import { NAMESPACE, POD_CONTROLLERS } from '../../kube/builtin.js';
import { KubeClient } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { isDeleting } from '../../kube/objects.js';
import { attempt, known } from '../../kube/read.js';
import type { OverlayContext } from '../../team/model/overlay.js';
import { type EffectiveSpec, hardLimits, lastApplied, targetNamespace } from '../../team/model/spec.js';
import type { Observed } from '../../team/observed.js';
import { creatablePods, nextPodUse, type Workload } from '../../team/quota/demand.js';
import { containerLimits } from '../../team/quota/limit-range.js';
import { resolve } from '../../team/resolve.js';
import { describeViolation, ruleChecker } from '../../team/rules/evaluate.js';
import { ruleMarks } from '../../team/rules/marks.js';
import { SLEEPING_KINDS } from '../../team/sleep/overlay.js';
import { groupBy, uniqueBy } from '../../util/json.js';
import { truncate } from '../../util/text.js';

/** How long a refusal counts by itself, where it is of no workload that is known here. */
const REFUSAL_COUNTS_MS = 60_000;
/** A controller that is still refused sends its Event again within this time. */
const REPEATED_WITHIN_MS = 22 * 60_000;
/** They go into the status. */
const MOST_SIZES = 16;
const MOST_TEMPLATES = 10;

export async function observeWorkloads(
  observed: Observed,
  reader: Reader,
  readWakes: ReturnType<typeof wakeReader>,
  context: OverlayContext,
): Promise<void> {
  const { team, classDefaults, target } = observed;
  const [layers, namespace] = [[team.spec, classDefaults, lastApplied(team)], targetNamespace(team)];
  if (!layers.some((layer) => layer?.sleep ?? layer?.burst)) return;
  // A namespace that is yet to be made has nothing in it.
  if (target?.state !== 'present') return void (observed.brokenTemplates = known([]));
  if (layers.some((layer) => layer?.sleep)) observed.wakes = await readWakes(namespace, reader);
  // A revocation waits for no list.
  if (context.urgentOnly) return;
  const newestFirst = reader.cachedByIndex(REFUSALS, namespace).sort((a, b) => timeOf(b) - timeOf(a));
  const refusals = uniqueBy(newestFirst, ({ involvedObject }) => involvedObject?.uid ?? '');
  observed.refused = refusals.map(({ requested = {} }) => requested);

  const { effective, overlays } = resolve(observed, context);
  if (effective && overlays.needs.includes('waiting'))
    observed.waiting = await attempt(readWaiting(reader.client, namespace, effective, refusals, context.now));
  if (effective && overlays.needs.includes('brokenTemplates'))
    observed.brokenTemplates = await attempt(readBrokenTemplates(reader.client, namespace, effective));
}

const timeOf = ({ lastTimestamp }: Refusal): number => Date.parse(lastTimestamp ?? '') || 0;

/** Only a refusal tells of a sidecar, of a StatefulSet's volumes, or of another kind of controller. */
async function readWaiting(
  client: KubeClient,
  namespace: string,
  effective: EffectiveSpec,
  refusals: readonly Refusal[],
  now: number,
): Promise<WaitingPods[]> {
  const [keys, defaults] = [Object.keys(hardLimits(effective)), containerLimits(effective)];
  const unexplained = new Map(refusals.map((refusal) => [refusal.involvedObject?.uid, refusal]));
  const waitingIn = (workload: Workload): WaitingPods | undefined => {
    const [count, refusal] = [creatablePods(workload), unexplained.get(workload.metadata.uid)];
    unexplained.delete(workload.metadata.uid);
    // Room would not help it, and its loan would be taken from others again and again.
    if (refusal && !refusal.requested && now - timeOf(refusal) < REPEATED_WITHIN_MS) return undefined;
    return count > 0
      ? { count, each: largestOf([nextPodUse(workload, defaults, keys), refusal?.requested], keys) }
      : undefined;
  };
  const lists = await Promise.all(
    POD_CONTROLLERS.map((kind) => client.snapshot(kind as Kind<Workload>, { namespace }, waitingIn)),
  );
  const others = [...unexplained.values()].filter(
    (refusal) => refusal.requested && Math.abs(now - timeOf(refusal)) < REFUSAL_COUNTS_MS,
  );
  const all = [
    ...lists.flatMap(({ items }) => items),
    ...others.map(({ requested }) => ({ count: 1, each: largestOf([requested], keys) })),
  ];
  return [...groupBy(all, ({ each }) => JSON.stringify(each)).values()]
    .slice(0, MOST_SIZES)
    .map((same) => ({ count: same.reduce((sum, { count }) => sum + count, 0), each: same[0].each }));
}

/** By the rules that are about to be in force. An older ReplicaSet of a rollout counts too, as long as it has pods. */
async function readBrokenTemplates(client: KubeClient, namespace: string, effective: EffectiveSpec): Promise<string[]> {
  const check = ruleChecker({ ...NAMESPACE, metadata: { name: namespace, ...ruleMarks(effective) } });
  const describe = (workload: Workload): string | undefined => {
    const [violation] = workload.spec?.replicas === 0 || isDeleting(workload) ? [] : check(workload);
    return violation && truncate(`${workload.kind} ${workload.metadata.name} has ${describeViolation(violation)}`, 256);
  };
  const lists = await Promise.all(
    SLEEPING_KINDS.map((kind) => client.snapshot(kind as Kind<Workload>, { namespace }, describe)),
  );
  return lists.flatMap(({ items }) => items).slice(0, MOST_TEMPLATES);
}
