# An option that is not set keeps its installed value. The defaults are for a first installation.
#   image: The worker's image. Default: "localhost/teamspace:dev"
#   namespace: The worker's namespace. Empty: the release's, or teamspace-system if that is "default". Default: ""
#   maxPods: The most that spec.pods may be. Default: 50
#   roles: The ClusterRoles that members may be given. Default: ["admin","edit","view"]
#   objectKinds: All the kinds that objects may hold, each as Role or as <plural>.<group>. For Secrets, use copySecrets. Default: ["ServiceAccount","ConfigMap","NetworkPolicy","LimitRange","ResourceQuota"]
#   copySecrets: Whether copies may name Secrets. Default: false
#   maxGrant: The longest that a grant may last, such as 12h or 7d. Default: "7d"
#   storageVersion: The API version that objects are stored in. Default: "v1alpha1"
#   policies: The admission policies. They need Kubernetes 1.30. Default: true
#   webapps: WebApp, and the worker's rights over workloads. Default: true
#   claims: TeamSpaceClaim, and the worker's right to create TeamSpaces. Default: true
#   sleep: Sleep, and the worker's right to delete pods. Default: true

# How many pods run. One of them leads.
replicas: 2
# The worker's requests and limits.
resources:
  limits:
    memory: 512Mi
  requests:
    cpu: 50m
    memory: 128Mi
# The labels that the worker's nodes must have.
nodeSelector: {}
# The taints that the worker's pods tolerate.
tolerations: []
# The affinity of the worker's pods.
affinity: {}
# The PriorityClass of the worker's pods.
priorityClassName: ""
# Secrets in the worker's namespace, each as {name: NAME}.
imagePullSecrets: []
# The keys of teams' labels that the metric teamspace_team_info carries.
metricLabels: []
# A PodMonitor that scrapes the worker. It needs the Prometheus Operator.
podMonitor:
  # Whether to make it.
  enabled: false
  # The labels by which your Prometheus selects it.
  labels: {}
# A PrometheusRule with the alerts and the recording rules. It needs the Prometheus Operator.
prometheusRule:
  # Whether to make it.
  enabled: false
  # The labels by which your Prometheus selects it.
  labels: {}
