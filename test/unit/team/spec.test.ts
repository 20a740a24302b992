import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { milli } from '../../../src/api/quantity.js';
import { teamSetup } from '../../../src/controllers/teamspace/observe.js';
import { withoutNewAccess } from '../../../src/team/access/allowed.js';
import { mergeSpec } from '../../../src/team/model/inherit.js';
import { teamInputs } from '../../../src/team/model/inputs.js';
import { hardLimits } from '../../../src/team/model/spec.js';
import { excesses } from '../../../src/team/quota/ceiling.js';
import { containerLimits } from '../../../src/team/quota/limit-range.js';
import { resolveSpec } from '../../../src/team/spec.js';
import { team, teamClass, user } from '../../support/objects.js';

describe('merging a class', () => {
  test("joins lists, lets the team's values win, and lets the class's labels win", () => {
    const defaults = {
      quota: { secrets: 1, services: 1 },
      network: { allowFrom: [{ namespace: 'a' }] },
      namespaceMetadata: { labels: { tier: 'class' } },
    };
    const spec = {
      pods: 2,
      quota: { secrets: 2 },
      network: { allowFrom: [{ namespace: 'b' }, { namespace: 'a' }] },
      namespaceMetadata: { labels: { tier: 'team', own: 'x' } },
    };
    const effective = mergeSpec(spec, { defaults, ceiling: { pods: 9, memory: '1Gi', secrets: 5, configmaps: 7 } });
    expect(hardLimits(effective)).toEqual({
      pods: '2',
      'requests.cpu': '1',
      'requests.memory': '1Gi',
      secrets: '2',
      services: '1',
      configmaps: '7',
    });
    expect(effective.network.allowFrom).toEqual([{ namespace: 'a' }, { namespace: 'b' }]);
    expect(effective.namespaceMetadata.labels).toEqual({ tier: 'class', own: 'x' });
  });

  test.each([
    [{ cpu: '2000m', podSecurity: 'restricted', network: { isolation: 'Full' } }, []],
    [{ pods: 6 }, ['pods is 6, above the ceiling of 5']],
    [{ memory: '1025Mi' }, ['requests.memory is 1025Mi, above the ceiling of 1Gi']],
    [{ podSecurity: 'privileged' }, ["podSecurity is privileged, looser than the class's baseline"]],
    [{ network: { isolation: 'None' } }, ["network.isolation is None, looser than the class's Ingress"]],
    [{ network: { locked: false } }, ["network.locked is false, looser than the class's true"]],
  ])('%j exceeds it by %j', (spec, expected) => {
    const classSpec = {
      defaults: { podSecurity: 'baseline', network: { isolation: 'Ingress', locked: true } },
      ceiling: { pods: 5, cpu: 2, 'requests.memory': '1Gi' },
    };
    expect(excesses(mergeSpec({ pods: 5, ...spec }, classSpec), classSpec)).toEqual(expected);
  });
});

test.each([
  [{ 'ephemeral-storage': '9Gi' }, {}, '9Gi'],
  [{ 'ephemeral-storage': '9Gi' }, { defaults: { quota: { 'ephemeral-storage': '2Gi' } } }, '9Gi'],
  [{ 'ephemeral-storage': '9Gi' }, { defaults: { quota: { 'requests.ephemeral-storage': '2Gi' } } }, '2Gi'],
  [{ 'ephemeral-storage': '1Gi' }, { ceiling: { 'requests.ephemeral-storage': '2Gi' } }, '1Gi'],
  [{}, { ceiling: { 'ephemeral-storage': '2Gi', 'requests.ephemeral-storage': '3Gi' } }, '2Gi'],
])('the quota %j under the class %j has one limit, of %s', (quota, classSpec, expected) =>
  expect(hardLimits(mergeSpec({ pods: 1, cpu: 'unlimited', quota }, classSpec))).toEqual({
    pods: '1',
    'requests.ephemeral-storage': expected,
  }),
);

