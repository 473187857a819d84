// Package lists rewrites what a goal says about lists into statements about a few of their
// cells, and about sums over their elements.
//
// It reasons with these predicates of its own, and one for sorted lists (sorted.go):
//
//	list(L)             L is a proper list
//	at(L, I, X)         X is the element at position I: a cell
//	put(L, I, X, Y, M)  M is L with Y in the place of X, at I
//	cut(L, I, X, R)     R is L without X, at I
//	seam(B, I, T, L)    L is B followed by T, which starts at I
//
// A program's recursive predicate is recognised by its clauses (traversal.go). One that stops
// somewhere in a list is restated by seams (search.go), which are then joined into reads and
// writes (join.go). One that goes to the end stays, with lemmas of its own (sweep.go, totals.go).
// So does one that sorts or merges (mixer.go). Each such fact links some lists, and a cell of one is followed along the links into the others
// (cells.go). A negation is instantiated at the cells (guard.go), or shows where a search
// failed (stuck.go). Sums of weights (gauge.go) are
// related across the links as well (measure.go, sums.go), and a total that its known cells do
// not account for gives a further cell (witness.go), as does one that exceeds a length (pigeonhole.go).
// specialise.go splits a case on the few values of what is counted.
//
// Every lemma is proved when it is first wanted. If that fails, or a predicate is not recognised,
// the goal merely knows less.
package lists

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/listview/internal/draft"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Theory has the predicates and lemmas about the lists of one program.
type Theory struct {
	*draft.Book
	// First is the position of a list's first element, as the program counts.
	First term.Int

	// WantsSorted says that some negation would tell more of a list that is known to be sorted.
	WantsSorted bool
	// Resorts says that elements are put in front of a list which is then sorted. If it was sorted before, that only inserts them.
	Resorts bool

	list, at, put, cut, seam, above, sorted term.Functor

	traversals map[string]*traversal
	denials    map[string][]*denial
	weights    map[term.Functor]*Weight
	gaugeOf    map[term.Functor]*Gauge
	key        []byte                 // room for making one
	lemmas     map[string]*draft.Rule // those that are costly even to state
}

// New returns the theory for a program whose steps are those of a predicate.
func New(book *draft.Book, steps term.Functor) *Theory {
	t := &Theory{
		Book: book, First: 1, traversals: map[string]*traversal{}, denials: map[string][]*denial{}, weights: map[term.Functor]*Weight{},
		gaugeOf: map[term.Functor]*Gauge{}, lemmas: map[string]*draft.Rule{},
	}
	for _, p := range program.Reachable(book.Program.Predicate(steps)) {
		if !p.Recursive() {
			continue
		}
		if first, ok := t.traversalOf(terms.MostGeneral(p.Functor)).countsFrom(); ok {
			t.First = first
			break
		}
	}
	t.define()
	t.defineSorted()
	return t
}

func (t *Theory) define() {
	t.list, t.at, t.put = t.Fresh("proper_list", 1), t.Fresh("list_at", 3), t.Fresh("list_put", 5)
	t.cut, t.seam = t.Fresh("list_cut", 4), t.Fresh("list_seam", 4)
	const l, m, b, i, j, x, y, h term.Var = 0, 1, 2, 3, 4, 5, 6, 7
	further := func(head, call term.Term) transform.Clause {
		return transform.Clause{Head: head, Body: []term.Term{call, integer(j), integer(i), same(i, plus(j, term.Int(1)))}}
	}
	fact := func(head term.Term) transform.Clause { return transform.Clause{Head: head} }
	t.Define(fact(t.List(term.Nil)), transform.Clause{Head: t.List(cons(h, l)), Body: []term.Term{t.List(l)}})
	t.Define(fact(t.At(cons(x, l), t.First, x)), further(t.At(cons(h, l), i, x), t.At(l, j, x)))
	t.Define(fact(atom(t.put, cons(x, l), t.First, x, y, cons(y, l))),
		further(atom(t.put, cons(h, l), i, x, y, cons(h, m)), atom(t.put, l, j, x, y, m)))
	t.Define(fact(atom(t.cut, cons(x, l), t.First, x, l)),
		further(atom(t.cut, cons(h, l), i, x, cons(h, m)), atom(t.cut, l, j, x, m)))
	t.Define(fact(atom(t.seam, term.Nil, t.First, m, m)),
		further(atom(t.seam, cons(h, b), i, m, cons(h, l)), atom(t.seam, b, j, m, l)))
}

