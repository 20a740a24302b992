/** What applying the input would change. It runs the worker's own `observe` and `plan`, and changes nothing. */
import { crdName, type Definition } from '../../api/definition.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaim } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../api/teamspace-grant.js';
import { validatorFor } from '../../api/validate.js';
import { WEBAPP, type WebApp } from '../../api/webapp.js';
import { unreadable } from '../../apply/status.js';
import { Snapshot, type TrustedStores } from '../../apply/view.js';
import type { WatchSpec } from '../../apply/watch.js';
import { CLAIMS } from '../../controllers/claim/watches.js';
import { claimOf } from '../../controllers/teamspace/claimed.js';
import { teamSetup } from '../../controllers/teamspace/declaration.js';
import { type KindOptions, withServedKinds } from '../../controllers/teamspace/objects/kinds.js';
import { targetNamespace } from '../../controllers/teamspace/ownership.js';
import { CLASSES, GRANTS, NAMESPACES, TEAMS, VOLUMES } from '../../controllers/teamspace/watches.js';
import { APP_CHILD_WATCHES, APP_PODS, WEBAPPS } from '../../controllers/webapp/watches.js';
import { refuse } from '../../input/errors.js';
import { accept, type Loaded, type Manifest, ofKind, type Progress } from '../../input/input.js';
import { requireInstalled } from '../../installation/advice.js';
import { CRD } from '../../kube/builtin.js';
import type { KubeClient, Selector } from '../../kube/client.js';
import { describeObject, isDeleting, keyOf, type KubeObject, type Stored } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { mapConcurrently } from '../../support/async.js';
import { readClock } from '../../support/clock.js';
import { Exit } from '../../support/errors.js';
import { uniqueBy } from '../../support/json.js';
import { refuseBadSelector } from '../list/select.js';
import { forecastApp, judgePodQuotas } from './app.js';
import { foreseeBudgets } from './budget.js';
import { changeOf } from './changes.js';
import { type ClaimForecast, forecastClaim } from './claim.js';
import { forecastGrant } from './grant.js';
import { OverlayView } from './overlay.js';
import { type Proposal, proposerFor, reachedThrough, withLastApplied } from './proposal.js';
import { forecastDeletion } from './prune.js';
import { itemOf, noteObstacle, type PlanItem, type PlanReport, reportOf } from './report.js';
import { forecastTeam, type TeamContext, type TeamForecast } from './team.js';

const CONCURRENCY = 16;
/** Up to this many teams or apps are read one by one. Beyond it, listing the whole cluster once takes less. */
const FEW = 20;

const WHOLE_TEAMS = withLastApplied(TEAMS);
const WHOLE_CLASSES = withLastApplied(CLASSES);
const WHOLE_CLAIMS = withLastApplied(CLAIMS);
const WHOLE_GRANTS = withLastApplied(GRANTS);
const WHOLE_APPS = withLastApplied(WEBAPPS);

interface PlanOptions {
  client: KubeClient;
  workerNamespace: string;
  progress: Progress;
  /** Set if the teams and classes that these labels select are deleted when they are missing from the input. Claims need labels. */
  prune?: Selector;
}

/** It throws if the input would be refused, or if the cluster cannot say what it holds of the input's objects. */
export async function planInput(
  loaded: Loaded,
  { client, workerNamespace, progress, prune }: PlanOptions,
): Promise<PlanReport> {
  progress('reading the cluster');
  const needed = new Set(loaded.candidates.map(({ definition }) => definition));
  const options = await requireInstalled(client, needed, workerNamespace, Exit.unknown).catch((error: unknown) => {
    refuse(loaded.errors);
    throw error;
  });
  const manifests = accept(loaded, options, client.transport.credentials.defaultNamespace);
  return new Planner(client, await withServedKinds(client, options), progress).plan(manifests, prune);
}

class Planner {
  private readonly snapshots: Snapshot[] = [];
  private readonly view: OverlayView;
  private readonly context: TeamContext;

