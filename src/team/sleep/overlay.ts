/** Sleep as a source of overlays. It gives the quota no pods and marks the namespace. The workloads controller does the rest. */
import { findCondition } from '../../api/conditions.js';
import { Label } from '../../api/names.js';
import { hasRules } from '../../api/rules.js';
import type { Sleep } from '../../api/sleep.js';
import type { TeamSpace, TeamSpaceStatus } from '../../api/teamspace.js';
import { normal } from '../../apply/actions.js';
import { type ExtraCondition, ifUnread, type Readiness, soonest, stalled } from '../../apply/status.js';
import { REPLICA_SET, STATEFUL_SET } from '../../kube/builtin.js';
import { timestamp } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { some } from '../../util/text.js';
import type { TeamInputs } from '../model/inputs.js';
import type {
  Overlay,
  OverlayBasis,
  OverlayContext,
  OverlayOutcome,
  Overlays,
  OverlaySource,
} from '../model/overlay.js';
import { type StatusPart, targetNamespace } from '../model/spec.js';
import { phaseAt, withWallTime } from './schedule.js';

export const ASLEEP = 'Asleep';
export const SLEEP_BLOCKED = 'SleepBlocked';
/** The kinds whose pods are deleted. Their controllers make them again by themselves. */
export const SLEEPING_KINDS = [REPLICA_SET, STATEFUL_SET];
export const SLEEP_NOT_ALLOWED: Readiness = stalled(
  'SleepNotAllowed',
  'Sleep needs a right that this installation leaves out, so the team stays awake. Run "teamspace install --sleep", or set sleep: {}.',
);
/** No watch tells when a template is mended. */
const BLOCKED_REQUEUE_MS = 30_000;

export interface SleepInputs extends Pick<TeamInputs, 'team' | 'options'> {
  /** When each request to wake ends. */
  wakes?: Read<string[]>;
  /** Those of ReplicaSets and StatefulSets that break an enforced rule, each in words. */
  brokenTemplates?: Read<string[]>;
}

export const SLEEP_OVERLAYS: OverlaySource<SleepInputs> = {
  recorded: ({ status }) => (status?.sleep?.asleep ? [overlayOf(status.sleep.until, true)] : []),
  resolve: resolveSleep,
};

function overlayOf(until: string | undefined, started: boolean): Overlay {
  const description = `It is asleep${until ? ` until ${until}` : ''}`;
  return { source: 'sleep', description, until, atMost: { pods: '0' }, labels: { [Label.asleep]: 'true' }, started };
}

function resolveSleep(
  inputs: SleepInputs,
  context: OverlayContext,
  { mode, spec, earlier }: OverlayBasis,
): Partial<Overlays> {
  const [{ team, options, wakes, brokenTemplates }, { now }] = [inputs, context];
  const [before, recorded] = [team.status?.sleep, SLEEP_OVERLAYS.recorded(team)];
  const schedule = options.sleep && context.inspects !== 'files' ? spec?.sleep : undefined;
  if (mode === 'blocked')
    return { inForce: recorded, statusParts: [() => ({ conditions: asleepCondition(team, before, schedule) })] };
  if (!schedule || (mode !== 'apply' && mode !== 'hold'))
    return { ending: recorded, statusParts: before && [(outcome) => sleepStatus(team, undefined, outcome.limited)] };

  // Any other overlay was asked for by someone who is at work.
  const ends = [...earlier.map(({ until }) => until), ...(ifPresent(wakes) ?? [])].map(
    (end) => Date.parse(end ?? '') || 0,
  );
  const from = Math.max(now, ...ends);
  const phase = phaseAt(schedule, from);
  const isDue = from === now && !phase.awake;
  const isChecked = isDue && !before?.asleep && hasRules(spec?.rules) && spec?.rules?.mode !== 'Warn';
  const broken = isChecked ? ifPresent(brokenTemplates) : [];
  // In doubt, no pod is deleted.
  const asleep = isDue && (before?.asleep === true || (wakes?.state !== 'unknown' && broken?.length === 0));

  const changesAt = from > now && !phase.awake ? from : phase.until;
  const until = changesAt === undefined || isDue !== asleep ? undefined : timestamp(changesAt);
  const sleep = { asleep, since: before?.asleep === asleep ? before.since : timestamp(now), until };
  const blocked = `It stays awake, as its pods could not return: ${some(broken ?? [], '; ')}. Correct that, or change the rule.`;
  const part = ({ limited, planned }: OverlayOutcome): StatusPart => {
    const { conditions = [], ...rest } = sleepStatus(team, sleep, limited && planned, schedule);
    return {
      ...rest,
      conditions: broken?.length
        ? [{ type: SLEEP_BLOCKED, reason: 'TemplateBreaksRule', message: blocked }]
        : conditions,
      requeueAfterMs: soonest(changesAt !== undefined && changesAt - now, isDue && !asleep && BLOCKED_REQUEUE_MS),
    };
  };
  return {
    inForce: asleep ? [overlayOf(until, before?.asleep === true)] : [],
    ending: asleep ? [] : recorded,
    needs: isChecked ? ['brokenTemplates'] : [],
    unread: isDue ? (ifUnread('the requests to wake', wakes) ?? ifUnread('the workloads', brokenTemplates)) : undefined,
    statusParts: [part],
  };
}

type SleepStatus = TeamSpaceStatus['sleep'];

/** Until the quota is written the status stays as it was, so a waking that fails shows as overdue. */
function sleepStatus(team: TeamSpace, next: SleepStatus, written: boolean, schedule?: Sleep): StatusPart {
  const before = team.status?.sleep;
  const sleep = written ? next : before;
  const event = sleep?.asleep
    ? normal('FellAsleep', overlayOf(sleep.until, true).description)
    : normal('WokeUp', 'It is awake');
  const events = Boolean(sleep?.asleep) === Boolean(before?.asleep) ? [] : [event];
  return { status: { sleep }, events, conditions: asleepCondition(team, sleep, schedule) };
}

function asleepCondition(team: TeamSpace, sleep: SleepStatus, schedule: Sleep | undefined): ExtraCondition[] {
  if (!sleep?.asleep) return [];
  const when = sleep.until ? `until ${withWallTime(sleep.until, schedule)}` : 'until it is woken';
  const message = `No pod is admitted ${when}. To wake it now: teamspace wake -n ${targetNamespace(team)} --for 2h`;
  return [{ type: ASLEEP, reason: 'OutsideAwakeHours', message }];
}

/** For the team's members. */
export function sleepSummary({ status }: TeamSpace): {
  sleep?: Sleep & NonNullable<SleepStatus>;
  sleepBlocked?: string;
} {
  const sleep = status?.sleep && { ...status.applied?.sleep, ...status.sleep };
  return { sleep, sleepBlocked: findCondition(status, SLEEP_BLOCKED)?.message };
}
