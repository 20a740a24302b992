/** Each time runs from the fault, or from the end of the outage, until a change to a team is applied. */
import { pause } from '../../src/util/async.js';
import { TcpProxy } from '../../test/support/proxies.js';
import { progress, Rig, teamName, type WorkerProcess } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

export function recovery(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({}, async (rig) => {
    const { plane } = rig.cluster;
    await rig.createTeams(20);
    let leader = rig.startWorker();
    await rig.until(() => rig.ready.size === 20);
    const changeApplied = async (): Promise<void> => (await rig.change(teamName(0)))();
    const repeat = async (measure: string, aim: number, once: () => Promise<number>): Promise<Figure> => {
      const values = [];
      while (values.length < rounds) values.push(await once());
      progress(`measured: ${measure}`);
      return { measure, unit: 's', values, aim };
    };
    const failOver = async (signal: NodeJS.Signals): Promise<number> => {
      const standby: WorkerProcess = rig.startWorker();
      await rig.until(() => standby.said('standing by'));
      // Anywhere in the cycle of renewing and polling.
      await pause(Math.random() * 2000);
      const seconds = await timed(() => leader.stop(signal).then(changeApplied));
      leader = standby;
      return seconds;
    };

    const figures = [
      await repeat('Failover, leader stopped', 3, () => failOver('SIGTERM')),
      await repeat('Failover, leader killed', 20, () => failOver('SIGKILL')),
      await repeat('Converged after the API server is back from 15 s down', 30, async () => {
        await plane.killApiServer();
        await pause(15_000);
        await plane.startApiServer();
        return timed(changeApplied);
      }),
    ];
    await leader.stop();
    const proxy = await TcpProxy.start(plane.server);
    try {
      rig.startWorker(
        [],
        await rig.cluster.writeKubeconfig({ token: await rig.cluster.token() }, { server: proxy.url }),
      );
      await changeApplied();
      const thawed = (): Promise<number> => {
        proxy.freeze();
        return timed(changeApplied);
      };
      return [...figures, await repeat('Recovered from frozen connections', 60, thawed)];
    } finally {
      proxy.stop();
    }
  });
}
