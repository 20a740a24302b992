{{- $options := include "teamspace.options" . | fromJson }}
{{- if ne $options.namespace .Release.Namespace }}
{{- if eq $options.namespace "teamspace-system" }}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: teamspace
    pod-security.kubernetes.io/enforce: restricted
  name: teamspace-system
{{- else }}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    helm.sh/resource-policy: keep
  labels:
    app.kubernetes.io/part-of: teamspace
  name: {{ toJson $options.namespace }}
{{- end }}
{{- end }}
