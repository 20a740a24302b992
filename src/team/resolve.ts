/** Decides, once, what state a team is in and what is to be applied. Every later step goes by this. */
import type { Share } from '../api/teamspace.js';
import type { Readiness } from '../apply/status.js';
import type { ResourceQuota } from '../kube/builtin.js';
import { isDeleting } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import { resolveShare, withinShare } from './budget/share.js';
import { heldSpec } from './hold.js';
import { quotaAmong } from './model/children.js';
import type { OverlayContext, Overlays } from './model/overlay.js';
import type { EffectiveSpec } from './model/spec.js';
import type { ExpiryContext } from './namespace/expiry.js';
import { namespaceNotReady, needsAdoption } from './namespace/ownership.js';
import type { Observed } from './observed.js';
import { resolveOverlays } from './overlays.js';
import { withoutTakenHosts } from './rules/hosts.js';
import { type ResolvedSpec, resolveSpec, SUSPENDED } from './spec.js';

type Mode =
  /** `apply`: the spec. `hold`: the team is stalled, and gets what it had, tightened. */
  | { mode: 'apply' | 'hold'; effective: EffectiveSpec }
  /**
   * `suspended`: the namespace is the team's, and nothing is applied, as was asked, or because nothing ever was.
   * `blocked`: the team cannot have its namespace now. `finalize`: it is being deleted.
   */
  | { mode: 'suspended' | 'blocked' | 'finalize'; effective?: undefined };

type Decided = ResolvedSpec &
  Mode & {
    /** Why the spec is not applied, if it is not. */
    notReady?: Readiness;
    /** Set if the team shares a budget. */
    share?: Share;
  };

export type Resolved = Decided & { overlays: Overlays };

export function resolve(observed: Observed, context: OverlayContext & ExpiryContext): Resolved {
  const quota = quotaAmong([...observed.children, ...observed.others]);
  const decided = decideMode(observed, quota, context);
  const { mode, effective, lastAppliedSpec, share } = decided;
  const overlays = resolveOverlays(observed, context, { mode, spec: effective ?? lastAppliedSpec, share, quota });
  return { ...decided, share: overlays.share ?? share, overlays };
}

function decideMode(observed: Observed, quota: ResourceQuota | undefined, context: ExpiryContext): Decided {
  const { team, family, target } = observed;
  const spec = resolveSpec(observed, context);
  const { specNotReady, merged, lastAppliedSpec } = spec;
  if (isDeleting(team)) return { ...spec, mode: 'finalize' };

  const unavailable = namespaceNotReady(observed, target);
  const available = target !== undefined && target.state !== 'unknown' && !unavailable;
  const wanted = specNotReady ? undefined : merged;
  const { share, notReady: withheld } = resolveShare(observed, { target, available, quota, wanted }) ?? {};
  const notReady = specNotReady === SUSPENDED ? SUSPENDED : (withheld ?? specNotReady);
  const resolved = { ...spec, share, notReady: notReady ?? unavailable };
  // A team that is stalled adopts nothing.
  if (!available || (notReady && needsAdoption(ifPresent(target)?.ownership))) return { ...resolved, mode: 'blocked' };
  // A host that is taken holds up nothing else.
  const applying = (mode: 'apply' | 'hold', whole: EffectiveSpec): Decided => {
    const { effective, conflict } = withoutTakenHosts(whole, observed);
    return { ...resolved, mode, effective, notReady: notReady ?? conflict };
  };
  if (merged && !notReady) return applying('apply', merged);

  const held = lastAppliedSpec && notReady !== SUSPENDED ? heldSpec(lastAppliedSpec, observed, merged) : undefined;
  const effective = held && share && (withheld || !share.requested) ? withinShare(held, share, family?.budget) : held;
  if (effective) return applying('hold', effective);
  return { ...resolved, mode: target.state === 'present' ? 'suspended' : 'blocked' };
}
