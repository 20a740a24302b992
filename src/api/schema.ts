/** The part of OpenAPI that the CRDs use, and the patterns of Kubernetes' names. It loads no library, as flags use it too. */

/** Marks a rule that refuses new input, and does not stall an object that is already stored. A symbol stays out of the CRD. */
export const ADMISSION_ONLY = Symbol();

/** Gives what was probably meant, for a command to suggest. A CRD's message cannot quote so long a value. */
export const SPELLING = Symbol();

/** Marks an enum that an installation option sets. A list may keep a value that it already has. */
export const INSTALLED_VALUES = Symbol();

export interface Rule {
  [ADMISSION_ONLY]?: true;
  [SPELLING]?: (value: string, key?: string) => string | undefined;
  rule: string;
  /** Says what to write. */
  message: string;
  fieldPath?: string;
  optionalOldSelf?: boolean;
}

export interface Schema {
  [INSTALLED_VALUES]?: true;
  type?: 'object' | 'array' | 'string' | 'integer' | 'boolean';
  description?: string;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  enum?: string[];
  default?: unknown;
  format?: string;
  pattern?: string;
  minimum?: number;
  maximum?: number;
  minLength?: number;
  maxLength?: number;
  minItems?: number;
  maxItems?: number;
  maxProperties?: number;
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-preserve-unknown-fields'?: boolean;
  'x-kubernetes-validations'?: Rule[];
}

export const DNS_LABEL = '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$';
export const LABEL_VALUE = '^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$';
export const DNS_SUBDOMAIN = '[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*';
export const QUALIFIED_NAME = `^(${DNS_SUBDOMAIN}/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$`;
export const DURATION = '^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$';

export function isDnsLabel(name: string): boolean {
  return name.length <= 63 && new RegExp(DNS_LABEL).test(name);
}

/** A rule rather than a `pattern`, whose refusal would only quote the regular expression. */
export function matching(pattern: string, message: string): Rule {
  return { rule: `self.matches('${pattern}')`, message };
}
