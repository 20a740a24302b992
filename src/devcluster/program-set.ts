import { devNull } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { isExecutable } from '../kube/files.js';

/** The absolute paths of the programs that make a control plane. */
export interface Binaries {
  etcd: string;
  apiServer: string;
  controllerManager: string;
  kubectl: string;
}

export const PROGRAM_NAMES: Readonly<Binaries> = {
  etcd: 'etcd',
  apiServer: 'kube-apiserver',
  controllerManager: 'kube-controller-manager',
  kubectl: 'kubectl',
};

export function binariesIn(folder: string): Binaries {
  return {
    etcd: join(folder, PROGRAM_NAMES.etcd),
    apiServer: join(folder, PROGRAM_NAMES.apiServer),
    controllerManager: join(folder, PROGRAM_NAMES.controllerManager),
    kubectl: join(folder, PROGRAM_NAMES.kubectl),
  };
}

export function missingFrom(folder: string): string[] {
  return Object.values(PROGRAM_NAMES).filter((name) => !isExecutable(join(folder, name)));
}

export function foldersOnPath(env: NodeJS.ProcessEnv): string[] {
  return (env.PATH ?? '').split(delimiter).filter(Boolean);
}

export function executablesNamed(name: string, folders: string[]): string[] {
  return folders.map((folder) => resolve(folder, name)).filter(isExecutable);
}

/** Keeps the user's kubeconfig, proxies and ETCD_ settings away from the programs. */
export function isolatedEnvironment(): NodeJS.ProcessEnv {
  return {
    PATH: process.env.PATH,
    KUBECONFIG: devNull,
    // etcd 3.4 refuses to start on Arm without this.
    ...(process.arch === 'arm64' && { ETCD_UNSUPPORTED_ARCH: 'arm64' }),
  };
}
