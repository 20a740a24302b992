import { ApiObject, Chart, JsonPatch } from 'cdk8s';
import type { Construct } from 'constructs';
import { bodyOf } from '../../api/manifests.js';
import { Annotation, bindingName, Label } from '../../api/names.js';
import type { GrantEntry } from '../../api/teamspace.js';
import { setUserMap, synthesize } from '../../apply/synthesize.js';
import { CLUSTER_ROLE, NAMESPACE, ROLE_BINDING, type RoleBinding, type Subject } from '../../kube/builtin.js';
import { groupOf, type Kind } from '../../kube/kinds.js';
import { type KubeObject, type OwnerReference, pointer } from '../../kube/objects.js';
import { nonEmpty } from '../../support/json.js';
import { TEAM_ISOLATION, TEAM_LIMITS, TEAM_QUOTA, type TeamChildKind } from './children.js';
import { withGrantMembers } from './grants.js';
import { containerLimits } from './limits.js';
import { allMembers, subjectsWithRole } from './members.js';
import { isolationSpec } from './network.js';
import { withRaises } from './raises.js';
import { hardLimits, type Settings } from './settings.js';

export interface TeamChartProps {
  /** The TeamSpace's name. */
  readonly team: string;
  readonly namespace: string;
  /** The spec, with the class merged in. */
  readonly settings: Settings;
  /** What is laid over them for now. */
  readonly grants?: readonly GrantEntry[];
  /** What ties the namespace to its TeamSpace. @default - only the label */
  readonly ownership?: OwnershipMetadata;
  /** Whether the cluster's DNS is where OpenShift has it. @default false */
  readonly openShift?: boolean;
  /** The value of that label. @default - none, until the namespace has been checked */
  readonly nodeAccess?: string;
}

export interface OwnershipMetadata {
  readonly labels?: Record<string, string>;
  readonly annotations?: Record<string, string>;
  readonly ownerReferences?: OwnerReference[];
}

/**
 * All that one team gets. The objects are plain `ApiObject`s spelt as the API server stores them, so that they can be
 * compared with live ones; the generated `Kube*` classes would drop a quantity given as text.
 */
class TeamChart extends Chart {
  constructor(
    scope: Construct,
    id: string,
    { team, namespace, settings, grants = [], ownership = {}, openShift, nodeAccess }: TeamChartProps,
  ) {
    super(scope, id, { labels: { [Label.team]: team } });
    const add = ({ apiVersion, kind }: Kind, metadata: object, body?: object): ApiObject =>
      new ApiObject(this, String(this.node.children.length), { apiVersion, kind, metadata, ...body });

    const ours = {
      labels: {
        ...(settings.podSecurity && { [Label.podSecurity]: settings.podSecurity }),
        ...(settings.network?.locked && { [Label.networkLocked]: 'true' }),
        ...(settings.parent && { [Label.parent]: settings.parent }),
        ...(nodeAccess && { [Label.nodeAccess]: nodeAccess }),
        ...ownership.labels,
        [Label.team]: team,
      },
      annotations: nonEmpty({
        ...(settings.parentNamespace && { [Annotation.parentNamespace]: settings.parentNamespace }),
        ...ownership.annotations,
      }),
    };
    const namespaceObject = add(NAMESPACE, { name: namespace, ...ours, ownerReferences: ownership.ownerReferences });
    for (const field of ['labels', 'annotations'] as const) {
      const theirs = settings.namespaceMetadata?.[field];
      if (theirs) setUserMap(namespaceObject, `/metadata/${field}`, { ...theirs, ...ours[field] });
    }

    const addChild = (kind: TeamChildKind, spec: object | undefined, annotations?: object): unknown =>
      spec && add(kind, { name: kind.name, namespace, annotations }, { spec });
    const { hard, annotations } = withRaises(hardLimits(settings), grants);
    addChild(TEAM_LIMITS, { limits: [containerLimits(settings)] });
    addChild(TEAM_QUOTA, { hard }, annotations);
    addChild(TEAM_ISOLATION, isolationSpec(settings.network, openShift));
    const members = allMembers(withGrantMembers(settings, grants));
    for (const role of new Set(members.map((member) => member.role))) {
      const binding = bindingObject(team, namespace, role, subjectsWithRole(members, role));
      add(ROLE_BINDING, binding.metadata, binding);
    }
  }
}

export function bindingObject(team: string, namespace: string, role: string, subjects: Subject[]): RoleBinding {
  return {
    apiVersion: ROLE_BINDING.apiVersion,
    kind: ROLE_BINDING.kind,
    metadata: { name: bindingName(role), namespace, labels: { [Label.team]: team } },
    roleRef: { apiGroup: groupOf(CLUSTER_ROLE), kind: CLUSTER_ROLE.kind, name: role },
    subjects,
  };
}

/** The namespace comes first. */
export function teamObjects(props: TeamChartProps): [KubeObject, ...KubeObject[]] {
  return synthesize((app) => new TeamChart(app, 'team', props)) as [KubeObject, ...KubeObject[]];
}

interface ExtrasChartProps extends Pick<TeamChartProps, 'team' | 'namespace'> {
  readonly manifests: readonly KubeObject[];
}

/** A team's `objects` and `copies`. Users choose their keys, so all but the names goes past cdk8s' own conversion. */
class ExtrasChart extends Chart {
  constructor(scope: Construct, id: string, { team, namespace, manifests }: ExtrasChartProps) {
    super(scope, id, { namespace });
    for (const [index, manifest] of manifests.entries()) {
      const { apiVersion, kind, metadata } = manifest;
      const object = new ApiObject(this, String(index), { apiVersion, kind, metadata: { name: metadata.name } });
      setUserMap(object, '/metadata/labels', { ...metadata.labels, [Label.team]: team });
      setUserMap(object, '/metadata/annotations', metadata.annotations ?? {});
      for (const [field, value] of Object.entries(bodyOf(manifest)))
        if (value !== undefined) object.addJsonPatch(JsonPatch.add(pointer(field), value));
    }
  }
}

export function extraObjects(props: ExtrasChartProps): KubeObject[] {
  return props.manifests.length > 0 ? synthesize((app) => new ExtrasChart(app, 'extras', props)) : [];
}
