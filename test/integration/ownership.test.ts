import { expect, test } from '@jest/globals';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { NAMESPACE, POD, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { useCluster } from '../support/cluster.js';
import { condition, core, HOLD, plainPod, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster({ auditLog: true, worker: [] });
const LABEL = 'platform.labhub.io/teamspace';
const ADOPT = 'platform.labhub.io/adopt';
const namespace = (name) => cluster.admin.get(NAMESPACE, name);
const createNamespace = (name, metadata?) => cluster.admin.create(NAMESPACE, core('Namespace', name, metadata));
const consent = (name, to) => cluster.edit(NAMESPACE, name, { metadata: { annotations: { [ADOPT]: to } } });

test('a namespace that is not ours is never written or deleted', async () => {
  const before = await createNamespace('team-taken');
  await cluster.admin.create(TEAMSPACE, team('taken', { deletionPolicy: 'Delete', members: [user('dev', 'admin')] }));
  const stalled = await cluster.reaches('taken', 'NamespaceConflict');
  expect(condition(stalled, 'Stalled').message).toContain(
    `kubectl annotate --overwrite namespace team-taken ${ADOPT}=taken`,
  );
  expect(stalled.status).toMatchObject({ observedGeneration: 1 });
  expect(stalled.status.namespaceUID).toBeUndefined();
  await cluster.event('taken', 'NamespaceConflict');

  await cluster.remove(TEAMSPACE, 'taken');
  await cluster.gone(TEAMSPACE, 'taken');
  expect(await namespace('team-taken')).toEqual(before);
  expect(cluster.writes().filter(({ requestURI }) => requestURI.includes('namespaces/team-taken'))).toEqual([]);
});

test('a conflict clears by itself when the other namespace goes', async () => {
  const { metadata } = await createNamespace('team-freed');
  await cluster.admin.create(TEAMSPACE, team('freed'));
  await cluster.reaches('freed', 'NamespaceConflict');
  await cluster.remove(NAMESPACE, 'team-freed');
  expect((await cluster.reaches('freed')).status.namespaceUID).not.toBe(metadata.uid);
});

test('adoption waits for the namespace and for consent, and leaves what runs there untouched', async () => {
  await cluster.admin.create(TEAMSPACE, team('adopter', { namespace: 'legacy' }));
  await cluster.reaches('adopter', 'NamespaceNotFound');
  expect(await namespace('legacy')).toBeUndefined();
  const { metadata } = await createNamespace('legacy', { labels: { theirs: 'yes' } });
  await cluster.reaches('adopter', 'NamespaceConflict');
  const pod = await eventually(() => cluster.admin.create(POD, plainPod('old', 'legacy')));

  await consent('legacy', 'adopter');
  const { status } = await cluster.reaches('adopter');
  expect(status).toMatchObject({ namespace: 'legacy', namespaceUID: metadata.uid, deletionPolicy: 'Retain' });
  const adopted = (await namespace('legacy')).metadata;
  expect(adopted).toMatchObject({ labels: { theirs: 'yes', [LABEL]: 'adopter' }, annotations: { [ADOPT]: 'adopter' } });
  expect(adopted.ownerReferences).toBeUndefined();
  expect(await cluster.admin.get(POD, 'old', 'legacy')).toEqual(pod);
  await cluster.event('adopter', 'Adopted');
  await expect(cluster.editTeam('adopter', { namespace: null })).rejects.toThrow('cannot be changed, added or removed');
});

test('an adopted namespace goes back to Retain when an explicit Delete is removed', async () => {
  await createNamespace('inherited', { annotations: { [ADOPT]: 'wavering' } });
  await cluster.readyTeam('wavering', { namespace: 'inherited' });
  await cluster.editTeam('wavering', { deletionPolicy: 'Delete' });
  expect((await cluster.reaches('wavering')).status.deletionPolicy).toBe('Delete');
  expect((await namespace('inherited')).metadata.ownerReferences).toHaveLength(1);
  await cluster.editTeam('wavering', { deletionPolicy: null });
  expect((await cluster.reaches('wavering')).status.deletionPolicy).toBe('Retain');
  expect((await namespace('inherited')).metadata.ownerReferences).toBeUndefined();
});

test('of two teams that want one namespace, one wins, and the other is told and can follow it', async () => {
  await createNamespace('wanted', { annotations: { [ADOPT]: 'first' } });
  const members = [user('old-hand', 'admin')];
  await Promise.all(
    [
      team('first', { namespace: 'wanted', members }, { finalizers: [HOLD] }),
      team('second', { namespace: 'wanted' }),
    ].map((t) => cluster.admin.create(TEAMSPACE, t)),
  );
  await cluster.reaches('first');
  await consent('wanted', 'second');
  await eventually(async () =>
    expect(condition(await cluster.reaches('second', 'NamespaceConflict')).message).toContain(
      'belongs to TeamSpace first',
    ),
  );
  expect((await namespace('wanted')).metadata.labels[LABEL]).toBe('first');

  // The first lingers, with its status, and must not let go of the namespace a second time.
  await cluster.remove(TEAMSPACE, 'first');
  await cluster.reaches('second');
  await cluster.reconcile();
  expect((await namespace('wanted')).metadata.labels).toEqual({
    'kubernetes.io/metadata.name': 'wanted',
    'platform.labhub.io/node-access': 'Deny',
    [LABEL]: 'second',
  });
  expect(await cluster.admin.list(ROLE_BINDING, { namespace: 'wanted' })).toEqual([]);
});

test('a reused name does not inherit a retained namespace', async () => {
  const { status } = await cluster.readyTeam('reused', { deletionPolicy: 'Retain' });
  await cluster.remove(TEAMSPACE, 'reused');
  await cluster.gone(TEAMSPACE, 'reused');
  await cluster.admin.create(TEAMSPACE, team('reused'));
  await cluster.reaches('reused', 'NamespaceConflict');
  await consent('team-reused', 'reused');
  expect((await cluster.reaches('reused')).status).toMatchObject({
    namespaceUID: status.namespaceUID,
    deletionPolicy: 'Retain',
  });
  expect((await namespace('team-reused')).metadata.labels['platform.labhub.io/retained-from']).toBeUndefined();
});

test.each(['namespace', 'team'])('a backup re-attaches when the %s is restored first', async (first) => {
  const name = `${first}-first`;
  await cluster.must(['apply', '-f', '-'], team('original', { memory: '1Gi' }));
  await cluster.reaches('original');
  const exported = await Promise.all([
    namespace('team-original'),
    cluster.admin.get(RESOURCE_QUOTA, 'team-quota', 'team-original'),
    cluster.admin.get(TEAMSPACE, 'original'),
  ]);
  const [home, quota, teamSpace] = exported.map(
    ({ status, metadata: { uid, resourceVersion, ownerReferences, managedFields, ...metadata }, ...rest }) =>
      JSON.parse(JSON.stringify({ ...rest, metadata }).replaceAll('original', name)),
  );
  if (first === 'team') {
    await cluster.must(['apply', '-f', '-'], teamSpace);
    await cluster.reaches(name);
  }
  for (const object of [home, quota, teamSpace]) await cluster.must(['apply', '-f', '-'], object);
  const { status } = await cluster.reaches(name);
  expect(status).toMatchObject({
    namespaceUID: (await namespace(`team-${name}`)).metadata.uid,
    deletionPolicy: 'Delete',
  });
});
