import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { readFiles } from '../../../src/input/files.js';
import { scratchDirectory } from '../../support/command.js';
import { core, team } from '../../support/objects.js';
import { HEAD, objects, refusal, teamText } from '../../support/input.js';

const CLEAN = teamText('a', '  pods: 4\n  namespaceMetadata:\n    annotations:\n      note: |\n        é\n        b\n');
const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['a BOM', `\ufeff${CLEAN}`],
  ['a BOM after a join', `# first\n---\n\ufeff${CLEAN}`],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ["PowerShell's UTF-16", utf16(`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`)],
  ['big-endian UTF-16', utf16(`\ufeff${CLEAN}`).swap16()],
])('a file with %s reads as the clean one', (_, bytes) => expect(objects(bytes)).toEqual(objects(CLEAN)));

test('Lists are opened, other kinds are passed over, and objects come out as they would be stored', () => {
  const exported = { ...team('a', { memory: null }, { uid: 'u', managedFields: [{ manager: 'm' }] }), status: {} };
  const typedList = { ...team('x'), kind: 'TeamSpaceList', items: [{ metadata: { name: 'b' }, spec: { pods: 4 } }] };
  const items = [
    exported,
    core('Secret', 's'),
    { ...team('c'), kind: 'WebApp', apiVersion: 'example.com/v1' },
    typedList,
  ];
  expect(objects(JSON.stringify({ apiVersion: 'v1', kind: 'List', items }))).toEqual([
    team('a', { cpu: '1' }),
    team('b', { cpu: '1' }),
  ]);
});

test.each([
  [teamText('a', '  pods: 4\n  cpu: 2\n'), 'in.yaml:7: TeamSpace a: spec.cpu: needs quotes: write "2"'],
  [teamText('a', '  pods: 4\n  className: no\n'), 'spec.className: needs quotes: write "no"'],
  [teamText('0755'), 'in.yaml:4: TeamSpace: metadata.name: needs quotes: write "0755"'],
  [teamText('a', '  pod: 4\n'), 'in.yaml:6: TeamSpace a: spec.pod: is not a known field. Did you mean "pods"?'],
  [teamText('a', '  pods: 4\ncpu: "2"\n'), 'in.yaml:7: TeamSpace a: cpu: is not a known field. Did you mean spec.cpu?'],
  [teamText('a', '  pods: 4\n  colour: red\n'), 'The fields here are pods, cpu'],
  [teamText('a', '  pods: 4\n  cpu: “2”\n'), 'curly quotes'],
  [teamText('a', '  pods: 4\n  pods: 5\n'), 'in.yaml:7: spec.pods: is also on line 6'],
  [`${teamText('a')}apiVersion: v1\nkind: Secret\n`, 'put --- between two objects'],
  [`${teamText('a')}---\n${teamText('a')}`, 'in.yaml:11: TeamSpace a: metadata.name: is also at in.yaml:4'],
  [`${HEAD}metadata: {name: a, lables: {}}\nspec: {pods: 1}`, 'Did you mean "labels"?'],
  [teamText('a').replace('apiVersion', 'apiversion'), 'Did you mean "apiVersion"?'],
  [teamText('a').replace('labhub', 'labhbu'), 'in.yaml:1: apiVersion: must be platform.labhub.io/v1beta1'],
  [teamText('a').replace('TeamSpace', 'TeamSpaces'), 'in.yaml:2: kind: is not a known kind. Did you mean "TeamSpace"?'],
  [JSON.stringify([team('a')]), 'is a bare list'],
  ['# nothing', 'has no TeamSpace'],
  [utf16(CLEAN), 'in.yaml:1: has the control character U+0000. Remove it, and save the file as UTF-8 text'],
  [Buffer.from(CLEAN, 'latin1'), 'in.yaml:10: has bytes that are neither UTF-8 nor UTF-16'],
])('a mistake is named with its place and its fix (%#)', (text, message) => expect(refusal(text)).toContain(message));

test('all errors come at once, in order', () => {
  const text = [teamText('a', '  pods: 0\n  cpu: 2\n'), 'a: b: c\n', teamText('B')].join('---\n');
  expect(refusal(text).match(/^in.yaml:\d+/gm)).toEqual(['in.yaml:6', 'in.yaml:7', 'in.yaml:9', 'in.yaml:14']);
});

const folder = scratchDirectory();
afterAll(() => rmSync(folder, { recursive: true }));

test('a folder gives its manifests in order, and its subfolders only when asked', async () => {
  mkdirSync(join(folder, 'sub'));
  for (const name of ['b.yml', 'a.JSON', 'README.md', '._b.yml', 'sub/c.yaml']) writeFileSync(join(folder, name), '');
  symlinkSync(folder, join(folder, 'sub/loop'));
  const names = ({ sources }) => sources.map(({ file }) => relative(folder, file));
  const flat = await readFiles([folder, join(folder, 'gone.yaml')]);
  expect(names(flat)).toEqual(['a.JSON', 'b.yml']);
  expect(flat).toMatchObject({
    skippedFolders: [join(folder, 'sub')],
    errors: [{ message: expect.stringContaining('does not exist') }],
  });
  expect(names(await readFiles([folder], true))).toEqual(['a.JSON', 'b.yml', 'sub/c.yaml']);
});

test('input over the size limit is refused', async () => {
  const path = join(folder, 'large');
  writeFileSync(path, '');
  truncateSync(path, 17 * 2 ** 20);
  await expect(readFiles([path, path])).rejects.toThrow('over 32 MiB');
});
