import { expect, test } from '@jest/globals';
import { webAppObjects } from '../../../../src/controllers/webapp/chart.js';
import { fitTo } from '../../../../src/controllers/webapp/fit.js';
import { evaluateRollout } from '../../../../src/controllers/webapp/rollout.js';
import { evaluateRoom, retryRefused, stopsFirst } from '../../../../src/controllers/webapp/strategy.js';
import { settled, withMetadata } from '../../../support/observations.js';

const spec = { image: 'new', replicas: 1 };
const DONE = { observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1 };
const pod = (image, reason?, rest = {}) => ({
  metadata: {},
  spec: { containers: [{ image }] },
  status: { containerStatuses: [{ state: { waiting: { reason } } }] },
  ...rest,
});
const MISSED = [{ type: 'Progressing', status: 'False', reason: 'ProgressDeadlineExceeded' }];

test.each([
  ['everything is updated', DONE, [pod('new')], 'RolledOut'],
  ['the counts are from the generation before', { ...DONE, observedGeneration: 1 }, [pod('old')], 'RollingOut'],
  [
    'the missed deadline is from the generation before',
    { observedGeneration: 1, conditions: MISSED },
    [],
    'RollingOut',
  ],
  [
    'an old pod is stopping',
    DONE,
    [pod('new'), pod('old', undefined, { metadata: { deletionTimestamp: 'x' } })],
    'RollingOut',
  ],
  [
    'an evicted pod lies around',
    DONE,
    [pod('new'), pod('old', undefined, { status: { phase: 'Failed' } })],
    'RolledOut',
  ],
  [
    'the new image cannot be pulled',
    { ...DONE, replicas: 2 },
    [pod('old'), pod('new', 'ErrImagePull')],
    'ImagePullFailed',
  ],
  [
    'only the old image cannot be pulled',
    { ...DONE, replicas: 2 },
    [pod('old', 'ErrImagePull'), pod('new')],
    'RollingOut',
  ],
  [
    "a mirror's image cannot be pulled",
    { ...DONE, replicas: 2 },
    [pod('mirror/new', 'ErrImagePull')],
    'ImagePullFailed',
  ],
  ['the container crashes', { ...DONE, availableReplicas: 0 }, [pod('new', 'CrashLoopBackOff')], 'ContainerFailing'],
  ['the deadline is missed', { observedGeneration: 2, conditions: MISSED }, [], 'ProgressDeadlineExceeded'],
])('when %s', (_, status, pods, reason) => {
  expect(evaluateRollout(spec, { metadata: { generation: 2 }, status }, pods).reason).toBe(reason);
});

const deploymentOf = (props) => webAppObjects({ name: 'a', namespace: 'n', spec, ...props }).at(-1).spec;

test('a rollout stops an old pod first only if the quota has no room for one more', () => {
  expect([2, 1].map((podQuota) => deploymentOf({ podQuota }).strategy.rollingUpdate)).toEqual([
    { maxSurge: 1, maxUnavailable: 0 },
    { maxSurge: 0, maxUnavailable: 1 },
  ]);
});

test.each([
  ['one more fits', '1500m', '500m', '0', 'free'],
  ['the old pods fill it', '1', '500m', '0', 'full'],
  ['other pods fill the rest', '2', '500m', '1', 'full'],
  ['the new pods are larger, and fit', '1200m', '600m', '0', 'full'],
  ['only one of the new pods would fit', '1', '600m', '0', 'short'],
  ['it is exceeded by more than one old pod', '700m', '300m', '0', 'short'],
  ['the new pods need none of it', '500m', '0', '0', 'free'],
])('the room in a quota when %s', (_, hard, need, others, room) => {
  const amount = (value) => ({ 'limits.cpu': value });
  const quotas = [{ pods: '9', secrets: '0' }, amount(hard)];
  const own = [amount('500m'), amount('500m')];
  expect(evaluateRoom({ quotas, own, others: amount(others), need: amount(need), replicas: 2 })).toBe(room);
});

test('a quota that the extra pod has just filled is no reason to stop the old one', () => {
  const pod = { 'limits.cpu': '500m' };
  expect(evaluateRoom({ quotas: [{ 'limits.cpu': '1' }], own: [pod, pod], others: {}, need: pod, replicas: 1 })).toBe(
    'free',
  );
});

