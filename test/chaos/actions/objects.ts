/** What users do to a team's `objects` and `copies`, and to the source of the copies. */
import { Annotation, SHARED_NAMESPACE } from '../../../src/api/names.js';
import { DEFAULT_OBJECT_KINDS } from '../../../src/api/object-kinds.js';
import { CONFIG_MAP, NAMESPACE, ROLE, ROLE_BINDING } from '../../../src/kube/builtin.js';
import { groupOf } from '../../../src/kube/kinds.js';
import { onTeam } from './teams.js';
import { GUEST } from '../model.js';
import { byHand, editSpec, race, remove, setPolicy } from './steps.js';

export const OBJECT_KINDS = [...DEFAULT_OBJECT_KINDS, ROLE.kind, ROLE_BINDING.kind];
export const OBJECT_TEAMS = [0, 1, 2, 3].map((number) => `obj${number}`);

export const [CONFIG, KEPT, COPIED, READERS] = ['config', 'kept', 'company-ca', 'readers'];
/** Every object that a team may declare, or have copied. */
export const DECLARABLE = [
  [CONFIG_MAP, CONFIG],
  [CONFIG_MAP, KEPT],
  [CONFIG_MAP, COPIED],
  [ROLE, READERS],
  [ROLE_BINDING, READERS],
];

const SOURCE = { name: COPIED, namespace: SHARED_NAMESPACE };

function manifest({ apiVersion, kind }, metadata, body) {
  return { apiVersion, kind, metadata, ...body };
}

/** A key may leave too. */
const data = (random) => ({ data: { [random.pick(['a', 'b'])]: String(random.between(1, 99)) } });

function readers(random) {
  const apiGroup = groupOf(ROLE);
  const rules = [{ apiGroups: [''], resources: ['configmaps'], verbs: random.pick([['get'], ['get', 'list']]) }];
  const subjects = random
    .pick([[1], [2], [1, 2], [1, 2, 3]])
    .map((number) => ({ apiGroup, kind: 'User', name: `reader-${number}` }));
  return [
    manifest(ROLE, { name: READERS }, { rules }),
    manifest(ROLE_BINDING, { name: READERS }, { roleRef: { apiGroup, kind: ROLE.kind, name: READERS }, subjects }),
  ];
}

const DRAW = {
  [CONFIG]: (random) => [manifest(CONFIG_MAP, { name: CONFIG }, data(random))],
  [KEPT]: (random) => [
    manifest(CONFIG_MAP, { name: KEPT, annotations: { [Annotation.prune]: 'false' } }, data(random)),
  ],
  [READERS]: readers,
};

export function objectsSpec(random) {
  return {
    objects: Object.values(DRAW).flatMap((draw) => (random.chance(0.6) ? draw(random) : [])),
    copies: random.chance(0.6) ? [{ kind: CONFIG_MAP.kind, name: COPIED }] : null,
  };
}

function replace(step, name, by = []) {
  return editSpec(step, ({ objects = [] }) => ({
    objects: [...objects.filter(({ metadata }) => metadata.name !== name), ...by],
  }));
}

const changeAll = (step) => editSpec(step, objectsSpec(step.random));

export const OBJECT_ACTIONS = [
  onTeam('change all objects and copies', 30, changeAll),
  ...Object.entries(DRAW).flatMap(([name, draw]) => [
    onTeam(`add or change ${name}`, 12, (step) => replace(step, name, draw(step.random))),
    onTeam(`remove ${name}`, 6, (step) => replace(step, name)),
  ]),
  // A team that is stalled prunes nothing.
  onTeam('take everything out of the way', 25, (step) =>
    editSpec(step, { className: null, suspend: null, expiresAt: null }),
  ),
  onTeam('delete an object', 12, (step) => {
    const [kind, name] = step.random.pick(DECLARABLE);
    return byHand(step, ({ name: namespace }) => step.user.delete(kind, { name, namespace }));
  }),
  onTeam('alter an object', 12, (step) => {
    const [kind, name] = step.random.pick(DECLARABLE);
    const patch = {
      [CONFIG_MAP.kind]: { data: { a: 'altered', b: 'altered' } },
      [ROLE.kind]: { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['watch'] }] },
      [ROLE_BINDING.kind]: { subjects: [{ kind: 'User', name: GUEST }] },
    }[kind.kind];
    return byHand(step, ({ name: namespace }) => step.user.edit(kind, { name, namespace }, () => patch));
  }),
  onTeam('race: objects added, then removed', 12, (step) =>
    race(
      step,
      () => changeAll(step),
      () => editSpec(step, { objects: null, copies: null }),
    ),
  ),
  onTeam('race: the readers removed, then a delete', 6, async (step) => {
    await setPolicy(step, 'Retain');
    await race(
      step,
      () => replace(step, READERS),
      () => remove(step),
    );
  }),
];

export async function createSource(user) {
  await user.create(NAMESPACE, { name: SHARED_NAMESPACE });
  await user.create(CONFIG_MAP, SOURCE);
}

export const SOURCE_ACTIONS = [
  {
    name: 'rotate the source',
    weight: 1,
    run: ({ user, index }) =>
      user.edit(CONFIG_MAP, SOURCE, () => ({ data: { [`ca-${index - 1}`]: null, [`ca-${index}`]: 'certificate' } })),
  },
];
