import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach } from '@jest/globals';

/** Returns a maker of folders that are removed after each test. */
export function useFolders(): () => string {
  const folders: string[] = [];
  afterEach(() => folders.splice(0).forEach((folder) => rmSync(folder, { recursive: true, force: true })));
  return () => {
    const folder = mkdtempSync(join(tmpdir(), 'local-test-'));
    folders.push(folder);
    return folder;
  };
}

export function writeScript(folder: string, name: string, body: string): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), `#!/bin/sh\nPATH='${process.env.PATH}'\n${body}\n`, { mode: 0o755 });
  return join(folder, name);
}

/** Writes stand-ins that only print their version. A version of `null` leaves that program out. */
export function writePrograms(folder: string, version: string, others: Record<string, string | null> = {}): string {
  const all = { etcd: '3.5.21', 'kube-apiserver': version, 'kube-controller-manager': version, kubectl: version };
  for (const [name, reported] of Object.entries({ ...all, ...others })) {
    if (reported) writeScript(folder, name, `echo "Version: v${reported}"`);
  }
  return folder;
}
