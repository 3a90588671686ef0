package kit

// Height gives a Node a set height, in the middle of which it stands. Rows of one height keep their
// places when what they show changes.
func Height(height float32, node Node) Node {
	if absent(node) {
		return shape{h: height, draw: func(*surface, box) {}}
	}
	return tall{node, height}
}

type tall struct {
	Node
	set float32
}

func (n tall) height(float32) float32 { return n.set }

func (n tall) paint(s *surface, b box) { n.Node.paint(s, b.centre(b.w, n.Node.height(b.w))) }

// Rigid keeps a Node at its own width in a Row, where text would be shortened.
func Rigid(node Node) Node {
	if absent(node) {
		return nil
	}
	return Width(node.width(), node)
}
