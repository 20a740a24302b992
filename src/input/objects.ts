/** Finds our objects among the documents: it opens Lists, and tells a mistyped kind from someone else's. */
import type { Definition } from '../api/definition.js';
import { ALL_DEFINITIONS } from '../api/kinds.js';
import { API_VERSIONS, GROUP, PREFERRED_API_VERSION } from '../api/names.js';
import { TEAMSPACE } from '../api/teamspace.js';
import type { Path } from '../api/validate.js';
import { isRecord } from '../util/json.js';
import type { Document, Spot } from './documents.js';
import { type InputError, inputError } from './errors.js';
import { nearest } from './suggest.js';

const KINDS = ALL_DEFINITIONS.map(({ kind }) => kind);

/** An object of one of our kinds, not yet checked. */
export interface Candidate {
  definition: Definition;
  value: Record<string, unknown>;
  locate(this: void, path: Path): Spot;
}

interface Found {
  candidates: Candidate[];
  errors: InputError[];
  /** The kinds of the other objects. */
  otherKinds: Set<string>;
}

export function findObjects(documents: readonly Document[]): Found {
  const found: Found = { candidates: [], errors: [], otherKinds: new Set() };
  for (const document of documents) {
    const before = found.candidates.length;
    visit(document, document.value, [], {}, found);
    // Two objects with no --- between them read as the second alone, which may be of another kind.
    const repeats = document.repeats.filter(({ path }) => found.candidates.length > before || path.length === 1);
    for (const { path, offset, first } of repeats) {
      const next = path.length === 1 ? 'Remove one, or put --- between two objects' : 'Remove one';
      const message = `is also on line ${document.spotOf(first).position.line}. ${next}`;
      found.errors.push(inputError(document.spotOf({ offset }).position, undefined, { path, message }));
    }
  }
  return found;
}

function visit(document: Document, value: unknown, at: Path, inherited: object, found: Found): void {
  const locate = (path: Path): Spot => document.locate([...at, ...path]);
  const complain = (path: Path, message: string): void => {
    const { position, hint } = locate(path);
    found.errors.push(inputError(position, undefined, { path: [...at, ...path], message: message + hint }));
  };
  if (Array.isArray(value))
    return complain([], 'is a bare list. Put --- between the objects, or make them the items of a "kind: List"');
  if (!isRecord(value)) return complain([], 'is not a Kubernetes object. Start it with apiVersion and kind');

  const object: Record<string, unknown> = { ...inherited, ...value };
  const { apiVersion, kind, items } = object;
  // kustomize needs neither field in its own file.
  if (at.length === 0 && !kind && /(^|[\\/])(kustomization\.ya?ml|Kustomization)$/.test(locate([]).position.file))
    return void found.otherKinds.add('Kustomization');
  if (typeof apiVersion !== 'string' || typeof kind !== 'string' || !apiVersion || !kind) {
    for (const [field, example] of Object.entries({ apiVersion: PREFERRED_API_VERSION, kind: TEAMSPACE.kind })) {
      if (typeof object[field] === 'string' && object[field]) continue;
      const typed = Object.keys(object).find((key) => key !== field && nearest(key, [field]));
      if (typed) complain([typed], `is not a known field. Did you mean "${field}"?`);
      else complain([field], `is required. Write it as in "${field}: ${example}"`);
    }
    return;
  }

  if (kind.endsWith('List') && (kind === 'List' || 'items' in object)) {
    if (items !== null && !Array.isArray(items)) return complain(['items'], 'must be a list of objects');
    // The items of a typed list may leave out what the list already says.
    const common = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
    return (items as unknown[] | null)?.forEach((item, i) => visit(document, item, [...at, 'items', i], common, found));
  }

  const definition = ALL_DEFINITIONS.find((candidate) => candidate.kind === kind);
  const [group = ''] = apiVersion.split('/');
  const meant = nearest(kind, KINDS);
  // Another project may have a WebApp too, but not in a group that is nearly ours, or in none.
  if (group !== GROUP && !(meant && (!apiVersion.includes('/') || nearest(group, [GROUP]))))
    return void found.otherKinds.add(meant ? `${kind}.${group}` : kind);
  if (!API_VERSIONS.some((one) => one === apiVersion)) complain(['apiVersion'], `must be ${PREFERRED_API_VERSION}`);
  if (definition) found.candidates.push({ definition, value: object, locate });
  else
    complain(['kind'], meant ? `is not a known kind. Did you mean "${meant}"?` : `must be one of ${KINDS.join(', ')}`);
}
