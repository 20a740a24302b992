import { readFileSync } from 'node:fs';
import { FINALIZER, QUOTA_NAME } from '../../src/api/names.js';
import { RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { teamObjects } from '../../src/team/desire.js';
import { pause } from '../../src/util/async.js';
import { Rig, teamName, WORKER_USER } from '../rig.js';
import { type Figure, timed } from '../stats.js';

const TEAMS = 100;
const IDLE_MS = 20_000;
const LOOP_TEAMS = 20;

interface AuditLine {
  verb: string;
  user: { username: string };
  objectRef?: { resource: string };
}

/** From the audit log, leaving aside Events and the Lease. */
export function writes(): Promise<Figure[]> {
  return Rig.use({ auditLog: true, fastControllers: true }, async (rig) => {
    const soFar = (): number =>
      readFileSync(rig.cluster.plane.auditLog, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line) as AuditLine)
        .filter(({ user }) => user.username === WORKER_USER)
        .filter(
          ({ verb, objectRef }) =>
            !['get', 'list', 'watch'].includes(verb) && !['events', 'leases'].includes(objectRef?.resource ?? ''),
        ).length;
    const during = async (work: () => Promise<unknown>): Promise<number> => {
      const before = soFar();
      await work();
      // Any write that follows late is counted too.
      await pause(2000);
      return soFar() - before;
    };
    const worker = rig.startWorker();
    await during(() => rig.until(() => worker.said('reconciling teamspaces')));
    const created = await during(() => rig.createTeams(TEAMS).then(() => rig.until(() => rig.ready.size === TEAMS)));
    const quotas = await rig.watch(RESOURCE_QUOTA, {});
    const repaired = await during(async () => {
      for (const { metadata } of [...quotas.all()]) {
        await rig.cluster.admin.delete(RESOURCE_QUOTA, { name: QUOTA_NAME, namespace: metadata.namespace });
        await rig.until(
          () => (quotas.get(`${metadata.namespace}/${QUOTA_NAME}`)?.metadata.uid ?? metadata.uid) !== metadata.uid,
        );
      }
    });
    return [
      { measure: 'Writes per new team', unit: 'writes', values: [created / TEAMS], aim: 5 },
      { measure: 'Writes per repair', unit: 'writes', values: [repaired / TEAMS], aim: 1 },
      { measure: 'Writes in 20 idle seconds', unit: 'writes', values: [await during(() => pause(IDLE_MS))], aim: 0 },
    ];
  });
}

/** For scale: the same writes from a shell loop, one kubectl call after another. */
export async function kubectlLoop(): Promise<Figure[]> {
  const loop = await Rig.use({}, async (rig) => {
    await rig.createTeams(LOOP_TEAMS);
    const kubectl = async (args: string[], input?: object): Promise<void> => {
      const { code, stderr } = await rig.cluster.kubectl(args, JSON.stringify(input));
      if (code !== 0) throw new Error(stderr);
    };
    return timed(async () => {
      for (let index = 0; index < LOOP_TEAMS; index++) {
        const team = teamName(index);
        const patch = ['patch', 'teamspace', team, '--type=merge', '-p'];
        const items = teamObjects({ team, namespace: `team-${team}`, effective: { pods: 10, cpu: '1' } });
        await kubectl([...patch, JSON.stringify({ metadata: { finalizers: [FINALIZER] } })]);
        await kubectl(['apply', '-f', '-'], { apiVersion: 'v1', kind: 'List', items });
        await kubectl([...patch, '{"status":{"observedGeneration":1}}', '--subresource=status']);
      }
    });
  });
  const worker = await Rig.use({}, async (rig) => {
    await rig.createTeams(LOOP_TEAMS);
    rig.startWorker();
    return timed(() => rig.until(() => rig.ready.size === LOOP_TEAMS));
  });
  return [{ measure: '20 teams, against a kubectl loop', unit: 's', values: [worker], references: [loop] }];
}
