import { ApiObject, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import type { InstallProps } from '../../src/api/installation.js';
import { NEVER_PRUNED } from '../../src/api/tracking.js';
import { POLICY, POLICY_BINDING } from '../../src/kube/builtin.js';
import { INSTALLATION_LABELS, resolveOptions } from '../options.js';
import { confinement } from './confinement.js';
import { DELETION_POLICIES } from './deletion.js';
import { guardRails } from './guard-rails.js';
import { NODE_ACCESS_POLICIES } from './node-access.js';
import { REQUEST_POLICIES } from './requests.js';
import { RULE_POLICIES } from './rules.js';
import { SLEEP_POLICIES } from './sleep.js';

/** ValidatingAdmissionPolicies run inside the API server, so they hold while the worker is down. They need Kubernetes 1.30. */
export class PoliciesChart extends Chart {
  constructor(scope: Construct, id: string, props?: InstallProps) {
    super(scope, id, { labels: INSTALLATION_LABELS });
    const options = resolveOptions(props);
    for (const policy of [
      ...DELETION_POLICIES,
      ...guardRails(options),
      ...NODE_ACCESS_POLICIES,
      ...RULE_POLICIES,
      ...REQUEST_POLICIES,
      ...SLEEP_POLICIES,
      ...confinement(options),
    ]) {
      const { name, rules, except, namespaceSelector = {}, objectSelector = {}, when, variables, validations } = policy;
      const { params, warns } = policy;
      const bindings = policy.bindings ?? { '': { validationActions: [warns ? 'Warn' : 'Deny'] } };
      const metadata = { name, annotations: NEVER_PRUNED };
      new ApiObject(this, name, {
        apiVersion: POLICY.apiVersion,
        kind: POLICY.kind,
        metadata,
        spec: {
          failurePolicy: params ? 'Ignore' : 'Fail',
          paramKind: params && { apiVersion: params.apiVersion, kind: params.kind },
          // The defaults are spelt out, or each `kubectl apply` would see a change.
          matchConstraints: {
            matchPolicy: 'Equivalent',
            namespaceSelector,
            objectSelector,
            resourceRules: rules.map(inAnyScope),
            excludeResourceRules: except?.map(inAnyScope),
          },
          matchConditions: named(when),
          variables: named(variables),
          validations: validations.map((validation) => ({ ...validation, reason: 'Forbidden' })),
        },
      });
      for (const [suffix, { validationActions, namespaceSelector }] of Object.entries(bindings))
        new ApiObject(this, `${name}${suffix}-binding`, {
          apiVersion: POLICY_BINDING.apiVersion,
          kind: POLICY_BINDING.kind,
          metadata: { ...metadata, name: name + suffix },
          spec: {
            policyName: name,
            validationActions,
            matchResources: namespaceSelector && { matchPolicy: 'Equivalent', namespaceSelector, objectSelector: {} },
            paramRef: params && { selector: {}, parameterNotFoundAction: 'Allow' },
          },
        });
    }
  }
}

function inAnyScope(rule: object): object {
  return { ...rule, scope: '*' };
}

function named(expressions: Record<string, string> | undefined): object[] | undefined {
  return expressions && Object.entries(expressions).map(([name, expression]) => ({ name, expression }));
}
