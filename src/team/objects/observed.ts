/** What was read of the objects and copies that a team declares or has had. */
import { COPIES_NAME, Label } from '../../api/names.js';
import type { InventoryEntry } from '../../api/objects.js';
import type { TeamSpace } from '../../api/teamspace.js';
import type { ChildKind } from '../../apply/drift.js';
import { ROLE_BINDING, SECRET } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject, Stored } from '../../kube/objects.js';
import { ifPresent, type Read } from '../../kube/read.js';
import type { ObservedNamespace } from '../namespace/ownership.js';
import type { ObjectKinds } from './kinds.js';
import { originOfObject } from './marks.js';

export interface ObservedObject {
  /** Its type and name. */
  ref: KubeObject;
  kind: ChildKind;
  entry?: InventoryEntry;
  live: Read<Stored>;
  /** For a copy. It holds only what is copied. */
  source?: Read<Stored>;
}

export interface ObservedObjects {
  /** By `objectId`. One whose kind the worker cannot read is missing. */
  objects: Map<string, ObservedObject>;
  /** The team that holds the namespace of the sources, or held it and may still have access. */
  sharedHolder?: string;
  /** The copies of Secrets that the inventory lacks. Unset unless they were looked for. */
  unlistedCopies?: Read<KubeObject[]>;
}

/** All that their plan depends on. */
export interface ObjectInputs {
  team: TeamSpace;
  objectKinds: ObjectKinds;
  inventoryObjects: ObservedObjects;
  /** The namespace that the team asks for. Unset if the spec is too broken to name one that a team may have. */
  target?: Read<ObservedNamespace>;
}

export const COPIES_BINDING = { ...ROLE_BINDING, metadata: { name: COPIES_NAME } };

export function refOf({ apiVersion, kind, name }: InventoryEntry): KubeObject {
  return { apiVersion, kind, metadata: { name } };
}

/** Whether the worker wrote it, for this team or one that had the namespace before. The label may be gone, and so may the status. */
export function written({ live, entry }: ObservedObject): Stored | undefined {
  const object = ifPresent(live);
  const marked = object && originOfObject(object) && object.metadata.labels?.[Label.team] !== undefined;
  return marked || (object && entry?.uid === object.metadata.uid) ? object : undefined;
}

export function isSecret(ref: KubeObject): boolean {
  return isKind(ref, SECRET);
}
