/** Installation options that stand for the chart's values, and what takes their place in a template. */
import { DEFAULT_OPTIONS, type InstallOptions, OPTION_ROWS } from '../../src/api/installation.js';
import { Annotation } from '../../src/api/names.js';
import { nameOfResource, type Resource, usualResources } from '../../src/api/object-kinds.js';
import { isRecord, sameJson, uniqueBy } from '../../src/util/json.js';
import { clusterPermissions } from '../permissions.js';
import { linesOf, raw, rewrite, valueOf } from './template.js';

/** The kinds that a chart may treat in a way of their own, such as those that the worker has rights to anyway. */
const KNOWN_KINDS = uniqueBy(
  [
    ...usualResources(),
    ...clusterPermissions(DEFAULT_OPTIONS).map(({ apiGroups: [group], resources: [plural] }) => ({ group, plural })),
  ].filter(({ plural }) => !plural.includes('/')),
  nameOfResource,
);
const otherKind = (index: number): Resource => ({ plural: `placeholder-plural-${index}`, group: 'placeholder-group' });

const STAND_INS = OPTION_ROWS.flatMap(([name, { placeholder }]) =>
  placeholder === undefined ? [] : [{ name, placeholder, variable: `$options.${name}` }],
);

export const PLACEHOLDERS: InstallOptions = {
  ...DEFAULT_OPTIONS,
  ...Object.fromEntries(STAND_INS.map(({ name, placeholder }) => [name, placeholder])),
  // Whatever a chart puts between two of the other kinds, it puts there for the known kind between them.
  objectKinds: [otherKind(0), ...KNOWN_KINDS.flatMap((kind, i) => [kind, otherKind(i + 1)])].map(nameOfResource),
};

/** The objects, which were synthesized with `PLACEHOLDERS`, as lines of a template. */
export function fillIn(objects: unknown[]): string[] {
  // What is left of a placeholder after that is inside a longer text, such as a CEL rule.
  return linesOf(rewrite(objects, replacement) as unknown[]).map((line) =>
    STAND_INS.reduce(
      (text, { placeholder, variable }) =>
        typeof placeholder === 'string'
          ? text.replaceAll(placeholder, `{{ ${variable} }}`)
          : text.replaceAll(JSON.stringify(placeholder), `{{ toJson ${variable} }}`),
      line,
    ),
  );
}

function replacement(node: unknown): unknown {
  for (const { placeholder, variable } of STAND_INS) {
    if (node === placeholder) return valueOf(variable);
    if (typeof placeholder === 'object' && node === placeholder[0])
      return raw(`{{- range ${variable} }}\n- {{ toJson . }}\n{{- end }}`);
  }
  if (Array.isArray(node)) return withKindLoop(node);
  if (isRecord(node) && node.served === true)
    return { ...node, storage: valueOf(`(eq $options.storageVersion ${JSON.stringify(node.name)})`) };
  const recorded = isRecord(node) && node[Annotation.installOptions];
  if (typeof recorded !== 'string') return node;
  const fields = Object.keys(JSON.parse(recorded) as object).map((key) => `"${key}":{{ toJson $options.${key} }}`);
  return { ...(node as object), [Annotation.installOptions]: raw(`'{${fields.join()}}'`) };
}

/** In a list of rules, one loop over `objectKinds` takes the place of the rules for the placeholders. */
function withKindLoop(rules: unknown[]): unknown[] {
  const places = rules.flatMap((rule, index) =>
    isRecord(rule) && String(rule.resources).startsWith('placeholder-plural') ? [index] : [],
  );
  const [first] = places;
  if (first === undefined) return rules;
  const usual = ({ plural, group }: Resource): string =>
    JSON.stringify(rules[first]).replace(otherKind(0).plural, plural).replace(otherKind(0).group, group);
  const exceptions = KNOWN_KINDS.flatMap((kind, index) => {
    const own = rules.slice((places[index] ?? 0) + 1, places[index + 1]);
    return sameJson(own, [JSON.parse(usual(kind))]) ? [] : [{ name: nameOfResource(kind), own }];
  });
  const loop = [
    '{{- range $options.objectKinds }}',
    '{{- $kind := get $options.resources . }}',
    `{{- if not (has . (list ${exceptions.map(({ name }) => `"${name}"`).join(' ')})) }}`,
    `- ${usual({ plural: '{{ $kind.plural }}', group: '{{ $kind.group }}' })}`,
    ...exceptions.flatMap(({ name, own }) =>
      own.length > 0 ? [`{{- else if eq . "${name}" }}`, ...own.map((rule) => `- ${JSON.stringify(rule)}`)] : [],
    ),
    '{{- end }}',
    '{{- end }}',
  ];
  return [...rules.slice(0, first), raw(loop.join('\n')), ...rules.slice((places.at(-1) ?? 0) + 1)];
}
