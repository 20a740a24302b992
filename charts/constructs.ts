/** Typed constructs for our kinds, for people's own cdk8s apps. */
import { ApiObject, type ApiObjectMetadata } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Definition } from '../src/api/definition.js';
import { DEFAULT_SCHEMA_OPTIONS } from '../src/api/installation.js';
import { TEAMSPACE, type TeamSpaceSpec } from '../src/api/teamspace.js';
import { TEAMSPACE_CLAIM, type TeamSpaceClaimSpec } from '../src/api/teamspace-claim.js';
import { TEAMSPACE_CLASS, type TeamSpaceClassSpec } from '../src/api/teamspace-class.js';
import { TEAMSPACE_GRANT, type TeamSpaceGrantSpec } from '../src/api/teamspace-grant.js';
import { formatProblem, validatorFor } from '../src/api/validate.js';
import { WEBAPP, type WebAppSpec } from '../src/api/webapp.js';
import type { KubeObject } from '../src/kube/objects.js';
import { MOST_PODS } from './options.js';

export interface ResourceProps<Spec> {
  /** @default - the construct's id is the name, since a generated one would end up in a namespace's name */
  readonly metadata?: ApiObjectMetadata;
  readonly spec: Spec;
}

abstract class Resource extends ApiObject {
  constructor(scope: Construct, id: string, definition: Definition, { metadata, spec }: ResourceProps<object>) {
    const { apiVersion, kind } = definition;
    super(scope, id, { apiVersion, kind, metadata: { name: id, ...metadata }, spec });
    this.node.addValidation({ validate: () => problemsOf(this.toJson() as KubeObject, definition) });
  }
}

/** `--max-pods` and `--roles` are the installation's to judge, so any number of pods and any role passes here. */
function problemsOf(object: KubeObject, definition: Definition): string[] {
  const roles = [...JSON.stringify(object).matchAll(/"role":"([^"]*)"/g)].map(([, role = '']) => role);
  const validate = validatorFor(definition, { ...DEFAULT_SCHEMA_OPTIONS, maxPods: MOST_PODS, roles });
  return validate(object).map((problem) => `${definition.kind} ${object.metadata.name}: ${formatProblem(problem)}`);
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

export class WebApp extends Resource {
  constructor(scope: Construct, id: string, props: ResourceProps<WebAppSpec>) {
    super(scope, id, WEBAPP, props);
  }
}
