import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CONFIG_MAP, NAMESPACE, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { condition, core, HOLD, inSeconds, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();

const record = async (name, ...flags) => JSON.parse((await cluster.cli(['archive', 'show', name, ...flags])).stdout);

async function expectRetained(name) {
  await cluster.gone(TEAMSPACE, name);
  const { metadata } = await cluster.admin.get(NAMESPACE, `team-${name}`);
  expect(metadata.labels).toEqual({
    'kubernetes.io/metadata.name': `team-${name}`,
    'platform.labhub.io/retained-from': name,
  });
  expect([metadata.deletionTimestamp, metadata.ownerReferences]).toEqual([undefined, undefined]);
  expect(await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', `team-${name}`)).toBeDefined();
  expect((await record(name)).namespace).toEqual({ name: `team-${name}`, uid: metadata.uid, outcome: 'Retained' });
}

async function expectDeleted(name) {
  await cluster.gone(TEAMSPACE, name);
  await cluster.gone(NAMESPACE, `team-${name}`);
  expect((await record(name)).namespace.outcome).toBe('Deleted');
}

describe('deletionPolicy', () => {
  test('holds under every cascade, also after it was changed on a live team', async () => {
    await cluster.startWorker();
    const cases = ['Background', 'Foreground', 'Orphan'].flatMap((cascade) => [
      { cascade, from: undefined, to: undefined, kept: cascade === 'Orphan' },
      { cascade, from: 'Retain', to: 'Delete', kept: cascade === 'Orphan' },
      { cascade, from: 'Delete', to: 'Retain', kept: true },
      { cascade, from: 'Forbid', to: 'Retain', kept: true },
    ]);
    await Promise.all(
      cases.map(async ({ cascade, from, to, kept }) => {
        const name = `${cascade}-${from}-${to}`.toLowerCase();
        await cluster.readyTeam(name, { deletionPolicy: from });
        await cluster.editTeam(name, { deletionPolicy: to });
        expect((await cluster.reaches(name)).status.deletionPolicy).toBe(to ?? 'Delete');
        await cluster.remove(TEAMSPACE, name, undefined, cascade);
        await (kept ? expectRetained(name) : expectDeleted(name));
      }),
    );
  });

  test('keeps the namespace after an orphan delete, or a change to Retain, that the worker was down for', async () => {
    await cluster.provision(team('orphaned'), team('late'));
    await cluster.remove(TEAMSPACE, 'orphaned', undefined, 'Orphan');
    await cluster.sees(TEAMSPACE, 'orphaned', undefined, { metadata: { finalizers: ['platform.labhub.io/cleanup'] } });
    await cluster.editTeam('late', { deletionPolicy: 'Retain' });
    await cluster.remove(TEAMSPACE, 'late');
    expect((await cluster.reconcile()).code).toBe(0);
    await Promise.all([expectRetained('orphaned'), expectRetained('late')]);
  });

  test.each([
    ['stalled', { className: 'missing' }, 'ClassNotFound'],
    ['suspended', { suspend: true }, 'Suspended'],
  ])('changes while a team is %s, and deletion still works', async (name, change, reason) => {
    await cluster.startWorker();
    await cluster.readyTeam(name);
    for (const deletionPolicy of ['Forbid', 'Delete', 'Retain']) {
      await cluster.editTeam(name, { ...change, deletionPolicy });
      // A class that is missing may give a grace.
      const inForce = deletionPolicy === 'Delete' && reason === 'ClassNotFound' ? 'Retain' : deletionPolicy;
      expect((await cluster.reaches(name, reason)).status.deletionPolicy).toBe(inForce);
    }
    await cluster.remove(TEAMSPACE, name, undefined, 'Foreground');
    await expectRetained(name);
  });

  test('a foreground deletion that the namespace holds up says by what', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('held');
    await cluster.admin.create(CONFIG_MAP, core('ConfigMap', 'stuck', { namespace: 'team-held', finalizers: [HOLD] }));
    await cluster.remove(TEAMSPACE, 'held', undefined, 'Foreground');
    await eventually(async () =>
      expect(condition(await cluster.reaches('held', 'Deleting')).message).toMatch(
        /foregroundDeletion.*example.com\/hold/,
      ),
    );
  });
});

describe('the archive', () => {
  test('holds up a deletion, and says why, until the record can be stored', async () => {
    const blocker = join(cluster.directory(), 'records');
    writeFileSync(blocker, '');
    const worker = await cluster.startWorker('--archive-dir', blocker);
    await worker.logged(/cannot be written.*Make it writable/);
    await cluster.readyTeam('waits');
    await cluster.remove(TEAMSPACE, 'waits');
    expect(condition(await cluster.reaches('waits', 'ArchiveFailed')).message).toContain(blocker);
    expect((await cluster.admin.get(NAMESPACE, 'team-waits')).metadata.deletionTimestamp).toBeUndefined();
    rmSync(blocker);
    await cluster.gone(TEAMSPACE, 'waits');
    expect((await record('waits', '--archive-dir', blocker)).pods).toBe(4);
  });

  test.each(['config-maps', 'folder'])(
    'in %s keeps every UID, and restores a manifest that applies as it is',
    async (name) => {
      const flags = name === 'folder' ? ['--archive-dir', cluster.directory()] : [];
      await cluster.startWorker(...flags);
      const uids = [];
      const spec = { className: 'missing', cpu: '2', namespaceMetadata: { labels: { on: 'no', code: '0755' } } };
      for (const pods of [1, 2]) {
        await cluster.admin.create(TEAMSPACE, team(name, { ...spec, pods }, { labels: { tier: 'gold' } }));
        uids.push((await cluster.reaches(name, 'ClassNotFound')).metadata.uid);
        await cluster.remove(TEAMSPACE, name);
        await cluster.gone(TEAMSPACE, name);
      }
      const listed = JSON.parse((await cluster.cli(['archive', 'list', '-o', 'json', ...flags])).stdout);
      expect(listed.filter((entry) => entry.name === name).map(({ uid }) => uid)).toEqual(uids);
      expect((await record(name, '--uid', uids[0], ...flags)).pods).toBe(1);

      await cluster.must(['apply', '-f', '-'], (await cluster.cli(['archive', 'restore', name, ...flags])).stdout);
      expect(await cluster.admin.get(TEAMSPACE, name)).toMatchObject({
        metadata: { labels: { tier: 'gold' } },
        spec: { ...spec, pods: 2 },
      });
    },
  );

  test('names a corrupt ConfigMap, and lists the rest', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('whole', { deletionPolicy: 'Retain' });
    await cluster.remove(TEAMSPACE, 'whole');
    await cluster.gone(TEAMSPACE, 'whole');
    const metadata = { namespace: 'teamspace-archive', labels: { 'platform.labhub.io/record': 'true' } };
    await cluster.admin.create(
      CONFIG_MAP,
      core('ConfigMap', 'torn.1', metadata, { data: { 'record.json': '{"name":' } }),
    );
    const listed = await cluster.cli(['archive', 'list']);
    await cluster.remove(CONFIG_MAP, 'torn.1', 'teamspace-archive');
    expect(listed).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('whole'),
      stderr: expect.stringContaining('teamspace-archive/torn.1 cannot be opened'),
    });
  });
});

