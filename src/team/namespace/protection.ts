/**
 * What deleting a team does to its namespace.
 *
 * The team's own fields win. What a class or a parent has once given stays in `status.classProtection`, so one that is
 * changed, dropped or missing weakens nothing. While it cannot be read, nothing is newly exposed.
 */
import { Label } from '../../api/names.js';
import {
  type ClassProtection,
  DELETION_POLICIES,
  type DeletionPolicy,
  type TeamSpace,
  VOLUME_GRACE,
} from '../../api/teamspace.js';
import { isOwnedBy } from '../../apply/actions.js';
import type { Namespace } from '../../kube/builtin.js';
import { ifPresent, type Read } from '../../kube/read.js';
import { durationMs } from '../../util/duration.js';
import { nonEmpty } from '../../util/json.js';
import type { TeamInputs } from '../model/inputs.js';
import type { Lifecycle, ObservedNamespace, Origin } from './ownership.js';

export interface Protection {
  origin: Origin;
  policy: DeletionPolicy;
  /** Set only under `Delete`, and never to zero. */
  grace?: string;
  classProtection?: ClassProtection;
  volumesSeen?: true;
}

export interface ProtectionInputs extends TeamInputs {
  /** What its namespace says of it, after a restore or an undo. */
  restored?: Lifecycle;
  /** Whether its namespace holds a PersistentVolumeClaim. Read only where that would give it a grace. */
  hasVolumes?: Read<boolean>;
}

export function longest(...graces: (string | undefined)[]): string | undefined {
  const given = graces.filter((grace) => grace !== undefined && durationMs(grace) > 0) as string[];
  return given.sort((a, b) => durationMs(b) - durationMs(a))[0];
}

/** The strongest that the team's classes and parents have given since its own field was last set. */
export function classProtectionOf(inputs: ProtectionInputs): ClassProtection | undefined {
  const { team, claim, classSpec, classDefaults, parent, restored } = inputs;
  const [{ spec }, before] = [team, team.status?.classProtection ?? restored?.classProtection];
  const above = ifPresent(parent);
  if ((!before && !classSpec?.defaults && !above) || claim) return undefined;

  const [classPolicy, parentPolicy] = [classDefaults?.deletionPolicy, above?.own?.deletionPolicy];
  const graces = [classDefaults?.deletionGrace, above?.own?.deletionGrace];
  // A child that is meant to expire could not under Forbid, and would leave its namespace behind under Retain.
  const policies = [before?.deletionPolicy, classPolicy, spec?.expiresAt ? undefined : parentPolicy];
  // A class that is given Delete later must not expose a namespace that was adopted under the default.
  const retains = team.status?.deletionPolicy === 'Retain' && before?.deletionPolicy !== 'Delete';
  // Delete and 0s protect nothing, so they count only while they are written.
  const policy =
    (['Forbid', 'Retain'] as const).find((strong) => policies.includes(strong)) ?? (retains ? undefined : classPolicy);
  const grace = longest(before?.deletionGrace, ...graces) ?? graces.find(Boolean);
  return nonEmpty({
    deletionPolicy: spec?.deletionPolicy ? undefined : policy,
    deletionGrace: spec?.deletionGrace ? undefined : grace,
  });
}

/** Whether nothing is declared, so that a volume would give the team a grace. */
export function takesVolumeGrace(inputs: ProtectionInputs): boolean {
  const { spec } = inputs.team;
  return !spec?.deletionPolicy && !spec?.deletionGrace && !inputs.claim && !classProtectionOf(inputs);
}

/** It stays so when the volume goes. A namespace that was made again starts afresh. */
export function volumesSeen({ team, restored, hasVolumes }: ProtectionInputs, namespace?: Namespace): boolean {
  const before = namespace && team.status?.namespaceUID === namespace.metadata.uid && team.status?.volumesSeen;
  return Boolean(before || restored?.volumesSeen || ifPresent(hasVolumes));
}

/** `found` is the namespace that the team asks for, if it exists. */
export function protectionOf(inputs: ProtectionInputs, found?: ObservedNamespace): Protection {
  const { team, own, claim, hasVolumes, notInherited } = inputs;
  const { spec } = team;
  const namespace = found?.ownership.ours ? found.namespace : undefined;
  const origin = found?.ownership.ours ? found.ownership.origin : 'Created';
  const classProtection = classProtectionOf(inputs);
  const seen = volumesSeen(inputs, namespace) || undefined;
  const known = { origin, classProtection, volumesSeen: seen };
  const gives = (policy: DeletionPolicy, grace?: string): Protection => ({ ...known, policy, grace });

  const byOrigin = origin === 'Created' && spec?.namespace === undefined ? 'Delete' : 'Retain';
  const asked = spec?.deletionPolicy ?? classProtection?.deletionPolicy ?? byOrigin;
  // A misspelt field, stored under a laxer CRD, deletes nothing.
  const misspelt = spec?.deletionGrace !== own?.deletionGrace;
  const policy = DELETION_POLICIES.includes(asked) && !(misspelt && asked === 'Delete') ? asked : 'Retain';
  const mayHaveVolumes = seen ?? (hasVolumes?.state === 'unknown' && namespace && !isOwnedBy(namespace, team));
  const byDefault = mayHaveVolumes && takesVolumeGrace(inputs) ? VOLUME_GRACE : undefined;
  const grace =
    policy === 'Delete' ? longest(spec?.deletionGrace ?? classProtection?.deletionGrace ?? byDefault) : undefined;

  const isOwn = claim ?? (spec?.deletionPolicy && (policy !== 'Delete' || spec.deletionGrace));
  if (isOwn || !notInherited) return gives(policy, grace);
  if (!spec?.deletionPolicy && namespace?.metadata.labels?.[Label.protected] === 'true') return gives('Forbid');
  if (policy !== 'Delete' || (namespace && isOwnedBy(namespace, team))) return gives(policy, grace);
  const confirmed = namespace && confirmedGrace(team, namespace);
  return confirmed ? gives(policy, grace ?? confirmed) : gives('Retain');
}

/** A grace counts only once the status shows it, for only then is `--cascade=orphan` refused. */
export function confirmedGrace({ status }: TeamSpace, namespace: Namespace): string | undefined {
  return status?.namespaceUID === namespace.metadata.uid ? status?.deletionGrace : undefined;
}
