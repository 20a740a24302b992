/**
 * `auth-provider: oidc`. The library's refresh does not work, and the client under it takes neither an authority nor a
 * proxy, and checks tokens that kubectl leaves to the API server.
 */
import { OpenIDConnectAuth } from '@kubernetes/client-node/dist/oidc_auth.js';
import { messageOf, orUndefined } from '../util/errors.js';
import { parseJson } from '../util/json.js';
import type { Issued } from './exec-plugin.js';
import type { Files, ProviderConfig } from './kubeconfig-file.js';
import { createRoute, type Reply, requestOnce } from './route.js';

/** For a clock that is behind the API server's. */
const EARLY_MS = 10_000;
const PATIENCE_MS = 30_000;
const MOST_REDIRECTS = 10;

type Answer = Omit<Reply, 'body'> & { body: Record<string, string | undefined> };

export class Oidc {
  /** For a kubeconfig that could not be written, and so still has the tokens that these replace. */
  private refreshed?: { from: string; tokens: ProviderConfig };

  constructor(
    private readonly files: Files,
    private readonly env: NodeJS.ProcessEnv,
    private readonly signal: AbortSignal,
  ) {}

  async token(given: ProviderConfig, store: (tokens: ProviderConfig) => void): Promise<Issued> {
    const from = JSON.stringify(given);
    const config = { ...given, ...(this.refreshed?.from === from && this.refreshed.tokens) };
    const held = issued(config['id-token']);
    if (Date.now() < held.expiresAt) return held;
    const tokens = await this.refresh(config);
    this.refreshed = { from, tokens };
    store(tokens);
    return issued(tokens['id-token']);
  }

  private async refresh(config: ProviderConfig): Promise<ProviderConfig> {
    const { 'idp-issuer-url': issuer, 'client-id': id, 'client-secret': secret, 'refresh-token': token } = config;
    if (!issuer || !id || !token)
      throw new Error('it has no valid id-token, and to get one it needs idp-issuer-url, client-id and refresh-token');
    const ca = this.files.field(config, 'idp-certificate-authority');
    const endpoint = await this.tokenEndpoint(issuer, ca);
    const form = { grant_type: 'refresh_token', refresh_token: token };
    const basic = btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret ?? '')}`);
    // Issuers differ in where they want the client's name, and kubectl tries both in this order.
    let answer = await this.ask(endpoint, ca, form, { authorization: `Basic ${basic}` });
    if (answer.status >= 300 || answer.body.error)
      answer = await this.ask(endpoint, ca, { ...form, client_id: id, ...(secret && { client_secret: secret }) });
    const { id_token: idToken, refresh_token: next, error, error_description: description } = answer.body;
    if (answer.status < 300 && idToken) return { 'id-token': idToken, 'refresh-token': next || token };
    const reason = [`HTTP ${answer.status}`, error, description].filter(Boolean).join(', ');
    throw new Error(`${issuer} gave no id_token for the refresh-token (${reason}), so log in again`);
  }

  private async tokenEndpoint(issuer: string, ca: string | undefined): Promise<URL> {
    let url = new URL(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
    for (let redirects = 0; ; redirects++) {
      const { status, location, body } = await this.ask(url, ca);
      if (status === 200 && body.token_endpoint) return new URL(body.token_endpoint);
      if (!location || redirects === MOST_REDIRECTS)
        throw new Error(`${url.href} names no token_endpoint (HTTP ${status})`);
      url = new URL(location, url);
    }
  }

  private async ask(url: URL, ca?: string, form?: Record<string, string>, headers = {}): Promise<Answer> {
    const { body, ...reply } = await requestOnce(createRoute(url, { ca }, this.env), {
      method: form ? 'POST' : 'GET',
      path: url.pathname + url.search,
      headers: { ...headers, ...(form && { 'content-type': 'application/x-www-form-urlencoded' }) },
      body: form && new URLSearchParams(form).toString(),
      signal: this.signal,
      timeoutMs: PATIENCE_MS,
    }).catch((cause: unknown) => {
      throw new Error(`cannot reach ${url.origin}: ${messageOf(cause)}`, { cause });
    });
    return { ...reply, body: (parseJson(body) as Answer['body']) ?? Object.fromEntries(new URLSearchParams(body)) };
  }
}

/** A token that cannot be read counts as expired. */
function issued(token = ''): Issued & { expiresAt: number } {
  return { token, expiresAt: (orUndefined(() => OpenIDConnectAuth.expirationFromToken(token)) || 0) * 1000 - EARLY_MS };
}
