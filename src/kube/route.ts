/** How a server is reached: directly or through a proxy, and whom to trust on the way. */
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import { checkServerIdentity, createSecureContext, rootCertificates } from 'node:tls';
import { domainToASCII } from 'node:url';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { orUndefined } from '../util/errors.js';
import { inSubnet } from '../util/subnet.js';

/** Debian's and Alpine's, Red Hat's, SUSE's, and the Mac's. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Of a name's addresses Node tries one at a time, and by itself gives up on each after 250 ms. This allows for a lost packet. */
const ADDRESS_PATIENCE_MS = 2500;

export interface RouteOptions {
  ca?: string;
  cert?: string;
  key?: string;
  insecure?: boolean;
  serverName?: string;
  /** It holds whatever NO_PROXY says. */
  proxyUrl?: string;
}

export interface Route {
  protocol: string;
  host: string;
  port: number;
  agent: http.Agent;
}

export type Reply = { status: number; location?: string; body: string };

/** The library passes a proxy's refusal on as the server's answer, and a 404 would then read as a kind that is not served. */
class TunnelAgent extends HttpsProxyAgent<string> {
  override connect(...[request, options]: Parameters<HttpsProxyAgent<string>['connect']>): Promise<net.Socket> {
    return new Promise((resolve, reject) => {
      request.once('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (statusCode !== 200) reject(new Error(`Bad response: ${statusCode}`));
      });
      super.connect(request, options).then(resolve, reject);
    });
  }
}

export function createRoute(server: URL, options: RouteOptions, env: NodeJS.ProcessEnv): Route {
  // For the whole process, since the proxies' agents pass no such option on.
  const patienceMs = Math.max(net.getDefaultAutoSelectFamilyAttemptTimeout(), ADDRESS_PATIENCE_MS);
  net.setDefaultAutoSelectFamilyAttemptTimeout(patienceMs);
  const agent = createAgent(server, options.proxyUrl || proxyFor(server, env), env);
  // A proxy's agent would guess it from the call stack.
  Object.assign(agent, { protocol: server.protocol });
  // A route has one pool. Node would name it for each request, by joining all the certificates.
  Object.assign(agent, { getName: () => server.host });
  // Not through the constructor, where a proxy's agent would use them on the proxy.
  if (server.protocol === 'https:') Object.assign(agent.options, tlsOptions(server, options, env));
  return { protocol: server.protocol, host: hostOf(server), port: portOf(server), agent };
}

function createAgent(server: URL, proxy: string | undefined, env: NodeJS.ProcessEnv): https.Agent {
  // The timeout closes idle connections before a load balancer drops them in silence.
  const pool = { keepAlive: true, timeout: 30_000 };
  if (!proxy) return new (server.protocol === 'https:' ? https : http).Agent(pool) as https.Agent;
  // The URL is not quoted, as it may hold a password.
  if (!/^(https?|socks\w*):\/\//i.test(proxy) || !URL.canParse(proxy))
    throw new Error('the proxy is not an http://, https:// or socks5:// URL');
  // Go leaves it to a SOCKS proxy to resolve the name.
  if (/^socks/i.test(proxy)) return new SocksProxyAgent(proxy.replace(/^socks5:/i, 'socks5h:'), pool);
  // The library prints its URL under DEBUG, so the password goes in a header.
  const { origin, username, password } = new URL(proxy);
  const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
  const headers = username || password ? { 'Proxy-Authorization': `Basic ${login}` } : {};
  return new TunnelAgent(origin, { ...pool, headers, ...(/^https/i.test(proxy) && { ca: systemRoots(env) }) });
}

/** A single request, which uses the route up. */
export function requestOnce(
  route: Route,
  { body, timeoutMs, ...options }: http.RequestOptions & { body?: string; timeoutMs: number },
): Promise<Reply> {
  return new Promise<Reply>((resolve, reject) => {
    const request = http.request({ ...route, ...options }, (response) => {
      const { statusCode: status = 0, headers } = response;
      text(response).then((body) => resolve({ status, location: headers.location, body }), reject);
    });
    request.on('error', reject).end(body);
    setTimeout(() => reject(new Error(`no answer for ${timeoutMs / 1000} s`)), timeoutMs).unref();
  }).finally(() => route.agent.destroy());
}

function tlsOptions(server: URL, options: RouteOptions, env: NodeJS.ProcessEnv): https.AgentOptions {
  const { cert, key, insecure } = options;
  const name = options.serverName || hostOf(server);
  const ca = insecure ? undefined : options.ca || systemRoots(env);
  return {
    // Given the certificates themselves, an agent turns them into text on every request, to find its pool.
    // Go trusts each certificate that it is given, where OpenSSL would go on to look for a root.
    secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
    servername: net.isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
    ...(insecure && { rejectUnauthorized: false }),
  };
}

/** Go trusts the system's authorities, which is where a company puts its own. Node knows only those that it ships. */
function systemRoots(env: NodeJS.ProcessEnv): string[] {
  const read = (path = ''): string[] => orUndefined(() => [readFileSync(path, 'utf8')]) ?? [];
  const system = (env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : SYSTEM_BUNDLES).flatMap((path) => read(path)).slice(0, 1);
  return [...(system.length > 0 ? system : rootCertificates), ...read(env.NODE_EXTRA_CA_CERTS)];
}

/** Chooses a proxy by the rules of Go's HTTP client, which differ from curl's and from those of npm's libraries. */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const variable = (name: string): string => env[name] || env[name.toLowerCase()] || '';
  const proxy = variable(url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  if (!proxy) return undefined;
  const host = hostOf(url);
  const exempt = ['127.0.0.0/8', '::1', ...variable('NO_PROXY').toLowerCase().split(',')];
  if (host === 'localhost' || exempt.some((entry) => covers(entry.trim(), host, String(portOf(url))))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}

/** Without the brackets of an IPv6 address. */
function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$/g, '');
}

function portOf({ port, protocol }: URL): number {
  return Number(port) || (protocol === 'https:' ? 443 : 80);
}

/** Names are never resolved, and an entry that makes no sense covers nothing. */
function covers(entry: string, host: string, port: string): boolean {
  if (entry === '*') return true;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (bits) return inSubnet(host, network, Number(bits));
  const [, bracketed, plain, onlyPort] = /^(?:\[(.+)\]|([^:]*)):(\d*)$/.exec(entry) ?? [];
  const name = bracketed ?? plain ?? entry;
  if (onlyPort && onlyPort !== port) return false;
  if (net.isIP(name) || net.isIP(host)) return inSubnet(host, name);
  const domain = domainToASCII(name.replace(/^\*?\./, ''));
  return domain !== '' && (host.endsWith(`.${domain}`) || (host === domain && !/^\*?\./.test(name)));
}
