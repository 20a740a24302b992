/** The record of a deleted TeamSpace. Whatever a release has written, every later release has to open. */
import { CLAIM_SEPARATOR, Label } from '../api/names.js';
import { type ClassProtection, TEAMSPACE, type TeamSpace, type TeamSpaceSpec } from '../api/teamspace.js';
import { LAST_APPLIED, type Stored } from '../kube/objects.js';
import { filterKeys, isRecord, nonEmpty } from '../util/json.js';

const FORMAT_VERSION = 1;

/**
 * `Deleted`: left to the garbage collector, or already gone. `Retained`: kept and released. `Detached`: kept with
 * its label, because the CRD was being removed. `None`: the TeamSpace never had one. `Scheduled`: kept until
 * `deleteAfter`. That later becomes `Deleted`, or `Cancelled` if it stays after all.
 */
export type NamespaceOutcome = 'Deleted' | 'Retained' | 'Detached' | 'None' | 'Scheduled' | 'Cancelled';

/** A record with no `formatVersion` has only the first three fields. */
export interface ArchiveRecord {
  name: string;
  uid: string;
  /** `null` for a TeamSpace that was stored without it. */
  pods: number | null;
  formatVersion?: number;
  apiVersion?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  spec?: TeamSpaceSpec;
  namespace?: { name: string; uid?: string; outcome: NamespaceOutcome; deleteAfter?: string };
  classProtection?: ClassProtection;
  createdAt?: string;
  deletedAt?: string;
}

export type RecordRef = Pick<ArchiveRecord, 'name' | 'uid'>;

/** What has become of a namespace since its team's record was stored. */
export type Amendment = Pick<ArchiveRecord, 'name' | 'uid' | 'namespace'>;

/** Both times are the API server's, so a retry gives the same bytes. */
export function recordOf(
  { metadata, spec, status }: Stored<TeamSpace>,
  namespace: ArchiveRecord['namespace'],
): ArchiveRecord {
  return {
    name: metadata.name,
    uid: metadata.uid,
    pods: spec?.pods ?? null,
    formatVersion: FORMAT_VERSION,
    apiVersion: TEAMSPACE.apiVersion,
    labels: metadata.labels,
    annotations: nonEmpty(filterKeys(metadata.annotations, (key) => key !== LAST_APPLIED)),
    spec,
    namespace,
    classProtection: status?.classProtection,
    createdAt: metadata.creationTimestamp,
    deletedAt: metadata.deletionTimestamp,
  };
}

export function formatRecord(record: ArchiveRecord): string {
  return `${JSON.stringify(record, null, 2)}\n`;
}

/** Throws an error that says what is wrong with the text. */
export function parseRecord(text: string): ArchiveRecord {
  const record: unknown = JSON.parse(text.replace(/^\uFEFF/, ''));
  if (!isRecord(record)) throw new Error('it is not a JSON object');
  const lacking = ['name', 'uid'].find((field) => typeof record[field] !== 'string' || record[field] === '');
  if (lacking ?? !('pods' in record)) throw new Error(`it has no ${lacking ?? 'pods'}`);
  const { formatVersion = FORMAT_VERSION } = record;
  if (formatVersion === FORMAT_VERSION) return record as unknown as ArchiveRecord;
  const found = JSON.stringify(formatVersion);
  throw new Error(`its formatVersion is ${found}, and this release reads ${FORMAT_VERSION}: upgrade teamspace`);
}

/** The claim that the team was made for, if nothing is left of it but the record. */
export function spentClaim({ name, labels, namespace }: ArchiveRecord): { parent: string; claim: string } | undefined {
  const { [Label.parent]: parent, [Label.claim]: claim } = labels ?? {};
  const isGone = namespace?.outcome === 'Deleted' || namespace?.outcome === 'None';
  return parent && claim && name === parent + CLAIM_SEPARATOR + claim && isGone ? { parent, claim } : undefined;
}
