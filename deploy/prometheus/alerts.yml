# docs/runbook.md has an entry for each alert. Gauges that every replica reports in full take max, not sum.
groups:
  - name: aviso
    rules:
      - alert: AvisoServiceDown
        expr: |
          label_replace(absent(aviso_ready{condition="ingest"} == 1), "service", "ingest", "", "")
          or label_replace(absent(aviso_ready{condition="dispatcher"} == 1), "service", "dispatcher", "", "")
          or label_replace(absent(aviso_ready{condition="retry-scheduler"} == 1), "service", "retry-scheduler", "", "")
          or label_replace(absent(aviso_ready{condition="health-monitor"} == 1), "service", "health-monitor", "", "")
          or label_replace(absent(aviso_ready{condition="admin-api"} == 1), "service", "admin-api", "", "")
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.service }} is ready.

      - alert: AvisoReplicaUnhealthy
        expr: up{job="aviso"} == 0 or min without (condition) (aviso_ready) == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The process at {{ $labels.instance }} is down or not ready.

      - alert: AvisoDatabaseUnreachable
        expr: max(aviso_ready{condition="database"}) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No process can write to PostgreSQL, which is unreachable, read-only or full.

      - alert: AvisoDeliveriesStalled
        expr: |
          max(aviso_oldest_due_delivery_age_seconds) > 60
          and sum(rate(aviso_events_total{outcome="accepted"}[5m])) > 0
          unless sum(rate(aviso_attempts_total[5m])) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Events are accepted and deliveries are due, but nothing is being sent.

      # The median, since one slow endpoint dominates the tail.
      - alert: AvisoDeliveriesSlow
        expr: |
          histogram_quantile(0.5, sum by (le) (rate(aviso_first_attempt_delay_seconds_bucket[5m]))) > 5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Most first attempts start more than 5 s after their event.

      - alert: AvisoRetriesLate
        expr: |
          histogram_quantile(0.5, sum by (le) (rate(aviso_retry_lateness_seconds_bucket[5m]))) > 5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Most retries start more than 5 s after they are due.

      - alert: AvisoOldestDeliveryOverdue
        expr: max(aviso_oldest_due_delivery_age_seconds) > 3600
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: An active endpoint has a delivery that has been due for over an hour.

      # A few endpoints that fail are their owners' concern.
      - alert: AvisoMostAttemptsFail
        expr: |
          sum(rate(aviso_attempts_total{outcome!="delivered"}[5m])) / sum(rate(aviso_attempts_total[5m])) > 0.5
          and sum(max by (contract) (aviso_endpoints{status="failing"})) >= 5
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: Most attempts fail, across many endpoints.

      - alert: AvisoManyEndpointsPaused
        expr: sum(increase(aviso_automatic_pauses_total[15m])) > 10
        labels: { severity: warning }
        annotations:
          summary: More than 10 endpoints were paused automatically in 15 minutes.

      # Only ingest: records on the delay topics are meant to wait.
      - alert: AvisoIngestLagging
        expr: sum by (topic) (aviso_consumer_lag_records{service="ingest"}) > 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 10,000 records of {{ $labels.topic }} are waiting to be read.

      - alert: AvisoRecordsRejected
        expr: sum by (contract, code) (increase(aviso_rejected_records_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Records for {{ $labels.contract }} were rejected with {{ $labels.code }}.

      - alert: AvisoApiErrors
        expr: |
          sum(rate(aviso_api_request_duration_seconds_count{status=~"5.."}[5m]))
          / sum(rate(aviso_api_request_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 5% of API requests end in a server error.

      - alert: AvisoRetentionBehind
        expr: max(aviso_log_days_overdue) > 0
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: Expired days of the delivery log are not being dropped.

      - alert: AvisoKeyRotationStuck
        expr: max(aviso_secrets_to_reseal) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: Some secrets are still encrypted with an older key.

      - alert: AvisoKafkaDisconnected
        expr: count(aviso_kafka_connected == 0) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No Kafka broker responds to {{ $value }} of the processes.

      - alert: AvisoTopicUnavailable
        expr: max by (topic, reason) (aviso_ingest_topic_unavailable) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Ingest cannot read {{ $labels.topic }}, which is {{ $labels.reason }}.

      - alert: AvisoTopicPartitionsOffline
        expr: max by (topic) (aviso_kafka_topic_offline_partitions) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Partitions of {{ $labels.topic }} have no leader.

      # A cluster of one broker cannot replicate.
      - alert: AvisoTopicUnderReplicated
        expr: |
          min by (topic) (aviso_kafka_topic_replication_factor) < 2
          and on () max(max_over_time(aviso_kafka_brokers[1h])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.topic }} has one replica, although the cluster has several brokers.'

      # The loss is usually counted at startup, before the first scrape, where increase() cannot see it.
      - alert: AvisoRecordsExpired
        expr: |
          sum by (topic) (
            increase(aviso_expired_records_total[1h]) > 0
            or (aviso_expired_records_total > 0 unless aviso_expired_records_total offset 1h)
          )
        labels: { severity: critical }
        annotations:
          summary: Kafka deleted records of {{ $labels.topic }} before ingest read them.

      # A few are expected, such as late events of an erased tenant.
      - alert: AvisoUnknownTenants
        expr: |
          sum by (contract) (rate(aviso_events_total{outcome="unknown_tenant"}[5m]))
          / sum by (contract) (rate(aviso_events_total[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Over 10% of the events for {{ $labels.contract }} name an unknown tenant.

      # A filter also fails on a missing optional field, so a few errors are its owner's concern.
      - alert: AvisoFilterErrors
        expr: |
          sum by (contract) (rate(aviso_filter_errors_total[5m]))
          / sum by (contract) (rate(aviso_events_total[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Endpoint filters under {{ $labels.contract }} keep failing.

      - alert: AvisoShardsUnowned
        expr: sum(aviso_owned_shards) < 16
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Some shards have no dispatcher, so their endpoints receive nothing.

      - alert: AvisoEndpointsUnsendable
        expr: sum by (reason) (aviso_unsendable_endpoints) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Dispatchers cannot send to some endpoints because of {{ $labels.reason }}.

      - alert: AvisoUnloadedContractBacklog
        expr: max by (contract) (aviso_unloaded_contract_deliveries) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.contract }} is not loaded, and its queued deliveries will be discarded.'

      # The timestamp is 0 until the first success, so `for` also covers a process that has just started.
      - alert: AvisoJobStale
        expr: |
          max by (job_name) (
            time() - aviso_job_last_success_timestamp_seconds - 3 * aviso_job_interval_seconds
          ) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The background job {{ $labels.job_name }} has not succeeded for over 10 minutes.

      - alert: AvisoPurgeStuck
        expr: max by (kind) (aviso_oldest_purge_age_seconds) > 6 * 3600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The oldest {{ $labels.kind }} purge has been pending for over 6 hours.
