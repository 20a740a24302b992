import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { isDnsLabel } from '../../api/schema.js';
import {
  type ClusterFlags,
  duration,
  examples,
  namespaceName,
  outputOption,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { json, note, print } from '../../cli/output.js';
import { EXIT_CODES, overall, verdictTable } from '../../cli/verdicts.js';
import { keyOf } from '../../kube/objects.js';
import { CliError, Exit, messageOf } from '../../util/errors.js';
import { io } from '../../util/io.js';
import type { Question, Target } from './check.js';
import { parseEarlier } from './history.js';
import { type Result, verify, verifyTeams } from './verify.js';

const FOR_ONE = ['namespace', 'uid', 'deleted', 'since', 'expect'];

interface Flags extends ClusterFlags, Pick<Question, 'uid' | 'deleted' | 'expect'> {
  all?: boolean;
  selector?: string;
  namespace?: string;
  since?: string;
  timeout?: number;
  output: string;
}

export function addVerify(program: Command): void {
  withClusterFlags(program.command('verify'))
    .description('Check from live objects that a team or a WebApp is as declared, or is gone')
    .argument('[name]', "a TeamSpace's name, or webapp/NAME")
    .addOption(new Option('--all', 'every TeamSpace').conflicts(FOR_ONE))
    .addOption(
      new Option('-l, --selector <selector>', 'the teams with these labels, or whose namespace has them')
        .argParser(filled)
        .conflicts([...FOR_ONE, 'all']),
    )
    .option('-n, --namespace <name>', "the WebApp's namespace", namespaceName)
    .option('--uid <uid>', 'the UID that it must have; with --deleted, the UID that must be gone', uid)
    .option('--deleted', 'check that its deletion is complete')
    .option('--since <file>', 'an earlier result of -o json, or "-": fail if an object was replaced', filled)
    .option('--timeout <duration>', 'wait this long for a pass (default: look once)', duration)
    .addOption(
      new Option('--expect <text>', 'ask each pod of the WebApp for "/", and look for this text')
        .argParser(filled)
        .conflicts('deleted'),
    )
    .addOption(outputOption('table', 'json'))
    .addHelpText(
      'after',
      examples(
        'teamspace verify payments --timeout 1m',
        'teamspace verify --all',
        'teamspace verify payments -o json > before.json',
        'teamspace verify payments --deleted --since before.json',
        'teamspace verify webapp/shop -n team-payments --expect "version 2"',
      ) + '\n\nExit codes: 0 pass, 1 fail, 2 bad usage, 3 unknown.',
    )
    .action(async (name: string | undefined, flags: Flags) => {
      if ((name === undefined) !== Boolean(flags.all ?? flags.selector))
        throw new CliError('give one of a name, --all and -l SELECTOR', Exit.usage);
      if (name === undefined) return verifyMany(flags);
      const question = await questionFrom(targetFrom(name, flags), flags);
      const result = await usingCluster(flags, (client) => verify(client, question, flags.timeout, note));
      io().exitCode = EXIT_CODES[result.verdict];
      print(flags.output === 'json' ? json(result) : present(result));
    });
}

async function verifyMany(flags: Flags): Promise<void> {
  const results = await usingCluster(flags, (client) => verifyTeams(client, flags.selector, flags.timeout));
  const verdict = overall(results);
  io().exitCode = EXIT_CODES[verdict];
  if (flags.output === 'json') return print(json({ verdict, results }));
  const rows = results.map(({ verdict, target, checks }) => {
    const open = checks.find((check) => check.verdict === verdict && verdict !== 'pass');
    return [verdict, target.name, open ? `${open.name}: ${open.evidence}` : `${checks.length} checks`];
  });
  const passed = results.filter((result) => result.verdict === 'pass').length;
  const none = 'no TeamSpace was found, so nothing was checked.';
  const summary = rows.length > 0 ? `${passed} of ${rows.length} TeamSpaces are as declared.` : none;
  print(verdictTable(['TEAM', 'EVIDENCE'], rows, verdict, summary));
}

/** An unset shell variable must not turn a check off, or into one that anything passes. */
function filled(text: string): string {
  if (text === '') throw new InvalidArgumentError('Give a value, or leave the flag out.');
  return text;
}

/** With --deleted, text that is no UID would always be gone. */
function uid(text: string): string {
  if (/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError("Give the object's metadata.uid, such as 0b1f6c1e-7d0a-4c55-9a3e-2f8d1c5b7a90.");
}

function targetFrom(argument: string, { namespace, expect }: Flags): Target {
  const refuse = (message: string): CliError => new CliError(message, Exit.usage);
  const [, kind, name = ''] = /^(?:(teamspace|webapp)s?(?:\.platform\.labhub\.io)?\/)?(.*)$/is.exec(argument) ?? [];
  if (!isDnsLabel(name))
    throw refuse(`${JSON.stringify(argument)} names no TeamSpace or WebApp. Write NAME, or webapp/NAME -n NAMESPACE`);
  if (kind?.toLowerCase() === 'webapp') {
    if (namespace === undefined) throw refuse("a WebApp's namespace is needed. Add -n NAMESPACE");
    return { kind: 'WebApp', name, namespace };
  }
  if (namespace !== undefined || expect !== undefined)
    throw refuse(`-n and --expect are for WebApps. Leave them out, or write webapp/${name}`);
  return { kind: 'TeamSpace', name };
}

async function questionFrom(target: Target, { uid, deleted, expect, since }: Flags): Promise<Question> {
  if (since === undefined) return { target, uid, deleted, expect };
  const bytes = await (since === '-' ? buffer(io().stdin) : readFile(since)).catch((error: unknown) => {
    throw new CliError(`cannot read ${since}: ${messageOf(error)}. Give --since a result of -o json`, Exit.usage);
  });
  const earlier = parseEarlier(bytes, since === '-' ? 'standard input' : since, target);
  if (uid !== undefined && uid !== earlier[0].uid)
    throw new CliError(`--since is about UID ${earlier[0].uid}, and --uid names another. Leave one out`, Exit.usage);
  return { target, uid: earlier[0].uid, deleted, expect, earlier };
}

function present({ verdict, target, deleted, checks }: Result): string {
  const state = deleted ? 'gone' : 'as declared';
  const subject = `${target.kind} ${keyOf(target)}`;
  const summary = {
    pass: `${subject} is ${state}.`,
    fail: `${subject} is not ${state}.`,
    unknown: `could not find out whether ${subject} is ${state}.`,
  }[verdict];
  const rows = checks.map((check) => [check.verdict, check.name, check.evidence]);
  return verdictTable(['CHECK', 'EVIDENCE'], rows, verdict, summary);
}
