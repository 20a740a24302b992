/** Looks after one kind: waits for its CRD, keeps its watches in memory, and runs its controllers whenever this worker leads. */
import { installedOptions, unusableCrd } from '../api/crd.js';
import type { Definition } from '../api/definition.js';
import type { InstallOptions } from '../api/installation.js';
import { ALL_DEFINITIONS, definitionsOf } from '../api/kinds.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { crdWatch, planRescue } from '../apply/crd.js';
import { describeFailure, Execution } from '../apply/execute.js';
import type { Reconciler } from '../apply/reconcile.js';
import type { ManagedKind } from '../controllers/kinds.js';
import { withServedKinds } from '../informers/objects.js';
import { NEWER_ADVICE, unknownField, upgradeAdvice } from '../installation/advice.js';
import type { CustomResourceDefinition } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { explain } from '../kube/errors.js';
import type { KindOptions } from '../team/objects/kinds.js';
import { childAbort, type Notifier, pause } from '../util/async.js';
import { sameJson } from '../util/json.js';
import type { Logger } from '../util/log.js';
import { ActiveController, type Leadership } from './active-controller.js';
import type { Cache } from './cache.js';

const RESCUE_RETRY_MS = 5000;
/** The worker may watch no CRD but its own. */
const DISCOVERY_MS = 3000;

interface RunnerOptions {
  client: KubeClient;
  namespace: string;
  cache: Cache;
  log: Logger;
  /** Notified whenever a CRD, a reflector's state, the leadership or a controller changes. */
  notifier: Notifier;
  /** Set while this worker leads. */
  leadership: () => Leadership | undefined;
}

type Setup =
  | { state: 'unknown' | 'off' }
  | { state: 'unusable'; problem: string; cause: 'absent' | 'older' | 'newer' }
  | { state: 'usable'; options: InstallOptions };

/** `null` while it cannot be read. */
type Crd = CustomResourceDefinition | undefined | null;

export class ControllerRunner {
  readonly active = new Set<ActiveController>();
  private advice?: string;
  private evaluated?: { crds: Crd[]; setup: Setup };

  constructor(
    private readonly kind: ManagedKind,
    private readonly options: RunnerOptions,
  ) {}

  /** What an administrator has to do before this kind can be served. */
  get problem(): string | undefined {
    const setup = this.setup();
    if (setup.state !== 'unusable' || (setup.cause === 'absent' && !this.kind.required)) return undefined;
    const advice = setup.cause === 'newer' ? NEWER_ADVICE : this.advice;
    return [setup.problem, advice, 'The worker is waiting'].filter(Boolean).join('. ');
  }

  async run(stop: AbortSignal): Promise<void> {
    const { cache, notifier, log, client, namespace } = this.options;
    for (const definition of ALL_DEFINITIONS) cache.follow(crdWatch(definition), stop);
    let mayHaveOrphans = this.kind.required;
    while (!stop.aborted) {
      const setup = this.setup();
      const period = childAbort(stop);
      if (this.problem) this.advice = await upgradeAdvice(client.within({ signal: stop }), namespace);
      if (this.problem) log.error({}, this.problem);
      let work: Promise<unknown> | undefined;
      if (setup.state === 'usable') {
        mayHaveOrphans = true;
        work = this.serveAll(setup.options, period.signal);
      } else if (setup.state === 'unusable' && setup.cause === 'absent' && mayHaveOrphans) {
        work = this.rescue(period.signal);
      }
      // While the CRD cannot be read, the last that was known of it holds.
      await notifier.until(() => this.setup().state !== 'unknown' && !sameJson(this.setup(), setup), stop);
      period.abort();
      await work;
    }
  }

  private setup(): Setup {
    const crds = ALL_DEFINITIONS.map((definition): Crd => {
      const store = this.options.cache.trusted(crdWatch(definition));
      return store ? [...store.all()][0] : null;
    });
    // Comparing schemas is too slow to repeat for every notification and probe.
    if (!this.evaluated?.crds.every((crd, index) => crd === crds[index]))
      this.evaluated = { crds, setup: this.evaluate(crds) };
    return this.evaluated.setup;
  }

