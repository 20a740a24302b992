/** Ways to remove the product. Each test starts from a whole installation. */
import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { FINALIZER } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { WEBAPP } from '../../src/api/webapp.js';
import {
  CLUSTER_ROLE,
  CONFIG_MAP,
  CRD,
  DEPLOYMENT,
  NAMESPACE,
  RESOURCE_QUOTA,
  ROLE_BINDING,
  SERVICE,
} from '../../src/kube/builtin.js';
import { isDeleting } from '../../src/kube/objects.js';
import { useCluster, WORKER_USER } from '../support/cluster.js';
import { Running, teamspace } from '../support/command.js';
import { claim, grant, HOLD, team, user, webApp } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ auditLog: true, own: true });
const CRDS = ['webapps.platform.labhub.io', 'teamspaces.platform.labhub.io'];
const KEPT = [
  [NAMESPACE, 'team-kept'],
  ...[DEPLOYMENT, SERVICE, CONFIG_MAP].map((kind) => [kind, 'shop', 'team-kept']),
];
const kept = () => Promise.all(KEPT.map(async (address) => (await cluster.admin.get(...address)).metadata));
let uids;

beforeEach(async () => {
  await eventually(() => cluster.install(), 60_000);
  await cluster.must(['apply', '-f', '-'], team('kept', { deletionPolicy: 'Delete' }));
  await cluster.reconcile();
  await cluster.must(['apply', '-f', '-'], webApp('shop', 'team-kept'));
  expect((await cluster.reconcile()).code).toBe(0);
  const objects = await kept();
  uids ??= objects.map(({ uid }) => uid);
  // After the first test, this shows that the same objects were attached again.
  expect(objects.map(({ uid, ownerReferences }) => [uid, ownerReferences?.length])).toEqual(
    uids.map((uid) => [uid, 1]),
  );
});

const expectDetached = () =>
  eventually(async () =>
    expect(
      (await kept()).map(({ uid, deletionTimestamp, ownerReferences }) => [uid, deletionTimestamp, ownerReferences]),
    ).toEqual(uids.map((uid) => [uid, undefined, undefined])),
  );

async function forceCrdsOut() {
  await cluster.must(['annotate', 'crd', ...CRDS, 'platform.labhub.io/allow-delete=true']);
  await cluster.must(['delete', 'crd', ...CRDS, '--wait=false']);
}

test('a forced removal of the CRDs detaches everything, though the worker has not seen it', async () => {
  // With no right to list or watch CRDs any more, only a live read can tell the worker.
  const worker = await cluster.startWorker('--no-watch', '--interval', '200ms');
  const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
  const index = rules.findIndex(({ resources }) => resources.includes('customresourcedefinitions'));
  await cluster.edit(CLUSTER_ROLE, 'teamspace', [{ op: 'replace', path: `/rules/${index}/verbs`, value: ['get'] }]);
  await worker.logged(/cannot read customresourcedefinitions/);
  await forceCrdsOut();
  for (const name of CRDS) await cluster.gone(CRD, name);
  await expectDetached();
});

test('a team whose class went first with its CRD is still recorded', async () => {
  const crd = 'teamspaceclasses.platform.labhub.io';
  await cluster.editTeam('kept', { className: 'gone' });
  await cluster.must(['annotate', 'crd', crd, 'platform.labhub.io/allow-delete=true']);
  await cluster.must(['delete', 'crd', crd]);
  await forceCrdsOut();
  await cluster.sees(TEAMSPACE, 'kept', undefined, { metadata: { deletionTimestamp: expect.any(String) } });
  cluster.launch('--no-leader-elect');
  for (const name of CRDS) await cluster.gone(CRD, name);
  await expectDetached();
  expect(JSON.parse((await cluster.cli(['archive', 'show', 'kept'])).stdout).spec.className).toBe('gone');
});

