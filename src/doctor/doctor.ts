/** Checks the installation, for `doctor` and at the end of `install`. It changes nothing. */
import type { Definition } from '../api/definition.js';
import { definitionsOf } from '../api/kinds.js';
import { Label } from '../api/names.js';
import { TEAMSPACE_CLAIM } from '../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../api/teamspace-grant.js';
import { TEAMSPACE, type TeamSpace } from '../api/teamspace.js';
import { WEBAPP } from '../api/webapp.js';
import { compact } from '../apply/watch.js';
import { type Outcome, overall, verdictTable } from '../cli/verdicts.js';
import { withServedKinds } from '../informers/objects.js';
import { unlistedDefaults } from '../inspect/violations.js';
import { reinstall } from '../installation/advice.js';
import { type Installation, readInstallation } from '../installation/read.js';
import { NAMESPACE, ROLE_BINDING } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import type { Kind } from '../kube/kinds.js';
import { isDeleting, type KubeObject, type Stored } from '../kube/objects.js';
import { attempt, ifPresent } from '../kube/read.js';
import { ObjectKinds } from '../team/objects/kinds.js';
import { memoize, pause } from '../util/async.js';
import { groupBy } from '../util/json.js';
import { type Finding, finding, orPass, unchecked } from './finding.js';
import {
  openToNode,
  orphan,
  outsideAccess,
  prunable,
  waitingNamespace,
  withoutHosts,
  withoutTeam,
} from './namespaces.js';
import * as owners from './objects.js';
import { checkCrds, checkPolicies } from './parts.js';
import { checkLeader, checkPermissions, startWorker } from './worker.js';

/** A healthy worker deals with a change well within this time. */
const SETTLE_MS = 2000;

interface Diagnosis {
  verdict: Outcome;
  findings: Finding[];
  /** How many teams there are, and how many are stalled for each reason. Unset if they could not be read. */
  teams?: { total: number; stalled: Record<string, number> };
}

type Checks = Record<string, () => Promise<Finding[]> | Finding[]>;
type Lister = <T extends KubeObject>(kind: Kind<T>) => Promise<Stored<T>[]>;

export async function diagnose(
  client: KubeClient,
  namespace: string,
  progress: (line: string) => void,
): Promise<Diagnosis> {
  const list = lister(client);
  const cluster = async (): Promise<Finding[]> => {
    const installation = await readInstallation(client, namespace);
    const { elsewhere } = installation;
    if (elsewhere) {
      // Every other finding would be about a worker that is not there, and its fix would move the real one.
      const message = `The worker is installed in namespace ${elsewhere}, not ${namespace}.`;
      return [finding('unknown', message, `teamspace doctor --namespace ${elsewhere}`)];
    }
    return run({
      crds: () => checkCrds(installation),
      permissions: () => checkPermissions(client, installation),
      policies: () => checkPolicies(client, installation, () => list(TEAMSPACE)),
      leader: () => checkLeader(client, installation, progress),
      ...objectChecks(client, installation, list),
    });
  };
  const findings = await run({ cluster });
  const teams = ifPresent(await attempt(list(TEAMSPACE)));
  return { verdict: overall(findings), findings, teams: teams && countStalled(teams) };
}

/** A check that cannot read what it needs is unknown, and does not stop the others. */
async function run(checks: Checks): Promise<Finding[]> {
  const running = Object.entries(checks).map(async ([check, find]) => {
    try {
      return (await find()).map((found) => ({ check, ...found }));
    } catch (error) {
      return { check, ...unchecked(error) };
    }
  });
  return (await Promise.all(running)).flat();
}

function countStalled(teams: readonly TeamSpace[]): Diagnosis['teams'] {
  const stalls = teams.flatMap((team) => owners.stallOf(team) ?? []);
  const counts = [...groupBy(stalls, ({ reason }) => reason)].map(([reason, { length }]) => [reason, length] as const);
  return { total: teams.length, stalled: Object.fromEntries(counts.sort(([, a], [, b]) => b - a)) };
}

/** Each kind is read when it is first asked for, and once. Of the namespaces, only the teams' are. */
function lister(client: KubeClient): Lister {
  return memoize((kind: Kind) =>
    client.listIfServed(kind, kind === NAMESPACE ? { labelSelector: Label.team } : {}, (object) =>
      compact(object, ['spec', 'status'], 'none'),
    ),
  ) as Lister;
}

