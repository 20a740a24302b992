# One class for every production team, and one team that uses it.
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpaceClass
metadata:
  name: production
spec:
  defaults:
    # A deleted team's namespace is kept for a week. Applying its file again has it back.
    deletionGrace: 7d
    memory: 8Gi
    quota:
      services.loadbalancers: 0
    containerDefaults:
      limits: { memory: 256Mi }
    members:
      - { kind: Group, name: on-call, role: view }
    network:
      isolation: Ingress
      allowFrom:
        - { namespace: ingress-nginx }
    podSecurity: baseline
    rules:
      serviceTypes: [ClusterIP]
      tolerations: []
      hosts: ['*.$(TEAMSPACE).apps.example.com']
    namespaceMetadata:
      labels: { environment: production }
  ceiling:
    requests.cpu: 16
    requests.memory: 64Gi
    requests.storage: 500Gi
---
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: payments
spec:
  className: production
  pods: 20
  cpu: '4'
  quota:
    requests.storage: 100Gi
  members:
    - { kind: Group, name: payments-leads, role: admin }
    - { kind: Group, name: payments-devs, role: edit }
    - { kind: ServiceAccount, name: deployer, namespace: ci, role: edit }
  network:
    isolation: Full
    allowTo:
      - { cidr: 192.0.2.0/24, ports: [5432] }
    locked: true
  namespaceMetadata:
    labels: { cost-center: '4711' }
    annotations: { contact: payments@example.com }
