import { BlockList } from 'node:net';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { RULE_LISTS } from '../../../src/api/rules.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { formatFieldError, validatorFor } from '../../../src/api/validate.js';
import { heldSpec } from '../../../src/team/hold.js';
import { joinRules, mergeSpec } from '../../../src/team/model/inherit.js';
import { excesses } from '../../../src/team/quota/ceiling.js';
import { boundsOf, covers, imagePrefixes } from '../../../src/team/rules/entries.js';
import { ruleChecker } from '../../../src/team/rules/evaluate.js';
import { heldHostKeys, rivalHostKeys } from '../../../src/team/rules/hosts.js';
import { markedRules, ruleMarks } from '../../../src/team/rules/marks.js';
import { heldRules } from '../../../src/team/rules/merge.js';
import { core, team } from '../../support/objects.js';
import { ABSENT, inputsOf } from '../../support/observations.js';
import { serviceOf } from '../../support/workloads.js';

const SEEDED = { seed: 24, numRuns: 300 };

test.each([
  ['nginx', 'docker.io/library/nginx/'],
  ['bitnami/', 'docker.io/bitnami/'],
  ['bitnami/redis', 'docker.io/bitnami/redis/'],
  ['index.docker.io/library/', 'docker.io/library/'],
  ['Registry.Example.com', 'registry.example.com/'],
  ['localhost', 'localhost/'],
  ['mirror:5000/a', 'mirror:5000/a/'],
  ['docker.io/nginx', 'docker.io/nginx/,docker.io/library/nginx/'],
  ['docker.io/library', 'docker.io/library/'],
])('the entry %s stands for %s', (written, prefix) => {
  expect(imagePrefixes(written).join()).toBe(prefix);
});

test.each([
  [{ images: ['https://example.com/'] }, 'with no scheme, tag or wildcard'],
  [{ images: ['example.com/*'] }, 'with no scheme, tag or wildcard'],
  [{ images: ['example.com/a:1'] }, 'with no scheme, tag or wildcard'],
  [{ images: ['a.example.com,b.example.com'] }, 'spec.rules.images[0]'],
  [{ images: Array(257).fill('a') }, '256'],
  [{ hosts: ['a.example.com,b.example.com'] }, 'a host name'],
  [{ hosts: ['a.*.example.com'] }, 'a host name'],
  [{ hosts: ['*'] }, 'a host name'],
  [{ hosts: ['$(OTHER).example.com'] }, 'a host name'],
  [{ hosts: ["a.example.com' || true"] }, 'a host name'],
  [{ storageClasses: ['a,b'] }, 'the name of a class'],
  [{ tolerations: ['pool=a:NoSchedule'] }, 'a key or key=value'],
  [{ nodeSelector: { 'a,b': ['c'] } }, 'spec.rules.nodeSelector'],
  [{ nodeSelector: { a: ['c,d=e'] } }, 'spec.rules.nodeSelector'],
  [{ externalIPs: ['192.0.2.7/24'] }, '192.0.2.0/24'],
])('%j is refused', (rules, words) => {
  const errors = validatorFor(TEAMSPACE, DEFAULT_OPTIONS)(team('a', { rules }));
  expect(errors.map(formatFieldError).join()).toContain(words);
});

test('lists are joined, an unset one stays unset, and the last mode wins', () => {
  const ofClass = { mode: 'Warn', images: ['a/'], hosts: [], nodeSelector: { pool: ['a'], zone: ['z'] } };
  expect(
    joinRules(ofClass, undefined, { mode: 'Enforce', images: ['b/', 'a/'], nodeSelector: { pool: ['b'] } }),
  ).toEqual({
    mode: 'Enforce',
    images: ['a/', 'b/'],
    hosts: [],
    nodeSelector: { pool: ['a', 'b'], zone: ['z'] },
  });
});

test.each([
  [{ mode: 'Warn' }, { images: [] }, ["rules.mode is Warn, looser than the class's Enforce"]],
  [{ mode: 'Warn', images: [] }, undefined, []],
  [{ mode: 'Enforce' }, { mode: 'Warn', images: [] }, []],
  [{ imageVersion: 'Tag' }, { imageVersion: 'Digest' }, ["rules.imageVersion is Tag, looser than the class's Digest"]],
  [{ imageVersion: 'Digest' }, { imageVersion: 'Tag' }, []],
])('%j exceeds a class with %j by %j', (rules, ofClass, expected) => {
  const classSpec = { defaults: { rules: ofClass } };
  expect(excesses(mergeSpec({ pods: 1, rules }, classSpec), classSpec)).toEqual(expected);
});

