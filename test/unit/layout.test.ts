/** The import order of the source. Imports of types, and dynamic ones, count too. */
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';

/** Each may import only those before it. The files directly in src/team are the pipeline, and come after its features. */
const ORDER = [
  ...['util', 'kube', 'api', 'runtime', 'apply', 'archive', 'input'],
  ...['model', 'namespace', 'quota', 'network', 'rules', 'access', 'objects', 'grants', 'sleep', 'budget'].map(
    (name) => `team/${name}`,
  ),
  ...['team', 'informers', 'controllers', 'installation', 'charts', 'manager', 'simulate', 'devcluster', 'cli'],
  ...['inspect', 'doctor', 'commands', 'main.ts'],
];

const files = ['src', 'charts'].flatMap((root) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => join(root, name)),
);
const importsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])'(\.[^']*)\.js'/g)].map(([, path]) =>
    join(dirname(file), `${path}.ts`),
  );
const imports = files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const rank = (file) => ORDER.findIndex((name) => `${file.replace(/^src\//, '')}/`.startsWith(`${name}/`));

test('every file has its place in the order, and imports nothing after it', () => {
  expect(imports.length).toBeGreaterThan(files.length);
  expect(files.filter((file) => rank(file) < 0)).toEqual([]);
  expect(imports.filter(({ from, to }) => rank(to) > rank(from))).toEqual([]);
});

test.each(['controllers', 'commands'])('none of the %s imports a sibling', (parent) => {
  const folder = (file) => new RegExp(`^src/${parent}/([^/]+)/`).exec(file)?.[1];
  expect(imports.filter(({ from, to }) => folder(from) && folder(to) && folder(from) !== folder(to))).toEqual([]);
});

test('the team and its controllers know grants only through the tables of overlays', () => {
  const isCore = (file) => /^src\/(team|informers|controllers)\//.test(file) && !/\/(grants?|request)\//.test(file);
  const knowing = imports.filter(({ from, to }) => isCore(from) && /\/grants\/|teamspace-grant/.test(to));
  expect([...new Set(knowing.map(({ from }) => from))].sort()).toEqual([
    'src/controllers/kinds.ts',
    'src/informers/overlays.ts',
    'src/team/overlays.ts',
  ]);
});

test('there is no import circle', () => {
  const [circles, cleared] = [[], new Set()];
  const visit = (file, path) => {
    if (path.includes(file)) return circles.push([...path.slice(path.indexOf(file)), file]);
    if (!cleared.has(file)) for (const next of importsOf(file)) visit(next, [...path, file]);
    cleared.add(file);
  };
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});
