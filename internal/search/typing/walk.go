package typing

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/search/typing/internal/types"
)

// maxVisits is how often a walk looks at one call.
const maxVisits = 4

const none = -1

// A fact says that a term of a clause has a type. It rests only on the facts before it.
type fact struct {
	term term.Term // nil if the fact is that the clause has no answer
	typ  *types.Type
	why  reason
	// from, index and other are as the comment on the reason says.
	from, index, other int
	previous           int // once it is the best fact about a variable: the best before it, or none
}

type reason uint8

const (
	stated   reason = iota // it is a fact of the goal
	spelled                // the goal has the literals that make the variable a number of that kind
	part                   // the term is argument index of that of fact from
	met                    // facts from and other both hold
	answered               // the term is argument index of call other, given the first from facts
	narrowed               // fact from holds, and so does denial index
	denied                 // the atom of denial index is plainly true
	integral               // comparison index equates the variable to an integer, by the first from facts
	deduced                // the comparisons imply it, with the first from facts
)

// A walk finds the types of a clause's variables.
type walk struct {
	*analysis
	clause *clause
	facts  []fact
	taken  int     // how many of the facts have been drawn on
	best   []int   // for each variable, the fact with all that is known of it, or none
	visits []visit // for each call
	tested bool    // no variable has changed since the denials and comparisons were looked at
	absurd int     // a fact that cannot hold, or none
}

type visit struct {
	count int
	due   bool
}

func (a *analysis) newWalk(c *clause) *walk {
	w := &walk{
		analysis: a, clause: c, absurd: none, facts: make([]fact, 0, 2*c.Span+4),
		best: slices.Repeat([]int{none}, c.Span), visits: slices.Repeat([]visit{{due: true}}, len(c.calls)),
	}
	for _, guard := range c.guards {
		tested, kind := guardOf(guard)
		w.add(fact{term: tested, typ: a.Numbers(kind)})
	}
	a.Work += 2
	return w
}

func (w *walk) add(f fact) {
	if f.typ != w.Any {
		w.facts = append(w.facts, f)
	}
}

// bestBefore returns the fact with all that the first so many say of a variable, or none.
func (w *walk) bestBefore(v term.Var, count int) int {
	at := w.best[v]
	for at >= count {
		at = w.facts[at].previous
	}
	return at
}

// typeOf returns the type that a term has by the first so many facts.
func (w *walk) typeOf(t term.Term, count int) *types.Type { return w.Of(t, w.variableTypes(count)) }

func (w *walk) variableTypes(count int) func(term.Var) *types.Type {
	return func(v term.Var) *types.Type {
		if at := w.bestBefore(v, count); at != none {
			return w.facts[at].typ
		}
		return w.Any
	}
}

// eachAnswer takes the walk to its end in every case that does not turn out absurd.
func (w *walk) eachAnswer(yield func(*walk)) {
	cases := w.advance(func() bool { return false })
	for _, c := range cases {
		w.choose(c).eachAnswer(yield)
	}
	if cases == nil && w.absurd == none {
		yield(w)
	}
}

// choose returns a walk that goes on from one of the cases of the last fact taken.
func (w *walk) choose(c types.Case) *walk {
	next := *w
	next.facts, next.best, next.visits = slices.Clone(w.facts), slices.Clone(w.best), slices.Clone(w.visits)
	for i, arg := range term.Args(w.facts[w.taken-1].term) {
		next.add(fact{term: arg, typ: c.Args[i]})
	}
	return &next
}

// advance goes on until nothing more is to be learned, a fact is absurd, or enough is known. If
// instead it comes to a term that fits several cases of its type, it returns those.
func (w *walk) advance(enough func() bool) []types.Case {
	for w.absurd == none {
		switch {
		case w.taken < len(w.facts):
			w.taken++
			if cases := w.take(w.taken - 1); cases != nil {
				return cases
			}
		case enough() || !w.goesOn():
			return nil
		case !w.tested:
			w.tested = true
			w.applyDenials()
			if w.taken == len(w.facts) {
				w.applyComparisons()
			}
		case !w.visitNext():
			return nil
		}
	}
	return nil
}

