# A class that gives every team a deployer, a pull secret, a CA bundle and a way in for monitoring.
# It takes an installation made with --copy-secrets, and both sources in the namespace teamspace-shared.
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpaceClass
metadata:
  name: equipped
spec:
  defaults:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: { name: deployer }
        imagePullSecrets: [{ name: registry }]
      - apiVersion: v1
        kind: ConfigMap
        metadata: { name: about }
        data: { team: $(PARENT), dashboard: 'https://grafana.example.com/d/team?var-namespace=$(NAMESPACE)' }
    copies:
      - { kind: Secret, name: registry }
      - { kind: ConfigMap, name: company-ca }
    members:
      - { kind: ServiceAccount, name: deployer, role: edit }
    network:
      isolation: Ingress
      allowFrom:
        - namespaceSelector: { matchLabels: { component: monitoring } }
          podSelector: { matchLabels: { app.kubernetes.io/name: prometheus } }
---
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: catalog
spec:
  className: equipped
  pods: 10
