import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_SCHEMA_OPTIONS } from '../../../../src/api/installation.js';
import { milli } from '../../../../src/api/quantity.js';
import { declare, teamSetup } from '../../../../src/controllers/teamspace/declaration.js';
import { containerLimits } from '../../../../src/controllers/teamspace/limits.js';
import { withoutNewAccess } from '../../../../src/controllers/teamspace/members.js';
import { resolve } from '../../../../src/controllers/teamspace/resolve.js';
import { excesses, hardLimits, mergeSettings } from '../../../../src/controllers/teamspace/settings.js';
import { team, teamClass, user } from '../../../support/objects.js';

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
    const settings = mergeSettings(spec, { defaults, ceiling: { pods: 9, memory: '1Gi', secrets: 5, configmaps: 7 } });
    expect(hardLimits(settings)).toEqual({
      pods: '2',
      'requests.cpu': '1',
      'requests.memory': '1Gi',
      secrets: '2',
      services: '1',
      configmaps: '7',
    });
    expect(settings.network.allowFrom).toEqual([{ namespace: 'a' }, { namespace: 'b' }]);
    expect(settings.namespaceMetadata.labels).toEqual({ tier: 'class', own: 'x' });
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
    expect(excesses(mergeSettings({ pods: 5, ...spec }, classSpec), classSpec)).toEqual(expected);
  });
});

test.each([
  [{ 'ephemeral-storage': '9Gi' }, {}, '9Gi'],
  [{ 'ephemeral-storage': '9Gi' }, { defaults: { quota: { 'ephemeral-storage': '2Gi' } } }, '9Gi'],
  [{ 'ephemeral-storage': '9Gi' }, { defaults: { quota: { 'requests.ephemeral-storage': '2Gi' } } }, '2Gi'],
  [{ 'ephemeral-storage': '1Gi' }, { ceiling: { 'requests.ephemeral-storage': '2Gi' } }, '1Gi'],
  [{}, { ceiling: { 'ephemeral-storage': '2Gi', 'requests.ephemeral-storage': '3Gi' } }, '2Gi'],
])('the quota %j under the class %j has one limit, of %s', (quota, classSpec, expected) =>
  expect(hardLimits(mergeSettings({ pods: 1, cpu: 'unlimited', quota }, classSpec))).toEqual({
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
  ])('for %j', (settings, limits, requests) => {
    expect(containerLimits({ pods: 4, cpu: '1', ...settings })).toEqual({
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
    const settings = fc.record({
      pods: fc.integer({ min: 1, max: 50 }),
      cpu: amount,
      memory: amount,
      quota: fc.dictionary(fc.constantFrom(...keys), amount),
    });
    const property = fc.property(settings, (each) => {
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

describe('who stays entitled', () => {
  const applied = { pods: 1, cpu: '1', members: [user('own', 'edit')], classMembers: [user('inherited', 'view')] };
  const validators = teamSetup(DEFAULT_SCHEMA_OPTIONS);
  test.each([
    ['the class is missing', { className: 'c' }, { state: 'absent' }, []],
    ['the class cannot be read', { className: 'c' }, { state: 'unknown', error: new Error('no') }, ['inherited']],
    ['the class is empty', { className: 'c' }, { state: 'present', value: teamClass('c', {}) }, []],
    ['the class was taken off', { members: applied.members }, undefined, ['own']],
    ['members is no list', { members: 'own' }, undefined, ['own']],
    ['one member is malformed', { members: [{ name: 'x' }, ...applied.members] }, undefined, ['own']],
    ['another field is malformed', { pods: 999 }, undefined, []],
  ])('when %s', (_, spec, classRead, names) => {
    const { kept } = resolve(declare({ ...team('t', spec), status: { applied } }, classRead, validators), { now: 0 });
    expect([...(kept.members ?? []), ...(kept.classMembers ?? [])].map(({ name }) => name)).toEqual(names);
  });
});
