import { bareClient, listEverything, provision } from '../floor.js';
import { progress, Rig, teamName } from '../rig.js';
import { type Figure, median, timed } from '../stats.js';

interface Backlog {
  worker: number[];
  floor: number[];
  peak: number[];
}

async function measureBacklog(
  count: number,
  rounds: number,
  afterwards?: (rig: Rig) => Promise<void>,
): Promise<Backlog> {
  const result: Backlog = { worker: [], floor: [], peak: [] };
  const floor = async (rig: Rig): Promise<void> => {
    const [teams, send] = [await rig.createTeams(count), await bareClient(rig)];
    result.floor.push(await timed(() => provision(send, teams).then(() => rig.until(() => rig.ready.size === count))));
  };
  const worker = async (rig: Rig): Promise<void> => {
    await rig.createTeams(count);
    const process = rig.startWorker();
    result.worker.push(await timed(() => rig.until(() => rig.ready.size === count)));
    result.peak.push(process.memory('peak'));
    await process.stop();
    await afterwards?.(rig);
  };
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 === 0 ? [floor, worker] : [worker, floor]) await Rig.use({}, side);
    progress(
      `${count} teams, round ${round + 1}: worker ${result.worker.at(-1)?.toFixed(1)} s, floor ${result.floor.at(-1)?.toFixed(1)} s`,
    );
  }
  return result;
}

let thousand: Promise<Backlog> | undefined;

export async function backlog(rounds: number): Promise<Figure[]> {
  const { worker, floor, peak } = await (thousand ??= measureBacklog(1000, rounds));
  return [
    { measure: 'Backlog of 1,000 teams', unit: 's', values: worker, references: floor, aim: 1.25 },
    { measure: 'Peak RSS, 1,000 teams', unit: 'MiB', values: peak, aim: 128 },
  ];
}

/** One round, since each takes minutes. The restarts are repeated. */
export async function scale(rounds: number): Promise<Figure[]> {
  const small = await (thousand ??= measureBacklog(1000, rounds));
  const [restarts, lists, peaks]: [number[], number[], number[]] = [[], [], []];
  const large = await measureBacklog(10_000, 1, async (rig) => {
    for (let round = 0; round < rounds; round++) {
      const send = await bareClient(rig);
      lists.push(await timed(() => listEverything(send)));
      const applied = await rig.change(teamName(9999 - round));
      const process = rig.startWorker();
      restarts.push(await timed(applied));
      peaks.push(process.memory('peak'));
      await process.stop();
    }
  });
  const growth = (side: 'worker' | 'floor'): number[] => [median(large[side]) / 10 / median(small[side])];
  return [
    { measure: 'Backlog of 10,000 teams', unit: 's', values: large.worker, references: large.floor },
    {
      measure: 'Time per team, 10,000 against 1,000',
      unit: '×',
      values: growth('worker'),
      references: growth('floor'),
      aim: 1.2,
    },
    { measure: 'Peak RSS, 10,000 teams', unit: 'MiB', values: [Math.max(...large.peak, ...peaks)], aim: 300 },
    {
      measure: 'Restart among 10,000, until a changed team is Ready',
      unit: 's',
      values: restarts,
      references: lists,
      aim: 3,
    },
  ];
}
