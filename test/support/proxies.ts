/** Proxies on loopback, in front of the test's own API server, that can be made to misbehave. */
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { join } from 'node:path';
import type { ControlPlane } from '../../src/devcluster/control-plane.js';
import { FILES } from '../../src/devcluster/state-files.js';

export async function listen(server: net.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as net.AddressInfo).port;
}

/** Passes bytes on unread. With `connect`, it is an HTTP proxy for `proxy-url`, which leads to that one server only. */
export class TcpProxy {
  url = '';
  connections = 0;
  private readonly sockets = new Set<net.Socket>();
  private server?: net.Server;

  static async start(target: string, { connect = false } = {}): Promise<TcpProxy> {
    const proxy = new TcpProxy();
    const forward = (client: net.Socket): void => {
      proxy.connections++;
      const upstream = net.connect(Number(new URL(target).port), '127.0.0.1');
      for (const [from, to] of [
        [client, upstream],
        [upstream, client],
      ] as const) {
        proxy.sockets.add(from);
        from
          .on('error', () => to.destroy())
          .on('close', () => proxy.sockets.delete(from))
          .pipe(to);
      }
    };
    proxy.server = connect
      ? http
          .createServer()
          .on('connect', (_, client: net.Socket) => client.write('HTTP/1.1 200 OK\r\n\r\n', () => forward(client)))
      : net.createServer(forward);
    proxy.url = `${connect ? 'http' : 'https'}://127.0.0.1:${await listen(proxy.server)}`;
    return proxy;
  }

  /** The open connections carry nothing more, and nobody is told. New ones work. */
  freeze(): void {
    for (const socket of this.sockets)
      socket
        .unpipe()
        .removeAllListeners('error')
        .on('error', () => undefined)
        .resume();
  }

  stop(): void {
    this.server?.close();
    for (const socket of this.sockets) socket.destroy();
  }
}

interface Exchange {
  request: http.IncomingMessage;
  response: http.ServerResponse;
  /** Sends the request on. `relay` takes over the copying of the answer's body. */
  forward(relay?: (chunk: Buffer) => void): void;
}

/** Reads the requests, so that it can refuse or cut chosen ones. Every real answer is still the API server's. */
export class HttpProxy {
  url = '';
  intercept: (exchange: Exchange) => void = ({ forward }) => forward();
  readonly seen: string[] = [];
  readonly watches = new Set<http.ServerResponse>();
  private server?: http.Server;

  static async start({ server: target, caData, directory }: ControlPlane): Promise<HttpProxy> {
    const proxy = new HttpProxy();
    const agent = new https.Agent({ keepAlive: true, ca: Buffer.from(caData, 'base64') });
    const [cert, key] = [FILES.apiServerCert, FILES.apiServerKey].map((file) => readFileSync(join(directory, file)));
    proxy.server = https.createServer({ cert, key }, (request, response) => {
      const { method, url = '' } = request;
      proxy.seen.push(`${method} ${url}`);
      if (url.includes('watch=true')) proxy.watches.add(response.on('close', () => proxy.watches.delete(response)));
      const forward = (relay = (chunk: Buffer): unknown => response.write(chunk)): void => {
        const upstream = https.request(target + url, { method, headers: request.headers, agent }, (answer) => {
          response.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
          answer
            .on('data', relay)
            .on('end', () => response.end())
            .on('error', () => response.destroy());
        });
        response.on('close', () => response.writableEnded || upstream.destroy());
        request.pipe(upstream).on('error', () => response.destroy());
      };
      proxy.intercept({ request, response, forward });
    });
    proxy.server.on('close', () => agent.destroy());
    proxy.url = `https://127.0.0.1:${await listen(proxy.server)}`;
    return proxy;
  }

  cutWatches(): void {
    for (const response of this.watches) response.destroy();
  }

  stop(): void {
    this.server?.close().closeAllConnections();
  }
}
