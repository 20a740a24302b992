import type { Lease } from '../kube/builtin.js';

/** When the Lease was last renewed, by the API server's clock. Its `renewTime` is by the holder's. */
export function renewedAt({ metadata }: Lease): number | undefined {
  const time = metadata.managedFields?.find(({ fieldsV1 }) => fieldsV1?.['f:spec']?.['f:renewTime'])?.time;
  return time === undefined ? undefined : Date.parse(time);
}
