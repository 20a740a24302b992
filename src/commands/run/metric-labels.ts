import { InvalidArgumentError } from 'commander';
import { QUALIFIED_NAME } from '../../api/schema.js';
import { metricLabelName } from '../../worker/team-info.js';

const LONGEST_PREFIX = 253;

/** Parses one `--metric-labels`, and adds its keys to those of earlier ones. */
export function metricLabels(text: string, earlier: readonly string[] = []): string[] {
  const byName = new Map<string, string>();
  for (const key of [...earlier, ...text.split(',').map((part) => part.trim())]) {
    if (!new RegExp(QUALIFIED_NAME).test(key) || key.indexOf('/') > LONGEST_PREFIX)
      throw new InvalidArgumentError(`"${key}" is no label key. Write keys such as cost-center,example.com/owner.`);
    const name = metricLabelName(key);
    const other = byName.get(name) ?? key;
    if (other !== key) throw new InvalidArgumentError(`"${other}" and "${key}" would both be ${name}. Leave one out.`);
    byName.set(name, key);
  }
  return [...byName.values()];
}
