import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { isDnsLabel } from '../../api/schema.js';
import {
  type ClusterFlags,
  duration,
  examples,
  namespaceName,
  usingCluster,
  withClusterFlags,
} from '../../cli/flags.js';
import { json, note, print } from '../../cli/output.js';
import { EXIT_CODES, paintVerdict, verdictTable } from '../../cli/verdicts.js';
import { keyOf } from '../../kube/objects.js';
import { Exit, Failure, messageOf } from '../../support/errors.js';
import type { Question, Target } from './check.js';
import type { Result } from './verify.js';

const FOR_ONE = ['namespace', 'uid', 'deleted', 'since', 'expect'];

interface Flags extends ClusterFlags {
  all?: boolean;
  selector?: string;
  namespace?: string;
  uid?: string;
  deleted?: boolean;
  since?: string;
  timeout?: number;
  expect?: string;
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
    .addOption(new Option('-o, --output <format>', 'the format').choices(['table', 'json']).default('table'))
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
        throw new Failure('give one of a name, --all and -l SELECTOR', Exit.usage);
      if (name === undefined) return verifyMany(flags);
      const question = await questionFrom(targetFrom(name, flags), flags);
      const { verify } = await import('./verify.js');
      const result = await usingCluster(flags, (client) =>
        verify(client, question, { timeoutMs: flags.timeout, onWait: progress() }),
      );
      process.exitCode = EXIT_CODES[result.verdict];
      print(flags.output === 'json' ? json(result) : present(result));
    });
}

async function verifyMany(flags: Flags): Promise<void> {
  const { verifyTeams, resultsText } = await import('./many.js');
  const results = await usingCluster(flags, (client) => verifyTeams(client, flags.selector, flags.timeout));
  process.exitCode = EXIT_CODES[results.verdict];
  print(flags.output === 'json' ? json(results) : resultsText(results));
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
  const refuse = (message: string): Failure => new Failure(message, Exit.usage);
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
  const bytes = await (since === '-' ? buffer(process.stdin) : readFile(since)).catch((error: unknown) => {
    throw new Failure(`cannot read ${since}: ${messageOf(error)}. Give --since a result of -o json`, Exit.usage);
  });
  const { parseEarlier } = await import('./history.js');
  const earlier = parseEarlier(bytes, since === '-' ? 'standard input' : since, target);
  if (uid !== undefined && uid !== earlier[0].uid)
    throw new Failure(`--since is about UID ${earlier[0].uid}, and --uid names another. Leave one out`, Exit.usage);
  return { target, uid: earlier[0].uid, deleted, expect, earlier };
}

/** Says what is being waited for, each time that changes. */
function progress(): (result: Result) => void {
  let last: string | undefined;
  return ({ checks }) => {
    const open = checks.find(({ verdict }) => verdict !== 'pass');
    const line = `waiting for ${open?.name}: ${open?.evidence}`;
    if (line !== last) note(line);
    last = line;
  };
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
  return `${verdictTable([['VERDICT', 'CHECK', 'EVIDENCE'], ...rows])}\n\n${paintVerdict(`${verdict}: ${summary}`)}`;
}
