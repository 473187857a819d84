// Package arrays proves in the kernel the lemmas by which the solver decides arrays.
//
// A claim cannot be proved while another's block is open, so [Prove] must come first. A trace
// gets only the lemmas that its proofs use. Each proof unfolds some facts, applies the hypothesis,
// and leaves the rest to the solver, with some earlier lemmas as its rules. The lemmas are in lemmas.go.
package arrays

import (
	"errors"
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/internal/axiom"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/horn/array"
)

// Prove gives a kernel that has no open block the lemmas that it lacks about the arrays that some obligations lead to.
func Prove(m *budget.Meter, r *proof.Recorder, obligations ...transform.Obligation) error {
	if !r.Kernel().Known(term.Functor{Name: array.At, Arity: 3}) {
		return nil
	}
	p := prover{meter: m, recorder: r, program: program.New(program.FromKernel(r.Kernel()))}
	p.proveLaws()
	shared := p.proveExtensionality()
	var found []*program.Predicate
	seen := map[*program.Predicate]bool{}
	visit := func(pred *program.Predicate) {
		if !seen[pred] {
			found, seen[pred] = append(found, pred), true
		}
	}
	for _, o := range obligations {
		for _, literal := range terms.Atoms(o.Clause) {
			visit(p.program.Of(literal).Mentioned())
		}
	}
	for i := 0; i < len(found); i++ {
		if sort, ok := found[i].ArraySort(); ok {
			p.proveSort(sort, shared)
		}
		for _, callee := range found[i].Callees {
			visit(callee)
		}
	}
	return p.err
}

// A prover does nothing more once it has an error.
type prover struct {
	meter    *budget.Meter
	recorder *proof.Recorder
	program  *program.Program
	names    map[term.Atom]term.Atom // of the predicates in the texts of clauses
	hasLaws  bool                    // so the solver may decide reads
	err      error
}

func (p *prover) read(text string) transform.Clause { return array.Read(text, p.names)[0] }

// define returns the clauses of a predicate, which a stored trace may have defined already.
func (p *prover) define(clauses []transform.Clause) []*transform.Rule {
	f := terms.Functor(clauses[0].Head)
	if p.err == nil && p.recorder.Definable(f) {
		p.err = p.recorder.Define(clauses...)
	}
	return p.recorder.Kernel().Clauses(f)
}

// prove returns c as a lemma, by induction on the first of the facts that it is to unfold.
func (p *prover) prove(c transform.Clause, unfold []int, rules ...*transform.Rule) *transform.Rule {
	if known := axiom.Find(p.recorder.Kernel(), c); known != nil || p.err != nil {
		return known
	}
	claim, g, err := p.recorder.Claim(c, unfold[:min(1, len(unfold))]...)
	if err == nil {
		in := induction{p, claim, solver.RulesOf(rules...), len(unfold)}
		err = in.unfold(g, unfold, map[int]int{})
	}
	if err == nil {
		err = p.recorder.Finish()
	}
	if err != nil {
		p.err = fmt.Errorf("the lemma on %s about arrays: %w", syntax.Format(c.Head), err)
		p.recorder.Abandon()
	}
	return claim
}

// An induction is the proof of one claim.
type induction struct {
	*prover
	claim    *transform.Rule
	rules    []solver.Rule
	unfolded int // how many facts
}

// unfold takes the cases of some facts. calls has, for each that has recurred, the position of its recursive call.
func (in induction) unfold(g *proof.Goal, facts []int, calls map[int]int) error {
	if len(facts) == 0 && len(calls) == in.unfolded && len(calls) > 0 {
		if err := in.alignCells(g); err != nil {
			return err
		}
		return in.recur(g, calls)
	}
	if len(facts) == 0 {
		return in.close(g)
	}
	cases, err := g.Unfold(facts[0], len(facts) == in.unfolded)
	for i := 0; i < len(cases) && err == nil; i++ {
		delete(calls, facts[0])
		if body := cases[i].Case().Body(); len(body) > 0 && terms.Functor(body[len(body)-1]) == terms.Functor(g.Fact(facts[0])) {
			calls[facts[0]] = cases[i].Len() - 1
		}
		err = in.unfold(cases[i], facts[1:], calls)
	}
	return err
}

// alignCells leaves the case in which the cells of two arrays that were unfolded have the same index.
// The solver would not think of comparing them.
func (in induction) alignCells(g *proof.Goal) error {
	for i := 0; in.unfolded == 2 && i < 2; i++ {
		one, other := term.Args(g.Fact(i))[0], term.Args(g.Fact(1 - i))[0]
		side, err := g.Split(term.New("$beyond", one, term.Args(other)[1]))
		if err == nil {
			err = in.close(side)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// recur applies the hypothesis to the recursive calls, with its other variables as they are in the goal.
// The cases in which some other premise fails go to the solver.
func (in induction) recur(g *proof.Goal, calls map[int]int) error {
	body := in.claim.Body()
	values := make(term.Subst, terms.Span(terms.Atoms(in.claim.Clause())))
	bind(values, in.claim.Head(), g.Head())
	for i, literal := range body {
		bind(values, literal, g.Fact(i))
	}
	for i, literal := range body {
		if at, ok := calls[i]; ok && !bind(values, literal, g.Fact(at)) {
			return in.close(g)
		}
	}
	on := make([]int, len(body))
	for i, literal := range body {
		premise := values.Apply(literal)
		if on[i] = g.Find(premise); on[i] >= 0 {
			continue
		}
		side, err := g.Split(transform.Negate(premise))
		if err == nil {
			err = in.close(side)
		}
		if err != nil {
			return err
		}
		on[i] = g.Len() - 1
	}
	if _, err := g.Fold(in.claim, on, values.Apply(in.claim.Head())); err != nil {
		return err
	}
	return in.close(g)
}

// bind gives each variable of a pattern its part of t, and reports whether t has its constructors.
func bind(values term.Subst, pattern, t term.Term) bool {
	if v, ok := pattern.(term.Var); ok {
		values[v] = t
		return true
	}
	f, ok := term.FunctorOf(t)
	ok = ok && f == terms.Functor(pattern)
	for i, arg := range term.Args(pattern) {
		ok = ok && bind(values, arg, term.Args(t)[i])
	}
	return ok
}

func (in induction) close(g *proof.Goal) error {
	const depth = 6
	opaque := func(f term.Functor) bool {
		return in.program.Predicate(f).Recursive() && (f.Name != array.At || !in.hasLaws)
	}
	closed, err := solver.Close(in.meter, g, solver.Options{Program: in.program, Opaque: opaque, Rules: in.rules, Depth: depth})
	if !closed && err == nil {
		return errors.New("a case does not follow")
	}
	return err
}
