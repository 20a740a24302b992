/** Removes what an option that is switched off has left in teams' namespaces. It needs no worker. */
import type { InstallProps } from '../../../charts/options.js';
import { type InstallOptions, isGiven } from '../../api/installation.js';
import { definitionsOf } from '../../api/kinds.js';
import { Label } from '../../api/names.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { WEBAPP } from '../../api/webapp.js';
import { ConfigMapArchive } from '../../archive/config-maps.js';
import { isAccess } from '../../controllers/teamspace/access.js';
import { isKept, isReplaceable } from '../../controllers/teamspace/objects/lifetime.js';
import { originOfObject } from '../../controllers/teamspace/objects/marks.js';
import type { Step } from '../../installation/parts.js';
import { NAMESPACE, type PolicyRule, SERVICE_ACCOUNT } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { isKind } from '../../kube/kinds.js';
import { describeObject, pointer, type Stored } from '../../kube/objects.js';
import { mapConcurrently } from '../../support/async.js';
import { crdSteps } from '../uninstall/crd.js';
import { bindingsBeyond, type Held, objectsBeyond, secretCopies } from './holdings.js';
import { names } from './names.js';

const CONCURRENCY = 8;

/** Only an option that was given withdraws anything. `rules` are the worker's rights before the change, and `given` this command's flags. */
export async function planClearUp(
  client: KubeClient,
  options: InstallOptions,
  teams: readonly TeamSpace[],
  rules: readonly PolicyRule[] | undefined,
  given: InstallProps,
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
    // What an earlier change of the list left running is no reason for an upgrade to stop it.
    const goes = (object: Stored): boolean =>
      isAccess(object) || (given.objectKinds !== undefined && holdsNothing(object));
    const find = (): Promise<Held[]> => objectsBeyond(client, teams, options, rules, goes);
    steps.push(...(await withdraw('the objects whose kind is not allowed', find)));
  }
  if (isGiven(options, 'roles')) {
    const find = (): Promise<Held[]> => bindingsBeyond(client, teams, options.roles);
    steps.push(...(await withdraw('the bindings whose role is not allowed', find)));
  }
  if (!options.policies) steps.push(...(await unmarkNodeAccess(client)));
  // Neither kind leaves a record, so the archive is not used.
  for (const definition of [TEAMSPACE_CLAIM, WEBAPP])
    if (!definitionsOf(options).includes(definition))
      steps.push(...(await crdSteps(client, definition, new ConfigMapArchive())));
  return steps;
}

/** Whatever may hold data stays, and so do limits, which the worker can still remove once they leave the spec. */
function holdsNothing(object: Stored): boolean {
  return isKind(object, SERVICE_ACCOUNT)
    ? originOfObject(object) === 'Created' && !isKept(object)
    : isReplaceable(object);
}

/** With policies on again, a mark from before would refuse the pods that were admitted meanwhile. */
async function unmarkNodeAccess(client: KubeClient): Promise<Step[]> {
  const marked = (): Promise<Stored[]> => client.list(NAMESPACE, { labelSelector: Label.nodeAccess });
  const path = pointer('metadata', 'labels', Label.nodeAccess);
  // The worker may be first, and an add never fails.
  const operations = [
    { op: 'add', path, value: '' },
    { op: 'remove', path },
  ] as const;
  const run = async (): Promise<void> =>
    void (await mapConcurrently(await marked(), CONCURRENCY, ({ metadata: { name } }) =>
      client.patch(NAMESPACE, { name }, operations),
    ));
  const { length } = await marked();
  return length > 0 ? [{ description: `take the label ${Label.nodeAccess} off ${length} namespaces`, run }] : [];
}

function byKind(found: readonly Held[]): Record<string, Held[]> {
  const groups: Record<string, Held[]> = {};
  for (const held of found) (groups[held.kind.plural] ??= []).push(held);
  return groups;
}
