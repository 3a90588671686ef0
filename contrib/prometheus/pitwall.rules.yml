# Example alerts for `pitwall metrics`. Change the amounts to suit your team.
groups:
  - name: pitwall
    rules:
      - alert: PitwallPlanWindowNearlyFull
        expr: pitwall_plan_window_used_ratio >= 0.9
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has used {{ $value | humanizePercentage }} of the {{ $labels.window }} window."

      - alert: PitwallSpendingHigh
        expr: sum by (instance) (increase(pitwall_cost_usd_total[1h])) > 50
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $labels.instance }} has used ${{ printf "%.0f" $value }} at list prices in the last hour.'

      - alert: PitwallColdRewritesCostly
        expr: sum by (instance) (increase(pitwall_cold_rewrite_cost_usd_total[1d])) > 20
        labels: {severity: info}
        annotations:
          summary: 'Cold caches have cost {{ $labels.instance }} ${{ printf "%.0f" $value }} in the last day.'

      - alert: PitwallSessionBlocked
        expr: pitwall_sessions_needing_attention{attention=~"asks|failed"} > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "Sessions of {{ $labels.instance }} on {{ $labels.machine }} have been held up for 30 minutes ({{ $labels.attention }})."

      - alert: PitwallPortsLeaked
        expr: pitwall_leaked_ports > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Ended sessions of {{ $labels.instance }} still hold ports on {{ $labels.machine }}."

      - alert: PitwallMachineOutOfReach
        expr: pitwall_machine_up == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot reach {{ $labels.machine }}."

      - alert: PitwallSourceDown
        expr: pitwall_source_up{source=~"settings|sessions|history|limits|processes|metrics"} == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Pitwall on {{ $labels.instance }} has a problem with {{ $labels.source }}, so its figures may be wrong. Run `pitwall doctor` there."
