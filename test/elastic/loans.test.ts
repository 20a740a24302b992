/** Borrowing, with the worker running and real controllers asking for pods. */
import { expect, test } from '@jest/globals';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { DEPLOYMENT, EVENT, JOB, LIMIT_RANGE, POD, STATEFUL_SET } from '../../src/kube/builtin.js';
import { may } from '../support/access.js';
import { fill } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { hasPods, hasQuota, running, scale, watchPods } from '../support/elastic.js';
import { claim, condition, core, plainPod, team, teamClass, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { main } from '../support/workloads.js';

const cluster = useCluster({ worker: [], auditLog: true });

const deploy = (namespace, replicas, podSpec?) =>
  cluster.admin.create(DEPLOYMENT, running(DEPLOYMENT, namespace, replicas, 'web', podSpec));
const borrower = (name, parent, spec = {}) =>
  cluster.readyTeam(name, { parent, pods: 2, cpu: '10', burst: { pods: 40 }, ...spec });

/** With bare pods: those of a ReplicaSet whose status lags count as used and as missing, which lends more. */
const fillShare = async (namespace) => expect(await fill(cluster, namespace, {}, 2)).toHaveLength(2);

test('in a family of five, one namespace uses all that no share holds, and then another does', async () => {
  await cluster.readyTeam('five', { pods: 2, cpu: '10', budget: { pods: 22 }, burst: { pods: 40 } });
  for (const name of ['a', 'b', 'c', 'd']) await borrower(`five-${name}`, 'five');
  const pods = await watchPods(cluster, (namespace) => namespace.startsWith('team-five'));
  // These hold headroom that has to be given back.
  for (const name of ['c', 'd']) await fillShare(`team-five-${name}`);
  await cluster.sees(TEAMSPACE, 'five', undefined, { status: { budget: { lent: { pods: '2' } } } });

  await deploy('team-five-a', 30);
  await hasPods(cluster, 'team-five-a', 14);
  const { status } = await cluster.sees(TEAMSPACE, 'five-a', undefined, {
    status: { borrowed: { pods: '12' }, hard: { pods: '14' } },
  });
  expect(status.applied.pods).toBe(2);
  await cluster.sees(TEAMSPACE, 'five', undefined, {
    status: { budget: { allocated: { pods: '22' }, lent: { pods: '12' } } },
  });
  expect((await cluster.cli(['verify', 'five-a', '--timeout', '30s'])).code).toBe(0);

  // The parent's own namespace borrows like any other.
  await deploy('team-five', 30);
  await hasPods(cluster, 'team-five', 2);
  await scale(cluster, 'team-five-a', 0);
  await hasPods(cluster, 'team-five', 14, 90_000);
  await hasQuota(cluster, 'team-five-a', { pods: '2' });
  await deploy('team-five-b', 2);
  await hasPods(cluster, 'team-five-b', 2);
  expect(await pods.stop()).toBeLessThanOrEqual(22);
});

test('a pod that is larger than any headroom borrows on each key, and changes no default', async () => {
  await cluster.readyTeam('big', { pods: 1, budget: { pods: 20, cpu: '20' } });
  await borrower('big-a', 'big', { cpu: '1', burst: { pods: 10, cpu: '9' } });
  const limits = async () => (await cluster.admin.get(LIMIT_RANGE, 'team-limits', 'team-big-a')).spec;
  const before = await limits();
  await deploy('team-big-a', 4, main({ resources: { requests: { cpu: '3' } } }));
  await hasPods(cluster, 'team-big-a', 3);
  await hasQuota(cluster, 'team-big-a', { 'requests.cpu': '9' });
  expect(await limits()).toEqual(before);

  const { stdout, code } = await cluster.cli(['why', '-n', 'team-big-a', '-o', 'json']);
  const [{ reason, message, remedies }] = JSON.parse(stdout).causes;
  expect([code, reason, message]).toEqual([1, 'Loan', expect.stringContaining('It may borrow up to requests.cpu 9')]);
  await cluster.editTeam('big-a', remedies.at(-1).patch.spec);
  await cluster.editTeam('big-a', { burst: { cpu: null } });
  await hasPods(cluster, 'team-big-a', 4);
});

test('a WebApp, a Job, a StatefulSet and bare pods borrow too', async () => {
  await cluster.readyTeam('kinds', { pods: 1, budget: { pods: 40 } });
  await borrower('kinds-a', 'kinds');
  const namespace = 'team-kinds-a';
  await cluster.admin.create(WEBAPP, webApp('app', namespace, { replicas: 5 }));
  await hasPods(cluster, namespace, 5);
  const { generation } = (await cluster.admin.get(DEPLOYMENT, 'app', namespace)).metadata;
  await cluster.admin.create(JOB, running(JOB, namespace, 4, 'job'));
  await cluster.admin.create(STATEFUL_SET, running(STATEFUL_SET, namespace, 4, 'set'));
  await hasPods(cluster, namespace, 13);
  for (let index = 0; index < 8; index++)
    await eventually(() => cluster.admin.create(POD, plainPod(`bare-${index}`, namespace)));
  expect((await cluster.admin.get(DEPLOYMENT, 'app', namespace)).metadata.generation).toBe(generation);
});

test('while an own share waits, loans only shrink, and its message names the borrowers to all but its members', async () => {
  await cluster.readyTeam('own', { pods: 1, budget: { pods: 12 } });
  await borrower('own-a', 'own', { members: [user('ann', 'view')] });
  await cluster.readyTeam('own-b', { parent: 'own', pods: 1, members: [user('bo', 'view')] });
  await deploy('team-own-a', 6);
  await hasPods(cluster, 'team-own-a', 6);
  await cluster.editTeam('own-b', { pods: 8 });
  expect(condition(await cluster.reaches('own-b', 'OverBudget')).message).toContain('The borrowers are team-own-a.');
  await hasQuota(cluster, 'team-own-a', { pods: '6' });
  const told = await eventually(async () => {
    const { stdout } = await cluster.cliAs('bo', ['why', '-n', 'team-own-b']);
    expect(stdout).toContain('on loan');
    return stdout;
  });
  expect(told).not.toContain('own-a');

  await scale(cluster, 'team-own-a', 7);
  await eventually(async () =>
    expect((await cluster.cliAs('ann', ['why', '-n', 'team-own-a'])).stdout).toContain('It waits to borrow'),
  );
  await eventually(async () =>
    expect((await cluster.cliAs('ann', ['describe', '-n', 'team-own-a'])).stdout).toMatch(
      /BORROWED +BURST\n +pods +6 +6 +4 +40/,
    ),
  );
  await hasPods(cluster, 'team-own-a', 6);
  await scale(cluster, 'team-own-a', 3);
  await eventually(
    async () => expect(condition(await cluster.admin.get(TEAMSPACE, 'own-b')).reason).toBe('Applied'),
    90_000,
  );
  await hasPods(cluster, 'team-own-a', 3);
});

test('forged Events gain nothing beyond the burst, and nothing where there is none', async () => {
  await cluster.readyTeam('forge', { pods: 1, budget: { pods: 40 } });
  await borrower('forge-a', 'forge', { burst: { pods: 6 }, members: [user('eve', 'edit')] });
  await cluster.readyTeam('forge-b', { parent: 'forge', pods: 2, members: [user('eve', 'edit')] });
  await eventually(async () => expect(await may(cluster, 'eve', 'create', 'events', 'team-forge-b')).toBe(true));
  const forge = (namespace, requested, index) =>
    cluster.clientAs('eve').create(
      EVENT,
      core(
        'Event',
        `forged-${index}`,
        { namespace },
        {
          reason: 'FailedCreate',
          involvedObject: { kind: 'ReplicaSet', name: 'x', namespace, uid: `uid-${index}` },
          lastTimestamp: new Date().toISOString(),
          message: `pods "x" is forbidden: exceeded quota: team-quota, requested: ${requested}, used: pods=2, limited: pods=2`,
        },
      ),
    );
  for (const namespace of ['team-forge-b', 'team-forge-a'])
    for (const [index, requested] of [
      'pods=1e99',
      'pods=-1',
      'pods=1500m',
      'pods=x,=,__proto__=1',
      'pods=3',
      'pods=3',
      'pods=3',
    ].entries())
      await forge(namespace, requested, index);
  await hasQuota(cluster, 'team-forge-a', { pods: '6' });
  await hasQuota(cluster, 'team-forge-b', { pods: '2' });
  await cluster.reaches('forge-a');
});

test('pods that something else refuses get no loan', async () => {
  await cluster.readyTeam('stuck', { pods: 1, budget: { pods: 12 } });
  await borrower('stuck-a', 'stuck');
  await borrower('stuck-b', 'stuck');
  await cluster.admin.create(JOB, running(JOB, 'team-stuck-a', 30, 'never', { hostPID: true }));
  await cluster.event('never', 'FailedCreate', /hostPID/);
  await fillShare('team-stuck-a');
  await hasQuota(cluster, 'team-stuck-a', { pods: '3' });
  await deploy('team-stuck-b', 9);
  await hasPods(cluster, 'team-stuck-b', 9, 20_000);
});

test('a burst is bounded by the budget, the class and --max-pods, and a claim takes its default', async () => {
  await cluster.admin.create(TEAMSPACE, team('alone', { burst: { pods: 9 } }));
  await cluster.reaches('alone', 'BurstWithoutBudget');
  await expect(cluster.admin.create(TEAMSPACE, team('huge', { burst: { pods: 51 } }))).rejects.toThrow('at most 50');
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('low', { ceiling: { pods: 8 } }));
  await cluster.admin.create(TEAMSPACE, team('above', { className: 'low', budget: { pods: 20 }, burst: { pods: 9 } }));
  expect(condition(await cluster.reaches('above', 'ExceedsClass')).message).toContain('the burst of pods is 9');

  await cluster.readyTeam('shop', {
    pods: 1,
    budget: { pods: 9 },
    claims: { max: 1, defaults: { burst: { pods: 5 } } },
  });
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', 'team-shop', {}));
  const served = await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, 'team-shop');
  await deploy('team-shop--pr', 8);
  await hasPods(cluster, 'team-shop--pr', 5);
  expect(await cluster.admin.get(TEAMSPACE_CLAIM, 'pr', 'team-shop')).toEqual(served);
  // Nothing is evicted.
  await cluster.editTeam('shop', { claims: { defaults: { burst: null } } });
  await hasQuota(cluster, 'team-shop--pr', { pods: '1' });
  await hasPods(cluster, 'team-shop--pr', 5);
  await cluster.sees(TEAMSPACE, 'shop', undefined, { status: { budget: { allocated: { pods: '6' } } } });
});
