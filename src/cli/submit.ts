/** What the commands share that store one of our objects, and then wait for the worker. */
import { randomBytes } from 'node:crypto';
import { Option } from 'commander';
import { findCondition } from '../api/conditions.js';
import type { StatusObject } from '../apply/reconcile.js';
import type { KubeClient } from '../kube/client.js';
import { hasStatus } from '../kube/errors.js';
import type { Kind } from '../kube/kinds.js';
import type { Stored } from '../kube/objects.js';
import { pause } from '../util/async.js';
import { durationMs } from '../util/duration.js';
import { CliError, Exit } from '../util/errors.js';
import { duration } from './flags.js';

const POLL_MS = 100;
const SLOW_POLL_MS = 2000;

export function timeoutOption(usual: string, what = 'the worker'): Option {
  return new Option('--timeout <duration>', `how long to wait for ${what}`)
    .argParser(duration)
    .default(durationMs(usual), usual);
}

/** From the first words of a reason, so that a list of them reads well. */
export function nameFrom(reason: string, ...prefix: string[]): string {
  const words = (reason.toLowerCase().match(/[a-z0-9]+/g) ?? []).slice(0, 4).map((word) => word.slice(0, 12));
  return [...prefix, ...words, randomBytes(3).toString('hex')].join('-');
}

/** What the schema refuses is the user's input. */
export function refuseInvalid(error: unknown): never {
  throw hasStatus(error, 422) ? new CliError(error.message, Exit.usage) : error;
}

export function isStalled({ metadata, status }: StatusObject): boolean {
  return findCondition(status, 'Stalled')?.observedGeneration === metadata.generation;
}

export function readyMessage({ metadata, status }: StatusObject): string {
  const ready = findCondition(status, 'Ready');
  return ready && ready.observedGeneration === metadata.generation ? ready.message : 'The worker has not seen it.';
}

/** It throws if the object goes, or the time is up. */
export async function waitFor<T extends StatusObject>(
  client: KubeClient,
  kind: Kind<T>,
  { metadata: { name, namespace, uid } }: Stored<T>,
  isDone: (object: T) => boolean,
  timeoutMs: number,
): Promise<Stored<T>> {
  const [subject, began] = [`${kind.kind} ${name}`, performance.now()];
  for (;;) {
    const object = await client.get(kind, name, namespace);
    if (object?.metadata.uid !== uid) throw new CliError(`${subject} was deleted`);
    if (isDone(object)) return object;
    const waitedMs = performance.now() - began;
    if (waitedMs >= timeoutMs) {
      const follow = `kubectl get ${kind.kind.toLowerCase()} ${name}${namespace ? ` -n ${namespace}` : ''} --watch`;
      const next = `It takes effect as soon as it can. Follow it with: ${follow}`;
      throw new CliError(`${subject} is stored, and the wait is over. ${readyMessage(object)} ${next}`, Exit.unknown);
    }
    await pause(Math.min(POLL_MS + waitedMs / 20, SLOW_POLL_MS));
  }
}
