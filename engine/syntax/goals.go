package syntax

import "github.com/pleat/pleat/engine/term"

// GoalArguments returns which arguments a built-in calls, and how many it adds to each.
func GoalArguments(f term.Functor) (positions []int, extra int) {
	switch f {
	case term.Functor{Name: ",", Arity: 3}, term.Functor{Name: ";", Arity: 3}:
		return []int{0, 1}, 1
	case term.Functor{Name: "sequence", Arity: 4}, term.Functor{Name: "sequence", Arity: 5}, term.Functor{Name: "foldsubterms", Arity: 4}:
		return []int{0}, 3
	}
	switch f.Name {
	case ",", ";", "|", "->", "*->", "forall", "foreach", "call_cleanup":
		return []int{0, 1}, 0
	case `\+`, "not", "once", "ignore", "tnot", "not_exists", "sk_not", "fail_if", "time", "assertion", "call_nth", "call_delays",
		"call_residual_program", "get_residual", "initialization", "reduced", "countall", "notrace", "tabled_call",
		"with_output_to_codes", "with_output_to_chars":
		return []int{0}, 0
	case "findall", "tfindall", "bagof", "setof", "^", "limit", "offset", "order_by", "with_output_to", "freeze", "when", "with_mutex":
		return []int{1}, 0
	case "findnsols", "group_by":
		return []int{2}, 0
	case "mapargs", "mapsubterms", "map_list_to_pairs", "tfilter", "tpartition":
		return []int{0}, 2
	case "aggregate_all", "aggregate":
		return []int{f.Arity - 2}, 0
	case "distinct":
		return []int{f.Arity - 1}, 0
	case "setup_call_cleanup":
		return []int{0, 1, 2}, 0
	case "catch", "catch_with_backtrace":
		return []int{0, 2}, 0
	case "call", "maplist", "foldl", "scanl", "convlist", "map_assoc", "rb_fold":
		return []int{0}, f.Arity - 1
	case "on_exception":
		return []int{1, 2}, 0
	case "include", "exclude", "checklist":
		return []int{0}, 1
	case "partition":
		return []int{0}, f.Arity - 3
	case "predsort":
		return []int{0}, 3
	case "rb_map":
		return []int{1}, f.Arity - 1
	case "rb_apply":
		return []int{2}, 2
	case "max_member", "min_member":
		if f.Arity == 3 {
			return []int{0}, 2
		}
	}
	return nil, 0
}

// A GoalArgument is an argument that a predicate calls, in the module of its caller.
type GoalArgument struct {
	Position int
	Extra    int // how many arguments it adds, or negative if the call is not so simple
}

const (
	anyUse  = -1 - iota // an Extra that says nothing about what is done with the argument
	grammar             // that of a grammar body
)

// Goals is [GoalArguments] for any predicate, by what the text declares with meta_predicate.
func (o *Ops) Goals(f term.Functor) []GoalArgument { return o.space.goals(f) }

func (s *namespace) goals(f term.Functor) (found []GoalArgument) {
	if s.homes[f] != nil {
		return s.metas[f]
	}
	positions, extra := GoalArguments(f)
	switch f.Name {
	case "phrase":
		positions, extra = []int{0}, grammar
	case "apply":
		positions, extra = []int{0}, anyUse
	case ">>":
		positions, extra = []int{1}, anyUse
	}
	for _, i := range positions {
		if 0 <= i && i < f.Arity {
			found = append(found, GoalArgument{i, extra})
		}
	}
	return found
}

// ClauseUse returns what a built-in does with the clause that is its first argument,
// or Calling if it takes none.
func ClauseUse(f term.Functor) Use {
	switch f.Name {
	case "clause":
		if f.Arity == 2 {
			return Inspecting
		}
	case "assert", "asserta", "assertz", "incr_assert", "incr_asserta", "incr_assertz", "retract", "retractall", "incr_retract", "incr_retractall":
		if f.Arity == 1 {
			return Changing
		}
	}
	return Calling
}

// Unqualified returns t without the modules that are written before it, and the
// innermost of them: the module that it is in, if t is written in module outer.
func Unqualified(outer, t term.Term) (module, plain term.Term) {
	for q, ok := term.As(t, ":", 2); ok; q, ok = term.As(t, ":", 2) {
		outer, t = q.Arg(0), q.Arg(1)
	}
	return outer, t
}

// headOf returns the head of a clause that is written in module outer, and the module that it is for.
func headOf(outer, clause term.Term) (module, head term.Term) {
	module, head = Unqualified(outer, clause)
	if rule, ok := term.As(head, ":-", 2); ok {
		return Unqualified(module, rule.Arg(0))
	}
	return module, head
}

// EachSpecified visits the predicates that a declaration, or a list of exports or
// imports, names. It passes over what is malformed, which those who obey it report.
func EachSpecified(module, specs term.Term, visit func(module term.Term, f term.Functor)) {
	for todo := [][2]term.Term{{module, specs}}; len(todo) > 0; todo = todo[1:] {
		module, spec := Unqualified(todo[0][0], todo[0][1])
		f, _ := term.FunctorOf(spec)
		switch args := term.Args(spec); {
		case f.Arity == 0:
		case f.Arity == 2 && (f.Name == "," || f.Name == term.Cons):
			todo = append(todo, [2]term.Term{module, args[0]}, [2]term.Term{module, args[1]})
		case f.Arity == 2 && f.Name == "as":
			todo = append(todo, [2]term.Term{module, args[0]})
		case f.Arity == 2 && (f.Name == "/" || f.Name == "//"):
			module, plain := Unqualified(module, args[0])
			name, isAtom := plain.(term.Atom)
			arity, isInt := args[1].(term.Int)
			if f.Name == "//" {
				arity += 2
			}
			if isAtom && isInt {
				visit(module, term.Functor{Name: name, Arity: int(arity)})
			}
		default: // the modes of a table
			visit(module, f)
		}
	}
}
