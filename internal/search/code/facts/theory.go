package facts

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/golang/logic"
)

// A theory has what the solver is told about the predicates of a claim's theories. It knows
// those that are not recursive by their clauses.
type theory struct {
	// definitions fold and unfold the recursive predicates by one step, and say which are functions.
	definitions []solver.Rule
	// rules are for queries. They add the theorems and assumptions. They do not fold or unfold
	// the predicates that read and write lists by position, of which list.go says all.
	rules []solver.Rule

	// These are the library predicates that are in use, under the name that each theory has for them.
	nths, sets, appends, lengths []term.Atom
	// shapes are the predicates of one argument, and for each function of one argument, that it has a value.
	shapes []term.Atom
}

// theories returns the claim's theories as one. The first call has the kernel prove their lemmas.
func (f *Facts) theories() *theory {
	if f.theory != nil {
		return f.theory
	}
	f.theory = new(theory)
	if len(f.claim.Theories) == 0 {
		return f.theory
	}
	th, kernel := f.theory, f.context.Recorder.Kernel()
	s := student{Facts: f, recorder: f.context.Recorder, program: program.New(program.FromKernel(kernel))}
	stated := map[string]bool{}
	for _, t := range f.claim.Theories {
		for _, statement := range slices.Concat(t.Statements, t.Assumptions) {
			stated[statement.Name] = true
		}
	}
	for _, r := range kernel.Assumptions() {
		if stated[r.Basis()[0]] {
			th.rules = append(th.rules, solver.RulesOf(r)...)
		}
	}
	// Callees come last, and their lemmas are needed first.
	for _, p := range slices.Backward(program.Reachable(s.mentioned()...)) {
		s.study(p)
	}
	return th
}

// A student proves the lemmas about a theory's predicates.
type student struct {
	*Facts
	recorder *proof.Recorder
	program  *program.Program
}

// mentioned returns the predicates in the theorems and the annotations.
func (s student) mentioned() (predicates []*program.Predicate) {
	mention := func(p term.Functor) { predicates = append(predicates, s.program.Predicate(p)) }
	for _, r := range s.theory.rules {
		for _, literal := range terms.Atoms(r.Clause) {
			if atom, _ := transform.AtomOf(literal); !transform.Given(atom) {
				mention(terms.Functor(atom))
			}
		}
	}
	formulas := []*logic.Expr{s.all(s.claim.Goal.Pre), s.all(s.claim.Goal.Post)}
	for _, c := range s.claim.Contracts {
		formulas = append(formulas, s.all(c.Spec.Pre), s.all(c.Spec.Post))
	}
	for _, p := range s.claim.Procs {
		for _, step := range p.Steps {
			if step.Action == logic.Check {
				formulas = append(formulas, step.Holds)
			}
		}
	}
	for _, atom := range s.survey(formulas...).atoms {
		mention(term.Functor{Name: term.Atom(atom.Name), Arity: len(atom.Args)})
	}
	return predicates
}

func (s student) study(p *program.Predicate) {
	th, positional := s.theory, false
	for _, t := range s.claim.Theories {
		switch p.Functor {
		case term.Functor{Name: t.Nth, Arity: 3}:
			th.nths, positional = append(th.nths, p.Name), true
		case term.Functor{Name: t.SetNth, Arity: 4}:
			th.sets, positional = append(th.sets, p.Name), true
		case term.Functor{Name: t.Append, Arity: 3}:
			th.appends = append(th.appends, p.Name)
		case term.Functor{Name: t.Length, Arity: 2}:
			th.lengths = append(th.lengths, p.Name)
		}
	}
	if p.Arity == 1 {
		th.shapes = append(th.shapes, p.Name)
	}
	if !p.Recursive() {
		if len(p.Clauses) == 1 && s.leadsToNth(p) {
			s.context.Reveal(p.Functor, s.recorder.Kernel().Clause(p.Functor, 0).Clause())
		}
		return
	}
	steps := append(solver.RulesOf(s.recorder.Kernel().Clauses(p.Functor)...), s.inversions(p)...)
	if !positional {
		th.rules = append(th.rules, steps...)
	}
	th.definitions = append(th.definitions, steps...)
	atom := terms.MostGeneral(p.Functor)
	if c := p.Counter; c != nil {
		count := term.Args(atom)[c.Argument]
		s.learn(s.derive(transform.Clause{Head: term.New(transform.Integer, count), Body: []term.Term{atom}}))
		s.learn(s.derive(transform.Clause{Head: term.New(transform.AtMost, c.Least, count), Body: []term.Term{atom}}))
	}
	if p.Arity == 1 {
		return
	}
	functional := s.functional(p)
	s.learn(functional)
	if functional != nil && p.Arity == 2 {
		s.domain(p)
	}
}

