import { expect, test } from '@jest/globals';
import { Testing } from 'cdk8s';
import { TeamSpace, TeamSpaceClaim, TeamSpaceClass, TeamSpaceGrant, WebApp } from '../../../charts/index.js';

function synthesize(Construct, name, spec) {
  const chart = Testing.chart();
  new Construct(chart, name, { spec });
  return Testing.synth(chart);
}

test.each([
  ['Bad_Name', TeamSpace, { pods: 1 }, 'TeamSpace Bad_Name: metadata.name: the name must be'],
  ['negative', TeamSpace, { pods: -3 }, 'spec.pods: must be at least 1'],
  ['lots', TeamSpace, { pods: 1, cpu: 'lots' }, 'spec.cpu: must be a quantity'],
  ['gpu', TeamSpaceClass, { ceiling: { 'nvidia.com/gpu': 1 } }, 'Did you mean "requests.nvidia.com/gpu"?'],
  ['ttl', TeamSpaceClaim, { ttl: 'soon' }, 'spec.ttl: must be a duration'],
  ['endless', TeamSpaceGrant, { teamSpace: 'a', reason: 'b', quota: { pods: 9 } }, 'spec.expiresAt: is required'],
  ['app', WebApp, { image: 'a b' }, 'spec.image: must name an image'],
])('%s is refused at synthesis', (name, Construct, spec, message) =>
  expect(() => synthesize(Construct, name, spec)).toThrow(message),
);

test('what depends on the installation passes', () => {
  const spec = { pods: 900, members: [{ kind: 'User', name: 'ann', role: 'auditor' }] };
  expect(synthesize(TeamSpace, 'large', spec)).toMatchObject([{ spec }]);
});

test('a construct takes either version', () => {
  const typed = (apiVersion) => {
    const chart = Testing.chart();
    new TeamSpace(chart, 'a', { apiVersion, spec: { pods: 1 } });
    return Testing.synth(chart)[0].apiVersion;
  };
  expect([undefined, 'platform.labhub.io/v1beta1'].map(typed)).toEqual([
    'platform.labhub.io/v1alpha1',
    'platform.labhub.io/v1beta1',
  ]);
  expect(() => typed('v1beta1')).toThrow('apiVersion: must be platform.labhub.io/v1alpha1 or');
});
