/** Merges a team's spec with its parent and its class, and says where the team asks for more than the class allows. */
import { canonicalAmounts, canonicalQuotaKey, withCanonicalKeys } from '../../api/amounts.js';
import { Label, NAMESPACE_PREFIX } from '../../api/names.js';
import { peerProblems } from '../../api/peer.js';
import { milli, type Quantity } from '../../api/quantity.js';
import {
  CONTAINER_RESOURCES,
  type ContainerResources,
  ISOLATION_LEVELS,
  type Member,
  POD_SECURITY_LEVELS,
} from '../../api/settings.js';
import { declaredSize, KIB, MOST_ANNOTATIONS, MOST_STORED, storedSize, tooLarge } from '../../api/size.js';
import { DEFAULT_CPU, type TeamSpace, type TeamSpaceSpec, UNLIMITED } from '../../api/teamspace.js';
import type { TeamSpaceClassSpec } from '../../api/teamspace-class.js';
import type { Problem } from '../../api/validate.js';
import { ROLE_BINDING } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { entry, nonEmpty, uniqueBy } from '../../support/json.js';

type Inherited = 'memory' | 'quota' | 'containerDefaults' | 'network' | 'podSecurity' | 'namespaceMetadata';

/** All that a team's objects are made from. */
export interface Settings extends Pick<
  TeamSpaceSpec,
  'pods' | 'className' | 'parent' | 'objects' | 'copies' | Inherited
> {
  cpu: string;
  /** The lists stay apart, so that each can stand in for a declaration that cannot be read. */
  members?: Member[];
  classMembers?: Member[];
  parentMembers?: Member[];
  classObjects?: KubeObject[];
  parentObjects?: KubeObject[];
  /** Set only if it is not `team-<parent>`. */
  parentNamespace?: string;
}

/** The settings that were last applied. They also say which children were made, and who was given access. */
export function lastApplied({ status }: TeamSpace): Settings | undefined {
  return status?.applied;
}

/** The ResourceQuota's `hard`. */
export function hardLimits({ pods, cpu, memory, quota = {} }: Settings): Record<string, string> {
  return {
    ...canonicalAmounts(quota),
    pods: String(pods),
    ...(cpu !== UNLIMITED && { 'requests.cpu': cpu }),
    ...(memory && { 'requests.memory': memory }),
  };
}

/** The same settings with these limits. `undefined` removes one. */
export function withLimits(settings: Settings, limits: Record<string, string | undefined>): Settings {
  const { pods, 'requests.cpu': cpu, 'requests.memory': memory, ...quota } = limits;
  const others = Object.entries({ ...withCanonicalKeys(settings.quota), ...quota }).filter(
    (limit): limit is [string, Quantity] => limit[1] !== undefined,
  );
  return {
    ...settings,
    pods: 'pods' in limits ? Number(milli(pods ?? 0) / 1000n) : settings.pods,
    cpu: 'requests.cpu' in limits ? (cpu ?? UNLIMITED) : settings.cpu,
    memory: 'requests.memory' in limits ? memory : settings.memory,
    quota: nonEmpty(Object.fromEntries(others)),
  };
}

/** For a value the team wins over the parent, and the parent over the class. Amounts are not inherited from a parent. */
export function mergeSettings(
  spec: TeamSpaceSpec,
  { defaults = {}, ceiling = {} }: TeamSpaceClassSpec = {},
  parent?: TeamSpace,
): Settings {
  const { pods, 'requests.cpu': cpu, 'requests.memory': memory, ...otherCeilings } = withCanonicalKeys(ceiling);
  const inherited: Partial<TeamSpaceSpec> = parent?.spec ?? {};
  type Layer = Pick<Partial<TeamSpaceSpec>, Inherited>;
  const layers: Layer[] = [defaults, inherited, spec];
  const last = <T>(of: (layer: Layer) => T | undefined): T | undefined =>
    layers.map(of).findLast((value) => value !== undefined);
  const merged = <T extends object>(of: (layer: Layer) => T | undefined, order = layers): T | undefined =>
    nonEmpty(order.reduce((all, layer) => ({ ...all, ...of(layer) }), {} as T));
  const classWins = [inherited, spec, defaults];
  return {
    pods: spec.pods,
    cpu: spec.cpu ?? DEFAULT_CPU,
    className: spec.className ?? inherited.className,
    parent: spec.parent,
    parentNamespace: inherited.namespace?.startsWith(NAMESPACE_PREFIX) ? undefined : inherited.namespace,
    memory: spec.memory ?? defaults.memory ?? memory?.toString(),
    quota: nonEmpty({ ...otherCeilings, ...withCanonicalKeys({ ...defaults.quota, ...spec.quota }) }),
    containerDefaults: nonEmpty({
      requests: merged(({ containerDefaults }) => containerDefaults?.requests),
      limits: merged(({ containerDefaults }) => containerDefaults?.limits),
    }),
    members: nonEmpty(spec.members),
    classMembers: nonEmpty(defaults.members),
    parentMembers: spec.inheritMembers === false ? undefined : nonEmpty(inherited.members),
    objects: nonEmpty(spec.objects),
    classObjects: nonEmpty(defaults.objects),
    parentObjects: inheritedObjects(spec, inherited.objects),
    copies: joined(defaults.copies, inherited.copies, spec.copies),
    network: nonEmpty({
      isolation: last(({ network }) => network?.isolation),
      allowFrom: joined(...layers.map(({ network }) => network?.allowFrom)),
      allowTo: joined(...layers.map(({ network }) => network?.allowTo)),
      locked: last(({ network }) => network?.locked),
    }),
    podSecurity: last(({ podSecurity }) => podSecurity),
    namespaceMetadata: nonEmpty({
      labels: merged(({ namespaceMetadata }) => namespaceMetadata?.labels, classWins),
      annotations: merged(({ namespaceMetadata }) => namespaceMetadata?.annotations, classWins),
    }),
  };
}

