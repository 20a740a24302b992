import { expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { CrdsChart } from '../../../charts/crds.js';
import { recordedOptions } from '../../../src/api/crd.js';
import { Annotation } from '../../../src/api/names.js';
import { storedSize } from '../../../src/api/size.js';

test.each([
  ['{"objectKinds":["Role"],"maxPods":9}', { objectKinds: ['Role'], maxPods: 9 }],
  ['{"objectKinds":[],"maxPods":"9"}', { objectKinds: [] }],
  ['{"objectKinds":null,"roles":{},"claims":false}', { claims: false }],
  ['{"objectKinds":[1],"other":1}', {}],
  ['null', {}],
  ['{', {}],
])('of the recorded options %s, what is broken is left out', (text, options) =>
  expect(recordedOptions({ metadata: { annotations: { [Annotation.installOptions]: text } } })).toEqual(options),
);

test('each CRD fits in the annotation in which kubectl apply keeps it, with room for long options', () => {
  const roles = Array.from({ length: 30 }, (_, index) => `a-role-with-a-long-name-${index}`);
  const sizes = new CrdsChart(Testing.app(), 'crds', { roles }).toJson().map(storedSize);
  expect(Math.max(...sizes)).toBeLessThan(250_000);
});
