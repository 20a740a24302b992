/** Carries out a plan. It knows no kind of ours. */
import { PolicyName } from '../api/names.js';
import { type KubeClient, NEVER_A_VERSION } from '../kube/client.js';
import { ApiError, explain, hasStatus, unlessRefused } from '../kube/errors.js';
import { identityOf, type Kind } from '../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, type Metadata, type Stored } from '../kube/objects.js';
import { sameJson } from '../util/json.js';
import { type Action, normal, type Plan } from './actions.js';
import { type ChildKind, findDrift, undo } from './drift.js';
import { compact } from './watch.js';

export interface Failed<R = never> {
  action: Action<R>;
  error: unknown;
}

/** Told of each answer. `gone` means that the write removed the object. */
export type OnWritten = (kind: Kind, object: Stored, gone: boolean) => void;

export interface Writer<R = never> {
  client: KubeClient;
  store?: (record: R, client: KubeClient) => Promise<void>;
  onWritten?: OnWritten;
}

class Outdated extends Error {}

export class Execution<R = never> {
  readonly done: Action<R>[] = [];
  readonly failed: Failed<R>[] = [];
  /** The server's answers, in order. */
  readonly written: Stored[] = [];
  /** Whether every urgent action succeeded. */
  urgentDone = false;
  /** Whether a final action ended the plan. */
  ended = false;
  private readonly answers = new Map<string, Stored | undefined>();

  /** With `insist`, an action that fails on an outdated read does not end the plan, and is a failure like any other. */
  static async of<R>(plan: Plan<R>, writer: Writer<R>, insist: boolean): Promise<Execution<R>> {
    const execution = new Execution<R>();
    const tryAll = async (actions: Action<R>[]): Promise<boolean> => {
      const failures = execution.failed.length;
      for (const action of actions) {
        if (execution.ended || (!insist && execution.outdated)) return false;
        if (execution.isCalledOff(action)) continue;
        try {
          if (!execution.isRedundant(action))
            await execution.perform(action, writer).catch((error) => execution.replace(action, error, writer));
          execution.done.push(action);
          execution.ended = action.type === 'delete' && action.final === true;
        } catch (error) {
          execution.failed.push({ action, error });
        }
      }
      return execution.failed.slice(failures).every(({ action }) => action.optional);
    };
    execution.urgentDone = await tryAll(plan.urgent ?? []);
    if (plan.waitForUrgent && !execution.urgentDone) return execution;
    for (const stage of plan.stages) if (!(await tryAll(stage))) break;
    return execution;
  }

  /** Whether something failed in a way that reading again may cure. */
  get outdated(): boolean {
    return this.failed.some(({ action, error }) => action.type !== 'store' && isOutdated(error));
  }

  /** The object as the plan left it: `undefined` if the plan removed it. */
  latest<T extends KubeObject>(object: Stored<T>): Stored<T> | undefined {
    const id = identityOf(object, object.metadata);
    return this.answers.has(id) ? (this.answers.get(id) as Stored<T> | undefined) : object;
  }

  /** The server's answer to the last write of this object, if there was one. */
  answer<T extends KubeObject>(kind: Kind<T>, name: string, namespace?: string): Stored<T> | undefined {
    return this.answers.get(identityOf(kind, { name, namespace })) as Stored<T> | undefined;
  }

  /** Every action is planned from what was read, so an earlier one of the plan may have done its work. */
  private isRedundant(action: Action<R>): boolean {
    if (action.type !== 'apply' && action.type !== 'delete') return false;
    const id = identityOf(action.kind, action.object.metadata);
    const answer = this.answers.get(id);
    if (!answer) return action.type === 'delete' && this.answers.has(id);
    return action.type === 'apply' && findDrift(action.kind, action.object, answer).length === 0;
  }

  /** A replacement is not made where the old object could not be deleted. */
  private isCalledOff(action: Action<R>): boolean {
    return (
      action.type === 'apply' &&
      this.failed.some(({ action: earlier }) => earlier.type === 'delete' && earlier.replacement === action.object)
    );
  }

  /** Only the server knows which fields of any kind are immutable, so this follows its refusal. It rethrows any other. */
  private async replace(action: Action<R>, refusal: unknown, writer: Writer<R>): Promise<void> {
    const fields = immutableFields(refusal);
    if (action.type !== 'apply' || !action.ifImmutable || typeof action.onlyIf !== 'object' || fields.length === 0)
      throw refusal;
    if (action.ifImmutable === 'ignore') return;
    const immutable = new ImmutableFields(fields);
    if (action.ifImmutable === 'stall') throw immutable;
    const { kind, object, onlyIf: live } = action;
    const event = normal('Replaced', `Deleted ${describeObject(live)} to make it anew: ${immutable.message}`);
    const removal: Action<R> = { type: 'delete', kind, object: live, replacement: object, event };
    await this.perform(removal, writer);
    this.done.push(removal);
    await this.perform({ ...action, onlyIf: 'absent' }, writer);
  }

