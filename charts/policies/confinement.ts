/** Confines the worker's own account. RBAC alone cannot: `bind` on `admin` holds in every namespace. */
import type { InstallOptions } from '../../src/api/installation.js';
import { MEMBERSHIP } from '../../src/api/membership.js';
import {
  Annotation,
  ARCHIVE_NAMESPACE,
  bindingName,
  CLAIM_SEPARATOR,
  GROUP,
  Label,
  MEMBERS_NAMESPACE,
  NAMESPACE_PREFIX,
  OTHER_USES,
  PolicyName,
} from '../../src/api/names.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { reservedNamespaces, TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { CONFIG_MAP, CRON_JOB, NAMESPACE, POD, POD_CONTROLLERS, ROLE, ROLE_BINDING } from '../../src/kube/builtin.js';
import { groupOf, type Kind } from '../../src/kube/kinds.js';
import { TEAM_CHILDREN, TEAM_QUOTA, WEBAPP_CHILDREN } from '../../src/team/model/children.js';
import { CLAIMED_FIELDS } from '../../src/team/model/claim.js';
import { SLEEPING_KINDS } from '../../src/team/sleep/overlay.js';
import { workerUser } from '../options.js';
import { ASSIGN } from '../permissions.js';
import {
  all,
  annotation,
  any,
  isMarkedForDeletion,
  label,
  labelled,
  objectKindsOf,
  on,
  onSubresource,
  owners,
  type Policy,
  sameKeys,
  unchanged,
} from './policy.js';

const ADDS_NO_SUBJECT = 'object.?subjects.orValue([]).all(s, s in oldObject.?subjects.orValue([]))';
const HAS_NO_RULE = '!has(object.rules) || object.rules == null || size(object.rules) == 0';
const resourceIs = ({ plural }: Kind): string => `request.resource.resource == '${plural}'`;

export function confinement(options: InstallOptions): Policy[] {
  const when = { 'the-worker': `request.userInfo.username == '${workerUser(options)}'` };
  return [
    ownNamespaces(options),
    ownObjects(options),
    installedRoles(),
    claimedTeams(),
    finishedRequests(),
    sleepingPods(),
    retriedWorkloads(),
  ].map((policy) => ({
    ...policy,
    when,
  }));
}

function ownNamespaces({ namespace }: InstallOptions): Policy {
  return {
    name: PolicyName.workerNamespaces,
    rules: [on(NAMESPACE, ['CREATE', 'UPDATE', 'DELETE'])],
    variables: {
      name: 'object.metadata.name',
      label: label('object', Label.team),
      // The write that lets a namespace go names the team in another label.
      team: `variables.label != '' ? variables.label : ${label('object', Label.retainedFrom)}`,
      namedAfterTeam: `variables.team != '' && variables.name == '${NAMESPACE_PREFIX}' + variables.team`,
      reserved: `variables.name in ${JSON.stringify(reservedNamespaces(namespace))} || variables.name.startsWith('kube-')`,
      // For `createNamespace`.
      isFree: `!variables.reserved && !(variables.name in ${JSON.stringify(Object.keys(OTHER_USES))}) && !variables.name.startsWith('${NAMESPACE_PREFIX}') && ${annotation('object', Annotation.origin)} != ''`,
      marked: any(
        `${label('oldObject', Label.team)} != ''`,
        `${annotation('oldObject', Annotation.origin)} != ''`,
        `size(${owners('oldObject', TEAMSPACE)}) > 0`,
      ),
      consented: `variables.team != '' && ${annotation('oldObject', Annotation.adopt)} == variables.team`,
      // A tool may replace all labels and annotations. A namespace that was let go says so, and takes consent.
      restoresLabel: `variables.namedAfterTeam && ${label('oldObject', Label.retainedFrom)} == ''`,
      mayCreate: `variables.label == '' ? variables.name == '${ARCHIVE_NAMESPACE}' : variables.namedAfterTeam || variables.isFree`,
      mayDelete: all(isMarkedForDeletion('oldObject'), `${annotation('oldObject', Annotation.deleteAfter)} != ''`),
      mayUpdate: '!variables.reserved && (variables.marked || variables.consented || variables.restoresLabel)',
    },
    validations: [
      {
        expression:
          "request.operation == 'CREATE' ? variables.mayCreate : request.operation == 'UPDATE' ? variables.mayUpdate : variables.mayDelete",
        message: `The worker creates only a team's namespace, changes only a namespace that is a team's or is annotated ${Annotation.adopt}=<name>, and deletes only one that it has marked`,
      },
    ],
  };
}

