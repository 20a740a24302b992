apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
    platform.labhub.io/install-options: '{"namespace":"teamspace-system","maxPods":50,"roles":["admin","edit","view"],"policies":true,"objectKinds":["ServiceAccount","ConfigMap","NetworkPolicy","LimitRange","ResourceQuota"],"copySecrets":false,"maxGrant":"7d","given":[],"storageVersion":"v1alpha1","webapps":true,"claims":true,"sleep":true}'
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspaces.platform.labhub.io
spec:
  conversion:
    strategy: None
  group: platform.labhub.io
  names:
    kind: TeamSpace
    listKind: TeamSpaceList
    plural: teamspaces
    singular: teamspace
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.namespace
          name: Namespace
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .status.usage.pods
          name: Pods
          type: string
        - jsonPath: .status.usage.cpu
          name: CPU
          type: string
        - jsonPath: .status.sleep.asleep
          name: Asleep
          priority: 1
          type: boolean
        - jsonPath: .spec.parent
          name: Parent
          priority: 1
          type: string
        - jsonPath: .spec.className
          name: Class
          priority: 1
          type: string
        - jsonPath: .status.deletionPolicy
          name: Policy
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A namespace with a quota for one team, kept as declared.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 58
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What the team gets.
              properties:
                budget:
                  additionalProperties:
                    description: The most.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, with the most that the team and its children may have together. It counts only on a team with no parent.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                burst:
                  additionalProperties:
                    description: The most.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    - message: pods must be a plain number, and at most 50
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                claims:
                  description: Lets the team's editors claim namespaces of their own. It counts only on a team with no parent.
                  properties:
                    className:
                      description: "The class of claimed namespaces. Unset: this team's."
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                        - message: must be the name of a TeamSpaceClass, such as "preview"
                          rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    defaults:
                      description: "What a claim gets where it names no amount. Unset: 1 pod and 1 CPU."
                      properties:
                        burst:
                          additionalProperties:
                            description: The most.
                            maxLength: 32
                            minimum: 0
                            pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                              - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                          description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                            - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                            - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                            - message: a size of huge pages is written as in "hugepages-2Mi"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                            - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                            - message: pods must be a plain number, and at most 50
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                        cpu:
                          description: The quota's requests.cpu.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                            - message: must be a quantity such as "2" or "500m"
                              rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        memory:
                          description: The quota's requests.memory.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                            - message: must be a quantity such as "512Mi" or "8Gi"
                              rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        pods:
                          description: How many pods may run.
                          maximum: 50
                          minimum: 1
                          type: integer
                        quota:
                          additionalProperties:
                            description: The limit.
                            maxLength: 32
                            minimum: 0
                            pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                              - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                          description: Any other ResourceQuota keys.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                            - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                            - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                            - message: a size of huge pages is written as in "hugepages-2Mi"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                            - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                            - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                              rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                        sleep:
                          description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                          properties:
                            awake:
                              description: The times at which it is awake. With none, it is always asleep.
                              items:
                                description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                                maxLength: 64
                                type: string
                                x-kubernetes-validations:
                                  - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                                    rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                                  - message: ends when it starts. Write a whole day as 00:00-24:00
                                    rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                              maxItems: 32
                              type: array
                            timeZone:
                              description: The zone of those hours, by its name in the IANA database.
                              maxLength: 64
                              type: string
                              x-kubernetes-validations:
                                - message: must be a time zone such as "Europe/Berlin" or "UTC"
                                  rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                          type: object
                          x-kubernetes-validations:
                            - fieldPath: .timeZone
                              message: is required, such as "Europe/Berlin"
                              rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                            - fieldPath: .awake
                              message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                              rule: has(self.awake) || !has(self.timeZone)
                      type: object
                    max:
                      description: How many claimed namespaces may exist at once.
                      maximum: 1000
                      minimum: 0
                      type: integer
                    maxTTL:
                      description: "The longest that a claim may last. Unset: for ever."
                      maxLength: 24
                      type: string
                      x-kubernetes-validations:
                        - message: must be a duration such as "90m", "12h" or "7d"
                          rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
                  required:
                    - max
                  type: object
                className:
                  description: "The TeamSpaceClass that gives defaults and ceilings. Unset: the parent's, if any."
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a TeamSpaceClass, such as "standard"
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                containerDefaults:
                  description: Resources for containers that declare none.
                  properties:
                    limits:
                      description: The most that a container may use.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                    requests:
                      description: What a container is guaranteed.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                  type: object
                copies:
                  description: Objects that are kept equal to their sources.
                  items:
                    description: An object of the namespace teamspace-shared.
                    properties:
                      kind:
                        description: A Secret takes an installation made with --copy-secrets.
                        enum:
                          - Secret
                          - ConfigMap
                        type: string
                      name:
                        description: Its name, there and here.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a Secret or a ConfigMap
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                    required:
                      - kind
                      - name
                    type: object
                  maxItems: 64
                  type: array
                cpu:
                  default: "1"
                  description: The quota's requests.cpu. "unlimited" leaves that key out.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "2" or "500m", or "unlimited"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$|^unlimited$')
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                createNamespace:
                  description: Lets the worker create the namespace that namespace names, when it is missing.
                  type: boolean
                deletionGrace:
                  description: 'Under Delete, how long the namespace outlasts its TeamSpace. Until then the deletion can be undone. "0s" means none. Unset, with no deletionPolicy either: 24h once the namespace has held a volume.'
                  maxLength: 24
                  type: string
                  x-kubernetes-validations:
                    - message: must be a duration such as "90m", "12h" or "7d"
                      rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$|^0[smhd]$')
                deletionPolicy:
                  description: "What deleting the TeamSpace does to the namespace. Unset: the class's or the parent's, or Delete if this TeamSpace created it and names no namespace, else Retain."
                  enum:
                    - Delete
                    - Retain
                    - Forbid
                  type: string
                expiresAt:
                  description: When the worker deletes this TeamSpace. A time that has passed when the worker first sees it only stalls it.
                  maxLength: 40
                  type: string
                  x-kubernetes-validations:
                    - message: must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"
                      rule: self.matches('^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$')
                inheritMembers:
                  description: "Whether the parent's members are members here too. Unset: true."
                  type: boolean
                members:
                  description: Who may work in the namespace.
                  items:
                    description: Someone who gets a role in the namespace.
                    properties:
                      kind:
                        description: What the name refers to.
                        enum:
                          - User
                          - Group
                          - ServiceAccount
                        type: string
                      name:
                        description: The name, as the cluster authenticates it.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                      role:
                        description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                        maxLength: 253
                        type: string
                    required:
                      - kind
                      - name
                      - role
                    type: object
                    x-kubernetes-validations:
                      - message: "a User or a Group has no namespace: remove it"
                        rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                      - message: write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace
                        rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                  maxItems: 256
                  type: array
                  x-kubernetes-validations:
                    - message: the names, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 128 KiB in all. Shorten or remove some
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(x.name)) + size(x.name.findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(x.name.findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 131072)
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || self.all(x, x.role in ["admin","edit","view"])
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      rule: self.all(x, x.role in ["admin","edit","view"] || oldSelf.exists(y, y.role == x.role))
                memory:
                  description: The quota's requests.memory.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "512Mi" or "8Gi"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                namespace:
                  description: A namespace to adopt in place of team-<name>. It cannot be changed, added or removed later.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    - message: "default, kube-* and the worker's own namespaces cannot be adopted: name another one"
                      rule: "!(self in [\"default\",\"teamspace-system\",\"teamspace-archive\",\"teamspace-system\"]) && !self.startsWith('kube-')"
                    - message: "teamspace-shared holds the sources of copies, and cannot be adopted: name another one"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self != 'teamspace-shared')
                    - message: "teamspace-members lists teams' members, and cannot be adopted: name another one"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self != 'teamspace-members')
                namespaceMetadata:
                  description: Labels and annotations for the namespace.
                  properties:
                    annotations:
                      additionalProperties:
                        description: The value.
                        maxLength: 4096
                        type: string
                      description: Annotations for the namespace.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                        - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                          rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                        - message: the keys and values must come to at most 255 KiB in all. Shorten or remove some
                          rule: self.map(x, size(x) + size(bytes(self[x]))).sum() <= 261120
                        - message: the values, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 400 KiB in all. Shorten or remove some
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(self[x])) + size(self[x].findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(self[x].findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 409600)
                    labels:
                      additionalProperties:
                        description: The value.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                            rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                      description: Labels for the namespace.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                        - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                          rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                        - message: under pod-security.kubernetes.io/, audit and warn take a level such as "restricted", and each *-version takes "latest" or such as "v1.30"
                          rule: "self.all(k, !k.startsWith('pod-security.kubernetes.io/') || (k.matches('/(enforce|audit|warn)-version$') ? self[k].matches('^(latest|v1[.](0|[1-9][0-9]*))$') : k.matches('/(enforce|audit|warn)$') && self[k] in [\"privileged\",\"baseline\",\"restricted\"]))"
                  type: object
                network:
                  description: Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.
                  properties:
                    allowFrom:
                      description: Who may connect, besides the team's own namespace.
                      items:
                        description: Namespaces, pods or a range of addresses.
                        properties:
                          cidr:
                            description: A range of addresses, such as "192.0.2.0/24".
                            format: cidr
                            maxLength: 49
                            type: string
                          except:
                            description: Parts of cidr that are left out.
                            items:
                              description: A range within it.
                              format: cidr
                              maxLength: 49
                              type: string
                            maxItems: 64
                            type: array
                          namespace:
                            description: The pods of this namespace.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          namespaceSelector:
                            description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          podSelector:
                            description: Only the pods with these labels. Alone, it means those of the team's namespace.
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          ports:
                            description: "Only these ports. Unset: all of them."
                            items:
                              description: A port.
                              maximum: 65535
                              minimum: 1
                              type: integer
                            maxItems: 64
                            minItems: 1
                            type: array
                          protocol:
                            description: "Only this protocol. Unset: TCP where there are ports, else all."
                            enum:
                              - TCP
                              - UDP
                              - SCTP
                            type: string
                        type: object
                        x-kubernetes-validations:
                          - message: give either namespace or cidr, or a selector in place of namespace
                            rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                          - message: give either namespace or namespaceSelector
                            rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                          - message: except goes with cidr
                            rule: "!has(self.except) || has(self.cidr)"
                      maxItems: 64
                      type: array
                      x-kubernetes-validations:
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                    allowTo:
                      description: Where pods may connect under Full, besides the team's own namespace.
                      items:
                        description: Namespaces, pods or a range of addresses.
                        properties:
                          cidr:
                            description: A range of addresses, such as "192.0.2.0/24".
                            format: cidr
                            maxLength: 49
                            type: string
                          except:
                            description: Parts of cidr that are left out.
                            items:
                              description: A range within it.
                              format: cidr
                              maxLength: 49
                              type: string
                            maxItems: 64
                            type: array
                          namespace:
                            description: The pods of this namespace.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          namespaceSelector:
                            description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          podSelector:
                            description: Only the pods with these labels. Alone, it means those of the team's namespace.
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          ports:
                            description: "Only these ports. Unset: all of them."
                            items:
                              description: A port.
                              maximum: 65535
                              minimum: 1
                              type: integer
                            maxItems: 64
                            minItems: 1
                            type: array
                          protocol:
                            description: "Only this protocol. Unset: TCP where there are ports, else all."
                            enum:
                              - TCP
                              - UDP
                              - SCTP
                            type: string
                        type: object
                        x-kubernetes-validations:
                          - message: give either namespace or cidr, or a selector in place of namespace
                            rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                          - message: give either namespace or namespaceSelector
                            rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                          - message: except goes with cidr
                            rule: "!has(self.except) || has(self.cidr)"
                      maxItems: 64
                      type: array
                      x-kubernetes-validations:
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                    isolation:
                      description: "Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None."
                      enum:
                        - None
                        - Ingress
                        - Full
                      type: string
                    locked:
                      description: Stops the team from writing NetworkPolicies, which could open the namespace up again.
                      type: boolean
                  type: object
                objects:
                  description: Further objects for the namespace. A team's replaces an inherited one of that kind and name.
                  items:
                    description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                    properties:
                      apiVersion:
                        description: Its group and version.
                        maxLength: 317
                        type: string
                        x-kubernetes-validations:
                          - message: must be such as "v1" or "networking.k8s.io/v1"
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z][a-z0-9]*$')
                      kind:
                        description: Its kind. Which are allowed is chosen at installation.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: must be a kind, such as "ConfigMap"
                            rule: self.matches('^[A-Za-z][-A-Za-z0-9]*$')
                      metadata:
                        description: Its metadata.
                        properties:
                          annotations:
                            additionalProperties:
                              description: The value.
                              type: string
                            description: Its annotations.
                            maxProperties: 64
                            type: object
                          labels:
                            additionalProperties:
                              description: The value.
                              type: string
                            description: Its labels.
                            maxProperties: 64
                            type: object
                          name:
                            description: Its name.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                          - name
                        type: object
                    required:
                      - apiVersion
                      - kind
                      - metadata
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                      - message: a Secret is never written here, where all who read TeamSpaces would see it. Put it in teamspace-shared, and name it in copies
                        rule: self.kind != 'Secret' || self.apiVersion != 'v1'
                      - fieldPath: .metadata.name
                        message: "the worker makes an object of this name itself: choose another"
                        rule: (self.kind != 'ResourceQuota' || self.metadata.name != 'team-quota') && (self.kind != 'LimitRange' || self.metadata.name != 'team-limits') && (self.kind != 'NetworkPolicy' || self.metadata.name != 'team-isolation')
                  maxItems: 128
                  type: array
                parent:
                  description: The TeamSpace whose settings are defaults for this one, and whose budget it shares.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a TeamSpace, such as "payments"
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                podSecurity:
                  description: The Pod Security level that the namespace enforces.
                  enum:
                    - privileged
                    - baseline
                    - restricted
                  type: string
                pods:
                  description: How many pods the team may run.
                  maximum: 50
                  minimum: 1
                  type: integer
                quota:
                  additionalProperties:
                    description: The limit.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Any other ResourceQuota keys.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                      rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                rules:
                  description: What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.
                  properties:
                    externalIPs:
                      description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                      items:
                        description: A range of addresses, such as "192.0.2.0/28".
                        format: cidr
                        maxLength: 49
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-validations:
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, item0.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.findAll('[0-9]+')[0]) * 256 + int(item0.findAll('[0-9]+')[1])) * 256 + int(item0.findAll('[0-9]+')[2])) * 256 + int(item0.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.findAll('[0-9]+')[4])] == 0 : item0.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.matches('^::/|(^|:)0+(::)?/') || (item0.contains('::/') ? 16 * size(item0.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.findAll('0*(::)?/')[0]) - (item0.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.matches('80*(::)?/') ? 1 : 0) <= int(item0.findAll('[0-9]+$')[0]))))"
                    hosts:
                      description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                      items:
                        description: A host. "*." stands for any depth.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be a host name with no scheme or port, such as "shop.example.com" or "*.$(PARENT).apps.example.com"
                            rule: self.matches('^([*]([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+){1,12}|([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+)*)[.]?$')
                      maxItems: 256
                      type: array
                    imageVersion:
                      description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                      enum:
                        - Tag
                        - Digest
                      type: string
                    images:
                      description: Where images may come from.
                      items:
                        description: A registry, or the first path segments of an image's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be a registry or a path in one, with no scheme, tag or wildcard, such as "registry.example.com/" or "docker.io/library/nginx"
                            rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*){0,6}/?$')
                      maxItems: 256
                      type: array
                    ingressClasses:
                      description: The classes of Ingresses. "" allows one that has none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    mode:
                      description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                      enum:
                        - Warn
                        - Enforce
                      type: string
                    nodeSelector:
                      additionalProperties:
                        description: The values.
                        items:
                          description: The value.
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                            - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                              rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                        maxItems: 64
                        type: array
                      description: Nodes' labels. For each key, a pod must select one of the values.
                      maxProperties: 16
                      type: object
                      x-kubernetes-validations:
                        - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                    priorityClasses:
                      description: The PriorityClasses of pods. A pod may always have none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    requiredLabels:
                      description: The labels that each pod must have.
                      items:
                        description: A label's key.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the key of a label, such as "app.kubernetes.io/name"
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                      maxItems: 64
                      type: array
                    runtimeClasses:
                      description: The RuntimeClasses of pods. A pod may always have none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    serviceTypes:
                      description: The types that a Service may have.
                      items:
                        description: A type.
                        enum:
                          - ClusterIP
                          - NodePort
                          - LoadBalancer
                          - ExternalName
                        type: string
                      maxItems: 64
                      type: array
                    storageClasses:
                      description: The classes of PersistentVolumeClaims. "" allows one that has none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    tolerations:
                      description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                      items:
                        description: A key, or key=value.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be a key or key=value, such as "nvidia.com/gpu" or "pool=payments"
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?(=([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)?$')
                      maxItems: 64
                      type: array
                  type: object
                sleep:
                  description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                  properties:
                    awake:
                      description: The times at which it is awake. With none, it is always asleep.
                      items:
                        description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                          - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                            rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                          - message: ends when it starts. Write a whole day as 00:00-24:00
                            rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                      maxItems: 32
                      type: array
                    timeZone:
                      description: The zone of those hours, by its name in the IANA database.
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                        - message: must be a time zone such as "Europe/Berlin" or "UTC"
                          rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                  type: object
                  x-kubernetes-validations:
                    - fieldPath: .timeZone
                      message: is required, such as "Europe/Berlin"
                      rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                    - fieldPath: .awake
                      message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                      rule: has(self.awake) || !has(self.timeZone)
                suspend:
                  description: Stops repair and expiry. Deletion, deletionPolicy and the removal of members still work.
                  type: boolean
              required:
                - pods
              type: object
              x-kubernetes-validations:
                - fieldPath: .expiresAt
                  message: "expiresAt deletes the TeamSpace, and deletionPolicy Forbid refuses that: remove one of them"
                  rule: "!has(self.expiresAt) || !has(self.deletionPolicy) || self.deletionPolicy != 'Forbid'"
                - message: namespace cannot be changed, added or removed. Delete the TeamSpace under Retain, and create a new one
                  rule: "has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__ == oldSelf.__namespace__ : !has(oldSelf.__namespace__)"
            status:
              description: What the worker has seen and done. It is absent until the worker has seen the object.
              properties:
                applied:
                  description: The settings last applied, with the class merged in. A stalled team is repaired from them.
                  properties:
                    burst:
                      additionalProperties:
                        description: The most.
                        x-kubernetes-int-or-string: true
                      description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                      type: object
                    classMembers:
                      description: The members that the class gave.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            type: string
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            type: string
                        type: object
                      type: array
                    className:
                      description: The class that was merged in.
                      type: string
                    classObjects:
                      description: The objects that the class gave.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            type: string
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            type: string
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                type: object
                              name:
                                description: Its name.
                                type: string
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    classRules:
                      description: The rules that the class gave.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            type: string
                          type: array
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            type: string
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            type: string
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              type: string
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          type: object
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            type: string
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            type: string
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            type: string
                          type: array
                      type: object
                    containerDefaults:
                      description: Resources for containers that declare none.
                      properties:
                        limits:
                          description: The most that a container may use.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              x-kubernetes-int-or-string: true
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Memory, such as "64Mi".
                              x-kubernetes-int-or-string: true
                          type: object
                        requests:
                          description: What a container is guaranteed.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              x-kubernetes-int-or-string: true
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Memory, such as "64Mi".
                              x-kubernetes-int-or-string: true
                          type: object
                      type: object
                    copies:
                      description: Objects that are kept equal to their sources.
                      items:
                        description: An object of the namespace teamspace-shared.
                        properties:
                          kind:
                            description: A Secret takes an installation made with --copy-secrets.
                            type: string
                          name:
                            description: Its name, there and here.
                            type: string
                        type: object
                      type: array
                    cpu:
                      description: The quota's requests.cpu.
                      type: string
                    members:
                      description: The team's own members.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            type: string
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            type: string
                        type: object
                      type: array
                    memory:
                      description: The quota's requests.memory.
                      type: string
                    namespaceMetadata:
                      description: Labels and annotations for the namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: The value.
                            type: string
                          description: Annotations for the namespace.
                          type: object
                        labels:
                          additionalProperties:
                            description: The value.
                            type: string
                          description: Labels for the namespace.
                          type: object
                      type: object
                    network:
                      description: Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.
                      properties:
                        allowFrom:
                          description: Who may connect, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  type: string
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                type: string
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  type: integer
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                type: string
                            type: object
                          type: array
                        allowTo:
                          description: Where pods may connect under Full, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  type: string
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                type: string
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  type: integer
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                type: string
                            type: object
                          type: array
                        isolation:
                          description: "Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None."
                          type: string
                        locked:
                          description: Stops the team from writing NetworkPolicies, which could open the namespace up again.
                          type: boolean
                      type: object
                    objects:
                      description: Further objects for the namespace. A team's replaces an inherited one of that kind and name.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            type: string
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            type: string
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                type: object
                              name:
                                description: Its name.
                                type: string
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    parent:
                      description: The parent that was merged in.
                      type: string
                    parentMembers:
                      description: The members that the parent gave.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            type: string
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            type: string
                        type: object
                      type: array
                    parentNamespace:
                      description: The parent's namespace, if it is not team-<parent>.
                      type: string
                    parentObjects:
                      description: The objects that the parent gave.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            type: string
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            type: string
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                type: object
                              name:
                                description: Its name.
                                type: string
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    parentRules:
                      description: The rules that the parent gave.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            type: string
                          type: array
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            type: string
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            type: string
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              type: string
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          type: object
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            type: string
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            type: string
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            type: string
                          type: array
                      type: object
                    podSecurity:
                      description: The Pod Security level that the namespace enforces.
                      type: string
                    pods:
                      description: The quota's pods.
                      type: integer
                    quota:
                      additionalProperties:
                        description: The limit.
                        x-kubernetes-int-or-string: true
                      description: Any other ResourceQuota keys.
                      type: object
                    rules:
                      description: What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            type: string
                          type: array
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            type: string
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            type: string
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              type: string
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          type: object
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            type: string
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            type: string
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            type: string
                          type: array
                      type: object
                    sleep:
                      description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                      properties:
                        awake:
                          description: The times at which it is awake. With none, it is always asleep.
                          items:
                            description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                            type: string
                          type: array
                        timeZone:
                          description: The zone of those hours, by its name in the IANA database.
                          type: string
                      type: object
                  type: object
                borrowed:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: How much of the quota is on loan from the budget.
                  type: object
                budget:
                  description: The budget of a team that has one.
                  properties:
                    allocated:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What its namespaces are charged together.
                      type: object
                    contended:
                      description: The keys that someone waits for. Idle loans of those return sooner.
                      items:
                        description: A quota key.
                        type: string
                      type: array
                    hard:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: The budget.
                      type: object
                    lent:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: The part of allocated that is on loan.
                      type: object
                    namespaces:
                      additionalProperties:
                        description: What one namespace is charged.
                        properties:
                          borrowed:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: What it has on loan.
                            type: object
                          charged:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: The larger of its quota and its use.
                            type: object
                          granted:
                            description: Whether that request fits.
                            type: boolean
                          offered:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: A quota that it may take as a loan. It is charged until the team has answered.
                            type: object
                          request:
                            description: "The request that was decided on: the TeamSpace's UID and the serial."
                            type: string
                        type: object
                      description: By namespace.
                      type: object
                      x-kubernetes-map-type: atomic
                    used:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What is in use in them. Written at most once in 10 s.
                      type: object
                  type: object
                classProtection:
                  description: What the team's classes and parents have given. Only the team's own fields weaken it.
                  properties:
                    deletionGrace:
                      description: The longest grace.
                      type: string
                    deletionPolicy:
                      description: The strongest policy.
                      enum:
                        - Delete
                        - Retain
                        - Forbid
                      type: string
                  type: object
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                deletionGrace:
                  description: The grace in force.
                  type: string
                deletionPolicy:
                  description: The deletion policy in force.
                  enum:
                    - Delete
                    - Retain
                    - Forbid
                  type: string
                earlierUse:
                  description: Higher use than now, in those days.
                  items:
                    description: One of them.
                    properties:
                      until:
                        description: When that ended.
                        type: string
                      used:
                        additionalProperties:
                          description: A quantity.
                          type: string
                        description: What was in use.
                        type: object
                    required:
                      - used
                      - until
                    type: object
                  type: array
                expiresAt:
                  description: The expiry that the worker saw while it lay ahead, and so will act on.
                  type: string
                expiryExtendedTo:
                  description: "Set if the worker found that expiry overdue: when it deletes the TeamSpace instead."
                  type: string
                grants:
                  description: The grants in force, and the last ten that ended.
                  items:
                    description: One of them.
                    properties:
                      endedAt:
                        description: When it was taken back.
                        type: string
                      expiresAt:
                        description: When it is to end.
                        type: string
                      grantedBy:
                        description: Who made it.
                        type: string
                      heldAtStart:
                        description: What other RoleBindings gave its members before it started. That stays at its end.
                        items:
                          description: The subject, the RoleBinding and its role.
                          type: string
                        type: array
                      members:
                        description: Whom it gives a role.
                        items:
                          description: Someone who gets a role in the namespace.
                          properties:
                            kind:
                              description: What the name refers to.
                              type: string
                            name:
                              description: The name, as the cluster authenticates it.
                              type: string
                            namespace:
                              description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                              type: string
                            role:
                              description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                              type: string
                          type: object
                        type: array
                      name:
                        description: The TeamSpaceGrant's name.
                        type: string
                      quota:
                        additionalProperties:
                          description: A quantity.
                          type: string
                        description: What it raises.
                        type: object
                      reason:
                        description: Why it was made.
                        type: string
                      startedAt:
                        description: When it was applied.
                        type: string
                      stillHeldBy:
                        description: RoleBindings that the worker did not make, and that still hold one of its members.
                        items:
                          description: The name.
                          type: string
                        type: array
                      uid:
                        description: Its UID.
                        type: string
                    required:
                      - name
                      - uid
                      - reason
                      - expiresAt
                    type: object
                  type: array
                hard:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: The quota in force.
                  type: object
                idleSince:
                  description: Since when there has been no pod.
                  type: string
                inventory:
                  description: The objects and copies that the worker has written, or is about to.
                  items:
                    description: One of them.
                    properties:
                      apiVersion:
                        description: Its group and version.
                        type: string
                      declared:
                        description: A digest of what was applied. For a copy, the source's resourceVersion.
                        type: string
                      fields:
                        description: A digest of the worker's entry in its managedFields, where the body is not wholly the worker's.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      name:
                        description: Its name.
                        type: string
                      once:
                        description: A Job that Kubernetes deletes when it has run. It is made once for each version of it.
                        type: boolean
                      uid:
                        description: Set once it has been written.
                        type: string
                    required:
                      - apiVersion
                      - kind
                      - name
                    type: object
                  type: array
                loan:
                  description: What it has borrowed, and what tells when that is idle.
                  properties:
                    earlier:
                      description: Higher use in the last 2 minutes.
                      items:
                        description: One of them.
                        properties:
                          until:
                            description: When that ended.
                            type: string
                          used:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: What was in use.
                            type: object
                        required:
                          - used
                          - until
                        type: object
                      type: array
                    hard:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: The quota, on the keys that the loan raises.
                      type: object
                    since:
                      description: When that was noted.
                      type: string
                    used:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What is in use there.
                      type: object
                  required:
                    - hard
                    - used
                    - since
                  type: object
                namespace:
                  description: The team's namespace.
                  type: string
                namespaceOrigin:
                  description: How this TeamSpace came by the namespace.
                  enum:
                    - Created
                    - Adopted
                  type: string
                namespaceUID:
                  description: The UID of that namespace.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                peak:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: The highest use in the 30 days before use last changed.
                  type: object
                recordedSince:
                  description: Since when use has been recorded.
                  type: string
                removals:
                  description: Former members that are being taken out of the namespace's other RoleBindings, and the last ten that were.
                  items:
                    description: One of them.
                    properties:
                      changedAt:
                        description: When it last lost something. Unset once a later look has found no more.
                        type: string
                      heldAtStart:
                        description: "After a grant: what it had before, and keeps."
                        items:
                          description: The subject, the RoleBinding and its role.
                          type: string
                        type: array
                      stillHeldBy:
                        description: Those of them that have it again.
                        items:
                          description: The name.
                          type: string
                        type: array
                      subject:
                        description: A User or a Group, as Kind:NAME. A ServiceAccount goes by its user name.
                        type: string
                      takenFrom:
                        description: The RoleBindings that it was taken out of.
                        items:
                          description: The name.
                          type: string
                        type: array
                      waitsUntil:
                        description: Set while the cause is a missing class or parent, which may be about to come back.
                        type: string
                      wasAdmin:
                        description: Whether it was admin.
                        type: boolean
                    required:
                      - subject
                    type: object
                  type: array
                share:
                  description: The team's part of a budget. The parent allocates from it.
                  properties:
                    hard:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What it may have without asking.
                      type: object
                    inUse:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: Use above a quota that was lowered, which is charged until it has ended.
                      type: object
                    loanRequest:
                      description: What it asks to borrow.
                      properties:
                        hard:
                          additionalProperties:
                            description: A quantity.
                            type: string
                          description: The quota that it would like, with headroom.
                          type: object
                        limits:
                          additionalProperties:
                            description: A quantity.
                            type: string
                          description: The quota that it has there.
                          type: object
                        used:
                          additionalProperties:
                            description: A quantity.
                            type: string
                          description: What is in use, on each key that it may borrow.
                          type: object
                        waiting:
                          description: The pods that have no room.
                          items:
                            description: Pods of one size.
                            properties:
                              count:
                                description: How many.
                                type: integer
                              each:
                                additionalProperties:
                                  description: A quantity.
                                  type: string
                                description: What one needs.
                                type: object
                            required:
                              - count
                              - each
                            type: object
                          type: array
                      required:
                        - used
                        - limits
                        - hard
                      type: object
                    loweredAt:
                      description: When that quota was lowered.
                      type: string
                    parent:
                      description: Whose budget it is.
                      type: string
                    requested:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What the team asks for.
                      type: object
                    serial:
                      description: Counts the changes of what is requested, and the offers that were answered.
                      type: integer
                  required:
                    - parent
                    - serial
                  type: object
                sleep:
                  description: Set for a team that has a schedule.
                  properties:
                    asleep:
                      description: Whether it is asleep.
                      type: boolean
                    since:
                      description: Since when.
                      type: string
                    until:
                      description: When that changes, if it ever does.
                      type: string
                  required:
                    - asleep
                    - since
                  type: object
                usage:
                  description: Use against quota, for kubectl get.
                  properties:
                    cpu:
                      description: CPU requests, as used/hard.
                      type: string
                    pods:
                      description: Pods, as used/hard.
                      type: string
                  required:
                    - pods
                    - cpu
                  type: object
                used:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: What is in use, as Kubernetes counts it. Written at most once in 10 s.
                  type: object
                volumesSeen:
                  description: Whether the namespace has held a PersistentVolumeClaim, which gives a grace of 24h.
                  type: boolean
                withheldMembers:
                  description: Those whose class or parent is missing. If it comes back, so do they, even to a stalled team.
                  items:
                    description: Someone who gets a role in the namespace.
                    properties:
                      kind:
                        description: What the name refers to.
                        type: string
                      name:
                        description: The name, as the cluster authenticates it.
                        type: string
                      namespace:
                        description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                        type: string
                      role:
                        description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                        type: string
                    type: object
                  type: array
              type: object
              x-kubernetes-map-type: atomic
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {pods: 10}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 58 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 58) || (oldSelf.hasValue() && true)
            - fieldPath: .spec.namespace
              message: 'a namespace that starts with "team-" belongs to the TeamSpace of that name: name this one after it'
              optionalOldSelf: true
              rule: (!has(self.spec) || !has(self.spec.__namespace__) || !self.spec.__namespace__.startsWith('team-') || self.spec.__namespace__ == 'team-' + self.metadata.name) || (oldSelf.hasValue() && true)
      served: true
      storage: true
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: .status.namespace
          name: Namespace
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .status.usage.pods
          name: Pods
          type: string
        - jsonPath: .status.usage.cpu
          name: CPU
          type: string
        - jsonPath: .status.sleep.asleep
          name: Asleep
          priority: 1
          type: boolean
        - jsonPath: .spec.parent
          name: Parent
          priority: 1
          type: string
        - jsonPath: .spec.className
          name: Class
          priority: 1
          type: string
        - jsonPath: .status.deletionPolicy
          name: Policy
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: A namespace with a quota for one team, kept as declared.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 58
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What the team gets.
              properties:
                budget:
                  additionalProperties:
                    description: The most.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, with the most that the team and its children may have together. It counts only on a team with no parent.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                burst:
                  additionalProperties:
                    description: The most.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    - message: pods must be a plain number, and at most 50
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                claims:
                  description: Lets the team's editors claim namespaces of their own. It counts only on a team with no parent.
                  properties:
                    className:
                      description: "The class of claimed namespaces. Unset: this team's."
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                        - message: must be the name of a TeamSpaceClass, such as "preview"
                          rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    defaults:
                      description: "What a claim gets where it names no amount. Unset: 1 pod and 1 CPU."
                      properties:
                        burst:
                          additionalProperties:
                            description: The most.
                            maxLength: 32
                            minimum: 0
                            pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                              - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                          description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                            - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                            - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                            - message: a size of huge pages is written as in "hugepages-2Mi"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                            - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                            - message: pods must be a plain number, and at most 50
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                        cpu:
                          description: The quota's requests.cpu.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                            - message: must be a quantity such as "2" or "500m"
                              rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        memory:
                          description: The quota's requests.memory.
                          maxLength: 32
                          type: string
                          x-kubernetes-validations:
                            - message: must be a quantity such as "512Mi" or "8Gi"
                              rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        pods:
                          description: How many pods may run.
                          maximum: 50
                          minimum: 1
                          type: integer
                        quota:
                          additionalProperties:
                            description: The limit.
                            maxLength: 32
                            minimum: 0
                            pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                            x-kubernetes-validations:
                              - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                          description: Any other ResourceQuota keys.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                            - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                            - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                            - message: a size of huge pages is written as in "hugepages-2Mi"
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                            - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                            - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                              rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                        sleep:
                          description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                          properties:
                            awake:
                              description: The times at which it is awake. With none, it is always asleep.
                              items:
                                description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                                maxLength: 64
                                type: string
                                x-kubernetes-validations:
                                  - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                                    rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                                  - message: ends when it starts. Write a whole day as 00:00-24:00
                                    rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                              maxItems: 32
                              type: array
                            timeZone:
                              description: The zone of those hours, by its name in the IANA database.
                              maxLength: 64
                              type: string
                              x-kubernetes-validations:
                                - message: must be a time zone such as "Europe/Berlin" or "UTC"
                                  rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                          type: object
                          x-kubernetes-validations:
                            - fieldPath: .timeZone
                              message: is required, such as "Europe/Berlin"
                              rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                            - fieldPath: .awake
                              message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                              rule: has(self.awake) || !has(self.timeZone)
                      type: object
                    max:
                      description: How many claimed namespaces may exist at once.
                      maximum: 1000
                      minimum: 0
                      type: integer
                    maxTTL:
                      description: "The longest that a claim may last. Unset: for ever."
                      maxLength: 24
                      type: string
                      x-kubernetes-validations:
                        - message: must be a duration such as "90m", "12h" or "7d"
                          rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
                  required:
                    - max
                  type: object
                className:
                  description: "The TeamSpaceClass that gives defaults and ceilings. Unset: the parent's, if any."
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a TeamSpaceClass, such as "standard"
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                containerDefaults:
                  description: Resources for containers that declare none.
                  properties:
                    limits:
                      description: The most that a container may use.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                    requests:
                      description: What a container is guaranteed.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                  type: object
                copies:
                  description: Objects that are kept equal to their sources.
                  items:
                    description: An object of the namespace teamspace-shared.
                    properties:
                      kind:
                        description: A Secret takes an installation made with --copy-secrets.
                        enum:
                          - Secret
                          - ConfigMap
                        type: string
                      name:
                        description: Its name, there and here.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a Secret or a ConfigMap
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                    required:
                      - kind
                      - name
                    type: object
                  maxItems: 64
                  type: array
                cpu:
                  default: "1"
                  description: The quota's requests.cpu. "unlimited" leaves that key out.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "2" or "500m", or "unlimited"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$|^unlimited$')
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                createNamespace:
                  description: Lets the worker create the namespace that namespace names, when it is missing.
                  type: boolean
                deletionGrace:
                  description: 'Under Delete, how long the namespace outlasts its TeamSpace. Until then the deletion can be undone. "0s" means none. Unset, with no deletionPolicy either: 24h once the namespace has held a volume.'
                  maxLength: 24
                  type: string
                  x-kubernetes-validations:
                    - message: must be a duration such as "90m", "12h" or "7d"
                      rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$|^0[smhd]$')
                deletionPolicy:
                  description: "What deleting the TeamSpace does to the namespace. Unset: the class's or the parent's, or Delete if this TeamSpace created it and names no namespace, else Retain."
                  enum:
                    - Delete
                    - Retain
                    - Forbid
                  type: string
                expiresAt:
                  description: When the worker deletes this TeamSpace. A time that has passed when the worker first sees it only stalls it.
                  maxLength: 40
                  type: string
                  x-kubernetes-validations:
                    - message: must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"
                      rule: self.matches('^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$')
                inheritMembers:
                  description: "Whether the parent's members are members here too. Unset: true."
                  type: boolean
                members:
                  description: Who may work in the namespace.
                  items:
                    description: Someone who gets a role in the namespace.
                    properties:
                      kind:
                        description: What the name refers to.
                        enum:
                          - User
                          - Group
                          - ServiceAccount
                        type: string
                      name:
                        description: The name, as the cluster authenticates it.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                      role:
                        description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                        maxLength: 253
                        type: string
                    required:
                      - kind
                      - name
                      - role
                    type: object
                    x-kubernetes-validations:
                      - message: "a User or a Group has no namespace: remove it"
                        rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                      - message: write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace
                        rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                  maxItems: 256
                  type: array
                  x-kubernetes-validations:
                    - message: the names, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 128 KiB in all. Shorten or remove some
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(x.name)) + size(x.name.findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(x.name.findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 131072)
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || self.all(x, x.role in ["admin","edit","view"])
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      rule: self.all(x, x.role in ["admin","edit","view"] || oldSelf.exists(y, y.role == x.role))
                memory:
                  description: The quota's requests.memory.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "512Mi" or "8Gi"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                namespace:
                  description: A namespace to adopt in place of team-<name>. It cannot be changed, added or removed later.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    - message: "default, kube-* and the worker's own namespaces cannot be adopted: name another one"
                      rule: "!(self in [\"default\",\"teamspace-system\",\"teamspace-archive\",\"teamspace-system\"]) && !self.startsWith('kube-')"
                    - message: "teamspace-shared holds the sources of copies, and cannot be adopted: name another one"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self != 'teamspace-shared')
                    - message: "teamspace-members lists teams' members, and cannot be adopted: name another one"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self != 'teamspace-members')
                namespaceMetadata:
                  description: Labels and annotations for the namespace.
                  properties:
                    annotations:
                      additionalProperties:
                        description: The value.
                        maxLength: 4096
                        type: string
                      description: Annotations for the namespace.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                        - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                          rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                        - message: the keys and values must come to at most 255 KiB in all. Shorten or remove some
                          rule: self.map(x, size(x) + size(bytes(self[x]))).sum() <= 261120
                        - message: the values, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 400 KiB in all. Shorten or remove some
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(self[x])) + size(self[x].findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(self[x].findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 409600)
                    labels:
                      additionalProperties:
                        description: The value.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                            rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                      description: Labels for the namespace.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                        - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                          rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                        - message: under pod-security.kubernetes.io/, audit and warn take a level such as "restricted", and each *-version takes "latest" or such as "v1.30"
                          rule: "self.all(k, !k.startsWith('pod-security.kubernetes.io/') || (k.matches('/(enforce|audit|warn)-version$') ? self[k].matches('^(latest|v1[.](0|[1-9][0-9]*))$') : k.matches('/(enforce|audit|warn)$') && self[k] in [\"privileged\",\"baseline\",\"restricted\"]))"
                  type: object
                network:
                  description: Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.
                  properties:
                    allowFrom:
                      description: Who may connect, besides the team's own namespace.
                      items:
                        description: Namespaces, pods or a range of addresses.
                        properties:
                          cidr:
                            description: A range of addresses, such as "192.0.2.0/24".
                            format: cidr
                            maxLength: 49
                            type: string
                          except:
                            description: Parts of cidr that are left out.
                            items:
                              description: A range within it.
                              format: cidr
                              maxLength: 49
                              type: string
                            maxItems: 64
                            type: array
                          namespace:
                            description: The pods of this namespace.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          namespaceSelector:
                            description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          podSelector:
                            description: Only the pods with these labels. Alone, it means those of the team's namespace.
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          ports:
                            description: "Only these ports. Unset: all of them."
                            items:
                              description: A port.
                              maximum: 65535
                              minimum: 1
                              type: integer
                            maxItems: 64
                            minItems: 1
                            type: array
                          protocol:
                            description: "Only this protocol. Unset: TCP where there are ports, else all."
                            enum:
                              - TCP
                              - UDP
                              - SCTP
                            type: string
                        type: object
                        x-kubernetes-validations:
                          - message: give either namespace or cidr, or a selector in place of namespace
                            rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                          - message: give either namespace or namespaceSelector
                            rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                          - message: except goes with cidr
                            rule: "!has(self.except) || has(self.cidr)"
                      maxItems: 64
                      type: array
                      x-kubernetes-validations:
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                    allowTo:
                      description: Where pods may connect under Full, besides the team's own namespace.
                      items:
                        description: Namespaces, pods or a range of addresses.
                        properties:
                          cidr:
                            description: A range of addresses, such as "192.0.2.0/24".
                            format: cidr
                            maxLength: 49
                            type: string
                          except:
                            description: Parts of cidr that are left out.
                            items:
                              description: A range within it.
                              format: cidr
                              maxLength: 49
                              type: string
                            maxItems: 64
                            type: array
                          namespace:
                            description: The pods of this namespace.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          namespaceSelector:
                            description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          podSelector:
                            description: Only the pods with these labels. Alone, it means those of the team's namespace.
                            properties:
                              matchExpressions:
                                description: Conditions that all have to hold.
                                items:
                                  description: A condition on one label.
                                  properties:
                                    key:
                                      description: The label's key.
                                      maxLength: 317
                                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                      type: string
                                    operator:
                                      description: How it is compared.
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                      type: string
                                    values:
                                      description: For In and NotIn.
                                      items:
                                        description: A label's value.
                                        maxLength: 63
                                        pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                        type: string
                                      maxItems: 64
                                      type: array
                                  required:
                                    - key
                                    - operator
                                  type: object
                                  x-kubernetes-validations:
                                    - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                      rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                maxItems: 16
                                type: array
                              matchLabels:
                                additionalProperties:
                                  description: A label's value.
                                  maxLength: 63
                                  pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                  type: string
                                description: Labels that all have to be there.
                                maxProperties: 16
                                type: object
                            type: object
                          ports:
                            description: "Only these ports. Unset: all of them."
                            items:
                              description: A port.
                              maximum: 65535
                              minimum: 1
                              type: integer
                            maxItems: 64
                            minItems: 1
                            type: array
                          protocol:
                            description: "Only this protocol. Unset: TCP where there are ports, else all."
                            enum:
                              - TCP
                              - UDP
                              - SCTP
                            type: string
                        type: object
                        x-kubernetes-validations:
                          - message: give either namespace or cidr, or a selector in place of namespace
                            rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                          - message: give either namespace or namespaceSelector
                            rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                          - message: except goes with cidr
                            rule: "!has(self.except) || has(self.cidr)"
                      maxItems: 64
                      type: array
                      x-kubernetes-validations:
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                    isolation:
                      description: "Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None."
                      enum:
                        - None
                        - Ingress
                        - Full
                      type: string
                    locked:
                      description: Stops the team from writing NetworkPolicies, which could open the namespace up again.
                      type: boolean
                  type: object
                objects:
                  description: Further objects for the namespace. A team's replaces an inherited one of that kind and name.
                  items:
                    description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                    properties:
                      apiVersion:
                        description: Its group and version.
                        maxLength: 317
                        type: string
                        x-kubernetes-validations:
                          - message: must be such as "v1" or "networking.k8s.io/v1"
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z][a-z0-9]*$')
                      kind:
                        description: Its kind. Which are allowed is chosen at installation.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: must be a kind, such as "ConfigMap"
                            rule: self.matches('^[A-Za-z][-A-Za-z0-9]*$')
                      metadata:
                        description: Its metadata.
                        properties:
                          annotations:
                            additionalProperties:
                              description: The value.
                              type: string
                            description: Its annotations.
                            maxProperties: 64
                            type: object
                          labels:
                            additionalProperties:
                              description: The value.
                              type: string
                            description: Its labels.
                            maxProperties: 64
                            type: object
                          name:
                            description: Its name.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                          - name
                        type: object
                    required:
                      - apiVersion
                      - kind
                      - metadata
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    x-kubernetes-validations:
                      - message: a Secret is never written here, where all who read TeamSpaces would see it. Put it in teamspace-shared, and name it in copies
                        rule: self.kind != 'Secret' || self.apiVersion != 'v1'
                      - fieldPath: .metadata.name
                        message: "the worker makes an object of this name itself: choose another"
                        rule: (self.kind != 'ResourceQuota' || self.metadata.name != 'team-quota') && (self.kind != 'LimitRange' || self.metadata.name != 'team-limits') && (self.kind != 'NetworkPolicy' || self.metadata.name != 'team-isolation')
                  maxItems: 128
                  type: array
                parent:
                  description: The TeamSpace whose settings are defaults for this one, and whose budget it shares.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a TeamSpace, such as "payments"
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                podSecurity:
                  description: The Pod Security level that the namespace enforces.
                  enum:
                    - privileged
                    - baseline
                    - restricted
                  type: string
                pods:
                  description: How many pods the team may run.
                  maximum: 50
                  minimum: 1
                  type: integer
                quota:
                  additionalProperties:
                    description: The limit.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Any other ResourceQuota keys.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                      rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                rules:
                  description: What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.
                  properties:
                    externalIPs:
                      description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                      items:
                        description: A range of addresses, such as "192.0.2.0/28".
                        format: cidr
                        maxLength: 49
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-validations:
                        - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, item0.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.findAll('[0-9]+')[0]) * 256 + int(item0.findAll('[0-9]+')[1])) * 256 + int(item0.findAll('[0-9]+')[2])) * 256 + int(item0.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.findAll('[0-9]+')[4])] == 0 : item0.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.matches('^::/|(^|:)0+(::)?/') || (item0.contains('::/') ? 16 * size(item0.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.findAll('0*(::)?/')[0]) - (item0.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.matches('80*(::)?/') ? 1 : 0) <= int(item0.findAll('[0-9]+$')[0]))))"
                    hosts:
                      description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                      items:
                        description: A host. "*." stands for any depth.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be a host name with no scheme or port, such as "shop.example.com" or "*.$(PARENT).apps.example.com"
                            rule: self.matches('^([*]([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+){1,12}|([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+)*)[.]?$')
                      maxItems: 256
                      type: array
                    imageVersion:
                      description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                      enum:
                        - Tag
                        - Digest
                      type: string
                    images:
                      description: Where images may come from.
                      items:
                        description: A registry, or the first path segments of an image's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be a registry or a path in one, with no scheme, tag or wildcard, such as "registry.example.com/" or "docker.io/library/nginx"
                            rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*){0,6}/?$')
                      maxItems: 256
                      type: array
                    ingressClasses:
                      description: The classes of Ingresses. "" allows one that has none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    mode:
                      description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                      enum:
                        - Warn
                        - Enforce
                      type: string
                    nodeSelector:
                      additionalProperties:
                        description: The values.
                        items:
                          description: The value.
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                            - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                              rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                        maxItems: 64
                        type: array
                      description: Nodes' labels. For each key, a pod must select one of the values.
                      maxProperties: 16
                      type: object
                      x-kubernetes-validations:
                        - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                    priorityClasses:
                      description: The PriorityClasses of pods. A pod may always have none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    requiredLabels:
                      description: The labels that each pod must have.
                      items:
                        description: A label's key.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the key of a label, such as "app.kubernetes.io/name"
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                      maxItems: 64
                      type: array
                    runtimeClasses:
                      description: The RuntimeClasses of pods. A pod may always have none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    serviceTypes:
                      description: The types that a Service may have.
                      items:
                        description: A type.
                        enum:
                          - ClusterIP
                          - NodePort
                          - LoadBalancer
                          - ExternalName
                        type: string
                      maxItems: 64
                      type: array
                    storageClasses:
                      description: The classes of PersistentVolumeClaims. "" allows one that has none.
                      items:
                        description: A class's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a class, such as "standard"
                            rule: self.matches('^[-A-Za-z0-9._/]*$')
                      maxItems: 64
                      type: array
                    tolerations:
                      description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                      items:
                        description: A key, or key=value.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be a key or key=value, such as "nvidia.com/gpu" or "pool=payments"
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?(=([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)?$')
                      maxItems: 64
                      type: array
                  type: object
                sleep:
                  description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                  properties:
                    awake:
                      description: The times at which it is awake. With none, it is always asleep.
                      items:
                        description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                        maxLength: 64
                        type: string
                        x-kubernetes-validations:
                          - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                            rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                          - message: ends when it starts. Write a whole day as 00:00-24:00
                            rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                      maxItems: 32
                      type: array
                    timeZone:
                      description: The zone of those hours, by its name in the IANA database.
                      maxLength: 64
                      type: string
                      x-kubernetes-validations:
                        - message: must be a time zone such as "Europe/Berlin" or "UTC"
                          rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                  type: object
                  x-kubernetes-validations:
                    - fieldPath: .timeZone
                      message: is required, such as "Europe/Berlin"
                      rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                    - fieldPath: .awake
                      message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                      rule: has(self.awake) || !has(self.timeZone)
                suspend:
                  description: Stops repair and expiry. Deletion, deletionPolicy and the removal of members still work.
                  type: boolean
              required:
                - pods
              type: object
              x-kubernetes-validations:
                - fieldPath: .expiresAt
                  message: "expiresAt deletes the TeamSpace, and deletionPolicy Forbid refuses that: remove one of them"
                  rule: "!has(self.expiresAt) || !has(self.deletionPolicy) || self.deletionPolicy != 'Forbid'"
                - message: namespace cannot be changed, added or removed. Delete the TeamSpace under Retain, and create a new one
                  rule: "has(self.__namespace__) ? has(oldSelf.__namespace__) && self.__namespace__ == oldSelf.__namespace__ : !has(oldSelf.__namespace__)"
            status:
              description: What the worker has seen and done. It is absent until the worker has seen the object.
              properties:
                applied:
                  description: The settings last applied, with the class merged in. A stalled team is repaired from them.
                  properties:
                    burst:
                      additionalProperties:
                        description: The most.
                        x-kubernetes-int-or-string: true
                      description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                      type: object
                    classMembers:
                      description: The members that the class gave.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            type: string
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            type: string
                        type: object
                      type: array
                    className:
                      description: The class that was merged in.
                      type: string
                    classObjects:
                      description: The objects that the class gave.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            type: string
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            type: string
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                type: object
                              name:
                                description: Its name.
                                type: string
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    classRules:
                      description: The rules that the class gave.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            type: string
                          type: array
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            type: string
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            type: string
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              type: string
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          type: object
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            type: string
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            type: string
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            type: string
                          type: array
                      type: object
                    containerDefaults:
                      description: Resources for containers that declare none.
                      properties:
                        limits:
                          description: The most that a container may use.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              x-kubernetes-int-or-string: true
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Memory, such as "64Mi".
                              x-kubernetes-int-or-string: true
                          type: object
                        requests:
                          description: What a container is guaranteed.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              x-kubernetes-int-or-string: true
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              x-kubernetes-int-or-string: true
                            memory:
                              description: Memory, such as "64Mi".
                              x-kubernetes-int-or-string: true
                          type: object
                      type: object
                    copies:
                      description: Objects that are kept equal to their sources.
                      items:
                        description: An object of the namespace teamspace-shared.
                        properties:
                          kind:
                            description: A Secret takes an installation made with --copy-secrets.
                            type: string
                          name:
                            description: Its name, there and here.
                            type: string
                        type: object
                      type: array
                    cpu:
                      description: The quota's requests.cpu.
                      type: string
                    members:
                      description: The team's own members.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            type: string
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            type: string
                        type: object
                      type: array
                    memory:
                      description: The quota's requests.memory.
                      type: string
                    namespaceMetadata:
                      description: Labels and annotations for the namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: The value.
                            type: string
                          description: Annotations for the namespace.
                          type: object
                        labels:
                          additionalProperties:
                            description: The value.
                            type: string
                          description: Labels for the namespace.
                          type: object
                      type: object
                    network:
                      description: Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.
                      properties:
                        allowFrom:
                          description: Who may connect, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  type: string
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                type: string
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  type: integer
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                type: string
                            type: object
                          type: array
                        allowTo:
                          description: Where pods may connect under Full, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  type: string
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                type: string
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            type: string
                                          type: array
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      type: string
                                    description: Labels that all have to be there.
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  type: integer
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                type: string
                            type: object
                          type: array
                        isolation:
                          description: "Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None."
                          type: string
                        locked:
                          description: Stops the team from writing NetworkPolicies, which could open the namespace up again.
                          type: boolean
                      type: object
                    objects:
                      description: Further objects for the namespace. A team's replaces an inherited one of that kind and name.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            type: string
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            type: string
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                type: object
                              name:
                                description: Its name.
                                type: string
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    parent:
                      description: The parent that was merged in.
                      type: string
                    parentMembers:
                      description: The members that the parent gave.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            type: string
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            type: string
                        type: object
                      type: array
                    parentNamespace:
                      description: The parent's namespace, if it is not team-<parent>.
                      type: string
                    parentObjects:
                      description: The objects that the parent gave.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            type: string
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            type: string
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                type: object
                              name:
                                description: Its name.
                                type: string
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    parentRules:
                      description: The rules that the parent gave.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            type: string
                          type: array
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            type: string
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            type: string
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              type: string
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          type: object
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            type: string
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            type: string
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            type: string
                          type: array
                      type: object
                    podSecurity:
                      description: The Pod Security level that the namespace enforces.
                      type: string
                    pods:
                      description: The quota's pods.
                      type: integer
                    quota:
                      additionalProperties:
                        description: The limit.
                        x-kubernetes-int-or-string: true
                      description: Any other ResourceQuota keys.
                      type: object
                    rules:
                      description: What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            type: string
                          type: array
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            type: string
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            type: string
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              type: string
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          type: object
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            type: string
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            type: string
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            type: string
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            type: string
                          type: array
                      type: object
                    sleep:
                      description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                      properties:
                        awake:
                          description: The times at which it is awake. With none, it is always asleep.
                          items:
                            description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                            type: string
                          type: array
                        timeZone:
                          description: The zone of those hours, by its name in the IANA database.
                          type: string
                      type: object
                  type: object
                borrowed:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: How much of the quota is on loan from the budget.
                  type: object
                budget:
                  description: The budget of a team that has one.
                  properties:
                    allocated:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What its namespaces are charged together.
                      type: object
                    contended:
                      description: The keys that someone waits for. Idle loans of those return sooner.
                      items:
                        description: A quota key.
                        type: string
                      type: array
                    hard:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: The budget.
                      type: object
                    lent:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: The part of allocated that is on loan.
                      type: object
                    namespaces:
                      additionalProperties:
                        description: What one namespace is charged.
                        properties:
                          borrowed:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: What it has on loan.
                            type: object
                          charged:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: The larger of its quota and its use.
                            type: object
                          granted:
                            description: Whether that request fits.
                            type: boolean
                          offered:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: A quota that it may take as a loan. It is charged until the team has answered.
                            type: object
                          request:
                            description: "The request that was decided on: the TeamSpace's UID and the serial."
                            type: string
                        type: object
                      description: By namespace.
                      type: object
                      x-kubernetes-map-type: atomic
                    used:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What is in use in them. Written at most once in 10 s.
                      type: object
                  type: object
                classProtection:
                  description: What the team's classes and parents have given. Only the team's own fields weaken it.
                  properties:
                    deletionGrace:
                      description: The longest grace.
                      type: string
                    deletionPolicy:
                      description: The strongest policy.
                      enum:
                        - Delete
                        - Retain
                        - Forbid
                      type: string
                  type: object
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                deletionGrace:
                  description: The grace in force.
                  type: string
                deletionPolicy:
                  description: The deletion policy in force.
                  enum:
                    - Delete
                    - Retain
                    - Forbid
                  type: string
                earlierUse:
                  description: Higher use than now, in those days.
                  items:
                    description: One of them.
                    properties:
                      until:
                        description: When that ended.
                        type: string
                      used:
                        additionalProperties:
                          description: A quantity.
                          type: string
                        description: What was in use.
                        type: object
                    required:
                      - used
                      - until
                    type: object
                  type: array
                expiresAt:
                  description: The expiry that the worker saw while it lay ahead, and so will act on.
                  type: string
                expiryExtendedTo:
                  description: "Set if the worker found that expiry overdue: when it deletes the TeamSpace instead."
                  type: string
                grants:
                  description: The grants in force, and the last ten that ended.
                  items:
                    description: One of them.
                    properties:
                      endedAt:
                        description: When it was taken back.
                        type: string
                      expiresAt:
                        description: When it is to end.
                        type: string
                      grantedBy:
                        description: Who made it.
                        type: string
                      heldAtStart:
                        description: What other RoleBindings gave its members before it started. That stays at its end.
                        items:
                          description: The subject, the RoleBinding and its role.
                          type: string
                        type: array
                      members:
                        description: Whom it gives a role.
                        items:
                          description: Someone who gets a role in the namespace.
                          properties:
                            kind:
                              description: What the name refers to.
                              type: string
                            name:
                              description: The name, as the cluster authenticates it.
                              type: string
                            namespace:
                              description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                              type: string
                            role:
                              description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                              type: string
                          type: object
                        type: array
                      name:
                        description: The TeamSpaceGrant's name.
                        type: string
                      quota:
                        additionalProperties:
                          description: A quantity.
                          type: string
                        description: What it raises.
                        type: object
                      reason:
                        description: Why it was made.
                        type: string
                      startedAt:
                        description: When it was applied.
                        type: string
                      stillHeldBy:
                        description: RoleBindings that the worker did not make, and that still hold one of its members.
                        items:
                          description: The name.
                          type: string
                        type: array
                      uid:
                        description: Its UID.
                        type: string
                    required:
                      - name
                      - uid
                      - reason
                      - expiresAt
                    type: object
                  type: array
                hard:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: The quota in force.
                  type: object
                idleSince:
                  description: Since when there has been no pod.
                  type: string
                inventory:
                  description: The objects and copies that the worker has written, or is about to.
                  items:
                    description: One of them.
                    properties:
                      apiVersion:
                        description: Its group and version.
                        type: string
                      declared:
                        description: A digest of what was applied. For a copy, the source's resourceVersion.
                        type: string
                      fields:
                        description: A digest of the worker's entry in its managedFields, where the body is not wholly the worker's.
                        type: string
                      kind:
                        description: Its kind.
                        type: string
                      name:
                        description: Its name.
                        type: string
                      once:
                        description: A Job that Kubernetes deletes when it has run. It is made once for each version of it.
                        type: boolean
                      uid:
                        description: Set once it has been written.
                        type: string
                    required:
                      - apiVersion
                      - kind
                      - name
                    type: object
                  type: array
                loan:
                  description: What it has borrowed, and what tells when that is idle.
                  properties:
                    earlier:
                      description: Higher use in the last 2 minutes.
                      items:
                        description: One of them.
                        properties:
                          until:
                            description: When that ended.
                            type: string
                          used:
                            additionalProperties:
                              description: A quantity.
                              type: string
                            description: What was in use.
                            type: object
                        required:
                          - used
                          - until
                        type: object
                      type: array
                    hard:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: The quota, on the keys that the loan raises.
                      type: object
                    since:
                      description: When that was noted.
                      type: string
                    used:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What is in use there.
                      type: object
                  required:
                    - hard
                    - used
                    - since
                  type: object
                namespace:
                  description: The team's namespace.
                  type: string
                namespaceOrigin:
                  description: How this TeamSpace came by the namespace.
                  enum:
                    - Created
                    - Adopted
                  type: string
                namespaceUID:
                  description: The UID of that namespace.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                peak:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: The highest use in the 30 days before use last changed.
                  type: object
                recordedSince:
                  description: Since when use has been recorded.
                  type: string
                removals:
                  description: Former members that are being taken out of the namespace's other RoleBindings, and the last ten that were.
                  items:
                    description: One of them.
                    properties:
                      changedAt:
                        description: When it last lost something. Unset once a later look has found no more.
                        type: string
                      heldAtStart:
                        description: "After a grant: what it had before, and keeps."
                        items:
                          description: The subject, the RoleBinding and its role.
                          type: string
                        type: array
                      stillHeldBy:
                        description: Those of them that have it again.
                        items:
                          description: The name.
                          type: string
                        type: array
                      subject:
                        description: A User or a Group, as Kind:NAME. A ServiceAccount goes by its user name.
                        type: string
                      takenFrom:
                        description: The RoleBindings that it was taken out of.
                        items:
                          description: The name.
                          type: string
                        type: array
                      waitsUntil:
                        description: Set while the cause is a missing class or parent, which may be about to come back.
                        type: string
                      wasAdmin:
                        description: Whether it was admin.
                        type: boolean
                    required:
                      - subject
                    type: object
                  type: array
                share:
                  description: The team's part of a budget. The parent allocates from it.
                  properties:
                    hard:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What it may have without asking.
                      type: object
                    inUse:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: Use above a quota that was lowered, which is charged until it has ended.
                      type: object
                    loanRequest:
                      description: What it asks to borrow.
                      properties:
                        hard:
                          additionalProperties:
                            description: A quantity.
                            type: string
                          description: The quota that it would like, with headroom.
                          type: object
                        limits:
                          additionalProperties:
                            description: A quantity.
                            type: string
                          description: The quota that it has there.
                          type: object
                        used:
                          additionalProperties:
                            description: A quantity.
                            type: string
                          description: What is in use, on each key that it may borrow.
                          type: object
                        waiting:
                          description: The pods that have no room.
                          items:
                            description: Pods of one size.
                            properties:
                              count:
                                description: How many.
                                type: integer
                              each:
                                additionalProperties:
                                  description: A quantity.
                                  type: string
                                description: What one needs.
                                type: object
                            required:
                              - count
                              - each
                            type: object
                          type: array
                      required:
                        - used
                        - limits
                        - hard
                      type: object
                    loweredAt:
                      description: When that quota was lowered.
                      type: string
                    parent:
                      description: Whose budget it is.
                      type: string
                    requested:
                      additionalProperties:
                        description: A quantity.
                        type: string
                      description: What the team asks for.
                      type: object
                    serial:
                      description: Counts the changes of what is requested, and the offers that were answered.
                      type: integer
                  required:
                    - parent
                    - serial
                  type: object
                sleep:
                  description: Set for a team that has a schedule.
                  properties:
                    asleep:
                      description: Whether it is asleep.
                      type: boolean
                    since:
                      description: Since when.
                      type: string
                    until:
                      description: When that changes, if it ever does.
                      type: string
                  required:
                    - asleep
                    - since
                  type: object
                usage:
                  description: Use against quota, for kubectl get.
                  properties:
                    cpu:
                      description: CPU requests, as used/hard.
                      type: string
                    pods:
                      description: Pods, as used/hard.
                      type: string
                  required:
                    - pods
                    - cpu
                  type: object
                used:
                  additionalProperties:
                    description: A quantity.
                    type: string
                  description: What is in use, as Kubernetes counts it. Written at most once in 10 s.
                  type: object
                volumesSeen:
                  description: Whether the namespace has held a PersistentVolumeClaim, which gives a grace of 24h.
                  type: boolean
                withheldMembers:
                  description: Those whose class or parent is missing. If it comes back, so do they, even to a stalled team.
                  items:
                    description: Someone who gets a role in the namespace.
                    properties:
                      kind:
                        description: What the name refers to.
                        type: string
                      name:
                        description: The name, as the cluster authenticates it.
                        type: string
                      namespace:
                        description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                        type: string
                      role:
                        description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                        type: string
                    type: object
                  type: array
              type: object
              x-kubernetes-map-type: atomic
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {pods: 10}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 58 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 58) || (oldSelf.hasValue() && true)
            - fieldPath: .spec.namespace
              message: 'a namespace that starts with "team-" belongs to the TeamSpace of that name: name this one after it'
              optionalOldSelf: true
              rule: (!has(self.spec) || !has(self.spec.__namespace__) || !self.spec.__namespace__.startsWith('team-') || self.spec.__namespace__ == 'team-' + self.metadata.name) || (oldSelf.hasValue() && true)
      served: true
      storage: false
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspaceclasses.platform.labhub.io
spec:
  conversion:
    strategy: None
  group: platform.labhub.io
  names:
    kind: TeamSpaceClass
    listKind: TeamSpaceClassList
    plural: teamspaceclasses
    singular: teamspaceclass
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.defaults.network.isolation
          name: Isolation
          type: string
        - jsonPath: .spec.defaults.podSecurity
          name: Pod Security
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: Defaults and ceilings for the TeamSpaces that name this class.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What the teams of this class get, and the most that they may ask.
              properties:
                ceiling:
                  additionalProperties:
                    description: The ceiling.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, with the most that a team may ask. A key that nobody sets gets the ceiling, but for cpu, which is 1.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                defaults:
                  description: Lists are joined with the team's. In maps the team's value wins, but for labels and annotations.
                  properties:
                    budget:
                      additionalProperties:
                        description: The most.
                        maxLength: 32
                        minimum: 0
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                          - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                            rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                      description: Quota keys, with the most that the team and its children may have together. It counts only on a team with no parent.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                        - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                        - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                        - message: a size of huge pages is written as in "hugepages-2Mi"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                        - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                        - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    burst:
                      additionalProperties:
                        description: The most.
                        maxLength: 32
                        minimum: 0
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                          - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                            rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                      description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                        - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                        - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                        - message: a size of huge pages is written as in "hugepages-2Mi"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                        - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                        - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                        - message: pods must be a plain number, and at most 50
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                    claims:
                      description: Lets the team's editors claim namespaces of their own. It counts only on a team with no parent.
                      properties:
                        className:
                          description: "The class of claimed namespaces. Unset: this team's."
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                            - message: must be the name of a TeamSpaceClass, such as "preview"
                              rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                        defaults:
                          description: "What a claim gets where it names no amount. Unset: 1 pod and 1 CPU."
                          properties:
                            burst:
                              additionalProperties:
                                description: The most.
                                maxLength: 32
                                minimum: 0
                                pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                  - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                    rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                              description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                              maxProperties: 64
                              type: object
                              x-kubernetes-validations:
                                - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                                - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                                - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                                - message: a size of huge pages is written as in "hugepages-2Mi"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                                - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                                - message: pods must be a plain number, and at most 50
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                            cpu:
                              description: The quota's requests.cpu.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                                - message: must be a quantity such as "2" or "500m"
                                  rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                            memory:
                              description: The quota's requests.memory.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                                - message: must be a quantity such as "512Mi" or "8Gi"
                                  rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                            pods:
                              description: How many pods may run.
                              maximum: 50
                              minimum: 1
                              type: integer
                            quota:
                              additionalProperties:
                                description: The limit.
                                maxLength: 32
                                minimum: 0
                                pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                  - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                    rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                              description: Any other ResourceQuota keys.
                              maxProperties: 64
                              type: object
                              x-kubernetes-validations:
                                - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                                - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                                - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                                - message: a size of huge pages is written as in "hugepages-2Mi"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                                - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                                - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                                  rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                            sleep:
                              description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                              properties:
                                awake:
                                  description: The times at which it is awake. With none, it is always asleep.
                                  items:
                                    description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                                    maxLength: 64
                                    type: string
                                    x-kubernetes-validations:
                                      - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                                        rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                                      - message: ends when it starts. Write a whole day as 00:00-24:00
                                        rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                                  maxItems: 32
                                  type: array
                                timeZone:
                                  description: The zone of those hours, by its name in the IANA database.
                                  maxLength: 64
                                  type: string
                                  x-kubernetes-validations:
                                    - message: must be a time zone such as "Europe/Berlin" or "UTC"
                                      rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                              type: object
                              x-kubernetes-validations:
                                - fieldPath: .timeZone
                                  message: is required, such as "Europe/Berlin"
                                  rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                                - fieldPath: .awake
                                  message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                                  rule: has(self.awake) || !has(self.timeZone)
                          type: object
                        max:
                          description: How many claimed namespaces may exist at once.
                          maximum: 1000
                          minimum: 0
                          type: integer
                        maxTTL:
                          description: "The longest that a claim may last. Unset: for ever."
                          maxLength: 24
                          type: string
                          x-kubernetes-validations:
                            - message: must be a duration such as "90m", "12h" or "7d"
                              rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
                      required:
                        - max
                      type: object
                    containerDefaults:
                      description: Resources for containers that declare none.
                      properties:
                        limits:
                          description: The most that a container may use.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                            memory:
                              description: Memory, such as "64Mi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                          type: object
                        requests:
                          description: What a container is guaranteed.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                            memory:
                              description: Memory, such as "64Mi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                          type: object
                      type: object
                    copies:
                      description: Objects that are kept equal to their sources.
                      items:
                        description: An object of the namespace teamspace-shared.
                        properties:
                          kind:
                            description: A Secret takes an installation made with --copy-secrets.
                            enum:
                              - Secret
                              - ConfigMap
                            type: string
                          name:
                            description: Its name, there and here.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a Secret or a ConfigMap
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                        required:
                          - kind
                          - name
                        type: object
                      maxItems: 64
                      type: array
                    deletionGrace:
                      description: 'Under Delete, how long the namespace outlasts its TeamSpace. Until then the deletion can be undone. "0s" means none. Unset, with no deletionPolicy either: 24h once the namespace has held a volume.'
                      maxLength: 24
                      type: string
                      x-kubernetes-validations:
                        - message: must be a duration such as "90m", "12h" or "7d"
                          rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$|^0[smhd]$')
                    deletionPolicy:
                      description: For the teams that set none. A team keeps Retain or Forbid when the class no longer gives it.
                      enum:
                        - Delete
                        - Retain
                        - Forbid
                      type: string
                    members:
                      description: Who may work in the namespace.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            enum:
                              - User
                              - Group
                              - ServiceAccount
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            maxLength: 253
                            type: string
                        required:
                          - kind
                          - name
                          - role
                        type: object
                        x-kubernetes-validations:
                          - message: "a User or a Group has no namespace: remove it"
                            rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                          - message: write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace
                            rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                      maxItems: 256
                      type: array
                      x-kubernetes-validations:
                        - message: the names, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 128 KiB in all. Shorten or remove some
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(x.name)) + size(x.name.findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(x.name.findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 131072)
                        - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                          optionalOldSelf: true
                          rule: oldSelf.hasValue() || self.all(x, x.role in ["admin","edit","view"])
                        - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                          rule: self.all(x, x.role in ["admin","edit","view"] || oldSelf.exists(y, y.role == x.role))
                    memory:
                      description: The quota's requests.memory.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                        - message: must be a quantity such as "512Mi" or "8Gi"
                          rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                    namespaceMetadata:
                      description: Labels and annotations for the namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: The value.
                            maxLength: 4096
                            type: string
                          description: Annotations for the namespace.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                            - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                              rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                            - message: the keys and values must come to at most 255 KiB in all. Shorten or remove some
                              rule: self.map(x, size(x) + size(bytes(self[x]))).sum() <= 261120
                            - message: the values, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 400 KiB in all. Shorten or remove some
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(self[x])) + size(self[x].findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(self[x].findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 409600)
                        labels:
                          additionalProperties:
                            description: The value.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                                rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                          description: Labels for the namespace.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                            - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                              rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                            - message: under pod-security.kubernetes.io/, audit and warn take a level such as "restricted", and each *-version takes "latest" or such as "v1.30"
                              rule: "self.all(k, !k.startsWith('pod-security.kubernetes.io/') || (k.matches('/(enforce|audit|warn)-version$') ? self[k].matches('^(latest|v1[.](0|[1-9][0-9]*))$') : k.matches('/(enforce|audit|warn)$') && self[k] in [\"privileged\",\"baseline\",\"restricted\"]))"
                      type: object
                    network:
                      description: Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.
                      properties:
                        allowFrom:
                          description: Who may connect, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                format: cidr
                                maxLength: 49
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  format: cidr
                                  maxLength: 49
                                  type: string
                                maxItems: 64
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                maxLength: 63
                                type: string
                                x-kubernetes-validations:
                                  - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                maxItems: 64
                                minItems: 1
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                enum:
                                  - TCP
                                  - UDP
                                  - SCTP
                                type: string
                            type: object
                            x-kubernetes-validations:
                              - message: give either namespace or cidr, or a selector in place of namespace
                                rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                              - message: give either namespace or namespaceSelector
                                rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                              - message: except goes with cidr
                                rule: "!has(self.except) || has(self.cidr)"
                          maxItems: 64
                          type: array
                          x-kubernetes-validations:
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                        allowTo:
                          description: Where pods may connect under Full, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                format: cidr
                                maxLength: 49
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  format: cidr
                                  maxLength: 49
                                  type: string
                                maxItems: 64
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                maxLength: 63
                                type: string
                                x-kubernetes-validations:
                                  - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                maxItems: 64
                                minItems: 1
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                enum:
                                  - TCP
                                  - UDP
                                  - SCTP
                                type: string
                            type: object
                            x-kubernetes-validations:
                              - message: give either namespace or cidr, or a selector in place of namespace
                                rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                              - message: give either namespace or namespaceSelector
                                rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                              - message: except goes with cidr
                                rule: "!has(self.except) || has(self.cidr)"
                          maxItems: 64
                          type: array
                          x-kubernetes-validations:
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                        isolation:
                          description: "Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None."
                          enum:
                            - None
                            - Ingress
                            - Full
                          type: string
                        locked:
                          description: Stops the team from writing NetworkPolicies, which could open the namespace up again.
                          type: boolean
                      type: object
                    objects:
                      description: Further objects for the namespace. A team's replaces an inherited one of that kind and name.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            maxLength: 317
                            type: string
                            x-kubernetes-validations:
                              - message: must be such as "v1" or "networking.k8s.io/v1"
                                rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z][a-z0-9]*$')
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: must be a kind, such as "ConfigMap"
                                rule: self.matches('^[A-Za-z][-A-Za-z0-9]*$')
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                maxProperties: 64
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                maxProperties: 64
                                type: object
                              name:
                                description: Its name.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                              - name
                            type: object
                        required:
                          - apiVersion
                          - kind
                          - metadata
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-validations:
                          - message: a Secret is never written here, where all who read TeamSpaces would see it. Put it in teamspace-shared, and name it in copies
                            rule: self.kind != 'Secret' || self.apiVersion != 'v1'
                          - fieldPath: .metadata.name
                            message: "the worker makes an object of this name itself: choose another"
                            rule: (self.kind != 'ResourceQuota' || self.metadata.name != 'team-quota') && (self.kind != 'LimitRange' || self.metadata.name != 'team-limits') && (self.kind != 'NetworkPolicy' || self.metadata.name != 'team-isolation')
                      maxItems: 128
                      type: array
                    podSecurity:
                      description: The Pod Security level that the namespace enforces.
                      enum:
                        - privileged
                        - baseline
                        - restricted
                      type: string
                    quota:
                      additionalProperties:
                        description: The limit.
                        maxLength: 32
                        minimum: 0
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                          - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                            rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                      description: Any other ResourceQuota keys.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                        - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                        - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                        - message: a size of huge pages is written as in "hugepages-2Mi"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                        - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                        - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                        - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                          rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                    rules:
                      description: What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            format: cidr
                            maxLength: 49
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-validations:
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, item0.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.findAll('[0-9]+')[0]) * 256 + int(item0.findAll('[0-9]+')[1])) * 256 + int(item0.findAll('[0-9]+')[2])) * 256 + int(item0.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.findAll('[0-9]+')[4])] == 0 : item0.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.matches('^::/|(^|:)0+(::)?/') || (item0.contains('::/') ? 16 * size(item0.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.findAll('0*(::)?/')[0]) - (item0.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.matches('80*(::)?/') ? 1 : 0) <= int(item0.findAll('[0-9]+$')[0]))))"
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be a host name with no scheme or port, such as "shop.example.com" or "*.$(PARENT).apps.example.com"
                                rule: self.matches('^([*]([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+){1,12}|([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+)*)[.]?$')
                          maxItems: 256
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          enum:
                            - Tag
                            - Digest
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be a registry or a path in one, with no scheme, tag or wildcard, such as "registry.example.com/" or "docker.io/library/nginx"
                                rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*){0,6}/?$')
                          maxItems: 256
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          enum:
                            - Warn
                            - Enforce
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              maxLength: 63
                              type: string
                              x-kubernetes-validations:
                                - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                                  rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                            maxItems: 64
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          maxProperties: 16
                          type: object
                          x-kubernetes-validations:
                            - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the key of a label, such as "app.kubernetes.io/name"
                                rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                          maxItems: 64
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            enum:
                              - ClusterIP
                              - NodePort
                              - LoadBalancer
                              - ExternalName
                            type: string
                          maxItems: 64
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be a key or key=value, such as "nvidia.com/gpu" or "pool=payments"
                                rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?(=([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)?$')
                          maxItems: 64
                          type: array
                      type: object
                    sleep:
                      description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                      properties:
                        awake:
                          description: The times at which it is awake. With none, it is always asleep.
                          items:
                            description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                              - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                                rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                              - message: ends when it starts. Write a whole day as 00:00-24:00
                                rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                          maxItems: 32
                          type: array
                        timeZone:
                          description: The zone of those hours, by its name in the IANA database.
                          maxLength: 64
                          type: string
                          x-kubernetes-validations:
                            - message: must be a time zone such as "Europe/Berlin" or "UTC"
                              rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                      type: object
                      x-kubernetes-validations:
                        - fieldPath: .timeZone
                          message: is required, such as "Europe/Berlin"
                          rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                        - fieldPath: .awake
                          message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                          rule: has(self.awake) || !has(self.timeZone)
                  type: object
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 63 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 63) || (oldSelf.hasValue() && true)
      served: true
      storage: true
    - additionalPrinterColumns:
        - jsonPath: .spec.defaults.network.isolation
          name: Isolation
          type: string
        - jsonPath: .spec.defaults.podSecurity
          name: Pod Security
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: Defaults and ceilings for the TeamSpaces that name this class.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What the teams of this class get, and the most that they may ask.
              properties:
                ceiling:
                  additionalProperties:
                    description: The ceiling.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, with the most that a team may ask. A key that nobody sets gets the ceiling, but for cpu, which is 1.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                defaults:
                  description: Lists are joined with the team's. In maps the team's value wins, but for labels and annotations.
                  properties:
                    budget:
                      additionalProperties:
                        description: The most.
                        maxLength: 32
                        minimum: 0
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                          - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                            rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                      description: Quota keys, with the most that the team and its children may have together. It counts only on a team with no parent.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                        - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                        - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                        - message: a size of huge pages is written as in "hugepages-2Mi"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                        - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                        - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    burst:
                      additionalProperties:
                        description: The most.
                        maxLength: 32
                        minimum: 0
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                          - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                            rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                      description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                        - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                        - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                        - message: a size of huge pages is written as in "hugepages-2Mi"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                        - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                        - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                        - message: pods must be a plain number, and at most 50
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                    claims:
                      description: Lets the team's editors claim namespaces of their own. It counts only on a team with no parent.
                      properties:
                        className:
                          description: "The class of claimed namespaces. Unset: this team's."
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                            - message: must be the name of a TeamSpaceClass, such as "preview"
                              rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                        defaults:
                          description: "What a claim gets where it names no amount. Unset: 1 pod and 1 CPU."
                          properties:
                            burst:
                              additionalProperties:
                                description: The most.
                                maxLength: 32
                                minimum: 0
                                pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                  - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                    rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                              description: Quota keys, each with the most that it may be raised to by borrowing from the family's budget.
                              maxProperties: 64
                              type: object
                              x-kubernetes-validations:
                                - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                                - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                                - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                                - message: a size of huge pages is written as in "hugepages-2Mi"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                                - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                                - message: pods must be a plain number, and at most 50
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (!('pods' in self) || double(self['pods']) <= double(50))
                            cpu:
                              description: The quota's requests.cpu.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                                - message: must be a quantity such as "2" or "500m"
                                  rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                            memory:
                              description: The quota's requests.memory.
                              maxLength: 32
                              type: string
                              x-kubernetes-validations:
                                - message: must be a quantity such as "512Mi" or "8Gi"
                                  rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                            pods:
                              description: How many pods may run.
                              maximum: 50
                              minimum: 1
                              type: integer
                            quota:
                              additionalProperties:
                                description: The limit.
                                maxLength: 32
                                minimum: 0
                                pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                                x-kubernetes-int-or-string: true
                                x-kubernetes-validations:
                                  - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                    rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                              description: Any other ResourceQuota keys.
                              maxProperties: 64
                              type: object
                              x-kubernetes-validations:
                                - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                                  rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                                - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                                - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                                - message: a size of huge pages is written as in "hugepages-2Mi"
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                                - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                                - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                                  rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                            sleep:
                              description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                              properties:
                                awake:
                                  description: The times at which it is awake. With none, it is always asleep.
                                  items:
                                    description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                                    maxLength: 64
                                    type: string
                                    x-kubernetes-validations:
                                      - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                                        rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                                      - message: ends when it starts. Write a whole day as 00:00-24:00
                                        rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                                  maxItems: 32
                                  type: array
                                timeZone:
                                  description: The zone of those hours, by its name in the IANA database.
                                  maxLength: 64
                                  type: string
                                  x-kubernetes-validations:
                                    - message: must be a time zone such as "Europe/Berlin" or "UTC"
                                      rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                              type: object
                              x-kubernetes-validations:
                                - fieldPath: .timeZone
                                  message: is required, such as "Europe/Berlin"
                                  rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                                - fieldPath: .awake
                                  message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                                  rule: has(self.awake) || !has(self.timeZone)
                          type: object
                        max:
                          description: How many claimed namespaces may exist at once.
                          maximum: 1000
                          minimum: 0
                          type: integer
                        maxTTL:
                          description: "The longest that a claim may last. Unset: for ever."
                          maxLength: 24
                          type: string
                          x-kubernetes-validations:
                            - message: must be a duration such as "90m", "12h" or "7d"
                              rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
                      required:
                        - max
                      type: object
                    containerDefaults:
                      description: Resources for containers that declare none.
                      properties:
                        limits:
                          description: The most that a container may use.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                            memory:
                              description: Memory, such as "64Mi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                          type: object
                        requests:
                          description: What a container is guaranteed.
                          properties:
                            cpu:
                              description: CPU, such as "50m".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                                  optionalOldSelf: true
                                  rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                            ephemeral-storage:
                              description: Local scratch space, such as "1Gi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                            memory:
                              description: Memory, such as "64Mi".
                              maxLength: 32
                              minimum: 0
                              pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                              x-kubernetes-int-or-string: true
                              x-kubernetes-validations:
                                - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                                  rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                                - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                                  optionalOldSelf: true
                                  rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                          type: object
                      type: object
                    copies:
                      description: Objects that are kept equal to their sources.
                      items:
                        description: An object of the namespace teamspace-shared.
                        properties:
                          kind:
                            description: A Secret takes an installation made with --copy-secrets.
                            enum:
                              - Secret
                              - ConfigMap
                            type: string
                          name:
                            description: Its name, there and here.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a Secret or a ConfigMap
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                        required:
                          - kind
                          - name
                        type: object
                      maxItems: 64
                      type: array
                    deletionGrace:
                      description: 'Under Delete, how long the namespace outlasts its TeamSpace. Until then the deletion can be undone. "0s" means none. Unset, with no deletionPolicy either: 24h once the namespace has held a volume.'
                      maxLength: 24
                      type: string
                      x-kubernetes-validations:
                        - message: must be a duration such as "90m", "12h" or "7d"
                          rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$|^0[smhd]$')
                    deletionPolicy:
                      description: For the teams that set none. A team keeps Retain or Forbid when the class no longer gives it.
                      enum:
                        - Delete
                        - Retain
                        - Forbid
                      type: string
                    members:
                      description: Who may work in the namespace.
                      items:
                        description: Someone who gets a role in the namespace.
                        properties:
                          kind:
                            description: What the name refers to.
                            enum:
                              - User
                              - Group
                              - ServiceAccount
                            type: string
                          name:
                            description: The name, as the cluster authenticates it.
                            maxLength: 253
                            minLength: 1
                            type: string
                          namespace:
                            description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          role:
                            description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                            maxLength: 253
                            type: string
                        required:
                          - kind
                          - name
                          - role
                        type: object
                        x-kubernetes-validations:
                          - message: "a User or a Group has no namespace: remove it"
                            rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                          - message: write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace
                            rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                      maxItems: 256
                      type: array
                      x-kubernetes-validations:
                        - message: the names, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 128 KiB in all. Shorten or remove some
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(x.name)) + size(x.name.findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(x.name.findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 131072)
                        - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                          optionalOldSelf: true
                          rule: oldSelf.hasValue() || self.all(x, x.role in ["admin","edit","view"])
                        - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                          rule: self.all(x, x.role in ["admin","edit","view"] || oldSelf.exists(y, y.role == x.role))
                    memory:
                      description: The quota's requests.memory.
                      maxLength: 32
                      type: string
                      x-kubernetes-validations:
                        - message: must be a quantity such as "512Mi" or "8Gi"
                          rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                    namespaceMetadata:
                      description: Labels and annotations for the namespace.
                      properties:
                        annotations:
                          additionalProperties:
                            description: The value.
                            maxLength: 4096
                            type: string
                          description: Annotations for the namespace.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                            - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                              rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                            - message: the keys and values must come to at most 255 KiB in all. Shorten or remove some
                              rule: self.map(x, size(x) + size(bytes(self[x]))).sum() <= 261120
                            - message: the values, as stored, where each <, >, & and control character takes 6 bytes, must come to at most 400 KiB in all. Shorten or remove some
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.map(x, size(bytes(self[x])) + size(self[x].findAll("[\"\\\\\\t\\n\\r]")) + 5 * size(self[x].findAll("[<>&\\x00-\\x08\\x0b\\x0c\\x0e-\\x1f\\x7f-\\x9f]"))).sum() <= 409600)
                        labels:
                          additionalProperties:
                            description: The value.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                                rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                          description: Labels for the namespace.
                          maxProperties: 64
                          type: object
                          x-kubernetes-validations:
                            - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                            - message: keys under platform.labhub.io are reserved, and so are kubernetes.io/metadata.name, pod-security.kubernetes.io/enforce, kubectl.kubernetes.io/last-applied-configuration. Use podSecurity for the enforced level
                              rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && !(k in ["kubernetes.io/metadata.name","pod-security.kubernetes.io/enforce","kubectl.kubernetes.io/last-applied-configuration"]))
                            - message: under pod-security.kubernetes.io/, audit and warn take a level such as "restricted", and each *-version takes "latest" or such as "v1.30"
                              rule: "self.all(k, !k.startsWith('pod-security.kubernetes.io/') || (k.matches('/(enforce|audit|warn)-version$') ? self[k].matches('^(latest|v1[.](0|[1-9][0-9]*))$') : k.matches('/(enforce|audit|warn)$') && self[k] in [\"privileged\",\"baseline\",\"restricted\"]))"
                      type: object
                    network:
                      description: Which traffic is allowed. It takes a network plugin that enforces NetworkPolicies.
                      properties:
                        allowFrom:
                          description: Who may connect, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                format: cidr
                                maxLength: 49
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  format: cidr
                                  maxLength: 49
                                  type: string
                                maxItems: 64
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                maxLength: 63
                                type: string
                                x-kubernetes-validations:
                                  - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                maxItems: 64
                                minItems: 1
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                enum:
                                  - TCP
                                  - UDP
                                  - SCTP
                                type: string
                            type: object
                            x-kubernetes-validations:
                              - message: give either namespace or cidr, or a selector in place of namespace
                                rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                              - message: give either namespace or namespaceSelector
                                rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                              - message: except goes with cidr
                                rule: "!has(self.except) || has(self.cidr)"
                          maxItems: 64
                          type: array
                          x-kubernetes-validations:
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                        allowTo:
                          description: Where pods may connect under Full, besides the team's own namespace.
                          items:
                            description: Namespaces, pods or a range of addresses.
                            properties:
                              cidr:
                                description: A range of addresses, such as "192.0.2.0/24".
                                format: cidr
                                maxLength: 49
                                type: string
                              except:
                                description: Parts of cidr that are left out.
                                items:
                                  description: A range within it.
                                  format: cidr
                                  maxLength: 49
                                  type: string
                                maxItems: 64
                                type: array
                              namespace:
                                description: The pods of this namespace.
                                maxLength: 63
                                type: string
                                x-kubernetes-validations:
                                  - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                              namespaceSelector:
                                description: "The pods of the namespaces with these labels. Empty: of all namespaces."
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              podSelector:
                                description: Only the pods with these labels. Alone, it means those of the team's namespace.
                                properties:
                                  matchExpressions:
                                    description: Conditions that all have to hold.
                                    items:
                                      description: A condition on one label.
                                      properties:
                                        key:
                                          description: The label's key.
                                          maxLength: 317
                                          pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$
                                          type: string
                                        operator:
                                          description: How it is compared.
                                          enum:
                                            - In
                                            - NotIn
                                            - Exists
                                            - DoesNotExist
                                          type: string
                                        values:
                                          description: For In and NotIn.
                                          items:
                                            description: A label's value.
                                            maxLength: 63
                                            pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                            type: string
                                          maxItems: 64
                                          type: array
                                      required:
                                        - key
                                        - operator
                                      type: object
                                      x-kubernetes-validations:
                                        - message: give values for In and NotIn, and none for Exists and DoesNotExist
                                          rule: self.operator.endsWith('In') == (has(self.values) && size(self.values) > 0)
                                    maxItems: 16
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      description: A label's value.
                                      maxLength: 63
                                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$
                                      type: string
                                    description: Labels that all have to be there.
                                    maxProperties: 16
                                    type: object
                                type: object
                              ports:
                                description: "Only these ports. Unset: all of them."
                                items:
                                  description: A port.
                                  maximum: 65535
                                  minimum: 1
                                  type: integer
                                maxItems: 64
                                minItems: 1
                                type: array
                              protocol:
                                description: "Only this protocol. Unset: TCP where there are ports, else all."
                                enum:
                                  - TCP
                                  - UDP
                                  - SCTP
                                type: string
                            type: object
                            x-kubernetes-validations:
                              - message: give either namespace or cidr, or a selector in place of namespace
                                rule: (has(self.__namespace__) || has(self.namespaceSelector) || has(self.podSelector)) != has(self.cidr)
                              - message: give either namespace or namespaceSelector
                                rule: "!has(self.__namespace__) || !has(self.namespaceSelector)"
                              - message: except goes with cidr
                                rule: "!has(self.except) || has(self.cidr)"
                          maxItems: 64
                          type: array
                          x-kubernetes-validations:
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.cidr) || (item0.cidr.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.cidr.findAll('[0-9]+')[0]) * 256 + int(item0.cidr.findAll('[0-9]+')[1])) * 256 + int(item0.cidr.findAll('[0-9]+')[2])) * 256 + int(item0.cidr.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.cidr.findAll('[0-9]+')[4])] == 0 : item0.cidr.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.cidr.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.cidr.matches('^::/|(^|:)0+(::)?/') || (item0.cidr.contains('::/') ? 16 * size(item0.cidr.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.cidr.findAll('0*(::)?/')[0]) - (item0.cidr.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.cidr.matches('80*(::)?/') ? 1 : 0) <= int(item0.cidr.findAll('[0-9]+$')[0])))))"
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, !has(item0.except) || (item0.except.all(item1, item1.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item1.findAll('[0-9]+')[0]) * 256 + int(item1.findAll('[0-9]+')[1])) * 256 + int(item1.findAll('[0-9]+')[2])) * 256 + int(item1.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item1.findAll('[0-9]+')[4])] == 0 : item1.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item1.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item1.matches('^::/|(^|:)0+(::)?/') || (item1.contains('::/') ? 16 * size(item1.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item1.findAll('0*(::)?/')[0]) - (item1.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item1.matches('[48cC]0*(::)?/') ? 1 : 0) - (item1.matches('80*(::)?/') ? 1 : 0) <= int(item1.findAll('[0-9]+$')[0]))))))"
                        isolation:
                          description: "Ingress refuses incoming traffic, and Full also outgoing traffic but DNS. Unset: what the parent or the class gives, or None."
                          enum:
                            - None
                            - Ingress
                            - Full
                          type: string
                        locked:
                          description: Stops the team from writing NetworkPolicies, which could open the namespace up again.
                          type: boolean
                      type: object
                    objects:
                      description: Further objects for the namespace. A team's replaces an inherited one of that kind and name.
                      items:
                        description: A whole manifest, with no namespace. In its strings, $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                        properties:
                          apiVersion:
                            description: Its group and version.
                            maxLength: 317
                            type: string
                            x-kubernetes-validations:
                              - message: must be such as "v1" or "networking.k8s.io/v1"
                                rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[a-z][a-z0-9]*$')
                          kind:
                            description: Its kind. Which are allowed is chosen at installation.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                              - message: must be a kind, such as "ConfigMap"
                                rule: self.matches('^[A-Za-z][-A-Za-z0-9]*$')
                          metadata:
                            description: Its metadata.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its annotations.
                                maxProperties: 64
                                type: object
                              labels:
                                additionalProperties:
                                  description: The value.
                                  type: string
                                description: Its labels.
                                maxProperties: 64
                                type: object
                              name:
                                description: Its name.
                                maxLength: 253
                                minLength: 1
                                type: string
                            required:
                              - name
                            type: object
                        required:
                          - apiVersion
                          - kind
                          - metadata
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-validations:
                          - message: a Secret is never written here, where all who read TeamSpaces would see it. Put it in teamspace-shared, and name it in copies
                            rule: self.kind != 'Secret' || self.apiVersion != 'v1'
                          - fieldPath: .metadata.name
                            message: "the worker makes an object of this name itself: choose another"
                            rule: (self.kind != 'ResourceQuota' || self.metadata.name != 'team-quota') && (self.kind != 'LimitRange' || self.metadata.name != 'team-limits') && (self.kind != 'NetworkPolicy' || self.metadata.name != 'team-isolation')
                      maxItems: 128
                      type: array
                    podSecurity:
                      description: The Pod Security level that the namespace enforces.
                      enum:
                        - privileged
                        - baseline
                        - restricted
                      type: string
                    quota:
                      additionalProperties:
                        description: The limit.
                        maxLength: 32
                        minimum: 0
                        pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                        x-kubernetes-int-or-string: true
                        x-kubernetes-validations:
                          - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                            rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                      description: Any other ResourceQuota keys.
                      maxProperties: 64
                      type: object
                      x-kubernetes-validations:
                        - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                          rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                        - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                        - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                        - message: a size of huge pages is written as in "hugepages-2Mi"
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                        - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                          optionalOldSelf: true
                          rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                        - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                        - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                          optionalOldSelf: true
                          rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                        - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                          rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                    rules:
                      description: What may run in the namespace. The lists of class, parent and team are joined. One that none of them sets allows everything, and an empty one nothing.
                      properties:
                        externalIPs:
                          description: "Where a Service's externalIPs may be. Unset: nowhere, unless podSecurity is privileged."
                          items:
                            description: A range of addresses, such as "192.0.2.0/28".
                            format: cidr
                            maxLength: 49
                            type: string
                          maxItems: 64
                          type: array
                          x-kubernetes-validations:
                            - message: 'must be the first address of its range, with no leading zeros and no IPv4 within IPv6: "192.0.2.0/24", or "192.0.2.7/32" for one address'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(item0, item0.matches('^(0|[1-9][0-9]{0,2})([.](0|[1-9][0-9]{0,2})){3}/([12]?[0-9]|3[0-2])$') ? (((int(item0.findAll('[0-9]+')[0]) * 256 + int(item0.findAll('[0-9]+')[1])) * 256 + int(item0.findAll('[0-9]+')[2])) * 256 + int(item0.findAll('[0-9]+')[3])) % [4294967296,2147483648,1073741824,536870912,268435456,134217728,67108864,33554432,16777216,8388608,4194304,2097152,1048576,524288,262144,131072,65536,32768,16384,8192,4096,2048,1024,512,256,128,64,32,16,8,4,2,1][int(item0.findAll('[0-9]+')[4])] == 0 : item0.matches('^[0-9a-fA-F]*:[0-9a-fA-F:]*/(0|[1-9][0-9]{0,2})$') && !item0.matches('^(0*:)+[fF]{4}:[^:]+:[^:]+/') && (item0.matches('^::/|(^|:)0+(::)?/') || (item0.contains('::/') ? 16 * size(item0.findAll('[0-9a-fA-F]+:')) + 12 : 132) - 4 * size(item0.findAll('0*(::)?/')[0]) - (item0.matches('[2468aceACE]0*(::)?/') ? 1 : 0) - (item0.matches('[48cC]0*(::)?/') ? 1 : 0) - (item0.matches('80*(::)?/') ? 1 : 0) <= int(item0.findAll('[0-9]+$')[0]))))"
                        hosts:
                          description: The host names of Ingresses and routes. $(TEAMSPACE), $(NAMESPACE) and $(PARENT) are replaced.
                          items:
                            description: A host. "*." stands for any depth.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be a host name with no scheme or port, such as "shop.example.com" or "*.$(PARENT).apps.example.com"
                                rule: self.matches('^([*]([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+){1,12}|([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+([.]([-A-Za-z0-9]|[$][(](TEAMSPACE|NAMESPACE|PARENT)[)])+)*)[.]?$')
                          maxItems: 256
                          type: array
                        imageVersion:
                          description: Tag refuses an image with no tag or with latest. Digest needs a digest.
                          enum:
                            - Tag
                            - Digest
                          type: string
                        images:
                          description: Where images may come from.
                          items:
                            description: A registry, or the first path segments of an image's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be a registry or a path in one, with no scheme, tag or wildcard, such as "registry.example.com/" or "docker.io/library/nginx"
                                rule: self.matches('^[A-Za-z0-9][-A-Za-z0-9._]*(:[0-9]+)?(/[a-z0-9][-a-z0-9._]*){0,6}/?$')
                          maxItems: 256
                          type: array
                        ingressClasses:
                          description: The classes of Ingresses. "" allows one that has none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        mode:
                          description: "Warn admits, with a warning and an audit annotation. Unset: what the parent or the class gives, or Enforce."
                          enum:
                            - Warn
                            - Enforce
                          type: string
                        nodeSelector:
                          additionalProperties:
                            description: The values.
                            items:
                              description: The value.
                              maxLength: 63
                              type: string
                              x-kubernetes-validations:
                                - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                                  rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                            maxItems: 64
                            type: array
                          description: Nodes' labels. For each key, a pod must select one of the values.
                          maxProperties: 16
                          type: object
                          x-kubernetes-validations:
                            - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                              rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                        priorityClasses:
                          description: The PriorityClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        requiredLabels:
                          description: The labels that each pod must have.
                          items:
                            description: A label's key.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the key of a label, such as "app.kubernetes.io/name"
                                rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                          maxItems: 64
                          type: array
                        runtimeClasses:
                          description: The RuntimeClasses of pods. A pod may always have none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        serviceTypes:
                          description: The types that a Service may have.
                          items:
                            description: A type.
                            enum:
                              - ClusterIP
                              - NodePort
                              - LoadBalancer
                              - ExternalName
                            type: string
                          maxItems: 64
                          type: array
                        storageClasses:
                          description: The classes of PersistentVolumeClaims. "" allows one that has none.
                          items:
                            description: A class's name.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a class, such as "standard"
                                rule: self.matches('^[-A-Za-z0-9._/]*$')
                          maxItems: 64
                          type: array
                        tolerations:
                          description: The taints that pods may tolerate, besides those for which Kubernetes adds tolerations itself.
                          items:
                            description: A key, or key=value.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be a key or key=value, such as "nvidia.com/gpu" or "pool=payments"
                                rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?(=([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?)?$')
                          maxItems: 64
                          type: array
                      type: object
                    sleep:
                      description: When the namespace may run pods. At other times its ReplicaSets and StatefulSets have none. {} turns off the class's.
                      properties:
                        awake:
                          description: The times at which it is awake. With none, it is always asleep.
                          items:
                            description: Days and hours, such as "Mon-Fri 07:00-20:00". An end before its start is on the next day.
                            maxLength: 64
                            type: string
                            x-kubernetes-validations:
                              - message: must be days and hours such as "Mon-Fri 07:00-20:00", "Sat,Sun 00:00-24:00" or "Sat 22:00-02:00"
                                rule: self.matches('^(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?(,(Mon|Tue|Wed|Thu|Fri|Sat|Sun)(-(Mon|Tue|Wed|Thu|Fri|Sat|Sun))?)* ([01][0-9]|2[0-3]):[0-5][0-9]-(([01][0-9]|2[0-3]):[0-5][0-9]|24:00)$')
                              - message: ends when it starts. Write a whole day as 00:00-24:00
                                rule: "!self.contains(' ' + self.find('[0-9:]{5}$') + '-')"
                          maxItems: 32
                          type: array
                        timeZone:
                          description: The zone of those hours, by its name in the IANA database.
                          maxLength: 64
                          type: string
                          x-kubernetes-validations:
                            - message: must be a time zone such as "Europe/Berlin" or "UTC"
                              rule: self.matches('^[A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*$') && self != 'Local' && timestamp('2000-01-01T00:00:00Z').getHours(self) >= 0
                      type: object
                      x-kubernetes-validations:
                        - fieldPath: .timeZone
                          message: is required, such as "Europe/Berlin"
                          rule: has(self.timeZone) || !has(self.awake) || size(self.awake) == 0
                        - fieldPath: .awake
                          message: 'is required, such as ["Mon-Fri 07:00-20:00"]. To turn sleep off, write sleep: {}'
                          rule: has(self.awake) || !has(self.timeZone)
                  type: object
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 63 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 63) || (oldSelf.hasValue() && true)
      served: true
      storage: false
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: webapps.platform.labhub.io
spec:
  conversion:
    strategy: None
  group: platform.labhub.io
  names:
    kind: WebApp
    listKind: WebAppList
    plural: webapps
    singular: webapp
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .spec.replicas
          name: Replicas
          type: integer
        - jsonPath: .status.availableReplicas
          name: Available
          type: integer
        - jsonPath: .spec.image
          name: Image
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A Deployment, a Service and a ConfigMap in a team's namespace, kept as declared.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What to run.
              properties:
                args:
                  description: Replaces the image's arguments.
                  items:
                    description: One word.
                    maxLength: 16384
                    type: string
                  maxItems: 128
                  type: array
                command:
                  description: Replaces the image's entrypoint.
                  items:
                    description: One word.
                    maxLength: 16384
                    type: string
                  maxItems: 128
                  type: array
                config:
                  additionalProperties:
                    description: The value.
                    maxLength: 65536
                    type: string
                  description: Given to the container as environment variables, and as files in /etc/config. A change rolls the pods.
                  maxProperties: 256
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a file name of letters, digits, "-", "_" and ".", such as "LOG_LEVEL" or "app.conf"
                      rule: self.all(k, k.matches('^[-._a-zA-Z0-9]{1,253}$') && k != '.' && !k.startsWith('..'))
                    - message: the values, as a ConfigMap's, must come to at most 1024 KiB in all. Shorten or remove some
                      rule: self.map(x, size(bytes(self[x]))).sum() <= 1048576
                env:
                  description: Environment variables, as in a container. They win over envFrom and config.
                  items:
                    description: One variable.
                    properties:
                      name:
                        description: Its name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be letters, digits, "-", "_" and ".", and not start with a digit
                            rule: self.matches('^[-._a-zA-Z][-._a-zA-Z0-9]*$')
                      value:
                        description: Its value, in which $(NAME) stands for an earlier variable.
                        maxLength: 32768
                        type: string
                      valueFrom:
                        description: Where the value comes from.
                        properties:
                          configMapKeyRef:
                            description: One key of a ConfigMap.
                            properties:
                              key:
                                description: The key.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a key of letters, digits, "-", "_" and "."
                                    rule: self.matches('^[-._a-zA-Z0-9]+$')
                              name:
                                description: The name of a ConfigMap in this namespace.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be the name of a ConfigMap
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                              optional:
                                description: Lets the container start without it.
                                type: boolean
                            required:
                              - name
                              - key
                            type: object
                          fieldRef:
                            description: A field of the pod.
                            properties:
                              apiVersion:
                                description: The version of the pod's schema.
                                enum:
                                  - v1
                                type: string
                              fieldPath:
                                description: The field, such as "metadata.name" or "status.podIP".
                                maxLength: 512
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a field that a pod offers, such as "metadata.name", "metadata.labels['app']" or "status.podIP"
                                    rule: self.matches("^(metadata[.](name|namespace|uid|(labels|annotations)\\['[-./\\w]+'\\])|spec[.](nodeName|serviceAccountName)|status[.](host|pod)IPs?)$")
                            required:
                              - fieldPath
                            type: object
                          resourceFieldRef:
                            description: One of the container's requests or limits.
                            properties:
                              containerName:
                                description: The container. A WebApp's is named app.
                                enum:
                                  - app
                                type: string
                              divisor:
                                description: 'The unit, such as "1m" or "1Mi". Unset: 1.'
                                maxLength: 3
                                maximum: 1
                                minimum: 1
                                pattern: ^1([mkMGTPE]|[KMGTPE]i)?$
                                x-kubernetes-int-or-string: true
                              resource:
                                description: The amount, such as "limits.memory".
                                maxLength: 32
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a request or a limit of cpu, memory or ephemeral-storage, such as "limits.memory"
                                    rule: self.matches('^(requests|limits)[.](cpu|memory|ephemeral-storage)$')
                            required:
                              - resource
                            type: object
                          secretKeyRef:
                            description: One key of a Secret.
                            properties:
                              key:
                                description: The key.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a key of letters, digits, "-", "_" and "."
                                    rule: self.matches('^[-._a-zA-Z0-9]+$')
                              name:
                                description: The name of a Secret in this namespace.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be the name of a Secret
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                              optional:
                                description: Lets the container start without it.
                                type: boolean
                            required:
                              - name
                              - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                          - message: write exactly one of secretKeyRef, configMapKeyRef, fieldRef, resourceFieldRef
                            rule: "(has(self.secretKeyRef) ? 1 : 0) + (has(self.configMapKeyRef) ? 1 : 0) + (has(self.fieldRef) ? 1 : 0) + (has(self.resourceFieldRef) ? 1 : 0) == 1"
                    required:
                      - name
                    type: object
                    x-kubernetes-validations:
                      - message: write value or valueFrom, not both
                        rule: "!has(self.valueFrom) || !has(self.value) || self.value == ''"
                  maxItems: 128
                  type: array
                  x-kubernetes-validations:
                    - message: each name may appear only once
                      rule: "self.map(x, self.exists_one(y, y.name == x.name) ? 0 : 1).sum() == 0"
                    - message: the values must come to at most 128 KiB in all. Shorten or remove some
                      rule: "self.map(x, has(x.value) ? size(bytes(x.value)) : 0).sum() <= 131072"
                envFrom:
                  description: Secrets and ConfigMaps whose keys become environment variables. A later one wins, and all win over config.
                  items:
                    description: One source.
                    properties:
                      configMapRef:
                        description: Every key of a ConfigMap.
                        properties:
                          name:
                            description: The name of a ConfigMap in this namespace.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a ConfigMap
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                          optional:
                            description: Lets the container start without it.
                            type: boolean
                        required:
                          - name
                        type: object
                      prefix:
                        description: Put before each key.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be letters, digits, "-", "_" and ".", and not start with a digit
                            rule: self.matches('^[-._a-zA-Z][-._a-zA-Z0-9]*$')
                      secretRef:
                        description: Every key of a Secret.
                        properties:
                          name:
                            description: The name of a Secret in this namespace.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a Secret
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                          optional:
                            description: Lets the container start without it.
                            type: boolean
                        required:
                          - name
                        type: object
                    type: object
                    x-kubernetes-validations:
                      - message: write exactly one of secretRef, configMapRef
                        rule: "(has(self.secretRef) ? 1 : 0) + (has(self.configMapRef) ? 1 : 0) == 1"
                  maxItems: 32
                  type: array
                healthPath:
                  description: "A pod is ready when a GET of this path succeeds. Unset: when the port accepts connections."
                  maxLength: 1024
                  type: string
                  x-kubernetes-validations:
                    - message: must be a path that starts with "/", such as "/healthz"
                      rule: self.matches('^/[!-~]*$')
                image:
                  description: The container image. One that is already on the node is not pulled again.
                  maxLength: 512
                  type: string
                  x-kubernetes-validations:
                    - message: must name an image, without spaces, such as "example.com/shop:1.4"
                      rule: self.matches('^[!-~]+$')
                imagePullSecrets:
                  description: "Secrets with access to the image's registry. Unset: those of the ServiceAccount."
                  items:
                    description: One Secret.
                    properties:
                      name:
                        description: The name of a Secret in this namespace.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a Secret
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                    required:
                      - name
                    type: object
                  maxItems: 16
                  type: array
                  x-kubernetes-validations:
                    - message: each name may appear only once
                      rule: "self.map(x, self.exists_one(y, y.name == x.name) ? 0 : 1).sum() == 0"
                nodeSelector:
                  additionalProperties:
                    description: The value.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                      - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                  description: The labels that the pods' nodes must have.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                podLabels:
                  additionalProperties:
                    description: The value.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                      - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                  description: Labels for the pods. A change rolls them.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                    - message: keys under platform.labhub.io are reserved, and so is pod-template-hash
                      rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && k != 'pod-template-hash')
                port:
                  default: 8080
                  description: The port that the container listens on. The Service offers it as port 80.
                  maximum: 65535
                  minimum: 1
                  type: integer
                replicas:
                  default: 1
                  description: How many pods to run.
                  maximum: 1000
                  minimum: 0
                  type: integer
                resources:
                  description: "The container's resources. Unset: the team's defaults."
                  properties:
                    limits:
                      description: The most that a container may use.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                    requests:
                      description: What a container is guaranteed.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                  type: object
                serviceAccountName:
                  description: "The ServiceAccount that the pods run as, and whose token they get. Unset: the default one, with no token."
                  maxLength: 253
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a ServiceAccount
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                tolerations:
                  description: The taints that the pods tolerate.
                  items:
                    description: As in a pod.
                    properties:
                      effect:
                        description: "The taint's effect. Unset: any."
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        type: string
                      key:
                        description: "The taint's key. Unset: any."
                        maxLength: 317
                        type: string
                        x-kubernetes-validations:
                          - message: must be the key of a taint
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                      operator:
                        description: "Exists matches any value. Unset: Equal."
                        enum:
                          - Equal
                          - Exists
                        type: string
                      tolerationSeconds:
                        description: How long the pod stays on a node after it gets the taint.
                        type: integer
                      value:
                        description: The value.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                            rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                    type: object
                    x-kubernetes-validations:
                      - message: "write a key with its value, or operator: Exists with no value"
                        rule: "has(self.operator) && self.operator == 'Exists' ? !has(self.value) || self.value == '' : has(self.key)"
                      - message: "tolerationSeconds goes with effect: NoExecute"
                        rule: "!has(self.tolerationSeconds) || (has(self.effect) && self.effect == 'NoExecute')"
                  maxItems: 64
                  type: array
              required:
                - image
              type: object
            status:
              description: How far the rollout has come.
              properties:
                admitted:
                  additionalProperties:
                    description: The changes.
                    items:
                      description: The digest of one.
                      type: string
                    type: array
                  description: By kind, what admission changed in the worker's last write of each child.
                  type: object
                adopting:
                  description: The UIDs of children whose ownerReference is being written.
                  items:
                    description: A UID.
                    type: string
                  type: array
                availableReplicas:
                  description: Pods that serve.
                  type: integer
                children:
                  additionalProperties:
                    description: A UID.
                    type: string
                  description: The UID of each child, by kind.
                  type: object
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                madeFor:
                  description: What the children were fitted to, such as the Pod Security level and the pod quota.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                replicas:
                  description: Pods of any version.
                  type: integer
                selector:
                  description: The label selector of the pods, for autoscalers.
                  type: string
                updatedReplicas:
                  description: Pods of the present version.
                  type: integer
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {image: IMAGE}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 63 lower-case letters, digits and "-", starting with a letter, as it also names a Service
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 63) || (oldSelf.hasValue() && true)
      served: true
      storage: true
      subresources:
        scale:
          labelSelectorPath: .status.selector
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
        status: {}
    - additionalPrinterColumns:
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .spec.replicas
          name: Replicas
          type: integer
        - jsonPath: .status.availableReplicas
          name: Available
          type: integer
        - jsonPath: .spec.image
          name: Image
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: A Deployment, a Service and a ConfigMap in a team's namespace, kept as declared.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  pattern: ^[a-z]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What to run.
              properties:
                args:
                  description: Replaces the image's arguments.
                  items:
                    description: One word.
                    maxLength: 16384
                    type: string
                  maxItems: 128
                  type: array
                command:
                  description: Replaces the image's entrypoint.
                  items:
                    description: One word.
                    maxLength: 16384
                    type: string
                  maxItems: 128
                  type: array
                config:
                  additionalProperties:
                    description: The value.
                    maxLength: 65536
                    type: string
                  description: Given to the container as environment variables, and as files in /etc/config. A change rolls the pods.
                  maxProperties: 256
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a file name of letters, digits, "-", "_" and ".", such as "LOG_LEVEL" or "app.conf"
                      rule: self.all(k, k.matches('^[-._a-zA-Z0-9]{1,253}$') && k != '.' && !k.startsWith('..'))
                    - message: the values, as a ConfigMap's, must come to at most 1024 KiB in all. Shorten or remove some
                      rule: self.map(x, size(bytes(self[x]))).sum() <= 1048576
                env:
                  description: Environment variables, as in a container. They win over envFrom and config.
                  items:
                    description: One variable.
                    properties:
                      name:
                        description: Its name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be letters, digits, "-", "_" and ".", and not start with a digit
                            rule: self.matches('^[-._a-zA-Z][-._a-zA-Z0-9]*$')
                      value:
                        description: Its value, in which $(NAME) stands for an earlier variable.
                        maxLength: 32768
                        type: string
                      valueFrom:
                        description: Where the value comes from.
                        properties:
                          configMapKeyRef:
                            description: One key of a ConfigMap.
                            properties:
                              key:
                                description: The key.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a key of letters, digits, "-", "_" and "."
                                    rule: self.matches('^[-._a-zA-Z0-9]+$')
                              name:
                                description: The name of a ConfigMap in this namespace.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be the name of a ConfigMap
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                              optional:
                                description: Lets the container start without it.
                                type: boolean
                            required:
                              - name
                              - key
                            type: object
                          fieldRef:
                            description: A field of the pod.
                            properties:
                              apiVersion:
                                description: The version of the pod's schema.
                                enum:
                                  - v1
                                type: string
                              fieldPath:
                                description: The field, such as "metadata.name" or "status.podIP".
                                maxLength: 512
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a field that a pod offers, such as "metadata.name", "metadata.labels['app']" or "status.podIP"
                                    rule: self.matches("^(metadata[.](name|namespace|uid|(labels|annotations)\\['[-./\\w]+'\\])|spec[.](nodeName|serviceAccountName)|status[.](host|pod)IPs?)$")
                            required:
                              - fieldPath
                            type: object
                          resourceFieldRef:
                            description: One of the container's requests or limits.
                            properties:
                              containerName:
                                description: The container. A WebApp's is named app.
                                enum:
                                  - app
                                type: string
                              divisor:
                                description: 'The unit, such as "1m" or "1Mi". Unset: 1.'
                                maxLength: 3
                                maximum: 1
                                minimum: 1
                                pattern: ^1([mkMGTPE]|[KMGTPE]i)?$
                                x-kubernetes-int-or-string: true
                              resource:
                                description: The amount, such as "limits.memory".
                                maxLength: 32
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a request or a limit of cpu, memory or ephemeral-storage, such as "limits.memory"
                                    rule: self.matches('^(requests|limits)[.](cpu|memory|ephemeral-storage)$')
                            required:
                              - resource
                            type: object
                          secretKeyRef:
                            description: One key of a Secret.
                            properties:
                              key:
                                description: The key.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be a key of letters, digits, "-", "_" and "."
                                    rule: self.matches('^[-._a-zA-Z0-9]+$')
                              name:
                                description: The name of a Secret in this namespace.
                                maxLength: 253
                                type: string
                                x-kubernetes-validations:
                                  - message: must be the name of a Secret
                                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                              optional:
                                description: Lets the container start without it.
                                type: boolean
                            required:
                              - name
                              - key
                            type: object
                        type: object
                        x-kubernetes-validations:
                          - message: write exactly one of secretKeyRef, configMapKeyRef, fieldRef, resourceFieldRef
                            rule: "(has(self.secretKeyRef) ? 1 : 0) + (has(self.configMapKeyRef) ? 1 : 0) + (has(self.fieldRef) ? 1 : 0) + (has(self.resourceFieldRef) ? 1 : 0) == 1"
                    required:
                      - name
                    type: object
                    x-kubernetes-validations:
                      - message: write value or valueFrom, not both
                        rule: "!has(self.valueFrom) || !has(self.value) || self.value == ''"
                  maxItems: 128
                  type: array
                  x-kubernetes-validations:
                    - message: each name may appear only once
                      rule: "self.map(x, self.exists_one(y, y.name == x.name) ? 0 : 1).sum() == 0"
                    - message: the values must come to at most 128 KiB in all. Shorten or remove some
                      rule: "self.map(x, has(x.value) ? size(bytes(x.value)) : 0).sum() <= 131072"
                envFrom:
                  description: Secrets and ConfigMaps whose keys become environment variables. A later one wins, and all win over config.
                  items:
                    description: One source.
                    properties:
                      configMapRef:
                        description: Every key of a ConfigMap.
                        properties:
                          name:
                            description: The name of a ConfigMap in this namespace.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a ConfigMap
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                          optional:
                            description: Lets the container start without it.
                            type: boolean
                        required:
                          - name
                        type: object
                      prefix:
                        description: Put before each key.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be letters, digits, "-", "_" and ".", and not start with a digit
                            rule: self.matches('^[-._a-zA-Z][-._a-zA-Z0-9]*$')
                      secretRef:
                        description: Every key of a Secret.
                        properties:
                          name:
                            description: The name of a Secret in this namespace.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                              - message: must be the name of a Secret
                                rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                          optional:
                            description: Lets the container start without it.
                            type: boolean
                        required:
                          - name
                        type: object
                    type: object
                    x-kubernetes-validations:
                      - message: write exactly one of secretRef, configMapRef
                        rule: "(has(self.secretRef) ? 1 : 0) + (has(self.configMapRef) ? 1 : 0) == 1"
                  maxItems: 32
                  type: array
                healthPath:
                  description: "A pod is ready when a GET of this path succeeds. Unset: when the port accepts connections."
                  maxLength: 1024
                  type: string
                  x-kubernetes-validations:
                    - message: must be a path that starts with "/", such as "/healthz"
                      rule: self.matches('^/[!-~]*$')
                image:
                  description: The container image. One that is already on the node is not pulled again.
                  maxLength: 512
                  type: string
                  x-kubernetes-validations:
                    - message: must name an image, without spaces, such as "example.com/shop:1.4"
                      rule: self.matches('^[!-~]+$')
                imagePullSecrets:
                  description: "Secrets with access to the image's registry. Unset: those of the ServiceAccount."
                  items:
                    description: One Secret.
                    properties:
                      name:
                        description: The name of a Secret in this namespace.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                          - message: must be the name of a Secret
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                    required:
                      - name
                    type: object
                  maxItems: 16
                  type: array
                  x-kubernetes-validations:
                    - message: each name may appear only once
                      rule: "self.map(x, self.exists_one(y, y.name == x.name) ? 0 : 1).sum() == 0"
                nodeSelector:
                  additionalProperties:
                    description: The value.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                      - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                  description: The labels that the pods' nodes must have.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                podLabels:
                  additionalProperties:
                    description: The value.
                    maxLength: 63
                    type: string
                    x-kubernetes-validations:
                      - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                  description: Labels for the pods. A change rolls them.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: 'each key must be at most 63 letters, digits, "-", "_" and ".", with an optional prefix of at most 253: "example.com/owner"'
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}'))
                    - message: keys under platform.labhub.io are reserved, and so is pod-template-hash
                      rule: self.all(k, !k.matches('^([^/]*[.])?platform[.]labhub[.]io/') && k != 'pod-template-hash')
                port:
                  default: 8080
                  description: The port that the container listens on. The Service offers it as port 80.
                  maximum: 65535
                  minimum: 1
                  type: integer
                replicas:
                  default: 1
                  description: How many pods to run.
                  maximum: 1000
                  minimum: 0
                  type: integer
                resources:
                  description: "The container's resources. Unset: the team's defaults."
                  properties:
                    limits:
                      description: The most that a container may use.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                    requests:
                      description: What a container is guaranteed.
                      properties:
                        cpu:
                          description: CPU, such as "50m".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                              optionalOldSelf: true
                              rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                        ephemeral-storage:
                          description: Local scratch space, such as "1Gi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                        memory:
                          description: Memory, such as "64Mi".
                          maxLength: 32
                          minimum: 0
                          pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                          x-kubernetes-int-or-string: true
                          x-kubernetes-validations:
                            - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                              rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                            - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                              optionalOldSelf: true
                              rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                      type: object
                  type: object
                serviceAccountName:
                  description: "The ServiceAccount that the pods run as, and whose token they get. Unset: the default one, with no token."
                  maxLength: 253
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a ServiceAccount
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                tolerations:
                  description: The taints that the pods tolerate.
                  items:
                    description: As in a pod.
                    properties:
                      effect:
                        description: "The taint's effect. Unset: any."
                        enum:
                          - NoSchedule
                          - PreferNoSchedule
                          - NoExecute
                        type: string
                      key:
                        description: "The taint's key. Unset: any."
                        maxLength: 317
                        type: string
                        x-kubernetes-validations:
                          - message: must be the key of a taint
                            rule: self.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')
                      operator:
                        description: "Exists matches any value. Unset: Equal."
                        enum:
                          - Equal
                          - Exists
                        type: string
                      tolerationSeconds:
                        description: How long the pod stays on a node after it gets the taint.
                        type: integer
                      value:
                        description: The value.
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: a label value is letters, digits, "-", "_" and ".". Put other text in annotations
                            rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?$')
                    type: object
                    x-kubernetes-validations:
                      - message: "write a key with its value, or operator: Exists with no value"
                        rule: "has(self.operator) && self.operator == 'Exists' ? !has(self.value) || self.value == '' : has(self.key)"
                      - message: "tolerationSeconds goes with effect: NoExecute"
                        rule: "!has(self.tolerationSeconds) || (has(self.effect) && self.effect == 'NoExecute')"
                  maxItems: 64
                  type: array
              required:
                - image
              type: object
            status:
              description: How far the rollout has come.
              properties:
                admitted:
                  additionalProperties:
                    description: The changes.
                    items:
                      description: The digest of one.
                      type: string
                    type: array
                  description: By kind, what admission changed in the worker's last write of each child.
                  type: object
                adopting:
                  description: The UIDs of children whose ownerReference is being written.
                  items:
                    description: A UID.
                    type: string
                  type: array
                availableReplicas:
                  description: Pods that serve.
                  type: integer
                children:
                  additionalProperties:
                    description: A UID.
                    type: string
                  description: The UID of each child, by kind.
                  type: object
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                madeFor:
                  description: What the children were fitted to, such as the Pod Security level and the pod quota.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                replicas:
                  description: Pods of any version.
                  type: integer
                selector:
                  description: The label selector of the pods, for autoscalers.
                  type: string
                updatedReplicas:
                  description: Pods of the present version.
                  type: integer
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {image: IMAGE}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 63 lower-case letters, digits and "-", starting with a letter, as it also names a Service
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 63) || (oldSelf.hasValue() && true)
      served: true
      storage: false
      subresources:
        scale:
          labelSelectorPath: .status.selector
          specReplicasPath: .spec.replicas
          statusReplicasPath: .status.replicas
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspaceclaims.platform.labhub.io
spec:
  conversion:
    strategy: None
  group: platform.labhub.io
  names:
    kind: TeamSpaceClaim
    listKind: TeamSpaceClaimList
    plural: teamspaceclaims
    singular: teamspaceclaim
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .status.namespace
          name: Claimed
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .status.expiresAt
          name: Expires
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A further namespace that a team makes for itself, within its own limits. It goes in the team's namespace.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 55
                  pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                  type: string
              type: object
            spec:
              description: What is asked for. An amount that is left out comes from the team's claims.defaults.
              properties:
                cpu:
                  description: The quota's requests.cpu.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "2" or "500m"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                memory:
                  description: The quota's requests.memory.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "512Mi" or "8Gi"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                pods:
                  description: How many pods may run.
                  maximum: 50
                  minimum: 1
                  type: integer
                quota:
                  additionalProperties:
                    description: The limit.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Any other ResourceQuota keys.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                      rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                ttl:
                  description: "How long after its creation the namespace is deleted. Unset: the team's claims.maxTTL."
                  maxLength: 24
                  type: string
                  x-kubernetes-validations:
                    - message: must be a duration such as "90m", "12h" or "7d"
                      rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
              type: object
            status:
              description: What has become of the claim.
              properties:
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                expiresAt:
                  description: When the claim and its namespace are deleted.
                  type: string
                namespace:
                  description: The namespace that it got.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                teamSpace:
                  description: The TeamSpace that was made for it.
                  type: string
              type: object
          type: object
          x-kubernetes-validations:
            - fieldPath: .metadata.name
              message: the name must be at most 55 lower-case letters, digits and "-", starting and ending with a letter or a digit, and with no "--"
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]+(-[a-z0-9]+)*$') && size(self.metadata.name) <= 55) || (oldSelf.hasValue() && true)
      served: true
      storage: true
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: .status.namespace
          name: Claimed
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .status.expiresAt
          name: Expires
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: A further namespace that a team makes for itself, within its own limits. It goes in the team's namespace.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 55
                  pattern: ^[a-z0-9]+(-[a-z0-9]+)*$
                  type: string
              type: object
            spec:
              description: What is asked for. An amount that is left out comes from the team's claims.defaults.
              properties:
                cpu:
                  description: The quota's requests.cpu.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "2" or "500m"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || !(self.endsWith('M') || self.endsWith('G') || self.endsWith('T') || self.endsWith('P') || self.endsWith('E') || self.endsWith('i'))))
                memory:
                  description: The quota's requests.memory.
                  maxLength: 32
                  type: string
                  x-kubernetes-validations:
                    - message: must be a quantity such as "512Mi" or "8Gi"
                      rule: self.matches('^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$')
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || ((type(self) in [int] || (self >= '.' && self < ':' && (self.endsWith('.') || self.endsWith('0') || self.endsWith('1') || self.endsWith('2') || self.endsWith('3') || self.endsWith('4') || self.endsWith('5') || self.endsWith('6') || self.endsWith('7') || self.endsWith('8') || self.endsWith('9'))) ? double(self) == 0.0 || double(self) >= 100000.0 : !(self.endsWith('m') || self.endsWith('u') || self.endsWith('n')) || size(self) > 9))"
                pods:
                  description: How many pods may run.
                  maximum: 50
                  minimum: 1
                  type: integer
                quota:
                  additionalProperties:
                    description: The limit.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Any other ResourceQuota keys.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                    - message: "pods, cpu and memory have fields of their own: remove the key here, and set that field"
                      rule: self.all(k, !(k in ["pods","cpu","requests.cpu","memory","requests.memory"]))
                ttl:
                  description: "How long after its creation the namespace is deleted. Unset: the team's claims.maxTTL."
                  maxLength: 24
                  type: string
                  x-kubernetes-validations:
                    - message: must be a duration such as "90m", "12h" or "7d"
                      rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
              type: object
            status:
              description: What has become of the claim.
              properties:
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                expiresAt:
                  description: When the claim and its namespace are deleted.
                  type: string
                namespace:
                  description: The namespace that it got.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                teamSpace:
                  description: The TeamSpace that was made for it.
                  type: string
              type: object
          type: object
          x-kubernetes-validations:
            - fieldPath: .metadata.name
              message: the name must be at most 55 lower-case letters, digits and "-", starting and ending with a letter or a digit, and with no "--"
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]+(-[a-z0-9]+)*$') && size(self.metadata.name) <= 55) || (oldSelf.hasValue() && true)
      served: true
      storage: false
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspacegrants.platform.labhub.io
spec:
  conversion:
    strategy: None
  group: platform.labhub.io
  names:
    kind: TeamSpaceGrant
    listKind: TeamSpaceGrantList
    plural: teamspacegrants
    singular: teamspacegrant
  scope: Cluster
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.teamSpace
          name: Team
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .spec.expiresAt
          name: Expires
          type: string
        - jsonPath: .spec.reason
          name: For
          type: string
        - jsonPath: .spec.grantedBy
          name: By
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A raise of a team's quota, or access to its namespace, that ends by itself.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 128
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What is granted, and until when.
              properties:
                endedAt:
                  description: Ends it early. Unlike an earlier expiresAt, this survives the next apply from Git.
                  maxLength: 40
                  type: string
                  x-kubernetes-validations:
                    - message: must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"
                      rule: self.matches('^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$')
                expiresAt:
                  description: When it ends. It can be moved earlier, and never later.
                  maxLength: 40
                  type: string
                  x-kubernetes-validations:
                    - message: must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"
                      rule: self.matches('^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$')
                grantedBy:
                  description: Who made it. A policy refuses any name but the caller's.
                  maxLength: 253
                  minLength: 1
                  type: string
                members:
                  description: Who gets a role meanwhile.
                  items:
                    description: Someone who gets a role in the namespace.
                    properties:
                      kind:
                        description: What the name refers to.
                        enum:
                          - User
                          - Group
                          - ServiceAccount
                        type: string
                      name:
                        description: The name, as the cluster authenticates it.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                      role:
                        description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                        maxLength: 253
                        type: string
                    required:
                      - kind
                      - name
                      - role
                    type: object
                    x-kubernetes-validations:
                      - message: "a User or a Group has no namespace: remove it"
                        rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                      - message: write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace
                        rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                  maxItems: 32
                  type: array
                  x-kubernetes-validations:
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || self.all(x, x.role in ["admin","edit","view"])
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      rule: self.all(x, x.role in ["admin","edit","view"] || oldSelf.exists(y, y.role == x.role))
                quota:
                  additionalProperties:
                    description: The least.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, each raised to at least this. A key that the team does not limit is left alone.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                reason:
                  description: Why, such as the number of an incident.
                  maxLength: 256
                  minLength: 1
                  type: string
                request:
                  description: The UID of the TeamSpaceRequest that it approves.
                  maxLength: 64
                  minLength: 1
                  type: string
                teamSpace:
                  description: The team that gets it. Its children do not.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a TeamSpace, such as "payments-prod"
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
              required:
                - teamSpace
                - expiresAt
                - reason
              type: object
              x-kubernetes-validations:
                - message: an approval has to say whose it is. Add grantedBy, or use "teamspace approve"
                  rule: "!has(self.request) || has(self.grantedBy)"
                - message: give quota, members or both
                  rule: (has(self.quota) && size(self.quota) > 0) || (has(self.members) && size(self.members) > 0)
                - message: a grant can only be shortened. End this one, and make another
                  rule: "(has(self.teamSpace) ? has(oldSelf.teamSpace) && self.teamSpace == oldSelf.teamSpace : !has(oldSelf.teamSpace)) && (has(self.quota) ? has(oldSelf.quota) && self.quota == oldSelf.quota : !has(oldSelf.quota)) && (has(self.members) ? has(oldSelf.members) && self.members == oldSelf.members : !has(oldSelf.members)) && (has(self.reason) ? has(oldSelf.reason) && self.reason == oldSelf.reason : !has(oldSelf.reason)) && (has(self.grantedBy) ? has(oldSelf.grantedBy) && self.grantedBy == oldSelf.grantedBy : !has(oldSelf.grantedBy)) && (has(self.request) ? has(oldSelf.request) && self.request == oldSelf.request : !has(oldSelf.request))"
                - fieldPath: .expiresAt
                  message: a grant cannot be extended. Make another
                  rule: timestamp(self.expiresAt) <= timestamp(oldSelf.expiresAt)
                - fieldPath: .endedAt
                  message: a grant that was ended stays so. Make another
                  rule: "!has(oldSelf.endedAt) || (has(self.endedAt) && self.endedAt == oldSelf.endedAt)"
            status:
              description: What has become of the grant.
              properties:
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                teamSpaceUID:
                  description: The UID of the TeamSpace that it holds for. A later one of that name does not get it.
                  type: string
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {teamSpace, quota, expiresAt, reason}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 128 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 128) || (oldSelf.hasValue() && true)
      served: true
      storage: true
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: .spec.teamSpace
          name: Team
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .spec.expiresAt
          name: Expires
          type: string
        - jsonPath: .spec.reason
          name: For
          type: string
        - jsonPath: .spec.grantedBy
          name: By
          priority: 1
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: A raise of a team's quota, or access to its namespace, that ends by itself.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 128
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What is granted, and until when.
              properties:
                endedAt:
                  description: Ends it early. Unlike an earlier expiresAt, this survives the next apply from Git.
                  maxLength: 40
                  type: string
                  x-kubernetes-validations:
                    - message: must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"
                      rule: self.matches('^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$')
                expiresAt:
                  description: When it ends. It can be moved earlier, and never later.
                  maxLength: 40
                  type: string
                  x-kubernetes-validations:
                    - message: must be a real date with a time and a zone, such as "2027-03-01T00:00:00Z"
                      rule: self.matches('^([0-9]{4}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|([0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29)T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9]([.][0-9]+)?(Z|[-+]([01][0-9]|2[0-3]):[0-5][0-9])$')
                grantedBy:
                  description: Who made it. A policy refuses any name but the caller's.
                  maxLength: 253
                  minLength: 1
                  type: string
                members:
                  description: Who gets a role meanwhile.
                  items:
                    description: Someone who gets a role in the namespace.
                    properties:
                      kind:
                        description: What the name refers to.
                        enum:
                          - User
                          - Group
                          - ServiceAccount
                        type: string
                      name:
                        description: The name, as the cluster authenticates it.
                        maxLength: 253
                        minLength: 1
                        type: string
                      namespace:
                        description: "Where the ServiceAccount lives. Unset: the namespace that is being bound."
                        maxLength: 63
                        type: string
                        x-kubernetes-validations:
                          - message: 'must be a namespace name: lower-case letters, digits and "-", such as "ingress-nginx"'
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                      role:
                        description: The ClusterRole to bind. The list is chosen when TeamSpace is installed.
                        maxLength: 253
                        type: string
                    required:
                      - kind
                      - name
                      - role
                    type: object
                    x-kubernetes-validations:
                      - message: "a User or a Group has no namespace: remove it"
                        rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                      - message: write the plain name of the ServiceAccount, such as "deployer", and put its namespace in namespace
                        rule: self.kind != 'ServiceAccount' || self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                  maxItems: 32
                  type: array
                  x-kubernetes-validations:
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      optionalOldSelf: true
                      rule: oldSelf.hasValue() || self.all(x, x.role in ["admin","edit","view"])
                    - message: each role must be one of ["admin","edit","view"], which are chosen at installation
                      rule: self.all(x, x.role in ["admin","edit","view"] || oldSelf.exists(y, y.role == x.role))
                quota:
                  additionalProperties:
                    description: The least.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, each raised to at least this. A key that the team does not limit is left alone.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                reason:
                  description: Why, such as the number of an incident.
                  maxLength: 256
                  minLength: 1
                  type: string
                request:
                  description: The UID of the TeamSpaceRequest that it approves.
                  maxLength: 64
                  minLength: 1
                  type: string
                teamSpace:
                  description: The team that gets it. Its children do not.
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                    - message: must be the name of a TeamSpace, such as "payments-prod"
                      rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
              required:
                - teamSpace
                - expiresAt
                - reason
              type: object
              x-kubernetes-validations:
                - message: an approval has to say whose it is. Add grantedBy, or use "teamspace approve"
                  rule: "!has(self.request) || has(self.grantedBy)"
                - message: give quota, members or both
                  rule: (has(self.quota) && size(self.quota) > 0) || (has(self.members) && size(self.members) > 0)
                - message: a grant can only be shortened. End this one, and make another
                  rule: "(has(self.teamSpace) ? has(oldSelf.teamSpace) && self.teamSpace == oldSelf.teamSpace : !has(oldSelf.teamSpace)) && (has(self.quota) ? has(oldSelf.quota) && self.quota == oldSelf.quota : !has(oldSelf.quota)) && (has(self.members) ? has(oldSelf.members) && self.members == oldSelf.members : !has(oldSelf.members)) && (has(self.reason) ? has(oldSelf.reason) && self.reason == oldSelf.reason : !has(oldSelf.reason)) && (has(self.grantedBy) ? has(oldSelf.grantedBy) && self.grantedBy == oldSelf.grantedBy : !has(oldSelf.grantedBy)) && (has(self.request) ? has(oldSelf.request) && self.request == oldSelf.request : !has(oldSelf.request))"
                - fieldPath: .expiresAt
                  message: a grant cannot be extended. Make another
                  rule: timestamp(self.expiresAt) <= timestamp(oldSelf.expiresAt)
                - fieldPath: .endedAt
                  message: a grant that was ended stays so. Make another
                  rule: "!has(oldSelf.endedAt) || (has(self.endedAt) && self.endedAt == oldSelf.endedAt)"
            status:
              description: What has become of the grant.
              properties:
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
                teamSpaceUID:
                  description: The UID of the TeamSpace that it holds for. A later one of that name does not get it.
                  type: string
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {teamSpace, quota, expiresAt, reason}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 128 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 128) || (oldSelf.hasValue() && true)
      served: true
      storage: false
      subresources:
        status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    client.lifecycle.config.k8s.io/deletion: detach
    helm.sh/resource-policy: keep
    kapp.k14s.io/delete-strategy: orphan
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/part-of: teamspace
  name: teamspacerequests.platform.labhub.io
