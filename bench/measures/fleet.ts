/** A fleet that uses every feature: families with members, five objects each, rules, budgets, loans and sleep. */
import { NAMESPACE_PREFIX, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { DEPLOYMENT } from '../../src/kube/builtin.js';
import { mapConcurrently, pause } from '../../src/util/async.js';
import { progress, Rig, ROOT_CA } from '../rig.js';
import { type Figure, median, ROUNDS, timed } from '../stats.js';

const FAMILIES = 300;
const SAMPLES = 40;
const GAP_MS = 50;

const object = (apiVersion: string, kind: string, name: string, body?: object): object => ({
  apiVersion,
  kind,
  metadata: { name },
  ...body,
});
const STANDARD = {
  podSecurity: 'baseline',
  network: { isolation: 'Ingress' },
  members: [{ kind: 'Group', name: 'platform', role: 'view' }],
  rules: { images: ['localhost/', 'registry.example.com/'], imageVersion: 'Tag', serviceTypes: ['ClusterIP'] },
  objects: [
    object('v1', 'ServiceAccount', 'deployer'),
    object('v1', 'ServiceAccount', 'app'),
    object('v1', 'ConfigMap', 'region', { data: { region: 'west' } }),
    object('v1', 'ConfigMap', 'proxy', { data: { url: 'http://proxy.example.com:3128' } }),
    object('networking.k8s.io/v1', 'NetworkPolicy', 'own-pods', {
      spec: { podSelector: {}, ingress: [{ from: [{ podSelector: {} }] }] },
    }),
  ],
};

/** Two in three have five namespaces, and the rest four. `dev` is asleep, and `test` has a schedule and is awake. */
function family(index: number): [name: string, spec: object][] {
  const parent = `f${index}`;
  const members = [
    { kind: 'Group', name: `${parent}-leads`, role: 'admin' },
    { kind: 'Group', name: `${parent}-developers`, role: 'edit' },
  ];
  const rules = { hosts: [`*.${parent}.example.com`] };
  const small = { parent, pods: 1, burst: { pods: 20, 'requests.cpu': '8' } };
  const teams: [string, object][] = [
    [parent, { className: 'standard', pods: 2, members, rules, budget: { pods: 50, 'requests.cpu': '20' } }],
    [`${parent}-prod`, { parent, pods: 10, cpu: '4' }],
    [`${parent}-test`, { ...small, sleep: { awake: ['Mon-Sun 00:00-24:00'], timeZone: 'Europe/Berlin' } }],
    [`${parent}-dev`, { ...small, sleep: { awake: [] } }],
    [`${parent}-ci`, small],
  ];
  return teams.slice(0, index % 3 === 2 ? 4 : 5);
}

function measureFleet(families: number, rounds: number): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    const teams = Array.from({ length: families }, (_, index) => family(index)).flat();
    const parents = Array.from({ length: families }, (_, index) => `f${index}`);
    await rig.create(TEAMSPACE_CLASS, { name: 'standard' }, { spec: { defaults: STANDARD } });
    await mapConcurrently(teams, 16, ([name, spec]) => rig.createTeam(name, spec));
    let worker = rig.startWorker();
    let termsLost = 0;
    worker.onLine = (line) => {
      if (line.includes('lost the Lease')) progress(`the Lease has been lost ${++termsLost} times`);
    };
    const provisioning = await timed(async () => {
      for (const share of [0.25, 0.5, 0.75, 1]) {
        await rig.until(() => rig.ready.size >= share * teams.length);
        progress(`${rig.ready.size} are Ready`);
      }
    });
    progress(`${teams.length} namespaces were Ready in ${provisioning} s, at ${worker.memory('peak')} MiB`);
    const { quotas, certificates } = await rig.settled(teams.length);
    const pods = await rig.watchPods();
    await mapConcurrently(parents, 16, (parent) => rig.createWorkload(DEPLOYMENT, `${parent}-test`, 2));
    await rig.until(() => pods() === 2 * families);
    progress(`each family has a loan, at ${worker.memory('peak')} MiB`);
    // Among ten times as many, a pass outlasts the interval, so the worker is never idle.
    if (families === FAMILIES) await worker.idle(3);

    const [values, references]: [number[], number[]] = [[], []];
    for (let round = 0; round < rounds; round++) {
      const [ours, theirs]: [number[], number[]] = [[], []];
      while (ours.length < SAMPLES) {
        const [name] = teams[((round * SAMPLES + ours.length) * 13) % teams.length] ?? [];
        for (const [times, store, object] of [
          [ours, quotas, QUOTA_NAME],
          [theirs, certificates, ROOT_CA],
        ] as const) {
          await pause(GAP_MS);
          times.push(1000 * (await rig.restored(store, { name: object, namespace: NAMESPACE_PREFIX + name })));
        }
      }
      values.push(median(ours));
      references.push(median(theirs));
    }
    const [peaks, restarts, comparisons] = [[worker.memory('peak')], [] as number[], [] as number[]];
    // Nothing points to its drift, and a list has it last.
    const last = `${NAMESPACE_PREFIX}${parents.toSorted().at(-1)}-prod`;
    for (const parent of parents.slice(-rounds)) {
      await worker.stop();
      const applied = await rig.change(`${parent}-prod`);
      const repaired = rig.restored(quotas, { name: QUOTA_NAME, namespace: last });
      worker = rig.startWorker();
      restarts.push(await timed(applied));
      comparisons.push(await repaired);
      peaks.push(worker.memory('peak'));
      progress(`a restart took ${restarts.at(-1)} s, and ${comparisons.at(-1)} s for drift`);
    }
    const size = `${teams.length.toLocaleString('en')} namespaces`;
    return [
      { measure: `A fleet of ${size}, until all are Ready`, unit: 's', values: [provisioning] },
      { measure: `Repair among ${size}, p50`, unit: 'ms', values, references },
      { measure: `Restart among ${size}, until a changed team is Ready`, unit: 's', values: restarts },
      { measure: `Restart among ${size}, until drift in the last is repaired`, unit: 's', values: comparisons },
      { measure: `Peak RSS, ${size}`, unit: 'MiB', values: [Math.max(...peaks)] },
      { measure: `Losses of the Lease, ${size}`, unit: 'times', values: [termsLost], aim: 0 },
    ];
  });
}

export const fleet = (rounds = ROUNDS): Promise<Figure[]> => measureFleet(FAMILIES, rounds);
export const largeFleet = (rounds = ROUNDS): Promise<Figure[]> => measureFleet(10 * FAMILIES, rounds);
