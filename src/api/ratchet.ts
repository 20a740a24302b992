/**
 * Lets a stored value pass the rules that only refuse new input, for as long as it stays the same. The API server does
 * that by itself for an edit, but before 1.33 not for a write of the status.
 */
import { mapValues, nonEmpty } from '../support/json.js';
import { ADMISSION_ONLY, type Rule, type Schema } from './schema.js';

const RULES = 'x-kubernetes-validations';

/** The schema without those rules. */
export function forStored(schema: Schema): Schema {
  return {
    ...schema,
    properties: schema.properties && mapValues(schema.properties, (field) => field && forStored(field)),
    additionalProperties: schema.additionalProperties && forStored(schema.additionalProperties),
    items: schema.items && forStored(schema.items),
    [RULES]: nonEmpty(schema[RULES]?.filter((rule) => !rule[ADMISSION_ONLY])),
  };
}

export function ratcheted(schema: Schema): Schema {
  const { properties, items } = schema;
  // An item has no earlier self to compare with, so its list takes over its rules.
  const rules = [...(schema[RULES] ?? []), ...(items ? rulesOfItems(items, 'self', 0) : [])].map((rule) =>
    rule[ADMISSION_ONLY]
      ? { ...rule, rule: `(oldSelf.hasValue() && oldSelf.value() == self) || (${rule.rule})`, optionalOldSelf: true }
      : rule,
  );
  return {
    ...schema,
    properties: properties && mapValues(properties, ratcheted),
    items: items && forStored(items),
    [RULES]: nonEmpty(rules),
  };
}

function rulesOfItems(items: Schema, list: string, depth: number): Rule[] {
  const item = `item${depth}`;
  return rulesAbout(items, item, depth + 1).map((rule) => ({ ...rule, rule: `${list}.all(${item}, ${rule.rule})` }));
}

function rulesAbout({ properties = {}, items, [RULES]: rules = [] }: Schema, value: string, depth: number): Rule[] {
  return [
    ...rules
      .filter((rule) => rule[ADMISSION_ONLY])
      .map((rule) => ({ ...rule, rule: rule.rule.replace(/\bself\b/g, value) })),
    ...(items ? rulesOfItems(items, value, depth) : []),
    ...Object.entries(properties).flatMap(([name, field]) =>
      rulesAbout(field, `${value}.${name}`, depth).map((rule) => ({
        ...rule,
        rule: `!has(${value}.${name}) || (${rule.rule})`,
      })),
    ),
  ];
}
