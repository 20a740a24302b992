/** `render` as users run it, and the parts of `plan` that need no cluster. */
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { wantsColour } from '../../../src/cli/colour.js';
import { yaml } from '../../../src/cli/output.js';
import { accessChanges, changeOf } from '../../../src/commands/plan/changes.js';
import { planMarkdown, planText } from '../../../src/commands/plan/format.js';
import { merge } from '../../../src/commands/plan/proposal.js';
import { itemOf, reportOf } from '../../../src/commands/plan/report.js';
import { bindingObject } from '../../../src/team/access/bindings.js';
import { useOf } from '../../../src/team/quota/count.js';
import { scratchDirectory, teamspace } from '../../support/command.js';
import { configMap, networkPolicy, role } from '../../support/manifests.js';
import { claim, core, team, teamClass, user, webApp } from '../../support/objects.js';

async function render(input: object[], ...flags: string[]) {
  const result = await teamspace(['render', '-f', '-', '-o', 'json', ...flags], { input: yaml(...input) });
  const items = result.stdout ? JSON.parse(result.stdout).items : [];
  return { ...result, items, of: (kind: string) => items.filter((item) => item.kind === kind) };
}

test('render merges in a class from the same input, and fits an app to its team', async () => {
  const gold = teamClass('gold', { defaults: { memory: '1Gi', podSecurity: 'restricted' } });
  const { code, of } = await render([webApp('shop', 'team-a'), team('a', { className: 'gold', suspend: true }), gold]);
  expect(code).toBe(0);
  expect(of('ResourceQuota')[0].spec.hard).toEqual({ pods: '4', 'requests.cpu': '1', 'requests.memory': '1Gi' });
  expect(of('Deployment')[0].spec.template.spec.securityContext.runAsNonRoot).toBe(true);
});

test("render fills in a team's objects, and names the object and the field of a mistake", async () => {
  const objects = [
    configMap('about', { team: '$(TEAMSPACE)' }),
    networkPolicy('web', { ingress: [{ ports: [{ port: 70_000 }] }] }),
    role('reader', ['pods']),
  ];
  const { code, stderr, of } = await render([team('a', { objects })]);
  expect(code).toBe(1);
  expect(of('ConfigMap')).toMatchObject([{ metadata: { namespace: 'team-a' }, data: { team: 'a' } }]);
  expect(stderr).toMatch(/NetworkPolicy web: .*spec\.ingress\[0\]\.ports\[0\]\.port/);
  expect(stderr).toMatch(/KindNotAllowed.*Role reader: .*--object-kinds/);
  expect((await render([team('a', { objects: objects.slice(2) })], '--object-kinds', 'Role')).code).toBe(0);
});

test('render prints nothing for what would stall, says why, and exits 1', async () => {
  const { code, stderr, of } = await render([
    team('classless', { className: 'gone' }),
    teamClass('small', { ceiling: { pods: 2 } }),
    team('greedy', { className: 'small' }),
    team('late', { expiresAt: '2020-01-01T00:00:00Z' }),
    team('first', { namespace: 'legacy' }),
    team('second', { namespace: 'legacy' }),
    webApp('shop', 'legacy', { resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }),
  ]);
  expect(code).toBe(1);
  expect(stderr.match(/(?<=would stall with )\w+/g).join()).toBe(
    'ClassNotFound,ExceedsClass,Expired,NamespaceConflict,InvalidSpec',
  );
  expect(stderr).toContain('TeamSpaceClass gone is not in the input');
  expect([...of('Namespace'), ...of('Deployment')].map(({ metadata }) => metadata.name)).toEqual(['legacy']);
});

test("render shares a budget out in the input's order, and gives a claim its team", async () => {
  const { code, stderr, of } = await render([
    team('a-dev', { parent: 'a' }),
    team('a', { budget: { pods: 10 }, claims: { max: 1 }, members: [user('ann', 'edit')] }),
    team('a-prod', { parent: 'a' }),
    claim('pr', 'team-a', { pods: 2 }),
    claim('surplus', 'team-a'),
    team('b-dev', { parent: 'b' }),
  ]);
  expect([code, stderr.match(/(?<=would stall with )\w+/g).sort()]).toEqual([
    1,
    ['OverBudget', 'ParentNotFound', 'TooManyClaims'],
  ]);
  expect(
    of('RoleBinding')
      .map(({ metadata }) => metadata.namespace)
      .sort(),
  ).toEqual(['team-a', 'team-a--pr', 'team-a-dev']);
});

