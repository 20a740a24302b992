/** Observations and objects as the planners get them, built with no cluster. */
import { DEFAULT_OPTIONS } from '../../src/api/installation.js';
import { teamSetup } from '../../src/controllers/teamspace/observe.js';
import { ownershipMetadata, teamObjects } from '../../src/team/desire.js';
import { mergeSpec } from '../../src/team/model/inherit.js';
import { teamInputs } from '../../src/team/model/inputs.js';
import { ownershipOf } from '../../src/team/namespace/ownership.js';
import { protectionOf } from '../../src/team/namespace/protection.js';
import { team } from './objects.js';

export const FINALIZERS = ['platform.labhub.io/cleanup'];
export const present = (value) => ({ state: 'present', value });
export const ABSENT = { state: 'absent' };
export const UNKNOWN = { state: 'unknown', error: new Error('no answer') };
const setup = teamSetup(DEFAULT_OPTIONS);
export const NO_OBJECTS = { objectKinds: setup.objectKinds, inventoryObjects: { objects: new Map() } };

/** The team `a`, its namespace and its children, once this spec has been applied. */
export function settled(spec = {}, classSpec?, parent?) {
  const declared = team('a', { cpu: '1', ...spec }, { uid: 'a-uid', generation: 1, finalizers: FINALIZERS });
  const applied = mergeSpec(declared.spec, classSpec, parent);
  const ownership = ownershipMetadata({ team: declared }, protectionOf({ team: declared, own: declared.spec }));
  const [namespace, ...children] = teamObjects({ team: 'a', namespace: 'team-a', effective: applied, ownership }).map(
    (object) => ({ ...object, metadata: { ...object.metadata, uid: `${object.metadata.name}-uid` } }),
  );
  const deletionPolicy = declared.spec.deletionPolicy ?? 'Delete';
  const status = {
    namespace: 'team-a',
    namespaceUID: 'team-a-uid',
    namespaceOrigin: 'Created',
    deletionPolicy,
    applied,
  };
  return { team: { ...declared, status }, namespace, children };
}

/** A class that is named and not given is missing. `parent` is an object, or a read that found none. */
export function inputsOf(team, teamClass?, parent?) {
  const read = parent && (parent.state ? parent : present(inputsOf(parent)));
  const className = team.spec?.className ?? read?.value?.className;
  return teamInputs(team, { teamClass: teamClass ?? (className && ABSENT), parent: read, className }, setup);
}

/** `namespace` is an object, or a read that found none. */
export function observationOf({ team, namespace, children = [], teamClass = undefined, parent = undefined, ...rest }) {
  const target = namespace.state ? namespace : present({ namespace, ownership: ownershipOf(team, namespace, []) });
  const uninstalling = team.metadata.deletionTimestamp && present(false);
  return {
    ...inputsOf(team, teamClass, parent),
    ...NO_OBJECTS,
    target,
    children,
    others: [],
    uninstalling,
    ...rest,
  };
}

export const withSpec = (object, spec) => ({ ...object, spec: { ...object.spec, ...spec } });
export const withMetadata = (object, metadata) => ({ ...object, metadata: { ...object.metadata, ...metadata } });
export const deleting = (object) => withMetadata(object, { deletionTimestamp: '2026-01-01T00:00:00Z' });

/** `apply ResourceQuota`, for each action. */
export const stepsOf = (actions) =>
  actions.map(({ type, object, subresource }) =>
    [type, object?.kind ?? 'record', subresource].filter(Boolean).join(' '),
  );
