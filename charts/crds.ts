import { ApiObject, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { crdName, type Definition } from '../src/api/definition.js';
import { GROUP, VERSION } from '../src/api/names.js';
import { TEAMSPACE } from '../src/api/teamspace.js';
import { TEAMSPACE_CLASS } from '../src/api/teamspace-class.js';
import { WEBAPP } from '../src/api/webapp.js';
import { CRD } from '../src/kube/builtin.js';
import { INSTALLATION_LABELS, type InstallProps, resolveOptions } from './options.js';

export const ALL_DEFINITIONS: readonly Definition[] = [TEAMSPACE, TEAMSPACE_CLASS, WEBAPP];

export class CrdsChart extends Chart {
  constructor(scope: Construct, id: string, props?: InstallProps) {
    super(scope, id, { labels: INSTALLATION_LABELS });
    const options = resolveOptions(props);
    for (const definition of ALL_DEFINITIONS.filter((candidate) => options.webapps || candidate !== WEBAPP)) {
      const { kind, plural, subresources, columns } = definition;
      // Not `KubeCustomResourceDefinition`, which would want every schema keyword renamed.
      new ApiObject(this, plural, {
        apiVersion: CRD.apiVersion,
        kind: CRD.kind,
        metadata: { name: crdName(definition) },
        spec: {
          group: GROUP,
          scope: definition.scope,
          names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase() },
          versions: [
            {
              name: VERSION,
              served: true,
              storage: true,
              subresources,
              additionalPrinterColumns: columns,
              schema: { openAPIV3Schema: definition.schema(options) },
            },
          ],
        },
      });
    }
  }
}
