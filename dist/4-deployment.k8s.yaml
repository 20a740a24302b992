apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: teamspace-system
spec:
  replicas: 2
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
            - teamspace-system
            - --listen
            - :8080
          image: localhost/teamspace:dev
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
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 50m
              memory: 128Mi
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
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspace
  namespace: teamspace-system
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
  namespace: teamspace-system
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
