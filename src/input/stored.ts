import type { Schema } from '../api/schema.js';
import { entry, isRecord } from '../support/json.js';

/** A valid value as the API server would store it: nulls dropped, and the schema's defaults filled in. */
export function asStored(schema: Schema, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => asStored(schema.items ?? {}, item));
  if (!isRecord(value)) return value;
  const defaults = Object.entries(schema.properties ?? {})
    .filter(([, field]) => field.default !== undefined)
    .map(([key, field]): [string, unknown] => [key, field.default]);
  const given = Object.entries(value)
    .filter(([, field]) => field !== null && field !== undefined)
    .map(([key, field]): [string, unknown] => [
      key,
      asStored(schema.additionalProperties ?? entry(schema.properties, key) ?? {}, field),
    ]);
  return Object.fromEntries([...defaults, ...given]);
}
