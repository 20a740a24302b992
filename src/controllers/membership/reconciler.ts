/**
 * Lists each team's members where `teamspace mine` finds them. It follows the team's status, and gives no access, so it
 * never holds up a team. A team with no members costs no write.
 */
import { ApiObject } from 'cdk8s';
import { membershipRule } from '../../api/membership.js';
import { MEMBERS_NAMESPACE, NAMESPACE_PREFIX } from '../../api/names.js';
import type { Member } from '../../api/spec-fields.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Action, referenceTo } from '../../apply/actions.js';
import { diffObject, pairUp } from '../../apply/diff.js';
import type { ChildKind } from '../../apply/drift.js';
import type { Reader } from '../../apply/reader.js';
import { decideActions, type Reconciler } from '../../apply/reconcile.js';
import { newChart, synthesize } from '../../apply/synthesize.js';
import { compact, handler, type Request } from '../../apply/watch.js';
import { NAMESPACES, TEAMS } from '../../informers/watches.js';
import { ROLE, ROLE_BINDING, type Subject } from '../../kube/builtin.js';
import { groupOf, type Kind } from '../../kube/kinds.js';
import { isDeleting, keyOf, type KubeObject, type Stored } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import type { Change, WatchSpec } from '../../runtime/store.js';
import { heldRoles } from '../../team/access/held.js';
import { subjectsWithRole } from '../../team/model/members.js';
import { targetNamespace } from '../../team/model/spec.js';
import { recordedOverlays } from '../../team/overlays.js';
import { sameJson } from '../../util/json.js';

const KINDS: readonly ChildKind[] = [
  { ...ROLE, body: ['rules'] },
  { ...ROLE_BINDING, body: ['roleRef', 'subjects'], immutable: ['roleRef'] },
];

const WATCHES = KINDS.map((kind): WatchSpec & { kind: ChildKind } => ({
  kind,
  selector: { namespace: MEMBERS_NAMESPACE },
  transform: (object) => compact(object, kind.body, 'none'),
  covers: () => true,
}));

/** Lets the status of a claim go first. */
const DELAY_MS = 20;

function subjectsOf(team: TeamSpace | undefined): Subject[] {
  if (!team?.status?.namespace || isDeleting(team)) return [];
  const held = heldRoles(team, recordedOverlays(team));
  return subjectsWithRole(
    held.map(({ subject }) => ({ ...subject, role: '' }) as Member),
    '',
  );
}

function teamRequests({ object, before, after }: Change<TeamSpace>): Request[] {
  return sameJson(subjectsOf(before), subjectsOf(after))
    ? []
    : [{ key: object.metadata.name, priority: 'bulk', delayMs: DELAY_MS }];
}

export function membershipReconciler(): Reconciler<TeamSpace, never> {
  const ofEntry = ({ object }: Change): Request[] => [
    { key: object.metadata.name.slice(NAMESPACE_PREFIX.length), priority: 'bulk', rateLimited: true },
  ];
  return {
    name: 'Membership',
    watch: TEAMS,
    handlers: [
      handler(TEAMS, teamRequests),
      handler(NAMESPACES, ({ object, before }, stores) =>
        object.metadata.name === MEMBERS_NAMESPACE && !before
          ? (stores.store(TEAMS)?.keys() ?? []).map((key) => ({ key, priority: 'bulk' }))
          : [],
      ),
      ...WATCHES.map((watch) => handler(watch, ofEntry)),
    ],
    concerns(team, stores) {
      const key = keyOf({ name: NAMESPACE_PREFIX + team.metadata.name, namespace: MEMBERS_NAMESPACE });
      return subjectsOf(team).length > 0 || WATCHES.some((watch) => stores.store(watch)?.has(key));
    },
    decide: (team, reader) => decideActions(`namespace ${MEMBERS_NAMESPACE}`, planEntries(team, reader)),
  };
}

async function planEntries(team: Stored<TeamSpace>, reader: Reader): Promise<Action[]> {
  // An installation of the CRDs alone has none.
  const directory = orThrow(await reader.get(NAMESPACES, MEMBERS_NAMESPACE));
  if (!directory || isDeleting(directory)) return [];
  const name = NAMESPACE_PREFIX + team.metadata.name;
  const live = await Promise.all(
    WATCHES.map(async (watch) => orThrow(await reader.get(watch, name, MEMBERS_NAMESPACE)) ?? []),
  );
  return pairUp(KINDS, entriesOf(team, name), live.flat()).flatMap((pair) =>
    diffObject(pair, { resync: false, repair: false }),
  );
}

/** They go with the team, but must not hold up its deletion. */
function entriesOf(team: Stored<TeamSpace>, name: string): KubeObject[] {
  const subjects = subjectsOf(team);
  if (subjects.length === 0) return [];
  const { blockOwnerDeletion, ...owner } = referenceTo(team);
  const [chart, metadata] = [newChart({}), { name, namespace: MEMBERS_NAMESPACE, ownerReferences: [owner] }];
  const add = ({ apiVersion, kind }: Kind, body: object): ApiObject =>
    new ApiObject(chart, kind, { apiVersion, kind, metadata, ...body });
  add(ROLE, { rules: [membershipRule(targetNamespace(team))] });
  add(ROLE_BINDING, { roleRef: { apiGroup: groupOf(ROLE), kind: ROLE.kind, name }, subjects });
  return synthesize(chart);
}
