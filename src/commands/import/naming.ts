/** Chooses a TeamSpace's name for each namespace, or says why it can have none. It is pure. */
import { Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { type TeamSpace, teamSpace } from '../../api/teamspace.js';
import type { Validator } from '../../api/validate.js';
import { isPlatforms } from '../../apply/keepers.js';
import type { Namespace } from '../../kube/builtin.js';
import { isDeleting, nameOf } from '../../kube/objects.js';
import { targetNamespace } from '../../team/model/spec.js';
import { consentCommand, holdsByUid } from '../../team/namespace/ownership.js';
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

/** Only the TeamSpace `a` may have the namespace `team-a`. */
export function fixedName(namespace: string): string | undefined {
  return namespace.startsWith(NAMESPACE_PREFIX) ? namespace.slice(NAMESPACE_PREFIX.length) : undefined;
}

/** No name is given twice, and none that exists: applying it would change that other team. */
export function chooseNames(
  namespaces: readonly Namespace[],
  teams: readonly TeamSpace[],
  validate: Validator,
  force = false,
): Naming[] {
  const requesters = new Map(teams.map((team) => [targetNamespace(team), team]));
  const taken = new Set(teams.map(nameOf));
  const spokenFor = new Set(namespaces.map(({ metadata }) => fixedName(metadata.name)));
  const errorWith = (name: string, namespace?: string): string | undefined =>
    validate(teamSpace(name, { pods: 1, namespace }))[0]?.message;

  const freeName = ({ metadata }: Namespace): string => {
    const isFree = (name: string): boolean => !taken.has(name) && !spokenFor.has(name) && !errorWith(name);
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
    if (requester && holdsByUid(requester, namespace))
      return refuse('held', `TeamSpace ${nameOf(requester)} already has it`);
    if (requester) {
      const askedBy = nameOf(requester);
      const reason = `TeamSpace ${askedBy} already asks for it. To consent: ${consentCommand(own, askedBy)}`;
      return { ...refuse('asked', reason), askedBy };
    }
    const name = fixedName(own) ?? freeName(namespace);
    if (taken.has(name))
      return refuse('name', `only a TeamSpace named ${name} may have it, and that one has another namespace`);
    const error = errorWith(name, own);
    if (error) return refuse('name', error);
    if (!force && isPlatforms(namespace))
      return refuse('platform', "it is the platform's own, and a quota there can stop the cluster. --force imports it");
    taken.add(name);
    return { namespace, name };
  });
}
