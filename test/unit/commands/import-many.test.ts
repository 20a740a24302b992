import { expect, test } from '@jest/globals';
import { DEFAULT_OPTIONS } from '../../../src/api/installation.js';
import { Label } from '../../../src/api/names.js';
import { prunable } from '../../../src/doctor/namespaces.js';
import { groupsOf, withParents } from '../../../src/commands/import/parents.js';
import { consentFor, report } from '../../../src/commands/import/report.js';
import {
  binding,
  limitRange,
  OF_FLUX,
  OF_HELM,
  OF_TENANT,
  ownedBy,
  policy,
  quota,
  role,
} from '../../support/legacy.js';
import { user } from '../../support/objects.js';
import { described, namespace } from './import-support.js';

const SYNC = 'argocd.argoproj.io/sync-options';

test.each([
  ['Flux', OF_FLUX, { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' }, 0],
  ['Argo CD', { labels: { 'app.kubernetes.io/instance': 'teams' } }, { [SYNC]: 'Prune=false,Delete=false' }, 0],
  [
    'Argo CD',
    { annotations: { 'argocd.argoproj.io/tracking-id': 'teams:/Namespace:/a', [SYNC]: 'Prune=confirm, Replace=true' } },
    { [SYNC]: 'Replace=true,Prune=false,Delete=false' },
    0,
  ],
  // The live annotation does not show whether the release has it.
  ['Helm', OF_HELM, { 'helm.sh/resource-policy': 'keep' }, 1],
])('import and doctor warn that %s would delete a namespace, and pin the same', (tool, marks, annotations, left) => {
  const { manifest, notes } = described(namespace('a', marks), []);
  expect(manifest.spec.namespaceMetadata).toEqual({ annotations });
  expect(notes.filter(({ weight }) => weight === 'danger')).toMatchObject([{ text: expect.stringContaining(tool) }]);

  const held = { ...marks, labels: { ...marks.labels, [Label.team]: 'a' } };
  expect(prunable(namespace('a', held))).toMatchObject([
    { message: expect.stringContaining(tool), fix: expect.stringContaining(JSON.stringify(annotations)) },
  ]);
  const pinned = { ...held, annotations: { ...marks.annotations, ...annotations } };
  expect(prunable(namespace('a', pinned))).toHaveLength(left);
});

test('any other owner of a namespace is a danger too', () => {
  expect(described(namespace('a', ownedBy('example.com/v1', 'Project', 'p')), []).notes).toContainEqual(
    expect.objectContaining({ weight: 'danger', item: 'Project p' }),
  );
});

test('a parent has a free name, and only the members that all of two or more children have', () => {
  const namespaces = [
    [namespace('shop', { labels: { team: 'Shop' } }), 'edit'],
    [namespace('shop-prod', { labels: { team: 'Shop' } }), 'view'],
    [namespace('lab', { labels: { team: 'r_and.d' } }), 'edit'],
    [namespace('panel', OF_TENANT), 'edit'],
    [namespace('loose', { labels: { team: '' } }), 'edit'],
  ];
  const children = namespaces.map(([one, bobs]) =>
    described(one, [
      binding('a', 'ClusterRole/admin', ['User/ann']),
      binding('b', `ClusterRole/${bobs}`, ['User/bob']),
    ]),
  );
  const result = withParents(
    children,
    groupsOf(
      namespaces.map(([one]) => one),
      'team',
    ),
    ['solar', 'solar-parent'],
  );
  const [ann, bob] = [user('ann', 'admin'), user('bob', 'edit')];
  expect(result.parents.map(({ metadata, spec }) => [metadata.name, spec.members])).toEqual([
    ['shop-parent', [ann]],
    ['r-and-d', undefined],
    ['solar-parent-2', undefined],
  ]);
  expect(result.described.map(({ manifest: { spec } }) => [spec.parent, spec.members])).toEqual([
    ['shop-parent', [bob]],
    ['shop-parent', [user('bob', 'view')]],
    ['r-and-d', [ann, bob]],
    ['solar-parent-2', [ann, bob]],
    [undefined, [ann, bob]],
  ]);
});

test('the notes on 200 namespaces fit on a screen, and name the options that would carry the rest', () => {
  const results = Array.from({ length: 200 }, (_, index) =>
    described(namespace(`project-${index}`, index % 2 ? OF_FLUX : { labels: { 'field.cattle.io/projectId': 'p' } }), [
      quota('compute', { cpu: `${index + 1}`, ...(index % 10 === 0 && { pods: `${index + 1}` }) }),
      ...(index % 3 ? [limitRange('bounds', { min: { cpu: '10m' }, defaultRequest: { cpu: '10m' } })] : []),
      policy(`allow-${index}`, {}, OF_FLUX),
      role(`reader-${index}`, ['pods']),
      binding('readers', `Role/reader-${index}`, ['User/ann']),
      binding('audit', 'ClusterRole/auditor', ['Group/audit']),
      binding('chart', 'ClusterRole/view', ['User/bob'], OF_HELM),
    ]),
  );
  const imported = {
    options: DEFAULT_OPTIONS,
    described: results.filter(({ manifest }) => manifest),
    skipped: results.filter(({ reason }) => reason),
  };
  const text = report(imported).join('\n\n');
  const rows = text.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / 120)), 0);
  expect(rows).toBeLessThanOrEqual(40);
  expect(text).toContain('Imported 185 of 200 namespaces, 0 of them whole.');
  expect(text).toContain(',ResourceQuota,Role,RoleBinding --roles admin,edit,view,auditor --max-pods 191\n');
  expect(consentFor(imported.described)).toMatch(/^[^\n]* project-199 project-199 \| xargs [^\n]*$/);

  const details = report(imported, true).join('\n');
  for (const said of ['project-199: Role reader-199, RoleBinding readers', 'project-190: its quota allows 191 pods'])
    expect(details).toContain(said);
});
