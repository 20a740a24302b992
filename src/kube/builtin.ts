/** Kubernetes' own kinds, each with the fields that are read here. */
import { defineKind } from './kinds.js';
import type { KubeObject } from './objects.js';

interface BuiltinCondition {
  type: string;
  status: string;
  reason?: string;
  message?: string;
}

export interface Namespace extends KubeObject {
  status?: { conditions?: BuiltinCondition[] };
}

export interface ResourceQuota extends KubeObject {
  spec?: { hard?: Record<string, string>; scopes?: string[]; scopeSelector?: unknown };
  status?: { hard?: Record<string, string>; used?: Record<string, string> };
}

export interface Subject {
  kind: string;
  name: string;
  namespace?: string;
  apiGroup?: string;
}

export interface RoleBinding extends KubeObject {
  roleRef: { apiGroup: string; kind: string; name: string };
  subjects?: Subject[];
}

export interface Deployment extends KubeObject {
  spec?: {
    replicas?: number;
    strategy?: { rollingUpdate?: { maxSurge?: number | string } };
    template?: { spec?: PodSpec };
  };
  status?: {
    observedGeneration?: number;
    replicas?: number;
    updatedReplicas?: number;
    availableReplicas?: number;
    conditions?: BuiltinCondition[];
  };
}

export interface ContainerState {
  waiting?: { reason?: string; message?: string };
}

interface PodSpec {
  containers?: {
    name?: string;
    image?: string;
    resources?: Partial<Record<'requests' | 'limits', Record<string, string>>>;
  }[];
  securityContext?: { runAsUser?: number };
}

export interface Pod extends KubeObject {
  spec?: PodSpec;
  status?: {
    phase?: string;
    podIP?: string;
    conditions?: BuiltinCondition[];
    containerStatuses?: { state?: ContainerState }[];
  };
}

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
}

export interface Lease extends KubeObject {
  spec?: {
    holderIdentity?: string;
    leaseDurationSeconds?: number;
    acquireTime?: string;
    renewTime?: string;
    leaseTransitions?: number;
  };
}

export interface CustomResourceDefinition extends KubeObject {
  spec: { versions: { name: string; subresources?: { status?: object }; schema?: { openAPIV3Schema?: object } }[] };
}

const RBAC = 'rbac.authorization.k8s.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';

type LimitField = 'default' | 'defaultRequest' | 'min' | 'max' | 'maxLimitRequestRatio';

export interface LimitRange extends KubeObject {
  spec?: { limits?: ({ type: string } & Partial<Record<LimitField, Record<string, string>>>)[] };
}

export interface PolicyRule {
  apiGroups?: string[];
  resources?: string[];
  verbs: string[];
  resourceNames?: string[];
}

interface Role extends KubeObject {
  rules?: PolicyRule[] | null;
}

export const NAMESPACE = defineKind<Namespace>('v1', 'Namespace', 'namespaces');
export const RESOURCE_QUOTA = defineKind<ResourceQuota>('v1', 'ResourceQuota', 'resourcequotas');
export const LIMIT_RANGE = defineKind<LimitRange>('v1', 'LimitRange', 'limitranges');
export const CONFIG_MAP = defineKind<ConfigMap>('v1', 'ConfigMap', 'configmaps');
export const SECRET = defineKind('v1', 'Secret', 'secrets');
export const SERVICE = defineKind('v1', 'Service', 'services');
export const SERVICE_ACCOUNT = defineKind('v1', 'ServiceAccount', 'serviceaccounts');
export const POD = defineKind<Pod>('v1', 'Pod', 'pods');
export const VOLUME_CLAIM = defineKind('v1', 'PersistentVolumeClaim', 'persistentvolumeclaims');
export const REPLICATION_CONTROLLER = defineKind('v1', 'ReplicationController', 'replicationcontrollers');
export const EVENT = defineKind('v1', 'Event', 'events');
export const DEPLOYMENT = defineKind<Deployment>('apps/v1', 'Deployment', 'deployments');
export const REPLICA_SET = defineKind('apps/v1', 'ReplicaSet', 'replicasets');
export const STATEFUL_SET = defineKind('apps/v1', 'StatefulSet', 'statefulsets');
export const DAEMON_SET = defineKind('apps/v1', 'DaemonSet', 'daemonsets');
export const JOB = defineKind('batch/v1', 'Job', 'jobs');
export const CRON_JOB = defineKind('batch/v1', 'CronJob', 'cronjobs');
export const DISRUPTION_BUDGET = defineKind('policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets');
export const NETWORK_POLICY = defineKind('networking.k8s.io/v1', 'NetworkPolicy', 'networkpolicies');
export const LEASE = defineKind<Lease>('coordination.k8s.io/v1', 'Lease', 'leases');
export const ROLE = defineKind<Role>(RBAC, 'Role', 'roles');
export const ROLE_BINDING = defineKind<RoleBinding>(RBAC, 'RoleBinding', 'rolebindings');
export const CLUSTER_ROLE = defineKind(RBAC, 'ClusterRole', 'clusterroles');
export const CLUSTER_ROLE_BINDING = defineKind<RoleBinding>(RBAC, 'ClusterRoleBinding', 'clusterrolebindings');
export const POLICY = defineKind(ADMISSION, 'ValidatingAdmissionPolicy', 'validatingadmissionpolicies');
export const POLICY_BINDING = defineKind(
  ADMISSION,
  'ValidatingAdmissionPolicyBinding',
  'validatingadmissionpolicybindings',
);
export const CRD = defineKind<CustomResourceDefinition>(
  'apiextensions.k8s.io/v1',
  'CustomResourceDefinition',
  'customresourcedefinitions',
);

/** Pods, and the kinds that make them from a template. */
export const WORKLOADS = [
  POD,
  DEPLOYMENT,
  REPLICA_SET,
  STATEFUL_SET,
  DAEMON_SET,
  JOB,
  CRON_JOB,
  REPLICATION_CONTROLLER,
];
