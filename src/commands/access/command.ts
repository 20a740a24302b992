/** Who has which role in teams' namespaces. The bindings say who, and the teams' statuses say where that came from. */
import { type Command, Option } from 'commander';
import { DEFAULT_OPTIONS } from '../../api/installation.js';
import { Label } from '../../api/names.js';
import { TeamSpace, TEAMSPACE } from '../../api/teamspace.js';
import {
  type ClusterFlags,
  examples,
  namespaceName,
  outputOption,
  repeated,
  subject,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { csv, formatted, note, print, table } from '../../cli/output.js';
import { requireTeam } from '../../cli/select.js';
import { givesAccess, reaches, type Someone } from '../../inspect/bindings.js';
import { CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING, type RoleBinding, Subject } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ignoreForbidden } from '../../kube/errors.js';
import { keyOf, splitKey } from '../../kube/objects.js';
import { describeSource, type HeldRole, heldRoles } from '../../team/access/held.js';
import { hasChildName } from '../../team/model/children.js';
import { subjectKey } from '../../team/model/members.js';
import { targetNamespace } from '../../team/model/spec.js';
import { recordedOverlays } from '../../team/overlays.js';
import { memoize } from '../../util/async.js';
import { CliError, Exit } from '../../util/errors.js';
import { io } from '../../util/io.js';
import { groupBy, uniqueBy } from '../../util/json.js';

interface Flags extends ClusterFlags {
  all?: boolean;
  member?: Someone[];
  output: string;
}

interface Row {
  /** Both are unset for a ClusterRoleBinding. */
  team?: string;
  namespace?: string;
  subject: Subject;
  role: string;
  /** `Role`, for one that is the namespace's own. */
  roleKind: string;
  source: 'team' | 'parent' | 'class' | 'grant' | 'object' | 'manual' | 'cluster';
  /** The name of that source. */
  from: string;
  until?: string;
  binding: string;
}

const SOURCES: Partial<Record<Row['source'], string>> = {
  object: 'declared RoleBinding',
  manual: 'made by hand, RoleBinding',
  cluster: 'ClusterRoleBinding',
};

export function addAccess(program: Command): void {
  withClusterFlags(program.command('access'))
    .description("Show who has which role in teams' namespaces, and where that comes from")
    .argument('[name]', "a TeamSpace's name", namespaceName)
    .addOption(new Option('--all', 'every team (default with --member)'))
    .option('--member <Kind:name>', 'only this one, such as User:kim. Repeat it for their groups', repeated(subject))
    .addOption(outputOption('table', 'json', 'yaml', 'csv'))
    .addHelpText(
      'after',
      examples('teamspace access payments', 'teamspace access --member User:kim', 'teamspace access --all -o csv'),
    )
    .action(async (name: string | undefined, flags: Flags) => {
      if (name === undefined ? !flags.all && !flags.member : flags.all)
        throw new CliError("give either a team's name or --all", Exit.usage);
      const report = await usingCluster(flags, (client) => findAccess(client, name, flags.member));
      if (report.unread.length > 0) io().exitCode = Exit.unknown;
      if (flags.output === 'table' && report.access.length === 0) note('Nobody has such access.');
      else print(formatted(flags.output, report, ({ access }) => (flags.output === 'csv' ? asCsv : asTable)(access)));
      for (const what of report.unread) note(`warning: you may not list ${what}, so there may be more access.`);
    });
}

async function findAccess(
  client: KubeClient,
  name?: string,
  members?: Someone[],
): Promise<{ access: Row[]; unread: string[] }> {
  const teams = name === undefined ? await client.list(TEAMSPACE) : [await requireTeam(client, name)];
  const byNamespace = new Map(teams.map((team) => [team.status?.namespace, team]));
  const heldIn = memoize((team: TeamSpace) =>
    groupBy(heldRoles(team, recordedOverlays(team)), ({ subject, role }) => `${subjectKey(subject)} ${role}`),
  );
  const rowsOf = (binding: RoleBinding, team?: TeamSpace): Row[] => {
    const { metadata, roleRef, subjects = [] } = binding;
    const wanted = subjects.filter((subject) => members?.some((member) => reaches(binding, subject, member)) ?? true);
    return wanted.flatMap(({ kind, name, namespace = kind === 'ServiceAccount' ? metadata.namespace : undefined }) => {
      const subject = { kind, name, namespace };
      const row = {
        team: team?.metadata.name,
        namespace: metadata.namespace,
        subject,
        role: roleRef.name,
        roleKind: roleRef.kind,
      };
      const held = team && heldIn(team).get(`${subjectKey(subject)} ${roleRef.name}`);
      return sourcesOf(binding, team, held).map((source) => ({ ...row, ...source, binding: metadata.name }));
    });
  };
  const namespace = name === undefined ? undefined : teams[0] && targetNamespace(teams[0]);
  const [namespaced, clusterWide] = await Promise.all([
    client.snapshot(ROLE_BINDING, { namespace }, (binding) => {
      const team = byNamespace.get(binding.metadata.namespace);
      return team && givesAccess(binding) ? rowsOf(binding, team) : undefined;
    }),
    client
      .snapshot(CLUSTER_ROLE_BINDING, {}, (binding) => (members || isGeneral(binding) ? rowsOf(binding) : undefined))
      .catch(ignoreForbidden),
  ]);
  return {
    access: [...namespaced.items, ...(clusterWide?.items ?? [])].flat(),
    unread: clusterWide ? [] : ['ClusterRoleBindings'],
  };
}

/** The cluster's many bindings for controllers are shown only for a member who is asked about. */
function isGeneral({ roleRef }: RoleBinding): boolean {
  return ['cluster-admin', ...DEFAULT_OPTIONS.roles].includes(roleRef.name);
}

function sourcesOf(
  binding: RoleBinding,
  team?: TeamSpace,
  held: HeldRole[] = [],
): Pick<Row, 'source' | 'from' | 'until'>[] {
  const { name, uid, labels } = binding.metadata;
  const isDeclared = team?.status?.inventory?.some((entry) => entry.uid === uid);
  const given = hasChildName(binding) && labels?.[Label.team] ? held.filter(({ source }) => source !== 'object') : [];
  if (given.length === 0) return [{ source: !team ? 'cluster' : isDeclared ? 'object' : 'manual', from: name }];
  return uniqueBy(given, describeSource).map(({ source, from, until }) =>
    source === 'overlay' ? { source: 'grant', from: splitKey(from).name, until } : { source, from },
  );
}

function asTable(rows: readonly Row[]): string {
  const cells = rows.map(({ team = '(all)', subject, role, roleKind, source, from, until }) => [
    ...[team, `${subject.kind}:${keyOf(subject)}`, roleKind === ROLE.kind ? `Role/${role}` : role],
    `${SOURCES[source] ?? source} ${from}${until ? `, until ${until}` : ''}`,
  ]);
  return table([['TEAM', 'MEMBER', 'ROLE', 'SOURCE'], ...cells]);
}

function asCsv(rows: readonly Row[]): string {
  const cells = rows.map(
    ({ team = '', namespace = '', subject, role, roleKind, source, from, until = '', binding }) => [
      ...[team, namespace, subject.kind, keyOf(subject)],
      ...[role, roleKind, source, from, until, binding],
    ],
  );
  return csv([
    ['team', 'namespace', 'kind', 'name', 'role', 'role_kind', 'source', 'from', 'until', 'binding'],
    ...cells,
  ]);
}
