/**
 * Turns a kubeconfig into headers and a pool of kept-alive connections. Credentials rotate, so files are read again
 * every minute and after a 401, once for all concurrent requests. What a plugin gave holds until it expires or is refused.
 */
import type http from 'node:http';
import { CliError, Exit, messageOf, orUndefined } from '../util/errors.js';
import { type Issued, runPlugin } from './exec-plugin.js';
import { Files, isOn, storeTokens, type User } from './kubeconfig-file.js';
import { type ClusterSelection, loadKubeconfig, type Target } from './kubeconfig.js';
import { Oidc } from './oidc.js';
import { createRoute, type Route, type RouteOptions } from './route.js';

const REREAD_AFTER_MS = 60_000;
const REREAD_AT_MOST_EVERY_MS = 1000;

export interface Session {
  /** Everything that a request needs but its method and path. */
  options: Route & { headers: http.OutgoingHttpHeaders };
  readAt: number;
  expiresAt: number;
}

export class Credentials {
  readonly server: URL;
  readonly defaultNamespace: string;
  onWarning?: (text: string) => void;
  private readonly files = new Files();
  private readonly closed = new AbortController();
  private readonly env: NodeJS.ProcessEnv;
  private readonly oidc: Oidc;
  private target: Target;
  private session?: Session;
  private reading?: Promise<Session>;
  private everRead = false;
  private pool?: { identity: string; route: Route };
  private fromPlugin?: { identity: string; issued: Issued };

  constructor(
    private readonly selection: ClusterSelection,
    private readonly pluginPatienceMs?: number,
  ) {
    this.env = selection.env ?? process.env;
    this.oidc = new Oidc(this.files, this.env, this.closed.signal);
    this.target = loadKubeconfig(selection, this.files);
    this.server = this.target.server;
    this.defaultNamespace = this.target.namespace;
  }

  current(): Session | Promise<Session> {
    const { session } = this;
    if (!session || Date.now() > session.expiresAt) return this.reread();
    // In the background: what is held still works, or else a 401 asks for the wait.
    if (performance.now() - session.readAt > REREAD_AFTER_MS) this.reread().catch(() => undefined);
    return session;
  }

  /** Credentials newer than the ones that were refused, if there can be any. */
  async renewed(refused: Session): Promise<Session | undefined> {
    if (this.session !== refused) return this.session;
    if (this.reading) return this.reading;
    if (performance.now() - refused.readAt < REREAD_AT_MOST_EVERY_MS) return undefined;
    this.fromPlugin = undefined;
    return this.reread();
  }

  /** After a timeout, the other pooled connections are likely to be dead too. */
  dropIdleConnections(): void {
    for (const sockets of Object.values(this.pool?.route.agent.freeSockets ?? {})) {
      for (const socket of [...(sockets ?? [])]) socket.destroy();
    }
  }

  /** It also ends a plugin that is still running. */
  close(): void {
    this.closed.abort();
    this.pool?.route.agent.destroy();
  }

  private reread(): Promise<Session> {
    this.reading ??= this.read().finally(() => (this.reading = undefined));
    return this.reading;
  }

  private async read(): Promise<Session> {
    if (this.session) this.session.readAt = performance.now();
    if (this.everRead) this.reload();
    this.everRead = true;
    const { context, cluster, user } = this.target;
    try {
      const ca = this.server.protocol === 'https:' ? this.files.field(cluster, 'certificate-authority') : undefined;
      const cert = this.files.field(user, 'client-certificate');
      const key = cert && this.files.field(user, 'client-key');
      const written = this.writtenAuthorization();
      // As in kubectl, what is written down comes first, and a certificate keeps a plugin from running.
      const issued = written || (cert && user.exec) ? {} : await this.issue(ca);
      const authorization = written ?? (issued.token && `Bearer ${issued.token}`);
      const route = this.routeFor({
        ca,
        cert: issued.cert || cert,
        key: issued.key || key,
        insecure: isOn(cluster['insecure-skip-tls-verify']),
        serverName: cluster['tls-server-name'],
        proxyUrl: cluster['proxy-url'],
      });
      const headers = { ...(authorization && { authorization }), ...impersonation(user) };
      if (Object.values(headers).some((value) => /[^\t\x20-\x7e\x80-\xff]/.test(String(value))))
        throw new Error('a token or a name has a line break or another control character');
      // One that is born expired, by our clock, must not be fetched again for every request.
      const expiresAt = Math.max(issued.expiresAt ?? Infinity, Date.now() + REREAD_AT_MOST_EVERY_MS);
      return (this.session = { options: { ...route, headers }, readAt: performance.now(), expiresAt });
    } catch (error) {
      const [cause, ...hint] = messageOf(error).trim().split('\n');
      const whose = context ? `context "${context}"` : 'the cluster';
      const message = `cannot get credentials for ${whose}: ${cause}. ${hint.join('\n') || 'Mend its user'}`;
      throw new CliError(message, Exit.unknown);
    }
  }

