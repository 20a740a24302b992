/** How each field of a team's spec is merged with its parent's and its class's. */
import { NAMESPACE_PREFIX } from '../../api/names.js';
import type { Quantity } from '../../api/quantity.js';
import { withCanonicalKeys } from '../../api/resource-list.js';
import { RULE_LISTS, type Rules } from '../../api/rules.js';
import { DEDICATED_QUOTA_KEYS } from '../../api/spec-fields.js';
import type { TeamSpaceClassSpec } from '../../api/teamspace-class.js';
import { DEFAULT_CPU, type TeamSpace, type TeamSpaceSpec } from '../../api/teamspace.js';
import { ROLE_BINDING } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { entry, filterKeys, mapValues, nonEmpty, uniqueBy } from '../../util/json.js';
import type { Layer } from './inputs.js';
import type { EffectiveSpec } from './spec.js';

interface Layers {
  own: TeamSpaceSpec;
  parent: Layer;
  defaults: Layer;
  ceiling: Record<string, Quantity>;
  /** From the weakest to the strongest: the class, the parent, the team. */
  all: Layer[];
}

/** A ceiling is also the default of a key that nobody sets. Amounts are never inherited from a parent. */
const FIELDS: { [F in keyof Required<EffectiveSpec>]: (layers: Layers) => EffectiveSpec[F] } = {
  pods: ({ own }) => own.pods,
  cpu: ({ own }) => own.cpu ?? DEFAULT_CPU,
  memory: ({ own, defaults, ceiling }) => own.memory ?? defaults.memory ?? ceiling['requests.memory']?.toString(),
  quota: ({ own, defaults, ceiling }) =>
    nonEmpty({
      ...filterKeys(ceiling, (key) => !DEDICATED_QUOTA_KEYS.includes(key)),
      ...withCanonicalKeys({ ...defaults.quota, ...own.quota }),
    }),
  burst: ({ own, defaults }) => nonEmpty({ ...withCanonicalKeys(defaults.burst), ...withCanonicalKeys(own.burst) }),
  sleep: ({ own, defaults }) => nonEmpty(own.sleep ?? defaults.sleep),
  className: ({ own, parent }) => own.className ?? parent.className,
  parent: ({ own }) => own.parent,
  parentNamespace: ({ parent }) => (parent.namespace?.startsWith(NAMESPACE_PREFIX) ? undefined : parent.namespace),
  members: ({ own }) => nonEmpty(own.members),
  classMembers: ({ defaults }) => nonEmpty(defaults.members),
  parentMembers: ({ own, parent }) => (own.inheritMembers === false ? undefined : nonEmpty(parent.members)),
  objects: ({ own }) => nonEmpty(own.objects),
  classObjects: ({ defaults }) => nonEmpty(defaults.objects),
  parentObjects: ({ own, parent }) => inheritedObjects(own, parent.objects),
  copies: ({ all }) => joined(...all.map(({ copies }) => copies)),
  podSecurity: ({ all }) => strongest(all, ({ podSecurity }) => podSecurity),
  containerDefaults: ({ all }) =>
    nonEmpty({
      requests: byKey(all, ({ containerDefaults }) => containerDefaults?.requests),
      limits: byKey(all, ({ containerDefaults }) => containerDefaults?.limits),
    }),
  network: ({ all }) =>
    nonEmpty({
      isolation: strongest(all, ({ network }) => network?.isolation),
      allowFrom: joined(...all.map(({ network }) => network?.allowFrom)),
      allowTo: joined(...all.map(({ network }) => network?.allowTo)),
      locked: strongest(all, ({ network }) => network?.locked),
    }),
  rules: ({ all }) => joinRules(...all.map(({ rules }) => rules)),
  classRules: ({ defaults }) => nonEmpty(defaults.rules),
  parentRules: ({ parent }) => nonEmpty(parent.rules),
  // Here the class wins.
  namespaceMetadata: ({ own, parent, defaults }) =>
    nonEmpty({
      labels: byKey([parent, own, defaults], ({ namespaceMetadata }) => namespaceMetadata?.labels),
      annotations: byKey([parent, own, defaults], ({ namespaceMetadata }) => namespaceMetadata?.annotations),
    }),
};

export function mergeSpec(
  own: TeamSpaceSpec,
  { defaults = {}, ceiling }: TeamSpaceClassSpec = {},
  above?: TeamSpace,
): EffectiveSpec {
  const parent = above?.spec ?? {};
  const layers = { own, parent, defaults, ceiling: withCanonicalKeys(ceiling), all: [defaults, parent, own] };
  return mapValues(FIELDS, (merge): unknown => merge(layers)) as unknown as EffectiveSpec;
}

function strongest<L, T>(layers: readonly L[], of: (layer: L) => T | undefined): T | undefined {
  return layers.map(of).findLast((value) => value !== undefined);
}

function byKey<L, T extends object>(layers: readonly L[], of: (layer: L) => T | undefined): T | undefined {
  return nonEmpty(layers.reduce((all, layer) => ({ ...all, ...of(layer) }), {} as T));
}

export function inheritedObjects(spec?: TeamSpaceSpec, objects?: KubeObject[]): KubeObject[] | undefined {
  return nonEmpty(objects?.filter((object) => spec?.inheritMembers !== false || !isKind(object, ROLE_BINDING)));
}

export function joined<T extends object>(...lists: (readonly T[] | undefined)[]): T[] | undefined {
  const items = lists.flatMap((list) => list ?? []);
  return nonEmpty(uniqueBy(items, (item) => JSON.stringify(Object.entries(item).sort())));
}

/** From the weakest layer to the strongest. An empty list stays, since it allows nothing. */
export function joinRules(...given: (Rules | undefined)[]): Rules | undefined {
  const layers = given.filter((rules) => rules !== undefined);
  if (layers.length === 0) return undefined;
  const union = (of: (rules: Rules) => string[] | undefined): string[] | undefined =>
    layers.some(of) ? [...new Set(layers.flatMap((rules) => of(rules) ?? []))] : undefined;
  const keys = byKey(layers, ({ nodeSelector }) => nodeSelector);
  return nonEmpty({
    mode: strongest(layers, ({ mode }) => mode),
    imageVersion: strongest(layers, ({ imageVersion }) => imageVersion),
    ...Object.fromEntries(RULE_LISTS.map((name) => [name, union((rules) => rules[name])])),
    nodeSelector: keys && mapValues(keys, (_, key) => union(({ nodeSelector }) => entry(nodeSelector, key)) ?? []),
  });
}
