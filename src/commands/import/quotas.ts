/** Carries a namespace's quotas over. Its LimitRanges come first, as they decide which defaults a quota would add. */
import { amountOf, type Amounts, canonicalAmounts } from '../../api/amounts.js';
import { LIMITS_NAME, QUOTA_NAME } from '../../api/names.js';
import { type TeamSpaceSpec, UNLIMITED } from '../../api/teamspace.js';
import { containerLimits } from '../../controllers/teamspace/limits.js';
import { useOf } from '../../controllers/teamspace/pod-use.js';
import { hardLimits, mergeSettings } from '../../controllers/teamspace/settings.js';
import { isUnscoped, overQuota } from '../../controllers/teamspace/usage.js';
import type { ResourceQuota } from '../../kube/builtin.js';
import type { KubeObject } from '../../kube/objects.js';
import { entry, filterKeys, nonEmpty } from '../../support/json.js';
import { type Draft, nameOf, type NamespaceContents } from './draft.js';
import { capsuleOwnerOf, GKE, keeperOf, predecessorOf } from './keepers.js';
import { Causes } from './notes.js';
import { carryObject, fitsAs } from './objects.js';

/** Kubernetes admits a pod that does not name it, though the quota limits it. */
const STORAGE = 'ephemeral-storage';

function lowestLimits(quotas: readonly ResourceQuota[]): Amounts {
  const lowest: Amounts = {};
  for (const hard of quotas.map(({ spec }) => canonicalAmounts(spec?.hard)))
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
export function podsNeeded({ quotas, pods }: NamespaceContents, maxPods: number): { pods: number; why: string } {
  // GKE's quota protects the control plane, and says nothing of the team.
  const limit = podLimit(quotas.filter((quota) => keeperOf(quota) !== GKE));
  if (limit !== undefined) return { pods: limit, why: `its quota allows ${limit} pods` };
  return { pods: pods.length < maxPods ? 0 : 2 * pods.length, why: `it runs ${pods.length} pods` };
}

export function carryQuotas(draft: Draft, contents: NamespaceContents): void {
  const quotas = draft.unkept(contents.quotas);
  const { maxPods } = draft.options;
  const limit = podLimit(quotas);
  draft.spec.pods = Math.min(Math.max(limit ?? maxPods, 1), maxPods);
  if (limit === undefined) draft.note(Causes.podCap, `${maxPods} pods`);

  const before = defaultsOf(draft.spec);
  const added = (spec: TeamSpaceSpec): string[] => defaultsOf(spec).filter((one) => !before.includes(one));
  const othersGiveDefaults = contents.limitRanges.some(
    (range) => !draft.superseded.includes(range) && !draft.adopted.includes(range),
  );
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
    } else carryObject(draft, live, contents.quotas, { body: { spec: quota.spec }, beside: !whole });
  }
  for (const ofStorage of [false, true]) {
    const defaults = added(draft.spec).filter((one) => one.includes(STORAGE) === ofStorage);
    if (defaults.length > 0) draft.note(ofStorage ? Causes.storageDefaults : Causes.defaults, defaults.join(' and '));
  }
  noteUse(draft, contents);
}

function notePredecessor(draft: Draft, quota: ResourceQuota): void {
  const predecessor = predecessorOf(quota);
  // What a namespace has claimed from a pool is its own.
  if (predecessor && capsuleOwnerOf(quota)?.kind !== 'ResourcePool') draft.note(Causes.sharedQuota, nameOf(quota));
  if (predecessor === 'HNC') draft.note(Causes.hierarchicalQuota, nameOf(quota));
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
    if (refusal?.includes('Kubernetes ignores')) draft.note(Causes.ignoredKey, `${key} of ${nameOf(live)}`);
    else if (refusal) {
      draft.note(Causes.refused, `${key} of ${nameOf(live)} (${refusal})`);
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
  const { default: limits = {}, defaultRequest: requests = {} } = containerLimits(mergeSettings(spec));
  return Object.entries({ limits, requests }).flatMap(([side, amounts]) =>
    Object.entries(amounts).map(([resource, amount]) => `${side}.${resource} ${amount}`),
  );
}

function noteUse(draft: Draft, { quotas, limitRanges, pods }: NamespaceContents): void {
  const general = quotas.filter(isUnscoped);
  const hard = lowestLimits(general);
  const counted: [string, KubeObject[], string][] = [
    ['resourcequotas', quotas, QUOTA_NAME],
    ['count/resourcequotas', quotas, QUOTA_NAME],
    ['count/limitranges', limitRanges, LIMITS_NAME],
  ];
  for (const [key, objects, ours] of counted) {
    const others = objects.filter(({ metadata }) => metadata.name !== ours).length;
    if (key in hard && amountOf(hard, key) <= BigInt(others) * 1000n) draft.note(Causes.noRoom, key);
  }
  const over = overQuota(hardLimits(mergeSettings(draft.spec)), {
    ...useOf(pods, ['pods', 'requests.cpu', 'requests.memory']),
    ...canonicalAmounts(Object.assign({}, ...general.map(({ status }) => status?.used)) as Amounts),
  });
  if (over.length > 0) draft.note(Causes.overQuota, over.join(' and '));
}
