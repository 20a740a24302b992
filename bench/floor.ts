/** The references: what a bare kept-alive client with the worker's rights needs, with no checks and no cache. */
import https from 'node:https';
import { DEFAULT_OPTIONS } from '../src/api/installation.js';
import { FINALIZER, NAMESPACE_PREFIX } from '../src/api/names.js';
import { TEAMSPACE, type TeamSpace } from '../src/api/teamspace.js';
import { referenceTo } from '../src/apply/actions.js';
import { teamHandlers } from '../src/controllers/teamspace/handlers.js';
import { teamSetup } from '../src/controllers/teamspace/observe.js';
import { type Kind, pathOf, usualPlural } from '../src/kube/kinds.js';
import type { KubeObject, Metadata, Stored } from '../src/kube/objects.js';
import { teamObjects } from '../src/team/desire.js';
import type { EffectiveSpec } from '../src/team/model/spec.js';
import { synthesizeObjects } from '../src/team/objects/declared.js';
import { mapConcurrently } from '../src/util/async.js';
import type { Rig } from './rig.js';

interface Answer {
  metadata: { uid?: string; continue?: string };
}
type Send = (path: string, type?: string, body?: unknown) => Promise<Answer>;

export async function bareClient({ cluster }: Rig): Promise<Send> {
  const agent = new https.Agent({ keepAlive: true, ca: Buffer.from(cluster.plane.caData, 'base64') });
  const authorization = `Bearer ${await cluster.token()}`;
  return (path, type, body) =>
    new Promise((resolve, reject) => {
      const headers = { authorization, ...(type && { 'content-type': `application/${type}` }) };
      const request = https.request(
        cluster.plane.server + path,
        { agent, method: type === 'json' ? 'POST' : type ? 'PATCH' : 'GET', headers },
        (response) => {
          let text = '';
          response.setEncoding('utf8').on('data', (chunk: string) => (text += chunk));
          response.on('end', () =>
            (response.statusCode ?? 500) < 300 ? resolve(JSON.parse(text) as Answer) : reject(new Error(text)),
          );
        },
      );
      request.on('error', reject).end(type && JSON.stringify(body));
    });
}

/** A team, and its objects with the namespace first. They are made beforehand, so the floor pays for no synthesis. */
export interface Order {
  team: Stored<TeamSpace>;
  objects: KubeObject[];
}

export function orderFor(team: Stored<TeamSpace>, effective: Partial<EffectiveSpec> = {}): Order {
  const props = { team: team.metadata.name, namespace: NAMESPACE_PREFIX + team.metadata.name };
  const ownership = { ownerReferences: [referenceTo(team)] };
  const own = teamObjects({ ...props, effective: { pods: 10, cpu: '1', ...effective }, ownership });
  return { team, objects: [...own, ...synthesizeObjects(props.team, props.namespace, effective.objects ?? [])] };
}

export function apply(send: Send, object: KubeObject): Promise<Answer> {
  const path = pathOf({ ...object, plural: usualPlural(object.kind) }, object.metadata);
  return send(`${path}?fieldManager=teamspace&force=true`, 'apply-patch+yaml', object);
}

export function addFinalizer(send: Send, kind: Kind, address: Metadata): Promise<Answer> {
  return send(pathOf(kind, address), 'merge-patch+json', { metadata: { finalizers: [FINALIZER] } });
}

/** The least status that makes it Ready. */
export function reportReady(send: Send, kind: Kind, address: Metadata, fields: object = {}): Promise<Answer> {
  const ready = {
    type: 'Ready',
    status: 'True',
    reason: 'Applied',
    message: 'Applied',
    observedGeneration: 1,
    lastTransitionTime: new Date().toISOString(),
  };
  const status = { observedGeneration: 1, ...fields, conditions: [ready] };
  return send(pathOf(kind, { ...address, subresource: 'status' }), 'merge-patch+json', { status });
}

/** A finalizer, the objects and a status for each team, 16 teams at a time. */
export async function provision(send: Send, orders: Order[]): Promise<void> {
  await mapConcurrently(orders, 16, async ({ team, objects }) => {
    const { name } = team.metadata;
    await addFinalizer(send, TEAMSPACE, { name });
    const answers: Answer[] = [];
    for (const object of objects) answers.push(await apply(send, object));
    const [namespace, namespaceUID] = [NAMESPACE_PREFIX + name, answers[0]?.metadata.uid];
    await reportReady(send, TEAMSPACE, { name }, { namespace, namespaceUID });
  });
}

/** Lists what the worker lists at its start, all kinds at once, in pages of 500. */
export async function listEverything(send: Send): Promise<void> {
  await Promise.all(
    teamHandlers(teamSetup(DEFAULT_OPTIONS)).map(async ({ watch }) => {
      const { labelSelector = '', fieldSelector = '' } = watch.selector ?? {};
      const query = new URLSearchParams({ limit: '500', labelSelector, fieldSelector });
      do
        query.set(
          'continue',
          (await send(`${pathOf(watch.kind, watch.selector)}?${query.toString()}`)).metadata.continue ?? '',
        );
      while (query.get('continue'));
    }),
  );
}
