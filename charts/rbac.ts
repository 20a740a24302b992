import { ApiObject, Chart } from 'cdk8s';
import { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import type { InstallProps } from '../src/api/installation.js';
import {
  COPIES_NAME,
  Label,
  MEMBERS_NAMESPACE,
  ON_CALL_NAME,
  REQUESTER_NAME,
  SHARED_NAMESPACE,
  SYSTEM_NAMESPACE,
  WORKER_NAME,
} from '../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../src/api/teamspace-claim.js';
import { TEAMSPACE_REQUEST } from '../src/api/teamspace-request.js';
import { NEVER_PRUNED } from '../src/api/tracking.js';
import { WEBAPP } from '../src/api/webapp.js';
import { CLUSTER_ROLE, FLOW_SCHEMA, LEASE } from '../src/kube/builtin.js';
import { groupOf, type Kind } from '../src/kube/kinds.js';
import { INSTALLATION_LABELS, resolveOptions } from './options.js';
import {
  clusterPermissions,
  COPY_PERMISSIONS,
  MEMBERSHIP_PERMISSIONS,
  NAMESPACE_PERMISSIONS,
  ON_CALL_PERMISSIONS,
  type Permission,
  permit,
  READ,
  REQUESTER_PERMISSIONS,
  SOURCE_PERMISSIONS,
} from './permissions.js';

/** The worker's namespace, account, rights and priority, and the roles that let teams use WebApps and claims. */
export class RbacChart extends Chart {
  constructor(scope: Construct, id: string, props?: InstallProps) {
    super(scope, id, { labels: INSTALLATION_LABELS });
    const options = resolveOptions(props);
    const { namespace } = options;
    const name = WORKER_NAME;
    const apiGroup = groupOf(CLUSTER_ROLE);
    const subjects = [{ kind: 'ServiceAccount', name, namespace }];

    // A namespace of the user's choosing may hold other pods, which a Pod Security level could lock out.
    const labels = namespace === SYSTEM_NAMESPACE ? { [Label.podSecurity]: 'restricted' } : undefined;
    new k8s.KubeNamespace(this, 'namespace', { metadata: { name: namespace, labels, annotations: NEVER_PRUNED } });
    new k8s.KubeServiceAccount(this, 'account', { metadata: { name, namespace } });
    new k8s.KubeClusterRole(this, 'cluster-role', { metadata: { name }, rules: clusterPermissions(options) });
    new k8s.KubeClusterRoleBinding(this, 'cluster-binding', {
      metadata: { name },
      roleRef: { apiGroup, kind: 'ClusterRole', name },
      subjects,
    });
    const grant = (prefix: string, where: string, rules: Permission[]): void => {
      const metadata = { name, namespace: where };
      new k8s.KubeRole(this, `${prefix}role`, { metadata, rules });
      new k8s.KubeRoleBinding(this, `${prefix}binding`, {
        metadata,
        roleRef: { apiGroup, kind: 'Role', name },
        subjects,
      });
    };
    grant('', namespace, NAMESPACE_PERMISSIONS);
    this.prioritizeLease(namespace);
    new k8s.KubeNamespace(this, 'members-namespace', {
      metadata: { name: MEMBERS_NAMESPACE, annotations: NEVER_PRUNED },
    });
    grant('members-', MEMBERS_NAMESPACE, MEMBERSHIP_PERMISSIONS);
    if (options.copySecrets) {
      new k8s.KubeNamespace(this, 'shared-namespace', {
        metadata: { name: SHARED_NAMESPACE, annotations: NEVER_PRUNED },
      });
      grant('shared-', SHARED_NAMESPACE, SOURCE_PERMISSIONS);
    }
    // Always, so that copies can be removed after the option has gone. Nothing in the installation binds it.
    new k8s.KubeClusterRole(this, 'copies', { metadata: { name: COPIES_NAME }, rules: COPY_PERMISSIONS });
    new k8s.KubeClusterRole(this, 'on-call', { metadata: { name: ON_CALL_NAME }, rules: ON_CALL_PERMISSIONS });
    this.aggregated(REQUESTER_NAME, 'edit', REQUESTER_PERMISSIONS);
    this.aggregated(`${name}-request-view`, 'view', [permit(TEAMSPACE_REQUEST, READ)]);
    if (options.webapps) this.aggregate('webapp', WEBAPP, ['scale']);
    if (options.claims) this.aggregate('claim', TEAMSPACE_CLAIM);
  }

  /**
   * A busy API server queues all of an account's requests together, so the Lease would lapse behind the worker's own
   * work. Kubernetes' controllers have this priority level for the same reason.
   */
  private prioritizeLease(namespace: string): void {
    const subjects = [{ kind: 'ServiceAccount', serviceAccount: { name: WORKER_NAME, namespace } }];
    const resourceRules = [{ ...permit(LEASE, ['get', 'create', 'update']), namespaces: [namespace] }];
    // cdk8s-plus-28 has only the beta versions of this kind.
    new ApiObject(this, 'leader-election', {
      apiVersion: FLOW_SCHEMA.apiVersion,
      kind: FLOW_SCHEMA.kind,
      metadata: { name: `${WORKER_NAME}-leader-election` },
      spec: {
        priorityLevelConfiguration: { name: 'leader-election' },
        matchingPrecedence: 200,
        distinguisherMethod: { type: 'ByUser' },
        rules: [{ subjects, resourceRules }],
      },
    });
  }

  /** Lets viewers read the kind, and editors manage it. Kubernetes folds `view` into `edit`, and `edit` into `admin`. */
  private aggregate(word: string, kind: Kind, writable: string[] = []): void {
    const roles = {
      view: [
        permit(kind, READ),
        ...[...writable, 'status'].map((subresource) => permit(kind, ['get'], { subresource })),
      ],
      edit: [
        permit(kind, ['create', 'update', 'patch', 'delete', 'deletecollection']),
        ...writable.map((subresource) => permit(kind, ['update', 'patch'], { subresource })),
      ],
    };
    for (const [role, rules] of Object.entries(roles)) this.aggregated(`${WORKER_NAME}-${word}-${role}`, role, rules);
  }

  private aggregated(name: string, into: string, rules: Permission[]): void {
    const labels = { [`${groupOf(CLUSTER_ROLE)}/aggregate-to-${into}`]: 'true' };
    new k8s.KubeClusterRole(this, name, { metadata: { name, labels }, rules });
  }
}
