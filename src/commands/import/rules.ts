/** Carries rules over: those of a Capsule Tenant, or those that a namespace of ours is still marked with. It is pure. */
import type { Rules } from '../../api/rules.js';
import { tenantOf } from '../../apply/keepers.js';
import { defineKind } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { markedRules } from '../../team/rules/marks.js';
import { isRecord, mapValues, nonEmpty } from '../../util/json.js';
import type { Draft } from './draft.js';
import { Causes } from './notes.js';

/** Capsule allows what matches any of the ways in which a list is given. */
interface Allowed {
  allowed?: string[];
  /** Capsule's webhook fills it in. */
  default?: string;
  [other: string]: unknown;
}

export interface Tenant extends KubeObject {
  spec?: {
    containerRegistries?: Allowed;
    storageClasses?: Allowed;
    priorityClasses?: Allowed;
    runtimeClasses?: Allowed;
    nodeSelector?: Record<string, string>;
    ingressOptions?: { allowedClasses?: Allowed; allowedHostnames?: Allowed };
    serviceOptions?: {
      allowedServices?: { nodePort?: boolean; loadBalancer?: boolean; externalName?: boolean };
      externalIPs?: { allowed?: string[] };
    };
  };
}

export const TENANT = defineKind<Tenant>('capsule.clastix.io/v1beta2', 'Tenant');

/** They come over with the objects and the marks that Capsule has made of them, or say nothing about a namespace. */
const NOT_RULES = [
  ...['owners', 'additionalRoleBindings', 'permissions', 'resourceQuotas', 'limitRanges', 'networkPolicies'],
  ...['namespaceOptions', 'preventDeletion', 'forceTenantPrefix'],
];
const SAID = [
  ...['containerRegistries', 'storageClasses', 'priorityClasses', 'runtimeClasses', 'nodeSelector'],
  ...['ingressOptions.allowedClasses', 'ingressOptions.allowedHostnames'],
  ...['serviceOptions.allowedServices', 'serviceOptions.externalIPs'],
];

function isSet(value: unknown): boolean {
  return isRecord(value) || Array.isArray(value) ? Object.values(value).some(isSet) : Boolean(value);
}

/** `unsaid` names each field that a TeamSpace cannot say. */
export function rulesOfTenant({ spec = {} }: Tenant): { rules: Rules; unsaid: string[] } {
  const { ingressOptions = {}, serviceOptions = {}, nodeSelector, ...rest } = spec;
  const others = [
    ...Object.entries(rest).filter(([field]) => !NOT_RULES.includes(field)),
    ...Object.entries({ ingressOptions, serviceOptions }).flatMap(([group, fields]) =>
      Object.entries(fields).map(([field, value]): [string, unknown] => [`${group}.${field}`, value]),
    ),
  ];
  const unsaid = others
    // The first is Capsule's default, and the second only allows more.
    .filter(([field, value]) => value !== 'Disabled' && field !== 'ingressOptions.allowWildcardHostnames')
    .flatMap(([field, value]) => (SAID.includes(field) || !isSet(value) ? [] : field));

  const list = (field: string, { allowed, default: usual, ...ways }: Allowed = {}): string[] | undefined => {
    const inexact = Object.keys(ways).filter((way) => isSet(ways[way]));
    unsaid.push(...[...inexact, ...(usual ? ['default'] : [])].map((way) => `${field}.${way}`));
    // The exact names alone would refuse what Capsule admits.
    return inexact.length > 0
      ? undefined
      : nonEmpty([...new Set([...(allowed ?? []), ...(allowed && usual ? [usual] : [])])]);
  };
  const types = { NodePort: 'nodePort', LoadBalancer: 'loadBalancer', ExternalName: 'externalName' } as const;
  const open = Object.entries(types).flatMap(([type, field]) =>
    serviceOptions.allowedServices?.[field] === false ? [] : type,
  );
  const rules = {
    images: list('containerRegistries', spec.containerRegistries)?.map((registry) => `${registry.replace(/\/$/, '')}/`),
    serviceTypes: open.length < Object.keys(types).length ? ['ClusterIP', ...open] : undefined,
    externalIPs: serviceOptions.externalIPs?.allowed?.map((one) =>
      one.includes('/') ? one : `${one}/${one.includes(':') ? 128 : 32}`,
    ),
    hosts: list('ingressOptions.allowedHostnames', ingressOptions.allowedHostnames),
    ingressClasses: list('ingressOptions.allowedClasses', ingressOptions.allowedClasses),
    storageClasses: list('storageClasses', spec.storageClasses),
    priorityClasses: list('priorityClasses', spec.priorityClasses),
    runtimeClasses: list('runtimeClasses', spec.runtimeClasses),
    nodeSelector: nonEmpty(mapValues(nodeSelector ?? {}, (value) => [value])),
  };
  return { rules, unsaid };
}

export function carryRules(draft: Draft): void {
  const { namespace, tenant } = draft.contents;
  const { rules = markedRules(namespace.metadata) ?? {}, unsaid = [] } = tenant ? rulesOfTenant(tenant) : {};
  for (const field of unsaid) draft.note(Causes.tenantRule, field);
  if (!tenant && tenantOf(namespace) !== undefined) draft.note(Causes.tenantMissing, tenantOf(namespace));
  for (const [rule, value] of Object.entries(rules).filter(([, given]) => given !== undefined)) {
    const what = `rules.${rule}`;
    if (!draft.options.policies) draft.note(Causes.noPolicies, what);
    else if (draft.offer(what, { rules: { ...draft.spec.rules, [rule]: value } }) && tenant)
      draft.note(Causes.stricter, what);
  }
}
