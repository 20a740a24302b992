/**
 * Runs a release on a local control plane, and keeps what it stored, for upgrade.test.ts.
 * Usage: tsx test/support/capture-release.ts BUILT_CHECKOUT test/fixtures/COMMIT
 */
import assert from 'node:assert';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { LocalCluster } from '../../src/devcluster/local-cluster.js';
import { DEPLOYMENT, NAMESPACE } from '../../src/kube/builtin.js';
import { claim, condition, core, grant, inSeconds, team, teamClass, user, webApp } from './objects.js';
import { installRelease, PARTS, STORED_KINDS, writeObjects } from './release.js';
import { eventually } from './wait.js';

const [release, folder] = process.argv.slice(2);
assert(release && folder, 'Give the built checkout of a release, and the folder for its fixtures');

const command = join(release, 'build/teamspace.cjs');
const OPTIONS = [
  ...['--image', 'example.com/teamspace:old', '--max-pods', '200', '--roles', 'admin,edit,view,auditor'],
  ...['--object-kinds', 'ServiceAccount,ConfigMap,Role', '--copy-secrets', '--max-grant', '14d'],
];
const members = [user('ann', 'edit')];
const RICH = {
  pods: 20,
  cpu: '4',
  memory: '8Gi',
  members: [
    user('ann', 'admin'),
    { kind: 'Group', name: 'developers', role: 'edit' },
    { kind: 'ServiceAccount', name: 'deployer', namespace: 'ci', role: 'edit' },
  ],
  network: {
    isolation: 'Full',
    locked: true,
    allowFrom: [{ namespace: 'monitoring', ports: [9090] }],
    allowTo: [{ cidr: '192.0.2.0/24', ports: [53], protocol: 'UDP' }],
  },
  podSecurity: 'restricted',
  namespaceMetadata: { labels: { 'cost-center': '4711' }, annotations: { contact: 'rich@example.com' } },
  quota: { 'limits.memory': '16Gi', 'requests.storage': '0.5Ti', secrets: 20 },
  containerDefaults: { requests: { cpu: '50m' }, limits: { memory: '256Mi' } },
  expiresAt: '2999-01-01T00:00:00Z',
};
const GOLD = {
  defaults: {
    quota: { 'services.loadbalancers': 0 },
    members: [{ kind: 'Group', name: 'on-call', role: 'view' }],
    network: { isolation: 'Ingress', allowFrom: [{ namespace: 'ingress' }] },
    podSecurity: 'baseline',
    namespaceMetadata: { labels: { tier: 'gold' } },
  },
  ceiling: { 'requests.cpu': 8, persistentvolumeclaims: 10 },
};

const local = await LocalCluster.start();
const { admin } = local;
const kubectl = async (command: string, input?: object) => {
  const { code, stderr } = await local.kubectl(command.split(' '), input && JSON.stringify(input));
  assert.equal(code, 0, stderr);
};
const apply = (...items: object[]) => kubectl('apply -f -', { apiVersion: 'v1', kind: 'List', items });
const reaches = (name: string, reason = 'Applied', kind = TEAMSPACE, namespace?: string) =>
  eventually(async () => assert.equal(condition(await admin.get(kind, name, namespace))?.reason, reason, name));

async function withWorker(flags: string[], work: () => Promise<void>) {
  const args = ['run', '--no-leader-elect', '--kubeconfig', await local.workerKubeconfig(), ...flags];
  const worker = spawn(process.execPath, [command, ...args], { stdio: 'ignore' });
  const closed = once(worker, 'close');
  await work().finally(() => worker.kill());
  await closed;
}

async function leaveRecord(name: string, spec: object) {
  await apply(team(name, spec, { labels: { era: 'past' }, annotations: { note: 'closed' } }));
  await reaches(name);
  await kubectl(`delete teamspace ${name}`);
  if (!('deletionPolicy' in spec))
    await eventually(async () => assert.equal(await admin.get(NAMESPACE, `team-${name}`), undefined));
}

async function createTeams() {
  const teams = [
    team('plain'),
    team('rich', { ...RICH, className: 'gold' }, { labels: { owner: 'finance' } }),
    team('retain', { deletionPolicy: 'Retain', members }),
    team('forbid', { deletionPolicy: 'Forbid' }),
    team('adopted', { namespace: 'legacy' }),
    team('suspended', { members }),
    team('above', { className: 'gold', cpu: '2', members }),
    team('classless', { className: 'withdrawn' }),
    team('stuck', { members }),
  ];
  await apply(
    teamClass('gold', GOLD),
    teamClass('unused', {}),
    teamClass('withdrawn', { defaults: { members: [user('auditor', 'view')] }, ceiling: { secrets: 5 } }),
    core('Namespace', 'legacy', { labels: { theirs: 'yes' }, annotations: { 'platform.labhub.io/adopt': 'adopted' } }),
    ...teams,
  );
  for (const { metadata } of teams) await reaches(metadata.name);
  await apply(
    team('suspended', { members, suspend: true, pods: 9 }),
    team('above', { className: 'gold', cpu: '9', members }),
  );
  await kubectl('delete teamspaceclass withdrawn');
  await reaches('suspended', 'Suspended');
  await reaches('above', 'ExceedsClass');
  await reaches('classless', 'ClassNotFound');
}

