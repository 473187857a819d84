package sat

// order is a heap of the variables that have been in a conflict during this query, the
// most active first. It may hold some that have a value.
type order struct {
	heap      []int32
	increment float64
	query     int32
}

const (
	decay       = 0.95
	maxActivity = 1e100
)

func (s *Solver) startQuery() {
	for _, v := range s.heap {
		s.vars[v].place = 0
	}
	s.heap = s.heap[:0]
	s.query++
}

// bump raises the activity of a variable that has a value.
func (s *Solver) bump(v *variable) {
	v.query = s.query
	v.activity += s.increment
	if v.activity > maxActivity {
		for i := range s.vars {
			s.vars[i].activity /= maxActivity
		}
		s.increment /= maxActivity
	}
	if v.place != 0 {
		s.raise(int(v.place) - 1)
	}
}

func (s *Solver) enqueue(v int32) {
	s.heap = append(s.heap, v)
	s.raise(len(s.heap) - 1)
}

func (s *Solver) put(v int32, at int) { s.heap[at], s.vars[v].place = v, int32(at+1) }

func (s *Solver) raise(at int) {
	v := s.heap[at]
	for at > 0 && s.vars[s.heap[(at-1)/2]].activity < s.vars[v].activity {
		s.put(s.heap[(at-1)/2], at)
		at = (at - 1) / 2
	}
	s.put(v, at)
}

func (s *Solver) dequeue() int32 {
	top, last := s.heap[0], len(s.heap)-1
	v, at := s.heap[last], 0
	for child := 1; child < last; child = 2*at + 1 {
		if child+1 < last && s.vars[s.heap[child+1]].activity > s.vars[s.heap[child]].activity {
			child++
		}
		if s.vars[s.heap[child]].activity <= s.vars[v].activity {
			break
		}
		s.put(s.heap[child], at)
		at = child
	}
	s.put(v, at)
	s.heap, s.vars[top].place = s.heap[:last], 0
	return top
}

func (s *Solver) suits(l Lit) bool { return !s.literals[l].told || s.theory.Suits(l) }

// mostActive returns the open variable with the highest activity, as it last was unless the theory would have less work the other way.
func (s *Solver) mostActive() (l Lit, found bool) {
	for len(s.heap) > 0 {
		s.work += 40
		l = Lit(2 * s.dequeue())
		if !s.IsOpen(l) {
			continue
		}
		if s.vars[l.Var()].negated {
			l = l.Not()
		}
		if !s.suits(l) && s.suits(l.Not()) {
			l = l.Not()
		}
		return l, true
	}
	return l, false
}
