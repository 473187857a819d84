package horn

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

const (
	// spareSymbols is how much inlining one predicate may add to the rules, beyond doubling them.
	spareSymbols = 3000
	// spareRules is how many it may add if the predicate would make a poor unknown.
	spareRules = 500
	// maxCalls bounds the calls of a rule into which a shared predicate is inlined.
	maxCalls = 5
	// maxForks bounds the nested choices among clauses in a shared predicate that is left to the solver, which would try their product.
	maxForks = 4
	// maxInlined bounds the predicates that one rule takes in. A long chain of equations fills the simplex's tableau.
	maxInlined = 100
	// maxWeight keeps the size of an expansion from overflowing.
	maxWeight = 1 << 30
)

// An outline is a predicate's rules as they would be after the inlining so far. Once it is
// settled, the predicate is an unknown unless it has been inlined.
type outline struct {
	source *program.Predicate
	rules  []sketch
	// typed says that its clauses give each argument a type, so that it has a shape by itself.
	typed            bool
	callers          []*outline
	inlined, settled bool
	summarised       bool // it leads to an unknown that is not recursive
	exhausted        bool // it is an unknown, and yet some call of it was unfolded
}

// A sketch is the calls of a rule, and the weight of the rest.
type sketch struct {
	calls []*outline
	weight
}

// A weight measures an expansion.
type weight struct {
	size    int // in symbols
	forks   int // the typed predicates with several clauses
	inlined int // the predicates that could have been unknowns
}

func (a weight) plus(b weight) weight {
	return weight{min(a.size+b.size, maxWeight), min(a.forks+b.forks, maxWeight), min(a.inlined+b.inlined, maxWeight)}
}

// cut decides which of the predicates beneath a claim are unknowns. It inlines one after another,
// unless that would multiply the rules out, so what is left of a loop is mostly its head.
func (s *System) cut(claim transform.Clause) {
	var order []*outline // callees first
	var sketchOf func(*outline, []program.Atom, int) sketch
	outlineOf := func(source *program.Predicate) *outline {
		if o := s.outlines[source]; o != nil {
			return o
		}
		o := &outline{source: source, typed: true}
		s.outlines[source] = o
		for _, c := range source.Clauses {
			o.rules = append(o.rules, sketchOf(o, c.Calls, c.Size))
			o.typed = o.typed && s.isTyped(c)
		}
		if !s.kept[source] && o.isHelper() {
			o.inlined, o.settled = true, true
		} else {
			order = append(order, o)
		}
		return o
	}
	sketchOf = func(caller *outline, body []program.Atom, size int) sketch {
		r := sketch{weight: weight{size: size}}
		for _, a := range body {
			if isConstraint(a.Pred) {
				continue
			}
			switch callee := outlineOf(a.Pred); {
			case callee.settled && callee.inlined && callee.isClosed():
				r.weight = r.plus(callee.weight())
			default:
				r.calls = append(r.calls, callee)
				callee.addCaller(caller)
			}
		}
		return r
	}
	query := new(outline)
	query.rules = []sketch{sketchOf(query, s.Program.Atoms(claim.Body...), 0)}
	for _, eager := range []func(rules, uses int) bool{
		func(rules, uses int) bool { return rules <= 1 && uses == 1 },
		func(rules, _ int) bool { return rules <= 1 },
		func(int, int) bool { return true },
	} {
		for _, o := range order {
			if !o.inlined && !s.kept[o.source] && eager(len(o.ways()), o.uses()) && o.isWorthInlining() {
				o.inline()
			}
		}
	}
	for _, o := range order {
		o.settled = true
		for _, r := range o.rules {
			o.summarised = o.summarised || slices.ContainsFunc(r.calls, func(callee *outline) bool {
				return !callee.source.Recursive() && (!callee.inlined || callee.summarised)
			})
		}
	}
}

// isConstraint reports whether the solver decides the literals of p by itself.
func isConstraint(p *program.Predicate) bool { return p.Given != program.Ordinary || p.OfArrays() }

// isTyped reports whether each variable of a head has a test of its own, or is in a call that gives it a type.
func (s *System) isTyped(c *program.Clause) bool {
	typed := make([]bool, c.Span)
	for _, a := range c.Calls {
		if o := s.outlines[a.Pred]; a.Pred.Arity == 1 && a.Pred.Given != program.Negation || o != nil && o.typed {
			for v := range term.Vars(a.Term) {
				typed[v] = true
			}
		}
	}
	return !slices.ContainsFunc(terms.Variables(c.Head), func(v term.Term) bool { return !typed[v.(term.Var)] })
}

// isHelper reports whether o is closed, and too small or too loose to deserve an invariant.
func (o *outline) isHelper() bool {
	return o.isClosed() && (!o.typed || o.weight().size < spareSymbols/10 && o.weight().forks <= maxForks)
}

