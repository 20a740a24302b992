/**
 * Takes a cluster back to an earlier moment, in etcd itself. That meets no finalizer and no policy, and takes
 * milliseconds where deleting a namespace takes seconds. The API server and its watchers see ordinary changes.
 */
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { GROUP } from '../../src/api/names.js';
import type { ControlPlane } from '../../src/devcluster/control-plane.js';

/** The control plane's own: its Lease, and the accounts of the controllers, whose tokens have to stay good. */
const LEFT_ALONE = /^\/registry\/(leases|serviceaccounts)\/kube-system\//;
const MOST_IN_A_TRANSACTION = 128;

export interface Moment {
  revision: string;
  /** The revision of each key's last change. */
  versions: Map<string, string>;
}

export class Etcd {
  private latest?: Moment;

  private constructor(
    private readonly url: string,
    private readonly agent: https.Agent,
  ) {}

  static async of(plane: ControlPlane) {
    const identity = await plane.clientCertificate('tests', []);
    return new Etcd(plane.etcdUrl, new https.Agent({ ...identity, ca: atob(plane.caData), keepAlive: true }));
  }

  async now(): Promise<Moment> {
    const { header } = await this.call('range', { key: btoa('/') });
    if (header.revision !== this.latest?.revision) this.latest = await this.read();
    return { revision: this.latest.revision, versions: new Map(this.latest.versions) };
  }

  private async read(): Promise<Moment> {
    const range = { key: btoa('/registry/'), range_end: btoa('/registry0'), keys_only: true };
    const { header, kvs } = await this.call('range', range);
    const versions = kvs.map(({ key, mod_revision }) => [atob(key), mod_revision]);
    return { revision: header.revision, versions: new Map(versions.filter(([key]) => !LEFT_ALONE.test(key))) };
  }

  /** Gives the keys that it changed. It looks again until nothing differs, as a controller may have been writing. */
  async rewind(moment: Moment): Promise<string[]> {
    const { versions } = await this.now();
    const added = [...versions.keys()].filter((key) => !moment.versions.has(key));
    const changed = [...moment.versions.keys()].filter((key) => versions.get(key) !== moment.versions.get(key));
    if (added.length + changed.length === 0) return [];
    for (let start = 0; start < added.length; start += MOST_IN_A_TRANSACTION) {
      const keys = added.slice(start, start + MOST_IN_A_TRANSACTION);
      await this.call('txn', { success: keys.map((key) => ({ request_delete_range: { key: btoa(key) } })) });
    }
    for (const key of changed) {
      const { kvs } = await this.call('range', { key: btoa(key), revision: moment.revision });
      const { header } = await this.call('put', { key: btoa(key), value: kvs[0].value });
      moment.versions.set(key, header.revision);
    }
    return [...added, ...changed, ...(await this.rewind(moment))];
  }

  /** The stored objects of a kind of ours, which are JSON. */
  async objects({ plural }) {
    const prefix = `/registry/${GROUP}/${plural}`;
    const { kvs = [] } = await this.call('range', { key: btoa(`${prefix}/`), range_end: btoa(`${prefix}0`) });
    return kvs.map(({ value }) => JSON.parse(Buffer.from(value, 'base64').toString()));
  }

  /** Makes one of our objects older, which no request can. Nobody else may be writing it. */
  async backdate({ plural }, { namespace, name }, createdAt: string) {
    const key = btoa(`/registry/${GROUP}/${plural}/${namespace}/${name}`);
    const object = JSON.parse(Buffer.from((await this.call('range', { key })).kvs[0].value, 'base64').toString());
    object.metadata.creationTimestamp = createdAt;
    await this.call('put', { key, value: Buffer.from(JSON.stringify(object)).toString('base64') });
  }

  close() {
    this.agent.destroy();
  }

  private async call(method: string, body: object) {
    const response = await new Promise((resolve, reject) =>
      https
        .request(`${this.url}/v3/kv/${method}`, { method: 'POST', agent: this.agent }, resolve)
        .on('error', reject)
        .end(JSON.stringify(body)),
    );
    const answer = await json(response);
    if (response.statusCode !== 200) throw new Error(`etcd refused a ${method}: ${JSON.stringify(answer)}`);
    return answer;
  }
}
