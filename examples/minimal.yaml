# The least that a team needs: namespace team-search, with room for 10 pods and 2 CPUs.
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: search
spec:
  pods: 10
  cpu: '2'
