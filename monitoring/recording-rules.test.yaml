# Run with: promtool test rules monitoring/recording-rules.test.yaml
rule_files: [recording-rules.yaml]
evaluation_interval: 1m
tests:
  # promtool loads at most 10,000 samples for a query, and a month has 43,200. So an hour stands for each of its days.
  - name: a month, in which one team lives for ten days and another moves after the twentieth
    interval: 1m
    input_series:
      - series: 'teamspace_team_info{team="steady",label_cost_center="4711"}'
        values: 1+0x1799
      - series: 'teamspace_team_quota_used{team="steady",resource="requests.cpu"}'
        values: 2+0x1799
      - series: 'teamspace_team_quota_used{team="steady",resource="requests.memory"}'
        values: 4294967296+0x1799
      - series: 'teamspace_team_quota_hard{team="steady",resource="requests.cpu"}'
        values: 8+0x1799

      - series: 'teamspace_team_info{team="brief",label_cost_center="4711"}'
        values: _x300 1+0x599 stale
      - series: 'teamspace_team_quota_used{team="brief",resource="requests.cpu"}'
        values: _x300 0.5+0x599 stale

      - series: 'teamspace_team_info{team="moved",label_cost_center="4711"}'
        values: 1+0x1199 stale
      - series: 'teamspace_team_info{team="moved",label_cost_center="0815"}'
        values: _x1200 1+0x599
      - series: 'teamspace_team_quota_used{team="moved",resource="requests.cpu"}'
        values: 4+0x1799

      - series: 'teamspace_team_info{team="unlabelled"}'
        values: 1+0x1799
      - series: 'teamspace_team_quota_used{team="unlabelled",resource="requests.cpu"}'
        values: 1+0x1799
    promql_expr_test:
      - eval_time: 29h59m30s
        expr: sum by (label_cost_center, resource, unit) (sum_over_time(team:teamspace_team_quota_used:labelled[30d])) / 60
        exp_samples:
          # 2 cores for 30 hours, 0.5 for 10, and 4 for 20.
          - { labels: '{label_cost_center="4711",resource="requests.cpu",unit="core"}', value: 145 }
          - { labels: '{label_cost_center="4711",resource="requests.memory",unit="GiB"}', value: 120 }
          - { labels: '{label_cost_center="0815",resource="requests.cpu",unit="core"}', value: 40 }
          - { labels: '{resource="requests.cpu",unit="core"}', value: 30 }
      - eval_time: 29h59m30s
        expr: sum by (label_cost_center, resource, unit) (sum_over_time(team:teamspace_team_quota_hard:labelled[30d])) / 60
        exp_samples:
          - { labels: '{label_cost_center="4711",resource="requests.cpu",unit="core"}', value: 240 }

  - name: a leader's series linger beside its successor's, which has the team under a new cost centre
    interval: 1m
    input_series:
      - series: 'teamspace_team_info{instance="a",pod="a",team="shop",namespace="team-shop",label_cost_center="4711"}'
        values: 1+0x29
      - series: 'teamspace_team_quota_used{instance="a",pod="a",team="shop",namespace="teamspace-system",resource="requests.cpu"}'
        values: 6+0x29
      - series: 'teamspace_team_info{instance="b",pod="b",team="shop",namespace="team-shop",label_cost_center="0815"}'
        values: _x30 1+0x29
      - series: 'teamspace_team_quota_used{instance="b",pod="b",team="shop",namespace="teamspace-system",resource="requests.cpu"}'
        values: _x30 6+0x29
    promql_expr_test:
      - eval_time: 31m
        expr: count(teamspace_team_info)
        exp_samples: [{ labels: '{}', value: 2 }]
      - eval_time: 31m
        expr: team:teamspace_team_info:newest
        exp_samples:
          - labels: 'team:teamspace_team_info:newest{team="shop",namespace="team-shop",label_cost_center="0815"}'
            value: 1
      - eval_time: 59m30s
        expr: sum by (label_cost_center, resource, unit) (sum_over_time(team:teamspace_team_quota_used:labelled[30d])) / 60
        exp_samples:
          - { labels: '{label_cost_center="4711",resource="requests.cpu",unit="core"}', value: 3 }
          - { labels: '{label_cost_center="0815",resource="requests.cpu",unit="core"}', value: 3 }

  - name: two workers report at once, and a quota spells memory in both ways
    interval: 1m
    input_series:
      - { series: 'teamspace_team_info{instance="a",team="shop",class="small"}', values: 1+0x59 }
      - { series: 'teamspace_team_info{instance="b",team="shop",class="small"}', values: 1+0x59 }
      - { series: 'teamspace_team_quota_used{instance="a",team="shop",resource="cpu"}', values: 3+0x59 }
      - { series: 'teamspace_team_quota_used{instance="b",team="shop",resource="cpu"}', values: 3+0x59 }
      - { series: 'teamspace_team_quota_used{instance="a",team="shop",resource="limits.cpu"}', values: 9+0x59 }
      - { series: 'teamspace_team_quota_used{instance="a",team="shop",resource="memory"}', values: 536870912+0x59 }
      - series: 'teamspace_team_quota_used{instance="a",team="shop",resource="requests.memory"}'
        values: 536870912+0x59
      - series: 'teamspace_team_quota_used{instance="a",team="shop",resource="requests.storage"}'
        values: 10737418240+0x59
      - { series: 'teamspace_team_quota_hard{instance="a",team="shop",resource="memory"}', values: 1073741824+0x59 }
      - series: 'teamspace_team_quota_hard{instance="a",team="shop",resource="requests.memory"}'
        values: 2147483648+0x59
      - series: 'teamspace_team_quota_hard{instance="a",team="shop",resource="requests.storage"}'
        values: 21474836480+0x59
    promql_expr_test:
      - eval_time: 59m30s
        expr: sum_over_time(team:teamspace_team_quota_used:labelled[30d]) / 60
        exp_samples:
          - { labels: '{team="shop",class="small",resource="requests.cpu",unit="core"}', value: 3 }
          - { labels: '{team="shop",class="small",resource="requests.memory",unit="GiB"}', value: 0.5 }
          - { labels: '{team="shop",class="small",resource="requests.storage",unit="GiB"}', value: 10 }
      - eval_time: 59m30s
        expr: sum_over_time(team:teamspace_team_quota_hard:labelled[30d]) / 60
        exp_samples:
          - { labels: '{team="shop",class="small",resource="requests.memory",unit="GiB"}', value: 1 }
          - { labels: '{team="shop",class="small",resource="requests.storage",unit="GiB"}', value: 20 }

  - name: a recorded series from before a restart of Prometheus lingers
    interval: 1m
    input_series:
      - { series: 'team:teamspace_team_info:newest{team="shop",label_cost_center="4711"}', values: '1' }
      - { series: 'teamspace_team_info{team="shop",label_cost_center="0815"}', values: _ 1+0x9 }
      - { series: 'teamspace_team_quota_used{team="shop",resource="requests.cpu"}', values: _ 6+0x9 }
    promql_expr_test:
      - eval_time: 10m
        expr: sum(sum_over_time(team:teamspace_team_quota_used:labelled[30d])) / 60
        exp_samples: [{ labels: '{}', value: 1 }]
