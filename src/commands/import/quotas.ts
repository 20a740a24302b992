/** Carries a namespace's LimitRanges and quotas over. The LimitRanges come first, as they decide which defaults a quota would add. */
import { LIMITS_NAME, QUOTA_NAME } from '../../api/names.js';
import { amountOf, canonicalResources, type ResourceList } from '../../api/resource-list.js';
import type { ContainerResources } from '../../api/spec-fields.js';
import { type TeamSpaceSpec, UNLIMITED } from '../../api/teamspace.js';
import { capsuleOwnerOf, GKE, keeperOf, predecessorOf } from '../../apply/keepers.js';
import { LIMIT_RANGE, type LimitRange, POD, RESOURCE_QUOTA, type ResourceQuota } from '../../kube/builtin.js';
import type { Kind } from '../../kube/kinds.js';
import { nameOf } from '../../kube/objects.js';
import { mergeSpec } from '../../team/model/inherit.js';
import { hardLimits } from '../../team/model/spec.js';
import { useOf } from '../../team/quota/count.js';
import { containerLimits, defaultsConflicts } from '../../team/quota/limit-range.js';
import { isUnscoped, overQuota } from '../../team/quota/usage.js';
import { entry, filterKeys, nonEmpty } from '../../util/json.js';
import { type Draft, itemOf } from './draft.js';
import { Causes } from './notes.js';
import { carryObject, fitsAs } from './objects.js';

/** Kubernetes admits a pod that does not name it, though the quota limits it. */
const STORAGE = 'ephemeral-storage';

export function carryLimits(draft: Draft): void {
  for (const range of draft.unkept(LIMIT_RANGE)) {
    const clashes = defaultsConflicts(range, draft.live(LIMIT_RANGE)).length > 0;
    if (clashes) draft.note(Causes.clash, itemOf(range));
    if (!clashes && fold(draft, range)) draft.superseded.push(range);
    else carryObject(draft, range);
  }
}

/** Only a LimitRange that has nothing but containers' defaults becomes `containerDefaults`. */
function fold(draft: Draft, { spec }: LimitRange): boolean {
  let { requests, limits }: ContainerResources = draft.spec.containerDefaults ?? {};
  for (const item of spec?.limits ?? []) {
    if (item.type !== 'Container' || nonEmpty({ ...item.min, ...item.max, ...item.maxLimitRequestRatio })) return false;
    requests = nonEmpty({ ...requests, ...item.defaultRequest });
    limits = nonEmpty({ ...limits, ...item.default });
  }
  return !draft.take({ containerDefaults: nonEmpty({ requests, limits }) });
}

function lowestLimits(quotas: readonly ResourceQuota[]): ResourceList {
  const lowest: ResourceList = {};
  for (const hard of quotas.map(({ spec }) => canonicalResources(spec?.hard)))
    for (const [key, limit] of Object.entries(hard))
      if (entry(lowest, key) === undefined || amountOf(hard, key) < amountOf(lowest, key)) lowest[key] = limit;
  return lowest;
}

function podLimit(quotas: readonly ResourceQuota[]): number | undefined {
  const hard = lowestLimits(quotas.filter(isUnscoped));
  const limits = ['pods', 'count/pods'].flatMap((key) => (key in hard ? Number(amountOf(hard, key) / 1000n) : []));
  return limits.length > 0 ? Math.min(...limits) : undefined;
}

/** The `--max-pods` that it takes to lower no limit, and to block no rollout where there is no limit. */
export function podsNeeded(draft: Draft): { pods: number; why: string } {
  // GKE's quota protects the control plane, and says nothing of the team.
  const limit = podLimit(draft.live(RESOURCE_QUOTA).filter((quota) => keeperOf(quota) !== GKE));
  if (limit !== undefined) return { pods: limit, why: `its quota allows ${limit} pods` };
  const running = draft.live(POD).length;
  return { pods: running < draft.options.maxPods ? 0 : 2 * running, why: `it runs ${running} pods` };
}

