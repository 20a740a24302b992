{{- $options := include "teamspace.options" . | fromJson }}
{{- if $options.policies }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-installation
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject.metadata.name in ["teamspaces.platform.labhub.io","teamspaceclasses.platform.labhub.io","webapps.platform.labhub.io","teamspaceclaims.platform.labhub.io","teamspacegrants.platform.labhub.io","teamspacerequests.platform.labhub.io","teamspace-archive"] || (oldObject.metadata.name == 'teamspace-shared' && oldObject.metadata.?labels[?'app.kubernetes.io/part-of'].orValue('') == 'teamspace')
      name: ours
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - apiextensions.k8s.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - customresourcedefinitions
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - namespaces
        scope: "*"
  validations:
    - expression: oldObject.metadata.?annotations[?'platform.labhub.io/allow-delete'].orValue('') == 'true'
      message: TeamSpace keeps its data here. To remove the product safely, run "teamspace uninstall". To delete this all the same, annotate it platform.labhub.io/allow-delete=true
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-installation
spec:
  policyName: teamspace-protect-installation
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-forbid-deletion
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - teamspaces
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - namespaces
        scope: "*"
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - teamspaceclaims
        scope: "*"
  validations:
    - expression: request.resource.resource != 'teamspaces' || variables.policy != 'Forbid'
      message: This TeamSpace has deletionPolicy Forbid. Set its own to Retain or Delete first
      reason: Forbidden
    - expression: "!(variables.cascade == 'Foreground' && !has(oldObject.metadata.deletionTimestamp) && (variables.retains || !variables.grace.startsWith('0')) && variables.mayStillOwn)"
      message: The worker has not confirmed Retain or the grace yet, and a foreground delete could still take the namespace. Wait for its status, or use --cascade=background
      reason: Forbidden
    - expression: "!(variables.cascade == 'Orphan' && (variables.graceInForce || (!variables.grace.startsWith('0') && !oldObject.?status.?namespace.hasValue())) && !variables.retains && !('orphan' in oldObject.metadata.?finalizers.orValue([])))"
      message: With a deletionGrace, --cascade=orphan cannot be told from a plain delete. To keep the namespace, set deletionPolicy Retain first
      reason: Forbidden
    - expression: request.resource.resource != 'teamspaceclaims' || variables.cascade != 'Orphan'
      message: Deleting a claim deletes its namespace, even with --cascade=orphan. To keep the namespace, keep the claim, or have an administrator make it an ordinary team
      reason: Forbidden
    - expression: request.resource.resource != 'namespaces' || oldObject.metadata.?labels[?'platform.labhub.io/protected'].orValue('') != 'true'
      messageExpression: "'TeamSpace ' + oldObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' has deletionPolicy Forbid. Change that first, or, if the TeamSpace is gone, remove the label platform.labhub.io/protected'"
      reason: Forbidden
  variables:
    - expression: "request.resource.resource == 'namespaces' ? '' : request.?options.?orphanDependents.orValue(false) ? 'Orphan' : request.?options.?propagationPolicy.orValue('')"
      name: cascade
    - expression: oldObject.?spec.?deletionPolicy.orValue(oldObject.?status.?classProtection.?deletionPolicy.orValue(''))
      name: policy
    - expression: oldObject.?spec.?deletionGrace.orValue(oldObject.?status.?classProtection.?deletionGrace.orValue('0s'))
      name: grace
    - expression: variables.policy == 'Retain' || (variables.policy == '' && ('namespace' in oldObject.?spec.orValue({}) || oldObject.?status.?namespaceOrigin.orValue('') == 'Adopted'))
      name: retains
    - expression: oldObject.?status.?deletionGrace.orValue('') != ''
      name: graceInForce
    - expression: "(oldObject.?status.?deletionPolicy.orValue('') == 'Delete' && !(oldObject.?status.?deletionGrace.orValue('') != '')) || ('platform.labhub.io/cleanup' in oldObject.metadata.?finalizers.orValue([]) && oldObject.metadata.generation > 1 && !oldObject.?status.?conditions.orValue([]).exists(c, c.?observedGeneration.orValue(0) >= oldObject.metadata.generation - (c.type == \"Ready\" && c.status == \"True\" ? 1 : 0)))"
      name: mayStillOwn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-forbid-deletion
spec:
  policyName: teamspace-forbid-deletion
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confirm-class-protection
spec:
  failurePolicy: Ignore
  matchConditions:
    - expression: oldObject.?spec.?className.orValue(oldObject.?status.?applied.?className.orValue('')) == params.metadata.name
      name: its-class
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: platform.labhub.io/claim
          operator: DoesNotExist
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - teamspaces
        scope: "*"
  paramKind:
    apiVersion: platform.labhub.io/v1alpha1
    kind: TeamSpaceClass
  validations:
    - expression: variables.policy != 'Forbid'
      message: This TeamSpace has deletionPolicy Forbid. Set its own to Retain or Delete first
      reason: Forbidden
    - expression: "!(variables.cascade == 'Foreground' && !has(oldObject.metadata.deletionTimestamp) && (variables.policy == 'Retain' || !variables.grace.startsWith('0')) && ((oldObject.?status.?deletionPolicy.orValue('') == 'Delete' && !(oldObject.?status.?deletionGrace.orValue('') != '')) || ('platform.labhub.io/cleanup' in oldObject.metadata.?finalizers.orValue([]) && oldObject.metadata.generation > 1 && !oldObject.?status.?conditions.orValue([]).exists(c, c.?observedGeneration.orValue(0) >= oldObject.metadata.generation - (c.type == \"Ready\" && c.status == \"True\" ? 1 : 0)))))"
      message: The worker has not confirmed Retain or the grace yet, and a foreground delete could still take the namespace. Wait for its status, or use --cascade=background
      reason: Forbidden
  variables:
    - expression: "request.?options.?orphanDependents.orValue(false) ? 'Orphan' : request.?options.?propagationPolicy.orValue('')"
      name: cascade
    - expression: "oldObject.?spec.?deletionPolicy.hasValue() ? '' : params.?spec.?defaults.?deletionPolicy.orValue('')"
      name: policy
    - expression: "oldObject.?spec.?deletionGrace.hasValue() ? '0s' : params.?spec.?defaults.?deletionGrace.orValue('0s')"
      name: grace
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confirm-class-protection
spec:
  paramRef:
    parameterNotFoundAction: Allow
    selector: {}
  policyName: teamspace-confirm-class-protection
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-managed-objects
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: (request.userInfo.username != 'system:serviceaccount:{{ $options.namespace }}:teamspace') && (!authorizer.group('platform.labhub.io').resource('teamspaces').check('delete').allowed())
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
    objectSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - limitranges
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - networkpolicies
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - rolebindings
        scope: "*"
  validations:
    - expression: oldObject.metadata.name != variables.ourName || variables.going
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' manages this object. Ask for a change to that TeamSpace instead'"
      reason: Forbidden
  variables:
    - expression: "has(oldObject.roleRef) ? 'team-' + oldObject.roleRef.name : {\"limitranges\":\"team-limits\",\"resourcequotas\":\"team-quota\",\"networkpolicies\":\"team-isolation\"}[request.resource.resource]"
      name: ourName
    - expression: has(namespaceObject.metadata.deletionTimestamp) || (oldObject != null && has(oldObject.metadata.deletionTimestamp) && (object == null || ((object.?spec == oldObject.?spec) && (object.?subjects == oldObject.?subjects))))
      name: going
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-managed-objects
spec:
  policyName: teamspace-protect-managed-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-declared-objects
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: (request.userInfo.username != 'system:serviceaccount:{{ $options.namespace }}:teamspace') && (oldObject.metadata.?annotations[?'platform.labhub.io/object'].orValue('').endsWith('/' + request.kind.kind + '/' + oldObject.metadata.name))
      name: applies
  matchConstraints:
    excludeResourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resourceNames:
          - team-limits
        resources:
          - limitranges
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resourceNames:
          - team-quota
        resources:
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resourceNames:
          - team-isolation
        resources:
          - networkpolicies
        scope: "*"
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
    objectSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - limitranges
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - resourcequotas
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - networkpolicies
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - rolebindings
        scope: "*"
      {{- range $options.objectKinds }}
      {{- $kind := get $options.resources . }}
      {{- if not (has . (list "LimitRange" "ResourceQuota" "NetworkPolicy" "RoleBinding")) }}
      - {"apiGroups":["{{ $kind.group }}"],"apiVersions":["*"],"operations":["UPDATE","DELETE"],"resources":["{{ $kind.plural }}"],"scope":"*"}
      {{- end }}
      {{- end }}
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
          - DELETE
        resources:
          - secrets
        scope: "*"
  validations:
    - expression: (request.operation == 'UPDATE' && variables.sameMarks && (!variables.ownsBody || variables.sameBody)) || has(namespaceObject.metadata.deletionTimestamp) || (request.operation == 'DELETE' && request.kind.kind == 'Job' && has(oldObject.spec.ttlSecondsAfterFinished) && oldObject.?status.?conditions.orValue([]).exists(c, c.type in ['Complete', 'Failed'] && c.status == 'True')) || authorizer.group('platform.labhub.io').resource('teamspaces').check('delete').allowed()
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' manages this object. Ask for a change to that TeamSpace instead'"
      reason: Forbidden
  variables:
    - expression: oldObject.metadata.?annotations[?'platform.labhub.io/object'].orValue('').startsWith('Copied/') || request.kind.kind + '.' + request.kind.group in ["LimitRange.","ResourceQuota.","NetworkPolicy.networking.k8s.io","RoleBinding.rbac.authorization.k8s.io","Role.rbac.authorization.k8s.io"]
      name: ownsBody
    - expression: (object.?spec == oldObject.?spec) && (object.?roleRef == oldObject.?roleRef) && (object.?subjects == oldObject.?subjects) && (object.?rules == oldObject.?rules) && (object.?data == oldObject.?data) && (object.?binaryData == oldObject.?binaryData) && (object.?immutable == oldObject.?immutable) && (object.?type == oldObject.?type)
      name: sameBody
    - expression: ((object.metadata.?labels.orValue({}).all(k, !(k.startsWith('platform.labhub.io/')) || object.metadata.?labels[?k] == oldObject.metadata.?labels[?k])) && (oldObject.metadata.?labels.orValue({}).all(k, !(k.startsWith('platform.labhub.io/')) || object.metadata.?labels[?k] == oldObject.metadata.?labels[?k]))) && ((object.metadata.?annotations.orValue({}).all(k, !(k.startsWith('platform.labhub.io/')) || object.metadata.?annotations[?k] == oldObject.metadata.?annotations[?k])) && (oldObject.metadata.?annotations.orValue({}).all(k, !(k.startsWith('platform.labhub.io/')) || object.metadata.?annotations[?k] == oldObject.metadata.?annotations[?k]))) && (object.?metadata.?ownerReferences == oldObject.?metadata.?ownerReferences) && (object.?immutable == oldObject.?immutable)
      name: sameMarks
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-declared-objects
spec:
  policyName: teamspace-protect-declared-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-quota-status
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: (request.userInfo.username != 'system:serviceaccount:{{ $options.namespace }}:teamspace') && (request.userInfo.username != 'system:apiserver')
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resourceNames:
          - team-quota
        resources:
          - resourcequotas/status
        scope: "*"
  validations:
    - expression: authorizer.group('').resource('resourcequotas').subresource('status').check('update').allowed()
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' manages this quota. Ask for a change to that TeamSpace instead'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-quota-status
spec:
  policyName: teamspace-protect-quota-status
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-namespace-marks
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: (request.userInfo.username != 'system:serviceaccount:{{ $options.namespace }}:teamspace')
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - namespaces
          - namespaces/status
          - namespaces/finalize
        scope: "*"
  validations:
    - expression: oldObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') == '' || (variables.sameLabels && variables.sameAnnotations && variables.sameOwner) || authorizer.group('platform.labhub.io').resource('teamspaces').check('delete').allowed()
      messageExpression: "'TeamSpace ' + oldObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' manages these labels, these annotations and this owner. Ask for a change to that TeamSpace instead'"
      reason: Forbidden
  variables:
    - expression: (object.metadata.?labels.orValue({}).all(k, !(k.startsWith('platform.labhub.io/') || k in ['pod-security.kubernetes.io/enforce', 'pod-security.kubernetes.io/enforce-version']) || object.metadata.?labels[?k] == oldObject.metadata.?labels[?k])) && (oldObject.metadata.?labels.orValue({}).all(k, !(k.startsWith('platform.labhub.io/') || k in ['pod-security.kubernetes.io/enforce', 'pod-security.kubernetes.io/enforce-version']) || object.metadata.?labels[?k] == oldObject.metadata.?labels[?k]))
      name: sameLabels
    - expression: (object.metadata.?annotations.orValue({}).all(k, !(k.startsWith('platform.labhub.io/') && k != 'platform.labhub.io/adopt') || object.metadata.?annotations[?k] == oldObject.metadata.?annotations[?k])) && (oldObject.metadata.?annotations.orValue({}).all(k, !(k.startsWith('platform.labhub.io/') && k != 'platform.labhub.io/adopt') || object.metadata.?annotations[?k] == oldObject.metadata.?annotations[?k]))
      name: sameAnnotations
    - expression: object.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion.startsWith('platform.labhub.io/') && o.kind == 'TeamSpace') == oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion.startsWith('platform.labhub.io/') && o.kind == 'TeamSpace')
      name: sameOwner
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-namespace-marks
spec:
  policyName: teamspace-protect-namespace-marks
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-deletion-mark
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: (request.userInfo.username != 'system:serviceaccount:{{ $options.namespace }}:teamspace')
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector:
      matchExpressions:
        - key: platform.labhub.io/pending-deletion
          operator: Exists
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - namespaces
          - namespaces/status
          - namespaces/finalize
        scope: "*"
  validations:
    - expression: "!object.metadata.?labels[?'platform.labhub.io/pending-deletion'].orValue('').startsWith(object.metadata.uid + '.') || object.metadata.?labels[?'platform.labhub.io/pending-deletion'].orValue('') == oldObject.metadata.?labels[?'platform.labhub.io/pending-deletion'].orValue('') || variables.actsAsWorker"
      message: Only the worker marks a namespace for deletion, and its account must be allowed to delete namespaces and TeamSpaces. To postpone a deletion, set a later platform.labhub.io/delete-after
      reason: Forbidden
  variables:
    - expression: (request.?options.?fieldManager.orValue('') == 'teamspace') && (authorizer.group('').resource('namespaces').name(object.metadata.name).check('delete').allowed()) && (authorizer.group('platform.labhub.io').resource('teamspaces').check('delete').allowed())
      name: actsAsWorker
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-deletion-mark
spec:
  policyName: teamspace-protect-deletion-mark
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-network-lock
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: (request.userInfo.username != 'system:serviceaccount:{{ $options.namespace }}:teamspace')
      name: applies
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/network-locked
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - networkpolicies
        scope: "*"
  validations:
    - expression: has(namespaceObject.metadata.deletionTimestamp) || (oldObject != null && has(oldObject.metadata.deletionTimestamp) && (object == null || ((object.?spec == oldObject.?spec) && (object.?subjects == oldObject.?subjects)))) || authorizer.group('platform.labhub.io').resource('teamspaces').check('delete').allowed()
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' has network.locked, so only its allowFrom and allowTo open the namespace. Ask for a change to that TeamSpace instead'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-network-lock
spec:
  policyName: teamspace-network-lock
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-node-access
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "size((oldObject == null ? (object.spec.?hostNetwork.orValue(false) ? ['hostNetwork'] : []) + (object.spec.?hostPID.orValue(false) ? ['hostPID'] : []) + (object.spec.?hostIPC.orValue(false) ? ['hostIPC'] : []) + (object.spec.?securityContext.?windowsOptions.?hostProcess.orValue(false) ? ['hostProcess'] : []) + object.spec.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name) : [object.spec.?ephemeralContainers.orValue([]).filter(e, !oldObject.spec.?ephemeralContainers.orValue([]).exists(o, o.name == e.name))].map(added, added.map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + added.map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + added.map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + added.map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name))[0])) > 0"
      name: reaches-the-node
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
        - key: pod-security.kubernetes.io/enforce
          operator: DoesNotExist
        - key: platform.labhub.io/node-access
          operator: In
          values:
            - Deny
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pods/ephemeralcontainers
        scope: "*"
  validations:
    - expression: "false"
      message: "This team may not have pods that reach the node. To allow that, ask for podSecurity: privileged on the TeamSpace"
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' may not have pods that reach the node: ' + (oldObject == null ? (object.spec.?hostNetwork.orValue(false) ? ['hostNetwork'] : []) + (object.spec.?hostPID.orValue(false) ? ['hostPID'] : []) + (object.spec.?hostIPC.orValue(false) ? ['hostIPC'] : []) + (object.spec.?securityContext.?windowsOptions.?hostProcess.orValue(false) ? ['hostProcess'] : []) + object.spec.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name) : [object.spec.?ephemeralContainers.orValue([]).filter(e, !oldObject.spec.?ephemeralContainers.orValue([]).exists(o, o.name == e.name))].map(added, added.map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + added.map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + added.map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + added.map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name))[0]).join(', ') + '. To allow that, ask for podSecurity: privileged on the TeamSpace'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-node-access
spec:
  policyName: teamspace-node-access
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-node-access-warning
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "size((oldObject == null ? (object.spec.?hostNetwork.orValue(false) ? ['hostNetwork'] : []) + (object.spec.?hostPID.orValue(false) ? ['hostPID'] : []) + (object.spec.?hostIPC.orValue(false) ? ['hostIPC'] : []) + (object.spec.?securityContext.?windowsOptions.?hostProcess.orValue(false) ? ['hostProcess'] : []) + object.spec.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name) : [object.spec.?ephemeralContainers.orValue([]).filter(e, !oldObject.spec.?ephemeralContainers.orValue([]).exists(o, o.name == e.name))].map(added, added.map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + added.map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + added.map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + added.map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name))[0])) > 0"
      name: reaches-the-node
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
        - key: pod-security.kubernetes.io/enforce
          operator: DoesNotExist
        - key: platform.labhub.io/node-access
          operator: NotIn
          values:
            - Deny
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - pods
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pods/ephemeralcontainers
        scope: "*"
  validations:
    - expression: "false"
      message: "This team is not meant to have pods that reach the node. To allow that, ask for podSecurity: privileged on the TeamSpace"
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' is not meant to have pods that reach the node: ' + (oldObject == null ? (object.spec.?hostNetwork.orValue(false) ? ['hostNetwork'] : []) + (object.spec.?hostPID.orValue(false) ? ['hostPID'] : []) + (object.spec.?hostIPC.orValue(false) ? ['hostIPC'] : []) + (object.spec.?securityContext.?windowsOptions.?hostProcess.orValue(false) ? ['hostProcess'] : []) + object.spec.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + (object.spec.?initContainers.orValue([]) + object.spec.containers).map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name) : [object.spec.?ephemeralContainers.orValue([]).filter(e, !oldObject.spec.?ephemeralContainers.orValue([]).exists(o, o.name == e.name))].map(added, added.map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + added.map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + added.map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + added.map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name))[0]).join(', ') + '. To allow that, ask for podSecurity: privileged on the TeamSpace'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-node-access-warning
spec:
  policyName: teamspace-node-access-warning
  validationActions:
    - Warn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-node-access-templates
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "size([(request.kind.kind == 'CronJob' ? object.spec.jobTemplate.spec.template.spec : object.spec.template.spec)].map(pod, (pod.?hostNetwork.orValue(false) ? ['hostNetwork'] : []) + (pod.?hostPID.orValue(false) ? ['hostPID'] : []) + (pod.?hostIPC.orValue(false) ? ['hostIPC'] : []) + (pod.?securityContext.?windowsOptions.?hostProcess.orValue(false) ? ['hostProcess'] : []) + pod.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name))[0]) > 0 && (oldObject == null || (request.kind.kind == 'CronJob' ? object.spec.jobTemplate.spec.template.spec : object.spec.template.spec) != (request.kind.kind == 'CronJob' ? oldObject.spec.jobTemplate.spec.template.spec : oldObject.spec.template.spec))"
      name: reaches-the-node
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
        - key: pod-security.kubernetes.io/enforce
          operator: DoesNotExist
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - deployments
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - replicasets
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - statefulsets
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - daemonsets
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - jobs
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - cronjobs
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - replicationcontrollers
        scope: "*"
  validations:
    - expression: "false"
      message: "This team is not meant to have pods that reach the node. To allow that, ask for podSecurity: privileged on the TeamSpace"
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' is not meant to have pods that reach the node: ' + [(request.kind.kind == 'CronJob' ? object.spec.jobTemplate.spec.template.spec : object.spec.template.spec)].map(pod, (pod.?hostNetwork.orValue(false) ? ['hostNetwork'] : []) + (pod.?hostPID.orValue(false) ? ['hostPID'] : []) + (pod.?hostIPC.orValue(false) ? ['hostIPC'] : []) + (pod.?securityContext.?windowsOptions.?hostProcess.orValue(false) ? ['hostProcess'] : []) + pod.?volumes.orValue([]).map(v, has(v.hostPath), 'hostPath in volume ' + v.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, c.?securityContext.?privileged.orValue(false), 'privileged' + ' in container ' + c.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, c.?securityContext.?windowsOptions.?hostProcess.orValue(false), 'hostProcess' + ' in container ' + c.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, c.?ports.orValue([]).exists(p, p.?hostPort.orValue(0) > 0), 'hostPort' + ' in container ' + c.name) + (pod.?initContainers.orValue([]) + pod.containers).map(c, size(c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))) > 0, 'capability ' + c.?securityContext.?capabilities.?add.orValue([]).filter(n, !(n in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT'])).join(' and ') + ' in container ' + c.name))[0].join(', ') + '. To allow that, ask for podSecurity: privileged on the TeamSpace'"
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-node-access-templates
spec:
  policyName: teamspace-node-access-templates
  validationActions:
    - Warn
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-external-ips
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: size(object.spec.?externalIPs.orValue([]).filter(a, oldObject == null || !(a in oldObject.spec.?externalIPs.orValue([])))) > 0
      name: adds-an-address
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: Exists
        - key: pod-security.kubernetes.io/enforce
          operator: NotIn
          values:
            - privileged
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - services
        scope: "*"
  validations:
    - expression: size(variables.found[0]) == 0
      message: "This team may not add such externalIPs, which can take the traffic of others. To allow that, ask for the range in rules.externalIPs, or for podSecurity: privileged on the TeamSpace"
      messageExpression: "'TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + ' may not add externalIPs, which can take the traffic of others: ' + [variables.found[0].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.externalIPs ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.externalIPs'].orValue('') == '' ? 'nothing' : variables.externalIPs.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')' + '. To allow that, ask for the range in rules.externalIPs, or for podSecurity: privileged on the TeamSpace'"
      reason: Forbidden
  variables:
    - expression: namespaceObject.metadata.?annotations.orValue({})
      name: marks
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.externalIPs'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.externalIPs'].orValue('').split(','))"
      name: externalIPs
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.externalIPBounds'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.externalIPBounds'].orValue('').split(','))"
      name: externalIPBounds
    - expression: "oldObject == null ? [object] : [object, oldObject]"
      name: subjects
    - expression: "dyn(request.kind.kind in ['Service'] && ('platform.labhub.io/rules.externalIPs' in variables.marks || namespaceObject.metadata.labels[?'pod-security.kubernetes.io/enforce'].orValue('') != 'privileged') ? variables.subjects.map(o, dyn(o.spec.?externalIPs.orValue([]).map(a, ![a.matches('^((0|[1-9][0-9]{0,2})([.]|$)){4}$') ? a.split('.').map(n, ('000' + n).substring(size(n))).join('') : !a.matches('^([0-9a-fA-F]{0,4}(:|$))+$') ? '' : [(a.lowerAscii() + '::').split('::').map(half, half.split(':').map(g, g != '', ('0000' + g).substring(size(g))).join(''))].map(h, h[0] + '00000000000000000000000000000000'.substring(size(h[0]) + size(h[1])) + h[1])[0]].exists(padded, variables.externalIPBounds.exists(range, size(range) == 2 * size(padded) + 1 && range.substring(0, size(padded)) <= padded && padded <= range.substring(size(padded) + 1))), 'externalIPs \"' + a + '\"'))) : [dyn([])])"
      name: externalIPsFound
    - expression: "[variables.externalIPsFound].map(f, size(f) == 1 || size(f[0]) == 0 ? f[0] : dyn(f[0].filter(one, !(one in f[1]))))"
      name: found
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-external-ips
spec:
  policyName: teamspace-external-ips
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-pods
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || !(object.?spec == oldObject.?spec) || oldObject.metadata.?labels.orValue({}).exists(key, !(key in object.metadata.?labels.orValue({})))
      name: new-or-changed
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - pods
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - pods/ephemeralcontainers
        scope: "*"
  validations:
    - expression: variables.found.all(findings, size(findings) == 0)
      message: This pod breaks the rules of this team. "teamspace describe" shows them
      messageExpression: "'This pod breaks the rules of TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + '' + ': ' + [size(variables.found[0]) == 0 ? '' : [variables.found[0].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.images ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.images'].orValue('') == '' ? 'nothing' : variables.images.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[1]) == 0 ? '' : [variables.found[1].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.imageVersion ' + [variables.marks[?'platform.labhub.io/rules.imageVersion'].orValue('') == 'Digest' ? 'needs a digest' : 'needs a digest, or a tag other than latest'].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[2]) == 0 ? '' : [variables.found[2].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.priorityClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.priorityClasses'].orValue('') == '' ? 'nothing' : variables.priorityClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[3]) == 0 ? '' : [variables.found[3].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.runtimeClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.runtimeClasses'].orValue('') == '' ? 'nothing' : variables.runtimeClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[4]) == 0 ? '' : [variables.found[4].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.tolerations ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.tolerations'].orValue('') == '' ? 'nothing' : variables.tolerations.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[5]) == 0 ? '' : [variables.found[5].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.nodeSelector ' + ['needs one value for each key: ' + variables.marks[?'platform.labhub.io/rules.nodeSelector'].orValue('').findAll('[^,]*=[^,]*').join(', ')].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[6]) == 0 ? '' : [variables.found[6].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.requiredLabels ' + ['needs ' + variables.requiredLabels.join(', ')].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[7]) == 0 ? '' : [variables.found[7].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.storageClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('') == '' ? 'nothing' : variables.storageClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')'].filter(part, part != '').join('; ')"
      reason: Forbidden
  variables:
    - expression: namespaceObject.metadata.?annotations.orValue({})
      name: marks
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.images'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.images'].orValue('').split(','))"
      name: images
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.priorityClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.priorityClasses'].orValue('').split(','))"
      name: priorityClasses
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.runtimeClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.runtimeClasses'].orValue('').split(','))"
      name: runtimeClasses
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.tolerations'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.tolerations'].orValue('').split(','))"
      name: tolerations
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.nodeSelector'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.nodeSelector'].orValue('').split(','))"
      name: nodeSelector
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.requiredLabels'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.requiredLabels'].orValue('').split(','))"
      name: requiredLabels
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('').split(','))"
      name: storageClasses
    - expression: "oldObject == null ? [object] : [object, oldObject]"
      name: subjects
    - expression: "dyn('platform.labhub.io/rules.images' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?initContainers.orValue([]) + o.spec.?containers.orValue([]) + o.spec.?ephemeralContainers.orValue([]) + o.spec.?volumes.orValue([]).map(v, has(v.image), {'name': v.name, 'image': v.image.?reference.orValue('')})).map(c, !([c.?image.orValue('').find('^([^/]+/)*[^/:@]+')].exists(written, [(written.matches('^([^/]*[.:A-Z][^/]*|localhost)/') ? written : 'docker.io/' + written).lowerAscii()].exists(full, [(full.matches('^(index[.])?docker[.]io/[^/]*$') ? 'docker.io/library/' + full.split('/')[1] : full.startsWith('index.docker.io/') ? full.substring(6) : full) + '/'].exists(name, name.find('^([^/]*/){1}') in variables.images || name.find('^([^/]*/){2}') in variables.images || name.find('^([^/]*/){3}') in variables.images || name.find('^([^/]*/){4}') in variables.images || name.find('^([^/]*/){5}') in variables.images || name.find('^([^/]*/){6}') in variables.images || name.find('^([^/]*/){7}') in variables.images || name.find('^([^/]*/){8}') in variables.images)))), 'image \"' + c.?image.orValue('') + '\"' + ' of ' + c.name))) : [dyn([])])"
      name: imagesFound
    - expression: "dyn('platform.labhub.io/rules.imageVersion' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?initContainers.orValue([]) + o.spec.?containers.orValue([]) + o.spec.?ephemeralContainers.orValue([]) + o.spec.?volumes.orValue([]).map(v, has(v.image), {'name': v.name, 'image': v.image.?reference.orValue('')})).map(c, !(variables.marks[?'platform.labhub.io/rules.imageVersion'].orValue('') == 'Digest' ? c.?image.orValue('').matches('@[^/:@]+:[0-9a-fA-F]{32,}$') : c.?image.orValue('').matches(':[^/:]+$') && !c.?image.orValue('').endsWith(':latest')), 'image \"' + c.?image.orValue('') + '\"' + ' of ' + c.name))) : [dyn([])])"
      name: imageVersionFound
    - expression: "dyn('platform.labhub.io/rules.priorityClasses' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?priorityClassName.orValue('')].map(n, n != '' && !(n in variables.priorityClasses), 'priorityClassName \"' + n + '\"'))) : [dyn([])])"
      name: priorityClassesFound
    - expression: "dyn('platform.labhub.io/rules.runtimeClasses' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?runtimeClassName.orValue('')].map(n, n != '' && !(n in variables.runtimeClasses), 'runtimeClassName \"' + n + '\"'))) : [dyn([])])"
      name: runtimeClassesFound
    - expression: "dyn('platform.labhub.io/rules.tolerations' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?nodeName.orValue('')].map(n, n != '', 'nodeName \"' + n + '\"' + ', which goes past the scheduler') + (o.spec.?tolerations.orValue([]).exists(t, t.?key.orValue('') == '') ? ['a toleration with no key, which tolerates every taint'] : []) + o.spec.?tolerations.orValue([]).map(t, !t.?key.orValue('').matches('^(node[.]kubernetes[.]io/(not-ready|unreachable|disk-pressure|memory-pressure|pid-pressure|unschedulable|network-unavailable))?$') && !(t.key in variables.tolerations) && !((t.?operator.orValue('') in ['', 'Equal'] ? t.key + '=' + t.?value.orValue('') : t.key) in variables.tolerations), 'toleration \"' + (t.?operator.orValue('') in ['', 'Equal'] ? t.key + '=' + t.?value.orValue('') : t.key) + '\"'))) : [dyn([])])"
      name: tolerationsFound
    - expression: "dyn('platform.labhub.io/rules.nodeSelector' in variables.marks ? variables.subjects.map(o, dyn(('platform.labhub.io/rules.tolerations' in variables.marks ? [] : [o.spec.?nodeName.orValue('')].map(n, n != '', 'nodeName \"' + n + '\"' + ', which goes past the scheduler') + (o.spec.?tolerations.orValue([]).exists(t, t.?key.orValue('') == '') ? ['a toleration with no key, which tolerates every taint'] : [])) + variables.nodeSelector.map(key, !key.contains('=') && !(key in o.spec.?nodeSelector.orValue({}) ? key + '=' + o.spec.nodeSelector[key] in variables.nodeSelector : !(request.kind.kind in ['DaemonSet']) && size(o.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])) > 0 && o.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([]).all(term, term.?matchExpressions.orValue([]).exists(e, e.key == key && e.operator == 'In' && e.values.all(v, key + '=' + v in variables.nodeSelector)))), key in o.spec.?nodeSelector.orValue({}) ? 'nodeSelector \"' + key + '=' + o.spec.nodeSelector[key] + '\"' : 'no nodeSelector \"' + key + '\"'))) : [dyn([])])"
      name: nodeSelectorFound
    - expression: "dyn('platform.labhub.io/rules.requiredLabels' in variables.marks ? variables.subjects.map(o, dyn(variables.requiredLabels.map(key, !(key in o.?metadata.?labels.orValue({})), 'no label \"' + key + '\"'))) : [dyn([])])"
      name: requiredLabelsFound
    - expression: "dyn('platform.labhub.io/rules.storageClasses' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?volumes.orValue([]).map(v, has(v.ephemeral), v.ephemeral.volumeClaimTemplate) + object.spec.?volumeClaimTemplates.orValue([])).map(claim, ((claim.spec.?storageClassName.hasValue() ? [claim.spec.?storageClassName.value()] : []).map(n, !(n in variables.storageClasses), 'storageClassName \"' + n + '\"') + (claim.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].hasValue() ? [claim.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].value()] : []).map(n, !(n in variables.storageClasses), 'annotation volume.beta.kubernetes.io/storage-class \"' + n + '\"')).join(', ')).filter(f, f != ''))) : [dyn([])])"
      name: storageClassesFound
    - expression: "[variables.imagesFound, variables.imageVersionFound, variables.priorityClassesFound, variables.runtimeClassesFound, variables.tolerationsFound, variables.nodeSelectorFound, variables.requiredLabelsFound, variables.storageClassesFound].map(f, size(f) == 1 || size(f[0]) == 0 ? f[0] : dyn(f[0].filter(one, !(one in f[1]))))"
      name: found
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-pods
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: NotIn
          values:
            - Warn
    objectSelector: {}
  policyName: teamspace-rules-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-pods-warning
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: In
          values:
            - Warn
    objectSelector: {}
  policyName: teamspace-rules-pods
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-objects
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: oldObject == null || !(object.?spec == oldObject.?spec && object.?metadata.?annotations == oldObject.?metadata.?annotations)
      name: new-or-changed
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - services
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - persistentvolumeclaims
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - ingresses
        scope: "*"
      - apiGroups:
          - gateway.networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - httproutes
        scope: "*"
      - apiGroups:
          - gateway.networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - grpcroutes
        scope: "*"
      - apiGroups:
          - gateway.networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - tlsroutes
        scope: "*"
      - apiGroups:
          - route.openshift.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - routes
        scope: "*"
  validations:
    - expression: variables.found.all(findings, size(findings) == 0)
      message: This breaks the rules of this team. "teamspace describe" shows them
      messageExpression: "'This breaks the rules of TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + '' + ': ' + [size(variables.found[0]) == 0 ? '' : [variables.found[0].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.serviceTypes ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.serviceTypes'].orValue('') == '' ? 'nothing' : variables.serviceTypes.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[1]) == 0 ? '' : [variables.found[1].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.externalIPs ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.externalIPs'].orValue('') == '' ? 'nothing' : variables.externalIPs.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[2]) == 0 ? '' : [variables.found[2].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.hosts ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.hosts'].orValue('') == '' ? 'nothing' : variables.hosts.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[3]) == 0 ? '' : [variables.found[3].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.ingressClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.ingressClasses'].orValue('') == '' ? 'nothing' : variables.ingressClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[4]) == 0 ? '' : [variables.found[4].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.storageClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('') == '' ? 'nothing' : variables.storageClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')'].filter(part, part != '').join('; ')"
      reason: Forbidden
  variables:
    - expression: namespaceObject.metadata.?annotations.orValue({})
      name: marks
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.serviceTypes'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.serviceTypes'].orValue('').split(','))"
      name: serviceTypes
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.externalIPs'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.externalIPs'].orValue('').split(','))"
      name: externalIPs
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.externalIPBounds'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.externalIPBounds'].orValue('').split(','))"
      name: externalIPBounds
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.hosts'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.hosts'].orValue('').split(','))"
      name: hosts
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.ingressClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.ingressClasses'].orValue('').split(','))"
      name: ingressClasses
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('').split(','))"
      name: storageClasses
    - expression: "oldObject == null ? [object] : [object, oldObject]"
      name: subjects
    - expression: "dyn(request.kind.kind in ['Service'] && 'platform.labhub.io/rules.serviceTypes' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?type.orValue('ClusterIP')].map(t, !(t in variables.serviceTypes), 'type \"' + t + '\"'))) : [dyn([])])"
      name: serviceTypesFound
    - expression: "dyn(request.kind.kind in ['Service'] && ('platform.labhub.io/rules.externalIPs' in variables.marks || namespaceObject.metadata.labels[?'pod-security.kubernetes.io/enforce'].orValue('') != 'privileged') ? variables.subjects.map(o, dyn(o.spec.?externalIPs.orValue([]).map(a, ![a.matches('^((0|[1-9][0-9]{0,2})([.]|$)){4}$') ? a.split('.').map(n, ('000' + n).substring(size(n))).join('') : !a.matches('^([0-9a-fA-F]{0,4}(:|$))+$') ? '' : [(a.lowerAscii() + '::').split('::').map(half, half.split(':').map(g, g != '', ('0000' + g).substring(size(g))).join(''))].map(h, h[0] + '00000000000000000000000000000000'.substring(size(h[0]) + size(h[1])) + h[1])[0]].exists(padded, variables.externalIPBounds.exists(range, size(range) == 2 * size(padded) + 1 && range.substring(0, size(padded)) <= padded && padded <= range.substring(size(padded) + 1))), 'externalIPs \"' + a + '\"'))) : [dyn([])])"
      name: externalIPsFound
    - expression: "dyn(!(request.kind.kind in ['Service', 'PersistentVolumeClaim']) && 'platform.labhub.io/rules.hosts' in variables.marks ? variables.subjects.map(o, dyn(request.kind.kind in ['Ingress'] ? o.spec.?rules.orValue([]).map(r, r.?host.orValue('')).map(h, ![h.lowerAscii().find('^.*[^.]')].exists(name, name in variables.hosts || '*' + name.find('([.][^.]+){1}$') in variables.hosts || '*' + name.find('([.][^.]+){2}$') in variables.hosts || '*' + name.find('([.][^.]+){3}$') in variables.hosts || '*' + name.find('([.][^.]+){4}$') in variables.hosts || '*' + name.find('([.][^.]+){5}$') in variables.hosts || '*' + name.find('([.][^.]+){6}$') in variables.hosts || '*' + name.find('([.][^.]+){7}$') in variables.hosts || '*' + name.find('([.][^.]+){8}$') in variables.hosts || '*' + name.find('([.][^.]+){9}$') in variables.hosts || '*' + name.find('([.][^.]+){10}$') in variables.hosts || '*' + name.find('([.][^.]+){11}$') in variables.hosts || '*' + name.find('([.][^.]+){12}$') in variables.hosts), h == '' ? 'no host' : 'host \"' + h + '\"') + o.spec.?tls.orValue([]).map(t, t.?hosts.orValue([]).join(' ')).join(' ').findAll('[^ ]+').map(h, ![h.lowerAscii().find('^.*[^.]')].exists(name, name in variables.hosts || '*' + name.find('([.][^.]+){1}$') in variables.hosts || '*' + name.find('([.][^.]+){2}$') in variables.hosts || '*' + name.find('([.][^.]+){3}$') in variables.hosts || '*' + name.find('([.][^.]+){4}$') in variables.hosts || '*' + name.find('([.][^.]+){5}$') in variables.hosts || '*' + name.find('([.][^.]+){6}$') in variables.hosts || '*' + name.find('([.][^.]+){7}$') in variables.hosts || '*' + name.find('([.][^.]+){8}$') in variables.hosts || '*' + name.find('([.][^.]+){9}$') in variables.hosts || '*' + name.find('([.][^.]+){10}$') in variables.hosts || '*' + name.find('([.][^.]+){11}$') in variables.hosts || '*' + name.find('([.][^.]+){12}$') in variables.hosts), h == '' ? 'no TLS host' : 'TLS host \"' + h + '\"') + (size(o.spec.?rules.orValue([])) == 0 ? ['a defaultBackend with no host'] : []) : request.kind.kind in ['Route'] ? [o.spec.?host.orValue('')].map(own, o.spec.?wildcardPolicy.orValue('') == 'Subdomain' ? '*' + own.find('[.].*') : own).map(h, ![h.lowerAscii().find('^.*[^.]')].exists(name, name in variables.hosts || '*' + name.find('([.][^.]+){1}$') in variables.hosts || '*' + name.find('([.][^.]+){2}$') in variables.hosts || '*' + name.find('([.][^.]+){3}$') in variables.hosts || '*' + name.find('([.][^.]+){4}$') in variables.hosts || '*' + name.find('([.][^.]+){5}$') in variables.hosts || '*' + name.find('([.][^.]+){6}$') in variables.hosts || '*' + name.find('([.][^.]+){7}$') in variables.hosts || '*' + name.find('([.][^.]+){8}$') in variables.hosts || '*' + name.find('([.][^.]+){9}$') in variables.hosts || '*' + name.find('([.][^.]+){10}$') in variables.hosts || '*' + name.find('([.][^.]+){11}$') in variables.hosts || '*' + name.find('([.][^.]+){12}$') in variables.hosts), h == '' ? 'no host' : 'host \"' + h + '\"') : (size(o.spec.?hostnames.orValue([])) > 0 ? o.spec.hostnames : size(o.spec.?parentRefs.orValue([])) > 0 && o.spec.parentRefs.all(p, p.?kind.orValue('') == 'Service') ? [] : ['']).map(h, ![h.lowerAscii().find('^.*[^.]')].exists(name, name in variables.hosts || '*' + name.find('([.][^.]+){1}$') in variables.hosts || '*' + name.find('([.][^.]+){2}$') in variables.hosts || '*' + name.find('([.][^.]+){3}$') in variables.hosts || '*' + name.find('([.][^.]+){4}$') in variables.hosts || '*' + name.find('([.][^.]+){5}$') in variables.hosts || '*' + name.find('([.][^.]+){6}$') in variables.hosts || '*' + name.find('([.][^.]+){7}$') in variables.hosts || '*' + name.find('([.][^.]+){8}$') in variables.hosts || '*' + name.find('([.][^.]+){9}$') in variables.hosts || '*' + name.find('([.][^.]+){10}$') in variables.hosts || '*' + name.find('([.][^.]+){11}$') in variables.hosts || '*' + name.find('([.][^.]+){12}$') in variables.hosts), h == '' ? 'no hostname' : 'hostname \"' + h + '\"'))) : [dyn([])])"
      name: hostsFound
    - expression: "dyn(request.kind.kind in ['Ingress'] && 'platform.labhub.io/rules.ingressClasses' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?ingressClassName.hasValue() ? [o.spec.?ingressClassName.value()] : []).map(n, !(n in variables.ingressClasses), 'ingressClassName \"' + n + '\"') + (o.?metadata.?annotations[?'kubernetes.io/ingress.class'].hasValue() ? [o.?metadata.?annotations[?'kubernetes.io/ingress.class'].value()] : []).map(n, !(n in variables.ingressClasses), 'annotation kubernetes.io/ingress.class \"' + n + '\"') + (has(o.spec.ingressClassName) || 'kubernetes.io/ingress.class' in o.metadata.?annotations.orValue({}) || '' in variables.ingressClasses ? [] : ['no ingressClassName']))) : [dyn([])])"
      name: ingressClassesFound
    - expression: "dyn(request.kind.kind in ['PersistentVolumeClaim'] && 'platform.labhub.io/rules.storageClasses' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?storageClassName.hasValue() ? [o.spec.?storageClassName.value()] : []).map(n, !(n in variables.storageClasses), 'storageClassName \"' + n + '\"') + (o.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].hasValue() ? [o.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].value()] : []).map(n, !(n in variables.storageClasses), 'annotation volume.beta.kubernetes.io/storage-class \"' + n + '\"') + (has(o.spec.storageClassName) || 'volume.beta.kubernetes.io/storage-class' in o.metadata.?annotations.orValue({}) || '' in variables.storageClasses ? [] : ['no storageClassName']))) : [dyn([])])"
      name: storageClassesFound
    - expression: "[variables.serviceTypesFound, variables.externalIPsFound, variables.hostsFound, variables.ingressClassesFound, variables.storageClassesFound].map(f, size(f) == 1 || size(f[0]) == 0 ? f[0] : dyn(f[0].filter(one, !(one in f[1]))))"
      name: found
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-objects
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: NotIn
          values:
            - Warn
    objectSelector: {}
  policyName: teamspace-rules-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-objects-warning
