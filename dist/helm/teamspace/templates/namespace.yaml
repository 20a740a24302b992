{{- $options := include "teamspace.options" . | fromJson }}
{{- if ne $options.namespace .Release.Namespace }}
{{- $live := lookup "v1" "Namespace" "" $options.namespace }}
{{- if or (not $live) (and (eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) .Release.Name) (eq (dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live) .Release.Namespace)) }}
{{- if eq $options.namespace "teamspace-system" }}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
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
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: {{ toJson $options.namespace }}
{{- end }}
{{- end }}
{{- end }}
{{- if $options.copySecrets }}
{{- $live := lookup "v1" "Namespace" "" "teamspace-shared" }}
{{- if or (not $live) (and (eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) .Release.Name) (eq (dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live) .Release.Namespace)) }}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-shared
{{- end }}
{{- end }}
{{- $live := lookup "v1" "Namespace" "" "teamspace-members" }}
{{- if or (not $live) (and (eq (dig "metadata" "annotations" "meta.helm.sh/release-name" "" $live) .Release.Name) (eq (dig "metadata" "annotations" "meta.helm.sh/release-namespace" "" $live) .Release.Namespace)) }}
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-members
{{- end }}