describe('suspend and expiresAt', () => {
  test('a suspended team is not repaired until it is resumed', async () => {
    await cluster.admin.create(TEAMSPACE, team('paused'));
    await cluster.reconcile();
    await cluster.editTeam('paused', { suspend: true, pods: 9 });
    await cluster.remove(RESOURCE_QUOTA, 'team-quota', 'team-paused');
    await cluster.reconcile();
    await cluster.reaches('paused', 'Suspended');
    expect(await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-paused')).toBeUndefined();
    await cluster.editTeam('paused', { suspend: false });
    await cluster.reconcile();
    expect((await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-paused')).spec.hard.pods).toBe('9');
  });

  test('a team is deleted at its time, under its policy, and one that is years away is not', async () => {
    await cluster.startWorker();
    await cluster.readyTeam('distant', { expiresAt: '2126-01-01T00:00:00+02:00' });
    const expiresAt = inSeconds(9);
    await cluster.readyTeam('brief', { expiresAt, deletionPolicy: 'Retain' });
    await expectRetained('brief');
    expect(Date.parse((await record('brief')).deletedAt)).toBeGreaterThan(Date.parse(expiresAt) - 1000);
    expect((await cluster.reaches('distant')).metadata.deletionTimestamp).toBeUndefined();
    expect((await cluster.cli(['archive', 'restore', 'brief'])).stdout).not.toContain('expiresAt');
  });

  test('a date that passes while the worker is down deletes an hour later; one that it never saw coming only stalls', async () => {
    const worker = await cluster.startWorker();
    const expiresAt = inSeconds(12);
    await Promise.all([
      cluster.readyTeam('missed', { expiresAt, deletionPolicy: 'Retain' }),
      cluster.readyTeam('resumed', { expiresAt }),
      cluster.readyTeam('typo'),
    ]);
    await cluster.editTeam('resumed', { suspend: true });
    await cluster.reaches('resumed', 'Suspended');
    await worker.stop();
    await eventually(() => expect(Date.now()).toBeGreaterThan(Date.parse(expiresAt)));
    await cluster.editTeam('resumed', { suspend: false });
    await cluster.editTeam('typo', { expiresAt: '2020-01-01T00:00:00Z' });
    await cluster.admin.create(TEAMSPACE, team('recreated', { expiresAt }));

    await cluster.reconcile();
    const { expiryExtendedTo } = (await cluster.reaches('missed')).status;
    expect(Date.parse(expiryExtendedTo) - Date.now()).toBeGreaterThan(3400_000);
    await cluster.edit(
      TEAMSPACE,
      { name: 'missed', subresource: 'status' },
      { status: { expiryExtendedTo: inSeconds(-2) } },
    );
    await cluster.reconcile();
    await expectRetained('missed');
    for (const name of ['resumed', 'typo', 'recreated'])
      expect((await cluster.reaches(name, 'Expired')).metadata.deletionTimestamp).toBeUndefined();
    expect(await cluster.admin.get(NAMESPACE, 'team-recreated')).toBeUndefined();
  });
});

describe('a removed member loses access', () => {
  const members = [user('stays', 'edit'), user('leaves', 'edit')];
  const subjectsOf = async (name) =>
    (await cluster.admin.get(ROLE_BINDING, 'team-edit', `team-${name}`)).subjects.map((subject) => subject.name);

  test.each([
    ['retained', {}, () => cluster.remove(TEAMSPACE, 'retained')],
    ['unlabelled', { suspend: true }, () => cluster.edit(NAMESPACE, 'team-unlabelled', { metadata: { labels: null } })],
    [
      'restored',
      { suspend: true },
      async () => {
        await cluster.edit(TEAMSPACE, { name: 'restored', subresource: 'status' }, { status: null });
        await cluster.edit(ROLE_BINDING, { name: 'team-edit', namespace: 'team-restored' }, [
          { op: 'move', from: '/subjects/1', path: '/subjects/0' },
        ]);
      },
    ],
  ])('in a namespace that is %s', async (name, change, accident) => {
    await cluster.admin.create(TEAMSPACE, team(name, { members, deletionPolicy: 'Retain' }));
    await cluster.reconcile();
    await cluster.editTeam(name, { ...change, members: members.slice(0, 1) });
    await accident();
    await cluster.reconcile();
    expect(await subjectsOf(name)).toEqual(['stays']);
  });
});
