import type { Command } from 'commander';
import { inPreferredVersion } from '../../api/kinds.js';
import { Label } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import { compact } from '../../apply/watch.js';
import type { Contents } from '../../archive/archive.js';
import { ConfigMapArchive } from '../../archive/config-maps.js';
import { FolderArchive } from '../../archive/folder.js';
import type { ArchiveRecord } from '../../archive/record.js';
import { type ClusterFlags, examples, outputOption, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { formatted, note, print, table } from '../../cli/output.js';
import { type ArchiveFlags, archiveOption } from '../../cli/worker-flags.js';
import { NAMESPACE } from '../../kube/builtin.js';
import { KubeClient } from '../../kube/client.js';
import { isDeleting } from '../../kube/objects.js';
import { ABSENT, attempt } from '../../kube/read.js';
import { consentCommand } from '../../team/namespace/ownership.js';
import { deleteAfterOf } from '../../team/namespace/pending.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { filterKeys, nonEmpty } from '../../util/json.js';

interface Flags extends ClusterFlags, ArchiveFlags {
  output: string;
  uid?: string;
}

export function addArchive(program: Command): void {
  const archive = program
    .command('archive')
    .description('Read the records of deleted TeamSpaces')
    .addHelpText(
      'after',
      examples('teamspace archive list', 'teamspace archive restore payments | kubectl apply -f -'),
    );
  const subcommand = (usage: string, description: string, formats: string[]): Command =>
    withClusterFlags(archive.command(usage))
      .description(description)
      .addOption(archiveOption())
      .addOption(outputOption(...formats));
  const byUid = ['--uid <uid>', 'the record of this UID (default: the latest of that name)'] as const;

  subcommand('list', 'List every record', ['table', 'json', 'yaml']).action(list);
  subcommand('show <name>', 'Print one record', ['json', 'yaml'])
    .option(...byUid)
    .action(async (name: string, flags: Flags) => print(formatted(flags.output, await find(name, flags))));
  subcommand('restore <name>', 'Print a TeamSpace to apply', ['yaml', 'json'])
    .option(...byUid)
    .action(async (name: string, flags: Flags) => {
      const { manifest, notes } = restore(await find(name, flags), Date.now());
      print(formatted(flags.output, manifest));
      notes.forEach(note);
    });
}

function read(flags: Flags): Promise<Contents> {
  if (flags.archiveDir !== undefined) return new FolderArchive(flags.archiveDir).read();
  return usingCluster(flags, async (client) => {
    const contents = await new ConfigMapArchive().read(client);
    await catchUp(contents.records, client);
    return contents;
  });
}

/** A namespace that waited may have gone, or lost its mark, while no worker ran. Or its deletion is being refused. */
async function catchUp(records: readonly ArchiveRecord[], client: KubeClient): Promise<void> {
  const waited = records.flatMap(({ namespace }) => (namespace?.deleteAfter ? [namespace] : []));
  const read =
    waited.length > 0 ? await attempt(client.list(NAMESPACE, {}, (each) => compact(each, [], 'none'))) : ABSENT;
  if (read.state !== 'present') return;
  const byUid = new Map(read.value.map((namespace) => [namespace.metadata.uid, namespace]));
  for (const namespace of waited) {
    const live = byUid.get(namespace.uid ?? '');
    if (!live || isDeleting(live)) namespace.outcome = 'Deleted';
    else {
      namespace.deleteAfter = deleteAfterOf(live);
      namespace.outcome = namespace.deleteAfter ? 'Scheduled' : 'Cancelled';
    }
  }
}

async function list(flags: Flags): Promise<void> {
  const { records, corrupt } = await read(flags);
  records.sort((a, b) => a.name.localeCompare(b.name));
  const row = ({ name, uid, pods, namespace, deletedAt }: ArchiveRecord): string[] =>
    [name, uid, pods, namespace?.name, outcomeOf(namespace), deletedAt].map((cell) => String(cell ?? '-'));
  if (flags.output !== 'table') print(formatted(flags.output, records));
  else if (records.length > 0)
    print(table([['NAME', 'UID', 'PODS', 'NAMESPACE', 'OUTCOME', 'DELETED'], ...records.map(row)]));
  else if (corrupt.length === 0) note('There are no records.');
  for (const { source, problem } of corrupt) note(`error: ${source} cannot be opened: ${problem}`);
  if (corrupt.length > 0) io().exitCode = Exit.wrong;
}

function outcomeOf(namespace: ArchiveRecord['namespace']): string | undefined {
  return namespace?.outcome === 'Scheduled' ? `Scheduled for ${namespace.deleteAfter}` : namespace?.outcome;
}

async function find(name: string, flags: Flags): Promise<ArchiveRecord> {
  const { records, corrupt } = await read(flags);
  const record = records.findLast((each) => each.name === name && (flags.uid ?? each.uid) === each.uid);
  // The one that cannot be opened may be the latest, and an older one must not pass for it.
  const broken = corrupt.find(
    ({ source }) => source.split(/[\\/]/).at(-1)?.startsWith(`${name}.`) && !/[\\/]earlier[\\/]/.test(source),
  );
  if (broken && !(record && flags.uid)) {
    throw new CliError(
      `${broken.source} cannot be opened: ${broken.problem}. Mend it, or choose another record with --uid`,
    );
  }
  if (record) return record;
  const wanted = flags.uid ? `${name} with UID ${flags.uid}` : name;
  throw new CliError(`there is no record of ${wanted}. "teamspace archive list" shows them all`);
}

/** The `notes` are what the person has to know or do besides applying it. */
function restore(record: ArchiveRecord, now: number): { manifest: TeamSpace; notes: string[] } {
  const { name, annotations, namespace } = record;
  const labels = nonEmpty(filterKeys(record.labels, (key) => key !== Label.claim && key !== Label.parent));
  const spec = { ...(record.spec ?? { pods: record.pods }) } as TeamSpaceSpec;
  const notes: string[] = [];
  if (spec.expiresAt !== undefined && Date.parse(spec.expiresAt) <= now) {
    notes.push(`expiresAt (${spec.expiresAt}) has passed, and is left out.`);
    delete spec.expiresAt;
  }
  const claim = record.labels?.[Label.claim];
  if (claim)
    notes.push(
      `It was made for the claim ${claim}, and comes back as a declared team. To have a claimed one, apply the claim instead.`,
    );
  for (const [field, value] of Object.entries(record.classProtection ?? {}))
    notes.push(`A class had given it ${field}: ${value}. If its class no longer does, add that to the spec.`);
  if (spec.suspend) notes.push('The team was suspended. It gets nothing until spec.suspend is removed.');
  if (namespace?.outcome === 'Retained') {
    notes.push(`Namespace ${namespace.name} was kept. To have it back: ${consentCommand(namespace.name, name)}`);
  } else if (namespace?.outcome === 'Scheduled') {
    notes.push(
      `Namespace ${namespace.name} is kept until ${namespace.deleteAfter}. Apply this before then to have it back.`,
    );
  } else if (namespace?.outcome === 'Deleted') {
    const next = spec.namespace
      ? `Create it again, then run: ${consentCommand(namespace.name, name)}`
      : 'The new one starts empty.';
    notes.push(`Namespace ${namespace.name} was deleted, and a record does not hold its contents. ${next}`);
  }
  const { apiVersion, kind } = inPreferredVersion(TEAMSPACE);
  return { manifest: { apiVersion, kind, metadata: { name, labels, annotations }, spec }, notes };
}
