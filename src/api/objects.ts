/** The fields `objects` and `copies`, and the status' record of what was made from them. */
import { type Static, Type } from '@sinclair/typebox';
import type { KubeObject } from '../kube/objects.js';
import { flag, list, map, object, oneOf, required, text } from './fields.js';
import { ISOLATION_NAME, LIMITS_NAME, QUOTA_NAME, SHARED_NAMESPACE } from './names.js';
import { DNS_SUBDOMAIN, matching } from './schema.js';

export const OWN_NAMES: Record<string, string> = {
  ResourceQuota: QUOTA_NAME,
  LimitRange: LIMITS_NAME,
  NetworkPolicy: ISOLATION_NAME,
};

export const OWN_NAME = 'the worker makes an object of this name itself: choose another';

const strings = (description: string): ReturnType<typeof map> => map(description, text('The value.'), 64);

const A_VERSION = matching(`^(${DNS_SUBDOMAIN}/)?[a-z][a-z0-9]*$`, 'must be such as "v1" or "networking.k8s.io/v1"');
const A_KIND = matching('^[A-Za-z][-A-Za-z0-9]*$', 'must be a kind, such as "ConfigMap"');
const A_SOURCE = matching(`^${DNS_SUBDOMAIN}$`, 'must be the name of a Secret or a ConfigMap');

const manifest = Type.Unsafe<KubeObject>({
  ...object(
    'A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.',
    {
      apiVersion: required(text('Its group and version.', { maxLength: 317 }, A_VERSION)),
      kind: required(text('Its kind. Which are allowed is chosen at installation.', { maxLength: 63 }, A_KIND)),
      metadata: required(
        object('Its metadata.', {
          name: required(text('Its name.', { minLength: 1, maxLength: 253 })),
          labels: strings('Its labels.'),
          annotations: strings('Its annotations.'),
        }),
      ),
    },
    {
      rule: "self.kind != 'Secret' || self.apiVersion != 'v1'",
      message: `a Secret is never written here, where all who read TeamSpaces would see it. Put it in ${SHARED_NAMESPACE}, and name it in copies`,
    },
    {
      rule: Object.entries(OWN_NAMES)
        .map(([kind, name]) => `(self.kind != '${kind}' || self.metadata.name != '${name}')`)
        .join(' && '),
      message: OWN_NAME,
      fieldPath: '.metadata.name',
    },
  ),
  'x-kubernetes-preserve-unknown-fields': true,
});

const copy = object(`An object of the namespace ${SHARED_NAMESPACE}.`, {
  kind: required(oneOf('A Secret takes an installation made with --copy-secrets.', ['Secret', 'ConfigMap'])),
  name: required(text('Its name, there and here.', { maxLength: 253 }, A_SOURCE)),
});

export const objects = list(
  "Further objects for the namespace. A team's replaces an inherited one of that kind and name.",
  manifest,
  { maxItems: 128 },
);
export const copies = list('Objects that are kept equal to their sources.', copy, { maxItems: 64 });

const entry = object('One of them.', {
  apiVersion: required(text('Its group and version.')),
  kind: required(text('Its kind.')),
  name: required(text('Its name.')),
  uid: text('Set once it has been written.'),
  declared: text("A digest of what was applied. For a copy, the source's resourceVersion."),
  once: flag('A Job that Kubernetes deletes when it has run. It is made once for each version of it.'),
  fields: text("A digest of the worker's entry in its managedFields, where the body is not wholly the worker's."),
});

export const inventory = list('The objects and copies that the worker has written, or is about to.', entry);

export type Copy = Static<typeof copy>;
export type InventoryEntry = Static<typeof entry>;
