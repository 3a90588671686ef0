package kit

// Stack is a Row or a Column.
//
// A Column gives each child its own full width, and is as tall as they are together. A Row has
// to divide its width: buttons, marks and children in Width get what they ask for, text gets what
// it asks for until room runs out, and children in Grow share the rest. A Stack remembers its
// layout for the last width, because painting asks for the same one again.
type Stack struct {
	children   []Node
	gap        float32
	horizontal bool
	alignTop   bool

	// The layout for the width that was last asked about.
	laidOut bool
	w, h    float32
	// sizes are the children's widths in a Row, and their heights in a Column.
	sizes []float32
}

// Row sets Nodes side by side, centred on one line. When room runs out, the widest
// text is shortened first.
func Row(children ...Node) *Stack {
	return &Stack{children: present(children), gap: 8, horizontal: true}
}

// Column sets Nodes one under another, each at the full width.
func Column(children ...Node) *Stack { return &Stack{children: present(children), gap: 8} }

// Sections is a Column of cards.
func Sections(children ...Node) *Stack { return Column(children...).Gap(Gap) }

// Gap sets the room between the children.
func (n *Stack) Gap(gap float32) *Stack {
	n.gap = gap
	return n
}

// Top aligns the children of a Row by their tops.
func (n *Stack) Top() *Stack {
	n.alignTop = true
	return n
}

// growing is a Node in Grow. In a full Row it keeps minWidth, and the text beside it is shortened.
type growing struct {
	Node
	minWidth float32
}

// Grow gives a Node the room that the others in its Row or Column leave.
func Grow(node Node) Node { return growing{Node: orEmpty(node), minWidth: 72} }

// Spacer pushes what follows it to the far end.
func Spacer() Node { return growing{Node: shape{}} }

func (n *Stack) gaps() float32 { return n.gap * float32(max(len(n.children)-1, 0)) }

func (n *Stack) width() float32 {
	var w float32
	for _, child := range n.children {
		if n.horizontal {
			w += child.width()
		} else {
			w = max(w, child.width())
		}
	}
	if n.horizontal {
		w += n.gaps()
	}
	return w
}

func (n *Stack) height(w float32) float32 {
	n.layOut(w)
	return n.h
}

// layOut works out the sizes of the children, and the height, for a width.
func (n *Stack) layOut(w float32) {
	if n.laidOut && n.w == w {
		return
	}
	n.laidOut = true
	n.w = w
	n.sizes = make([]float32, len(n.children))
	if n.horizontal {
		n.divideWidth(w - n.gaps())
		n.h = 0
		for i, child := range n.children {
			n.h = max(n.h, child.height(n.sizes[i]))
		}
		return
	}
	n.h = n.gaps()
	for i, child := range n.children {
		n.sizes[i] = child.height(w)
		n.h += n.sizes[i]
	}
}

// divideWidth divides the room between the gaps of a Row among its children.
func (n *Stack) divideWidth(room float32) {
	var growers, shrinkable []int
	for i, child := range n.children {
		switch child := child.(type) {
		case growing:
			n.sizes[i] = child.minWidth
			room -= n.sizes[i]
			growers = append(growers, i)
		case fixed, shape, *ButtonNode:
			n.sizes[i] = child.width()
			room -= n.sizes[i]
		default:
			n.sizes[i] = child.width()
			shrinkable = append(shrinkable, i)
		}
	}
	spare := n.shrinkToFit(shrinkable, room)
	for _, i := range growers {
		n.sizes[i] = max(n.sizes[i]+spare/float32(len(growers)), 0)
	}
}

// shrinkToFit fits the children at these indexes into room, and gives the room that is left. A child
// that needs no more than an even share keeps its width, and the others divide the rest evenly.
func (n *Stack) shrinkToFit(indexes []int, room float32) float32 {
	for len(indexes) > 0 {
		evenShare := max(room, 0) / float32(len(indexes))
		var tooWide []int
		for _, i := range indexes {
			if n.sizes[i] > evenShare {
				tooWide = append(tooWide, i)
			} else {
				room -= n.sizes[i]
			}
		}
		if len(tooWide) == len(indexes) {
			for _, i := range tooWide {
				n.sizes[i] = evenShare
			}
			return 0
		}
		indexes = tooWide
	}
	return room
}

func (n *Stack) paint(s *surface, b box) {
	n.layOut(b.w)
	if n.horizontal {
		n.paintRow(s, b)
	} else {
		n.paintColumn(s, b)
	}
}

func (n *Stack) paintRow(s *surface, b box) {
	for i, child := range n.children {
		w := n.sizes[i]
		cell := b.leading(w, min(child.height(w), b.h))
		if n.alignTop {
			cell.y = b.y
		}
		child.paint(s, cell)
		b.x += w + n.gap
	}
}

// paintColumn stretches or squeezes the first child in Grow, so that the Column fills b.
func (n *Stack) paintColumn(s *surface, b box) {
	spare := b.h - n.h
	for i, child := range n.children {
		h := n.sizes[i]
		if _, grows := child.(growing); grows {
			h += spare
			spare = 0
		}
		child.paint(s, box{b.x, b.y, b.w, h})
		b.y += h + n.gap
	}
}

// List is a Column of many rows of one height. Only those in view are made. When rows come
// or go above a Keyed one that the pointer is on, the page scrolls to keep it there.
func List(count int, rowHeight float32, row func(i int) Node) Node {
	if count == 0 {
		return nil
	}
	return painted{shape{h: float32(count) * rowHeight}, func(s *surface, b box) {
		// Tab can reach only what is painted. So a few rows beyond each edge of the view are
		// painted too, and of a List that is wholly out of view, the row at its nearer end.
		const beyondView = 2
		first := clamp(int((s.top-b.y)/rowHeight)-beyondView, 0, count-1)
		last := clamp(int((s.bottom-b.y)/rowHeight)+beyondView, 0, count-1)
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
