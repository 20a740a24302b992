import { expect, test } from '@jest/globals';
import { useCluster } from '../support/cluster.js';
import { eventually } from '../support/wait.js';

const apiServerFlags = ['--enable-priority-and-fairness=true', '--max-requests-inflight=600'];
const cluster = useCluster({ apiServerFlags, controllerManager: false });

async function dispatched(schema, level) {
  const series = `apiserver_flowcontrol_dispatched_requests_total{flow_schema="${schema}",priority_level="${level}"} `;
  const lines = (await cluster.must(['get', '--raw', '/metrics'])).split('\n');
  return Number(lines.find((line) => line.startsWith(series))?.slice(series.length) ?? 0);
}

test("the Lease has the priority level of leader election, and the worker's other requests do not", async () => {
  const worker = cluster.launch();
  await worker.logged(/^reconciling teamspaces/, 60_000);
  await eventually(async () =>
    expect(await dispatched('teamspace-leader-election', 'leader-election')).toBeGreaterThan(0),
  );
  expect(await dispatched('service-accounts', 'workload-low')).toBeGreaterThan(0);
});
