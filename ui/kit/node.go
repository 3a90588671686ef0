// Package kit is the small toolkit that the window is drawn with.
//
// A screen is a function that returns a tree of Nodes for the state as it is now. The Stage
// calls it after each event, lays the tree out, and maps what is in view onto a pool of Fyne's
// canvas objects. So there are no widgets to keep up to date, colours follow the theme, text
// never widens the window, and a tree that looks like the last one repaints nothing.
package kit

import "cmp"

// Node is a piece of a screen. A nil Node takes no room.
//
// A Node is a description, made anew for each drawing, and holds no state but in a Field. Layout
// goes by width first: a parent asks a child how wide it would like to be, decides, asks how tall
// it is at that width, and then has it paint itself into a box.
type Node interface {
	// width is what the Node would like; it may be given more or less.
	width() float32
	height(width float32) float32
	paint(s *surface, b box)
}

// Spacing, in Fyne's units.
const (
	// Gap lies between cards.
	Gap           = 12
	cardPadding   = 14
	cardRadius    = 10
	controlRadius = 7
	controlHeight = 28
)

// roundingError is how far a sum of lengths may pass a limit and still count as within it.
const roundingError = 0.01

// clamp keeps a value between two bounds. If they cross, the lower one wins.
func clamp[T cmp.Ordered](value, low, high T) T { return max(min(value, high), low) }

// box is a rectangle on a surface, by its top left corner and its size.
type box struct{ x, y, w, h float32 }

func (b box) inset(x, y float32) box { return box{b.x + x, b.y + y, b.w - 2*x, b.h - 2*y} }

// centre gives a box of that size in the middle of b.
func (b box) centre(w, h float32) box { return box{b.x + (b.w-w)/2, b.y + (b.h-h)/2, w, h} }

// leading gives a box of that size at the left of b, halfway down.
func (b box) leading(w, h float32) box { return box{b.x, b.y + (b.h-h)/2, min(w, b.w), h} }

// If is node when shown, and otherwise nothing.
func If(shown bool, node Node) Node {
	if !shown {
		return nil
	}
	return node
}

// Each makes a Node of every item.
func Each[T any](items []T, draw func(T) Node) []Node {
	nodes := make([]Node, len(items))
	for i, item := range items {
		nodes[i] = draw(item)
	}
	return nodes
}

// absent reports whether a Node takes no room, not even a gap.
func absent(node Node) bool {
	switch n := node.(type) {
	case nil:
		return true
	case *Label:
		return n.text == ""
	case *Stack:
		return len(n.children) == 0
	case *flow:
		return len(n.children) == 0
	default:
		return false
	}
}

func present(nodes []Node) []Node {
	kept := make([]Node, 0, len(nodes))
	for _, node := range nodes {
		if !absent(node) {
			kept = append(kept, node)
		}
	}
	return kept
}

// shape is a Node of a set size that paints itself.
type shape struct {
	w, h float32
	draw func(*surface, box)
}

func (n shape) width() float32         { return n.w }
func (n shape) height(float32) float32 { return n.h }
func (n shape) paint(s *surface, b box) {
	if n.draw != nil && s.inView(b) {
		n.draw(s, b)
	}
}

// Space is that much empty room in a Row or a Column.
func Space(size float32) Node { return shape{w: size, h: size} }

func orEmpty(node Node) Node {
	if node == nil {
		return shape{}
	}
	return node
}

// painted takes its size from a Node, and paints with a function in place of the Node's own.
type painted struct {
	Node
	draw func(*surface, box)
}

func (n painted) paint(s *surface, b box) { n.draw(s, b) }

// Keyed names a row of a list, so that the focus and a click in progress stay with it when
// rows come and go.
func Keyed(key string, node Node) Node {
	if absent(node) {
		return nil
	}
	return painted{node, func(s *surface, b box) {
		outer := s.scope
		s.scope = identity{key: outer.key + "/" + key}
		node.paint(s, b)
		s.scope = outer
	}}
}

type padded struct {
	Node
	top, right, bottom, left float32
}

// Pad leaves room at the sides, and above and below.
func Pad(x, y float32, node Node) Node { return Inset(y, x, y, x, node) }

// Inset leaves room on each side, clockwise from the top.
func Inset(top, right, bottom, left float32, node Node) Node {
	if absent(node) {
		return nil
	}
	return padded{node, top, right, bottom, left}
}

func (n padded) width() float32 { return n.Node.width() + n.left + n.right }
func (n padded) height(w float32) float32 {
	return n.Node.height(w-n.left-n.right) + n.top + n.bottom
}

func (n padded) paint(s *surface, b box) {
	n.Node.paint(s, box{b.x + n.left, b.y + n.top, b.w - n.left - n.right, b.h - n.top - n.bottom})
}

// fixed is a Node in Width. A Row never shrinks it.
type fixed struct {
	Node
	w float32
}

// Width gives a Node a set width in its Row, as a table's column needs.
func Width(width float32, node Node) Node { return fixed{orEmpty(node), width} }

// Whole keeps a Node from being shortened in its Row.
func Whole(node Node) Node { return Width(node.width(), node) }

func (n fixed) width() float32 { return n.w }

// Centre puts a Node at its own width in the middle of its room.
func Centre(node Node) Node {
	return painted{node, func(s *surface, b box) {
		w := min(node.width(), b.w)
		node.paint(s, b.centre(w, min(node.height(w), b.h)))
	}}
}

// Right puts a Node at the right end of its room.
func Right(node Node) Node { return Row(Spacer(), node).Gap(0) }

type responsive struct {
	from         float32
	wide, narrow Node
}

// Responsive is one Node from that width up, and another below it.
func Responsive(from float32, wide, narrow Node) Node {
	return responsive{from, orEmpty(wide), orEmpty(narrow)}
}

func (n responsive) at(w float32) Node {
	if w < n.from {
		return n.narrow
	}
	return n.wide
}

func (n responsive) width() float32           { return n.wide.width() }
func (n responsive) height(w float32) float32 { return n.at(w).height(w) }
func (n responsive) paint(s *surface, b box)  { n.at(b.w).paint(s, b) }

type capped struct {
	Node
	maxWidth float32
}

// MaxWidth keeps a Node to that width, in the middle of any more.
func MaxWidth(width float32, node Node) Node { return capped{orEmpty(node), width} }

func (n capped) height(w float32) float32 { return n.Node.height(min(w, n.maxWidth)) }
func (n capped) paint(s *surface, b box)  { n.Node.paint(s, b.centre(min(b.w, n.maxWidth), b.h)) }
