/** What the API server answers to a write. */
import { expect } from '@jest/globals';
import { type Kind, pathOf } from '../../src/kube/kinds.js';

/** The status with the refusal, or else with the warnings. */
export async function answerOf(client, request) {
  const warnings: string[] = [];
  return client
    .within({ onWarning: (text) => warnings.push(text) })
    .text(request)
    .then(
      () => ({ status: 201, message: warnings.join() }),
      ({ status, message }) => ({ status, message }),
    );
}

/** To a dry run of creating the object. */
export function admission(client, kind: Kind, body) {
  const path = `${pathOf(kind, { namespace: body.metadata.namespace })}?dryRun=All`;
  return answerOf(client, { method: 'POST', path, body });
}

export const ADMITTED = { status: 201, message: '' };
export const warned = (words: string) => ({ status: 201, message: expect.stringContaining(words) });
export const refused = (words: string) => ({ status: 403, message: expect.stringContaining(words) });