export function carryQuotas(draft: Draft): void {
  const quotas = draft.unkept(RESOURCE_QUOTA);
  const { maxPods } = draft.options;
  const limit = podLimit(quotas);
  draft.spec.pods = Math.min(Math.max(limit ?? maxPods, 1), maxPods);
  if (limit === undefined) draft.note(Causes.podCap, `${maxPods} pods`);

  const before = defaultsOf(draft.spec);
  const added = (spec: TeamSpaceSpec): string[] => defaultsOf(spec).filter((one) => !before.includes(one));
  const othersGiveDefaults = draft
    .live(LIMIT_RANGE)
    .some((range) => !draft.superseded.includes(range) && !draft.adopted.includes(range));
  const folded: ResourceQuota[] = [];
  for (const live of quotas) {
    notePredecessor(draft, live);
    const { quota, whole } = sayablePart(draft, live);
    if (!nonEmpty(quota.spec?.hard) && quota !== live) continue;
    const fields = amountFields([...folded, quota]);
    const defaults = added({ ...draft.spec, ...fields });
    // The worker derives defaults from its own quota alone. A derived limit can kill a container, and any can clash.
    const harms = defaults.some((one) => othersGiveDefaults || one.startsWith('limits.')) && fitsAs(draft, quota);
    // Unlike one on CPU or memory, this limit would reach pods that run today, so it is worth a new name to avoid.
    const evicts = defaults.some((one) => one.startsWith(`limits.${STORAGE}`)) && fitsAs(draft, quota, 'any');
    if (isUnscoped(quota) && podLimit([quota]) !== 0 && !harms && !evicts && !draft.take(fields)) {
      folded.push(quota);
      if (whole) draft.superseded.push(live);
    } else carryObject(draft, live, { body: { spec: quota.spec }, beside: !whole });
  }
  for (const ofStorage of [false, true]) {
    const defaults = added(draft.spec).filter((one) => one.includes(STORAGE) === ofStorage);
    if (defaults.length > 0) draft.note(ofStorage ? Causes.storageDefaults : Causes.defaults, defaults.join(' and '));
  }
  noteUse(draft);
}

function notePredecessor(draft: Draft, quota: ResourceQuota): void {
  const predecessor = predecessorOf(quota);
  // What a namespace has claimed from a pool is its own.
  if (predecessor && capsuleOwnerOf(quota)?.kind !== 'ResourcePool') draft.note(Causes.sharedQuota, itemOf(quota));
  if (predecessor === 'HNC') draft.note(Causes.hierarchicalQuota, itemOf(quota));
}

/** Without the keys that a TeamSpace cannot say, which are noted. It is `whole` if none of those limits anything. */
function sayablePart(draft: Draft, live: ResourceQuota): { quota: ResourceQuota; whole: boolean } {
  const only = (wanted: (key: string) => boolean): ResourceQuota => ({
    ...live,
    spec: { ...live.spec, hard: filterKeys(live.spec?.hard, wanted) },
  });
  if (!draft.refusalOf(amountFields([live]))) return { quota: live, whole: true };
  let whole = true;
  const quota = only((key) => {
    const refusal = draft.refusalOf(amountFields([only((other) => other === key)]));
    if (refusal?.includes('Kubernetes ignores')) draft.note(Causes.ignoredKey, `${key} of ${itemOf(live)}`);
    else if (refusal) {
      draft.note(Causes.refused, `${key} of ${itemOf(live)} (${refusal})`);
      whole = false;
    }
    return !refusal;
  });
  return { quota, whole };
}

function amountFields(quotas: readonly ResourceQuota[]): Partial<TeamSpaceSpec> {
  const { 'requests.cpu': cpu = UNLIMITED, 'requests.memory': memory, ...others } = lowestLimits(quotas);
  return { cpu, memory, quota: nonEmpty(filterKeys(others, (key) => key !== 'pods')) };
}

/** Such as `requests.cpu 100m`. */
function defaultsOf(spec: TeamSpaceSpec): string[] {
  const { default: limits = {}, defaultRequest: requests = {} } = containerLimits(mergeSpec(spec));
  return Object.entries({ limits, requests }).flatMap(([side, amounts]) =>
    Object.entries(amounts).map(([resource, amount]) => `${side}.${resource} ${amount}`),
  );
}

function noteUse(draft: Draft): void {
  const general = draft.live(RESOURCE_QUOTA).filter(isUnscoped);
  const hard = lowestLimits(general);
  const counted: [string, Kind, string][] = [
    ['resourcequotas', RESOURCE_QUOTA, QUOTA_NAME],
    ['count/resourcequotas', RESOURCE_QUOTA, QUOTA_NAME],
    ['count/limitranges', LIMIT_RANGE, LIMITS_NAME],
  ];
  for (const [key, kind, ours] of counted) {
    const others = draft.live(kind).filter((object) => nameOf(object) !== ours).length;
    if (key in hard && amountOf(hard, key) <= BigInt(others) * 1000n) draft.note(Causes.noRoom, key);
  }
  const over = overQuota(hardLimits(mergeSpec(draft.spec)), {
    ...useOf(draft.live(POD), ['pods', 'requests.cpu', 'requests.memory']),
    ...canonicalResources(Object.assign({}, ...general.map(({ status }) => status?.used)) as ResourceList),
  });
  if (over.length > 0) draft.note(Causes.overQuota, over.join(' and '));
}
