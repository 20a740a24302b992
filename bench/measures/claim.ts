/** From a claim to Ready, against a bare client that makes the same objects and waits for the quota to be counted. */
import { isReady } from '../../src/api/conditions.js';
import { NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { claimedName, claimLabels } from '../../src/team/model/claim.js';
import { keyOf, type Stored } from '../../src/kube/objects.js';
import { pause } from '../../src/util/async.js';
import { apply, bareClient, orderFor } from '../floor.js';
import { Rig } from '../rig.js';
import { type Figure, median, ROUNDS, timed } from '../stats.js';

const TEAMS = 1000;
const SAMPLES = 20;
/** Lets the writes that follow finish, and keeps the controller manager under its rate limit. */
const GAP_MS = 350;
const MEMBERS = [{ kind: 'Group', name: 'developers', role: 'edit' } as const];

export function claim(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    const spec = { members: MEMBERS, claims: { max: 2 * SAMPLES } };
    const parents = [
      ...(await rig.createTeams(rounds, spec)),
      ...(await rig.createTeams(
        rounds,
        { ...spec, claims: { ...spec.claims, maxTTL: '1d' }, budget: { pods: 100 } },
        (index) => `budget-${index}`,
      )),
    ];
    await rig.createTeams(TEAMS - parents.length, {}, (index) => `other-${index}`);
    const worker = rig.startWorker();
    const { quotas } = await rig.settled(TEAMS);
    const [claims, send] = [await rig.watch(TEAMSPACE_CLAIM, {}), await bareClient(rig)];
    await worker.idle(2);

    const sample = async (
      work: (parent: string, claim: string) => Promise<unknown>,
      prefix: string,
    ): Promise<number[]> => {
      const medians: number[] = [];
      for (const { metadata } of parents) {
        const times: number[] = [];
        while (times.length < SAMPLES) {
          await pause(GAP_MS);
          times.push(1000 * (await timed(() => work(metadata.name, `${prefix}-${times.length}`))));
        }
        medians.push(median(times));
      }
      return medians;
    };
    const create = async (parent: string, name: string): Promise<string> =>
      keyOf((await rig.create(TEAMSPACE_CLAIM, { name, namespace: NAMESPACE_PREFIX + parent })).metadata);

    const values = await sample(async (parent, name) => {
      const key = await create(parent, name);
      await rig.until(() => isReady(claims.get(key) ?? { metadata: {} }));
    }, 'worker');
    // Or it would serve the floor's claims.
    await worker.stop();
    const references = await sample(async (parent, name) => {
      await create(parent, name);
      const mark = { parent, claim: name };
      const { apiVersion, kind } = TEAMSPACE;
      const metadata = { name: claimedName(mark), labels: claimLabels(mark) };
      const spec = { parent, pods: 1, deletionPolicy: 'Delete' };
      const answer = await apply(send, { apiVersion, kind, metadata, spec });
      for (const object of orderFor(answer as Stored<TeamSpace>, { parent, pods: 1, members: MEMBERS }).objects)
        await apply(send, object);
      const key = keyOf({ name: QUOTA_NAME, namespace: NAMESPACE_PREFIX + metadata.name });
      await rig.until(() => quotas.get(key)?.status?.used !== undefined);
    }, 'floor');
    return ['From a claim to Ready, among 1,000 teams, p50', 'The same, with an expiry and a budget'].map(
      (measure, index) => ({
        measure,
        unit: 'ms',
        values: values.splice(0, rounds),
        references: references.splice(0, rounds),
        aim: index === 0 ? 1.4 : undefined,
      }),
    );
  });
}
