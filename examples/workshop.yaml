# A namespace with a GPU that removes itself, with all that is in it, on a set day.
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: workshop
spec:
  pods: 30
  cpu: 7500m
  memory: 32Gi
  quota:
    requests.nvidia.com/gpu: 1
  members:
    - { kind: Group, name: workshop-attendees, role: edit }
  podSecurity: restricted
  expiresAt: '2040-03-01T00:00:00Z'
