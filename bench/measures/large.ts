/** A small team that is made behind many large ones. */
import { pause } from '../../src/util/async.js';
import { Rig } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const LARGE_TEAMS = 200;
const OBJECTS = 100;

export function large(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    const worker = rig.startWorker();
    await rig.until(() => worker.said('reconciling teamspaces'));
    const objects = Array.from({ length: OBJECTS }, (_, index) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `settings-${index}` },
      data: { index: String(index) },
    }));
    await rig.createTeams(LARGE_TEAMS, { objects });
    const values: number[] = [];
    const all = timed(() => rig.until(() => rig.ready.size >= LARGE_TEAMS + values.length));
    while (values.length < rounds) {
      const name = `small-${values.length}`;
      values.push(await timed(() => Promise.all([rig.createTeam(name), rig.until(() => rig.ready.has(name))])));
      await pause(4000);
    }
    if (rig.ready.size >= LARGE_TEAMS) throw new Error('the large teams were made too soon to be in the way');
    return [
      { measure: 'A new team, while 200 teams of 100 objects each are being made', unit: 's', aim: 3, values },
      { measure: 'Those 200', unit: 's', values: [await all] },
    ];
  });
}
