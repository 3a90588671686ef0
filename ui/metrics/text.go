// Package metrics writes the monitor's metrics as Prometheus text, and serves that over HTTP.
//
// It uses only Prometheus's encoder. The client libraries read /proc as they are loaded, which each
// run of the status line would pay for.
package metrics

import (
	"io"
	"maps"
	"slices"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"github.com/pitwall-tray/pitwall/monitor/state"
)

// Write writes the text format.
func Write(w io.Writer, metrics []state.Metric) error {
	for _, metric := range metrics {
		if _, err := expfmt.MetricFamilyToText(w, family(metric)); err != nil {
			return err
		}
	}
	return nil
}

func family(metric state.Metric) *dto.MetricFamily {
	out := &dto.MetricFamily{Name: &metric.Name, Help: &metric.Help, Type: dto.MetricType_GAUGE.Enum()}
	if metric.Counter {
		out.Type = dto.MetricType_COUNTER.Enum()
	}
	for _, sample := range metric.Samples {
		series := &dto.Metric{}
		if metric.Counter {
			series.Counter = &dto.Counter{Value: &sample.Value}
		} else {
			series.Gauge = &dto.Gauge{Value: &sample.Value}
		}
		for _, label := range slices.Sorted(maps.Keys(sample.Labels)) {
			series.Label = append(series.Label, &dto.LabelPair{Name: &label, Value: new(sample.Labels[label])})
		}
		out.Metric = append(out.Metric, series)
	}
	return out
}
