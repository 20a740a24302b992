/** What an installed CRD says about the installation. */
import type { CustomResourceDefinition } from '../kube/builtin.js';
import { entry, filterKeys, isRecord, parseJson } from '../util/json.js';
import { crdName, type Definition } from './definition.js';
import { DEFAULT_OPTIONS, type InstallOptions } from './installation.js';
import { Annotation, VERSION, VERSIONS } from './names.js';
import type { Schema } from './schema.js';

function servedVersion(crd?: CustomResourceDefinition): CustomResourceDefinition['spec']['versions'][0] | undefined {
  return crd?.spec.versions.find(({ name }) => name === VERSION);
}

export function schemaOf(crd: CustomResourceDefinition | undefined): Schema {
  return servedVersion(crd)?.schema?.openAPIV3Schema ?? {};
}

/** The versions that some objects may still be stored in, besides the one that is written now. */
export function formerStorage({ spec, status }: CustomResourceDefinition, current = storageOf(spec)): string[] {
  return status?.storedVersions?.filter((version) => version !== current) ?? [];
}

export function storageOf({ versions }: CustomResourceDefinition['spec']): string | undefined {
  return versions.find(({ storage }) => storage)?.name;
}

/** The image is left out: the Deployment has it, and `kubectl set image` changes it there. */
export function recordOptions({ image, ...options }: InstallOptions): Record<string, string> {
  const given = options.given.filter((name) => name !== 'image');
  return { [Annotation.installOptions]: JSON.stringify({ ...options, given }) };
}

/** What a CRD that is older than the record, or whose record is broken, does not say is left out. */
export function recordedOptions(crd: CustomResourceDefinition | undefined): Partial<InstallOptions> {
  const recorded = parseJson(crd?.metadata.annotations?.[Annotation.installOptions]);
  if (!isRecord(recorded)) return {};
  const typeOf = (value: unknown): string =>
    Array.isArray(value) && value.every((item) => typeof item === 'string') ? 'list' : typeof value;
  return filterKeys(recorded, (key) => typeOf(recorded[key]) === typeOf(entry<unknown>(DEFAULT_OPTIONS, key)));
}

/** The options of the TeamSpace CRD, so that nobody has to repeat them. `namespace` is where the worker was said to be. */
export function installedOptions(crd: CustomResourceDefinition | undefined, namespace?: string): InstallOptions {
  return { ...DEFAULT_OPTIONS, ...recordedOptions(crd), ...(namespace && { namespace }) };
}

/** Why this release cannot work with the installed CRD, if it cannot. An older CRD would drop fields in silence. */
export function unusableCrd(definition: Definition, crd: CustomResourceDefinition | undefined): string | undefined {
  const subject = `the CRD ${crdName(definition)}`;
  if (!crd) return `${subject} is not installed`;
  const version = servedVersion(crd);
  if (!version) return `${subject} does not serve ${VERSION}`;
  if (definition.subresources?.status && !version.subresources?.status) return `${subject} has no status subresource`;
  const [missing] = missingFields(ownFields(definition.schema(DEFAULT_OPTIONS)), schemaOf(crd), '');
  const lacks = missing?.slice(1) ?? VERSIONS.find((one) => !crd.spec.versions.some(({ name }) => name === one));
  return lacks && `${subject} is older than this release: it lacks ${lacks}`;
}

/** Set if the installed CRD has a field that this release does not know. That field may be what protects a namespace. */
export function newerCrd(definition: Definition, crd: CustomResourceDefinition | undefined): string | undefined {
  const [unknown] = missingFields(ownFields(schemaOf(crd)), definition.schema(DEFAULT_OPTIONS), '');
  return unknown && `the CRD ${crdName(definition)} is newer than this release: it has ${unknown.slice(1)}`;
}

function ownFields({ properties: { spec, status } = {} }: Schema): Schema {
  return { properties: { ...(spec && { spec }), ...(status && { status }) } };
}

function missingFields(wanted: Schema, installed: Schema, path: string): string[] {
  if (installed['x-kubernetes-preserve-unknown-fields']) return [];
  if (wanted.items) return missingFields(wanted.items, installed.items ?? {}, path);
  if (wanted.additionalProperties)
    return missingFields(wanted.additionalProperties, installed.additionalProperties ?? {}, path);
  return Object.entries(wanted.properties ?? {}).flatMap(([name, field]) => {
    const counterpart = entry(installed.properties, name);
    return counterpart ? missingFields(field, counterpart, `${path}.${name}`) : [`${path}.${name}`];
  });
}
