import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { FolderArchive } from '../../../src/archive/folder.js';
import { KubeClient } from '../../../src/kube/client.js';
import { scratchDirectory, teamspace } from '../../support/command.js';

let directory: string;
let archive: FolderArchive;
beforeEach(() => void (archive = new FolderArchive((directory = scratchDirectory()))));
afterEach(() => rmSync(directory, { recursive: true }));

const client = new KubeClient(undefined);
const record = (name, uid) => ({ name, uid, pods: 1, formatVersion: 1 });
const files = () => readdirSync(directory, { recursive: true }).sort();
const cli = (...args) => teamspace(['archive', ...args, '--archive-dir', directory]);

test('a retry leaves the same bytes, and a new UID keeps the earlier record', async () => {
  await archive.store(record('a', '1'), client);
  const bytes = readFileSync(join(directory, 'a.json'), 'utf8');
  for (const uid of ['1', '2', '2']) await archive.store(record('a', uid), client);
  expect(files()).toEqual(['a.json', 'earlier', 'earlier/a.1.json']);
  expect(readFileSync(join(directory, 'earlier/a.1.json'), 'utf8')).toBe(bytes);
  expect(await archive.read()).toEqual({ records: [record('a', '1'), record('a', '2')], corrupt: [] });
});

test.each(['../escape', 'a'.repeat(253)])('the name %p stays a file in the folder', async (name) => {
  await archive.store(record(name, '1'), client);
  expect(files()).toEqual([expect.stringMatching(/^[0-9a-f]{32}\.json$/)]);
  expect((await archive.read()).records).toEqual([record(name, '1')]);
});

test('a corrupt record is named, is not passed over for an older one, and is never overwritten', async () => {
  for (const each of [record('a', '1'), record('a', '2'), record('b', '3')]) await archive.store(each, client);
  writeFileSync(join(directory, 'a.json'), '{"name":');
  writeFileSync(join(directory, 'future.json'), JSON.stringify({ ...record('future', '4'), formatVersion: 2 }));
  const listed = await cli('list');
  expect(listed).toMatchObject({ code: 1, stdout: expect.stringMatching(/^NAME.*\na +1 .*\nb +3 .*\n$/) });
  expect(listed.stderr).toMatch(/a\.json cannot be opened[^]*future\.json cannot be opened.*upgrade teamspace/);
  expect(await cli('restore', 'a')).toMatchObject({ code: 1, stdout: '' });
  expect((await cli('restore', 'a', '--uid', '1')).code).toBe(0);

  await archive.store(record('a', '5'), client);
  expect(
    files()
      .filter((file) => file.endsWith('.json'))
      .map((file) => readFileSync(join(directory, file), 'utf8')),
  ).toContain('{"name":');
});

test('a record with only name, uid and pods opens and restores', async () => {
  writeFileSync(join(directory, 'old.json'), '{"name": "old", "uid": "1", "pods": 2}');
  expect(parse((await cli('restore', 'old')).stdout)).toEqual({
    apiVersion: 'platform.labhub.io/v1beta1',
    kind: 'TeamSpace',
    metadata: { name: 'old' },
    spec: { pods: 2 },
  });
});

test('a record in format 1, as it was released, opens whole', async () => {
  const text = readFileSync('test/support/record-format-1.json', 'utf8');
  writeFileSync(join(directory, 'payments.json'), text);
  expect(JSON.parse((await cli('show', 'payments')).stdout)).toEqual(JSON.parse(text));
  const restored = await cli('restore', 'payments');
  expect(parse(restored.stdout)).toMatchObject({ metadata: { labels: { tier: 'gold' } }, spec: JSON.parse(text).spec });
  expect(restored.stderr).toContain('platform.labhub.io/adopt=payments');
});

test('a folder that is not there is no empty archive', async () => {
  expect(await teamspace(['archive', 'list', '--archive-dir', join(directory, 'typo')])).toMatchObject({
    code: 3,
    stdout: '',
  });
});

test("a worker that may no longer write leaves its successor's record in place", async () => {
  await archive.store(record('a', 'new'), client);
  const beforeWrite = () => {
    throw new Error('no longer the leader');
  };
  await expect(archive.store(record('a', 'old'), new KubeClient(undefined, { beforeWrite }))).rejects.toThrow(
    'no longer the leader',
  );
  expect((await archive.read()).records).toEqual([record('a', 'new')]);
});

test('an amendment reaches its own record, the latest or not, and makes none', async () => {
  const namespace = { name: 'team-a', outcome: 'Cancelled' };
  await archive.store(record('a', '1'), client);
  await Promise.all([
    archive.amend({ name: 'a', uid: '1', namespace }, client),
    archive.store(record('a', '2'), client),
  ]);
  await archive.amend({ name: 'a', uid: '1', namespace: { ...namespace, outcome: 'Deleted' } }, client);
  await archive.amend({ name: 'b', uid: '3', namespace }, client);
  expect((await archive.read()).records).toEqual([
    { ...record('a', '1'), namespace: { ...namespace, outcome: 'Deleted' } },
    record('a', '2'),
  ]);
});
