/** Finds each place that gives someone access to a team, and the write that takes them out of it. */
import { currentReason } from '../../api/conditions.js';
import { Label } from '../../api/names.js';
import { canonicalResources } from '../../api/resource-list.js';
import type { Member } from '../../api/spec-fields.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { endOf, TEAMSPACE_GRANT, TeamSpaceGrant } from '../../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../api/teamspace-request.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { isAppliedFromGit, trackersOf } from '../../api/tracking.js';
import { keeperOf } from '../../apply/keepers.js';
import { denyRequest, hasEnded, makeGrant, shorten } from '../../cli/grants.js';
import { isNamed, type Someone } from '../../inspect/bindings.js';
import type { Step } from '../../installation/parts.js';
import { carryOut } from '../../installation/remove-crd.js';
import { NAMESPACE, ROLE_BINDING, type RoleBinding, Subject } from '../../kube/builtin.js';
import { type KubeClient, serverTime } from '../../kube/client.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import {
  describeObject,
  type KubeObject,
  nameOf,
  type PatchOperation,
  pointer,
  type Stored,
} from '../../kube/objects.js';
import { IN_FORCE } from '../../team/grants/evaluate.js';
import { describeGift } from '../../team/grants/overlay.js';
import { isOpen } from '../../team/grants/request.js';
import { hasChildName } from '../../team/model/children.js';
import type { Layer } from '../../team/model/inputs.js';
import { targetNamespace } from '../../team/model/spec.js';
import { isRecord, nonEmpty } from '../../util/json.js';

export interface Revocation extends Step {
  /** The tool that applies the object, and would put the member back. */
  keeper?: string;
  object: KubeObject;
}

function keeperOfSpec(object: KubeObject): string | undefined {
  const { metadata } = object;
  if (isAppliedFromGit(metadata)) return trackersOf(metadata)[0]?.name ?? 'Flux';
  return keeperOf(object);
}

/** From the last to the first, so that each index still holds. Each test makes sure that the right one goes. */
function removing(list: unknown, path: (string | number)[], isThem: (subject: Subject) => boolean): PatchOperation[] {
  const items = Array.isArray(list) ? (list as Subject[]) : [];
  return items
    .flatMap((value, index) => (isRecord(value) && isThem(value) ? [{ value, index }] : []))
    .reverse()
    .flatMap(({ value, index }): PatchOperation[] => [
      { op: 'test', path: pointer(...path, index), value },
      { op: 'remove', path: pointer(...path, index) },
    ]);
}

export async function planRevocations(client: KubeClient, member: Someone, timeoutMs: number): Promise<Revocation[]> {
  const [teams, classes, grants, requests] = await Promise.all([
    client.list(TEAMSPACE),
    client.list(TEAMSPACE_CLASS),
    client.listIfServed(TEAMSPACE_GRANT),
    client.listIfServed(TEAMSPACE_REQUEST),
  ]);
  const takeOut = (kind: Kind, object: KubeObject, operations: PatchOperation[]): Revocation[] => {
    const { name, namespace } = object.metadata;
    const run = async (): Promise<void> => void (await client.patch(kind, { name, namespace }, operations));
    const description = `take them out of ${describeObject(object)}`;
    return operations.length > 0 ? [{ description, run, object, keeper: keeperOfSpec(object) }] : [];
  };
  const inLayer = (layer: Layer | undefined, path: string[], home?: string): PatchOperation[] => {
    const isThem = (subject: Subject): boolean => isNamed(subject, home, member);
    return [
      ...removing(layer?.members, [...path, 'members'], isThem),
      ...(layer?.objects ?? []).flatMap((object, index) =>
        isKind(object, ROLE_BINDING) ? removing(object.subjects, [...path, 'objects', index, 'subjects'], isThem) : [],
      ),
    ];
  };
  const byName = new Map(teams.map((team) => [nameOf(team), team]));
  const declared = new Set(teams.flatMap(({ status }) => status?.inventory ?? []).map(({ uid }) => uid));
  // The worker sees to its own, unless someone has added the member to one that it does not repair now.
  const unrepaired = new Set(teams.filter(({ spec }) => spec?.suspend).map(targetNamespace));
  const isTheWorkers = (binding: RoleBinding): boolean =>
    (declared.has(binding.metadata.uid) ||
      (hasChildName(binding) && binding.metadata.labels?.[Label.team] !== undefined)) &&
    !unrepaired.has(binding.metadata.namespace ?? '');

  return [
    // First, so that none is approved meanwhile.
    ...requests
      .filter(
        (request) =>
          isOpen(request) && isNamed({ kind: 'User', name: request.spec?.requester ?? '' }, undefined, member),
      )
      .map((object) => ({
        description: `deny ${describeObject(object)}`,
        run: () => denyRequest(client, object, "The requester's access was revoked"),
        object,
      })),
    ...classes.flatMap((one) => takeOut(TEAMSPACE_CLASS, one, inLayer(one.spec?.defaults, ['spec', 'defaults']))),
    ...teams.flatMap((team) => takeOut(TEAMSPACE, team, inLayer(team.spec, ['spec'], targetNamespace(team)))),
    ...grants.flatMap((grant) => leaveGrant(client, grant, byName.get(grant.spec?.teamSpace ?? ''), member, timeoutMs)),
    ...(await bindingsInTeams(client, member))
      .filter((binding) => !isTheWorkers(binding))
      .map((object) => ({
        description: `take them out of ${describeObject(object)}`,
        run: () => leaveBinding(client, object, member),
        object,
        keeper: keeperOfSpec(object),
      })),
  ];
}

