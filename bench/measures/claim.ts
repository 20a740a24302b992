/** From a claim to its namespace, against a bare client that makes the same objects and waits for the quota to be counted. */
import { isReady } from '../../src/api/conditions.js';
import { bindingName, FINALIZER, NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE, type TeamSpace } from '../../src/api/teamspace.js';
import { RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { isKind, pathOf } from '../../src/kube/kinds.js';
import { keyOf, type Metadata, type Stored } from '../../src/kube/objects.js';
import { claimedName, claimLabels, type ClaimMark } from '../../src/team/model/claim.js';
import { pause } from '../../src/util/async.js';
import { addFinalizer, apply, bareClient, orderFor, reportReady } from '../floor.js';
import { Rig, teamName } from '../rig.js';
import { type Figure, median, ROUNDS, timed } from '../stats.js';

const TEAMS = 1000;
const SAMPLES = 20;
/** Lets the writes that follow finish, and keeps the controller manager under its rate limit. */
const GAP_MS = 350;
const MEMBERS = [{ kind: 'Group', name: 'developers', role: 'edit' } as const];
const ENFORCE = [{ op: 'copy', from: '/spec/hard', path: '/status/hard' }];

type Medians = Record<'usable' | 'ready', number[]>;

const addressOf = ({ parent, claim }: ClaimMark): Metadata => ({ name: claim, namespace: NAMESPACE_PREFIX + parent });

export function claim(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    const spec = { members: MEMBERS, claims: { max: 2 * SAMPLES } };
    await rig.createTeams(rounds, spec);
    await rig.createTeams(
      rounds,
      { ...spec, claims: { ...spec.claims, maxTTL: '1d' }, budget: { pods: 100 } },
      (index) => `budget-${index}`,
    );
    await rig.createTeams(TEAMS - 2 * rounds, {}, (index) => `other-${index}`);
    let worker = rig.startWorker();
    const { quotas } = await rig.settled(TEAMS);
    const [claims, bindings] = [await rig.watch(TEAMSPACE_CLAIM, {}), await rig.watch(ROLE_BINDING, {})];
    const send = await bareClient(rig);

    const usable = (mark: ClaimMark): Promise<void> => {
      const namespace = NAMESPACE_PREFIX + claimedName(mark);
      const [quota, binding] = [
        keyOf({ name: QUOTA_NAME, namespace }),
        keyOf({ name: bindingName('edit'), namespace }),
      ];
      return rig.until(() => quotas.get(quota)?.status?.used !== undefined && bindings.has(binding));
    };
    const ready = (mark: ClaimMark): Promise<void> =>
      rig.until(() => isReady(claims.get(keyOf(addressOf(mark))) ?? { metadata: {} }));

    /** With `recorded`, it also sends the worker's finalizers and statuses, and has the quota hold before it gives access. */
    const serve = async (mark: ClaimMark, recorded: boolean): Promise<void> => {
      if (recorded) await addFinalizer(send, TEAMSPACE_CLAIM, addressOf(mark));
      const [{ apiVersion, kind }, { parent }, name] = [TEAMSPACE, mark, claimedName(mark)];
      const metadata = { name, labels: claimLabels(mark), finalizers: recorded ? [FINALIZER] : undefined };
      const own = { parent, pods: 1, deletionPolicy: 'Delete' };
      const team = (await send(pathOf(TEAMSPACE), 'json', {
        apiVersion,
        kind,
        metadata,
        spec: own,
      })) as Stored<TeamSpace>;
      if (recorded) await send(pathOf(TEAMSPACE, { name }));
      for (const object of orderFor(team, { parent, pods: 1, members: MEMBERS }).objects) {
        await apply(send, object);
        const status = { ...object.metadata, subresource: 'status' };
        if (recorded && isKind(object, RESOURCE_QUOTA))
          await send(pathOf(RESOURCE_QUOTA, status), 'json-patch+json', ENFORCE);
      }
      if (!recorded) return;
      await reportReady(send, TEAMSPACE, { name });
      await usable(mark);
      await reportReady(send, TEAMSPACE_CLAIM, addressOf(mark));
    };

    const series = (): Medians => ({ usable: [], ready: [] });
    const [ours, underBudget, floor, recorded] = [series(), series(), series(), series()];
    /** Adds the median time until this parent's claims are usable, and until they are Ready. */
    const sample = async (medians: Medians, parent: string, by: 'worker' | 'floor' | 'recorded'): Promise<void> => {
      const times: [number, number, void][] = [];
      while (times.length < SAMPLES) {
        const mark = { parent, claim: `${by}-${times.length}` };
        await pause(GAP_MS);
        const create = async (): Promise<void> => {
          await rig.create(TEAMSPACE_CLAIM, addressOf(mark));
          if (by !== 'worker') await serve(mark, by === 'recorded');
        };
        const last = by === 'floor' ? usable : ready;
        times.push(await Promise.all([timed(() => usable(mark)), timed(() => last(mark)), create()]));
      }
      medians.usable.push(1000 * median(times.map(([first]) => first)));
      medians.ready.push(1000 * median(times.map(([, second]) => second)));
    };

    // In turns, since a machine's speed drifts over minutes.
    for (let round = 0; round < rounds; round++) {
      if (round > 0) worker = rig.startWorker();
      await worker.idle(2);
      await sample(underBudget, `budget-${round}`, 'worker');
      await sample(ours, teamName(round), 'worker');
      // Or it would serve the references' claims.
      await worker.stop();
      await sample(floor, teamName(round), 'floor');
      await sample(recorded, teamName(round), 'recorded');
    }
    const figure = (measure: string, values: number[], references: number[], aim?: number): Figure => ({
      measure,
      unit: 'ms',
      values,
      references,
      aim,
    });
    return [
      figure('From a claim until it is usable, among 1,000 teams, p50', ours.usable, floor.usable, 1.4),
      figure('Until it is Ready', ours.ready, floor.usable, 1.4),
      figure(
        'Until it is Ready, against a client that also writes finalizers and statuses',
        ours.ready,
        recorded.ready,
      ),
      figure('Until it is usable, with an expiry and a budget', underBudget.usable, floor.usable),
      figure('Until it is Ready, with those', underBudget.ready, floor.usable),
    ];
  });
}
