package kit

import "slices"

// Order keeps the rows of a sorted list in their places while the pointer is over them.
type Order[T any] struct{ places map[string]int }

// Keep returns the items as they are or, while held, in their last order with new ones last.
func (o *Order[T]) Keep(held bool, items []T, key func(T) string) []T {
	if held {
		place := func(item T) int {
			if at, known := o.places[key(item)]; known {
				return at
			}
			return len(o.places)
		}
		items = slices.Clone(items)
		slices.SortStableFunc(items, func(a, b T) int { return place(a) - place(b) })
	}
	o.places = make(map[string]int, len(items))
	for i, item := range items {
		o.places[key(item)] = i
	}
	return items
}
