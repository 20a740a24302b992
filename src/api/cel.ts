/** Evaluates the CEL that the CRDs and the admission policies carry, with no cluster. */
import { Environment } from '@marcbachmann/cel-js';
import { memoize } from '../util/async.js';

const patternOf = memoize((pattern: string) => new RegExp(pattern));

/** With the functions of Kubernetes' own library that the rules use. */
const cel = new Environment({ unlistedVariablesAreDyn: true, enableOptionalTypes: true })
  .registerFunction('list.sum(): int', (items: bigint[]) => items.reduce((sum, item) => sum + item, 0n))
  .registerFunction(
    'string.find(string): string',
    (text: string, pattern: string) => patternOf(pattern).exec(text)?.[0] ?? '',
  )
  .registerFunction(
    'string.findAll(string): list<string>',
    (text: string, pattern: string) => text.match(new RegExp(pattern, 'g')) ?? [],
  );
const programOf = memoize((expression: string) => cel.parse(expression));

export function evaluateCel(expression: string, variables: Record<string, unknown>): unknown {
  return programOf(expression)(variables);
}
