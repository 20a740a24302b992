import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Exit, CliError, messageOf } from '../util/errors.js';

export interface ListenAddress {
  /** Unset: every interface. */
  host?: string;
  port: number;
}

interface Probes {
  /** Each gives what is wrong, so none means healthy. */
  healthz(): string[];
  readyz(): string[];
  metrics(): Promise<string>;
}

export async function serveProbes(address: ListenAddress, probes: Probes): Promise<{ port: number; close(): void }> {
  const server: Server = createServer((request, response) => {
    const answer = (status: number, body: string, type = 'text/plain; charset=utf-8'): void =>
      void response.writeHead(status, { 'content-type': type }).end(body);
    const path = request.url?.split('?')[0];
    if (path === '/healthz' || path === '/readyz') {
      const problems = path === '/healthz' ? probes.healthz() : probes.readyz();
      answer(problems.length > 0 ? 503 : 200, `${problems.join('\n') || 'ok'}\n`);
    } else if (path === '/metrics') {
      probes.metrics().then(
        (text) => answer(200, text, 'text/plain; version=0.0.4; charset=utf-8'),
        (error: unknown) => answer(500, `${messageOf(error)}\n`),
      );
    } else answer(404, 'There are /healthz, /readyz and /metrics.\n');
  });
  try {
    await once(server.listen(address), 'listening');
  } catch (error) {
    throw new CliError(`cannot listen: ${messageOf(error)}. Give --listen another address`, Exit.usage);
  }
  return { port: (server.address() as AddressInfo).port, close: () => server.close().closeAllConnections() };
}
