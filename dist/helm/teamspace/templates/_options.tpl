{{- define "teamspace.options" }}
{{- $namespace := .Values.namespace | default (ternary "teamspace-system" .Release.Namespace (eq .Release.Namespace "default")) }}
{{- if eq $namespace "teamspace-shared" }}
{{- fail "teamspace-shared holds the sources of copies. Install in another namespace" }}
{{- end }}
{{- $names := fromJson `{"serviceaccounts":"ServiceAccount","configmaps":"ConfigMap","limitranges":"LimitRange","resourcequotas":"ResourceQuota","services":"Service","persistentvolumeclaims":"PersistentVolumeClaim","podtemplates":"PodTemplate","networkpolicies.networking.k8s.io":"NetworkPolicy","ingresses.networking.k8s.io":"Ingress","roles.rbac.authorization.k8s.io":"Role","rolebindings.rbac.authorization.k8s.io":"RoleBinding","deployments.apps":"Deployment","statefulsets.apps":"StatefulSet","daemonsets.apps":"DaemonSet","jobs.batch":"Job","cronjobs.batch":"CronJob","poddisruptionbudgets.policy":"PodDisruptionBudget","horizontalpodautoscalers.autoscaling":"HorizontalPodAutoscaler"}` }}
{{- $resources := fromJson `{"ServiceAccount":{"plural":"serviceaccounts","group":""},"ConfigMap":{"plural":"configmaps","group":""},"LimitRange":{"plural":"limitranges","group":""},"ResourceQuota":{"plural":"resourcequotas","group":""},"Service":{"plural":"services","group":""},"PersistentVolumeClaim":{"plural":"persistentvolumeclaims","group":""},"PodTemplate":{"plural":"podtemplates","group":""},"NetworkPolicy":{"plural":"networkpolicies","group":"networking.k8s.io"},"Ingress":{"plural":"ingresses","group":"networking.k8s.io"},"Role":{"plural":"roles","group":"rbac.authorization.k8s.io"},"RoleBinding":{"plural":"rolebindings","group":"rbac.authorization.k8s.io"},"Deployment":{"plural":"deployments","group":"apps"},"StatefulSet":{"plural":"statefulsets","group":"apps"},"DaemonSet":{"plural":"daemonsets","group":"apps"},"Job":{"plural":"jobs","group":"batch"},"CronJob":{"plural":"cronjobs","group":"batch"},"PodDisruptionBudget":{"plural":"poddisruptionbudgets","group":"policy"},"HorizontalPodAutoscaler":{"plural":"horizontalpodautoscalers","group":"autoscaling"}}` }}
{{- $kinds := list }}
{{- range .Values.objectKinds }}
{{- $kinds = append $kinds (get $names . | default .) | uniq }}
{{- $parts := splitn "." 2 . }}
{{- if not (hasKey $resources .) }}
{{- $_ := set $resources . (dict "plural" $parts._0 "group" ($parts._1 | default "")) }}
{{- end }}
{{- end }}
{{- $options := dict "namespace" $namespace "roles" (uniq .Values.roles) "objectKinds" $kinds "resources" $resources }}
{{- toJson $options }}
{{- end }}
