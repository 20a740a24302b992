/** The causes that are no matter of amounts: the team's rules, Pod Security, and whatever else has refused. It is pure. */
import { Label } from '../../api/names.js';
import { NodeAccess, nodeAccessMode, nodeAccessOf } from '../../api/node-access.js';
import type { Rules } from '../../api/rules.js';
import { WEBAPP } from '../../api/webapp.js';
import { INGRESS, type Pod, POD, SERVICE, VOLUME_CLAIM } from '../../kube/builtin.js';
import { isKind, type Kind } from '../../kube/kinds.js';
import { type KubeObject, nameOf, timestamp } from '../../kube/objects.js';
import { ruleChecker, type Violation } from '../../team/rules/evaluate.js';
import { markedRules } from '../../team/rules/marks.js';
import { entry, groupBy, nonEmpty } from '../../util/json.js';
import { some } from '../../util/text.js';
import { askPlatform, type Cause, change, changeTemplate, type Remedy, retryCommand, titleOf } from './cause.js';
import { changedAt, type Contents, type Want } from './wants.js';

const valueIn = ({ found }: Violation): string => /"(.*)"/s.exec(found)?.[1] ?? '';
const withoutVersion = (image: string): string => image.replace(/(:[^/:@]+)?(@.*)?$/, '');

interface Breach {
  violations: Violation[];
  rules: Rules;
  owner: KubeObject;
  pod?: Pod;
}

/** By rule, what the team can change by itself, where that can be told. */
const OWN_REMEDIES: Record<string, (breach: Breach) => Remedy | undefined> = {
  imageVersion({ violations, rules, owner, pod }) {
    const version = rules.imageVersion === 'Digest' ? '@sha256:DIGEST' : ':VERSION';
    const pinned = (list: { name?: string; image?: string }[] = []): object[] | undefined =>
      nonEmpty(
        list.flatMap(({ name, image = '' }) =>
          violations.map(valueIn).includes(image) ? { name, image: withoutVersion(image) + version } : [],
        ),
      );
    const containers = isKind(owner, WEBAPP) ? [owner.spec as object] : pod?.spec?.containers;
    const spec = { initContainers: pinned(pod?.spec?.initContainers), containers: pinned(containers) };
    return changeTemplate(owner, { spec }, `Fill in ${version.split(':')[1]}.`);
  },
  priorityClasses: ({ owner }) => changeTemplate(owner, { spec: { priorityClassName: null } }, 'Do without the class.'),
  runtimeClasses: ({ owner }) => changeTemplate(owner, { spec: { runtimeClassName: null } }, 'Do without the class.'),
  tolerations: (breach) => changeTemplate(breach.owner, { spec: withoutPlacement(breach) }, 'Do without it.'),
  nodeSelector(breach) {
    const keys = breach.violations
      .filter(({ found }) => found.includes('nodeSelector "'))
      .map((one) => valueIn(one).replace(/=.*/s, ''));
    const chosen = keys.map((key) => [key, entry(breach.rules.nodeSelector, key)?.[0]] as const);
    if (chosen.some(([, value]) => value === undefined)) return undefined;
    const spec = { ...withoutPlacement(breach), nodeSelector: nonEmpty(Object.fromEntries(chosen)) };
    return changeTemplate(breach.owner, { spec }, "Select the team's nodes.");
  },
  requiredLabels({ violations, owner }) {
    const value = owner.metadata.name.slice(0, 63).replace(/[-.]+$/, '');
    const labels = Object.fromEntries(violations.map((one) => [valueIn(one), value]));
    return changeTemplate(owner, { metadata: { labels } }, 'Label the pods.');
  },
  serviceTypes: ({ owner, rules }) =>
    listedValue(
      owner,
      SERVICE,
      'type',
      rules.serviceTypes?.find((type) => type === 'ClusterIP'),
    ),
  ingressClasses: ({ owner, rules }) =>
    listedValue(owner, INGRESS, 'ingressClassName', rules.ingressClasses?.find(Boolean)),
  storageClasses: ({ owner, rules }) =>
    listedValue(owner, VOLUME_CLAIM, 'storageClassName', rules.storageClasses?.find(Boolean)),
};

function listedValue(owner: KubeObject, kind: Kind, field: string, value: string | undefined): Remedy | undefined {
  return value && isKind(owner, kind) ? change(owner, { spec: { [field]: value } }, 'Use what is allowed.') : undefined;
}

function withoutPlacement({ violations, owner, pod }: Breach): Record<string, unknown> {
  const { nodeName, tolerations = [] } = (pod?.spec ?? owner.spec ?? {}) as NonNullable<Pod['spec']>;
  const refused = violations.filter(({ found }) => found.startsWith('toleration "')).map(valueIn);
  const kept = tolerations.filter(
    ({ key, operator, value = '' }) => key && !refused.includes(operator === 'Exists' ? key : `${key}=${value}`),
  );
  return { nodeName: nodeName ? null : undefined, tolerations: kept.length < tolerations.length ? kept : undefined };
}

/** The entries that would allow it. No entry allows a missing host, a node's name or a toleration of everything. */
function exceptionFor(rule: string, violations: readonly Violation[]): string[] | undefined {
  if (['imageVersion', 'nodeSelector', 'requiredLabels'].includes(rule)) return undefined;
  const mayBeEmpty = rule.endsWith('Classes');
  if (violations.some((one) => one.found.startsWith('nodeName') || (!mayBeEmpty && !valueIn(one)))) return undefined;
  const entryFor = (value: string): string =>
    rule === 'images'
      ? withoutVersion(value)
      : rule === 'externalIPs'
        ? `${value}/${value.includes(':') ? 128 : 32}`
        : value;
  return [...new Set(violations.map(valueIn).map(entryFor))];
}

