{{- $options := include "teamspace.options" . | fromJson }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: {{ toJson $options.namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaces
    verbs:
      - get
      - list
      - watch
{{- if $options.claims }}
      - create
{{- end }}
      - patch
      - delete
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaces/status
    verbs:
      - patch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaces/finalizers
    verbs:
      - update
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaceclasses
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacegrants
    verbs:
      - get
      - list
      - watch
      - delete
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacegrants/status
    verbs:
      - patch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacerequests
    verbs:
      - get
      - list
      - watch
      - delete
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacerequests/status
    verbs:
      - patch
  - apiGroups:
{{- if $options.claims }}
      - platform.labhub.io
    resources:
      - teamspaceclaims
    verbs:
      - get
      - list
      - watch
      - patch
      - delete
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaceclaims/status
    verbs:
      - patch
  - apiGroups:
{{- end }}
      - apiextensions.k8s.io
    resourceNames:
      - teamspaces.platform.labhub.io
      - teamspaceclasses.platform.labhub.io
      - webapps.platform.labhub.io
      - teamspaceclaims.platform.labhub.io
      - teamspacegrants.platform.labhub.io
      - teamspacerequests.platform.labhub.io
    resources:
      - customresourcedefinitions
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - namespaces
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - management.cattle.io
    resources:
      - projects
    verbs:
      - updatepsa
  - apiGroups:
      - ""
    resources:
      - limitranges
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - resourcequotas
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - networking.k8s.io
    resources:
      - networkpolicies
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - rolebindings
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resourceNames:
      - team-quota
    resources:
      - resourcequotas/status
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - persistentvolumeclaims
    verbs:
      - list
      - watch
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - replicasets
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - statefulsets
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - daemonsets
    verbs:
      - list
  - apiGroups:
      - batch
    resources:
      - jobs
    verbs:
      - list
  - apiGroups:
      - batch
    resources:
      - cronjobs
    verbs:
      - list
  - apiGroups:
      - ""
    resources:
      - replicationcontrollers
    verbs:
      - list
  - apiGroups:
      - apps
    resources:
      - replicasets/status
    verbs:
      - patch
  - apiGroups:
      - apps
    resources:
      - statefulsets/status
    verbs:
      - patch
  - apiGroups:
      - apps
    resources:
      - daemonsets/status
    verbs:
      - patch
  - apiGroups:
      - batch
    resources:
      - jobs/status
    verbs:
      - patch
  - apiGroups:
      - ""
    resources:
      - replicationcontrollers/status
    verbs:
      - patch
  - apiGroups:
      - batch
    resources:
      - cronjobs/status
    verbs:
      - patch
  - apiGroups:
{{- if $options.sleep }}
      - ""
    resources:
      - pods
    verbs:
      - delete
  - apiGroups:
{{- end }}
      - rbac.authorization.k8s.io
    resources:
      - clusterroles
    verbs:
      - bind
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    verbs:
      - bind
  - apiGroups:
      - rbac.authorization.k8s.io
    resourceNames:
      {{- range $options.roles }}
      - {{ toJson . }}
      {{- end }}
      - teamspace-requester
{{- if $options.copySecrets }}
      - teamspace-copies
{{- end }}
    resources:
      - clusterroles
    verbs:
      - assign
  - apiGroups:
      - ""
    resources:
      - events
    verbs:
      - create
      - list
      - watch
  - apiGroups:
{{- if $options.webapps }}
      - platform.labhub.io
    resources:
      - webapps
    verbs:
      - get
      - list
      - watch
      - patch
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps/status
    verbs:
      - patch
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps/finalizers
    verbs:
      - update
  - apiGroups:
{{- end }}
      - ""
    resources:
      - configmaps
    verbs:
      - get
      - list
{{- if $options.webapps }}
      - watch
{{- end }}
      - create
      - patch
      - delete
{{- if $options.webapps }}
  - apiGroups:
      - ""
    resources:
      - services
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - apps
    resources:
      - deployments
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
  - apiGroups:
      - ""
    resources:
      - pods
    verbs:
      - list
      - watch
{{- if $options.claims }}
  {{- range $options.objectKinds }}
  {{- $kind := get $options.resources . }}
  {{- if not (has . (list "ConfigMap" "LimitRange" "ResourceQuota" "Service" "NetworkPolicy" "Role" "RoleBinding" "Deployment" "teamspaces.platform.labhub.io" "namespaces")) }}
  - {"apiGroups":["{{ $kind.group }}"],"resources":["{{ $kind.plural }}"],"verbs":["get","list","watch","create","patch","delete"]}
  {{- else if eq . "Role" }}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resources":["roles"],"verbs":["get","list","watch","create","patch","delete","assign","escalate"]}
  {{- end }}
  {{- end }}
{{- end }}
{{- if not $options.claims }}
  {{- range $options.objectKinds }}
  {{- $kind := get $options.resources . }}
  {{- if not (has . (list "ConfigMap" "LimitRange" "ResourceQuota" "Service" "NetworkPolicy" "Role" "RoleBinding" "Deployment" "namespaces")) }}
  - {"apiGroups":["{{ $kind.group }}"],"resources":["{{ $kind.plural }}"],"verbs":["get","list","watch","create","patch","delete"]}
  {{- else if eq . "Role" }}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resources":["roles"],"verbs":["get","list","watch","create","patch","delete","assign","escalate"]}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}
{{- if not $options.webapps }}
{{- if $options.claims }}
  {{- range $options.objectKinds }}
  {{- $kind := get $options.resources . }}
  {{- if not (has . (list "LimitRange" "ResourceQuota" "NetworkPolicy" "Role" "RoleBinding" "teamspaces.platform.labhub.io" "namespaces")) }}
  - {"apiGroups":["{{ $kind.group }}"],"resources":["{{ $kind.plural }}"],"verbs":["get","list","watch","create","patch","delete"]}
  {{- else if eq . "Role" }}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resources":["roles"],"verbs":["get","list","watch","create","patch","delete","assign","escalate"]}
  {{- end }}
  {{- end }}
{{- end }}
{{- if not $options.claims }}
  {{- range $options.objectKinds }}
  {{- $kind := get $options.resources . }}
  {{- if not (has . (list "LimitRange" "ResourceQuota" "NetworkPolicy" "Role" "RoleBinding" "namespaces")) }}
  - {"apiGroups":["{{ $kind.group }}"],"resources":["{{ $kind.plural }}"],"verbs":["get","list","watch","create","patch","delete"]}
  {{- else if eq . "Role" }}
  - {"apiGroups":["rbac.authorization.k8s.io"],"resources":["roles"],"verbs":["get","list","watch","create","patch","delete","assign","escalate"]}
  {{- end }}
  {{- end }}
{{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: teamspace
subjects:
  - kind: ServiceAccount
    name: teamspace
    namespace: {{ toJson $options.namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: {{ toJson $options.namespace }}
rules:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - create
  - apiGroups:
      - coordination.k8s.io
    resourceNames:
      - teamspace
    resources:
      - leases
    verbs:
      - get
      - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: {{ toJson $options.namespace }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: teamspace
subjects:
  - kind: ServiceAccount
    name: teamspace
    namespace: {{ toJson $options.namespace }}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-leader-election
spec:
  distinguisherMethod:
    type: ByUser
  matchingPrecedence: 200
  priorityLevelConfiguration:
    name: leader-election
  rules:
    - resourceRules:
        - apiGroups:
            - coordination.k8s.io
          namespaces:
            - {{ toJson $options.namespace }}
          resources:
            - leases
          verbs:
            - get
            - create
            - update
      subjects:
        - kind: ServiceAccount
          serviceAccount:
            name: teamspace
            namespace: {{ toJson $options.namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: teamspace-members
rules:
  - apiGroups:
      - rbac.authorization.k8s.io
    resources:
      - roles
    verbs:
      - get
      - list
      - watch
      - create
      - patch
      - delete
      - escalate
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: teamspace-members
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: teamspace
subjects:
  - kind: ServiceAccount
    name: teamspace
    namespace: {{ toJson $options.namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
{{- if $options.copySecrets }}
kind: Role
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: teamspace-shared
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
      - list
      - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: teamspace-shared
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: teamspace
subjects:
  - kind: ServiceAccount
    name: teamspace
    namespace: {{ toJson $options.namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
{{- end }}
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-copies
rules:
  - apiGroups:
      - ""
    resources:
      - secrets
    verbs:
      - get
      - list
      - create
      - patch
      - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-on-call
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacegrants
    verbs:
      - get
      - list
      - watch
      - create
      - patch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaces
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacerequests
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacerequests/status
    verbs:
      - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: teamspace-requester
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacerequests
    verbs:
      - get
      - list
      - watch
      - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: teamspace-request-view
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspacerequests
    verbs:
      - get
      - list
      - watch
{{- if $options.webapps }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: teamspace-webapp-view
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps/scale
    verbs:
      - get
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps/status
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: teamspace-webapp-edit
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps
    verbs:
      - create
      - update
      - patch
      - delete
      - deletecollection
  - apiGroups:
      - platform.labhub.io
    resources:
      - webapps/scale
    verbs:
      - update
      - patch
{{- end }}
{{- if $options.claims }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: teamspace-claim-view
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaceclaims
    verbs:
      - get
      - list
      - watch
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaceclaims/status
    verbs:
      - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: teamspace-claim-edit
rules:
  - apiGroups:
      - platform.labhub.io
    resources:
      - teamspaceclaims
    verbs:
      - create
      - update
      - patch
      - delete
      - deletecollection
{{- end }}
