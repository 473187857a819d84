package input

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// Definitions are the facts of --define, which take the place of a file's clauses for their predicates.
// They are a flag's value.
type Definitions struct {
	facts []syntax.Clause
	used  map[term.Functor]bool
	known []term.Functor // the other predicates that the files have, for a hint
}

func (d *Definitions) Type() string { return "fact" }

// String lists the facts as they were given.
func (d *Definitions) String() string {
	var texts []string
	for _, fact := range d.facts {
		texts = append(texts, syntax.Style{Quoted: true, Names: fact.Names}.Format(fact.Term))
	}
	return strings.Join(texts, ", ")
}

// Set adds a fact.
func (d *Definitions) Set(text string) error {
	fact, err := syntax.Parse(syntax.Pos{}, text, nil)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		return errors.New(fault.Msg)
	}
	p, callable := term.FunctorOf(fact.Term)
	if !callable || slices.Contains([]term.Atom{":-", "-->", "=>", "?-", ":", ",", "="}, p.Name) {
		return errors.New("expected a fact, such as 'quorum(2)'")
	}
	d.facts = append(d.facts, fact)
	return nil
}

// Rewriter returns a function from each clause of a program, in order, to the clauses that
// stand for it. It returns nil if there is no definition.
//
// The facts come where the predicate is first mentioned, by a clause or by dynamic/1, so that
// the same directives see them. Each module that mentions it gets them. If that is under an :- if, they come after its :- endif.
func (d *Definitions) Rewriter() func(syntax.Clause) []syntax.Clause {
	if d.facts == nil {
		return nil
	}
	if d.used == nil {
		d.used = map[term.Functor]bool{}
	}
	var due []syntax.Clause
	met, openIfs := map[syntax.Predicate]bool{}, 0
	meet := func(in term.Term, p term.Functor, at syntax.Pos) {
		module, _ := in.(term.Atom)
		home := syntax.Predicate{Module: module, Functor: p}
		if met[home] {
			return
		}
		met[home], d.known = true, append(d.known, p)
		for _, fact := range d.facts {
			if q, _ := term.FunctorOf(fact.Term); q == p {
				fact.Pos = at
				if module != syntax.User {
					fact.Module = module
				}
				due, d.used[p] = append(due, fact), true
			}
		}
	}
	return func(c syntax.Clause) (clauses []syntax.Clause) {
		if directive, ok := term.As(c.Term, ":-", 1); ok {
			switch f, _ := term.FunctorOf(directive.Arg(0)); f {
			case term.Functor{Name: "if", Arity: 1}:
				openIfs++
			case term.Functor{Name: "endif"}:
				openIfs--
			case term.Functor{Name: "dynamic", Arity: 1}:
				syntax.EachSpecified(c.In(), term.Args(directive.Arg(0))[0], func(in term.Term, p term.Functor) { meet(in, p, c.Pos) })
			}
			clauses = append(clauses, c)
		} else {
			in, head := syntax.HeadOf(c.In(), c.Term)
			p, _ := term.FunctorOf(head)
			if meet(in, p, c.Pos); !d.used[p] {
				clauses = append(clauses, c)
			}
		}
		if openIfs == 0 {
			clauses, due = append(clauses, due...), nil
		}
		return clauses
	}
}

// Apply returns the file with the facts in it. Everything later, the kernel too, sees only that file.
func (d *Definitions) Apply(file *statement.File) (*statement.File, error) {
	rewrite := d.Rewriter()
	if rewrite == nil || file.Translated() {
		return file, nil
	}
	var clauses []syntax.Clause
	for _, c := range file.Clauses {
		clauses = append(clauses, rewrite(c)...)
	}
	defined, err := statement.New(file.Name, clauses, file.Ops)
	if file.Fault() != nil { // see [ReadForOptimize]
		return defined, nil
	}
	return defined, err
}

// Unused returns an error if a fact has replaced nothing so far. subject names the files that were read.
func (d *Definitions) Unused(subject string) error {
	for _, fact := range d.facts {
		p, _ := term.FunctorOf(fact.Term)
		if d.used[p] {
			continue
		}
		var names []string
		for _, q := range d.known {
			names = append(names, syntax.Format(q.Indicator()))
		}
		name := syntax.Format(p.Indicator())
		return fmt.Errorf("--define: there is no Prolog predicate %s in %s%s", name, subject, statement.Suggest(name, names))
	}
	return nil
}
