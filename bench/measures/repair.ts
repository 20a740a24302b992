/** A quota that is deleted or changed, against kube-controller-manager doing the same for `kube-root-ca.crt`, in turns. */
import { NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import type { Metadata } from '../../src/kube/objects.js';
import { pause } from '../../src/util/async.js';
import { bareClient } from '../floor.js';
import { progress, Rig, ROOT_CA, teamName } from '../rig.js';
import { type Figure, percentile, ROUNDS } from '../stats.js';

const TEAMS = 1000;
const SAMPLES = 100;
/** Lets the writes that follow a repair finish, and keeps the controller manager under its rate limit. */
const GAP_MS = 50;

/** Tampers with an object, and gives the seconds until that is undone. */
type Tamper = (address: Metadata) => Promise<number>;

export function repair(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    await rig.create(TEAMSPACE_CLASS, { name: 'all' }, { spec: {} });
    await rig.createTeams(TEAMS, { className: 'all' });
    let worker = rig.startWorker();
    const { quotas, certificates } = await rig.settled(TEAMS);
    await worker.idle(2);

    let next = 0;
    const time = async (tamper: Tamper, name: string): Promise<number> => {
      await pause(GAP_MS);
      return 1000 * (await tamper({ name, namespace: NAMESPACE_PREFIX + teamName((next++ * 7) % TEAMS) }));
    };
    const sample = async (
      measure: string,
      share: number,
      aim?: number,
      quota: Tamper = (address) => rig.restored(quotas, address),
      certificate: Tamper = (address) => rig.restored(certificates, address),
    ): Promise<Figure> => {
      const figure = { measure, unit: 'ms', values: [] as number[], references: [] as number[], aim };
      for (let round = 0; round < rounds; round++) {
        const [ours, theirs]: [number[], number[]] = [[], []];
        while (ours.length < SAMPLES) {
          ours.push(await time(quota, QUOTA_NAME));
          theirs.push(await time(certificate, ROOT_CA));
        }
        figure.values.push(percentile(ours, share));
        figure.references.push(percentile(theirs, share));
      }
      progress(`measured: ${measure}`);
      return figure;
    };

    const quiet = await sample('Repair among 1,000 teams, p50', 0.5, 1.15);
    const raised = await sample(
      'The same after an edit',
      0.5,
      undefined,
      (address) => rig.reverted(quotas, address, ['spec', 'hard', 'pods'], '999'),
      (address) => rig.reverted(certificates, address, ['data', 'ca.crt'], 'changed'),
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
    const peaks = [peak, worker.memory('peak')];

    // The least that any client could take for these quotas, which cost the API server more than a ConfigMap.
    await worker.stop();
    const send = await bareClient(rig);
    await rig.watch(RESOURCE_QUOTA, {}, ({ object: { apiVersion, kind, metadata, spec }, after }) => {
      const { name, namespace, labels } = metadata;
      const body = { apiVersion, kind, metadata: { name, labels }, spec };
      return after ?? send(pathOf(RESOURCE_QUOTA, { namespace }), 'json', body);
    });
    const least = await sample('Repair by a client that only watches and creates, p50', 0.5);
    return [
      quiet,
      least,
      raised,
      duringPass,
      duringChange,
      { measure: 'Peak RSS, 1,000 teams, under that load', unit: 'MiB', values: [Math.max(...peaks)] },
    ];
  });
}
