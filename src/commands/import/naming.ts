/** Chooses a TeamSpace's name for each namespace, or says why it can have none. It is pure. */
import { API_VERSION, Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { TEAMSPACE, type TeamSpace } from '../../api/teamspace.js';
import type { Validator } from '../../api/validate.js';
import { consentCommand, holdsByUid, targetNamespace } from '../../controllers/teamspace/ownership.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting } from '../../kube/objects.js';
import { isPlatforms } from './keepers.js';
import type { Needs } from './notes.js';

/** Leaves room for a number, within the 58 characters of a name. */
export const STEM_LENGTH = 52;

/** Why a namespace is not imported. */
export interface Refusal {
  namespace: string;
  cause: 'missing' | 'deleting' | 'held' | 'asked' | 'name' | 'platform' | 'pods' | 'overwrite';
  reason: string;
  /** The TeamSpace that waits for its consent. */
  askedBy?: string;
  needs?: Needs[];
}

type Naming = { namespace: Namespace; name: string } | Refusal;

/** No name is given twice, and none that exists: applying it would change that other team. */
export function chooseNames(
  namespaces: readonly Namespace[],
  teams: readonly TeamSpace[],
  validate: Validator,
  force = false,
): Naming[] {
  const requesters = new Map(teams.map((team) => [targetNamespace(team), team]));
  const taken = new Set(teams.map(({ metadata }) => metadata.name));
  const fixed = (namespace: string): string | undefined =>
    namespace.startsWith(NAMESPACE_PREFIX) ? namespace.slice(NAMESPACE_PREFIX.length) : undefined;
  const spokenFor = new Set(namespaces.map(({ metadata }) => fixed(metadata.name)));
  const problemWith = (name: string, namespace?: string): string | undefined =>
    validate({ apiVersion: API_VERSION, kind: TEAMSPACE.kind, metadata: { name }, spec: { pods: 1, namespace } })[0]
      ?.message;

  const freeName = ({ metadata }: Namespace): string => {
    const isFree = (name: string): boolean => !taken.has(name) && !spokenFor.has(name) && !problemWith(name);
    // Under the name in its label, a namespace that lost its TeamSpace is taken back with no consent.
    const natural = [metadata.labels?.[Label.team] ?? '', metadata.name].find(isFree);
    if (natural) return natural;
    const stem = metadata.name.slice(0, STEM_LENGTH).replace(/-+$/, '');
    for (let number = 2; ; number++) if (isFree(`${stem}-${number}`) || number > 99_999) return `${stem}-${number}`;
  };

  return namespaces.map((namespace): Naming => {
    const own = namespace.metadata.name;
    const refuse = (cause: Refusal['cause'], reason: string): Refusal => ({ namespace: own, cause, reason });
    const requester = requesters.get(own);
    if (isDeleting(namespace)) return refuse('deleting', 'it is being deleted');
    if (requester) {
      const { name } = requester.metadata;
      return holdsByUid(requester, namespace)
        ? refuse('held', `TeamSpace ${name} already has it`)
        : {
            ...refuse('asked', `TeamSpace ${name} already asks for it. To consent: ${consentCommand(own, name)}`),
            askedBy: name,
          };
    }
    const name = fixed(own) ?? freeName(namespace);
    if (taken.has(name))
      return refuse('name', `only a TeamSpace named ${name} may have it, and that one has another namespace`);
    const problem = problemWith(name, own);
    if (problem) return refuse('name', problem);
    if (!force && isPlatforms(namespace))
      return refuse('platform', "it is the platform's own, and a quota there can stop the cluster. --force imports it");
    taken.add(name);
    return { namespace, name };
  });
}
