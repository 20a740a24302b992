/**
 * Keeps a team's pods off the node, and its Services off others' addresses. Only what is new is checked, and nobody is exempt:
 * pods are made by controllers, whoever wrote the template. Each test is a match condition, the cheapest way to admit.
 */
import { Label, PolicyName } from '../../src/api/names.js';
import { containerFindings, NodeAccess, podFindings, podSpecOf } from '../../src/api/node-access.js';
import { CRON_JOB, DEPLOYMENT, POD, SERVICE, WORKLOADS } from '../../src/kube/builtin.js';
import { OUTSIDE_RANGES } from '../../src/team/rules/checks.js';
import { findingVariables, markVariables, OBJECTS } from '../../src/team/rules/scopes.js';
import { label, on, onSubresource, type Policy } from './policy.js';
import { reported } from './rules.js';

const IS_TEAMS = { key: Label.team, operator: 'Exists' };
const NOT_ENFORCED = { key: Label.podSecurity, operator: 'DoesNotExist' };
const WAY_OUT = 'To allow that, ask for podSecurity: privileged on the TeamSpace';

const NEW_EPHEMERAL =
  'object.spec.?ephemeralContainers.orValue([]).filter(e, !oldObject.spec.?ephemeralContainers.orValue([]).exists(o, o.name == e.name))';
const NEW_IN_POD = `(oldObject == null ? ${podFindings('object.spec')} : [${NEW_EPHEMERAL}].map(added, ${containerFindings('added')})[0])`;

const templateOf = (subject: string): string =>
  `(request.kind.kind == '${CRON_JOB.kind}' ? ${podSpecOf(subject, CRON_JOB.kind)} : ${podSpecOf(subject, DEPLOYMENT.kind)})`;
const IN_TEMPLATE = `[${templateOf('object')}].map(pod, ${podFindings('pod')})[0]`;

/** The server falls back on `message` where the other would be too long. */
function objection(verb: string, what: string, findings: string): Policy['validations'] {
  const team = label('namespaceObject', Label.team);
  return [
    {
      expression: 'false',
      message: `This team ${verb} ${what}. ${WAY_OUT}`,
      messageExpression: `'TeamSpace ' + ${team} + ' ${verb} ${what}: ' + ${findings}.join(', ') + '. ${WAY_OUT}'`,
    },
  ];
}

function pods(name: string, marked: 'In' | 'NotIn', verb: string): Policy {
  const mark = { key: Label.nodeAccess, operator: marked, values: [NodeAccess.deny] };
  return {
    name,
    rules: [on(POD, ['CREATE']), onSubresource(POD, ['UPDATE'], 'ephemeralcontainers')],
    namespaceSelector: { matchExpressions: [IS_TEAMS, NOT_ENFORCED, mark] },
    when: { 'reaches-the-node': `size(${NEW_IN_POD}) > 0` },
    validations: objection(verb, 'pods that reach the node', NEW_IN_POD),
  };
}

const TEMPLATES: Policy = {
  name: `${PolicyName.nodeAccess}-templates`,
  warns: true,
  rules: WORKLOADS.filter((kind) => kind !== POD).map((kind) => on(kind, ['CREATE', 'UPDATE'])),
  namespaceSelector: { matchExpressions: [IS_TEAMS, NOT_ENFORCED] },
  when: {
    'reaches-the-node': `size(${IN_TEMPLATE}) > 0 && (oldObject == null || ${templateOf('object')} != ${templateOf('oldObject')})`,
  },
  validations: objection('is not meant to have', 'pods that reach the node', IN_TEMPLATE),
};

const NEW_ADDRESSES =
  'object.spec.?externalIPs.orValue([]).filter(a, oldObject == null || !(a in oldObject.spec.?externalIPs.orValue([])))';

const ADDRESSES = { ...OBJECTS, checks: [OUTSIDE_RANGES] };
const ADDRESS_WAY_OUT =
  'To allow that, ask for the range in rules.externalIPs, or for podSecurity: privileged on the TeamSpace';

const EXTERNAL_IPS: Policy = {
  name: PolicyName.externalIPs,
  rules: [on(SERVICE, ['CREATE', 'UPDATE'])],
  namespaceSelector: {
    matchExpressions: [IS_TEAMS, { key: Label.podSecurity, operator: 'NotIn', values: ['privileged'] }],
  },
  when: { 'adds-an-address': `size(${NEW_ADDRESSES}) > 0` },
  // It refuses under `mode: Warn` too, or trying out rules would open this up.
  variables: { ...markVariables(ADDRESSES), ...findingVariables(ADDRESSES) },
  validations: [
    {
      expression: 'size(variables.found[0]) == 0',
      message: `This team may not add such externalIPs, which can take the traffic of others. ${ADDRESS_WAY_OUT}`,
      messageExpression: `'TeamSpace ' + ${label('namespaceObject', Label.team)} + ' may not add externalIPs, which can take the traffic of others: ' + ${reported(OUTSIDE_RANGES, 0)} + '. ${ADDRESS_WAY_OUT}'`,
    },
  ],
};

export const NODE_ACCESS_POLICIES: Policy[] = [
  pods(PolicyName.nodeAccess, 'In', 'may not have'),
  { ...pods(`${PolicyName.nodeAccess}-warning`, 'NotIn', 'is not meant to have'), warns: true },
  TEMPLATES,
  EXTERNAL_IPS,
];