// List returns list(l).
func (t *Theory) List(l term.Term) term.Term { return atom(t.list, l) }

// At returns at(l, i, x).
func (t *Theory) At(l, i, x term.Term) term.Term { return atom(t.at, l, i, x) }

// Position returns the literals that hold of every position.
func (t *Theory) Position(i term.Term) []term.Term {
	return []term.Term{integer(i), atMost(t.First, i)}
}

// placed is the lemma that the second argument of p is a position.
func (t *Theory) placed(p term.Functor) *draft.Rule {
	premise := terms.MostGeneral(p)
	return t.Induct(draft.Lemma{Name: "position", Premises: []term.Term{premise}, Cases: draft.One(t.Position(term.Args(premise)[1])...)}, nil)
}

// Placed returns g with the facts that the second argument of a cell is a position.
func (t *Theory) Placed(g *draft.Goal, cell int) *draft.Goal { return g.Use(t.placed(t.at), cell)[0] }

// induct proves a lemma with the help of those on positions, and of some more.
func (t *Theory) induct(name string, premises []term.Term, cases [][]term.Term, more ...func() *draft.Rule) *draft.Rule {
	return t.Induct(draft.Lemma{Name: name, Premises: premises, Cases: cases}, func() (rules []*draft.Rule) {
		for _, p := range []term.Functor{t.at, t.put, t.cut, t.seam} {
			if slices.ContainsFunc(premises, func(premise term.Term) bool { return terms.Functor(premise) == p }) {
				rules = append(rules, t.placed(p))
			}
		}
		for _, lemma := range more {
			rules = append(rules, lemma())
		}
		return rules
	})
}

// remember returns the lemma that state gave for a variant of the same terms, or calls it.
func (t *Theory) remember(kind term.Atom, about []term.Term, state func() *draft.Rule) *draft.Rule {
	key := variantKey(append([]term.Term{kind}, about...)...)
	r, known := t.lemmas[key]
	if !known {
		r = state()
		t.lemmas[key] = r
	}
	return r
}

func variantKey(ts ...term.Term) string {
	renamed, _ := term.Renumber(ts...)
	return terms.Key(renamed...)
}

func atom(p term.Functor, args ...term.Term) term.Term { return term.New(p.Name, args...) }
func all(literals ...term.Term) []term.Term            { return literals }
func cons(head, tail term.Term) term.Term              { return term.New(term.Cons, head, tail) }
func equal(a, b term.Term) term.Term                   { return term.New("=", a, b) }
func integer(x term.Term) term.Term                    { return term.New(transform.Integer, x) }
func atMost(a, b term.Term) term.Term                  { return term.New(transform.AtMost, a, b) }
func same(a, b term.Term) term.Term                    { return term.New(transform.SameValue, a, b) }
func plus(a, b term.Term) term.Term                    { return term.New("+", a, b) }
func minus(a, b term.Term) term.Term                   { return term.New("-", a, b) }

// Less returns the literal that one number is below another.
func Less(a, b term.Term) term.Term { return transform.Negate(atMost(b, a)) }

// Differ returns the literal that two numbers differ.
func Differ(a, b term.Term) term.Term { return transform.Negate(same(a, b)) }

// sum returns the sum of some terms.
func sum(ts ...term.Term) term.Term {
	if len(ts) == 0 {
		return term.Int(0)
	}
	total := ts[0]
	for _, t := range ts[1:] {
		total = plus(total, t)
	}
	return total
}

// uncons returns the first element of a list and the rest.
func uncons(l term.Term) (head, tail term.Term, ok bool) {
	c, ok := term.As(l, term.Cons, 2)
	if !ok {
		return nil, nil, false
	}
	return c.Arg(0), c.Arg(1), true
}

func indexOf(ts []term.Term, t term.Term) int {
	return slices.IndexFunc(ts, func(u term.Term) bool { return term.Equal(t, u) })
}

func mapTerms(ts []term.Term, f func(term.Term) term.Term) []term.Term {
	results := make([]term.Term, len(ts))
	for i, t := range ts {
		results[i] = f(t)
	}
	return results
}

// without returns those of ts that do not pass a test.
func without(ts []term.Term, test func(term.Term) bool) []term.Term {
	return slices.DeleteFunc(slices.Clone(ts), test)
}
