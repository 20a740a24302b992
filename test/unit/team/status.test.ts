import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { evaluate } from '@marcbachmann/cel-js';
import { parse } from 'yaml';
import { inPreferredVersion } from '../../../src/api/kinds.js';
import { actionsOf } from '../../../src/apply/actions.js';
import { commonStatus } from '../../../src/apply/status.js';
import { SECRET } from '../../../src/kube/builtin.js';
import { ApiError } from '../../../src/kube/errors.js';
import { planTeam } from '../../../src/team/plan.js';
import { computeTeamStatus } from '../../../src/team/status.js';
import { core, HOLD, team, teamClass, user } from '../../support/objects.js';
import {
  ABSENT,
  deleting,
  observationOf,
  present,
  settled,
  UNKNOWN,
  withMetadata,
  withSpec,
} from '../../support/observations.js';

const before = settled({ members: [user('a', 'edit'), user('b', 'edit')] });
const CHANGE = { pods: 9, members: [user('a', 'edit'), user('new', 'edit')] };
const quota = before.children.find(({ kind }) => kind === 'ResourceQuota');
const failure = { action: { type: 'apply', object: quota }, error: new Error('refused') };

function computeStatus(state, { failed = [], urgentDone = true, answers = [] } = {}) {
  const observation = observationOf({ ...before, ...state });
  const answer = (kind) => answers.find((object) => object.kind === kind.kind);
  const plan = planTeam(observation, { resync: false, now: 0 });
  const done = failed.length > 0 ? [] : actionsOf(plan);
  const execution = { failed, urgentDone, done, written: answers, answer, latest: (object) => object };
  return computeTeamStatus(observation, plan, execution, { now: 0 }, 0);
}
const changed = (more?) => ({ team: withSpec(before.team, { ...CHANGE, ...more }) });

test.each([
  ['all went well', changed(), {}, 'Applied', 9, 'a,new'],
  ['a limit failed', changed(), { failed: [failure] }, 'ApplyFailed', 4, 'a'],
  ['the revocation failed', changed(), { failed: [failure], urgentDone: false }, 'ApplyFailed', 4, 'a,b'],
  ['the bindings could not be read', { ...changed(), childrenError: UNKNOWN.error }, {}, 'ReadFailed', 4, 'a,b'],
  ['the class is missing', { ...changed({ className: 'c' }), teamClass: ABSENT }, {}, 'ClassNotFound', 4, 'a'],
  ['it is suspended', changed({ suspend: true }), {}, 'Suspended', 4, 'a'],
  ['the server stored something else', changed(), { answers: [quota] }, 'Mutated', 9, 'a,new'],
])('when %s, the status keeps what the next reconcile needs', (_, state, execution, reason, pods, members) => {
  const { readiness, status } = computeStatus(state, execution);
  expect([readiness.reason, status.applied.pods, status.applied.members.map(({ name }) => name).join()]).toEqual([
    reason,
    pods,
    members,
  ]);
});

test('a failed read is retried even while the team is suspended', () => {
  const { readiness } = computeStatus({ ...changed({ suspend: true, className: 'c' }), teamClass: UNKNOWN });
  expect(readiness).toMatchObject({ reason: 'Suspended', error: UNKNOWN.error });
});

test.each([
  [60_000, 60_000],
  [1e10, 3_600_000],
])('an expiry %d ms ahead is noted, and looked at again in %d ms', (at, requeueAfterMs) => {
  const expiresAt = new Date(at).toISOString();
  expect(computeStatus({ team: withSpec(before.team, { expiresAt }) })).toMatchObject({
    requeueAfterMs,
    status: { expiresAt },
  });
});

test('a deletion that others hold says who', () => {
  const { readiness } = computeStatus({ team: withMetadata(deleting(before.team), { finalizers: [HOLD] }) });
  expect(readiness).toMatchObject({ reason: 'Deleting', message: expect.stringContaining(HOLD) });
});

