import { API_VERSION } from '../../src/api/names.js';

const ours = (kind: string) => (name: string, spec?: object, metadata?: object) => ({
  apiVersion: API_VERSION,
  kind,
  metadata: { name, ...metadata },
  spec,
});

export const inSeconds = (seconds: number) => new Date(Date.now() + seconds * 1000).toISOString();

export const team = (name: string, spec?: object, metadata?: object) =>
  ours('TeamSpace')(name, { pods: 4, ...spec }, metadata);
export const teamClass = ours('TeamSpaceClass');
export const claim = (name: string, namespace: string, spec?: object, metadata?: object) =>
  ours('TeamSpaceClaim')(name, spec, { namespace, ...metadata });
export const grant = (name: string, teamSpace: string, spec?: object) =>
  ours('TeamSpaceGrant')(name, { teamSpace, reason: 'INC-1', expiresAt: inSeconds(3600), ...spec });
export const request = (name: string, namespace: string, requester: string, spec?: object) =>
  ours('TeamSpaceRequest')(name, { requester, for: '1h', reason: 'Load test', ...spec }, { namespace });
export const webApp = (name: string, namespace: string, spec?: object, metadata?: object) =>
  ours('WebApp')(name, { image: 'localhost/app:1', ...spec }, { namespace, ...metadata });

export const core = (kind: string, name: string, metadata?: object, body?: object) => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, ...metadata },
  ...body,
});

export const plainPod = (name: string, namespace: string) =>
  core('Pod', name, { namespace }, { spec: { containers: [{ name: 'main', image: 'localhost/none' }] } });

export const user = (name: string, role: string) => ({ kind: 'User', name, role });

export const condition = (object, type = 'Ready') => object?.status?.conditions?.find((c) => c.type === type);

/** Someone else's finalizer. */
export const HOLD = 'example.com/hold';

export const volumeClaim = (name: string, namespace: string) =>
  core(
    'PersistentVolumeClaim',
    name,
    { namespace },
    { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
  );
