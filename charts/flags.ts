import { type Command, Option } from 'commander';
import { DEFAULT_OPTIONS } from '../src/api/installation.js';
import { Exit, Failure } from '../src/support/errors.js';

const ON = ['1', 'true', 'yes', 'on'];
const OFF = ['0', 'false', 'no', 'off'];

/**
 * The flags of `install`, `manifests` and the cdk8s app. Each can also come from a variable, for `cdk8s synth`.
 * Commander is told no default, so what it returns is what was given.
 */
export function withInstallFlags(command: Command): Command {
  const { image, namespace, maxPods, roles, objectKinds, maxGrant } = DEFAULT_OPTIONS;
  const split = (list: string): string[] => list.split(',').map((item) => item.trim());
  const flags = [
    valued('--image <image>', "the worker's image", image),
    valued('-n, --namespace <name>', "the worker's namespace", namespace),
    valued('--max-pods <number>', 'the most that spec.pods may be', maxPods).argParser(Number),
    valued('--roles <list>', 'the ClusterRoles that members may be given', roles.join()).argParser(split),
    valued(
      '--object-kinds <list>',
      'all the kinds that objects may hold, each as Role or as <plural>.<group>',
      objectKinds?.join(),
    ).argParser((list) => split(list).filter(Boolean)),
    valued('--max-grant <duration>', 'the longest that a grant may last', maxGrant),
    ...toggle('--copy-secrets', "let copies name Secrets, and the worker write those in teams' namespaces"),
    ...toggle('--no-policies', 'leave out the admission policies, for Kubernetes before 1.30'),
    ...toggle('--no-webapps', "leave out WebApp, and the worker's rights over workloads"),
    ...toggle('--no-claims', "leave out TeamSpaceClaim, and the worker's right to create TeamSpaces"),
  ];
  for (const flag of flags) command.addOption(flag);
  return command;
}

function variableOf(flag: string): string {
  return `TEAMSPACE_${flag.slice(2).replaceAll('-', '_').toUpperCase()}`;
}

function valued(flags: string, description: string, initial: string | number | undefined): Option {
  const option = new Option(flags, `${description} (default: ${initial})`);
  return option.env(variableOf(option.long ?? ''));
}

/** A switch and its opposite. The variable is read here, since to commander one that exists is on. */
function toggle(flag: string, description: string): Option[] {
  const variable = variableOf(flag);
  const negated = flag.startsWith('--no-');
  const named = new Option(flag, `${description} (env: ${variable})`);
  const opposite = new Option(flag.replace(/^--(no-)?/, negated ? '--' : '--no-'), `the opposite of ${flag} (default)`);
  // Commander gives a --no- flag a default unless the other comes first.
  const [on, off] = negated ? [opposite, named] : [named, opposite];
  const text = process.env[variable]?.trim().toLowerCase();
  if (!text) return [on, off];
  if ([...ON, ...OFF].includes(text)) return [on.default(ON.includes(text) !== negated), off];
  // Only a command that has the flag is to fail.
  const refuse = (): never => {
    const values = `${ON.join(', ')} for ${flag}, or ${OFF.join(', ')} for ${opposite.long}`;
    throw new Failure(`${variable} is ${JSON.stringify(process.env[variable])}. Set it to ${values}`, Exit.usage);
  };
  return [on.env(variable).argParser(refuse), off];
}
