import type { Definition } from '../api/definition.js';
import type { InstallOptions } from '../api/installation.js';
import { TEAMSPACE_CLAIM } from '../api/teamspace-claim.js';
import { TEAMSPACE_GRANT } from '../api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../api/teamspace-request.js';
import { TEAMSPACE } from '../api/teamspace.js';
import { WEBAPP } from '../api/webapp.js';
import type { Reconciler } from '../apply/reconcile.js';
import type { WatchSpec } from '../apply/watch.js';
import type { Archive } from '../archive/archive.js';
import { NAMESPACES } from '../informers/watches.js';
import { APP_CHILD_WATCHES } from '../informers/webapps.js';
import type { KindOptions } from '../team/objects/kinds.js';
import { claimReconciler } from './claim/reconciler.js';
import { gcReconciler } from './gc/reconciler.js';
import { grantReconciler } from './grant/reconciler.js';
import { membershipReconciler } from './membership/reconciler.js';
import { nodeAccessReconciler } from './node-access/reconciler.js';
import { requestReconciler } from './request/reconciler.js';
import { summaryReconciler } from './summary/reconciler.js';
import { teamReconciler } from './teamspace/reconciler.js';
import { webAppReconciler } from './webapp/reconciler.js';
import { workloadsReconciler } from './workloads/reconciler.js';

export interface ManagedKind {
  definition: Definition;
  /** An optional kind whose CRD is not installed is simply left out. */
  required: boolean;
  /** The first reconciles the kind itself. */
  reconcilers: (options: InstallOptions & KindOptions) => [Reconciler, ...Reconciler[]];
  /** The objects that may have an ownerReference to one of this kind. */
  owned: readonly WatchSpec[];
}

/** Teams come first, since the others need a team's namespace. */
export function managedKinds(archive: Archive): ManagedKind[] {
  return [
    {
      definition: TEAMSPACE,
      required: true,
      reconcilers: (options) => [
        teamReconciler(archive, options),
        nodeAccessReconciler(options),
        summaryReconciler(options),
        membershipReconciler(),
        workloadsReconciler(options),
        gcReconciler(archive),
      ],
      owned: [NAMESPACES],
    },
    { definition: TEAMSPACE_GRANT, required: false, reconcilers: (options) => [grantReconciler(options)], owned: [] },
    {
      definition: TEAMSPACE_REQUEST,
      required: false,
      reconcilers: (options) => [requestReconciler(options)],
      owned: [],
    },
    { definition: TEAMSPACE_CLAIM, required: false, reconcilers: (options) => [claimReconciler(options)], owned: [] },
    {
      definition: WEBAPP,
      required: false,
      reconcilers: (options) => [webAppReconciler(options)],
      owned: [...APP_CHILD_WATCHES.values()],
    },
  ];
}