  constructor(
    private readonly client: KubeClient,
    private readonly options: KindOptions,
    private readonly progress: Progress,
  ) {
    const trusted: TrustedStores = <T extends KubeObject>(watch: WatchSpec<T>) => {
      // The list that holds whole teams serves the worker's watch too.
      const listed = ((watch as WatchSpec) === TEAMS ? WHOLE_TEAMS : watch) as WatchSpec<T>;
      return this.snapshots.map((snapshot) => snapshot.trusted(listed)).find(Boolean);
    };
    this.view = new OverlayView(client, trusted);
    const { now } = readClock(client.transport.serverNow);
    this.context = { view: this.view, setup: teamSetup(options), policies: options.policies, now };
  }

  async plan(manifests: readonly Manifest[], prune?: Selector): Promise<PlanReport> {
    const appCount = ofKind(manifests, WEBAPP).length;
    const storedTeams =
      prune || appCount < manifests.length ? [...(await this.list(WHOLE_TEAMS)).store(WHOLE_TEAMS).all()] : [];
    const classes = await this.propose(manifests, TEAMSPACE_CLASS, WHOLE_CLASSES);
    const teams = await this.propose(manifests, TEAMSPACE, WHOLE_TEAMS);
    const apps = await this.propose(manifests, WEBAPP, WHOLE_APPS);
    const claims = await this.propose(manifests, TEAMSPACE_CLAIM, WHOLE_CLAIMS);
    const grants = await this.propose(manifests, TEAMSPACE_GRANT, WHOLE_GRANTS);
    refuse([...classes, ...teams, ...apps, ...claims, ...grants].flatMap(({ refusals }) => refusals));

    for (const { object } of classes) this.view.assume(CLASSES, object);
    for (const { object } of teams) this.view.assume(TEAMS, object);
    const goneClasses = prune ? await this.missing(CLASSES, prune, classes) : [];
    const goneTeams = prune ? await this.missing(TEAMS, prune, teams) : [];
    const goneClaims = prune?.labelSelector ? await this.missingClaims(prune, claims, storedTeams) : [];
    goneTeams.push(...goneClaims.map(({ team }) => team));
    const deletions = await this.each(goneTeams, 'deletions planned', async ({ object, through }) => ({
      ...(await forecastDeletion(object, this.context)),
      through,
    }));
    const granted = await this.each(grants, 'grants planned', (grant) => forecastGrant(grant, this.context));
    const reached = uniqueBy(
      [
        ...teams,
        ...teamsReached(storedTeams, [...classes, ...goneClasses], [...teams, ...goneTeams]),
        ...granted.flatMap(({ team }) => team ?? []),
      ],
      ({ object }) => object.metadata.name,
    );
    const early = await this.planClaims([
      ...claims,
      ...(await this.claimsReached(reached, [...claims, ...goneClaims])),
    ]);
    const forecasts = await this.planTeams([...reached, ...early.flatMap(({ team }) => team ?? [])]);
    // A claim may be bound for a namespace that the same input creates.
    const late = await this.planClaims(claims.filter((_, index) => early[index]?.teamless));
    forecasts.push(...(await this.planTeams(late.flatMap(({ team }) => team ?? []))));
    const claimItems = [...early.filter(({ teamless }) => !teamless), ...late].map(({ item }) => item);
    return reportOf([
      ...classes.map(({ object, change, notes }) => ({ ...itemOf(object, change), notes })),
      ...[...goneClasses, ...goneClaims].map(({ object }) => itemOf(object, changeOf(object, undefined, ['spec']))),
      ...deletions,
      ...claimItems.filter(({ through, stalled, unknown }) => !through || stalled || unknown),
      ...granted.map(({ item }) => item),
      ...forecasts.map(({ item }) => item),
      ...(await this.planApps([...apps, ...(await this.appsReached(forecasts, apps))])),
    ]);
  }

