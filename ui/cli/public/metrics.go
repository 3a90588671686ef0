package public

import "github.com/pitwall-tray/pitwall/monitor/state"

type metric struct {
	Name    string   `json:"name"`
	Type    string   `json:"type"`
	Help    string   `json:"help"`
	Samples []sample `json:"samples"`
}

type sample struct {
	Labels map[string]string `json:"labels"`
	Value  float64           `json:"value"`
}

// Metrics is what `metrics` prints.
func Metrics(metrics []state.Metric) Document { return Document{list(metrics, newMetric)} }

func newMetric(m state.Metric) metric {
	out := metric{Name: m.Name, Type: "gauge", Help: m.Help}
	if m.Counter {
		out.Type = "counter"
	}
	out.Samples = list(m.Samples, func(s state.Sample) sample { return sample{Labels: s.Labels, Value: s.Value} })
	return out
}
