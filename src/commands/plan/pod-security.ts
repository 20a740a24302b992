/**
 * Which running pods a tighter Pod Security level would refuse once they are made again. The API server tells that only in
 * answer to a write, which a plan has no right to make. This follows the latest version of the standards.
 */
import { Label } from '../../api/names.js';
import { POD_SECURITY_LEVELS } from '../../api/settings.js';
import { stillCounts } from '../../controllers/webapp/rollout.js';
import { POD } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain } from '../../kube/errors.js';
import { attempt, ifPresent } from '../../kube/read.js';
import { some } from '../verify/check.js';

interface Context {
  privileged?: boolean;
  allowPrivilegeEscalation?: boolean;
  runAsNonRoot?: boolean;
  runAsUser?: number;
  procMount?: string;
  capabilities?: { add?: string[]; drop?: string[] };
  seccompProfile?: { type?: string };
  appArmorProfile?: { type?: string };
  seLinuxOptions?: { type?: string; user?: string; role?: string };
  windowsOptions?: { hostProcess?: boolean };
  sysctls?: { name: string }[];
}

interface Container {
  securityContext?: Context;
  ports?: { hostPort?: number }[];
}

interface PodSpec extends Partial<Record<'containers' | 'initContainers' | 'ephemeralContainers', Container[]>> {
  securityContext?: Context;
  hostNetwork?: boolean;
  hostPID?: boolean;
  hostIPC?: boolean;
  os?: { name?: string };
  volumes?: object[];
}

const CAPABILITIES =
  /^(AUDIT_WRITE|CHOWN|DAC_OVERRIDE|FOWNER|FSETID|KILL|MKNOD|NET_BIND_SERVICE|SETFCAP|SETGID|SETPCAP|SETUID|SYS_CHROOT)$/;
const SYSCTLS =
  /^(kernel\.shm_rmid_forced|net\.ipv4\.(ip_local_(port_range|reserved_ports)|ip_unprivileged_port_start|ping_group_range|tcp_(syncookies|fin_timeout|[rw]mem|keepalive_(time|intvl|probes))))$/;
const SELINUX_TYPES = /^(container(_init|_kvm|_engine)?_t)?$/;
const VOLUME_FIELDS =
  /^(name|configMap|csi|downwardAPI|emptyDir|ephemeral|image|persistentVolumeClaim|projected|secret)$/;

/** The fields for which the level refuses the pod. */
export function violations(spec: PodSpec, level: string): string[] {
  const containers = [spec.containers, spec.initContainers, spec.ephemeralContainers].flatMap((list) => list ?? []);
  const [pod, own] = [spec.securityContext ?? {}, containers.map(({ securityContext = {} }) => securityContext)];
  const anywhere = (test: (context: Context) => unknown): boolean => [pod, ...own].some(test);
  const added = own.flatMap(({ capabilities }) => capabilities?.add ?? []);
  const volumeFields = spec.volumes?.flatMap(Object.keys) ?? [];
  const baseline = {
    'host namespaces': spec.hostNetwork || spec.hostPID || spec.hostIPC,
    hostPath: volumeFields.includes('hostPath'),
    hostPort: containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort)),
    hostProcess: anywhere(({ windowsOptions }) => windowsOptions?.hostProcess),
    privileged: anywhere(({ privileged }) => privileged),
    'capabilities.add': added.some((name) => !CAPABILITIES.test(name)),
    procMount: anywhere(({ procMount = 'Default' }) => procMount !== 'Default'),
    sysctls: pod.sysctls?.some(({ name }) => !SYSCTLS.test(name)),
    seccompProfile: anywhere(({ seccompProfile }) => seccompProfile?.type === 'Unconfined'),
    appArmorProfile: anywhere(({ appArmorProfile }) => appArmorProfile?.type === 'Unconfined'),
    seLinuxOptions: anywhere(
      ({ seLinuxOptions: { type = '', user, role } = {} }) => user || role || !SELINUX_TYPES.test(type),
    ),
  };
  const linux = spec.os?.name !== 'windows';
  const restricted = {
    volumes: volumeFields.some((field) => !VOLUME_FIELDS.test(field)),
    runAsUser: anywhere(({ runAsUser }) => runAsUser === 0),
    runAsNonRoot: pod.runAsNonRoot === false || own.some(({ runAsNonRoot = pod.runAsNonRoot }) => !runAsNonRoot),
    allowPrivilegeEscalation: linux && own.some((context) => context.allowPrivilegeEscalation !== false),
    seccompProfile: linux && own.some(({ seccompProfile = pod.seccompProfile }) => !seccompProfile),
    'capabilities.add': linux && added.some((name) => name !== 'NET_BIND_SERVICE'),
    'capabilities.drop': linux && own.some(({ capabilities }) => !capabilities?.drop?.includes('ALL')),
  };
  const checks = { baseline: [baseline], restricted: [baseline, restricted] }[level] ?? [];
  return [
    ...new Set(checks.flatMap((list) => Object.entries(list).flatMap(([field, broken]) => (broken ? [field] : [])))),
  ];
}

/** A WebApp's pods are left out, since the worker fits them to the level. */
export async function podSecurityWarnings(
  client: KubeClient,
  namespace: string,
  before = 'privileged',
  after = 'privileged',
): Promise<string[]> {
  const levels: readonly string[] = POD_SECURITY_LEVELS;
  if (levels.indexOf(after) <= levels.indexOf(before)) return [];
  const read = await attempt(
    client.snapshot(POD, { namespace, labelSelector: `!${Label.webApp}` }, (pod) => {
      const fields = stillCounts(pod) ? violations(pod.spec as PodSpec, after) : [];
      return fields.length > 0 ? { name: pod.metadata.name, fields } : undefined;
    }),
  );
  if (read.state === 'unknown')
    return [`Pod Security ${after} may refuse pods, which could not be read: ${explain(read.error)}`];
  const refused = ifPresent(read)?.items ?? [];
  const [names, fields] = [refused.map(({ name }) => name), new Set(refused.flatMap((pod) => pod.fields))];
  const effect = 'They keep running, and cannot be replaced';
  return refused.length > 0
    ? [`Pod Security ${after} refuses pods ${some(names)}, for ${[...fields].join(', ')}. ${effect}.`]
    : [];
}
