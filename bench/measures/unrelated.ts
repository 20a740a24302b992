import { CONFIG_MAP, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { mapConcurrently } from '../../src/util/async.js';
import { Rig } from '../rig.js';
import type { Figure } from '../stats.js';

const TEAMS = 200;
const UNRELATED_NAMESPACES = 2500;

/** The second batch is compared with the first, because the heap takes its working size during the first. */
export function unrelated(): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    await rig.createTeams(TEAMS);
    const worker = rig.startWorker();
    await rig.until(() => rig.ready.size === TEAMS);
    const afterBatch = async (batch: string): Promise<number> => {
      await mapConcurrently(Array.from({ length: UNRELATED_NAMESPACES }), 16, async (_, index) => {
        const namespace = `other-${batch}-${index}`;
        await rig.create(NAMESPACE, { name: namespace });
        for (const kind of [CONFIG_MAP, RESOURCE_QUOTA]) await rig.create(kind, { name: 'other', namespace });
      });
      return worker.memory('now');
    };
    const [first, second] = [await afterBatch('a'), await afterBatch('b')];
    return [
      {
        measure: 'RSS with 15,000 unrelated objects, against 7,500',
        unit: 'MiB',
        values: [second],
        references: [first],
      },
    ];
  });
}
