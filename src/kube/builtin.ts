/** Kubernetes' own kinds, with the library's types. */
import type * as k8s from '@kubernetes/client-node/dist/gen/models/all.js';
import { defineKind } from './kinds.js';
import type { KubeObject } from './objects.js';

/** The library's type as it comes over the wire, where a time is text. */
type Wire<T> = T extends Date ? string : T extends object ? { [K in keyof T]: Wire<T[K]> } : T;
/** Of pods and Deployments the cache holds only some fields. */
type Pruned<T> = T extends Date ? T : T extends (infer Item)[] ? Pruned<Item>[] : { [K in keyof T]?: Pruned<T[K]> };
type Model<T> = KubeObject & Wire<Omit<T, 'apiVersion' | 'kind' | 'metadata'>>;

export type Namespace = Model<k8s.V1Namespace>;
export type ResourceQuota = Model<k8s.V1ResourceQuota>;
export type Subject = k8s.RbacV1Subject;
export type RoleBinding = Model<k8s.V1RoleBinding>;
export type Deployment = Model<Pruned<k8s.V1Deployment>>;
export type ContainerState = Wire<Pruned<k8s.V1ContainerState>>;
export type Pod = Model<Pruned<k8s.V1Pod>>;
export type ConfigMap = Model<k8s.V1ConfigMap>;
export type Lease = Model<k8s.V1Lease>;
export type PolicyRule = k8s.V1PolicyRule;

// The library's types of these three rename fields, or leave out a null that the server sends.
export interface CustomResourceDefinition extends KubeObject {
  spec: {
    versions: {
      name: string;
      storage?: boolean;
      subresources?: { status?: object };
      schema?: { openAPIV3Schema?: object };
    }[];
  };
  status?: { storedVersions?: string[] };
}

type LimitField = 'default' | 'defaultRequest' | 'min' | 'max' | 'maxLimitRequestRatio';

export interface LimitRange extends KubeObject {
  spec?: { limits?: ({ type: string } & Partial<Record<LimitField, Record<string, string>>>)[] };
}

export interface Role extends KubeObject {
  rules?: PolicyRule[] | null;
}

const RBAC = 'rbac.authorization.k8s.io/v1';
const ADMISSION = 'admissionregistration.k8s.io/v1';

export const NAMESPACE = defineKind<Namespace>('v1', 'Namespace');
export const RESOURCE_QUOTA = defineKind<ResourceQuota>('v1', 'ResourceQuota');
export const LIMIT_RANGE = defineKind<LimitRange>('v1', 'LimitRange');
export const CONFIG_MAP = defineKind<ConfigMap>('v1', 'ConfigMap');
export const SECRET = defineKind('v1', 'Secret');
export const SERVICE = defineKind('v1', 'Service');
export const SERVICE_ACCOUNT = defineKind('v1', 'ServiceAccount');
export const POD = defineKind<Pod>('v1', 'Pod');
export const VOLUME_CLAIM = defineKind('v1', 'PersistentVolumeClaim');
export const REPLICATION_CONTROLLER = defineKind('v1', 'ReplicationController');
export const EVENT = defineKind('v1', 'Event');
export const DEPLOYMENT = defineKind<Deployment>('apps/v1', 'Deployment');
export const REPLICA_SET = defineKind('apps/v1', 'ReplicaSet');
export const STATEFUL_SET = defineKind('apps/v1', 'StatefulSet');
export const DAEMON_SET = defineKind('apps/v1', 'DaemonSet');
export const JOB = defineKind('batch/v1', 'Job');
export const CRON_JOB = defineKind('batch/v1', 'CronJob');
export const DISRUPTION_BUDGET = defineKind('policy/v1', 'PodDisruptionBudget');
export const NETWORK_POLICY = defineKind('networking.k8s.io/v1', 'NetworkPolicy');
export const INGRESS = defineKind('networking.k8s.io/v1', 'Ingress');
export const INGRESS_CLASS = defineKind('networking.k8s.io/v1', 'IngressClass');
export const STORAGE_CLASS = defineKind('storage.k8s.io/v1', 'StorageClass');
export const PRIORITY_CLASS = defineKind('scheduling.k8s.io/v1', 'PriorityClass');
export const LEASE = defineKind<Lease>('coordination.k8s.io/v1', 'Lease');
export const FLOW_SCHEMA = defineKind('flowcontrol.apiserver.k8s.io/v1', 'FlowSchema');
export const ROLE = defineKind<Role>(RBAC, 'Role');
export const ROLE_BINDING = defineKind<RoleBinding>(RBAC, 'RoleBinding');
export const CLUSTER_ROLE = defineKind(RBAC, 'ClusterRole');
export const CLUSTER_ROLE_BINDING = defineKind<RoleBinding>(RBAC, 'ClusterRoleBinding');
export const POLICY = defineKind(ADMISSION, 'ValidatingAdmissionPolicy');
export const POLICY_BINDING = defineKind(ADMISSION, 'ValidatingAdmissionPolicyBinding');
export const CRD = defineKind<CustomResourceDefinition>('apiextensions.k8s.io/v1', 'CustomResourceDefinition');

/** The kinds whose controllers create pods themselves. */
export const POD_CONTROLLERS = [REPLICA_SET, STATEFUL_SET, DAEMON_SET, JOB, REPLICATION_CONTROLLER];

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
