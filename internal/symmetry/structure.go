package symmetry

// A Structure is a state as a forest. A node is an element of a set or of a list of
// processes, or one mention of a process. The children of a node have no order: each has
// its place in its hash. A Structure keeps its memory from one state to the next.
//
// The points are what a permutation moves: the processes from 0, and then the [Numbered] terms.
type Structure struct {
	// Tick is called at each branch of the search, and may panic to end it.
	Tick func()

	processes, points int
	nodes             []node // parents first
	flat              bool   // no node has a parent, so none relates two points

	keys  []uint64 // for each point, how it is mentioned
	spare []int32  // a number for each point
	search
}

// A Node is a place in a [Structure].
type Node int32

// Top is the parent of the outermost nodes. What lies there and names no process is in every image of the state.
const Top Node = -1

type node struct {
	content uint64 // its place, and whatever in it names no process
	value   uint64 // a hash with the children and the colours of points
	parent  Node
	point   int32 // or none
}

const none = -1

// Mix scrambles a hash, so that sums of results do not collide by design.
func Mix(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	h = (h ^ h>>29) * 0xbf58476d1ce4e5b9
	return h ^ h>>32
}

// Reset begins a state with so many processes.
func (s *Structure) Reset(processes int) {
	s.processes, s.points, s.nodes, s.flat = processes, processes, s.nodes[:0], true
}

// Element adds one of the elements of a collection. A place is a hash of the way to it from its parent.
func (s *Structure) Element(parent Node, place uint64) Node {
	s.flat = s.flat && parent == Top
	s.nodes = append(s.nodes, node{content: place, parent: parent, point: none})
	return Node(len(s.nodes) - 1)
}

// Leaf adds a term that names no process to a node other than [Top].
func (s *Structure) Leaf(n Node, place, hash uint64) { s.nodes[n].content += Mix(place + hash) }

// Mention adds a point. The first in a node needs no node of its own.
func (s *Structure) Mention(n Node, place uint64, point int) {
	s.points = max(s.points, point+1)
	if n == Top || s.nodes[n].point != none && s.nodes[n].point != int32(point) {
		n = s.Element(n, 0)
	}
	s.nodes[n].point = int32(point)
	s.nodes[n].content += Mix(^place)
}

// A Summary is all that a node without children holds, apart from its place.
type Summary struct {
	content uint64
	Point   int32 // negative if it mentions none
}

// Summarize returns the summary of the node that was added at a place, unless it has children.
func (s *Structure) Summarize(n Node, place uint64) (Summary, bool) {
	return Summary{s.nodes[n].content - place, s.nodes[n].point}, int(n) == len(s.nodes)-1
}

// Repeat adds an element like one that has been summarized.
func (s *Structure) Repeat(parent Node, place uint64, like Summary) {
	s.flat = s.flat && parent == Top
	s.nodes = append(s.nodes, node{content: place + like.content, parent: parent, point: like.Point})
}

// hash returns a hash of the state, with a colour in the place of each point.
func (s *Structure) hash(colours []int32) (sum uint64) {
	for i := range s.nodes {
		s.nodes[i].value = s.nodes[i].content
	}
	for i := len(s.nodes) - 1; i >= 0; i-- {
		n := &s.nodes[i]
		if n.point != none {
			n.value += uint64(colours[n.point]+1) * 0xd6e8feb86659fd93
		}
		if n.value = Mix(n.value); n.parent == Top {
			sum += n.value
		} else {
			s.nodes[n.parent].value += n.value
		}
	}
	return sum
}

// refine splits the cells of p until the points of each are mentioned alike.
func (s *Structure) refine(p *partition) {
	for again := true; again; again = p.split(s.keys) && p.cells < s.points && !s.flat {
		clear(s.keys)
		if !s.flat {
			s.hash(p.colours)
		}
		for i := range s.nodes {
			n := &s.nodes[i]
			if s.flat {
				n.value = Mix(n.content)
			} else if n.parent != Top {
				n.value = Mix(n.value + 3*s.nodes[n.parent].value)
			}
			if n.point != none {
				s.keys[n.point] += n.value
			}
		}
	}
}

// begin returns the partition that refinement alone gives.
func (s *Structure) begin() *partition {
	s.keys, s.spare = resize(s.keys, s.points), resize(s.spare, s.points)
	p := s.level(0)
	p.reset(s.processes, s.points)
	s.refine(p)
	return p
}

// twins reports whether every permutation of some points is an automorphism. One
// exchange and one rotation generate them all.
func (s *Structure) twins(points ...int32) bool {
	names := s.spare
	for i := range names {
		names[i] = int32(i)
	}
	before := s.hash(names)
	names[points[0]], names[points[1]] = points[1], points[0]
	if alike := s.hash(names) == before; !alike || len(points) == 2 {
		return alike
	}
	for i, point := range points {
		names[point] = points[(i+1)%len(points)]
	}
	return s.hash(names) == before
}

func resize[T any](items []T, n int) []T {
	if cap(items) < n {
		return make([]T, n)
	}
	return items[:n]
}
