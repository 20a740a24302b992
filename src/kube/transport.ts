/**
 * Plain JSON over kept-alive connections. The library's own clients are not used: their serializer drops fields
 * (`ingress: [{from}]` becomes `[{}]`, which lets everyone in), and they have no timeout and no retry.
 */
import http from 'node:http';
import { childAbort, MAX_TIMER_MS, pause, whenAborted } from '../util/async.js';
import { codeOf, messageOf } from '../util/errors.js';
import { parseJson } from '../util/json.js';
import { escapeUnit, NOT_PLAIN_IN_YAML } from '../util/text.js';
import type { Credentials, Session } from './credentials.js';
import { ApiError, type Status, TransportError } from './errors.js';
import { parseWarnings } from './warnings.js';

const HEADERS = { accept: 'application/json, */*', 'user-agent': 'teamspace' };
const SILENCE_LIMIT_MS = 15_000;
const THROTTLED_RETRIES = 3;
const LONGEST_RETRY_AFTER_S = 10;

export interface HttpRequest {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** With its query. */
  path: string;
  body?: unknown;
  contentType?: string;
  /** How long the server may send nothing. */
  silenceLimitMs?: number;
  /** A longer answer is given up with `TooLarge`. */
  maxLength?: number;
  signal?: AbortSignal;
  /** Called before each attempt. It throws to stop the request from being sent. */
  beforeSend?: () => void;
  /** Takes this request's warnings, in place of the transport's own hook. */
  onWarning?: (text: string) => void;
}

export class TooLarge extends Error {}

export class Transport {
  /** Told of every attempt. The status is 0 when no answer came. */
  onResponse?: (method: string, status: number) => void;
  /** Told of each warning, however often it comes. */
  onWarning?: (text: string) => void;
  private answered?: { date: string; at: number };
  private readonly pathPrefix: string;
  private readonly timeoutMs?: number;

  /** A timeout bounds the whole of each request that has no limit of its own, as a watch has. 0 is no bound. */
  constructor(
    readonly credentials: Credentials,
    timeoutMs?: number,
  ) {
    if (timeoutMs !== undefined) this.timeoutMs = Math.min(timeoutMs || Infinity, MAX_TIMER_MS);
    credentials.onWarning = (text) => this.onWarning?.(text);
    this.pathPrefix = credentials.server.pathname.replace(/\/+/g, '/').replace(/\/$/, '');
  }

  /** The API server's clock, from its last answer. It is up to a second behind. */
  get serverNow(): number | undefined {
    return this.answered && (Date.parse(this.answered.date) + performance.now() - this.answered.at || undefined);
  }

  async text(request: HttpRequest): Promise<string> {
    return this.readAll(await this.open(request), request.maxLength);
  }

  /** Calls `onLine` for each whole line. A line that the end of the stream cuts short is dropped. */
  async lines(request: HttpRequest, onOpen: () => void, onLine: (line: string) => void): Promise<void> {
    const response = await this.open(request);
    onOpen();
    let partial = '';
    await this.consume(response, (chunk) => {
      const lines = chunk.split('\n');
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? '';
      for (const line of lines) if (line) onLine(line);
    });
  }

  /** A successful response whose body is still to be read. */
  private async open(request: HttpRequest): Promise<http.IncomingMessage> {
    const held = this.credentials.current();
    let session = 'options' in held ? held : await this.unlessAborted(held, request);
    for (let retries = 0; ; retries++) {
      const response = await this.attempt(request, session);
      const status = response.statusCode ?? 0;
      if (status >= 200 && status < 300) return response;
      const refusal = new ApiError(status, parseStatus(await this.readAll(response), request));
      const mayRenew = status === 401 && retries === 0;
      const renewed = mayRenew && (await this.unlessAborted(this.credentials.renewed(session), request));
      if (renewed) session = renewed;
      else if (status === 429 && retries < THROTTLED_RETRIES) await pause(retryAfterMs(response), request.signal);
      else throw refusal;
    }
  }

  /** A plugin may take minutes, which a deadline or a shutdown does not wait for. */
  private async unlessAborted<T>(work: Promise<T>, { signal }: HttpRequest): Promise<T> {
    if (!signal) return work;
    const waiting = childAbort(signal);
    const aborted = whenAborted(waiting.signal).then(() => Promise.reject(this.unreachable(signal.reason)));
    return Promise.race([work, aborted]).finally(() => waiting.abort());
  }

