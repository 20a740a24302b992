/** A control plane with the default installation, which serves one test file after another. */
import { truncateSync } from 'node:fs';
import { LocalCluster } from '../../src/devcluster/local-cluster.js';
import { Etcd, type Moment } from './etcd.js';
import { lean } from './lean-plane.js';
import { policiesLoaded } from './policies.js';

const CRD = /^\/registry\/apiextensions/;
/** The API server takes a moment to act on a change of these. */
const CONFIGURATION = /^\/registry\/(apiextensions|validatingadmission|clusterroles\/teamspace)/;

export class SharedPlane {
  private constructor(
    readonly local: LocalCluster,
    private readonly etcd: Etcd,
    private readonly installed: Moment,
  ) {}

  static async start() {
    // Rewinding reads old revisions.
    const local = await LocalCluster.start({ ...lean(['--etcd-compaction-interval=0']), auditLog: true });
    try {
      await local.install();
      await local.plane.startControllerManager();
      const etcd = await Etcd.of(local.plane);
      return new SharedPlane(local, etcd, await etcd.now());
    } catch (error) {
      await local.stop();
      throw error;
    }
  }

  /** Makes it as it was when it had just been installed, whatever the last file has done to it. */
  async reset(controllerManager: boolean) {
    const { plane } = this.local;
    await plane.startApiServer();
    if (!controllerManager) await plane.killControllerManager();
    const keys = await this.rewind(this.installed);
    // It looks for new and removed kinds only every 30 s.
    if (keys.some((key) => CRD.test(key))) await plane.killControllerManager();
    if (controllerManager) await plane.startControllerManager();
    truncateSync(plane.auditLog);
  }

  now() {
    return this.etcd.now();
  }

  async rewind(moment: Moment) {
    const keys = await this.etcd.rewind(moment);
    if (keys.some((key) => CONFIGURATION.test(key))) await policiesLoaded(this.local);
    return keys;
  }

  stop() {
    this.etcd.close();
    return this.local.stop();
  }
}