spec:
  matchResources:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: In
          values:
            - Warn
    objectSelector: {}
  policyName: teamspace-rules-objects
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-templates
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: "oldObject == null || (request.kind.kind in ['WebApp'] ? dyn({'metadata': dyn({'labels': object.spec.?podLabels.orValue({})}), 'spec': dyn({'containers': dyn([{'name': dyn('app'), 'image': object.spec.image}]), 'nodeSelector': dyn(object.spec.?nodeSelector.orValue({})), 'tolerations': dyn(object.spec.?tolerations.orValue([]))})}) : request.kind.kind in ['CronJob'] ? object.spec.jobTemplate.spec.template : object.spec.template) != (request.kind.kind in ['WebApp'] ? dyn({'metadata': dyn({'labels': oldObject.spec.?podLabels.orValue({})}), 'spec': dyn({'containers': dyn([{'name': dyn('app'), 'image': oldObject.spec.image}]), 'nodeSelector': dyn(oldObject.spec.?nodeSelector.orValue({})), 'tolerations': dyn(oldObject.spec.?tolerations.orValue([]))})}) : request.kind.kind in ['CronJob'] ? oldObject.spec.jobTemplate.spec.template : oldObject.spec.template)"
      name: new-or-changed
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/rules
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - deployments
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - replicasets
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - statefulsets
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - daemonsets
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - jobs
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - cronjobs
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - replicationcontrollers
        scope: "*"
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - webapps
        scope: "*"
  validations:
    - expression: variables.found.all(findings, size(findings) == 0)
      message: Its pods break the rules of this team. "teamspace describe" shows them
      messageExpression: "'Its pods break the rules of TeamSpace ' + namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') + (namespaceObject.metadata.labels['platform.labhub.io/rules'] == 'Warn' ? '' : ', and will be refused') + ': ' + [size(variables.found[0]) == 0 ? '' : [variables.found[0].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.images ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.images'].orValue('') == '' ? 'nothing' : variables.images.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[1]) == 0 ? '' : [variables.found[1].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.imageVersion ' + [variables.marks[?'platform.labhub.io/rules.imageVersion'].orValue('') == 'Digest' ? 'needs a digest' : 'needs a digest, or a tag other than latest'].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[2]) == 0 ? '' : [variables.found[2].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.priorityClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.priorityClasses'].orValue('') == '' ? 'nothing' : variables.priorityClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[3]) == 0 ? '' : [variables.found[3].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.runtimeClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.runtimeClasses'].orValue('') == '' ? 'nothing' : variables.runtimeClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[4]) == 0 ? '' : [variables.found[4].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.tolerations ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.tolerations'].orValue('') == '' ? 'nothing' : variables.tolerations.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[5]) == 0 ? '' : [variables.found[5].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.nodeSelector ' + ['needs one value for each key: ' + variables.marks[?'platform.labhub.io/rules.nodeSelector'].orValue('').findAll('[^,]*=[^,]*').join(', ')].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[6]) == 0 ? '' : [variables.found[6].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.requiredLabels ' + ['needs ' + variables.requiredLabels.join(', ')].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[7]) == 0 ? '' : [variables.found[7].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.storageClasses ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('') == '' ? 'nothing' : variables.storageClasses.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')', size(variables.found[8]) == 0 ? '' : [variables.found[8].join(', ')].map(text, text.find('^.{0,240}') + (size(text) > 240 ? ' ...' : ''))[0] + ' (rules.serviceTypes ' + ['allows ' + (variables.marks[?'platform.labhub.io/rules.serviceTypes'].orValue('') == '' ? 'nothing' : variables.serviceTypes.map(e, e == '' ? '\"\"' : e).join(', '))].map(text, text.find('^.{0,400}') + (size(text) > 400 ? ' ...' : ''))[0] + ')'].filter(part, part != '').join('; ')"
      reason: Forbidden
  variables:
    - expression: namespaceObject.metadata.?annotations.orValue({})
      name: marks
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.images'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.images'].orValue('').split(','))"
      name: images
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.priorityClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.priorityClasses'].orValue('').split(','))"
      name: priorityClasses
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.runtimeClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.runtimeClasses'].orValue('').split(','))"
      name: runtimeClasses
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.tolerations'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.tolerations'].orValue('').split(','))"
      name: tolerations
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.nodeSelector'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.nodeSelector'].orValue('').split(','))"
      name: nodeSelector
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.requiredLabels'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.requiredLabels'].orValue('').split(','))"
      name: requiredLabels
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.storageClasses'].orValue('').split(','))"
      name: storageClasses
    - expression: "dyn(variables.marks[?'platform.labhub.io/rules.serviceTypes'].orValue('') == '' ? [] : variables.marks[?'platform.labhub.io/rules.serviceTypes'].orValue('').split(','))"
      name: serviceTypes
    - expression: "[(request.kind.kind in ['WebApp'] ? dyn({'metadata': dyn({'labels': object.spec.?podLabels.orValue({})}), 'spec': dyn({'containers': dyn([{'name': dyn('app'), 'image': object.spec.image}]), 'nodeSelector': dyn(object.spec.?nodeSelector.orValue({})), 'tolerations': dyn(object.spec.?tolerations.orValue([]))})}) : request.kind.kind in ['CronJob'] ? object.spec.jobTemplate.spec.template : object.spec.template)]"
      name: subjects
    - expression: "dyn('platform.labhub.io/rules.images' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?initContainers.orValue([]) + o.spec.?containers.orValue([]) + o.spec.?ephemeralContainers.orValue([]) + o.spec.?volumes.orValue([]).map(v, has(v.image), {'name': v.name, 'image': v.image.?reference.orValue('')})).map(c, !([c.?image.orValue('').find('^([^/]+/)*[^/:@]+')].exists(written, [(written.matches('^([^/]*[.:A-Z][^/]*|localhost)/') ? written : 'docker.io/' + written).lowerAscii()].exists(full, [(full.matches('^(index[.])?docker[.]io/[^/]*$') ? 'docker.io/library/' + full.split('/')[1] : full.startsWith('index.docker.io/') ? full.substring(6) : full) + '/'].exists(name, name.find('^([^/]*/){1}') in variables.images || name.find('^([^/]*/){2}') in variables.images || name.find('^([^/]*/){3}') in variables.images || name.find('^([^/]*/){4}') in variables.images || name.find('^([^/]*/){5}') in variables.images || name.find('^([^/]*/){6}') in variables.images || name.find('^([^/]*/){7}') in variables.images || name.find('^([^/]*/){8}') in variables.images)))), 'image \"' + c.?image.orValue('') + '\"' + ' of ' + c.name))) : [dyn([])])"
      name: imagesFound
    - expression: "dyn('platform.labhub.io/rules.imageVersion' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?initContainers.orValue([]) + o.spec.?containers.orValue([]) + o.spec.?ephemeralContainers.orValue([]) + o.spec.?volumes.orValue([]).map(v, has(v.image), {'name': v.name, 'image': v.image.?reference.orValue('')})).map(c, !(variables.marks[?'platform.labhub.io/rules.imageVersion'].orValue('') == 'Digest' ? c.?image.orValue('').matches('@[^/:@]+:[0-9a-fA-F]{32,}$') : c.?image.orValue('').matches(':[^/:]+$') && !c.?image.orValue('').endsWith(':latest')), 'image \"' + c.?image.orValue('') + '\"' + ' of ' + c.name))) : [dyn([])])"
      name: imageVersionFound
    - expression: "dyn('platform.labhub.io/rules.priorityClasses' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?priorityClassName.orValue('')].map(n, n != '' && !(n in variables.priorityClasses), 'priorityClassName \"' + n + '\"'))) : [dyn([])])"
      name: priorityClassesFound
    - expression: "dyn('platform.labhub.io/rules.runtimeClasses' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?runtimeClassName.orValue('')].map(n, n != '' && !(n in variables.runtimeClasses), 'runtimeClassName \"' + n + '\"'))) : [dyn([])])"
      name: runtimeClassesFound
    - expression: "dyn('platform.labhub.io/rules.tolerations' in variables.marks ? variables.subjects.map(o, dyn([o.spec.?nodeName.orValue('')].map(n, n != '', 'nodeName \"' + n + '\"' + ', which goes past the scheduler') + (o.spec.?tolerations.orValue([]).exists(t, t.?key.orValue('') == '') ? ['a toleration with no key, which tolerates every taint'] : []) + o.spec.?tolerations.orValue([]).map(t, !t.?key.orValue('').matches('^(node[.]kubernetes[.]io/(not-ready|unreachable|disk-pressure|memory-pressure|pid-pressure|unschedulable|network-unavailable))?$') && !(t.key in variables.tolerations) && !((t.?operator.orValue('') in ['', 'Equal'] ? t.key + '=' + t.?value.orValue('') : t.key) in variables.tolerations), 'toleration \"' + (t.?operator.orValue('') in ['', 'Equal'] ? t.key + '=' + t.?value.orValue('') : t.key) + '\"'))) : [dyn([])])"
      name: tolerationsFound
    - expression: "dyn('platform.labhub.io/rules.nodeSelector' in variables.marks ? variables.subjects.map(o, dyn(('platform.labhub.io/rules.tolerations' in variables.marks ? [] : [o.spec.?nodeName.orValue('')].map(n, n != '', 'nodeName \"' + n + '\"' + ', which goes past the scheduler') + (o.spec.?tolerations.orValue([]).exists(t, t.?key.orValue('') == '') ? ['a toleration with no key, which tolerates every taint'] : [])) + variables.nodeSelector.map(key, !key.contains('=') && !(key in o.spec.?nodeSelector.orValue({}) ? key + '=' + o.spec.nodeSelector[key] in variables.nodeSelector : !(request.kind.kind in ['DaemonSet']) && size(o.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])) > 0 && o.spec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([]).all(term, term.?matchExpressions.orValue([]).exists(e, e.key == key && e.operator == 'In' && e.values.all(v, key + '=' + v in variables.nodeSelector)))), key in o.spec.?nodeSelector.orValue({}) ? 'nodeSelector \"' + key + '=' + o.spec.nodeSelector[key] + '\"' : 'no nodeSelector \"' + key + '\"'))) : [dyn([])])"
      name: nodeSelectorFound
    - expression: "dyn('platform.labhub.io/rules.requiredLabels' in variables.marks ? variables.subjects.map(o, dyn(variables.requiredLabels.map(key, !(key in o.?metadata.?labels.orValue({})), 'no label \"' + key + '\"'))) : [dyn([])])"
      name: requiredLabelsFound
    - expression: "dyn('platform.labhub.io/rules.storageClasses' in variables.marks ? variables.subjects.map(o, dyn((o.spec.?volumes.orValue([]).map(v, has(v.ephemeral), v.ephemeral.volumeClaimTemplate) + object.spec.?volumeClaimTemplates.orValue([])).map(claim, ((claim.spec.?storageClassName.hasValue() ? [claim.spec.?storageClassName.value()] : []).map(n, !(n in variables.storageClasses), 'storageClassName \"' + n + '\"') + (claim.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].hasValue() ? [claim.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].value()] : []).map(n, !(n in variables.storageClasses), 'annotation volume.beta.kubernetes.io/storage-class \"' + n + '\"')).join(', ')).filter(f, f != ''))) : [dyn([])])"
      name: storageClassesFound
    - expression: "dyn(request.kind.kind in ['WebApp'] && 'platform.labhub.io/rules.serviceTypes' in variables.marks ? variables.subjects.map(o, dyn(['ClusterIP'].map(t, !(t in variables.serviceTypes), 'type \"' + t + '\"'))) : [dyn([])])"
      name: serviceTypesFound
    - expression: "[variables.imagesFound, variables.imageVersionFound, variables.priorityClassesFound, variables.runtimeClassesFound, variables.tolerationsFound, variables.nodeSelectorFound, variables.requiredLabelsFound, variables.storageClassesFound, variables.serviceTypesFound].map(f, size(f) == 1 || size(f[0]) == 0 ? f[0] : dyn(f[0].filter(one, !(one in f[1]))))"
      name: found
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-rules-templates
spec:
  policyName: teamspace-rules-templates
  validationActions:
    - Warn
    - Audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-check-names
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - teamspacerequests
        scope: "*"
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - teamspacegrants
        scope: "*"
  validations:
    - expression: object.spec.?requester.orValue(object.spec.?grantedBy.orValue(request.userInfo.username)) == request.userInfo.username || authorizer.group('platform.labhub.io').resource('teamspaces').check('create').allowed() || authorizer.group('platform.labhub.io').resource('teamspaces').check('patch').allowed()
      message: Write your own name, as "kubectl auth whoami" shows it
      messageExpression: "'spec.' + variables.field + ' has to be your own name, which is ' + request.userInfo.username"
      reason: Forbidden
  variables:
    - expression: "request.kind.kind == 'TeamSpaceRequest' ? 'requester' : 'grantedBy'"
      name: field
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-check-names
spec:
  policyName: teamspace-check-names
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-request-status
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - teamspacerequests/status
        scope: "*"
  validations:
    - expression: authorizer.group('platform.labhub.io').resource('teamspaces').check('create').allowed() || authorizer.group('platform.labhub.io').resource('teamspaces').check('patch').allowed() || variables.onlyDenies
      message: Only the worker writes the status of a request. Whoever may make grants can deny one that is pending, in their own name
      reason: Forbidden
  variables:
    - expression: (object.?status.?denial.?by.orValue('') == request.userInfo.username) && (!oldObject.?status.?approval.hasValue()) && (!oldObject.?status.?denial.hasValue()) && (!oldObject.?status.?finishedAt.hasValue()) && (object.?status.?approval == oldObject.?status.?approval) && (object.?status.?finishedAt == oldObject.?status.?finishedAt) && (object.?status.?conditions == oldObject.?status.?conditions) && (object.?status.?observedGeneration == oldObject.?status.?observedGeneration) && (authorizer.group('platform.labhub.io').resource('teamspacegrants').check('create').allowed())
      name: onlyDenies
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-protect-request-status
spec:
  policyName: teamspace-protect-request-status
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-check-wake
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: object.spec.?wake.orValue(false) == true
      name: wakes
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - teamspacerequests
        scope: "*"
  validations:
    - expression: authorizer.group('apps').resource('deployments').namespace(request.namespace).check('patch').allowed() || variables.mayWriteTeams
      message: Only someone who may edit Deployments here can wake the team. Ask an editor
      reason: Forbidden
  variables:
    - expression: authorizer.group('platform.labhub.io').resource('teamspaces').check('create').allowed() || authorizer.group('platform.labhub.io').resource('teamspaces').check('patch').allowed()
      name: mayWriteTeams
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-check-wake
spec:
  policyName: teamspace-check-wake
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-sleep-cronjobs
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/asleep
          operator: Exists
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - CREATE
        resources:
          - jobs
        scope: "*"
  validations:
    - expression: "!object.metadata.?ownerReferences.orValue([]).exists(o, o.kind == 'CronJob' && o.apiVersion.startsWith('batch/')) || object.metadata.?annotations[?'cronjob.kubernetes.io/instantiate'].orValue('') == 'manual'"
      message: The team is asleep. This CronJob runs once when it wakes
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-sleep-cronjobs
spec:
  policyName: teamspace-sleep-cronjobs
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-namespaces
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - namespaces
        scope: "*"
  validations:
    - expression: "request.operation == 'CREATE' ? variables.mayCreate : request.operation == 'UPDATE' ? variables.mayUpdate : variables.mayDelete"
      message: The worker creates only a team's namespace, changes only a namespace that is a team's or is annotated platform.labhub.io/adopt=<name>, and deletes only one that it has marked
      reason: Forbidden
  variables:
    - expression: object.metadata.name
      name: name
    - expression: object.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('')
      name: label
    - expression: "variables.label != '' ? variables.label : object.metadata.?labels[?'platform.labhub.io/retained-from'].orValue('')"
      name: team
    - expression: variables.team != '' && variables.name == 'team-' + variables.team
      name: namedAfterTeam
    - expression: variables.name in ["default","teamspace-system","teamspace-archive","{{ $options.namespace }}"] || variables.name.startsWith('kube-')
      name: reserved
    - expression: "!variables.reserved && !(variables.name in [\"teamspace-shared\",\"teamspace-members\"]) && !variables.name.startsWith('team-') && object.metadata.?annotations[?'platform.labhub.io/origin'].orValue('') != ''"
      name: isFree
    - expression: oldObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') != '' || oldObject.metadata.?annotations[?'platform.labhub.io/origin'].orValue('') != '' || size(oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion.startsWith('platform.labhub.io/') && o.kind == 'TeamSpace')) > 0
      name: marked
    - expression: variables.team != '' && oldObject.metadata.?annotations[?'platform.labhub.io/adopt'].orValue('') == variables.team
      name: consented
    - expression: variables.namedAfterTeam && oldObject.metadata.?labels[?'platform.labhub.io/retained-from'].orValue('') == ''
      name: restoresLabel
    - expression: "variables.label == '' ? variables.name == 'teamspace-archive' : variables.namedAfterTeam || variables.isFree"
      name: mayCreate
    - expression: (oldObject.metadata.?labels[?'platform.labhub.io/pending-deletion'].orValue('').startsWith(oldObject.metadata.uid + '.')) && (oldObject.metadata.?annotations[?'platform.labhub.io/delete-after'].orValue('') != '')
      name: mayDelete
    - expression: "!variables.reserved && (variables.marked || variables.consented || variables.restoresLabel)"
      name: mayUpdate
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-namespaces
spec:
  policyName: teamspace-confine-worker-namespaces
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-objects
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector:
      matchExpressions:
        - key: platform.labhub.io/teamspace
          operator: DoesNotExist
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - limitranges
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - resourcequotas
          - resourcequotas/status
        scope: "*"
      - apiGroups:
          - networking.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - networkpolicies
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - rolebindings
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - roles
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - configmaps
        scope: "*"
{{- if not $options.webapps }}
      {{- range $options.objectKinds }}
      {{- $kind := get $options.resources . }}
      {{- if not (has . (list "ConfigMap" "LimitRange" "ResourceQuota" "NetworkPolicy" "Role" "RoleBinding")) }}
      - {"apiGroups":["{{ $kind.group }}"],"apiVersions":["*"],"operations":["CREATE","UPDATE","DELETE"],"resources":["{{ $kind.plural }}"],"scope":"*"}
      {{- end }}
      {{- end }}
{{- end }}
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
{{- if $options.webapps }}
          - services
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
          - deployments
        scope: "*"
      {{- range $options.objectKinds }}
      {{- $kind := get $options.resources . }}
      {{- if not (has . (list "ConfigMap" "LimitRange" "ResourceQuota" "Service" "NetworkPolicy" "Role" "RoleBinding" "Deployment")) }}
      - {"apiGroups":["{{ $kind.group }}"],"apiVersions":["*"],"operations":["CREATE","UPDATE","DELETE"],"resources":["{{ $kind.plural }}"],"scope":"*"}
      {{- end }}
      {{- end }}
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
          - DELETE
        resources:
{{- end }}
          - secrets
        scope: "*"
  validations:
    - expression: variables.storesRecord || variables.onlyDetaches || variables.onlyRevokes || variables.listsMembers
      message: The worker writes only in teams' namespaces
      reason: Forbidden
  variables:
    - expression: (request.resource.resource == 'configmaps') && (request.operation != 'DELETE' || oldObject.metadata.?labels[?'platform.labhub.io/claim'].orValue('') != '') && (request.namespace in ["teamspace-archive","{{ $options.namespace }}"])
      name: storesRecord
    - expression: (request.operation == 'UPDATE') && (size(oldObject.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion.startsWith('platform.labhub.io/') && o.kind == 'WebApp')) > 0 && size(object.metadata.?ownerReferences.orValue([]).filter(o, o.apiVersion.startsWith('platform.labhub.io/') && o.kind == 'WebApp')) == 0) && (object.?spec == oldObject.?spec) && (object.?data == oldObject.?data) && (object.?subjects == oldObject.?subjects) && (object.?rules == oldObject.?rules)
      name: onlyDetaches
    - expression: "(request.namespace == 'teamspace-members' && (object == null ? oldObject : object).metadata.name.startsWith('team-')) && (request.resource.resource == 'rolebindings' || request.resource.resource == 'roles') && (object == null || !has(object.roleRef) || object.roleRef.kind == 'Role')"
      name: listsMembers
    - expression: (request.resource.resource == 'rolebindings' || request.resource.resource == 'roles') && (request.operation != 'CREATE') && (has(oldObject.roleRef) && oldObject.metadata.name == 'team-' + oldObject.roleRef.name || oldObject.metadata.?annotations[?'platform.labhub.io/object'].orValue('') != '') && (request.operation == 'DELETE' || (object.?subjects.orValue([]).all(s, s in oldObject.?subjects.orValue([])) && (!has(object.rules) || object.rules == null || size(object.rules) == 0)))
      name: onlyRevokes
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-objects
spec:
  policyName: teamspace-confine-worker-objects
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-bindings
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - rolebindings
        scope: "*"
      - apiGroups:
          - rbac.authorization.k8s.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - roles
        scope: "*"
  validations:
    - expression: request.resource.resource == 'roles' || variables.mayBind
      message: The worker gives only the roles that --roles names
      reason: Forbidden
    - expression: request.resource.resource == 'rolebindings' || !variables.inList || variables.givesNoRight
      message: In teamspace-members, the worker writes only Roles that give no right
      reason: Forbidden
  variables:
    - expression: request.namespace == 'teamspace-members'
      name: inList
    - expression: "variables.inList && object.roleRef.kind == 'Role' ? object.roleRef.name == object.metadata.name && object.metadata.name.startsWith('team-') : authorizer.group('rbac.authorization.k8s.io').resource(object.roleRef.kind.lowerAscii() + 's').name(object.roleRef.name).check('assign').allowed()"
      name: mayAssign
    - expression: (oldObject != null && object.?subjects.orValue([]).all(s, s in oldObject.?subjects.orValue([]))) || variables.mayAssign
      name: mayBind
    - expression: "!has(object.rules) || object.rules == null || size(object.rules) == 0 || object.rules.all(r, r.apiGroups == ['platform.labhub.io'] && r.resources == ['memberships'])"
      name: givesNoRight
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-bindings
spec:
  policyName: teamspace-confine-worker-bindings
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-teamspaces
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - CREATE
          - UPDATE
        resources:
          - teamspaces
        scope: "*"
  validations:
    - expression: variables.onlyFinalizers || (variables.wasClaimed && variables.isClaimed)
      message: The worker creates and changes only the TeamSpaces of claims, and only their amounts, class and expiry
      reason: Forbidden
  variables:
    - expression: "[object.metadata.?labels[?'platform.labhub.io/parent'].orValue(''), object.metadata.?labels[?'platform.labhub.io/claim'].orValue('')]"
      name: marks
    - expression: (request.operation == 'UPDATE') && (object.?spec == oldObject.?spec) && (object.?metadata.?labels == oldObject.?metadata.?labels) && (object.?metadata.?annotations == oldObject.?metadata.?annotations) && (object.?metadata.?ownerReferences == oldObject.?metadata.?ownerReferences)
      name: onlyFinalizers
    - expression: request.operation == 'CREATE' || [oldObject.metadata.?labels[?'platform.labhub.io/parent'].orValue(''), oldObject.metadata.?labels[?'platform.labhub.io/claim'].orValue('')] == variables.marks
      name: wasClaimed
    - expression: (object.metadata.name == variables.marks[0] + '--' + variables.marks[1]) && (object.spec.?parent.orValue('') == variables.marks[0] && object.spec.?deletionPolicy.orValue('') == 'Delete') && (object.spec.all(k, k in ["parent","className","deletionPolicy","expiresAt","pods","cpu","memory","quota","burst","sleep"]))
      name: isClaimed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-teamspaces