  private async perform(action: Action<R>, { client, store, onWritten }: Writer<R>): Promise<void> {
    if (action.type === 'store') return store?.(action.record, client);
    const { kind } = action;
    // A version that this plan wrote stands in for the one that it read.
    const current = (object: Stored): Metadata => ({
      ...(this.latest(object) ?? object).metadata,
      ...(action.anyVersion && { resourceVersion: undefined }),
    });
    const note = (object: Stored, gone = false): void => {
      this.answers.set(identityOf(kind, object.metadata), gone ? undefined : object);
      this.written.push(object);
      onWritten?.(kind, object, gone);
    };
    switch (action.type) {
      case 'apply': {
        const { object, onlyIf, likelyAbsent, finalizers } = action;
        const version = onlyIf === 'absent' ? onlyIf : onlyIf && (this.latest(onlyIf) ?? onlyIf);
        // It may exist after any refusal: admission is asked first, so a full quota refuses what is there too.
        const mayExist = ({ status }: ApiError): boolean => status !== 429;
        const create = (): Promise<Stored> =>
          client.create(kind, { ...object, metadata: { finalizers, ...object.metadata } });
        const created = likelyAbsent && (await unlessRefused(create(), mayExist));
        const answer = created ?? (await applyTo(client, action.kind, object, version));
        note(answer);
        // The object may have held additions that the cache had not seen.
        const additions = findDrift(action.kind, object, answer).filter(({ added }) => added);
        if (additions.length > 0) note(await client.patch(kind, answer.metadata, undo(additions)));
        return;
      }
      case 'patch': {
        const answer = await client.patch(kind, current(action.object), action.operations, action.subresource);
        const released = action.object.metadata.finalizers !== undefined && !answer.metadata.finalizers?.length;
        return note(answer, released && isDeleting(answer));
      }
      case 'delete':
        if (action.replacement) await assertCreatable(client, kind, action.replacement);
        await client.delete(kind, current(action.object));
        // A finalizer keeps the object, and then only the watch can tell what has become of it.
        if (action.object.metadata.finalizers?.length)
          return void this.answers.set(identityOf(kind, action.object.metadata), undefined);
        return note(action.object, true);
      case 'confirm': {
        const { name, namespace, resourceVersion } = current(action.object);
        const live = await client.get(kind, name, namespace);
        if (live?.metadata.resourceVersion !== resourceVersion) throw new Outdated('it changed in the meantime');
      }
    }
  }
}

/** A quota's status changes with every pod, and is no reason to plan again. */
async function applyTo(
  client: KubeClient,
  kind: ChildKind,
  object: KubeObject,
  version: 'absent' | Stored | undefined,
  tries = 5,
): Promise<Stored> {
  const { uid, resourceVersion } =
    version === 'absent' ? { uid: undefined, resourceVersion: NEVER_A_VERSION } : (version?.metadata ?? {});
  try {
    return await client.apply(kind, { ...object, metadata: { ...object.metadata, uid, resourceVersion } });
  } catch (error) {
    if (!hasStatus(error, 409) || typeof version !== 'object' || !version.status || kind.partial || tries === 1)
      throw error;
    const live = await client.get(kind, object.metadata.name, object.metadata.namespace);
    const planned = (each: Stored): unknown => {
      const { metadata, ...body } = compact(each, kind.body, 'none');
      return [{ ...metadata, resourceVersion: undefined }, body];
    };
    if (!live || !sameJson(planned(live), planned(version))) throw error;
    return applyTo(client, kind, object, live, tries - 1);
  }
}

/**
 * A 422 counts, because a JSON patch meets a missing field before its precondition, and an apply may meet an
 * immutable field that the cache had not seen. So do our own policies, which see a namespace's new label a moment late.
 */
export function isOutdated(error: unknown): boolean {
  if (!(error instanceof ApiError)) return error instanceof Outdated;
  if ([404, 409, 422].includes(error.status)) return true;
  const readLabels = [PolicyName.workerObjects, PolicyName.workerPods];
  return error.isNamespaceTerminating || readLabels.some((policy) => error.message.includes(policy));
}

export function describeFailure<R>({ action, error }: Failed<R>): string {
  if (action.type === 'store') return `Cannot store the record: ${explain(error)}`;
  const verb = action.type === 'patch' ? 'update' : action.type;
  return `Cannot ${action.type === 'delete' && action.replacement ? 'replace' : verb} ${describeObject(action.object)}: ${explain(error)}`;
}

/** Kubernetes has no code for this, only these ways to say it. */
const IMMUTABLE = /immutable|(may not|cannot|can not) (be )?(change|update)|updates to .* are forbidden/i;

/** The object stays as it is, because replacing it could lose data. */
export class ImmutableFields extends Error {
  constructor(fields: readonly string[]) {
    super(`${fields.join(', ')} cannot be changed in place`);
  }
}

/** The fields for which an update was refused as immutable. An admission policy's refusal names no field. */
export function immutableFields(error: unknown): string[] {
  const causes = hasStatus(error, 422) ? (error.body.details?.causes ?? []) : [];
  return [...new Set(causes.flatMap(({ field, message = '' }) => (field && IMMUTABLE.test(message) ? [field] : [])))];
}

/** Throws the server's refusal, unless it would create this object once the one of that name is gone. */
export async function assertCreatable(client: KubeClient, kind: Kind, object: KubeObject): Promise<void> {
  // The name is looked up last, after validation and admission.
  const isTaken = ({ status, body }: ApiError): boolean => status === 409 && body.reason === 'AlreadyExists';
  const dryRun = client.create(kind, object, { dryRun: true });
  await unlessRefused(dryRun, (error) => isTaken(error) || lacksOnlyItsPlace(kind, error));
}

/** A quota on the number of such objects is full, and no more than full. Quotas are the last step of admission. */
export function lacksOnlyItsPlace({ plural }: Kind, error: unknown): boolean {
  const [, used] = (hasStatus(error, 403) && /exceeded quota: .*, used: (.*), limited: \1$/.exec(error.message)) || [];
  return used?.split(',').every((amount) => new RegExp(`^(count/)?${plural}[.=]`).test(amount)) ?? false;
}
