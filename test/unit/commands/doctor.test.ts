import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { Label } from '../../../src/api/names.js';
import { startWorker } from '../../../src/doctor/worker.js';
import { withoutTeam } from '../../../src/doctor/namespaces.js';
import { beyondReach, stuckNamespace } from '../../../src/doctor/objects.js';
import { countsOnPolicies } from '../../../src/doctor/parts.js';
import { reinstall } from '../../../src/installation/advice.js';
import { ObjectKinds } from '../../../src/team/objects/kinds.js';
import { shellWord } from '../../../src/util/shell.js';
import { core, HOLD, team } from '../../support/objects.js';

test.each([
  [undefined, {}, 'teamspace install'],
  [
    undefined,
    { roles: ['view', 'a'], copySecrets: true, claims: false },
    'teamspace install --roles view,a --copy-secrets --no-claims',
  ],
  [
    { name: 'own', namespace: 'ops' },
    { roles: ['view'], namespace: '123', policies: true },
    `helm upgrade own dist/helm/teamspace -n ops --reset-then-reuse-values --set-string namespace=123 --set-json 'roles=["view"]' --set policies=true`,
  ],
])('for the Helm release %j, the fix with %j is %s', (release, changes, command) =>
  expect(reinstall({ release }, changes)).toBe(command),
);

test.each([
  [undefined, 'NamespaceContentRemaining', 'note', /^kubectl api-resources/],
  [undefined, 'NamespaceFinalizersRemaining', 'fail', /^kubectl api-resources/],
  [[HOLD], 'NamespaceContentRemaining', 'fail', /^kubectl patch namespace\/n /],
])('a terminating namespace with the finalizers %j and %s is a %s', (finalizers, type, verdict, fix) => {
  const status = { conditions: [{ type, status: 'True', message: 'Something remains' }] };
  expect(stuckNamespace(core('Namespace', 'n', { deletionTimestamp: 'now', finalizers }, { status }))).toMatchObject({
    verdict,
    fix: expect.stringMatching(fix),
  });
});

test('a copy of our label does not give a namespace a TeamSpace', () => {
  const namespaces = ['team-a', 'copy'].map((name) => core('Namespace', name, { labels: { [Label.team]: 'a' } }));
  expect(withoutTeam(namespaces, [team('a')])).toEqual([namespaces[1]]);
});

test('a shell reads any word back as it was', () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(...'a \'"$`\\;*~#!\n(){}') }), { seed: 1, numRuns: 200 });
  const output = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellWord).join(' ')}`], { encoding: 'utf8' });
  expect(output.split('\0').slice(0, -1)).toEqual(words);
});

test.each([
  [{ spec: { replicas: 0 } }, 'scale'],
  [{ spec: { replicas: 2 }, status: {} }, 'rollout status'],
  [{ spec: { replicas: 2 }, status: { availableReplicas: 1 } }, 'rollout restart'],
])('with no leader and the Deployment %j, the advice is %s', (deployment, command) =>
  expect(startWorker({ deployment, options: DEFAULT_OPTIONS })).toContain(`kubectl ${command} `),
);

test.each([
  [{ copySecrets: true }, []],
  [{}, ['kubectl delete Secret pull -n team-a --ignore-not-found']],
  [{ copySecrets: true, objectKinds: [] }, ['kubectl delete ConfigMap notes -n team-a --ignore-not-found']],
])('with the options %j, what the worker has given and cannot reach is named', (options, fixes) => {
  const given = (kind, name, uid?) => ({ apiVersion: 'v1', kind, name, uid });
  const inventory = [given('Secret', 'pull', '1'), given('ConfigMap', 'notes', '2'), given('Secret', 'never-made')];
  const kinds = new ObjectKinds({ ...DEFAULT_OPTIONS, ...options });
  const findings = beyondReach({ ...team('a'), status: { namespace: 'team-a', inventory } }, kinds);
  expect(findings.map(({ fix }) => fix)).toEqual(fixes);
});

test.each([
  [{ deletionPolicy: 'Retain' }, { deletionPolicy: 'Retain' }, false],
  [{ deletionPolicy: 'Forbid' }, undefined, true],
  [{ className: 'production' }, { deletionPolicy: 'Forbid' }, true],
  [{ className: 'production' }, { applied: { network: { locked: true } } }, true],
])('whether a team with the spec %j and the status %j counts on the policies', (spec, status, expected) =>
  expect(countsOnPolicies({ ...team('a', spec), status })).toBe(expected),
);