function ownObjects(options: InstallOptions): Policy {
  const { namespace, webapps } = options;
  return {
    name: PolicyName.workerObjects,
    rules: objectKindsOf(options, [...TEAM_CHILDREN, ROLE, ...(webapps ? WEBAPP_CHILDREN : [CONFIG_MAP])]).map((kind) =>
      on(kind, ['CREATE', 'UPDATE', 'DELETE'], kind === TEAM_QUOTA ? ['status'] : []),
    ),
    namespaceSelector: labelled(Label.team, 'DoesNotExist'),
    variables: {
      storesRecord: all(
        resourceIs(CONFIG_MAP),
        `request.operation != 'DELETE' || ${label('oldObject', Label.claim)} != ''`,
        `request.namespace in ${JSON.stringify([ARCHIVE_NAMESPACE, namespace])}`,
      ),
      // A WebApp's children may be in a namespace that was released since, and must still be saved when the CRD goes.
      onlyDetaches: all(
        "request.operation == 'UPDATE'",
        `size(${owners('oldObject', WEBAPP)}) > 0 && size(${owners('object', WEBAPP)}) == 0`,
        ...['spec', 'data', 'subjects', 'rules'].map(unchanged),
      ),
      listsMembers: all(
        `request.namespace == '${MEMBERS_NAMESPACE}' && (object == null ? oldObject : object).metadata.name.startsWith('${NAMESPACE_PREFIX}')`,
        any(resourceIs(ROLE_BINDING), resourceIs(ROLE)),
        `object == null || !has(object.roleRef) || object.roleRef.kind == '${ROLE.kind}'`,
      ),
      // Access has to end in a namespace that lost our label, too.
      onlyRevokes: all(
        any(resourceIs(ROLE_BINDING), resourceIs(ROLE)),
        "request.operation != 'CREATE'",
        any(
          `has(oldObject.roleRef) && oldObject.metadata.name == '${bindingName('')}' + oldObject.roleRef.name`,
          `${annotation('oldObject', Annotation.object)} != ''`,
        ),
        `request.operation == 'DELETE' || (${ADDS_NO_SUBJECT} && (${HAS_NO_RULE}))`,
      ),
    },
    validations: [
      {
        expression:
          'variables.storesRecord || variables.onlyDetaches || variables.onlyRevokes || variables.listsMembers',
        message: "The worker writes only in teams' namespaces",
      },
    ],
  };
}

/**
 * The worker may `bind` every role, so that it can take a removed member out of any binding, and may `escalate` where it
 * lists members. This has no selector, so no label lifts it.
 */
function installedRoles(): Policy {
  const role = `authorizer.group('${groupOf(ROLE)}').resource(object.roleRef.kind.lowerAscii() + 's').name(object.roleRef.name)`;
  const isEntry = `object.roleRef.name == object.metadata.name && object.metadata.name.startsWith('${NAMESPACE_PREFIX}')`;
  return {
    name: PolicyName.workerBindings,
    rules: [ROLE_BINDING, ROLE].map((kind) => on(kind, ['CREATE', 'UPDATE'])),
    variables: {
      inList: `request.namespace == '${MEMBERS_NAMESPACE}'`,
      // The worker's own Role is there too, and `--object-kinds Role` lets it assign any.
      mayAssign: `variables.inList && object.roleRef.kind == '${ROLE.kind}' ? ${isEntry} : ${role}.check('${ASSIGN}').allowed()`,
      mayBind: any(`(oldObject != null && ${ADDS_NO_SUBJECT})`, 'variables.mayAssign'),
      givesNoRight: `${HAS_NO_RULE} || object.rules.all(r, r.apiGroups == ['${GROUP}'] && r.resources == ['${MEMBERSHIP.plural}'])`,
    },
    validations: [
      {
        expression: `${resourceIs(ROLE)} || variables.mayBind`,
        message: 'The worker gives only the roles that --roles names',
      },
      {
        expression: `${resourceIs(ROLE_BINDING)} || !variables.inList || variables.givesNoRight`,
        message: `In ${MEMBERS_NAMESPACE}, the worker writes only Roles that give no right`,
      },
    ],
  };
}

