/** What a change of options, or a new default, does to the teams of this cluster. */
import type { InstallOptions } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { nodeAccessMode } from '../../api/node-access.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { endOf } from '../../api/teamspace-grant.js';
import { formatPath, formatProblem, validatorFor } from '../../api/validate.js';
import { findNodeAccess } from '../../controllers/node-access/workloads.js';
import { allObjects, bindsRoleBeyond } from '../../controllers/teamspace/access.js';
import { claimOf } from '../../controllers/teamspace/claimed.js';
import { ObjectKinds } from '../../controllers/teamspace/objects/kinds.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { grantChecker } from '../../controllers/teamspace/read-grants.js';
import { NAMESPACE, SERVICE, VOLUME_CLAIM } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { describeObject, keyOf, type KubeObject } from '../../kube/objects.js';
import { mapConcurrently } from '../../support/async.js';
import { durationMs } from '../../support/duration.js';
import { countsOnPolicies } from '../doctor/policies.js';
import type { Declarations } from './holdings.js';
import { names } from './names.js';

const CONCURRENCY = 8;

function line(what: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`${what}: ${names(items)}`] : [];
}

const nameOf = ({ metadata }: KubeObject): string => metadata.name;

/** It is pure. */
export function optionImpacts(
  before: InstallOptions,
  after: InstallOptions,
  { teams, classes, grants }: Declarations,
  now: number,
): string[] {
  const refused = ([TEAMSPACE, TEAMSPACE_CLASS] as const).flatMap((definition) => {
    const [was, is] = [validatorFor(definition, before, 'stored'), validatorFor(definition, after, 'stored')];
    return (definition === TEAMSPACE ? teams : classes).flatMap((object) => {
      const problems = is(object);
      const known = problems.length > 0 ? was(object).map(({ path }) => formatPath(path)) : [];
      const added = problems.filter(({ path }) => !known.includes(formatPath(path)));
      return added.length > 0 ? [`${describeObject(object)} (${added.map(formatProblem).join('; ')})`] : [];
    });
  });
  const [hadKinds, hasKinds] = [new ObjectKinds(before), new ObjectKinds(after)];
  const fits = ({ status }: TeamSpace, kinds: ObjectKinds): boolean =>
    [
      ...allObjects(status?.applied ?? {}).map((object) => kinds.ofObject(object)),
      ...(status?.applied?.copies ?? []).map((copy) => kinds.ofCopy(copy)),
    ].every((kind) => !('state' in kind)) &&
    !allObjects(status?.applied ?? {}).some((object) => bindsRoleBeyond(object, kinds.options.roles));
  const [wasWrong, isWrong] = [grantChecker(before), grantChecker(after)];
  const ending = grants.filter((one) => Date.parse(endOf(one)) > now && isWrong(one) && !wasWrong(one));
  return [
    ...line('These are refused, and their teams stall until they are corrected', refused),
    ...line(
      'These teams declare objects or copies that are not allowed, and stall until those are taken out',
      teams.filter((team) => fits(team, hadKinds) && !fits(team, hasKinds)).map(nameOf),
    ),
    ...line('These grants are refused, and end', ending.map(describeObject)),
    ...line(
      'Forbid and network.locked are no longer enforced for these teams',
      before.policies && !after.policies ? teams.filter(countsOnPolicies).map(nameOf) : [],
    ),
  ];
}

/** For when the policies on node access and `externalIPs` come into force. */
export async function policyImpacts(client: KubeClient): Promise<string[]> {
  const namespaces = (await client.list(NAMESPACE, { labelSelector: Label.team })).map(({ metadata }) => metadata);
  const unlabelled = namespaces
    .filter(({ labels }) => nodeAccessMode(labels) !== 'PodSecurity')
    .map(({ name }) => name);
  const found = await mapConcurrently(unlabelled, CONCURRENCY, (name) => findNodeAccess(client, name));
  const guarded = new Set(
    namespaces.flatMap(({ name, labels }) => (labels?.[Label.podSecurity] === 'privileged' ? [] : name)),
  );
  const { items: services } = await client.snapshot(SERVICE, {}, ({ metadata, spec }) =>
    guarded.has(metadata.namespace ?? '') && (spec as { externalIPs?: string[] }).externalIPs?.length
      ? keyOf(metadata)
      : undefined,
  );
  return [
    ...line(
      'New pods that reach the node are refused in these namespaces, unless their team sets podSecurity: privileged',
      unlabelled.filter((_, index) => !found[index]),
    ),
    ...line(
      'These namespaces already have such pods. They get warnings only, and doctor fails until their team sets podSecurity',
      unlabelled.flatMap((name, index) => (found[index] ? `${name} with ${found[index]}` : [])),
    ),
    ...line('These Services keep their externalIPs, and can get no new one', services),
  ];
}

/** For an upgrade from a release that had other defaults for deletion and access. */
export async function defaultImpacts(client: KubeClient, { teams, classes }: Declarations): Promise<string[]> {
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
  return [
    ...line(
      'These teams have volumes, so their namespace outlasts their deletion by 24h, unless they set deletionPolicy',
      teams.filter(getsGrace).map(nameOf),
    ),
    ...line("These children take their parent's Retain, Forbid or deletionGrace", teams.filter(inherits).map(nameOf)),
    ...line(
      'The class or the parent of these teams is missing, so the members that it gave lose their access',
      teams.filter(losesMembers).map(nameOf),
    ),
    ...line(
      'The older records of these teams\' deleted claims are removed. To keep them, first save "teamspace archive list -o json"',
      teams.filter(({ spec }) => spec?.claims ?? claiming.includes(spec?.className ?? '')).map(nameOf),
    ),
  ];
}
