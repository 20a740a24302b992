/** A real Prometheus from PATH, on loopback. */
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort, retryIfPortTaken } from '../../src/devcluster/ports.js';
import { Program } from '../../src/devcluster/program.js';

export function requirePrometheus() {
  if (spawnSync('prometheus', ['--version']).status === 0) return;
  throw new Error(
    'This test needs prometheus on PATH. On Debian or Ubuntu, in an empty folder:\n' +
      '  apt-get download prometheus && dpkg -x prometheus_*.deb . && export PATH=$PWD/usr/bin:$PATH\n' +
      'On macOS: brew install prometheus',
  );
}

export class Prometheus {
  private constructor(
    private readonly program: Program,
    private readonly address: string,
  ) {}

  static start(directory: string, config: object) {
    writeFileSync(join(directory, 'prometheus.yml'), JSON.stringify(config));
    return retryIfPortTaken(async () => {
      const address = `127.0.0.1:${await freePort()}`;
      const args = ['--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`];
      const command = { name: 'prometheus', path: 'prometheus', args, env: { PATH: process.env.PATH } };
      const program = new Program(command, directory, join(directory, 'prometheus.log'));
      const prometheus = new Prometheus(program, address);
      await program
        .waitUntilReady(() => prometheus.query('1'), 60_000)
        .catch((error) => program.kill().then(() => Promise.reject(error)));
      return prometheus;
    });
  }

  /** A path under /api/v1. */
  async get(path: string, parameters: Record<string, string> = {}) {
    const response = await fetch(`http://${this.address}/api/v1/${path}?${new URLSearchParams(parameters)}`);
    const { data, error } = await response.json();
    if (error) throw new Error(`${JSON.stringify(parameters)}: ${error}`);
    return data;
  }

  /** Each series as its labels, with `value`. */
  async query(query: string, time = Date.now() / 1000) {
    const { resultType, result } = await this.get('query', { query, time: String(time) });
    return resultType === 'vector' ? result.map(({ metric, value }) => ({ ...metric, value: Number(value[1]) })) : [];
  }

  /** The same for a graph of the last five minutes, with the last value of each line. */
  async graph(query: string) {
    const end = Date.now() / 1000;
    const { result } = await this.get('query_range', { query, start: String(end - 300), end: String(end), step: '1' });
    return result.map(({ metric, values }) => ({ ...metric, value: Number(values.at(-1)[1]) }));
  }

  /** How many evaluations of rules have failed since it started. */
  async ruleFailures() {
    const text = await (await fetch(`http://${this.address}/metrics`)).text();
    const counts = text.match(/(?<=^prometheus_rule_evaluation_failures_total\{.*\} )\S+$/gm);
    return counts.reduce((sum, count) => sum + Number(count), 0);
  }

  stop() {
    return this.program.kill();
  }
}
