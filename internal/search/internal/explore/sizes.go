package explore

import (
	"errors"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/search/internal/flow"
)

// findSpine decides what the size of a state counts: the constructors that the
// recursion of init/1 adds. Beside a list or a tree, numbers do not count, for
// they are then the names of processes rather than their number.
func (s *System) findSpine() {
	s.spine = s.program.Spine(s.names.Init)
	wide := maps.Clone(s.spine)
	maps.DeleteFunc(wide, func(f term.Functor, _ bool) bool { return f.Arity == 1 })
	for depth := 2; depth <= 32 && len(wide) < len(s.spine); depth *= 2 {
		v := s.solver(s.init(), 1000, eval.SymbolWeight)
		v.Search(s.program.Source.Atoms(s.init()), depth, func() bool {
			n, modest := count(v, wide, term.Var(0))
			if n > 0 {
				s.spine = wide
			}
			return !modest
		})
	}
}

// unit returns the constructors that a size counts, unless they are just the
// cells of lists.
func (s *System) unit() (names []string) {
	for f := range s.spine {
		names = append(names, syntax.Format(f.Indicator()))
	}
	if len(names) == 1 && s.spine[term.Functor{Name: term.Cons, Arity: 2}] {
		return nil
	}
	slices.Sort(names)
	return names
}

func (s *System) init() term.Term { return term.New(s.names.Init.Name, term.Var(0)) }

// symbolsPerWork is how many symbols can be counted for one unit of work.
const symbolsPerWork = 128

// count returns how often the functors occur in t, and whether t is small enough to write out.
func count(v *eval.Solver, functors map[term.Functor]bool, t term.Term) (n int, modest bool) {
	visited := 0
	var visit func(term.Term)
	visit = func(t term.Term) {
		visited++
		if c, ok := v.Walk(t).(*term.Compound); ok {
			if functors[term.Functor{Name: c.Name(), Arity: c.Arity()}] {
				n++
			}
			for i := 0; i < c.Arity() && visited <= flow.MaxSymbols; i++ {
				visit(c.Arg(i))
			}
		}
	}
	visit(t)
	return n, v.Spend(visited/symbolsPerWork) && visited <= flow.MaxSymbols
}

// A Generation is the initial states of one size.
type Generation struct {
	States  []term.Term
	zones   []eval.Zone // for each of them
	partial bool        // there are more of this size
	unsure  bool        // there may be more, with longer derivations
	last    bool        // there is none of a larger size
}

// Last reports whether no larger size need be tried.
func (g Generation) Last() bool { return g.last || g.partial && len(g.States) == 0 }

// Start returns initial state i, or the zone of them, as a move.
func (g Generation) Start(i int) Move { return Move{State: g.States[i], Zone: g.zones[i]} }

const (
	initialSteps = 200_000 // for the initial states of one size
	// A last try at them goes this much deeper than any chain of clauses, for a few steps.
	deepDepth, deepSteps = 250, 2000
)

// Initial returns the initial states of a size, or the first limit of them.
func (s *System) Initial(size, limit int) (Generation, error) {
	// The size does not bound a recursion that builds nothing, so the depth must.
	depth := 4*size + 24
	g, err := s.initial(size, limit, depth, initialSteps)
	if err != nil || !g.unsure || g.partial {
		return g, err
	}
	found := len(g.States)
	if g, err = s.initial(size, limit, depth+8, initialSteps); err != nil || !g.unsure || g.partial {
		return g, err
	}
	g.partial = len(g.States) > found
	if s.endlessInit {
		return g, nil
	}
	deep, err := s.initial(size, limit, depth+deepDepth+s.clauses, deepSteps+s.clauses)
	s.endlessInit = deep.unsure || deep.partial
	if s.endlessInit {
		return g, err
	}
	return deep, err
}

func (s *System) initial(size, limit, depth, steps int) (g Generation, err error) {
	v, larger, current := s.solver(s.init(), steps, size+1), false, 0
	v.Admit = func() bool {
		var modest bool
		current, modest = count(v, s.spine, term.Var(0))
		larger = larger || current > size
		if !modest {
			v.GiveUp()
		}
		return modest && current <= size
	}
	seen := set{}
	v.Search(s.program.Source.Atoms(s.init()), depth, func() bool {
		if current < size {
			return false
		}
		if m, ok := s.target(v, 0, s.names.Init); ok && seen.isNew(m) {
			g.partial = len(g.States) == limit
			g.States, g.zones = append(g.States, m.State), append(g.zones, m.Zone)
		}
		return g.partial
	})
	if err = v.Err(); errors.Is(err, eval.ErrUnbounded) {
		g.partial, err = true, nil
	}
	g.States = slices.Clip(g.States[:min(limit, len(g.States))])
	g.unsure = v.Cut()
	g.last = !larger && !g.unsure && !g.partial
	return g, err
}
