package backward

import (
	"math/bits"
	"slices"

	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
)

// An instance is a lemma taken at some processes.
type instance struct {
	lemma    *lemma
	literals []cube.Literal // the sums last
	seen     int            // the latest scan that met it
}

// A shelf has the instances whose highest process is the same. Each is watched by
// two of its literals, one of which must hold before it can be of use.
type shelf struct {
	lemmas    int       // how many of the search's it has taken in
	watches   [][]watch // by atom
	unwatched []*instance
	// An instance with universal literals is good for just one number of processes.
	// These are all those for the shelf's, whatever their highest.
	universal []*instance
}

// A watch has the instances that wait for one literal.
type watch struct {
	mask      uint64
	instances []*instance
}

// stock brings the shelves for up to n processes up to date.
func (s *search) stock(n int) {
	for span := range n + 1 {
		sh := &s.shelves[span]
		for _, l := range s.lemmas[sh.lemmas:] {
			if l.refuted {
				continue
			}
			s.x.Instances(l.Cube, span, func(procs []int) bool {
				switch {
				case l.universal:
					sh.universal = append(sh.universal, s.instance(l, procs, span))
				case span == 0 && l.Procs == 0 || slices.Contains(procs, span-1) && l.Procs <= span:
					sh.add(s.instance(l, procs, span))
				}
				return s.meter.Err() == nil
			})
		}
		sh.lemmas = len(s.lemmas)
	}
}

// instance takes a lemma at some of n processes.
func (s *search) instance(l *lemma, procs []int, n int) *instance {
	s.meter.Spend(100 + 30*len(l.Literals))
	in := &instance{lemma: l, literals: make([]cube.Literal, len(l.Literals))}
	for i, literal := range l.Literals {
		in.literals[i] = s.x.Rename(literal, procs)
		for p := 0; p < n && literal.Universal(); p++ {
			if !slices.Contains(procs, p) {
				in.literals = append(in.literals, s.x.At(literal, p))
			}
		}
	}
	return in
}

func (sh *shelf) add(in *instance) {
	if len(in.literals) < 2 || in.literals[1].Kind == cube.Sign {
		sh.unwatched = append(sh.unwatched, in)
		return
	}
	for _, l := range in.literals[:2] {
		for l.ID >= len(sh.watches) {
			sh.watches = append(sh.watches, nil)
		}
		watches := &sh.watches[l.ID]
		i := slices.IndexFunc(*watches, func(w watch) bool { return w.mask == l.Mask })
		if i < 0 {
			i, *watches = len(*watches), append(*watches, watch{mask: l.Mask})
		}
		(*watches)[i].instances = append((*watches)[i].instances, in)
	}
}

// sortLiterals puts first the literals that are least likely to hold, and the sums,
// which are dear to decide, last.
func sortLiterals(literals []cube.Literal) {
	likelihood := func(l cube.Literal) int {
		if l.Kind == cube.Sign {
			return 1000
		}
		return 100*bits.OnesCount64(l.Mask)/bits.OnesCount64(l.All) - 20*bits.OnesCount16(l.Uses)
	}
	slices.SortStableFunc(literals, func(a, b cube.Literal) int { return likelihood(a) - likelihood(b) })
}

// undecided counts the literals of an instance that may or may not hold, and returns
// the last. It gives up, with a count above limit, on too many or on one that is false.
func (s *search) undecided(literals []cube.Literal, limit int) (n int, last cube.Literal) {
	for _, l := range literals {
		allowed := s.x.Allowed(l.Atom)
		if l.Kind == cube.Sign && allowed&l.Mask != 0 && allowed&^l.Mask != 0 {
			allowed = s.x.Examine(l.Atom)
		}
		if allowed&^l.Mask == 0 {
			continue
		}
		if n == limit || allowed&l.Mask == 0 || l.Universal() {
			return limit + 1, l
		}
		n, last = n+1, l
	}
	return n, last
}

// scan returns an instance that holds, or else appends to near those that all but do.
func (s *search) scan(near *[]*instance) *instance {
	s.scans++
	visited := 0
	defer func() { s.meter.Spend(50 + 12*visited) }()
	visit := func(instances []*instance) *instance {
		visited += len(instances) + 1
		for _, in := range instances {
			if in.seen == s.scans || in.lemma.refuted || in.lemma.dropped {
				continue
			}
			in.seen = s.scans
			switch n, _ := s.undecided(in.literals, 1); n {
			case 0:
				return in
			case 1:
				*near = append(*near, in)
			}
		}
		return nil
	}
	for span := range s.x.Procs() + 1 {
		sh := &s.shelves[span]
		if in := visit(sh.unwatched); in != nil {
			return in
		}
		for _, a := range s.x.Known() {
			if a.ID >= len(sh.watches) {
				continue
			}
			allowed := s.x.Allowed(a)
			for _, w := range sh.watches[a.ID] {
				if allowed&^w.mask != 0 {
					continue
				}
				if in := visit(w.instances); in != nil {
					return in
				}
			}
		}
	}
	return visit(s.shelves[s.x.Procs()].universal)
}

// cover looks for a chain of instances that covers an obligation. Each has one
// undecided literal, which is taken to be false from then on, and the last has none.
func (s *search) cover(o *obligation) bool {
	o.tried = len(s.lemmas)
	s.meter.Spend(30 * len(o.Before.Literals))
	if !s.x.Load(o.Before) {
		o.chain, o.covered = nil, true
		return true
	}
	if o.owner != nil && !o.owner.universal {
		if n, _ := s.undecided(o.owner.Literals, 0); n == 0 {
			o.chain, o.covered = o.owner.itself, true
			return true
		}
	}
	s.stock(o.Before.Procs)
	start := s.x.Mark()
	chain := s.chain[:0]
	for {
		s.near = s.near[:0]
		if in := s.scan(&s.near); in != nil {
			chain = append(chain, in)
			break
		}
		if len(s.near) == 0 || s.meter.Err() != nil {
			return false
		}
		closed := false
		if chain, closed = s.follow(chain, s.near); closed {
			break
		}
	}
	s.chain = chain
	o.chain, o.covered = slices.Clone(s.trim(chain, start)), true
	return true
}

// follow uses instances in turn, and appends to chain those that tell something.
// It reports whether no state is left.
func (s *search) follow(chain, instances []*instance) ([]*instance, bool) {
	s.meter.Spend(40 * len(instances))
	for _, in := range instances {
		n, l := s.undecided(in.literals, 1)
		if n > 1 {
			continue
		}
		chain = append(chain, in)
		if n == 0 || !s.x.Assume(l.Not()) {
			return chain, true
		}
	}
	return chain, false
}

// trim removes the links that a chain does not need. start is the mark before the first.
func (s *search) trim(chain []*instance, start int) []*instance {
	// Going backwards, a link is needed if those before it and the needed ones do not suffice.
	var scratch []*instance
	for needed := 1; needed < len(chain); needed++ {
		tail := chain[len(chain)-needed:]
		s.x.Undo(start)
		for i := 0; i < len(chain)-needed; i++ {
			mark := s.x.Mark()
			closed := false
			if scratch, closed = s.follow(scratch[:0], tail); closed {
				chain = append(chain[:i], tail...)
				break
			}
			s.x.Undo(mark)
			if _, closed = s.follow(scratch[:0], chain[i:i+1]); closed {
				return chain[:i+1]
			}
		}
	}
	return chain
}
