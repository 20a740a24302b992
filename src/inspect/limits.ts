/** What holds in a team's namespace: its quota, defaults, Pod Security, and its NetworkPolicy in words. */
import type { k8s } from 'cdk8s-plus-28';
import { ISOLATION_NAME, Label, LIMITS_NAME, PolicyName, QUOTA_NAME } from '../api/names.js';
import { nodeAccessMode } from '../api/node-access.js';
import type { ResourceList } from '../api/resource-list.js';
import { LIMIT_RANGE, type Namespace, NETWORK_POLICY, POLICY_BINDING, RESOURCE_QUOTA } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { ignoreForbidden } from '../kube/errors.js';
import type { Labels } from '../manager/team-labels.js';
import { currentUse } from '../team/quota/usage.js';
import { nonEmpty } from '../util/json.js';

export interface Limits {
  hard?: ResourceList;
  used?: ResourceList;
  containerDefaults?: { requests?: ResourceList; limits?: ResourceList };
  podSecurity?: string;
  /** What becomes of a pod that reaches the node, where there is no Pod Security level. */
  nodeAccess?: 'Deny' | 'Warn' | 'Unmarked' | 'NoPolicy';
  network?: { isolation: string; allowFrom: string[]; allowTo: string[]; locked: boolean };
}

type PolicySpec = Partial<{ policyTypes: string[]; ingress: Rule[]; egress: Rule[] }>;

interface Rule {
  from?: k8s.NetworkPolicyPeer[];
  to?: k8s.NetworkPolicyPeer[];
  ports?: { port?: number; protocol?: string }[];
}

export async function limitsIn(client: KubeClient, { metadata: { name, labels } }: Namespace): Promise<Limits> {
  const [quota, limits, policy] = await Promise.all([
    client.get(RESOURCE_QUOTA, QUOTA_NAME, name),
    client.get(LIMIT_RANGE, LIMITS_NAME, name),
    client.get(NETWORK_POLICY, ISOLATION_NAME, name),
  ]);
  const [defaults] = limits?.spec?.limits ?? [];
  const { policyTypes, ingress = [], egress = [] } = (policy?.spec ?? {}) as PolicySpec;
  return {
    hard: quota?.spec?.hard,
    used: quota && currentUse(quota, undefined),
    containerDefaults: nonEmpty({ requests: defaults?.defaultRequest, limits: defaults?.default }),
    podSecurity: labels?.[Label.podSecurity],
    nodeAccess: await nodeAccessUnder(client, labels),
    network: {
      isolation: !policyTypes ? 'None' : policyTypes.includes('Egress') ? 'Full' : 'Ingress',
      allowFrom: ingress.map(describeRule),
      allowTo: egress.map(describeRule),
      locked: labels?.[Label.networkLocked] !== undefined,
    },
  };
}

/** A member may not see whether the policy is installed, and so goes by the mark alone. */
async function nodeAccessUnder(client: KubeClient, labels?: Labels): Promise<Limits['nodeAccess']> {
  const mode = nodeAccessMode(labels);
  if (mode === 'PodSecurity') return undefined;
  const bindings = await client
    .listIfServed(POLICY_BINDING, { fieldSelector: `metadata.name=${PolicyName.nodeAccess}` })
    .catch(ignoreForbidden);
  return bindings?.length === 0 ? 'NoPolicy' : mode;
}

function describeRule({ from, to, ports }: Rule): string {
  const peers = (from ?? to)?.map(describePeer).join(', ') ?? 'anywhere';
  const on = ports?.map(({ port, protocol }) => [protocol, port].filter(Boolean).join(' '));
  return on ? `${peers} on ${on.join(', ')}` : peers;
}

function describePeer({ namespaceSelector, podSelector, ipBlock }: k8s.NetworkPolicyPeer): string {
  if (ipBlock) return ipBlock.cidr + (ipBlock.except ? ` except ${ipBlock.except.join(', ')}` : '');
  const [namespaces, pods] = [namespaceSelector, podSelector].map((selector) => selector && describeSelector(selector));
  const named = namespaces?.match(/^kubernetes\.io\/metadata\.name=([^,]+)$/)?.[1];
  const several = namespaces ? `namespaces with ${namespaces}` : 'every namespace';
  const where = namespaces === undefined ? 'this namespace' : named ? `namespace ${named}` : several;
  return pods ? `pods with ${pods} in ${where}` : where;
}

function describeSelector({ matchLabels = {}, matchExpressions = [] }: k8s.LabelSelector): string {
  return [
    ...Object.entries(matchLabels).map((label) => label.join('=')),
    ...matchExpressions.map(
      ({ key, operator, values }) => `${key} ${operator}${values ? ` (${values.join(' ')})` : ''}`,
    ),
  ].join(',');
}
