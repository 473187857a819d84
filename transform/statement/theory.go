package statement

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

var errLibraryName = errors.New("the name is the library's, and the file does not call it")

// A Theory is the part of a file that has a logical meaning, with its claims as kernel statements.
type Theory struct {
	root        transform.Root
	definitions map[term.Functor]*definition
	problems    map[string]*Problem // provisos too
	faults      map[string]error    // of the claims that cannot be stated
	mishaps     map[transform.ClauseID]func() error
	borrowed    map[term.Functor]term.Atom

	checked, computing dependents // see [Theory.Plain]
}

// A Problem is a claim as a search sees it.
type Problem struct {
	transform.Statement
	// Clauses lists all that the obligations depend on, by predicate. It is a function
	// because thousands of claims may each depend on most of a file.
	Clauses func() []transform.Clause
	System  *System // nil for a theorem
	// Provisos say that nothing goes wrong as Prolog runs a system. Each is a statement of
	// its own, which claims may share, and has a name that starts with $.
	Provisos []*Problem
	Subject  string // of a proviso: init/1, trans/2, trans/3 or a state predicate
	Computes bool   // it depends on arithmetic
	Rational bool   // and that is read over the rationals

	entries []entry
}

// Invariant reports whether the claim is about every reachable state.
func (p *Problem) Invariant() bool { return p.System != nil && p.System.Reach.Name != "" }

// Theory translates the whole file, so that a trace may use any predicate of it that is
// not refused. It fails if the text may not show every clause, or if an assumption is
// refused. The faults of single claims are left for [Theory.Problem].
// It ends with the first error of spend, unless that is nil.
func (f *File) Theory(spend func(steps int) error) (*Theory, error) {
	if f.logic != nil {
		return f.logic.theory(), nil
	}
	if f.open != nil {
		return nil, f.open
	}
	t := f.translator(spend)
	claims := slices.Concat(f.Assumptions, f.Claims)
	th := &Theory{definitions: t.definitions, problems: t.stateDefinite(claims), faults: map[string]error{}}
	t.translatePredicates()
	var entries []entry
	for _, c := range claims {
		if th.problems[c.Name] == nil {
			th.problems[c.Name], th.faults[c.Name] = t.state(c)
		}
		if c.Kind == Property && th.faults[c.Name] == nil {
			entries = append(entries, th.problems[c.Name].entries...)
		}
	}
	for _, p := range f.Borrowed {
		t.libraryAtom(p.Name, make([]term.Term, p.Arity)...)
	}
	th.borrowed = t.borrowed
	if t.constrains {
		t.suspect = t.exposure(entries)
	}
	j := t.judge()
	th.mishaps, th.checked, th.computing = j.mishaps, j.noted, j.computing

	src := transform.Source{Refused: map[term.Functor]error{}}
	var provisos []transform.Statement
	for _, c := range claims {
		p := th.problems[c.Name]
		if th.faults[c.Name] == nil {
			th.faults[c.Name] = j.fault(p, c)
		}
		switch err := th.faults[c.Name]; {
		case t.stopped != nil:
		case err != nil && c.Kind == Assumption:
			return nil, err
		case c.Kind == Assumption:
			src.Assumptions = append(src.Assumptions, p.Statement)
		case err == nil:
			for _, proviso := range j.provide(p) {
				th.problems[proviso.Name], provisos = proviso, append(provisos, proviso.Statement)
			}
			p.Computes, p.Rational = dependsOn(p.Statement, j.computing), dependsOn(p.Statement, j.rational)
			src.Statements = append(src.Statements, p.Statement)
		}
	}
	if t.stopped != nil {
		return nil, t.stopped
	}
	src.Statements = append(src.Statements, provisos...)
	for _, p := range t.order {
		if cause, refused := j.refused[p]; refused {
			src.Refused[p] = t.definitions[cause].err
		} else {
			src.Clauses = append(src.Clauses, t.definitions[p].clauses...)
		}
		t.definitions[p].runs = nil
	}
	for p := range library() { // so that such a name always means the library's predicate
		p.Name = "$" + p.Name
		if t.definitions[p] == nil {
			src.Refused[p] = errLibraryName
		}
	}
	th.root = transform.Seal(src)
	return th, nil
}

