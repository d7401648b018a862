# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: it fires only when the last worker has gone
    interval: 1m
    input_series:
      - series: 'reviewstream_model_info{model="a"}'
        values: 1x2 stale
      - series: 'reviewstream_model_info{model="b"}'
        values: 1x10 stale
    alert_rule_test:
      - { alertname: ReviewstreamDown, eval_time: 9m }
      - alertname: ReviewstreamDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No worker answers. Reviews wait in Kafka until its retention ends.

  - name: a stall is not a busy worker, nor an idle one
    interval: 1m
    input_series:
      - series: 'reviewstream_consumer_lag{job="bad",agent="analyze"}'
        values: 500x20
      - series: 'reviewstream_commits_total{job="bad",agent="analyze"}'
        values: 0+60x5 300x15
      - series: 'reviewstream_consumer_lag{job="good",agent="analyze"}'
        values: 500x20
      - series: 'reviewstream_commits_total{job="good",agent="analyze"}'
        values: 0+60x20
      - series: 'reviewstream_consumer_lag{job="idle",agent="analyze"}'
        values: 1x20
      - series: 'reviewstream_commits_total{job="idle",agent="analyze"}'
        values: 7x20
    alert_rule_test:
      - { alertname: ReviewstreamStalled, eval_time: 8m }
      - alertname: ReviewstreamStalled
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: bad, agent: analyze, severity: critical }
            exp_annotations:
              summary: The analyze agent has work and commits nothing. Read the workers' logs.

  - name: a growing backlog is not a shrinking one
    interval: 1m
    input_series:
      - series: 'reviewstream_consumer_lag{job="bad",agent="analyze"}'
        values: 0+20000x30
      - series: 'reviewstream_consumer_lag{job="good",agent="analyze"}'
        values: 900000-20000x30
    alert_rule_test:
      - { alertname: ReviewstreamFallingBehind, eval_time: 10m }
      - alertname: ReviewstreamFallingBehind
        eval_time: 20m
        exp_alerts:
          - exp_labels: { job: bad, agent: analyze, severity: warning }
            exp_annotations:
              summary: The analyze agent's backlog is growing. Add workers.

  - name: many restarts are not one rebalance
    interval: 1m
    input_series:
      - series: 'reviewstream_restarts_total{job="bad"}'
        values: 0+3x20
      - series: 'reviewstream_restarts_total{job="good"}'
        values: 0 4x19
    alert_rule_test:
      - { alertname: ReviewstreamRestarting, eval_time: 3m }
      - alertname: ReviewstreamRestarting
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: bad, severity: warning }
            exp_annotations:
              summary: Agents keep going back to their last commit. Check the brokers and the network.

  - name: 5% of dead letters is not 0.1%
    interval: 1m
    input_series:
      - series: 'reviewstream_records_total{job="bad"}'
        values: 0+1000x20
      - series: 'reviewstream_dead_letters_total{job="bad"}'
        values: 0+50x20
      - series: 'reviewstream_records_total{job="good"}'
        values: 0+1000x20
      - series: 'reviewstream_dead_letters_total{job="good"}'
        values: 0+1x20
    alert_rule_test:
      - { alertname: ReviewstreamDeadLetters, eval_time: 3m }
      - alertname: ReviewstreamDeadLetters
        eval_time: 15m
        exp_alerts:
          - exp_labels: { job: bad, severity: warning }
            exp_annotations:
              summary: Over 1% of records give no result. Run `reviewstream dead-letters`.

  - name: two models for long are not a rollout
    interval: 1m
    input_series:
      - series: 'reviewstream_model_info{job="bad",model="a"}'
        values: 1x40
      - series: 'reviewstream_model_info{job="bad",model="b"}'
        values: 1x40
      - series: 'reviewstream_model_info{job="good",model="a"}'
        values: 1x10 stale
      - series: 'reviewstream_model_info{job="good",model="b"}'
        values: 1x40
    alert_rule_test:
      - { alertname: ReviewstreamMixedModels, eval_time: 20m }
      - alertname: ReviewstreamMixedModels
        eval_time: 35m
        exp_alerts:
          - exp_labels: { job: bad, severity: warning }
            exp_annotations:
              summary: Workers serve different models. Finish or undo the rollout.

  - name: drift in words needs a share and a sample
    interval: 1m
    input_series:
      - series: 'reviewstream_tokens_total{job="bad"}'
        values: 0+5000x60
      - series: 'reviewstream_unknown_tokens_total{job="bad"}'
        values: 0+2000x60
      - series: 'reviewstream_tokens_total{job="good"}'
        values: 0+5000x60
      - series: 'reviewstream_unknown_tokens_total{job="good"}'
        values: 0+300x60
      - series: 'reviewstream_tokens_total{job="quiet"}'
        values: 0+10x60
      - series: 'reviewstream_unknown_tokens_total{job="quiet"}'
        values: 0+5x60
    alert_rule_test:
      - { alertname: ReviewstreamUnknownWords, eval_time: 20m }
      - alertname: ReviewstreamUnknownWords
        eval_time: 50m
        exp_alerts:
          - exp_labels: { job: bad, severity: warning }
            exp_annotations:
              summary: Over 25% of words are new to the model. Look for a new language or source.

  - name: drift from ratings needs a share and a sample
    interval: 1m
    input_series:
      - series: 'reviewstream_rated_reviews_total{job="bad"}'
        values: 0+100x60
      - series: 'reviewstream_rating_disagreements_total{job="bad"}'
        values: 0+30x60
      - series: 'reviewstream_rated_reviews_total{job="good"}'
        values: 0+100x60
      - series: 'reviewstream_rating_disagreements_total{job="good"}'
        values: 0+5x60
      - series: 'reviewstream_rated_reviews_total{job="quiet"}'
        values: 0+2x60
      - series: 'reviewstream_rating_disagreements_total{job="quiet"}'
        values: 0+1x60
    alert_rule_test:
      - { alertname: ReviewstreamDisagreesWithRatings, eval_time: 20m }
      - alertname: ReviewstreamDisagreesWithRatings
        eval_time: 50m
        exp_alerts:
          - exp_labels: { job: bad, severity: warning }
            exp_annotations:
              summary: Over 20% of labels contradict their stars. Check --rating-scale, or train.
