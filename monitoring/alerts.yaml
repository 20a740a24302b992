# Prometheus rules for the worker's /metrics. docs/guides/respond-to-an-alert.md says what to do about each.
groups:
  - name: teamspace
    rules:
      - alert: TeamSpaceNoLeader
        expr: sum(teamspace_leader) < 1 or absent(teamspace_leader)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No TeamSpace worker leads, so nothing is provisioned or repaired.
      - alert: TeamSpaceWorkerNotReady
        expr: teamspace_ready == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Worker {{ $labels.instance }} cannot see the cluster. Its /readyz names the cause.
      - alert: TeamSpaceWatchRefused
        expr: teamspace_watches_refused > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Worker {{ $labels.instance }} may not watch, and makes a pass every 3 seconds instead.
      - alert: TeamSpaceClockSkew
        expr: abs(teamspace_clock_skew_seconds) > 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The clock of worker {{ $labels.instance }} is more than a minute off the API server's.
      - alert: TeamSpaceReconcilesFailing
        expr: sum by (kind) (rate(teamspace_reconciles_total{result="error"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Reconciles of {{ $labels.kind }} keep failing. The objects' status quotes the cause.
      - alert: TeamSpaceRepairsFrequent
        expr: sum by (kind) (increase(teamspace_repairs_total[15m])) > 50
        labels: { severity: warning }
        annotations:
          summary: Something keeps changing {{ $labels.kind }} objects. A FieldFight Event names it.
      # Between two leaders nobody reports teams. Without last_over_time, that would end these alerts and restart their wait.
      - alert: TeamNotReady
        expr: >-
          (max by (team) (teamspace_team_ready{reason!="Suspended"})
          or max by (team) (last_over_time(teamspace_team_ready{reason!="Suspended"}[5m]))) == 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: TeamSpace {{ $labels.team }} is not Ready. Its status says why.
      - alert: TeamSuspendedLong
        expr: max by (team) (last_over_time(teamspace_team_ready{reason="Suspended"}[5m])) == 0
        for: 24h
        labels: { severity: warning }
        annotations:
          summary: TeamSpace {{ $labels.team }} has been suspended for a day, and nothing of it is repaired.
      # A waking is overdue mostly because no worker runs. So while none leads, this keeps what the last one reported.
      - record: team:teamspace_team_wake_timestamp_seconds:kept
        expr: >-
          max by (team) (teamspace_team_wake_timestamp_seconds)
          or (team:teamspace_team_wake_timestamp_seconds:kept unless on () teamspace_team_ready)
      - alert: TeamWakeOverdue
        expr: count(time() - team:teamspace_team_wake_timestamp_seconds:kept > 300)
        labels: { severity: critical }
        annotations:
          summary: '{{ $value }} teams should be awake, and are not. "teamspace reconcile" wakes them with no worker.'
      # A team that borrows keeps little room, so it is measured against its burst.
      - alert: TeamQuotaNearlyUsed
        expr: >-
          max by (team, resource) (last_over_time(teamspace_team_quota_used[5m]))
          / (max by (team, resource) (last_over_time(teamspace_team_quota_burst[5m]))
          > max by (team, resource) (last_over_time(teamspace_team_quota_hard[5m]))
          or max by (team, resource) (last_over_time(teamspace_team_quota_hard[5m])) > 0) > 0.9
        for: 1h
        labels: { severity: info }
        annotations:
          summary: Team {{ $labels.team }} uses over 90% of its {{ $labels.resource }}.
      - alert: TeamRequestWaiting
        expr: max by (namespace) (last_over_time(teamspace_requests_pending[5m])) > 0
        for: 30m
        labels: { severity: info }
        annotations:
          summary: Requests in {{ $labels.namespace }} wait for an answer. "teamspace requests" lists them.