// take draws on a fact, or returns the cases among which it must choose.
func (w *walk) take(at int) []types.Case {
	f := w.facts[at]
	if v, ok := f.term.(term.Var); ok && f.typ != w.Empty {
		w.learn(v, at)
		return nil
	}
	if f.typ == w.Empty || !w.admits(f.typ, f.term) {
		w.absurd = at
		return nil
	}
	c, ok := f.term.(*term.Compound)
	if !ok {
		return nil
	}
	cases := f.typ.With(w.SymbolOf(c))
	if len(cases) == 1 {
		for i, arg := range c.All() {
			w.add(fact{term: arg, typ: cases[0].Args[i], why: part, from: at, index: i})
		}
	} else if !w.Within(w.typeOf(c, at), f.typ) {
		return cases
	}
	return nil
}

// admits reports whether a type has the number, or a case for the symbol, of a term that is no variable.
func (a *analysis) admits(t *types.Type, x term.Term) bool {
	if n := a.NumberOf(x); n != types.NoNumber {
		return t == a.Any || n <= t.Number
	}
	return t == a.Any || t.With(a.SymbolOf(x)) != nil
}

// learn takes a fact about a variable.
func (w *walk) learn(v term.Var, at int) {
	known, t := w.best[v], w.facts[at].typ
	old := w.Any
	if known != none {
		old = w.facts[known].typ
	}
	switch {
	case w.Within(old, t):
		return
	case !w.Within(t, old):
		w.facts = append(w.facts, fact{term: v, typ: w.Meet(old, t), why: met, from: known, other: at})
		return
	}
	w.facts[at].previous, w.best[v], w.tested = known, at, false
	if old.Open || w.Signs { // otherwise it would tell a call nothing that matters
		w.recall(v, at)
	}
}

// recall makes due the calls that a new fact about a variable may tell something.
func (w *walk) recall(v term.Var, at int) {
	for w.facts[at].why == part || w.facts[at].why == met {
		if f := w.facts[at]; f.why == part {
			at = f.from
		} else {
			at = f.other
		}
	}
	for i, c := range w.clause.calls {
		first := slices.Index(c.variables, v)
		own := w.facts[at].why == answered && w.facts[at].other == i
		if first >= 0 && (!own || slices.Contains(c.variables[first+1:], v)) {
			w.visits[i].due = true
		}
	}
}

// visitNext looks up the first call that is due, and reports whether there was one.
func (w *walk) visitNext() bool {
	at := slices.IndexFunc(w.visits, func(v visit) bool { return v.due && v.count < maxVisits })
	if at < 0 {
		return false
	}
	c, count := w.clause.calls[at], len(w.facts)
	again := w.visits[at].count > 0
	w.visits[at] = visit{count: w.visits[at].count + 1}
	if again && !slices.ContainsFunc(c.variables, w.hasMoreToLearn) {
		return true
	}
	inputs := w.inputsOf(c, count)
	e := w.lookUp(c.pred, inputs)
	if !e.succeeds {
		w.add(fact{typ: w.Empty, why: answered, from: count, index: none, other: at})
	}
	for i, t := range e.outputs {
		if !w.Within(inputs[i], t) {
			w.add(fact{term: c.args[i], typ: t, why: answered, from: count, index: i, other: at})
		}
	}
	return true
}

func (w *walk) hasMoreToLearn(v term.Var) bool {
	t := w.typeOf(v, len(w.facts))
	return t.Open || w.Signs && t.IsNumeric()
}

func (w *walk) inputsOf(c call, count int) []*types.Type {
	inputs := make([]*types.Type, len(c.args))
	for i, arg := range c.args {
		inputs[i] = w.typeOf(arg, count)
	}
	return inputs
}

func (w *walk) applyDenials() {
	for i, d := range w.clause.denials {
		if v, ok := d.variable.(term.Var); !ok {
			w.add(fact{typ: w.Empty, why: denied, index: i})
		} else if at := w.best[v]; at != none {
			if t := w.narrow(w.facts[at].typ, d); t != w.facts[at].typ {
				w.add(fact{term: v, typ: t, why: narrowed, from: at, index: i})
			}
		}
	}
}
