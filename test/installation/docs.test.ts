/** What the manual tells a reader to do. docs/development.md says how to write a page for it. */
import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { Annotation, ARCHIVE_NAMESPACE, GROUP, SHARED_NAMESPACE } from '../../src/api/names.js';
import { TEAMSPACE_CLAIM } from '../../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS } from '../../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT } from '../../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST } from '../../src/api/teamspace-request.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { WEBAPP } from '../../src/api/webapp.js';
import { CONFIG_MAP, NAMESPACE, POD, SECRET } from '../../src/kube/builtin.js';
import { isKind } from '../../src/kube/kinds.js';
import { useCluster } from '../support/cluster.js';
import { Running, scratchDirectory } from '../support/command.js';
import { condition, core } from '../support/objects.js';
import { manifestsOf } from '../support/page-manifests.js';
import { type Block, blocksOf, PAGES, readPage } from '../support/pages.js';
import { eventually } from '../support/wait.js';

/** Other projects' kinds, which this API server cannot judge. */
const FOREIGN = [
  'kustomize.config.k8s.io/Kustomization',
  'kustomize.toolkit.fluxcd.io/Kustomization',
  'monitoring.coreos.com/PodMonitor',
  'monitoring.coreos.com/PrometheusRule',
  'monitoring.coreos.com/ServiceMonitor',
];
/** In an order in which they can be deleted. */
const WITH_STATUS = [WEBAPP, TEAMSPACE_REQUEST, TEAMSPACE_GRANT, TEAMSPACE_CLAIM, TEAMSPACE];
const RUNNING = { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] };

describe('the manifests', () => {
  const cluster = useCluster({ install: { copySecrets: true }, worker: [] });
  const namespaces = async () => (await cluster.admin.list(NAMESPACE)).map(({ metadata }) => metadata.name);
  let served: string[];
  let lasting: string[];
  /** The manifests of the built-in objects that this page has created. */
  const created: string[] = [];

  beforeAll(async () => {
    served = (await cluster.must(['api-versions'])).trim().split('\n');
    lasting = [...(await namespaces()), ARCHIVE_NAMESPACE];
  });

  /** An earlier page's namespace of that name may still be terminating. */
  const settledNamespace = (name: string) =>
    eventually(async () => {
      const namespace = await cluster.admin.get(NAMESPACE, name);
      expect(namespace?.metadata.deletionTimestamp).toBeUndefined();
      return namespace;
    }, 60_000);

  async function supplyNamespace(name: string, annotations?: object) {
    if (!(await settledNamespace(name)))
      await cluster.admin.create(NAMESPACE, core('Namespace', name, { annotations }));
  }

  /** What the reader has, or makes with a command. */
  async function supplyFor({ kind, metadata, spec }) {
    if (kind === 'Namespace') await settledNamespace(metadata.name);
    if (metadata.namespace) await supplyNamespace(metadata.namespace);
    if (kind === TEAMSPACE.kind && spec?.namespace && !spec.createNamespace)
      await supplyNamespace(spec.namespace, { [Annotation.adopt]: metadata.name });
    for (const copy of spec?.copies ?? spec?.defaults?.copies ?? []) {
      const source = copy.kind === SECRET.kind ? SECRET : CONFIG_MAP;
      if (!(await cluster.admin.get(source, copy.name, SHARED_NAMESPACE)))
        await cluster.admin.create(source, core(copy.kind, copy.name, { namespace: SHARED_NAMESPACE }));
    }
  }

  /** There is no kubelet. */
  async function runPods(namespace: string) {
    for (const { metadata, status } of await cluster.admin.list(POD, { namespace }))
      if (status.phase === 'Pending')
        await cluster.edit(POD, { ...metadata, subresource: 'status' }, { status: RUNNING });
  }

  /** With no reason, it has to become Ready. */
  async function settle({ apiVersion, kind, metadata: { name, namespace } }, reason?: string) {
    const ours = WITH_STATUS.find((each) => isKind({ apiVersion, kind }, each));
    if (!ours) return;
    await eventually(async () => {
      if (ours === WEBAPP) await runPods(namespace);
      const object = await cluster.admin.get(ours, name, namespace);
      const wanted = {
        name,
        observedGeneration: object.metadata.generation,
        ...(reason ? { reason } : { status: 'True' }),
      };
      expect({ name, ...condition(object) }).toEqual(expect.objectContaining(wanted));
    }, 60_000);
  }

  async function applyBlock(block: Block) {
    // A team may wait for a parent or a class further down, but what goes in its namespace has to wait for the team.
    const pending = [];
    const settlePending = () => Promise.all(pending.splice(0).map((object) => settle(object, block.expected)));
    for (const { object, text } of manifestsOf(block)) {
      if (!served.includes(object.apiVersion)) {
        expect(FOREIGN).toContain(`${object.apiVersion.split('/')[0]}/${object.kind}`);
        continue;
      }
      if (!object.metadata?.name) continue;
      if (object.metadata.namespace) await settlePending();
      await supplyFor(object);
      const apply = ['apply', '--validate=strict', '-f', '-'];
      if (block.expected === 'refused') {
        const { code, stderr } = await cluster.kubectl(apply, text);
        expect([code, stderr]).toEqual([1, expect.stringMatching(/is invalid|BadRequest|Forbidden/)]);
        continue;
      }
      const answer = await cluster.must(apply, text);
      if (/ created$/m.test(answer) && !object.apiVersion.startsWith(GROUP)) created.push(text);
      pending.push(object);
    }
    await settlePending();
  }

  // Deleting a namespace takes seconds, so only a page that uses the same name waits for it.
  afterEach(async () => {
    for (const kind of [...WITH_STATUS, TEAMSPACE_CLASS])
      await eventually(async () => {
        const left = await cluster.admin.list(kind);
        for (const { metadata } of left.filter(({ metadata }) => !metadata.deletionTimestamp)) {
          if (kind === TEAMSPACE) await cluster.editTeam(metadata.name, { deletionPolicy: 'Retain' });
          await cluster.admin.delete(kind, { name: metadata.name, namespace: metadata.namespace });
        }
        expect(left).toEqual([]);
      });
    for (const text of created.splice(0))
      await cluster.must(['delete', '--wait=false', '--ignore-not-found', '-f', '-'], text);
    for (const { metadata } of await cluster.admin.list(NAMESPACE))
      if (!lasting.includes(metadata.name) && !metadata.deletionTimestamp)
        await cluster.admin.delete(NAMESPACE, { name: metadata.name });
  });

  const pages = PAGES.filter((page) => blocksOf(readPage(page)).flatMap(manifestsOf).length > 0);

  test.each(pages)('of %s are accepted, and become Ready or fail as the page says', async (page) => {
    for (const block of blocksOf(readPage(page))) await applyBlock(block);
  });
});

