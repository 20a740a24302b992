import { QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CONFIG_MAP, NAMESPACE, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { mapConcurrently, pause } from '../../src/support/async.js';
import { progress, Rig, teamName } from '../rig.js';
import { type Figure, median } from '../stats.js';

const TEAMS = 200;
const UNRELATED_NAMESPACES = 2500;
const CHURN_MINUTES = 10;

/** The second batch is compared with the first, because the heap takes its working size during the first. */
export function unrelated(): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    await rig.createTeams(TEAMS);
    const worker = rig.startWorker();
    await rig.until(() => rig.ready.size === TEAMS);
    const afterBatch = async (batch: string): Promise<number> => {
      await mapConcurrently(Array.from({ length: UNRELATED_NAMESPACES }), 16, async (_, index) => {
        const namespace = `other-${batch}-${index}`;
        await rig.cluster.admin.create(NAMESPACE, {
          apiVersion: 'v1',
          kind: NAMESPACE.kind,
          metadata: { name: namespace },
        });
        for (const kind of [CONFIG_MAP, RESOURCE_QUOTA]) {
          await rig.cluster.admin.create(kind, {
            apiVersion: 'v1',
            kind: kind.kind,
            metadata: { name: 'other', namespace },
          });
        }
      });
      return worker.memory('now');
    };
    const [first, second] = [await afterBatch('a'), await afterBatch('b')];
    return [
      {
        measure: 'RSS with 15,000 unrelated objects, against 7,500',
        unit: 'MiB',
        values: [second],
        references: [first],
      },
    ];
  });
}

/** Each second, one team is made, one is deleted, five are changed and five quotas are deleted. */
export function churn(): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    const { admin } = rig.cluster;
    await rig.createTeams(TEAMS);
    const worker = rig.startWorker();
    await rig.until(() => rig.ready.size === TEAMS);
    const minutes: number[][] = [];
    for (let second = 0; second < CHURN_MINUTES * 60; second++) {
      const tick = pause(1000);
      await rig.createTeam(`brief-${second}`);
      await admin.delete(TEAMSPACE, { name: `brief-${second - 5}` });
      for (let index = second * 5; index < second * 5 + 5; index++) {
        await rig.change(teamName(index % TEAMS));
        await admin.delete(RESOURCE_QUOTA, {
          name: QUOTA_NAME,
          namespace: `team-${teamName((index + TEAMS / 2) % TEAMS)}`,
        });
      }
      await tick;
      (minutes[Math.floor(second / 60)] ??= []).push(worker.memory('now'));
      if (second % 60 === 59)
        progress(`churn, minute ${minutes.length}: ${median(minutes.at(-1) ?? []).toFixed(1)} MiB`);
    }
    const [third = [], last = []] = [minutes[2], minutes.at(-1)];
    return [
      {
        measure: 'RSS in minute 10 of churn, against minute 3',
        unit: 'MiB',
        values: [median(last)],
        references: [median(third)],
      },
    ];
  });
}
