/* eslint-disable @typescript-eslint/explicit-function-return-type -- the schema is the type, so it is inferred */
import type { Static } from '@sinclair/typebox';
import { CORES_RULE } from './amount-rules.js';
import { commonStatus } from './conditions.js';
import { AGE_COLUMNS, type CustomResource, define, READY_COLUMNS } from './definition.js';
import { atomic, flag, integer, list, map, object, oneOf, required, text, unchecked } from './fields.js';
import { dateTime, namespaceName, objectName } from './formats.js';
import { type InstallOptions, MOST_PODS } from './installation.js';
import {
  ARCHIVE_NAMESPACE,
  LONGEST_TEAM_NAME,
  NAMESPACE_PREFIX,
  OTHER_USES,
  PREFERRED_API_VERSION,
  SYSTEM_NAMESPACE,
} from './names.js';
import { inventory, objects } from './objects.js';
import { QUANTITY_PATTERN } from './quantity.js';
import { rules } from './rules.js';
import { ADMISSION_ONLY, matching, type Rule } from './schema.js';
import { deletionGrace, elasticFields, parentFields, sharedFields } from './spec-fields.js';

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

const spec = (options: InstallOptions) =>
  object(
    'What the team gets.',
    {
      pods: required(integer('How many pods the team may run.', { minimum: 1, maximum: options.maxPods })),
      cpu: text(
        `The quota's requests.cpu. "${UNLIMITED}" leaves that key out.`,
        { maxLength: 32, default: DEFAULT_CPU },
        matching(`${QUANTITY_PATTERN}|^${UNLIMITED}$`, `must be a quantity such as "2" or "500m", or "${UNLIMITED}"`),
        CORES_RULE,
      ),
      namespace: namespaceName(
        'A namespace to adopt in place of team-<name>. It cannot be changed, added or removed later.',
        {
          rule: `!(self in ${JSON.stringify(reservedNamespaces(options.namespace))}) && !self.startsWith('kube-')`,
          message: "default, kube-* and the worker's own namespaces cannot be adopted: name another one",
        },
        ...Object.entries(OTHER_USES).map(([name, use]): Rule => ({
          rule: `self != '${name}'`,
          message: `${name} ${use}, and cannot be adopted: name another one`,
          [ADMISSION_ONLY]: true,
        })),
      ),
      createNamespace: flag('Lets the worker create the namespace that namespace names, when it is missing.'),
      deletionPolicy: oneOf(
        "What deleting the TeamSpace does to the namespace. Unset: the class's or the parent's, or Delete if this TeamSpace created it and names no namespace, else Retain.",
        DELETION_POLICIES,
      ),
      suspend: flag('Stops repair and expiry. Deletion, deletionPolicy and the removal of members still work.'),
      deletionGrace,
      expiresAt: dateTime(
        'When the worker deletes this TeamSpace. A time that has passed when the worker first sees it only stalls it.',
      ),
      className: objectName(
        "The TeamSpaceClass that gives defaults and ceilings. Unset: the parent's, if any.",
        'a TeamSpaceClass, such as "standard"',
      ),
      parent: objectName(
        'The TeamSpace whose settings are defaults for this one, and whose budget it shares.',
        'a TeamSpace, such as "payments"',
      ),
      inheritMembers: flag("Whether the parent's members are members here too. Unset: true."),
      ...sharedFields(options.roles),
      ...elasticFields(options),
      ...parentFields(options),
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

const { members, ...otherFields } = sharedFields([]);
const amounts = (description: string) => map(description, text('A quantity.'));

const applied = object('The settings last applied, with the class merged in. A stalled team is repaired from them.', {
  pods: required(integer("The quota's pods.")),
  cpu: required(text("The quota's requests.cpu.")),
  className: text('The class that was merged in.'),
  members: unchecked(members, "The team's own members."),
  classMembers: unchecked(members, 'The members that the class gave.'),
  parentMembers: unchecked(members, 'The members that the parent gave.'),
  classObjects: unchecked(objects, 'The objects that the class gave.'),
  parentObjects: unchecked(objects, 'The objects that the parent gave.'),
  classRules: unchecked(rules, 'The rules that the class gave.'),
  parentRules: unchecked(rules, 'The rules that the parent gave.'),
  parent: text('The parent that was merged in.'),
  parentNamespace: text("The parent's namespace, if it is not team-<parent>."),
  ...otherFields,
  ...elasticFields({ maxPods: MOST_PODS }),
});

const levels = (description: string) =>
  list(
    description,
    object('One of them.', { used: required(amounts('What was in use.')), until: required(text('When that ended.')) }),
  );

const waitingPods = object('Pods of one size.', {
  count: required(integer('How many.')),
  each: required(amounts('What one needs.')),
});

const loanRequest = object('What it asks to borrow.', {
  used: required(amounts('What is in use, on each key that it may borrow.')),
  limits: required(amounts('The quota that it has there.')),
  waiting: list('The pods that have no room.', waitingPods),
  hard: required(amounts('The quota that it would like, with headroom.')),
});

const loan = object('What it has borrowed, and what tells when that is idle.', {
  hard: required(amounts('The quota, on the keys that the loan raises.')),
  used: required(amounts('What is in use there.')),
  since: required(text('When that was noted.')),
  earlier: levels('Higher use in the last 2 minutes.'),
});

const share = object("The team's part of a budget. The parent allocates from it.", {
  parent: required(text('Whose budget it is.')),
  serial: required(integer('Counts the changes of what is requested, and the offers that were answered.')),
  requested: amounts('What the team asks for.'),
  hard: amounts('What it may have without asking.'),
  inUse: amounts('Use above a quota that was lowered, which is charged until it has ended.'),
  loweredAt: text('When that quota was lowered.'),
  loanRequest,
});

const allocation = object('What one namespace is charged.', {
  charged: amounts('The larger of its quota and its use.'),
  request: text("The request that was decided on: the TeamSpace's UID and the serial."),
  granted: flag('Whether that request fits.'),
  offered: amounts('A quota that it may take as a loan. It is charged until the team has answered.'),
  borrowed: amounts('What it has on loan.'),
});

const budget = object('The budget of a team that has one.', {
  hard: amounts('The budget.'),
  allocated: amounts('What its namespaces are charged together.'),
  used: amounts('What is in use in them. Written at most once in 10 s.'),
  lent: amounts('The part of allocated that is on loan.'),
  contended: list('The keys that someone waits for. Idle loans of those return sooner.', text('A quota key.')),
  // Atomic, or managedFields would list every namespace again.
  namespaces: atomic(map('By namespace.', allocation)),
});

export const classProtection = object(
  "What the team's classes and parents have given. Only the team's own fields weaken it.",
  {
    deletionPolicy: oneOf('The strongest policy.', DELETION_POLICIES),
    deletionGrace: text('The longest grace.'),
  },
);

const bindingNames = (description: string) => list(description, text('The name.'));
const heldAtStart = (description: string) => list(description, text('The subject, the RoleBinding and its role.'));

const removal = object('One of them.', {
  subject: required(text('A User or a Group, as Kind:NAME. A ServiceAccount goes by its user name.')),
  wasAdmin: flag('Whether it was admin.'),
  waitsUntil: text('Set while the cause is a missing class or parent, which may be about to come back.'),
  heldAtStart: heldAtStart('After a grant: what it had before, and keeps.'),
  changedAt: text('When it last lost something. Unset once a later look has found no more.'),
  takenFrom: bindingNames('The RoleBindings that it was taken out of.'),
  stillHeldBy: bindingNames('Those of them that have it again.'),
});

const grant = object('One of them.', {
  name: required(text("The TeamSpaceGrant's name.")),
  uid: required(text('Its UID.')),
  reason: required(text('Why it was made.')),
  grantedBy: text('Who made it.'),
  quota: amounts('What it raises.'),
  members: unchecked(members, 'Whom it gives a role.'),
  expiresAt: required(text('When it is to end.')),
  startedAt: text('When it was applied.'),
  endedAt: text('When it was taken back.'),
  heldAtStart: heldAtStart('What other RoleBindings gave its members before it started. That stays at its end.'),
  stillHeldBy: bindingNames('RoleBindings that the worker did not make, and that still hold one of its members.'),
});

const status = object('What the worker has seen and done. It is absent until the worker has seen the object.', {
  ...commonStatus,
  namespace: text("The team's namespace."),
  namespaceUID: text('The UID of that namespace.'),
  namespaceOrigin: oneOf('How this TeamSpace came by the namespace.', ['Created', 'Adopted']),
  deletionPolicy: oneOf('The deletion policy in force.', DELETION_POLICIES),
  deletionGrace: text('The grace in force.'),
  classProtection,
  volumesSeen: flag(`Whether the namespace has held a PersistentVolumeClaim, which gives a grace of ${VOLUME_GRACE}.`),
  grants: list('The grants in force, and the last ten that ended.', grant),
  expiresAt: text('The expiry that the worker saw while it lay ahead, and so will act on.'),
  expiryExtendedTo: text('Set if the worker found that expiry overdue: when it deletes the TeamSpace instead.'),
  hard: amounts('The quota in force.'),
  used: amounts('What is in use, as Kubernetes counts it. Written at most once in 10 s.'),
  usage: object('Use against quota, for kubectl get.', {
    pods: required(text('Pods, as used/hard.')),
    cpu: required(text('CPU requests, as used/hard.')),
  }),
  peak: amounts('The highest use in the 30 days before use last changed.'),
  earlierUse: levels('Higher use than now, in those days.'),
  recordedSince: text('Since when use has been recorded.'),
  idleSince: text('Since when there has been no pod.'),
  borrowed: amounts('How much of the quota is on loan from the budget.'),
  loan,
  sleep: object('Set for a team that has a schedule.', {
    asleep: required(flag('Whether it is asleep.')),
    since: required(text('Since when.')),
    until: text('When that changes, if it ever does.'),
  }),
  budget,
  share,
  applied: unchecked(applied),
  inventory,
  withheldMembers: unchecked(
    members,
    'Those whose class or parent is missing. If it comes back, so do they, even to a stalled team.',
  ),
  removals: list(
    "Former members that are being taken out of the namespace's other RoleBindings, and the last ten that were.",
    removal,
  ),
});

export type TeamSpaceSpec = Static<ReturnType<typeof spec>>;
export type ClassProtection = Static<typeof classProtection>;
export type Removal = Static<typeof removal>;
export type GrantEntry = Static<typeof grant>;
export type UseLevel = Static<ReturnType<typeof levels>>[number];
export type WaitingPods = Static<typeof waitingPods>;
export type LoanRequest = Static<typeof loanRequest>;
export type Loan = Static<typeof loan>;
export type Share = Static<typeof share>;
export type Allocation = Static<typeof allocation>;
export type BudgetStatus = Static<typeof budget>;
export type TeamSpaceStatus = Static<typeof status>;
export type TeamSpace = CustomResource<TeamSpaceSpec, TeamSpaceStatus>;

export const TEAMSPACE = define<TeamSpace>({
  kind: 'TeamSpace',
  plural: 'teamspaces',
  scope: 'Cluster',
  columns: [
    { name: 'Namespace', type: 'string', jsonPath: '.status.namespace' },
    ...READY_COLUMNS,
    { name: 'Pods', type: 'string', jsonPath: '.status.usage.pods' },
    { name: 'CPU', type: 'string', jsonPath: '.status.usage.cpu' },
    { name: 'Asleep', type: 'boolean', jsonPath: '.status.sleep.asleep', priority: 1 },
    { name: 'Parent', type: 'string', jsonPath: '.spec.parent', priority: 1 },
    { name: 'Class', type: 'string', jsonPath: '.spec.className', priority: 1 },
    { name: 'Policy', type: 'string', jsonPath: '.status.deletionPolicy', priority: 1 },
    ...AGE_COLUMNS,
  ],
  description: 'A namespace with a quota for one team, kept as declared.',
  name: { maxLength: LONGEST_TEAM_NAME },
  spec,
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
});

export function teamSpace(name: string, spec: TeamSpaceSpec): TeamSpace {
  return { apiVersion: PREFERRED_API_VERSION, kind: TEAMSPACE.kind, metadata: { name }, spec };
}
