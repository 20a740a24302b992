import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { parse, parseAllDocuments } from 'yaml';
import { jsonSchema } from '../../../charts/json-schema.js';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { API_VERSION, VERSION, VERSIONS } from '../../../src/api/names.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { CORPUS } from '../../support/corpus.js';
import { grant, team, teamClass, user, webApp } from '../../support/objects.js';

const ajv = new Ajv({ keywords: ['patternErrorMessage'], allowUnionTypes: true });
const validators = Object.fromEntries(
  readdirSync('dist/schemas').map((file) => {
    const schema = JSON.parse(readFileSync(`dist/schemas/${file}`, 'utf8'));
    return [`${schema.properties.apiVersion.const} ${schema.title}`, ajv.compile(schema)];
  }),
);
const validatorOf = ({ apiVersion, kind }) => validators[`${apiVersion} ${kind}`];
function errors(object) {
  const validate = validatorOf(object) ?? validatorOf({ ...object, apiVersion: API_VERSION });
  return validate(object) ? [] : validate.errors;
}

test('the schemas accept every example, and all that the API server accepts', () => {
  const examples = readdirSync('examples').flatMap((file) =>
    parseAllDocuments(readFileSync(`examples/${file}`, 'utf8')).map((document) => [file, document.toJS()]),
  );
  const accepted = CORPUS.filter(({ refusedAt }) => refusedAt === undefined).map(({ title, text }) => [
    title,
    JSON.parse(JSON.stringify(parse(text, { version: '1.1' }))),
  ]);
  const ours = [...examples, ...accepted].filter(([, object]) => validatorOf(object));
  expect(new Set(ours.map(([, { kind }]) => kind)).size).toBe(5);
  // The server drops a null before it counts the keys, which a JSON Schema cannot say.
  expect(ours.filter(([, object]) => errors(object).length > 0).map(([title]) => title)).toEqual([
    '64 quota keys and a null',
  ]);
});

test.each([
  [team('a', { pod: 1 }), '/spec'],
  [team('a', { pods: 51 }), '/spec/pods'],
  [team('a', { pods: '5' }), '/spec/pods'],
  [team('a', { cpu: 'lots' }), '/spec/cpu'],
  [team('a', { members: [user('ann', 'owner')] }), '/spec/members/0/role'],
  [team('a', { deletionGrace: 'a week' }), '/spec/deletionGrace'],
  [team('Bad_Name'), '/metadata/name'],
  [{ ...team('a'), spec: undefined }, ''],
  [{ ...team('a'), apiVersion: 'v1' }, '/apiVersion'],
  [teamClass('a', { defaults: { podSecurity: 'strict' } }), '/spec/defaults/podSecurity'],
  [webApp('a', 'b', { replicas: -1 }), '/spec/replicas'],
  [{ ...grant('a', 'b'), spec: { teamSpace: 'b', reason: 'x', expiresAt: 'tomorrow' } }, '/spec/expiresAt'],
])('the schemas refuse %j', (object, path) => expect(errors(object)).toMatchObject([{ instancePath: path }]));

test("a schema has the installation's limits", () => {
  const validate = ajv.compile(jsonSchema(TEAMSPACE, { ...DEFAULT_OPTIONS, maxPods: 99, roles: ['owner'] }, VERSION));
  expect([99, 100].map((pods) => validate(team('a', { pods, members: [user('ann', 'owner')] })))).toEqual([
    true,
    false,
  ]);
});

test.each(VERSIONS)('there is a schema for %s, which takes no other', (version) => {
  const schema = JSON.parse(readFileSync(`dist/schemas/teamspace_${version}.json`, 'utf8'));
  expect(schema.properties.apiVersion).toEqual({ const: `platform.labhub.io/${version}` });
});
