/**
 * Enforces every team's rules from the marks on its namespace. Only what is new or changed is checked, and nobody is exempt.
 * A refusal is a 403, since Flux's `force` would answer a 422 by deleting the object.
 */
import { Label, PolicyName } from '../../src/api/names.js';
import { POD } from '../../src/kube/builtin.js';
import { defineKind } from '../../src/kube/kinds.js';
import type { Check } from '../../src/team/rules/checks.js';
import {
  askedBy,
  findingVariables,
  markVariables,
  MODE,
  OBJECTS,
  PODS,
  type Scope,
  templateOf,
  TEMPLATES,
} from '../../src/team/rules/scopes.js';
import { any, label, labelled, on, onSubresource, type Policy, unchanged } from './policy.js';

/** The server drops a message that has a line break, or is longer than 5 KiB. */
const cut = (text: string, most: number): string =>
  `[${text}].map(text, text.find('^.{0,${most}}') + (size(text) > ${most} ? ' ...' : ''))[0]`;

/** The fields and values that break the check with this index, and what its rule asks. */
export function reported(check: Check, index: number): string {
  const found = cut(`variables.found[${index}].join(', ')`, 240);
  return `${found} + ' (rules.${check.rule} ' + ${cut(askedBy(check), 400)} + ')'`;
}

function policy(name: string, scope: Scope, subject: string, effect = "''"): Policy {
  const optional = scope.optional?.map(({ group, kind, plural }) => defineKind(`${group}/*`, kind, plural)) ?? [];
  const parts = scope.checks.map((check, i) => `size(variables.found[${i}]) == 0 ? '' : ${reported(check, i)}`);
  return {
    name,
    rules: [...scope.kinds, ...optional].map((kind) => on(kind, ['CREATE', 'UPDATE'])),
    namespaceSelector: labelled(Label.rules),
    variables: { ...markVariables(scope), ...findingVariables(scope) },
    validations: [
      {
        expression: 'variables.found.all(findings, size(findings) == 0)',
        message: `${subject} the rules of this team. "teamspace describe" shows them`,
        messageExpression: `'${subject} the rules of TeamSpace ' + ${label('namespaceObject', Label.team)} + ${effect} + ': ' + [${parts.join(', ')}].filter(part, part != '').join('; ')`,
      },
    ],
  };
}

const WARNS = ['Warn', 'Audit'];
const inMode = (operator: 'In' | 'NotIn'): object => ({
  matchExpressions: [{ key: Label.rules, operator, values: ['Warn'] }],
});
const BY_MODE: Policy['bindings'] = {
  '': { validationActions: ['Deny'], namespaceSelector: inMode('NotIn') },
  '-warning': { validationActions: WARNS, namespaceSelector: inMode('In') },
};

const pods = policy(PolicyName.podRules, PODS, 'This pod breaks');
const LOSES_A_LABEL =
  'oldObject.metadata.?labels.orValue({}).exists(key, !(key in object.metadata.?labels.orValue({})))';

export const RULE_POLICIES: Policy[] = [
  {
    ...pods,
    rules: [...pods.rules, onSubresource(POD, ['UPDATE'], 'ephemeralcontainers')],
    when: { 'new-or-changed': any('oldObject == null', `!(${unchanged('spec')})`, LOSES_A_LABEL) },
    bindings: BY_MODE,
  },
  {
    ...policy(PolicyName.objectRules, OBJECTS, 'This breaks'),
    when: {
      'new-or-changed': any('oldObject == null', `!(${unchanged('spec')} && ${unchanged('metadata.?annotations')})`),
    },
    bindings: BY_MODE,
  },
  {
    ...policy(
      PolicyName.templateRules,
      TEMPLATES,
      'Its pods break',
      `(${MODE} == 'Warn' ? '' : ', and will be refused')`,
    ),
    when: { 'new-or-changed': any('oldObject == null', `${templateOf('object')} != ${templateOf('oldObject')}`) },
    bindings: { '': { validationActions: WARNS } },
  },
];
