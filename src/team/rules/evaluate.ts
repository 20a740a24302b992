/** What admission would say of an object if it were new, by the policies' own expressions. */
import { evaluateCel } from '../../api/cel.js';
import { writersOf } from '../../apply/drift.js';
import type { KubeObject } from '../../kube/objects.js';
import { memoize } from '../../util/async.js';
import { Label } from '../../api/names.js';
import { askedBy, findingVariables, markVariables, PODS, type Scope, scopeOf } from './scopes.js';

export interface Violation {
  rule: string;
  /** The field and its value. */
  found: string;
  /** Such as `allows ClusterIP`. */
  asks: string;
}

const findingsOf = memoize(findingVariables);

function evaluateAll(expressions: Record<string, string>, scope: object, earlier = {}): Record<string, unknown> {
  const variables: Record<string, unknown> = { ...earlier };
  for (const [name, text] of Object.entries(expressions)) variables[name] = evaluateCel(text, { ...scope, variables });
  return variables;
}

/** Finds nothing in a namespace that has no rules, or in an object of a kind that no rule is about. */
export function ruleChecker(namespaceObject: KubeObject | undefined): (object: KubeObject) => Violation[] {
  if (!namespaceObject?.metadata.labels?.[Label.rules]) return () => [];
  const prepared = memoize((scope: Scope) => {
    const variables = evaluateAll(markVariables(scope), { namespaceObject });
    return { variables, asks: scope.checks.map((check) => evaluateCel(askedBy(check), { variables }) as string) };
  });
  return (stored) => {
    const scope = scopeOf(stored);
    if (!scope) return [];
    const [{ variables, asks }, object] = [
      prepared(scope),
      scope === PODS ? asCreated(stored) : { spec: {}, ...stored },
    ];
    const request = { kind: { kind: stored.kind } };
    const { found } = evaluateAll(findingsOf(scope), { namespaceObject, request, object, oldObject: null }, variables);
    return scope.checks.flatMap(({ rule }, index) =>
      ((found as string[][])[index] ?? []).map((one) => ({ rule, found: one, asks: asks[index] ?? '' })),
    );
  };
}

/** The scheduler's choice of a node has no field manager, and is not the pod's doing. */
function asCreated(pod: KubeObject): KubeObject {
  const { nodeName, ...spec } = pod.spec as { nodeName?: string };
  return nodeName && pod.metadata.uid && writersOf(pod, ['spec', 'nodeName']).length === 0 ? { ...pod, spec } : pod;
}

export function describeViolation({ rule, found, asks }: Violation): string {
  return `${found} (rules.${rule} ${asks})`;
}
