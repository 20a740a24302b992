/** What keeps a team's data when nobody has asked for it: volumes, parents, and what a restore brings back. */
import { expect, test } from '@jest/globals';
import { Annotation, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { NAMESPACE, VOLUME_CLAIM } from '../../src/kube/builtin.js';
import { roleOf } from '../support/access.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { claim, core, grant, inSeconds, team, teamClass, user, volumeClaim } from '../support/objects.js';
import { eventually } from '../support/wait.js';
import { allow, rule, startWebhook } from '../support/webhook.js';

const cluster = useCluster();
const namespaceOf = (name) => cluster.admin.get(NAMESPACE, `team-${name}`);
const phaseOf = async (name) => (await namespaceOf(name))?.status.phase ?? 'Terminating';
const refused = (command, message) =>
  eventually(
    async () =>
      expect(await cluster.kubectl([...command.split(' '), '--dry-run=server'])).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(message),
      }),
    90_000,
  );
const inForce = async (name, reason?) => {
  const { deletionPolicy, deletionGrace = '' } = (await cluster.reaches(name, reason)).status;
  return `${deletionPolicy} ${deletionGrace}`.trim();
};
const addVolume = (name) => eventually(() => cluster.admin.create(VOLUME_CLAIM, volumeClaim('data', `team-${name}`)));
async function deleted(name, cascade?) {
  await cluster.remove(TEAMSPACE, name, undefined, cascade);
  await cluster.gone(TEAMSPACE, name);
  return JSON.parse((await cluster.cli(['archive', 'show', name])).stdout).namespace.outcome;
}

test('a plain team that holds a volume loses nothing to "kubectl replace --force", or to a foreground delete', async () => {
  await cluster.startWorker();
  await cluster.readyTeam('db');
  expect(await inForce('db')).toBe('Delete');
  const { uid } = (await addVolume('db')).metadata;
  await cluster.sees(TEAMSPACE, 'db', undefined, { status: { deletionGrace: '24h' } });
  await cluster.must(['replace', '--force', '-f', '-'], team('db', { pods: 5 }));
  expect(await inForce('db')).toBe('Delete 24h');
  expect(await deleted('db', 'Foreground')).toBe('Scheduled');
  await cluster.readyTeam('db');
  const { metadata } = await cluster.admin.get(VOLUME_CLAIM, 'data', 'team-db');
  expect([metadata.uid, metadata.deletionTimestamp]).toEqual([uid, undefined]);

  await cluster.edit(VOLUME_CLAIM, metadata, { metadata: { finalizers: null } });
  await cluster.remove(VOLUME_CLAIM, 'data', 'team-db');
  await cluster.editTeam('db', { pods: 6 });
  expect(await inForce('db')).toBe('Delete 24h');
});

test('a volume that no worker has seen counts, and none does where something is declared, or for a claim', async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('scratch', { defaults: { deletionPolicy: 'Delete' } }));
  await cluster.provision(
    team('unseen'),
    team('own', { deletionPolicy: 'Delete' }),
    team('zero', { deletionGrace: '0s' }),
    team('classed', { className: 'scratch' }),
    team('ci', { claims: { max: 1 } }),
  );
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', 'team-ci'));
  await cluster.reconcile();
  const others = ['own', 'zero', 'classed', 'ci--pr'];
  await Promise.all(['unseen', ...others].map(addVolume));
  await cluster.remove(TEAMSPACE, 'unseen');
  await cluster.reconcile();
  expect((await namespaceOf('unseen')).metadata.annotations).toHaveProperty([Annotation.deleteAfter]);
  expect(await Promise.all(others.map((name) => inForce(name)))).toEqual(others.map(() => 'Delete'));
  await refused('delete teamspaceclaim pr -n team-ci --cascade=orphan', /keep the claim/);
});

