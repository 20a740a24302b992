/** Finds what is already in a cluster and breaks a team's rules, for `violations`, `plan` and `doctor`. */
import { type CommonStatus, findCondition } from '../api/conditions.js';
import { Label } from '../api/names.js';
import { ownersOfKind } from '../apply/actions.js';
import { stillCounts } from '../controllers/webapp/rollout.js';
import {
  DEPLOYMENT,
  INGRESS_CLASS,
  JOB,
  type Namespace,
  POD,
  PRIORITY_CLASS,
  REPLICA_SET,
  STORAGE_CLASS,
} from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { servedVersions } from '../kube/discovery.js';
import { explain } from '../kube/errors.js';
import { isKind, type Kind } from '../kube/kinds.js';
import { isDeleting, type KubeObject, nameOf } from '../kube/objects.js';
import { attempt, ifPresent } from '../kube/read.js';
import type { Violation } from '../team/rules/evaluate.js';
import { markedList, markedRules } from '../team/rules/marks.js';
import { SCOPES } from '../team/rules/scopes.js';
import { nonEmpty } from '../util/json.js';
import { some } from '../util/text.js';

export interface ObjectViolation extends Violation {
  kind: string;
  name: string;
  namespace?: string;
}

/** The kinds that rules are about, and that this cluster serves. */
export async function kindsWithRules(client: KubeClient): Promise<Kind[]> {
  const optional = SCOPES.flatMap(({ optional = [] }) => optional);
  const served = await Promise.all(optional.map(({ group, plural }) => servedVersions(client, group, plural)));
  return [...SCOPES.flatMap(({ kinds }) => kinds), ...served.flatMap((versions) => versions.slice(0, 1))];
}

/** What will make no pod again is left out, and so is a ReplicaSet whose Deployment speaks for it. */
export function stillMatters(object: KubeObject): boolean {
  if (isDeleting(object)) return false;
  if (isKind(object, POD)) return stillCounts(object);
  if (isKind(object, REPLICA_SET)) return ownersOfKind(object, DEPLOYMENT).length === 0;
  const isTrue = (type: string): boolean => findCondition(object.status as CommonStatus, type)?.status === 'True';
  return !isKind(object, JOB) || !['Complete', 'Failed'].some(isTrue);
}

export function violationsIn(object: KubeObject, violations: readonly Violation[]): ObjectViolation[] {
  const { name, namespace } = object.metadata;
  return violations.map((violation) => ({ kind: object.kind, name, namespace, ...violation }));
}

/** In one namespace, or in all. It goes page by page, and holds no object. `unread` says why a kind is missing. */
export async function findViolations(
  client: KubeClient,
  kinds: readonly Kind[],
  namespace: string | undefined,
  check: (object: KubeObject) => Violation[],
): Promise<{ violations: ObjectViolation[]; unread: string[] }> {
  const [found, unread]: [ObjectViolation[][], string[]] = [[], []];
  const keep = (object: KubeObject): ObjectViolation[] | undefined =>
    stillMatters(object) ? nonEmpty(violationsIn(object, check(object))) : undefined;
  for (const kind of kinds) {
    const read = await attempt(client.snapshot(kind, { namespace }, keep));
    if (read.state === 'unknown') unread.push(`${kind.plural}: ${explain(read.error)}`);
    found.push(ifPresent(read)?.items.flat() ?? []);
  }
  return { violations: found.flat(), unread };
}

const isDefaultBy =
  (...keys: string[]) =>
  ({ metadata }: KubeObject): boolean =>
    keys.some((key) => metadata.annotations?.[`${key}.kubernetes.io/is-default-class`] === 'true');

const CLASS_KINDS = [
  { rule: 'ingressClasses', kind: INGRESS_CLASS, isDefault: isDefaultBy('ingressclass') },
  { rule: 'storageClasses', kind: STORAGE_CLASS, isDefault: isDefaultBy('storageclass', 'storageclass.beta') },
  {
    rule: 'priorityClasses',
    kind: PRIORITY_CLASS,
    isDefault: ({ globalDefault }: KubeObject) => globalDefault === true,
  },
] as const;

/** Admission fills in the default before a policy sees the object, so what names no class is refused where that is not listed. */
export async function unlistedDefaults(client: KubeClient, namespaces: readonly Namespace[]): Promise<string[]> {
  const found = CLASS_KINDS.map(async ({ rule, kind, isDefault }) => {
    const ruled = namespaces.filter(({ metadata }) => markedRules(metadata)?.[rule]);
    const defaults = ruled.length > 0 ? (await client.list(kind)).filter(isDefault).map(nameOf) : [];
    return defaults.flatMap((name) => {
      const lacking = ruled.filter(({ metadata }) => !markedList(metadata, rule)?.includes(name));
      const teams = some(lacking.map(({ metadata }) => metadata.labels?.[Label.team] ?? metadata.name));
      const effect = 'so whatever names no class breaks that rule. List it, or name a class in each manifest';
      return teams ? `The default ${kind.kind}, ${name}, is not in rules.${rule} of ${teams}, ${effect}.` : [];
    });
  });
  return (await Promise.all(found)).flat();
}
