/** Whether what is wanted fits in the quotas as they are now. A refusal only adds what cannot be worked out. It is pure. */
import { QUOTA_NAME } from '../../api/names.js';
import { amountOf, keysAbove, largestOf, type ResourceList, resourcesFor, sumOf } from '../../api/resource-list.js';
import { WEBAPP } from '../../api/webapp.js';
import { ownersOfKind } from '../../apply/actions.js';
import { ratio, readable } from '../../cli/amounts.js';
import type { TeamDescription } from '../../inspect/describe.js';
import { LIMIT_RANGE, POD, type ResourceQuota, SERVICE, VOLUME_CLAIM } from '../../kube/builtin.js';
import { groupOf, isKind, usualPlural } from '../../kube/kinds.js';
import { type KubeObject, nameOf } from '../../kube/objects.js';
import { isCountedFromPods, isCountedFromVolumes, useOf, volumeUseOf } from '../../team/quota/count.js';
import { aboveDefault, quotaRefusal, withDefaultResources } from '../../team/quota/demand.js';
import { defaultsOf } from '../../team/quota/limit-range.js';
import { awakeLimits, isAsleep } from '../../team/quota/raises.js';
import { isUnscoped } from '../../team/quota/usage.js';
import { nonEmpty } from '../../util/json.js';
import { shellWord } from '../../util/shell.js';
import { some, truncate } from '../../util/text.js';
import { askPlatform, type Cause, change, changeTemplate, type Remedy, retryCommand, titleOf } from './cause.js';
import { loanNote } from './team.js';
import { changedAt, type Contents, type Refusal, type Want } from './wants.js';

function defaultsIn({ limitRanges }: Contents): ReturnType<typeof defaultsOf> {
  return defaultsOf({
    ...LIMIT_RANGE,
    metadata: { name: '' },
    spec: { limits: limitRanges.flatMap(({ spec }) => spec?.limits ?? []) },
  });
}

export function limitCauses({ owner, pod }: Want, contents: Contents): Cause[] {
  const defaults = defaultsIn(contents);
  const lists = (['initContainers', 'containers'] as const).map((field) => {
    const each = (pod?.spec?.[field] ?? []).map((one) => ({
      name: one.name,
      resources: { limits: aboveDefault(one, defaults) },
    }));
    return [field, nonEmpty(each.filter(({ resources }) => nonEmpty(resources.limits)))] as const;
  });
  const figures = lists
    .flatMap(([, list = []]) => list)
    .flatMap(({ name, resources }) =>
      Object.entries(resources.limits).map(
        ([key, amount]) => `${name} requests ${amount} of ${key}, and the default limit is ${defaults.limits[key]}`,
      ),
    );
  if (figures.length === 0) return [];
  const message = `A container with no limit gets the default, which may not be below its request: ${figures.join('; ')}.`;
  const remedies = [changeTemplate(owner, { spec: Object.fromEntries(lists) }, 'Give it a limit of its own.')];
  return [{ reason: 'DefaultLimit', objects: [titleOf(owner)], message, remedies }];
}

type Counted = Want['others'][number];
const resourceOf = (object: Counted): string =>
  [object.plural ?? usualPlural(object.kind), groupOf(object)].filter(Boolean).join('.');

function needOf(object: Counted, key: string): string | undefined {
  if (key === `count/${resourceOf(object)}` || key === resourceOf(object)) return '1';
  if (isKind(object, POD) && isCountedFromPods(key)) return useOf([object], [key])[key];
  if (isKind(object, VOLUME_CLAIM) && isCountedFromVolumes(key)) return volumeUseOf(object, [key])[key];
  if (!isKind(object, SERVICE)) return undefined;
  const { type = '', ports = [] } = (object.spec ?? {}) as { type?: string; ports?: unknown[] };
  if (key === 'services.loadbalancers') return type === 'LoadBalancer' ? '1' : undefined;
  return key === 'services.nodeports' && ['LoadBalancer', 'NodePort'].includes(type) ? String(ports.length) : undefined;
}

/** What one such object takes of the quota. Only a refusal tells of a sidecar, a default class or a quota's scope. */
function unitOf(object: Counted, quota: ResourceQuota, refusal: Refusal | undefined): ResourceList {
  const keys = Object.keys(quota.spec?.hard ?? {});
  const said = quotaRefusal(refusal?.message ?? '');
  const told = said?.resource === resourceOf(object) && said.quota === quota.metadata.name ? said.requested : {};
  return largestOf([isUnscoped(quota) ? resourcesFor(keys, (key) => needOf(object, key)) : {}, told], keys);
}

