/** Which checks go with which kinds, and the variables that they come to. Each scope is one admission policy. */
import { Label } from '../../api/names.js';
import type { Resource } from '../../api/object-kinds.js';
import { WEBAPP } from '../../api/webapp.js';
import { CRON_JOB, INGRESS, POD, SERVICE, VOLUME_CLAIM, WORKLOADS } from '../../kube/builtin.js';
import { groupOf, type Kind } from '../../kube/kinds.js';
import { type Check, isSet, kindIs, OBJECT_CHECKS, POD_CHECKS, serviceTypes, textOf } from './checks.js';

export interface Scope {
  kinds: Kind[];
  /** Those that a cluster may not serve. */
  optional?: (Resource & { kind: string })[];
  checks: Check[];
  /** What is checked of the object. A second subject is what it was before, whose findings are not new. */
  subjects: string;
}

const AND_BEFORE = 'oldObject == null ? [object] : [object, oldObject]';

export const PODS: Scope = { kinds: [POD], checks: POD_CHECKS, subjects: AND_BEFORE };

const gateway = (kind: string): Resource & { kind: string } => ({
  group: 'gateway.networking.k8s.io',
  kind,
  plural: `${kind.toLowerCase()}s`,
});

export const OBJECTS: Scope = {
  kinds: [SERVICE, VOLUME_CLAIM, INGRESS],
  optional: [
    ...['HTTPRoute', 'GRPCRoute', 'TLSRoute'].map(gateway),
    { group: 'route.openshift.io', kind: 'Route', plural: 'routes' },
  ],
  checks: OBJECT_CHECKS,
  subjects: AND_BEFORE,
};

/** As much of a WebApp's pod as the rules look at. */
const appTemplate = (app: string): string =>
  `dyn({'metadata': dyn({'labels': ${app}.spec.?podLabels.orValue({})}), 'spec': dyn({'containers': dyn([{'name': dyn('app'), 'image': ${app}.spec.image}]), ` +
  `'nodeSelector': dyn(${app}.spec.?nodeSelector.orValue({})), 'tolerations': dyn(${app}.spec.?tolerations.orValue([]))})})`;

export const templateOf = (subject: string): string =>
  `(${kindIs(WEBAPP.kind)} ? ${appTemplate(subject)} : ${kindIs(CRON_JOB.kind)} ? ${subject}.spec.jobTemplate.spec.template : ${subject}.spec.template)`;

/** A template that has changed makes new pods, so all of it counts. */
export const TEMPLATES: Scope = {
  kinds: WORKLOADS.filter((kind) => kind !== POD),
  optional: [{ group: groupOf(WEBAPP), kind: WEBAPP.kind, plural: WEBAPP.plural }],
  checks: [...POD_CHECKS, serviceTypes(WEBAPP.kind, "'ClusterIP'")],
  subjects: `[${templateOf('object')}]`,
};

export const SCOPES = [PODS, OBJECTS, TEMPLATES];

export function scopeOf(type: Pick<Kind, 'apiVersion' | 'kind'>): Scope | undefined {
  const isOf = ({ kind, group }: { kind: string; group: string }): boolean =>
    kind === type.kind && group === groupOf(type);
  return SCOPES.find(
    ({ kinds, optional = [] }) => optional.some(isOf) || kinds.some((one) => isOf({ ...one, group: groupOf(one) })),
  );
}

/** The variables that depend on the namespace alone. Typed as a list, each lookup would be charged for its whole length. */
export function markVariables({ checks }: Pick<Scope, 'checks'>): Record<string, string> {
  const lists = checks.flatMap(({ rule, reads = [] }) => [rule, ...reads]).filter((name) => name !== 'imageVersion');
  return {
    marks: 'namespaceObject.metadata.?annotations.orValue({})',
    ...Object.fromEntries(lists.map((name) => [name, `dyn(${textOf(name)} == '' ? [] : ${textOf(name)}.split(','))`])),
  };
}

/** `found` has the new findings of each check. A check is a variable of its own, since each may cost only so much. */
export function findingVariables({ checks, subjects }: Pick<Scope, 'checks' | 'subjects'>): Record<string, string> {
  const each = checks.map(({ rule, when = isSet(rule), findings }): [string, string] => [
    `${rule}Found`,
    `dyn(${when} ? variables.subjects.map(o, dyn(${findings})) : [dyn([])])`,
  ]);
  const all = `[${each.map(([name]) => `variables.${name}`).join(', ')}]`;
  return {
    subjects,
    ...Object.fromEntries(each),
    found: `${all}.map(f, size(f) == 1 || size(f[0]) == 0 ? f[0] : dyn(f[0].filter(one, !(one in f[1]))))`,
  };
}

/** What the rule asks, in words. */
export function askedBy({ rule, asks }: Check): string {
  const entries = `variables.${rule}.map(e, e == '' ? '""' : e).join(', ')`;
  return asks ?? `'allows ' + (${textOf(rule)} == '' ? 'nothing' : ${entries})`;
}

export const MODE = `namespaceObject.metadata.labels['${Label.rules}']`;
