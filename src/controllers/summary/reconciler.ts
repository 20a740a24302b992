/**
 * Publishes a team's summary in its namespace, as an annotation on the LimitRange: every viewer can read that, no team
 * can change it, and it counts against no quota. A team that has no summary costs no write.
 */
import type { InstallOptions } from '../../api/installation.js';
import { Annotation, Label, LIMITS_NAME } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, editMetadata } from '../../apply/actions.js';
import { Reader } from '../../apply/reader.js';
import { decideActions, type Reconciler } from '../../apply/reconcile.js';
import { type Change, handler, type Request, type Stores } from '../../apply/watch.js';
import { childWatch, readChild } from '../../informers/objects.js';
import { readTeamInputs, teamValidators } from '../../informers/teams.js';
import { byClass, byParent, CLASSES, TEAMS, teamsIn } from '../../informers/watches.js';
import { isDeleting, keyOf, nameOf } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import { TEAM_LIMITS } from '../../team/model/children.js';
import type { Validators } from '../../team/model/inputs.js';
import { targetNamespace } from '../../team/model/spec.js';
import { mayHaveOverlays } from '../../team/overlays.js';
import { filterKeys } from '../../util/json.js';
import { stallReason, summaryOf } from './summary.js';

/** The children of one parent change together. */
const DELAY_MS = 200;
const LIMITS = childWatch(TEAM_LIMITS);

const later = (...names: (string | undefined)[]): Request[] =>
  names.flatMap((key) => (key ? [{ key, priority: 'bulk', delayMs: DELAY_MS } as const] : []));

function mayHaveSummary(team: TeamSpace | undefined, stores: Stores): boolean {
  if (team && (mayHaveOverlays(team) || stallReason(team))) return true;
  if (!team || team.spec?.parent !== undefined) return false;
  const className = team.spec?.className;
  const claims = team.spec?.claims ?? (className && stores.store(CLASSES)?.get(className)?.spec?.defaults?.claims);
  return Boolean(claims || team.status?.budget) || teamsIn(stores, byParent(team.metadata.name)).length > 0;
}

function teamRequests({ object, before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  const concerned = mayHaveSummary(before, stores) || mayHaveSummary(after, stores);
  return later(concerned ? object.metadata.name : undefined, before?.spec?.parent, after?.spec?.parent);
}

export function summaryReconciler(options: InstallOptions): Reconciler<TeamSpace, never> {
  const validators = teamValidators(options);
  return {
    name: 'Summary',
    watch: TEAMS,
    handlers: [
      handler(TEAMS, teamRequests),
      handler(CLASSES, ({ object, before, after }, stores) => {
        const claims = before?.spec?.defaults?.claims ?? after?.spec?.defaults?.claims;
        return claims ? later(...teamsIn(stores, byClass(object.metadata.name)).map(nameOf)) : [];
      }),
      handler(LIMITS, ({ object }, stores) => {
        const name = object.metadata.labels?.[Label.team] ?? '';
        return mayHaveSummary(stores.store(TEAMS)?.get(name), stores) ? later(name) : [];
      }),
    ],
    concerns(team, stores) {
      const limits = stores.store(LIMITS)?.get(keyOf({ name: LIMITS_NAME, namespace: targetNamespace(team) }));
      return mayHaveSummary(team, stores) || limits?.metadata.annotations?.[Annotation.summary] !== undefined;
    },

    decide: (team, reader) => decideActions('what the summary is made from', planSummary(team, reader, validators)),
  };
}

async function planSummary(team: TeamSpace, reader: Reader, validators: Validators): Promise<Action[]> {
  const { name } = team.metadata;
  const namespace = team.status?.namespace;
  if (!namespace || isDeleting(team)) return [];
  const object = await readChild(reader, TEAM_LIMITS, namespace);
  if (object?.metadata.labels?.[Label.team] !== name) return [];
  const inputs = await readTeamInputs(team, reader, validators);
  const summary = summaryOf(inputs, orThrow(await reader.byIndex(TEAMS, byParent(name))) ?? []);
  const annotations = filterKeys(object.metadata.annotations, (key) => key !== Annotation.summary);
  if (summary) annotations[Annotation.summary] = JSON.stringify(summary);
  return editMetadata(TEAM_LIMITS, object, { annotations });
}
