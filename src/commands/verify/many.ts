/** Verifies several teams, each as if alone, under one deadline. */
import { paintVerdict, verdictTable } from '../../cli/verdicts.js';
import type { KubeClient } from '../../kube/client.js';
import { mapConcurrently } from '../../support/async.js';
import { selectTeams } from '../list/select.js';
import { type Outcome, overall } from './check.js';
import { type Result, verify } from './verify.js';

const CONCURRENCY = 8;

interface Results {
  verdict: Outcome;
  results: Result[];
}

export async function verifyTeams(client: KubeClient, selector: string | undefined, timeoutMs = 0): Promise<Results> {
  const deadline = performance.now() + timeoutMs;
  const { selected } = await selectTeams(client, selector);
  const results = await mapConcurrently(selected, CONCURRENCY, ({ team }) =>
    verify(
      client,
      { target: { kind: 'TeamSpace', name: team.metadata.name } },
      { timeoutMs: Math.max(0, deadline - performance.now()) },
    ),
  );
  return { verdict: overall(results), results };
}

export function resultsText({ verdict, results }: Results): string {
  if (results.length === 0) return paintVerdict(`${verdict}: no TeamSpace was found, so nothing was checked.`);
  const rows = results.map(({ verdict, target, checks }) => {
    const open = checks.find((check) => check.verdict === verdict && verdict !== 'pass');
    return [verdict, target.name, open ? `${open.name}: ${open.evidence}` : `${checks.length} checks`];
  });
  const passed = results.filter((result) => result.verdict === 'pass').length;
  const summary = `${verdict}: ${passed} of ${results.length} TeamSpaces are as declared.`;
  return `${verdictTable([['VERDICT', 'TEAM', 'EVIDENCE'], ...rows])}\n\n${paintVerdict(summary)}`;
}
