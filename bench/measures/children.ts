/** Whether a large family costs more for each child than a small one. The parent has a budget, which it has to share out. */
import { Rig } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

export async function children(rounds = ROUNDS): Promise<Figure[]> {
  const [values, references]: [number[], number[]] = [[], []];
  while (values.length < rounds) {
    await Rig.use({}, async (rig) => {
      const worker = rig.startWorker();
      const perChild = async (parent: string, count: number): Promise<number> => {
        await rig.createTeam(parent, { budget: { pods: 10 * (count + 1) } });
        await rig.until(() => rig.ready.has(parent));
        await worker.idle(1);
        const total = rig.ready.size + count;
        const create = (): Promise<unknown> => rig.createTeams(count, { parent }, (index) => `${parent}-${index}`);
        return (1000 * (await timed(() => Promise.all([create(), rig.until(() => rig.ready.size === total)])))) / count;
      };
      // The first family only warms up the compiler, which would otherwise slow the small one.
      await perChild('first', 100);
      const before = await perChild('before', 50);
      values.push(await perChild('large', 500));
      references.push((before + (await perChild('after', 50))) / 2);
    });
  }
  return [
    { measure: 'Time for each child, 500 under one parent against 50', unit: 'ms', values, references, aim: 1.2 },
  ];
}
