package engine

// Health says of each Source, by name, whether its last step was free of Problems. Only the owner may call it.
func (h *Host) Health() map[string]bool {
	health := map[string]bool{}
	for _, host := range h.engine.hosts {
		wellSoFar, named := health[host.name] // Two Sources may share a name.
		health[host.name] = !host.troubled && (wellSoFar || !named)
	}
	return health
}
