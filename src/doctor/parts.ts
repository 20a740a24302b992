/** Compares the CRDs and the admission policies with this release's. */
import { App } from 'cdk8s';
import { PoliciesChart } from '../../charts/policies/chart.js';
import { formerStorage, newerCrd, storageOf, unusableCrd } from '../api/crd.js';
import { crdName } from '../api/definition.js';
import { definitionsOf } from '../api/kinds.js';
import { hasRules } from '../api/rules.js';
import type { TeamSpace } from '../api/teamspace.js';
import { WEBAPP } from '../api/webapp.js';
import { findDrift } from '../apply/drift.js';
import { synthesize } from '../apply/synthesize.js';
import { NEWER_ADVICE, reinstall } from '../installation/advice.js';
import type { Installation } from '../installation/read.js';
import { POLICY, POLICY_BINDING } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { describeObject, isDeleting, nameOf } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import { some } from '../util/text.js';
import { type Finding, finding, orPass, unchecked } from './finding.js';

/** `teams` is called only where it matters whether any of them counts on the policies. */
export async function checkPolicies(
  client: KubeClient,
  { options, release, servesPolicies, crdsOnly, doubt }: Installation,
  teams: () => Promise<TeamSpace[]>,
): Promise<Finding[]> {
  const loss = 'Nothing guards the CRDs, and rules, deletionPolicy Forbid and network.locked are not enforced.';
  if (!servesPolicies) return [finding('note', `Admission policies need Kubernetes 1.30 or later. ${loss}`)];
  if (doubt) return [unchecked(doubt)];
  const fix = reinstall({ release }, options.policies ? {} : { policies: true });
  const live = await Promise.all([POLICY, POLICY_BINDING].map((kind) => client.list(kind)));
  const installed = new Map(live.flat().map((object) => [describeObject(object), object]));
  const desired = synthesize(new PoliciesChart(new App(), 'policies', options));

  if ((crdsOnly || !options.policies) && !desired.some((object) => installed.has(describeObject(object)))) {
    const relying = (await teams()).filter(countsOnPolicies).map(nameOf);
    const message = `The admission policies are missing, as with ${crdsOnly ? 'the CRDs alone' : '--no-policies'}. ${loss}`;
    if (relying.length === 0) return [finding('note', message, fix)];
    return [finding('fail', `${message} These teams count on that: ${some(relying)}.`, fix)];
  }
  const findings = desired.flatMap((object): Finding[] => {
    const subject = describeObject(object);
    const found = installed.get(subject);
    if (!found) return [finding('fail', `${subject} is missing.`, fix)];
    const kind = { ...(object.kind === POLICY.kind ? POLICY : POLICY_BINDING), body: ['spec'] };
    if (findDrift(kind, object, found).length === 0) return [];
    // Helm would keep what someone added.
    const replace = release ? `kubectl delete ${kind.plural}/${object.metadata.name} && ${fix}` : fix;
    return [finding('fail', `${subject} differs from this release's.`, replace)];
  });
  return orPass(
    findings,
    `All ${desired.filter(({ kind }) => kind === POLICY.kind).length} admission policies are installed and bound.`,
  );
}

/** The status has what a class gives. */
export function countsOnPolicies({ spec, status }: TeamSpace): boolean {
  const { network, rules } = status?.applied ?? spec ?? {};
  return (
    network?.locked === true || hasRules(rules) || [spec?.deletionPolicy, status?.deletionPolicy].includes('Forbid')
  );
}

export function checkCrds(installation: Installation): Finding[] {
  const { crds, options, doubt } = installation;
  const sentence = (error: string): string => `${error.replace(/^t/, 'T')}.`;
  return [...crds].map(([definition, read]): Finding => {
    if (read.state === 'unknown') return unchecked(read.error);
    const crd = ifPresent(read);
    const name = crdName(definition);
    if (!definitionsOf(options).includes(definition)) {
      const flag = definition === WEBAPP ? '--no-webapps' : '--no-claims';
      if (doubt) return unchecked(doubt);
      if (!crd) return finding('note', `${definition.kind} is not installed, as with ${flag}.`);
      const message = `The CRD ${name} is left over from before ${flag}, and the worker no longer serves its objects. Remove them, which keeps what they made.`;
      return finding('fail', message, 'teamspace uninstall --leftovers');
    }
    if (crd && isDeleting(crd)) {
      const message = `The CRD ${name} is being deleted. Finish that safely, and then install again if it was a mistake.`;
      return finding('fail', message, 'teamspace uninstall');
    }
    const error = unusableCrd(definition, crd);
    if (error) return finding('fail', sentence(error), reinstall(installation));
    const newer = newerCrd(definition, crd);
    if (newer) return finding('fail', `${sentence(newer)} ${NEWER_ADVICE}.`);
    const former = crd ? formerStorage(crd) : [];
    if (crd && former.length > 0) {
      const version = storageOf(crd.spec);
      const message = `The move of ${definition.plural} to ${version} is not finished, so some may be stored as ${former.join(' or ')}.`;
      return finding('fail', message, `teamspace install --storage-version ${version}`);
    }
    return finding('pass', `The CRD ${name} fits this release.`);
  });
}
