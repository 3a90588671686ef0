package kit

// memo is a cache of bounded size that drops what has not been asked for lately. It has two
// generations. An entry that is used goes into the young one, and when that is full it replaces the
// old one. The zero value is ready to use, on one goroutine.
type memo[K comparable, V any] struct{ young, old map[K]V }

// memoSize is the number of entries in a full generation.
const memoSize = 2048

func (m *memo[K, V]) get(key K, compute func() V) V {
	if value, known := m.young[key]; known {
		return value
	}
	value, known := m.old[key]
	if !known {
		value = compute()
	}
	if m.young == nil || len(m.young) >= memoSize {
		m.old = m.young
		m.young = map[K]V{}
	}
	m.young[key] = value
	return value
}
