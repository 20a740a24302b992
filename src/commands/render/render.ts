/** What the objects of the input get, as on a cluster that has nothing else. The first counts as the oldest. */
import type { InstallOptions } from '../../api/installation.js';
import { inPreferredVersion } from '../../api/kinds.js';
import { Annotation, Label, SHARED_NAMESPACE } from '../../api/names.js';
import { TEAMSPACE_CLAIM } from '../../api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../api/teamspace-class.js';
import { TEAMSPACE_REQUEST } from '../../api/teamspace-request.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import { validatorFor } from '../../api/validate.js';
import { WEBAPP } from '../../api/webapp.js';
import { invalid, type Readiness } from '../../apply/status.js';
import { fitTo } from '../../controllers/webapp/fit.js';
import { appErrors } from '../../controllers/webapp/observe.js';
import { readTeamNamespace } from '../../informers/teams.js';
import { CLASSES, TEAMS } from '../../informers/watches.js';
import { formatPosition } from '../../input/errors.js';
import { type Manifest, ofKind, type Progress } from '../../input/input.js';
import { NAMESPACE } from '../../kube/builtin.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import { describeObject, type KubeObject, type Stored } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import type { Source } from '../../simulate/memory.js';
import { Simulation } from '../../simulate/simulation.js';
import { NAMESPACE_NOT_MANAGED } from '../../team/grants/request.js';
import { mergeSpec } from '../../team/model/inherit.js';
import { localized } from '../../team/model/localize.js';
import { type EffectiveSpec, targetNamespace } from '../../team/model/spec.js';
import { declaredObjects, objectsNotReady } from '../../team/objects/declared.js';
import { ObjectKinds } from '../../team/objects/kinds.js';
import { describeViolation, ruleChecker } from '../../team/rules/evaluate.js';
import { nonEmpty } from '../../util/json.js';

/** It has only the sources of copies, each with no data. */
const EMPTY_CLUSTER: Source = {
  get: <T extends KubeObject>({ apiVersion, kind }: Kind<T>, name: string, namespace?: string) =>
    Promise.resolve(
      namespace === SHARED_NAMESPACE ? ({ apiVersion, kind, metadata: { name, namespace } } as Stored<T>) : undefined,
    ),
  snapshot: () => Promise.resolve({ items: [], resourceVersion: '' }),
};

const RENDERED: readonly Kind[] = [TEAMSPACE_CLASS, TEAMSPACE, TEAMSPACE_CLAIM, WEBAPP];

export class Renderer {
  readonly objects: KubeObject[] = [];
  /** A line for each object that would stall. It has no objects. */
  readonly stalls: string[] = [];
  readonly notes: string[] = [];
  private readonly copies = new Set<string>();
  private readonly simulation: Simulation;
  private readonly objectKinds: ObjectKinds;

  constructor(
    private readonly manifests: readonly Manifest[],
    private readonly options: InstallOptions,
    progress: Progress,
  ) {
    this.simulation = new Simulation(options, { source: EMPTY_CLUSTER, inOrder: true, progress });
    this.objectKinds = new ObjectKinds(options);
  }

  async render(): Promise<this> {
    await this.renderTeams();
    await this.checkOthers();
    await this.renderApps();
    return this;
  }

  private async renderTeams(): Promise<void> {
    const { simulation, manifests } = this;
    const [classes, claims] = [ofKind(manifests, TEAMSPACE_CLASS), ofKind(manifests, TEAMSPACE_CLAIM)];
    const teams = ofKind(manifests, TEAMSPACE);
    for (const { object } of [...classes, ...claims]) await simulation.put(object);
    for (const { object } of teams) {
      // Suspension says when the worker acts, and adoption where the namespace is from. Neither says what the team gets.
      const createNamespace = object.spec?.namespace ? true : undefined;
      await simulation.put({ ...object, spec: { ...object.spec, suspend: false, createNamespace } });
    }
    await simulation.loadAllBut(WEBAPP);
    await simulation.settle();

    for (const manifest of teams) await this.renderTeam(manifest, manifest.object);
    const given = new Set(teams.map(({ object }) => object.metadata.name));
    const namespaces = new Set(simulation.reconciled(TEAMSPACE).map(targetNamespace));
    for (const manifest of claims) {
      const { notReady, desired } = simulation.outcomeOf(manifest.object).plan;
      if (!namespaces.has(manifest.object.metadata.namespace ?? ''))
        this.note(manifest.object, 'is in no team of the input, so only its own fields were checked');
      else if (notReady) this.stall(manifest, notReady);
      else if (desired && !given.has(desired.metadata.name)) await this.renderTeam(manifest, desired);
    }
    const copies = [...this.copies].join(', ');
    if (copies) this.notes.push(`copies are shown without their data, which is in ${SHARED_NAMESPACE}: ${copies}`);
    const used = new Set(simulation.reconciled(TEAMSPACE).map(({ spec }) => spec?.className));
    const anyTeam = { ...TEAMSPACE, metadata: { name: 'any' } };
    for (const manifest of classes.filter(({ object }) => !used.has(object.metadata.name)))
      this.checkObjects(manifest, localized(mergeSpec({ pods: 1 }, manifest.object.spec), anyTeam));
  }

