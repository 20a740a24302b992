/** What one of our objects would be once its manifest is applied. */
import type { InstallOptions } from '../../api/installation.js';
import { ALL_DEFINITIONS } from '../../api/kinds.js';
import type { Schema } from '../../api/schema.js';
import { changeValidatorFor, validatorFor } from '../../api/validate.js';
import { Reader, Snapshot } from '../../apply/reader.js';
import type { WatchSpec } from '../../apply/watch.js';
import { type InputError, inputError, refuse } from '../../input/errors.js';
import { asStored, type Manifest, ofKind } from '../../input/input.js';
import type { KubeClient } from '../../kube/client.js';
import type { Kind } from '../../kube/kinds.js';
import { describeObject, isDeleting, type KubeObject, LAST_APPLIED, type Stored } from '../../kube/objects.js';
import { orThrow } from '../../kube/read.js';
import type { Labels } from '../../manager/team-labels.js';
import { CONCURRENCY, FEW } from '../../simulate/simulation.js';
import { mapConcurrently } from '../../util/async.js';
import { entry, filterKeys, isRecord, mapValues, nonEmpty, parseJson, sameJson } from '../../util/json.js';
import { changeOf } from './changes.js';
import type { Subject } from './report.js';

const BEING_DELETED = 'It is being deleted, so the worker applies nothing. Apply it again once it is gone.';

/** It throws if the API server would refuse one, or cannot say what it holds of them. */
export async function propose(manifests: Manifest[], client: KubeClient, options: InstallOptions): Promise<Subject[]> {
  const subjects: Subject[] = [];
  const refusals: InputError[] = [];
  for (const definition of ALL_DEFINITIONS) {
    const own = ofKind(manifests, definition);
    if (own.length === 0) continue;
    const schema = definition.schema(options).properties?.spec ?? {};
    const [validate, validateChange] = [validatorFor(definition, options), changeValidatorFor(definition, options)];
    const found = await readStored(own, definition, client);
    for (const [index, manifest] of own.entries()) {
      const stored = found[index];
      const object = stored ? applied(manifest, stored, schema) : manifest.object;
      const kept = Object.keys(object.spec ?? {}).filter(
        (key) => !sameJson(entry(object.spec as KubeObject, key), entry(manifest.object.spec as KubeObject, key)),
      );
      const errors = [...(kept.length > 0 ? validate(object) : []), ...(stored ? validateChange(object, stored) : [])];
      refusals.push(...errors.map((error) => inputError(manifest.position(error.path), describeObject(object), error)));
      const fields = kept.map((key) => `spec.${key}`).join(', ');
      const notes = kept.length > 0 ? [`kubectl apply keeps what was set outside the manifest, in ${fields}.`] : [];
      const deleting = stored && isDeleting(stored);
      subjects.push({ object, change: changeOf(stored, object), notes: deleting ? [BEING_DELETED] : notes });
    }
  }
  refuse(refusals);
  return subjects;
}

async function readStored(manifests: Manifest[], kind: Kind, client: KubeClient): Promise<(Stored | undefined)[]> {
  // Unlike the worker's watch, it holds kubectl's record of the last apply.
  const watch: WatchSpec = {
    kind,
    covers: () => true,
    transform: (object) => ({ ...object, metadata: { ...object.metadata, managedFields: undefined } }),
  };
  const reader = new Reader(client, (await Snapshot.take(client, manifests.length > FEW ? [watch] : [])).trusted);
  return mapConcurrently(manifests, CONCURRENCY, async ({ object: { metadata } }) =>
    orThrow(await reader.get(watch, metadata.name, metadata.namespace)),
  );
}

function applied({ object: written, writtenSpec }: Manifest, stored: Stored, schema: Schema): KubeObject {
  const record = parseJson(stored.metadata.annotations?.[LAST_APPLIED]);
  const last: Partial<KubeObject> | undefined = isRecord(record) ? record : undefined;
  // With no record of who wrote what, the manifest is taken for the whole spec, which shows the most that can go.
  const spec = last ? asStored(schema, merge(stored.spec, last.spec, writtenSpec)) : written.spec;
  const [labels, annotations] = (['labels', 'annotations'] as const).map((field) =>
    nonEmpty(merge(stored.metadata[field], last?.metadata?.[field], written.metadata[field] ?? {}) as Labels),
  );
  return { ...stored, metadata: { ...stored.metadata, labels, annotations }, spec };
}

/** kubectl's three-way merge of a custom resource: a field goes only if the last apply had it. Lists are replaced. */
export function merge(live: unknown, last: unknown, written: unknown): unknown {
  if (!isRecord(written)) return written;
  const [held, before] = [live, last].map((value) => (isRecord(value) ? value : {}));
  const others = filterKeys(held, (key) => entry(before, key) === undefined);
  return { ...others, ...mapValues(written, (value, key) => merge(entry(held, key), entry(before, key), value)) };
}
