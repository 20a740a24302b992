/** Gives each test file the host of its process, as the global `host`. */
import { TestEnvironment } from 'jest-environment-node';

/** Jest does not tell a process that it has had its last file, and ends it by force after `workerGracefulExitTimeout`. */
const IDLE_MS = 2000;
let idle: NodeJS.Timeout;

const { host } = require(`${process.env.TEAMSPACE_TEST_BUNDLES}/host.cjs`);

export default class extends TestEnvironment {
  async setup() {
    clearTimeout(idle);
    await super.setup();
    this.global.host = host;
  }

  async teardown() {
    await super.teardown();
    idle = setTimeout(host.stop, IDLE_MS).unref();
  }
}
