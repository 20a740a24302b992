/** A team makes namespaces for itself, with no right outside its own. */
import { expect, test } from '@jest/globals';
import { FINALIZER } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { CRD, DEPLOYMENT, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { mapConcurrently } from '../../src/util/async.js';
import { may } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { claim, condition, core, HOLD, team, teamClass, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ worker: [] });
const CI = 'system:serviceaccount:ci:previews';
const GROUP = 'platform.labhub.io';
const members = [{ kind: 'ServiceAccount', name: 'previews', namespace: 'ci', role: 'edit' }, user('vic', 'view')];
const asCi = (command, input?) => cluster.must([...command.split(' '), `--as=${CI}`], input);
const reaches = (parent, name, reason?) => cluster.reaches(name, reason, TEAMSPACE_CLAIM, `team-${parent}`);
const editClaim = (parent, name, spec) =>
  cluster.edit(TEAMSPACE_CLAIM, { name, namespace: `team-${parent}` }, { spec });
const record = async (name) => JSON.parse((await cluster.cli(['archive', 'show', name])).stdout);

async function claimed(parent, name, spec?, reason?) {
  await cluster.admin.create(TEAMSPACE_CLAIM, claim(name, `team-${parent}`, spec));
  return reaches(parent, name, reason);
}

test('a ServiceAccount with only edit claims a namespace, deploys into it, and deletes the claim', async () => {
  await cluster.readyTeam('shop', { members, budget: { pods: 10 }, claims: { max: 2, maxTTL: '3d' } });
  await eventually(() => asCi('apply -f -', claim('pr-1', 'team-shop', { pods: 4, ttl: '8h' })));
  await asCi('wait -n team-shop teamspaceclaim/pr-1 --for=condition=Ready --timeout=60s');
  const { status } = JSON.parse(await asCi('get -n team-shop teamspaceclaim/pr-1 -o json'));
  const made = await cluster.admin.get(TEAMSPACE, 'shop--pr-1');
  expect(status.namespace).toBe('team-shop--pr-1');
  const claimedAt = Date.parse(made.metadata.annotations['platform.labhub.io/claimed-at']);
  expect(Date.parse(status.expiresAt) - claimedAt).toBe(8 * 3600_000);
  // The worker reads the time just before the API server does.
  expect(Math.abs(Date.parse(made.metadata.creationTimestamp) - claimedAt)).toBeLessThan(30_000);
  expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', status.namespace)).status).toMatchObject({
    hard: { pods: '4' },
    used: { pods: '0' },
  });
  await asCi('apply -f -', webApp('app', status.namespace));
  await cluster.sees(DEPLOYMENT, 'app', status.namespace);

  const rights = (who, verb) => may(cluster, who, verb, 'teamspaceclaims', 'team-shop', GROUP);
  expect([await rights('vic', 'list'), await rights('vic', 'create')]).toEqual([true, false]);
  expect(await may(cluster, CI, 'get', 'teamspaces', undefined, GROUP)).toBe(false);

  await asCi('delete -n team-shop teamspaceclaim/pr-1');
  await cluster.gone(NAMESPACE, status.namespace);
  expect(await record('shop--pr-1')).toMatchObject({ uid: made.metadata.uid, namespace: { outcome: 'Deleted' } });
});

test('a forgotten claim expires with a record, and one whose ttl was raised stays', async () => {
  await cluster.readyTeam('lapse', { claims: { max: 2, maxTTL: '1h' } });
  await Promise.all(
    ['forgotten', 'raised'].map((name) =>
      cluster.admin.create(TEAMSPACE_CLAIM, claim(name, 'team-lapse', { ttl: '9s' })),
    ),
  );
  await cluster.sees(TEAMSPACE, 'lapse--raised', undefined);
  await editClaim('lapse', 'raised', { ttl: '30m' });
  await cluster.gone(TEAMSPACE_CLAIM, 'forgotten', 'team-lapse');
  await cluster.gone(NAMESPACE, 'team-lapse--forgotten');
  expect((await record('lapse--forgotten')).namespace.outcome).toBe('Deleted');
  const { status } = await reaches('lapse', 'raised');

  // A time that has already passed deletes nothing, and does not shed the expiry either.
  await editClaim('lapse', 'raised', { ttl: '1s' });
  expect((await reaches('lapse', 'raised', 'Expired')).status.expiresAt).toBe(status.expiresAt);
});

