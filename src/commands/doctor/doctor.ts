/** Checks the installation. It changes nothing. */
import { definitionsOf } from '../../api/kinds.js';
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { WEBAPP } from '../../api/webapp.js';
import { compact } from '../../apply/watch.js';
import { ObjectKinds, withServedKinds } from '../../controllers/teamspace/objects/kinds.js';
import { reinstall } from '../../installation/advice.js';
import { type Installation, readInstallation } from '../../installation/read.js';
import { NAMESPACE, ROLE_BINDING } from '../../kube/builtin.js';
import type { KubeClient, Selector } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { isDeleting, type KubeObject, type Stored } from '../../kube/objects.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { pause } from '../../support/async.js';
import { type Outcome, overall } from '../verify/check.js';
import { checkCrds } from './crds.js';
import { exceededBudget, leftChild, withoutClaim, withoutParent } from './families.js';
import { type Finding, guarded, orPass } from './finding.js';
import { checkLeader, startWorker } from './leader.js';
import {
  behind,
  beyondReach,
  conflictingDefaults,
  isBehind,
  openToNode,
  orphan,
  outsideAccess,
  type Owner,
  stalled,
  stallOf,
  stuckNamespace,
  stuckOwner,
  waitingNamespace,
  withoutTeam,
} from './objects.js';
import { checkPermissions } from './permissions.js';
import { checkPolicies } from './policies.js';
import { prunable } from './pruning.js';
import { outdatedValues } from './values.js';

/** A healthy worker deals with a change well within this time. */
const SETTLE_MS = 2000;

export interface Diagnosis {
  verdict: Outcome;
  findings: Finding[];
  /** How many teams there are, and how many are stalled for each reason. Unset if they could not be read. */
  teams?: { total: number; stalled: Record<string, number> };
}

type Progress = (line: string) => void;

export async function diagnose(client: KubeClient, namespace: string, progress: Progress): Promise<Diagnosis> {
  const inventory = takeInventory(client);
  const findings = await guarded('cluster', async () => {
    const installation = await readInstallation(client, namespace);
    const { elsewhere } = installation;
    if (elsewhere) {
      // Every other finding would be about a worker that is not there, and its fix would move the real one.
      const message = `The worker is installed in namespace ${elsewhere}, not ${namespace}.`;
      return [{ check: 'cluster', verdict: 'unknown', message, fix: `teamspace doctor --namespace ${elsewhere}` }];
    }
    const groups = await Promise.all([
      guarded('crds', () => checkCrds(installation)),
      guarded('permissions', () => checkPermissions(client, installation)),
      guarded('policies', () => checkPolicies(client, installation, inventory.teams)),
      guarded('leader', () => checkLeader(client, installation, progress)),
      checkObjects(client, installation, inventory),
    ]);
    return groups.flat();
  });
  const teams = ifPresent(await attempt(inventory.teams()));
  return { verdict: overall(findings), findings, teams: teams && countStalled(teams) };
}

function countStalled(teams: readonly TeamSpace[]): Diagnosis['teams'] {
  const counts = new Map<string, number>();
  for (const { reason } of teams.flatMap((team) => stallOf(team) ?? []))
    counts.set(reason, (counts.get(reason) ?? 0) + 1);
  return { total: teams.length, stalled: Object.fromEntries([...counts].sort(([, a], [, b]) => b - a)) };
}

type Listing<K> = K extends Kind<infer T> ? () => Promise<Stored<T>[]> : never;

interface Inventory {
  teams: Listing<typeof TEAMSPACE>;
  classes: Listing<typeof TEAMSPACE_CLASS>;
  apps: Listing<typeof WEBAPP>;
  claims: Listing<typeof TEAMSPACE_CLAIM>;
  grants: Listing<typeof TEAMSPACE_GRANT>;
  namespaces: Listing<typeof NAMESPACE>;
}

/** Each list is read when it is first asked for, and once. */
function takeInventory(client: KubeClient): Inventory {
  const once = <T extends KubeObject>(kind: Kind<T>, selector: Selector = {}): (() => Promise<Stored<T>[]>) => {
    let listing: Promise<Stored<T>[]> | undefined;
    return () =>
      (listing ??= client.listIfServed(kind, selector, (object) => compact(object, ['spec', 'status'], 'none')));
  };
  return {
    teams: once(TEAMSPACE),
    classes: once(TEAMSPACE_CLASS),
    apps: once(WEBAPP),
    claims: once(TEAMSPACE_CLAIM),
    grants: once(TEAMSPACE_GRANT),
    namespaces: once(NAMESPACE, { labelSelector: Label.team }),
  };
}

