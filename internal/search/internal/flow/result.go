package flow

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
)

// findResults marks the results of c's recursive calls, if another recursion goes
// through one of them, as append/3 does when a tree is flattened.
func (c *clause) findResults(m *budget.Meter, pred *Predicate) error {
	if c.calls == nil {
		return nil
	}
	inHead := map[term.Term]bool{}
	for v := range term.Vars(c.solved) {
		inHead[v] = true
	}
	local := func(t term.Term) bool {
		_, free := t.(term.Var)
		return free && !inHead[t]
	}
	var calls []Atom
	consumed := map[term.Term]bool{} // by the other atoms
	for _, a := range c.atoms {
		if a.Pred.Component == pred.Component {
			calls = append(calls, a)
			continue
		}
		for _, v := range a.consumed() {
			consumed[v] = true
		}
	}
	handedOn := func(t term.Term) bool { return local(t) && consumed[t] }
	if !slices.ContainsFunc(calls, func(a Atom) bool { return slices.ContainsFunc(term.Args(a.Term), handedOn) }) {
		calls = nil
	}
	for _, a := range calls {
		for i, arg := range term.Args(a.Term) {
			if local(arg) && !slices.Contains(a.Pred.results, i) {
				a.Pred.results = append(a.Pred.results, i)
			}
		}
	}
	return m.Spend(c.Size + term.Size(c.solved))
}

// consumed returns the variables on which a may recurse.
func (a Atom) consumed() (vars []term.Var) {
	for i, arg := range term.Args(a.Term) {
		if a.Pred.shrinks[i] || a.Pred.recurses && !a.Pred.cuts {
			vars = slices.AppendSeq(vars, term.Vars(arg))
		}
	}
	return vars
}

// Stages divides connected atoms where results are handed on. The first group of
// indexes has the atoms that use the results, and each other group makes some. It
// returns nil if there is no such division.
func Stages(atoms []Atom, span int) [][]int {
	makes := func(a Atom) bool { return a.Pred.results != nil }
	if !slices.ContainsFunc(atoms, makes) {
		return nil
	}
	inputs := slices.Clone(atoms)
	for i, a := range inputs {
		args := term.Args(a.Term)
		for _, result := range a.Pred.results {
			args[result] = term.Nil
		}
		inputs[i].Term = term.List(args...)
	}
	stages := [][]int{nil}
	for _, group := range Components(inputs, span) {
		if slices.ContainsFunc(group, func(i int) bool { return makes(atoms[i]) }) {
			stages = append(stages, group)
		} else {
			stages[0] = append(stages[0], group...)
		}
	}
	if stages[0] == nil {
		return nil
	}
	return stages
}
