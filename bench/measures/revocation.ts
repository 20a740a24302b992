/** A member leaves a class of 1,000 teams, against a bare client that rewrites as many bindings. */
import { bindingName, NAMESPACE_PREFIX } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { bindingObject } from '../../src/controllers/teamspace/chart.js';
import { subjectsWithRole } from '../../src/controllers/teamspace/members.js';
import { ROLE_BINDING } from '../../src/kube/builtin.js';
import { mapConcurrently } from '../../src/support/async.js';
import { apply, bareClient } from '../floor.js';
import { Rig } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const TEAMS = 1000;
const BOTH = ['stays', 'leaves'].map((name) => ({ kind: 'User', name, role: 'edit' }) as const);
/** The floor's bindings have another name and no label, so the worker neither sees nor repairs them. */
const FLOOR_BINDING = 'floor';

export function revocation(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    await rig.create(TEAMSPACE_CLASS, { name: 'all' }, { spec: { defaults: { members: BOTH.slice(0, 1) } } });
    const teams = await rig.createTeams(TEAMS, { className: 'all' });
    const worker = rig.startWorker();
    await rig.settled(TEAMS);
    const send = await bareClient(rig);
    const holding = new Set<string>();
    await rig.watch(ROLE_BINDING, {}, ({ object: { metadata }, after }) => {
      const id = `${metadata.namespace}/${metadata.name}`;
      if (![FLOOR_BINDING, bindingName('edit')].includes(metadata.name)) return;
      if (after?.subjects?.some(({ name }) => name === 'leaves')) holding.add(id);
      else holding.delete(id);
    });

    const measure = async (give: (members: typeof BOTH) => Promise<unknown>): Promise<number> => {
      await Promise.all([give(BOTH), rig.until(() => holding.size === TEAMS)]);
      await worker.idle(2);
      const seconds = await timed(() => Promise.all([give(BOTH.slice(0, 1)), rig.until(() => holding.size === 0)]));
      await worker.idle(2);
      return seconds;
    };
    const [values, references]: [number[], number[]] = [[], []];
    while (values.length < rounds) {
      values.push(await measure((members) => rig.edit(TEAMSPACE_CLASS, 'all', { spec: { defaults: { members } } })));
      references.push(
        await measure((members) =>
          mapConcurrently(teams, 16, ({ metadata: { name } }) => {
            const namespace = NAMESPACE_PREFIX + name;
            const binding = bindingObject(name, namespace, 'edit', subjectsWithRole(members, 'edit'));
            return apply(send, { ...binding, metadata: { name: FLOOR_BINDING, namespace } });
          }),
        ),
      );
    }
    return [{ measure: 'A member leaves a class of 1,000 teams', unit: 's', values, references, aim: 1.5 }];
  });
}
