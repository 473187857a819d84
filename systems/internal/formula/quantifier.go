package formula

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A forall or exists is read as a template, whose one argument has the variables that it binds.
// Once the initial states are known, a node with an argument for each answer takes its place.

// A Case is the answer that an argument of a quantifier is for.
type Case struct {
	Bindings []transform.Binding
	Starts   []uint32 // the initial states that have the answer, in order; nil for all
}

// Quantifier reports whether the operator is forall or exists.
func (op Op) Quantifier() bool { return op == Forall || op == Exists }

// Outermost returns the operator of a term at the top of a file's property, or just within a quantifier.
func Outermost(file *statement.File, t term.Term) Op {
	name, _ := term.FunctorOf(t)
	own := term.Functor{Name: name.Name, Arity: 3}
	op, ok := quantifierOf(name)
	if !ok {
		return Operator(name, false)
	}
	if _, asserted := file.Accessed(own); asserted || file.Defines(own) {
		return Operator(name, false)
	}
	return op
}

func quantifierOf(f term.Functor) (op Op, ok bool) {
	switch f {
	case term.Functor{Name: "forall", Arity: 2}:
		return Forall, true
	case term.Functor{Name: "exists", Arity: 2}:
		return Exists, true
	}
	return 0, false
}

// Template returns the tree of a property that starts with a quantifier. The vocabulary does not change.
func (v Vocabulary) Template(file *statement.File, t term.Term) (*Formula, error) {
	if err := checkSize(t); err != nil {
		return nil, err
	}
	v.Atoms, v.Actions = nil, nil
	return v.template(file, t, nil)
}

func (v *Vocabulary) template(file *statement.File, t term.Term, bound []term.Var) (*Formula, error) {
	f := &Formula{Op: Outermost(file, t), Term: t}
	if !f.Op.Quantifier() {
		return v.read(t, scope{quantified: bound})
	}
	body := term.Args(t)[1]
	used := slices.Collect(term.Vars(body))
	for x := range term.Vars(f.Range()) {
		if slices.Contains(used, x) && !slices.Contains(bound, x) {
			f.Bound, bound = append(f.Bound, x), append(bound, x)
		}
	}
	if _, callable := term.FunctorOf(f.Range()); !callable {
		return nil, errors.New("the first argument of forall or exists must be a predicate that gives its answers in a state, as in forall(process(I), ...)")
	}
	inner, err := v.template(file, body, bound)
	f.Args = []*Formula{inner}
	return f, err
}

// Range returns the closure whose answers a quantifier ranges over.
func (f *Formula) Range() term.Term { return term.Args(f.Term)[0] }

// Instances iterates over the formulas under f's quantifiers, or else over f, each with its bindings.
func (f *Formula) Instances(yield func(*Formula, []transform.Binding) bool) { f.instances(nil, yield) }

func (f *Formula) instances(bindings []transform.Binding, yield func(*Formula, []transform.Binding) bool) bool {
	if f.Case != nil {
		bindings = slices.Concat(bindings, f.Case.Bindings)
	}
	if !f.Op.Quantifier() {
		return yield(f, bindings)
	}
	return !slices.ContainsFunc(f.Args, func(a *Formula) bool { return !a.instances(bindings, yield) })
}

// Conjunctive reports whether f says just that all its [Formula.Instances] hold in every initial state.
func (f *Formula) Conjunctive() bool {
	if !f.Op.Quantifier() {
		return true
	}
	return f.Op == Forall && !slices.ContainsFunc(f.Args, func(a *Formula) bool {
		return a.Case == nil || a.Case.Starts != nil || !a.Conjunctive()
	})
}
