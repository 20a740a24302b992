/** The other ways to write what the policies guard. Each needs more than the stock `admin` role. */
import { beforeAll, expect, test } from '@jest/globals';
import { CRD, NAMESPACE, POD, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import { useCluster } from '../support/cluster.js';
import { core } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ worker: [] });
const asOwner = (args: string[], input?) => cluster.kubectl(['--as=owner', '-n', 'team-a', ...args], input);
const patch = (what: string, body: object) => [
  ...`patch ${what} --dry-run=server --type=merge -p`.split(' '),
  JSON.stringify(body),
];
const ENFORCE = 'pod-security.kubernetes.io/enforce';

beforeAll(async () => {
  await cluster.readyTeam('a', { podSecurity: 'restricted' });
  await cluster.must('-n team-a create rolebinding owner --clusterrole=cluster-admin --user=owner'.split(' '));
  await eventually(async () => expect((await asOwner(['label', 'namespace/team-a', 'mesh=on'])).code).toBe(0));
});

test.each([
  ['namespace/team-a', { metadata: { labels: { [`${ENFORCE}-version`]: 'v1.0' } } }],
  ['namespace/team-a', { metadata: { annotations: { 'platform.labhub.io/released-by': 'x' } } }],
  ['namespace/team-a', { metadata: { annotations: { 'platform.labhub.io/origin': null } } }],
  ['namespace/team-a --subresource=status', { metadata: { labels: { [ENFORCE]: 'privileged' } } }],
  ['quota/team-quota --subresource=status', { status: { hard: { pods: '999' } } }],
])("the namespace's owner may not patch %s with %j", async (what, body) => {
  expect((await asOwner(patch(what, body))).stderr).toContain('TeamSpace a manages');
});

test('nor change a label through finalize', async () => {
  const namespace = await cluster.admin.get(NAMESPACE, 'team-a');
  namespace.metadata.labels[ENFORCE] = 'privileged';
  const path = `${pathOf(NAMESPACE, { name: 'team-a', subresource: 'finalize' })}?dryRun=All`;
  expect((await asOwner(['replace', '--raw', path, '-f', '-'], namespace)).stderr).toContain('TeamSpace a manages');
});

test('the quota controller still counts', async () => {
  await cluster.editTeam('a', { pods: 7 });
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-a', { status: { hard: { pods: '7' }, used: { pods: '0' } } });

  const securityContext = {
    runAsNonRoot: true,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const spec = { containers: [{ name: 'main', image: 'localhost/none', securityContext }] };
  await eventually(() => cluster.admin.create(POD, core('Pod', 'counted', { namespace: 'team-a' }, { spec })));
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-a', { status: { used: { pods: '1' } } });
  // Admission counts a pod in. Only the controller counts it out.
  await cluster.remove(POD, 'counted', 'team-a');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-a', { status: { used: { pods: '0' } } });
});

test('a request to delete a collection deletes none of our CRDs', async () => {
  const request = cluster.admin.text({ method: 'DELETE', path: `${pathOf(CRD)}?dryRun=All` });
  await expect(request).rejects.toThrow('teamspace uninstall');
});