spec:
  policyName: teamspace-confine-worker-teamspaces
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-requests
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - teamspacerequests
        scope: "*"
      - apiGroups:
          - platform.labhub.io
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - teamspacerequests/status
        scope: "*"
  validations:
    - expression: "object == null ? oldObject.?status.?finishedAt.hasValue() : object.?status.?denial == oldObject.?status.?denial"
      message: The worker deletes only a request that is finished, and neither makes nor removes a denial
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-requests
spec:
  policyName: teamspace-confine-worker-requests
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-pods
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - DELETE
        resources:
          - pods
        scope: "*"
  validations:
    - expression: variables.sleeps || variables.isDeclared
      message: The worker deletes only the pods of ReplicaSets and StatefulSets, in a namespace that is asleep
      reason: Forbidden
  variables:
    - expression: (namespaceObject.metadata.?labels[?'platform.labhub.io/asleep'].orValue('') != '' && namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') != '') && (oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.?controller.orValue(false) && o.apiVersion.startsWith('apps/') && o.kind in ["ReplicaSet","StatefulSet"]))
      name: sleeps
    - expression: oldObject.metadata.?annotations[?'platform.labhub.io/object'].orValue('').endsWith('/Pod/' + oldObject.metadata.name)
      name: isDeclared
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-pods
spec:
  policyName: teamspace-confine-worker-pods
  validationActions:
    - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-workloads
spec:
  failurePolicy: Fail
  matchConditions:
    - expression: request.userInfo.username == 'system:serviceaccount:{{ $options.namespace }}:teamspace'
      name: the-worker
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - replicasets/status
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - statefulsets/status
        scope: "*"
      - apiGroups:
          - apps
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - daemonsets/status
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - jobs/status
        scope: "*"
      - apiGroups:
          - ""
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - replicationcontrollers/status
        scope: "*"
      - apiGroups:
          - batch
        apiVersions:
          - "*"
        operations:
          - UPDATE
        resources:
          - cronjobs/status
        scope: "*"
  validations:
    - expression: (namespaceObject.metadata.?labels[?'platform.labhub.io/teamspace'].orValue('') != '' || namespaceObject.metadata.?labels[?'platform.labhub.io/retained-from'].orValue('') != '') && (object.?status == oldObject.?status) && (object.?metadata.?labels == oldObject.?metadata.?labels) && (object.?metadata.?ownerReferences == oldObject.?metadata.?ownerReferences) && (object.?metadata.?finalizers == oldObject.?metadata.?finalizers) && ((object.metadata.?annotations.orValue({}).all(k, !(k != 'platform.labhub.io/quota-raised') || object.metadata.?annotations[?k] == oldObject.metadata.?annotations[?k])) && (oldObject.metadata.?annotations.orValue({}).all(k, !(k != 'platform.labhub.io/quota-raised') || object.metadata.?annotations[?k] == oldObject.metadata.?annotations[?k])))
      message: Of a team's workloads, the worker changes only the annotation platform.labhub.io/quota-raised
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace-confine-worker-workloads
spec:
  policyName: teamspace-confine-worker-workloads
  validationActions:
    - Deny

{{- else }}
{{- if .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicyBinding" }}
{{- if lookup "admissionregistration.k8s.io/v1" "ValidatingAdmissionPolicyBinding" "" "teamspace-protect-installation" }}
{{- fail "policies is false, but they are in the cluster, and Helm would leave them in force. To remove them: kubectl delete validatingadmissionpolicybindings,validatingadmissionpolicies -l app.kubernetes.io/part-of=teamspace" }}
{{- end }}
{{- end }}
{{- end }}
