# These watch the service. Alerts on what customers say are on the alerts topic.
groups:
  - name: reviewstream
    rules:
      - alert: ReviewstreamDown
        expr: absent(reviewstream_model_info)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker answers. Reviews wait in Kafka until its retention ends.

      - alert: ReviewstreamStalled
        # A transaction's marker takes an offset, so a lag of a few is no backlog.
        expr: >
          max by (job, agent) (reviewstream_consumer_lag) > 10
          and sum by (job, agent) (increase(reviewstream_commits_total[5m])) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The {{ $labels.agent }} agent has work and commits nothing. Read the workers' logs.

      - alert: ReviewstreamFallingBehind
        expr: >
          sum by (job, agent) (reviewstream_consumer_lag) > 100000
          and deriv((sum by (job, agent) (reviewstream_consumer_lag))[10m:1m]) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.agent }} agent's backlog is growing. Add workers.

      - alert: ReviewstreamRestarting
        expr: sum by (job) (increase(reviewstream_restarts_total[15m])) > 20
        labels: { severity: warning }
        annotations:
          summary: Agents keep going back to their last commit. Check the brokers and the network.

      - alert: ReviewstreamDeadLetters
        expr: >
          sum by (job) (rate(reviewstream_dead_letters_total[10m]))
          / sum by (job) (rate(reviewstream_records_total[10m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of records give no result. Run `reviewstream dead-letters`.

      - alert: ReviewstreamMixedModels
        expr: count by (job) (count by (job, model) (reviewstream_model_info)) > 1
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Workers serve different models. Finish or undo the rollout.

      - alert: ReviewstreamUnknownWords
        expr: >
          sum by (job) (rate(reviewstream_unknown_tokens_total[1h]))
          / sum by (job) (rate(reviewstream_tokens_total[1h])) > 0.25
          and sum by (job) (increase(reviewstream_tokens_total[1h])) > 10000
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over 25% of words are new to the model. Look for a new language or source.

      - alert: ReviewstreamDisagreesWithRatings
        expr: >
          sum by (job) (rate(reviewstream_rating_disagreements_total[1h]))
          / sum by (job) (rate(reviewstream_rated_reviews_total[1h])) > 0.2
          and sum by (job) (increase(reviewstream_rated_reviews_total[1h])) > 200
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: Over 20% of labels contradict their stars. Check --rating-scale, or train.