  private evaluate(crds: Crd[]): Setup {
    const crdOf = (definition: Definition): Crd => crds[ALL_DEFINITIONS.indexOf(definition)];
    const [own, teams] = [crdOf(this.kind.definition), crdOf(TEAMSPACE)];
    if (own === null || teams === null) return { state: 'unknown' };
    const options = installedOptions(teams, this.options.namespace);
    const definitions = definitionsOf(options);
    // Helm and kubectl leave the CRD of a kind that is switched off, and take the worker's rights to it.
    if (!definitions.includes(this.kind.definition)) return { state: 'off' };
    const problem = unusableCrd(this.kind.definition, own);
    if (problem) return { state: 'unusable', problem, cause: own ? 'older' : 'absent' };
    // Any of them counts: a class's field can protect a team, and a claim's end deletes one.
    if (definitions.some((definition) => crdOf(definition) === null)) return { state: 'unknown' };
    for (const definition of definitions) {
      const unknown = unknownField(definition, crdOf(definition) ?? undefined);
      if (unknown) return { state: 'unusable', ...unknown };
    }
    return { state: 'usable', options };
  }

  /** Starts the reconcilers again, with other watches, whenever the cluster serves more or fewer of the allowed kinds. */
  private async serveAll(options: InstallOptions, stop: AbortSignal): Promise<void> {
    const client = this.options.client.within({ signal: stop });
    let complaint: string | undefined;
    // Until it has answered once, `served` is unset, which does not say that a kind is not served.
    const discover = async (known: InstallOptions & KindOptions): Promise<InstallOptions & KindOptions> => {
      if (this.kind.definition !== TEAMSPACE) return known;
      try {
        return await withServedKinds(client, options);
      } catch (error) {
        const message = `cannot tell which kinds are served, and will ask again: ${explain(error)}`;
        if (message !== complaint && !stop.aborted) this.options.log.warn({}, message);
        complaint = message;
        return known;
      }
    };
    for (let next = await discover(options); !stop.aborted;) {
      const [current, period] = [next, childAbort(stop)];
      const work = Promise.all(this.kind.reconcilers(current).map((each) => this.serve(each, period.signal)));
      while (!stop.aborted && sameJson(next, current)) {
        await pause(DISCOVERY_MS, stop);
        next = await discover(current);
      }
      period.abort();
      await work;
    }
  }

  private async serve(reconciler: Reconciler, signal: AbortSignal): Promise<void> {
    const { cache, notifier, log, leadership } = this.options;
    for (const { watch } of reconciler.handlers) cache.follow(watch, signal);
    // A watch that fails does not hold the others up: what it would have held is read live.
    const loaded = (): boolean =>
      cache.trusted(reconciler.watch) !== undefined &&
      reconciler.handlers.every(({ watch }) => cache.reflector(watch)?.state !== 'starting');
    while (!signal.aborted) {
      await notifier.until(() => leadership() !== undefined && loaded(), signal);
      const term = leadership();
      if (!term || signal.aborted) continue;
      const { kind, plural } = reconciler.watch.kind;
      if (!reconciler.name) log.info({ kind }, `reconciling ${plural}`);
      const active = new ActiveController(reconciler, term);
      this.active.add(active);
      active.begin();
      await notifier.until(() => leadership() !== term, signal);
      await active.end();
      this.active.delete(active);
      notifier.notify();
    }
  }

  /** A CRD whose own finalizer was stripped vanishes with no object being finalized, and its children would be collected. */
  private async rescue(signal: AbortSignal): Promise<void> {
    const { notifier, log, leadership } = this.options;
    const { definition, owned } = this.kind;
    for (; !signal.aborted; await pause(RESCUE_RETRY_MS, signal)) {
      await notifier.until(() => leadership() !== undefined, signal);
      const client = leadership()?.client.within({ signal });
      if (!client || signal.aborted) continue;
      try {
        const { done, failed } = await Execution.of(await planRescue(client, definition, owned), { client }, true);
        const count = done.length;
        if (count > 0) log.warn({ count }, `the CRD is gone, so detached what its ${definition.plural} owned`);
        if (failed.length === 0) return;
        for (const failure of failed) log.error({}, describeFailure(failure));
      } catch (error) {
        if (!signal.aborted) log.error({}, `cannot look for objects to detach: ${explain(error)}`);
      }
    }
  }
}
