/**
 * Leader election on a Lease, with client-go's timings. Expiry counts on this process's own clock, from when the
 * record was last seen to change, so the clocks of the candidates need not agree.
 */
import { LEASE, type Lease, NAMESPACE } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { explain, hasStatus, unlessRefused } from '../kube/errors.js';
import type { Stored } from '../kube/objects.js';
import { childAbort, pause } from '../util/async.js';
import type { Logger } from '../util/log.js';

const LEASE_SECONDS = 15;
const RENEW_DEADLINE_MS = 10_000;
const RETRY_MS = 2000;
const REQUEST_TIMEOUT_MS = 4000;

/** A stretch of leadership. */
export interface Term {
  lost: AbortSignal;
  /** Throws unless the Lease is certainly still ours. A paused process wakes up here before its timers run. */
  assertHeld: () => void;
}

interface ElectionOptions {
  namespace: string;
  name: string;
  identity: string;
  log: Logger;
}

export class LeaderElector {
  /** Why the Lease cannot be read or written, while that is so. */
  problem?: string;
  private seen?: { lease: Stored<Lease>; since: number };
  private renewedAt = { monotonic: -Infinity, wall: -Infinity };

  constructor(
    private readonly client: KubeClient,
    private readonly options: ElectionOptions,
  ) {}

  /** Calls `lead` for each term, until `stop`. `lead` resolves once it has stopped writing, and only then is the Lease released. */
  async run(stop: AbortSignal, lead: (term: Term) => Promise<void>): Promise<void> {
    const { log, identity } = this.options;
    while (!stop.aborted) {
      if (!(await this.claim())) {
        await pause(RETRY_MS, stop);
        continue;
      }
      log.info({ identity }, 'became the leader');
      const term = childAbort();
      const assertHeld = (): void => {
        if (!this.isHeld()) term.abort(new Error('this worker is no longer the leader'));
        term.signal.throwIfAborted();
      };
      const renewing = this.keepRenewing(term);
      await lead({ lost: term.signal, assertHeld });
      const lost = term.signal.aborted;
      term.abort(new Error('the term is over'));
      await renewing;
      if (lost) log.warn({ identity }, 'lost the Lease, so stopped writing, and is standing by');
      else await this.release();
    }
  }

  private isHeld(): boolean {
    // The monotonic clock stands still while the machine sleeps, so the wall clock has a say too.
    const age = Math.max(performance.now() - this.renewedAt.monotonic, Date.now() - this.renewedAt.wall);
    return age < RENEW_DEADLINE_MS && this.seen?.lease.spec?.holderIdentity === this.options.identity;
  }

  private async keepRenewing(term: AbortController): Promise<void> {
    let due = pause(RETRY_MS, term.signal);
    for (await due; !term.signal.aborted; await due) {
      // A renewal counts from its start, so the wait does too: slow answers then leave time to repeat one that is lost.
      due = pause(RETRY_MS, term.signal);
      if (this.isHeld()) await this.claim();
      if (!this.isHeld()) term.abort(new Error('this worker is no longer the leader'));
    }
  }

  /** Takes or renews the Lease, if it may. */
  private async claim(): Promise<boolean> {
    const started = { monotonic: performance.now(), wall: Date.now() };
    const client = this.client.within({ signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
    const { name, namespace, log } = this.options;
    try {
      const ours = (await this.renew(client)) ?? (await this.take(client));
      if (ours) {
        this.see(ours);
        this.renewedAt = started;
      }
      this.problem = undefined;
      return ours !== undefined;
    } catch (error) {
      // Another candidate was quicker.
      if (hasStatus(error, 409)) return false;
      const problem = `cannot use the Lease ${namespace}/${name}: ${explain(error)}`;
      if (problem !== this.problem) log.error({}, problem);
      this.problem = problem;
      return false;
    }
  }

  /** In one request, which counts on a busy server. It gives nothing if the Lease has changed since it was last seen. */
  private async renew(client: KubeClient): Promise<Stored<Lease> | undefined> {
    // After a failure, a write whose answer was lost may have changed it.
    if (!this.seen || !this.isHeld() || this.problem) return undefined;
    const renewal = client.replace(LEASE, this.claimed(this.seen.lease));
    return unlessRefused(renewal, ({ status }) => status === 404 || status === 409);
  }

  private async take(client: KubeClient): Promise<Stored<Lease> | undefined> {
    const current = await client.get(LEASE, this.options.name, this.options.namespace);
    if (current) this.see(current);
    if (!this.isFree(current)) return undefined;
    return current ? client.replace(LEASE, this.claimed(current)) : this.create(client);
  }

  /** A Lease that was deleted under a live holder still counts, because that holder does not know yet. */
  private isFree(current: Lease | undefined): boolean {
    const spec = (current ?? this.seen?.lease)?.spec;
    if (!this.seen || !spec?.holderIdentity || spec.holderIdentity === this.options.identity) return true;
    return performance.now() - this.seen.since > (spec.leaseDurationSeconds ?? LEASE_SECONDS) * 1000;
  }

  private see(lease: Stored<Lease>): void {
    const before = this.seen?.lease;
    const holder = lease.spec?.holderIdentity;
    if (holder && holder !== this.options.identity && holder !== before?.spec?.holderIdentity) {
      this.options.log.info({ leader: holder }, 'standing by while another worker leads');
    }
    if (before?.metadata.resourceVersion !== lease.metadata.resourceVersion)
      this.seen = { lease, since: performance.now() };
  }

  private claimed(lease: Lease): Lease {
    const { identity } = this.options;
    // A Lease's times need six fractional digits.
    const now = new Date().toISOString().replace('Z', '000Z');
    const taken = { acquireTime: now, leaseTransitions: lease.spec ? (lease.spec.leaseTransitions ?? 0) + 1 : 0 };
    const renewed = { holderIdentity: identity, leaseDurationSeconds: LEASE_SECONDS, renewTime: now };
    return { ...lease, spec: { ...lease.spec, ...(lease.spec?.holderIdentity !== identity && taken), ...renewed } };
  }

  private async create(client: KubeClient): Promise<Stored<Lease>> {
    const { name, namespace } = this.options;
    const lease = this.claimed({ apiVersion: LEASE.apiVersion, kind: LEASE.kind, metadata: { name, namespace } });
    const created = await unlessRefused(client.create(LEASE, lease), ({ status }) => status === 404);
    if (created) return created;
    // Only the CRDs were installed, and the worker runs with an administrator's rights.
    await client.create(NAMESPACE, { apiVersion: 'v1', kind: NAMESPACE.kind, metadata: { name: namespace } });
    return client.create(LEASE, lease);
  }

  private async release(): Promise<void> {
    const lease = this.seen?.lease;
    if (!lease || !this.isHeld()) return;
    try {
      const client = this.client.within({ signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
      await client.replace(LEASE, { ...lease, spec: { ...lease.spec, holderIdentity: undefined } });
    } catch (error) {
      this.options.log.warn({}, `cannot release the Lease, so a standby will wait until it expires: ${explain(error)}`);
    }
  }
}
