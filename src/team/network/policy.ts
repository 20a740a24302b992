/** The NetworkPolicy that isolates a team's namespace. */
import { Label } from '../../api/names.js';
import { type Peer, peerErrors } from '../../api/peer.js';
import type { FieldError } from '../../api/validate.js';
import type { KubeObject } from '../../kube/objects.js';
import { withoutEmpty } from '../model/defaults.js';
import type { EffectiveSpec } from '../model/spec.js';

const OWN_NAMESPACE = [{ podSelector: {} }];
const DNS = dnsIn('kube-system', 53);
/** A policy sees the pod's port, not the Service's 53. */
const OPENSHIFT_DNS = dnsIn('openshift-dns', 5353);
/** OpenShift puts it on every namespace, and admits no pod before it has. */
const OPENSHIFT_UID_RANGE = 'openshift.io/sa.scc.uid-range';

function dnsIn(namespace: string, port: number): Peer[] {
  return (['UDP', 'TCP'] as const).map((protocol) => ({ namespace, ports: [port], protocol }));
}

export function isOnOpenShift(namespace: KubeObject | undefined): boolean {
  return namespace?.metadata.annotations?.[OPENSHIFT_UID_RANGE] !== undefined;
}

/** The NetworkPolicy's spec, spelt as the API server stores it, or `undefined` for no isolation. */
export function isolationSpec(network: EffectiveSpec['network'] = {}, openShift = false): object | undefined {
  const { isolation = 'None', allowFrom = [], allowTo = [] } = network;
  if (isolation === 'None') return undefined;
  const rules = (direction: 'from' | 'to', peers: Peer[]): object[] => [
    { [direction]: OWN_NAMESPACE },
    ...peers.map((peer) => ({ [direction]: [withoutEmpty(selectorOf(peer))], ports: portsOf(peer) })),
  ];
  const ingress = rules('from', allowFrom);
  if (isolation === 'Ingress') return { podSelector: {}, policyTypes: ['Ingress'], ingress };
  const egress = rules('to', [...DNS, ...(openShift ? OPENSHIFT_DNS : []), ...allowTo]);
  return { podSelector: {}, policyTypes: ['Ingress', 'Egress'], ingress, egress };
}

function selectorOf({ namespace, namespaceSelector, podSelector, cidr, except }: Peer): object {
  if (cidr) return { ipBlock: { cidr, except } };
  const selector = namespace ? { matchLabels: { [Label.namespaceName]: namespace } } : namespaceSelector;
  return { namespaceSelector: selector, podSelector };
}

function portsOf({ ports, protocol }: Peer): object[] | undefined {
  return ports?.map((port) => ({ port, protocol: protocol ?? 'TCP' })) ?? (protocol && [{ protocol }]);
}

export function networkErrors({ network }: EffectiveSpec): FieldError[] {
  return (['allowFrom', 'allowTo'] as const).flatMap(
    (field) => network?.[field]?.flatMap((peer, index) => peerErrors(peer, ['spec', 'network', field, index])) ?? [],
  );
}
