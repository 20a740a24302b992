/**
 * Moves stored objects to the CRDs' storage version. A write that changes nothing is stored all the same if the bytes differ, so
 * each object gets an empty patch. That names the version which was read, and so can lose no edit.
 */
import { createHash } from 'node:crypto';
import { formerStorage, storageOf } from '../api/crd.js';
import { crdName, type Definition } from '../api/definition.js';
import type { InstallOptions } from '../api/installation.js';
import { definitionsOf } from '../api/kinds.js';
import { GROUP } from '../api/names.js';
import { CRD } from '../kube/builtin.js';
import { KubeClient } from '../kube/client.js';
import { ApiError, explain, hasStatus } from '../kube/errors.js';
import { versionPath } from '../kube/kinds.js';
import { keyOf, type Metadata, type PatchOperation, type Stored } from '../kube/objects.js';
import { ifPresent } from '../kube/read.js';
import { mapConcurrently, pause } from '../util/async.js';
import { CliError, Exit } from '../util/errors.js';
import { managersIn } from './managed-fields.js';
import type { Step } from './parts.js';
import type { Installation } from './read.js';

const CONCURRENCY = 8;
const POLL_MS = 100;
const PATIENCE_MS = 60_000;
/** An API server gives writes that are under way this long, once a CRD has changed. */
const SETTLE_MS = 5000;
/** An object that others keep changing is given up after this many. */
const MOST_TRIES = 10;
const PROGRESS_EVERY = 250;

/** `release`: also make the objects fit for a release that serves no other version. No step if all is done. */
export async function planMigration(
  client: KubeClient,
  { crds }: Pick<Installation, 'crds'>,
  options: InstallOptions,
  { release, progress }: { release: boolean; progress: (line: string) => void },
): Promise<Step[]> {
  const version = options.storageVersion;
  const pending = await mapConcurrently(definitionsOf(options), CONCURRENCY, async (definition) => {
    const crd = ifPresent(crds.get(definition));
    if (!crd || formerStorage(crd, version).length > 0) return crd ? [definition] : [];
    const named =
      release && (await client.snapshot(definition, {}, (one) => managersIn(one, version))).items.length > 0;
    return named ? [definition] : [];
  });
  const kinds = pending.flat();
  const run = async (): Promise<void> => {
    const before = await mapConcurrently(kinds, CONCURRENCY, (kind) => client.get(CRD, crdName(kind)));
    for (const kind of kinds) await awaitStorage(client, kind, version);
    // The second round catches a write that was under way, or that reached an API server which had not seen the change.
    for (const round of ['rewriting', 'checking']) {
      const [failures, settled] = [[] as string[], pause(round === 'rewriting' ? SETTLE_MS : 0)];
      for (const kind of kinds)
        failures.push(
          ...(await rewriteAll(client, kind, release ? version : undefined, (count) =>
            progress(`${round} ${kind.plural}: ${count}`),
          )),
        );
      const next = 'No stored version was given up. Mend what refuses them, and run the same command again';
      if (failures.length > 0) throw new CliError([`these could not be rewritten. ${next}:`, ...failures].join('\n  '));
      await settled;
    }
    for (const [index, kind] of kinds.entries()) await trim(client, kind, version, before[index]);
  };
  const description = `store the ${kinds.map(({ plural }) => plural).join(', ')} as ${version}`;
  return kinds.length > 0 ? [{ description, run }] : [];
}

/** It gives the objects that were refused, each with the cause. */
async function rewriteAll(
  client: KubeClient,
  kind: Definition,
  retagAs: string | undefined,
  progress: (count: string) => void,
): Promise<string[]> {
  const rewriteOf = (object: Stored): Rewrite => {
    const [{ name, namespace, resourceVersion }, value] = [object.metadata, retagAs && managersIn(object, retagAs)];
    const operations: PatchOperation[] = value ? [{ op: 'replace', path: '/metadata/managedFields', value }] : [];
    return { metadata: { name, namespace, resourceVersion }, operations };
  };
  const rewrite = async ({ metadata, operations }: Rewrite, tries = 1): Promise<void> => {
    try {
      await client.patch(kind, metadata, operations);
    } catch (error) {
      if (!hasStatus(error, 404, 409) || tries === MOST_TRIES) throw error;
      const found = await client.get(kind, metadata.name, metadata.namespace);
      if (found) await rewrite(rewriteOf(found), tries + 1);
    }
  };

  const [{ items }, failures] = [await client.snapshot(kind, {}, rewriteOf), [] as string[]];
  let done = 0;
  await mapConcurrently(items, CONCURRENCY, async (item) => {
    await rewrite(item).catch((error: unknown) => {
      if (!(error instanceof ApiError)) throw error;
      failures.push(`${kind.kind} ${keyOf(item.metadata)}: ${explain(error)}`);
    });
    if (++done % PROGRESS_EVERY === 0 || done === items.length) progress(`${done} of ${items.length}`);
  });
  return failures.sort();
}

interface Rewrite {
  metadata: Metadata;
  operations: PatchOperation[];
}

/** Until the API server has taken up the CRD's change, a rewrite would change nothing, and pass for done. */
async function awaitStorage(
  client: KubeClient,
  { apiVersion, kind, plural }: Definition,
  version: string,
): Promise<void> {
  const hash = createHash('sha256').update(`${GROUP}/${version}/${kind}`).digest().subarray(0, 8).toString('base64');
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await pause(POLL_MS)) {
    const { resources } = await client.json<{ resources: { name: string; storageVersionHash?: string }[] }>({
      method: 'GET',
      path: versionPath(apiVersion),
    });
    if (resources.find(({ name }) => name === plural)?.storageVersionHash === hash) return;
  }
  throw new CliError(
    `the API server does not store ${plural} as ${version} yet. Run the same command again`,
    Exit.unknown,
  );
}

/** A CRD that has changed since `before` may have stored objects in another version meanwhile. */
async function trim(client: KubeClient, kind: Definition, version: string, before: Stored | undefined): Promise<void> {
  const crd = await client.get(CRD, crdName(kind));
  const identity = (one: Stored | undefined): string => `${one?.metadata.uid}/${one?.metadata.generation}`;
  if (!crd || storageOf(crd.spec) !== version || identity(crd) !== identity(before))
    throw new CliError(`someone changed the CRD ${crdName(kind)} meanwhile. Run the same command again`);
  await client.patch(CRD, crd.metadata, [{ op: 'add', path: '/status/storedVersions', value: [version] }], 'status');
}
