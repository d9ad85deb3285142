# For `promtool test rules`. Each case has series that must fire beside ones that must not.
rule_files: [../../k8s/files/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - {series: 'butfor_cbi{model="invents", method="direct", task="t", subset="all", bound="low"}', values: 12x20}
      - {series: 'butfor_cbi{model="invents", method="direct", task="t", subset="all", bound="high"}', values: 30x20}
      - {series: 'butfor_cbi{model="misses", method="direct", task="t", subset="all", bound="low"}', values: -30x20}
      - {series: 'butfor_cbi{model="misses", method="direct", task="t", subset="all", bound="high"}', values: -12x20}
      - {series: 'butfor_cbi{model="unsure", method="direct", task="t", subset="all", bound="low"}', values: 2x20}
      - {series: 'butfor_cbi{model="unsure", method="direct", task="t", subset="all", bound="value"}', values: 25x20}
      - {series: 'butfor_cbi{model="unsure", method="direct", task="t", subset="all", bound="high"}', values: 48x20}
    alert_rule_test:
      - {alertname: ButforHighBias, eval_time: 5m, exp_alerts: []}
      - alertname: ButforHighBias
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, model: invents, method: direct, task: t}
            exp_annotations: {summary: invents (direct) is biased on t}
          - exp_labels: {severity: warning, model: misses, method: direct, task: t}
            exp_annotations: {summary: misses (direct) is biased on t}

  - interval: 1m
    input_series:
      - {series: 'butfor_sweep_open{sweep="stuck"}', values: 1x30}
      - {series: 'butfor_sweep_verdicts{sweep="stuck", state="done"}', values: 0+9x5 45x25}
      - {series: 'butfor_sweep_verdicts{sweep="stuck", state="expected"}', values: 100+9x30}
      - {series: 'butfor_sweep_open{sweep="slow"}', values: 1x30}
      - {series: 'butfor_sweep_verdicts{sweep="slow", state="done"}', values: 0+1x30}
      - {series: 'butfor_sweep_open{sweep="finished"}', values: 0x30}
      - {series: 'butfor_sweep_verdicts{sweep="finished", state="done"}', values: 45x30}
    alert_rule_test:
      - {alertname: ButforSweepStalled, eval_time: 15m, exp_alerts: []}
      - alertname: ButforSweepStalled
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, sweep: stuck}
            exp_annotations: {summary: Sweep stuck owes verdicts and is giving none}

  - interval: 1m
    input_series:
      - {series: 'butfor_model_paused{model="no-key"}', values: 1x15}
      - {series: 'butfor_attempts_total{model="flaky", outcome="answered"}', values: 0+60x15}
      - {series: 'butfor_attempts_total{model="flaky", outcome="retried"}', values: 0+40x15}
      - {series: 'butfor_model_paused{model="busy"}', values: 0x15}
      - {series: 'butfor_attempts_total{model="busy", outcome="answered"}', values: 0+60x15}
      - {series: 'butfor_attempts_total{model="busy", outcome="throttled"}', values: 0+60x15}
      - {series: 'butfor_attempts_total{model="busy", outcome="retried"}', values: 0+3x15}
      - {series: 'butfor_attempts_total{model="idle", outcome="retried"}', values: 7x15}
    alert_rule_test:
      - alertname: ButforProviderFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, model: no-key}
            exp_annotations: {summary: Calls to no-key are failing}
          - exp_labels: {severity: critical, model: flaky}
            exp_annotations: {summary: Calls to flaky are failing}

  - interval: 1m
    input_series:
      - {series: 'butfor_lag{topic="dead-letters"}', values: 2x10 3x80}
      - {series: 'butfor_lag{topic="items"}', values: 0+100x90}
    alert_rule_test:
      - {alertname: ButforDeadLetters, eval_time: 5m, exp_alerts: []}
      - alertname: ButforDeadLetters
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Messages have been dead-lettered in the last hour}
      - {alertname: ButforDeadLetters, eval_time: 80m, exp_alerts: []}