test.each(['before', 'after'])(
  'CRDs whose own finalizers are stripped lose nothing if the worker starts %s the reinstall',
  async (when) => {
    // Times are in whole seconds, and the team has to be older than the next CRD.
    const { creationTimestamp } = (await cluster.admin.get(WEBAPP, 'shop', 'team-kept')).metadata;
    await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(creationTimestamp) + 1000));
    await forceCrdsOut();
    const halfDeleted = { metadata: { deletionTimestamp: expect.any(String) } };
    await Promise.all([
      cluster.sees(TEAMSPACE, 'kept', undefined, halfDeleted),
      cluster.sees(WEBAPP, 'shop', 'team-kept', halfDeleted),
    ]);
    // A garbage collector that has yet to see these owners keeps asking for them, and would win the race.
    await cluster.local.plane.withControllerManagerPaused(async () => {
      for (const name of CRDS) await cluster.edit(CRD, name, { metadata: { finalizers: null } });
      for (const name of CRDS) await cluster.gone(CRD, name);
      if (when === 'before') await cluster.launch('--no-leader-elect').logged(/the CRD is gone, so detached/);

      // The objects were still stored, and come back with their CRDs to be finalized.
      await cluster.install();
      // It stays, so its parent must not wait for it.
      await cluster.admin.create(TEAMSPACE, team(`later-${when}`, { parent: 'kept' }, { finalizers: [FINALIZER] }));
      if (when === 'after') cluster.launch('--no-leader-elect');
      await Promise.all([cluster.gone(TEAMSPACE, 'kept'), cluster.gone(WEBAPP, 'shop', 'team-kept')]);
      await expectDetached();
    });
    await cluster.remove(TEAMSPACE, `later-${when}`);
    await Promise.all([cluster.gone(TEAMSPACE, `later-${when}`), cluster.gone(NAMESPACE, `team-later-${when}`)]);
  },
);

test('uninstall shows its plan and asks, stops at a finalizer that is not ours, and can be run again', async () => {
  const plan = expect.stringMatching(
    /delete the CRD teamspaces.platform.labhub.io and its 1 teamspaces[^]*keeps 1 team namespaces \(team-kept\)/,
  );
  expect(await cluster.cli(['uninstall', '--dry-run'])).toMatchObject({ code: 0, stdout: plan });
  expect(await cluster.cli(['uninstall'], { input: 'n\n' })).toMatchObject({ code: 1, stdout: plan });
  expect(await cluster.cli(['uninstall'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
  expect((await cluster.admin.get(WEBAPP, 'shop', 'team-kept')).metadata.deletionTimestamp).toBeUndefined();

  await cluster.edit(
    DEPLOYMENT,
    { name: 'shop', namespace: 'team-kept' },
    { metadata: { labels: { 'app.kubernetes.io/part-of': 'teamspace' } } },
  );
  // Our own finalizer was stripped, so only uninstall's care keeps the namespace.
  await cluster.edit(TEAMSPACE, 'kept', { metadata: { finalizers: [HOLD] } });
  expect(await cluster.cli(['uninstall'], { input: 'y\n' })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`TeamSpace kept: ${HOLD}`),
  });
  await cluster.edit(TEAMSPACE, 'kept', { metadata: { finalizers: null } });
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);

  await expectDetached();
  expect(await cluster.admin.list(CRD)).toEqual([]);
  expect(await cluster.admin.get(CLUSTER_ROLE, 'teamspace')).toBeUndefined();
  expect(JSON.parse((await cluster.cli(['archive', 'show', 'kept'])).stdout).namespace.outcome).toBe('Detached');
  expect(await cluster.cli(['uninstall', '--yes'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('nothing to do'),
  });
});

test('uninstall deletes no claimed namespace', async () => {
  await cluster.editTeam('kept', { claims: { max: 1 } });
  await cluster.admin.create(TEAMSPACE_CLAIM, claim('pr', 'team-kept'));
  // A worker that runs meanwhile must not take the claim's going for its deletion.
  await cluster.startWorker();
  await cluster.reaches('pr', 'Applied', TEAMSPACE_CLAIM, 'team-kept');
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
  expect(await cluster.admin.list(CRD)).toEqual([]);
  const { metadata } = await cluster.admin.get(NAMESPACE, 'team-kept--pr');
  expect([metadata.deletionTimestamp, metadata.ownerReferences]).toEqual([undefined, undefined]);
  expect(JSON.parse((await cluster.cli(['archive', 'show', 'kept--pr'])).stdout).namespace.outcome).toBe('Detached');
});

const forceOutThen = (finish) => async (parent) => {
  await forceCrdsOut();
  await cluster.sees(TEAMSPACE, parent, undefined, { metadata: { deletionTimestamp: expect.any(String) } });
  await finish();
  for (const name of CRDS) await cluster.gone(CRD, name);
};

/** One pass does not see a team that is marked after its list. */
async function reconcileOnceAllAreMarked() {
  await eventually(async () => expect((await cluster.admin.list(TEAMSPACE)).every(isDeleting)).toBe(true));
  await cluster.reconcile();
}

test.each([
  ['uninstall', 'lead', async () => expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0)],
  ['a forced removal of the CRDs', 'head', forceOutThen(() => cluster.launch('--no-leader-elect'))],
  ['one reconcile after a forced removal', 'chief', forceOutThen(reconcileOnceAllAreMarked)],
])('%s ends the access that a parent has withdrawn in its children', async (_, parent, remove) => {
  const names = Array.from({ length: 20 }, (_, index) => `${parent}-${index}`);
  await cluster.provision(
    team(parent, { members: [user('eve', 'admin')] }),
    ...names.map((name) => team(name, { parent })),
  );
  // These two come last: one has moved to a parent that is missing, and one is as restored from a backup.
  await cluster.editTeam(`${parent}-8`, { parent: 'mistyped' });
  await cluster.admin.patch(TEAMSPACE, { name: `${parent}-9` }, [{ op: 'remove', path: '/status' }], 'status');
  await cluster.editTeam(parent, { members: null });
  await remove(parent);
  expect(await cluster.admin.list(ROLE_BINDING, { fieldSelector: 'metadata.name=team-admin' })).toEqual([]);
});

