/** The tests are short of processor time, so their control planes leave out what no test needs. */
import type { ControlPlaneOptions } from '../../src/devcluster/control-plane.js';

/** Add one here when a test depends on it. */
const CONTROLLERS = [
  'clusterrole-aggregation',
  'cronjob',
  'daemonset',
  'deployment',
  'garbagecollector',
  'job',
  'namespace',
  'pvc-protection',
  'replicaset',
  'resourcequota',
  'root-ca-cert-publisher',
  'serviceaccount',
  'statefulset',
  'ttl-after-finished',
];

export function lean(apiServerFlags: string[] = []): Partial<ControlPlaneOptions> {
  return {
    etcdFlags: ['--heartbeat-interval=100', '--election-timeout=500'],
    apiServerFlags: [
      '--allow-privileged',
      '--feature-gates=APIResponseCompression=false',
      '--enable-priority-and-fairness=false',
      '--max-requests-inflight=0',
      '--max-mutating-requests-inflight=0',
      ...apiServerFlags,
    ],
    controllerManagerFlags: [`--controllers=${CONTROLLERS.join()}`],
    // Go's collector would take much of the time, and so would threads that look for work.
    env: { GOGC: '400', GOMAXPROCS: '1' },
  };
}
