/**
 * Turns a cdk8s chart into a Helm template, so that no rule is written twice. The chart is synthesized with a
 * placeholder for each value, once for each setting of the switches, and the results are merged line by line.
 */
import { Yaml } from 'cdk8s';
import { diffArrays } from 'diff';
import { isRecord, mapValues } from '../../src/util/json.js';

/** A line of a template, or several that stay together, and the conditions under which it is output. */
interface Line {
  text: string;
  conditions: string[];
}

/** Stands for template text. Text of several lines is a list's item, and brings its own dashes. */
export function raw(text: string): string {
  return `raw-${Buffer.from(text).toString('hex')}`;
}

/** A value that holds whatever the expression gives. JSON is YAML, and keeps text as text. */
export function valueOf(expression: string): string {
  return raw(`{{ toJson ${expression} }}`);
}

/** Applies `change` to each node, the innermost first. */
export function rewrite(node: unknown, change: (node: unknown) => unknown): unknown {
  if (Array.isArray(node)) return change(node.map((item) => rewrite(item, change)));
  return change(isRecord(node) ? mapValues(node, (value) => rewrite(value, change)) : node);
}

/** The objects as template text. Braces in them stay text, as those of an alert's summary must. */
export function linesOf(objects: unknown[]): string[] {
  return objects
    .flatMap((object) => ['---', ...Yaml.stringify(object).trimEnd().split('\n')])
    .map((line) => {
      const [, start = '', hex] = /^(.*)raw-([0-9a-f]+)$/.exec(line) ?? [];
      if (!hex) return line.replaceAll('{{', '{{ "{{" }}');
      const text = Buffer.from(hex, 'hex').toString();
      return text.includes('\n') ? text.replace(/^/gm, start.replace(/- $/, '')) : start + text;
    });
}

/** One template that gives `render`'s lines for every setting of the switches, which are names of options. */
export function withSwitches<S extends string>(
  switches: readonly S[],
  render: (setting: Partial<Record<S, boolean>>) => string[],
): string[] {
  const merged = ([name, ...rest]: readonly S[], setting: Partial<Record<S, boolean>>): Line[] => {
    if (!name) return render(setting).map((text) => ({ text, conditions: [] }));
    const [on = [], off = []] = [true, false].map((value) => merged(rest, { ...setting, [name]: value }));
    const comparator = (a: Line, b: Line): boolean => a.text === b.text && a.conditions.join() === b.conditions.join();
    return diffArrays(on, off, { comparator }).flatMap(({ value, added, removed }) => {
      const condition = removed ? [`$options.${name}`] : added ? [`not $options.${name}`] : [];
      return value.map(({ text, conditions }) => ({ text, conditions: [...condition, ...conditions] }));
    });
  };
  let open: string[] = [];
  return [...merged(switches, {}), { text: '', conditions: [] }].flatMap(({ text, conditions }) => {
    let shared = 0;
    while (shared < open.length && open[shared] === conditions[shared]) shared++;
    const ends = open.slice(shared).map(() => '{{- end }}');
    open = conditions;
    return [...ends, ...conditions.slice(shared).map((condition) => `{{- if ${condition} }}`), text];
  });
}

export function when(condition: string, lines: string[]): string[] {
  return [`{{- if ${condition} }}`, ...lines, '{{- end }}'];
}
