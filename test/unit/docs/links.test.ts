import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { anchorsOf, linksOf, PAGES, readPage } from '../../support/pages.js';

function relativeLinks(page: string) {
  return linksOf(readPage(page))
    .filter((link) => !/^[a-z]+:/.test(link))
    .map((link) => {
      const [path, anchor] = link.split('#').map(decodeURIComponent);
      return { link, anchor, target: path ? join(dirname(page), path) : page };
    });
}

test.each(PAGES)('every relative link and anchor in %s resolves', (page) => {
  const broken = relativeLinks(page).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(readPage(target)).includes(anchor)),
  );
  expect(broken.map(({ link }) => link)).toEqual([]);
});

test('the index links to every page', () => {
  const listed = ['README.md', 'docs/README.md', ...relativeLinks('docs/README.md').map(({ target }) => target)];
  expect(PAGES.filter((page) => !listed.includes(page))).toEqual([]);
});

test('links and headings are read as GitHub reads them, and not from code', () => {
  const markdown = [
    '# 1. A team’s `--roles`, and [more](a.md#b "title")',
    '## Twice',
    '  ```sh\n  # a comment [not](a-link.md)\n  ```',
    '## Twice',
    '`list[0](x)`, [`code`\nand text](../c.md) and ![image](d.png)',
    '[name]: e.md',
  ].join('\n\n');
  expect(linksOf(markdown)).toEqual(['a.md#b', '../c.md', 'd.png', 'e.md']);
  expect(anchorsOf(markdown)).toEqual(['1-a-teams---roles-and-more', 'twice', 'twice-1']);
});
