/** For seeded random families, `plan` says what the worker then does. TEAMSPACE_SEEDS=3,4,5 tries others. */
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Annotation, Label } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { yaml } from '../../src/cli/output.js';
import { LIMIT_RANGE, NAMESPACE, NETWORK_POLICY, RESOURCE_QUOTA, ROLE_BINDING } from '../../src/kube/builtin.js';
import { describeObject, isDeleting, LAST_APPLIED } from '../../src/kube/objects.js';
import { filterKeys, nonEmpty } from '../../src/util/json.js';
import { useCluster } from '../support/cluster.js';
import { claim, condition, grant, team, user } from '../support/objects.js';
import { eventually } from '../support/wait.js';

const cluster = useCluster();
const SEEDS = (process.env.TEAMSPACE_SEEDS ?? '1').split(',').map(Number);
const FAMILIES = 6;
const FATES = [{}, {}, { deletionPolicy: 'Retain' }];
const OWNERS = [TEAMSPACE, TEAMSPACE_CLAIM, TEAMSPACE_GRANT];
const CHILDREN = [NAMESPACE, LIMIT_RANGE, RESOURCE_QUOTA, NETWORK_POLICY, ROLE_BINDING];

function generator(seed: number) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 5000 });
  const upTo = (most: number) => 1 + (numbers.pop() % most);
  const pick = <T>(items: T[]) => items[upTo(items.length) - 1];
  const members = () =>
    ['ann', 'bob', 'kim'].filter(() => upTo(2) === 1).map((name) => user(name, pick(['view', 'edit', 'admin'])));
  const metadata = { labels: { seed: String(seed) } };
  const child = (parent: string, name: string) =>
    team(
      `${parent}-${name}`,
      { parent, pods: upTo(8), members: members(), inheritMembers: upTo(3) > 1, ...pick(FATES) },
      metadata,
    );
  const claimIn = (parent: string, name: string) => claim(name, `team-${parent}`, { pods: upTo(4) }, metadata);
  const grantFor = (name: string, suffix: string) =>
    grant(`${name}-${suffix}`, name, { quota: { pods: upTo(20) }, members: [user('oncall', pick(['edit', 'admin']))] });
  const edited = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });

  /** The names are in the order of creation, so it does not matter whether two teams are created within one second. */
  const family = (name: string) => {
    const claims = { max: upTo(2), defaults: { pods: 1, cpu: '1' } };
    const network = { isolation: pick(['None', 'Ingress']) };
    const parent = team(
      name,
      { pods: 2, budget: { pods: 6 + upTo(12) }, claims, members: members(), network },
      metadata,
    );
    return [parent, ...['a', 'b', 'c'].slice(0, upTo(3)).map((each) => child(name, each))];
  };
  /** Each makes at most one change to what is charged, since two would race for the same room. */
  const edits = [
    ([parent], step) => [claimIn(parent.metadata.name, `pr${step}`)],
    ([parent], step) => [child(parent.metadata.name, `n${step}`)],
    (teams, step) => [grantFor(pick<{ metadata }>(teams).metadata.name, `g${step}`)],
    (teams) => [edited(pick(teams), { pods: upTo(10), members: members() })],
    ([parent]) => [edited(parent, { budget: { pods: upTo(24) }, members: members() })],
    ([parent]) => [
      edited(parent, { podSecurity: 'baseline', members: [], network: { isolation: pick(['None', 'Full']) } }),
    ],
  ];
  return { pick, family, edits, claimIn, grantFor };
}

/** What `plan` shows of an object, less what the server adds, the time of a claim, and the summary for members. */
function comparable({ apiVersion, kind, metadata, status, ...body }) {
  const ignored = [Label.namespaceName, LAST_APPLIED, Annotation.claimedAt, Annotation.summary];
  const [labels, annotations] = [metadata.labels, metadata.annotations].map((map) =>
    nonEmpty(filterKeys(map, (key) => !ignored.includes(key))),
  );
  const shown = { labels, annotations, owners: metadata.ownerReferences, ...(kind !== NAMESPACE.kind && body) };
  return JSON.parse(
    JSON.stringify(shown).replaceAll(/not-yet-assigned|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, 'UID'),
  );
}

const holding = (namespace: string, role: string, { kind, name }) => `${namespace}: ${kind} ${name} is ${role}`;

