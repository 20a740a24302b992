/** The claim controller, and which claims each change concerns. */
import type { InstallOptions } from '../../api/installation.js';
import { Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../api/teamspace-claim.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { validatorFor } from '../../api/validate.js';
import { isBeingUninstalled } from '../../apply/crd.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { type Change, type EventHandler, handler, keysIn, type Request, type Stores } from '../../apply/watch.js';
import { childWatch } from '../../informers/objects.js';
import { teamValidators } from '../../informers/teams.js';
import { CLAIMS, CLASSES, NAMESPACES, TEAMS } from '../../informers/watches.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting, keyOf, splitKey } from '../../kube/objects.js';
import { attempt } from '../../kube/read.js';
import { TEAM_QUOTA } from '../../team/model/children.js';
import { claimNamed, claimOf } from '../../team/model/claim.js';
import { targetNamespace } from '../../team/model/spec.js';
import { laggingKeys } from '../../team/quota/usage.js';
import { sameJson } from '../../util/json.js';
import { readClaimContext } from './observe.js';
import { planClaim } from './plan.js';
import { computeClaimStatus } from './status.js';

const inBulk = (keys: string[]): Request[] => keys.map((key) => ({ key, priority: 'bulk' }));

/** The claim that has, or would get, the TeamSpace of this name. With `freed`, also those that wait for a place. */
function requestsAbout(stores: Stores, teamName: string, freed: boolean): Request[] {
  const mark = claimNamed(teamName);
  const parent = mark && stores.store(TEAMS)?.get(mark.parent);
  if (!mark || !parent) return [];
  const namespace = targetNamespace(parent);
  const key = keyOf({ name: mark.claim, namespace });
  const waiting = freed ? keysIn(stores, CLAIMS, namespace, (claim: TeamSpaceClaim) => !claim.status?.teamSpace) : [];
  return [...(stores.store(CLAIMS)?.has(key) ? [{ key, priority: 'event' } as const] : []), ...inBulk(waiting)];
}

function teamRequests({ object, before, after }: Change<TeamSpace>, stores: Stores): Request[] {
  const [was, is] = [before, after].map(
    (team) => team && [team.metadata.uid, team.metadata.generation, team.status?.namespaceUID],
  );
  return [
    ...requestsAbout(stores, object.metadata.name, Boolean(before && claimOf(before)) && !(after && claimOf(after))),
    ...(sameJson(was, is) ? [] : inBulk(keysIn(stores, CLAIMS, targetNamespace(object)))),
  ];
}

function namespaceRequests({ object, before, after }: Change<Namespace>, stores: Stores): Request[] {
  const { name } = object.metadata;
  const [was, is] = [before?.metadata, after?.metadata];
  const freed = was?.labels?.[Label.claim] !== undefined && is?.labels?.[Label.claim] === undefined;
  const same =
    was?.labels?.[Label.team] === is?.labels?.[Label.team] && was?.deletionTimestamp === is?.deletionTimestamp;
  return [
    ...requestsAbout(stores, name.slice(NAMESPACE_PREFIX.length), freed),
    ...(same ? [] : inBulk(keysIn(stores, CLAIMS, name))),
  ];
}

const CLAIM_HANDLERS: readonly EventHandler[] = [
  handler(CLAIMS, ({ object }) => [{ key: keyOf(object.metadata), priority: 'event' }]),
  handler(TEAMS, teamRequests),
  handler(NAMESPACES, namespaceRequests),
  handler(CLASSES, (_, stores) => inBulk(stores.store(CLAIMS)?.keys() ?? [])),
  handler(childWatch(TEAM_QUOTA), ({ object, before, after }, stores) => {
    const [was, is] = [before, after].map((quota) => quota && laggingKeys(quota).length === 0);
    return was === is ? [] : requestsAbout(stores, object.metadata.labels?.[Label.team] ?? '', false);
  }),
];

export function claimReconciler(options: InstallOptions): Reconciler<TeamSpaceClaim, never> {
  const [validators, validate] = [teamValidators(options), validatorFor(TEAMSPACE_CLAIM, options, 'stored')];
  return {
    watch: CLAIMS,
    handlers: CLAIM_HANDLERS,
    // One at a time in a namespace, so that each claim counts the TeamSpace that the one before it made.
    tenancy: { of: (key) => splitKey(key).namespace ?? key, running: 1 },

    async decide(claim, cached, context) {
      // Whether a namespace goes is never decided from a cache.
      const reader = isDeleting(claim) ? cached.live : cached;
      const uninstalling = isDeleting(claim)
        ? await isBeingUninstalled(reader.client, TEAMSPACE_CLAIM, claim)
        : undefined;
      const claimContext = await attempt(readClaimContext(claim, reader, validators));
      const observation = { claim, fieldErrors: validate(claim), claimContext, uninstalling };
      const plan = planClaim(observation, context);
      return { plan, computeStatus: (execution) => computeClaimStatus(observation, plan, execution, context) };
    },
  };
}
