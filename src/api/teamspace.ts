/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import type { KubeObject } from '../kube/objects.js';
import { CORES_RULE } from './amount-rules.js';
import { conditions, observedGeneration } from './conditions.js';
import { AGE_COLUMNS, type Definition, READY_COLUMNS, rootSchema } from './definition.js';
import type { SchemaOptions } from './installation.js';
import {
  API_VERSION,
  ARCHIVE_NAMESPACE,
  LONGEST_TEAM_NAME,
  NAMESPACE_PREFIX,
  SHARED_NAMESPACE,
  SYSTEM_NAMESPACE,
} from './names.js';
import { inventory, objects } from './objects.js';
import { QUANTITY_PATTERN } from './quantity.js';
import {
  ADMISSION_ONLY,
  atomic,
  dateTime,
  DNS_LABEL,
  flag,
  integer,
  list,
  map,
  matching,
  namespaceName,
  object,
  objectName,
  oneOf,
  optional,
  text,
  unchecked,
} from './schema.js';
import { deletionGrace, parentSettings, sharedSettings } from './settings.js';

export const DELETION_POLICIES = ['Delete', 'Retain', 'Forbid'] as const;
export type DeletionPolicy = (typeof DELETION_POLICIES)[number];
/** For a namespace that holds a volume, unless something is declared. */
export const VOLUME_GRACE = '24h';
export const DEFAULT_CPU = '1';
export const UNLIMITED = 'unlimited';

/**
 * The namespaces that no team may have, besides `kube-*`. It may name one twice: the Helm chart fills in the worker's,
 * and so needs one form for every value.
 */
export function reservedNamespaces(workerNamespace: string): string[] {
  return ['default', SYSTEM_NAMESPACE, ARCHIVE_NAMESPACE, workerNamespace];
}

const spec = (options: SchemaOptions) =>
  object(
    'What the team gets.',
    {
      pods: integer('How many pods the team may run.', { minimum: 1, maximum: options.maxPods }),
      cpu: optional(
        text(
          `The quota's requests.cpu. "${UNLIMITED}" leaves that key out.`,
          { maxLength: 32, default: DEFAULT_CPU },
          matching(`${QUANTITY_PATTERN}|^${UNLIMITED}$`, `must be a quantity such as "2" or "500m", or "${UNLIMITED}"`),
          CORES_RULE,
        ),
      ),
      namespace: optional(
        namespaceName(
          'A namespace to adopt in place of team-<name>. It cannot be changed, added or removed later.',
          {
            rule: `!(self in ${JSON.stringify(reservedNamespaces(options.namespace))}) && !self.startsWith('kube-')`,
            message: "default, kube-* and the worker's own namespaces cannot be adopted: name another one",
          },
          {
            rule: `self != '${SHARED_NAMESPACE}'`,
            message: `${SHARED_NAMESPACE} holds the sources of copies, and cannot be adopted: name another one`,
            [ADMISSION_ONLY]: true,
          },
        ),
      ),
      createNamespace: optional(flag('Lets the worker create the namespace that namespace names, when it is missing.')),
      deletionPolicy: optional(
        oneOf(
          "What deleting the TeamSpace does to the namespace. Unset: the class's or the parent's, or Delete if this TeamSpace created it and names no namespace, else Retain.",
          DELETION_POLICIES,
        ),
      ),
      suspend: optional(
        flag('Stops repair and expiry. Deletion, deletionPolicy and the removal of members still work.'),
      ),
      deletionGrace: optional(deletionGrace),
      expiresAt: optional(
        dateTime(
          'When the worker deletes this TeamSpace. A time that has passed when the worker first sees it only stalls it.',
        ),
      ),
      className: optional(
        objectName(
          "The TeamSpaceClass that gives defaults and ceilings. Unset: the parent's, if any.",
          'a TeamSpaceClass, such as "standard"',
        ),
      ),
      parent: optional(
        objectName(
          'The TeamSpace whose settings are defaults for this one, and whose budget it shares.',
          'a TeamSpace, such as "payments"',
        ),
      ),
      inheritMembers: optional(flag("Whether the parent's members are members here too. Unset: true.")),
      ...sharedSettings(options.roles),
      ...parentSettings(options),
    },
    {
      rule: "!has(self.expiresAt) || !has(self.deletionPolicy) || self.deletionPolicy != 'Forbid'",
      message: 'expiresAt deletes the TeamSpace, and deletionPolicy Forbid refuses that: remove one of them',
      fieldPath: '.expiresAt',
    },
    {
      rule: 'has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__ == oldSelf.__namespace__ : !has(oldSelf.__namespace__)',
      message: 'namespace cannot be changed, added or removed. Delete the TeamSpace under Retain, and create a new one',
    },
  );

