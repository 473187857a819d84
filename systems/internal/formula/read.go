package formula

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A Vocabulary numbers the state predicates and action patterns of the formulas that it reads.
type Vocabulary struct {
	Atoms, Actions []term.Term
	Labelled       bool // transitions have actions
	Fair           bool // there is a fairness condition
}

// The limits on formulas.
const (
	maxActions = 32 // distinct patterns in a vocabulary
	maxSize    = 10_000
)

// Read returns the tree of a formula.
func (v *Vocabulary) Read(t term.Term) (*Formula, error) {
	if err := checkSize(t); err != nil {
		return nil, err
	}
	return v.read(t, scope{})
}

func checkSize(t term.Term) error {
	if term.Size(t) > maxSize {
		return fmt.Errorf("a formula may have %d symbols at most", maxSize)
	}
	return nil
}

// Misuse says what an undefined state predicate was probably meant to be, or returns "".
func Misuse(atom term.Functor) string {
	habits := map[term.Functor]string{
		{Name: ",", Arity: 2}: "and(F, G)", {Name: ";", Arity: 2}: "or(F, G)", {Name: "->", Arity: 2}: "implies(F, G)", {Name: `\+`, Arity: 1}: "not(F)",
	}
	if form, ok := habits[atom]; ok {
		return fmt.Sprintf("%s is not an operator of formulas: write %s", atom.Name, form)
	}
	if _, ok := quantifierOf(atom); ok {
		return fmt.Sprintf("%s/2 stands only at the top of a property, or just inside another forall or exists", atom.Name)
	}
	for known := range operators.Get() {
		switch {
		case known == atom:
			return fmt.Sprintf("%s/%d is an LTL operator: it needs ltl/1 around it, with no CTL or mu-calculus operator between", atom.Name, atom.Arity)
		case known.Name == atom.Name && atom.Arity > 0:
			return fmt.Sprintf("the operator is %s/%d, not %[1]s/%[3]d", atom.Name, known.Arity, atom.Arity)
		}
	}
	return ""
}

// A scope is what surrounds a subformula.
type scope struct {
	inPath, negated bool
	bindings        []binding
	quantified      []term.Var
}

type binding struct {
	variable term.Term
	binder   *Formula
	negated  bool
}

func (v *Vocabulary) read(t term.Term, in scope) (*Formula, error) {
	name, callable := term.FunctorOf(t)
	if x, ok := t.(term.Var); ok && slices.Contains(in.quantified, x) {
		return nil, errors.New("the variable of a quantifier stands for a formula: if its values are state predicates, put call/1 around it")
	} else if !callable {
		return variable(t, in)
	}
	op := Operator(name, in.inPath)
	if op == Atom {
		return &Formula{Op: Atom, Term: t, Index: number(&v.Atoms, t)}, nil
	}
	f, args := &Formula{Op: op, Term: t}, term.Args(t)
	switch op {
	case Mu, Nu:
		if x, ok := args[0].(term.Var); !ok {
			return nil, fmt.Errorf("the first argument of %s/2 must be a variable, not %s", name.Name, syntax.Format(args[0]))
		} else if slices.Contains(in.quantified, x) {
			return nil, fmt.Errorf("the variable of %s/2 is that of a quantifier too: give it another name", name.Name)
		}
		in.bindings, args = append(slices.Clip(in.bindings), binding{args[0], f, in.negated}), args[1:]
	case Box, Dia:
		var err error
		if f.Index, err = v.action(args[0], args[1], in); err != nil {
			return nil, err
		}
		args = args[1:]
	}
	in.inPath = op.InPath(in.inPath)
	for i, a := range args {
		inner := in
		inner.negated = in.negated != f.Negates(i)
		arg, err := v.read(a, inner)
		if err != nil {
			return nil, err
		}
		f.add(arg)
	}
	switch {
	case f.Free == nil || op < EF || op > LTL:
		return f, nil
	case op == LTL || op.Fair() && v.Fair:
		return nil, fmt.Errorf("%s/%d is about fair paths, so the variable of a mu or nu around it cannot occur inside it", name.Name, name.Arity)
	}
	return asFixpoint(f), nil
}

func (f *Formula) add(args ...*Formula) *Formula {
	for _, a := range args {
		f.Args = append(f.Args, a)
		for _, b := range a.Free {
			if b != f && !slices.Contains(f.Free, b) {
				f.Free = append(f.Free, b)
			}
		}
	}
	return f
}

func variable(t term.Term, in scope) (*Formula, error) {
	for _, b := range slices.Backward(in.bindings) {
		if b.variable != t {
			continue
		}
		if b.negated != in.negated {
			return nil, errors.New("the variable of a mu or nu occurs negated, so there may be no fixpoint")
		}
		return &Formula{Op: Var, Term: t, Binder: b.binder, Free: []*Formula{b.binder}}, nil
	}
	if _, ok := t.(term.Var); ok {
		return nil, errors.New("a variable stands for a formula, but no mu or nu binds it")
	}
	return nil, fmt.Errorf("%s is not a formula", syntax.Format(t))
}

func (v *Vocabulary) action(pattern, body term.Term, in scope) (int, error) {
	for x := range term.Vars(pattern) {
		if !slices.Contains(in.quantified, x) && slices.Contains(slices.Collect(term.Vars(body)), x) {
			return 0, errors.New("a variable of an action pattern occurs in the formula after it, where it would not keep its value")
		}
	}
	if _, ok := pattern.(term.Var); ok {
		return AnyAction, nil
	}
	if !v.Labelled {
		return 0, fmt.Errorf("the action %s needs trans/3; with trans/2, write _", syntax.Format(pattern))
	}
	if i := number(&v.Actions, pattern); i < maxActions {
		return i, nil
	}
	return 0, fmt.Errorf("the claims have more than %d action patterns; check them one at a time with --claim", maxActions)
}

func number(list *[]term.Term, t term.Term) int {
	renamed, _ := term.Renumber(t)
	i := slices.IndexFunc(*list, func(u term.Term) bool { return term.Equal(u, renamed[0]) })
	if i < 0 {
		i, *list = len(*list), append(*list, renamed[0])
	}
	return i
}

// asFixpoint rewrites a CTL operator as the mu or nu that defines it, so that it
// can be solved together with the fixpoints whose variables it contains.
func asFixpoint(f *Formula) *Formula {
	node := func(op Op, name term.Atom, args ...*Formula) *Formula {
		terms := make([]term.Term, len(args))
		for i, a := range args {
			terms[i] = a.Term
		}
		return (&Formula{Op: op, Term: term.New(name, terms...)}).add(args...)
	}
	fixpoint := &Formula{Op: Mu, Term: f.Term}
	again := &Formula{Op: Var, Term: f.Term, Binder: fixpoint, Free: []*Formula{fixpoint}}
	later := node(AX, "ax", again)
	if f.Op.Existential() {
		later = node(EX, "ex", again)
	}
	switch f.Op {
	case EG, AG:
		fixpoint.Op = Nu
		return fixpoint.add(node(And, "and", f.Args[0], later))
	case EU, AU:
		later = node(And, "and", f.Args[0], later)
	}
	return fixpoint.add(node(Or, "or", f.Args[len(f.Args)-1], later))
}
