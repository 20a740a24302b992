import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Label } from '../../../src/api/names.js';
import { QUALIFIED_NAME } from '../../../src/api/schema.js';
import { metricLabels } from '../../../src/commands/run/command.js';
import { metricLabelName, teamInfo } from '../../../src/manager/team-labels.js';
import { team } from '../../support/objects.js';

test.each([
  ['cost-center', 'label_cost_center'],
  ['costCenter', 'label_cost_center'],
  ['app.kubernetes.io/part-of', 'label_app_kubernetes_io_part_of'],
  ['SAPId2Go', 'label_sapid2_go'],
  ['team', 'label_team'],
])('the key %s is %s', (key, name) => expect(metricLabelName(key)).toBe(name));

test('every label key gives a name that Prometheus takes', () => {
  const property = fc.property(fc.stringMatching(new RegExp(QUALIFIED_NAME), { size: 'xsmall' }), (key) => {
    expect(metricLabels(key).map(metricLabelName)).toEqual([expect.stringMatching(/^label_[a-z\d_]+$/)]);
  });
  fc.assert(property, { seed: 4711 });
});

test('keys add up over several flags, and one that is repeated counts once', () =>
  expect(metricLabels('b, example.com/c,a', metricLabels('a,b'))).toEqual(['a', 'b', 'example.com/c']));

test.each([
  ['', /"" is no label key/],
  ['a,', /"" is no label key/],
  ['*', /"\*" is no label key/],
  ['a/b/c', /is no label key/],
  ['x'.repeat(64), /is no label key/],
  [`${'x.'.repeat(127)}x/a`, /is no label key/],
  ['cost-center,costCenter', /"cost-center" and "costCenter" would both be label_cost_center/],
])('the keys %p are refused', (text, message) => expect(() => metricLabels(text)).toThrow(message));

const running = (name, labels?, applied = {}) => ({
  ...team(name, {}, { labels }),
  status: { namespace: `team-${name}`, namespaceUID: name, applied },
});

test.each([
  ['its own', ['a', 'b', 'c', 'd'], 'a'],
  ["its namespace's", [undefined, 'b', 'c', 'd'], 'b'],
  ["its parent's", [undefined, undefined, 'c', 'd'], 'c'],
  ["that of its parent's namespace", [undefined, undefined, undefined, 'd'], 'd'],
  ['empty if it says so', ['', undefined, 'c', 'd'], ''],
  ['empty if nobody has one', [], ''],
])("a child's label is %s", (_, values, expected) => {
  const [own, ofNamespace, ofParent, ofParentNamespace] = values.map((cc) => (cc === undefined ? cc : { cc }));
  const teams = [running('dev', own, { parent: 'shop' }), running('shop', ofParent)];
  const namespaces = new Map(Object.entries({ dev: ofNamespace, shop: ofParentNamespace }));
  expect(teamInfo(teams, ['cc'], namespaces)[0].label_cc).toBe(expected);
});

test("a parent's protection is not its child's, and a key may be the name of a built-in property", () => {
  const teams = [running('dev', {}, { parent: 'shop' }), running('shop')];
  const info = teamInfo(teams, [Label.protected, 'constructor'], new Map([['shop', { [Label.protected]: 'true' }]]));
  expect(info).toMatchObject([
    { label_platform_labhub_io_protected: '', label_constructor: '' },
    { label_platform_labhub_io_protected: 'true', label_constructor: '' },
  ]);
});

test('the declared labels stand in only until namespaces have been read', () => {
  const teams = [running('shop', {}, { namespaceMetadata: { labels: { cc: '1' } } })];
  expect([undefined, new Map()].map((namespaces) => teamInfo(teams, ['cc'], namespaces)[0].label_cc)).toEqual([
    '1',
    '',
  ]);
});

test('the class and the parent are those in effect, or the declared ones while nothing is applied', () => {
  const spec = { parent: 'other', className: 'missing' };
  const teams = [
    { ...running('stalled', {}, { parent: 'shop', className: 'small' }), spec },
    { ...running('had-none'), spec },
    team('new', spec),
    { metadata: { name: 'no-spec' } },
  ];
  expect(teamInfo(teams, [])).toEqual([
    { team: 'stalled', namespace: 'team-stalled', parent: 'shop', class: 'small' },
    { team: 'had-none', namespace: 'team-had-none', parent: '', class: '' },
    { team: 'new', namespace: '', parent: 'other', class: 'missing' },
    { team: 'no-spec', namespace: '', parent: '', class: '' },
  ]);
});
