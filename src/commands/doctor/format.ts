import { paintVerdict, verdictTable } from '../../cli/verdicts.js';
import type { Diagnosis } from './doctor.js';

export function present(diagnosis: Diagnosis): string {
  const { verdict, findings } = diagnosis;
  // Findings in a row that one command mends show it once, below the last of them.
  const rows = findings.flatMap(({ verdict, check, message, fix }, index) => [
    [verdict, check, message],
    ...(fix && fix !== findings[index + 1]?.fix ? [['', '', `$ ${fix}`]] : []),
  ]);
  const lastLine = paintVerdict(`${verdict}: ${summary(diagnosis)}`);
  return `${verdictTable([['VERDICT', 'CHECK', 'FINDING'], ...rows])}\n\n${lastLine}`;
}

function summary({ verdict, findings, teams }: Diagnosis): string {
  const count = (wanted: string): number => findings.filter((finding) => finding.verdict === wanted).length;
  const faults = `${count('fail')} wrong, ${count('unknown')} not checked.`;
  const reasons = Object.entries(teams?.stalled ?? {});
  if (reasons.length === 0) return verdict === 'pass' ? 'nothing is wrong.' : faults;
  const stalled = reasons.reduce((sum, [, number]) => sum + number, 0);
  const causes = reasons.map(([reason, number]) => `${number} ${reason}`).join(', ');
  return `${verdict === 'pass' ? 'the installation is sound.' : faults} ${stalled} of ${teams?.total} teams are stalled: ${causes}.`;
}
