import { readFileSync, writeFileSync } from 'node:fs';
import { FLAG_PAGES, withFlags } from './flag-reference.js';

const pages = await withFlags(FLAG_PAGES.map((path) => readFileSync(path, 'utf8')));
for (const [index, path] of FLAG_PAGES.entries()) writeFileSync(path, pages[index]!);
