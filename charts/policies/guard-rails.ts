/** Keeps a team's own admins from undoing what their TeamSpace declares. */
import type { InstallOptions } from '../../src/api/installation.js';
import { Annotation, bindingName, GROUP, Label, PolicyName, QUOTA_NAME } from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { NAMESPACE, NETWORK_POLICY, RESOURCE_QUOTA } from '../../src/kube/builtin.js';
import { groupOf } from '../../src/kube/kinds.js';
import { FIELD_MANAGER } from '../../src/kube/objects.js';
import { TEAM_CHILDREN } from '../../src/team/model/children.js';
import { COPY_KINDS, WHOLE_KINDS } from '../../src/team/objects/kinds.js';
import { workerUser } from '../options.js';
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

/** Whoever may delete TeamSpaces: administrators, and also the garbage collector and the namespace controller. */
const IS_EXEMPT = `authorizer.group('${GROUP}').resource('${TEAMSPACE.plural}').check('delete').allowed()`;
const IS_OURS = `k.startsWith('${GROUP}/')`;
/** Other controllers must be able to take their finalizers off, or they would hold up a deletion. */
const IS_GOING = any(
  'has(namespaceObject.metadata.deletionTimestamp)',
  `(oldObject != null && has(oldObject.metadata.deletionTimestamp) && (object == null || (${all(...['spec', 'subjects'].map(unchanged))})))`,
);

export function guardRails(options: InstallOptions): Policy[] {
  const notTheWorker = `request.userInfo.username != '${workerUser(options)}'`;
  return [
    managedObjects(),
    declaredObjects(options),
    quotaStatus(),
    namespaceMetadata(),
    deletionMark(),
    networkLock(),
  ].map((policy) => ({
    ...policy,
    // As one expression, since the API server evaluates every condition of a list.
    when: { applies: all(notTheWorker, ...Object.values(policy.when ?? {})) },
  }));
}

function pointTo(subject: string, advice: string): string {
  return `'TeamSpace ' + ${label(subject, Label.team)} + ' ${advice}. Ask for a change to that TeamSpace instead'`;
}

function managedObjects(): Policy {
  const names = JSON.stringify(Object.fromEntries(TEAM_CHILDREN.map(({ plural, name }) => [plural, name])));
  return {
    name: PolicyName.managedObjects,
    rules: TEAM_CHILDREN.map((kind) => on(kind, ['UPDATE', 'DELETE'])),
    namespaceSelector: labelled(Label.team),
    objectSelector: labelled(Label.team),
    // Not in the validation, for which the API server converts the object three more times.
    when: { 'not-exempt': `!${IS_EXEMPT}` },
    variables: {
      ourName: `has(oldObject.roleRef) ? '${bindingName('')}' + oldObject.roleRef.name : ${names}[request.resource.resource]`,
      going: IS_GOING,
    },
    validations: [
      {
        expression: 'oldObject.metadata.name != variables.ourName || variables.going',
        messageExpression: pointTo('namespaceObject', 'manages this object'),
      },
    ],
  };
}

/** Those of `objects` and `copies`. Other controllers may still label and annotate them, and add fields where the body is not ours. */
function declaredObjects(options: InstallOptions): Policy {
  const bodies = [...new Set([...WHOLE_KINDS, ...Object.values(COPY_KINDS)].flatMap(({ body }) => body))];
  const whole = JSON.stringify(WHOLE_KINDS.map((kind) => `${kind.kind}.${groupOf(kind)}`));
  return {
    name: PolicyName.declaredObjects,
    rules: objectKindsOf(options, TEAM_CHILDREN).map((kind) => on(kind, ['UPDATE', 'DELETE'])),
    // No declared object may have such a name, and `managedObjects` guards these.
    except: TEAM_CHILDREN.flatMap((kind) =>
      kind.name ? [{ ...on(kind, ['UPDATE', 'DELETE']), resourceNames: [kind.name] }] : [],
    ),
    namespaceSelector: labelled(Label.team),
    objectSelector: labelled(Label.team),
    when: {
      marked: `${annotation('oldObject', Annotation.object)}.endsWith('/' + request.kind.kind + '/' + oldObject.metadata.name)`,
    },
    variables: {
      ownsBody: `${annotation('oldObject', Annotation.object)}.startsWith('Copied/') || request.kind.kind + '.' + request.kind.group in ${whole}`,
      sameBody: all(...bodies.map(unchanged)),
      // An owner that does not exist would have it collected, and an immutable one could not be repaired.
      sameMarks: all(
        sameKeys('labels', IS_OURS),
        sameKeys('annotations', IS_OURS),
        unchanged('metadata.?ownerReferences'),
        unchanged('immutable'),
      ),
    },
    validations: [
      {
        expression: any(
          "(request.operation == 'UPDATE' && variables.sameMarks && (!variables.ownsBody || variables.sameBody))",
          'has(namespaceObject.metadata.deletionTimestamp)',
          // Kubernetes deletes a Job that has a ttl once it has run.
          "(request.operation == 'DELETE' && request.kind.kind == 'Job' && has(oldObject.spec.ttlSecondsAfterFinished) && oldObject.?status.?conditions.orValue([]).exists(c, c.type in ['Complete', 'Failed'] && c.status == 'True'))",
          IS_EXEMPT,
        ),
        messageExpression: pointTo('namespaceObject', 'manages this object'),
      },
    ],
  };
}

