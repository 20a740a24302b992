/**
 * The marks on a namespace from which the admission policies read its rules: a label with the mode, and an annotation for
 * each rule. CEL parses no JSON, so a list is separated by commas.
 */
import { Label, RULE_MARK_PREFIX } from '../../api/names.js';
import { hasRules, RULE_LISTS, type Rules } from '../../api/rules.js';
import type { Metadata } from '../../kube/objects.js';
import { filterKeys, groupBy, nonEmpty } from '../../util/json.js';
import type { EffectiveSpec } from '../model/spec.js';
import { boundsOf } from './entries.js';

type Marks = Pick<Metadata, 'labels' | 'annotations'>;

/** Two follow from the rules: the bounds of each range, and the hosts that the class did not give. */
export type MarkName = Exclude<keyof Rules, 'mode'> | 'externalIPBounds' | 'exclusiveHosts';

export const markKey = (name: MarkName): string => RULE_MARK_PREFIX + name;

export function ruleMarks({ rules, classRules }: Pick<EffectiveSpec, 'rules' | 'classRules'>): Marks {
  if (!rules || !hasRules(rules)) return {};
  const { mode = 'Enforce', imageVersion, nodeSelector, ...lists } = rules;
  const marks: Partial<Record<MarkName, string[]>> = {
    ...lists,
    imageVersion: imageVersion && [imageVersion],
    // Each key stands alone too, so that one with no value is still required.
    nodeSelector: nonEmpty(
      Object.entries(nodeSelector ?? {}).flatMap(([key, values]) => [key, ...values.map((one) => `${key}=${one}`)]),
    ),
    externalIPBounds: lists.externalIPs?.map((range) => boundsOf(range).join('-')),
    exclusiveHosts: nonEmpty(lists.hosts?.filter((host) => !classRules?.hosts?.includes(host))),
  };
  // A list whose one entry is "" must not read as an empty one.
  const text = (list: string[]): string => list.join() || (list.length > 0 ? ',' : '');
  const annotations = Object.entries(marks).flatMap(([name, list]) =>
    list ? [[RULE_MARK_PREFIX + name, text(list)]] : [],
  );
  return { labels: { [Label.rules]: mode }, annotations: Object.fromEntries(annotations) as Record<string, string> };
}

export function markedList({ annotations }: Marks, name: MarkName): string[] | undefined {
  const text = annotations?.[markKey(name)];
  return text === undefined ? undefined : [...new Set(text ? text.split(',') : [])];
}

/** The rules in force in a namespace. */
export function markedRules(marks: Marks): Rules | undefined {
  const mode = marks.labels?.[Label.rules];
  if (!mode) return undefined;
  const pairs = (markedList(marks, 'nodeSelector') ?? []).map((entry) => entry.split('='));
  const selected = [...groupBy(pairs, ([key]) => key)].map(([key, own]) => [key, own.flatMap((pair) => pair.slice(1))]);
  const rules: Record<string, unknown> = {
    mode,
    ...Object.fromEntries(RULE_LISTS.map((name) => [name, markedList(marks, name)])),
    imageVersion: markedList(marks, 'imageVersion')?.[0],
    nodeSelector: nonEmpty(Object.fromEntries(selected) as object),
  };
  return filterKeys(rules, (name) => rules[name] !== undefined);
}
