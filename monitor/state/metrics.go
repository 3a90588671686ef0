package state

// A Metric is a figure in Prometheus's terms, with a Sample for each set of labels that is known.
type Metric struct {
	Name string `json:"name"`
	Help string `json:"help"`
	// Counter is set for one that never goes down. Any other is a gauge.
	Counter bool     `json:"counter"`
	Samples []Sample `json:"samples"`
}

// A Sample is one value of a Metric.
type Sample struct {
	Labels map[string]string `json:"labels"`
	Value  float64           `json:"value"`
}

// Metrics moves the counters on, and gives every Metric that has a Sample.
const Metrics Op[None, []Metric] = "metrics"