/** A grant cannot be changed, so a new one carries on with whatever else it gave. */
function leaveGrant(
  client: KubeClient,
  grant: Stored<TeamSpaceGrant>,
  team: TeamSpace | undefined,
  member: Someone,
  timeoutMs: number,
): Revocation[] {
  const isThem = (one: Member): boolean => isNamed(one, team && targetNamespace(team), member);
  const leftMs = (): number => Date.parse(endOf(grant)) - serverTime(client);
  if (!grant.spec?.members?.some(isThem) || leftMs() <= 0 || hasEnded(grant)) return [];
  const { teamSpace, quota, reason } = grant.spec;
  const members = nonEmpty(grant.spec.members.filter((one) => !isThem(one)));
  const rest = currentReason(grant) === IN_FORCE ? describeGift({ quota: canonicalResources(quota), members }) : '';
  const goesOn = rest && !team?.spec?.suspend;
  const run = async (): Promise<void> => {
    try {
      if (goesOn) await makeGrant(client, { teamSpace, quota, members, reason }, leftMs(), timeoutMs);
    } finally {
      await shorten(client, grant);
    }
  };
  const others = goesOn
    ? `, and grant anew until ${endOf(grant)}: `
    : ', and with it, as no grant starts on a suspended team: ';
  return [{ description: `end ${describeObject(grant)}${rest && others + rest}`, run, object: grant }];
}

/** Read again, since the worker takes a former member out of such bindings too. */
async function leaveBinding(
  client: KubeClient,
  { metadata: { name, namespace } }: RoleBinding,
  member: Someone,
): Promise<void> {
  await carryOut(client, async () => {
    const object = await client.get(ROLE_BINDING, name, namespace);
    const operations = removing(object?.subjects, ['subjects'], (subject) => isNamed(subject, namespace, member));
    return {
      urgent: object && operations.length > 0 ? [{ type: 'patch', kind: ROLE_BINDING, object, operations }] : [],
      stages: [],
    };
  });
}

/** With those that wait for their deletion, which can be undone. */
async function teamNamespaces(client: KubeClient): Promise<Set<string | undefined>> {
  return new Set((await client.snapshot(NAMESPACE, { labelSelector: Label.team }, nameOf)).items);
}

/** Those that name the member. */
export async function bindingsInTeams(client: KubeClient, member: Someone): Promise<RoleBinding[]> {
  const namespaces = await teamNamespaces(client);
  return client.list(ROLE_BINDING, {}, (binding) => {
    const { metadata, subjects = [] } = binding;
    return namespaces.has(metadata.namespace) && subjects.some((one) => isNamed(one, metadata.namespace, member))
      ? binding
      : undefined;
  });
}
