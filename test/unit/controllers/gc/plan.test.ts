import { expect, test } from '@jest/globals';
import { Annotation, Label } from '../../../../src/api/names.js';
import { planGc } from '../../../../src/controllers/gc/plan.js';
import { withMarks } from '../../../../src/team/namespace/pending.js';
import { core, team } from '../../../support/objects.js';
import { deleting, FINALIZERS, withMetadata } from '../../../support/observations.js';

const DUE = '2027-01-01T00:00:00Z';
const plain = core('Namespace', 'team-a', { uid: 'ns' });
const marked = withMetadata(
  plain,
  withMarks(plain, { team: { name: 'a', uid: 'old' }, deleteAfter: DUE, extended: false }),
);
const annotated = (time) =>
  withMetadata(marked, { annotations: { ...marked.metadata.annotations, [Annotation.deleteAfter]: time } });
const successor = (reason, observedGeneration = 1) => ({
  ...team('a', {}, { uid: 'new', generation: 1 }),
  status: { conditions: [{ type: 'Ready', reason, observedGeneration }] },
});
const [GOES, STAYS] = [
  ['Deleted', 'delete'],
  ['Cancelled', 'patch'],
];

test.each([
  ['it is due', {}, GOES],
  ["only the worker's clock says so", { serverMs: -1 }, []],
  ["only the API server's clock says so", { workerMs: -1 }, []],
  ['it was not seen coming', { observedBeforeDeadline: false }, ['Scheduled', 'patch']],
  ['it was postponed', { namespace: annotated('2027-01-02T00:00:00Z'), observedBeforeDeadline: false }, ['Scheduled']],
  ['it was brought forward', { namespace: annotated('2020-01-01T00:00:00Z'), workerMs: -1 }, []],
  ['the annotation is gone', { namespace: annotated(undefined) }, STAYS],
  ['the annotation is no time', { namespace: annotated('soon') }, STAYS],
  ['it is a copy', { namespace: withMetadata(marked, { uid: 'other' }) }, ['patch']],
  ['it was only annotated', { namespace: withMetadata(marked, { labels: { [Label.team]: 'a' } }) }, []],
  [
    'another team has it',
    { namespace: withMetadata(marked, { labels: { ...marked.metadata.labels, [Label.team]: 'b' } }) },
    STAYS,
  ],
  ['it is terminating', { namespace: deleting(marked) }, ['Deleted']],
  ['its team is not finished', { teams: [deleting(team('a', {}, { uid: 'old', finalizers: FINALIZERS }))] }, []],
  ['a new team has no status', { teams: [team('a', {}, { uid: 'new' })] }, []],
  ['a new team is stalled', { teams: [successor('ClassNotFound')] }, []],
  ['a new team has expired', { teams: [successor('Expired')] }, GOES],
  ['a new team had expired, and was changed', { teams: [successor('Expired', 0)] }, []],
  ['a new team asks for another namespace', { teams: [team('a', { namespace: 'other' }, { uid: 'new' })] }, GOES],
])('when %s', (_, { workerMs = 0, serverMs = 0, ...seen }, expected) => {
  const clock = { localNow: Date.parse(DUE) + workerMs, now: Date.parse(DUE) + serverMs };
  const { steps } = planGc({ namespace: marked, teams: [], observedBeforeDeadline: true, ...seen }, clock);
  expect(steps.map(({ type, record }) => record?.namespace.outcome ?? type)).toEqual(expected);
});
