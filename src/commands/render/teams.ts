/** What the teams and claims of the input get, as on a cluster that has nothing else. The first counts as the oldest. */
import type { Amounts } from '../../api/amounts.js';
import type { SchemaOptions } from '../../api/installation.js';
import { SHARED_NAMESPACE } from '../../api/names.js';
import { NodeAccess } from '../../api/node-access.js';
import { type Share, TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { stalled, type Verdict } from '../../apply/status.js';
import { classOfClaims, type Surroundings } from '../../controllers/claim/observe.js';
import { resolveClaim } from '../../controllers/claim/resolve.js';
import { type Account, allocate } from '../../controllers/teamspace/budget.js';
import { extraObjects, teamObjects } from '../../controllers/teamspace/chart.js';
import { claimedName, claimOf } from '../../controllers/teamspace/claimed.js';
import {
  budgetOf,
  type Declaration,
  readDeclaration,
  rootOf,
  type Source,
  teamSetup,
} from '../../controllers/teamspace/declaration.js';
import { containerLimits } from '../../controllers/teamspace/limits.js';
import { localized } from '../../controllers/teamspace/localize.js';
import { type Declared, declaredObjects, verdictOn } from '../../controllers/teamspace/objects/declared.js';
import { withMark } from '../../controllers/teamspace/objects/marks.js';
import { ownershipMetadata, targetNamespace } from '../../controllers/teamspace/ownership.js';
import { protectionOf } from '../../controllers/teamspace/protection.js';
import { resolve } from '../../controllers/teamspace/resolve.js';
import { hardLimits, mergeSettings, type Settings } from '../../controllers/teamspace/settings.js';
import { shareObstacle } from '../../controllers/teamspace/share.js';
import { CLASSES, TEAMS } from '../../controllers/teamspace/watches.js';
import type { WebAppChartProps } from '../../controllers/webapp/chart.js';
import { type Manifest, ofKind, type Progress } from '../../input/input.js';
import { identityOf } from '../../kube/kinds.js';
import { describeObject, type KubeObject, type Stored, timestamp } from '../../kube/objects.js';
import { ifPresent, known } from '../../kube/read.js';
import type { WatchSpec } from '../../runtime/store.js';
import type { Clock } from '../../support/clock.js';
import { filterKeys } from '../../support/json.js';
import { type Rendering, stallLine } from './rendering.js';

export type NamespaceProps = Map<string, Pick<WebAppChartProps, 'podSecurity' | 'podQuota' | 'defaultLimits'>>;

interface Entry {
  /** The team's own, or its claim's. */
  manifest: Manifest;
  declaration: Declaration;
  settings?: Settings;
  obstacle?: Verdict;
}

export async function renderTeams(
  manifests: readonly Manifest[],
  options: SchemaOptions,
  clock: Clock,
  rendering: Rendering,
  progress?: Progress,
): Promise<NamespaceProps> {
  const [setup, source] = [teamSetup(options), sourceOf(manifests)];
  const entries = new Map<string, Entry>();
  const add = async (manifest: Manifest, { metadata, spec, ...type }: TeamSpace): Promise<void> => {
    // Suspension says when the worker acts, and nothing about what the team gets.
    const team = {
      ...type,
      metadata: { ...metadata, creationTimestamp: timestamp(entries.size * 1000) },
      spec: spec && { ...spec, suspend: false },
    };
    const declaration = await readDeclaration(team, source, setup);
    const { obstacle, settings } = resolve(declaration, clock);
    const namespace = targetNamespace(team);
    const competitor = entries.get(namespace)?.declaration.team.metadata.name;
    if (obstacle) rendering.stalls.push(stallLine(manifest, notGiven(obstacle, declaration)));
    if (competitor) rendering.stalls.push(stallLine(manifest, contested(namespace, competitor)));
    else entries.set(namespace, { manifest, declaration, settings });
    if (spec?.suspend && settings && !competitor)
      rendering.notes.push(`${describeObject(team)} is suspended: it gets these objects once it is resumed`);
  };
  for (const manifest of ofKind(manifests, TEAMSPACE)) await add(manifest, manifest.object);
  for (const manifest of ofKind(manifests, TEAMSPACE_CLAIM)) {
    const result = await teamOfClaim(manifest.object, entries, source, clock);
    if (!result)
      rendering.notes.push(
        `${describeObject(manifest.object)} is in no team of the input, so only its own fields were checked`,
      );
    else if ('state' in result) rendering.stalls.push(stallLine(manifest, result as Verdict));
    else if (!entries.has(targetNamespace(result))) await add(manifest, result);
  }
  fitBudgets([...entries.values()]);

  const namespaces: NamespaceProps = new Map();
  const copies: string[] = [];
  for (const [namespace, { manifest, declaration, settings, obstacle }] of entries) {
    const { team } = declaration;
    progress?.(`rendering: ${namespaces.size} of ${entries.size} teams`);
    if (obstacle) rendering.stalls.push(stallLine(manifest, obstacle));
    if (!settings || obstacle) continue;
    // The rest of the ownership metadata holds the TeamSpace's UID, which only a cluster can give.
    const { labels } = ownershipMetadata(team as Stored<TeamSpace>, 'Created', protectionOf(declaration, 'Created'));
    rendering.objects.push(
      ...teamObjects({
        team: team.metadata.name,
        namespace,
        settings,
        ownership: { labels },
        nodeAccess: NodeAccess.deny,
      }),
    );
    const declared = declaredObjects(settings, setup.objectKinds);
    rendering.objects.push(
      ...extraObjects({ team: team.metadata.name, namespace, manifests: declared.flatMap(asCreated) }),
    );
    rendering.stalls.push(...objectStalls(manifest, declared));
    if (settings.copies) copies.push(...settings.copies.map(({ kind, name }) => `${kind} ${name}`));
    namespaces.set(namespace, {
      podSecurity: settings.podSecurity,
      podQuota: settings.pods,
      defaultLimits: containerLimits(settings).default,
    });
  }
  if (copies.length > 0)
    rendering.notes.push(
      `copies are shown without their data, which is in ${SHARED_NAMESPACE}: ${[...new Set(copies)].join(', ')}`,
    );
  const used = new Set([...entries.values()].map(({ declaration }) => declaration.className));
  for (const manifest of ofKind(manifests, TEAMSPACE_CLASS).filter(({ object }) => !used.has(object.metadata.name))) {
    const team = { ...TEAMSPACE, metadata: { name: 'any' } };
    const settings = localized(mergeSettings({ pods: 1 }, manifest.object.spec), team);
    rendering.stalls.push(...objectStalls(manifest, declaredObjects(settings, setup.objectKinds)));
  }
  return namespaces;
}

function asCreated({ manifest, copy, problem }: Declared): KubeObject[] {
  return problem ? [] : [withMark(manifest, copy ? 'Copied' : 'Created')];
}

function objectStalls(owner: Manifest, declared: readonly Declared[]): string[] {
  return declared.flatMap((one) => verdictOn([one]) ?? []).map((verdict) => stallLine(owner, verdict));
}

function sourceOf(manifests: readonly Manifest[]): Source {
  const objects = new Map(manifests.map(({ object }) => [identityOf(object, object.metadata), object]));
  return {
    get: <T extends KubeObject>({ kind }: WatchSpec<T>, name: string, namespace?: string) =>
      Promise.resolve(known(objects.get(identityOf(kind, { name, namespace })) as Stored<T> | undefined)),
  };
}

async function teamOfClaim(
  claim: TeamSpaceClaim,
  entries: ReadonlyMap<string, Entry>,
  source: Source,
  clock: Clock,
): Promise<TeamSpace | Verdict | undefined> {
  const parent = entries.get(claim.metadata.namespace ?? '')?.declaration;
  if (!parent) return undefined;
  const { name } = parent.team.metadata;
  const className = classOfClaims(parent);
  const around: Surroundings = {
    parent,
    terminating: false,
    teamClass: className === undefined ? undefined : ifPresent(await source.get(CLASSES, className)),
    team: ifPresent(await source.get(TEAMS, claimedName({ parent: name, claim: claim.metadata.name }))),
    others: [...entries.values()].filter(({ declaration }) => claimOf(declaration.team)?.parent === name).length,
  };
  if (around.team)
    around.team = { ...around.team, metadata: { ...around.team.metadata, creationTimestamp: timestamp(clock.now) } };
  return resolveClaim(claim, [], around, clock);
}

function fitBudgets(entries: readonly Entry[]): void {
  const families = new Map<
    string,
    { hard: Amounts; accounts: (Account & { team: TeamSpace; share: Share; entry: Entry })[] }
  >();
  for (const entry of entries) {
    const { declaration, settings } = entry;
    const { team } = declaration;
    const [parent, hard] = [team.spec?.parent ?? team.metadata.name, budgetOf(declaration)];
    if (!hard || !settings) continue;
    const share = { parent, serial: 1, requested: filterKeys(hardLimits(settings), (key) => key in hard) };
    if (!families.has(parent)) families.set(parent, { hard, accounts: [] });
    families.get(parent)?.accounts.push({ namespace: targetNamespace(team), team, share, seen: true, entry });
  }
  for (const [parent, { hard, accounts }] of families) {
    const budget = allocate(parent, hard, accounts, undefined);
    for (const { team, share, entry } of accounts) entry.obstacle = shareObstacle(team, share, budget);
  }
}

/** The cluster may well have the class or the parent, so the worker's advice to create it would mislead. */
function notGiven(obstacle: Verdict, declaration: Declaration): Verdict {
  const className = [rootOf(declaration), declaration].find((each) => each?.teamClass?.state === 'absent')?.className;
  const [kind, name] =
    obstacle.reason === 'ParentNotFound'
      ? [TEAMSPACE.kind, declaration.team.spec?.parent]
      : [TEAMSPACE_CLASS.kind, className];
  const next = `Add its file with another -f, or pipe in "kubectl get ${kind.toLowerCase()} ${name} -o yaml".`;
  return obstacle.reason.endsWith('NotFound')
    ? { ...obstacle, message: `${kind} ${name} is not in the input. ${next}` }
    : obstacle;
}

function contested(namespace: string, competitor: string): Verdict {
  return stalled(
    'NamespaceConflict',
    `TeamSpace ${competitor} asks for namespace ${namespace} too. Only one can have it.`,
  );
}