describe('the tutorial', () => {
  const onlyAliases = /^(alias .*\n)+$/;
  /** A person is slower than the cluster, so a command that only reads may be repeated. */
  const onlyReads = /^((kubectl|member|teamspace) (get|events|describe|mine|why|requests)\b.*\n)+$/;
  /** Leaves out what differs from run to run: UIDs, times, ages and the width of columns. */
  const steady = (output: string) =>
    output
      .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, 'UID')
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'TIME')
      .replace(/-[\da-f]{6}\b/g, '-ID')
      .replace(/(?<=^| )(\d+m)?\d+s(?= |$)/gm, 'AGE')
      .replace(/ +/g, ' ')
      .trim();

  test('runs from the first command to the last, and prints what the page shows', async () => {
    const [start, ...blocks] = blocksOf(readPage('docs/tutorial.md'));
    // Not through npm, whose `prestart` would rebuild the command under the other tests.
    expect([start.text, JSON.parse(readFileSync('package.json', 'utf8')).scripts.start]).toEqual([
      'npm start\n',
      'exec node build/teamspace.cjs dev',
    ]);
    const dev = new Running(['dev'], { env: process.env });
    const home = scratchDirectory();
    try {
      await eventually(() => expect(dev.stdout).toContain('Ctrl-C'), 120_000);
      const profile = [
        'exec 2>&1',
        'set -euo pipefail',
        'shopt -s expand_aliases',
        ...dev.stdout.match(/^export .*/gm),
      ];
      for (const [index, { language, text, line, expected }] of blocks.entries()) {
        if (language === 'text') continue;
        const shown = blocks[index + 1]?.language === 'text' ? blocks[index + 1].text : undefined;
        const run = () => {
          const { status, stdout } = spawnSync('bash', ['--norc', '-c', [...profile, text].join('\n')], {
            encoding: 'utf8',
            env: { PATH: process.env.PATH, HOME: home },
            timeout: 90_000,
          });
          const output = steady(stdout);
          expect({ line, status, output }).toEqual({
            line,
            status: expected === 'refused' ? 1 : 0,
            output: shown === undefined ? output : steady(shown),
          });
        };
        if (onlyReads.test(text)) await eventually(run);
        else run();
        if (onlyAliases.test(text)) profile.push(text);
      }
      expect(await dev.stop('SIGINT')).toBe(0);
    } finally {
      await dev.stop('SIGKILL');
      rmSync(home, { recursive: true });
    }
  });
});