describe('container defaults', () => {
  test.each([
    [{}, undefined, { cpu: '100m' }],
    [{ pods: 50, memory: '1Gi' }, undefined, { cpu: '20m', memory: '20Mi' }],
    [{ quota: { 'limits.memory': '1Gi' } }, { memory: '256Mi' }, { cpu: '100m', memory: '128Mi' }],
    [
      { pods: 50, quota: { 'limits.ephemeral-storage': '10Gi' } },
      { 'ephemeral-storage': '204Mi' },
      { cpu: '20m', 'ephemeral-storage': '204Mi' },
    ],
    [{ pods: 50, quota: { 'limits.cpu': '40m' } }, { cpu: '1m' }, { cpu: '1m' }],
    [{ containerDefaults: { limits: { cpu: '50m' } } }, { cpu: '50m' }, { cpu: '50m' }],
    [{ quota: { 'limits.cpu': 1 }, containerDefaults: { requests: { cpu: '0.5' } } }, { cpu: '500m' }, { cpu: '500m' }],
  ])('for %j', (effective, limits, requests) => {
    expect(containerLimits({ pods: 4, cpu: '1', ...effective })).toEqual({
      type: 'Container',
      default: limits,
      defaultRequest: requests,
    });
  });

  test('let as many plain pods fit as the quota allows', () => {
    const amount = fc.tuple(fc.nat(5000), fc.constantFrom('', 'm', 'Mi', 'G')).map((parts) => parts.join(''));
    const keys = [
      'limits.cpu',
      'limits.memory',
      'ephemeral-storage',
      'requests.ephemeral-storage',
      'limits.ephemeral-storage',
    ];
    const effective = fc.record({
      pods: fc.integer({ min: 1, max: 50 }),
      cpu: amount,
      memory: amount,
      quota: fc.dictionary(fc.constantFrom(...keys), amount),
    });
    const property = fc.property(effective, (each) => {
      const { default: limits = {}, defaultRequest: requests } = containerLimits(each);
      const { pods, ...hard } = hardLimits(each);
      for (const [key, total] of Object.entries(hard)) {
        const perPod = (key.startsWith('limits.') ? limits : requests)[key.replace(/^\w+\./, '')];
        // A limit of 0 would mean none, so a tiny quota admits fewer pods.
        if (key.startsWith('limits.')) expect(milli(perPod)).toBeGreaterThan(0n);
        if (!key.startsWith('limits.') || !['1m', '1'].includes(perPod))
          expect(milli(perPod) * BigInt(pods)).toBeLessThanOrEqual(milli(total));
      }
      for (const [resource, limit] of Object.entries(limits))
        expect(milli(requests[resource])).toBeLessThanOrEqual(milli(limit));
    });
    fc.assert(property, { seed: 3 });
  });
});

test.each([
  ['admin', 'view', true],
  ['view', 'edit', false],
  ['custom', 'custom', true],
  ['admin', 'custom', false],
  ['custom', 'view', false],
])('someone who was %s may become %s without new access: %p', (held, wanted, allowed) => {
  expect(withoutNewAccess({ members: [user('a', wanted)] }, { classMembers: [user('a', held)] }).members).toEqual(
    allowed ? [user('a', wanted)] : undefined,
  );
});

describe('who stays allowed', () => {
  const applied = { pods: 1, cpu: '1', members: [user('own', 'edit')], classMembers: [user('inherited', 'view')] };
  const validators = teamSetup(DEFAULT_OPTIONS);
  test.each([
    ['the class is missing', { className: 'c' }, { state: 'absent' }, []],
    ['the class cannot be read', { className: 'c' }, { state: 'unknown', error: new Error('no') }, ['inherited']],
    ['the class is empty', { className: 'c' }, { state: 'present', value: teamClass('c', {}) }, []],
    ['the class was taken off', { members: applied.members }, undefined, ['own']],
    ['members is no list', { members: 'own' }, undefined, ['own']],
    ['one member is malformed', { members: [{ name: 'x' }, ...applied.members] }, undefined, ['own']],
    ['another field is malformed', { pods: 999 }, undefined, []],
  ])('when %s', (_, spec, classRead, names) => {
    const inputs = teamInputs({ ...team('t', spec), status: { applied } }, { teamClass: classRead }, validators);
    const kept = resolveSpec(inputs, { now: 0 }).lastAppliedSpec;
    expect([...(kept.members ?? []), ...(kept.classMembers ?? [])].map(({ name }) => name)).toEqual(names);
  });
});
