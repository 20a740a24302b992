// Runs before the tests, so that a first install shows its progress and counts against no test's time limit.
import { findBinaries } from '../../src/devcluster/binaries.js';
import { CliError } from '../../src/util/errors.js';

try {
  await findBinaries({ progress: (line) => console.error(line) });
} catch (error) {
  if (!(error instanceof CliError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