// domain adds the shape of the terms at which a function has a value, with a rule for each of its clauses.
func (s student) domain(p *program.Predicate) {
	some, kernel := s.recorder.Fresh("some_"+string(p.Name), 1), s.recorder.Kernel()
	if s.recorder.Define(transform.Clause{Head: terms.MostGeneral(some), Body: []term.Term{terms.MostGeneral(p.Functor)}}) != nil {
		return
	}
	s.theory.shapes = append(s.theory.shapes, some.Name)
	for _, c := range kernel.Clauses(p.Functor) {
		has := transform.Clause{Head: term.New(some.Name, term.Args(c.Head())[0]), Body: c.Body()}
		lemma := s.block(terms.Renumbered(has), nil, func(_ *transform.Rule, g *proof.Goal) bool {
			values := make(term.Subst, c.Span())
			values.Match(term.List(terms.Atoms(has)...), term.List(append([]term.Term{g.Head()}, normal.Each(positions(0, g.Len()), g.Fact)...)...))
			at, err := g.Fold(c, positions(0, g.Len()), values.Apply(c.Head()))
			if err == nil {
				_, err = g.Fold(kernel.Clause(some, 0), []int{at}, nil)
			}
			return err == nil && g.Close() == nil
		})
		if lemma != nil {
			s.theory.definitions = append(s.theory.definitions, solver.RulesOf(lemma)...)
		}
	}
}

// leadsToNth reports whether a predicate may speak of elements, which the solver must then look for in the heap.
func (s student) leadsToNth(p *program.Predicate) bool {
	return slices.ContainsFunc(s.claim.Theories, func(t *annotation.Theory) bool {
		return slices.Contains(program.Reachable(p), s.program.Predicate(term.Functor{Name: t.Nth, Arity: 3}))
	})
}

// learn adds a lemma about the theory's predicates, unless it is nil.
func (s student) learn(lemma *transform.Rule) {
	if lemma != nil {
		s.theory.rules, s.theory.definitions = append(s.theory.rules, solver.RulesOf(lemma)...), append(s.theory.definitions, solver.RulesOf(lemma)...)
	}
}

// inversions returns rules that give the cases of an atom, once the argument that tells them apart has a constructor.
func (s student) inversions(p *program.Predicate) (rules []solver.Rule) {
	clauses := s.recorder.Kernel().Clauses(p.Functor)
	general := terms.MostGeneral(p.Functor)
	name := s.recorder.Fresh("cases_"+string(p.Name), p.Arity).Name
	inversion := func(atom term.Term) transform.Clause {
		return transform.Clause{Head: term.New(name, term.Args(atom)...), Body: []term.Term{atom}}
	}
	// Each case is a predicate of one clause, which can be revealed.
	var defined []transform.Clause
	for _, c := range clauses {
		one := transform.Clause{Head: term.New(s.recorder.Fresh("case_"+string(p.Name), p.Arity).Name, term.Args(general)...)}
		for i, arg := range term.Args(c.Head()) {
			one.Body = append(one.Body, term.New("=", term.Var(i), term.Shift(arg, p.Arity)))
		}
		one.Body = append(one.Body, normal.Each(c.Body(), func(l term.Term) term.Term { return term.Shift(l, p.Arity) })...)
		defined = append(defined, one, inversion(one.Head))
		if len(c.Body()) > 0 && s.leadsToNth(p) {
			s.context.Reveal(terms.Functor(one.Head), one)
		}
	}
	if s.recorder.Define(defined...) != nil {
		return nil
	}
	lemma := s.block(inversion(general), nil, func(_ *transform.Rule, g *proof.Goal) bool {
		cases, err := g.Unfold(0, false)
		return err == nil && !slices.ContainsFunc(cases, func(g *proof.Goal) bool { return !s.close(g) })
	})
	if lemma == nil {
		return nil
	}
	for i := range p.Arity {
		if slices.ContainsFunc(clauses, func(c *transform.Rule) bool { return terms.IsVar(term.Args(c.Head())[i]) }) {
			continue
		}
		for _, c := range clauses {
			args := term.Args(general)
			args = slices.Replace(slices.Clone(args), i, i+1, outermost(term.Args(c.Head())[i], p.Arity))
			rule := solver.Rule{Clause: inversion(term.New(p.Name, args...)), Lemma: lemma}
			if !slices.ContainsFunc(rules, func(r solver.Rule) bool { return term.Equal(r.Head, rule.Head) }) {
				rules = append(rules, rule)
			}
		}
		return rules
	}
	return solver.RulesOf(lemma)
}

