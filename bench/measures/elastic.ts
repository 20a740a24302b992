/** How soon pods come on a loan and at a waking, and what either costs other teams. */
import { NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { DEPLOYMENT, EVENT, STATEFUL_SET } from '../../src/kube/builtin.js';
import { timestamp } from '../../src/kube/objects.js';
import { mapConcurrently, pause } from '../../src/util/async.js';
import { progress, Rig, teamName, teamNames } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const FORGED = 5000;
/** After this, a controller that is left alone takes about two minutes to try again. */
const BACKOFF_MS = 200_000;
const SLEEPERS = 1000;
const BYSTANDERS = 100;

export function loans(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    const pods = await rig.watchPods();
    const families = Array.from({ length: rounds }, (_, round) => `f${round}`);
    await rig.createTeams(20);
    for (const parent of families) {
      await rig.createTeam(parent, { pods: 1, budget: { pods: 40 } });
      for (const child of ['a', 'b'])
        await rig.createTeam(`${parent}-${child}`, { parent, pods: 4, cpu: '8', burst: { pods: 40 } });
      await rig.createTeam(`${parent}-night`);
    }
    rig.startWorker();
    const { quotas } = await rig.settled(20 + 4 * rounds);
    for (const parent of families) {
      for (const child of ['a', 'b', 'night']) await rig.createWorkload(DEPLOYMENT, `${parent}-${child}`, 2);
      await rig.createWorkload(STATEFUL_SET, `${parent}-night`, 1);
      await rig.until(() => pods(`${parent}-night`) === 3);
      await rig.edit(TEAMSPACE, `${parent}-night`, { spec: { sleep: { awake: [] } } });
    }
    const backedOff = pause(BACKOFF_MS);
    const scaled = (team: string, replicas: number): Promise<number> =>
      timed(() => Promise.all([rig.scale(team, replicas), rig.until(() => pods(team) === replicas)]));

    const [lent, returned, forged, woken]: [number[], number[], number[], number[]] = [[], [], [], []];
    for (const parent of families) {
      // Lets the controller manager's rate limit recover.
      await pause(3000);
      lent.push(await scaled(`${parent}-a`, 30));
      await pause(3000);
      await scaled(`${parent}-a`, 2);
      await pause(30_000);
      returned.push(await scaled(`${parent}-b`, 30));
      progress(`a loan took ${lent.at(-1)} s, and one that was returned first ${returned.at(-1)} s`);
    }
    for (const parent of families) {
      const namespace = `${NAMESPACE_PREFIX}${parent}-a`;
      const message = `pods "x" is forbidden: exceeded quota: ${QUOTA_NAME}, requested: pods=9, used: pods=4, limited: pods=4`;
      let isSent = false;
      const flood = mapConcurrently(Array.from({ length: FORGED }), 16, (_, i) =>
        rig.create(
          EVENT,
          { name: `e${i}`, namespace },
          {
            reason: 'FailedCreate',
            message,
            lastTimestamp: timestamp(Date.now()),
            involvedObject: { namespace, uid: `u${i}` },
          },
        ),
      );
      void flood.then(() => (isSent = true));
      forged.push(await rig.longestRepair(quotas, teamNames(0, 20), () => isSent));
    }
    await backedOff;
    for (const team of families.map((parent) => `${parent}-night`)) {
      const spec = { requester: 'kim', wake: true, for: '1h', reason: 'Wake' };
      const wake = (): Promise<unknown> =>
        rig.create(TEAMSPACE_REQUEST, { name: 'wake', namespace: NAMESPACE_PREFIX + team }, { spec });
      woken.push(await timed(() => Promise.all([wake(), rig.until(() => pods(team) === 3)])));
      await pause(2000);
    }
    return [
      { measure: 'From 2 pods to 30, on a loan', unit: 's', aim: 5, values: lent },
      { measure: 'The same, when a sibling first returns an idle loan', unit: 's', aim: 10, values: returned },
      { measure: 'The longest repair while another team forges 5,000 Events', unit: 's', aim: 3, values: forged },
      { measure: 'From a wake to its pods, after a sleep of 200 s', unit: 's', aim: 5, values: woken },
    ];
  });
}

/** One round, since each takes minutes of the clock. */
export function sleep(): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    const pods = await rig.watchPods();
    await rig.create(TEAMSPACE_CLASS, { name: 'office' }, { spec: {} });
    await rig.createTeams(SLEEPERS, { className: 'office' });
    await rig.createTeams(BYSTANDERS, {}, (index) => teamName(SLEEPERS + index));
    const worker = rig.startWorker();
    const { quotas } = await rig.settled(SLEEPERS + BYSTANDERS);
    await mapConcurrently(teamNames(0, SLEEPERS), 16, (team) => rig.createWorkload(DEPLOYMENT, team, 1));
    await rig.until(() => pods() === SLEEPERS);

    const sleepAt = Math.ceil((Date.now() + 20_000) / 60_000) * 60_000;
    const wakeAt = sleepAt + 120_000;
    const [from, to] = [wakeAt, sleepAt].map((time) => new Date(time).toISOString().slice(11, 16));
    await rig.edit(TEAMSPACE_CLASS, 'office', {
      spec: { defaults: { sleep: { awake: [`Mon-Sun ${from}-${to}`], timeZone: 'UTC' } } },
    });
    const figures: Figure[] = [];
    for (const [what, at, count] of [
      ['sleep', sleepAt, 0],
      ['wake', wakeAt, SLEEPERS],
    ] as const) {
      await pause(at - Date.now());
      const isOver = (): boolean => pods() === count || (what === 'sleep' && Date.now() > wakeAt);
      const longest = await rig.longestRepair(quotas, teamNames(SLEEPERS, SLEEPERS + BYSTANDERS), isOver);
      figures.push(
        { measure: `The longest repair while 1,000 teams ${what}`, unit: 's', aim: 3, values: [longest] },
        {
          measure: `Until the last of their pods has ${count ? 'come' : 'gone'}`,
          unit: 's',
          values: [(Date.now() - at) / 1000],
        },
      );
    }
    return [...figures, { measure: 'Peak RSS meanwhile', unit: 'MiB', values: [worker.memory('peak')] }];
  });
}
