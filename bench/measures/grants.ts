/** How long after its time a grant's raise and its access have both ended. */
import { bindingName, NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { pause } from '../../src/util/async.js';
import { Rig, type WorkerProcess } from '../rig.js';
import { type Figure, ROUNDS } from '../stats.js';

const RAISE = '99';
const LASTS_MS = 5000;

/** Each acts while the grant is in force, and gives the time from which its end can be expected. */
const CASES: Record<string, (rig: Rig, worker: WorkerProcess, due: number) => Promise<number>> = {
  'on a team that has stalled': async (rig, _, due) => {
    await rig.edit(TEAMSPACE, 'night', { spec: { className: 'missing' } });
    return due;
  },
  'after a failover': async (rig, worker, due) => {
    rig.startWorker();
    await worker.stop();
    return due;
  },
  "from a worker's start, if none ran": async (rig, worker, due) => {
    await worker.stop();
    await pause(due + 1000 - Date.now());
    rig.startWorker();
    return Date.now();
  },
};

export async function grants(rounds = ROUNDS): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [name, disturb] of Object.entries(CASES)) {
    const values: number[] = [];
    while (values.length < rounds) values.push(await Rig.use({}, (rig) => delay(rig, disturb)));
    figures.push({ measure: `A grant ends, ${name}`, unit: 's', aim: 3, values });
  }
  return figures;
}

async function delay(rig: Rig, disturb: (typeof CASES)[string]): Promise<number> {
  const namespace = `${NAMESPACE_PREFIX}night`;
  await rig.createTeam('night');
  const worker = rig.startWorker();
  await rig.until(() => rig.ready.size === 1);
  const [quotas, bindings] = [
    await rig.watch(RESOURCE_QUOTA, { namespace }),
    await rig.watch(ROLE_BINDING, { namespace }),
  ];
  const given = (): boolean[] => [
    quotas.get(`${namespace}/${QUOTA_NAME}`)?.spec?.hard?.pods === RAISE,
    bindings.has(`${namespace}/${bindingName('admin')}`),
  ];
  const due = Date.now() + LASTS_MS;
  await rig.create(
    TEAMSPACE_GRANT,
    { name: 'night' },
    {
      spec: {
        teamSpace: 'night',
        reason: 'the benchmark',
        expiresAt: new Date(due).toISOString(),
        quota: { pods: RAISE },
        members: [{ kind: 'User', name: 'kim', role: 'admin' }],
      },
    },
  );
  await rig.until(() => given().every(Boolean));
  const from = await disturb(rig, worker, due);
  await rig.until(() => !given().some(Boolean));
  return (Date.now() - from) / 1000;
}
