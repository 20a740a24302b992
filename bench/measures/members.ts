/** What members and auditors wait for among many teams, and what a flood of requests costs another team. */
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { NAMESPACE_PREFIX } from '../../src/api/names.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { mapConcurrently } from '../../src/util/async.js';
import { progress, Rig, teamName, teamNames } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const TEAMS = 1000;
const FLOOD = 3000;

/** Each person is in four teams, and each team has a group too. */
const membersOf = (index: number): object[] => [
  { kind: 'User', name: `person-${index % (TEAMS / 4)}`, role: 'view' },
  { kind: 'Group', name: `devs-${index}`, role: 'edit' },
];

export function members(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    await mapConcurrently(Array.from({ length: TEAMS }), 16, (_, i) =>
      rig.createTeam(teamName(i), { members: membersOf(i) }),
    );
    const worker = rig.startWorker();
    const { quotas } = await rig.settled(TEAMS);
    progress('waiting until the members are listed');
    await worker.idle(3);

    const command = async (lines: number, ...args: string[]): Promise<number[]> => {
      const run = async (): Promise<void> => {
        const words = ['build/teamspace.cjs', ...args, '--kubeconfig', rig.cluster.plane.kubeconfig];
        const { stdout } = await promisify(execFile)(process.execPath, words);
        if (stdout.split('\n').length < lines) throw new Error(`${args[0]} printed too little: ${stdout}`);
      };
      const values: number[] = [];
      while (values.length < rounds) values.push(await timed(run));
      return values;
    };
    const figures: Figure[] = [
      {
        measure: 'mine, for a member of 4 among 1,000 teams',
        unit: 's',
        aim: 1,
        values: await command(5, 'mine', '--as', 'person-7'),
      },
      {
        measure: 'access --all, among 1,000 teams',
        unit: 's',
        aim: 10,
        values: await command(2 * TEAMS, 'access', '--all'),
      },
    ];

    const longest: number[] = [];
    for (let round = 0; round < rounds; round++) {
      const namespace = NAMESPACE_PREFIX + teamName(round + 1);
      const requests = await rig.watch(TEAMSPACE_REQUEST, { namespace });
      const spec = { requester: 'kim', role: 'admin', for: '1h', reason: 'flood' };
      let isSent = false;
      const flood = mapConcurrently(Array.from({ length: FLOOD }), 16, (_, i) =>
        rig.create(TEAMSPACE_REQUEST, { name: `r${i}`, namespace }, { spec }),
      );
      void flood.then(() => (isSent = true));
      const isOver = (): boolean => isSent && [...requests.all()].every(({ status }) => status);
      longest.push(await rig.longestRepair(quotas, teamNames(100, TEAMS), isOver));
    }
    return [
      ...figures,
      { measure: 'The longest repair while another team makes 3,000 requests', unit: 's', aim: 3, values: longest },
    ];
  });
}