test('uninstall ends that access too under a parent that has a parent, and teams that name each other hold nothing up', async () => {
  const names = Array.from({ length: 20 }, (_, index) => `middle-${index}`);
  await cluster.provision(
    team('middle', { members: [user('eve', 'admin')] }),
    team('other'),
    ...names.map((name) => team(name, { parent: 'middle' })),
  );
  await cluster.editTeam('middle', { members: null, parent: 'other' });
  await cluster.editTeam('other', { parent: 'middle' });
  expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
  expect(await cluster.admin.list(ROLE_BINDING, { fieldSelector: 'metadata.name=team-admin' })).toEqual([]);
});

test('a parent does not wait for a child that only others hold', async () => {
  await cluster.provision(team('kept-child', { parent: 'kept' }, { finalizers: [HOLD] }));
  await forceCrdsOut();
  cluster.launch('--no-leader-elect');
  await cluster.gone(TEAMSPACE, 'kept');
  await cluster.edit(TEAMSPACE, 'kept-child', { metadata: { finalizers: null } });
  for (const name of CRDS) await cluster.gone(CRD, name);
  await expectDetached();
});

test('uninstall ends grants, starts no deletion, and cancels those that wait', async () => {
  await cluster.admin.create(
    TEAMSPACE_GRANT,
    grant('night', 'slow', { quota: { pods: 9 }, members: [user('kim', 'admin')] }),
  );
  await cluster.provision(...['slow', 'waiting'].map((name) => team(name, { deletionGrace: '7d' })));
  await cluster.reaches('night', 'Applied', TEAMSPACE_GRANT);
  await cluster.remove(TEAMSPACE, 'waiting');
  expect((await cluster.reconcile()).code).toBe(0);
  expect(await cluster.cli(['uninstall', '--yes'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/cancel the deletion .*1 now/),
  });
  expect(await cluster.must(['get', 'namespaces', 'team-slow', 'team-waiting', '-o', 'json'])).not.toMatch(
    /delete-after|pending-deletion/,
  );
  expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-slow')).spec.hard.pods).toBe('4');
  expect(await cluster.admin.list(ROLE_BINDING, { namespace: 'team-slow' })).toEqual([]);
  expect((await cluster.cli(['archive', 'list'])).stdout).toMatch(/team-slow +Detached[^]*team-waiting +Cancelled/);
});

