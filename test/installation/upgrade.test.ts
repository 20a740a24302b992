/** `teamspace install` and today's worker, over what a release stored. Objects, marks and status fields may be added, and no more. */
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { recordedOptions } from '../../src/api/crd.js';
import { Annotation, GROUP } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { yaml } from '../../src/cli/output.js';
import {
  CONFIG_MAP,
  CRD,
  DEPLOYMENT,
  EVENT,
  NAMESPACE,
  POD,
  REPLICA_SET,
  RESOURCE_QUOTA,
  ROLE_BINDING,
  SECRET,
  SERVICE,
} from '../../src/kube/builtin.js';
import { timestamp } from '../../src/kube/objects.js';
import { durationMs } from '../../src/util/duration.js';
import { filterKeys, nonEmpty } from '../../src/util/json.js';
import { counted } from '../support/budget.js';
import { useCluster } from '../support/cluster.js';
import { condition } from '../support/objects.js';
import { installRelease, loadObjects, readObjects, STORED_KINDS } from '../support/release.js';
import { eventually } from '../support/wait.js';

/** Each team's reason, and what deleting it does to its namespace. `stuck` and `oversize` are dealt with apart. */
const COMMON_TEAMS = {
  plain: ['Applied', 'Deleted'],
  rich: ['Applied', 'Deleted'],
  retain: ['Applied', 'Retained'],
  forbid: ['Applied', 'Retained'],
  adopted: ['Applied', 'Retained'],
  suspended: ['Suspended', 'Deleted'],
  above: ['ExceedsClass', 'Deleted'],
  classless: ['ClassNotFound', 'Deleted'],
};
const RELEASES = [
  {
    release: 'a362e5a',
    teams: { ...COMMON_TEAMS, lax: ['Applied', 'Deleted'] },
    others: ['oversize'],
    apps: ['plain', 'rich'],
    options: { maxPods: 50, roles: ['admin', 'edit', 'view'], policies: true, webapps: true, given: [] },
    /** The teams that a new default protects, so that their namespace is no longer theirs to take along. */
    detached: [],
    impacts: [/reach the node are refused .*team-plain/],
  },
  {
    release: 'be4f531',
    teams: {
      ...COMMON_TEAMS,
      family: ['Applied', 'Retained'],
      child: ['Applied', 'Retained'],
      granted: ['Applied', 'Deleted'],
      equipped: ['Applied', 'Scheduled'],
    },
    others: ['greedy', 'family--pr'],
    apps: ['plain', 'rich', 'child'],
    options: {
      maxPods: 200,
      roles: ['admin', 'edit', 'view', 'auditor'],
      objectKinds: ['ServiceAccount', 'ConfigMap', 'Role'],
      copySecrets: true,
      maxGrant: '14d',
    },
    detached: ['child', 'equipped'],
    impacts: [/have volumes.*: equipped\n/, /take their parent's .*: child, greedy\n/],
  },
];
/** Its class is missing, and access needs a source. */
const REVOKED = 'RoleBinding/team-classless/team-view';

const idOf = ({ kind, metadata: { namespace, name } }) => [kind, namespace, name].filter(Boolean).join('/');
const ofKind = (objects, { kind }) => objects.filter((object) => object.kind === kind);
const named = (objects, kind, name) => ofKind(objects, kind).find(({ metadata }) => metadata.name === name);

function essence({
  metadata: { uid, labels, annotations, ownerReferences, finalizers },
  spec,
  data,
  subjects,
  roleRef,
}) {
  // Before 1.34, the server gives a pod template a null creationTimestamp.
  const body = JSON.parse(JSON.stringify({ spec, data, subjects, roleRef }, (_, value) => value ?? undefined));
  return { uid, labels, annotations, ownerReferences, finalizers, ...body };
}

describe.each(RELEASES)(
  'from $release',
  ({ release, teams: TEAMS, others, apps: APPS, options, detached, impacts }) => {
    const RELEASE = join('test/fixtures', release);
    const isFirst = release === 'a362e5a';
    const cluster = useCluster({ install: false });
    /** The fixtures with their new UIDs, and the cluster as it was just before and just after the upgrade. */
    let stored, before, after;
    /** What one whole pass of today's worker printed. */
    let passReport: string;
    /** What `install` said without `--yes`. */
    let refusal;

    const snapshot = async () =>
      (await Promise.all([...STORED_KINDS, REPLICA_SET, POD].map((kind) => cluster.admin.listIfServed(kind))))
        .flat()
        .filter(({ metadata }) => metadata.namespace !== 'teamspace-system');
    const archive = async (...args: string[]) => {
      const { code, stdout, stderr } = await cluster.cli(['archive', ...args, '-o', 'json']);
      if (code !== 0) throw new Error(stderr);
      return JSON.parse(stdout);
    };

    /** One aspect of each of the fixtures' objects that has to stay as it is. */
    function lasting(objects, aspect) {
      const ids = stored.map(idOf).filter((id) => id !== REVOKED && !/\/(oversize|stuck|team-stuck)\b/.test(id));
      return Object.fromEntries(
        objects.filter((each) => ids.includes(idOf(each))).map((each) => [idOf(each), aspect(each)]),
      );
    }

    function recordFolder() {
      const folder = cluster.directory();
      cpSync(join(RELEASE, 'records'), folder, { recursive: true });
      const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.json'));
      return {
        flags: ['--archive-dir', folder],
        records: files.map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8'))),
      };
    }

    function recordConfigMaps() {
      const maps = ofKind(stored, CONFIG_MAP).filter(({ metadata }) => metadata.namespace === 'teamspace-archive');
      const records = maps.map(({ data }) => JSON.parse(data['record.json']));
      return { flags: [], records: records.filter(({ name }) => name === 'left') };
    }

    beforeAll(async () => {
      // The policies would keep anyone but the worker from storing its marks.
      await installRelease(cluster.local, RELEASE, ['1-crds', '3-rbac']);
      await cluster.must('create clusterrole auditor --verb=get --resource=pods'.split(' '));
      stored = await loadObjects(cluster.local, readObjects(RELEASE));
      await installRelease(cluster.local, RELEASE);
      await cluster.local.plane.startControllerManager();
      for (const { metadata, spec } of ofKind(stored, DEPLOYMENT))
        await cluster.sees(DEPLOYMENT, metadata.name, metadata.namespace, { status: { replicas: spec.replicas } });
      // The quotas' first count ran while those pods were made, and may have missed one. A restart counts again.
      await cluster.local.plane.killControllerManager();
      await cluster.local.plane.startControllerManager();
      for (const { metadata } of ofKind(stored, DEPLOYMENT)) await counted(cluster, metadata.namespace);
      before = await snapshot();

      const install = ['install', '--image', 'example.com/teamspace:new', '--no-wait'];
      refusal = await cluster.cli(install);
      expect(await cluster.cli([...install, '--yes'])).toMatchObject({ code: 0 });
      await cluster.local.policiesInForce();
      cluster.workerKubeconfig = await cluster.local.workerKubeconfig();
      const worker = await cluster.startWorker();
      await worker.logged(/^reconciling webapps/);
      await eventually(async () => {
        const depths = (await worker.probe('/metrics')).text.match(/(?<=^teamspace_queue_depth\S* )\d+/gm);
        expect(new Set(depths)).toEqual(new Set(['0']));
      });
      await worker.stop();
      passReport = (await cluster.reconcile()).stdout;
      after = await snapshot();
    });

    test('the fixtures are loaded as the release stored them', () => {
      const whole = (object) => {
        const { metadata, status, ...body } = object;
        // Generations start again, and Kubernetes writes the status of its own kinds anew.
        const kept = { ...body, status: body.apiVersion.startsWith(GROUP) ? status : undefined };
        const comparable = (key, value) => (key === 'observedGeneration' ? undefined : (value ?? undefined));
        return {
          ...essence(object),
          ...JSON.parse(JSON.stringify(kept, comparable)),
          isDeleting: Boolean(metadata.deletionTimestamp),
          managers: metadata.managedFields.filter(({ subresource }) => subresource !== 'status'),
        };
      };
      for (const id of readObjects(RELEASE).map(idOf)) {
        const [loaded, captured] = [before, stored].map((objects) => objects.find((each) => idOf(each) === id));
        expect({ [id]: loaded && whole(loaded) }).toEqual({ [id]: whole(captured) });
      }
      expect(
        ofKind(stored, TEAMSPACE)
          .map(({ metadata }) => metadata.name)
          .sort(),
      ).toEqual([...Object.keys(TEAMS), 'stuck', ...others].sort());
      if (!isFirst) return;
      expect(
        Object.values(named(before, TEAMSPACE, 'oversize').spec.namespaceMetadata.annotations).join(''),
      ).toHaveLength(64 * 4096);
      expect(Object.values(named(before, WEBAPP, 'oversize').spec.config).join('').length).toBe(18 * 65_536);
    });

    test('install names what the new defaults change, and then keeps the options', async () => {
      expect(refusal.code).toBe(2);
      for (const impact of [...impacts, /lose their access: classless\n/]) expect(refusal.stdout).toMatch(impact);
      expect(recordedOptions(await cluster.admin.get(CRD, 'teamspaces.platform.labhub.io'))).toMatchObject(options);
      const { spec } = (await cluster.admin.get(DEPLOYMENT, 'teamspace', 'teamspace-system')).spec.template;
      expect(spec.containers).toMatchObject([{ image: 'example.com/teamspace:new' }]);
      // kubectl had applied a user for the first release, which OpenShift refuses.
      expect(spec.securityContext).toEqual({ runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } });
      expect((await cluster.cli(['install', '--dry-run'])).stdout).toContain('is up to date');
    });

    test('every object keeps its UID and its body', () => {
      let expected = structuredClone(before);
      if (!isFirst) {
        // Loading cannot keep a claimed team's creation time, which its expiry counts from, nor the UID in a pending record.
        const { metadata, spec } = named(expected, TEAMSPACE, 'family--pr');
        const created = Date.parse(metadata.creationTimestamp);
        const expiresAt = timestamp(created + durationMs('7d'));
        if (expiresAt !== spec.expiresAt) metadata.generation++;
        const waiting = named(before, NAMESPACE, 'team-waiting').metadata;
        const { data } = ofKind(expected, CONFIG_MAP).find((map) => map.data?.['record.json']?.includes('"Scheduled"'));
        const record = JSON.parse(data['record.json']);
        Object.assign(record.namespace, { uid: waiting.uid, deleteAfter: waiting.annotations[Annotation.deleteAfter] });
        data['record.json'] = `${JSON.stringify(record, null, 2)}\n`;
        // Members are now told why a child does not fit.
        const { annotations } = expected.find(
          (object) => idOf(object) === 'LimitRange/team-family/team-limits',
        ).metadata;
        const summary = JSON.parse(annotations[Annotation.summary]);
        summary.children.find(({ name }) => name === 'greedy').message = condition(
          named(before, TEAMSPACE, 'greedy'),
        ).message;
        annotations[Annotation.summary] = JSON.stringify(summary);
        const isClaims = (object) => idOf(object).includes('family');
        const move = (object) => JSON.parse(JSON.stringify(object).replaceAll(spec.expiresAt, expiresAt));
        expected = expected.map((object) => (isClaims(object) ? move(object) : object));
      }
      for (const name of detached) delete named(expected, NAMESPACE, `team-${name}`).metadata.ownerReferences;
      // A WebApp's Service now names the port that it had by number, and its pods give it that name.
      for (const name of isFirst ? APPS : []) {
        const [port] = named(expected, SERVICE, name).spec.ports;
        const pods = ofKind(before, POD).filter(({ metadata }) => metadata.namespace === `team-${name}`);
        for (const { spec } of pods)
          expect(spec.containers[0].ports).toMatchObject([{ name: 'http', containerPort: port.targetPort }]);
        port.targetPort = 'http';
      }
      const withoutNewMarks = (object) => {
        const { metadata: was } = before.find((other) => idOf(other) === idOf(object));
        const marks = ['labels', 'annotations'].map((field) => {
          const old = filterKeys(object.metadata[field], (key) => !key.startsWith(GROUP) || key in (was[field] ?? {}));
          // A summary now also tells of a stall, and of what a team lacks of its budget.
          if (old[Annotation.summary])
            old[Annotation.summary] = old[Annotation.summary].replace(/,"(lacks":{.*?}|stalled":"\w+")/g, '');
          return [field, nonEmpty(old)];
        });
        return essence({ ...object, metadata: { ...object.metadata, ...Object.fromEntries(marks) } });
      };
      expect(lasting(after, withoutNewMarks)).toEqual(lasting(expected, essence));
      expect([before, after].map((objects) => objects.map(idOf).includes(REVOKED))).toEqual([true, false]);
      // This shows a change that was undone again, and a deletion that has only begun.
      const history = ({ metadata }) => [metadata.generation, metadata.deletionTimestamp];
      expect(lasting(after, history)).toEqual(lasting(expected, history));
    });

    test.each(Object.entries(TEAMS))('team %s keeps its reason and its status', (name, [reason]) => {
      const [was, is] = [before, after].map((objects) => named(objects, TEAMSPACE, name));
      expect([condition(was).reason, condition(is).reason]).toEqual([reason, reason]);
      const { conditions, observedGeneration, used, usage, inventory, ...kept } = structuredClone(was.status);
      if (name === 'child') kept.deletionPolicy = 'Retain';
      if (name === 'classless') delete kept.applied.classMembers;
      const uids = (entries) => entries?.map(({ uid }) => uid);
      expect(uids(is.status.inventory)).toEqual(uids(inventory));
      expect(is.status).toMatchObject(JSON.parse(JSON.stringify(kept)));
      // A status that nobody could write would look the same, so the pass has to agree. It names the teams that are not Ready.
      expect(new RegExp(`^TeamSpace ${name}: (\\w+)`, 'm').exec(passReport)?.[1] ?? 'Applied').toBe(reason);
      expect(passReport).toMatch(/\d+ of \d+ TeamSpaces are Ready/);
    });

    test('no child of a WebApp is reported as repaired', async () => {
      // One real repair shows that a report would have been found.
      await cluster.startWorker();
      await cluster.edit(SERVICE, { name: 'plain', namespace: 'team-plain' }, { spec: { selector: { app: 'other' } } });
      const { message } = await cluster.event('plain', 'Repaired', /Service team-plain\/plain .* by someone$/);
      const reports = await cluster.admin.list(EVENT, { fieldSelector: 'reason=Repaired,involvedObject.kind=WebApp' });
      expect(reports.map((report) => report.message)).toEqual([message]);
    });

    test('no pod is restarted', () => {
      const workloads = (objects) =>
        [REPLICA_SET, POD].flatMap((kind) =>
          ofKind(objects, kind).map((each) => [
            idOf(each),
            each.metadata.uid,
            each.metadata.deletionTimestamp,
            each.spec,
          ]),
        );
      expect([ofKind(before, REPLICA_SET).length, ofKind(before, POD).length]).toEqual([APPS.length, APPS.length + 1]);
      expect(workloads(after)).toEqual(workloads(before));
      // No kubelet runs the pods, so a rollout that was under way still is.
      for (const name of APPS)
        expect([before, after].map((objects) => condition(named(objects, WEBAPP, name)).reason)).toEqual([
          'RollingOut',
          'RollingOut',
        ]);
    });

    test('the team that was half deleted is finished, with its record', async () => {
      const { metadata, spec, status } = named(before, TEAMSPACE, 'stuck');
      expect(metadata).toMatchObject({
        deletionTimestamp: expect.any(String),
        finalizers: ['platform.labhub.io/cleanup'],
      });
      expect(named(after, TEAMSPACE, 'stuck')).toBeUndefined();
      expect(await archive('show', 'stuck')).toMatchObject({
        uid: metadata.uid,
        spec,
        namespace: { name: 'team-stuck', uid: status.namespaceUID, outcome: 'Deleted' },
      });
      await cluster.gone(NAMESPACE, 'team-stuck');
    });

    test.each([
      ['ConfigMaps', recordConfigMaps],
      ['a folder', recordFolder],
    ])('every record in %s is listed, shown and restored', async (_, open) => {
      const { flags, records } = open();
      // Both are of one name.
      expect(records).toHaveLength(2);
      const latest = records.toSorted((a, b) => a.deletedAt.localeCompare(b.deletedAt)).at(-1);
      expect(await archive('list', ...flags)).toEqual(expect.arrayContaining(records));
      expect(await archive('show', latest.name, ...flags)).toEqual(latest);
      for (const record of records) {
        const { name, uid, labels, annotations, spec } = record;
        const [shown, manifest] = await Promise.all(
          ['show', 'restore'].map((verb) => archive(verb, name, '--uid', uid, ...flags)),
        );
        expect(shown).toEqual(record);
        expect(manifest).toMatchObject({ kind: 'TeamSpace', metadata: { name, labels, annotations }, spec });
        // Under a free name, so that the server judges it as a new object.
        await cluster.must(
          ['create', '--dry-run=server', '-f', '-'],
          yaml({ ...manifest, metadata: { name: 'restored' } }),
        );
      }
    });

    if (!isFirst) {
      test('the budget, the claim and the grants are as they were', () => {
        for (const [kind, name, reason] of [
          [TEAMSPACE, 'greedy', 'OverBudget'],
          [TEAMSPACE, 'family--pr', 'Applied'],
          [TEAMSPACE_CLAIM, 'pr', 'Applied'],
          [TEAMSPACE_GRANT, 'running', 'Applied'],
        ])
          expect([before, after].map((objects) => condition(named(objects, kind, name)).reason)).toEqual([
            reason,
            reason,
          ]);
        expect(condition(named(after, TEAMSPACE_GRANT, 'ended')).reason).toBe('Expired');
        expect(named(after, TEAMSPACE, 'family').status.budget).toMatchObject({
          allocated: { pods: '16' },
          used: { pods: '1' },
        });
        const granted = after.filter(({ metadata }) => metadata.namespace === 'team-granted');
        expect(named(granted, RESOURCE_QUOTA, 'team-quota').spec.hard.pods).toBe('9');
        expect(ofKind(granted, ROLE_BINDING).flatMap(({ subjects }) => subjects.map(({ name }) => name))).toEqual([
          'kim',
          'ann',
        ]);
      });

      test('a copy still follows its source, a grant still ends, and a deletion can still be undone', async () => {
        await cluster.startWorker();
        const data = { key: btoa('rotated') };
        await cluster.edit(SECRET, { name: 'pull', namespace: 'teamspace-shared' }, { data });
        await cluster.sees(SECRET, 'pull', 'team-equipped', { data });

        await cluster.remove(TEAMSPACE_GRANT, 'running');
        await cluster.gone(ROLE_BINDING, 'team-admin', 'team-granted');

        const { uid } = named(before, NAMESPACE, 'team-waiting').metadata;
        expect((await archive('show', 'waiting')).namespace.outcome).toBe('Scheduled');
        await cluster.must(['apply', '-f', '-'], yaml(await archive('restore', 'waiting')));
        expect((await cluster.reaches('waiting')).status.namespaceUID).toBe(uid);
      });
    }

    test('every object can still be edited, and then deleted with the right outcome for its namespace', async () => {
      const { flags, records } = recordFolder();
      await cluster.startWorker(...flags);
      if (!isFirst) await makeRoom();
      await editAll();
      await deleteApps();
      await deleteTeams();
      for (const { metadata } of ofKind(stored, TEAMSPACE_CLASS)) await cluster.remove(TEAMSPACE_CLASS, metadata.name);
      expect(await cluster.admin.list(TEAMSPACE_CLASS)).toEqual([]);

      // The new records join the release's own, one of them under the same name.
      const listed = await archive('list', ...flags);
      expect(listed).toEqual(expect.arrayContaining(records));
      for (const [name, [, outcome]] of [
        ...Object.entries(TEAMS),
        ...(isFirst ? [['oversize', ['ApplyFailed', 'None']]] : []),
      ]) {
        const { uid } = named(stored, TEAMSPACE, name).metadata;
        expect(listed.find((record) => record.uid === uid)).toMatchObject({ name, pods: 7, namespace: { outcome } });
      }
    });

    /** Ends what would keep a team from having seven pods. */
    async function makeRoom() {
      await cluster.must(['delete', 'teamspacegrants', '--all']);
      await cluster.must(['delete', 'teamspaceclaim', 'pr', '-n', 'team-family']);
      await cluster.must(['delete', 'teamspace', 'greedy']);
      await cluster.gone(NAMESPACE, 'team-family--pr');
    }

    async function editAll() {
      for (const { metadata } of ofKind(stored, TEAMSPACE_CLASS))
        await cluster.edit(TEAMSPACE_CLASS, metadata.name, { spec: { ceiling: { configmaps: 30 } } });
      for (const name of [...Object.keys(TEAMS), ...(isFirst ? others : [])]) await cluster.editTeam(name, { pods: 7 });
      for (const { metadata } of ofKind(stored, WEBAPP))
        await cluster.edit(WEBAPP, metadata, { spec: { replicas: 3 } });

      for (const [name, [reason]] of Object.entries(TEAMS)) {
        const { status } = await cluster.reaches(name, reason);
        const pods = reason === 'Applied' ? '7' : named(stored, TEAMSPACE, name).status.hard.pods;
        await cluster.sees(RESOURCE_QUOTA, 'team-quota', status.namespace, { spec: { hard: { pods } } });
      }
      await cluster.sees(RESOURCE_QUOTA, 'team-quota', 'team-rich', { spec: { hard: { configmaps: '30' } } });
      for (const name of APPS) await cluster.sees(DEPLOYMENT, name, `team-${name}`, { spec: { replicas: 3 } });
    }

    async function deleteApps() {
      const apps = ofKind(stored, WEBAPP).map(({ metadata }) => [metadata.name, metadata.namespace]);
      for (const address of apps) await cluster.remove(WEBAPP, ...address);
      for (const address of apps)
        for (const kind of [WEBAPP, DEPLOYMENT, SERVICE, CONFIG_MAP]) await cluster.gone(kind, ...address);
    }

    async function deleteTeams() {
      await expect(cluster.remove(TEAMSPACE, 'forbid')).rejects.toThrow('deletionPolicy Forbid');
      await expect(cluster.remove(NAMESPACE, 'team-forbid')).rejects.toThrow('deletionPolicy Forbid');
      await cluster.editTeam('forbid', { deletionPolicy: 'Retain' });
      const names = [...Object.keys(TEAMS), ...(isFirst ? others : [])];
      for (const name of names) await cluster.remove(TEAMSPACE, name);
      for (const name of names) await cluster.gone(TEAMSPACE, name);

      // Those that stay are looked at last, when the garbage collector has had its turn.
      const statusesOf = (outcome) =>
        Object.keys(TEAMS).flatMap((name) =>
          TEAMS[name][1] === outcome ? [[name, named(stored, TEAMSPACE, name).status]] : [],
        );
      for (const [, { namespace }] of statusesOf('Deleted')) await cluster.gone(NAMESPACE, namespace);
      for (const [name, { namespace, namespaceUID }] of statusesOf('Retained')) {
        const { metadata } = await cluster.admin.get(NAMESPACE, namespace);
        expect(metadata).toMatchObject({ uid: namespaceUID, labels: { 'platform.labhub.io/retained-from': name } });
        expect([metadata.deletionTimestamp, metadata.ownerReferences]).toEqual([undefined, undefined]);
        expect(await cluster.admin.get(RESOURCE_QUOTA, 'team-quota', namespace)).toBeDefined();
      }
    }
  },
);
