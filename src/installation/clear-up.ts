/** Removes what an option that is switched off has left in teams' namespaces. It needs no worker. */
import { type InstallOptions, type InstallProps, isGiven } from '../api/installation.js';
import { definitionsOf } from '../api/kinds.js';
import { Label } from '../api/names.js';
import { TEAMSPACE_CLAIM } from '../api/teamspace-claim.js';
import { WEBAPP } from '../api/webapp.js';
import { ConfigMapArchive } from '../archive/config-maps.js';
import { NAMESPACE, type PolicyRule } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { describeObject, pointer, type Stored } from '../kube/objects.js';
import { isAccess } from '../team/model/members.js';
import { mapConcurrently } from '../util/async.js';
import { groupBy } from '../util/json.js';
import { some } from '../util/text.js';
import { type Held, Holdings } from './holdings.js';
import type { Step } from './parts.js';
import { crdSteps } from './remove-crd.js';

const CONCURRENCY = 8;
/** Enough for a person to decide on a change. */
export const MOST_NAMES = 50;

/** Only an option that was given withdraws anything. `given` are this command's flags, and `rules` the worker's rights before the change. */
export async function planClearUp(
  client: KubeClient,
  options: InstallOptions,
  holdings: Holdings,
  given: InstallProps = options,
  rules?: readonly PolicyRule[],
): Promise<Step[]> {
  const steps: Step[] = [];
  const withdraw = async (what: string, find: (holdings: Holdings) => Promise<Held[]>): Promise<void> => {
    const run = async (): Promise<void> => {
      // Looked for again: until it saw the new options, the worker may have made more.
      const found = await find(new Holdings(client, holdings.teams));
      for (const [kind, held] of groupBy(found, ({ kind }) => kind))
        await mapConcurrently(held, CONCURRENCY, ({ object }) =>
          client.delete(kind, { ...object.metadata, resourceVersion: undefined }),
        );
    };
    const names = (await find(holdings)).map(({ object }) => describeObject(object));
    if (names.length > 0) steps.push({ description: `delete ${what}: ${some(names, ', ', MOST_NAMES)}`, run });
  };
  if (isGiven(options, 'copySecrets') && !options.copySecrets)
    await withdraw('the copies of Secrets', (held) => held.secretCopies());
  if (isGiven(options, 'objectKinds'))
    await withdraw('the objects whose kind is not allowed', async (held) =>
      (await held.objectsBeyond(options, rules)).filter(
        // What an earlier change of the list left running is no reason for an upgrade to stop it.
        ({ object, holdsNothing }) => isAccess(object) || (given.objectKinds !== undefined && holdsNothing),
      ),
    );
  if (isGiven(options, 'roles'))
    await withdraw('the bindings whose role is not allowed', (held) => held.bindingsBeyond(options.roles));
  if (!options.policies) steps.push(...(await unmarkNodeAccess(client)));
  // Neither kind leaves a record, so the archive is not used.
  for (const definition of [TEAMSPACE_CLAIM, WEBAPP])
    if (!definitionsOf(options).includes(definition))
      steps.push(...(await crdSteps(client, definition, new ConfigMapArchive())));
  return steps;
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
