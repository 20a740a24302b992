/** What has to agree among the dashboard, the rules, their tests and the manual. */
import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { dashboard } from '../../../charts/dashboard.js';
import { documentedQuery, readYaml, rulesIn, shippedDashboard } from '../../support/monitoring.js';

const alerts = rulesIn('alerts.yaml').flatMap(({ alert }) => alert ?? []);

test('dist/ has the dashboard that the code gives', () => expect(shippedDashboard()).toEqual(dashboard()));

test('the panels fill the grid and do not overlap', () => {
  const { panels } = dashboard();
  const cells = panels.flatMap(({ gridPos: { x, y, w, h } }) =>
    Array.from({ length: w * h }, (_, i) => (y + Math.floor(i / w)) * 24 + x + (i % w)),
  );
  expect(cells.sort((a, b) => a - b)).toEqual([...cells.keys()]);
  expect(new Set(panels.map(({ id }) => id)).size).toBe(panels.length);
});

test("the panels use the variables that there are, and no others but Grafana's", () => {
  const { panels, templating } = dashboard();
  const used = new Set(JSON.stringify(panels).match(/(?<=\$\{?)\w+/g));
  expect(used).toEqual(new Set([...templating.list.map(({ name }) => name), '__field', '__range', '__rate_interval']));
});

test('each alert has a test in which it fires', () => {
  const cases = readYaml('alerts.test.yaml').tests.flatMap((group) => group.alert_rule_test);
  const fired = cases.filter(({ exp_alerts }) => exp_alerts.length > 0).map(({ alertname }) => alertname);
  expect(new Set(fired)).toEqual(new Set(alerts));
});

test('each alert has a section that says what to do', () =>
  expect(readFileSync('docs/guides/respond-to-an-alert.md', 'utf8').match(/(?<=^## )\w+(?=\n\n\w)/gm)).toEqual(alerts));

test('the documented query is the one that is tested, and the one on the dashboard', () => {
  const tested = readYaml('recording-rules.test.yaml').tests[0].promql_expr_test[0].expr;
  const shown = shippedDashboard().panels.find(({ timeFrom }) => timeFrom).targets[0].expr;
  expect(tested).toBe(documentedQuery());
  expect(shown.replace('$by', 'label_cost_center').replace('$__range', '30d')).toBe(documentedQuery());
});

// promtool evaluates at its test file's interval, whatever the group says.
test('use is recorded once a minute, as the query assumes', () =>
  expect(readYaml('recording-rules.yaml').groups.map(({ interval }) => interval)).toEqual(['1m']));
