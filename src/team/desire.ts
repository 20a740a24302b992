/** What a team that has its namespace, or is about to, should have there. */
import { ApiObject } from 'cdk8s';
import { Annotation, Label } from '../api/names.js';
import { NodeAccess } from '../api/node-access.js';
import { type EditableMetadata, referenceTo } from '../apply/actions.js';
import { type Pair, pairUp } from '../apply/diff.js';
import type { ReconcileContext } from '../apply/reconcile.js';
import { newChart, setUserMap, synthesize } from '../apply/synthesize.js';
import { NAMESPACE, ROLE_BINDING } from '../kube/builtin.js';
import type { Kind } from '../kube/kinds.js';
import type { KubeObject, Stored } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import { nonEmpty } from '../util/json.js';
import { withinHeld, withoutNewAccess } from './access/allowed.js';
import { bindingObject } from './access/bindings.js';
import { TEAM_CHILDREN, TEAM_ISOLATION, TEAM_LIMITS, TEAM_QUOTA, type TeamChildKind } from './model/children.js';
import { claimLabels } from './model/claim.js';
import { type Access, boundMembers, membersIn, subjectsWithRole } from './model/members.js';
import { type Overlay, withOverlayMembers } from './model/overlay.js';
import { type EffectiveSpec, hardLimits, targetNamespace } from './model/spec.js';
import { lifecycleAnnotation } from './namespace/ownership.js';
import type { Protection } from './namespace/protection.js';
import { isolationSpec, isOnOpenShift } from './network/policy.js';
import { holdsUpAccess, type PlannedObject, planObjects } from './objects/plan.js';
import type { Observed } from './observed.js';
import { containerLimits } from './quota/limit-range.js';
import { withRaises } from './quota/raises.js';
import type { Resolved } from './resolve.js';
import { ruleMarks } from './rules/marks.js';

export interface Desired {
  /** The effective spec, less any access that could not be confirmed. */
  effective: EffectiveSpec;
  /** What was synthesized, beside what is there. */
  compared: { namespace: Pair; children: Pair<TeamChildKind>[] };
  objects: PlannedObject[];
}

/** Only `Delete` with no grace sets a reference: under `--cascade=foreground` the collector follows it before our finalizer runs. */
export function ownershipMetadata(observed: Observed, protection: Protection, expiresAt?: string): EditableMetadata {
  const { team, claim } = observed;
  const { origin, policy, grace } = protection;
  const lifecycle = lifecycleAnnotation({ ...protection, expiresAt });
  return {
    annotations: { [Annotation.origin]: `${origin}/${team.metadata.uid}`, ...lifecycle },
    labels: nonEmpty({ ...(policy === 'Forbid' && { [Label.protected]: 'true' }), ...(claim && claimLabels(claim)) }),
    ownerReferences: policy === 'Delete' && !grace ? [referenceTo(team)] : undefined,
  };
}

export function desire(
  observed: Observed,
  resolved: Resolved & { effective: EffectiveSpec },
  ownership: EditableMetadata,
  context: ReconcileContext,
): Desired {
  const { team, target, children, others, objectKinds, inventoryObjects, unreadSource } = observed;
  const live = ifPresent(target)?.namespace;
  // What was last applied may be out of date, so after a failed read it gives nobody what they do not hold now.
  const held = (): Access => ({
    ...membersIn(children),
    objects: [...inventoryObjects.objects.values()].flatMap((object) => ifPresent(object.live) ?? []),
  });
  const effective = live && unreadSource ? withinHeld(resolved.effective, held()) : resolved.effective;
  const overlays = resolved.overlays.inForce.map((overlay) =>
    live && overlay.unconfirmed ? { ...overlay, members: withoutNewAccess(overlay, held()).members } : overlay,
  );
  const { now, resync } = context;
  const objects = planObjects({ ...observed, now, resync }, effective, resolved.mode === 'apply');
  // Only those who had access then keep it. An overlay is not held up.
  const members = holdsUpAccess(objects) && withoutNewAccess(effective, resolved.lastAppliedSpec ?? {});
  // A new namespace has no pods. Of any other, a controller of its own decides.
  const mark = live ? live.metadata.labels?.[Label.nodeAccess] : NodeAccess.deny;
  const [desired, ...rest] = teamObjects({
    team: team.metadata.name,
    namespace: targetNamespace(team),
    effective: { ...effective, ...members },
    overlays,
    ownership,
    openShift: isOnOpenShift(live),
    nodeAccess: objectKinds.options.policies ? mark : undefined,
  });
  // Someone else's object counts only where it stands in a child's place.
  const pairs = pairUp(TEAM_CHILDREN, rest, [...children, ...others]).filter(
    (pair) => pair.desired ?? children.includes(pair.live as Stored),
  );
  const namespace = { kind: { ...NAMESPACE, body: [] }, desired, live };
  return { effective, objects, compared: { namespace, children: pairs } };
}

