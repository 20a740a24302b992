import { ApiObject, Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { recordOptions } from '../src/api/crd.js';
import { crdName } from '../src/api/definition.js';
import type { InstallProps } from '../src/api/installation.js';
import { definitionsOf } from '../src/api/kinds.js';
import { GROUP, VERSIONS } from '../src/api/names.js';
import { forStored } from '../src/api/ratchet.js';
import { TEAMSPACE } from '../src/api/teamspace.js';
import { NEVER_PRUNED } from '../src/api/tracking.js';
import { CRD } from '../src/kube/builtin.js';
import { INSTALLATION_LABELS, resolveOptions } from './options.js';

export class CrdsChart extends Chart {
  constructor(scope: Construct, id: string, props?: InstallProps) {
    super(scope, id, { labels: INSTALLATION_LABELS });
    const options = resolveOptions(props);
    for (const definition of definitionsOf(options)) {
      const { kind, plural, subresources, columns } = definition;
      // A server that cannot forgive a stored value would refuse every write of its object, so there only `render` refuses it.
      const schema = options.policies ? definition.schema(options) : forStored(definition.schema(options));
      // Not `KubeCustomResourceDefinition`, which would want every schema keyword renamed.
      new ApiObject(this, plural, {
        apiVersion: CRD.apiVersion,
        kind: CRD.kind,
        metadata: {
          name: crdName(definition),
          annotations: { ...NEVER_PRUNED, ...(definition === TEAMSPACE && recordOptions(options)) },
        },
        spec: {
          group: GROUP,
          scope: definition.scope,
          names: { kind, listKind: `${kind}List`, plural, singular: kind.toLowerCase() },
          versions: VERSIONS.map((name) => ({
            name,
            served: true,
            storage: name === options.storageVersion,
            subresources,
            additionalPrinterColumns: columns,
            // Plain JSON, without the symbols that a schema carries.
            schema: { openAPIV3Schema: JSON.parse(JSON.stringify(schema)) as object },
          })),
          conversion: { strategy: 'None' },
        },
      });
    }
  }
}
