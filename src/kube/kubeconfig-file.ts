/**
 * One kubeconfig file, and the files that it names. The library's parser is not used: it refuses a file for an entry
 * that is not in use, and drops `as-groups`, `tokenFile` and extensions.
 */
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { type Document, parseAllDocuments } from 'yaml';
import { parseJson } from '../util/json.js';

/** In kubectl's YAML, `yes` and `on` are true too. */
type Switch = boolean | string;

/** A field that is given as a path, or in base64 under `<name>-data`. */
type PathOrData<Name extends string> = Partial<Record<Name | `${Name}-data`, string>>;

export interface Cluster extends PathOrData<'certificate-authority'> {
  server?: string;
  'tls-server-name'?: string;
  'insecure-skip-tls-verify'?: Switch;
  'proxy-url'?: string;
  'disable-compression'?: Switch;
  extensions?: { name?: string; extension?: unknown }[];
}

export interface Exec {
  apiVersion?: string;
  command?: string;
  args?: string[];
  env?: { name: string; value?: string }[];
  installHint?: string;
  provideClusterInfo?: Switch;
  interactiveMode?: string;
}

export type ProviderConfig = Record<string, string | undefined>;

export interface User extends PathOrData<'client-certificate' | 'client-key'> {
  token?: string;
  tokenFile?: string;
  username?: string;
  password?: string;
  as?: string;
  'as-uid'?: string;
  'as-groups'?: string[];
  'as-user-extra'?: Record<string, string[] | null>;
  exec?: Exec;
  'auth-provider'?: { name?: string; config?: ProviderConfig };
}

export interface Entries {
  cluster: Cluster;
  user: User;
  context: { cluster?: string; user?: string; namespace?: string };
}

export type Kubeconfig = { 'current-context'?: string } & {
  [K in keyof Entries as `${K}s`]?: (({ name?: string } & Partial<Entries>) | null)[];
};

export function isOn(value: Switch | undefined): boolean {
  return /^(true|y|yes|on)$/i.test(String(value));
}

/** JSON, or the first document of YAML. Errors never quote the text, which holds credentials. */
export function parseJsonOrYaml(text: string): unknown {
  return parseJson(text) ?? documentsOf(text)[0]?.toJS({ maxAliasCount: 10_000 });
}

export function parseKubeconfig(content: Buffer): Kubeconfig {
  // PowerShell's `>` writes UTF-16.
  const text = new TextDecoder(content[0] === 0xff ? 'utf-16le' : 'utf-8').decode(content);
  const config = parseJsonOrYaml(text) ?? {};
  if (typeof config !== 'object' || Array.isArray(config)) throw new Error('it is not a mapping');
  for (const list of ['clusters', 'users', 'contexts'] as const)
    if (!Array.isArray((config as Kubeconfig)[list] ?? [])) throw new Error(`its ${list} are not a list`);
  return config;
}

/** Stores refreshed tokens under kubectl's lock, since the issuer may take each refresh token only once. */
export function storeTokens(path: string, userName: string, tokens: ProviderConfig): void {
  if (isReadOnce(path)) throw new Error('it is not a plain file');
  const lock = `${path}.lock`;
  writeFileSync(lock, '', { flag: 'wx' });
  try {
    const text = readFileSync(path, 'utf8');
    const config = parseJsonOrYaml(text) as Kubeconfig;
    const index = config.users?.findIndex((entry) => entry?.name === userName) ?? -1;
    const held = config.users?.[index]?.user?.['auth-provider']?.config;
    if (!held) throw new Error(`user "${userName}" has changed`);
    Object.assign(held, tokens);
    const documents = parseJson(text) ? [] : documentsOf(text);
    for (const [key, value] of Object.entries(tokens)) {
      // Quoted, because kubectl takes more for a number or a boolean than this parser does.
      const quoted = Object.assign(documents[0]?.createNode(value) ?? {}, { type: 'QUOTE_DOUBLE' });
      documents[0]?.setIn(['users', index, 'user', 'auth-provider', 'config', key], quoted);
    }
    const edited = documents.map((document) => document.toString({ lineWidth: 0 })).join('');
    // In place, which keeps the owner, the mode, a link and a mount.
    writeFileSync(path, edited || `${JSON.stringify(config, null, 2)}\n`);
  } finally {
    rmSync(lock, { force: true });
  }
}

function documentsOf(text: string): Document[] {
  const documents = parseAllDocuments(text, { merge: true, uniqueKeys: false, prettyErrors: false, logLevel: 'error' });
  const error = documents[0]?.errors[0];
  if (error) throw new Error(`line ${text.slice(0, error.pos[0]).split('\n').length} is not YAML (${error.code})`);
  return documents;
}

/** Reads a kubeconfig and the files that it names, again and again. A pipe, or a file that has gone, gives what it last gave. */
export class Files {
  private readonly last = new Map<string, { content: Buffer; once: boolean }>();

  read(path: string): Buffer {
    const last = this.last.get(path);
    if (last?.once) return last.content;
    try {
      const read = { once: isReadOnce(path), content: readFileSync(path) };
      this.last.set(path, read);
      return read.content;
    } catch (error) {
      if (last) return last.content;
      throw error;
    }
  }

  field<Name extends string>(entry: PathOrData<NoInfer<Name>>, name: Name): string | undefined {
    const data = entry[`${name}-data`];
    if (data) return Buffer.from(data, 'base64').toString();
    return entry[name] ? this.read(entry[name]).toString() : undefined;
  }
}

/** On a Mac, a descriptor that is opened again goes on from where the last read ended, even in a plain file. */
function isReadOnce(path: string): boolean {
  return /^\/dev\/(stdin$|fd\/)/.test(path) || !statSync(path).isFile();
}