interface TeamChartProps {
  /** The TeamSpace's name. */
  readonly team: string;
  readonly namespace: string;
  /** The spec, with the class merged in. */
  readonly effective: EffectiveSpec;
  /** What is laid over it for now. */
  readonly overlays?: readonly Overlay[];
  /** What ties the namespace to its TeamSpace. @default - only the label */
  readonly ownership?: EditableMetadata;
  /** Whether the cluster's DNS is where OpenShift has it. @default false */
  readonly openShift?: boolean;
  /** The value of that label. @default - none, until the namespace has been checked */
  readonly nodeAccess?: string;
}

/**
 * All that one team gets, the namespace first. The objects are plain `ApiObject`s spelt as the API server stores them, so
 * that they can be compared with live ones; the generated `Kube*` classes would drop a quantity given as text.
 */
export function teamObjects(props: TeamChartProps): [KubeObject, ...KubeObject[]] {
  const { team, namespace, effective, overlays = [], ownership = {}, openShift, nodeAccess } = props;
  const chart = newChart({ labels: { [Label.team]: team } });
  const add = ({ apiVersion, kind }: Kind, metadata: object, body?: object): ApiObject =>
    new ApiObject(chart, String(chart.node.children.length), { apiVersion, kind, metadata, ...body });

  const rules = ruleMarks(effective);
  const ours = {
    labels: {
      ...rules.labels,
      ...Object.fromEntries(overlays.flatMap(({ labels = {} }) => Object.entries(labels))),
      ...(effective.podSecurity && { [Label.podSecurity]: effective.podSecurity }),
      ...(effective.network?.locked && { [Label.networkLocked]: 'true' }),
      ...(effective.parent && { [Label.parent]: effective.parent }),
      ...(nodeAccess && { [Label.nodeAccess]: nodeAccess }),
      ...ownership.labels,
      [Label.team]: team,
    },
    annotations: nonEmpty({
      ...rules.annotations,
      ...(effective.parentNamespace && { [Annotation.parentNamespace]: effective.parentNamespace }),
      ...ownership.annotations,
    }),
  };
  const namespaceObject = add(NAMESPACE, { name: namespace, ...ours, ownerReferences: ownership.ownerReferences });
  for (const field of ['labels', 'annotations'] as const) {
    const theirs = effective.namespaceMetadata?.[field];
    if (theirs) setUserMap(namespaceObject, `/metadata/${field}`, { ...theirs, ...ours[field] });
  }

  const addChild = (kind: TeamChildKind, spec: object | undefined, annotations?: object): unknown =>
    spec && add(kind, { name: kind.name, namespace, annotations }, { spec });
  const { hard, annotations } = withRaises(hardLimits(effective), overlays);
  addChild(TEAM_LIMITS, { limits: [containerLimits(effective)] });
  addChild(TEAM_QUOTA, { hard }, annotations);
  addChild(TEAM_ISOLATION, isolationSpec(effective.network, openShift));

  const members = boundMembers(withOverlayMembers(effective, overlays));
  for (const role of new Set(members.map((member) => member.role))) {
    const binding = bindingObject(team, namespace, role, subjectsWithRole(members, role));
    add(ROLE_BINDING, binding.metadata, binding);
  }
  return synthesize(chart) as [KubeObject, ...KubeObject[]];
}