// outermost returns t's constructor, with variables from first on.
func outermost(t term.Term, first int) term.Term {
	c, ok := t.(*term.Compound)
	if !ok {
		return t
	}
	return term.New(terms.Functor(t).Name, variablesFrom(first, c.Arity())...)
}

func variablesFrom(first, n int) []term.Term {
	return normal.Each(positions(first, first+n), func(v int) term.Term { return term.Var(v) })
}

func positions(from, to int) (all []int) {
	for i := from; i < to; i++ {
		all = append(all, i)
	}
	return all
}

// functional guesses the lemma that a predicate's other arguments determine its last.
func (s student) functional(p *program.Predicate) *transform.Rule {
	n := p.Arity
	one, two := variablesFrom(0, n), variablesFrom(n, n)
	// With no shared variable, the hypothesis applies to any two atoms, and the solver is left to compare them.
	agree := term.New(s.recorder.Fresh("agree_"+string(p.Name), 2*n).Name, slices.Concat(one, two)...)
	var clauses []transform.Clause
	for i := range n {
		literal := term.New("=", one[i], two[i])
		if i < n-1 {
			literal = transform.Negate(literal)
		}
		clauses = append(clauses, transform.Clause{Head: agree, Body: []term.Term{literal}})
	}
	if s.recorder.Define(clauses...) != nil {
		return nil
	}
	agreement := s.derive(transform.Clause{Head: agree, Body: []term.Term{term.New(p.Name, one...), term.New(p.Name, two...)}})
	if agreement == nil {
		return nil
	}
	body := []term.Term{term.New(p.Name, one...), term.New(p.Name, append(slices.Clone(one[:n-1]), two[0])...)}
	return s.block(transform.Clause{Head: term.New("=", one[n-1], two[0]), Body: body}, nil, func(_ *transform.Rule, g *proof.Goal) bool {
		_, err := g.Fold(agreement, []int{0, 1}, nil)
		return err == nil && s.close(g)
	})
}

// derive tries to prove a clause by induction on its first atom. Its body has one or two atoms, of one predicate.
func (s student) derive(c transform.Clause) *transform.Rule {
	return s.block(c, []int{0}, func(hypothesis *transform.Rule, g *proof.Goal) bool {
		// Each of choices has a recursive call for each atom that is unfolded so far.
		var unfold func(g *proof.Goal, at int, choices [][]int) bool
		unfold = func(g *proof.Goal, at int, choices [][]int) bool {
			if at == len(c.Body) {
				refused := func(on []int) bool { _, err := g.Fold(hypothesis, on, nil); return err != nil }
				return !slices.ContainsFunc(choices, refused) && s.close(g)
			}
			inherited := g.Len()
			cases, err := g.Unfold(at, at == 0)
			return err == nil && !slices.ContainsFunc(cases, func(g *proof.Goal) bool {
				var longer [][]int
				for i := inherited; i < g.Len(); i++ {
					for _, on := range choices {
						if terms.Functor(g.Fact(i)) == terms.Functor(c.Body[0]) {
							longer = append(longer, append(slices.Clip(on), i))
						}
					}
				}
				return !unfold(g, at+1, longer)
			})
		}
		return unfold(g, 0, [][]int{nil})
	})
}

// block returns a clause as a lemma, or nil if prove does not close its goal.
func (s student) block(c transform.Clause, counted []int, prove func(*transform.Rule, *proof.Goal) bool) *transform.Rule {
	claim, g, err := s.recorder.Claim(c, counted...)
	if err != nil || !prove(claim, g) || s.recorder.Finish() != nil {
		s.recorder.Abandon()
		return nil
	}
	return claim
}

func (s student) close(g *proof.Goal) bool {
	// Only what is learned helps, and the steps would only cost time.
	rules := slices.DeleteFunc(slices.Clone(s.theory.definitions), func(r solver.Rule) bool { return !transform.Given(r.Head) && terms.Functor(r.Head) != terms.Equals })
	closed, _ := solver.Close(s.meter.Sub(guessSteps), g, solver.Options{Program: s.program, Rules: rules})
	return closed
}
