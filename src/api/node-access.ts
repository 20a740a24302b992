/**
 * What lets a pod reach its node: the parts of Pod Security's `baseline` that give a way onto the host. The rule is CEL,
 * so that the admission policies, the worker and the commands all go by one text.
 */
import { CRON_JOB, POD, REPLICA_SET } from '../kube/builtin.js';
import type { KubeObject } from '../kube/objects.js';
import { evaluateCel } from './cel.js';
import { Label } from './names.js';

/** The values of `Label.nodeAccess`. */
export const NodeAccess = { deny: 'Deny', warn: 'Warn' } as const;

const BASELINE_CAPABILITIES =
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT';

const HOST_PROCESS = '?securityContext.?windowsOptions.?hostProcess.orValue(false)';
const ADDED_CAPABILITIES = `c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['${BASELINE_CAPABILITIES.replaceAll(' ', "', '")}']))`;

/** CEL for a list that says, in words, how these containers reach the node. */
export function containerFindings(containers: string): string {
  return [
    ['c.?securityContext.?privileged.orValue(false)', "'privileged'"],
    [`c.${HOST_PROCESS}`, "'hostProcess'"],
    ['c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0)', "'hostPort'"],
    [`size(${ADDED_CAPABILITIES}) > 0`, `'capability ' + ${ADDED_CAPABILITIES}.join(' and ')`],
  ]
    .map(([test, words]) => `${containers}.map(c, ${test}, ${words} + ' in container ' + c.name)`)
    .join(' + ');
}

/** The same for a pod's spec. Its ephemeral containers are left out: no new pod has any. */
export function podFindings(spec: string): string {
  return [
    ...['hostNetwork', 'hostPID', 'hostIPC'].map((field) => `(${spec}.?${field}.orValue(false) ? ['${field}'] : [])`),
    `(${spec}.${HOST_PROCESS} ? ['hostProcess'] : [])`,
    `${spec}.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name)`,
    containerFindings(`(${spec}.?initContainers.orValue([]) + ${spec}.containers)`),
  ].join(' + ');
}

/** CEL for the pod spec in an object of one of `WORKLOADS`. */
export function podSpecOf(subject: string, kind: string): string {
  if (kind === POD.kind) return `${subject}.spec`;
  return `${subject}.spec${kind === CRON_JOB.kind ? '.jobTemplate.spec' : ''}.template.spec`;
}

/** How a stored pod, or those of a stored template, reach the node. */
export function nodeAccessOf(object: KubeObject): string[] {
  if (isOldRevision(object)) return [];
  return evaluateCel(podFindings(podSpecOf('object', object.kind)), { object }) as string[];
}

/** A Deployment keeps its history as empty ReplicaSets, and is itself checked by its present template. */
function isOldRevision({ kind, metadata, spec }: KubeObject): boolean {
  const controlled = metadata.ownerReferences?.some((owner) => owner.kind === 'Deployment');
  return kind === REPLICA_SET.kind && controlled === true && (spec as { replicas?: number }).replicas === 0;
}

/** What the policies do in a team's namespace with these labels. Under an `enforce` label Pod Security decides instead. */
export function nodeAccessMode(labels: Record<string, string> = {}): 'PodSecurity' | 'Unmarked' | 'Deny' | 'Warn' {
  if (labels[Label.podSecurity] !== undefined) return 'PodSecurity';
  return Object.values(NodeAccess).find((mark) => mark === labels[Label.nodeAccess]) ?? 'Unmarked';
}

/** A Service with `externalIPs` can take the traffic of others. */
export function hasExternalIPs({ spec }: KubeObject): boolean {
  return Boolean((spec as { externalIPs?: string[] }).externalIPs?.length);
}
