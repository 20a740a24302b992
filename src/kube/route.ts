/** How a server is reached: directly or through a proxy, and whom to trust on the way. */
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { getDefaultAutoSelectFamilyAttemptTimeout, isIP, setDefaultAutoSelectFamilyAttemptTimeout } from 'node:net';
import { checkServerIdentity, createSecureContext, rootCertificates } from 'node:tls';
import { HttpProxyAgent, HttpsProxyAgent } from 'hpagent';
import { SocksProxyAgent } from 'socks-proxy-agent';
import { hostOf, portOf, proxyFor } from './proxy.js';

/** Debian's and Alpine's, Red Hat's, SUSE's, and the Mac's. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

/** Of a name's addresses Node tries one at a time, and by itself gives up on each after 250 ms. This allows for a lost packet. */
const ADDRESS_PATIENCE_MS = 2500;

export interface RouteSettings {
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

export function createRoute(server: URL, settings: RouteSettings, env: NodeJS.ProcessEnv): Route {
  // For the whole process, since the proxies' agents pass no such option on.
  setDefaultAutoSelectFamilyAttemptTimeout(Math.max(getDefaultAutoSelectFamilyAttemptTimeout(), ADDRESS_PATIENCE_MS));
  const secure = server.protocol === 'https:';
  // The timeout closes idle connections before a load balancer drops them in silence.
  const options = { ...(secure && tlsOptions(server, settings, env)), keepAlive: true, timeout: 30_000 };
  const address = { protocol: server.protocol, host: hostOf(server), port: portOf(server) };
  const chosen = settings.proxyUrl || proxyFor(server, env);
  if (!chosen) return { ...address, agent: secure ? new https.Agent(options) : new http.Agent(options) };
  // The URL is not quoted, as it may hold a password.
  if (!/^(https?|socks\w*):\/\//i.test(chosen) || !URL.canParse(chosen))
    throw new Error('the proxy is not an http://, https:// or socks5:// URL');
  // Go leaves it to a SOCKS proxy to resolve the name.
  if (/^socks/i.test(chosen))
    return { ...address, agent: new SocksProxyAgent(chosen.replace(/^socks5:/i, 'socks5h:'), options) };
  // hpagent wants the proxy's IPv6 address without brackets, and the server's with them.
  const url = new URL(chosen);
  const { protocol, port, username, password } = url;
  const proxy = { protocol, hostname: hostOf(url), port, username, password } as URL;
  const proxyRequestOptions = protocol === 'https:' ? { ca: systemRoots(env) } : {};
  const Agent = secure ? HttpsProxyAgent : HttpProxyAgent;
  return { ...address, host: server.hostname, agent: new Agent({ ...options, proxy, proxyRequestOptions }) };
}

function tlsOptions(server: URL, settings: RouteSettings, env: NodeJS.ProcessEnv): https.AgentOptions {
  const { cert, key, insecure } = settings;
  const name = settings.serverName || hostOf(server);
  const ca = insecure ? undefined : settings.ca || systemRoots(env);
  return {
    // Given the certificates themselves, an agent turns them into text on every request, to find its pool.
    // Go trusts each certificate that it is given, where OpenSSL would go on to look for a root.
    secureContext: createSecureContext({ ca, cert, key, allowPartialTrustChain: true }),
    servername: isIP(name) ? '' : name,
    checkServerIdentity: (_, certificate) => checkServerIdentity(name, certificate),
    ...(insecure && { rejectUnauthorized: false }),
  };
}

/** Go trusts the system's authorities, which is where a company puts its own. Node knows only those that it ships. */
function systemRoots(env: NodeJS.ProcessEnv): string[] {
  const read = (path: string | undefined): string[] => {
    try {
      return path ? [readFileSync(path, 'utf8')] : [];
    } catch {
      return [];
    }
  };
  const system = (env.SSL_CERT_FILE ? [env.SSL_CERT_FILE] : SYSTEM_BUNDLES).flatMap(read).slice(0, 1);
  return [...(system.length > 0 ? system : rootCertificates), ...read(env.NODE_EXTRA_CA_CERTS)];
}