const { members, ...otherSettings } = sharedSettings([]);
const amounts = (description: string) => optional(map(description, text('A quantity.'), undefined));

const applied = object('The settings last applied, with the class merged in. A stalled team is repaired from them.', {
  pods: integer("The quota's pods."),
  cpu: text("The quota's requests.cpu."),
  className: optional(text('The class that was merged in.')),
  members: optional(unchecked(members, "The team's own members.")),
  classMembers: optional(unchecked(members, 'The members that the class gave.')),
  parentMembers: optional(unchecked(members, 'The members that the parent gave.')),
  classObjects: optional(unchecked(objects, 'The objects that the class gave.')),
  parentObjects: optional(unchecked(objects, 'The objects that the parent gave.')),
  parent: optional(text('The parent that was merged in.')),
  parentNamespace: optional(text("The parent's namespace, if it is not team-<parent>.")),
  ...otherSettings,
});

const share = object("The team's part of a budget. The parent allocates from it.", {
  parent: text('Whose budget it is.'),
  serial: integer('Counts the changes of what is requested.'),
  requested: amounts('What the team asks for.'),
  hard: amounts('What it may have without asking.'),
  inUse: amounts('Use above a quota that was lowered, which is charged until it has ended.'),
  loweredAt: optional(text('When that quota was lowered.')),
});

const allocation = object('What one namespace is charged.', {
  charged: amounts('The larger of its quota and its use.'),
  request: optional(text("The request that was decided on: the TeamSpace's UID and the serial.")),
  granted: optional(flag('Whether that request fits.')),
});

const budget = object('The budget of a team that has one.', {
  hard: amounts('The budget.'),
  allocated: amounts('What its namespaces are charged together.'),
  used: amounts('What is in use in them. Written at most once in 10 s.'),
  // Atomic, or managedFields would list every namespace again.
  namespaces: optional(atomic(map('By namespace.', allocation, undefined))),
});

export const classProtection = object(
  "What the team's classes and parents have given. Only the team's own fields weaken it.",
  {
    deletionPolicy: optional(oneOf('The strongest policy.', DELETION_POLICIES)),
    deletionGrace: optional(text('The longest grace.')),
  },
);

const bindingNames = (description: string) => optional(list(description, text('The name.'), {}));
const heldAtStart = (description: string) =>
  optional(list(description, text('The subject, the RoleBinding and its role.'), {}));

const removal = object('One of them.', {
  subject: text('A User or a Group, as Kind:NAME. A ServiceAccount goes by its user name.'),
  wasAdmin: optional(flag('Whether it was admin.')),
  waitsUntil: optional(text('Set while the cause is a missing class or parent, which may be about to come back.')),
  heldAtStart: heldAtStart('After a grant: what it had before, and keeps.'),
  changedAt: optional(text('When it last lost something. Unset once a later look has found no more.')),
  takenFrom: bindingNames('The RoleBindings that it was taken out of.'),
  stillHeldBy: bindingNames('Those of them that have it again.'),
});

const grant = object('One of them.', {
  name: text("The TeamSpaceGrant's name."),
  uid: text('Its UID.'),
  reason: text('Why it was made.'),
  quota: amounts('What it raises.'),
  members: optional(unchecked(members, 'Whom it gives a role.')),
  expiresAt: text('When it is to end.'),
  startedAt: optional(text('When it was applied.')),
  endedAt: optional(text('When it was taken back.')),
  heldAtStart: heldAtStart('What other RoleBindings gave its members before it started. That stays at its end.'),
  stillHeldBy: bindingNames('RoleBindings that the worker did not make, and that still hold one of its members.'),
});

