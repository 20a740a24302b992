/** The WebApp controller, and which WebApps each change concerns. */
import type { InstallOptions } from '../../api/installation.js';
import type { TeamSpace } from '../../api/teamspace.js';
import { validatorFor } from '../../api/validate.js';
import { WEBAPP, type WebApp } from '../../api/webapp.js';
import type { Reconciler } from '../../apply/reconcile.js';
import { type EventHandler, handler, keysIn, type Request, type Stores } from '../../apply/watch.js';
import { NAMESPACES, TEAMS } from '../../informers/watches.js';
import { APP_CHILD_WATCHES, APP_PODS, appKeyOf, WEBAPPS } from '../../informers/webapps.js';
import { keyOf } from '../../kube/objects.js';
import { targetNamespace } from '../../team/model/spec.js';
import { sameJson } from '../../util/json.js';
import { podQuotaOf, teamDefaults } from './fit.js';
import { observeApp } from './observe.js';
import { planApp } from './plan.js';
import { computeAppStatus } from './status.js';

function requestApp(stores: Stores, key: string): Request[] {
  return stores.store(WEBAPPS)?.has(key) ? [{ key, priority: 'event', rateLimited: true }] : [];
}

function requestNamespace(stores: Stores, namespace: string): Request[] {
  return keysIn(stores, WEBAPPS, namespace).map((key) => ({ key, priority: 'bulk' }));
}

const whatAppsRead = (team: TeamSpace | undefined): unknown => [
  team?.status?.namespaceUID,
  team && podQuotaOf(team),
  team?.status?.sleep?.asleep,
  teamDefaults(team)?.default,
];

const WEBAPP_HANDLERS: readonly EventHandler[] = [
  handler(WEBAPPS, ({ object }) => [{ key: keyOf(object.metadata), priority: 'event' }]),
  ...[...APP_CHILD_WATCHES.values()].map((watch) =>
    handler(watch, ({ object }, stores) => requestApp(stores, keyOf(object.metadata))),
  ),
  handler(APP_PODS, ({ object }, stores) => requestApp(stores, appKeyOf(object))),
  handler(NAMESPACES, ({ object }, stores) => requestNamespace(stores, object.metadata.name)),
  handler(TEAMS, ({ object, before, after }, stores) => {
    const requests = requestNamespace(stores, targetNamespace(object));
    return requests.length === 0 || sameJson(whatAppsRead(before), whatAppsRead(after)) ? [] : requests;
  }),
];

export function webAppReconciler(options: InstallOptions): Reconciler<WebApp, never> {
  const validate = validatorFor(WEBAPP, options, 'stored');
  return {
    watch: WEBAPPS,
    handlers: WEBAPP_HANDLERS,

    async decide(app, reader, { resync, now }) {
      const { webAppObjects } = await import('./chart.js');
      const observation = await observeApp(app, reader, validate);
      const plan = planApp(observation, webAppObjects, resync, now);
      return { plan, computeStatus: (execution) => computeAppStatus(observation, plan, execution, now) };
    },
  };
}
