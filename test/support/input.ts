import { DEFAULT_OPTIONS } from '../../src/api/installation.js';
import { parseSources } from '../../src/input/documents.js';
import { accept, load } from '../../src/input/input.js';

export const HEAD = 'apiVersion: platform.labhub.io/v1alpha1\nkind: TeamSpace\n';
export const teamText = (name: string, spec = '  pods: 4\n') => `${HEAD}metadata:\n  name: ${name}\nspec:\n${spec}`;

const sources = (text: string | Buffer) => [{ file: 'in.yaml', bytes: Buffer.from(text) }];

export const parsed = (text: string) => parseSources(sources(text));
const manifests = (text: string | Buffer) =>
  accept(load({ sources: sources(text), errors: [], skippedFolders: [] }), DEFAULT_OPTIONS);
export const objects = (text: string | Buffer) => manifests(text).map(({ object }) => object);

/** The message of the refusal, or `undefined` if the input is accepted. */
export function refusal(text: string | Buffer): string | undefined {
  try {
    manifests(text);
  } catch (error) {
    if (error.exitCode !== 2) throw error;
    return error.message;
  }
}