export function ruleCauses({ owner, pod }: Want, { namespace }: Contents, team: string): Cause[] {
  const rules = markedRules(namespace.metadata);
  // A pod that exists is not checked again.
  if (!rules || rules.mode === 'Warn' || (isKind(owner, POD) && !pod)) return [];
  return [...groupBy(ruleChecker(namespace)(owner), ({ rule }) => rule)].map(([rule, violations]): Cause => {
    const entries = exceptionFor(rule, violations);
    const exception = entries && askPlatform(team, { rules: { [rule]: entries } });
    const remedies = [
      OWN_REMEDIES[rule]?.({ violations, rules, owner, pod }),
      exception && { ...exception, commands: owner.metadata.uid ? [retryCommand(owner)] : undefined },
    ].filter((remedy) => remedy !== undefined);
    const message = `It breaks rules.${rule}, which ${violations[0].asks}: ${some(
      violations.map(({ found }) => found),
      '; ',
    )}.`;
    return {
      reason: 'Rule',
      objects: [titleOf(owner)],
      message,
      remedies: nonEmpty(remedies) ?? [{ text: 'Change it to what the rule allows.' }],
    };
  });
}

/** By the words of the refusal, what each container needs. */
const CONTAINER_SETTINGS: [RegExp, object][] = [
  [/privileged (\(|in )/, { privileged: null }],
  [/allowPrivilegeEscalation/, { allowPrivilegeEscalation: false }],
  [/non-default capabilities|capability /, { capabilities: { add: null } }],
  [/unrestricted capabilities/, { capabilities: { add: null, drop: ['ALL'] } }],
  [/runAsNonRoot/, { runAsNonRoot: true }],
  [/runAsUser=0/, { runAsUser: null }],
  [/seccompProfile/, { seccompProfile: { type: 'RuntimeDefault' } }],
];

/** Only the API server knows all that a level demands, so a level is told from its refusal. */
export function securityCauses({ owner, pod, refusal }: Want, { namespace }: Contents): Cause[] {
  const { labels } = namespace.metadata;
  const [, level, demands] = /violates? PodSecurity "(\w+):[^"]*": (.*)/s.exec(refusal?.message ?? '') ?? [];
  const reaching = pod && nodeAccessMode(labels) === NodeAccess.deny ? nodeAccessOf(pod).join(', ') : '';
  // With no label, the cluster's default level may refuse. A warning alone may come from a level that only warns.
  const enforced = labels?.[Label.podSecurity] ?? (refusal?.message.startsWith('would') ? undefined : level);
  const found = demands && enforced === level ? demands : reaching;
  if (!found || !pod) return [];

  const securityContext = nonEmpty(
    Object.assign({}, ...CONTAINER_SETTINGS.flatMap(([words, fields]) => (words.test(found) ? fields : []))) as object,
  );
  const secured = (list?: { name?: string }[]): object[] | undefined =>
    securityContext && list?.map(({ name }) => ({ name, securityContext }));
  const hostFields = ['hostNetwork', 'hostPID', 'hostIPC'].filter((field) => found.includes(field));
  const spec = nonEmpty({
    ...Object.fromEntries(hostFields.map((field) => [field, null])),
    initContainers: secured(pod.spec?.initContainers),
    containers: secured(pod.spec?.containers),
  });
  const byHand = 'Take out each host path, host port or other field that is named.';
  const lead = /hostPath|hostPort|volume types|sysctls|procMount|seLinux|AppArmor/.test(found)
    ? byHand
    : 'Give up those privileges.';
  const message =
    found === demands
      ? `Its pods break the Pod Security level ${level}: ${found}.`
      : `Its pods would reach the node: ${found}.`;
  return [
    {
      reason: 'PodSecurity',
      objects: [titleOf(owner)],
      message,
      remedies: [spec ? changeTemplate(owner, { spec }, lead) : { text: byHand }],
    },
  ];
}

/** A pod whose claim nothing will create. */
export function volumeCauses({ owner, others }: Want): Cause[] {
  const names = isKind(owner, POD) ? others.filter(({ spec }) => !spec).map(nameOf) : [];
  if (names.length === 0) return [];
  const message = `It waits for PersistentVolumeClaim ${names.join(', ')}, which does not exist.`;
  const remedies = [{ text: 'Create it. If that is refused, "teamspace why -f FILE" says what would mend that.' }];
  return [{ reason: 'VolumeMissing', objects: [titleOf(owner)], message, remedies }];
}

const WORKED_OUT =
  /exceeded quota|status unknown for quota|violates? PodSecurity|must be less than or equal to \S+ limit|teamspace-node-access/;

/** For a want with no other cause. A refusal of a kind that was just checked is over. */
export function otherRefusal({ owner, refusal }: Want, { namespace }: Contents): Cause | undefined {
  if (!refusal || (!refusal.isFresh && WORKED_OUT.test(refusal.message))) return undefined;
  // A rule also sees what admission adds, such as a sidecar, so its refusal stands until the rules change.
  if (refusal.message.includes('teamspace-rules-') && refusal.at <= changedAt(namespace, 'metadata')) return undefined;
  const commands = owner.metadata.uid ? [retryCommand(owner)] : undefined;
  const remedies = [{ text: `Mend what that names${commands ? ', and then run:' : '.'}`, commands }];
  return {
    reason: 'Refused',
    objects: [titleOf(owner)],
    message: `At ${timestamp(refusal.at)} it was refused: ${refusal.message}`,
    remedies,
  };
}