  /** Each is reconciled with no team there, so all that it may lack is its team. */
  private async checkOthers(): Promise<void> {
    const others = this.manifests.filter(({ object }) => !RENDERED.some((kind) => isKind(object, kind)));
    if (others.length === 0) return;
    const alone = new Simulation(this.options, { source: EMPTY_CLUSTER });
    for (const { object } of others) await alone.put(object);
    await alone.settle();
    for (const manifest of others) {
      const { readiness } = alone.outcomeOf(manifest.object);
      if (readiness?.state === 'stalled' && !['TeamSpaceNotFound', NAMESPACE_NOT_MANAGED].includes(readiness.reason))
        this.stall(manifest, readiness);
      else if (isKind(manifest.object, TEAMSPACE_REQUEST))
        this.note(manifest.object, 'is valid. It changes nothing until it is approved');
      else
        this.note(
          manifest.object,
          'is valid. Its team is shown without it, and "teamspace plan" shows what it changes',
        );
    }
  }

  /** Not simulated, since the worker would give nothing to an app whose team is not in the input. */
  private async renderApps(): Promise<void> {
    const apps = ofKind(this.manifests, WEBAPP);
    if (apps.length === 0) return;
    const { webAppObjects } = await import('../../controllers/webapp/chart.js');
    const validate = validatorFor(WEBAPP, this.options);
    for (const manifest of apps) {
      const { metadata, spec } = manifest.object;
      const { name, namespace = '' } = metadata;
      const fieldErrors = appErrors(manifest.object, validate);
      if (!spec || fieldErrors.length > 0) {
        this.stall(manifest, invalid(fieldErrors));
        continue;
      }
      const owner = orThrow(await readTeamNamespace(namespace, this.simulation.reader));
      const assumed = 'so it is shown as for a team that is not restricted and has room for one more pod';
      if (!owner) this.note(manifest.object, `is in no team that was rendered, ${assumed}`);
      for (const violation of ruleChecker(owner?.namespace)(manifest.object))
        this.note(manifest.object, `breaks a rule of its team: ${describeViolation(violation)}`);
      for (const object of webAppObjects({ name, namespace, spec, ...(owner && fitTo(owner, undefined)) }))
        this.objects.push({ ...object, metadata: { ...object.metadata, namespace: metadata.namespace } });
    }
  }

  /** The manifest is the team's own, or its claim's. */
  private async renderTeam(manifest: Manifest, team: TeamSpace): Promise<void> {
    const { plan, writes } = this.simulation.outcomeOf(team);
    const effective = plan.origin && plan.resolved?.effective;
    if (!effective) return plan.notReady && this.stall(manifest, await this.reworded(plan.notReady, team));
    if (team.spec?.suspend) this.note(team, 'is suspended: it gets these objects once it is resumed');
    for (const { kind, name } of effective.copies ?? []) this.copies.add(`${kind} ${name}`);
    this.checkObjects(manifest, effective);
    // What every team gets comes first, and then its objects in the order of the spec.
    const inventory = this.simulation.reader.cached(TEAMS, team.metadata.name)?.status?.inventory ?? [];
    const rank = ({ metadata }: Stored): number => inventory.findIndex(({ uid }) => uid === metadata.uid);
    const written = [...writes.values()].flatMap(({ after }) => after ?? []);
    this.objects.push(...written.sort((a, b) => rank(a) - rank(b)).map(asManifest));
  }

  /** The worker's advice would mislead: the cluster may well have the class or the parent, and no team has a namespace yet. */
  private async reworded(notReady: Readiness, team: TeamSpace): Promise<Readiness> {
    const { reader, client } = this.simulation;
    const [namespace, { parent, className } = {}] = [targetNamespace(team), team.spec];
    if (notReady.reason === 'NamespaceConflict') {
      const holder = (await client.get(NAMESPACE, namespace))?.metadata.labels?.[Label.team];
      return { ...notReady, message: `TeamSpace ${holder} asks for namespace ${namespace} too. Only one can have it.` };
    }
    if (!notReady.reason.endsWith('NotFound')) return notReady;
    const classes = [parent && reader.cached(TEAMS, parent)?.spec?.className, className];
    const [kind, name] =
      notReady.reason === 'ParentNotFound'
        ? [TEAMSPACE.kind, parent]
        : [TEAMSPACE_CLASS.kind, classes.find((each) => each && !reader.cached(CLASSES, each))];
    const next = `Add its file with another -f, or pipe in "kubectl get ${kind.toLowerCase()} ${name} -o yaml".`;
    return { ...notReady, message: `${kind} ${name} is not in the input. ${next}` };
  }

  /** A line for each, where the worker's status has one for all. */
  private checkObjects(owner: Manifest, effective: EffectiveSpec): void {
    for (const notReady of declaredObjects(effective, this.objectKinds).flatMap((one) => objectsNotReady([one]) ?? []))
      this.stall(owner, notReady);
  }

  private note(object: KubeObject, text: string): void {
    this.notes.push(`${describeObject(object)} ${text}`);
  }

  private stall(manifest: Manifest, { reason, message }: Readiness): void {
    const subject = `${formatPosition(manifest.position())}: ${describeObject(manifest.object)}`;
    this.stalls.push(`${subject} would stall with ${reason}: ${message}`);
  }
}

/** Without what only a cluster can give, such as the TeamSpace's UID, and what is there for a restore. */
function asManifest({ status, ...object }: Stored): KubeObject {
  const { uid, resourceVersion, creationTimestamp, generation, ownerReferences, ...metadata } = object.metadata;
  const { [Annotation.origin]: origin, [Annotation.lifecycle]: lifecycle, ...annotations } = metadata.annotations ?? {};
  return inPreferredVersion({ ...object, metadata: { ...metadata, annotations: nonEmpty(annotations) } });
}
