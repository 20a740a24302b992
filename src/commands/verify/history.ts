/** Compares what was seen at two times: within one check, or since an earlier result. */
import { createHash } from 'node:crypto';
import { keyOf, type Stored } from '../../kube/objects.js';
import { CliError, Exit } from '../../util/errors.js';
import { isRecord, parseJson } from '../../util/json.js';
import { some } from '../../util/text.js';
import { type Check, fail, pass, type Seen, type Target, unknown } from './check.js';

/** Each is a list such as `["ResourceQuota team-a/team-quota"]`. What was replaced has the same name and another UID. */
export type Changes = Record<'replaced' | 'changed' | 'added' | 'removed', string[]>;

/** The status is left out: a quota's and a team's change with every pod. */
export function remember({ apiVersion, kind, metadata, status, ...body }: Stored): Seen {
  const { name, namespace, uid, generation, labels, annotations, finalizers, ownerReferences } = metadata;
  const content = [generation, metadata.deletionTimestamp, labels, annotations, finalizers, ownerReferences];
  const fields = Object.entries(body).sort(([a], [b]) => (a < b ? -1 : 1));
  const digest = createHash('sha256').update(JSON.stringify([content, fields]));
  return { kind, namespace, name, uid, generation, digest: digest.digest('hex').slice(0, 16) };
}

export function compare(before: readonly Seen[], after: readonly Seen[]): Changes {
  const index = (objects: readonly Seen[]): Map<string, Seen> =>
    new Map(objects.map((seen) => [`${seen.kind} ${keyOf(seen)}`, seen]));
  const [old, now] = [index(before), index(after)];
  const changes: Changes = { replaced: [], changed: [], added: [], removed: [] };
  for (const [key, { uid, digest }] of now) {
    const earlier = old.get(key);
    if (!earlier) changes.added.push(key);
    else if (earlier.uid !== uid) changes.replaced.push(key);
    else if (earlier.digest !== digest) changes.changed.push(key);
  }
  changes.removed = [...old.keys()].filter((key) => !now.has(key));
  return changes;
}

export function describeChanges(changes: Changes): string {
  return Object.entries(changes)
    .flatMap(([how, objects]) => (objects.length > 0 ? [`${how}: ${some(objects)}`] : []))
    .join('; ');
}

/** Only a replacement fails: a change of the spec rightly changes, adds and removes objects. */
export function sinceCheck(changes: Changes, whole: boolean): Check {
  const evidence = describeChanges(changes);
  if (changes.replaced.length > 0) return fail('since', evidence);
  if (!whole) return unknown('since', 'not every object was read');
  return pass('since', evidence ? `nothing was replaced; ${evidence}` : 'every object has the same UID and content');
}

/** The objects of an earlier `-o json` result, the target first. */
export function parseEarlier(bytes: Buffer, source: string, target: Target): [Seen, ...Seen[]] {
  const next = 'Give --since what "teamspace verify -o json" printed for this object';
  const refuse = (cause: string): CliError => new CliError(`${source} ${cause}. ${next}`, Exit.usage);
  // PowerShell's `>` writes UTF-16. The decoder drops a byte order mark.
  const result = parseJson(new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes));
  if (result === undefined) throw refuse('is not JSON');
  if (!isResult(result)) throw refuse('is not a result of verify');
  const isTarget = ({ kind, name, namespace }: Target): boolean =>
    kind === target.kind && name === target.name && namespace === target.namespace;
  if (!isTarget(result.target)) throw refuse(`is about ${result.target.kind} ${keyOf(result.target)}`);
  const [first, ...rest] = result.objects;
  if (!first || !isTarget(first)) throw refuse(`did not see the ${target.kind}, so there is nothing to compare with`);
  return [first, ...rest];
}

function isResult(value: unknown): value is { target: Target; objects: Seen[] } {
  const isNamed = (object: unknown, ...keys: string[]): boolean =>
    isRecord(object) &&
    [object.kind, object.name, object.namespace ?? '-', ...keys.map((key) => object[key])].every(
      (text) => typeof text === 'string' && text !== '',
    );
  if (!isRecord(value) || !Array.isArray(value.objects)) return false;
  return isNamed(value.target) && value.objects.every((object) => isNamed(object, 'uid'));
}
