import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Authority, newSigningKey } from './authority.js';

/** The files of the state folder, which is every program's working directory. */
export const FILES = {
  ca: 'ca.crt',
  etcdCert: 'etcd.crt',
  etcdKey: 'etcd.key',
  apiServerCert: 'kube-apiserver.crt',
  apiServerKey: 'kube-apiserver.key',
  serviceAccountKey: 'service-accounts.key',
  adminKubeconfig: 'kubeconfig',
  controllerManagerKubeconfig: 'kube-controller-manager.kubeconfig',
  auditPolicy: 'audit-policy.json',
  auditLog: 'audit.log',
} as const;

export const READINESS_USER = 'system:teamspace-readiness';
const CONTROLLER_MANAGER_USER = 'system:kube-controller-manager';
const CONTEXT = 'teamspace-local';

// The first rule that matches decides.
const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived', 'Panic'],
  rules: [
    { level: 'Metadata', userGroups: ['system:serviceaccounts:teamspace-system'] },
    { level: 'None', userGroups: ['system:serviceaccounts', 'system:unauthenticated'] },
    { level: 'None', users: ['system:apiserver', CONTROLLER_MANAGER_USER, READINESS_USER] },
    { level: 'Metadata' },
  ],
};

export async function writeStateFiles(directory: string, authority: Authority, server: string): Promise<void> {
  const etcd = await authority.loopbackServer('etcd');
  const apiServer = await authority.loopbackServer('kube-apiserver');
  const kubeconfigOf = async (user: string, groups: string[]): Promise<string> => {
    const { cert, key } = await authority.client(user, groups);
    const cluster = { server, 'certificate-authority-data': base64(authority.cert) };
    const identity = { 'client-certificate-data': base64(cert), 'client-key-data': base64(key) };
    return kubeconfigText(CONTEXT, cluster, identity);
  };
  const contents = {
    [FILES.ca]: authority.cert,
    [FILES.etcdCert]: etcd.cert,
    [FILES.etcdKey]: etcd.key,
    [FILES.apiServerCert]: apiServer.cert,
    [FILES.apiServerKey]: apiServer.key,
    [FILES.serviceAccountKey]: newSigningKey(),
    [FILES.adminKubeconfig]: await kubeconfigOf('admin', ['system:masters']),
    [FILES.controllerManagerKubeconfig]: await kubeconfigOf(CONTROLLER_MANAGER_USER, []),
    [FILES.auditPolicy]: JSON.stringify(AUDIT_POLICY),
    [FILES.auditLog]: '',
  };
  for (const [name, content] of Object.entries(contents))
    writeFileSync(join(directory, name), content, { mode: 0o600 });
}

export function base64(pem: string): string {
  return Buffer.from(pem).toString('base64');
}

export function kubeconfigText(name: string, cluster: object, user: object): string {
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
    'current-context': name,
  };
  return `${JSON.stringify(config, null, 2)}\n`;
}
