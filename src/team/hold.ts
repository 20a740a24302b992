/** What reaches a stalled team all the same: whatever its inputs make stricter. Nothing here loosens or raises, but for a waking. */
import { Label } from '../api/names.js';
import { type Peer, peerErrors } from '../api/peer.js';
import { milli, type Quantity } from '../api/quantity.js';
import { ISOLATION_LEVELS, POD_SECURITY_LEVELS } from '../api/spec-fields.js';
import { UNLIMITED } from '../api/teamspace.js';
import { ifPresent } from '../kube/read.js';
import { entry, filterKeys, mapValues, nonEmpty, sameJson } from '../util/json.js';
import { joined, mergeSpec } from './model/inherit.js';
import type { TeamInputs } from './model/inputs.js';
import type { EffectiveSpec } from './model/spec.js';
import { heldRules } from './rules/merge.js';

type Security = Pick<EffectiveSpec, 'podSecurity' | 'network'>;

/** `whole` is the merged spec, if the team, its parent and its class could all be read whole. */
export function heldSpec(had: EffectiveSpec, inputs: TeamInputs, whole?: EffectiveSpec): EffectiveSpec {
  const [{ own, classDefaults = {} }, defaults] = [inputs, inputs.classSpec?.defaults];
  // A child may be looser than its parent, and no team looser than its class.
  const security = ({ podSecurity, network }: Security = {}): Security => ({ podSecurity, network });
  const inherited = { defaults: security(ifPresent(inputs.parent)?.own) };
  const declared = [classDefaults, mergeSpec({ ...security(own), pods: had.pods }, inherited)];
  const tightened = tighten(had, declared, whole);
  // A schedule is followed as soon as it can be read, or a stall would keep a team asleep.
  const sleep = whole ? whole.sleep : nonEmpty(own?.sleep ?? had.sleep);
  const held = { ...tightened, ...heldRules(tightened, inputs), sleep };

  // An early version would weaken the level that the class demands.
  const version = Label.podSecurityVersion;
  const { labels } = held.namespaceMetadata ?? {};
  if (!defaults?.podSecurity || !labels?.[version] || defaults.namespaceMetadata?.labels?.[version]) return held;
  const others = nonEmpty(filterKeys(labels, (key) => key !== version));
  return { ...held, namespaceMetadata: { ...held.namespaceMetadata, labels: others } };
}

/** `declared` is what could be read of the team and its class. */
function tighten(had: EffectiveSpec, declared: readonly Security[], whole?: EffectiveSpec): EffectiveSpec {
  const all = [had, ...declared];
  const strictest = <T>(levels: readonly T[], of: (security: Security) => T | undefined): T | undefined =>
    levels.findLast((level) => all.some((security) => of(security) === level));
  const isolation = strictest(ISOLATION_LEVELS, ({ network }) => network?.isolation);
  const peers = (field: 'allowFrom' | 'allowTo', isolating: string[]): Peer[] | undefined => {
    const [before, wanted] = [had.network?.[field], joined(...declared.map(({ network }) => network?.[field]))];
    const valid = (list?: Peer[]): Peer[] | undefined =>
      nonEmpty(list?.filter((peer) => peerErrors(peer, []).length === 0));
    if (!isolating.includes(isolation ?? '')) return before;
    // Traffic that was not restricted before loses nothing by its exceptions, and needs them.
    if (!isolating.includes(had.network?.isolation ?? ''))
      return valid(whole ? whole.network?.[field] : joined(before, wanted));
    return whole ? nonEmpty(before?.filter((peer) => wanted?.some((other) => sameJson(peer, other)))) : before;
  };
  return {
    ...had,
    ...(whole && lowered(had, whole)),
    // A copy that was withdrawn stays until the stall ends, and no longer follows its source.
    copies: nonEmpty(had.copies?.filter((copy) => !whole || whole.copies?.some((other) => sameJson(copy, other)))),
    podSecurity: strictest(POD_SECURITY_LEVELS, ({ podSecurity }) => podSecurity),
    network: nonEmpty({
      isolation,
      allowFrom: peers('allowFrom', ['Ingress', 'Full']),
      allowTo: peers('allowTo', ['Full']),
      locked: strictest([false, true], ({ network }) => network?.locked),
    }),
  };
}

function lowered(
  had: EffectiveSpec,
  wanted: EffectiveSpec,
): Pick<EffectiveSpec, 'pods' | 'cpu' | 'memory' | 'quota' | 'burst'> {
  const lower = <T extends Quantity | undefined>(a: T, b: T): T =>
    a === undefined || (b !== undefined && milli(b) < milli(a)) ? b : a;
  const limited = (cpu: string): string | undefined => (cpu === UNLIMITED ? undefined : cpu);
  const quota = { ...wanted.quota, ...had.quota };
  return {
    pods: lower(had.pods, wanted.pods),
    cpu: lower(limited(had.cpu), limited(wanted.cpu)) ?? UNLIMITED,
    memory: lower(had.memory, wanted.memory),
    quota: nonEmpty(mapValues(quota, (amount, key) => lower(amount, entry(wanted.quota, key) ?? amount))),
    burst: nonEmpty(mapValues(had.burst ?? {}, (amount, key) => lower(amount, entry(wanted.burst, key) ?? 0))),
  };
}