spec:
  conversion:
    strategy: None
  group: platform.labhub.io
  names:
    kind: TeamSpaceRequest
    listKind: TeamSpaceRequestList
    plural: teamspacerequests
    singular: teamspacerequest
  scope: Namespaced
  versions:
    - additionalPrinterColumns:
        - jsonPath: .spec.requester
          name: Requester
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .spec.for
          name: For
          type: string
        - jsonPath: .status.approval.expiresAt
          name: Expires
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1alpha1
      schema:
        openAPIV3Schema:
          description: A member's wish for more quota, for a role, or to stay awake, for a time. It goes in the team's namespace.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What is asked for. It never changes.
              properties:
                for:
                  description: How long it is to last, from its approval. At most --max-grant.
                  maxLength: 24
                  type: string
                  x-kubernetes-validations:
                    - message: must be a duration such as "90m", "12h" or "7d"
                      rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
                quota:
                  additionalProperties:
                    description: The least.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, each to be raised to at least this.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                reason:
                  description: Why, for whoever answers.
                  maxLength: 256
                  minLength: 1
                  type: string
                requester:
                  description: Who asks. A policy refuses any name but the caller's.
                  maxLength: 253
                  minLength: 1
                  type: string
                role:
                  description: A role for the requester.
                  enum:
                    - admin
                    - edit
                    - view
                  maxLength: 253
                  type: string
                wake:
                  description: Wakes a team that sleeps, at once and with no approval, for at most 24h. It takes an editor.
                  type: boolean
              required:
                - requester
                - for
                - reason
              type: object
              x-kubernetes-validations:
                - message: "give quota, role or both, or else wake: true alone"
                  rule: ((has(self.quota) && size(self.quota) > 0) || has(self.role)) != (has(self.wake) && self.wake)
                - message: a request cannot be changed. Make another
                  rule: self == oldSelf
            status:
              description: What has become of the request.
              properties:
                approval:
                  description: Set once it is approved. No other grant counts after that.
                  properties:
                    by:
                      description: Who approved it.
                      type: string
                    expiresAt:
                      description: When that ends.
                      type: string
                    grant:
                      description: The TeamSpaceGrant's name.
                      type: string
                    grantUID:
                      description: Its UID.
                      type: string
                  required:
                    - by
                    - grant
                    - grantUID
                    - expiresAt
                  type: object
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                denial:
                  description: Written by "teamspace deny".
                  properties:
                    by:
                      description: Who denied it.
                      maxLength: 253
                      minLength: 1
                      type: string
                    reason:
                      description: Why.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                    - by
                    - reason
                  type: object
                finishedAt:
                  description: Since when nothing more can come of it.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {requester, quota, for, reason}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 63 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 63) || (oldSelf.hasValue() && true)
      served: true
      storage: true
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: .spec.requester
          name: Requester
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].status
          name: Ready
          type: string
        - jsonPath: .status.conditions[?(@.type=="Ready")].reason
          name: Reason
          type: string
        - jsonPath: .spec.for
          name: For
          type: string
        - jsonPath: .status.approval.expiresAt
          name: Expires
          type: string
        - jsonPath: .metadata.creationTimestamp
          name: Age
          type: date
        - jsonPath: .status.conditions[?(@.type=="Ready")].message
          name: Message
          priority: 1
          type: string
      name: v1beta1
      schema:
        openAPIV3Schema:
          description: A member's wish for more quota, for a role, or to stay awake, for a time. It goes in the team's namespace.
          properties:
            apiVersion:
              description: The group and version of this object.
              type: string
            kind:
              description: The kind of this object.
              type: string
            metadata:
              properties:
                name:
                  maxLength: 63
                  pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                  type: string
              type: object
            spec:
              description: What is asked for. It never changes.
              properties:
                for:
                  description: How long it is to last, from its approval. At most --max-grant.
                  maxLength: 24
                  type: string
                  x-kubernetes-validations:
                    - message: must be a duration such as "90m", "12h" or "7d"
                      rule: self.matches('^[1-9][0-9]{0,4}[smhd]([0-9]{1,4}[smh]){0,3}$')
                quota:
                  additionalProperties:
                    description: The least.
                    maxLength: 32
                    minimum: 0
                    pattern: ^([0-9]+([.][0-9]*)?|[.][0-9]+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?[0-9]{1,2})?$
                    x-kubernetes-int-or-string: true
                    x-kubernetes-validations:
                      - message: must be a whole number, or a quantity such as "500m" or "8Gi"
                        rule: type(self) in [int] || (self >= '.' && self < ':' && !self.endsWith('B') && !self.endsWith('b'))
                  description: Quota keys, each to be raised to at least this.
                  maxProperties: 64
                  type: object
                  x-kubernetes-validations:
                    - message: each key must be a ResourceQuota key, such as "requests.storage", "limits.memory", "count/jobs.batch" or "requests.nvidia.com/gpu"
                      rule: self.all(k, k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') && !k.matches('^[^/]{254}') && (k.contains('/') || k.matches('^(pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims|requests[.]storage|((requests|limits)[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+)$')))
                    - message: Kubernetes ignores such a key. A device is limited as "requests.nvidia.com/gpu", and a storage class as "fast.storageclass.storage.k8s.io/requests.storage"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.contains('/') || k.matches('^(count/|requests[.][^/]+/|openshift[.]io/imagestreams$)|[.]deviceclass[.]resource[.]k8s[.]io/devices$|[.]storageclass[.]storage[.]k8s[.]io/(requests[.]storage|persistentvolumeclaims)$')))
                    - message: 'Kubernetes ignores such a count. Write the plural in lower case, with its group and no version: "count/deployments.apps"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.startsWith('count/') || (k.matches('^count/(pods|services|secrets|configmaps|persistentvolumeclaims|replicationcontrollers|resourcequotas|serviceaccounts|limitranges|endpoints|podtemplates|(deployments|replicasets|statefulsets|daemonsets|controllerrevisions)[.]apps|(jobs|cronjobs)[.]batch|poddisruptionbudgets[.]policy|horizontalpodautoscalers[.]autoscaling|[-a-z0-9]+([.][-a-z0-9]+){2,})$') && !k.matches('^count/(events[.]events[.]k8s[.]io$|[^.]+[.]v[0-9]+((alpha|beta)[0-9]+)?[.])'))))
                    - message: a size of huge pages is written as in "hugepages-2Mi"
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !k.matches('^(requests[.])?hugepages-') || k.matches('-[1-9][0-9]*[KMG]i$')))
                    - message: 'CPU is counted in cores, or with "m" in thousandths: write such as "2" or "500m"'
                      optionalOldSelf: true
                      rule: (oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?cpu$')) || (type(self[k]) in [int] || !(self[k].endsWith('M') || self[k].endsWith('G') || self[k].endsWith('T') || self[k].endsWith('P') || self[k].endsWith('E') || self[k].endsWith('i')))))
                    - message: 'a plain number is bytes, and "m" is thousandths of one: write such as "512Mi" or "8Gi"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.matches('^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || (self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) == 0.0 || double(self[k]) >= 100000.0 : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || size(self[k]) > 9)))"
                    - message: 'objects, devices and the bytes of a storage class are counted in whole numbers: write such as "1" or "2"'
                      optionalOldSelf: true
                      rule: "(oldSelf.hasValue() && oldSelf.value() == self) || (self.all(k, !(k.contains('/') || !k.matches('^((requests|limits)[.])?cpu$|^((requests|limits)[.])?(memory|ephemeral-storage)$|(^|/)requests[.]storage$|^(requests[.])?hugepages-')) || (type(self[k]) in [int] || ((self[k] >= '.' && self[k] < ':' && (self[k].endsWith('.') || self[k].endsWith('0') || self[k].endsWith('1') || self[k].endsWith('2') || self[k].endsWith('3') || self[k].endsWith('4') || self[k].endsWith('5') || self[k].endsWith('6') || self[k].endsWith('7') || self[k].endsWith('8') || self[k].endsWith('9'))) ? double(self[k]) > 1e15 || double(self[k]) == double(int(double(self[k]))) : !(self[k].endsWith('m') || self[k].endsWith('u') || self[k].endsWith('n')) || self[k].endsWith('000m')))))"
                reason:
                  description: Why, for whoever answers.
                  maxLength: 256
                  minLength: 1
                  type: string
                requester:
                  description: Who asks. A policy refuses any name but the caller's.
                  maxLength: 253
                  minLength: 1
                  type: string
                role:
                  description: A role for the requester.
                  enum:
                    - admin
                    - edit
                    - view
                  maxLength: 253
                  type: string
                wake:
                  description: Wakes a team that sleeps, at once and with no approval, for at most 24h. It takes an editor.
                  type: boolean
              required:
                - requester
                - for
                - reason
              type: object
              x-kubernetes-validations:
                - message: "give quota, role or both, or else wake: true alone"
                  rule: ((has(self.quota) && size(self.quota) > 0) || has(self.role)) != (has(self.wake) && self.wake)
                - message: a request cannot be changed. Make another
                  rule: self == oldSelf
            status:
              description: What has become of the request.
              properties:
                approval:
                  description: Set once it is approved. No other grant counts after that.
                  properties:
                    by:
                      description: Who approved it.
                      type: string
                    expiresAt:
                      description: When that ends.
                      type: string
                    grant:
                      description: The TeamSpaceGrant's name.
                      type: string
                    grantUID:
                      description: Its UID.
                      type: string
                  required:
                    - by
                    - grant
                    - grantUID
                    - expiresAt
                  type: object
                conditions:
                  description: Ready, with Reconciling while a retry is pending, or Stalled while a person has to act.
                  items:
                    description: One aspect of the state, by the kstatus rules.
                    properties:
                      lastTransitionTime:
                        description: When the status last changed.
                        format: date-time
                        type: string
                      message:
                        description: The cause and the next step, for people.
                        type: string
                      observedGeneration:
                        description: The generation that this was judged against.
                        type: integer
                      reason:
                        description: The cause as one word, for scripts.
                        type: string
                      status:
                        description: Whether it holds.
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                        type: string
                      type:
                        description: Ready is always there. The others are there only while they are true.
                        type: string
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - observedGeneration
                      - lastTransitionTime
                    type: object
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                denial:
                  description: Written by "teamspace deny".
                  properties:
                    by:
                      description: Who denied it.
                      maxLength: 253
                      minLength: 1
                      type: string
                    reason:
                      description: Why.
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                    - by
                    - reason
                  type: object
                finishedAt:
                  description: Since when nothing more can come of it.
                  type: string
                observedGeneration:
                  description: The generation that was applied, or found impossible to apply. It stays behind while a retry is pending.
                  type: integer
              type: object
          type: object
          x-kubernetes-validations:
            - message: 'spec is required: write at least "spec: {requester, quota, for, reason}"'
              optionalOldSelf: true
              rule: (has(self.spec)) || (oldSelf.hasValue() && !oldSelf.value().?spec.hasValue())
            - fieldPath: .metadata.name
              message: the name must be at most 63 lower-case letters, digits and "-", starting and ending with a letter or a digit
              optionalOldSelf: true
              rule: (self.metadata.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$') && size(self.metadata.name) <= 63) || (oldSelf.hasValue() && true)
      served: true
      storage: false
      subresources:
        status: {}
