# One team with three environments and previews, under one budget.
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: shop
spec:
  pods: 5
  members:
    - { kind: Group, name: shop-devs, role: edit }
    - { kind: ServiceAccount, name: previews, namespace: team-shop, role: edit }
  podSecurity: baseline
  budget:
    pods: 60
    requests.cpu: '24'
  claims:
    max: 5
    maxTTL: 3d
    defaults: { pods: 2, cpu: 500m }
---
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: shop-dev
spec:
  parent: shop
  pods: 5
---
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: shop-staging
spec:
  parent: shop
  pods: 10
  cpu: '2'
---
apiVersion: platform.labhub.io/v1beta1
kind: TeamSpace
metadata:
  name: shop-prod
spec:
  parent: shop
  inheritMembers: false
  members:
    - { kind: Group, name: shop-on-call, role: edit }
  pods: 30
  cpu: '16'
  deletionPolicy: Retain
