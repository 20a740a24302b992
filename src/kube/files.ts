import { accessSync, constants, readFileSync, statSync } from 'node:fs';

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

  /** A setting that a kubeconfig may give in base64 or as a path. */
  dataOrFile(data: string | undefined, path: string | undefined): string | undefined {
    if (data) return Buffer.from(data, 'base64').toString();
    return path ? this.read(path).toString() : undefined;
  }
}

/** On a Mac, a descriptor that is opened again goes on from where the last read ended, even in a plain file. */
export function isReadOnce(path: string): boolean {
  return /^\/dev\/(stdin$|fd\/)/.test(path) || !statSync(path).isFile();
}

export function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
