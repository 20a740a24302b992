{{- define "teamspace.options" }}
{{- $defaults := fromJson `{"namespace":"teamspace-system","maxPods":50,"roles":["admin","edit","view"],"policies":true,"objectKinds":["ServiceAccount","ConfigMap","NetworkPolicy","LimitRange","ResourceQuota"],"copySecrets":false,"maxGrant":"7d","given":[],"image":"localhost/teamspace:dev","storageVersion":"v1alpha1","webapps":true,"claims":true,"sleep":true}` }}
{{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "teamspaces.platform.labhub.io" }}
{{- $installed := dig "metadata" "annotations" "platform.labhub.io/install-options" "{}" $crd | fromJson }}
{{- with $installed.namespace }}
{{- $worker := lookup "apps/v1" "Deployment" . "teamspace" }}
{{- with dig "spec" "template" "spec" "containers" list $worker }}
{{- $_ := set $installed "image" (first .).image }}
{{- end }}
{{- end }}
{{- if not .Release.IsUpgrade }}
{{- $_ := set $installed "namespace" "" }}
{{- end }}
{{- $options := dict "given" list }}
{{- range $name := list "namespace" "maxPods" "roles" "policies" "objectKinds" "copySecrets" "maxGrant" "image" "storageVersion" "webapps" "claims" "sleep" }}
{{- $value := dig $name (get $defaults $name) $installed }}
{{- $given := has $name ($installed.given | default list) }}
{{- if not (kindIs "invalid" (index $.Values $name)) }}
{{- $value = get $.Values $name }}
{{- $given = ne (toJson $value) `""` }}
{{- end }}
{{- if eq $name "namespace" }}
{{- $value = $value | default (ternary "teamspace-system" $.Release.Namespace (eq $.Release.Namespace "default")) }}
{{- end }}
{{- $_ := set $options $name $value }}
{{- if and (ne $name "image") (or $given (ne (toJson $value) (toJson (get $defaults $name)))) }}
{{- $_ := set $options "given" (append $options.given $name) }}
{{- end }}
{{- end }}
{{- with get (fromJson `{"teamspace-shared":"holds the sources of copies","teamspace-members":"lists teams' members"}`) $options.namespace }}
{{- fail (printf "%s %s. Install in another namespace" $options.namespace .) }}
{{- end }}
{{- $names := fromJson `{"serviceaccounts":"ServiceAccount","configmaps":"ConfigMap","limitranges":"LimitRange","resourcequotas":"ResourceQuota","services":"Service","persistentvolumeclaims":"PersistentVolumeClaim","podtemplates":"PodTemplate","networkpolicies.networking.k8s.io":"NetworkPolicy","ingresses.networking.k8s.io":"Ingress","roles.rbac.authorization.k8s.io":"Role","rolebindings.rbac.authorization.k8s.io":"RoleBinding","deployments.apps":"Deployment","statefulsets.apps":"StatefulSet","daemonsets.apps":"DaemonSet","jobs.batch":"Job","cronjobs.batch":"CronJob","poddisruptionbudgets.policy":"PodDisruptionBudget","horizontalpodautoscalers.autoscaling":"HorizontalPodAutoscaler"}` }}
{{- $resources := fromJson `{"ServiceAccount":{"plural":"serviceaccounts","group":""},"ConfigMap":{"plural":"configmaps","group":""},"LimitRange":{"plural":"limitranges","group":""},"ResourceQuota":{"plural":"resourcequotas","group":""},"Service":{"plural":"services","group":""},"PersistentVolumeClaim":{"plural":"persistentvolumeclaims","group":""},"PodTemplate":{"plural":"podtemplates","group":""},"NetworkPolicy":{"plural":"networkpolicies","group":"networking.k8s.io"},"Ingress":{"plural":"ingresses","group":"networking.k8s.io"},"Role":{"plural":"roles","group":"rbac.authorization.k8s.io"},"RoleBinding":{"plural":"rolebindings","group":"rbac.authorization.k8s.io"},"Deployment":{"plural":"deployments","group":"apps"},"StatefulSet":{"plural":"statefulsets","group":"apps"},"DaemonSet":{"plural":"daemonsets","group":"apps"},"Job":{"plural":"jobs","group":"batch"},"CronJob":{"plural":"cronjobs","group":"batch"},"PodDisruptionBudget":{"plural":"poddisruptionbudgets","group":"policy"},"HorizontalPodAutoscaler":{"plural":"horizontalpodautoscalers","group":"autoscaling"}}` }}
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
{{- end }}