const POOLS = {
  images: ['a.example.com/', 'a.example.com/x/', 'b.example.com/'],
  serviceTypes: ['ClusterIP', 'NodePort'],
  externalIPs: ['192.0.2.0/24', '192.0.2.16/28', '2001:db8::/32'],
  hosts: ['*.example.com', 'a.example.com', '*.a.example.com', 'example.com', 'b.a.example.com', 'example.org'],
  ingressClasses: ['', 'a'],
  storageClasses: ['', 'a'],
  priorityClasses: ['a', 'b'],
  runtimeClasses: ['a', 'b'],
  tolerations: ['pool', 'pool=a', 'pool='],
  requiredLabels: ['a', 'b'],
};
const anyRules = fc.record(
  {
    ...Object.fromEntries(RULE_LISTS.map((name) => [name, fc.subarray(POOLS[name])])),
    mode: fc.constantFrom('Warn', 'Enforce'),
    imageVersion: fc.constantFrom('Tag', 'Digest'),
    nodeSelector: fc.dictionary(fc.constantFrom('pool', 'zone'), fc.subarray(['', 'a', 'b']), { minKeys: 1 }),
  },
  { requiredKeys: ['mode', 'priorityClasses'] },
);

test('the marks give back the rules', () => {
  const same = (rules) => expect(markedRules(ruleMarks({ rules }))).toEqual(rules);
  fc.assert(fc.property(anyRules, same), SEEDED);
});

test('a stalled team that was under Enforce is allowed nothing that it was not, and keeps what both specs allow', () => {
  const allows = (name, list, entry) => list?.some((wide) => covers(name, wide, entry)) ?? name !== 'externalIPs';
  const check = (before, wanted) => {
    const had = { pods: 1, cpu: '1', className: 'missing', rules: { ...before, mode: 'Enforce' } };
    const { rules } = heldRules(had, inputsOf(team('a', { className: 'missing', rules: wanted })));
    expect(rules.mode).toBe('Enforce');
    expect(rules.requiredLabels ?? []).toEqual(expect.arrayContaining(before.requiredLabels ?? []));
    expect(Object.keys(rules.nodeSelector ?? {})).toEqual(
      expect.arrayContaining(Object.keys(before.nodeSelector ?? {})),
    );
    for (const name of RULE_LISTS.filter((other) => other !== 'requiredLabels')) {
      const counts = wanted.mode === 'Enforce' || name === 'externalIPs';
      for (const entry of POOLS[name]) {
        const expected = allows(name, before[name], entry) && (!counts || allows(name, wanted[name], entry));
        expect([name, entry, allows(name, rules[name], entry)]).toEqual([name, entry, expected]);
      }
    }
  };
  fc.assert(fc.property(anyRules, anyRules, check), SEEDED);
});

test.each([
  ['class', { className: 'new' }, undefined],
  ['parent', { parent: 'new' }, ABSENT],
])('an exception is not taken for the whole list while a new %s is missing', (_, spec, parent) => {
  const inputs = inputsOf(team('a', { ...spec, rules: { images: ['nginx'] } }), undefined, parent);
  for (const rules of [undefined, { images: ['example.com/'] }])
    expect(heldSpec({ pods: 1, cpu: '1', rules }, inputs).rules).toEqual(rules);
});

test('the index finds a namespace exactly if one of its hosts conflicts', () => {
  const host = fc.record({ name: fc.constantFrom(...POOLS.hosts), exclusive: fc.boolean() });
  const marksOf = ({ name, exclusive }) =>
    ruleMarks({ rules: { hosts: [name] }, classRules: { hosts: exclusive ? [] : [name] } });
  const check = (a, b) => {
    const overlap = covers('hosts', a.name, b.name) || covers('hosts', b.name, a.name);
    const found = rivalHostKeys(marksOf(a)).some((key) => heldHostKeys(marksOf(b)).includes(key));
    expect(found).toBe(overlap && (a.exclusive || b.exclusive));
  };
  fc.assert(fc.property(host, host, check), SEEDED);
});

describe('ranges of addresses', () => {
  test.each([
    ['0.0.0.0/0', '000000000000', '255255255255'],
    ['192.0.2.16/28', '192000002016', '192000002031'],
    ['2001:db8::/33', '20010db8'.padEnd(32, '0'), '20010db87'.padEnd(32, 'f')],
    ['::1/128', '1'.padStart(32, '0'), '1'.padStart(32, '0')],
  ])('%s goes from %s to %s', (range, first, last) => {
    expect(boundsOf(range)).toEqual([first, last]);
  });

  test.each([
    ['ipv4', 32, fc.array(fc.constantFrom(0, 1, 10, 128, 255), { minLength: 4, maxLength: 4 }).map((n) => n.join('.'))],
    ['ipv6', 128, fc.constantFrom('::1', '1::', '1::1', '1:0:0:1::', '1::1:0:0', 'FFFF::a', '1:2:3:4:5:6:7:8', '::')],
  ])("the expression agrees with Node's own BlockList for %s", (family, bits, address) => {
    const check = (base: string, length: number, candidate: string) => {
      const list = new BlockList();
      list.addSubnet(base, length, family);
      const namespace = core('Namespace', 'n', ruleMarks({ rules: { externalIPs: [`${base}/${length}`] } }));
      const found = ruleChecker(namespace)(serviceOf('n', { externalIPs: [candidate] }));
      expect(found.length === 0).toBe(list.check(candidate, family));
    };
    fc.assert(fc.property(address, fc.integer({ min: 0, max: bits }), address, check), SEEDED);
  });
});
