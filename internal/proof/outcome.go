package proof

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/calls"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A Program is what the steps so far have made of a predicate of the source. In
// the least model of its clauses alone, the predicate means what it did.
type Program struct {
	Predicate      term.Functor
	Clauses        []transform.Clause // the kernel's, of all that Predicate depends on, by predicate
	Unfolds, Folds int
	Basis          []string // the assumptions that it rests on
	Reason         error    // in a [Report], the *Rejection if the step was refused
}

// Program concludes with the current clauses of p, a predicate of the source, and
// of all that it depends on.
func (r *Recorder) Program(p term.Functor) (Program, error) {
	program, err := r.currentProgram(p)
	if err == nil {
		program.Unfolds, program.Folds = r.concludeProgram(p, program.Clauses)
	}
	return program, err
}

func (r *Recorder) currentProgram(p term.Functor) (Program, error) {
	program := Program{Predicate: p}
	if r.open != nil {
		return program, refuse("program", "a block is open")
	}
	if !slices.ContainsFunc(r.source.Clauses, func(c transform.Clause) bool { return terms.Functor(c.Head) == p }) {
		return program, refuse("program", "the file has no clause for %s", formatTerm(p.Indicator()))
	}
	// A new claim starts with the basis of the program.
	probe, _, err := r.kernel.Claim(transform.Clause{Head: transform.False}, nil)
	if err != nil {
		return program, err
	}
	program.Basis = probe.Basis()
	r.kernel.Abandon()
	for _, q := range calls.Reachable(r.kernel, p) {
		if reserved(q) {
			return program, refuse("program", "%s has a meaning of its own in Prolog: define it under another name", formatTerm(q.Indicator()))
		}
		for _, c := range r.kernel.Clauses(q) {
			program.Clauses = append(program.Clauses, c.Clause())
		}
	}
	return program, nil
}

// reserved reports whether clauses for p, which the kernel lets a trace define,
// would mean something else in the text of a program.
func reserved(p term.Functor) bool {
	special := []term.Functor{{Name: "=>", Arity: 2}, {Name: "<=>", Arity: 2}, {Name: "end_of_file"}}
	return syntax.Protected(p) && p != term.Functor{Name: transform.False} ||
		slices.Contains(special, p) || p.Name == "term_expansion" || p.Name == "goal_expansion"
}

func (r *Recorder) concludeProgram(p term.Functor, clauses []transform.Clause) (unfolds, folds int) {
	clauses = slices.Clone(clauses)
	e := &entry{write: func(w *writer) {
		fmt.Fprintf(w, "\nprogram %s/%d\n", formatName(string(p.Name)), p.Arity)
		for _, c := range clauses {
			fmt.Fprintln(w, "   and", formatClause(c))
		}
	}}
	e.need(r.program)
	for part := range closure(e) {
		unfolds, folds = unfolds+part.unfolds, folds+part.folds
	}
	r.entries, r.conclusions = append(r.entries, e), append(r.conclusions, e)
	return unfolds, folds
}

// programStep takes `program P` and the `and CLAUSE` lines after it. They make the
// trace say which program it yields, so that it cannot come to yield another when
// the file changes.
func (r *replay) programStep(l *line) {
	w := l.word("a predicate")
	p, err := r.predicate("program", w)
	if w.number > 0 || w.part > 0 {
		err = refuse("program", "%s is not a predicate, which is written name/arity", w.text)
	}
	p.Arity, err = max(p.Arity, 0), cmp.Or(l.end(), err)
	var listed []transform.Clause
	for part := *l; r.in.nextIf(&part, "and"); {
		r.show.step(&part)
		part.verb = "program"
		listed, err = append(listed, part.clause()), cmp.Or(err, part.err)
	}
	var program Program
	if err == nil {
		program, err = r.currentProgram(p)
	}
	if err == nil {
		err = sameClauses(listed, program.Clauses)
	}
	if err != nil {
		program = Program{Predicate: p, Reason: r.reject(l.pos(), err)}
	} else {
		program.Unfolds, program.Folds = r.concludeProgram(p, program.Clauses)
	}
	r.programs = append(r.programs, program)
}

// sameClauses compares multisets of clauses, up to the names of variables.
func sameClauses(listed, current []transform.Clause) error {
	surplus := map[string]int{}
	for _, c := range listed {
		surplus[variantKey(c)]++
	}
	for _, c := range current {
		if surplus[variantKey(c)]--; surplus[variantKey(c)] < 0 {
			return refuse("program", "the steps leave the clause %s, which is not listed", briefClause(c))
		}
	}
	for _, c := range listed {
		if surplus[variantKey(c)] > 0 {
			return refuse("program", "the clause %s is listed, but the steps do not leave it", briefClause(c))
		}
	}
	return nil
}
