/** Loans over time, and across crashes. The test drives the reconciles, and sets the clock. */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { DEPLOYMENT, POD, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { hasPods, hasQuota, running, scale, watchPods, workerAt } from '../support/elastic.js';
import { team } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();

async function family(parent, budget, count) {
  const clock = { aheadMs: 0 };
  const work = workerAt(cluster, () => Date.now() + clock.aheadMs);
  const children = Array.from({ length: count }, (_, index) => `${parent}-${index}`);
  const names = [parent, ...children];
  await cluster.admin.create(TEAMSPACE, team(parent, { pods: 1, budget: { pods: budget } }));
  for (const name of children)
    await cluster.admin.create(TEAMSPACE, team(name, { parent, pods: 2, cpu: '10', burst: { pods: 20 } }));
  await work(names);
  for (const name of children) await cluster.admin.create(DEPLOYMENT, running(DEPLOYMENT, `team-${name}`, 0));
  /** Reconciles until the check passes. */
  const until = (check) => eventually(async () => (await work(names), check()), 60_000);
  return { clock, names, children, work: (beforeWrite?) => work(names, beforeWrite), until };
}
const quotaOf = async (name) =>
  Number((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`)).spec.hard.pods);
const usedIs = (name, pods) => async () =>
  expect((await cluster.admin.get(TEAMSPACE, name)).status.loan?.used).toEqual({ pods: String(pods) });

/** Asks for 8 pods. Until the controller reports the 2 that fit, they count as used and as missing, which lends more. */
async function outgrow(namespace) {
  await scale(cluster, namespace, 8);
  await cluster.sees(DEPLOYMENT, 'web', namespace, { status: { replicas: 2 } });
}

test('a steady loan makes no writes, outlasts a drain, and returns after 2 minutes of idleness', async () => {
  const { clock, work, until } = await family('idle', 20, 1);
  await outgrow('team-idle-0');
  await until(usedIs('idle-0', 8));
  await until(async () =>
    expect((await cluster.admin.get(TEAMSPACE, 'idle')).status.budget.used).toEqual({ pods: '8' }),
  );
  await hasQuota(cluster, 'team-idle-0', { pods: '10' });
  await work();
  let writes = 0;
  // The first may still have a controller retry, which a new leader does once.
  for (const minutes of [20, 1, 5, 60]) {
    clock.aheadMs += minutes * 60_000;
    await work(() => writes++);
  }
  expect([writes, await quotaOf('idle-0')]).toEqual([0, 10]);

  await scale(cluster, 'team-idle-0', 0);
  await until(usedIs('idle-0', 0));
  clock.aheadMs += 100_000;
  await work();
  expect(await quotaOf('idle-0')).toBe(10);
  clock.aheadMs += 21_000;
  await work();
  const [child, parent] = await Promise.all(['idle-0', 'idle'].map((name) => cluster.admin.get(TEAMSPACE, name)));
  expect([await quotaOf('idle-0'), child.status.borrowed, parent.status.budget.lent]).toEqual([
    2,
    undefined,
    undefined,
  ]);
  expect(parent.status.budget.allocated).toEqual({ pods: '3' });
});

test('a loan is no change to plan, and a suspended team gives its loan back', async () => {
  const { clock, work, until } = await family('paused', 20, 1);
  await outgrow('team-paused-0');
  await until(usedIs('paused-0', 8));
  const stdin = JSON.stringify(team('paused-0', { parent: 'paused', pods: 2, cpu: '10', burst: { pods: 20 } }));
  expect(await cluster.cli(['plan', '-f', '-'], { input: stdin })).toMatchObject({
    code: 0,
    stdout: expect.not.stringContaining('ResourceQuota'),
  });

  await cluster.editTeam('paused-0', { suspend: true });
  await scale(cluster, 'team-paused-0', 15);
  await until(usedIs('paused-0', 10));
  expect(await quotaOf('paused-0')).toBe(10);
  await scale(cluster, 'team-paused-0', 0);
  await until(usedIs('paused-0', 0));
  clock.aheadMs += 121_000;
  await work();
  expect(await quotaOf('paused-0')).toBe(2);
  await until(async () =>
    expect((await cluster.admin.get(TEAMSPACE, 'paused')).status.budget.allocated).toEqual({ pods: '3' }),
  );
});

test.each([1, 2])(
  'under random scaling, edits and a crash at each write, the pods never pass the budget (seed %i)',
  async (seed) => {
    const [parent, first] = [`random${seed}`, 16];
    const { clock, children, work, until } = await family(parent, first, 4);
    const round = fc.record({
      replicas: fc.array(fc.constantFrom(0, 0, 1, 3, 8, 20), { minLength: 4, maxLength: 4 }),
      share: fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 4 })),
      budget: fc.constantFrom(13, 16, 19),
      aheadMs: fc.constantFrom(0, 31_000, 31_000, 121_000),
    });
    // What a lowered budget has admitted stays, so the bound follows it down only once the charges have.
    let [bound, crashes] = [first, 0];
    const overruns = [];
    const pods = await watchPods(
      cluster,
      (namespace) => namespace.startsWith(`team-${parent}`),
      (count) => count > bound && overruns.push([count, bound]),
    );

    for (const { replicas, share, budget, aheadMs } of fc.sample(round, { seed, numRuns: 6 })) {
      bound = Math.max(bound, budget);
      await Promise.all([
        ...children.map((name, index) => scale(cluster, `team-${name}`, replicas[index])),
        cluster.editTeam(children[share[0]], { pods: share[1] }),
        cluster.editTeam(parent, { budget: { pods: budget } }),
      ]);
      for (let turn = 0, crashed = true; crashed || turn < 6; turn++) {
        if (turn === 3) clock.aheadMs += aheadMs;
        let writes = 0;
        // Most leaders make one write. A few make more, as a lowering takes several in one reconcile.
        const allowed = turn % 3 === 2 ? 2 + (turn % 7) : 1;
        await work(() => {
          if (++writes > allowed) throw new Error('crashed');
        });
        crashed = writes > allowed;
        crashes += Number(crashed);
      }
      await until(async () => {
        for (const [index, name] of children.entries()) {
          const { applied } = (await cluster.admin.get(TEAMSPACE, name)).status;
          expect(await quotaOf(name)).toBeGreaterThanOrEqual(applied.pods);
          const { length } = await cluster.admin.list(POD, { namespace: `team-${name}` });
          expect(length).toBeGreaterThanOrEqual(Math.min(applied.pods, replicas[index]));
        }
      });
      const { allocated } = (await cluster.admin.get(TEAMSPACE, parent)).status.budget;
      if (Number(allocated.pods) <= budget) bound = budget;
    }
    expect(await pods.stop()).toBeGreaterThan(10);
    expect([overruns, crashes > 30]).toEqual([[], true]);

    // Nothing stays charged.
    for (const name of children) await scale(cluster, `team-${name}`, 0);
    for (const name of children) await hasPods(cluster, `team-${name}`, 0);
    await cluster.editTeam(parent, { budget: { pods: 19 } });
    await until(async () => {
      clock.aheadMs += 121_000;
      const teams = await Promise.all([parent, ...children].map((name) => cluster.admin.get(TEAMSPACE, name)));
      const shares = teams.reduce((sum, { spec }) => sum + spec.pods, 0);
      expect([teams[0].status.budget.allocated, teams[0].status.budget.lent]).toEqual([
        { pods: String(shares) },
        undefined,
      ]);
    });
  },
);
