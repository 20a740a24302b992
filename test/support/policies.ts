import { randomBytes } from 'node:crypto';
import type { LocalCluster } from '../../src/devcluster/local-cluster.js';
import { defineKind, pathOf } from '../../src/kube/kinds.js';
import { eventually } from './wait.js';

const ADMISSION = 'admissionregistration.k8s.io/v1';
const POLICY = defineKind(ADMISSION, 'ValidatingAdmissionPolicy', 'validatingadmissionpolicies');
const BINDING = defineKind(ADMISSION, 'ValidatingAdmissionPolicyBinding', 'validatingadmissionpolicybindings');
const PROBE = defineKind('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses');

/** The API server loads all policies together, once a second. So when a new one is in force, every earlier change is. */
export async function policiesLoaded({ admin, hasPolicies }: LocalCluster) {
  if (!hasPolicies) return;
  const name = `probe-${randomBytes(4).toString('hex')}`;
  const named = ({ apiVersion, kind }, body) => ({ apiVersion, kind, metadata: { name }, ...body });
  const resourceRules = [
    { apiGroups: ['*'], apiVersions: ['*'], resources: [PROBE.plural], resourceNames: [name], operations: ['CREATE'] },
  ];
  const spec = { matchConstraints: { resourceRules }, validations: [{ expression: 'false' }] };
  await admin.create(POLICY, named(POLICY, { spec }));
  await admin.create(BINDING, named(BINDING, { spec: { policyName: name, validationActions: ['Deny'] } }));
  await eventually(() =>
    admin.text({ method: 'POST', path: `${pathOf(PROBE)}?dryRun=All`, body: named(PROBE, { value: 0 }) }).then(
      () => Promise.reject(new Error('the API server has not loaded its policies again')),
      (error) => error.message.includes('ValidatingAdmissionPolicy') || Promise.reject(error),
    ),
  );
  for (const kind of [BINDING, POLICY]) await admin.delete(kind, { name });
}
