import { NAMESPACE_PREFIX } from '../../src/api/names.js';
import { VOLUME_CLAIM } from '../../src/kube/builtin.js';
import { mapConcurrently } from '../../src/util/async.js';
import { Rig, teamName } from '../rig.js';
import { type Figure, ROUNDS } from '../stats.js';

const TEAMS = 1000;
const VOLUMES = 10_000;
const SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };

/** The teams have a grace of their own, so that they are the same with volumes and without. */
export function volumes(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    await rig.createTeams(TEAMS, { deletionGrace: '24h' });
    const first = rig.startWorker();
    await rig.settled(TEAMS);
    await first.stop();
    const peaks = async (): Promise<number[]> => {
      const found: number[] = [];
      while (found.length < rounds) {
        const worker = rig.startWorker();
        await rig.until(() => worker.said('reconciling teamspaces'));
        await worker.idle(3);
        found.push(worker.memory('peak'));
        await worker.stop();
      }
      return found;
    };
    const without = await peaks();
    await mapConcurrently(Array.from({ length: VOLUMES }), 16, (_, index) =>
      rig.create(
        VOLUME_CLAIM,
        { name: `data-${index}`, namespace: NAMESPACE_PREFIX + teamName(index % TEAMS) },
        { spec: SPEC },
      ),
    );
    const values = (await peaks()).map((peak, round) => peak - (without[round] ?? NaN));
    return [{ measure: 'Peak RSS that 10,000 volumes add', unit: 'MiB', values, aim: 10 }];
  });
}
