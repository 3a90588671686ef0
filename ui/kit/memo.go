package kit

// memo is a cache that drops what has not been asked for lately.
type memo[K comparable, V any] struct{ young, old map[K]V }

const memoSize = 2048

func (m *memo[K, V]) get(key K, compute func() V) V {
	value, known := m.young[key]
	if known {
		return value
	}
	if value, known = m.old[key]; !known {
		value = compute()
	}
	if m.young == nil || len(m.young) >= memoSize {
		m.old, m.young = m.young, map[K]V{}
	}
	m.young[key] = value
	return value
}