/** Whoever writes a TeamSpace is an administrator, so the worker writes only the kind that a claim asks for. */
function claimedTeams(): Policy {
  const marks = (subject: string): string => `[${label(subject, Label.parent)}, ${label(subject, Label.claim)}]`;
  return {
    name: PolicyName.workerTeams,
    rules: [on(TEAMSPACE, ['CREATE', 'UPDATE'])],
    variables: {
      marks: marks('object'),
      onlyFinalizers: all(
        "request.operation == 'UPDATE'",
        ...['spec', 'metadata.?labels', 'metadata.?annotations', 'metadata.?ownerReferences'].map(unchanged),
      ),
      wasClaimed: `request.operation == 'CREATE' || ${marks('oldObject')} == variables.marks`,
      isClaimed: all(
        `object.metadata.name == variables.marks[0] + '${CLAIM_SEPARATOR}' + variables.marks[1]`,
        "object.spec.?parent.orValue('') == variables.marks[0] && object.spec.?deletionPolicy.orValue('') == 'Delete'",
        `object.spec.all(k, k in ${JSON.stringify(CLAIMED_FIELDS)})`,
      ),
    },
    validations: [
      {
        expression: 'variables.onlyFinalizers || (variables.wasClaimed && variables.isClaimed)',
        message:
          'The worker creates and changes only the TeamSpaces of claims, and only their amounts, class and expiry',
      },
    ],
  };
}

function finishedRequests(): Policy {
  return {
    name: PolicyName.workerRequests,
    rules: [on(TEAMSPACE_REQUEST, ['DELETE']), onSubresource(TEAMSPACE_REQUEST, ['UPDATE'], 'status')],
    validations: [
      {
        expression: `object == null ? oldObject.?status.?finishedAt.hasValue() : ${unchanged('status.?denial')}`,
        message: 'The worker deletes only a request that is finished, and neither makes nor removes a denial',
      },
    ],
  };
}

function sleepingPods(): Policy {
  const kinds = JSON.stringify(SLEEPING_KINDS.map(({ kind }) => kind));
  return {
    name: PolicyName.workerPods,
    rules: [on(POD, ['DELETE'])],
    variables: {
      sleeps: all(
        `${label('namespaceObject', Label.asleep)} != '' && ${label('namespaceObject', Label.team)} != ''`,
        `oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false) && o.apiVersion.startsWith('apps/') && o.kind in ${kinds})`,
      ),
      // Where `--object-kinds` allows pods.
      isDeclared: `${annotation('oldObject', Annotation.object)}.endsWith('/${POD.kind}/' + oldObject.metadata.name)`,
    },
    validations: [
      {
        expression: 'variables.sleeps || variables.isDeclared',
        message: 'The worker deletes only the pods of ReplicaSets and StatefulSets, in a namespace that is asleep',
      },
    ],
  };
}

/** A team that is retained is woken as its namespace is let go. */
function retriedWorkloads(): Policy {
  return {
    name: PolicyName.workerWorkloads,
    rules: [...POD_CONTROLLERS, CRON_JOB].map((kind) => onSubresource(kind, ['UPDATE'], 'status')),
    validations: [
      {
        expression: all(
          any(...[Label.team, Label.retainedFrom].map((key) => `${label('namespaceObject', key)} != ''`)),
          ...['status', 'metadata.?labels', 'metadata.?ownerReferences', 'metadata.?finalizers'].map(unchanged),
          sameKeys('annotations', `k != '${Annotation.quotaRaised}'`),
        ),
        message: `Of a team's workloads, the worker changes only the annotation ${Annotation.quotaRaised}`,
      },
    ],
  };
}
