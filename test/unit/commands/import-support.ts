import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { TEAMSPACE } from '../../../src/api/teamspace.js';
import { validatorFor } from '../../../src/api/validate.js';
import { describeNamespace } from '../../../src/commands/import/describe.js';
import { core } from '../../support/objects.js';

const validate = validatorFor(TEAMSPACE, DEFAULT_OPTIONS);

export const namespace = (name: string, metadata?: object) => core('Namespace', name, { uid: name, ...metadata });

/** The namespace with these objects in it, as a TeamSpace of the same name. */
export function described(namespace, objects, options = DEFAULT_OPTIONS) {
  const { name } = namespace.metadata;
  const placed = objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace: name } }));
  return describeNamespace(name, { namespace, objects: placed }, options, validate);
}
