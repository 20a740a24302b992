/** A deleted quota, against kube-controller-manager restoring a deleted `kube-root-ca.crt`, in turns. */
import { NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import type { KubeObject } from '../../src/kube/objects.js';
import type { Store } from '../../src/runtime/store.js';
import { pause } from '../../src/util/async.js';
import { bareClient } from '../floor.js';
import { progress, Rig, ROOT_CA, teamName, teamNames } from '../rig.js';
import { type Figure, percentile, ROUNDS } from '../stats.js';

const TEAMS = 1000;
const SAMPLES = 100;
/** Lets the writes that follow a repair finish, and keeps the controller manager under its rate limit. */
const GAP_MS = 50;
const BARE = 'bare-quota';
const BARE_NAMESPACES = 20;

export function repair(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    await rig.create(TEAMSPACE_CLASS, { name: 'all' }, { spec: {} });
    await rig.createTeams(TEAMS, { className: 'all' });
    let worker = rig.startWorker();
    const { quotas, certificates } = await rig.settled(TEAMS);
    await worker.idle(2);

    let next = 0;
    const restore = async <T extends KubeObject>(store: Store<T>, name: string, among = TEAMS): Promise<number> => {
      const address = { name, namespace: `team-${teamName((next++ * 7) % among)}` };
      await pause(GAP_MS);
      return 1000 * (await rig.restored(store, address));
    };
    const sample = async (
      measure: string,
      share: number,
      aim?: number,
      repair = () => restore(quotas, QUOTA_NAME),
    ): Promise<Figure> => {
      const figure = { measure, unit: 'ms', values: [] as number[], references: [] as number[], aim };
      for (let round = 0; round < rounds; round++) {
        const [ours, theirs]: [number[], number[]] = [[], []];
        while (ours.length < SAMPLES) {
          ours.push(await repair());
          theirs.push(await restore(certificates, ROOT_CA));
        }
        figure.values.push(percentile(ours, share));
        figure.references.push(percentile(theirs, share));
      }
      progress(`measured: ${measure}`);
      return figure;
    };

    const quiet = await sample('Repair among 1,000 teams, p50', 0.5, 1.15);
    const changed = await sample('The same for a quota that was raised', 0.5, undefined, async () => {
      const address = { name: QUOTA_NAME, namespace: `team-${teamName((next++ * 7) % TEAMS)}` };
      await pause(GAP_MS);
      return 1000 * (await rig.lowered(quotas, address));
    });
    // The least that any client could take for a quota, which costs the API server more than a ConfigMap.
    const send = await bareClient(rig);
    const create = (namespace?: string): Promise<unknown> => {
      const { apiVersion, kind } = RESOURCE_QUOTA;
      const body = { apiVersion, kind, metadata: { name: BARE }, spec: { hard: { pods: '10', 'requests.cpu': '1' } } };
      return send(pathOf(RESOURCE_QUOTA, { namespace }), 'json', body);
    };
    for (const team of teamNames(0, BARE_NAMESPACES)) await create(NAMESPACE_PREFIX + team);
    const bare = await rig.watch(
      RESOURCE_QUOTA,
      { fieldSelector: `metadata.name=${BARE}` },
      ({ object, after }) => after ?? create(object.metadata.namespace),
    );
    const least = await sample('The same by a client that only watches and creates', 0.5, undefined, () =>
      restore(bare, BARE, BARE_NAMESPACES),
    );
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
    const duringPass = await sample('Repair during full passes, p95', 0.95, 1.5);
    return [
      quiet,
      least,
      changed,
      duringPass,
      duringChange,
      {
        measure: 'Peak RSS, 1,000 teams, under that load',
        unit: 'MiB',
        values: [Math.max(peak, worker.memory('peak'))],
      },
    ];
  });
}
