/** The API version that the tests' own clients and kubectl speak, so that the same tests can run through either. */
import { GROUP, VERSION } from '../../src/api/names.js';
import { KubeClient } from '../../src/kube/client.js';

export const TEST_VERSION = process.env.TEAMSPACE_API_VERSION ?? VERSION;

export const inVersion = (kind, version: string) => ({ ...kind, apiVersion: `${GROUP}/${version}` });

export class VersionedClient extends KubeClient {
  override within(scope) {
    return Object.setPrototypeOf(super.within(scope), VersionedClient.prototype);
  }

  override text(request) {
    const path = request.path.replace(`/apis/${GROUP}/${VERSION}/`, `/apis/${GROUP}/${TEST_VERSION}/`);
    const retype = path !== request.path && request.body?.apiVersion;
    return super.text({ ...request, path, body: retype ? inVersion(request.body, TEST_VERSION) : request.body });
  }
}

/** The same connection and scope. */
export const versioned = (client: KubeClient): KubeClient =>
  Object.setPrototypeOf(client.within({}), VersionedClient.prototype);

const VERBS = ['get', 'delete', 'patch', 'label', 'annotate', 'scale'];

/** kubectl would pick the newest version for a bare name. */
export function versionedArgs(args: string[]) {
  return args.map((arg, index) =>
    VERBS.includes(args[index - 1])
      ? arg.replace(/^(teamspace(claim|grant|request)?|webapp)s?(?=\/|$)/, `$1s.${TEST_VERSION}.${GROUP}`)
      : arg,
  );
}
