/** The files that are shipped for Prometheus and Grafana, and the query in the manual. */
import { readFileSync } from 'node:fs';
import { parse } from 'yaml';

export const readYaml = (file: string) => parse(readFileSync(`monitoring/${file}`, 'utf8'));

export const rulesIn = (file: string) => readYaml(file).groups.flatMap(({ rules }) => rules);

export const shippedDashboard = () => JSON.parse(readFileSync('dist/grafana/teamspace.json', 'utf8'));

/** On one line. */
export function documentedQuery() {
  const [, query] = /^```promql\n([^`]+)```$/m.exec(readFileSync('docs/guides/charge-back.md', 'utf8'));
  return query
    .replace(/\s+/g, ' ')
    .replace(/(?<=\() | (?=\))/g, '')
    .trim();
}

/** The series that an expression selects, such as `teamspace_ready` or `teamspace_claims{reason="Applied"}`. */
export const selectorsOf = (expr: string) => expr.match(/\b(team:)?teamspace_[\w:]+(\{[^}]*\})?/g) ?? [];
