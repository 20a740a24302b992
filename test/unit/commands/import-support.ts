import { DEFAULT_SCHEMA_OPTIONS } from '../../../src/api/installation.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { validatorFor } from '../../../src/api/validate.js';
import { describeNamespace } from '../../../src/commands/import/describe.js';
import { core } from '../../support/objects.js';

const validate = validatorFor(TEAMSPACE, DEFAULT_SCHEMA_OPTIONS);

export const namespace = (name: string, metadata?: object) => core('Namespace', name, { uid: name, ...metadata });

/** The namespace with these objects in it, as a TeamSpace of the same name. */
export function described(namespace, objects, options = DEFAULT_SCHEMA_OPTIONS) {
  const { name } = namespace.metadata;
  const of = (kind: string) =>
    objects
      .filter((object) => object.kind === kind)
      .map((object) => ({ ...object, metadata: { ...object.metadata, namespace: name } }));
  const contents = {
    namespace,
    quotas: of('ResourceQuota'),
    limitRanges: of('LimitRange'),
    bindings: of('RoleBinding'),
    roles: of('Role'),
    networkPolicies: of('NetworkPolicy'),
    serviceAccounts: of('ServiceAccount'),
    pods: of('Pod'),
    services: of('Service'),
  };
  return describeNamespace(name, contents, options, validate);
}