test("a child takes its parent's protection, and keeps it when the parent goes", async () => {
  await cluster.startWorker();
  const parents = {
    kept: { deletionPolicy: 'Retain', deletionGrace: '2d', claims: { max: 1 } },
    guarded: { deletionPolicy: 'Forbid' },
    slow: { deletionGrace: '7d' },
  };
  const children = {
    'kept-a': [{ parent: 'kept' }, 'Retain'],
    'kept-own': [{ parent: 'kept', deletionPolicy: 'Delete', deletionGrace: '0s' }, 'Delete'],
    'kept-brief': [{ parent: 'kept', expiresAt: inSeconds(3600) }, 'Delete 2d'],
    'guarded-a': [{ parent: 'guarded' }, 'Forbid'],
    'guarded-brief': [{ parent: 'guarded', expiresAt: inSeconds(3600) }, 'Delete'],
    'slow-a': [{ parent: 'slow' }, 'Delete 7d'],
  };
  for (const [name, spec] of Object.entries(parents)) await cluster.readyTeam(name, spec);
  for (const [name, [spec, expected]] of Object.entries(children)) {
    await cluster.readyTeam(name, spec as object);
    expect([name, await inForce(name)]).toEqual([name, expected]);
  }
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', 'team-kept'));
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, 'team-kept');
  expect(await inForce('kept--pr')).toBe('Delete');
  await refused('delete teamspace guarded-a', /Forbid/);
  await deleted('kept');
  expect(await inForce('kept-a', 'ParentNotFound')).toBe('Retain');
  expect([await deleted('kept-a', 'Foreground'), await deleted('slow-a', 'Foreground')]).toEqual([
    'Retained',
    'Scheduled',
  ]);
  expect([await phaseOf('kept-a'), await phaseOf('slow-a')]).toEqual(['Active', 'Active']);
});

test("a class's Delete holds for a namespace that is adopted under it, and exposes none that was adopted before", async () => {
  await cluster.startWorker();
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('tidy', { defaults: {} }));
  const adopt = async (name) => {
    await cluster.admin.create(NAMESPACE, core('Namespace', name, { annotations: { [Annotation.adopt]: name } }));
    await cluster.readyTeam(name, { namespace: name, className: 'tidy' });
  };
  await adopt('earlier');
  await cluster.edit(TEAMSPACE_CLASS, 'tidy', { spec: { defaults: { deletionPolicy: 'Delete', memory: '1Gi' } } });
  await cluster.sees(TEAMSPACE, 'earlier', undefined, { status: { applied: { memory: '1Gi' } } });
  await adopt('later');
  expect([await inForce('earlier'), await inForce('later')]).toEqual(['Retain', 'Delete']);
});

test('what a class has only just been given holds before the worker confirms it', async () => {
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('late', { defaults: {} }));
  await cluster.provision(team('late', { className: 'late' }), team('late-child', { parent: 'late' }));
  const give = (defaults) => cluster.edit(TEAMSPACE_CLASS, 'late', { spec: { defaults } });
  await give({ deletionPolicy: 'Forbid' });
  await refused('delete teamspace late', /Forbid/);
  await give({ deletionPolicy: null, deletionGrace: '1d' });
  await refused('delete teamspace late-child --cascade=foreground', /not confirmed/);
  await give({ deletionPolicy: 'Retain', deletionGrace: null });
  await refused('delete teamspace late --cascade=foreground', /not confirmed/);
  await cluster.startWorker();
  await cluster.sees(TEAMSPACE, 'late', undefined, { status: { deletionPolicy: 'Retain' } });
  expect([await deleted('late', 'Foreground'), await phaseOf('late')]).toEqual(['Retained', 'Active']);
});

test.each([
  ['brief', {}, 'Deleted'],
  ['brief-grace', { deletionGrace: '1d' }, 'Scheduled'],
])('%s, deleted while its namespace is being made, leaves no access behind', async (name, spec, outcome) => {
  await cluster.startWorker();
  const options = { rules: [rule(NAMESPACE, ['CREATE'])], user: WORKER_USER };
  const webhook = await startWebhook(cluster.local, options, async ({ object }) => {
    if (object.metadata.name === `team-${name}`) await cluster.remove(TEAMSPACE, name);
    return allow;
  });
  await cluster.admin.create(TEAMSPACE, team(name, { ...spec, members: [user('ann', 'admin')] }));
  await cluster.gone(TEAMSPACE, name);
  await webhook.stop();
  expect(JSON.parse((await cluster.cli(['archive', 'show', name])).stdout).namespace.outcome).toBe(outcome);
  await eventually(async () => expect(await roleOf(cluster, 'ann', `team-${name}`)).toBe('none'), 60_000);
  await cluster.readyTeam(name);
});

