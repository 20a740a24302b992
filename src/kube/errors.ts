import type { V1Status } from '@kubernetes/client-node/dist/gen/models/all.js';
import { messageOf } from '../util/errors.js';

/** The body of a refusal. */
export type Status = V1Status;

/** The API server answered, and said no. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly body: Status,
  ) {
    super(body.message || `HTTP ${status}`);
  }

  /** A 404 that names the object. Any other 404 means that the kind is not served, and says nothing about the object. */
  get isObjectMissing(): boolean {
    return this.status === 404 && Boolean(this.body.details?.name);
  }

  get isKindMissing(): boolean {
    return this.status === 404 && !this.isObjectMissing;
  }

  /** This comes as a 403, but it is no fault of RBAC. */
  get isNamespaceTerminating(): boolean {
    return this.body.details?.causes?.some((cause) => cause.reason === 'NamespaceTerminating') ?? false;
  }

  get isPermissionMissing(): boolean {
    return (
      this.status === 403 && /User ".*" cannot |is attempting to grant RBAC|cannot set .*ownerRef/.test(this.message)
    );
  }
}

/** No answer came, so a write may or may not have happened. */
export class TransportError extends Error {}

export function hasStatus(error: unknown, ...statuses: number[]): error is ApiError {
  return error instanceof ApiError && statuses.includes(error.status);
}

/** The answer, or `undefined` if the server refuses in the way that is expected. */
export function unlessRefused<T>(answer: Promise<T>, expected: (error: ApiError) => boolean): Promise<T | undefined> {
  return answer.catch((error: unknown) => {
    if (!(error instanceof ApiError && expected(error))) throw error;
    return undefined;
  });
}

/** For a `catch`, where a reader who lacks the right goes without. */
export function ignoreForbidden(error: unknown): undefined {
  if (!hasStatus(error, 403)) throw error;
}

const LONGEST_REFUSAL = 500;

/** The server quotes a refused value, which may be a whole pod template, ahead of what is wrong with it. */
function withoutValues({ body }: ApiError): string | undefined {
  const causes = body.details?.causes ?? [];
  if (causes.length === 0 || causes.some(({ field }) => !field)) return undefined;
  const brief = (message = ''): string =>
    message.replace(/^(Invalid value): .{80,}[}\]"]: /s, '$1: ').replace(/\n.*/s, '');
  return causes.map(({ field, message }) => `${field}: ${brief(message)}`).join('; ');
}

/** The cause, followed by the next step where the kind of failure tells what that is. */
export function explain(error: unknown): string {
  const cause = messageOf(error).replace(/\.$/, '');
  if (error instanceof TransportError) return `${cause}. Check that the cluster is up and that the kubeconfig is right`;
  if (!(error instanceof ApiError)) return cause;
  if (error.status === 422 && cause.length > LONGEST_REFUSAL) return withoutValues(error) ?? cause;
  if (error.status === 401)
    return `the API server refused the credentials (${cause}). Renew the kubeconfig or its token`;
  if (error.isPermissionMissing) {
    // Only doctor knows the installation's options, and manifests with other options would do harm.
    return /User "system:serviceaccount:[^:"]+:teamspace"/i.test(cause)
      ? `${cause}. The worker needs that permission: "teamspace doctor" prints the command that restores it`
      : `${cause}. Grant that permission to this account, or use one that has it`;
  }
  if (error.isKindMissing)
    return `${cause}. If the CRDs are not installed, "teamspace doctor" prints the command that installs them`;
  return cause;
}
