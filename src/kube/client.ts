import { Credentials } from './credentials.js';
import { ApiError, hasStatus, type Status, unlessRefused } from './errors.js';
import { type Address, type Kind, pathOf } from './kinds.js';
import type { ClusterSelection } from './kubeconfig.js';
import { FIELD_MANAGER, type KubeObject, type Metadata, type PatchOperation, type Stored } from './objects.js';
import { type HttpRequest, TooLarge, Transport } from './transport.js';

/** No object has this version, so an apply that names it can only create. */
export const NEVER_A_VERSION = '1';
const PAGE_SIZE = 500;
/** The server pages by count alone, and anyone may store objects of a megabyte. A longer page is asked for in parts. */
const LONGEST_PAGE = 4 * 2 ** 20;
const LIST_RESTARTS = 2;

export interface Selector {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

interface WatchEvent<T extends KubeObject> {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: Stored<T>;
}

interface WatchOptions<T extends KubeObject> extends Selector {
  resourceVersion: string;
  timeoutSeconds: number;
  onOpen: () => void;
  onEvent: (event: WatchEvent<T>) => void;
}

/** The part of a listed object to hold, or `undefined` for an object of no interest. */
export type Transform<T extends KubeObject> = (object: Stored<T>) => Stored<T> | undefined;

interface Page<T extends KubeObject> {
  metadata: { resourceVersion: string; continue?: string };
  items: Stored<T>[] | null;
}

export interface Connection extends ClusterSelection {
  /** In milliseconds, for the whole of each request but a watch. 0 is no limit. @default 15 s of silence */
  requestTimeout?: number;
}

/** What bounds a client's requests. */
interface Scope {
  signal?: AbortSignal;
  /** Called just before each write is sent. It throws to stop it. */
  beforeWrite?: () => void;
  /** Whose writes these are. @default the worker's */
  fieldManager?: string;
  /** Takes the API server's warnings about these requests. @default the transport's hook */
  onWarning?: (text: string) => void;
}

/** The API's verbs. Every method throws `ApiError` or `TransportError` unless it says otherwise. */
export class KubeClient {
  constructor(
    readonly transport: Transport,
    private readonly scope: Scope = {},
  ) {}

  /** Reads the kubeconfig. It contacts nothing yet. */
  static connect(connection: Connection): KubeClient {
    return new KubeClient(new Transport(new Credentials(connection), connection.requestTimeout));
  }

  /** A client on the same connections. */
  within(scope: Scope): KubeClient {
    return new KubeClient(this.transport, { ...this.scope, ...scope });
  }

  /** Throws if this client may no longer write. For writes that go elsewhere than to the API server. */
  assertMayWrite(): void {
    this.scope.beforeWrite?.();
  }

  close(): void {
    this.transport.credentials.close();
  }

  /** Gives `undefined` only when the server says that this object does not exist. */
  async get<T extends KubeObject>(kind: Kind<T>, name: string, namespace?: string): Promise<Stored<T> | undefined> {
    const answer = this.json<Stored<T>>({ method: 'GET', path: pathOf(kind, { name, namespace }) });
    return unlessRefused(answer, (error) => error.isObjectMissing);
  }

  async list<T extends KubeObject>(
    kind: Kind<T>,
    selector: Selector = {},
    transform: Transform<T> = (object) => object,
  ): Promise<Stored<T>[]> {
    return (await this.snapshot(kind, selector, transform)).items;
  }

  /** For a kind that a cluster may not have. With no CRD there are no such objects; any other failure throws. */
  async listIfServed<T extends KubeObject>(...request: Parameters<typeof this.list<T>>): Promise<Stored<T>[]> {
    return (await unlessRefused(this.list(...request), (error) => error.isKindMissing)) ?? [];
  }

  /** A whole list at one version. `keep` runs page by page, so what it drops is never held at once. */
  async snapshot<T extends KubeObject, R>(
    kind: Kind<T>,
    { namespace, labelSelector, fieldSelector }: Selector,
    keep: (object: Stored<T>, listVersion: string) => R | undefined,
  ): Promise<{ items: R[]; resourceVersion: string }> {
    let items: R[] = [];
    let token: string | undefined;
    for (let restarts = 0, limit = PAGE_SIZE; ;) {
      const parameters = query({ labelSelector, fieldSelector, limit, continue: token });
      try {
        const path = pathOf(kind, { namespace }) + parameters;
        const text = await this.text({ method: 'GET', path, maxLength: limit > 1 ? LONGEST_PAGE : Infinity });
        if (text.length < LONGEST_PAGE / 4) limit = Math.min(limit * 2, PAGE_SIZE);
        const page = JSON.parse(text) as Page<T>;
        for (const item of page.items ?? []) {
          // Items of built-in kinds come without these two.
          Object.assign(item, { apiVersion: kind.apiVersion, kind: kind.kind });
          const kept = keep(item, page.metadata.resourceVersion);
          if (kept !== undefined) items.push(kept);
        }
        token = page.metadata.continue;
        if (!token) return { items, resourceVersion: page.metadata.resourceVersion };
      } catch (error) {
        if (error instanceof TooLarge) limit = Math.ceil(limit / 10);
        else if (hasStatus(error, 410) && ++restarts <= LIST_RESTARTS) [items, token] = [[], undefined];
        else throw error;
      }
    }
  }

