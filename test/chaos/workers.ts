/** Real worker processes with leader election, and a webhook that holds their writes. */
import { createInterface } from 'node:readline';
import { SYSTEM_NAMESPACE, WORKER_NAME } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { CONFIG_MAP, LEASE, NAMESPACE, RESOURCE_QUOTA, ROLE, ROLE_BINDING } from '../../src/kube/builtin.js';
import { keyOf } from '../../src/kube/objects.js';
import { pause } from '../../src/util/async.js';
import { WORKER_USER } from '../support/cluster.js';
import { eventually } from '../support/wait.js';
import { allow, rule, startWebhook } from '../support/webhook.js';
import { FAULT } from './timeline.js';

const HELD_SHARE = 0.2;
const LONGEST_HOLD_MS = 2000;

export class Workers {
  /** What no fault excuses: a bug that a worker logged, or an exit of its own. */
  readonly troubles = [];
  heldWrites = 0;
  private readonly all = [];
  private readonly slowUntil = new Map();

  constructor(
    private readonly cluster,
    private readonly timeline,
  ) {}

  get running() {
    return this.all.filter(({ ended }) => !ended);
  }

  start() {
    const worker = { name: `worker-${this.all.length + 1}`, process: this.cluster.launch() };
    this.all.push(worker);
    createInterface(worker.process.child.stderr).on('line', (line) => {
      if (line.includes('which is a bug')) this.troubles.push(`${worker.name} logged ${line}`);
      // A kill can cut a line short.
      if (!/^\{.*"\}$/.test(line)) return this.timeline.add(FAULT, `${worker.name}: ${line}`);
      const { identity, name, msg } = JSON.parse(line);
      worker.identity ??= identity;
      if (identity) this.timeline.add(FAULT, `${worker.name} ${msg}`);
      else if (name) this.timeline.add(worker.name, `${name}: ${msg.slice(0, 300)}`);
    });
    void worker.process.exited.then((code) => {
      const last = worker.process.stderr.slice(-2000);
      if (!worker.ended) this.troubles.push(`${worker.name} exited by itself with ${code}: ${last}`);
      worker.ended = true;
    });
  }

  /** Waits until the holder of the Lease is a process that has not ended. */
  leader() {
    return eventually(async () => {
      const holder = (await this.cluster.admin.get(LEASE, WORKER_NAME, SYSTEM_NAMESPACE))?.spec?.holderIdentity;
      const leader = this.running.find(({ identity }) => identity !== undefined && identity === holder);
      return leader ?? Promise.reject(new Error('no worker became the leader'));
    }, 180_000);
  }

  async replace(worker, signal) {
    this.timeline.add(FAULT, `${signal} to ${worker.name}`);
    worker.ended = true;
    await worker.process.stop(signal);
    this.start();
  }

  async freeze(worker, ms) {
    this.timeline.add(FAULT, `SIGSTOP to ${worker.name}`);
    worker.process.child.kill('SIGSTOP');
    await pause(ms);
    this.timeline.add(FAULT, `SIGCONT to ${worker.name}`);
    worker.process.child.kill('SIGCONT');
  }

  /** For a moment, every write to this team's namespace or bindings is held. */
  slowDown(team) {
    this.slowUntil.set(team, performance.now() + LONGEST_HOLD_MS);
  }

  holdWrites(random) {
    const rules = [
      ...[NAMESPACE, ROLE, ROLE_BINDING, RESOURCE_QUOTA, CONFIG_MAP, TEAMSPACE, TEAMSPACE_CLAIM].map((kind) =>
        rule(kind, ['CREATE', 'UPDATE', 'DELETE']),
      ),
      ...[TEAMSPACE, TEAMSPACE_CLAIM, RESOURCE_QUOTA].map((kind) => rule(kind, ['UPDATE'], 'status')),
    ];
    return startWebhook(this.cluster.local, { rules, user: WORKER_USER }, async (request, over) => {
      const { operation, resource, subResource, name = '', namespace = '' } = request;
      const slow =
        [NAMESPACE.plural, ROLE_BINDING.plural].includes(resource.resource) &&
        [...this.slowUntil].some(([team, until]) => performance.now() < until && (namespace || name).includes(team));
      if (!slow && !random.chance(HELD_SHARE)) return allow;
      const ms = random.between(slow ? LONGEST_HOLD_MS / 2 : 0, LONGEST_HOLD_MS);
      const target = keyOf({ name, namespace: namespace === name ? undefined : namespace });
      this.timeline.add('webhook', `holds ${operation} ${subResource ?? resource.resource} ${target} for ${ms} ms`);
      this.heldWrites++;
      await pause(ms, over);
      return allow;
    });
  }
}
