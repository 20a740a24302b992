import type { Command } from 'commander';
import { installedOptions, unusableCrd } from '../../api/crd.js';
import { definitionsOf } from '../../api/kinds.js';
import { TEAMSPACE } from '../../api/teamspace.js';
import { reconcile, type Reconciler } from '../../apply/reconcile.js';
import { type Readiness, unreadable } from '../../apply/status.js';
import { type Archive, prepareOrWarn } from '../../archive/archive.js';
import { examples, usingCluster } from '../../cli/flags.js';
import { print } from '../../cli/output.js';
import { withWorkerFlags, type WorkerFlags, workerOptions } from '../../cli/worker-flags.js';
import { managedKinds } from '../../controllers/kinds.js';
import { withServedKinds } from '../../informers/objects.js';
import { refuseNewer, upgradeAdvice } from '../../installation/advice.js';
import type { KubeClient } from '../../kube/client.js';
import { warnOfClockSkew } from '../../manager/clock-skew.js';
import { Pass } from '../../manager/pass.js';
import { Reporter } from '../../manager/reporter.js';
import { EventSender } from '../../runtime/events.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { printable } from '../../util/text.js';

interface Result {
  kind: string;
  key: string;
  readiness?: Readiness;
}

export function addReconcile(program: Command): void {
  withWorkerFlags(program.command('reconcile'))
    .description('Make one pass, and exit 0 if every TeamSpace is Ready or finished')
    .addHelpText('after', examples('teamspace reconcile --archive-dir ./records'))
    .action(async (flags: WorkerFlags) => {
      const results = await usingCluster(flags, (client) => reconcileAll(client, flags));
      const troubled = results.filter(needsAttention);
      for (const { kind, key, readiness } of troubled)
        print(printable(`${kind} ${key}: ${readiness?.reason}: ${readiness?.message}`));
      const teams = results.filter(({ kind }) => kind === TEAMSPACE.kind);
      print(
        `${teams.filter((team) => !needsAttention(team)).length} of ${teams.length} TeamSpaces are Ready or finished.`,
      );
      io().exitCode = troubled.length > 0 ? Exit.wrong : Exit.good;
    });
}

/** A team whose deletion only others still hold up is finished. A WebApp counts only if the pass itself failed for it. */
function needsAttention({ kind, readiness }: Result): boolean {
  if (kind !== TEAMSPACE.kind) return readiness?.error !== undefined;
  return readiness !== undefined && readiness.state !== 'ready' && readiness.reason !== 'Deleting';
}

async function reconcileAll(client: KubeClient, flags: WorkerFlags): Promise<Result[]> {
  const { archive, log, namespace } = workerOptions(flags);
  const [reporter, events] = [new Reporter(client, log), new EventSender(client, log)];
  const reconcilers = await installedReconcilers(client, archive, namespace);
  await prepareOrWarn(archive, client, log);
  warnOfClockSkew(client, log);

  const [pass, results] = [new Pass(reconcilers), new Map<string, Result>()];
  const watches = reconcilers.flatMap(({ handlers }) => handlers.map(({ watch }) => watch));
  const snapshot = await pass.load(client, watches);
  for (const reconciler of reconcilers) {
    const { name, watch } = reconciler;
    try {
      for (const key of snapshot.store(watch).keys()) pass.add(reconciler, key, true);
    } catch (error) {
      // Access has to end though a lesser job cannot be done.
      if (!name) throw error;
      results.set(name, { kind: name, key: watch.kind.plural, readiness: unreadable(watch.kind.plural, error) });
    }
  }
  await pass.settle(async ({ reconciler, key, resync, onWritten }) => {
    const kind = reconciler.name ?? reconciler.watch.kind.kind;
    const { onWarning, report } = reporter.during(kind, key);
    const options = { client: client.within({ onWarning }), trusted: pass.trusted, onWritten };
    const result = await reconcile(reconciler, key, resync, options);
    report(result, events);
    results.set(`${kind} ${key}`, { kind, key, readiness: result.readiness });
    return result;
  });
  await events.flush();
  return [...results.values()];
}

async function installedReconcilers(client: KubeClient, archive: Archive, namespace: string): Promise<Reconciler[]> {
  const crds = await refuseNewer(client);
  const installed = installedOptions(crds.get(TEAMSPACE), namespace);
  const kinds = managedKinds(archive).filter(
    ({ definition, required }) => required || (definitionsOf(installed).includes(definition) && crds.get(definition)),
  );
  const [problem] = kinds.flatMap(({ definition }) => unusableCrd(definition, crds.get(definition)) ?? []);
  if (problem) throw new CliError(`${problem}. ${await upgradeAdvice(client, namespace)}`, Exit.wrong);
  const options = await withServedKinds(client, installed);
  return kinds.flatMap(({ reconcilers }) => reconcilers(options));
}
