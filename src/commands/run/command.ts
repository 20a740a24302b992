import { type Command, InvalidArgumentError } from 'commander';
import { QUALIFIED_NAME } from '../../api/schema.js';
import { duration, examples, usingCluster } from '../../cli/flags.js';
import { stopSignal } from '../../cli/signals.js';
import { withWorkerFlags, type WorkerFlags, workerOptions } from '../../cli/worker-flags.js';
import { Manager } from '../../manager/manager.js';
import { metricLabelName } from '../../manager/team-labels.js';
import { type ListenAddress, serveProbes } from '../../runtime/probes.js';
import { CliError, Exit } from '../../util/errors.js';

const SHORTEST_INTERVAL_MS = 100;
const LONGEST_PREFIX = 253;

interface Flags extends WorkerFlags {
  interval?: number;
  watch: boolean;
  leaderElect: boolean;
  listen?: ListenAddress;
  metricLabels?: string[];
}

export function addRun(program: Command): void {
  withWorkerFlags(program.command('run'))
    .description('Run the worker until it is stopped')
    .option('--interval <duration>', 'the time between passes (default: 10m, or 3s without watches)', interval)
    .option('--no-watch', 'make passes only, and open no watch')
    .option('--no-leader-elect', 'start at once, without taking the Lease')
    .option('--listen <host:port>', 'serve /healthz, /readyz and /metrics', listenAddress)
    .option(
      '--metric-labels <key,key>',
      'the labels of teams to add to teamspace_team_info; may be repeated',
      metricLabels,
    )
    .addHelpText(
      'after',
      examples(
        'teamspace run',
        'teamspace run --archive-dir /var/lib/teamspace --listen 127.0.0.1:8080',
        'teamspace run --listen :8080 --metric-labels cost-center',
      ),
    )
    .action(run);
}

function run(flags: Flags): Promise<void> {
  if (flags.metricLabels && !flags.listen)
    throw new CliError('--metric-labels does nothing without --listen. Add one, such as --listen :8080', Exit.usage);
  return usingCluster(flags, async (client) => {
    const { watch, leaderElect, listen } = flags;
    const { archive, log, namespace } = workerOptions(flags);
    const stop = stopSignal();
    const manager = new Manager({ client, archive, log, namespace, watch, leaderElect, intervalMs: flags.interval });
    let server;
    if (listen) {
      const metrics = (await import('../../manager/metrics.js')).exposeMetrics(manager, client, flags.metricLabels);
      server = await serveProbes(listen, { healthz: () => manager.wedged(), readyz: () => manager.unready(), metrics });
    }
    log.info(
      { server: client.transport.credentials.server.origin, archive: archive.location, port: server?.port },
      'starting',
    );
    await manager.run(stop);
    server?.close();
    log.info({}, 'stopped');
  });
}

function interval(text: string): number {
  if (duration(text) < SHORTEST_INTERVAL_MS)
    throw new InvalidArgumentError(`It must be at least ${SHORTEST_INTERVAL_MS}ms.`);
  return duration(text);
}

function listenAddress(text: string): ListenAddress {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]*)):(\d+)$/.exec(text) ?? [];
  if (port === undefined || Number(port) > 65535)
    throw new InvalidArgumentError('Write HOST:PORT, such as 127.0.0.1:8080 or :8080.');
  return { host: bracketed ?? (plain || undefined), port: Number(port) };
}

/** Parses one `--metric-labels`, and adds its keys to those of earlier ones. */
export function metricLabels(text: string, earlier: readonly string[] = []): string[] {
  const byName = new Map<string, string>();
  for (const key of [...earlier, ...text.split(',').map((part) => part.trim())]) {
    if (!new RegExp(QUALIFIED_NAME).test(key) || key.indexOf('/') > LONGEST_PREFIX)
      throw new InvalidArgumentError(`"${key}" is no label key. Write keys such as cost-center,example.com/owner.`);
    const name = metricLabelName(key);
    const other = byName.get(name) ?? key;
    if (other !== key) throw new InvalidArgumentError(`"${other}" and "${key}" would both be ${name}. Leave one out.`);
    byName.set(name, key);
  }
  return [...byName.values()];
}
