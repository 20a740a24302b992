/** Requests, from the asking to the end, and each way to get a right through one without another person's approval. */
import { beforeAll, expect, test } from '@jest/globals';
import { ON_CALL_NAME } from '../../src/api/names.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { CLUSTER_ROLE, EVENT, RESOURCE_QUOTA, ROLE, ROLE_BINDING } from '../../src/kube/builtin.js';
import { pathOf } from '../../src/kube/kinds.js';
import { timestamp } from '../../src/kube/objects.js';
import { DAY_MS } from '../../src/util/duration.js';
import { may, roleOf } from '../support/access.js';
import { admission, answerOf, refused } from '../support/admission.js';
import { useCluster } from '../support/cluster.js';
import { Etcd } from '../support/etcd.js';
import { condition, grant, request, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();

const NS = 'team-a';
const as = (who: string, ...args: string[]) => cluster.cli([...args, '--as', who, '--as-group', `${who}s`]);
const reaches = (name: string, reason: string, namespace = NS) =>
  cluster.reaches(name, reason, TEAMSPACE_REQUEST, namespace);
const ask = (name: string, who = 'kim', spec: object = { role: 'admin' }, namespace = NS) =>
  cluster.clientAs(who).create(TEAMSPACE_REQUEST, request(name, namespace, who, spec));
/** As "approve" makes it, but with no look at the request. */
const approval = (name: string, { metadata }, by = 'lee', teamSpace = 'a') =>
  cluster
    .clientAs(by)
    .create(
      TEAMSPACE_GRANT,
      grant(name, teamSpace, { members: [user('kim', 'admin')], grantedBy: by, request: metadata.uid }),
    );
const setStatus = (who: string, name: string, status: object) =>
  answerOf(cluster.clientAs(who), {
    method: 'PATCH',
    path: pathOf(TEAMSPACE_REQUEST, { name, namespace: NS, subresource: 'status' }),
    body: { status },
    contentType: 'application/merge-patch+json',
  });
const mayAsk = (who, namespace = NS) =>
  may(cluster, who, 'create', 'teamspacerequests', namespace, 'platform.labhub.io');

beforeAll(async () => {
  const members = [
    user('kim', 'view'),
    user('lee', 'edit'),
    user('root', 'admin'),
    { kind: 'Group', name: 'devs', role: 'view' },
  ];
  await cluster.provision(team('a', { members }), team('b', { members: [user('kim', 'view')] }));
  await cluster.must([
    'create',
    'clusterrolebinding',
    'on-call',
    `--clusterrole=${ON_CALL_NAME}`,
    '--user=lee',
    '--user=sam',
  ]);
  await eventually(async () => expect([await mayAsk('kim'), await mayAsk('lee')]).toEqual([true, true]));
});

test('a viewer asks through a group, someone on call approves, and it ends with its grant', async () => {
  const worker = await cluster.startWorker();
  const reason = '=Load\u001b[2J test\nRequest approved';
  const waiting = as(
    'dev',
    'request',
    '-n',
    NS,
    '--for',
    '90m',
    '--reason',
    reason,
    '--pods',
    '40',
    '--role',
    'edit',
    '--wait',
  );
  const [row] = await eventually(async () => {
    const { requests } = JSON.parse((await as('sam', 'requests', '-o', 'json')).stdout);
    expect(requests).toMatchObject([{ team: 'a', requester: 'dev', for: '1h30m', reason, hard: { pods: '4' } }]);
    return requests;
  });
  await reaches(row.name, 'Pending');
  expect((await worker.probe('/metrics')).text).toContain('teamspace_requests_pending{namespace="team-a"} 1');
  const [listed, csv] = [await as('sam', 'requests'), await as('sam', 'requests', '-o', 'csv')];
  expect(listed.stdout).toMatch(
    /\n\S+ +a +dev +pods 40, role edit +1h30m +pods 0\/4 +\d+s +=Load\\u001b\[2J test Request approved\n$/,
  );
  expect(csv.stdout).toContain(`"'=Load\\u001b[2J test\nRequest approved"`);
  expect((await as('kim', 'describe', '-n', NS)).stdout).toMatch(
    /Requests:\n.*\n +load-\S+ +dev +pods 40, edit for User dev +Pending/,
  );

  const approved = await as('sam', 'approve', `${NS}/${row.name}`);
  expect([approved.code, approved.stderr.split('\n').length]).toEqual([0, 2]);
  expect(await waiting).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Approved: "sam" approved it: pods 40, edit for User dev'),
  });
  const [made] = await cluster.admin.list(TEAMSPACE_GRANT);
  expect(made.spec).toMatchObject({ grantedBy: 'sam', request: row.uid });
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', NS, { spec: { hard: { pods: '40' } } });
  await eventually(async () => expect(await roleOf(cluster, 'dev', NS)).toBe('edit'));
  await cluster.event('a', 'AccessGranted', /^User "dev" got the role edit, from grant a-load-/);
  await cluster.event('a', 'GrantStarted', /by "sam", for =Load\\u001b/);
  expect(JSON.stringify(await cluster.admin.list(EVENT))).not.toMatch(/[^\\]\\u001b/);
  expect(await as('lee', 'approve', `${NS}/${row.name}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no longer pending'),
  });

  await as('sam', 'grant', 'a', '--for', '1h', '--reason', 'other', '--pods', '9');
  expect((await as('sam', 'grant', 'a', '--end', '--name', made.metadata.name)).code).toBe(0);
  await reaches(row.name, 'Ended');
  await cluster.sees(RESOURCE_QUOTA, 'team-quota', NS, { spec: { hard: { pods: '9' } } });
  await cluster.event('a', 'AccessRevoked', /^User "dev" lost the role edit, from grant a-load-/);
  await worker.logged(/^User "dev" lost the role edit/);
});

test('a denial reaches the requester, and no approval follows it', async () => {
  await cluster.startWorker();
  const asked = await ask('r');
  expect((await as('sam', 'deny', `${NS}/r`, '--reason', 'Not in the freeze')).code).toBe(0);
  expect(condition(await reaches('r', 'Denied')).message).toContain('"sam" denied it: "Not in the freeze"');
  await approval('late', asked);
  await cluster.reaches('late', 'RequestNotPending', TEAMSPACE_GRANT);
  expect(await roleOf(cluster, 'kim', NS)).toBe('view');
  const tooLong = await as('kim', 'request', '-n', NS, '--for', '8d', '--reason', 'x', '--pods', '9', '--wait');
  expect(tooLong).toMatchObject({ code: 1, stdout: expect.stringContaining('GrantTooLong') });
});

test('view stays a role that only reads, and the right to ask goes with the membership', async () => {
  const { rules } = await cluster.admin.get(CLUSTER_ROLE, 'view');
  expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(['get', 'list', 'watch']));
  expect([await mayAsk('stranger'), await mayAsk('lee', 'team-b')]).toEqual([false, false]);
  await cluster.editTeam('b', { members: null, className: 'missing' });
  await cluster.reconcile();
  expect(await cluster.admin.list(ROLE_BINDING, { namespace: 'team-b' })).toEqual([]);
});

test('nobody names someone else, changes a request, or writes its status', async () => {
  const own = 'has to be your own name';
  expect(
    await admission(cluster.clientAs('kim'), TEAMSPACE_REQUEST, request('r', NS, 'lee', { role: 'admin' })),
  ).toEqual(refused(own));
  const asked = await ask('r', 'lee');
  await expect(
    cluster
      .clientAs('lee')
      .create(TEAMSPACE_GRANT, grant('g', 'a', { quota: { pods: 9 }, grantedBy: 'sam', request: asked.metadata.uid })),
  ).rejects.toThrow(own);
  await expect(
    cluster.admin.create(TEAMSPACE_GRANT, grant('g', 'a', { quota: { pods: 9 }, request: 'x' })),
  ).rejects.toThrow('Add grantedBy');
  await expect(cluster.edit(TEAMSPACE_REQUEST, asked.metadata, { spec: { for: '7d' } })).rejects.toThrow(
    'cannot be changed',
  );
  // As a restore does.
  await cluster.admin.create(TEAMSPACE_REQUEST, request('restored', NS, 'kim', { role: 'edit' }));

  for (const verb of ['delete', 'patch', 'update'])
    expect(await may(cluster, 'root', verb, 'teamspacerequests', NS, 'platform.labhub.io')).toBe(false);
  const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
  await cluster.admin.create(ROLE, {
    apiVersion: ROLE.apiVersion,
    kind: ROLE.kind,
    metadata: { name: 'all', namespace: NS },
    rules,
  });
  await cluster.must(['create', 'rolebinding', 'all', '--role=all', '--user=root', '-n', NS]);
  const forged = { approval: { by: 'sam', grant: 'g', grantUID: 'x', expiresAt: 'never' } };
  for (const [who, status] of [
    ['root', forged],
    ['root', { denial: { by: 'root', reason: 'x' } }],
    ['lee', forged],
    ['lee', { ...forged, denial: { by: 'lee', reason: 'x' } }],
    ['lee', { denial: { by: 'sam', reason: 'x' } }],
  ])
    await eventually(async () => expect(await setStatus(who, 'r', status)).toEqual(refused('Only the worker writes')));
  const worker = 'system:serviceaccount:teamspace-system:teamspace';
  expect(await setStatus(worker, 'r', { denial: { by: 'sam', reason: 'x' } })).toEqual(refused('nor removes a denial'));
  await expect(cluster.clientAs(worker).delete(TEAMSPACE_REQUEST, asked.metadata)).rejects.toThrow('that is finished');
  expect(await may(cluster, worker, 'create', 'teamspacegrants', undefined, 'platform.labhub.io')).toBe(false);
});

test("nobody approves their own, one of another team's namespace, or one that was replaced", async () => {
  await cluster.startWorker();
  const [own, elsewhere, first] = [
    await ask('own', 'lee'),
    await ask('r', 'kim', undefined, 'team-b'),
    await ask('r', 'kim', { quota: { pods: 5 } }),
  ];
  expect(await as('lee', 'approve', `${NS}/own`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('SelfApproval'),
  });
  await cluster.remove(TEAMSPACE_REQUEST, 'r', NS);
  await ask('r');
  expect(await as('sam', 'approve', `${NS}/r`, '--uid', first.metadata.uid)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('was replaced'),
  });

  await Promise.all([approval('self', own), approval('crossed', elsewhere), approval('replaced', first)]);
  await cluster.reaches('self', 'SelfApproval', TEAMSPACE_GRANT);
  for (const name of ['crossed', 'replaced']) await cluster.reaches(name, 'RequestNotPending', TEAMSPACE_GRANT);
  await Promise.all([reaches('own', 'Pending'), reaches('r', 'Pending'), reaches('r', 'Pending', 'team-b')]);
  expect([await roleOf(cluster, 'kim', NS), await roleOf(cluster, 'kim', 'team-b')]).toEqual(['view', 'view']);
});

test('of approvals and a denial at once, exactly one counts', async () => {
  await cluster.startWorker();
  const race = async (name: string) => {
    await ask(name, 'kim', { quota: { pods: 9 } });
    const { metadata } = await reaches(name, 'Pending');
    const which = `${NS}/${name}`;
    const answers = await Promise.all([
      as('sam', 'approve', which),
      as('lee', 'approve', which),
      as('lee', 'deny', which, '--reason', 'no'),
    ]);
    const codes = answers.map(({ code }) => code);
    expect(codes.toSorted()).toEqual([0, 1, 1]);
    await reaches(name, codes[2] === 0 ? 'Denied' : 'Approved');
    const started = (await cluster.admin.list(TEAMSPACE_GRANT)).filter(
      ({ spec, status }) => spec.request === metadata.uid && status.teamSpaceUID,
    );
    expect(started).toHaveLength(codes[2] === 0 ? 0 : 1);
  };
  await Promise.all(['r1', 'r2', 'r3'].map(race));
});

test('a denial that is stored before the worker sees an approval wins, and the other way round is refused', async () => {
  const [first, second] = [await ask('first'), await ask('second', 'kim', { quota: { pods: 9 } })];
  await approval('one', first);
  expect((await as('sam', 'deny', `${NS}/first`, '--reason', 'no')).code).toBe(0);
  await cluster.reconcile();
  await cluster.reaches('one', 'RequestNotPending', TEAMSPACE_GRANT);
  expect(await roleOf(cluster, 'kim', NS)).toBe('view');

  await approval('two', second);
  await cluster.reconcile();
  await reaches('second', 'Approved');
  expect(await setStatus('sam', 'second', { denial: { by: 'sam', reason: 'no' } })).toEqual(
    refused('one that is pending'),
  );
});

test('an approval and the time-out never both count, and what timed out a month ago is deleted', async () => {
  const secondsLeft = { gone: -31 * 86_400, late: -60, now: 0, soon: 1, later: 2, early: 3600 };
  const etcd = await Etcd.of(cluster.local.plane);
  const asked = await Promise.all(Object.keys(secondsLeft).map((name) => ask(name, 'kim', { quota: { pods: 9 } })));
  for (const { metadata } of asked) {
    const createdAt = timestamp(Date.now() + 1000 * secondsLeft[metadata.name] - 3 * DAY_MS);
    await etcd.backdate(TEAMSPACE_REQUEST, metadata, createdAt);
  }
  etcd.close();
  await cluster.startWorker();

  const outcomes = await Promise.all(
    asked.slice(1).map(async (one) => {
      const { name } = one.metadata;
      await approval(name, one);
      const reason = await eventually(async () => {
        const found = condition(await cluster.admin.get(TEAMSPACE_REQUEST, name, NS)).reason;
        expect(['Approved', 'TimedOut']).toContain(found);
        return found;
      });
      const made = await cluster.reaches(
        name,
        reason === 'Approved' ? 'Applied' : 'RequestNotPending',
        TEAMSPACE_GRANT,
      );
      expect(made.status.teamSpaceUID !== undefined).toBe(reason === 'Approved');
      return reason;
    }),
  );
  expect([outcomes[0], outcomes.at(-1)]).toEqual(['TimedOut', 'Approved']);
  await cluster.gone(TEAMSPACE_REQUEST, 'gone', NS);
});

test('the eleventh is refused, a place that is freed is not for it, and it is deleted', async () => {
  await cluster.startWorker();
  const kim = cluster.clientAs('kim');
  await Promise.all(
    Array.from({ length: 12 }, (_, i) => kim.create(TEAMSPACE_REQUEST, request(`r${i}`, NS, 'kim', { role: 'edit' }))),
  );
  const withReason = async (reason: string) =>
    (await cluster.admin.list(TEAMSPACE_REQUEST)).filter((one) => condition(one)?.reason === reason);
  await eventually(async () =>
    expect([await withReason('Pending'), await withReason('TooManyRequests')]).toMatchObject([
      { length: 10 },
      { length: 2 },
    ]),
  );
  const [[pending], [extra]] = [await withReason('Pending'), await withReason('TooManyRequests')];
  await as('sam', 'deny', `${NS}/${pending.metadata.name}`, '--reason', 'no');
  expect((await as('sam', 'approve', `${NS}/${extra.metadata.name}`)).code).toBe(1);
  await ask('next');
  await reaches('next', 'Pending');
  await cluster.edit(
    TEAMSPACE_REQUEST,
    { ...extra.metadata, subresource: 'status' },
    { status: { finishedAt: '2020-01-01T00:00:00Z' } },
  );
  await cluster.gone(TEAMSPACE_REQUEST, extra.metadata.name, NS);
});
