package statement

import (
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Theory is the pure part of a file, with its claims as kernel statements.
type Theory struct {
	root        transform.Root
	definitions map[term.Functor]*definition
	problems    map[string]*Problem
	faults      map[string]error // of the claims that cannot be stated
}

// A Problem is a claim as a search sees it.
type Problem struct {
	transform.Statement
	// Clauses lists all that the statement depends on, by predicate. It is a function
	// because thousands of claims may each depend on most of a file.
	Clauses func() []transform.Clause
	System  *System // nil for a theorem
}

// Invariant reports whether the claim is about every reachable state.
func (p *Problem) Invariant() bool { return p.System != nil && p.System.Reach.Name != "" }

// Theory translates the whole file, so that a trace may use any pure predicate
// of it. It fails if the text may not show every clause, or if an assumption is
// not pure. The faults of single claims are left for [Theory.Problem].
// It ends with the first error of spend, unless that is nil.
func (f *File) Theory(spend func(steps int) error) (*Theory, error) {
	if f.open != nil {
		return nil, f.open
	}
	t := &translator{file: f, spend: spend, definitions: map[term.Functor]*definition{}, uses: map[string]int{}, copies: map[string]term.Functor{}}
	t.findSlots()
	t.eachPredicate(func(p term.Functor, own *predicate) {
		if t.work(1) != nil {
			return
		}
		d := t.add(p)
		d.err = own.impure
		if d.err == nil {
			t.translate(d, p, own.rules)
		}
	})
	th := &Theory{definitions: t.definitions, problems: map[string]*Problem{}, faults: map[string]error{}}
	claims := slices.Concat(f.Assumptions, f.Claims)
	for _, c := range claims {
		if c.Kind == Property {
			th.problems[c.Name], th.faults[c.Name] = t.property(c)
		} else {
			th.problems[c.Name], th.faults[c.Name] = t.theorem(c)
		}
	}
	if t.stopped != nil {
		return nil, t.stopped
	}
	t.refuseCallers()

	src := transform.Source{Refused: map[term.Functor]error{}}
	for _, p := range t.order {
		if d := t.definitions[p]; d.err != nil {
			src.Refused[p] = d.err
		} else {
			src.Clauses = append(src.Clauses, d.clauses...)
		}
	}
	for _, c := range claims {
		if th.faults[c.Name] == nil {
			th.faults[c.Name] = th.impurity(th.problems[c.Name].Statement)
		}
		switch err := th.faults[c.Name]; {
		case err != nil && c.Kind == Assumption:
			return nil, err
		case c.Kind == Assumption:
			src.Assumptions = append(src.Assumptions, th.problems[c.Name].Statement)
		case err == nil:
			src.Statements = append(src.Statements, th.problems[c.Name].Statement)
		}
	}
	th.root = transform.Seal(src)
	return th, nil
}

// eachPredicate visits the file's predicates, then the library's that it does
// not override.
func (t *translator) eachPredicate(visit func(term.Functor, *predicate)) {
	for _, p := range t.file.order {
		visit(p, t.file.predicates[p])
	}
	for _, p := range library().order {
		if t.file.predicates[p] == nil {
			visit(p, library().predicates[p])
		}
	}
}

// refuseCallers passes each predicate's fault on to all that depend on it.
func (t *translator) refuseCallers() {
	callers := map[term.Functor][]term.Functor{}
	var refused []term.Functor
	for _, p := range t.order {
		d := t.definitions[p]
		if d.err != nil {
			refused = append(refused, p)
		}
		for _, q := range d.callees() {
			callers[q] = append(callers[q], p)
		}
	}
	for i := 0; i < len(refused); i++ {
		for _, p := range callers[refused[i]] {
			if d := t.definitions[p]; d.err == nil {
				d.err = t.definitions[refused[i]].err
				refused = append(refused, p)
			}
		}
	}
}

func (d *definition) callees() (called []term.Functor) {
	for _, c := range d.clauses {
		called = appendPredicates(called, c.Body...)
	}
	return called
}

func mentions(s transform.Statement) (called []term.Functor) {
	for _, o := range s.Obligations {
		called = appendPredicates(appendPredicates(called, o.Body...), o.Head)
	}
	return called
}

// appendPredicates leaves out = and false, which belong to the kernel.
func appendPredicates(called []term.Functor, atoms ...term.Term) []term.Functor {
	for _, atom := range atoms {
		if p, _ := term.FunctorOf(atom); p != (term.Functor{Name: "=", Arity: 2}) && p != (term.Functor{Name: transform.False}) {
			called = append(called, p)
		}
	}
	return called
}

func (th *Theory) impurity(s transform.Statement) error {
	for _, p := range mentions(s) {
		if err := th.definitions[p].err; err != nil {
			return err
		}
	}
	return nil
}

// Root returns what kernels start from. A theorem is about this file only if it
// carries that root, which has a statement for each claim that [Theory.Problem] accepts.
func (th *Theory) Root() transform.Root { return th.root }

// Problem returns a claim with the clauses that it depends on. The error is
// [ErrForm], or says what is not pure.
func (th *Theory) Problem(claim string) (*Problem, error) {
	if err := th.faults[claim]; err != nil {
		return nil, err
	}
	if th.problems[claim] == nil {
		return nil, fmt.Errorf("no claim is named %s", claim)
	}
	problem := *th.problems[claim]
	problem.Clauses = func() []transform.Clause { return th.clausesFor(problem.Statement) }
	return &problem, nil
}

func (th *Theory) clausesFor(s transform.Statement) (clauses []transform.Clause) {
	seen := map[term.Functor]bool{}
	for todo := mentions(s); len(todo) > 0; todo = todo[1:] {
		if p := todo[0]; !seen[p] {
			seen[p] = true
			clauses = append(clauses, th.definitions[p].clauses...)
			todo = append(todo, th.definitions[p].callees()...)
		}
	}
	return clauses
}
