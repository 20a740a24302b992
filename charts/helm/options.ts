/** The template that works out the installation's options: those given, over those installed, over the defaults. */
import { crdName } from '../../src/api/definition.js';
import { DEFAULT_OPTIONS, OPTION_NAMES } from '../../src/api/installation.js';
import { Annotation, OTHER_USES, SYSTEM_NAMESPACE, WORKER_NAME } from '../../src/api/names.js';
import { nameOfResource, usualResources } from '../../src/api/object-kinds.js';
import { TEAMSPACE } from '../../src/api/teamspace.js';
import { CRD, DEPLOYMENT } from '../../src/kube/builtin.js';

/** Gives `$options`: the values as `resolveOptions` would make them. */
export const READ_OPTIONS = '{{- $options := include "teamspace.options" . | fromJson }}';

const spellings = Object.fromEntries(
  usualResources().map((kind) => [[kind.plural, kind.group].filter(Boolean).join('.'), nameOfResource(kind)]),
);
const resources = Object.fromEntries(usualResources().map((kind) => [nameOfResource(kind), kind]));
const literal = (value: object): string => `fromJson \`${JSON.stringify(value)}\``;

/** Under `helm template`, `lookup` finds nothing. What is left out is then not among `given`, and withdraws nothing. */
export const OPTIONS_HELPER = `{{- define "teamspace.options" }}
{{- $defaults := ${literal(DEFAULT_OPTIONS)} }}
{{- $crd := lookup "${CRD.apiVersion}" "${CRD.kind}" "" "${crdName(TEAMSPACE)}" }}
{{- $installed := dig "metadata" "annotations" "${Annotation.installOptions}" "{}" $crd | fromJson }}
{{- with $installed.namespace }}
{{- $worker := lookup "${DEPLOYMENT.apiVersion}" "${DEPLOYMENT.kind}" . "${WORKER_NAME}" }}
{{- with dig "spec" "template" "spec" "containers" list $worker }}
{{- $_ := set $installed "image" (first .).image }}
{{- end }}
{{- end }}
{{- if not .Release.IsUpgrade }}
{{- $_ := set $installed "namespace" "" }}
{{- end }}
{{- $options := dict "given" list }}
{{- range $name := list ${OPTION_NAMES.map((name) => `"${name}"`).join(' ')} }}
{{- $value := dig $name (get $defaults $name) $installed }}
{{- $given := has $name ($installed.given | default list) }}
{{- if not (kindIs "invalid" (index $.Values $name)) }}
{{- $value = get $.Values $name }}
{{- $given = ne (toJson $value) \`""\` }}
{{- end }}
{{- if eq $name "namespace" }}
{{- $value = $value | default (ternary "${SYSTEM_NAMESPACE}" $.Release.Namespace (eq $.Release.Namespace "default")) }}
{{- end }}
{{- $_ := set $options $name $value }}
{{- if and (ne $name "image") (or $given (ne (toJson $value) (toJson (get $defaults $name)))) }}
{{- $_ := set $options "given" (append $options.given $name) }}
{{- end }}
{{- end }}
{{- with get (${literal(OTHER_USES)}) $options.namespace }}
{{- fail (printf "%s %s. Install in another namespace" $options.namespace .) }}
{{- end }}
{{- $names := ${literal(spellings)} }}
{{- $resources := ${literal(resources)} }}
{{- $kinds := list }}
{{- range $options.objectKinds }}
{{- $kinds = append $kinds (get $names . | default .) | uniq }}
{{- $parts := splitn "." 2 . }}
{{- if not (hasKey $resources .) }}
{{- $_ := set $resources . (dict "plural" $parts._0 "group" ($parts._1 | default "")) }}
{{- end }}
{{- end }}
{{- $_ := set $options "roles" (uniq $options.roles) }}
{{- $_ := set $options "objectKinds" $kinds }}
{{- $_ := set $options "resources" $resources }}
{{- toJson $options }}
{{- end }}`;
