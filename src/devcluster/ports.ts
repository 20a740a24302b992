import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { CliError } from '../util/errors.js';
import { PortTaken } from './program.js';

// Below the range that systems give to outgoing connections, so that none takes the port of a restarting server.
const FIRST_PORT = 15_000;
const LAST_PORT = 32_000;
const PORTS_TO_TRY = 200;
const START_ATTEMPTS = 5;

export async function freePort(): Promise<number> {
  for (let tried = 0; tried < PORTS_TO_TRY; tried++) {
    const port = randomInt(FIRST_PORT, LAST_PORT);
    const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
    if (!(await once(server, 'listening').catch(() => false))) continue;
    await once(server.close(), 'close');
    return port;
  }
  throw new CliError(
    `Cannot listen on 127.0.0.1 at any port from ${FIRST_PORT} to ${LAST_PORT}. Check that the loopback interface is up.`,
  );
}

/** A port is only known to be free until someone else binds it, so a start that loses that race is repeated. */
export async function retryIfPortTaken<T>(start: () => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start();
    } catch (error) {
      if (!(error instanceof PortTaken) || attempt === START_ATTEMPTS) throw error;
    }
  }
}
