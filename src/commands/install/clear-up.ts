/** Removes what an option that is switched off has left in teams' namespaces. It needs no worker. */
import { type InstallOptions, isGiven } from '../../api/installation.js';
import { definitionsOf } from '../../api/kinds.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { WEBAPP } from '../../api/webapp.js';
import { ConfigMapArchive } from '../../archive/config-maps.js';
import { isAccess } from '../../controllers/teamspace/access.js';
import { TEAM_CHILDREN } from '../../controllers/teamspace/children.js';
import { isKept } from '../../controllers/teamspace/objects/lifetime.js';
import { originOfObject } from '../../controllers/teamspace/objects/marks.js';
import { isAmong, type Step } from '../../installation/parts.js';
import type { PolicyRule } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { describeObject } from '../../kube/objects.js';
import { mapConcurrently } from '../../support/async.js';
import { crdSteps } from '../uninstall/crd.js';
import { bindingsBeyond, type Held, objectsBeyond, secretCopies } from './holdings.js';
import { names } from './names.js';

const CONCURRENCY = 8;

/** Only an option that was given withdraws anything. `rules` are the worker's rights before the change. */
export async function planClearUp(
  client: KubeClient,
  options: InstallOptions,
  teams: readonly TeamSpace[],
  rules?: readonly PolicyRule[],
): Promise<Step[]> {
  const withdraw = async (why: string, find: () => Promise<Held[]>): Promise<Step[]> => {
    const found = await find();
    if (found.length === 0) return [];
    const run = async (): Promise<void> => {
      // Looked for again: until it saw the new options, the worker may have made more.
      for (const held of Object.values(byKind(await find())))
        await mapConcurrently(held, CONCURRENCY, ({ kind, object }) =>
          client.delete(kind, { ...object.metadata, resourceVersion: undefined }),
        );
    };
    return [{ description: `delete ${why}: ${names(found.map(({ object }) => describeObject(object)))}`, run }];
  };
  const steps: Step[] = [];
  if (isGiven(options, 'copySecrets') && !options.copySecrets)
    steps.push(...(await withdraw('the copies of Secrets', () => secretCopies(client, teams))));
  if (isGiven(options, 'objectKinds')) {
    const find = async (): Promise<Held[]> => (await objectsBeyond(client, teams, options, rules)).filter(goes);
    steps.push(...(await withdraw('the objects whose kind is not allowed', find)));
  }
  if (isGiven(options, 'roles')) {
    const find = (): Promise<Held[]> => bindingsBeyond(client, teams, options.roles);
    steps.push(...(await withdraw('the bindings whose role is not allowed', find)));
  }
  // Neither kind leaves a record, so the archive is not used.
  for (const definition of [TEAMSPACE_CLAIM, WEBAPP])
    if (!definitionsOf(options).includes(definition))
      steps.push(...(await crdSteps(client, definition, new ConfigMapArchive())));
  return steps;
}

/** Access goes. Data stays, and so do limits, which the worker can still remove once they leave the spec. */
function goes({ object }: Held): boolean {
  if (isAccess(object)) return true;
  return !isAmong(TEAM_CHILDREN)(object) && !isKept(object) && originOfObject(object) !== 'Adopted';
}

function byKind(found: readonly Held[]): Record<string, Held[]> {
  const groups: Record<string, Held[]> = {};
  for (const held of found) (groups[held.kind.plural] ??= []).push(held);
  return groups;
}
