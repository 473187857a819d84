package probe

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// A table has the calls of one search that have at most one answer: the ground ones of
// predicates that loop, and those of tabled functions. That makes the search of a finite
// graph end, and a function such as Fibonacci's take linear time.
type table struct {
	answers map[string]term.Term // nil for a call that is under way, or has failed
	failed  []string             // since the latest answer, perhaps only for want of a call under way
	found   []term.Term          // the answers, in order
}

// Milestones returns true ground atoms that the latest search met, each after those that it rests on.
func (p *Prober) Milestones() []term.Term { return slices.Clone(p.table.found) }

// keyOf returns a key for a call, if it belongs in the table.
func (p *Prober) keyOf(a program.Atom) (key string, ok bool) {
	outputs := p.Tabled[a.Pred]
	if outputs == nil && (!p.deciding || !a.Pred.Loops()) {
		return "", false
	}
	args := term.Args(p.bindings.Apply(a.Term))
	inputs, ground := []term.Term{a.Pred.Name}, term.Ground(term.List(args...))
	for i, arg := range args {
		if ground || outputs == nil || !outputs[i] {
			inputs = append(inputs, arg)
		}
	}
	all := term.List(inputs...)
	if !term.Ground(all) || term.Size(all) > maxValue {
		return "", false
	}
	return terms.Key(all, term.Int(len(args))), true
}

// lookUp solves a call that belongs in the table.
func (p *Prober) lookUp(a program.Atom, key string) bool {
	t := &p.table
	if answer, ok := t.answers[key]; ok {
		return answer != nil && p.bindings.Unify(a.Term, answer)
	}
	t.answers[key] = nil
	if !p.byClauses(&call{Atom: a}, nil) {
		t.failed = append(t.failed, key)
		return false
	}
	for _, doubtful := range append(t.failed, key) {
		delete(t.answers, doubtful)
	}
	t.failed = nil
	if answer := p.bindings.Apply(a.Term); term.Ground(answer) {
		t.answers[key], t.found = answer, append(t.found, answer)
	}
	return true
}
