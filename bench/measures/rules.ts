/** What rules cost a pod's admission, and what checking many pods costs the commands. */
import { spawnSync } from 'node:child_process';
import { NAMESPACE_PREFIX } from '../../src/api/names.js';
import { TEAMSPACE, teamSpace } from '../../src/api/teamspace.js';
import type { Rules } from '../../src/api/rules.js';
import { LIMIT_RANGE, NAMESPACE, POD, RESOURCE_QUOTA, SERVICE_ACCOUNT } from '../../src/kube/builtin.js';
import type { Kind } from '../../src/kube/kinds.js';
import { mapConcurrently, pause } from '../../src/util/async.js';
import { Rig, teamName } from '../rig.js';
import { type Figure, median, ROUNDS, timed } from '../stats.js';

const PODS_A_ROUND = 200;
const MANY_PODS = 10_000;
const TEAM = teamName(0);
const RULED = NAMESPACE_PREFIX + TEAM;

const RULES: Rules = {
  images: ['registry.example.com/', 'docker.io/library/'],
  imageVersion: 'Tag',
  serviceTypes: ['ClusterIP'],
  externalIPs: ['192.0.2.0/28'],
  hosts: ['*.$(TEAMSPACE).apps.example.com'],
  ingressClasses: ['internal'],
  storageClasses: ['standard'],
  priorityClasses: ['batch'],
  runtimeClasses: ['gvisor'],
  tolerations: ['pool=payments', 'nvidia.com/gpu'],
  nodeSelector: { pool: ['shared', 'payments'] },
  requiredLabels: ['app.kubernetes.io/name'],
};
const SPEC = { pods: MANY_PODS, cpu: '2000', rules: RULES };
const POD_SPEC = {
  containers: ['app', 'proxy'].map((name) => ({ name, image: `registry.example.com/shop/${name}:1.2.3` })),
  nodeSelector: { pool: 'shared' },
  tolerations: [{ key: 'pool', value: 'payments' }],
};

let made = 0;
const createPod = (rig: Rig, namespace: string): Promise<unknown> =>
  rig.create(POD, { name: `p${made++}`, namespace, labels: { 'app.kubernetes.io/name': 'shop' } }, { spec: POD_SPEC });

function withTeams<T>(count: number, work: (rig: Rig) => Promise<T>): Promise<T> {
  return Rig.use({ fastControllers: true, maxPods: MANY_PODS }, async (rig) => {
    await rig.createTeams(count, SPEC);
    const worker = rig.startWorker();
    await rig.settled(count);
    await worker.stop();
    return work(rig);
  });
}

/** A namespace that is no team's, with copies of the team's objects of these kinds. */
async function plainNamespace(rig: Rig, name: string, kinds: Kind[] = [LIMIT_RANGE, RESOURCE_QUOTA]): Promise<string> {
  const { admin } = rig.cluster;
  await rig.create(NAMESPACE, { name });
  for (const kind of kinds)
    for (const { metadata, spec } of await admin.list(kind, { namespace: RULED }))
      await rig.create(kind, { name: metadata.name, namespace: name }, { spec });
  const counted = async (): Promise<boolean> =>
    (await admin.list(RESOURCE_QUOTA, { namespace: name })).every(({ status }) => status?.used);
  while (!(await counted()) || !(await admin.get(SERVICE_ACCOUNT, 'default', name))) await pause(100);
  return name;
}

/** A quota costs each pod a write of its own, so the reference with the aim has the team's. */
async function admissionAmong(rig: Rig, teams: number, rounds: number): Promise<Figure[]> {
  const namespaces = [RULED, await plainNamespace(rig, 'limited'), await plainNamespace(rig, 'bare', [])];
  const medians: number[][] = namespaces.map(() => []);
  for (let round = -1; round < rounds; round++) {
    const times: number[][] = namespaces.map(() => []);
    for (let pod = 0; pod < PODS_A_ROUND; pod++)
      for (const [i, name] of namespaces.entries()) times[i]?.push(1000 * (await timed(() => createPod(rig, name))));
    if (round >= 0) times.forEach((each, i) => medians[i]?.push(median(each)));
  }
  const [values = [], limited, bare] = medians;
  const measure = `A pod under all rules among ${teams} teams, p50`;
  return [
    { measure: `${measure}, against the same quota alone`, unit: 'ms', values, references: limited, aim: 1.3 },
    { measure: `${measure}, against no quota`, unit: 'ms', values, references: bare },
  ];
}

export async function rules(rounds = ROUNDS): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const teams of [10, 1000])
    figures.push(...(await withTeams(teams, (rig) => admissionAmong(rig, teams, rounds))));
  return figures;
}

/** Every pod breaks the new rule, which is the most that the commands have to hold. */
export function violations(rounds = ROUNDS): Promise<Figure[]> {
  return withTeams(1, async (rig) => {
    await mapConcurrently(Array.from({ length: MANY_PODS }), 16, () => createPod(rig, RULED));
    const tighter = teamSpace(TEAM, { ...SPEC, rules: { ...RULES, imageVersion: 'Digest' } });
    const peaks = (args: string[]): Figure => ({
      measure: `Peak RSS of ${args[0]} over ${MANY_PODS} pods`,
      unit: 'MiB',
      aim: 200,
      values: Array.from({ length: rounds }, () => peakOf(rig, args, JSON.stringify(tighter))),
    });
    const plan = peaks(['plan', '-f', '-', '--fail-on', 'rules']);
    const worker = rig.startWorker();
    const { generation } = (await rig.edit(TEAMSPACE, TEAM, { spec: tighter.spec })).metadata;
    await rig.until(() => rig.ready.get(TEAM)?.metadata.generation === generation);
    await worker.stop();
    return [plan, peaks(['violations', '--all'])];
  });
}

const PRINT_PEAK = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

function peakOf(rig: Rig, args: string[], input: string): number {
  const command = [
    '--import',
    PRINT_PEAK,
    'build/teamspace.cjs',
    ...args,
    '--kubeconfig',
    rig.cluster.plane.kubeconfig,
  ];
  const { status, stderr } = spawnSync(process.execPath, command, { input, encoding: 'utf8', maxBuffer: Infinity });
  if (status !== 1) throw new Error(`${args[0]} did not find the pods: ${stderr}`);
  return Number(stderr.trim().split('\n').at(-1)) / 1024;
}