func (o *outline) isClosed() bool {
	return !slices.ContainsFunc(o.rules, func(r sketch) bool { return len(r.calls) > 0 })
}

func (o *outline) weight() (w weight) {
	if o.typed && len(o.rules) > 1 && !isTable(o.source.Clauses) {
		w.forks = 1
	}
	for _, r := range o.rules {
		w = w.plus(r.weight)
	}
	return w
}

func (o *outline) addCaller(caller *outline) {
	if !o.settled && !slices.Contains(o.callers, caller) {
		o.callers = append(o.callers, caller)
	}
}

func (r sketch) count(o *outline) (n int) {
	for _, call := range r.calls {
		if call == o {
			n++
		}
	}
	return n
}

func (o *outline) uses() (n int) {
	for _, caller := range o.callers {
		for _, r := range caller.rules {
			n += r.count(o)
		}
	}
	return n
}

// ways returns the rules that a call of o gives. The solver takes the cases of a closed one.
func (o *outline) ways() []sketch {
	if o.isClosed() {
		return []sketch{{weight: o.weight()}}
	}
	return o.rules
}

func (o *outline) isWorthInlining() bool {
	if slices.Contains(o.callers, o) {
		return false
	}
	ways, loose := o.ways(), !o.typed && !o.source.Recursive()
	rules, symbols, shared := len(ways), 2*o.weight().size+spareSymbols, o.uses() > 1
	if shared && o.typed && o.isClosed() && o.weight().forks > maxForks {
		return false
	}
	if loose {
		rules += spareRules
	}
	for _, caller := range o.callers {
		for _, r := range caller.rules {
			if r.count(o) == 0 {
				continue
			}
			results, fits := r.expand(o, rules+1)
			if !fits {
				return false
			}
			rules, symbols = rules+1-len(results), symbols+2*r.size
			for _, result := range results {
				symbols -= result.size
				if !loose && (result.inlined > maxInlined || shared && len(result.calls) > max(maxCalls, len(r.calls))) {
					return false
				}
			}
		}
	}
	return loose && len(ways) > 1 || symbols >= 0
}

// expand returns the rules that r gives when o is inlined, unless they are more than a limit.
func (r sketch) expand(o *outline, limit int) (results []sketch, fits bool) {
	results = []sketch{{slices.DeleteFunc(slices.Clone(r.calls), func(call *outline) bool { return call == o }), r.weight}}
	for range r.count(o) {
		if len(results)*len(o.ways()) > limit {
			return nil, false
		}
		var next []sketch
		for _, a := range results {
			for _, b := range o.ways() {
				next = append(next, sketch{slices.Concat(a.calls, b.calls), a.plus(b.weight).plus(weight{inlined: 1})})
			}
		}
		results = next
	}
	return results, true
}

func (o *outline) inline() {
	o.inlined = true
	for _, caller := range o.callers {
		var rules []sketch
		for _, r := range caller.rules {
			results, _ := r.expand(o, maxWeight)
			rules = append(rules, results...)
		}
		caller.rules = rules
	}
	for _, r := range o.rules {
		for _, callee := range r.calls {
			callee.callers = slices.DeleteFunc(callee.callers, func(caller *outline) bool { return caller == o })
			for _, caller := range o.callers {
				callee.addCaller(caller)
			}
		}
	}
}

// isUnknown reports whether a goal stays in a rule as a call.
func (s *System) isUnknown(source *program.Predicate, goal term.Term) bool {
	o := s.outlines[source]
	if o == nil || o.inlined {
		return false
	}
	exhausted := !s.kept[source] && source.Recursive() && source.Exhausts(goal)
	o.exhausted = o.exhausted || exhausted
	return !exhausted
}

// hidesUnknown reports whether a goal that is no call must be unfolded, so that the calls beneath it show.
func (s *System) hidesUnknown(source *program.Predicate, goal term.Term) bool {
	return !s.Closed(goal) || s.outlines[source].summarised
}

// Keep makes every call of a predicate that of an unknown. It must come before the first query.
func (s *System) Keep(f term.Functor) { s.kept[s.Program.Predicate(f)] = true }

// Fate returns the unknown of a predicate, or says that it is inlined. It does neither if no query needs it.
func (s *System) Fate(f term.Functor) (unknown *Predicate, inlined bool) {
	source := s.Program.Predicate(f)
	return s.unknowns[source], s.outlines[source] != nil && s.outlines[source].inlined
}

// Unfolded reports whether a recursion has been unfolded to its end somewhere, in the place of a call.
func (s *System) Unfolded(f term.Functor) bool {
	o := s.outlines[s.Program.Predicate(f)]
	return o != nil && o.exhausted
}
