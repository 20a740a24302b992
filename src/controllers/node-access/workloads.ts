import { nodeAccessOf } from '../../api/node-access.js';
import { POD, WORKLOADS } from '../../kube/builtin.js';
import type { KubeClient } from '../../kube/client.js';

/**
 * The first pod or template in the namespace that reaches the node, as `DaemonSet agent (hostPID)`. A failed list throws.
 * Pods come last, since a template has the name that a person knows.
 */
export async function findNodeAccess(client: KubeClient, namespace: string): Promise<string | undefined> {
  for (const kind of [...WORKLOADS.filter((other) => other !== POD), POD]) {
    let found: string | undefined;
    await client.snapshot(kind, { namespace }, (object) => {
      const findings = found ? [] : nodeAccessOf(object);
      if (findings.length > 0) found = `${kind.kind} ${object.metadata.name} (${findings.join(', ')})`;
    });
    if (found) return found;
  }
  return undefined;
}