  /** Resolves when the server ends the watch. An error in the stream is thrown like any other refusal. */
  watch<T extends KubeObject>(kind: Kind<T>, options: WatchOptions<T>): Promise<void> {
    const { namespace, onOpen, onEvent, ...parameters } = options;
    const path = pathOf(kind, { namespace }) + query({ ...parameters, watch: true, allowWatchBookmarks: true });
    const silenceLimitMs = (options.timeoutSeconds + 5) * 1000;
    const { signal, onWarning } = this.scope;
    return this.transport.lines({ method: 'GET', path, silenceLimitMs, signal, onWarning }, onOpen, (line) => {
      const event = JSON.parse(line) as WatchEvent<T> | { type: 'ERROR'; object: Status };
      if (event.type === 'ERROR') throw new ApiError(event.object.code ?? 500, event.object);
      onEvent(event);
    });
  }

  create<T extends KubeObject>(kind: Kind<T>, object: KubeObject, { dryRun = false } = {}): Promise<Stored<T>> {
    const path = this.writePath(kind, { namespace: object.metadata.namespace }, dryRun);
    return this.json({ method: 'POST', path, body: object });
  }

  replace<T extends KubeObject>(kind: Kind<T>, object: T, { dryRun = false } = {}): Promise<Stored<T>> {
    return this.json({ method: 'PUT', path: this.writePath(kind, object.metadata, dryRun), body: object });
  }

  /** A forced server-side apply. A `uid` or `resourceVersion` in the object is a precondition. */
  apply<T extends KubeObject>(kind: Kind<T>, object: KubeObject): Promise<Stored<T>> {
    const path = `${this.writePath(kind, object.metadata)}&force=true`;
    return this.json({ method: 'PATCH', path, body: object, contentType: 'application/apply-patch+yaml' });
  }

  /** A JSON patch that holds only for that version of the object, if one is given. Unlike an apply, it never creates one. */
  patch<T extends KubeObject>(
    kind: Kind<T>,
    { name, namespace, resourceVersion }: Metadata,
    operations: readonly PatchOperation[],
    subresource?: string,
  ): Promise<Stored<T>> {
    // A mismatch here is a 409, where a failed `test` would be a bare 422.
    const precondition = { op: 'replace', path: '/metadata/resourceVersion', value: resourceVersion };
    const body = resourceVersion ? [precondition, ...operations] : operations;
    const path = this.writePath(kind, { name, namespace, subresource });
    return this.json({ method: 'PATCH', path, body, contentType: 'application/json-patch+json' });
  }

  /** A `uid` or `resourceVersion` in the metadata is a precondition. An object that is already gone is no error. */
  async delete(kind: Kind, { name, namespace, uid, resourceVersion }: Metadata): Promise<void> {
    const body = { preconditions: { uid, resourceVersion }, propagationPolicy: 'Background' };
    const answer = this.text({ method: 'DELETE', path: pathOf(kind, { name, namespace }), body });
    await unlessRefused(answer, (error) => error.isObjectMissing);
  }

  async json<T>(request: HttpRequest): Promise<T> {
    return JSON.parse(await this.text(request)) as T;
  }

  text(request: HttpRequest): Promise<string> {
    const beforeSend = request.method === 'GET' ? undefined : this.scope.beforeWrite;
    return this.transport.text({ ...request, signal: this.scope.signal, beforeSend, onWarning: this.scope.onWarning });
  }

  private writePath(kind: Kind, address: Address, dryRun = false): string {
    const { fieldManager = FIELD_MANAGER } = this.scope;
    return `${pathOf(kind, address)}?fieldManager=${fieldManager}${dryRun ? '&dryRun=All' : ''}`;
  }
}

function query(parameters: Record<string, string | number | boolean | undefined>): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return `?${new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)])).toString()}`;
}

/** The API server's time, or this host's until the server has answered. */
export function serverTime(client: KubeClient): number {
  return client.transport.serverNow ?? Date.now();
}
