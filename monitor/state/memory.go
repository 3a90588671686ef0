package state

// MemorySummary is how full the memory index of a live session's project is.
type MemorySummary struct {
	Dir string `json:"dir"`
	// Percent is against the nearer of the two limits, and passes 100 when lines are cut.
	Percent float64 `json:"percent"`
}
