import { type Command, Option } from 'commander';
import { DEFAULT_OPTIONS } from '../src/api/installation.js';

/** The flags of `teamspace manifests` and of the cdk8s app. Each can also come from a variable, for `cdk8s synth`. */
export function withInstallFlags(command: Command): Command {
  const { image, namespace, maxPods, roles, objectKinds, maxGrant } = DEFAULT_OPTIONS;
  const split = (list: string): string[] => list.split(',').map((item) => item.trim());
  const flags = [
    new Option('--image <image>', "the worker's image").default(image).env('TEAMSPACE_IMAGE'),
    new Option('-n, --namespace <name>', "the worker's namespace").default(namespace).env('TEAMSPACE_NAMESPACE'),
    new Option('--max-pods <number>', 'the most that spec.pods may be')
      .default(maxPods)
      .argParser(Number)
      .env('TEAMSPACE_MAX_PODS'),
    new Option('--roles <list>', 'the ClusterRoles that members may be given')
      .default(roles, roles.join(','))
      .argParser(split)
      .env('TEAMSPACE_ROLES'),
    new Option('--object-kinds <list>', 'all the kinds that objects may hold, each as Role or as <plural>.<group>')
      .default(objectKinds, objectKinds?.join(','))
      .argParser((list) => split(list).filter(Boolean))
      .env('TEAMSPACE_OBJECT_KINDS'),
    toggle('--copy-secrets', "let copies name Secrets, and the worker write those in teams' namespaces"),
    new Option('--max-grant <duration>', 'the longest that a grant may last')
      .default(maxGrant)
      .env('TEAMSPACE_MAX_GRANT'),
    toggle('--no-policies', 'leave out the admission policies, for Kubernetes before 1.30'),
    toggle('--no-webapps', "leave out WebApp, and the worker's rights over workloads"),
    toggle('--no-claims', "leave out TeamSpaceClaim, and the worker's right to create TeamSpaces"),
  ];
  for (const flag of flags) command.addOption(flag);
  return command;
}

/** To commander, a variable that exists is on. `TEAMSPACE_NO_POLICIES=0` must not drop the policies. */
function toggle(flag: string, description: string): Option {
  const variable = `TEAMSPACE_${flag.slice(2).replaceAll('-', '_').toUpperCase()}`;
  const option = new Option(flag, description);
  return /^\s*(0|false|no|off|)\s*$/i.test(process.env[variable] ?? '1') ? option : option.env(variable);
}
