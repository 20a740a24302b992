# Prometheus rules for charging teams. docs/guides/charge-back.md has the query that reads them.
groups:
  - name: teamspace-charge-back
    # The query counts each sample as one minute, so this must not change alone.
    interval: 1m
    rules:
      # One series for each team. Around a change of leader two workers may report it, and the later scrape holds.
      - record: team:teamspace_team_info:newest
        expr: >-
          group without (instance, job, pod, container, endpoint, service)
          (topk by (team) (1, timestamp(teamspace_team_info)))

      # Use, with the labels that the team had at the time. A join keeps unnamed labels only from its "many" side, so
      # each resource needs a rule. topk: a series from before a restart of Prometheus lingers for 5 minutes.
      - record: team:teamspace_team_quota_used:labelled
        labels: { resource: requests.cpu, unit: core }
        expr: >-
          topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left ()
          max by (team) (teamspace_team_quota_used{resource=~"cpu|requests.cpu"})
      - record: team:teamspace_team_quota_used:labelled
        labels: { resource: requests.memory, unit: GiB }
        expr: >-
          topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left ()
          max by (team) (teamspace_team_quota_used{resource=~"memory|requests.memory"}) / 2^30
      - record: team:teamspace_team_quota_used:labelled
        labels: { resource: requests.storage, unit: GiB }
        expr: >-
          topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left ()
          max by (team) (teamspace_team_quota_used{resource="requests.storage"}) / 2^30

      # The same for the quota. Where it has both spellings of a key, the lower holds.
      - record: team:teamspace_team_quota_hard:labelled
        labels: { resource: requests.cpu, unit: core }
        expr: >-
          topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left ()
          min by (team) (teamspace_team_quota_hard{resource=~"cpu|requests.cpu"})
      - record: team:teamspace_team_quota_hard:labelled
        labels: { resource: requests.memory, unit: GiB }
        expr: >-
          topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left ()
          min by (team) (teamspace_team_quota_hard{resource=~"memory|requests.memory"}) / 2^30
      - record: team:teamspace_team_quota_hard:labelled
        labels: { resource: requests.storage, unit: GiB }
        expr: >-
          topk by (team) (1, team:teamspace_team_info:newest) * on (team) group_left ()
          min by (team) (teamspace_team_quota_hard{resource="requests.storage"}) / 2^30
