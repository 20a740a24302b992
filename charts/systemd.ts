import { Construct } from 'constructs';
import type { InstallProps } from '../src/api/installation.js';
import { WORKER_NAME } from '../src/api/names.js';
import { resolveOptions } from './options.js';

/** The worker as a service on a host beside the cluster. It uses nothing newer than systemd 247. */
export class SystemdUnit extends Construct {
  readonly fileName = `${WORKER_NAME}.service`;
  readonly text: string;

  constructor(scope: Construct, id: string, props?: InstallProps) {
    super(scope, id);
    this.text = `[Unit]
Description=TeamSpace worker
Wants=network-online.target
After=network-online.target k3s.service
StartLimitIntervalSec=0

[Service]
ExecStart=/usr/bin/env teamspace run --kubeconfig \${CREDENTIALS_DIRECTORY}/kubeconfig --archive-dir %S/teamspace --namespace ${resolveOptions(props).namespace}
Restart=always
RestartSec=2
# systemd reads this file as root, and hands the service a private copy.
LoadCredential=kubeconfig:/etc/rancher/k3s/k3s.yaml
DynamicUser=yes
StateDirectory=teamspace
UMask=0077
MemoryMax=512M

CapabilityBoundingSet=
LockPersonality=yes
NoNewPrivileges=yes
PrivateDevices=yes
PrivateUsers=yes
ProtectClock=yes
ProtectControlGroups=yes
ProtectHome=yes
ProtectHostname=yes
ProtectKernelLogs=yes
ProtectKernelModules=yes
ProtectKernelTunables=yes
ProtectProc=invisible
ProtectSystem=strict
RestrictAddressFamilies=AF_INET AF_INET6 AF_UNIX
RestrictNamespaces=yes
RestrictRealtime=yes
SystemCallArchitectures=native
# Node needs @pkey, and its compiler rules out MemoryDenyWriteExecute.
SystemCallFilter=@system-service @pkey
SystemCallErrorNumber=EPERM

[Install]
WantedBy=multi-user.target
`;
  }
}
