/** Sends Kubernetes Events in the background. They are a courtesy: no reconcile waits for one, or fails with one. */
import { randomBytes } from 'node:crypto';
import { EVENT } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { explain } from '../kube/errors.js';
import { FIELD_MANAGER, type KubeObject, timestamp } from '../kube/objects.js';
import { pause } from '../util/async.js';
import type { Logger } from '../util/log.js';
import { printable, truncate } from '../util/text.js';

const MOST_PENDING = 20_000;
/** So that one team cannot crowd out the Events of the others. */
const MOST_PENDING_PER_NAMESPACE = 200;
const LONGEST_MESSAGE = 1024;
const BUSY_CHECK_MS = 200;
/** The API server first tells its watchers of the write that an Event is about. */
const AFTER_WORK_MS = 20;
const LONGEST_WAIT_MS = 300_000;

export interface Event {
  type: 'Normal' | 'Warning';
  reason: string;
  message: string;
}

interface Pending extends Event {
  about: { apiVersion: string; kind: string; name: string; namespace?: string; uid?: string };
  at: number;
}

export class EventSender {
  private readonly pending: Record<Event['type'], Pending[]> = { Normal: [], Warning: [] };
  private readonly pendingIn = new Map<string | undefined, number>();
  private sending?: Promise<void>;
  private flushing = false;
  private lastFailure?: string;

  /** Normal Events wait while `isBusy`, so that they take nothing from the work that they tell of. */
  constructor(
    private readonly client: KubeClient,
    private readonly log: Logger,
    private readonly isBusy: () => boolean = () => false,
  ) {}

  send({ apiVersion, kind, metadata: { name, namespace, uid } }: KubeObject, event: Event): void {
    const queue = this.pending[event.type];
    const inNamespace = this.pendingIn.get(namespace) ?? 0;
    if (queue.length >= MOST_PENDING || (namespace && inNamespace >= MOST_PENDING_PER_NAMESPACE)) return;
    this.pendingIn.set(namespace, inNamespace + 1);
    const about = { apiVersion, kind, name, namespace, uid };
    queue.push({ ...event, message: truncate(printable(event.message), LONGEST_MESSAGE), about, at: Date.now() });
    this.sending ??= this.drain();
  }

  /** Sends what is pending. Abort the client's signal to cut that short. */
  async flush(): Promise<void> {
    this.flushing = true;
    await this.sending;
  }

  private async drain(): Promise<void> {
    const { Normal, Warning } = this.pending;
    await pause(AFTER_WORK_MS);
    for (let next = Warning[0] ?? Normal[0]; next; next = Warning[0] ?? Normal[0]) {
      const mayWait = next.type === 'Normal' && !this.flushing && Date.now() - next.at < LONGEST_WAIT_MS;
      if (mayWait && this.isBusy()) await pause(BUSY_CHECK_MS);
      else await this.post(this.pending[next.type].shift() as Pending);
    }
    this.sending = undefined;
  }

  private async post({ about, at, type, reason, message }: Pending): Promise<void> {
    const left = (this.pendingIn.get(about.namespace) ?? 1) - 1;
    if (left > 0) this.pendingIn.set(about.namespace, left);
    else this.pendingIn.delete(about.namespace);
    const name = `${about.name.slice(0, 63).replace(/[.-]+$/, '')}.${randomBytes(8).toString('hex')}`;
    try {
      await this.client.create(EVENT, {
        apiVersion: EVENT.apiVersion,
        kind: EVENT.kind,
        // kubectl looks for the Events of a cluster-scoped object in `default`.
        metadata: { name, namespace: about.namespace ?? 'default' },
        involvedObject: about,
        type,
        reason,
        message,
        source: { component: FIELD_MANAGER },
        reportingComponent: FIELD_MANAGER,
        firstTimestamp: timestamp(at),
        lastTimestamp: timestamp(at),
        count: 1,
      });
    } catch (error) {
      const failure = explain(error);
      if (failure !== this.lastFailure) this.log.warn({ reason }, `cannot send an Event: ${failure}`);
      this.lastFailure = failure;
    }
  }
}
