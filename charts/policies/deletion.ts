/** Refuses the deletions that would lose data. Nobody is exempt. */
import { crdName } from '../../src/api/definition.js';
import { ALL_DEFINITIONS } from '../../src/api/kinds.js';
import {
  Annotation,
  ARCHIVE_NAMESPACE,
  FINALIZER,
  Label,
  PolicyName,
  SHARED_NAMESPACE,
  WORKER_NAME,
} from '../../src/api/names.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { CRD, NAMESPACE } from '../../src/kube/builtin.js';
import { annotation, any, label, labelled, on, type Policy } from './policy.js';

const CASCADE =
  "request.?options.?orphanDependents.orValue(false) ? 'Orphan' : request.?options.?propagationPolicy.orValue('')";
const GRACE_IN_FORCE = "oldObject.?status.?deletionGrace.orValue('') != ''";
/** A generation that said Delete may have been acted on and never reported, unless it was reported as Ready. */
const MAY_STILL_OWN = any(
  `(oldObject.?status.?deletionPolicy.orValue('') == 'Delete' && !(${GRACE_IN_FORCE}))`,
  `('${FINALIZER}' in oldObject.metadata.?finalizers.orValue([]) && oldObject.metadata.generation > 1 && ` +
    '!oldObject.?status.?conditions.orValue([]).exists(c, c.?observedGeneration.orValue(0) >= oldObject.metadata.generation - (c.type == "Ready" && c.status == "True" ? 1 : 0)))',
);
const IS_FIRST_FOREGROUND = "variables.cascade == 'Foreground' && !has(oldObject.metadata.deletionTimestamp)";
const FORBIDDEN = 'This TeamSpace has deletionPolicy Forbid. Set its own to Retain or Delete first';
const UNCONFIRMED =
  'The worker has not confirmed Retain or the grace yet, and a foreground delete could still take the namespace. Wait for its status, or use --cascade=background';

export const DELETION_POLICIES: Policy[] = [
  {
    name: PolicyName.installation,
    rules: [on(CRD, ['DELETE']), on(NAMESPACE, ['DELETE'])],
    // Not `resourceNames`, which sees no name in a request to delete a collection.
    when: {
      ours: any(
        `oldObject.metadata.name in ${JSON.stringify([...ALL_DEFINITIONS.map(crdName), ARCHIVE_NAMESPACE])}`,
        // Then it is among the manifests, and would go with them.
        `(oldObject.metadata.name == '${SHARED_NAMESPACE}' && ${label('oldObject', Label.partOf)} == '${WORKER_NAME}')`,
      ),
    },
    validations: [
      {
        expression: `${annotation('oldObject', Annotation.allowDelete)} == 'true'`,
        message: `TeamSpace keeps its data here. To remove the product safely, run "teamspace uninstall". To delete this all the same, annotate it ${Annotation.allowDelete}=true`,
      },
    ],
  },
  {
    name: PolicyName.forbid,
    rules: [on(TEAMSPACE, ['DELETE']), on(NAMESPACE, ['DELETE']), on(TEAMSPACE_CLAIM, ['DELETE'])],
    variables: {
      cascade: `request.resource.resource == '${NAMESPACE.plural}' ? '' : ${CASCADE}`,
      // What the team asks for, or else has from a class.
      policy: "oldObject.?spec.?deletionPolicy.orValue(oldObject.?status.?classProtection.?deletionPolicy.orValue(''))",
      grace: "oldObject.?spec.?deletionGrace.orValue(oldObject.?status.?classProtection.?deletionGrace.orValue('0s'))",
      retains: `variables.policy == 'Retain' || (variables.policy == '' && ('namespace' in oldObject.?spec.orValue({}) || oldObject.?status.?namespaceOrigin.orValue('') == 'Adopted'))`,
      graceInForce: GRACE_IN_FORCE,
      mayStillOwn: MAY_STILL_OWN,
    },
    validations: [
      {
        expression: `request.resource.resource != '${TEAMSPACE.plural}' || variables.policy != 'Forbid'`,
        message: FORBIDDEN,
      },
      {
        expression: `!(${IS_FIRST_FOREGROUND} && (variables.retains || !variables.grace.startsWith('0')) && variables.mayStillOwn)`,
        message: UNCONFIRMED,
      },
      {
        expression:
          "!(variables.cascade == 'Orphan' && (variables.graceInForce || (!variables.grace.startsWith('0') && !oldObject.?status.?namespace.hasValue())) && !variables.retains && !('orphan' in oldObject.metadata.?finalizers.orValue([])))",
        message:
          'With a deletionGrace, --cascade=orphan cannot be told from a plain delete. To keep the namespace, set deletionPolicy Retain first',
      },
      {
        expression: `request.resource.resource != '${TEAMSPACE_CLAIM.plural}' || variables.cascade != 'Orphan'`,
        message:
          'Deleting a claim deletes its namespace, even with --cascade=orphan. To keep the namespace, keep the claim, or have an administrator make it an ordinary team',
      },
      {
        expression: `request.resource.resource != '${NAMESPACE.plural}' || ${label('oldObject', Label.protected)} != 'true'`,
        messageExpression: `'TeamSpace ' + ${label('oldObject', Label.team)} + ' has deletionPolicy Forbid. Change that first, or, if the TeamSpace is gone, remove the label ${Label.protected}'`,
      },
    ],
  },
  // The same for what a class has only just been given, which no status shows yet.
  {
    name: PolicyName.classProtection,
    rules: [on(TEAMSPACE, ['DELETE'])],
    objectSelector: labelled(Label.claim, 'DoesNotExist'),
    params: TEAMSPACE_CLASS,
    when: {
      'its-class':
        "oldObject.?spec.?className.orValue(oldObject.?status.?applied.?className.orValue('')) == params.metadata.name",
    },
    variables: {
      cascade: CASCADE,
      policy: "oldObject.?spec.?deletionPolicy.hasValue() ? '' : params.?spec.?defaults.?deletionPolicy.orValue('')",
      grace: "oldObject.?spec.?deletionGrace.hasValue() ? '0s' : params.?spec.?defaults.?deletionGrace.orValue('0s')",
    },
    validations: [
      { expression: "variables.policy != 'Forbid'", message: FORBIDDEN },
      {
        expression: `!(${IS_FIRST_FOREGROUND} && (variables.policy == 'Retain' || !variables.grace.startsWith('0')) && (${MAY_STILL_OWN}))`,
        message: UNCONFIRMED,
      },
    ],
  },
];
