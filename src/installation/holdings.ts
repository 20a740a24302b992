/** What the teams have, as far as an installation's options bear on it. */
import type { InstallOptions } from '../api/installation.js';
import { bindingName, COPIES_NAME, Label, REQUESTER_NAME } from '../api/names.js';
import { nameOfKind, nameOfResource, objectResources } from '../api/object-kinds.js';
import type { TeamSpace } from '../api/teamspace.js';
import { compact } from '../apply/watch.js';
import { type PolicyRule, ROLE_BINDING, type RoleBinding, SECRET, SERVICE_ACCOUNT } from '../kube/builtin.js';
import type { KubeClient } from '../kube/client.js';
import { findKind, servedVersions } from '../kube/discovery.js';
import { groupKind, isKind, type Kind } from '../kube/kinds.js';
import { isDeleting, type Stored } from '../kube/objects.js';
import { targetNamespace } from '../team/model/spec.js';
import { isKept, isReplaceable } from '../team/objects/lifetime.js';
import { originOfObject } from '../team/objects/marks.js';
import { memoize } from '../util/async.js';
import { uniqueBy } from '../util/json.js';

export interface Held {
  kind: Kind;
  /** Without its body, which may be a Secret's. */
  object: Stored & Partial<Pick<RoleBinding, 'roleRef'>>;
  holdsNothing: boolean;
}

/** It lists each kind once, so a second look takes a new one. */
export class Holdings {
  private readonly list = memoize((kind: Kind) => this.read(kind), groupKind);

  constructor(
    private readonly client: KubeClient,
    readonly teams: readonly TeamSpace[],
  ) {}

  /** The copies of Secrets, after the bindings by which the worker would write them again. */
  async secretCopies(): Promise<Held[]> {
    return [
      ...(await this.list(ROLE_BINDING)).filter(isCopiesBinding),
      ...(await this.list(SECRET)).filter(({ object }) => originOfObject(object) === 'Copied'),
    ];
  }

  /** The members' bindings of other roles than these. */
  async bindingsBeyond(roles: readonly string[]): Promise<Held[]> {
    return (await this.list(ROLE_BINDING)).filter(
      ({ object: { metadata, roleRef } }) =>
        roleRef && metadata.name === bindingName(roleRef.name) && ![...roles, REQUESTER_NAME].includes(roleRef.name),
    );
  }

  /** The declared objects of kinds that these options do not allow. The worker's `rules` tell of those that no inventory lists. */
  async objectsBeyond(options: InstallOptions, rules: readonly PolicyRule[] = []): Promise<Held[]> {
    const { client, teams } = this;
    if (teams.length === 0) return [];
    const inventory = teams.flatMap(({ status }) => status?.inventory ?? []);
    const written = rules.filter(({ verbs }) => verbs.includes('create') && verbs.includes('delete'));
    const found = await Promise.all([
      ...uniqueBy(inventory, groupKind).map((type) => findKind(client, type)),
      ...written.map(async ({ apiGroups: [group = ''] = [], resources: [plural = ''] = [] }) => {
        return (await servedVersions(client, group, plural))[0];
      }),
    ]);
    const allowed = objectResources(options).map(nameOfResource);
    const kinds = found
      .filter((kind) => kind !== undefined)
      .filter((kind) => !isKind(kind, SECRET) && !allowed.includes(nameOfKind(kind)));
    const held = await Promise.all(uniqueBy(kinds, groupKind).map((kind) => this.list(kind)));
    return held.flat().filter((each) => originOfObject(each.object) && !isCopiesBinding(each));
  }

  /** Only in the namespaces that are still teams'. What is in one that was let go is its new owner's. */
  private async read(kind: Kind): Promise<Held[]> {
    const namespaces = new Map(this.teams.map((team) => [team.metadata.name, targetNamespace(team)]));
    const keep = (whole: Stored): Held | undefined => {
      const { namespace, labels } = whole.metadata;
      if (namespaces.get(labels?.[Label.team] ?? '') !== namespace || isDeleting(whole)) return undefined;
      return { kind, object: compact(whole, ['roleRef'], 'none'), holdsNothing: holdsNothing(whole) };
    };
    return (await this.client.snapshot(kind, { labelSelector: Label.team }, keep)).items;
  }
}

function isCopiesBinding({ object }: Held): boolean {
  return isKind(object, ROLE_BINDING) && object.metadata.name === COPIES_NAME;
}

/** Whatever may hold data stays, and so do limits, which the worker can still remove once they leave the spec. */
function holdsNothing(object: Stored): boolean {
  return isKind(object, SERVICE_ACCOUNT)
    ? originOfObject(object) === 'Created' && !isKept(object)
    : isReplaceable(object);
}