/** A quota is enforced from its status. Only a right that holds in the whole cluster, as the quota controller's does, may write that. */
function quotaStatus(): Policy {
  return {
    name: PolicyName.quotaStatus,
    rules: [{ ...onSubresource(RESOURCE_QUOTA, ['UPDATE'], 'status'), resourceNames: [QUOTA_NAME] }],
    namespaceSelector: labelled(Label.team),
    // Admission itself writes the status for every pod.
    when: { 'not-the-api-server': "request.userInfo.username != 'system:apiserver'" },
    validations: [
      {
        expression: `authorizer.group('').resource('${RESOURCE_QUOTA.plural}').subresource('status').check('update').allowed()`,
        messageExpression: pointTo('namespaceObject', 'manages this quota'),
      },
    ],
  };
}

function namespaceMetadata(): Policy {
  return {
    name: PolicyName.namespaceMetadata,
    rules: [on(NAMESPACE, ['UPDATE'], ['status', 'finalize'])],
    objectSelector: labelled(Label.team),
    variables: {
      sameLabels: sameKeys('labels', `${IS_OURS} || k in ['${Label.podSecurity}', '${Label.podSecurityVersion}']`),
      // Consent is for whoever may edit the namespace to give.
      sameAnnotations: sameKeys('annotations', `${IS_OURS} && k != '${Annotation.adopt}'`),
      sameOwner: `${owners('object', TEAMSPACE)} == ${owners('oldObject', TEAMSPACE)}`,
    },
    validations: [
      {
        expression: any(
          `${label('oldObject', Label.team)} == ''`,
          '(variables.sameLabels && variables.sameAnnotations && variables.sameOwner)',
          IS_EXEMPT,
        ),
        messageExpression: pointTo('oldObject', 'manages these labels, these annotations and this owner'),
      },
    ],
  };
}

/**
 * With the mark, the right to label a namespace would be the right to delete it. So a worker on another account, as under
 * systemd, needs that right too. Its field manager proves nothing, and only keeps an administrator's kubectl from doing this.
 */
function deletionMark(): Policy {
  return {
    name: PolicyName.deletionMark,
    rules: [on(NAMESPACE, ['UPDATE'], ['status', 'finalize'])],
    objectSelector: labelled(Label.pendingDeletion),
    variables: {
      actsAsWorker: all(
        `request.?options.?fieldManager.orValue('') == '${FIELD_MANAGER}'`,
        `authorizer.group('').resource('${NAMESPACE.plural}').name(object.metadata.name).check('delete').allowed()`,
        IS_EXEMPT,
      ),
    },
    validations: [
      {
        expression: any(
          `!${isMarkedForDeletion('object')}`,
          `${label('object', Label.pendingDeletion)} == ${label('oldObject', Label.pendingDeletion)}`,
          'variables.actsAsWorker',
        ),
        message: `Only the worker marks a namespace for deletion, and its account must be allowed to delete namespaces and TeamSpaces. To postpone a deletion, set a later ${Annotation.deleteAfter}`,
      },
    ],
  };
}

function networkLock(): Policy {
  return {
    name: PolicyName.networkLock,
    rules: [on(NETWORK_POLICY, ['CREATE', 'UPDATE', 'DELETE'])],
    namespaceSelector: labelled(Label.networkLocked),
    validations: [
      {
        expression: any(IS_GOING, IS_EXEMPT),
        messageExpression: pointTo(
          'namespaceObject',
          'has network.locked, so only its allowFrom and allowTo open the namespace',
        ),
      },
    ],
  };
}
