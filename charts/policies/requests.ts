/** Makes the names in requests, approvals and denials those of the callers. */
import { GROUP, PolicyName } from '../../src/api/names.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { all, any, on, onSubresource, type Policy, unchanged } from './policy.js';

/** As a restore or a GitOps tool does. They can give any right anyway. */
export const MAY_WRITE_TEAMS = any(
  ...['create', 'patch'].map(
    (verb) => `authorizer.group('${GROUP}').resource('${TEAMSPACE.plural}').check('${verb}').allowed()`,
  ),
);
const CALLER = 'request.userInfo.username';

export const REQUEST_POLICIES: Policy[] = [
  {
    name: PolicyName.callers,
    rules: [on(TEAMSPACE_REQUEST, ['CREATE']), on(TEAMSPACE_GRANT, ['CREATE'])],
    variables: { field: `request.kind.kind == '${TEAMSPACE_REQUEST.kind}' ? 'requester' : 'grantedBy'` },
    validations: [
      {
        expression: any(
          `object.spec.?requester.orValue(object.spec.?grantedBy.orValue(${CALLER})) == ${CALLER}`,
          MAY_WRITE_TEAMS,
        ),
        message: 'Write your own name, as "kubectl auth whoami" shows it',
        messageExpression: `'spec.' + variables.field + ' has to be your own name, which is ' + ${CALLER}`,
      },
    ],
  },
  {
    name: PolicyName.requestStatus,
    rules: [onSubresource(TEAMSPACE_REQUEST, ['UPDATE'], 'status')],
    variables: {
      onlyDenies: all(
        `object.?status.?denial.?by.orValue('') == ${CALLER}`,
        ...['approval', 'denial', 'finishedAt'].map((field) => `!oldObject.?status.?${field}.hasValue()`),
        ...['approval', 'finishedAt', 'conditions', 'observedGeneration'].map((field) => unchanged(`status.?${field}`)),
        `authorizer.group('${GROUP}').resource('${TEAMSPACE_GRANT.plural}').check('create').allowed()`,
      ),
    },
    validations: [
      {
        expression: any(MAY_WRITE_TEAMS, 'variables.onlyDenies'),
        message:
          'Only the worker writes the status of a request. Whoever may make grants can deny one that is pending, in their own name',
      },
    ],
  },
];
