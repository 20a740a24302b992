{{- $options := include "teamspace.options" . | fromJson }}
{{- if .Values.podMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: teamspace
  namespace: {{ toJson $options.namespace }}
  labels: {{ toJson (merge (fromJson `{"app.kubernetes.io/part-of":"teamspace"}`) (default dict .Values.podMonitor.labels)) }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: teamspace
  podMetricsEndpoints:
    - port: http
      honorLabels: true
{{- end }}
{{- if .Values.prometheusRule.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: teamspace
  namespace: {{ toJson $options.namespace }}
  labels: {{ toJson (merge (fromJson `{"app.kubernetes.io/part-of":"teamspace"}`) (default dict .Values.prometheusRule.labels)) }}
spec:
  groups:
    - name: teamspace-charge-back
      interval: 1m
      rules:
        - record: team:teamspace_team_info:newest
          expr: group without (instance, job, pod, container, endpoint, service) (topk by (team) (1, timestamp(teamspace_team_info)))
        - record: team:teamspace_team_quota_used:labelled
          labels:
            resource: requests.cpu
            unit: core
          expr: topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left () max by (team) (teamspace_team_quota_used{resource=~"cpu|requests.cpu"})
        - record: team:teamspace_team_quota_used:labelled
          labels:
            resource: requests.memory
            unit: GiB
          expr: topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left () max by (team) (teamspace_team_quota_used{resource=~"memory|requests.memory"}) / 2^30
        - record: team:teamspace_team_quota_used:labelled
          labels:
            resource: requests.storage
            unit: GiB
          expr: topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left () max by (team) (teamspace_team_quota_used{resource="requests.storage"}) / 2^30
        - record: team:teamspace_team_quota_hard:labelled
          labels:
            resource: requests.cpu
            unit: core
          expr: topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left () min by (team) (teamspace_team_quota_hard{resource=~"cpu|requests.cpu"})
        - record: team:teamspace_team_quota_hard:labelled
          labels:
            resource: requests.memory
            unit: GiB
          expr: topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left () min by (team) (teamspace_team_quota_hard{resource=~"memory|requests.memory"}) / 2^30
        - record: team:teamspace_team_quota_hard:labelled
          labels:
            resource: requests.storage
            unit: GiB
          expr: topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left () min by (team) (teamspace_team_quota_hard{resource="requests.storage"}) / 2^30
    - name: teamspace
      rules:
        - alert: TeamSpaceNoLeader
          expr: sum(teamspace_leader) < 1 or absent(teamspace_leader)
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: No TeamSpace worker leads, so nothing is provisioned or repaired.
        - alert: TeamSpaceWorkerNotReady
          expr: teamspace_ready == 0
          for: 5m
          labels:
            severity: critical
          annotations:
            summary: Worker {{ "{{" }} $labels.instance }} cannot see the cluster. Its /readyz names the cause.
        - alert: TeamSpaceWatchRefused
          expr: teamspace_watches_refused > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Worker {{ "{{" }} $labels.instance }} may not watch, and makes a pass every 3 seconds instead.
        - alert: TeamSpaceClockSkew
          expr: abs(teamspace_clock_skew_seconds) > 60
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: The clock of worker {{ "{{" }} $labels.instance }} is more than a minute off the API server's.
        - alert: TeamSpaceReconcilesFailing
          expr: sum by (kind) (rate(teamspace_reconciles_total{result="error"}[5m])) > 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: Reconciles of {{ "{{" }} $labels.kind }} keep failing. The objects' status quotes the cause.
        - alert: TeamSpaceRepairsFrequent
          expr: sum by (kind) (increase(teamspace_repairs_total[15m])) > 50
          labels:
            severity: warning
          annotations:
            summary: Something keeps changing {{ "{{" }} $labels.kind }} objects. A FieldFight Event names it.
        - alert: TeamNotReady
          expr: (max by (team) (teamspace_team_ready{reason!="Suspended"}) or max by (team) (last_over_time(teamspace_team_ready{reason!="Suspended"}[5m]))) == 0
          for: 15m
          labels:
            severity: warning
          annotations:
            summary: TeamSpace {{ "{{" }} $labels.team }} is not Ready. Its status says why.
        - alert: TeamSuspendedLong
          expr: max by (team) (last_over_time(teamspace_team_ready{reason="Suspended"}[5m])) == 0
          for: 24h
          labels:
            severity: warning
          annotations:
            summary: TeamSpace {{ "{{" }} $labels.team }} has been suspended for a day, and nothing of it is repaired.
        - record: team:teamspace_team_wake_timestamp_seconds:kept
          expr: max by (team) (teamspace_team_wake_timestamp_seconds) or (team:teamspace_team_wake_timestamp_seconds:kept unless on () teamspace_team_ready)
        - alert: TeamWakeOverdue
          expr: count(time() - team:teamspace_team_wake_timestamp_seconds:kept > 300)
          labels:
            severity: critical
          annotations:
            summary: '{{ "{{" }} $value }} teams should be awake, and are not. "teamspace reconcile" wakes them with no worker.'
        - alert: TeamQuotaNearlyUsed
          expr: max by (team, resource) (last_over_time(teamspace_team_quota_used[5m])) / (max by (team, resource) (last_over_time(teamspace_team_quota_burst[5m])) > max by (team, resource) (last_over_time(teamspace_team_quota_hard[5m])) or max by (team, resource) (last_over_time(teamspace_team_quota_hard[5m])) > 0) > 0.9
          for: 1h
          labels:
            severity: info
          annotations:
            summary: Team {{ "{{" }} $labels.team }} uses over 90% of its {{ "{{" }} $labels.resource }}.
        - alert: TeamRequestWaiting
          expr: max by (namespace) (last_over_time(teamspace_requests_pending[5m])) > 0
          for: 30m
          labels:
            severity: info
          annotations:
            summary: Requests in {{ "{{" }} $labels.namespace }} wait for an answer. "teamspace requests" lists them.
{{- end }}
