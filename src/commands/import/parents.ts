/** Groups imported namespaces under new parents. It is pure. */
import type { Member } from '../../api/spec-fields.js';
import { type TeamSpace, teamSpace, type TeamSpaceSpec, UNLIMITED } from '../../api/teamspace.js';
import { tenantOf } from '../../apply/keepers.js';
import type { Namespace } from '../../kube/builtin.js';
import { entry, groupBy, nonEmpty, sameJson } from '../../util/json.js';
import { memberId } from './access.js';
import type { Description } from './describe.js';
import { STEM_LENGTH } from './naming.js';
import { Causes } from './notes.js';

/** The group of each namespace that has one: the value of the label, or else its Capsule Tenant. */
export function groupsOf(namespaces: readonly Namespace[], label?: string): Map<string, string> {
  const groups = new Map<string, string>();
  for (const namespace of namespaces) {
    const group = (label && entry(namespace.metadata.labels, label)) || tenantOf(namespace);
    if (group) groups.set(namespace.metadata.name, group);
  }
  return groups;
}

/**
 * A parent is always new, and has only the members and the rules that all its children have: whatever else it had, its children would inherit. `taken` are
 * the names of the TeamSpaces that exist, and those whose `team-<name>` does.
 */
export function withParents(
  described: readonly Description[],
  groups: ReadonlyMap<string, string>,
  taken: readonly string[],
): { parents: TeamSpace[]; described: Description[] } {
  const names = new Set([...taken, ...described.map(({ manifest }) => manifest.metadata.name)]);
  const parents = new Map<string | undefined, TeamSpace>();
  for (const [group, children] of groupBy(described, ({ namespace }) => groups.get(namespace))) {
    if (!group) continue;
    const name = freeName(group, names);
    names.add(name);
    const members = commonMembers(children);
    // Its namespace has none of its children's policies, so it must be no place to run a pod.
    const quota = { 'count/pods': '0' };
    const [first, ...others] = children.map(({ manifest }) => manifest.spec?.rules);
    const rules = others.every((other) => sameJson(other, first)) ? first : undefined;
    parents.set(group, teamSpace(name, { deletionPolicy: 'Retain', pods: 1, cpu: UNLIMITED, quota, members, rules }));
  }
  return {
    parents: [...parents.values()],
    described: described.map((child) => {
      const parent = parents.get(groups.get(child.namespace));
      return parent ? under(parent, child) : child;
    }),
  };
}

function freeName(group: string, taken: ReadonlySet<string>): string {
  const words = (group.toLowerCase().match(/[a-z0-9]+/g) ?? []).join('-');
  const stem = words.slice(0, STEM_LENGTH - '-parent'.length).replace(/-$/, '');
  for (let number = 0; ; number++) {
    const name = [stem, `${stem}-parent`][number] ?? `${stem}-parent-${number}`;
    if (!taken.has(name)) return name;
  }
}

/** Those who have the same role in every child. One child alone shows nothing about the group. */
function commonMembers(children: readonly Description[]): Member[] | undefined {
  const [first = [], ...others] = children.map(({ manifest }) => manifest.spec?.members ?? []);
  const sets = others.map((members) => new Set(members.map(memberId)));
  return nonEmpty(first.filter((member) => sets.length > 0 && sets.every((ids) => ids.has(memberId(member)))));
}

function under({ metadata: { name }, spec: inherited }: TeamSpace, child: Description): Description {
  const hoisted = new Set(inherited?.members?.map(memberId));
  const spec = child.manifest.spec as TeamSpaceSpec;
  const members = nonEmpty(spec.members?.filter((member) => !hoisted.has(memberId(member))));
  return {
    ...child,
    manifest: {
      ...child.manifest,
      spec: { parent: name, ...spec, members, rules: inherited?.rules ? undefined : spec.rules },
    },
    notes: [...child.notes, { ...Causes.parent, item: `parent ${name}` }],
  };
}