const REFUSED = [
  { type: 'ReplicaFailure', status: 'True', message: 'exceeded quota: team-quota' },
  { type: 'Progressing', lastUpdateTime: new Date(0).toISOString() },
];
const rolling = (maxSurge, status = {}, manager = 'teamspace') => ({
  metadata: {
    generation: 2,
    annotations: { 'deployment.kubernetes.io/revision': '2' },
    managedFields: [{ manager, fieldsV1: { 'f:spec': { 'f:strategy': {} } } }],
  },
  spec: { replicas: 2, strategy: { rollingUpdate: { maxSurge } } },
  status: { observedGeneration: 2, replicas: 2, conditions: REFUSED, ...status },
});

function prompted(deployment, room) {
  const [{ operations }] = retryRefused(deployment, [pod('old'), pod('old')], room, 0);
  const annotations = { ...deployment.metadata.annotations, 'platform.labhub.io/retried': operations[0].value };
  return withMetadata(deployment, { annotations });
}

test.each([
  ['a full quota refuses the surge', rolling(1), 'full', 0, true],
  ['the new version could never fit', rolling(1), 'short', 600, false],
  ['the room cannot be read', rolling(1), undefined, 600, false],
  ['room has come after a long wait', rolling(1), 'free', 600, false],
  ['the ReplicaSet was just made to try again', prompted(rolling(1), 'free'), 'free', 60, false],
  ['there seems to be room, and the refusal lasts', prompted(rolling(1), 'free'), 'free', 121, true],
  ['room came, went and has come again', prompted(prompted(rolling(1), 'free'), 'short'), 'free', 600, false],
  ['the refusal is from the generation before', rolling(1, { observedGeneration: 1 }), 'full', 0, false],
  ['the extra pod has started since', rolling(1, { replicas: 3, updatedReplicas: 1 }), 'full', 0, false],
  ['no pod is old', rolling(1, { updatedReplicas: 2 }), 'full', 0, false],
  ['a stopped pod has made room', rolling(0, { replicas: 1, conditions: [] }), undefined, 0, true],
  ['someone else changed the strategy', rolling(0, { conditions: [] }, 'someone'), undefined, 0, false],
  ['the last old pod has gone', rolling(0, { updatedReplicas: 2, conditions: [] }), undefined, 0, false],
])('whether a rollout stops a pod first when %s', (_, deployment, room, seconds, expected) => {
  expect(stopsFirst(deployment, room, seconds * 1000)).toBe(expected);
});

test('a refused ReplicaSet is made to try again once a pod has gone, and only once', () => {
  const deployment = rolling(0, { replicas: 1 });
  const stopping = pod('old', undefined, { metadata: { deletionTimestamp: 'x' } });
  expect(retryRefused(deployment, [pod('old'), stopping])).toEqual([]);
  const [{ operations }] = retryRefused(deployment, [pod('old')]);
  const annotations = { ...deployment.metadata.annotations, 'platform.labhub.io/retried': operations[0].value };
  expect(retryRefused(withMetadata(deployment, { annotations }), [pod('old')])).toEqual([]);
});

test('an app that runs keeps its user and gains no limit, until a pod is refused', () => {
  const { team, namespace } = settled({ pods: 50, podSecurity: 'restricted', quota: { 'limits.memory': '8Gi' } });
  const home = {
    team,
    namespace: withMetadata(namespace, { annotations: { 'openshift.io/sa.scc.uid-range': '1/1' } }),
  };
  const large = { ...spec, resources: { requests: { memory: '256Mi' } } };
  const next = (made, conditions) =>
    deploymentOf({ spec: large, ...fitTo(home, { spec: made, status: { replicas: 1, conditions } }) });
  const earlier = deploymentOf({ spec: large, podSecurity: 'restricted' });
  expect(next(earlier, [])).toEqual(earlier);
  const fitted = next(earlier, REFUSED);
  const { securityContext, containers } = fitted.template.spec;
  expect([securityContext.runAsUser, containers[0].resources.limits]).toEqual([undefined, { memory: '256Mi' }]);
  expect(next(fitted, [])).toEqual(fitted);
  const raised = settled({ pods: 50, podSecurity: 'restricted', quota: { 'limits.memory': '64Gi' } }).team;
  const fit = fitTo({ ...home, team: raised }, { spec: fitted, status: { replicas: 1 } }, 'limits.memory=request');
  expect(deploymentOf({ spec: large, ...fit })).toEqual(fitted);
});

test('the pods roll for a changed config, and not for its order', () => {
  const template = (config) => deploymentOf({ spec: { ...spec, config } }).template;
  expect(template({ a: '1', b: '2' })).toEqual(template({ b: '2', a: '1' }));
  expect(template({ a: '1', b: '2' })).not.toEqual(template({ a: '1', b: '3' }));
});
