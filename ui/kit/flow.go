package kit

import "math"

// flow is a Flow or a Grid. It breaks its children into lines for the width that it is given, and
// then acts as a Column of those lines.
type flow struct {
	children []Node
	// minCellWidth is 0 for a Flow, whose children keep their own widths.
	minCellWidth float32
	gapX, gapY   float32

	// The lines for the width that was last asked about.
	w     float32
	lines *Stack
}

// Flow is a Row that carries on in the next line when it is full.
func Flow(children ...Node) Node { return &flow{children: present(children), gapX: 8, gapY: 6} }

// Grid sets Nodes in equal cells of at least that width, as many to a line as fit.
func Grid(cell float32, children ...Node) Node {
	return &flow{children: present(children), minCellWidth: cell, gapX: Gap, gapY: Gap}
}

func (n *flow) width() float32           { return Row(n.children...).Gap(n.gapX).width() }
func (n *flow) height(w float32) float32 { return n.linesFor(w).height(w) }
func (n *flow) paint(s *surface, b box)  { n.linesFor(b.w).paint(s, b) }

func (n *flow) linesFor(w float32) *Stack {
	if n.lines != nil && n.w == w {
		return n.lines
	}
	takeLine := n.gridLine
	if n.minCellWidth == 0 {
		takeLine = n.flowLine
	}
	n.w = w
	n.lines = Column().Gap(n.gapY)
	rest := n.children
	for len(rest) > 0 {
		line, count := takeLine(rest, w)
		n.lines.children = append(n.lines.children, line)
		rest = rest[count:]
	}
	return n.lines
}

// flowLine makes a line of as many Nodes as fit the width, and of at least one.
func (n *flow) flowLine(rest []Node, w float32) (line Node, count int) {
	used := rest[0].width()
	for count = 1; count < len(rest); count++ {
		used += n.gapX + rest[count].width()
		if used > w+roundingError {
			break
		}
	}
	return Row(rest[:count]...).Gap(n.gapX), count
}

// gridLine makes a line of cells, each as tall as the tallest.
func (n *flow) gridLine(rest []Node, w float32) (line Node, count int) {
	columns := n.columns(w)
	cells := rest[:min(columns, len(rest))]
	cellWidth := (w+n.gapX)/float32(columns) - n.gapX
	var tallest float32
	for _, cell := range cells {
		tallest = max(tallest, cell.height(cellWidth))
	}
	line = painted{shape{w: w, h: tallest}, func(s *surface, b box) {
		for i, cell := range cells {
			cell.paint(s, box{b.x + float32(i)*(cellWidth+n.gapX), b.y, cellWidth, b.h})
		}
	}}
	return line, len(cells)
}

// columns gives the fewest columns that need no more lines than the most that fit. So where three
// cells fit, four are set as two and two.
func (n *flow) columns(w float32) int {
	cells := float64(len(n.children))
	mostThatFit := max(math.Floor(float64((w+n.gapX)/(n.minCellWidth+n.gapX))), 1)
	lines := math.Ceil(cells / mostThatFit)
	return int(math.Ceil(cells / lines))
}
