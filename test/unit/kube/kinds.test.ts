import { expect, test } from '@jest/globals';
import { DEPLOYMENT, NAMESPACE } from '../../../src/kube/builtin.js';
import { ApiError } from '../../../src/kube/errors.js';
import { pathOf } from '../../../src/kube/kinds.js';

test('a name stays one segment of the path', () => {
  expect(pathOf(DEPLOYMENT, { namespace: 'a/b', name: '../x?y#z' })).toBe(
    '/apis/apps/v1/namespaces/a%2Fb/deployments/..%2Fx%3Fy%23z',
  );
});

test.each(['', '.', '..'])('%p is refused as a name', (name) => {
  expect(() => pathOf(NAMESPACE, { name })).toThrow('not the name of an object');
});

test('only a 404 that names the object says that it is absent', () => {
  expect(
    [{ details: { name: 'a' } }, { details: {} }, {}].map((body) => new ApiError(404, body).isObjectMissing),
  ).toEqual([true, false, false]);
});
