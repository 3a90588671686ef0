# promtool test rules pitwall.rules.test.yml
rule_files: [pitwall.rules.yml]
evaluation_interval: 5m
tests:
  - interval: 5m
    input_series:
      # Ada has every trouble.
      - {series: 'pitwall_plan_window_used_ratio{instance="ada",window="five_hour"}', values: 0.95x18}
      - {series: 'pitwall_cost_usd_total{instance="ada"}', values: 0+5x18}
      - {series: 'pitwall_cold_rewrite_cost_usd_total{instance="ada"}', values: 0+2x18}
      - {series: 'pitwall_sessions_needing_attention{instance="ada",machine="local",attention="asks"}', values: 1x18}
      - {series: 'pitwall_leaked_ports{instance="ada",machine="box"}', values: 2x18}
      - {series: 'pitwall_machine_up{instance="ada",machine="box"}', values: 0x18}
      - {series: 'pitwall_source_up{instance="ada",source="history"}', values: 0x18}
      # Bob has none: his counter is reset, his link drops for a moment, and he has an answer to read.
      - {series: 'pitwall_plan_window_used_ratio{instance="bob",window="five_hour"}', values: 0.5x18}
      - {series: 'pitwall_cost_usd_total{instance="bob"}', values: 900+1x9 0+1x8}
      - {series: 'pitwall_cold_rewrite_cost_usd_total{instance="bob"}', values: 300x18}
      - {series: 'pitwall_sessions_needing_attention{instance="bob",machine="local",attention="finished"}', values: 1x18}
      - {series: 'pitwall_leaked_ports{instance="bob",machine="local"}', values: 0x15 1x2}
      - {series: 'pitwall_machine_up{instance="bob",machine="box"}', values: 1x16 0 0}
      - {series: 'pitwall_source_up{instance="bob",source="GitHub"}', values: 0x18}
    alert_rule_test:
      - alertname: PitwallPlanWindowNearlyFull
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: warning, window: five_hour}
            exp_annotations: {summary: "ada has used 95% of the five_hour window."}
      - alertname: PitwallSpendingHigh
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: warning}
            exp_annotations: {summary: "ada has used $60 at list prices in the last hour."}
      - alertname: PitwallColdRewritesCostly
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: info}
            exp_annotations: {summary: "Cold caches have cost ada $36 in the last day."}
      - alertname: PitwallSessionBlocked
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: info, machine: local, attention: asks}
            exp_annotations: {summary: "Sessions of ada on local have been held up for 30 minutes (asks)."}
      - alertname: PitwallPortsLeaked
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: info, machine: box}
            exp_annotations: {summary: "Ended sessions of ada still hold ports on box."}
      - alertname: PitwallMachineOutOfReach
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: warning, machine: box}
            exp_annotations: {summary: "ada cannot reach box."}
      - alertname: PitwallSourceDown
        eval_time: 90m
        exp_alerts:
          - exp_labels: {instance: ada, severity: warning, source: history}
            exp_annotations: {summary: "Pitwall on ada has a problem with history, so its figures may be wrong. Run `pitwall doctor` there."}
