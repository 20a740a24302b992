{{- $options := include "teamspace.options" . | fromJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: {{ toJson $options.namespace }}
spec:
  replicas: {{ toJson .Values.replicas }}
  selector:
    matchLabels:
      app.kubernetes.io/name: teamspace
  template:
    metadata:
      labels:
        app.kubernetes.io/name: teamspace
    spec:
      containers:
        - args:
            - run
            - --namespace
            - {{ toJson $options.namespace }}
            - --listen
            - :8080
            {{- if .Values.metricLabels }}
            - --metric-labels
            - {{ join "," .Values.metricLabels | toJson }}
            {{- end }}
          image: {{ toJson $options.image }}
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 3
            httpGet:
              path: /healthz
              port: http
            periodSeconds: 10
            timeoutSeconds: 5
          name: worker
          ports:
            - containerPort: 8080
              name: http
          readinessProbe:
            httpGet:
              path: /readyz
              port: http
            periodSeconds: 5
            timeoutSeconds: 3
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: teamspace
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: teamspace
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
{{- if .Values.nodeSelector }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
{{- end }}
{{- if .Values.tolerations }}
      tolerations: {{ toJson .Values.tolerations }}
{{- end }}
{{- if .Values.affinity }}
      affinity: {{ toJson .Values.affinity }}
{{- end }}
{{- if .Values.priorityClassName }}
      priorityClassName: {{ toJson .Values.priorityClassName }}
{{- end }}
{{- if .Values.imagePullSecrets }}
      imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
{{- end }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: {{ toJson $options.namespace }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: teamspace
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: {{ toJson $options.namespace }}
spec:
  ingress:
    - from:
        - namespaceSelector:
            matchExpressions:
              - key: platform.labhub.io/teamspace
                operator: DoesNotExist
  podSelector:
    matchLabels:
      app.kubernetes.io/name: teamspace
  policyTypes:
    - Ingress
