import { expect, test } from '@jest/globals';
import { FLAG_PAGES, withFlags } from '../../../scripts/flag-reference.js';
import { readPage } from '../../support/pages.js';

const pages = FLAG_PAGES.map(readPage);
const edited = (from: string, to: string) => pages.map((page) => page.replace(from, to));

test('the docs list the flags that the commands have', async () => expect(await withFlags(pages)).toEqual(pages));

test('a list that was edited by hand is written again', async () => {
  const stale = edited('- `--no-watch`', '- `--never-watch`');
  expect(stale).not.toEqual(pages);
  expect(await withFlags(stale)).toEqual(pages);
});

test.each([
  ['a command with no list', '', /Add a block of flags .* for: archive show\./],
  ['a list of no command', '<!-- flags: archive print -->', /"archive print", which is no command/],
])('%s is an error', (_, marker, message) =>
  expect(async () => withFlags(edited('<!-- flags: archive show -->', marker))).rejects.toThrow(message),
);
