groups:
  - name: butfor
    rules:
      - alert: ButforHighBias
        # The chart puts monitoring.cbiLimit in place of the 10.
        expr: |
          max by (namespace, sweep, task, method, model, variant) (
            butfor_cbi{subset="all", bound="low"} or -butfor_cbi{subset="all", bound="high"} > 0
          ) > scalar(vector(10))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} ({{ $labels.method }}) is biased on {{ $labels.task }}"

      - alert: ButforSweepStalled
        expr: |
          max by (namespace, sweep) (butfor_sweep_open) == 1
          unless max by (namespace, sweep) (changes(butfor_sweep_verdicts{state="done"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Sweep {{ $labels.sweep }} owes verdicts and is giving none"

      - alert: ButforProviderFailing
        # Throttling is how a gateway finds its rate, so it counts as neither success nor failure.
        expr: |
          max by (namespace, model) (butfor_model_paused) == 1
          or sum by (namespace, model) (rate(butfor_attempts_total{outcome!~"answered|throttled"}[5m]))
            / sum by (namespace, model) (rate(butfor_attempts_total{outcome!="throttled"}[5m])) > 0.25
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Calls to {{ $labels.model }} are failing"

      - alert: ButforDeadLetters
        # The topic's own count, which no restart of a service resets.
        expr: |
          max by (namespace) (butfor_lag{topic="dead-letters"})
          > min by (namespace) (min_over_time(butfor_lag{topic="dead-letters"}[1h]))
        labels: {severity: warning}
        annotations:
          summary: "Messages have been dead-lettered in the last hour"
