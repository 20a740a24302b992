/** `npm run bench`. docs/performance.md gives the method. */
import { cpus } from 'node:os';
import { Argument, Command } from 'commander';
import { json, print, table } from '../src/cli/output.js';
import { backlog, families, scale } from './measures/backlog.js';
import { children } from './measures/children.js';
import { churn } from './measures/churn.js';
import { claim } from './measures/claim.js';
import { loans, sleep } from './measures/elastic.js';
import { fleet, largeFleet } from './measures/fleet.js';
import { grants } from './measures/grants.js';
import { large } from './measures/large.js';
import { members } from './measures/members.js';
import { recovery } from './measures/recovery.js';
import { repair } from './measures/repair.js';
import { revocation } from './measures/revocation.js';
import { rotation } from './measures/rotation.js';
import { rules, violations } from './measures/rules.js';
import { tenants } from './measures/tenants.js';
import { unrelated } from './measures/unrelated.js';
import { volumes } from './measures/volumes.js';
import { kubectlLoop, writes } from './measures/writes.js';
import { progress } from './rig.js';
import { type Figure, meetsAim, ratios, ROUNDS, spread } from './stats.js';

const MEASURES: Record<string, (rounds: number | undefined) => Promise<Figure[]>> = {
  backlog,
  families,
  children,
  repair,
  claim,
  revocation,
  writes,
  kubectl: kubectlLoop,
  scale,
  recovery,
  unrelated,
  volumes,
  churn,
  tenants,
  rotation,
  grants,
  rules,
  violations,
  members,
  loans,
  sleep,
  large,
  fleet,
  'large-fleet': largeFleet,
};

const command = new Command('npm run bench --')
  .addArgument(
    new Argument('[measures...]', 'what to measure (default: all, in about four hours)').choices(Object.keys(MEASURES)),
  )
  .option('--rounds <number>', `how often to repeat each (default: ${ROUNDS}, and 20 for backlog)`, Number)
  .parse();
const { rounds } = command.opts<{ rounds?: number }>();
if (rounds !== undefined && !(Number.isInteger(rounds) && rounds >= 1))
  command.error('error: --rounds must be a whole number, 1 or more', { exitCode: 2 });

// An ordinary exit, so that the workers are stopped too.
process.once('SIGTERM', () => process.exit(1));

const figures: Figure[] = [];
for (const [name, measure] of Object.entries(MEASURES)) {
  if (command.args.length > 0 && !command.args.includes(name)) continue;
  progress(`measuring ${name}`);
  figures.push(...(await measure(rounds)));
}

function row(figure: Figure): string[] {
  const { measure, unit, values, references, aim } = figure;
  const ratio = ratios(figure);
  const verdict = aim === undefined ? '' : `${aim}${ratio ? ' ×' : ''}, ${meetsAim(figure) ? 'met' : 'MISSED'}`;
  return [
    measure,
    `${spread(values)} ${unit}`,
    references ? `${spread(references)} ${unit}` : '',
    ratio ? spread(ratio) : '',
    verdict,
  ];
}

print(table([['MEASURE', 'WORKER', 'REFERENCE', 'RATIO', 'AIM'], ...figures.map(row)]));
const machine = { cores: cpus().length, cpu: cpus()[0]?.model, node: process.version };
print(`\n${json({ machine, figures: figures.map((figure) => ({ ...figure, ratios: ratios(figure) })) })}`);
