import { PoliciesChart } from '../../../charts/policies/chart.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { findDrift } from '../../apply/drift.js';
import { synthesize } from '../../apply/synthesize.js';
import { reinstall } from '../../installation/advice.js';
import type { Installation } from '../../installation/read.js';
import { POLICY, POLICY_BINDING } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { describeObject } from '../../kube/objects.js';
import { some } from '../verify/check.js';
import { type Finding, orPass, unchecked } from './finding.js';

const check = 'policies';

/** `teams` is called only where it matters whether any of them counts on the policies. */
export async function checkPolicies(
  client: KubeClient,
  { options, release, servesPolicies, crdsOnly, doubt }: Installation,
  teams: () => Promise<TeamSpace[]>,
): Promise<Finding[]> {
  const loss = 'Nothing guards the CRDs, and deletionPolicy Forbid and network.locked are not enforced.';
  if (!servesPolicies)
    return [{ check, verdict: 'note', message: `Admission policies need Kubernetes 1.30 or later. ${loss}` }];
  if (doubt) return [unchecked(check, doubt)];
  const fix = reinstall({ release }, options.policies ? {} : { policies: true });
  const live = (await Promise.all([POLICY, POLICY_BINDING].map((kind) => client.list(kind)))).flat();
  const installed = new Map(live.map((object) => [describeObject(object), object]));
  const desired = synthesize((app) => new PoliciesChart(app, 'policies', options));

  if ((crdsOnly || !options.policies) && !desired.some((object) => installed.has(describeObject(object)))) {
    const relying = (await teams()).filter(countsOnPolicies).map(({ metadata }) => metadata.name);
    const message = `The admission policies are missing, as with ${crdsOnly ? 'the CRDs alone' : '--no-policies'}. ${loss}`;
    return relying.length > 0
      ? [{ check, verdict: 'fail', message: `${message} These teams count on that: ${some(relying)}.`, fix }]
      : [{ check, verdict: 'note', message, fix }];
  }
  const findings = desired.flatMap((object): Finding[] => {
    const subject = describeObject(object);
    const found = installed.get(subject);
    if (!found) return [{ check, verdict: 'fail', message: `${subject} is missing.`, fix }];
    const kind = { ...(object.kind === POLICY.kind ? POLICY : POLICY_BINDING), body: ['spec'] };
    if (findDrift(kind, object, found).length === 0) return [];
    // Helm would keep what someone added.
    const replace = release ? `kubectl delete ${kind.plural}/${object.metadata.name} && ${fix}` : fix;
    return [{ check, verdict: 'fail', message: `${subject} differs from this release's.`, fix: replace }];
  });
  return orPass(check, findings, `All ${desired.length / 2} admission policies are installed and bound.`);
}

/** The status has what a class gives. */
export function countsOnPolicies({ spec, status }: TeamSpace): boolean {
  const isLocked = (status?.applied ?? spec)?.network?.locked === true;
  return isLocked || [spec?.deletionPolicy, status?.deletionPolicy].includes('Forbid');
}
