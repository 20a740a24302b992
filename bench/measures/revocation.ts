/** A member leaves a class of 1,000 teams, against a bare client that makes the same writes. */
import { MEMBERS_NAMESPACE, NAMESPACE_PREFIX } from '../../src/api/names.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { ROLE_BINDING } from '../../src/kube/builtin.js';
import { keyOf } from '../../src/kube/objects.js';
import { bindingObject } from '../../src/team/access/bindings.js';
import { subjectsWithRole } from '../../src/team/model/members.js';
import { mapConcurrently, pause } from '../../src/util/async.js';
import { apply, bareClient } from '../floor.js';
import { Rig } from '../rig.js';
import { type Figure, ROUNDS, timed } from '../stats.js';

const TEAMS = 1000;
const REST_S = 2;
const BOTH = ['stays', 'leaves'].map((name) => ({ kind: 'User', name, role: 'edit' }) as const);

export function revocation(rounds = ROUNDS): Promise<Figure[]> {
  return Rig.use({ fastControllers: true }, async (rig) => {
    await rig.create(TEAMSPACE_CLASS, { name: 'all' }, { spec: { defaults: { members: BOTH.slice(0, 1) } } });
    const teams = await rig.createTeams(TEAMS, { className: 'all' });
    const send = await bareClient(rig);
    const holding = new Set<string>();
    // The bindings there only list the members, and give no access.
    await rig.watch(
      ROLE_BINDING,
      { fieldSelector: `metadata.namespace!=${MEMBERS_NAMESPACE}` },
      ({ object: { metadata }, after }) =>
        after?.subjects?.some(({ name }) => name === 'leaves')
          ? holding.add(keyOf(metadata))
          : holding.delete(keyOf(metadata)),
    );

    const measure = async (
      give: (members: typeof BOTH) => Promise<unknown>,
      rest: () => Promise<void>,
    ): Promise<number> => {
      await Promise.all([give(BOTH), rig.until(() => holding.size === TEAMS)]);
      await rest();
      const seconds = await timed(() => Promise.all([give(BOTH.slice(0, 1)), rig.until(() => holding.size === 0)]));
      await rest();
      return seconds;
    };
    const editClass = (members: typeof BOTH): Promise<unknown> =>
      rig.edit(TEAMSPACE_CLASS, 'all', { spec: { defaults: { members } } });
    const applyBindings = (members: typeof BOTH): Promise<unknown> =>
      mapConcurrently(teams, 16, ({ metadata: { name } }) =>
        apply(send, bindingObject(name, NAMESPACE_PREFIX + name, 'edit', subjectsWithRole(members, 'edit'))),
      );
    const [values, references]: [number[], number[]] = [[], []];
    while (values.length < rounds) {
      const worker = rig.startWorker();
      if (values.length === 0) await rig.settled(TEAMS);
      values.push(await measure(editClass, () => worker.idle(REST_S)));
      // Or it would undo the floor's writes.
      await worker.stop();
      references.push(await measure(applyBindings, () => pause(REST_S * 1000)));
    }
    return [{ measure: 'A member leaves a class of 1,000 teams', unit: 's', values, references, aim: 1.5 }];
  });
}
