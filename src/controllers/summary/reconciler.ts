/**
 * Publishes a team's summary in its namespace, as an annotation on the LimitRange: every viewer can read that, no team
 * can change it, and it counts against no quota. A team that has no summary costs no write.
 */
import type { SchemaOptions } from '../../api/installation.js';
import { Annotation, Label } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { Action } from '../../apply/actions.js';
import { editMetadata } from '../../apply/metadata.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { failedVerdict, unreadable, type Verdict } from '../../apply/status.js';
import { View } from '../../apply/view.js';
import { type Change, handler, type Request, type Stores } from '../../apply/watch.js';
import { isDeleting } from '../../kube/objects.js';
import { attempt, ifPresent, orThrow } from '../../kube/read.js';
import { filterKeys } from '../../support/json.js';
import { TEAM_LIMITS } from '../teamspace/children.js';
import { readDeclaration, teamSetup, type TeamSetup } from '../teamspace/declaration.js';
import { openGrants } from '../teamspace/grants.js';
import { teamsIn } from '../teamspace/handlers.js';
import { byClass, byParent, childWatch, CLASSES, readChild, TEAMS } from '../teamspace/watches.js';
import { overBudgetMessage, summaryOf } from './summary.js';

/** The children of one parent change together. */
const DELAY_MS = 200;
const LIMITS = childWatch(TEAM_LIMITS);

const later = (...names: (string | undefined)[]): Request[] =>
  names.flatMap((key) => (key ? [{ key, priority: 'bulk', delayMs: DELAY_MS } as const] : []));

function mayHaveSummary(team: TeamSpace | undefined, stores: Stores): boolean {
  if (team && (openGrants(team).length > 0 || overBudgetMessage(team))) return true;
  if (!team || team.spec?.parent !== undefined) return false;
  const className = team.spec?.className;
  const claims = team.spec?.claims ?? (className && stores.store(CLASSES)?.get(className)?.spec?.defaults?.claims);
  return Boolean(claims || team.status?.budget) || teamsIn(stores, byParent(team.metadata.name)).length > 0;
}

function teamRequests({ object, before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  const concerned = mayHaveSummary(before, stores) || mayHaveSummary(after, stores);
  return later(concerned ? object.metadata.name : undefined, before?.spec?.parent, after?.spec?.parent);
}

export function summaryReconciler(options: SchemaOptions): Reconciler<TeamSpace, never> {
  const setup = teamSetup(options);
  return {
    name: 'Summary',
    watch: TEAMS,
    handlers: [
      handler(TEAMS, teamRequests),
      handler(CLASSES, ({ object, before, after }, stores) =>
        (before?.spec?.defaults?.claims ?? after?.spec?.defaults?.claims)
          ? later(...teamsIn(stores, byClass(object.metadata.name)).map(({ metadata }) => metadata.name))
          : [],
      ),
      handler(LIMITS, ({ object }, stores) => {
        const name = object.metadata.labels?.[Label.team] ?? '';
        return mayHaveSummary(stores.store(TEAMS)?.get(name), stores) ? later(name) : [];
      }),
    ],

    async decide(team, view) {
      const read = await attempt(planSummary(team, view, setup));
      const unread = read.state === 'unknown' ? unreadable('what the summary is made from', read.error) : undefined;
      const done: Verdict = { state: 'ready', reason: 'Published', message: '' };
      return {
        plan: { urgent: [], stages: [ifPresent(read) ?? []] },
        conclude: ({ failed }) => ({ verdict: unread ?? failedVerdict(failed) ?? done }),
      };
    },
  };
}

async function planSummary(team: TeamSpace, view: View, setup: TeamSetup): Promise<Action[]> {
  const { name } = team.metadata;
  const namespace = team.status?.namespace;
  if (!namespace || isDeleting(team)) return [];
  const object = await readChild(view, TEAM_LIMITS, namespace);
  if (object?.metadata.labels?.[Label.team] !== name) return [];
  const summary = summaryOf(
    await readDeclaration(team, view, setup),
    orThrow(await view.byIndex(TEAMS, byParent(name))) ?? [],
  );
  const annotations = filterKeys(object.metadata.annotations, (key) => key !== Annotation.summary);
  return editMetadata(TEAM_LIMITS, object, {
    annotations: { ...annotations, ...(summary && { [Annotation.summary]: JSON.stringify(summary) }) },
  });
}
