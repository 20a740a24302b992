import type { Command } from 'commander';
import {
  type ClusterFlags,
  examples,
  outputOption,
  usingCluster,
  withClusterFlags,
  workerNamespaceOption,
} from '../../cli/flags.js';
import { json, note, print } from '../../cli/output.js';
import { EXIT_CODES } from '../../cli/verdicts.js';
import { io } from '../../util/io.js';

interface Flags extends ClusterFlags {
  namespace: string;
  output: string;
}

export function addDoctor(program: Command): void {
  withClusterFlags(program.command('doctor'))
    .description('Check the installation, and say how to mend it. It changes nothing')
    .addOption(workerNamespaceOption())
    .addOption(outputOption('table', 'json'))
    .addHelpText(
      'after',
      examples('teamspace doctor', 'teamspace doctor --namespace platform -o json') +
        '\n\nExit codes: 0 healthy, 1 something is wrong, 2 bad usage, 3 something could not be checked.',
    )
    .action(async (flags: Flags) => {
      const { diagnose, present } = await import('../../doctor/doctor.js');
      const diagnosis = await usingCluster(flags, (client) => diagnose(client, flags.namespace, note));
      io().exitCode = EXIT_CODES[diagnosis.verdict];
      print(flags.output === 'json' ? json(diagnosis) : present(diagnosis));
    });
}
