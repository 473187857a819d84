package model

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// An Expr is a formula or a value. It is a term whose variables stand for processes
// of the instance:
//
//	an atom or a number        a constant; the process #1 is 1
//	cell(Slot, P...)           a variable, or a cell of an array
//	A+B, A-B, A*B
//	if(Formula, Value, Value)  only as the new value of a cell, or its last argument
//	same(A, B), less(A, B)     of processes
//	equal(A, B), smaller(A, B) of numbers
//	eq(A, B)                   of other values
//	not/1 of these five
//	and(Formula...), or(Formula...), forall(P, Formula), exists(P, Formula)
//
// The constructors below fold constants and keep negation innermost. So a formula
// is monotone in its quantifiers.
type Expr = term.Term

// True and False are both formulas and the values of bool.
const (
	True  term.Atom = "True"
	False term.Atom = "False"

	Anything term.Atom = "any" // as a new value: whatever the type has
)

// Operator returns the name of a compound, and "" for anything else.
func Operator(e Expr) term.Atom {
	if c, ok := e.(*term.Compound); ok {
		return c.Name()
	}
	return ""
}

// IsConstant reports whether e is an atom or a number.
func IsConstant(e Expr) bool { return Operator(e) == "" && term.Ground(e) }

// IsQuantifier reports whether e starts with one.
func IsQuantifier(e Expr) bool { return Operator(e) == "forall" || Operator(e) == "exists" }

// Binding returns the parts of a quantified formula.
func Binding(q Expr) (term.Var, Expr) {
	c := q.(*term.Compound)
	return c.Arg(0).(term.Var), c.Arg(1)
}

// Mentions reports whether e has one of the processes.
func Mentions(e Expr, processes ...term.Var) bool {
	for v := range term.Vars(e) {
		if slices.Contains(processes, v) {
			return true
		}
	}
	return false
}

// Cell returns a variable at some indexes.
func Cell(slot int, indexes ...Expr) Expr {
	return term.New("cell", append([]Expr{term.Int(slot)}, indexes...)...)
}

// AsCell undoes [Cell].
func AsCell(e Expr) (slot int, indexes []Expr, ok bool) {
	if Operator(e) != "cell" {
		return 0, nil, false
	}
	args := term.Args(e)
	return int(args[0].(term.Int)), args[1:], true
}

// Boolean returns True or False.
func Boolean(b bool) Expr {
	if b {
		return True
	}
	return False
}

// Eq compares values that are neither processes nor numbers.
func Eq(a, b Expr) Expr { return equation("eq", a, b) }

// Same compares processes.
func Same(a, b Expr) Expr { return equation("same", a, b) }

// Less orders processes.
func Less(a, b Expr) Expr { return order("less", a, b) }

func equalNumbers(a, b Expr) Expr { return equation("equal", a, b) }
func smaller(a, b Expr) Expr      { return order("smaller", a, b) }

func equation(name term.Atom, a, b Expr) Expr {
	if equal := term.Equal(a, b); equal || IsConstant(a) && IsConstant(b) {
		return Boolean(equal)
	}
	return term.New(name, a, b)
}

func order(name term.Atom, a, b Expr) Expr {
	if term.Equal(a, b) || IsConstant(a) && IsConstant(b) {
		return Boolean(term.Compare(a, b) < 0)
	}
	return term.New(name, a, b)
}

// Choose returns one of two values.
func Choose(condition, then, otherwise Expr) Expr {
	switch {
	case condition == True || term.Equal(then, otherwise):
		return then
	case condition == False:
		return otherwise
	}
	return term.New("if", condition, then, otherwise)
}

// And returns a conjunction.
func And(parts ...Expr) Expr { return junction("and", True, parts) }

// Or returns a disjunction.
func Or(parts ...Expr) Expr { return junction("or", False, parts) }

func junction(name, unit term.Atom, parts []Expr) Expr {
	if len(parts) == 1 {
		return parts[0]
	}
	kept := make([]Expr, 0, len(parts))
	for _, p := range parts {
		switch {
		case p == unit:
		case IsConstant(p):
			return p
		case Operator(p) == name:
			kept = append(kept, term.Args(p)...)
		default:
			kept = append(kept, p)
		}
	}
	switch len(kept) {
	case 0:
		return unit
	case 1:
		return kept[0]
	}
	return term.New(name, kept...)
}

// Conjuncts undoes [And].
func Conjuncts(f Expr) []Expr {
	if Operator(f) == "and" {
		return term.Args(f)
	}
	return []Expr{f}
}

// Universals returns the conjuncts of f, with each leading forall moved inside them.
func Universals(f Expr) []Expr {
	if Operator(f) != "forall" {
		return Conjuncts(f)
	}
	p, body := Binding(f)
	return Each(Universals(body), func(part Expr) Expr { return Quantify("forall", p, part) })
}

// Quantify applies forall or exists. It may drop it because there is always a process.
func Quantify(name term.Atom, p term.Var, body Expr) Expr {
	if !Mentions(body, p) {
		return body
	}
	return term.New(name, p, body)
}

// Not returns a negation.
func Not(f Expr) Expr {
	args := term.Args(f)
	switch Operator(f) {
	case "":
		return Boolean(f == False)
	case "not":
		return args[0]
	case "and":
		return Or(Each(args, Not)...)
	case "or":
		return And(Each(args, Not)...)
	case "forall":
		return term.New("exists", args[0], Not(args[1]))
	case "exists":
		return term.New("forall", args[0], Not(args[1]))
	}
	return term.New("not", f)
}

// Each applies f to the items.
func Each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// Rewrite replaces the outermost parts of e for which f is not nil, and simplifies.
func (b *Budget) Rewrite(e Expr, f func(Expr) Expr) Expr {
	b.Spend(1)
	if replaced := f(e); replaced != nil {
		return replaced
	}
	old := term.Args(e)
	args := Each(old, func(arg Expr) Expr { return b.Rewrite(arg, f) })
	if slices.Equal(old, args) {
		return e
	}
	switch name := Operator(e); name {
	case "if":
		return Choose(args[0], args[1], args[2])
	case "eq", "same", "equal":
		return equation(name, args[0], args[1])
	case "less", "smaller":
		return order(name, args[0], args[1])
	case "not":
		return Not(args[0])
	case "and":
		return And(args...)
	case "or":
		return Or(args...)
	case "forall", "exists":
		return Quantify(name, args[0].(term.Var), args[1])
	default:
		return term.New(name, args...)
	}
}

// Replace puts by in the place of each occurrence of part in e. The part is no constant.
func (b *Budget) Replace(e, part, by Expr) Expr {
	return b.Rewrite(e, func(e Expr) Expr {
		if term.Equal(e, part) {
			return by
		}
		return nil
	})
}

// Cons puts a head before each tail.
func Cons(heads, tails []term.Term) (lists []term.Term) {
	for i, tail := range tails {
		lists = append(lists, term.New(term.Cons, heads[i], tail))
	}
	return lists
}
