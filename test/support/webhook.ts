/** A real admission webhook on loopback, for the test's own API server: it can refuse, change or hold a request. */
import { randomBytes } from 'node:crypto';
import https from 'node:https';
import { json } from 'node:stream/consumers';
import { Authority, type Identity } from '../../src/devcluster/authority.js';
import type { LocalCluster } from '../../src/devcluster/local-cluster.js';
import { defineKind, groupOf, type Kind, pathOf } from '../../src/kube/kinds.js';
import type { KubeObject, PatchOperation } from '../../src/kube/objects.js';
import { childAbort } from '../../src/util/async.js';
import { listen } from './proxies.js';
import { eventually } from './wait.js';

type Operation = 'CREATE' | 'UPDATE' | 'DELETE';

interface AdmissionRequest {
  uid: string;
  operation: Operation;
  resource: { group: string; version: string; resource: string };
  subResource?: string;
  name?: string;
  namespace?: string;
  userInfo: { username: string; groups?: string[] };
  /** Null in a delete. */
  object: KubeObject | null;
  /** Null in a create. */
  oldObject: KubeObject | null;
  dryRun?: boolean;
}

/** A list is a JSON patch, which only a mutating webhook may give. */
type Readiness = { allowed: true } | { allowed: false; message: string } | PatchOperation[];
export const allow: Readiness = { allowed: true };
export const deny = (message: string): Readiness => ({ allowed: false, message });

/** The request is held until this settles. `over` aborts when the API server gives up, or the webhook stops. */
type Handler = (request: AdmissionRequest, over: AbortSignal) => Readiness | Promise<Readiness>;

interface Rule {
  apiGroups: string[];
  apiVersions: string[];
  resources: string[];
  operations: Operation[];
}

/** A patch or an apply counts as the create or update that it comes to. */
export function rule(kind: Kind, operations: Operation[] = ['CREATE', 'UPDATE'], subresource?: string): Rule {
  const resource = subresource ? `${kind.plural}/${subresource}` : kind.plural;
  return { apiGroups: [groupOf(kind)], apiVersions: ['*'], resources: [resource], operations };
}

interface LabelSelector {
  matchLabels?: Record<string, string>;
  matchExpressions?: { key: string; operator: string; values?: string[] }[];
}

interface WebhookOptions {
  rules: Rule[];
  /** @default a validating webhook */
  mutating?: boolean;
  namespaceSelector?: LabelSelector;
  objectSelector?: LabelSelector;
  /** Only this user's requests are sent. */
  user?: string;
}

export interface Webhook {
  /** Allows what is still held, waits until the API server calls no more, and throws if the handler ever did. */
  stop(): Promise<void>;
}

const ADMISSION = 'admissionregistration.k8s.io/v1';
const MUTATING = defineKind(ADMISSION, 'MutatingWebhookConfiguration', 'mutatingwebhookconfigurations');
const VALIDATING = defineKind(ADMISSION, 'ValidatingWebhookConfiguration', 'validatingwebhookconfigurations');
/** The kind of the probe, since nothing else writes one. */
const PROBE = defineKind('scheduling.k8s.io/v1', 'PriorityClass', 'priorityclasses');
const PROBE_LABEL = 'example.com/webhook-probe';

/** Resolves once the webhook is in force. */
export async function startWebhook(cluster: LocalCluster, options: WebhookOptions, handler: Handler): Promise<Webhook> {
  const { mutating, user, ...settings } = options;
  const kind = mutating ? MUTATING : VALIDATING;
  const name = `webhook-${randomBytes(4).toString('hex')}`;
  const stopping = childAbort();
  const errors: unknown[] = [];
  let probes = 0;

  const decide = (request: AdmissionRequest, over: AbortSignal): Promise<Readiness> =>
    new Promise((resolve, reject) => {
      const probed = request.object?.metadata.labels?.[PROBE_LABEL];
      if (probed === name) probes++;
      if (probed || over.aborted) return resolve(allow);
      over.addEventListener('abort', () => resolve(allow));
      Promise.resolve(handler(request, over)).then(resolve, reject);
    });
  const { ca, identity } = await certificates(name);
  const server = https.createServer(identity, async (incoming, outgoing) => {
    const review = (await json(incoming).catch(() => undefined)) as { request: AdmissionRequest } | undefined;
    if (!review) return void outgoing.destroy();
    const over = childAbort(stopping.signal);
    outgoing.on('close', () => over.abort());
    const verdict = await decide(review.request, over.signal).catch((error: unknown) => {
      errors.push(error);
      return deny(`the handler threw ${String(error)}`);
    });
    outgoing.setHeader('content-type', 'application/json').end(answer(review.request, verdict));
  });
  // Otherwise a request can meet a connection that is just being closed as idle.
  server.keepAliveTimeout = 0;
  const url = `https://127.0.0.1:${await listen(server.unref())}`;

  // The API server loads a configuration as a whole, so a second entry tells whether the first is in force.
  const probeArrives = (expected: boolean): Promise<void> =>
    eventually(async () => {
      const before = probes;
      const metadata = { name, labels: { [PROBE_LABEL]: name } };
      const body = { apiVersion: PROBE.apiVersion, kind: PROBE.kind, metadata, value: 0 };
      await cluster.admin.text({ method: 'POST', path: `${pathOf(PROBE)}?dryRun=All`, body });
      if (probes > before !== expected) throw new Error(`${name} is ${expected ? 'not' : 'still'} in force`);
    });
  const common = {
    clientConfig: { url, caBundle: Buffer.from(ca).toString('base64') },
    admissionReviewVersions: ['v1'],
    sideEffects: 'None',
  };
  const webhooks = [
    {
      ...common,
      name: `${name}.example.com`,
      timeoutSeconds: 30,
      matchConditions: user && [{ name: 'user', expression: `request.userInfo.username == ${JSON.stringify(user)}` }],
      ...settings,
    },
    {
      ...common,
      name: `probe.${name}.example.com`,
      rules: [rule(PROBE, ['CREATE'])],
      objectSelector: { matchLabels: { [PROBE_LABEL]: name } },
    },
  ];

  const stop = async (): Promise<void> => {
    stopping.abort();
    try {
      await cluster.admin.delete(kind, { name });
      await probeArrives(false);
    } finally {
      server.close().closeAllConnections();
    }
    if (errors.length > 0) throw errors[0];
  };
  try {
    await cluster.admin.create(kind, { apiVersion: ADMISSION, kind: kind.kind, metadata: { name }, webhooks });
    await probeArrives(true);
  } catch (error) {
    await stop();
    throw error;
  }
  return { stop };
}

async function certificates(name: string): Promise<{ ca: string; identity: Identity }> {
  const authority = await Authority.create();
  return { ca: authority.cert, identity: await authority.loopbackServer(name) };
}

function answer({ uid }: AdmissionRequest, verdict: Readiness): string {
  const response = Array.isArray(verdict)
    ? { allowed: true, patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(verdict)).toString('base64') }
    : { allowed: verdict.allowed, status: verdict.allowed ? undefined : { code: 403, message: verdict.message } };
  return JSON.stringify({ apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response: { uid, ...response } });
}
