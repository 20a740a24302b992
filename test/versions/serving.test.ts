/** One object through both versions. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { API_VERSION, GROUP } from '../../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { CRD, DEPLOYMENT, NAMESPACE, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { admission, ADMITTED } from '../support/admission.js';
import { useCluster } from '../support/cluster.js';
import { teamspace } from '../support/command.js';
import { claim, grant, inSeconds, request, team, teamClass, user, webApp } from '../support/objects.js';
import { inVersion } from '../support/versions.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ worker: [], auditLog: true });

describe.each([
  ['v1alpha1', 'v1beta1'],
  ['v1beta1', 'v1alpha1'],
])('made through %s, and used through %s', (first, second) => {
  const [home, namespace] = [`home-${first}`, `team-home-${first}`];
  beforeAll(() => cluster.readyTeam(home, { claims: { max: 2 } }));

  test.each(
    [
      [TEAMSPACE, team(first), { pods: 7 }],
      [TEAMSPACE_CLASS, teamClass(first, {}), { ceiling: { pods: 7 } }],
      [WEBAPP, webApp('app', namespace), { replicas: 2 }],
      [TEAMSPACE_CLAIM, claim('pr', namespace, {}), { ttl: '7h' }],
      [TEAMSPACE_GRANT, grant(first, home, { quota: { pods: 7 } }), { expiresAt: inSeconds(1800) }],
      // Its spec never changes.
      [TEAMSPACE_REQUEST, request('more', namespace, 'kim', { role: 'admin' }), {}],
    ].map((row) => [row[0].kind, ...row]),
  )('a %s', async (_, kind, object, change) => {
    // This client speaks the version that it is given.
    const client = cluster.local.admin;
    const [one, other] = [first, second].map((version) => inVersion(kind, version));
    const { name } = object.metadata;
    const { uid, resourceVersion } = (await client.apply(one, inVersion(object, first))).metadata;
    const [seen, aborter] = [new Set(), new AbortController()];
    const onEvent = (event) =>
      event.object.metadata.uid === uid && seen.add(`${event.type} ${event.object.apiVersion}`);
    const watching = client
      .within({ signal: aborter.signal })
      .watch(other, { resourceVersion, timeoutSeconds: 120, onOpen() {}, onEvent })
      .catch(() => {});

    await client.patch(other, object.metadata, [{ op: 'add', path: '/metadata/labels', value: { edited: 'yes' } }]);
    await client.apply(other, inVersion({ ...object, spec: { ...object.spec, ...change } }, second));
    if (kind === WEBAPP) {
      await cluster.local.kubectl(['scale', `webapps.${second}.${GROUP}/app`, '-n', namespace, '--replicas=3']);
      await cluster.sees(DEPLOYMENT, 'app', namespace, {
        spec: { replicas: 3 },
        metadata: { ownerReferences: [{ apiVersion: API_VERSION }] },
      });
    } else expect((await client.get(one, name, object.metadata.namespace)).spec).toMatchObject(change);
    await client.delete(other, { ...object.metadata, uid });
    await eventually(
      () => expect(seen).toEqual(new Set([`MODIFIED ${other.apiVersion}`, `DELETED ${other.apiVersion}`])),
      60_000,
    );
    aborter.abort();
    await watching;
  });
});

test.each([
  ['client', []],
  ['server', ['--server-side']],
])('changing only apiVersion in Git, applied on the %s, changes nothing', async (name, flags) => {
  const apply = (object, version) =>
    cluster.must(['apply', '--validate=false', ...flags, '-f', '-'], JSON.stringify(inVersion(object, version)));
  const object = team(name, { members: [user('kim', 'edit')] });
  await apply(object, 'v1alpha1');
  const before = await cluster.reaches(name);
  await cluster.sees(ROLE_BINDING, `team-${name}`, 'teamspace-members');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', `team-${name}`, { status: { used: { pods: '0' } } });
  const writes = () =>
    cluster.writes().filter(({ objectRef }) => `${objectRef.namespace} ${objectRef.name}`.includes(name)).length;
  const count = writes();
  for (const version of ['v1beta1', 'v1alpha1', 'v1beta1']) await apply(object, version);
  // The worker takes changes in their order.
  await cluster.readyTeam(`after-${flags.length}`);
  const after = await cluster.admin.get(TEAMSPACE, name);
  expect([after.metadata.generation, after.status, writes()]).toEqual([1, before.status, count]);
  const { ownerReferences } = (await cluster.admin.get(NAMESPACE, `team-${name}`)).metadata;
  expect(ownerReferences.map(({ apiVersion }) => apiVersion)).toEqual(['platform.labhub.io/v1alpha1']);
});

test('the versions have one schema, no conversion and no warning', async () => {
  for (const { spec } of await cluster.admin.list(CRD)) {
    const [alpha, beta] = spec.versions;
    expect([{ ...beta, name: 'v1alpha1', storage: true }, beta.name, spec.conversion]).toEqual([
      alpha,
      'v1beta1',
      { strategy: 'None' },
    ]);
  }
  expect(await admission(cluster.local.admin, TEAMSPACE, team('quiet'))).toEqual(ADMITTED);
});

test('input may mix the versions', async () => {
  const objects = [
    inVersion(teamClass('mixed', { ceiling: { pods: 9 } }), 'v1alpha1'),
    inVersion(team('mixed', { className: 'mixed', claims: { max: 1 } }), 'v1beta1'),
  ];
  const input = [...objects, claim('pr', 'team-mixed', {})].map((object) => JSON.stringify(object)).join('\n---\n');
  const { code, stdout } = await teamspace(['render', '-f', '-'], { input });
  expect([code, stdout]).toEqual([0, expect.not.stringMatching(/^apiVersion: platform.labhub.io\/v1alpha1/m)]);
  for (const object of objects) await cluster.must(['apply', '--validate=false', '-f', '-'], JSON.stringify(object));
  await cluster.reaches('mixed');
  const swapped = [inVersion(objects[0], 'v1beta1'), inVersion(objects[1], 'v1alpha1')]
    .map((object) => JSON.stringify(object))
    .join('\n---\n');
  expect(JSON.parse((await cluster.cli(['plan', '-f', '-', '-o', 'json'], { input: swapped })).stdout).verdict).toBe(
    'unchanged',
  );
});

test.each(['v1alpha1', 'v1beta1'])('a record of %s restores', async (version) => {
  const [folder, name] = [cluster.directory(), `record-${version}`];
  const record = {
    name,
    uid: 'u1',
    pods: 6,
    formatVersion: 1,
    apiVersion: `${GROUP}/${version}`,
    spec: { pods: 6, cpu: '2' },
  };
  writeFileSync(join(folder, `${name}.u1.json`), JSON.stringify(record));
  const { stdout } = await teamspace(['archive', 'restore', name, '--archive-dir', folder]);
  expect(stdout).toMatch(/^apiVersion: platform.labhub.io\/v1beta1\n/);
  await cluster.must(['apply', '--validate=false', '-f', '-'], stdout);
  expect((await cluster.reaches(name)).status.hard).toEqual({ pods: '6', 'requests.cpu': '2' });
});
