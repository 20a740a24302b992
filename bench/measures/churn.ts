/** Whether the heap grows while objects of every kind come and go. */
import { currentReason } from '../../src/api/conditions.js';
import { NAMESPACE_PREFIX, QUOTA_NAME, SHARED_NAMESPACE } from '../../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { CONFIG_MAP, DEPLOYMENT, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import type { KubeClient } from '../../src/kube/client.js';
import type { Kind } from '../../src/kube/kinds.js';
import type { Metadata } from '../../src/kube/objects.js';
import { pause } from '../../src/util/async.js';
import { progress, Rig, teamName, type WorkerProcess } from '../rig.js';
import { type Figure, median } from '../stats.js';

const TEAMS = 200;
const MINUTES = 30;
const LIFETIME_S = 10;
const PATIENCE_MS = 30_000;
const PARENT = 'parent';
const SLEEPER = 'sleeper';
const BORROWERS = ['borrower-0', 'borrower-1'];
const REPORT_HEAP = `import { getHeapCodeStatistics } from 'node:v8';
process.on('SIGUSR2', () => {
  gc(), gc();
  const { heapUsed } = process.memoryUsage();
  const code = getHeapCodeStatistics();
  console.error('heap', heapUsed, code.code_and_metadata_size + code.bytecode_and_metadata_size);
})`;

/** `reason` is what its Ready has to say before it is deleted, so that no kind is churned in name only. */
type Brief = [Kind, Metadata, spec: object, reason?: string];

/** One is made each second, in turn, and deleted ten seconds later. Every name is new. */
function brief(second: number): Brief {
  const name = `brief-${second}`;
  const team = teamName(second % TEAMS);
  const members = [{ kind: 'User', name, role: 'edit' }];
  const objects = [{ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name } }];
  // A status keeps its last ten grants, so these go to few teams, which are full before the heap is compared.
  const granted = teamName(second % 5);
  const expiresAt = new Date(Date.now() + 5000).toISOString();
  const choices: Brief[] = [
    [TEAMSPACE, { name }, { pods: 1, members, objects, copies: [{ kind: 'ConfigMap', name: 'source' }] }, 'Applied'],
    [
      TEAMSPACE_GRANT,
      { name },
      { teamSpace: granted, reason: name, expiresAt, members, quota: { pods: 99 } },
      'Expired',
    ],
    [TEAMSPACE, { name }, { pods: 1, parent: PARENT, deletionGrace: '5s' }, 'Applied'],
    [
      WEBAPP,
      { name, namespace: NAMESPACE_PREFIX + team },
      { image: 'localhost/app:1', config: { NAME: name } },
      'RollingOut',
    ],
    [TEAMSPACE_CLAIM, { name, namespace: NAMESPACE_PREFIX + PARENT }, {}, 'Applied'],
    [
      TEAMSPACE_REQUEST,
      { name, namespace: NAMESPACE_PREFIX + team },
      { requester: name, role: 'admin', for: '1h', reason: name },
      'Pending',
    ],
    [
      TEAMSPACE_REQUEST,
      { name, namespace: NAMESPACE_PREFIX + SLEEPER },
      { requester: name, wake: true, for: '3s', reason: name },
      'Ended',
    ],
    [TEAMSPACE_CLASS, { name }, { defaults: { members } }],
  ];
  return choices[second % choices.length] as Brief;
}

async function retire(admin: KubeClient, [kind, metadata, , reason]: Brief): Promise<void> {
  for (const deadline = performance.now() + PATIENCE_MS; reason; await pause(200)) {
    const object = await admin.get(kind, metadata.name, metadata.namespace);
    const found = object && currentReason(object);
    if (found === reason) break;
    if (performance.now() > deadline) throw new Error(`${kind.kind} ${metadata.name} is ${found}, not ${reason}`);
  }
  await admin.delete(kind, metadata);
}

/** In MiB, after a full collection. `code` is the part that V8 has compiled. */
function heapOf(worker: WorkerProcess): Promise<{ heap: number; code: number }> {
  return new Promise((resolve) => {
    worker.onLine = (line) => {
      const [word, heap, code] = line.split(' ');
      if (word === 'heap') resolve({ heap: Number(heap) / 2 ** 20, code: Number(code) / 2 ** 20 });
    };
    worker.signal('SIGUSR2');
  });
}

export function churn(): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    const { admin } = rig.cluster;
    const source = { name: 'source', namespace: SHARED_NAMESPACE };
    await rig.create(NAMESPACE, { name: SHARED_NAMESPACE });
    await rig.create(CONFIG_MAP, source);
    await rig.createTeams(TEAMS);
    await rig.createTeam(PARENT, { budget: { pods: 45 }, claims: { max: 50 } });
    for (const name of BORROWERS)
      await rig.createTeam(name, { parent: PARENT, pods: 2, cpu: '8', burst: { pods: 40 } });
    await rig.createTeam(SLEEPER, { sleep: { awake: [] } });
    const report = `--import=data:text/javascript,${encodeURIComponent(REPORT_HEAP)}`;
    const worker = rig.startWorker([], undefined, ['--expose-gc', report]);
    await rig.until(() => rig.ready.size === TEAMS + 4);
    for (const name of [...BORROWERS, SLEEPER]) await rig.createWorkload(DEPLOYMENT, name, 2);
    const [heaps, data, sizes]: [number[], number[], number[]] = [[], [], []];
    for (let second = 0, started = performance.now(); heaps.length < MINUTES; second++) {
      const tick = pause(1000);
      const [kind, metadata, spec] = brief(second);
      await rig.create(kind, metadata, { spec });
      if (second >= LIFETIME_S) await retire(admin, brief(second - LIFETIME_S));
      await admin.replace(CONFIG_MAP, {
        ...CONFIG_MAP,
        plural: undefined,
        metadata: source,
        data: { at: String(second) },
      });
      for (let index = second * 5; index < second * 5 + 5; index++) {
        await rig.change(teamName(index % TEAMS));
        const namespace = NAMESPACE_PREFIX + teamName((index + TEAMS / 2) % TEAMS);
        await admin.delete(RESOURCE_QUOTA, { name: QUOTA_NAME, namespace });
      }
      // They take turns, so each has to wait for the other's loan.
      if (second % 45 === 0)
        for (const [index, name] of BORROWERS.entries()) await rig.scale(name, (second / 45) % 2 === index ? 18 : 1);
      await tick;
      if (performance.now() - started < (heaps.length + 1) * 60_000) continue;
      sizes.push(worker.memory('now'));
      const { heap, code } = await heapOf(worker);
      heaps.push(heap);
      data.push(heap - code);
      progress(
        `churn, minute ${heaps.length}: heap ${heap.toFixed(2)} MiB, of which code ${code.toFixed(2)}, RSS ${sizes.at(-1)?.toFixed(1)}`,
      );
    }
    // The compiler is at work in the first minutes.
    const compared = (measure: string, minutes: number[]): Figure => ({
      measure: `${measure}, minutes 26 to 30 of churn against 11 to 15`,
      unit: 'MiB',
      values: [median(minutes.slice(25))],
      references: [median(minutes.slice(10, 15))],
    });
    return [
      { ...compared('Heap after collection', heaps), aim: 1.02 },
      compared('The same without compiled code', data),
      compared('RSS', sizes),
    ];
  });
}