export function quotaCauses(wants: readonly Want[], contents: Contents, team: TeamDescription): Cause[] {
  const defaults = defaultsIn(contents);
  const defaultsChanged = Math.max(0, ...contents.limitRanges.map((range) => changedAt(range)));
  return contents.quotas.flatMap((quota): Cause[] => {
    const isOurs = quota.metadata.name === QUOTA_NAME;
    const [hard, used] = [(isOurs ? awakeLimits(quota) : quota.spec?.hard) ?? {}, quota.status?.used];
    const keys = Object.keys(hard);
    const times = (list: ResourceList, count: number): ResourceList =>
      resourcesFor(keys, (key) => amountOf(list, key) * BigInt(count));
    const needs = wants.map((want) => {
      const refusal = want.refusal && want.refusal.at >= defaultsChanged ? want.refusal : undefined;
      const pod = want.pod ? unitOf(withDefaultResources(want.pod, defaults), quota, refusal) : {};
      const others = want.others.map((other) => unitOf(other, quota, refusal));
      const forPods = (count: number): ResourceList => sumOf([times(pod, count), ...others], keys);
      return { want, pod, now: forPods(want.missing), atMost: forPods(Math.max(want.missing, want.remaining ?? 0)) };
    });
    const over = (lists: ResourceList[]): string[] =>
      keysAbove(sumOf([used, ...lists], keys), hard).filter((key) => amountOf(sumOf(lists, keys), key) > 0n);
    const short = over(needs.map(({ now }) => now));
    const blocked = needs.filter(({ now }) => short.some((key) => amountOf(now, key) > 0n));
    if (blocked.length === 0) return [];

    const figures = short.map((key) => {
      const more = sumOf(
        blocked.map(({ now }) => now),
        [key],
      )[key];
      return `${key} has ${readable(key, used?.[key] ?? '0')} of ${readable(key, hard[key])} in use, and ${readable(key, more)} more is needed`;
    });
    const all = blocked.map(({ atMost }) => atMost);
    const enough = sumOf([used, ...all], over(all));
    const owners = blocked.map(({ want }) => want.owner);
    const surging = blocked.filter(({ want: { rollout }, pod }) => {
      const own = resourcesFor(
        keys,
        (key) => sumOf(rollout?.pods.map((one) => ({ [key]: needOf(one, key) ?? '0' })) ?? [], [key])[key],
      );
      const inPlace = resourcesFor(
        short,
        (key) => amountOf(used, key) - amountOf(own, key) + amountOf(pod, key) * BigInt(rollout?.replicas ?? 0),
      );
      return rollout && keysAbove(inPlace, hard).length === 0;
    });
    const isSurge = surging.length === blocked.length;
    const lead = isSurge ? 'A rollout starts a new pod before it stops an old one, and ' : '';
    const loan = isOurs ? loanNote(team, enough) : undefined;
    // What it may borrow is asked for only once it is awake.
    if (loan && !loan.remedy && isAsleep(quota.spec?.hard)) return [];
    const message = `${lead}ResourceQuota ${quota.metadata.name} has no room: ${figures.join('; ')}.${unbound(short, contents)}${loan ? ` ${loan.text}` : ''}`;
    const stopFirst = { spec: { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } } };
    const remedies = [
      ...raises(quota, enough, owners, team.claim ? undefined : team.name),
      ...(loan?.remedy ? [loan.remedy] : []),
      ...surging
        .filter(({ want }) => ownersOfKind(want.owner, WEBAPP).length === 0)
        .map(({ want }) => change(want.owner, stopFirst, 'Stop an old pod first.')),
    ];
    return [{ reason: isSurge ? 'Surge' : loan ? 'Loan' : 'Quota', objects: owners.map(titleOf), message, remedies }];
  });
}

/** They count like any other, and may be left over. */
function unbound(keys: readonly string[], { volumes }: Contents): string {
  const pending = volumes
    .filter(({ status }) => (status as { phase?: string } | undefined)?.phase !== 'Bound')
    .map(nameOf);
  return pending.length > 0 && keys.some(isCountedFromVolumes)
    ? ` Volumes count while they are unbound, as these are: ${some(pending)}.`
    : '';
}

/** `team` is unset for a claimed namespace. */
function raises(
  { metadata: { name, namespace } }: ResourceQuota,
  enough: ResourceList,
  owners: KubeObject[],
  team: string | undefined,
): Remedy[] {
  const retries = owners.filter(({ metadata }) => metadata.uid).map(retryCommand);
  const amounts = Object.entries(enough).map(([key, amount]) => `${key}=${amount}`);
  if (name !== QUOTA_NAME) {
    const text = `No request raises ResourceQuota ${name}. Have whoever declares it raise it to ${amounts.join(', ')}${retries.length > 0 ? ', and then run:' : '.'}`;
    return [{ text, commands: nonEmpty(retries) }];
  }
  const reason = shellWord(truncate(`Room for ${owners.map(titleOf).join(', ')}`, 200));
  const flags = amounts.map((one) => `--quota ${shellWord(one)}`).join(' ');
  const request = `teamspace request -n ${namespace} --for 12h --reason ${reason} ${flags} --wait`;
  const { pods, 'requests.cpu': cpu, 'requests.memory': memory, ...quota } = enough;
  return [
    { text: 'Ask for more for a time:', commands: [request] },
    team === undefined
      ? { text: `To keep it, run "teamspace claim" again, with ${flags}.` }
      : askPlatform(team, { pods: pods && Number(pods), cpu, memory, quota: nonEmpty(quota) }, 'To keep it, ask'),
  ];
}

/** An object that is refused at once leaves no trace, so these are worth knowing. */
export function usedUp({ quotas }: Contents): string[] {
  return quotas.flatMap(({ spec, status }) =>
    Object.keys(spec?.hard ?? {})
      .filter((key) => amountOf(status?.used, key) >= amountOf(spec?.hard, key))
      .map((key) => `${key} ${ratio(key, status?.used, spec?.hard)}`),
  );
}
