/** The steps that tie a namespace to its team, and put on record what has to be there before anything is written. */
import { keysAbove } from '../api/resource-list.js';
import { TEAMSPACE, type TeamSpaceStatus } from '../api/teamspace.js';
import { type EditableMetadata, isOwnedBy, patchStatus, secureOwner } from '../apply/actions.js';
import { ifPresent } from '../kube/read.js';
import { entry, filterKeys, nonEmpty, sameJson } from '../util/json.js';
import type { RemovalStep } from './access/unbind.js';
import { fence } from './budget/share.js';
import { quotaAmong } from './model/children.js';
import { isReferenceConfirmed, needsAdoption, ownershipStatus } from './namespace/ownership.js';
import { addReference, adopt, noteProtection, protect, relabelFor, unmarkAsleep } from './namespace/writes.js';
import { inventoryAhead } from './objects/inventory.js';
import type { PlannedObject } from './objects/plan.js';
import type { Observed } from './observed.js';
import type { Steps } from './phases.js';
import { endRaises } from './quota/raises.js';
import type { Resolved } from './resolve.js';

export function secure(
  { team, target, children, others }: Observed,
  { mode, notReady, share, overlays, protection: { origin, classProtection } }: Resolved,
  wanted: EditableMetadata,
  { objects = [], removals }: { objects?: PlannedObject[]; removals: RemovalStep[] },
): Steps {
  const found = ifPresent(target);
  const namespace = found?.namespace;
  const adopting = needsAdoption(found?.ownership);
  const addsReference = namespace && wanted.ownerReferences && !isOwnedBy(namespace, team);
  const deniesReference = addsReference && !adopting && isReferenceConfirmed(team, namespace);
  const fields: TeamSpaceStatus = {
    ...(deniesReference && ownershipStatus(team, namespace, origin)),
    // With no status, only the namespace tells of them, and adopting it changes that.
    removals: adopting && !team.status?.applied ? nonEmpty(removals.map(({ removal }) => removal)) : undefined,
    inventory: inventoryAhead(team, objects),
    classProtection: sameJson(classProtection, team.status?.classProtection) ? undefined : classProtection,
    ...(mode !== 'suspended' && overlays.statusAhead),
  };
  const ahead = nonEmpty(filterKeys<unknown>(fields, (key) => entry<unknown>(fields, key) !== undefined));
  const quota = quotaAmong([...children, ...others]);
  const raises =
    (mode === 'apply' && keysAbove(share?.requested, share?.hard).length > 0) ||
    overlays.inForce.some(({ charged, atLeast }) => charged && keysAbove(atLeast, quota?.spec?.hard).length > 0);
  const steps: Steps = {
    finalizer: secureOwner(TEAMSPACE, team, Boolean(!namespace || addsReference || adopting || raises)),
    record: ahead && [patchStatus(TEAMSPACE, team, ahead)],
  };
  if (!namespace) return steps;

  steps[adopting ? 'secure' : 'protect'] = protect(namespace, team, wanted);
  if (adopting) steps.adopt = adopt(found, team, wanted);
  if (mode !== 'suspended') return steps;

  // Nothing is applied, so the reference takes a write of its own. Suspension stops the repair of a raise, and not its end.
  const reference = addsReference ? addReference(namespace, wanted) : noteProtection(namespace, wanted);
  const mayLower = notReady?.state !== 'paused' || overlays.inForce.length === 0 || overlays.ending.length > 0;
  const lowering = mayLower ? endRaises(quota, overlays.inForce) : [];
  const relabel = relabelFor(lowering, namespace, team).actions;
  return {
    ...steps,
    limits: [...relabel, ...lowering, ...unmarkAsleep(namespace).actions, ...reference, ...fence(quota, share)],
  };
}
