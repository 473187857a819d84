package tableau

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The stock has the lemmas that are wanted too often to look them up by their claims, and the helper predicates.
type stock struct {
	irreflexive, symmetric, functional *transform.Rule
	parts                              map[int]*transform.Rule
	readable, notBefore                term.Functor
}

const va, vb, vc, vd = term.Var(0), term.Var(1), term.Var(2), term.Var(3)

func clause(head term.Term, body ...term.Term) transform.Clause {
	return transform.Clause{Head: head, Body: body}
}

func not(atom term.Term) term.Term   { return transform.Negate(atom) }
func equal(a, b term.Term) term.Term { return term.New("=", a, b) }

func (p *Prover) at(array, index, value term.Term) term.Term {
	return term.New(p.layout.At.Name, array, index, value)
}

func (p *Prover) clause(f term.Functor, i int) *transform.Rule {
	return p.recorder.Kernel().Clause(f, i)
}

func last(g *proof.Goal) int { return g.Len() - 1 }

func arg(g *proof.Goal, fact, i int) term.Term { return g.Fact(fact).(*term.Compound).Arg(i) }

// conclude closes g by a fold that gives its head, or false.
func conclude(g *proof.Goal, rule *transform.Rule, on ...int) {
	must(g.Fold(rule, on, nil))
	check(g.Close())
}

// deny closes g by a fact \+ T = T.
func (p *Prover) deny(g *proof.Goal, fact int) {
	check(g.Close(must(g.Fold(p.clause(terms.Equals, 0), nil, not(g.Fact(fact)))), fact))
}

func (p *Prover) irreflexive() *transform.Rule {
	if p.stock.irreflexive == nil {
		p.stock.irreflexive = p.prove(clause(transform.False, not(equal(va, va))), func(g *proof.Goal) { p.deny(g, 0) })
	}
	return p.stock.irreflexive
}

func (p *Prover) symmetric() *transform.Rule {
	if p.stock.symmetric == nil {
		p.stock.symmetric = p.prove(clause(not(equal(vb, va)), not(equal(va, vb))), func(g *proof.Goal) {
			p.deny(must(must(g.Split(equal(vb, va))).Unfold(1, false))[0], 0)
			check(g.Close())
		})
	}
	return p.stock.symmetric
}

// functional says that a cell has one value.
func (p *Prover) functional() *transform.Rule {
	if p.stock.functional != nil {
		return p.stock.functional
	}
	p.stock.functional = p.prove(clause(equal(vc, vd), p.at(va, vb, vc), p.at(va, vb, vd)), func(g *proof.Goal) {
		for _, first := range must(g.Unfold(0, true)) {
			for _, both := range must(first.Unfold(1, false)) {
				switch both.Len() { // a read that passes over a write adds two facts
				case 2:
					conclude(both, p.clause(terms.Equals, 0))
				case 4:
					p.deny(both, 2)
				default:
					conclude(both, g.Case(), 3, 5)
				}
			}
		}
	}, 0)
	return p.stock.functional
}

// total says that the arrays which pass a test have a value in each cell. Its head, of the form returned, unfolds to a read.
func (p *Prover) total(test term.Functor) (*transform.Rule, *form) {
	if p.stock.readable.Name == "" {
		p.stock.readable = p.recorder.Fresh("readable", 2)
		check(p.recorder.Define(clause(term.New(p.stock.readable.Name, va, vb), p.at(va, vb, vc))))
	}
	readable := p.stock.readable
	finish := func(g *proof.Goal, by int, value term.Term, on ...int) {
		cell := term.Args(g.Head())
		conclude(g, p.clause(readable, 0), must(g.Fold(p.clause(p.layout.At, by), on, p.at(cell[0], cell[1], value))))
	}
	return p.lemma(clause(term.New(readable.Name, va, vb), term.New(test.Name, va)), func(g *proof.Goal) {
		cases := must(g.Unfold(0, true))
		finish(cases[0], 0, term.Args(arg(cases[0], 0, 0))[0])
		other := cases[1]
		write, index := term.Args(arg(other, 0, 0)), term.Args(other.Head())[1]
		here := must(other.Split(equal(write[1], index)))
		here = must(here.Unfold(last(here), false))[0]
		finish(here, 1, term.Args(arg(here, 0, 0))[2])
		differs := last(other)
		other = must(other.Unfold(must(other.Fold(g.Case(), []int{1}, term.New(readable.Name, write[0], index))), false))[0]
		finish(other, 2, arg(other, last(other), 2), differs, last(other))
	}, 0), p.formOf(readable)
}