  /** A team that was made for a claim is in nobody's files. */
  private async missing<T extends KubeObject>(
    watch: WatchSpec<T>,
    selector: Selector,
    given: readonly Proposal[],
  ): Promise<Proposal<T>[]> {
    const named = new Set(given.map(({ object }) => object.metadata.name));
    const stored = await this.client.list(watch.kind, selector).catch(refuseBadSelector);
    const gone = stored.filter((object) => !named.has(object.metadata.name) && !isDeleting(object) && !claimOf(object));
    for (const { metadata } of gone) this.view.assumeGone(watch, metadata.name);
    return gone.map((object) => ({ object, notes: [], refusals: [] }));
  }

  /** Most claims come from pipelines, so only labels can tell those that are in files. Each takes its team along. */
  private async missingClaims(
    selector: Selector,
    given: readonly Proposal[],
    teams: readonly Stored<TeamSpace>[],
  ): Promise<{ object: Stored<TeamSpaceClaim>; team: Proposal<TeamSpace> }[]> {
    const claimed = new Map(teams.filter((team) => claimOf(team)).map((team) => [team.metadata.name, team]));
    if (claimed.size === 0) return [];
    const named = new Set(given.map(({ object }) => keyOf(object.metadata)));
    return (await this.client.listIfServed(TEAMSPACE_CLAIM, selector)).flatMap((object) => {
      const team = claimed.get(object.status?.teamSpace ?? '');
      if (!team || isDeleting(team) || isDeleting(object) || named.has(keyOf(object.metadata))) return [];
      this.view.assumeGone(TEAMS, team.metadata.name);
      return [{ object, team: reachedThrough(team, describeObject(object)) }];
    });
  }

  /** A parent's defaults go into the TeamSpaces of its claims. */
  private async claimsReached(
    teams: readonly Proposal<TeamSpace>[],
    given: readonly Pick<Proposal, 'object'>[],
  ): Promise<Proposal<TeamSpaceClaim>[]> {
    const parents = new Set(teams.flatMap(({ object }) => claimOf(object)?.parent ?? []));
    const named = new Set(given.map(({ object }) => keyOf(object.metadata)));
    const reached = await this.each(
      teams.filter(({ object }) => parents.has(object.metadata.name)),
      'teams searched for claims',
      async ({ object }) =>
        (await this.client.listIfServed(TEAMSPACE_CLAIM, { namespace: targetNamespace(object) }))
          .filter(({ metadata, status }) => status?.teamSpace && !named.has(keyOf(metadata)))
          .map((claim) => reachedThrough(claim, describeObject(object))),
    );
    return reached.flat();
  }

  private async planClaims(claims: readonly Proposal<TeamSpaceClaim>[]): Promise<ClaimForecast[]> {
    const validate = validatorFor(TEAMSPACE_CLAIM, this.options, 'stored');
    return mapConcurrently(claims, 1, (claim) => forecastClaim(claim, this.context, validate));
  }

  private async list(...watches: WatchSpec[]): Promise<Snapshot> {
    const snapshot = await Snapshot.take(this.client, watches);
    this.snapshots.push(snapshot);
    return snapshot;
  }

  private async propose<T extends KubeObject>(
    manifests: readonly Manifest[],
    definition: Definition<T>,
    watch: WatchSpec<T>,
  ): Promise<Proposal<T>[]> {
    const own = ofKind(manifests, definition);
    if (own.length > FEW && !this.snapshots.some(({ trusted }) => trusted(watch))) await this.list(watch);
    const propose = proposerFor(definition, this.options);
    return this.each(own, `${definition.plural} looked up`, async (manifest) => {
      const read = await this.view.get(watch, manifest.object.metadata.name, manifest.object.metadata.namespace);
      if (read.state === 'unknown') throw read.error;
      return propose(manifest, ifPresent(read));
    });
  }

