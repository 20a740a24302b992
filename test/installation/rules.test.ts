/** Rules meet what other tools make: a chart of the `helm` on PATH, and a Tenant of Capsule. */
import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { parseAllDocuments } from 'yaml';
import { VERSION } from '../../src/api/names.js';
import { CRD, NAMESPACE, POD } from '../../src/kube/builtin.js';
import { markedRules } from '../../src/team/rules/marks.js';
import { admission, ADMITTED } from '../support/admission.js';
import { useCluster } from '../support/cluster.js';
import { ownedBy } from '../support/legacy.js';
import { core, team, user } from '../support/objects.js';
import { inVersion } from '../support/versions.js';
import { eventually } from '../support/wait.js';
import { foreignCrd, kindOfObject } from '../support/workloads.js';

const cluster = useCluster();

test('all that "helm create" makes is admitted with no warning, and its Deployment gets its pod', async () => {
  const cwd = cluster.directory();
  const helm = (...args: string[]) => execFileSync('helm', args, { cwd, env: { PATH: process.env.PATH, HOME: cwd } });
  helm('create', 'shop');
  const values = 'ingress.enabled=true,ingress.className=internal,nodeSelector.pool=shared';
  const manifests = helm('template', 'shop', 'shop', '--skip-tests', '--set', values).toString();
  const objects = parseAllDocuments(manifests).flatMap((document) => document.toJS() ?? []);

  const none = { externalIPs: [], storageClasses: [], priorityClasses: [], runtimeClasses: [], tolerations: [] };
  const rules = {
    ...none,
    images: ['docker.io/library/'],
    imageVersion: 'Tag',
    serviceTypes: ['ClusterIP'],
    hosts: ['*.local'],
    ingressClasses: ['internal'],
    nodeSelector: { pool: ['shared'] },
    requiredLabels: ['app.kubernetes.io/name'],
  };
  await cluster.provision(team('shop', { rules, members: [user('dev', 'edit')] }));
  const editor = cluster.clientAs('dev');
  expect(objects.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['Deployment', 'Service', 'Ingress']));
  for (const object of objects) {
    object.metadata.namespace = 'team-shop';
    await eventually(async () => expect(await admission(editor, kindOfObject(object), object)).toEqual(ADMITTED));
    await editor.create(kindOfObject(object), object);
  }
  await eventually(async () => expect(await cluster.admin.list(POD, { namespace: 'team-shop' })).toHaveLength(1));
  expect((await cluster.cli(['violations', 'shop'])).code).toBe(0);
});

test("import gives a Tenant's rules to its parent, and names what it cannot say", async () => {
  const spec = { containerRegistries: { allowed: ['example.com'] }, storageClasses: { allowedRegex: '^fast' } };
  const tenant = { apiVersion: 'capsule.clastix.io/v1beta2', kind: 'Tenant', metadata: { name: 'solar' }, spec };
  await cluster.admin.create(CRD, foreignCrd(tenant));
  const { uid } = (await eventually(() => cluster.admin.create(kindOfObject(tenant), tenant))).metadata;
  const ownerReferences = [{ ...ownedBy(tenant.apiVersion, 'Tenant', 'solar').ownerReferences[0], uid }];
  for (const name of ['solar-dev', 'solar-prod']) {
    const metadata = { ownerReferences, annotations: { 'platform.labhub.io/adopt': name } };
    await cluster.admin.create(
      NAMESPACE,
      core('Namespace', name, { ...metadata, labels: { 'capsule.clastix.io/tenant': 'solar' } }),
    );
  }
  const { code, stdout, stderr } = await cluster.cli(['import', '-l', 'capsule.clastix.io/tenant=solar']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('storageClasses.allowedRegex')]);
  const teams = parseAllDocuments(stdout).map((document) => document.toJS());
  expect(teams.map((each) => each.spec.rules)).toEqual([{ images: ['example.com/'] }, undefined, undefined]);

  await cluster.provision(...teams.map((each) => inVersion(each, VERSION)));
  const { metadata } = await cluster.admin.get(NAMESPACE, 'solar-prod');
  expect(markedRules(metadata)).toEqual({ mode: 'Enforce', images: ['example.com/'] });
});