func (f *File) translator(spend func(steps int) error) *translator {
	return &translator{
		file: f, spend: spend, numbers: sync.OnceValue(f.numbers), definitions: map[term.Functor]*definition{},
		uses: map[string]int{}, copies: map[string]term.Functor{}, borrowed: map[term.Functor]term.Atom{},
	}
}

// translatePredicates translates those that have no definition yet.
func (t *translator) translatePredicates() {
	t.findSlots()
	t.eachPredicate(func(p term.Functor, rules []rule) {
		if t.work(1) != nil || t.definitions[p] != nil {
			return
		}
		d := t.add(p)
		if own := t.file.predicates[p]; own != nil && own.impure != nil {
			d.err = own.impure
		} else {
			t.translate(d, p, rules)
		}
	})
}

// eachPredicate visits the file's predicates, then the resident ones of the library that
// it does not override.
func (t *translator) eachPredicate(visit func(term.Functor, []rule)) {
	for _, own := range t.file.declared {
		visit(own.name, own.rules)
	}
	for _, p := range resident {
		if t.file.predicates[p] == nil {
			visit(p, library()[p])
		}
	}
}

// predicateOf returns the predicate that a literal mentions, negated or not.
func predicateOf(literal term.Term) term.Functor {
	atom, _ := transform.AtomOf(literal)
	p, _ := term.FunctorOf(atom)
	return p
}

// mentions returns the predicates in some clauses, the kernel's own among them.
func mentions(clauses ...transform.Clause) (called []term.Functor) {
	for _, c := range clauses {
		for _, literal := range c.Body {
			called = append(called, predicateOf(literal))
		}
		called = append(called, predicateOf(c.Head))
	}
	return called
}

func clausesOf(s transform.Statement) (clauses []transform.Clause) {
	for _, o := range s.Obligations {
		clauses = append(clauses, o.Clause)
	}
	return clauses
}

// reached returns the definitions that a statement depends on, breadth first.
func reached(definitions map[term.Functor]*definition, s transform.Statement) (found []*definition) {
	seen := map[term.Functor]bool{}
	for todo := mentions(clausesOf(s)...); len(todo) > 0; todo = todo[1:] {
		if p := todo[0]; !seen[p] && definitions[p] != nil {
			seen[p] = true
			found, todo = append(found, definitions[p]), append(todo, mentions(definitions[p].clauses...)...)
		}
	}
	return found
}

// Root returns what kernels start from. A theorem is about this file only if it carries
// that root, which has a statement for each claim that [Theory.Problem] accepts, and
// after them one for each proviso.
func (th *Theory) Root() transform.Root { return th.root }

// Problem returns a claim or a proviso, with the clauses that it depends on. The error
// is [ErrForm], or joins one error for each goal that is refused.
func (th *Theory) Problem(claim string) (*Problem, error) {
	if err := th.faults[claim]; err != nil {
		return nil, err
	}
	if th.problems[claim] == nil {
		return nil, fmt.Errorf("no claim is named %s", claim)
	}
	return th.lend(th.problems[claim]), nil
}

func (th *Theory) lend(own *Problem) *Problem {
	problem := *own
	problem.Clauses = func() (clauses []transform.Clause) {
		for _, d := range reached(th.definitions, own.Statement) {
			clauses = append(clauses, d.clauses...)
		}
		return clauses
	}
	problem.Provisos = nil
	for _, proviso := range own.Provisos {
		problem.Provisos = append(problem.Provisos, th.lend(proviso))
	}
	return &problem
}

// Has reports whether p is one of the theory's predicates, be it refused or without clauses.
func (th *Theory) Has(p term.Functor) bool { return th.definitions[p] != nil }

// Library returns the kernel's name for one of [File.Borrowed].
func (th *Theory) Library(p term.Functor) term.Atom { return cmp.Or(th.borrowed[p], p.Name) }

// Plain reports whether p leads to no arithmetic, and to no goal that needs values. Prolog
// then follows its logical reading in every call, and [File.UseOf] has nothing to refuse.
func (th *Theory) Plain(p term.Functor) bool { return !th.checked.has(p) && !th.computing.has(p) }

// Mishap returns what has gone wrong, and where, if the body of that clause is true. It
// is nil unless the clause is a twin's, and ends in a risk and not in another twin.
func (th *Theory) Mishap(id transform.ClauseID) error {
	if mishap := th.mishaps[id]; mishap != nil {
		return mishap()
	}
	return nil
}