describe('dev on a cluster that the user names', () => {
  const where = () => {
    const { kubeconfig } = cluster.local.plane;
    return ['--kubeconfig', kubeconfig, '--context', parse(readFileSync(kubeconfig, 'utf8'))['current-context']];
  };
  async function startDev(flags, input?) {
    const dev = new Running(['dev', ...where(), ...flags], { input });
    cluster.started.push(dev);
    await eventually(() => expect(dev.stdout + dev.stderr).toContain('TeamSpace is running'), 90_000);
    return dev;
  }

  test('keeps an installation as it is, adds what it lacks, and works as its ServiceAccount', async () => {
    await cluster.install({ maxPods: 77, roles: ['view'] });
    await cluster.remove(CLUSTER_ROLE, 'teamspace');
    const versions = async () => (await cluster.admin.list(CRD)).map(({ metadata }) => metadata.resourceVersion);
    const before = await versions();
    const dev = await startDev(['--yes']);
    expect(dev.stdout.match(/- create .*/g)).toEqual(['- create ClusterRole teamspace']);
    await cluster.readyTeam('roomy');
    const writers = readFileSync(cluster.local.plane.auditLog, 'utf8')
      .split('\n')
      .filter((line) => line.includes('/namespaces/team-roomy/resourcequotas/team-quota?fieldManager'))
      .map((line) => JSON.parse(line).impersonatedUser?.username);
    expect([...new Set(writers)]).toEqual([WORKER_USER]);
    const second = await teamspace(['dev', ...where(), '--yes']);
    expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('has a worker of its own') });
    expect(await dev.stop('SIGINT')).toBe(0);
    expect(dev.stderr).toContain('the installation, with ClusterRole teamspace added');
    expect(await versions()).toEqual(before);
    const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'teamspace');
    expect(rules.find(({ verbs }) => verbs.includes('assign')).resourceNames).toEqual(['view', 'teamspace-requester']);
    expect(await cluster.admin.get(TEAMSPACE, 'demo')).toBeUndefined();
  });

  test('asks before it installs on one without, and says how to remove what it left', async () => {
    expect((await cluster.cli(['uninstall', '--yes'])).code).toBe(0);
    await cluster.gone(NAMESPACE, 'teamspace-system');
    const declined = await teamspace(['dev', ...where()], { input: 'n\n' });
    expect(declined).toMatchObject({ code: 1, stdout: expect.stringContaining(cluster.local.plane.server) });
    expect(declined.stdout).toContain('create CustomResourceDefinition teamspaces.platform.labhub.io');
    expect(await cluster.admin.list(CRD)).toEqual([]);

    const dev = await startDev([], 'y\n');
    await cluster.reaches('pr-1', 'Applied', TEAMSPACE_CLAIM, 'team-demo');
    expect(await dev.stop('SIGINT')).toBe(0);
    const printed = (pattern) => pattern.exec(dev.stderr)[1].split(' ');
    const removal = await teamspace([...printed(/^ {2}node .* (uninstall .*)$/m), '--dry-run']);
    expect(removal.stdout).toContain('teamspaces.platform.labhub.io and its ');
    const deleted = await cluster.must([...printed(/^ {2}kubectl (.*)$/m), '--dry-run=server', '-o', 'name']);
    const namespaces = await cluster.must(['get', 'namespaces', '-o', 'name']);
    expect(deleted.trim().split('\n').sort()).toEqual(namespaces.match(/^namespace\/team-demo.*/gm).sort());
  });
});
