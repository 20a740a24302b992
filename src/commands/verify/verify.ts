/**
 * Checks from live objects, with read rights alone. Reads of several objects are not atomic, so everything is read
 * twice: if both readings agree, there was a moment between them at which all of it held.
 */
import { selectTeams } from '../../cli/select.js';
import { type Outcome, overall } from '../../cli/verdicts.js';
import type { KubeClient } from '../../kube/client.js';
import { nameOf, timestamp } from '../../kube/objects.js';
import { mapConcurrently, pause } from '../../util/async.js';
import { some } from '../../util/text.js';
import { type Check, type Look, pass, type Question, type Seen, type Target, unknown } from './check.js';
import { lookForApp, lookForTeam } from './deleted.js';
import { type Changes, compare, describeChanges, remember, sinceCheck } from './history.js';
import { lookAtTeam } from './team.js';

const CONCURRENCY = 8;
const RETRY_MS = 500;
const LONGEST_ATTEMPT_MS = 60_000;
/** An attempt that began in time may finish, or every wait that runs out would end in unknown. */
const GRACE_MS = 6000;

export interface Result {
  verdict: Outcome;
  target: Target;
  /** Whether the question was if it is gone. */
  deleted: boolean;
  checkedAt: string;
  checks: Check[];
  /** Since the earlier result, if one was given. */
  changes?: Changes;
  objects: Seen[];
}

/** Waits this long for a pass, or looks once. `say` is told what it waits for, each time that changes. */
export async function verify(
  client: KubeClient,
  question: Question,
  timeoutMs = 0,
  say?: (text: string) => void,
): Promise<Result> {
  const deadline = performance.now() + timeoutMs;
  const left = (): number => Math.max(0, Math.ceil(deadline - performance.now()));
  const look = await lookFor(question);
  let said: string | undefined;
  for (;;) {
    const signal = AbortSignal.timeout(Math.min(timeoutMs ? left() + GRACE_MS : Infinity, LONGEST_ATTEMPT_MS));
    const result = await examine(question, () => look(client.within({ signal }), question));
    if (result.verdict === 'pass' || left() === 0) return result;
    const open = result.checks.find(({ verdict }) => verdict !== 'pass');
    const line = `waiting for ${open?.name}: ${open?.evidence}`;
    if (line !== said) say?.(line);
    said = line;
    await pause(Math.min(RETRY_MS, left()));
  }
}

async function lookFor({ target, deleted }: Question): Promise<typeof lookAtTeam> {
  if (target.kind === 'TeamSpace') return deleted ? lookForTeam : lookAtTeam;
  // Its chart takes cdk8s-plus, which is slow to load.
  return deleted ? lookForApp : (await import('./webapp.js')).lookAtApp;
}

export async function examine(question: Question, look: () => Promise<Look>): Promise<Result> {
  const { target, deleted = false, earlier } = question;
  const first = await look();
  const objects = first.objects.map(remember);
  const checks = [...first.checks, ...((await first.probe?.()) ?? [])];
  const whole = first.whole === true && first.checks.every(({ verdict }) => verdict !== 'unknown');
  const changes = earlier && !deleted ? compare(earlier, objects) : undefined;
  if (changes) {
    // What was not read is not thereby gone.
    if (!whole) changes.removed = [];
    checks.push(sinceCheck(changes, whole));
  }
  const steady = overall(checks) === 'unknown' ? undefined : steadiness(first, await look());
  if (steady) checks.push(steady);
  // A failure that was read while things moved may never have held.
  const verdict = steady?.verdict === 'unknown' ? 'unknown' : overall(checks);
  return { verdict, target, deleted, checkedAt: timestamp(Date.now()), checks, changes, objects };
}

function steadiness(first: Look, second: Look): Check {
  const before = new Map(first.checks.map(({ name, verdict }) => [name, verdict]));
  const differing = second.checks.filter(({ name, verdict }) => before.get(name) !== verdict);
  const unread = differing.find(({ verdict }) => verdict === 'unknown');
  if (unread) return unknown('steady', `on the second reading, ${unread.name}: ${unread.evidence}`);
  const moved =
    describeChanges(compare(first.objects.map(remember), second.objects.map(remember))) ||
    some(differing.map(({ name }) => name));
  return moved
    ? unknown('steady', `it changed during the check (${moved}). Try again, or wait with --timeout`)
    : pass('steady', 'nothing changed during the check');
}

/** Verifies several teams, each as if alone, under one deadline. */
export async function verifyTeams(client: KubeClient, selector?: string, timeoutMs = 0): Promise<Result[]> {
  const deadline = performance.now() + timeoutMs;
  const { selected } = await selectTeams(client, selector);
  return mapConcurrently(selected, CONCURRENCY, ({ team }) =>
    verify(client, { target: { kind: 'TeamSpace', name: nameOf(team) } }, Math.max(0, deadline - performance.now())),
  );
}
