package proof

import (
	"cmp"
	"fmt"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A Program is what the steps so far have made of a predicate of the source.
type Program struct {
	Predicate      term.Functor
	Theorem        *transform.Program // nil if the step was refused
	Unfolds, Folds int
	Reason         error // the *[trace.Rejection], if the step was refused
}

// Program concludes with the current clauses of p, a predicate of the source, and
// of all that it depends on.
func (r *Recorder) Program(p term.Functor) (Program, error) {
	theorem, err := r.currentProgram(p)
	if err != nil {
		return Program{}, err
	}
	return r.concludeProgram(p, theorem), nil
}

func (r *Recorder) currentProgram(p term.Functor) (*transform.Program, error) {
	theorem, err := r.kernel.Program(p)
	if err != nil {
		return nil, err
	}
	return theorem, trace.JudgeProgram(r.root, p, theorem)
}

func (r *Recorder) concludeProgram(p term.Functor, theorem *transform.Program) Program {
	program := Program{Predicate: p, Theorem: theorem}
	e := &entry{write: func(w *writer) {
		fmt.Fprintf(w, "\nprogram %s/%d\n", formatName(string(p.Name)), p.Arity)
		for _, c := range theorem.Clauses() {
			fmt.Fprintln(w, "   and", formatClause(c))
		}
	}}
	e.need(r.program)
	for part := range closure(e) {
		program.Unfolds += part.unfolds
		program.Folds += part.folds
	}
	r.entries, r.conclusions = append(r.entries, e), append(r.conclusions, e)
	return program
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
	var theorem *transform.Program
	if err == nil {
		theorem, err = r.currentProgram(p)
	}
	if err == nil {
		err = sameClauses(listed, theorem.Clauses())
	}
	if err != nil {
		r.programs = append(r.programs, Program{Predicate: p, Reason: r.reject(l.pos(), err)})
		return
	}
	r.programs = append(r.programs, r.concludeProgram(p, theorem))
}

// sameClauses compares multisets of clauses, up to the names of variables.
func sameClauses(listed, current []transform.Clause) error {
	surplus := map[string]int{}
	for _, c := range listed {
		surplus[variantKey(c)]++
	}
	for _, c := range current {
		key := variantKey(c)
		surplus[key]--
		if surplus[key] < 0 {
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