const peer = (namespace) => ({ namespace });
test.each([
  ['a stricter level', { podSecurity: 'baseline' }, { podSecurity: 'restricted' }, { podSecurity: 'restricted' }],
  ['no looser level', { podSecurity: 'restricted' }, { podSecurity: 'baseline' }, { podSecurity: 'restricted' }],
  ['a lock', {}, { network: { locked: true } }, { network: { locked: true } }],
  [
    'new isolation, with its exceptions',
    {},
    { network: { isolation: 'Full', allowTo: [peer('x')] } },
    { network: { isolation: 'Full', allowTo: [peer('x')] } },
  ],
  [
    'fewer exceptions, and no new one',
    { network: { isolation: 'Ingress', allowFrom: [peer('x'), peer('y')] } },
    { network: { isolation: 'Ingress', allowFrom: [peer('y'), peer('z')] } },
    { network: { isolation: 'Ingress', allowFrom: [peer('y')] } },
  ],
  [
    'lower amounts, and no higher one',
    { memory: '2Gi', quota: { secrets: 5, services: 1 } },
    { memory: '1Gi', quota: { secrets: 9, configmaps: 3 } },
    { memory: '1Gi', quota: { secrets: 5, services: 1, configmaps: 3 } },
  ],
  [
    'no new value of a copy that was withdrawn, and no new copy',
    { copies: ['a', 'b'].map((name) => ({ kind: 'ConfigMap', name })) },
    { copies: ['b', 'c'].map((name) => ({ kind: 'ConfigMap', name })) },
    { copies: [{ kind: 'ConfigMap', name: 'b' }] },
  ],
])('a stalled team gets %s', (_, had, defaults, expected) => {
  const state = settled({ className: 'c' }, { defaults: had });
  const { readiness, status } = computeStatus({
    ...state,
    teamClass: present(teamClass('c', { defaults, ceiling: { pods: 1 } })),
  });
  expect([readiness.reason, status.applied]).toEqual([
    'ExceedsClass',
    { pods: 4, cpu: '1', className: 'c', ...expected },
  ]);
});

describe("the docs' health checks for Flux", () => {
  const [, text] = /^## Flux\n[^]*?```yaml\n([^]*?)```/m.exec(readFileSync('docs/guides/use-gitops.md', 'utf8'));
  const [{ apiVersion, kind, ...expressions }] = parse(text).spec.healthCheckExprs;
  const at = (generation) => team('a', {}, { generation });
  const judged = (state, generation) => commonStatus(at(generation), { state, reason: 'Any', message: 'Any' }, 0);
  /** As in Flux, the object's top-level fields are the variables. */
  const holding = (object) => Object.keys(expressions).filter((name) => evaluate(expressions[name], object));

  test('cannot be evaluated for a team that the worker has not seen', () => {
    expect(inPreferredVersion(at(1))).toMatchObject({ apiVersion, kind });
    for (const expression of Object.values(expressions)) expect(() => evaluate(expression, at(1))).toThrow('status');
  });

  test('wait while the status has no conditions', () =>
    expect(holding({ ...at(1), status: { namespace: 'team-a' } })).toEqual([]));

  test.each([
    ['ready', ['current']],
    ['stalled', ['failed']],
    ['progressing', []],
    ['retrying', []],
    ['waiting', []],
    ['paused', []],
  ])('take %s for %j, and wait once the spec has changed', (state, expected) => {
    expect(holding({ ...at(2), status: judged(state, 2) })).toEqual(expected);
    expect(holding({ ...at(3), status: judged(state, 2) })).toEqual([]);
  });
});

test.each([
  [0, 'Copying', 50],
  [-60_000, 'ApplyFailed', undefined],
])('a Secret that is refused when its right was made at %d ms gives %s', (madeAt, reason, requeueAfterMs) => {
  const right = { kind: 'RoleBinding', metadata: { creationTimestamp: new Date(madeAt).toISOString() } };
  const action = { type: 'apply', kind: SECRET, object: core('Secret', 'registry') };
  const failed = [{ action, error: new ApiError(403, { message: 'forbidden' }) }];
  expect(computeStatus({}, { failed, answers: [right] })).toMatchObject({ readiness: { reason }, requeueAfterMs });
});
