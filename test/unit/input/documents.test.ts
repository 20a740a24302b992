import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { json, yaml } from '../../../src/cli/output.js';
import { AWKWARD_TEXT, SCALARS } from '../../support/yaml-text.js';
import { parsed, refusal, teamText } from '../../support/input.js';

const values = (text: string) => {
  const { documents, errors } = parsed(text);
  expect(errors).toEqual([]);
  return documents.map(({ value }) => value);
};

test.each(SCALARS)('the scalar %s is %j, and text when quoted', (text, value) => {
  expect(values(`a: ${text}\nb: "${text}"`)).toEqual([{ a: value, b: text }]);
});

test.each([
  ['a: &x {p: 1, q: 1}\nb: {<<: *x, q: 2}', { p: 1, q: 2 }],
  ['a: &x {p: 1, q: 1}\nb: {q: 2, <<: *x}', { p: 1, q: 1 }],
  ['b: {<<: [{p: 1}, {p: 2, q: 2}]}', { p: 1, q: 2 }],
  ['b: {"<<": 1, on: 2, 010: 3}', { '<<': 1, true: 2, 8: 3 }],
  ['%YAML 1.1\n---\nb: {at: 2027-03-01, p: !!binary aGk=, q}', { at: '2027-03-01', p: 'hi', q: null }],
])('keys and merges: %j', (text, b) => expect(values(text)[0].b).toEqual(b));

test('empty documents are left out, and JSON objects may follow one another', () => {
  expect(values('---\n# nothing\n---\na: 1\n...\n---\n')).toEqual([{ a: 1 }]);
  const { documents } = parsed('{"a": "}\\"{"}\n{\n\t"b": 2\n}{"c": 3}');
  expect(documents.map(({ value }) => value)).toEqual([{ a: '}"{' }, { b: 2 }, { c: 3 }]);
  expect(documents[1].locate(['b']).position.line).toBe(3);
  expect(values('{"a": [{}, {}]}\n---\n{"b": {}}\n\n\t{"c": 3}')).toEqual([{ a: [{}, {}] }, { b: {} }, { c: 3 }]);
});

const bomb = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}, *k${i}]`).join('\n');

test.each([
  ['brackets', '['.repeat(200_000), 'levels deep'],
  ['dashes', `${'- '.repeat(200_000)}a`, 'levels deep'],
  ['aliases of aliases', `k0: &k0 a\n${bomb}`, 'aliases expand'],
  ['aliases of long text', `a: &a ${'a'.repeat(640_000)}\nb: [${'*a,'.repeat(200)}]`, 'aliases expand'],
  ['one endless document', `[${','.repeat(5_000_000)}]`, '5,000,000 tokens'],
  ['an alias of itself', 'a: &a [*a]', '*a names no anchor'],
  ['a template', 'a: {{ name }}', 'fill it in first'],
  ['an object that follows YAML with no ---', 'a: {b: 1}\n{"c": 2}', 'in.yaml:2: is not valid YAML or JSON'],
  ['a tab', 'a:\n\tb: 1', 'in.yaml:2: is not valid YAML or JSON'],
])('it refuses %s', (_, text, message) => expect(refusal(text)).toContain(message));

test('what is printed reads back the same', () => {
  const text = fc.oneof(fc.constantFrom(...AWKWARD_TEXT), fc.string(), fc.stringMatching(/^[a0 \n:#.e_-]{0,8}$/));
  const data = fc.dictionary(text, fc.oneof(text, fc.integer(), fc.boolean(), fc.array(fc.dictionary(text, text))));
  const readsBack = (value: object) => {
    expect(values(yaml(value, value))).toEqual([value, value]);
    expect(values(json(value))).toEqual([value]);
  };
  fc.assert(fc.property(data, readsBack), { seed: 1, numRuns: 60 });
});

test('damaged input is accepted or refused, and never crashes the reader', () => {
  const whole = teamText('a', '  pods: 4\n  members:\n  - &m {kind: User, name: a, role: edit}\n  - <<: *m\n');
  const damage = fc.tuple(fc.nat(whole.length), fc.nat(12), fc.stringMatching(/^[ \n:{}[\]&*!?|>"',a1-]{0,3}$/));
  const survives = ([at, cut, text]: [number, number, string]) =>
    void refusal(whole.slice(0, at) + text + whole.slice(at + cut));
  fc.assert(fc.property(damage, survives), { seed: 1, numRuns: 300 });
});
