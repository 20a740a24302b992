/** A deleted quota, against kube-controller-manager restoring a deleted `kube-root-ca.crt`, in turns. */
import { QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { keyOf, type KubeObject } from '../../src/kube/objects.js';
import type { Store } from '../../src/runtime/store.js';
import { pause } from '../../src/support/async.js';
import { progress, Rig, ROOT_CA, teamName } from '../rig.js';
import { type Figure, percentile, ROUNDS, timed } from '../stats.js';

const TEAMS = 1000;
const SAMPLES = 100;
/** Lets the writes that follow a repair finish, and keeps the controller manager under its rate limit. */
const GAP_MS = 50;

export function repair(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    await rig.create(TEAMSPACE_CLASS, { name: 'all' }, { spec: {} });
    await rig.createTeams(TEAMS, { className: 'all' });
    let worker = rig.startWorker();
    const { quotas, certificates } = await rig.settled(TEAMS);
    await worker.idle(2);

    let next = 0;
    const restore = async <T extends KubeObject>(store: Store<T>, name: string): Promise<number> => {
      const address = { name, namespace: `team-${teamName((next++ * 7) % TEAMS)}` };
      const uidNow = (): string | undefined => store.get(keyOf(address))?.metadata.uid;
      const old = uidNow();
      await pause(GAP_MS);
      const back = (): Promise<void> => rig.until(() => (uidNow() ?? old) !== old);
      return 1000 * (await timed(() => Promise.all([back(), rig.cluster.admin.delete(store.watch.kind, address)])));
    };
    const sample = async (measure: string, share: number, aim: number): Promise<Figure> => {
      const figure = { measure, unit: 'ms', values: [] as number[], references: [] as number[], aim };
      for (let round = 0; round < rounds; round++) {
        const [ours, theirs]: [number[], number[]] = [[], []];
        while (ours.length < SAMPLES) {
          ours.push(await restore(quotas, QUOTA_NAME));
          theirs.push(await restore(certificates, ROOT_CA));
        }
        figure.values.push(percentile(ours, share));
        figure.references.push(percentile(theirs, share));
      }
      progress(`measured: ${measure}`);
      return figure;
    };

    const quiet = await sample('Repair among 1,000 teams, p50', 0.5, 1.15);
    let changing = true;
    const changes = (async () => {
      for (let secrets = 1; changing; secrets++) {
        await rig.edit(TEAMSPACE_CLASS, 'all', { spec: { defaults: { quota: { secrets } } } });
        const has = (index: number): boolean =>
          rig.ready.get(teamName(index))?.status?.hard?.secrets === String(secrets);
        for (let index = 0; index < TEAMS; index++) await rig.until(() => has(index));
      }
    })();
    const duringChange = await sample('Repair during class changes, p95', 0.95, 3);
    changing = false;
    await changes;
    const peak = worker.memory('peak');

    await worker.stop();
    worker = rig.startWorker(['--interval', '1s']);
    await rig.until(() => worker.said(`reconciling ${TEAMSPACE.plural}`));
    const duringPass = await sample('Repair during full passes, p95', 0.95, 3);
    return [
      quiet,
      duringPass,
      duringChange,
      {
        measure: 'Peak RSS, 1,000 teams, under that load',
        unit: 'MiB',
        values: [Math.max(peak, worker.memory('peak'))],
        aim: 104,
      },
    ];
  });
}