export function inheritedObjects(
  spec: TeamSpaceSpec | undefined,
  objects: KubeObject[] | undefined,
): KubeObject[] | undefined {
  return nonEmpty(objects?.filter((object) => spec?.inheritMembers !== false || !isKind(object, ROLE_BINDING)));
}

export function joined<T extends object>(...lists: (readonly T[] | undefined)[]): T[] | undefined {
  return nonEmpty(
    uniqueBy(
      lists.flatMap((list) => list ?? []),
      (item) => JSON.stringify(Object.entries(item).sort()),
    ),
  );
}

/** Each way in which the merged settings go beyond the class, in words. */
export function excesses(settings: Settings, { defaults = {}, ceiling = {} }: TeamSpaceClassSpec): string[] {
  const hard = hardLimits(settings);
  const found = Object.entries(ceiling).flatMap(([key, most]) => {
    const asked = entry(hard, canonicalQuotaKey(key)) ?? UNLIMITED;
    return asked === UNLIMITED || milli(asked) > milli(most)
      ? [`${key} is ${asked}, above the ceiling of ${most}`]
      : [];
  });
  const looser = <T>(field: string, levels: readonly T[], asked: T | undefined, least: T | undefined): void => {
    if (asked === undefined || least === undefined || levels.indexOf(asked) >= levels.indexOf(least)) return;
    found.push(`${field} is ${String(asked)}, looser than the class's ${String(least)}`);
  };
  looser('podSecurity', POD_SECURITY_LEVELS, settings.podSecurity, defaults.podSecurity);
  looser('network.isolation', ISOLATION_LEVELS, settings.network?.isolation, defaults.network?.isolation);
  looser('network.locked', [false, true], settings.network?.locked, defaults.network?.locked);
  const version = settings.namespaceMetadata?.labels?.[Label.podSecurityVersion];
  if (defaults.podSecurity && version !== defaults.namespaceMetadata?.labels?.[Label.podSecurityVersion])
    found.push(`${Label.podSecurityVersion} is ${version}, and only a class that sets podSecurity may set that`);
  return found;
}

export function networkProblems({ network }: Settings): Problem[] {
  return (['allowFrom', 'allowTo'] as const).flatMap(
    (field) => network?.[field]?.flatMap((peer, index) => peerProblems(peer, ['spec', 'network', field, index])) ?? [],
  );
}

/** A request above its limit. The CRD cannot see it, because one of the two may come from the class. */
export function resourceProblems(field: string, { requests, limits }: ContainerResources = {}): Problem[] {
  return CONTAINER_RESOURCES.flatMap((resource) => {
    const [request, limit]: (Quantity | undefined)[] = [requests?.[resource], limits?.[resource]];
    if (request === undefined || limit === undefined || milli(request) <= milli(limit)) return [];
    const message = `is ${request}, above the limit of ${limit}: lower it, or raise the limit`;
    return [{ path: ['spec', field, 'requests', resource], message }];
  });
}

/** The CRD bounds the team and its class each alone, and cannot see the object's own metadata. */
export function sizeProblems(team: TeamSpace, settings: Settings): Problem[] {
  const annotations = Buffer.byteLength(
    Object.entries(settings.namespaceMetadata?.annotations ?? {})
      .flat()
      .join(''),
  );
  if (annotations > MOST_ANNOTATIONS) {
    const message = `with what it inherits, comes to ${Math.ceil(annotations / KIB)} KiB, and the limit is ${MOST_ANNOTATIONS / KIB} KiB. Shorten or remove some`;
    return [{ path: ['spec', 'namespaceMetadata', 'annotations'], message }];
  }
  const size = declaredSize(team) + storedSize(settings);
  return size > MOST_STORED
    ? [{ path: [], message: tooLarge('with the status, which repeats the settings, the object', size) }]
    : [];
}