test('a claim gets past neither max, maxTTL, the class nor the budget', async () => {
  const previews = { defaults: { quota: { secrets: 5 } }, ceiling: { 'requests.cpu': 2 } };
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('preview', previews));
  await cluster.readyTeam('bound', { budget: { pods: 8 }, claims: { max: 1, maxTTL: '1d', className: 'preview' } });
  await claimed('bound', 'a', { ttl: '2d' }, 'TTLTooLong');
  for (const [spec, reason] of [
    [{ ttl: null, quota: { secrets: 6 } }, 'InvalidSpec'],
    [{ quota: null, cpu: '3' }, 'ExceedsClass'],
    [{ cpu: '2', pods: 5 }, 'OverBudget'],
    [{ pods: 4 }, 'Applied'],
  ]) {
    expect(await cluster.admin.get(NAMESPACE, 'team-bound--a')).toBeUndefined();
    await editClaim('bound', 'a', spec);
    await reaches('bound', 'a', reason);
  }

  await claimed('bound', 'b', {}, 'TooManyClaims');
  await cluster.edit(NAMESPACE, 'team-bound--a', { metadata: { finalizers: [HOLD] } });
  await cluster.remove(TEAMSPACE_CLAIM, 'a', 'team-bound');
  await cluster.gone(TEAMSPACE, 'bound--a');
  await editClaim('bound', 'b', { pods: 1 });
  await reaches('bound', 'b', 'TooManyClaims');
  await cluster.edit(NAMESPACE, 'team-bound--a', { metadata: { finalizers: null } });
  await reaches('bound', 'b');
});

test('a claim that waits does not get its amount when the bound on it goes', async () => {
  await cluster.readyTeam('loose', { budget: { pods: 10, 'requests.cpu': 4 }, claims: { max: 2 } });
  await claimed('loose', 'a', { cpu: '1000' }, 'OverBudget');
  await cluster.editTeam('loose', { budget: { 'requests.cpu': null } });
  await Promise.all([reaches('loose', 'a', 'InvalidSpec'), cluster.reaches('loose--a', 'InvalidSpec')]);
  expect(await cluster.admin.get(NAMESPACE, 'team-loose--a')).toBeUndefined();
});

test('a refusal never deletes, and a change by hand to the claimed TeamSpace is undone', async () => {
  await cluster.readyTeam('less', { claims: { max: 2, maxTTL: '2d' } });
  await claimed('less', 'a');
  const { spec, metadata } = await cluster.admin.get(TEAMSPACE, 'less--a');
  const unchanged = () => cluster.sees(TEAMSPACE, 'less--a', undefined, { spec, metadata: { uid: metadata.uid } });
  await cluster.editTeam('less--a', { pods: 9, members: [user('ann', 'admin')] });
  expect((await unchanged()).spec).toEqual(spec);

  await cluster.editTeam('less', { claims: { max: 0, maxTTL: '1s' } });
  await claimed('less', 'b', {}, 'TooManyClaims');
  await reaches('less', 'a');
  await cluster.editTeam('less', { claims: null });
  expect((await reaches('less', 'a', 'ClaimsNotAllowed')).status.expiresAt).toBe(spec.expiresAt);
  expect((await unchanged()).metadata.deletionTimestamp).toBeUndefined();
});

test('what leaves a claim leaves the TeamSpace that was created for it, and the finalizer stays', async () => {
  const sleep = { awake: ['Mon-Sun 00:00-24:00', 'Mon 08:00-09:00'], timeZone: 'UTC' };
  await cluster.readyTeam('trim', { claims: { max: 1, defaults: { memory: '1Gi', quota: { secrets: 5 }, sleep } } });
  await claimed('trim', 'a');
  const { uid } = (await cluster.admin.get(TEAMSPACE, 'trim--a')).metadata;
  const awake = sleep.awake.slice(0, 1);
  await cluster.editTeam('trim', { claims: { defaults: { pods: 2, memory: null, quota: null, sleep: { awake } } } });
  const { spec, metadata } = await cluster.sees(TEAMSPACE, 'trim--a', undefined, {
    spec: { pods: 2, sleep: { awake } },
  });
  expect([spec.memory, spec.quota, metadata.uid]).toEqual([undefined, undefined, uid]);
  // An apply, of this release or an earlier one, takes away only what an apply wrote.
  const holders = metadata.managedFields.filter(({ fieldsV1 }) => fieldsV1['f:metadata']?.['f:finalizers']);
  expect([metadata.finalizers, holders.map(({ operation }) => operation)]).toEqual([[FINALIZER], ['Update']]);
});

