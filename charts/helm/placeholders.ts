/** Installation options that stand for the chart's values, and what takes their place in a template. */
import { DEFAULT_OPTIONS } from '../../src/api/installation.js';
import { Annotation } from '../../src/api/names.js';
import { nameOfResource, type Resource, usualResources } from '../../src/api/object-kinds.js';
import { isRecord, sameJson, uniqueBy } from '../../src/support/json.js';
import { type InstallProps, MOST_PODS } from '../options.js';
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

export const PLACEHOLDERS = {
  namespace: 'placeholder-namespace',
  image: 'placeholder-image',
  maxPods: MOST_PODS - 1,
  roles: ['placeholder-role'],
  // Whatever a chart puts between two of the other kinds, it puts there for the known kind between them.
  objectKinds: [otherKind(0), ...KNOWN_KINDS.flatMap((kind, i) => [kind, otherKind(i + 1)])].map(nameOfResource),
} satisfies InstallProps;

/** The objects, which were synthesized with `PLACEHOLDERS`, as lines of a template. */
export function fillIn(objects: unknown[]): string[] {
  return linesOf(rewrite(objects, replacement) as unknown[]).map((line) =>
    line
      .replaceAll(PLACEHOLDERS.namespace, '{{ $options.namespace }}')
      .replaceAll(JSON.stringify(PLACEHOLDERS.roles), '{{ toJson $options.roles }}'),
  );
}

function replacement(node: unknown): unknown {
  if (node === PLACEHOLDERS.namespace) return valueOf('$options.namespace');
  if (node === PLACEHOLDERS.image) return valueOf('$options.image');
  if (node === PLACEHOLDERS.maxPods) return valueOf('$options.maxPods');
  if (node === PLACEHOLDERS.roles[0]) return raw('{{- range $options.roles }}\n- {{ toJson . }}\n{{- end }}');
  if (Array.isArray(node)) return withKindLoop(node);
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
