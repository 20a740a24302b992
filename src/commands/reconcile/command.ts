import type { Command } from 'commander';
import { TEAMSPACE } from '../../api/teamspace.js';
import { examples, usingCluster } from '../../cli/flags.js';
import { print, printable } from '../../cli/output.js';
import { withWorkerFlags, type WorkerFlags, workerOptions } from '../../cli/worker-flags.js';
import { refuseNewer } from '../../installation/advice.js';
import { Exit } from '../../support/errors.js';
import { type PassResult, singlePass } from '../../worker/single-pass.js';

export function addReconcile(program: Command): void {
  withWorkerFlags(program.command('reconcile'))
    .description('Make one pass, and exit 0 if every TeamSpace is Ready or finished')
    .addHelpText('after', examples('teamspace reconcile --archive-dir ./records'))
    .action(async (flags: WorkerFlags) => {
      const results = await usingCluster(flags, async (client) => {
        await refuseNewer(client);
        return singlePass({ ...workerOptions(flags), client });
      });
      const troubled = results.filter(needsAttention);
      for (const { kind, key, verdict } of troubled)
        print(printable(`${kind} ${key}: ${verdict?.reason}: ${verdict?.message}`));
      const teams = results.filter(({ kind }) => kind === TEAMSPACE.kind);
      print(
        `${teams.filter((team) => !needsAttention(team)).length} of ${teams.length} TeamSpaces are Ready or finished.`,
      );
      process.exitCode = troubled.length > 0 ? Exit.wrong : Exit.good;
    });
}

/** A team whose deletion only others still hold up is finished. A WebApp counts only if the pass itself failed for it. */
function needsAttention({ kind, verdict }: PassResult): boolean {
  if (kind !== TEAMSPACE.kind) return verdict?.error !== undefined;
  return verdict !== undefined && verdict.state !== 'ready' && verdict.reason !== 'Deleting';
}
