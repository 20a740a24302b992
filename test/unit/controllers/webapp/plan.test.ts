import { expect, test } from '@jest/globals';
import { actionsOf, referenceTo } from '../../../../src/apply/actions.js';
import { webAppObjects } from '../../../../src/controllers/webapp/chart.js';
import { planApp } from '../../../../src/controllers/webapp/plan.js';
import { WEBAPP_CHILDREN } from '../../../../src/team/model/children.js';
import { webApp } from '../../../support/objects.js';
import {
  ABSENT,
  deleting,
  FINALIZERS,
  present,
  settled,
  stepsOf,
  UNKNOWN,
  withMetadata,
  withSpec,
} from '../../../support/observations.js';

const app = webApp('shop', 'team-a', {}, { uid: 'shop-uid', finalizers: FINALIZERS });
const made = webAppObjects({ name: 'shop', namespace: 'team-a', spec: app.spec, owner: referenceTo(app) }).map(
  (child) => withMetadata(child, { uid: child.kind }),
);
/** The children as they were made, with another read in place of the Service. */
const children = (service = present(made[1])) =>
  new Map(WEBAPP_CHILDREN.map((kind, index) => [kind, index === 1 ? service : present(made[index])]));
const service = (metadata) => children(present(withMetadata(made[1], metadata)));
const going = { app: deleting(app), uninstalling: present(false) };

test.each([
  ['all is as declared', {}, [], undefined],
  ['the image changed', { app: withSpec(app, { image: 'localhost/app:2' }) }, ['apply Deployment'], undefined],
  ['a child is missing', { children: children(ABSENT) }, ['confirm WebApp', 'apply Service'], undefined],
  [
    'a child lost its reference',
    { children: service({ ownerReferences: undefined }) },
    ['patch WebApp status', 'apply Service'],
    undefined,
  ],
  ["the name is someone else's", { children: service({ ownerReferences: undefined, labels: {} }) }, [], 'NameConflict'],
  ['a child cannot be read', { children: children(UNKNOWN) }, [], 'ReadFailed'],
  ['no team has the namespace', { teamNamespace: ABSENT }, [], 'NamespaceNotManaged'],
  ['the spec is invalid', { fieldErrors: [{ path: ['spec'], message: 'is wrong' }] }, [], 'InvalidSpec'],
  ['it is deleted', going, ['patch WebApp'], undefined],
  [
    'it is deleted while a reference is written',
    { ...going, app: { ...going.app, status: { adopting: ['Service'] } } },
    ['patch Service', 'patch WebApp'],
    undefined,
  ],
  [
    'its CRD is deleted',
    { ...going, uninstalling: present(true) },
    ['patch ConfigMap', 'patch Service', 'patch Deployment', 'patch WebApp'],
    undefined,
  ],
  ['that cannot be told', { ...going, uninstalling: UNKNOWN }, [], 'ReadFailed'],
])('when %s', (_, state, steps, reason) => {
  const plan = planApp(
    { app, fieldErrors: [], teamNamespace: present(settled()), children: children(), pods: present([]), ...state },
    webAppObjects,
    false,
    0,
  );
  expect([stepsOf(actionsOf(plan)), plan.notReady?.reason]).toEqual([steps, reason]);
});
