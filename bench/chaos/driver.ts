/** Random user actions under worker faults, and then the invariants. docs/performance.md gives the method. */
import { setMaxListeners } from 'node:events';
import { isReady } from '../../src/api/conditions.js';
import { CLAIM_SEPARATOR, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { NAMESPACE } from '../../src/kube/builtin.js';
import { pause } from '../../src/support/async.js';
import { progress, Rig, teamName } from '../rig.js';
import { type Figure, ROUNDS } from '../stats.js';
import { type Action, CLASS_ACTIONS, FAULTS, TEAM_ACTIONS } from './actions.js';
import { BUDGET_INVARIANTS, raisesIn } from './budget-invariants.js';
import { CLAIM_INVARIANTS } from './claim-invariants.js';
import { CHILD_ACTIONS, CLAIM_ACTIONS, PARENT_ACTIONS, POD_ACTIONS } from './family-actions.js';
import { childrenOf, childSpec, claimedOf, PARENTS, parentSpec } from './family-steps.js';
import {
  GRANT_ACTIONS,
  GRANT_CHILDREN,
  GRANT_PARENT,
  GRANT_PARENT_ACTIONS,
  GRANT_TEAMS,
  grantParentSpec,
} from './grant-actions.js';
import { GRANT_INVARIANTS } from './grant-invariants.js';
import { type Breach, INVARIANTS } from './invariants.js';
import { Journal } from './journal.js';
import { accountsOf, budgetOf, rootOf } from './ledger.js';
import { deleteAfterOf, fittingOutcomes } from './model.js';
import {
  createSource,
  DECLARABLE,
  OBJECT_ACTIONS,
  OBJECT_KINDS,
  OBJECT_TEAMS,
  objectsSpec,
  SOURCE_ACTIONS,
} from './object-actions.js';
import { OBJECT_INVARIANTS } from './object-invariants.js';
import { Random } from './random.js';
import { CLASSES, classSpec, type Step, within } from './steps.js';
import { Timeline } from './timeline.js';
import { CAREFUL_ACTIONS, CAREFUL_CLASSES, carefulSpec, UNDO_ACTIONS, UNDO_TEAMS, undoSpec } from './undo-actions.js';
import { UNDO_INVARIANTS } from './undo-invariants.js';
import { User } from './user.js';
import { WATCHED } from './watched.js';
import { Workers } from './workers.js';
import type { World } from './world.js';

const WORKERS = 3;
const ACTING_MS = 80_000;
/** Under faults there is no leader for half of the time, and the families would hardly fill their budgets. */
const HEAD_START_MS = 40_000;
/** Longer than any expiry that an action sets, and than the namespace controller waits before it starts. */
const QUIET_MS = 7000;
/** Longer than the worker's longest wait between two tries. */
const SETTLING_MS = 75_000;

/** Each subject takes its steps one after another, and all subjects at once. */
interface Lane extends Pick<Step, 'initial'> {
  subjects: string[];
  actions: Action[];
  gapMs: [number, number];
}

const EARLY_LANES: Lane[] = [
  { subjects: PARENTS, actions: PARENT_ACTIONS, gapMs: [0, 3000], initial: parentSpec },
  { subjects: PARENTS.flatMap(childrenOf), actions: CHILD_ACTIONS, gapMs: [0, 5000], initial: childSpec },
  { subjects: PARENTS.flatMap(claimedOf), actions: CLAIM_ACTIONS, gapMs: [0, 6000] },
  { subjects: PARENTS.map((parent) => `${parent}-pods`), actions: POD_ACTIONS, gapMs: [0, 3000] },
  { subjects: OBJECT_TEAMS, actions: OBJECT_ACTIONS, gapMs: [0, 5000], initial: objectsSpec },
  { subjects: ['source'], actions: SOURCE_ACTIONS, gapMs: [2000, 12_000] },
  { subjects: GRANT_TEAMS, actions: GRANT_ACTIONS, gapMs: [0, 4000] },
  { subjects: [GRANT_PARENT], actions: GRANT_PARENT_ACTIONS, gapMs: [0, 8000], initial: grantParentSpec },
  { subjects: GRANT_CHILDREN, actions: GRANT_ACTIONS, gapMs: [0, 4000], initial: childSpec },
  { subjects: UNDO_TEAMS, actions: UNDO_ACTIONS, gapMs: [0, 3000], initial: undoSpec },
  { subjects: CAREFUL_CLASSES, actions: CAREFUL_ACTIONS, gapMs: [1000, 6000] },
];

const OTHER_LANES: Lane[] = [
  { subjects: Array.from({ length: 30 }, (_, index) => teamName(index)), actions: TEAM_ACTIONS, gapMs: [0, 5000] },
  { subjects: CLASSES, actions: CLASS_ACTIONS, gapMs: [2000, 12_000] },
  { subjects: ['workers'], actions: FAULTS, gapMs: [3000, 9000] },
];

const ALL_INVARIANTS = [
  ...INVARIANTS,
  ...BUDGET_INVARIANTS,
  ...CLAIM_INVARIANTS,
  ...OBJECT_INVARIANTS,
  ...GRANT_INVARIANTS,
  ...UNDO_INVARIANTS,
];

export async function chaos(rounds = ROUNDS, firstSeed: number): Promise<Figure[]> {
  const runs: Record<string, number>[] = [];
  for (let seed = firstSeed; seed < firstSeed + rounds; seed++)
    runs.push(await Rig.use({ fastControllers: true }, (rig) => run(rig, seed)));
  return Object.keys(runs[0] ?? {}).map((name) => ({
    measure: `Chaos: ${name}`,
    unit: '',
    values: runs.map((counts) => counts[name] ?? NaN),
    ...(name === 'breaches' && { aim: 0, required: true }),
  }));
}

async function run(rig: Rig, seed: number): Promise<Record<string, number>> {
  const { admin } = rig.cluster;
  const random = new Random(String(seed));
  const timeline = new Timeline();
  const world = {
    journal: new Journal(admin, timeline),
    user: new User(admin, timeline),
    workers: new Workers(rig, timeline),
  };
  const { journal, user, workers } = world;
  try {
    await rig.cluster.install({ objectKinds: OBJECT_KINDS });
    await createSource(user);
    for (const watched of WATCHED) await journal.watch(watched);
    for (const name of CLASSES) await user.create(TEAMSPACE_CLASS, { name }, classSpec(random.fork(name)));
    for (const name of CAREFUL_CLASSES) await user.create(TEAMSPACE_CLASS, { name }, carefulSpec(random.fork(name)));
    while (workers.running.length < WORKERS) workers.start();
    if (!(await within(60_000, () => workers.leader()))) throw new Error('no worker became the leader');

    const webhook = await workers.holdWrites(random.fork('webhook'));
    await act(world, timeline, random).finally(() => webhook.stop());
    const breaches = await settle(world);
    report(seed, breaches, world, timeline);
    return {
      "users' writes": user.writes,
      'deleted teams': journal.lives(TEAMSPACE).filter(({ isGone }) => isGone).length,
      'claimed teams': journal.lives(TEAMSPACE).filter(({ first }) => first.metadata.labels?.[Label.claim]).length,
      'raises under a budget': raisesIn(accountsOf(world)).filter(
        ({ team, key, revision }) => budgetOf(world, rootOf(team.at(revision) ?? team.last), key, revision) < Infinity,
      ).length,
      'objects and copies made': DECLARABLE.flatMap(([kind, name]) =>
        journal.lives(kind).filter((life) => life.name === name && life.first.metadata.labels?.[Label.team]),
      ).length,
      'grants started': journal.lives(TEAMSPACE_GRANT).filter(({ versions }) => versions.some(isReady)).length,
      'namespaces deleted after a grace': journal.lives(NAMESPACE).filter(({ deletion }) => deleteAfterOf(deletion))
        .length,
      'deletions undone or cancelled': journal
        .lives(TEAMSPACE)
        .filter((team) => team.isGone && fittingOutcomes(world, team).includes('Cancelled')).length,
      'held writes': workers.heldWrites,
      breaches: breaches.length,
    };
  } finally {
    journal.stop();
  }
}

/** A seed fixes each subject's sequence of actions. What they meet, and how far the sequence gets, is up to timing. */
async function act(world: World, timeline: Timeline, seeded: Random): Promise<void> {
  const over = AbortSignal.timeout(HEAD_START_MS + ACTING_MS);
  setMaxListeners(0, over);
  const start = ({ subjects, actions, gapMs, initial }: Lane): Promise<void>[] =>
    subjects.map(async (subject) => {
      for (let index = 0; ; index++) {
        const random = seeded.fork(subject).fork(index);
        await pause(random.between(...gapMs), over);
        if (over.aborted) return;
        const action = random.weighted(actions);
        timeline.add('action', `${subject}, step ${index}: ${action.name}`);
        await action.run({ ...world, subject, index, random, over, initial });
      }
    });
  const others = pause(HEAD_START_MS).then(() => Promise.all(OTHER_LANES.flatMap(start)));
  await Promise.all([...EARLY_LANES.flatMap(start), others]);
}

type Finding = Breach & { invariant: string };

/** Waits until nothing changes and all holds, or else for as long as the worker could need. */
async function settle(world: World): Promise<Finding[]> {
  const started = performance.now();
  for (;;) {
    await pause(1000);
    if (world.journal.failure) throw world.journal.failure;
    const quietMs = performance.now() - Math.max(started, world.journal.changedAt);
    const late = performance.now() - started > SETTLING_MS;
    if (quietMs < QUIET_MS && !late) continue;
    const found: Finding[] = ALL_INVARIANTS.flatMap((invariant) =>
      invariant.check(world).map((breach) => ({ ...breach, invariant: invariant.name })),
    );
    if (quietMs < QUIET_MS) found.push({ invariant: 'Things settle', problem: 'objects are still changing' });
    if (found.length === 0 || late) return found;
  }
}

function report(seed: number, findings: Finding[], { journal }: World, timeline: Timeline): void {
  for (const team of new Set(findings.map((finding) => finding.team))) {
    const pattern = new RegExp(team ? relatedTo(team, journal).join('|') : 'which is a bug');
    progress(`seed ${seed}, the history of ${team ?? 'the workers'}:\n${timeline.about(pattern)}\n`);
  }
  for (const { invariant, problem } of findings) progress(`seed ${seed} BROKE "${invariant}": ${problem}`);
  if (findings.length === 0) progress(`seed ${seed}: every invariant holds`);
}

/** What the lines of a team's history mention: itself, its claim, its classes, its parents or its children. */
function relatedTo(team: string, journal: Journal): string[] {
  const versions = journal.lives(TEAMSPACE).flatMap((life) => life.versions);
  const related = versions.flatMap(({ metadata: { name }, spec }) => {
    if (name !== team) return spec?.parent === team ? [name] : [];
    return [spec?.className && `Class ${spec.className} `, spec?.parent && `TeamSpace ${spec.parent} `];
  });
  return [...new Set([team, team.replace(CLAIM_SEPARATOR, '/'), ...related.filter((text) => text !== undefined)])];
}
