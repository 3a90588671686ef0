// Package public is the JSON that commands print with --json.
//
// Scripts rely on it, so it has types of its own: a change to monitor/state reaches them only
// through a conversion here. Each field is in an outline in docs and in a golden file of ui/cli.
// A field may be added, but not renamed, moved or removed.
package public

// Document is all that one command prints. Only this package can fill one.
type Document struct {
	value any
}

// Value is what to encode.
func (d Document) Value() any { return d.value }

// list converts each item.
func list[In, Out any](items []In, convert func(In) Out) []Out {
	converted := make([]Out, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// optional converts an item that may be missing.
func optional[In, Out any](item *In, convert func(In) Out) *Out {
	if item == nil {
		return nil
	}
	return new(convert(*item))
}

// nullIfZero is for a value whose zero means unknown.
func nullIfZero[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
