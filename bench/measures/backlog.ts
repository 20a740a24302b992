import { availableParallelism } from 'node:os';
import type { EffectiveSpec } from '../../src/team/model/spec.js';
import { mapConcurrently, pause } from '../../src/util/async.js';
import { bareClient, listEverything, type Order, orderFor, provision } from '../floor.js';
import { progress, Rig, teamName } from '../rig.js';
import { type Figure, median, ROUNDS, timed } from '../stats.js';

interface Backlog {
  worker: number[];
  floor: number[];
  peak: number[];
  /** The worker's percentage of all cores' time. It hardly changes with the machine's speed. */
  share: number[];
}

/** Creates the teams, and gives what the floor has to send for them. */
type Load = (rig: Rig) => Promise<Order[]>;

const plainTeams =
  (count: number): Load =>
  async (rig) =>
    (await rig.createTeams(count)).map((team) => orderFor(team));

async function measureBacklog(load: Load, rounds: number, afterwards?: (rig: Rig) => Promise<void>): Promise<Backlog> {
  const result: Backlog = { worker: [], floor: [], peak: [], share: [] };
  const floor = async (rig: Rig): Promise<void> => {
    const [orders, send] = [await load(rig), await bareClient(rig)];
    const allReady = (): Promise<void> => rig.until(() => rig.ready.size === orders.length);
    result.floor.push(await timed(() => provision(send, orders).then(allReady)));
  };
  const worker = async (rig: Rig): Promise<void> => {
    const { length } = await load(rig);
    const process = rig.startWorker();
    const seconds = await timed(() => rig.until(() => rig.ready.size === length));
    result.worker.push(seconds);
    result.share.push((100 * process.cpuSeconds()) / seconds / availableParallelism());
    result.peak.push(process.memory('peak'));
    await process.stop();
    await afterwards?.(rig);
  };
  for (let round = 0; round < rounds; round++) {
    for (const side of round % 2 === 0 ? [floor, worker] : [worker, floor]) await Rig.use({}, side);
    progress(
      `round ${round + 1}: worker ${result.worker.at(-1)?.toFixed(1)} s, floor ${result.floor.at(-1)?.toFixed(1)} s`,
    );
  }
  return result;
}

let thousand: Promise<Backlog> | undefined;

/** It is noisy, so it takes more rounds than the others. */
export async function backlog(rounds = 20): Promise<Figure[]> {
  const { worker, floor, peak, share } = await (thousand ??= measureBacklog(plainTeams(1000), rounds));
  return [
    { measure: 'Backlog of 1,000 teams', unit: 's', values: worker, references: floor, aim: 1.2 },
    { measure: "The worker's share of the cores meanwhile", unit: '%', values: share },
    { measure: 'Peak RSS, 1,000 teams', unit: 'MiB', values: peak, aim: 100 },
  ];
}

const FAMILY = {
  members: [
    { kind: 'Group', name: 'leads', role: 'admin' },
    { kind: 'Group', name: 'developers', role: 'edit' },
  ],
  network: { isolation: 'Ingress' },
  objects: [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'deployer' } },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'settings' }, data: { region: 'west' } },
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { name: 'own-pods' },
      spec: { podSelector: {}, ingress: [{ from: [{ podSelector: {} }] }] },
    },
  ],
} satisfies Partial<EffectiveSpec>;

/** The children inherit all of it. */
export async function families(rounds = ROUNDS): Promise<Figure[]> {
  const load: Load = async (rig) => {
    const parents = await rig.createTeams(250, FAMILY);
    const children = await mapConcurrently(parents, 5, ({ metadata: { name: parent } }) =>
      rig.createTeams(3, { parent }, (index) => `${parent}-${index}`),
    );
    return [...parents, ...children.flat()].map((team) => orderFor(team, { ...FAMILY, parent: team.spec?.parent }));
  };
  const { worker, floor } = await measureBacklog(load, rounds);
  const measure = 'Backlog of 250 parents with 3 children each';
  return [{ measure, unit: 's', values: worker, references: floor, aim: 1.4 }];
}

/** One round, since each takes minutes. The restarts are repeated. */
export async function scale(rounds = ROUNDS): Promise<Figure[]> {
  const small = await (thousand ??= measureBacklog(plainTeams(1000), rounds));
  const [restarts, lists, peaks]: [number[], number[], number[]] = [[], [], []];
  const large = await measureBacklog(plainTeams(10_000), 1, async (rig) => {
    for (let round = 0; round < rounds; round++) {
      const send = await bareClient(rig);
      lists.push(await timed(() => listEverything(send)));
      const applied = await rig.change(teamName(9999 - round));
      const process = rig.startWorker();
      restarts.push(await timed(applied));
      // The worker goes on to compare every team with what it should be.
      if (round === rounds - 1) await pause(20_000);
      peaks.push(process.memory('peak'));
      progress(`a restart took ${restarts.at(-1)} s, at ${peaks.at(-1)} MiB`);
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
    { measure: 'Peak RSS, 10,000 teams', unit: 'MiB', values: [Math.max(...large.peak, ...peaks)], aim: 170 },
    {
      measure: 'Restart among 10,000, until a changed team is Ready',
      unit: 's',
      values: restarts,
      references: lists,
      aim: 1.8,
    },
  ];
}
