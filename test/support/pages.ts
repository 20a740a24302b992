/** Reads the manual's Markdown: its pages, and their code blocks, links and anchors. */
import { readdirSync, readFileSync } from 'node:fs';

export const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`)
    .sort(),
];

export const readPage = (path: string) => readFileSync(path, 'utf8');

export interface Block {
  language: string;
  text: string;
  line: number;
  /** From `<!-- expect: … -->` just before it: `refused`, or the reason that its objects show. */
  expected?: string;
}

const FENCE = /(?:<!-- expect: (\w+) -->\s*\n)?^( *)(`{3,})(\w*).*\n([^]*?)^ *\3$/gm;

export function blocksOf(markdown: string): Block[] {
  return [...markdown.matchAll(FENCE)].map(({ 1: expected, 2: indent, 4: language, 5: text, index }) => ({
    language,
    // A block in a list is indented with it.
    text: text.replace(new RegExp(`^${indent}`, 'gm'), ''),
    line: markdown.slice(0, index).split('\n').length,
    expected,
  }));
}

/** The targets of inline links, images and link definitions. */
export function linksOf(markdown: string) {
  const prose = markdown.replace(FENCE, '').replace(/`[^`]*`/g, '');
  return [...prose.matchAll(/\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)/gm)].map(
    ([, inline, defined]) => inline ?? defined,
  );
}

/** By GitHub's rules. */
export function anchorsOf(markdown: string) {
  const slugs = [...markdown.replace(FENCE, '').matchAll(/^#{1,6} +(.*)$/gm)].map(([, heading]) =>
    heading
      .replace(/\]\([^)]*\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}
