# Example Prometheus alerting rules. They assume a scrape job named tacit.
# The thresholds are starting points: fit them to your own traffic.
groups:
  - name: tacit
    rules:
      - alert: TacitDown
        expr: up{job="tacit"} == 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} does not answer."}
      - alert: TacitDatabaseDown
        expr: tacit_database_up == 0 or on (instance) rate(tacit_http_unavailable_total{cause="database"}[1m]) > 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: "The database is down, full or too slow for {{ $labels.instance }}."}
      - alert: TacitOverloaded
        expr: rate(tacit_http_unavailable_total{cause="overloaded"}[1m]) > 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} is refusing requests. Add a node, or find the client that floods it."}
      - alert: TacitErrors
        expr: sum(rate(tacit_http_requests_total{status="500"}[5m])) / sum(rate(tacit_http_requests_total[5m])) > 0.01
        for: 5m
        labels: {severity: page}
        annotations: {summary: Over 1% of requests fail. The log has the cause.}
      - alert: TacitSlowStarts
        expr: histogram_quantile(0.99, sum by (le) (rate(tacit_http_request_duration_seconds_bucket{method="POST", route="/v1/verifications"}[5m]))) > 0.5
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: Over 1% of verifications take half a second to start.}
      - alert: TacitSMSFailing
        expr: sum by (gateway) (rate(tacit_sms_attempts_total{result!="accepted"}[5m])) / sum by (gateway) (rate(tacit_sms_attempts_total[5m])) > 0.1
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Over 10% of attempts at the {{ $labels.gateway }} gateway fail."}
      - alert: TacitSMSBacklog
        expr: max(tacit_sms_overdue) > 0
        for: 2m
        labels: {severity: page}
        annotations: {summary: Codes are waiting to be sent.}
      - alert: TacitEventBacklog
        expr: max(tacit_events_overdue_tenants) > 0
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: Events are queued faster than a receiver takes them.}
      - alert: TacitSignalFault
        expr: sum by (signal) (increase(tacit_signal_faults_total[15m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "The {{ $labels.signal }} signal fails, so those logins are not approved."}
      - alert: TacitFewApprovals
        expr: >-
          sum by (tenant) (rate(tacit_decisions_total{outcome!="approve"}[30m])) / sum by (tenant) (rate(tacit_decisions_total[30m])) > 0.25
          and sum by (tenant) (increase(tacit_decisions_total[30m])) > 100
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Over a quarter of {{ $labels.tenant }}'s logins are stepped up or denied."}