function objectChecks(client: KubeClient, installation: Installation, first: Lister): Checks {
  const { options } = installation;
  const start = startWorker(installation);
  const fix = reinstall(installation);
  const all = async (list: Lister, kinds: Definition[]): Promise<owners.Owner[]> =>
    (await Promise.all(kinds.map(list))).flat();
  // Those of a kind that is switched off are not the worker's to answer.
  const answered = definitionsOf(options).filter(({ subresources }) => subresources?.status);
  let later: Promise<Lister> | undefined;
  /** Those that are still suspect a moment later, so that work in progress is not taken for a fault. */
  const lasting = async <T extends KubeObject>(suspects: (list: Lister) => Promise<T[]>): Promise<T[]> => {
    const version = ({ metadata }: T): string => `${metadata.uid}/${metadata.generation}`;
    const before = new Set((await suspects(first)).map(version));
    if (before.size === 0) return [];
    later ??= pause(SETTLE_MS).then(() => lister(client));
    return (await suspects(await later)).filter((object) => before.has(version(object)));
  };
  const still = (isSuspect: (owner: owners.Owner) => boolean): Promise<owners.Owner[]> =>
    lasting(async (now) => (await all(now, answered)).filter(isSuspect));
  const check = (good: string, find: () => Promise<Finding[]>) => async () => orPass(await find(), good);
  const each = <T extends KubeObject>(kind: Kind<T>, find: (object: T) => Finding[], good: string): Checks[string] =>
    check(good, async () => (await first(kind)).flatMap(find));

  return {
    generations: check('No TeamSpace, claim, grant, request or WebApp is behind its generation.', async () => [
      ...(await still(owners.isBehind)).map((owner) => owners.behind(owner, start)),
      // A claim that is refused is its team's business, and there may be thousands.
      ...(await all(first, [TEAMSPACE, WEBAPP, TEAMSPACE_GRANT])).flatMap((owner) => owners.stalled(owner, fix)),
    ]),
    deletions: check('No deletion is stuck.', async () => [
      ...(await still(isDeleting)).flatMap((owner) => owners.stuckOwner(owner, start)),
      ...(await lasting(async (now) => (await now(NAMESPACE)).filter(isDeleting))).map(owners.stuckNamespace),
      ...(await first(NAMESPACE)).flatMap(waitingNamespace),
    ]),
    namespaces: check('Each namespace with our label has its TeamSpace.', async () =>
      (await lasting(async (now) => withoutTeam(await now(NAMESPACE), await now(TEAMSPACE)))).map(orphan),
    ),
    'node-access': check('No namespace is left open to the node for pods that it already had.', async () =>
      options.policies ? (await first(NAMESPACE)).flatMap(openToNode) : [],
    ),
    rules: check(
      "Where teams have rules, all have hosts or none has, and the cluster's default classes are listed.",
      async () => [
        ...withoutHosts(await first(NAMESPACE)),
        ...(await unlistedDefaults(client, await first(NAMESPACE))).map((message) => finding('note', message)),
      ],
    ),
    pruning: each(NAMESPACE, prunable, "Neither Flux, Argo CD nor Helm would delete a team's namespace."),
    parents: check('Each child has its parent, and each budget holds.', async () => [
      ...(await lasting(async (now) => owners.withoutParent(await now(TEAMSPACE)))).map(owners.leftChild),
      ...(await first(TEAMSPACE)).flatMap(owners.exceededBudget),
      ...owners.withoutClaim(await first(TEAMSPACE), await first(TEAMSPACE_CLAIM)),
    ]),
    values: check('No stored key, amount or range is one that Kubernetes would ignore or misread.', async () => {
      const kinds: Definition[] = [TEAMSPACE, TEAMSPACE_CLASS, WEBAPP];
      const found = kinds.map(async (kind) => owners.outdatedValues(kind, await first(kind), options));
      return (await Promise.all(found)).flat();
    }),
    limits: each(TEAMSPACE, owners.conflictingDefaults, "No LimitRange gives other defaults than a team's."),
    inventory: check('The worker can still reach every object that it has given a team.', async () => {
      const kinds = new ObjectKinds(await withServedKinds(client, options));
      return (await first(TEAMSPACE)).flatMap((team) => owners.beyondReach(team, kinds));
    }),
    access: check("No RoleBinding in a team's namespace gives more than its TeamSpace.", async () =>
      outsideAccess(await first(TEAMSPACE), await client.list(ROLE_BINDING)),
    ),
  };
}

export function present(diagnosis: Diagnosis): string {
  const { verdict, findings } = diagnosis;
  // Findings in a row that one command mends show it once, below the last of them.
  const rows = findings.flatMap(({ verdict, check = '', message, fix }, index) => [
    [verdict, check, message],
    ...(fix && fix !== findings[index + 1]?.fix ? [['', '', `$ ${fix}`]] : []),
  ]);
  return verdictTable(['CHECK', 'FINDING'], rows, verdict, summary(diagnosis));
}

function summary({ verdict, findings, teams }: Diagnosis): string {
  const count = (wanted: string): number => findings.filter((finding) => finding.verdict === wanted).length;
  const faults = `${count('fail')} wrong, ${count('unknown')} not checked.`;
  const reasons = Object.entries(teams?.stalled ?? {});
  if (reasons.length === 0) return verdict === 'pass' ? 'nothing is wrong.' : faults;
  const stalled = reasons.reduce((sum, [, number]) => sum + number, 0);
  const causes = reasons.map(([reason, number]) => `${number} ${reason}`).join(', ');
  return `${verdict === 'pass' ? 'the installation is sound.' : faults} ${stalled} of ${teams?.total} teams are stalled: ${causes}.`;
}