test('a restore brings back each policy, expiry and grant as it was', async () => {
  const worker = await cluster.spawnWorker();
  await cluster.admin.create(TEAMSPACE_CLASS, teamClass('once', { defaults: { deletionPolicy: 'Retain' } }));
  await cluster.readyTeam('was-paused');
  await cluster.editTeam('was-paused', { suspend: true, className: 'once' });
  await cluster.reaches('was-paused', 'Suspended');
  await cluster.editTeam('was-paused', { className: null });
  await cluster.readyTeam('was-classed', { className: 'once' });
  await cluster.editTeam('was-classed', { className: null });
  await cluster.readyTeam('was', { claims: { max: 2 } });
  await cluster.admin.create(TEAMSPACE_GRANT, grant('was', 'was', { members: [user('kim', 'admin')] }));
  await cluster.reaches('was', 'Applied', TEAMSPACE_GRANT);
  const claims = [claim('long', 'team-was', { ttl: '1h' }), claim('short', 'team-was', { ttl: '15s' })];
  await Promise.all(claims.map((one) => cluster.admin.create(TEAMSPACE_CLAIM, one)));
  await cluster.readyTeam('was-brief', { expiresAt: inSeconds(15) });
  const [long, short] = await Promise.all(
    claims.map(({ metadata }) => cluster.reaches(metadata.name, 'Applied', TEAMSPACE_CLAIM, 'team-was')),
  );
  await worker.stop('SIGKILL');

  // As in another cluster: the same manifests under other names, with no UID, status, finalizer or reference.
  const exported = async (kind, namespace?) =>
    (await cluster.admin.list(kind, { namespace }))
      .filter(({ metadata }) => namespace ?? /^(team-)?was/.test(metadata.name))
      .map(({ apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec }) =>
        JSON.parse(
          JSON.stringify({ apiVersion, kind, metadata: { name, namespace, labels, annotations }, spec }).replace(
            /\bwas\b/g,
            'back',
          ),
        ),
      );
  const backup = [
    ...(await exported(NAMESPACE)),
    ...(await exported(TEAMSPACE_CLAIM, 'team-was')),
    ...(await exported(TEAMSPACE)),
    ...(await exported(TEAMSPACE_GRANT)),
  ];
  await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(short.status.expiresAt) + 2000));
  await cluster.must(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items: backup });
  await cluster.startWorker();

  expect([await inForce('back'), await inForce('back-classed'), await inForce('back-paused', 'Suspended')]).toEqual([
    'Delete',
    'Retain',
    'Retain',
  ]);
  const { status } = await cluster.reaches('long', 'Applied', TEAMSPACE_CLAIM, 'team-back');
  expect(status.expiresAt).toBe(long.status.expiresAt);
  await eventually(async () => expect(await roleOf(cluster, 'kim', 'team-back')).toBe('admin'));

  // What expired meanwhile gets a further hour, whether it was restored or the worker was away.
  for (const name of ['back--short', 'back-brief', 'was--short', 'was-brief']) {
    await cluster.event(name, 'DeletionOverdue');
    const { expiryExtendedTo } = (await cluster.reaches(name)).status;
    expect(Date.parse(expiryExtendedTo) - Date.now()).toBeGreaterThan(3400_000);
    expect(await phaseOf(name)).toBe('Active');
  }
  await cluster.edit(
    TEAMSPACE,
    { name: 'back--short', subresource: 'status' },
    { status: { expiryExtendedTo: inSeconds(8) } },
  );
  await cluster.gone(TEAMSPACE_CLAIM, 'short', 'team-back');
  await eventually(async () => expect(await phaseOf('back--short')).toBe('Terminating'));
});

test('a namespace that does not tell what protected it, or whose deletion was cancelled, is retained', async () => {
  await cluster.startWorker();
  const marks = { labels: { [Label.team]: 'old' }, annotations: { [Annotation.origin]: 'Created/other-uid' } };
  await cluster.admin.create(NAMESPACE, core('Namespace', 'team-old', marks));
  await cluster.readyTeam('spared', { deletionGrace: '1d' });
  await deleted('spared');
  await cluster.must(['annotate', 'namespace', 'team-spared', `${Annotation.deleteAfter}-`]);
  await cluster.event('team-spared', 'DeletionCancelled');
  for (const name of ['old', 'spared']) {
    await cluster.readyTeam(name);
    expect(await inForce(name)).toBe('Retain');
  }
});

test("an ownerReference in another version of our group is the team's", async () => {
  await cluster.provision(team('versioned'));
  const [reference] = (await namespaceOf('versioned')).metadata.ownerReferences;
  const ownerReferences = [{ ...reference, apiVersion: 'platform.labhub.io/v1beta1' }];
  await cluster.edit(NAMESPACE, 'team-versioned', { metadata: { ownerReferences } });
  await cluster.must('-n team-versioned create rolebinding own --clusterrole=cluster-admin --user=lead'.split(' '));
  await refused(
    'patch namespace team-versioned --as=lead --type=merge -p {"metadata":{"ownerReferences":null}}',
    /manages/,
  );
  await cluster.editTeam('versioned', { deletionPolicy: 'Retain' });
  await cluster.reconcile();
  expect((await namespaceOf('versioned')).metadata).not.toHaveProperty('ownerReferences');
});
