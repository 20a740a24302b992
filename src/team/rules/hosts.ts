/**
 * Keeps the hosts of two families apart. A host that a team or its parent names is exclusive, and may overlap no host of
 * another family. Those that classes give may overlap each other.
 *
 * The marks on the namespaces say who holds what, so a holder stays one through a restore, and while it waits for its deletion.
 */
import { Label } from '../../api/names.js';
import { type Readiness, stalled } from '../../apply/status.js';
import type { KubeObject, Metadata } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { some } from '../../util/text.js';
import type { TeamInputs } from '../model/inputs.js';
import { type EffectiveSpec, lastApplied, targetNamespace } from '../model/spec.js';
import type { ObservedNamespace } from '../namespace/ownership.js';
import { covers } from './entries.js';
import { markedList, ruleMarks } from './marks.js';
import { declaredRules } from './merge.js';

export const HOST_CONFLICT = 'HostConflict';

type Marks = Pick<Metadata, 'labels' | 'annotations'>;

interface Host {
  name: string;
  exclusive: boolean;
}

export interface HostInputs extends TeamInputs {
  target?: Read<ObservedNamespace>;
  /** The namespaces whose hosts may overlap the team's. One with no creationTimestamp is just being marked. */
  hostHolders?: Read<KubeObject[]>;
}

function hostsIn(marks: Marks): Host[] {
  const exclusive = new Set(markedList(marks, 'exclusiveHosts'));
  return (markedList(marks, 'hosts') ?? []).map((name) => ({ name, exclusive: exclusive.has(name) }));
}

/** `example.com` and `com`, for `shop.example.com` and for `*.example.com`. */
function domainsOf(host: string): string[] {
  return [...host.matchAll(/\./g)].map(({ index }) => host.slice(index + 1));
}

/** The index keys of a namespace, so that finding overlaps does not take a look at every team. */
export function heldHostKeys(marks: Marks): string[] {
  const keys = hostsIn(marks).flatMap(({ name, exclusive }) =>
    [`is/${name}`, ...domainsOf(name).map((domain) => `under/${domain}`)].map((key) => `host/${exclusive}/${key}`),
  );
  return [...new Set(keys)];
}

/** The keys under which the holders are of all that would conflict with these marks. */
export function rivalHostKeys(marks: Marks): string[] {
  const keys = hostsIn(marks).flatMap(({ name, exclusive }) => {
    const wider = domainsOf(name).map((domain) => `is/*.${domain}`);
    const overlapping = [name.startsWith('*.') ? `under/${name.slice(2)}` : `is/${name}`, ...wider];
    return (exclusive ? [true, false] : [true]).flatMap((theirs) => overlapping.map((key) => `host/${theirs}/${key}`));
  });
  return [...new Set(keys)];
}

/** For all the hosts that a plan may give the team. */
export function wantedHostKeys(inputs: TeamInputs): string[] {
  const had = lastApplied(inputs.team);
  return [...new Set([had ?? {}, declaredRules(inputs, had)].map(ruleMarks).flatMap(rivalHostKeys))];
}

const familyOf = ({ labels }: Marks): string | undefined => labels?.[Label.parent] ?? labels?.[Label.team];

/** Whether a namespace with the first marks would get a host that it does not hold by the second. */
export function gainsHosts(wanted: Marks, held: Marks = {}): boolean {
  return hostsIn(wanted).some((host) => !holds(held, familyOf(wanted), host));
}

/** A team that leaves its family, or makes a host exclusive, asks for it anew. */
function holds(marks: Marks, family: string | undefined, { name, exclusive }: Host): boolean {
  const isHeld = (list: 'hosts' | 'exclusiveHosts'): boolean => markedList(marks, list)?.includes(name) === true;
  return familyOf(marks) === family && isHeld(exclusive ? 'exclusiveHosts' : 'hosts');
}

/** While the holders cannot be read, the team keeps its hosts and gains none. */
export function withoutTakenHosts(
  effective: EffectiveSpec,
  { team, claim, target, hostHolders }: HostInputs,
): { effective: EffectiveSpec; conflict?: Readiness } {
  if (!effective.rules?.hosts) return { effective };
  const [family, own] = [effective.parent ?? team.metadata.name, ifPresent(target)?.namespace.metadata];
  const rivals = (ifPresent(hostHolders) ?? [])
    .filter(({ metadata }) => metadata.name !== targetNamespace(team) && familyOf(metadata) !== family)
    .map(({ metadata }) => ({ metadata, hosts: hostsIn(metadata) }));
  // Should two hold one host, as after a restore, the older namespace keeps it.
  const age = ({ creationTimestamp = 'new', name }: Metadata): string => `${creationTimestamp} ${name}`;

  const taken: string[] = [];
  const kept = hostsIn(ruleMarks(effective)).filter((host) => {
    const isHeld = own !== undefined && holds(own, family, host);
    for (const { metadata, hosts } of rivals) {
      const other = isHeld && age(own) < age(metadata) ? undefined : hosts.find((each) => conflict(host, each));
      if (!other) continue;
      // A claim's status repeats this message, and its readers may know of no other team.
      const whose = claim ? "another team's" : `${other.name} of TeamSpace ${metadata.labels?.[Label.team]}`;
      taken.push(`${host.name} overlaps ${whose}`);
      return false;
    }
    return isHeld || hostHolders?.state !== 'unknown';
  });
  const next = 'The team goes without, until the other lets go. Take the host out of one of them.';
  return {
    effective: { ...effective, rules: { ...effective.rules, hosts: kept.map(({ name }) => name) } },
    conflict: taken.length > 0 ? stalled(HOST_CONFLICT, `${some(taken, '; ')}. ${next}`) : undefined,
  };
}

function conflict(a: Host, b: Host): boolean {
  return (a.exclusive || b.exclusive) && (covers('hosts', a.name, b.name) || covers('hosts', b.name, a.name));
}
