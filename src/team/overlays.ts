/** The table of the sources of overlays. The rest of the team's logic knows none of them by name. */
import type { TeamSpace } from '../api/teamspace.js';
import { LOAN_OVERLAYS, type LoanInputs, loanSummary } from './budget/loan.js';
import { GRANT_OVERLAYS, type GrantInputs, grantsSummary } from './grants/overlay.js';
import type { Overlay, OverlayBasis, OverlayContext, Overlays, OverlaySource } from './model/overlay.js';
import { lastApplied } from './model/spec.js';
import { SLEEP_OVERLAYS, type SleepInputs, sleepSummary } from './sleep/overlay.js';

export type OverlayInputs = GrantInputs & SleepInputs & LoanInputs;

/** A grant wakes a team, and one that is asleep borrows nothing for pods. */
const SOURCES: readonly OverlaySource<OverlayInputs>[] = [GRANT_OVERLAYS, SLEEP_OVERLAYS, LOAN_OVERLAYS];

export function recordedOverlays(team: TeamSpace): Overlay[] {
  return SOURCES.flatMap((source) => source.recorded(team));
}

/** With no basis, it gives only what depends on no spec, which is all that has members. */
export function resolveOverlays(
  inputs: OverlayInputs,
  context: OverlayContext,
  basis: Omit<OverlayBasis, 'earlier'> = { mode: 'blocked' },
): Overlays {
  const all: Overlays = { inForce: [], ending: [], declared: [], needs: [], statusParts: [] };
  for (const source of SOURCES) {
    const own = source.resolve(inputs, context, { ...basis, earlier: all.inForce });
    for (const list of ['inForce', 'ending', 'declared'] as const) all[list].push(...(own[list] ?? []));
    all.needs.push(...(own.needs ?? []));
    all.statusParts.push(...(own.statusParts ?? []));
    all.statusAhead = { ...all.statusAhead, ...own.statusAhead };
    all.share ??= own.share;
    all.stillBound ||= own.stillBound;
    all.unread ??= own.unread;
  }
  return all;
}

/** Whether it has any now, or a spec that can give it one. */
export function mayHaveOverlays(team: TeamSpace): boolean {
  return (lastApplied(team)?.burst ?? team.status?.sleep) !== undefined || recordedOverlays(team).length > 0;
}

/** What the team's members may know of them. */
export function overlaySummary(
  team: TeamSpace,
): ReturnType<typeof grantsSummary> & ReturnType<typeof sleepSummary> & ReturnType<typeof loanSummary> {
  return { ...grantsSummary(team), ...sleepSummary(team), ...loanSummary(team) };
}

export type OverlaySummary = ReturnType<typeof overlaySummary>;
