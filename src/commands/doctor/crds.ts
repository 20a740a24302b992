import { crdProblem } from '../../api/crd.js';
import { crdName, type Definition } from '../../api/definition.js';
import { definitionsOf } from '../../api/kinds.js';
import { Annotation } from '../../api/names.js';
import { WEBAPP } from '../../api/webapp.js';
import { reapply } from '../../installation/advice.js';
import type { Installation } from '../../installation/read.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { type Finding, unchecked } from './finding.js';

const optionOf = (definition: Definition): string => (definition === WEBAPP ? 'webapps' : 'claims');

/** One command for all that are left over, since one for each would switch the other off again. */
function switchOnAgain({ crds, options, release, deployment }: Installation): string {
  const leftOver = [...crds]
    .filter(([definition, { state }]) => state === 'present' && !definitionsOf(options).includes(definition))
    .map(([definition]) => optionOf(definition));
  const wanted = { options: { ...options, ...Object.fromEntries(leftOver.map((option) => [option, true])) }, release };
  if (release) return [reapply(wanted), ...leftOver.map((option) => `--set ${option}=true`)].join(' ');
  return deployment ? reapply(wanted) : reapply(wanted, '1-crds', '2-policies', '3-rbac');
}

export function checkCrds(installation: Installation): Finding[] {
  const { crds, crdsOnly, options, release, doubt } = installation;
  const check = 'crds';
  return [...crds].map(([definition, read]): Finding => {
    if (read.state === 'unknown') return unchecked(check, read.error);
    const crd = ifPresent(read);
    const name = crdName(definition);
    if (!definitionsOf(options).includes(definition)) {
      const option = optionOf(definition);
      if (doubt) return unchecked(check, doubt);
      if (!crd)
        return { check, verdict: 'note', message: `${definition.kind} is not installed, as with --no-${option}.` };
      // A worker on a person's kubeconfig has not lost its rights.
      if (!crdsOnly) {
        const message = `The CRD ${name} remains, but --no-${option} took the worker's rights to it. So the worker is not ready, and deleting a ${definition.kind} hangs. Switch ${option} on again. To be rid of them, then annotate the CRD ${Annotation.allowDelete}=true and delete it, which deletes every ${definition.kind}, and switch them off once it is gone.`;
        return { check, verdict: 'fail', message, fix: switchOnAgain(installation) };
      }
    }
    if (crd && isDeleting(crd)) {
      const message = `The CRD ${name} is being deleted. Finish that safely, and then install again if it was a mistake.`;
      return { check, verdict: 'fail', message, fix: 'teamspace uninstall' };
    }
    const problem = crdProblem(definition, crd);
    return problem
      ? {
          check,
          verdict: 'fail',
          message: `${problem.replace(/^t/, 'T')}.`,
          fix: reapply({ options, release }, '1-crds'),
        }
      : { check, verdict: 'pass', message: `The CRD ${name} fits this release.` };
  });
}
