/** How long a new value of a shared Secret takes to reach every copy. */
import { NAMESPACE_PREFIX, SHARED_NAMESPACE } from '../../src/api/names.js';
import { SECRET } from '../../src/kube/builtin.js';
import type { KubeObject } from '../../src/kube/objects.js';
import { mapConcurrently } from '../../src/util/async.js';
import { Rig, teamName } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const TEAMS = Array.from({ length: 200 }, (_, index) => teamName(index));
const NAME = 'registry';

export function rotation(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({ copySecrets: true }, async (rig) => {
    const publish = async (round: number): Promise<string> => {
      const token = Buffer.from(`value-${round}`).toString('base64');
      const metadata = { name: NAME, namespace: SHARED_NAMESPACE };
      const source: KubeObject = { apiVersion: 'v1', kind: SECRET.kind, metadata, data: { token } };
      await rig.cluster.admin.apply(SECRET, source);
      return token;
    };
    await publish(0);
    const spec = { copies: [{ kind: 'Secret', name: NAME }] };
    await mapConcurrently(TEAMS, 4, async (name) => void (await rig.createTeam(name, spec)));
    rig.startWorker();
    await rig.until(() => rig.ready.size === TEAMS.length);
    const secrets = await rig.watch(SECRET, { fieldSelector: `metadata.name=${NAME}` });
    const tokenOf = (team: string): string | undefined =>
      (secrets.get(`${NAMESPACE_PREFIX}${team}/${NAME}`)?.data as { token?: string } | undefined)?.token;

    const values: number[] = [];
    while (values.length < rounds) {
      const rotate = async (): Promise<void> => {
        const token = await publish(values.length + 1);
        await rig.until(() => TEAMS.every((team) => tokenOf(team) === token));
      };
      values.push(await timed(rotate));
    }
    return [{ measure: `A rotated Secret reaches ${TEAMS.length} namespaces`, unit: 's', values }];
  });
}
