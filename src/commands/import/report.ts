/** Words what an import found. Its length follows the number of causes, not of namespaces. It is pure. */
import type { InstallOptions } from '../../api/installation.js';
import { Annotation } from '../../api/names.js';
import { listed } from '../../cli/output.js';
import { flagsFor } from '../../installation/advice.js';
import { nameOf } from '../../kube/objects.js';
import { consentCommand } from '../../team/namespace/ownership.js';
import { groupBy } from '../../util/json.js';
import { shellWord } from '../../util/shell.js';
import type { Description } from './describe.js';
import type { Imported } from './import.js';
import type { Refusal } from './naming.js';
import type { Cause, Needs } from './notes.js';

/** Up to this many namespaces, all is listed. */
const FEW = 3;
const WIDTH = 120;
const WEIGHTS: Cause['weight'][] = ['danger', 'lost', 'change', 'kept'];

/** One command, or none if all have consented. `refusals` add the namespaces whose TeamSpace has been applied. */
export function consentFor(described: readonly Description[], refusals: readonly Refusal[] = []): string | undefined {
  const pairs = [
    ...described.flatMap((one) => (one.needsConsent ? [[one.namespace, nameOf(one.manifest)] as const] : [])),
    ...refusals.flatMap(({ namespace, askedBy }) => (askedBy ? [[namespace, askedBy] as const] : [])),
  ];
  if (pairs.length <= 1) return pairs[0] && consentCommand(...pairs[0]);
  const words = pairs.flat().map(shellWord).join(' ');
  return `printf '%s ${Annotation.adopt}=%s\\n' ${words} | xargs -L 1 kubectl annotate --overwrite namespace`;
}

export function report({ described, skipped, options }: Imported, details = false): string[] {
  const total = described.length + skipped.length;
  const full = details || total <= FEW;
  const whole = described.filter(({ notes }) => notes.every(({ weight }) => weight !== 'lost'));
  const needs = [
    ...described.flatMap(({ notes }) => notes.flatMap((note) => note.needs ?? [])),
    ...skipped.flatMap((refusal) => refusal.needs ?? []),
  ];
  const flags = missingFlags(needs, options);
  const consent = consentFor(described);
  const cleanups = described.flatMap(({ cleanup }) => cleanup ?? []);
  const cleanupHint = 'Before you apply, run this again with --cleanup, and keep the commands.';
  const summary = `Imported ${described.length} of ${total} namespaces, ${whole.length} of them whole.`;
  const sections = {
    [full ? summary : `${summary} --details lists all that each note is about.`]: noteLines(described, full),
    'Not imported:': refusalLines(skipped, full),
    'To carry the rest, add this to the options of "teamspace manifests", apply, and import again:': flags,
    'The worker adopts a namespace only once someone who may edit it consents:': consent
      ? [full ? consent : 'Run this again with --consent, which prints one command for all.']
      : [],
    'Old quotas, limits and bindings stay beside the new ones, and still hold. Once "teamspace verify" passes, remove them:':
      full || cleanups.length === 0 ? cleanups : [cleanupHint],
  };
  return Object.entries(sections).flatMap(([title, lines]) => listed(title, lines, ''));
}

function noteLines(described: readonly Description[], full: boolean): string[] {
  const notes = described
    .flatMap(({ namespace, notes }) => notes.map((note) => ({ namespace, ...note })))
    .sort((a, b) => WEIGHTS.indexOf(a.weight) - WEIGHTS.indexOf(b.weight));
  return [...groupBy(notes, ({ text }) => text)].flatMap(([text, group]) => {
    const [{ weight }] = group;
    const places = [...groupBy(group, ({ namespace }) => namespace)].map(([namespace, own]) =>
      [namespace, own.flatMap(({ item }) => item ?? []).join(', ')].filter(Boolean).join(': '),
    );
    const lines = full ? places : [sample(places)];
    return [`- ${weight === 'danger' ? 'WARNING: ' : ''}${text}`, ...lines.map((line) => `    ${line}`)];
  });
}

/** One line, however many there are. */
function sample(places: readonly string[]): string {
  const line = `${places.length} namespace${places.length === 1 ? '' : 's'}: ${places.join('; ')}`;
  const room = WIDTH - 10;
  return line.length <= room ? line : `${line.slice(0, room).replace(/[,;] [^,;]*$/, '')} ...`;
}

function refusalLines(skipped: readonly Refusal[], full: boolean): string[] {
  return [...groupBy(skipped, ({ cause }) => cause).values()].flatMap((group) => {
    const lines = group.map(({ namespace, reason }) => `- ${namespace}: ${reason}`);
    if (full || group.length <= 2) return lines;
    return [...lines.slice(0, 1), `    Likewise ${sample(group.slice(1).map(({ namespace }) => namespace))}`];
  });
}

/** Each list replaces the installed one, so it is given whole. */
function missingFlags(needs: readonly Needs[], { objectKinds, roles }: InstallOptions): string[] {
  const widened = (installed: readonly string[], key: 'kind' | 'role'): string[] | undefined => {
    const more = needs.flatMap((need) => need[key] ?? []).sort();
    return more.length > 0 ? [...new Set([...installed, ...more])] : undefined;
  };
  const flags = [
    ...flagsFor({ objectKinds: widened(objectKinds, 'kind') }),
    ...flagsFor({ roles: widened(roles, 'role') }),
    ...flagsFor({ maxPods: needs.reduce((most, need) => Math.max(most, need.pods ?? 0), 0) || undefined }),
  ];
  return flags.length > 0 ? [flags.join(' ')] : [];
}
