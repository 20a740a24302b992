/** Who may wake a team, and what does not pile up while it sleeps. */
import { Label, PolicyName } from '../../src/api/names.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { CRON_JOB, DEPLOYMENT, JOB } from '../../src/kube/builtin.js';
import { groupOf } from '../../src/kube/kinds.js';
import { annotation, any, labelled, on, type Policy } from './policy.js';
import { MAY_WRITE_TEAMS } from './requests.js';

export const SLEEP_POLICIES: Policy[] = [
  {
    name: PolicyName.wakers,
    rules: [on(TEAMSPACE_REQUEST, ['CREATE'])],
    when: { wakes: 'object.spec.?wake.orValue(false) == true' },
    // One expression may cost only two checks of a right.
    variables: { mayWriteTeams: MAY_WRITE_TEAMS },
    validations: [
      {
        expression: any(
          `authorizer.group('${groupOf(DEPLOYMENT)}').resource('${DEPLOYMENT.plural}').namespace(request.namespace).check('patch').allowed()`,
          'variables.mayWriteTeams',
        ),
        message: 'Only someone who may edit Deployments here can wake the team. Ask an editor',
      },
    ],
  },
  {
    // The controller then has missed those times, and makes up only for the last of them.
    name: PolicyName.sleepingCronJobs,
    rules: [on(JOB, ['CREATE'])],
    namespaceSelector: labelled(Label.asleep),
    validations: [
      {
        expression: any(
          `!object.metadata.?ownerReferences.orValue([]).exists(o, o.kind == '${CRON_JOB.kind}' && o.apiVersion.startsWith('${groupOf(CRON_JOB)}/'))`,
          `${annotation('object', 'cronjob.kubernetes.io/instantiate')} == 'manual'`,
        ),
        message: 'The team is asleep. This CronJob runs once when it wakes',
      },
    ],
  },
];