test('render takes the limits of the installation, and exits 2 on what they refuse', async () => {
  const large = team('a', { pods: 200, members: [user('ann', 'dev')] });
  expect(await render([large])).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('2 problems') });
  expect((await render([large], '--max-pods', '200', '--roles', 'dev')).code).toBe(0);
  expect((await render([team('a', { namespace: 'ops' })], '--namespace', 'ops')).code).toBe(2);
});

test.each([
  [{ a: 1, b: 1 }, { a: 1 }, { a: 2 }, { a: 2, b: 1 }],
  [{ a: 1, b: 1 }, { a: 1, b: 1 }, { a: 1 }, { a: 1 }],
  [{ m: { a: 1, b: 1 } }, { m: { a: 1 } }, { m: { c: 1 } }, { m: { b: 1, c: 1 } }],
  [{ list: [1, 2], b: 1 }, {}, { list: [3], b: null }, { list: [3], b: null }],
])('live %j, last applied %j and written %j merge to %j', (live, last, written, merged) => {
  expect(merge(live, last, written)).toEqual(merged);
});

test('use counts the pods that have not ended, each at its peak', () => {
  const asks = (memory: string, restartPolicy?: string) => ({ restartPolicy, resources: { requests: { memory } } });
  const pod = (spec: object, phase = 'Running') => core('Pod', 'p', {}, { spec, status: { phase } });
  const pods = [
    pod({ containers: [asks('1Gi'), asks('1Gi'), {}] }),
    pod({ initContainers: [asks('1Gi', 'Always'), asks('3Gi')], containers: [asks('1Gi')] }),
    pod({ containers: [asks('9Gi')] }, 'Succeeded'),
  ];
  expect(useOf(pods, ['pods', 'requests.memory', 'limits.cpu'])).toEqual({
    pods: '2',
    'requests.memory': '6Gi',
    'limits.cpu': '0',
  });
});

test.each([
  [true, {}, true],
  [undefined, {}, false],
  [true, { NO_COLOR: '1' }, false],
  [true, { TERM: 'dumb' }, false],
])('on a terminal: %s, with %j, colour is %s', (isTTY, env, colour) =>
  expect(wantsColour({ isTTY }, env)).toBe(colour),
);

test("a member's name can neither colour a plan nor add a line to it", () => {
  const binding = bindingObject('a', 'team-a', 'edit', [{ kind: 'User', name: '\x1b[2J\nNo changes.' }]);
  const change = changeOf(undefined, binding, ['roleRef', 'subjects']);
  const report = reportOf([{ ...itemOf({ object: team('a'), change }), access: accessChanges([change]) }]);
  expect(planText(report, false)).toContain('User \\u001b[2J\\nNo changes. gains edit');
  expect(planText(report, false)).not.toContain('\x1b');
  expect(planText(report, true)).toContain('\x1b[32m  + create RoleBinding team-a/team-edit\x1b[0m');
});

test("render passes over kustomize's own file, which needs no kind", async () => {
  const directory = scratchDirectory();
  writeFileSync(join(directory, 'kustomization.yaml'), 'resources: [a.yaml]\n');
  writeFileSync(join(directory, 'a.yaml'), yaml(team('a')));
  const result = await teamspace(['render', '-f', directory]);
  rmSync(directory, { recursive: true });
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining('other kinds: Kustomization') });
});

test("in Markdown, users' text stays text, and a long plan fits in a comment", () => {
  const item = (name, text) => ({
    ...itemOf({ object: team(name), change: changeOf(undefined, team(name, { text }), ['spec']) }),
    warnings: [text],
  });
  const [, table, details] = planMarkdown(reportOf([item('a', '``` | </code>\n[x](y) www.example.com')]), true).split(
    /\n\n(?=\| Object|<details>)/,
  );
  expect(table.split('\n').map((line) => line.split('|').length)).toEqual([6, 6, 6]);
  // Only a code span keeps an address from becoming a link.
  expect(table.split('\n')[2].replace(/(`+) .*? \1(?!`)/g, '')).toMatch(/^(\||&#124;| )+$/);
  expect(details).toContain('````diff\n');
  const [before, after] = ['edit', 'admin'].map((role) => team('a', { members: [user('ann', role)] }));
  const changes = [{ action: 'change', kind: 'TeamSpace', name: 'a', before, after }];
  const signed = planMarkdown(reportOf([{ ...item('a', ''), changes }]), true).match(/^[-+].*/gm);
  expect(signed.map((line) => line.replace(/ +/g, ' '))).toEqual(['- role: edit', '+ role: admin']);
  const long = planMarkdown(reportOf(Array.from({ length: 2000 }, (_, i) => item(`t${i}`, 'x'.repeat(50)))), true);
  expect(long.length).toBeLessThan(65_536);
  expect(long).toContain('too long for a comment');
});
