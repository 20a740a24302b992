import { crdProblem } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import { definitionsOf } from '../../api/kinds.js';
import { WEBAPP } from '../../api/webapp.js';
import { reapply } from '../../installation/advice.js';
import type { Installation } from '../../installation/read.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { type Finding, unchecked } from './finding.js';

export function checkCrds({ crds, crdsOnly, options, release, doubt }: Installation): Finding[] {
  const check = 'crds';
  return [...crds].map(([definition, read]): Finding => {
    if (read.state === 'unknown') return unchecked(check, read.error);
    const crd = ifPresent(read);
    const name = crdName(definition);
    if (!definitionsOf(options).includes(definition)) {
      const option = definition === WEBAPP ? 'webapps' : 'claims';
      if (doubt) return unchecked(check, doubt);
      if (!crd)
        return { check, verdict: 'note', message: `${definition.kind} is not installed, as with --no-${option}.` };
      // A worker on a person's kubeconfig has not lost its rights.
      if (!crdsOnly) {
        const message = `The CRD ${name} remains, but --no-${option} took the worker's rights to it. So the worker is not ready, and deleting a ${definition.kind} hangs. Switch ${option} on, delete the CRD, and then switch them off again.`;
        const fix = reapply({ options: { ...options, [option]: true }, release });
        return { check, verdict: 'fail', message, fix: release ? `${fix} --set ${option}=true` : fix };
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
