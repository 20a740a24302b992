# Run with: promtool test rules monitoring/alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'teamspace_leader{instance="a"}', values: '1+0x10 0+0x60' }
      - { series: 'teamspace_leader{instance="b"}', values: '0+0x70' }
      - { series: 'teamspace_team_ready{team="stuck",reason="ExceedsClass"}', values: '0+0x70' }
      - { series: 'teamspace_team_ready{team="paused",reason="Suspended"}', values: '0+0x70' }
      - { series: 'teamspace_team_quota_hard{team="full",resource="pods"}', values: '10+0x70' }
      - { series: 'teamspace_team_quota_used{team="full",resource="pods"}', values: '10+0x70' }
      - { series: 'teamspace_team_quota_hard{team="full",resource="services.loadbalancers"}', values: '0+0x70' }
      - { series: 'teamspace_team_quota_used{team="full",resource="services.loadbalancers"}', values: '0+0x70' }
      - { series: 'teamspace_requests_pending{namespace="team-a"}', values: '2+0x70' }
      - { series: 'teamspace_requests_pending{namespace="team-b"}', values: '1+0x10' }
    alert_rule_test:
      - eval_time: 35m
        alertname: TeamRequestWaiting
        exp_alerts:
          - exp_labels: { severity: info, namespace: team-a }
            exp_annotations: { summary: 'Requests in team-a wait for an answer. "teamspace requests" lists them.' }
      - { eval_time: 10m, alertname: TeamSpaceNoLeader, exp_alerts: [] }
      - eval_time: 20m
        alertname: TeamSpaceNoLeader
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 'No TeamSpace worker leads, so nothing is provisioned or repaired.' }
      - eval_time: 20m
        alertname: TeamNotReady
        exp_alerts:
          - exp_labels: { severity: warning, team: stuck }
            exp_annotations: { summary: TeamSpace stuck is not Ready. Its status says why. }
      - eval_time: 65m
        alertname: TeamQuotaNearlyUsed
        exp_alerts:
          - exp_labels: { severity: info, team: full, resource: pods }
            exp_annotations: { summary: Team full uses over 90% of its pods. }
  - interval: 1m
    input_series:
      - { series: 'teamspace_ready{instance="a"}', values: '1+0x10 0+0x30' }
      - { series: 'teamspace_watches_refused{instance="a"}', values: '0+0x10 1+0x30' }
      - { series: 'teamspace_reconciles_total{kind="WebApp",result="error"}', values: '0+0x10 1+1x30' }
      - { series: 'teamspace_reconciles_total{kind="TeamSpace",result="ready"}', values: '0+9x41' }
      - { series: 'teamspace_repairs_total{kind="ResourceQuota"}', values: '0+0x10 0+9x30' }
      - { series: 'teamspace_repairs_total{kind="LimitRange"}', values: '0+1x41' }
      - { series: 'teamspace_clock_skew_seconds{instance="a"}', values: '-300+0x41' }
      - { series: 'teamspace_clock_skew_seconds{instance="b"}', values: '20+0x41' }
    alert_rule_test:
      - eval_time: 20m
        alertname: TeamSpaceClockSkew
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: The clock of worker a is more than a minute off the API server's. }
      - { eval_time: 12m, alertname: TeamSpaceWorkerNotReady, exp_alerts: [] }
      - eval_time: 30m
        alertname: TeamSpaceWorkerNotReady
        exp_alerts:
          - exp_labels: { severity: critical, instance: a }
            exp_annotations: { summary: Worker a cannot see the cluster. Its /readyz names the cause. }
      - eval_time: 30m
        alertname: TeamSpaceWatchRefused
        exp_alerts:
          - exp_labels: { severity: warning, instance: a }
            exp_annotations: { summary: 'Worker a may not watch, and makes a pass every 3 seconds instead.' }
      - eval_time: 30m
        alertname: TeamSpaceReconcilesFailing
        exp_alerts:
          - exp_labels: { severity: warning, kind: WebApp }
            exp_annotations: { summary: Reconciles of WebApp keep failing. The objects' status quotes the cause. }
      - eval_time: 30m
        alertname: TeamSpaceRepairsFrequent
        exp_alerts:
          - exp_labels: { severity: warning, kind: ResourceQuota }
            exp_annotations: { summary: Something keeps changing ResourceQuota objects. A FieldFight Event names it. }
  - interval: 1m
    input_series:
      - { series: 'teamspace_team_ready{team="paused",reason="Suspended"}', values: '0+0x1500' }
      - { series: 'teamspace_team_ready{team="stuck",reason="ExceedsClass"}', values: '0+0x1500' }
    alert_rule_test:
      - { eval_time: 23h, alertname: TeamSuspendedLong, exp_alerts: [] }
      - eval_time: 24h30m
        alertname: TeamSuspendedLong
        exp_alerts:
          - exp_labels: { severity: warning, team: paused }
            exp_annotations:
              { summary: 'TeamSpace paused has been suspended for a day, and nothing of it is repaired.' }
  - name: two minutes between leaders neither restart a team's alerts nor double them
    interval: 1m
    input_series:
      - { series: 'teamspace_leader{instance="a"}', values: '1+0x52 stale' }
      - { series: 'teamspace_leader{instance="b"}', values: '0+0x54 1+0x15' }
      - { series: 'teamspace_team_ready{instance="a",team="full",reason="OverBudget"}', values: '0+0x52 stale' }
      - { series: 'teamspace_team_ready{instance="b",team="full",reason="OverBudget"}', values: '_x55 0+0x15' }
      - { series: 'teamspace_team_quota_hard{instance="a",team="full",resource="pods"}', values: '10+0x52 stale' }
      - { series: 'teamspace_team_quota_used{instance="a",team="full",resource="pods"}', values: '10+0x52 stale' }
      - { series: 'teamspace_team_quota_hard{instance="b",team="full",resource="pods"}', values: '_x55 10+0x15' }
      - { series: 'teamspace_team_quota_used{instance="b",team="full",resource="pods"}', values: '_x55 10+0x15' }
    alert_rule_test:
      - { eval_time: 65m, alertname: TeamSpaceNoLeader, exp_alerts: [] }
      - eval_time: 65m
        alertname: TeamNotReady
        exp_alerts:
          - exp_labels: { severity: warning, team: full }
            exp_annotations: { summary: TeamSpace full is not Ready. Its status says why. }
      - eval_time: 65m
        alertname: TeamQuotaNearlyUsed
        exp_alerts:
          - exp_labels: { severity: info, team: full, resource: pods }
            exp_annotations: { summary: Team full uses over 90% of its pods. }
  - name: a suspension outlasts a change of leader, and a team that recovers is not reported
    interval: 1m
    input_series:
      - { series: 'teamspace_team_ready{instance="a",team="paused",reason="Suspended"}', values: '0+0x700 stale' }
      - { series: 'teamspace_team_ready{instance="b",team="paused",reason="Suspended"}', values: '_x703 0+0x750' }
      - { series: 'teamspace_team_ready{instance="a",team="mended",reason="OverBudget"}', values: '0+0x19 stale' }
      - { series: 'teamspace_team_ready{instance="a",team="mended",reason="Applied"}', values: '_x20 1+0x10' }
    alert_rule_test:
      - { eval_time: 20m, alertname: TeamNotReady, exp_alerts: [] }
      - eval_time: 24h5m
        alertname: TeamSuspendedLong
        exp_alerts:
          - exp_labels: { severity: warning, team: paused }
            exp_annotations:
              { summary: 'TeamSpace paused has been suspended for a day, and nothing of it is repaired.' }
  - name: no worker is scraped
    interval: 1m
    input_series:
      - { series: 'teamspace_leader{instance="a"}', values: '1+0x10 stale' }
    alert_rule_test:
      - { eval_time: 12m, alertname: TeamSpaceNoLeader, exp_alerts: [] }
      - eval_time: 20m
        alertname: TeamSpaceNoLeader
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: 'No TeamSpace worker leads, so nothing is provisioned or repaired.' }
  # The worker stops at 10m, two teams are due at 20m, and a worker is back at 40m.
  - interval: 1m
    input_series:
      - { series: 'teamspace_team_ready{team="a",reason="Applied"}', values: '1+0x10 stale _x28 1+0x20' }
      - { series: 'teamspace_team_wake_timestamp_seconds{team="a"}', values: '1200+0x10 stale' }
      - { series: 'teamspace_team_wake_timestamp_seconds{team="b"}', values: '1200+0x10 stale' }
      - { series: 'teamspace_team_wake_timestamp_seconds{team="later"}', values: '9000+0x10 stale' }
      - { series: 'teamspace_team_quota_hard{team="borrows",resource="pods"}', values: '10+0x70' }
      - { series: 'teamspace_team_quota_used{team="borrows",resource="pods"}', values: '10+0x70' }
      - { series: 'teamspace_team_quota_burst{team="borrows",resource="pods"}', values: '40+0x70' }
    alert_rule_test:
      - { eval_time: 24m, alertname: TeamWakeOverdue, exp_alerts: [] }
      - eval_time: 35m
        alertname: TeamWakeOverdue
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: '2 teams should be awake, and are not. "teamspace reconcile" wakes them with no worker.'
      - { eval_time: 45m, alertname: TeamWakeOverdue, exp_alerts: [] }
      - { eval_time: 65m, alertname: TeamQuotaNearlyUsed, exp_alerts: [] }