test('a claim takes nothing that is not marked for it, and removing the mark makes a declared team', async () => {
  await cluster.readyTeam('own', { claims: { max: 5 } });
  const declared = await cluster.readyTeam('own--declared', { parent: 'own' });
  const labels = { [`${GROUP}/teamspace`]: 'own--restored' };
  await cluster.admin.create(NAMESPACE, core('Namespace', 'team-own--restored', { labels }));
  await claimed('own', 'kept');
  await cluster.edit(TEAMSPACE, 'own--kept', { metadata: { labels: { [`${GROUP}/claim`]: null } } });
  await reaches('own', 'kept', 'NameConflict');
  for (const name of ['declared', 'restored']) await claimed('own', name, {}, 'NameConflict');

  // Whoever owns a namespace can forge a claim's status, and that proves nothing.
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('declared', 'default', {}, { finalizers: [`${GROUP}/cleanup`] }));
  await cluster.reaches('declared', 'ClaimsNotAllowed', TEAMSPACE_CLAIM, 'default');
  const address = { name: 'declared', namespace: 'default', subresource: 'status' };
  await cluster.edit(TEAMSPACE_CLAIM, address, { status: { teamSpace: 'own--declared' } });
  for (const namespace of ['default', 'team-own'])
    await cluster.must(['delete', 'teamspaceclaims', '--all', '-n', namespace]);
  expect((await cluster.admin.get(TEAMSPACE, 'own--declared')).metadata).toEqual(declared.metadata);
  expect((await cluster.reaches('own--kept')).metadata.deletionTimestamp).toBeUndefined();
  expect(await cluster.admin.get(TEAMSPACE, 'own--restored')).toBeUndefined();
});

test('a claimed namespace cannot claim, and a joined name that is too long is refused', async () => {
  await cluster.readyTeam('deep', { claims: { max: 2 } });
  await claimed('deep', 'a');
  await claimed('deep--a', 'b', {}, 'ClaimsNotAllowed');
  expect(condition(await claimed('deep', 'x'.repeat(53), {}, 'InvalidSpec')).message).toContain('at most 52');
});

test('a claim that goes with its namespace deletes nothing, and a new one has the team back', async () => {
  await cluster.readyTeam('home', { claims: { max: 1 } });
  await claimed('home', 'a');
  const { uid } = (await cluster.admin.get(NAMESPACE, 'team-home--a')).metadata;
  await cluster.remove(NAMESPACE, 'team-home');
  await cluster.gone(TEAMSPACE_CLAIM, 'a', 'team-home');
  await cluster.event('home', 'NamespaceRecreated');
  expect((await cluster.cli(['doctor'])).stdout).toContain('The claim of TeamSpace home--a is gone');
  await claimed('home', 'a');
  expect((await cluster.admin.get(NAMESPACE, 'team-home--a')).metadata).toMatchObject({ uid });
});

test("the worker's account writes no TeamSpace but a claim's", async () => {
  await cluster.readyTeam('victim');
  const marked = (spec, name = 'victim--a') =>
    team(
      name,
      { parent: 'victim', deletionPolicy: 'Delete', ...spec },
      { labels: { [`${GROUP}/parent`]: 'victim', [`${GROUP}/claim`]: 'a' } },
    );
  const attempt = async (args, input?) =>
    (await cluster.kubectl([...args, `--as=${WORKER_USER}`, '--dry-run=server'], input)).stderr;
  const apply = (object) => attempt(['apply', '--server-side', '--force-conflicts', '-f', '-'], object);
  expect(await apply(marked({}))).toBe('');
  for (const object of [
    team('new'),
    team('victim', { pods: 9 }),
    marked({}, 'victim'),
    marked({ members: [user('eve', 'admin')] }),
    marked({ namespace: 'legacy' }),
    marked({ parent: 'other' }),
  ])
    expect(await apply(object)).toContain('teamspace-confine-worker-teamspaces');
});

test('three hundred surplus claims make no TeamSpace, and another team is served', async () => {
  await Promise.all(['flood', 'calm'].map((name) => cluster.readyTeam(name, { claims: { max: 2 } })));
  const names = Array.from({ length: 300 }, (_, index) => `c${index}`);
  await mapConcurrently(names, 16, (name) => cluster.admin.create(TEAMSPACE_CLAIM, claim(name, 'team-flood')));
  await claimed('calm', 'a');
  await eventually(async () => {
    const reasons = (await cluster.admin.list(TEAMSPACE_CLAIM, { namespace: 'team-flood' })).map(
      (one) => condition(one)?.reason,
    );
    expect(reasons.sort()).toEqual(['Applied', 'Applied', ...Array(298).fill('TooManyClaims')]);
  }, 60_000);
  expect(await cluster.admin.list(TEAMSPACE, { labelSelector: `${GROUP}/parent=flood` })).toHaveLength(2);
});

test("removing the claims' CRD deletes no namespace", async () => {
  await cluster.readyTeam('last', { claims: { max: 1 } });
  await claimed('last', 'a');
  const name = `teamspaceclaims.${GROUP}`;
  expect((await cluster.kubectl(['delete', 'crd', name])).stderr).toContain('allow-delete');
  await cluster.edit(CRD, name, { metadata: { annotations: { [`${GROUP}/allow-delete`]: 'true' } } });
  await cluster.must(['delete', 'crd', name]);
  expect((await cluster.reaches('last--a')).metadata.deletionTimestamp).toBeUndefined();
  await cluster.install();
  expect((await claimed('last', 'a')).status.namespace).toBe('team-last--a');
});