async function observe(prefix: string) {
  const lists = await Promise.all([...OWNERS, ...CHILDREN].map((kind) => cluster.admin.list(kind)));
  // What lists members for `mine` gives no access, and is no part of a plan.
  const all = lists
    .flat()
    .filter((object) => describeObject(object).includes(prefix) && object.metadata.namespace !== 'teamspace-members');
  const owners = all.filter(({ kind }) => OWNERS.some((owner) => owner.kind === kind));
  // A grant for a team that has no namespace stays in progress.
  const isBehind = (owner) =>
    condition(owner)?.observedGeneration !== owner.metadata.generation ||
    (condition(owner, 'Reconciling') && owner.kind !== TEAMSPACE_GRANT.kind);
  const isUnderWay = (object) =>
    isDeleting(object) ||
    (owners.includes(object) && isBehind(object)) ||
    (object.kind === RESOURCE_QUOTA.kind && !object.status?.used);
  return {
    underWay: all.filter(isUnderWay).map(describeObject),
    objects: Object.fromEntries(all.map((object) => [describeObject(object), comparable(object)])),
    stalls: Object.fromEntries(owners.map((owner) => [describeObject(owner), condition(owner, 'Stalled')?.reason])),
    access: all
      .filter(({ kind, roleRef }) => kind === ROLE_BINDING.kind && roleRef.name !== 'teamspace-requester')
      .flatMap(({ metadata, roleRef, subjects }) =>
        subjects.map((one) => holding(metadata.namespace, roleRef.name, one)),
      )
      .sort(),
  };
}

/** The whole state, so that a change which the plan leaves out fails too. */
function predicted(before, items) {
  const [objects, stalls, access] = [{ ...before.objects }, { ...before.stalls }, new Set(before.access)];
  for (const item of items) {
    const owner = describeObject({ kind: item.kind, metadata: item });
    stalls[owner] = item.stalled?.reason;
    for (const { kind, name, namespace, after } of item.changes) {
      objects[describeObject({ kind, metadata: { name, namespace } })] = after && comparable(after);
      if (kind === NAMESPACE.kind && !after)
        for (const id of Object.keys(objects)) if (id.includes(` ${name}/`)) objects[id] = undefined;
    }
    // A note stands for the labels that a retained namespace loses and gains.
    if (item.notes.some((note) => note.includes('is retained')))
      objects[`Namespace team-${item.name}`] = expect.objectContaining({
        labels: expect.objectContaining({ [Label.retainedFrom]: item.name }),
      });
    for (const { change, role, subject } of item.access)
      access[change === 'gain' ? 'add' : 'delete'](holding(`team-${item.name}`, role, subject));
    // A claim that is not in the input is an item only if it stalls. Otherwise it does what its team does.
    const [parent, name] = item.name.split('--');
    if (name) stalls[`TeamSpaceClaim team-${parent}/${name}`] = item.stalled?.reason;
  }
  return { underWay: [], objects, stalls, access: [...access].sort() };
}

test.each(SEEDS)('plan predicts what the worker does with the families of seed %d', async (seed) => {
  const { pick, family, edits, claimIn, grantFor } = generator(seed);
  const prefix = `s${seed}f`;
  const files = new Map<string, ReturnType<typeof team>>();
  const teamsOf = (name: string) =>
    [...files.values()].filter(({ kind, metadata }) => kind === TEAMSPACE.kind && metadata.name.startsWith(name));
  const seen = new Set<string>();

  async function step(input: ReturnType<typeof team>[], carryOut: () => Promise<unknown>, ...flags: string[]) {
    const before = await observe(prefix);
    const { stdout, stderr } = await cluster.cli(['plan', '-f', '-', '-o', 'json', ...flags], {
      input: yaml(...input),
    });
    const { verdict, items } = JSON.parse(stdout || JSON.stringify({ verdict: stderr }));
    expect(verdict).toBe('changed');
    // It ran with an administrator's rights, and wrote nothing.
    expect(await observe(prefix)).toEqual(before);
    for (const object of input) files.set(describeObject(object), object);
    for (const { stalled, access } of items)
      [stalled?.reason, ...access.map(({ change }) => change)].forEach((one) => seen.add(one));
    await carryOut();
    await eventually(async () => expect(await observe(prefix)).toEqual(predicted(before, items)));
  }
  const apply = (input: object[]) => cluster.must(['apply', '-f', '-'], yaml(...input));
  const change = (input: ReturnType<typeof team>[]) => step(input, () => apply(input));

  const names = Array.from({ length: FAMILIES }, (_, index) => `${prefix}${index}`);
  const first = names.flatMap((name) => [...family(name), grantFor(pick([name, `${name}-a`, `${name}-none`]), 'g')]);
  await step(first, () => apply(first).then(() => cluster.startWorker()));
  await change(names.map((name) => claimIn(name, 'pr')));
  // Over these steps, each edit is made twice, to different families.
  for (const turn of [0, 1])
    await change(
      names.flatMap((name, index) => edits[(index + turn * (1 + (seed % 5))) % edits.length](teamsOf(name), turn)),
    );

  const pruned = names.map((name) => pick([...teamsOf(name).slice(1), files.get(`TeamSpaceClaim team-${name}/pr`)]));
  for (const object of pruned) files.delete(describeObject(object));
  const remove = () => cluster.must(['delete', '--wait=false', '-f', '-'], yaml(...pruned));
  await step([...files.values()], remove, '--prune', '-l', `seed=${seed}`);
  expect([...seen]).toEqual(expect.arrayContaining(['OverBudget', 'gain', 'lose']));
});
