/**
 * What outlives a test file. Jest loads each file's modules anew, in a sandbox. This is loaded once for each process,
 * outside of it, so a control plane is started once, and the commands are compiled and optimized once.
 */
import { createProgram, runProgram } from '../../../src/commands/program.js';
import { type Io, withIo } from '../../../src/util/io.js';
import { SharedPlane } from '../shared-plane.js';

// These would be read as options of `install` and `manifests`.
for (const { envVar } of createProgram().commands.flatMap(({ options }) => options)) delete process.env[envVar];

let plane: Promise<SharedPlane> | undefined;

export const host = {
  run: (args: string[], io: Io) => withIo(io, () => runProgram(createProgram(), args)),

  /** What Node has warned of, such as a leak of listeners. A process of its own would have printed it. */
  warnings: [] as string[],

  plane: () => (plane ??= SharedPlane.start()),

  async stop() {
    const stopping = plane;
    plane = undefined;
    await stopping?.then(
      (started) => started.stop(),
      () => undefined,
    );
  },
};

process.on('warning', (warning) => host.warnings.push(`Warning: ${warning.stack}\n`));
