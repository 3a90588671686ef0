package kit

import "math"

// Stack is a Row or a Column.
type Stack struct {
	children []Node
	gap      float32
	across   bool
	top      bool

	// The layout for the width that was last asked about.
	laidOut bool
	w, h    float32
	sizes   []float32
}

// Row sets Nodes side by side, centred on one line. Short of room, the widest gives way first.
func Row(children ...Node) *Stack { return &Stack{children: present(children), gap: 8, across: true} }

// Column sets Nodes one under another, each at the full width.
func Column(children ...Node) *Stack { return &Stack{children: present(children), gap: 8} }

// Sections is a Column of cards.
func Sections(children ...Node) *Stack { return Column(children...).Gap(Gap) }

// Gap sets the room between the children.
func (n *Stack) Gap(gap float32) *Stack { n.gap = gap; return n }

// Top aligns the children of a Row by their tops.
func (n *Stack) Top() *Stack { n.top = true; return n }

type grown struct {
	Node
	least float32
}

// Grow gives a Node the room that the others in its Row or Column leave.
func Grow(node Node) Node { return grown{orEmpty(node), 72} }

// Spacer pushes what follows it to the far end.
func Spacer() Node { return grown{Node: shape{}} }

func (n *Stack) gaps() float32 { return n.gap * float32(max(len(n.children)-1, 0)) }

func (n *Stack) width() (w float32) {
	for _, child := range n.children {
		if n.across {
			w += child.width()
		} else {
			w = max(w, child.width())
		}
	}
	if n.across {
		w += n.gaps()
	}
	return w
}

func (n *Stack) height(w float32) float32 {
	if n.laidOut && n.w == w {
		return n.h
	}
	n.laidOut, n.w, n.h, n.sizes = true, w, 0, make([]float32, len(n.children))
	if n.across {
		n.share(w - n.gaps())
		for i, child := range n.children {
			n.h = max(n.h, child.height(n.sizes[i]))
		}
		return n.h
	}
	n.h = n.gaps()
	for i, child := range n.children {
		n.sizes[i] = child.height(w)
		n.h += n.sizes[i]
	}
	return n.h
}

// share divides a Row's width.
func (n *Stack) share(room float32) {
	var growing, yielding []int
	for i, child := range n.children {
		switch child := child.(type) {
		case grown:
			n.sizes[i], growing = child.least, append(growing, i)
		case fixed, shape, *Control:
			n.sizes[i] = child.width()
		default:
			n.sizes[i], yielding = child.width(), append(yielding, i)
			continue
		}
		room -= n.sizes[i]
	}
	for len(yielding) > 0 {
		even, wider := max(room, 0)/float32(len(yielding)), yielding[:0:0]
		for _, i := range yielding {
			if n.sizes[i] > even {
				wider = append(wider, i)
			} else {
				room -= n.sizes[i]
			}
		}
		if len(wider) == len(yielding) {
			for _, i := range wider {
				n.sizes[i] = even
			}
			return
		}
		yielding = wider
	}
	for _, i := range growing {
		n.sizes[i] = max(n.sizes[i]+room/float32(len(growing)), 0)
	}
}

func (n *Stack) paint(s *surface, b box) {
	spare := b.h - n.height(b.w)
	for i, child := range n.children {
		size := n.sizes[i]
		if !n.across {
			if _, grows := child.(grown); grows {
				size, spare = size+spare, 0
			}
			child.paint(s, box{b.x, b.y, b.w, size})
			b.y += size + n.gap
			continue
		}
		cell := b.leading(size, min(child.height(size), b.h))
		if n.top {
			cell.y = b.y
		}
		child.paint(s, cell)
		b.x += size + n.gap
	}
}

// flow breaks its children into lines.
type flow struct {
	children []Node
	// cell is the least width of a Grid's cell, and 0 for a Flow.
	cell, gapX, gapY float32

	w     float32
	lines *Stack
}

// Flow is a Row that carries on in the next line when it is full.
func Flow(children ...Node) Node { return &flow{children: present(children), gapX: 8, gapY: 6} }

// Grid sets Nodes in equal cells of at least that width, as many to a line as fit.
func Grid(cell float32, children ...Node) Node {
	return &flow{children: present(children), cell: cell, gapX: Gap, gapY: Gap}
}

func (n *flow) width() float32           { return Row(n.children...).Gap(n.gapX).width() }
func (n *flow) height(w float32) float32 { return n.at(w).height(w) }
func (n *flow) paint(s *surface, b box)  { n.at(b.w).paint(s, b) }

func (n *flow) at(w float32) *Stack {
	if n.lines != nil && n.w == w {
		return n.lines
	}
	n.w, n.lines = w, Column().Gap(n.gapY)
	for rest := n.children; len(rest) > 0; {
		line, count := n.line(rest, w)
		n.lines.children, rest = append(n.lines.children, line), rest[count:]
	}
	return n.lines
}

func (n *flow) line(rest []Node, w float32) (line Node, count int) {
	if n.cell == 0 {
		for used := rest[0].width(); ; used += n.gapX + rest[count].width() {
			if count++; count == len(rest) || used+n.gapX+rest[count].width() > w+0.01 {
				return Row(rest[:count]...).Gap(n.gapX), count
			}
		}
	}
	// Four cells where three fit look better as two and two.
	total := float64(len(n.children))
	fit := max(math.Floor(float64((w+n.gapX)/(n.cell+n.gapX))), 1)
	columns := int(math.Ceil(total / math.Ceil(total/fit)))
	cells, cell := rest[:min(columns, len(rest))], (w+n.gapX)/float32(columns)-n.gapX
	var tallest float32
	for _, child := range cells {
		tallest = max(tallest, child.height(cell))
	}
	return painted{shape{w: w, h: tallest}, func(s *surface, b box) {
		for i, child := range cells {
			child.paint(s, box{b.x + float32(i)*(cell+n.gapX), b.y, cell, b.h})
		}
	}}, len(cells)
}

// List is a Column of many rows of one height. Only those in view are made. When rows come
// or go above a Keyed one that the pointer is on, the page scrolls to keep it there.
func List(count int, rowHeight float32, row func(i int) Node) Node {
	if count == 0 {
		return nil
	}
	return painted{shape{h: float32(count) * rowHeight}, func(s *surface, b box) {
		// The rows just out of view, or at the nearer end, are where Tab goes next.
		first := min(max(int((s.top-b.y)/rowHeight)-2, 0), count-1)
		last := min(max(int((s.bottom-b.y)/rowHeight)+2, 0), count-1)
		s.listing = true
		for i := first; i <= last; i++ {
			orEmpty(row(i)).paint(s, box{b.x, b.y + float32(i)*rowHeight, b.w, rowHeight})
		}
		s.listing = false
	}}
}

// Beside puts a side of that width at the left of a page, both at the full height.
func Beside(width float32, side, page Node) Node {
	return painted{shape{}, func(s *surface, b box) {
		side.paint(s, box{b.x, b.y, width, b.h})
		page.paint(s, box{b.x + width, b.y, b.w - width, b.h})
	}}
}
