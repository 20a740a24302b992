/** What the actions on parents, children, claims and pods are made of. */
import { NAMESPACE_PREFIX, QUOTA_NAME } from '../../../src/api/names.js';
import { POD, RESOURCE_QUOTA } from '../../../src/kube/builtin.js';
import { pause } from '../../../src/util/async.js';
import { HOLD } from '../../support/objects.js';
import { CLASSES, members } from './steps.js';

export const PARENTS = ['fam0', 'fam1', 'fam2'];
export const childrenOf = (parent) => [1, 2, 3].map((number) => `${parent}-k${number}`);
/** The names of the TeamSpaces that its claims get. */
export const claimedOf = (parent) => [1, 2, 3].map((number) => `${parent}--c${number}`);
/** The parent that a child or a claim starts under. */
export const homeOf = (subject) => subject.split('-')[0] ?? subject;

/** About what a family asks for, so that some raises fit and some do not. */
export function budget(random) {
  return { pods: random.between(25, 50), 'requests.cpu': random.pick(['8', '12', '16']) };
}

export function claims(random) {
  return {
    max: random.pick([1, 2, 2, 3]),
    maxTTL: random.pick(['15s', '2h', '2h', null]),
    defaults: random.pick([{ pods: 3, cpu: '500m' }, null]),
  };
}

export function parentSpec(random, name) {
  return {
    pods: random.between(1, 8),
    members: members(random, `${name}-lead`),
    className: random.chance(0.15) ? random.pick(CLASSES) : null,
    budget: budget(random),
    claims: claims(random),
  };
}

export function childSpec(random, name) {
  return {
    parent: homeOf(name),
    inheritMembers: random.pick([false, true, null, null]),
    className: random.chance(0.2) ? random.pick(CLASSES) : null,
  };
}

export const ttl = (random) => random.pick(['5s', '10s', '20s', '1h', null, null]);

export function claimSpec(random) {
  return { pods: random.pick([1, 4, 8, null]), cpu: random.pick(['250m', '2', null]), ttl: ttl(random) };
}

/** As many as the quota admits, up to a few. Each passes every level of Pod Security. */
export async function addPods(step, team, finalizers) {
  const { journal, user, subject, index } = step;
  const random = step.random.fork('pods');
  const namespace = NAMESPACE_PREFIX + team;
  const securityContext = {
    runAsNonRoot: true,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const resources = { requests: { cpu: random.pick(['50m', '100m', '250m']), memory: '1Mi' } };
  const spec = { containers: [{ name: 'app', image: 'app', securityContext, resources }] };
  const made = [];
  for (let left = random.between(3, 12); left > 0; left--) {
    const name = `${subject}-${index}-${left}`;
    // An administrator can run pods where no quota is enforced yet, which a team cannot.
    if (!journal.get(RESOURCE_QUOTA, QUOTA_NAME, namespace)?.status?.used) break;
    if (!(await user.tryCreate(POD, { name, namespace, finalizers }, spec))) break;
    made.push(name);
    await pause(random.between(0, 60));
  }
  return made;
}

export async function removePods({ journal, user, random }, team) {
  const share = random.pick([0.5, 1]);
  for (const { metadata } of journal.list(POD, NAMESPACE_PREFIX + team))
    if (random.chance(share)) await user.delete(POD, metadata);
}

/** While they are held, their namespace cannot go. */
export async function holdPods(step, team, meanwhile) {
  const names = await addPods(step, team, [HOLD]);
  await meanwhile();
  await pause(step.random.between(3000, 9000));
  for (const name of names) await step.user.removeFinalizers(POD, { name, namespace: NAMESPACE_PREFIX + team });
}
