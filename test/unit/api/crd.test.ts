import { expect, test } from '@jest/globals';
import { recordedOptions } from '../../../src/api/crd.js';
import { Annotation } from '../../../src/api/names.js';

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
