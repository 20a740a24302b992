/** A team's rules as they are to be in force, also while it is stalled. */
import { hasRules, IMAGE_VERSIONS, leastMode, RULE_LISTS, RULE_MODES, type Rules } from '../../api/rules.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { type Readiness, stalled } from '../../apply/status.js';
import { ifPresent } from '../../kube/read.js';
import { entry, mapValues, nonEmpty } from '../../util/json.js';
import { joinRules } from '../model/inherit.js';
import type { Layer, TeamInputs } from '../model/inputs.js';
import { withVariables } from '../model/localize.js';
import type { EffectiveSpec } from '../model/spec.js';
import { covers, hostName, imagePrefixes } from './entries.js';

export type RuleLayers = Pick<EffectiveSpec, 'rules' | 'classRules' | 'parentRules'>;

export const RULES_NOT_ENFORCED: Readiness = stalled(
  'RulesNotEnforced',
  'Rules need the admission policies, which this installation leaves out. Run "teamspace install --policies", on Kubernetes 1.30 or later, or remove the rules.',
);

/** With the variables filled in, and each entry in its one spelling. */
export function localRules({ rules, classRules, parentRules }: RuleLayers, team: TeamSpace): RuleLayers {
  const local = (given: Rules | undefined): Rules | undefined => {
    const [images, hosts] = [given?.images?.flatMap(imagePrefixes), withVariables(given?.hosts, team)?.map(hostName)];
    return given && joinRules({ ...given, images, hosts });
  };
  return { rules: local(rules), classRules: local(classRules), parentRules: local(parentRules) };
}

/** From what can be read. What a class or a parent last gave stands in for it while it is away or malformed. */
export function declaredRules(inputs: TeamInputs, had: RuleLayers = {}): RuleLayers {
  const { team, own, parent, teamClass, classDefaults } = inputs;
  const from = (layer: Layer | undefined, last: Rules | undefined): Rules | undefined =>
    layer && !layer.malformedRules ? layer.rules : last;
  const parentRules = parent && from(ifPresent(parent)?.own, had.parentRules);
  // A parent that is away may have named a class.
  const hasClass = teamClass ?? (parent && parent.state !== 'present');
  const classRules = hasClass ? from(classDefaults, had.classRules) : undefined;
  return localRules({ rules: joinRules(classRules, parentRules, from(own, had.rules)), classRules, parentRules }, team);
}

/** Whether it names a class or a parent whose rules can neither be read, nor be told from what it had. */
function hasUnknownSource(had: EffectiveSpec, { team, parent, className, classDefaults }: TeamInputs): boolean {
  const isAway = (layer: Layer | undefined): boolean => !layer || layer.malformedRules === true;
  return (
    (parent !== undefined && isAway(ifPresent(parent)?.own) && team.spec?.parent !== had.parent) ||
    (className !== undefined && isAway(classDefaults) && className !== had.className)
  );
}

/** For a stalled team: whatever is stricter than what it had. */
export function heldRules(had: EffectiveSpec, inputs: TeamInputs): RuleLayers {
  // Lists are joined, so without that source's, an exception would be taken for all that is allowed.
  if (hasUnknownSource(had, inputs)) return {};
  const { rules: wanted = {}, classRules, parentRules } = declaredRules(inputs, had);
  const before = had.rules ?? {};
  const strictest = <T>(levels: readonly T[], ...given: (T | undefined)[]): T | undefined =>
    levels.findLast((level) => given.includes(level));
  const enforces = strictest(RULE_MODES, wanted.mode ?? 'Enforce', leastMode(classRules)) === 'Enforce';
  const enforced = hasRules(before) && before.mode !== 'Warn';
  // A rule that is only to warn must not be enforced, and rules that refused nothing need their exceptions when they begin to.
  const [base, added] = enforced
    ? [before, enforces ? wanted : before]
    : hasRules(wanted)
      ? [{}, wanted]
      : [before, before];
  const mode = enforced || base === before ? before.mode : enforces ? 'Enforce' : 'Warn';

  const keys = nonEmpty({ ...base.nodeSelector, ...added.nodeSelector });
  // Whatever the mode, a range allows what would be refused without it.
  const none = had.podSecurity !== 'privileged' && (before.externalIPs ?? wanted.externalIPs) ? [] : undefined;
  const rules: Rules = {
    mode,
    ...Object.fromEntries(RULE_LISTS.map((name) => [name, both(name, base[name], added[name])])),
    imageVersion: strictest(
      IMAGE_VERSIONS,
      base.imageVersion,
      added.imageVersion,
      added === wanted ? classRules?.imageVersion : undefined,
    ),
    requiredLabels: joinRules(base, added)?.requiredLabels,
    externalIPs: both('externalIPs', before.externalIPs ?? none, (none ? wanted : added).externalIPs ?? none),
    nodeSelector:
      keys &&
      mapValues(
        keys,
        (_, key) => both('nodeSelector', entry(base.nodeSelector, key), entry(added.nodeSelector, key)) ?? [],
      ),
  };
  // A host that the class gave is not exclusive for being held.
  const shared = nonEmpty(had.classRules?.hosts?.filter((host) => rules.hosts?.includes(host)));
  return { rules: nonEmpty(rules), classRules: joinRules(classRules, shared && { hosts: shared }), parentRules };
}

/** What both lists allow. One that is unset allows everything. */
function both(name: keyof Rules, a: string[] | undefined, b: string[] | undefined): string[] | undefined {
  if (!a || !b) return a ?? b;
  const within = (list: string[], bound: string[]): string[] =>
    list.filter((narrow) => bound.some((wide) => covers(name, wide, narrow)));
  return [...new Set([...within(a, b), ...within(b, a)])];
}
