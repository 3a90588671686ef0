// Package metrics says what Prometheus is told: counters of use that never go down, and gauges of
// the Snapshot. What is unknown has no sample.
//
// The counters count only new use, at the price of the moment, so editing a price or forgetting a folder does not
// move them. Of the history that a new machine or folder brings, only about the last hour counts, and use that
// arrives late counts if it is under 7 days old. A new series shows 0 for two minutes, so that increase() sees its
// first use, and one is dropped after 30 days without any. If metrics.json is lost they start again from 0, which
// Prometheus allows for.
package metrics
