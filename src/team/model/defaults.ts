/** Spells a manifest as the API server stores it, for the kinds whose whole body is compared. */
import { LIMIT_RANGE, type LimitRange, NETWORK_POLICY, ROLE_BINDING, type RoleBinding } from '../../kube/builtin.js';
import { groupOf } from '../../kube/kinds.js';
import type { KubeObject } from '../../kube/objects.js';
import { filterKeys, isRecord, mapValues, nonEmpty } from '../../util/json.js';

const MAPS = ['matchLabels', 'hard', 'max', 'min', 'default', 'defaultRequest', 'maxLimitRequestRatio'];

/** The server drops what is empty, but for a selector or a rule, where that means "all". */
export function withoutEmpty<T>(value: T): T {
  if (Array.isArray(value)) return value.map(withoutEmpty) as T;
  if (!isRecord(value)) return value;
  const kept = Object.entries(value).flatMap(([key, field]): [string, unknown][] => {
    if (MAPS.includes(key) && isRecord(field)) {
      const given = filterKeys(field, (name) => field[name] !== null);
      return Object.keys(given).length > 0 ? [[key, mapValues(given, String)]] : [];
    }
    const empty = (field ?? '') === '' || (Array.isArray(field) && field.length === 0);
    return empty ? [] : [[key, withoutEmpty(field)]];
  });
  return Object.fromEntries(kept) as T;
}

/** The manifest has to be well-formed. */
export function withDefaults({ metadata, ...rest }: KubeObject): KubeObject {
  const object = { ...withoutEmpty(rest), metadata } as KubeObject;
  switch (object.kind) {
    case NETWORK_POLICY.kind: {
      const spec = object.spec as Record<string, { ports?: object[] }[] | undefined>;
      const rules = (direction: string): object[] | undefined =>
        spec[direction]?.map((rule) => ({ ...rule, ports: rule.ports?.map((port) => ({ protocol: 'TCP', ...port })) }));
      const policyTypes = ['Ingress', ...(spec.egress ? ['Egress'] : [])];
      return {
        ...object,
        spec: { podSelector: {}, policyTypes, ...spec, ingress: rules('ingress'), egress: rules('egress') },
      };
    }
    case LIMIT_RANGE.kind: {
      const limits = (object as LimitRange).spec?.limits?.map((item) => {
        if (item.type !== 'Container') return item;
        const limit = nonEmpty({ ...item.max, ...item.default });
        return { ...item, default: limit, defaultRequest: nonEmpty({ ...item.min, ...limit, ...item.defaultRequest }) };
      });
      return { ...object, spec: { limits } };
    }
    case ROLE_BINDING.kind: {
      const [{ roleRef, subjects }, apiGroup] = [object as RoleBinding, groupOf(ROLE_BINDING)];
      return {
        ...object,
        roleRef: { ...roleRef, apiGroup: roleRef.apiGroup ?? apiGroup },
        subjects: subjects?.map((subject) => (subject.kind === 'ServiceAccount' ? subject : { apiGroup, ...subject })),
      };
    }
    default:
      return object;
  }
}