  /** The context and the server are pinned, so that `kubectl config` cannot send other credentials here. */
  private reload(): void {
    // The file may be half written. What it said before then still holds.
    const target = orUndefined(() => loadKubeconfig({ ...this.selection, context: this.target.context }, this.files));
    if (target?.server.href === this.server.href) this.target = target;
  }

  private writtenAuthorization(): string | undefined {
    const { token, tokenFile, username, password } = this.target.user;
    const basic = (pair: string): string => `Basic ${Buffer.from(pair).toString('base64')}`;
    if (this.server.username) return basic(decodeURIComponent(`${this.server.username}:${this.server.password}`));
    try {
      const fromFile = tokenFile && this.files.read(tokenFile).toString().trim();
      if (fromFile) return `Bearer ${fromFile}`;
      if (tokenFile) throw new Error(`${tokenFile} is empty`);
    } catch (error) {
      if (!token) throw error;
    }
    if (token) return `Bearer ${token}`;
    return username ? basic(`${username}:${password ?? ''}`) : undefined;
  }

  private async issue(ca: string | undefined): Promise<Issued> {
    const { cluster, user, origin } = this.target;
    const { exec, 'auth-provider': provider } = user;
    if (exec) {
      const identity = JSON.stringify([exec, cluster]);
      const held = this.fromPlugin?.identity === identity ? this.fromPlugin.issued : undefined;
      if (held && Date.now() < (held.expiresAt ?? Infinity)) return held;
      const options = { cluster, ca, env: this.env, signal: this.closed.signal, patienceMs: this.pluginPatienceMs };
      this.fromPlugin = { identity, issued: await runPlugin(exec, options) };
      return this.fromPlugin.issued;
    }
    if (!provider) return {};
    if (provider.name !== 'oidc')
      throw new Error(`kubectl has no auth-provider "${provider.name}", and nor has this\nUse an exec plugin`);
    return this.oidc.token(provider.config ?? {}, (tokens) => {
      try {
        if (origin) storeTokens(origin.path, origin.name, tokens);
      } catch (error) {
        this.onWarning?.(`cannot store the refreshed tokens in ${origin?.path}: ${messageOf(error)}`);
      }
    });
  }

  private routeFor(options: RouteOptions): Route {
    const identity = JSON.stringify(options);
    if (this.pool?.identity !== identity) {
      this.dropIdleConnections();
      this.pool = { identity, route: createRoute(this.server, options, this.env) };
    }
    return this.pool.route;
  }
}

function impersonation(user: User): http.OutgoingHttpHeaders {
  // Node writes one byte for each character of a header, and the server reads UTF-8.
  const bytes = (values: unknown): string[] =>
    [values].flat().map((value) => Buffer.from(String(value)).toString('latin1'));
  const escape = (key: string): string => encodeURIComponent(key).replaceAll('(', '%28').replaceAll(')', '%29');
  const extra = Object.entries(user['as-user-extra'] ?? {}).map(([key, all]) => [`extra-${escape(key)}`, all] as const);
  const fields = [...Object.entries({ user: user.as, uid: user['as-uid'], group: user['as-groups'] }), ...extra];
  const given = fields.filter(([, values]) => values && values.length !== 0);
  return Object.fromEntries(given.map(([name, values]) => [`impersonate-${name}`, bytes(values)]));
}