async function checkObjects(client: KubeClient, installation: Installation, first: Inventory): Promise<Finding[]> {
  const start = startWorker(installation);
  // Those of a kind that is switched off are not the worker's to answer.
  const served = definitionsOf(installation.options).map(({ kind }) => kind);
  const owners = async ({ teams, apps, claims, grants }: Inventory): Promise<Owner[]> =>
    (await Promise.all([teams(), apps(), claims(), grants()])).flat().filter(({ kind }) => served.includes(kind));
  let later: Promise<Inventory> | undefined;
  /** Those that are still suspect a moment later, so that work in progress is not taken for a fault. */
  const lasting = async <T extends KubeObject>(suspects: (inventory: Inventory) => Promise<T[]>): Promise<T[]> => {
    const version = ({ metadata }: T): string => `${metadata.uid}/${metadata.generation}`;
    const before = new Set((await suspects(first)).map(version));
    if (before.size === 0) return [];
    later ??= pause(SETTLE_MS).then(() => takeInventory(client));
    return (await suspects(await later)).filter((object) => before.has(version(object)));
  };
  const run = (check: string, good: string, find: () => Promise<Finding[]>): Promise<Finding[]> =>
    guarded(check, async () => orPass(check, await find(), good));

  const groups = await Promise.all([
    run('generations', 'No TeamSpace, claim, grant or WebApp is behind its generation.', async () => [
      ...(await lasting(async (now) => (await owners(now)).filter(isBehind))).map((owner) => behind(owner, start)),
      // A claim that is refused is its team's business, and there may be thousands.
      ...[...(await first.teams()), ...(await first.apps()), ...(await first.grants())].flatMap((owner) =>
        stalled(owner, reinstall(installation)),
      ),
    ]),
    run('deletions', 'No deletion is stuck.', async () => [
      ...(await lasting(async (now) => (await owners(now)).filter(isDeleting))).flatMap((o) => stuckOwner(o, start)),
      ...(await lasting(async (now) => (await now.namespaces()).filter(isDeleting))).map(stuckNamespace),
      ...(await first.namespaces()).flatMap(waitingNamespace),
    ]),
    run('namespaces', 'Each namespace with our label has its TeamSpace.', async () =>
      (await lasting(async (now) => withoutTeam(await now.namespaces(), await now.teams()))).map(orphan),
    ),
    run('node-access', 'No namespace is left open to the node for pods that it already had.', async () =>
      installation.options.policies ? (await first.namespaces()).flatMap(openToNode) : [],
    ),
    run('pruning', "Neither Flux, Argo CD nor Helm would delete a team's namespace.", async () =>
      (await first.namespaces()).flatMap(prunable),
    ),
    run('parents', 'Each child has its parent, and each budget holds.', async () => [
      ...(await lasting(async (now) => withoutParent(await now.teams()))).map(leftChild),
      ...(await first.teams()).flatMap(exceededBudget),
      ...withoutClaim(await first.teams(), await first.claims()),
    ]),
    run('values', 'No stored key, amount or range is one that Kubernetes would ignore or misread.', async () => {
      const lists = [
        [TEAMSPACE, first.teams],
        [TEAMSPACE_CLASS, first.classes],
        [WEBAPP, first.apps],
      ] as const;
      const found = lists.map(async ([kind, list]) => outdatedValues(kind, await list(), installation.options));
      return (await Promise.all(found)).flat();
    }),
    run('limits', "No LimitRange gives other defaults than a team's.", async () =>
      (await first.teams()).flatMap(conflictingDefaults),
    ),
    run('inventory', 'The worker can still reach every object that it has given a team.', async () => {
      const kinds = new ObjectKinds(await withServedKinds(client, installation.options));
      return (await first.teams()).flatMap((team) => beyondReach(team, kinds));
    }),
    run('access', "No RoleBinding in a team's namespace gives more than its TeamSpace.", async () =>
      outsideAccess(await first.teams(), await client.list(ROLE_BINDING)),
    ),
  ]);
  return groups.flat();
}
