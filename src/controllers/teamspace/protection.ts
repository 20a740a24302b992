/**
 * What deleting a team does to its namespace. It is pure.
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
import { ifPresent } from '../../kube/read.js';
import { durationMs } from '../../support/duration.js';
import { nonEmpty } from '../../support/json.js';
import { claimOf } from './claimed.js';
import { type Declaration, inheritanceObstacle } from './declaration.js';
import { problemsAt } from './entitlement.js';
import type { Origin } from './ownership.js';

export interface Protection {
  policy: DeletionPolicy;
  /** Set only under `Delete`, and never to zero. */
  grace?: string;
}

export function longest(...graces: (string | undefined)[]): string | undefined {
  const given = graces.filter((grace) => grace !== undefined && durationMs(grace) > 0) as string[];
  return given.sort((a, b) => durationMs(b) - durationMs(a))[0];
}

/** The strongest that the team's classes and parents have given since its own field was last set. */
export function classProtectionOf(declaration: Declaration): ClassProtection | undefined {
  const { team, teamClass, classProblems, parent, restored } = declaration;
  const [{ spec }, before] = [team, team.status?.classProtection ?? restored?.classProtection];
  const [defaults, above] = [teamClass && ifPresent(teamClass)?.spec?.defaults, parent && ifPresent(parent)];
  if ((!before && !defaults && !above) || claimOf(team)) return undefined;
  const given = <F extends keyof ClassProtection>(field: F): ClassProtection[F][] => [
    problemsAt(classProblems, ['spec', 'defaults', field]).length === 0 ? defaults?.[field] : undefined,
    above && problemsAt(above.problems, ['spec', field]).length === 0 ? above.team.spec?.[field] : undefined,
  ];
  const [[classPolicy, parentPolicy], graces] = [given('deletionPolicy'), given('deletionGrace')];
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
export function takesVolumeGrace(declaration: Declaration): boolean {
  const { team } = declaration;
  return !team.spec?.deletionPolicy && !team.spec?.deletionGrace && !claimOf(team) && !classProtectionOf(declaration);
}

/** It stays so when the volume goes. A namespace that was made again starts afresh. */
export function volumesSeen({ team, restored, hasVolumes }: Declaration, namespace: Namespace | undefined): boolean {
  const before = namespace && team.status?.namespaceUID === namespace.metadata.uid && team.status?.volumesSeen;
  return Boolean(before || restored?.volumesSeen || (hasVolumes && ifPresent(hasVolumes)));
}

/** `namespace` is the team's, if it exists. */
export function protectionOf(declaration: Declaration, origin: Origin, namespace?: Namespace): Protection {
  const { team, problems, hasVolumes } = declaration;
  const { spec } = team;
  const inherited = classProtectionOf(declaration);
  const asked = spec?.deletionPolicy ?? inherited?.deletionPolicy ?? defaultPolicy(team, origin);
  // A misspelt field, stored under a laxer CRD, deletes nothing.
  const misspelt = spec?.deletionGrace !== undefined && problemsAt(problems, ['spec', 'deletionGrace']).length > 0;
  const policy = DELETION_POLICIES.includes(asked) && !(misspelt && asked === 'Delete') ? asked : 'Retain';
  const mayHaveVolumes =
    volumesSeen(declaration, namespace) ||
    (hasVolumes?.state === 'unknown' && namespace && !isOwnedBy(namespace, team));
  const byDefault = mayHaveVolumes && takesVolumeGrace(declaration) ? VOLUME_GRACE : undefined;
  const grace = policy === 'Delete' ? longest(spec?.deletionGrace ?? inherited?.deletionGrace ?? byDefault) : undefined;
  const isOwn = claimOf(team) ?? (spec?.deletionPolicy && (policy !== 'Delete' || spec.deletionGrace));
  if (isOwn || !inheritanceObstacle(declaration)) return { policy, grace };

  if (!spec?.deletionPolicy && namespace?.metadata.labels?.[Label.protected] === 'true') return { policy: 'Forbid' };
  if (policy !== 'Delete' || (namespace && isOwnedBy(namespace, team))) return { policy, grace };
  const confirmed = namespace && confirmedGrace(team, namespace);
  return confirmed ? { policy, grace: grace ?? confirmed } : { policy: 'Retain' };
}

function defaultPolicy({ spec }: TeamSpace, origin: Origin): DeletionPolicy {
  return origin === 'Created' && spec?.namespace === undefined ? 'Delete' : 'Retain';
}

/** A grace counts only once the status shows it, for only then is `--cascade=orphan` refused. */
export function confirmedGrace({ status }: TeamSpace, namespace: Namespace): string | undefined {
  return status?.namespaceUID === namespace.metadata.uid ? status?.deletionGrace : undefined;
}