  /** Of two proposals for one team, the later counts. */
  private async planTeams(proposals: readonly Proposal<TeamSpace>[]): Promise<TeamForecast[]> {
    const { view, context } = this;
    if (proposals.length > FEW)
      await this.list(CLASSES, GRANTS, NAMESPACES, VOLUMES, ...context.setup.children.values());
    const teams = await foreseeBudgets(
      [...new Map(proposals.map((team) => [team.object.metadata.name, team])).values()],
      context,
    );
    const forecasts = await this.each(teams, 'teams planned', (team) => forecastTeam(team, context));
    // An app may be bound for a namespace that the same input creates.
    for (const { teamNamespace } of forecasts) {
      if (!teamNamespace) continue;
      view.assume(TEAMS, teamNamespace.team);
      view.assume(NAMESPACES, teamNamespace.namespace);
    }
    return forecasts;
  }

  /** A team's Pod Security level, pod quota and default limits go into its apps' Deployments. */
  private async appsReached(
    forecasts: readonly TeamForecast[],
    given: readonly Proposal[],
  ): Promise<Proposal<WebApp>[]> {
    const changed = forecasts.filter(({ teamNamespace }) => teamNamespace?.affectsApps);
    if (changed.length === 0 || !(await this.client.get(CRD, crdName(WEBAPP)))) return [];
    if (changed.length > FEW) await this.list(WEBAPPS);
    const named = new Set(given.map(({ object }) => keyOf(object.metadata)));
    const reached = await this.each(changed, 'teams searched for apps', async ({ item, teamNamespace }) => {
      const namespace = teamNamespace?.namespace.metadata.name ?? '';
      const read = await this.view.byIndex(WEBAPPS, namespace, { namespace });
      if (read.state === 'unknown') noteObstacle(item, unreadable(`the WebApps in ${namespace}`, read.error));
      const apps = ifPresent(read)?.filter(({ metadata }) => !named.has(keyOf(metadata))) ?? [];
      return apps.map((app) => reachedThrough(app, `${item.kind} ${item.name}`));
    });
    return reached.flat();
  }

  private async planApps(apps: readonly Proposal<WebApp>[]): Promise<PlanItem[]> {
    if (apps.length === 0) return [];
    if (apps.length > FEW) await this.list(APP_PODS, ...APP_CHILD_WATCHES.values());
    const { webAppObjects } = await import('../../controllers/webapp/chart.js');
    const validate = validatorFor(WEBAPP, this.options, 'stored');
    const forecasts = await this.each(apps, 'apps planned', (app) =>
      forecastApp(app, this.view, validate, webAppObjects),
    );
    judgePodQuotas(forecasts);
    return forecasts
      .map(({ item }) => item)
      .filter(({ through, changes, unknown }) => !through || changes.length > 0 || unknown);
  }

  private each<T, R>(items: readonly T[], what: string, work: (item: T) => Promise<R>): Promise<R[]> {
    return mapConcurrently(items, CONCURRENCY, (item, index) => {
      this.progress(`${index} of ${items.length} ${what}`);
      return work(item);
    });
  }
}

/** The stored teams that a class or a parent of the input has a say in. */
function teamsReached(
  stored: Iterable<Stored<TeamSpace>>,
  classes: readonly Proposal[],
  teams: readonly Proposal[],
): Proposal<TeamSpace>[] {
  const byName = (proposals: readonly Proposal[]): Map<string | undefined, string> =>
    new Map(proposals.map(({ object }) => [object.metadata.name, describeObject(object)]));
  const [ofClass, named] = [byName(classes), byName(teams)];
  const others = [...stored].filter((team) => !named.has(team.metadata.name) && !isDeleting(team));
  const classed = new Map<string | undefined, string | undefined>(
    others.map(({ metadata, spec }) => [metadata.name, ofClass.get(spec?.className)]),
  );
  return others.flatMap((team) => {
    const through = classed.get(team.metadata.name) ?? named.get(team.spec?.parent) ?? classed.get(team.spec?.parent);
    return through ? [reachedThrough(team, through)] : [];
  });
}