async function createFamily() {
  const claims = { max: 2, maxTTL: '30d' };
  await apply(team('family', { budget: { pods: 20 }, claims, members, deletionPolicy: 'Retain' }));
  await reaches('family');
  await apply(team('child', { parent: 'family', pods: 10 }), claim('pr', 'team-family', { pods: 2, ttl: '7d' }));
  await reaches('child');
  await reaches('pr', 'Applied', TEAMSPACE_CLAIM, 'team-family');
  await apply(team('greedy', { parent: 'family', pods: 120 }));
  await reaches('greedy', 'OverBudget');
}

async function createGrants() {
  await apply(team('granted', { members }));
  await reaches('granted');
  await apply(
    grant('running', 'granted', { quota: { pods: 9 }, members: [user('kim', 'admin')], expiresAt: inSeconds(864_000) }),
    grant('ended', 'granted', { members: [user('lee', 'edit')], expiresAt: inSeconds(5) }),
  );
  await reaches('running', 'Applied', TEAMSPACE_GRANT);
  await reaches('ended', 'Expired', TEAMSPACE_GRANT);
}

async function createContents() {
  const shared = { namespace: 'teamspace-shared' };
  const rules = [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }];
  const volume = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
  await apply(
    core('Secret', 'pull', shared, { stringData: { key: 'not a secret' } }),
    core('ConfigMap', 'bundle', shared, { data: { 'ca.txt': 'text' } }),
    team('equipped', {
      pods: 120,
      members: [user('aud', 'auditor')],
      copies: [
        { kind: 'Secret', name: 'pull' },
        { kind: 'ConfigMap', name: 'bundle' },
      ],
      objects: [
        core('ServiceAccount', 'deployer', {}, { imagePullSecrets: [{ name: 'pull' }] }),
        { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'Role', metadata: { name: 'reader' }, rules },
      ],
    }),
    team('waiting', { members, deletionGrace: '7d' }),
  );
  for (const name of ['equipped', 'waiting']) await reaches(name);
  await apply(core('PersistentVolumeClaim', 'data', { namespace: 'team-equipped' }, { spec: volume }));
  await kubectl('delete teamspace waiting');
}

/** As the files of `dist/`, with options that an upgrade has to keep. */
function writeInstallation() {
  const documents = execFileSync(process.execPath, [command, 'manifests', ...OPTIONS], { encoding: 'utf8' });
  const kinds = [/^kind: Custom/m, /^kind: Validating/m, /^kind: (Namespace|Service|.*Role)/m, /^kind: (Dep|Pod)/m];
  mkdirSync(join(folder, 'installation'), { recursive: true });
  PARTS.forEach((name, index) => {
    const own = documents.split(/^---\n/m).filter((text) => kinds[index].test(text));
    writeFileSync(join(folder, 'installation', `${name}.k8s.yaml`), own.join('---\n'));
  });
}

async function createApps() {
  const apps = [
    webApp('plain', 'team-plain'),
    webApp('child', 'team-child'),
    webApp('rich', 'team-rich', {
      replicas: 2,
      port: 3000,
      command: ['serve'],
      args: ['--fast'],
      config: { GREETING: 'größer', 'app.conf': 'a = 1\nb = 2\n' },
      resources: { requests: { cpu: '0.25', memory: '64Mi' }, limits: { memory: '128Mi' } },
      healthPath: '/up',
    }),
  ];
  await apply(...apps);
  for (const {
    metadata: { name, namespace },
  } of apps)
    await eventually(async () => {
      const [app, deployment] = await Promise.all([WEBAPP, DEPLOYMENT].map((kind) => admin.get(kind, name, namespace)));
      const { status } = await admin.get(TEAMSPACE, name);
      const { replicas } = deployment.spec;
      assert.deepEqual([app.status.replicas, Number(status.used.pods)], [replicas, replicas]);
    });
}

try {
  writeInstallation();
  await installRelease(local, folder);
  await kubectl('create clusterrole auditor --verb=get --resource=pods');
  await local.plane.startControllerManager();
  await withWorker(['--archive-dir', join(folder, 'records')], async () => {
    await leaveRecord('plain', { pods: 1 });
    await leaveRecord('plain', RICH);
  });
  await withWorker([], async () => {
    await leaveRecord('left', { pods: 1 });
    await leaveRecord('left', { ...RICH, deletionPolicy: 'Retain' });
    await createTeams();
    await createFamily();
    await createGrants();
    await createContents();
    await createApps();
  });
  await kubectl('delete teamspace stuck --wait=false');

  const belongsToCluster = ({ kind, metadata: { name, namespace } }) =>
    /^(default|kube-.*|teamspace-system)$/.test(kind === NAMESPACE.kind ? name : namespace) ||
    ['kube-root-ca.crt', 'default', 'teamspace-shared', 'teamspace'].includes(name);
  const objects = (await Promise.all(STORED_KINDS.map((kind) => admin.list(kind)))).flat();
  writeObjects(
    folder,
    objects
      .filter((object) => !belongsToCluster(object))
      .map(({ apiVersion, kind, ...rest }) => ({ apiVersion, kind, ...rest })),
  );
} finally {
  await local.stop();
}
