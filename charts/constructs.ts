/** Typed constructs for our kinds, for people's own cdk8s apps. */
import { ApiObject, type ApiObjectMetadata } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Definition } from '../src/api/definition.js';
import { DEFAULT_OPTIONS, MOST_PODS } from '../src/api/installation.js';
import { API_VERSIONS } from '../src/api/names.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaimSpec } from '../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS, type TeamSpaceClassSpec } from '../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrantSpec } from '../src/api/teamspace-grant.js';
import { TEAMSPACE_REQUEST, type TeamSpaceRequestSpec } from '../src/api/teamspace-request.js';
import { TEAMSPACE, type TeamSpaceSpec } from '../src/api/teamspace.js';
import { formatFieldError, validatorFor } from '../src/api/validate.js';
import { WEBAPP, type WebAppSpec } from '../src/api/webapp.js';
import type { KubeObject } from '../src/kube/objects.js';

export interface ResourceProps<Spec> {
  /** @default - v1alpha1, which every release serves */
  readonly apiVersion?: (typeof API_VERSIONS)[number];
  /** @default - the construct's id is the name, since a generated one would end up in a namespace's name */
  readonly metadata?: ApiObjectMetadata;
  readonly spec: Spec;
}

abstract class Resource extends ApiObject {
  constructor(scope: Construct, id: string, definition: Definition, props: ResourceProps<object>) {
    const { apiVersion = definition.apiVersion, metadata, spec } = props;
    super(scope, id, { apiVersion, kind: definition.kind, metadata: { name: id, ...metadata }, spec });
    this.node.addValidation({ validate: () => errorsOf(this.toJson() as KubeObject, definition) });
  }
}

/** `--max-pods` and `--roles` are the installation's to check, so any number of pods and any role passes here. */
function errorsOf(object: KubeObject, definition: Definition): string[] {
  const roles = [...JSON.stringify(object).matchAll(/"role":"([^"]*)"/g)].map(([, role = '']) => role);
  const validate = validatorFor(definition, { ...DEFAULT_OPTIONS, maxPods: MOST_PODS, roles });
  const errors = validate(object);
  if (!API_VERSIONS.some((one) => one === object.apiVersion))
    errors.push({ path: ['apiVersion'], message: `must be ${API_VERSIONS.join(' or ')}` });
  return errors.map((error) => `${definition.kind} ${object.metadata.name}: ${formatFieldError(error)}`);
}

export class TeamSpace extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<TeamSpaceSpec>) {
    super(scope, id, TEAMSPACE, props);
  }
}

export class TeamSpaceClass extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<TeamSpaceClassSpec>) {
    super(scope, id, TEAMSPACE_CLASS, props);
  }
}

export class TeamSpaceClaim extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<TeamSpaceClaimSpec>) {
    super(scope, id, TEAMSPACE_CLAIM, props);
  }
}

export class TeamSpaceGrant extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<TeamSpaceGrantSpec>) {
    super(scope, id, TEAMSPACE_GRANT, props);
  }
}

export class TeamSpaceRequest extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<TeamSpaceRequestSpec>) {
    super(scope, id, TEAMSPACE_REQUEST, props);
  }
}

export class WebApp extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<WebAppSpec>) {
    super(scope, id, WEBAPP, props);
  }
}