  private attempt(request: HttpRequest, session: Session): Promise<http.IncomingMessage> {
    request.signal?.throwIfAborted();
    request.beforeSend?.();
    const { method, signal, contentType = 'application/json' } = request;
    const silenceLimitMs = request.silenceLimitMs ?? this.timeoutMs ?? SILENCE_LIMIT_MS;
    const boundsTheWhole = this.timeoutMs !== undefined && request.silenceLimitMs === undefined;
    // With a body of text, Node would encode the headers along with it, and garble a name that is not ASCII.
    const body = request.body === undefined ? undefined : Buffer.from(encode(request.body));
    const ofBody = body && { 'content-type': contentType, 'content-length': body.length };
    const headers = { ...session.options.headers, ...HEADERS, ...ofBody };
    return new Promise((resolve, reject) => {
      const outgoing = http.request({ ...session.options, method, headers, path: this.pathPrefix + request.path });
      let incoming: http.IncomingMessage | undefined;
      const fail = (error: Error): void => {
        (incoming ?? outgoing).destroy(error);
        // Before a proxy has handed over the socket, `destroy` reports nothing.
        reject(error);
      };
      const silence = setTimeout(() => {
        this.credentials.dropIdleConnections();
        fail(this.unreachable(`no answer for ${silenceLimitMs / 1000} s`));
      }, silenceLimitMs);
      const abort = (): void => {
        if ((signal?.reason as Error).name === 'TimeoutError') this.credentials.dropIdleConnections();
        fail(this.unreachable(signal?.reason));
      };
      signal?.addEventListener('abort', abort);
      outgoing.on('close', () => {
        clearTimeout(silence);
        signal?.removeEventListener('abort', abort);
      });
      outgoing.on('response', (response) => {
        incoming = response.pause().on('error', () => undefined);
        if (!boundsTheWhole) response.on('data', () => silence.refresh());
        const { date, warning } = response.headers;
        if (warning) for (const text of parseWarnings(warning)) (request.onWarning ?? this.onWarning)?.(text);
        if (date && date !== this.answered?.date) this.answered = { date, at: performance.now() };
        this.onResponse?.(method, response.statusCode ?? 0);
        resolve(response);
      });
      outgoing.on('error', (error) => {
        if (incoming) return;
        this.onResponse?.(method, 0);
        // The server may close an idle connection just as it is reused. Nothing was read, so a new one is safe.
        const closedWhileIdle = outgoing.reusedSocket && codeOf(error) === 'ECONNRESET' && !signal?.aborted;
        if (closedWhileIdle) resolve(Promise.resolve().then(() => this.attempt(request, session)));
        else reject(this.unreachable(error));
      });
      outgoing.end(body);
    });
  }

  private async readAll(response: http.IncomingMessage, maxLength = Infinity): Promise<string> {
    let text = '';
    await this.consume(response, (chunk) => {
      if ((text += chunk).length > maxLength) throw new TooLarge();
    });
    return text;
  }

  private consume(response: http.IncomingMessage, onChunk: (chunk: string) => void): Promise<void> {
    return new Promise((resolve, reject) => {
      const cut = (): void => reject(this.unreachable(response.errored ?? 'the connection was cut'));
      if (response.destroyed) return cut();
      // Decoding here keeps a character whole when it spans two chunks.
      response.setEncoding('utf8');
      response.on('data', (chunk: string) => {
        try {
          if (!response.destroyed) onChunk(chunk);
        } catch (error) {
          reject(error instanceof Error ? error : new Error(messageOf(error)));
          response.destroy();
        }
      });
      response.on('end', resolve).on('close', () => response.readableEnded || cut());
      response.resume();
    });
  }

  private unreachable(cause: unknown): TransportError {
    if (cause instanceof TransportError) return cause;
    return new TransportError(`cannot reach the API server at ${this.credentials.server.origin}: ${messageOf(cause)}`);
  }
}

/** The server reads an apply as YAML, which refuses these characters, or takes them for the end of a line. */
function encode(body: unknown): string {
  return JSON.stringify(body).replace(NOT_PLAIN_IN_YAML, escapeUnit);
}

function parseStatus(text: string, { path }: HttpRequest): Status {
  const status = parseJson(text) as Status | undefined;
  if (typeof status?.message === 'string') return status;
  // A load balancer, or the API server's own router, answers in plain text.
  return { message: `${path.split('?')[0]}: ${text.trim().slice(0, 200) || 'refused without a reason'}` };
}

function retryAfterMs(response: http.IncomingMessage): number {
  const seconds = Number(response.headers['retry-after']);
  return Math.min(seconds > 0 ? seconds : 1, LONGEST_RETRY_AFTER_S) * 1000;
}
