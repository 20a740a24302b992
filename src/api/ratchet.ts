/**
 * Lets a stored value pass the rules that only refuse new input, for as long as it stays the same. The API server does
 * that by itself for an edit, but before 1.33 not for a write of the status.
 */
import { mapValues, nonEmpty } from '../util/json.js';
import { ADMISSION_ONLY, INSTALLED_VALUES, type Rule, type Schema } from './schema.js';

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

export function ratcheted(declared: Schema): Schema {
  const schema = keepingInstalledValues(declared);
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

/** An enum would refuse any edit of a list that holds a value of an earlier installation, even the removal of another item. */
function keepingInstalledValues(schema: Schema): Schema {
  const [name, field] = Object.entries(schema.items?.properties ?? {}).find(([, one]) => one[INSTALLED_VALUES]) ?? [];
  if (!name || !field) return schema;
  const values = JSON.stringify(field.enum);
  const allowed = `x.${name} in ${values}`;
  const message = `each ${name} must be one of ${values}, which are chosen at installation`;
  // As two rules, since the API server prices an optional list as if it had no limit.
  const rules: Rule[] = [
    { rule: `oldSelf.hasValue() || self.all(x, ${allowed})`, message, optionalOldSelf: true },
    { rule: `self.all(x, ${allowed} || oldSelf.exists(y, y.${name} == x.${name}))`, message },
  ];
  const properties = { ...schema.items?.properties, [name]: { ...field, enum: undefined, maxLength: 253 } };
  return { ...schema, items: { ...schema.items, properties }, [RULES]: [...(schema[RULES] ?? []), ...rules] };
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
