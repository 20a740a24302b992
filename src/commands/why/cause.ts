/** What `why` finds. `-o json` prints it as it is. */
import { TEAMSPACE } from '../../api/teamspace.js';
import { WEBAPP } from '../../api/webapp.js';
import { ownersOfKind } from '../../apply/actions.js';
import { CRON_JOB, JOB, POD } from '../../kube/builtin.js';
import { isKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { shellWord } from '../../util/shell.js';

export interface Remedy {
  text: string;
  /** To be run in this order. */
  commands?: string[];
  /** The object that `patch` is for. */
  target?: { kind: string; name: string };
  /** A strategic merge patch. For a TeamSpace, lists are to be added to. */
  patch?: object;
}

export interface Cause {
  reason:
    | 'Quota'
    | 'Surge'
    | 'DefaultLimit'
    | 'Rule'
    | 'PodSecurity'
    | 'VolumeMissing'
    | 'Refused'
    | 'Budget'
    | 'Loan'
    | 'Asleep'
    | 'Claim'
    | 'Stalled';
  objects: string[];
  message: string;
  /** Any one of them will do. */
  remedies: Remedy[];
}

export const titleOf = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;

export function askPlatform(team: string, spec: object, lead = 'Ask'): Remedy {
  const text = `${lead} whoever writes the TeamSpaces to add this to TeamSpace ${team}:`;
  return { text, target: { kind: TEAMSPACE.kind, name: team }, patch: { spec } };
}

export interface TemplatePatch {
  metadata?: { labels: Record<string, string> };
  spec?: { containers?: { name?: string }[]; [field: string]: unknown };
}

/** The change to a pod's template, in the object that its people edit. */
export function changeTemplate(owner: KubeObject, template: TemplatePatch, lead: string): Remedy {
  const [app] = ownersOfKind(owner, WEBAPP);
  if (app ?? isKind(owner, WEBAPP)) {
    const { containers: [{ name, ...container } = {}] = [], ...pod } = template.spec ?? {};
    const spec = { ...container, ...pod, podLabels: template.metadata?.labels };
    return change({ ...WEBAPP, metadata: owner.metadata }, { spec }, lead);
  }
  const [cronJob] = ownersOfKind(owner, CRON_JOB);
  if (cronJob)
    return changeTemplate(
      { ...CRON_JOB, metadata: { name: cronJob.name } },
      template,
      `${lead} Delete ${titleOf(owner)}.`,
    );
  const inSpec = isKind(owner, CRON_JOB) ? { jobTemplate: { spec: { template } } } : { template };
  return change(owner, isKind(owner, POD) ? template : { spec: inSpec }, lead);
}

export function change({ kind, metadata: { name, uid } }: KubeObject, patch: object, lead: string): Remedy {
  const again = uid && kind === JOB.kind ? ', and create it anew' : '';
  return { text: `${lead} Merge this into ${kind} ${name}${again}:`, target: { kind, name }, patch };
}

/** A controller that was refused waits up to 16 minutes, and any write of its object makes it try at once. */
export function retryCommand({ kind, metadata }: KubeObject): string {
  const object = shellWord(`${kind.toLowerCase()}/${metadata.name}`);
  return `kubectl annotate -n ${metadata.namespace} ${object} --overwrite retried-at="$(date +%s)"`;
}
