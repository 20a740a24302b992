import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readable } from '../../../src/cli/amounts.js';
import { csvCell } from '../../../src/cli/output.js';
import { matches } from '../../../src/cli/select.js';
import { listCsv } from '../../../src/commands/list/format.js';
import { arrange, rowOf } from '../../../src/commands/list/list.js';
import { team } from '../../support/objects.js';

const row = (name: string, hard: object, used: object) => rowOf({ ...team(name), status: { hard, used } }, undefined);
const rows = [
  row('a', { 'requests.cpu': '10', 'requests.memory': '1Gi' }, { 'requests.cpu': '900m' }),
  row('b', { 'requests.cpu': '1', 'requests.memory': '512Mi' }, { 'requests.cpu': '2' }),
  row('c', { pods: '1000' }, {}),
];

test('amounts are sorted and summed by value, whatever their units', () => {
  const { teams, totals } = arrange(rows, { sortBy: 'cpu' });
  expect(teams.map(({ name }) => name)).toEqual(['b', 'a', 'c']);
  expect(totals.hard).toEqual({ 'requests.cpu': '11', 'requests.memory': '1536Mi', pods: '1000' });
  expect(arrange(rows, { sortBy: 'name', overQuota: true }).totals.teams).toBe(1);
});

test('the CSV has plain numbers, and nothing where nothing is known', () => {
  const [, a, , c] = listCsv(arrange(rows, { sortBy: 'name' })).split('\n');
  expect(a).toContain(',,,0.9,10,,1073741824,');
  expect(c).toContain('Pending,,1000,,,,');
});

test.each([
  ['plain', 'plain'],
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['a,"b"', '"a,""b"""'],
  ['a;-1', `"a;'-1"`],
  ['\t=1', '\\u0009=1'],
])('the cell %j is written %j', (text, cell) => expect(csvCell(text)).toBe(cell));

test('no cell starts a formula', () => {
  const text = fc.string({ unit: fc.constantFrom(...'=+-@ \t\r\n",;a') });
  fc.assert(
    fc.property(text, (cell) => !/(^|[;\r\n])[\s"]*[=+\-@]/.test(csvCell(cell))),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['', true],
  ['tier=gold,env', true],
  ['tier == gold, !missing', true],
  ['tier!=gold', false],
  ['missing!=gold', true],
  ['tier in (silver, gold),env notin (test,dev)', true],
  ['tier notin (gold)', false],
  ['missing=', false],
  ['index>1,index<3', true],
  ['constructor', false],
])('the selector "%s" gives %s', (selector, expected) =>
  expect(matches(selector, { tier: 'gold', env: 'prod', index: '2' })).toBe(expected),
);

test("groups go by the TeamSpace's label, or else by its namespace's", () => {
  const labelled = [
    { ...rows[0], labels: { centre: 'x' }, namespaceLabels: { centre: 'y' } },
    { ...rows[1], namespaceLabels: { centre: 'x' } },
    { ...rows[2], parent: 'a' },
  ];
  const listing = arrange(labelled, { sortBy: 'name', groupBy: 'label:centre' });
  expect(listCsv(listing).split('\n').slice(1)).toEqual([',1,0,,1000,,,,', 'x,2,0,,,2.9,11,,1610612736']);
  const { groups } = arrange(labelled, { sortBy: 'name', groupBy: 'parent' });
  expect(groups.map(({ name, teams }) => `${name} ${teams}`)).toEqual(['a 2', 'b 1']);
});

test.each([
  ['requests.cpu', '72400m', '72.4'],
  ['requests.cpu', '500m', '500m'],
  ['requests.memory', '49664Mi', '48.5Gi'],
  ['requests.memory', '1000Mi', '1000Mi'],
  ['requests.storage', '10G', '10G'],
  ['requests.memory', '1181116006400m', '1.1Gi'],
  ['pods', '2048', '2048'],
  ['pods', '?', '?'],
])('in a table, %s %s reads %s', (key, amount, text) => expect(readable(key, amount)).toBe(text));
