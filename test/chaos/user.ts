/** An administrator's writes. Each goes into the timeline, and the model can ask which changes were theirs. */
import { PolicyName } from '../../src/api/names.js';
import { POD } from '../../src/kube/builtin.js';
import { hasStatus } from '../../src/kube/errors.js';
import { pathOf } from '../../src/kube/kinds.js';
import { isDeleting, keyOf } from '../../src/kube/objects.js';
import { revisionOf } from './journal.js';

export const CASCADES = ['Background', 'Foreground', 'Orphan'];

/** No object that is missing or terminating is edited, so a spec stays as its deletion found it. */
export class User {
  readonly client;
  /** The revisions that its edits made. */
  readonly edits = new Set();
  /** By UID. */
  readonly deleted = new Map();

  constructor(
    private readonly cluster,
    private readonly timeline,
  ) {
    this.client = cluster.admin;
  }

  async create(kind, metadata, spec) {
    this.note(`creates ${kind.kind} ${keyOf(metadata)} ${JSON.stringify(spec ?? metadata)}`);
    await this.client.create(kind, { apiVersion: kind.apiVersion, kind: kind.kind, metadata, spec });
  }

  /** Whether it was made. It may exist, a quota may refuse it, and its namespace may be missing or terminating. */
  async tryCreate(kind, metadata, spec) {
    try {
      await this.client.create(kind, { apiVersion: kind.apiVersion, kind: kind.kind, metadata, spec });
    } catch (error) {
      if (hasStatus(error, 403, 404, 409)) return false;
      throw error;
    }
    this.note(`created ${kind.kind} ${keyOf(metadata)} ${kind === POD ? '' : JSON.stringify(spec)}`);
    return true;
  }

  async removeFinalizers(kind, address) {
    await this.cluster.edit(kind, address, { metadata: { finalizers: null } });
    this.note(`let go of ${kind.kind} ${keyOf(address)}`);
  }

  /** `change` gives a merge patch, or nothing to leave the object alone. */
  edit(kind, address, change) {
    return this.withLive(kind, address, async (live) => {
      const patch = change(live);
      if (!patch) return;
      const body = { ...patch, metadata: { ...patch.metadata, resourceVersion: live.metadata.resourceVersion } };
      const after = await this.cluster.edit(kind, address, body);
      this.edits.add(revisionOf(after));
      this.note(`edited ${kind.kind} ${keyOf(address)} ${JSON.stringify(patch)} as #${revisionOf(after)}`);
    });
  }

  delete(kind, address, cascade = 'Background') {
    return this.withLive(kind, address, async ({ metadata: { uid, resourceVersion } }) => {
      const body = { propagationPolicy: cascade, preconditions: { uid, resourceVersion } };
      try {
        await this.client.text({ method: 'DELETE', path: pathOf(kind, address), body });
      } catch (error) {
        const isProtected = [PolicyName.forbid, PolicyName.classProtection].some((name) =>
          error.message.includes(name),
        );
        if (!hasStatus(error, 403, 422) || !isProtected) throw error;
        return this.note(`may not delete ${kind.kind} ${keyOf(address)}, ${cascade}`);
      }
      this.deleted.set(uid, cascade);
      this.note(`deleted ${kind.kind} ${keyOf(address)}, ${cascade}`);
    });
  }

  private note(text) {
    this.timeline.add('user', text);
  }

  private async withLive(kind, { name, namespace, uid }, write) {
    for (;;) {
      const live = await this.client.get(kind, name, namespace);
      if (!live || isDeleting(live) || (uid && uid !== live.metadata.uid)) return;
      try {
        return await write(live);
      } catch (error) {
        if (!hasStatus(error, 409) && !error.isObjectMissing) throw error;
      }
    }
  }
}
