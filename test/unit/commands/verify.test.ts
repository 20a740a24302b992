import { expect, test } from '@jest/globals';
import { Annotation, API_VERSION, Label } from '../../../src/api/names.js';
import { overall } from '../../../src/cli/verdicts.js';
import { namespaceFate } from '../../../src/commands/verify/deleted.js';
import { compare, parseEarlier, remember, sinceCheck } from '../../../src/commands/verify/history.js';
import { enforcementCheck } from '../../../src/commands/verify/team.js';
import { checkAnswer } from '../../../src/commands/verify/webapp.js';
import { ApiError, TransportError } from '../../../src/kube/errors.js';
import { core, team } from '../../support/objects.js';

const target = { kind: 'TeamSpace', name: 'a' } as const;

test.each([
  [['pass', 'pass'], 'pass'],
  [['pass', 'unknown'], 'unknown'],
  [['unknown', 'fail'], 'fail'],
  [[], 'unknown'],
])('%j is %s overall', (verdicts, expected) => {
  expect(overall(verdicts.map((verdict) => ({ verdict })))).toBe(expected);
});

const hard = { pods: '4', 'requests.cpu': '500m' };
const used = { pods: '1', 'requests.cpu': '0' };
test.each([
  ['counted', { hard }, { hard, used }, 'pass'],
  ['over quota', { hard }, { hard, used: { ...used, pods: '9' } }, 'pass'],
  ['on a kind that is not served', { hard: { 'count/x.io': '1' } }, { hard: { 'count/x.io': '1' } }, 'fail'],
  ['with no status', { hard }, undefined, 'fail'],
  ['not counted', { hard }, { hard }, 'fail'],
  ['at the old limit', { hard }, { hard: { ...hard, pods: '9' }, used }, 'fail'],
  ['with a key that has left', { hard }, { hard: { ...hard, secrets: '1' }, used }, 'fail'],
  ['scoped', { hard, scopeSelector: {} }, { hard, used }, 'fail'],
])('the enforcement of a quota %s', (_, spec, status, verdict) => {
  expect(enforcementCheck(core('ResourceQuota', 'q', {}, { spec, status })).verdict).toBe(verdict);
});

const ownedBy = (uid: string) => ({ ownerReferences: [{ apiVersion: API_VERSION, ...target, uid }] });
const heldBy = (uid: string) => ({
  labels: { [Label.team]: 'a' },
  annotations: { [Annotation.origin]: `Adopted/${uid}` },
});
test.each([
  ['waits for the collector', ownedBy('old'), 'fail'],
  ['was made again since, and waits for the collector', { uid: 'n2', ...ownedBy('old') }, 'fail'],
  ['was not released', heldBy('old'), 'fail'],
  ['terminates without our marks', { deletionTimestamp: 'now' }, 'fail'],
  ['was retained', { labels: { [Label.retainedFrom]: 'a' } }, 'pass'],
  ["is the successor's", { uid: 'n2', ...ownedBy('new') }, 'pass'],
  ['was adopted by the successor, which has no status yet', heldBy('new'), 'pass'],
  ['was adopted by another team', { labels: { [Label.team]: 'b' } }, 'pass'],
  ['was made by hand under the same name', { uid: 'n2' }, 'pass'],
])("a deleted team's namespace that %s", (_, metadata, verdict) => {
  const question = { target, uid: 'old', earlier: [{ kind: 'Namespace', name: 'ns', uid: 'n1' }] };
  const namespace = core('Namespace', 'ns', { uid: 'n1', ...metadata });
  expect(namespaceFate(namespace, question, undefined, team('a', {}, { uid: 'new' })).verdict).toBe(verdict);
});

test.each([
  [{ state: 'present', value: 'version two\n' }, 'pass'],
  [{ state: 'present', value: 'version one\n' }, 'fail'],
  [{ state: 'unknown', error: new ApiError(500, { message: 'two' }) }, 'fail'],
  [{ state: 'unknown', error: new ApiError(503, { code: 503, message: 'error trying to reach' }) }, 'unknown'],
  [{ state: 'unknown', error: new TransportError('no answer') }, 'unknown'],
] as const)('the answer %j is %s', (answer, verdict) => {
  expect(checkAnswer('response', answer, 'two').verdict).toBe(verdict);
});

test('only a replacement fails --since, and a status is no change', () => {
  const seen = (name: string, uid: string, body = {}) => remember(core('Pod', name, { uid }, body));
  const before = [seen('same', '1'), seen('edited', '2'), seen('gone', '3')];
  const changes = compare(before, [
    seen('same', '1', { status: {} }),
    seen('edited', '2', { spec: {} }),
    seen('new', '4'),
  ]);
  expect(changes).toEqual({ replaced: [], changed: ['Pod edited'], added: ['Pod new'], removed: ['Pod gone'] });
  expect([true, false].map((whole) => sinceCheck(changes, whole).verdict)).toEqual(['pass', 'unknown']);
  expect(sinceCheck(compare(before, [seen('same', '9')]), false).verdict).toBe('fail');
});

const objects = [{ ...target, uid: 'u' }];
test.each(['utf8', 'utf16le'] as const)('an earlier result is read in %s with a byte order mark', (encoding) => {
  expect(parseEarlier(Buffer.from(`\ufeff${JSON.stringify({ target, objects })}`, encoding), 'f', target)).toEqual(
    objects,
  );
});

test.each([
  ['', 'is not JSON'],
  ['null', 'is not a result'],
  [JSON.stringify({ target, objects: [null] }), 'is not a result'],
  [JSON.stringify({ target: { ...target, name: 'b' }, objects }), 'is about TeamSpace b'],
  [JSON.stringify({ target, objects: [] }), 'did not see the TeamSpace'],
])('the earlier result %j is refused', (text, message) => {
  expect(() => parseEarlier(Buffer.from(text), 'f', target)).toThrow(message);
});
