/** Random actions of users while the workers are killed and frozen, and then what has to hold whatever happened. */
import { beforeAll, describe, expect, test } from '@jest/globals';
import { isReady } from '../../src/api/conditions.js';
import { CLAIM_SEPARATOR, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { NAMESPACE } from '../../src/kube/builtin.js';
import { KubeClient } from '../../src/kube/client.js';
import { pause } from '../../src/util/async.js';
import { useCluster } from '../support/cluster.js';
import { createSource, DECLARABLE, OBJECT_KINDS } from './actions/objects.js';
import { CLASSES, classSpec } from './actions/steps.js';
import { CAREFUL_CLASSES, carefulSpec } from './actions/undo.js';
import { BUDGET_INVARIANTS, raisesIn } from './invariants/budgets.js';
import { CLAIM_INVARIANTS } from './invariants/claims.js';
import { GRANT_INVARIANTS } from './invariants/grants.js';
import { budgetMembersOf, budgetOf, rootOf } from './invariants/ledger.js';
import { OBJECT_INVARIANTS } from './invariants/objects.js';
import { TEAM_INVARIANTS } from './invariants/teams.js';
import { UNDO_INVARIANTS } from './invariants/undo.js';
import { Journal } from './journal.js';
import { deleteAfterOf } from './model.js';
import { Random } from './random.js';
import { LANES, scriptOf } from './script.js';
import { Timeline } from './timeline.js';
import { User } from './user.js';
import { WATCHED } from './watched.js';
import { Workers } from './workers.js';

/** Each has three faults, and these two have all five kinds between them. */
const FIXED_SEEDS = ['6', '7'];
const SEEDS = process.env.TEAMSPACE_CHAOS_SEEDS?.match(/[^\s,]+/g) ?? FIXED_SEEDS;
const ROUNDS = Number(process.env.TEAMSPACE_CHAOS_ROUNDS || 1);
if (!Number.isInteger(ROUNDS) || ROUNDS < 1)
  throw new Error('Set TEAMSPACE_CHAOS_ROUNDS to a whole number, 1 or more, or unset it.');

/** Longer than any expiry that an action sets, and than the namespace controller waits before it starts. */
const QUIET_MS = 7000;
/** Twice the worker's longest wait between two tries. What is wrong after so long a silence stays wrong. */
const STUCK_MS = 120_000;
const RESTLESS_MS = 480_000;
const TIMEOUT_MS = ROUNDS * 600_000 + RESTLESS_MS;
/** One fault of the worker's often shows in many teams. */
const MOST_HISTORIES = 3;

const INVARIANTS = [
  ...TEAM_INVARIANTS,
  ...BUDGET_INVARIANTS,
  ...CLAIM_INVARIANTS,
  ...OBJECT_INVARIANTS,
  ...GRANT_INVARIANTS,
  ...UNDO_INVARIANTS,
];

const stepsOf = (seed, rounds?) => scriptOf(new Random(seed), rounds);

test('the fixed seeds together take every action', () => {
  const taken = new Set(FIXED_SEEDS.flatMap((seed) => stepsOf(seed).flat()).map(({ action }) => action));
  const left = LANES.flatMap(({ actions }) => actions).filter((action) => !taken.has(action));
  expect(left.map(({ name }) => name)).toEqual([]);
});

test('a seed fixes the steps, and more rounds only add to them', () => {
  const brief = (steps) => steps.map(({ subject, atMs, action }) => `${atMs} ${subject}: ${action.name}`);
  const once = stepsOf('1').map(brief);
  expect(stepsOf('1', 2).map((steps) => brief(steps.slice(0, steps.length / 2)))).toEqual(once);
  expect(stepsOf('2').map(brief)).not.toEqual(once);
});

describe.each(SEEDS)('seed %s', (seed) => {
  const cluster = useCluster({ install: { objectKinds: OBJECT_KINDS } });
  // A write that is given up may still land, and the invariants have to know what users did. So they wait for each answer.
  beforeAll(() => {
    const { admin, plane } = cluster.local;
    admin.close();
    const patient = KubeClient.connect({ kubeconfig: plane.kubeconfig, requestTimeout: 0 });
    cluster.local.admin = patient.within({ fieldManager: 'admin' });
  });

  test(
    'every invariant holds once things have settled',
    async () => {
      const random = new Random(seed);
      const timeline = new Timeline();
      const journal = new Journal(cluster.admin, timeline);
      const world = { timeline, journal, user: new User(cluster, timeline), workers: new Workers(cluster, timeline) };
      try {
        await prepare(world, random);
        const webhook = await world.workers.holdWrites(random.fork('webhook'));
        const failed = await act(world, stepsOf(seed, ROUNDS)).finally(() => webhook.stop());
        const breaches = [...failed, ...(await settle(world))];
        if (breaches.length > 0) throw new Error(report(world, seed, breaches));
        // The invariants would all hold if nothing had happened. But how much a worker gets done depends on the machine.
        const counts = tally(world);
        expect(counts['deleted teams']).toBeGreaterThan(0);
        const missed = Object.keys(counts).filter((name) => counts[name] === 0);
        if (missed.length > 0) console.warn(`Seed ${seed} shows less than usual. It had no ${missed.join(', no ')}.`);
      } finally {
        journal.stop();
      }
    },
    TIMEOUT_MS,
  );
});

async function prepare({ journal, user, workers }, random) {
  await createSource(user);
  for (const watched of WATCHED) await journal.watch(watched);
  for (const name of CLASSES) await user.create(TEAMSPACE_CLASS, { name }, classSpec(random.fork(name)));
  for (const name of CAREFUL_CLASSES) await user.create(TEAMSPACE_CLASS, { name }, carefulSpec(random.fork(name)));
  while (workers.running.length < 3) workers.start();
  await workers.leader();
}

/** Takes every step, however late, and gives those that failed. */
async function act(world, script) {
  const started = performance.now();
  const failed = [];
  const follow = async (steps) => {
    for (const step of steps) {
      const { subject, index, atMs, action } = step;
      await pause(started + atMs - performance.now());
      world.timeline.add('action', `${subject}, step ${index}: ${action.name}`);
      await action.run({ ...world, ...step }).catch((error) => {
        failed.push({
          invariant: 'Every step can be taken',
          team: subject,
          text: `${subject}, step ${index}: ${action.name}: ${error.message}`,
        });
      });
    }
  };
  await Promise.all(script.map(follow));
  return failed;
}

/** Waits until nothing changes and all holds. It goes on waiting while things move, so a slow machine only takes longer. */
async function settle(world) {
  const started = performance.now();
  for (;;) {
    await pause(1000);
    if (world.journal.failure) throw world.journal.failure;
    const quietMs = performance.now() - Math.max(started, world.journal.changedAt);
    const isLate = quietMs > STUCK_MS || performance.now() - started > RESTLESS_MS;
    if (quietMs < QUIET_MS && !isLate) continue;
    const breaches = INVARIANTS.flatMap(({ name, check }) =>
      check(world).map((breach) => ({ ...breach, invariant: name })),
    );
    if (quietMs < QUIET_MS) breaches.push({ invariant: 'Things settle', text: 'objects are still changing' });
    if (breaches.length === 0 || isLate) return breaches;
  }
}

/** What comes about many times, unless the workers are starved. */
function tally(world) {
  const count = (kind, matches) => world.journal.lives(kind).filter(matches).length;
  const isBudgeted = ({ team, key, revision }) =>
    budgetOf(world, rootOf(team.at(revision) ?? team.last), key, revision) < Infinity;
  return {
    'deleted teams': count(TEAMSPACE, ({ isGone }) => isGone),
    'claims answered': count(TEAMSPACE_CLAIM, ({ last }) => last.status),
    'raises under a budget': raisesIn(budgetMembersOf(world)).filter(isBudgeted).length,
    'objects and copies made': DECLARABLE.filter(([kind, name]) =>
      count(kind, (life) => life.name === name && life.first.metadata.labels?.[Label.team]),
    ).length,
    'grants started': count(TEAMSPACE_GRANT, ({ versions }) => versions.some(isReady)),
    'namespaces given a grace': count(NAMESPACE, ({ versions }) => versions.some(deleteAfterOf)),
    'held writes': world.workers.heldWrites,
  };
}

function report({ journal, timeline }, seed, breaches) {
  const teams = [...new Set(breaches.map(({ team }) => team))].slice(0, MOST_HISTORIES);
  const histories = teams.map((team) => {
    const pattern = new RegExp(team ? relatedTo(team, journal).join('|') : 'which is a bug');
    return `\nThe timeline of ${team ?? 'the workers'}:\n${timeline.about(pattern)}`;
  });
  return [
    `To take these steps again: TEAMSPACE_CHAOS_SEEDS=${seed} TEAMSPACE_CHAOS_ROUNDS=${ROUNDS} npm run test:chaos`,
    ...breaches.map(({ invariant, text }) => `Broken: ${invariant}: ${text}`),
    ...histories,
  ].join('\n');
}

/** What the lines of a team's timeline mention: itself, its claim, its classes, its parents or its children. */
function relatedTo(team, journal) {
  const versions = journal.lives(TEAMSPACE).flatMap((life) => life.versions);
  const related = versions.flatMap(({ metadata: { name }, spec }) => {
    if (name !== team) return spec?.parent === team ? [name] : [];
    return [spec?.className && `Class ${spec.className} `, spec?.parent && `TeamSpace ${spec.parent} `];
  });
  return [...new Set([team, team.replace(CLAIM_SEPARATOR, '/'), ...related.filter(Boolean)])];
}
