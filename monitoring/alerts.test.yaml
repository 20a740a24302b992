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
    alert_rule_test:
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
