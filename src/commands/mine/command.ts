/** The caller's own teams. Each is checked in its namespace, so the list is never behind a removal. */
import type { Command } from 'commander';
import { namespacesIn } from '../../api/membership.js';
import { Label, MEMBERS_NAMESPACE, QUOTA_NAME } from '../../api/names.js';
import type { ResourceList } from '../../api/resource-list.js';
import { COLUMN_KEYS, ratio } from '../../cli/amounts.js';
import { type ClusterFlags, outputOption, usingCluster, withClusterFlags } from '../../cli/flags.js';
import { formatted, note, print, table } from '../../cli/output.js';
import { NAMESPACE, POD, RESOURCE_QUOTA, ROLE_BINDING } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { ignoreForbidden } from '../../kube/errors.js';
import { groupOf } from '../../kube/kinds.js';
import { ownRules } from '../../kube/reviews.js';
import { recordedLifecycle } from '../../team/namespace/ownership.js';
import { currentUse } from '../../team/quota/usage.js';
import { mapConcurrently } from '../../util/async.js';

const CONCURRENCY = 16;

/** The highest of these whose telling right the caller has. */
const ROLES = [
  { role: 'admin', verb: 'create', kind: ROLE_BINDING },
  { role: 'edit', verb: 'create', kind: POD },
  { role: 'view', verb: 'list', kind: POD },
];

interface Membership {
  team: string;
  namespace: string;
  parent?: string;
  /** `other` for a role that is like none of Kubernetes' own. */
  role: string;
  hard?: ResourceList;
  used?: ResourceList;
  expiresAt?: string;
}

export function addMine(program: Command): void {
  withClusterFlags(program.command('mine'))
    .description('List your teams and namespaces, with your role, their use and their expiry')
    .addOption(outputOption('table', 'json', 'yaml'))
    .action(async (flags: ClusterFlags & { output: string }) => {
      const teams = await usingCluster(flags, async (client) => {
        const names = namespacesIn(await ownRules(client, MEMBERS_NAMESPACE));
        return (await mapConcurrently(names, CONCURRENCY, (name) => membershipIn(client, name))).flat();
      });
      if (flags.output === 'table' && teams.length === 0) note('You are a member of no team.');
      else print(formatted(flags.output, { teams }, present));
    });
}

async function membershipIn(client: KubeClient, name: string): Promise<Membership[]> {
  const [namespace, quota, rules] = await Promise.all([
    client.get(NAMESPACE, name).catch(ignoreForbidden),
    client.get(RESOURCE_QUOTA, QUOTA_NAME, name).catch(ignoreForbidden),
    ownRules(client, name),
  ]);
  const { [Label.team]: team, [Label.parent]: parent } = namespace?.metadata.labels ?? {};
  if (!namespace || !team) return [];
  const has = (list: string[] = [], item: string): boolean => list.includes(item) || list.includes('*');
  const { role = 'other' } =
    ROLES.find(({ verb, kind }) =>
      rules.some(
        ({ verbs, apiGroups, resources, resourceNames }) =>
          has(verbs, verb) && has(apiGroups, groupOf(kind)) && has(resources, kind.plural) && !resourceNames?.length,
      ),
    ) ?? {};
  const [hard, used] = [quota?.spec?.hard, quota && currentUse(quota, undefined)];
  return [{ team, namespace: name, parent, role, hard, used, expiresAt: recordedLifecycle(namespace)?.expiresAt }];
}

function present({ teams }: { teams: Membership[] }): string {
  const rows = teams.map(({ team, namespace, role, used, hard, expiresAt }) => [
    ...[team, namespace, role],
    ...Object.values(COLUMN_KEYS).map((key) => ratio(key, used, hard) ?? '-'),
    expiresAt ?? '-',
  ]);
  return table([['TEAM', 'NAMESPACE', 'ROLE', 'PODS', 'CPU', 'MEMORY', 'EXPIRES'], ...rows]);
}