// typedCell says that the cells of the arrays which pass a test pass theirs.
func (p *Prover) typedCell(test term.Functor) *transform.Rule {
	return p.lemma(clause(term.New(p.layout.Elements[test].Name, vc), p.at(va, vb, vc), term.New(test.Name, va)), func(g *proof.Goal) {
		for i, read := range must(g.Unfold(0, true)) {
			if typed := must(read.Unfold(1, false))[0]; i < 2 {
				check(typed.Close())
			} else {
				conclude(typed, g.Case(), 3, 4)
			}
		}
	}, 0)
}

// typedPart says that variable i of a state passes its test.
func (p *Prover) typedPart(i int) *transform.Rule {
	if p.stock.parts == nil {
		p.stock.parts = map[int]*transform.Rule{}
	}
	if p.stock.parts[i] == nil {
		claim := clause(term.New(p.layout.Tests[i].Name, term.Var(i+1)), term.New(p.layout.State.Name, p.layout.Shape))
		p.stock.parts[i] = p.prove(claim, func(g *proof.Goal) { check(must(g.Unfold(0, false))[0].Close()) })
	}
	return p.stock.parts[i]
}

// notBefore turns \+ A @< B into an atom of the form returned, which unfolds to A = B or B @< A.
func (p *Prover) notBefore() (*transform.Rule, *form) {
	earlier := term.New(transform.Before, vb, va)
	if p.stock.notBefore.Name == "" {
		f := p.recorder.Fresh("not_before", 2)
		check(p.recorder.Define(clause(term.New(f.Name, va, va)), clause(term.New(f.Name, va, vb), earlier)))
		p.stock.notBefore = f
	}
	f := p.stock.notBefore
	return p.lemma(clause(term.New(f.Name, va, vb), not(term.New(transform.Before, va, vb))), func(g *proof.Goal) {
		conclude(must(g.Split(earlier)), p.clause(f, 1), 1)
		conclude(must(g.Unfold(must(g.Fold(p.recorder.Law(transform.Totality), []int{0, 1}, nil)), false))[0], p.clause(f, 0))
	}), p.formOf(f)
}

// membership says that a fixed process is in the list of them.
func (p *Prover) membership(process term.Term) *transform.Rule {
	all := p.layout.Procs
	from := func(i int) term.Term { return term.New(p.layout.Member.Name, process, term.List(all[i:]...)) }
	return p.lemma(clause(from(0)), func(g *proof.Goal) {
		i := int(process.(term.Int)) - 1
		must(g.Fold(p.clause(p.layout.Member, 0), nil, from(i)))
		for ; i > 0; i-- {
			must(g.Fold(p.clause(p.layout.Member, 1), []int{last(g)}, from(i-1)))
		}
		check(g.Close())
	})
}

// byCases proves a claim whose literals restrict one variable, or are about constants, by trying each value.
func (p *Prover) byCases(claim transform.Clause) *transform.Rule {
	return p.lemma(claim, func(g *proof.Goal) {
		if claim.Head != transform.False {
			denied := must(g.Split(not(claim.Head)))
			check(g.Close())
			g = denied
		}
		p.exhaust(g, 0)
	})
}

// exhaust unfolds the atoms of g from a position on, and closes the cases that are left by a negation.
func (p *Prover) exhaust(g *proof.Goal, from int) {
	for i := from; i < g.Len(); i++ {
		if !transform.Given(g.Fact(i)) {
			for _, c := range must(g.Unfold(i, false)) {
				p.exhaust(c, i+1)
			}
			return
		}
	}
	for i := range g.Len() {
		atom, negated := transform.AtomOf(g.Fact(i))
		for _, r := range p.clauses(terms.Functor(atom)) {
			if negated && make(term.Subst, 1).Match(r.Head, atom) {
				check(g.Close(must(g.Fold(r.source, nil, atom)), i))
				return
			}
		}
	}
	check(ErrOpen)
}
