/** What it takes to make a change that the API server will not make in place. */
import type { KubeClient } from '../kube/client.js';
import { hasStatus } from '../kube/errors.js';
import type { Kind } from '../kube/kinds.js';
import type { KubeObject } from '../kube/objects.js';

/** Kubernetes has no code for this, only these ways to say it. */
const IMMUTABLE = /immutable|(may not|cannot|can not) (be )?(change|update)|updates to .* are forbidden/i;

/** The object stays as it is, because replacing it could lose data. */
export class ImmutableFields extends Error {
  constructor(fields: readonly string[]) {
    super(`${fields.join(', ')} cannot be changed in place`);
  }
}

/** The fields for which an update was refused as immutable. An admission policy's refusal names no field. */
export function immutableFields(error: unknown): string[] {
  const causes = hasStatus(error, 422) ? (error.body.details?.causes ?? []) : [];
  return [...new Set(causes.flatMap(({ field, message = '' }) => (field && IMMUTABLE.test(message) ? [field] : [])))];
}

/** Throws the server's refusal, unless it would create this object once the one of that name is gone. */
export async function assertCreatable(client: KubeClient, kind: Kind, object: KubeObject): Promise<void> {
  try {
    await client.create(kind, object, { dryRun: true });
  } catch (error) {
    // The name is looked up last, after validation and admission.
    if (!(hasStatus(error, 409) && error.body.reason === 'AlreadyExists') && !lacksOnlyItsPlace(kind, error))
      throw error;
  }
}

/** A quota on the number of such objects is full, and no more than full. Quotas are the last step of admission. */
export function lacksOnlyItsPlace({ plural }: Kind, error: unknown): boolean {
  const [, used] = (hasStatus(error, 403) && /exceeded quota: .*, used: (.*), limited: \1$/.exec(error.message)) || [];
  return used?.split(',').every((amount) => new RegExp(`^(count/)?${plural}[.=]`).test(amount)) ?? false;
}
