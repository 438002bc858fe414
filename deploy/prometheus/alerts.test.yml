# Run with: promtool test rules alerts.test.yml
# In each case the alert is inactive at minute 29, and fires after the fault that starts at minute 30.
rule_files: [alerts.yml]
tests:
  - name: one ready replica is enough
    interval: 1m
    input_series:
      - { series: 'aviso_ready{condition="ingest"}', values: 1x30 stale }
      - { series: 'aviso_ready{condition="dispatcher",instance="a"}', values: 0x60 }
      - { series: 'aviso_ready{condition="dispatcher",instance="b"}', values: 1x30 0x30 }
      - { series: 'aviso_ready{condition="retry-scheduler"}', values: 1x60 }
      - { series: 'aviso_ready{condition="health-monitor"}', values: 1x60 }
      - { series: 'aviso_ready{condition="admin-api"}', values: 1x60 }
    alert_rule_test:
      - { alertname: AvisoServiceDown, eval_time: 29m }
      - alertname: AvisoServiceDown
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, service: ingest }
            exp_annotations:
              summary: No replica of ingest is ready.
          - exp_labels: { severity: critical, service: dispatcher }
            exp_annotations:
              summary: No replica of dispatcher is ready.

  - name: a process is down, and another has lost its consumer
    interval: 1m
    input_series:
      - { series: 'up{job="aviso",instance="a"}', values: 1x30 0x30 }
      - { series: 'up{job="other",instance="c"}', values: 0x60 }
      - { series: 'aviso_ready{job="aviso",instance="b",condition="database"}', values: 1x60 }
      - { series: 'aviso_ready{job="aviso",instance="b",condition="ingest"}', values: 1x30 0x30 }
    alert_rule_test:
      - { alertname: AvisoReplicaUnhealthy, eval_time: 29m }
      - alertname: AvisoReplicaUnhealthy
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, job: aviso, instance: a }
            exp_annotations:
              summary: The process at a is down or not ready.
          - exp_labels: { severity: warning, job: aviso, instance: b }
            exp_annotations:
              summary: The process at b is down or not ready.

  - name: the last process loses the database
    interval: 1m
    input_series:
      - { series: 'aviso_ready{condition="database",instance="a"}', values: 0x60 }
      - { series: 'aviso_ready{condition="database",instance="b"}', values: 1x30 0x30 }
    alert_rule_test:
      - { alertname: AvisoDatabaseUnreachable, eval_time: 29m }
      - alertname: AvisoDatabaseUnreachable
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No process can write to PostgreSQL, which is unreachable, read-only or full.

  - name: an old delivery is no stall until attempts end
    interval: 1m
    input_series:
      - { series: 'aviso_oldest_due_delivery_age_seconds', values: 100+60x60 }
      - { series: 'aviso_events_total{outcome="accepted"}', values: 0+100x60 }
      - { series: 'aviso_attempts_total{outcome="delivered"}', values: 0+100x30 stale }
    alert_rule_test:
      - { alertname: AvisoDeliveriesStalled, eval_time: 29m }
      - alertname: AvisoDeliveriesStalled
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Events are accepted and deliveries are due, but nothing is being sent.

  - name: a slow tail of first attempt delay is not a slow median
    interval: 1m
    input_series:
      - { series: 'aviso_first_attempt_delay_seconds_bucket{le="5"}', values: 0+90x30 2710+10x30 }
      - { series: 'aviso_first_attempt_delay_seconds_bucket{le="60"}', values: 0+100x60 }
      - { series: 'aviso_first_attempt_delay_seconds_bucket{le="+Inf"}', values: 0+100x60 }
    alert_rule_test:
      - { alertname: AvisoDeliveriesSlow, eval_time: 29m }
      - alertname: AvisoDeliveriesSlow
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Most first attempts start more than 5 s after their event.

  - name: a slow tail of retry lateness is not a slow median
    interval: 1m
    input_series:
      - { series: 'aviso_retry_lateness_seconds_bucket{le="5"}', values: 0+90x30 2710+10x30 }
      - { series: 'aviso_retry_lateness_seconds_bucket{le="60"}', values: 0+100x60 }
      - { series: 'aviso_retry_lateness_seconds_bucket{le="+Inf"}', values: 0+100x60 }
    alert_rule_test:
      - { alertname: AvisoRetriesLate, eval_time: 29m }
      - alertname: AvisoRetriesLate
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Most retries start more than 5 s after they are due.

  - name: two replicas' ages are not added
    interval: 1m
    input_series:
      - { series: 'aviso_oldest_due_delivery_age_seconds{instance="a"}', values: 2000x30 4000x30 }
      - { series: 'aviso_oldest_due_delivery_age_seconds{instance="b"}', values: 2000x30 4000x30 }
    alert_rule_test:
      - { alertname: AvisoOldestDeliveryOverdue, eval_time: 29m }
      - alertname: AvisoOldestDeliveryOverdue
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: An active endpoint has a delivery that has been due for over an hour.

  - name: four failing endpoints, seen by two replicas, are not many
    interval: 1m
    input_series:
      - { series: 'aviso_attempts_total{outcome="retry"}', values: 0+90x60 }
      - { series: 'aviso_attempts_total{outcome="delivered"}', values: 0+10x60 }
      - { series: 'aviso_endpoints{contract="standard",status="failing",instance="a"}', values: 4x30 40x30 }
      - { series: 'aviso_endpoints{contract="standard",status="failing",instance="b"}', values: 4x30 40x30 }
    alert_rule_test:
      - { alertname: AvisoMostAttemptsFail, eval_time: 29m }
      - alertname: AvisoMostAttemptsFail
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Most attempts fail, across many endpoints.

  - name: a burst of pauses
    interval: 1m
    input_series:
      - { series: 'aviso_automatic_pauses_total{reason="failures"}', values: 0x20 2x10 30x30 }
    alert_rule_test:
      - { alertname: AvisoManyEndpointsPaused, eval_time: 29m }
      - alertname: AvisoManyEndpointsPaused
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: More than 10 endpoints were paused automatically in 15 minutes.

  - name: replicas' lags are added, and waiting retries are not lag
    interval: 1m
    input_series:
      - {
          series: 'aviso_consumer_lag_records{service="ingest",topic="events",instance="a"}',
          values: 100x30 6000x30,
        }
      - {
          series: 'aviso_consumer_lag_records{service="ingest",topic="events",instance="b"}',
          values: 100x30 6000x30,
        }
      - {
          series: 'aviso_consumer_lag_records{service="retry-scheduler",topic="aviso.delay.1h"}',
          values: 50000x60,
        }
    alert_rule_test:
      - { alertname: AvisoIngestLagging, eval_time: 29m }
      - alertname: AvisoIngestLagging
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, topic: events }
            exp_annotations:
              summary: Over 10,000 records of events are waiting to be read.

  - name: the first rejected record fires
    interval: 1m
    input_series:
      - { series: 'aviso_rejected_records_total{contract="bdcai",code="unknown_type"}', values: 0x30 1x30 }
    alert_rule_test:
      - { alertname: AvisoRecordsRejected, eval_time: 29m }
      - alertname: AvisoRecordsRejected
        eval_time: 32m
        exp_alerts:
          - exp_labels: { severity: warning, contract: bdcai, code: unknown_type }
            exp_annotations:
              summary: Records for bdcai were rejected with unknown_type.

  - name: client errors are not server errors
    interval: 1m
    input_series:
      - { series: 'aviso_api_request_duration_seconds_count{status="422"}', values: 0+100x60 }
      - { series: 'aviso_api_request_duration_seconds_count{status="503"}', values: 0x30 20+20x30 }
    alert_rule_test:
      - { alertname: AvisoApiErrors, eval_time: 29m }
      - alertname: AvisoApiErrors
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Over 5% of API requests end in a server error.

  - name: a day stays overdue
    interval: 1m
    input_series:
      - { series: 'aviso_log_days_overdue', values: 1x10 0x20 1x400 }
    alert_rule_test:
      - { alertname: AvisoRetentionBehind, eval_time: 29m }
      - alertname: AvisoRetentionBehind
        eval_time: 7h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Expired days of the delivery log are not being dropped.

  - name: a rotation does not end
    interval: 1m
    input_series:
      - { series: 'aviso_secrets_to_reseal', values: 500x10 0x20 3x90 }
    alert_rule_test:
      - { alertname: AvisoKeyRotationStuck, eval_time: 29m }
      - alertname: AvisoKeyRotationStuck
        eval_time: 100m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Some secrets are still encrypted with an older key.

  - name: one process loses Kafka
    interval: 1m
    input_series:
      - { series: 'aviso_kafka_connected{instance="a"}', values: 1x60 }
      - { series: 'aviso_kafka_connected{instance="b"}', values: 1x30 0x30 }
    alert_rule_test:
      - { alertname: AvisoKafkaDisconnected, eval_time: 29m }
      - alertname: AvisoKafkaDisconnected
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No Kafka broker responds to 1 of the processes.

  - name: one topic becomes unauthorized
    interval: 1m
    input_series:
      - { series: 'aviso_ingest_topic_unavailable{topic="events",reason="missing"}', values: 0x60 }
      - { series: 'aviso_ingest_topic_unavailable{topic="events",reason="unauthorized"}', values: 0x30 1x30 }
    alert_rule_test:
      - { alertname: AvisoTopicUnavailable, eval_time: 29m }
      - alertname: AvisoTopicUnavailable
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, topic: events, reason: unauthorized }
            exp_annotations:
              summary: Ingest cannot read events, which is unauthorized.

  - name: a leader election is not an outage
    interval: 1m
    input_series:
      - { series: 'aviso_kafka_topic_offline_partitions{topic="events"}', values: 0x27 2 0 0 2x30 }
    alert_rule_test:
      - { alertname: AvisoTopicPartitionsOffline, eval_time: 29m }
      - alertname: AvisoTopicPartitionsOffline
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, topic: events }
            exp_annotations:
              summary: Partitions of events have no leader.

  - name: one replica is expected until the cluster has more brokers
    interval: 1m
    input_series:
      - { series: 'aviso_kafka_brokers', values: 1x30 3x30 }
      - { series: 'aviso_kafka_topic_replication_factor{topic="aviso.notices"}', values: 1x60 }
      - { series: 'aviso_kafka_topic_replication_factor{topic="events"}', values: 3x60 }
    alert_rule_test:
      - { alertname: AvisoTopicUnderReplicated, eval_time: 29m }
      - alertname: AvisoTopicUnderReplicated
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, topic: aviso.notices }
            exp_annotations:
              summary: aviso.notices has one replica, although the cluster has several brokers.

  - name: a new process reports expired records in its first sample
    interval: 1m
    input_series:
      - { series: 'aviso_expired_records_total{topic="events",instance="old"}', values: 0x20 stale }
      - { series: 'aviso_expired_records_total{topic="events",instance="new"}', values: _x31 500x30 }
    alert_rule_test:
      - { alertname: AvisoRecordsExpired, eval_time: 29m }
      - alertname: AvisoRecordsExpired
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical, topic: events }
            exp_annotations:
              summary: Kafka deleted records of events before ingest read them.

  - name: a few unknown tenants are expected
    interval: 1m
    input_series:
      - { series: 'aviso_events_total{contract="bdcai",outcome="accepted"}', values: 0+100x60 }
      - { series: 'aviso_events_total{contract="bdcai",outcome="unknown_tenant"}', values: 0+1x30 130+100x30 }
    alert_rule_test:
      - { alertname: AvisoUnknownTenants, eval_time: 29m }
      - alertname: AvisoUnknownTenants
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, contract: bdcai }
            exp_annotations:
              summary: Over 10% of the events for bdcai name an unknown tenant.

  - name: a few filter errors are expected
    interval: 1m
    input_series:
      - { series: 'aviso_filter_errors_total{contract="standard"}', values: 0+1x30 80+50x30 }
      - { series: 'aviso_events_total{contract="standard",outcome="accepted"}', values: 0+100x60 }
    alert_rule_test:
      - { alertname: AvisoFilterErrors, eval_time: 29m }
      - alertname: AvisoFilterErrors
        eval_time: 55m
        exp_alerts:
          - exp_labels: { severity: warning, contract: standard }
            exp_annotations:
              summary: Endpoint filters under standard keep failing.

  - name: dispatchers' shards are added
    interval: 1m
    input_series:
      - { series: 'aviso_owned_shards{instance="a"}', values: 8x60 }
      - { series: 'aviso_owned_shards{instance="b"}', values: 8x30 0x30 }
    alert_rule_test:
      - { alertname: AvisoShardsUnowned, eval_time: 29m }
      - alertname: AvisoShardsUnowned
        eval_time: 35m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Some shards have no dispatcher, so their endpoints receive nothing.

  - name: a dispatcher lacks a contract
    interval: 1m
    input_series:
      - { series: 'aviso_unsendable_endpoints{reason="contract_not_loaded"}', values: 0x30 3x30 }
    alert_rule_test:
      - { alertname: AvisoEndpointsUnsendable, eval_time: 29m }
      - alertname: AvisoEndpointsUnsendable
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, reason: contract_not_loaded }
            exp_annotations:
              summary: Dispatchers cannot send to some endpoints because of contract_not_loaded.

  - name: a rollout is not an unloaded contract
    interval: 1m
    input_series:
      - { series: 'aviso_unloaded_contract_deliveries{contract="acme"}', values: 0x24 9x5 9x30 }
    alert_rule_test:
      - { alertname: AvisoUnloadedContractBacklog, eval_time: 29m }
      - alertname: AvisoUnloadedContractBacklog
        eval_time: 50m
        exp_alerts:
          - exp_labels: { severity: warning, contract: acme }
            exp_annotations:
              summary: acme is not loaded, and its queued deliveries will be discarded.

  - name: each job is compared with its own interval
    interval: 1m
    input_series:
      - { series: 'aviso_job_interval_seconds{job_name="purge"}', values: 10x60 }
      - { series: 'aviso_job_last_success_timestamp_seconds{job_name="purge"}', values: 0+60x30 1800x30 }
      - { series: 'aviso_job_interval_seconds{job_name="log-retention"}', values: 300x60 }
      - {
          series: 'aviso_job_last_success_timestamp_seconds{job_name="log-retention"}',
          values: 0+60x30 1800x30,
        }
    alert_rule_test:
      - { alertname: AvisoJobStale, eval_time: 29m }
      - alertname: AvisoJobStale
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, job_name: purge }
            exp_annotations:
              summary: The background job purge has not succeeded for over 10 minutes.

  - name: a purge passes six hours
    interval: 1m
    input_series:
      - { series: 'aviso_oldest_purge_age_seconds{kind="tenant"}', values: 19800+60x60 }
      - { series: 'aviso_oldest_purge_age_seconds{kind="endpoint"}', values: 60x60 }
    alert_rule_test:
      - { alertname: AvisoPurgeStuck, eval_time: 29m }
      - alertname: AvisoPurgeStuck
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, kind: tenant }
            exp_annotations:
              summary: The oldest tenant purge has been pending for over 6 hours.
