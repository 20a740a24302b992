/** What a change of a namespace's labels means for the pods in it. What cannot be checked is a warning too. */
import { Label } from '../../api/names.js';
import { nodeAccessMode, nodeAccessOf } from '../../api/node-access.js';
import { POD_SECURITY_LEVELS } from '../../api/spec-fields.js';
import { findNodeAccess } from '../../controllers/node-access/reconciler.js';
import { stillCounts } from '../../controllers/webapp/rollout.js';
import { NAMESPACE, POD } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';
import { explain } from '../../kube/errors.js';
import { pathOf } from '../../kube/kinds.js';
import { some } from '../../util/text.js';

interface Relabelling {
  namespace: string;
  before: Record<string, string>;
  after: Record<string, string>;
}

const EFFECT = 'They keep running, and cannot be replaced.';

/** With no level, the cluster's default holds, which may be any. */
function mayTighten({ before, after }: Relabelling): boolean {
  const [was, is] = [before[Label.podSecurity], after[Label.podSecurity]];
  if (is === 'privileged') return false;
  if (before[Label.podSecurityVersion] !== after[Label.podSecurityVersion]) return true;
  const levels: readonly string[] = POD_SECURITY_LEVELS;
  return was !== is && (was === undefined || is === undefined || levels.indexOf(is) > levels.indexOf(was));
}

/** A finished pod is not replaced, and the worker fits a WebApp's to the level. */
export async function podSecurityWarnings(client: KubeClient, change: Relabelling): Promise<string[]> {
  if (!mayTighten(change)) return [];
  const { namespace, after } = change;
  const level = after[Label.podSecurity];
  const subject = level ? `Pod Security ${level}` : "The cluster's default Pod Security level";
  let refusedForCertain: string[] = [];
  try {
    const { items: pods } = await client.snapshot(POD, { namespace }, (pod) => ({
      name: pod.metadata.name,
      matters: stillCounts(pod) && !pod.metadata.labels?.[Label.webApp],
      reachesNode: nodeAccessOf(pod).length > 0,
    }));
    if (!pods.some(({ matters }) => matters)) return [];
    refusedForCertain = pods.flatMap(({ name, matters, reachesNode }) => (level && matters && reachesNode ? name : []));
    const warnings = await dryRun(client, change);
    // The server names one pod for each set of causes, as `web (and 2 other pods): hostPort`.
    const refusals = warnings.filter((text) =>
      pods.some(({ name, matters }) => text.startsWith(`${name} (and `) || (matters && text.startsWith(`${name}: `))),
    );
    const gaps = warnings.filter((text) => /PodSecurity/.test(text) && !text.startsWith('existing pods'));
    return [
      ...(refusals.length > 0 ? [`${subject} refuses ${some(refusals, '; ')}. ${EFFECT}`] : []),
      ...gaps.map((gap) => `${subject} may refuse other pods: ${gap}.`),
    ];
  } catch (error) {
    const next = `To check, plan as someone who may change namespace ${namespace}: it takes a dry run of that`;
    return [
      ...(refusedForCertain.length > 0 ? [`${subject} refuses ${some(refusedForCertain)}. ${EFFECT}`] : []),
      `${subject} may refuse running pods, which was not checked. ${next}. The cause: ${explain(error)}`,
    ];
  }
}

/** Only the API server knows its version of the standards, its default and its exemptions. */
async function dryRun(client: KubeClient, { namespace: name, after }: Relabelling): Promise<string[]> {
  const keys = [Label.podSecurity, Label.podSecurityVersion];
  const warnings: string[] = [];
  await client.within({ onWarning: (text) => warnings.push(text) }).text({
    method: 'PATCH',
    path: `${pathOf(NAMESPACE, { name })}?dryRun=All`,
    body: { metadata: { labels: Object.fromEntries(keys.map((key) => [key, after[key] ?? null])) } },
    contentType: 'application/merge-patch+json',
  });
  return warnings;
}

/** For a namespace that comes under the node access policy: it is adopted, or loses its level. */
export async function nodeAccessWarnings(client: KubeClient, change: Relabelling): Promise<string[]> {
  const { namespace, before, after } = change;
  const mode = nodeAccessMode(after);
  if (mode === 'PodSecurity' || (before[Label.team] && nodeAccessMode(before) !== 'PodSecurity')) return [];
  const effect =
    mode === 'Deny'
      ? 'Such pods keep running, and cannot be replaced without podSecurity: privileged.'
      : 'Such pods are still admitted, with a warning, and doctor fails until podSecurity is set.';
  try {
    const found = await findNodeAccess(client, namespace);
    return found ? [`${found} reaches the node. ${effect}`] : [];
  } catch (error) {
    return [`Pods or templates may reach the node, which was not checked. ${effect} The cause: ${explain(error)}`];
  }
}
