/**
 * Kubernetes cannot filter a list by rights, but it tells anyone their own rules. So in one namespace, each team's members
 * get a right on a resource that does not exist, under the name of the team's namespace.
 */
import type { PolicyRule } from '../kube/builtin.js';
import { defineKind } from '../kube/kinds.js';
import { API_VERSION, GROUP } from './names.js';

export const MEMBERSHIP = defineKind(API_VERSION, 'Membership');

export function membershipRule(namespace: string): PolicyRule {
  return { apiGroups: [GROUP], resources: [MEMBERSHIP.plural], verbs: ['get'], resourceNames: [namespace] };
}

export function namespacesIn(rules: readonly PolicyRule[]): string[] {
  const own = rules.filter(
    ({ apiGroups, resources }) => apiGroups?.includes(GROUP) && resources?.includes(MEMBERSHIP.plural),
  );
  return [...new Set(own.flatMap(({ resourceNames = [] }) => resourceNames))].sort();
}
