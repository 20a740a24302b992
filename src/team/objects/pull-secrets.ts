/**
 * A ServiceAccount's `imagePullSecrets` is one value to server-side apply, and other controllers add to it too. So
 * their entries are applied along with ours, and an annotation tells the two apart.
 */
import { Annotation } from '../../api/names.js';
import { writersOf } from '../../apply/drift.js';
import { SERVICE_ACCOUNT } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import { FIELD_MANAGER, type KubeObject } from '../../kube/objects.js';
import { nonEmpty, sameJson } from '../../util/json.js';
import { originOfObject } from './marks.js';

const FIELD = 'imagePullSecrets';

interface Reference {
  name?: string;
}

function entriesOf(object: KubeObject | undefined): Reference[] {
  return object && isKind(object, SERVICE_ACCOUNT) ? ((object[FIELD] ?? []) as Reference[]) : [];
}

/** The live entries that the worker did not put there. */
function foreignEntries(live: KubeObject | undefined): Reference[] {
  if (!live) return [];
  const noted = live.metadata.annotations?.[Annotation.pullSecrets];
  // With no note, a list that only the worker has written is all its own.
  if (noted === undefined && originOfObject(live) && sameJson(writersOf(live, [FIELD]), [FIELD_MANAGER])) return [];
  const ours = new Set(noted ? noted.split(',') : []);
  return entriesOf(live).filter(({ name = '' }) => !ours.has(name));
}

/** The manifest with the note of its own entries. */
export function withPullSecretsNoted(manifest: KubeObject): KubeObject {
  const names = entriesOf(manifest).map(({ name }) => name);
  if (names.length === 0) return manifest;
  const annotations = { ...manifest.metadata.annotations, [Annotation.pullSecrets]: names.join() };
  return { ...manifest, metadata: { ...manifest.metadata, annotations } };
}

/** What to apply, so that the list has the declared entries and those of others, in the order that it has. */
export function withForeignPullSecrets(desired: KubeObject, live: KubeObject | undefined, leaving = false): KubeObject {
  if (!isKind(desired, SERVICE_ACCOUNT)) return desired;
  const [ours, foreign] = [entriesOf(desired), foreignEntries(live)];
  // An apply without the list would remove all of it if the worker alone holds it, and else none of it.
  const isHeld = live && entriesOf(live).length > 0 && writersOf(live, [FIELD]).includes(FIELD_MANAGER);
  if (ours.length === 0 && !isHeld && foreign.length === entriesOf(live).length)
    return { ...desired, [FIELD]: undefined };
  const wanted = new Set([...ours, ...foreign].map(({ name }) => name));
  const staying = entriesOf(live).filter(({ name }) => wanted.has(name));
  const present = new Set(staying.map(({ name }) => name));
  const list = [...staying, ...ours.filter(({ name }) => !present.has(name))];
  // The note stays while the worker holds others' entries, or they would pass for its own.
  const note = nonEmpty(foreign) && !leaving ? { [Annotation.pullSecrets]: '' } : undefined;
  const annotations = nonEmpty({ ...note, ...desired.metadata.annotations });
  return { ...desired, metadata: { ...desired.metadata, annotations }, [FIELD]: list };
}
