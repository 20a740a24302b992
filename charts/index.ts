/** What the package exports. */
export type { InstallOptions, InstallProps } from '../src/api/installation.js';
export type { Peer } from '../src/api/peer.js';
export type { Rules } from '../src/api/rules.js';
export type { Member } from '../src/api/spec-fields.js';
export type { TeamSpaceSpec, TeamSpaceStatus } from '../src/api/teamspace.js';
export type { TeamSpaceGrantSpec, TeamSpaceGrantStatus } from '../src/api/teamspace-grant.js';
export type { TeamSpaceClaimSpec, TeamSpaceClaimStatus } from '../src/api/teamspace-claim.js';
export type { TeamSpaceClassSpec } from '../src/api/teamspace-class.js';
export type { TeamSpaceRequestSpec, TeamSpaceRequestStatus } from '../src/api/teamspace-request.js';
export type { WebAppSpec, WebAppStatus } from '../src/api/webapp.js';
export {
  type ResourceProps,
  TeamSpace,
  TeamSpaceClaim,
  TeamSpaceClass,
  TeamSpaceGrant,
  TeamSpaceRequest,
  WebApp,
} from './constructs.js';
export { CrdsChart } from './crds.js';
export { DeploymentChart } from './deployment.js';
export { addInstallation } from './installation.js';
export { PoliciesChart } from './policies/chart.js';
export { RbacChart } from './rbac.js';
export { SystemdUnit } from './systemd.js';
