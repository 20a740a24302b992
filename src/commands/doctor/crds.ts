import { crdProblem, newerCrd } from '../../api/crd.js';
import { crdName } from '../../api/definition.js';
import { definitionsOf } from '../../api/kinds.js';
import { WEBAPP } from '../../api/webapp.js';
import { NEWER_ADVICE, reinstall } from '../../installation/advice.js';
import type { Installation } from '../../installation/read.js';
import { isDeleting } from '../../kube/objects.js';
import { ifPresent } from '../../kube/read.js';
import { type Finding, unchecked } from './finding.js';

export function checkCrds(installation: Installation): Finding[] {
  const { crds, options, doubt } = installation;
  const check = 'crds';
  const sentence = (problem: string): string => `${problem.replace(/^t/, 'T')}.`;
  return [...crds].map(([definition, read]): Finding => {
    if (read.state === 'unknown') return unchecked(check, read.error);
    const crd = ifPresent(read);
    const name = crdName(definition);
    if (!definitionsOf(options).includes(definition)) {
      const flag = definition === WEBAPP ? '--no-webapps' : '--no-claims';
      if (doubt) return unchecked(check, doubt);
      if (!crd) return { check, verdict: 'note', message: `${definition.kind} is not installed, as with ${flag}.` };
      const message = `The CRD ${name} is left over from before ${flag}, and the worker no longer serves its objects. Remove them, which keeps what they made.`;
      return { check, verdict: 'fail', message, fix: 'teamspace uninstall --leftovers' };
    }
    if (crd && isDeleting(crd)) {
      const message = `The CRD ${name} is being deleted. Finish that safely, and then install again if it was a mistake.`;
      return { check, verdict: 'fail', message, fix: 'teamspace uninstall' };
    }
    const problem = crdProblem(definition, crd);
    if (problem) return { check, verdict: 'fail', message: sentence(problem), fix: reinstall(installation) };
    const newer = newerCrd(definition, crd);
    return newer
      ? { check, verdict: 'fail', message: `${sentence(newer)} ${NEWER_ADVICE}.` }
      : { check, verdict: 'pass', message: `The CRD ${name} fits this release.` };
  });
}
