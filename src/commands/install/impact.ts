/** What a change of options, or a new default, does to the teams of this cluster. */
import type { InstallOptions } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { hasExternalIPs, nodeAccessMode } from '../../api/node-access.js';
import { TEAMSPACE_CLASS, type TeamSpaceClass } from '../../api/teamspace-class.js';
import { endOf, type TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { formatFieldError, formatPath, validatorFor } from '../../api/validate.js';
import { countsOnPolicies } from '../../doctor/parts.js';
import { findNodeAccess } from '../../controllers/node-access/reconciler.js';
import { MOST_NAMES } from '../../installation/clear-up.js';
import { NAMESPACE, SERVICE, VOLUME_CLAIM } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { describeObject, keyOf, nameOf } from '../../kube/objects.js';
import { grantChecker } from '../../team/grants/evaluate.js';
import { claimOf } from '../../team/model/claim.js';
import { allObjects, targetNamespace } from '../../team/model/spec.js';
import { bindsRoleBeyond } from '../../team/objects/declared.js';
import { ObjectKinds } from '../../team/objects/kinds.js';
import { mapConcurrently } from '../../util/async.js';
import { durationMs } from '../../util/duration.js';
import { some } from '../../util/text.js';

const CONCURRENCY = 8;

/** One line for each impact that has any items. */
function lines(impacts: Record<string, readonly string[]>): string[] {
  return Object.entries(impacts)
    .filter(([, items]) => items.length > 0)
    .map(([what, items]) => `${what}: ${some(items, ', ', MOST_NAMES)}`);
}

/** It is pure. */
export function optionImpacts(
  before: InstallOptions,
  after: InstallOptions,
  { teams, classes, grants }: { teams: TeamSpace[]; classes: TeamSpaceClass[]; grants: TeamSpaceGrant[] },
  now: number,
): string[] {
  const refused = ([TEAMSPACE, TEAMSPACE_CLASS] as const).flatMap((definition) => {
    const [was, is] = [validatorFor(definition, before, 'stored'), validatorFor(definition, after, 'stored')];
    return (definition === TEAMSPACE ? teams : classes).flatMap((object) => {
      const errors = is(object);
      const known = errors.length > 0 ? was(object).map(({ path }) => formatPath(path)) : [];
      const added = errors.filter(({ path }) => !known.includes(formatPath(path)));
      return added.length > 0 ? [`${describeObject(object)} (${added.map(formatFieldError).join('; ')})`] : [];
    });
  });
  const [hadKinds, hasKinds] = [new ObjectKinds(before), new ObjectKinds(after)];
  const fits = ({ status }: TeamSpace, kinds: ObjectKinds): boolean =>
    allObjects(status?.applied ?? {}).every(
      (object) => !('state' in kinds.ofObject(object)) && !bindsRoleBeyond(object, kinds.options.roles),
    ) && (status?.applied?.copies ?? []).every((copy) => !('state' in kinds.ofCopy(copy)));
  const unfit = teams.filter((team) => fits(team, hadKinds) && !fits(team, hasKinds));
  const [wasWrong, isWrong] = [grantChecker(before), grantChecker(after)];
  const ending = grants.filter((one) => Date.parse(endOf(one)) > now && isWrong(one) && !wasWrong(one));
  return lines({
    'These are refused, and their teams stall until they are corrected': refused,
    'These teams declare objects or copies that are not allowed, and stall until those are taken out':
      unfit.map(nameOf),
    'These grants are refused, and end': ending.map(describeObject),
    'These teams stay awake, and stall until their sleep is taken out':
      before.sleep && !after.sleep ? teams.filter(({ status }) => status?.applied?.sleep).map(nameOf) : [],
    'Forbid, network.locked and rules are no longer enforced for these teams, and those with rules stall':
      before.policies && !after.policies ? teams.filter(countsOnPolicies).map(nameOf) : [],
  });
}

/** For when the policies on node access and `externalIPs` come into force. */
export async function policyImpacts(client: KubeClient): Promise<string[]> {
  const namespaces = await client.list(NAMESPACE, { labelSelector: Label.team });
  const unlabelled = namespaces.filter(({ metadata }) => nodeAccessMode(metadata.labels) !== 'PodSecurity').map(nameOf);
  const found = await mapConcurrently(unlabelled, CONCURRENCY, (name) => findNodeAccess(client, name));
  const guarded = new Set(
    namespaces.filter(({ metadata }) => metadata.labels?.[Label.podSecurity] !== 'privileged').map(nameOf),
  );
  const { items: services } = await client.snapshot(SERVICE, {}, (service) =>
    guarded.has(service.metadata.namespace ?? '') && hasExternalIPs(service) ? keyOf(service.metadata) : undefined,
  );
  return lines({
    'New pods that reach the node are refused in these namespaces, unless their team sets podSecurity: privileged':
      unlabelled.filter((_, index) => !found[index]),
    'These namespaces already have such pods. They get warnings only, and doctor fails until their team sets podSecurity':
      unlabelled.flatMap((name, index) => (found[index] ? `${name} with ${found[index]}` : [])),
    'These Services keep their externalIPs, and can get no new one': services,
  });
}

/** For an upgrade from a release that had other defaults for deletion and access. */
export async function defaultImpacts(
  client: KubeClient,
  teams: readonly TeamSpace[],
  classes: readonly TeamSpaceClass[],
): Promise<string[]> {
  if (teams.length === 0) return [];
  const volumes = new Set((await client.snapshot(VOLUME_CLAIM, {}, ({ metadata }) => metadata.namespace)).items);
  const [byName, classNames] = [new Map(teams.map((team) => [nameOf(team), team])), classes.map(nameOf)];
  const claiming = classes.filter(({ spec }) => spec?.defaults?.claims).map(nameOf);
  const inherits = (team: TeamSpace): boolean => {
    const { spec } = team;
    const { deletionPolicy = 'Delete', deletionGrace = '0' } = byName.get(spec?.parent ?? '')?.spec ?? {};
    const policy = deletionPolicy !== 'Delete' && !spec?.deletionPolicy && !spec?.expiresAt;
    return !claimOf(team) && (policy || (durationMs(deletionGrace) > 0 && !spec?.deletionGrace));
  };
  const getsGrace = (team: TeamSpace): boolean => {
    const { spec, status } = team;
    const declared = spec?.deletionPolicy ?? spec?.deletionGrace ?? status?.classProtection;
    return !declared && status?.deletionPolicy === 'Delete' && !inherits(team) && volumes.has(targetNamespace(team));
  };
  const losesMembers = ({ status }: TeamSpace): boolean => {
    const { className = '', classMembers, parent = '', parentMembers } = status?.applied ?? {};
    return Boolean((classMembers && !classNames.includes(className)) || (parentMembers && !byName.has(parent)));
  };
  const those = (test: (team: TeamSpace) => unknown): string[] => teams.filter(test).map(nameOf);
  return lines({
    'These teams have volumes, so their namespace outlasts their deletion by 24h, unless they set deletionPolicy':
      those(getsGrace),
    "These children take their parent's Retain, Forbid or deletionGrace": those(inherits),
    'The class or the parent of these teams is missing, so the members that it gave lose their access':
      those(losesMembers),
    'The older records of these teams\' deleted claims are removed. To keep them, first save "teamspace archive list -o json"':
      those(({ spec }) => spec?.claims ?? claiming.includes(spec?.className ?? '')),
  });
}
