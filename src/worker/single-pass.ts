/** One pass over everything, for `teamspace reconcile`. */
import { crdName } from '../api/definition.js';
import { definitionsOf } from '../api/kinds.js';
import { reconcile, type Reconciler, type ReconcileResult } from '../apply/reconcile.js';
import { unreadable } from '../apply/status.js';
import { Snapshot } from '../apply/view.js';
import { writeThrough } from '../apply/write-through.js';
import { type Archive, prepareOrWarn } from '../archive/archive.js';
import { managedKinds } from '../controllers/kinds.js';
import { withServedKinds } from '../controllers/teamspace/objects/kinds.js';
import { requireInstalled } from '../installation/advice.js';
import { CRD } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { EventSender } from '../runtime/events.js';
import { mapConcurrently, pause } from '../support/async.js';
import { Exit } from '../support/errors.js';
import type { Logger } from '../support/log.js';
import { warnOfClockSkew } from './clock-skew.js';
import { report } from './report.js';
import { ServerWarnings } from './server-warnings.js';

const CONCURRENCY = 16;
/** One object may lead to work for another, as a claim does for a team. This ends the pass whatever they do. */
const MOST_RUNS = 12;
const SHORT_WAIT_MS = 50;

interface PassOptions {
  client: KubeClient;
  archive: Archive;
  log: Logger;
  namespace: string;
}

export interface PassResult extends Pick<ReconcileResult, 'verdict'> {
  kind: string;
  key: string;
}

export async function singlePass({ client, archive, log, namespace }: PassOptions): Promise<PassResult[]> {
  const warnings = new ServerWarnings(client, log);
  const reconcilers: Reconciler[] = [];
  const wanted = definitionsOf(await requireInstalled(client, [], namespace, Exit.wrong));
  for (const { definition, required, reconcilers: create } of managedKinds(archive)) {
    if (!required && !(wanted.includes(definition) && (await client.get(CRD, crdName(definition))))) continue;
    const options = await requireInstalled(client, [definition], namespace, Exit.wrong);
    reconcilers.push(...create(await withServedKinds(client, options)));
  }
  await prepareOrWarn(archive, client, log);
  warnOfClockSkew(client, log);
  const watches = new Set(reconcilers.flatMap(({ handlers }) => handlers.map(({ watch }) => watch)));
  const snapshot = await Snapshot.take(client, [...watches]);
  const { trusted } = snapshot;
  const keep = writeThrough(reconcilers, trusted);
  const events = new EventSender(client, log);
  const results = new Map<string, PassResult>();

  /** By reconciler, the keys that are still to run, and whether that is their part of the pass. */
  const pending = new Map<Reconciler, Map<string, boolean>>();
  for (const reconciler of reconcilers) {
    const { name, watch } = reconciler;
    try {
      pending.set(
        reconciler,
        new Map(
          snapshot
            .store(watch)
            .keys()
            .map((key) => [key, true]),
        ),
      );
    } catch (error) {
      // Access has to end though a lesser job cannot be done.
      if (!name) throw error;
      results.set(name, { kind: name, key: watch.kind.plural, verdict: unreadable(watch.kind.plural, error) });
    }
  }
  let writer: { reconciler: Reconciler; key: string } | undefined;
  for (const watch of watches) {
    const store = trusted(watch);
    if (!store) continue;
    store.onChange = (change) => {
      for (const [reconciler, keys] of pending) {
        for (const { key } of reconciler.handlers
          .find((handler) => handler.watch === watch)
          ?.requests(change, { store: trusted }) ?? [])
          if (!keys.has(key) && !(writer?.reconciler === reconciler && writer.key === key)) keys.set(key, false);
      }
    };
  }

  const run = async (reconciler: Reconciler, key: string, resync: boolean): Promise<void> => {
    const kind = reconciler.name ?? reconciler.watch.kind.kind;
    const onWritten: typeof keep = (...answer) => {
      writer = { reconciler, key };
      keep(...answer);
    };
    const { onWarning, announce } = warnings.during(kind, key);
    const result = await reconcile(reconciler, key, resync, {
      client: client.within({ onWarning }),
      trusted,
      onWritten,
    });
    report(kind, key, result, log, events);
    announce(result.object, events);
    results.set(`${kind} ${key}`, { kind, key, verdict: result.verdict });
    const { recheckInMs = Infinity } = result;
    if (recheckInMs <= SHORT_WAIT_MS) await pause(recheckInMs);
    if (recheckInMs <= SHORT_WAIT_MS && !pending.get(reconciler)?.has(key)) pending.get(reconciler)?.set(key, false);
  };
  for (let round = 0; round < MOST_RUNS; round++) {
    for (const [reconciler, keys] of pending) {
      const batch = [...keys];
      keys.clear();
      await mapConcurrently(batch, reconciler.tenancy?.running === 1 ? 1 : CONCURRENCY, ([key, resync]) =>
        run(reconciler, key, resync),
      );
    }
  }
  await events.flush();
  return [...results.values()];
}
