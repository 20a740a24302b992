/**
 * Finds out whether use has really fallen since a quota was lowered. After a change of the spec, the quota controller
 * counts again from its own cache, and its count can stay too low until the next time.
 */
import { type Amounts, keysAbove, largestOf } from '../../api/amounts.js';
import { QUOTA_NAME } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { View } from '../../apply/view.js';
import { RESOURCE_QUOTA, type ResourceQuota } from '../../kube/builtin.js';
import { attempt, ifPresent } from '../../kube/read.js';
import type { Clock } from '../../support/clock.js';
import { entry } from '../../support/json.js';
import { targetNamespace } from './ownership.js';
import { countUse, isCountedFromPods } from './pod-use.js';
import { countVolumeUse, isCountedFromVolumes } from './volume-use.js';

/** By then the controller's cache has what was admitted before the quota was lowered. */
export const SETTLE_MS = 2000;
/** It counts everything again every five minutes. */
const FULL_RECOUNT_MS = 330_000;

/** The keys on which Kubernetes counts less than the team is charged for. */
export function keysToConfirm(inUse: Amounts | undefined, quota: ResourceQuota | undefined): string[] {
  return keysAbove(inUse, quota?.status?.used).filter((key) => entry(quota?.status?.used, key) !== undefined);
}

/** A key that cannot be confirmed is left out, and stays charged. */
export async function confirmUse(
  team: TeamSpace,
  cached: ResourceQuota | undefined,
  view: View,
  { now }: Clock,
): Promise<Amounts | undefined> {
  const { inUse, loweredAt = '' } = team.status?.share ?? {};
  const settledAt = (Date.parse(loweredAt) || 0) + SETTLE_MS;
  if (now < settledAt || keysToConfirm(inUse, cached).length === 0) return undefined;
  const namespace = targetNamespace(team);
  const quota = ifPresent(await attempt(view.client.get(RESOURCE_QUOTA, QUOTA_NAME, namespace)));
  const keys = keysToConfirm(inUse, quota);
  const reads = await Promise.all([
    attempt(countUse(view.client, namespace, keys.filter(isCountedFromPods))),
    attempt(countVolumeUse(view.client, namespace, keys.filter(isCountedFromVolumes))),
  ]);
  const counted = Object.assign({}, ...reads.map(ifPresent)) as Amounts;
  // Nothing tells the controller's write of the status from admission's: on k3s they even have one manager's name.
  const isCertain = (key: string): boolean => entry(counted, key) !== undefined || now > settledAt + FULL_RECOUNT_MS;
  return largestOf([counted, quota?.status?.used], keys.filter(isCertain));
}