const status = object('What the worker has seen and done. It is absent until the worker has seen the object.', {
  observedGeneration: optional(observedGeneration),
  conditions: optional(conditions),
  namespace: optional(text("The team's namespace.")),
  namespaceUID: optional(text('The UID of that namespace.')),
  namespaceOrigin: optional(oneOf('How this TeamSpace came by the namespace.', ['Created', 'Adopted'])),
  deletionPolicy: optional(oneOf('The deletion policy in force.', DELETION_POLICIES)),
  deletionGrace: optional(text('The grace in force.')),
  classProtection: optional(classProtection),
  volumesSeen: optional(
    flag(`Whether the namespace has held a PersistentVolumeClaim, which gives a grace of ${VOLUME_GRACE}.`),
  ),
  grants: optional(list('The grants in force, and the last ten that ended.', grant, {})),
  expiresAt: optional(text('The expiry that the worker saw while it lay ahead, and so will act on.')),
  expiryExtendedTo: optional(
    text('Set if the worker found that expiry overdue: when it deletes the TeamSpace instead.'),
  ),
  hard: amounts('The quota in force.'),
  used: amounts('What is in use, as Kubernetes counts it. Written at most once in 10 s.'),
  usage: optional(
    object('Use against quota, for kubectl get.', {
      pods: text('Pods, as used/hard.'),
      cpu: text('CPU requests, as used/hard.'),
    }),
  ),
  budget: optional(budget),
  share: optional(share),
  applied: optional(unchecked(applied)),
  inventory: optional(inventory),
  withheldMembers: optional(
    unchecked(members, 'Those whose class or parent is missing. If it comes back, so do they, even to a stalled team.'),
  ),
  removals: optional(
    list(
      "Former members that are being taken out of the namespace's other RoleBindings, and the last ten that were.",
      removal,
      {},
    ),
  ),
});

export type TeamSpaceSpec = Static<ReturnType<typeof spec>>;
export type ClassProtection = Static<typeof classProtection>;
export type Removal = Static<typeof removal>;
export type GrantEntry = Static<typeof grant>;
export type Share = Static<typeof share>;
export type Allocation = Static<typeof allocation>;
export type BudgetStatus = Static<typeof budget>;
export type TeamSpaceStatus = Static<typeof status>;

export interface TeamSpace extends KubeObject {
  /** It may be missing or malformed in an object that was stored under a laxer CRD: validate before trusting it. */
  spec?: TeamSpaceSpec;
  status?: TeamSpaceStatus;
}

export const TEAMSPACE: Definition<TeamSpace> = {
  apiVersion: API_VERSION,
  kind: 'TeamSpace',
  plural: 'teamspaces',
  scope: 'Cluster',
  subresources: { status: {} },
  columns: [
    { name: 'Namespace', type: 'string', jsonPath: '.status.namespace' },
    ...READY_COLUMNS,
    { name: 'Pods', type: 'string', jsonPath: '.status.usage.pods' },
    { name: 'CPU', type: 'string', jsonPath: '.status.usage.cpu' },
    { name: 'Parent', type: 'string', jsonPath: '.spec.parent', priority: 1 },
    { name: 'Class', type: 'string', jsonPath: '.spec.className', priority: 1 },
    { name: 'Policy', type: 'string', jsonPath: '.status.deletionPolicy', priority: 1 },
    ...AGE_COLUMNS,
  ],
  schema: (options) =>
    rootSchema(
      {
        description: 'A namespace with a quota for one team, kept as declared.',
        name: {
          pattern: DNS_LABEL,
          maxLength: LONGEST_TEAM_NAME,
          hint: 'starting and ending with a letter or a digit',
        },
        spec: spec(options),
        // Only the worker writes it, and a record of each field's manager would be in every event and list.
        status: atomic(status),
        smallestSpec: '{pods: 10}',
        rules: [
          {
            rule: `!has(self.spec) || !has(self.spec.__namespace__) || !self.spec.__namespace__.startsWith('${NAMESPACE_PREFIX}') || self.spec.__namespace__ == '${NAMESPACE_PREFIX}' + self.metadata.name`,
            message: `a namespace that starts with "${NAMESPACE_PREFIX}" belongs to the TeamSpace of that name: name this one after it`,
            fieldPath: '.spec.namespace',
          },
        ],
      },
      options,
    ),
};
