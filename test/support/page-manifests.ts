/** Finds the whole manifests in a block of the manual. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';
import type { Block } from './pages.js';

const HEREDOC = /<<-? *(['"]?)(\w+)\1.*\n([^]*?)^\2$/gm;
const EXAMPLE = /kubectl .*apply -f (examples\/\S+\.yaml)/g;

/** Each has `apiVersion` and `kind`. `text` is the page's own, since kubectl reads some YAML in its own way. */
export function manifestsOf(block: Block) {
  return sourcesOf(block).flatMap((source) =>
    parseAllDocuments(source).flatMap((document) => {
      if (document.errors.length > 0) throw new Error(`line ${block.line}: ${document.errors[0].message}`);
      const object = document.toJS();
      return object?.apiVersion && object.kind
        ? [{ object, text: source.slice(document.range[0], document.range[2]) }]
        : [];
    }),
  );
}

function sourcesOf({ language, text }: Block) {
  if (['yaml', 'yml'].includes(language)) return [text];
  if (!['sh', 'bash', 'shell', 'console'].includes(language)) return [];
  const examples = [...text.matchAll(EXAMPLE)].map(([, path]) => readFileSync(path, 'utf8'));
  const heredocs = [...text.matchAll(HEREDOC)]
    .filter(([, , , body]) => /^apiVersion:/m.test(body))
    .map(([, quote, end, body]) => (quote ? body : expanded(body, end)));
  return [...examples, ...heredocs];
}

/** As the reader's shell would, so that a date is filled in, and a `$(NAMESPACE)` that lacks quoting shows. */
function expanded(body: string, end: string) {
  const script = `exec 2>&1; cat <<${end}\n${body}${end}`;
  const text = execFileSync('bash', ['--norc', '-uc', script], { encoding: 'utf8', env: { PATH: process.env.PATH } });
  if (/^bash: /m.test(text)) throw new Error(`the shell cannot expand this heredoc:\n${text}`);
  return text;
}
