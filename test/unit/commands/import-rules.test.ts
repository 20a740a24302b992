import { expect, test } from '@jest/globals';
import { rulesOfTenant } from '../../../src/commands/import/rules.js';
import { ruleMarks } from '../../../src/team/rules/marks.js';
import { described, namespace } from './import-support.js';

test.each([
  [{ owners: [{ name: 'kim' }], cordoned: false, ingressOptions: { hostnameCollisionScope: 'Disabled' } }, {}, []],
  [{ containerRegistries: { allowed: ['quay.io', 'example.com/'] } }, { images: ['quay.io/', 'example.com/'] }, []],
  [{ containerRegistries: { allowed: ['quay.io'], allowedRegex: '^a' } }, {}, ['containerRegistries.allowedRegex']],
  [{ storageClasses: { allowed: ['a'], default: 'b' } }, { storageClasses: ['a', 'b'] }, ['storageClasses.default']],
  [{ priorityClasses: { matchLabels: { a: 'b' } } }, {}, ['priorityClasses.matchLabels']],
  [{ nodeSelector: { pool: 'a' } }, { nodeSelector: { pool: ['a'] } }, []],
  [
    { ingressOptions: { allowedHostnames: { allowed: ['a.example.com'] }, hostnameCollisionScope: 'Cluster' } },
    { hosts: ['a.example.com'] },
    ['ingressOptions.hostnameCollisionScope'],
  ],
  [
    { serviceOptions: { allowedServices: { nodePort: false }, externalIPs: { allowed: ['192.0.2.1', '::/0'] } } },
    { serviceTypes: ['ClusterIP', 'LoadBalancer', 'ExternalName'], externalIPs: ['192.0.2.1/32', '::/0'] },
    [],
  ],
  [{ imagePullPolicies: ['Always'], newer: { field: 1 } }, {}, ['imagePullPolicies', 'newer']],
])('a Tenant with %j gives %j, and names %j', (spec, rules, unsaid) => {
  expect(rulesOfTenant({ spec })).toEqual({ rules, unsaid });
});

test('a namespace that still has the marks keeps its rules', () => {
  const rules = { mode: 'Warn', images: ['example.com/'], storageClasses: [''], hosts: [] };
  const { spec } = described(namespace('old', ruleMarks({ rules })), []).manifest;
  expect([spec.rules, spec.namespaceMetadata]).toEqual([rules, undefined]);
});
