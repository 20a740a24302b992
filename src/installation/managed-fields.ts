import { GROUP } from '../api/names.js';
import type { FieldSet, KubeObject, ManagedFields } from '../kube/objects.js';
import { entry, groupBy, mapValues } from '../util/json.js';

/**
 * The object's `managedFields` with every entry in this version. Unset if they are so already. Once a CRD has lost a version
 * that an entry names, the API server refuses every server-side apply of that object.
 */
export function managersIn(
  { metadata: { managedFields = [] } }: KubeObject,
  version: string,
): ManagedFields[] | undefined {
  const apiVersion = `${GROUP}/${version}`;
  if (managedFields.every((one) => one.apiVersion === apiVersion)) return undefined;
  // A manager that updated through both versions has an entry for each.
  const managers = groupBy(managedFields, ({ manager, operation, subresource }) =>
    JSON.stringify([manager, operation, subresource]),
  );
  return [...managers.values()].map((same) => ({
    ...same[0],
    apiVersion,
    fieldsV1: same.map(({ fieldsV1 = {} }) => fieldsV1).reduce(union),
  }));
}

function union(a: FieldSet, b: FieldSet): FieldSet {
  return mapValues({ ...a, ...b }, (_, key) => union(entry(a, key) ?? {}, entry(b, key) ?? {}));
}
