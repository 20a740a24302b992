/** A manifest that is not found is not applied, and nothing else would tell. */
import { expect, test } from '@jest/globals';
import { manifestsOf } from '../../support/page-manifests.js';
import { blocksOf } from '../../support/pages.js';

const fence = (language: string, text: string) => `\`\`\`${language}\n${text}\n\`\`\`\n`;
const named = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }`;
const namesIn = (markdown: string) =>
  blocksOf(markdown)
    .flatMap(manifestsOf)
    .map(({ object }) => object.metadata.name);

test.each([
  ['a block with two documents', fence('yaml', `${named('a')}\n---\n${named('b')}`), ['a', 'b']],
  ['a fragment', fence('yaml', 'spec: { pods: 1 }'), []],
  ['output', fence('text', named('a')), []],
  [
    'a heredoc in a list',
    fence('sh', `cat <<EOF | kubectl apply -f -\n${named('a')}\nEOF`).replace(/^/gm, '   '),
    ['a'],
  ],
  ['a heredoc that the shell expands', fence('sh', `cat <<END\n${named('$(echo a)')}\nEND`), ['a']],
  ['a quoted heredoc', fence('sh', `cat <<'EOF'\n${named('$(PARENT)')}\nEOF`), ['$(PARENT)']],
  ['a script in a heredoc', fence('sh', 'cat <<EOF\nimport { a } from: [\nEOF'), []],
  ['an example', fence('sh', 'kubectl apply -f examples/minimal.yaml'), ['search']],
])('in %s', (_, markdown, names) => expect(namesIn(markdown)).toEqual(names));

test.each([
  [fence('yaml', 'spec: { pods'), /^line 1: /],
  [fence('sh', `cat <<EOF\n${named('$(PARENT)')}\nEOF`), /PARENT: command not found/],
])('a block that cannot be read is an error', (markdown, message) => expect(() => namesIn(markdown)).toThrow(message));

test('an expectation holds for the next block only', () => {
  const markdown = `<!-- expect: refused -->\n\n${fence('sh', 'false')}\n${fence('sh', 'true')}`;
  expect(blocksOf(markdown).map(({ expected }) => expected)).toEqual(['refused', undefined]);
});
