/** A loan stays as it is while pods are being admitted, as Kubernetes would count too few of them. */
import { expect, test } from '@jest/globals';
import { DEFAULT_OPTIONS } from '../../../../src/api/installation.js';
import { teamHandlers } from '../../../../src/controllers/teamspace/handlers.js';
import { teamSetup } from '../../../../src/controllers/teamspace/observe.js';
import { QuotaActivity } from '../../../../src/controllers/teamspace/pacing.js';
import { childWatch } from '../../../../src/informers/objects.js';
import { LOAN_OVERLAYS } from '../../../../src/team/budget/loan.js';
import { TEAM_QUOTA } from '../../../../src/team/model/children.js';
import { core, team } from '../../../support/objects.js';

const pods = (count) => ({ pods: String(count) });
const quota = (spec, enforced, used, name = 'team-quota') =>
  core(
    'ResourceQuota',
    name,
    { namespace: 'team-a', labels: { 'platform.labhub.io/teamspace': 'a' } },
    { spec: { hard: pods(spec) }, status: { hard: pods(enforced), used: pods(used) } },
  );

test.each([
  ['a pod is admitted', quota(4, 4, 3), 1000],
  ['the quota is raised', quota(5, 4, 2), 1000],
  ['a raise takes effect', quota(4, 5, 2), 1000],
  ['a pod goes', quota(4, 4, 1), undefined],
  ['the quota is lowered', quota(3, 3, 2), undefined],
])('the wait when %s', (_, after, waitMs) => {
  const activity = new QuotaActivity();
  activity.note(quota(4, 4, 2), after, 0);
  expect([activity.settlesInMs('team-a', 0), activity.settlesInMs('team-b', 0)]).toEqual([waitMs, undefined]);
  expect(activity.settlesInMs('team-a', 1000)).toBeUndefined();
});

/** A pod is admitted, maybe after another has gone, and then a reconcile asks. */
function admit(activity, now, replacesOne) {
  if (replacesOne) activity.note(quota(4, 4, 3), quota(4, 4, 2), now);
  activity.note(quota(4, 4, 2), quota(4, 4, 3), now);
  return activity.settlesInMs('team-a', now);
}

test.each([
  ['only come', 100, false, 30_000],
  ['come and go', 100, true, 10_100],
  ['come and go just ahead of each reconcile', 1250, true, 11_250],
])('the end of the wait while pods %s', (_, gapMs, replacesOne, endsAt) => {
  const activity = new QuotaActivity();
  let now = 0;
  while (now < 30_000 && admit(activity, now, replacesOne)) now += gapMs;
  expect(now).toBe(endsAt);
  expect(admit(activity, now + gapMs, replacesOne)).toBe(1000);
});

test('a wait that nobody saw end does not shorten a much later one', () => {
  const activity = new QuotaActivity();
  expect([0, 100, 60_000].map((now) => admit(activity, now, true))).toEqual([1000, 1000, 1000]);
});

test.each([
  ['team-quota', { burst: { pods: 9 } }, true],
  ['team-quota', {}, false],
  ['other', { burst: { pods: 9 } }, false],
])('a pod in the quota %s of a team with %j', (name, applied, waits) => {
  const [setup, owner] = [teamSetup(DEFAULT_OPTIONS), { ...team('a'), status: { applied: { pods: 4, ...applied } } }];
  const [before, after, earlier] = [quota(4, 4, 2, name), quota(4, 4, 3, name), performance.now()];
  const { requests } = teamHandlers(setup).find(({ watch }) => watch === childWatch(TEAM_QUOTA));
  requests({ object: after, before, after }, { store: () => ({ byIndex: () => [owner] }) });
  expect(setup.activity.settlesInMs('team-a', earlier) !== undefined).toBe(waits);
});

test.each([
  ['an offer is taken', { used: 6, offered: 7 }, undefined, 7, 2],
  ['an offer stays open', { used: 6, offered: 7 }, 400, 6, 1],
  ['headroom is returned', { used: 5, contended: ['pods'] }, undefined, 5, 1],
  ['headroom is kept', { used: 5, contended: ['pods'] }, 400, 6, 1],
  ['a lower burst holds at once', { used: 5, burst: 4 }, 400, 4, 1],
])('of a loan up to 6, %s', (_, { used, offered, contended, burst = 20 }, quotaSettlesInMs, hard, serial) => {
  const share = { parent: 'a', serial: 1, requested: pods(2), hard: pods(6) };
  const allocation = { request: 'uid/1', granted: true, offered: offered && pods(offered) };
  const loan = { hard: pods(6), used: pods(used), since: new Date(0).toISOString() };
  const budget = { contended, namespaces: { 'team-a': allocation } };
  const inputs = { team: { ...team('a', {}, { uid: 'uid' }), status: { share, loan, budget } }, quotaSettlesInMs };
  const spec = { pods: 2, cpu: 'unlimited', burst: { pods: burst } };
  const basis = { mode: 'apply', spec, share, quota: quota(6, 6, used), earlier: [] };
  const resolved = LOAN_OVERLAYS.resolve({ ...inputs, options: DEFAULT_OPTIONS }, { now: 0 }, basis);
  expect([resolved.inForce[0].atLeast, resolved.share.serial]).toEqual([pods(hard), serial]);
  if (quotaSettlesInMs) expect(resolved.statusParts[0]({}).requeueAfterMs).toBe(quotaSettlesInMs);
});
