package verbatim

import (
	"math/big"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// Limits on deciding one goal.
const (
	maxSteps   = 2000
	maxSymbols = 5000
)

// Decide returns clauses of [Goal] that stand for a goal: one, or none if it fails. It reports
// false unless Prolog does just that for every instance of the goal, with no effect. The only error that
// is lost is that of functor/3 or =../2 on a result of the wrong type, which becomes a failure.
func (f *File) Decide(goal term.Term) (outcomes []transform.Clause, decided bool) {
	if !f.hasStrayMark(term.New(Goal, goal)) {
		outcomes, decided = (&decider{f, maxSteps}).decide(goal)
	}
	if !decided {
		return nil, false
	}
	return outcomes, true
}

type decider struct {
	*File
	steps int // that are left
}

func (d *decider) decide(goal term.Term) (outcomes []transform.Clause, decided bool) {
	p, args := functor(goal), term.Args(goal)
	if d.predicates[p] != nil || term.Size(goal) > maxSymbols {
		return nil, false
	}
	// equate gives the outcome of a goal that unifies a with b.
	equate := func(a, b term.Term) ([]transform.Clause, bool) {
		var u term.Unifier
		if !u.Unify(a, b) {
			return nil, !UnifiesUnchecked(a, b)
		}
		return []transform.Clause{{Head: term.New(Goal, u.Apply(goal))}}, term.Size(u.Apply(goal)) <= maxSymbols
	}
	if p.Name == "call" && p.Arity > 0 {
		called := extended(args[0], args[1:])
		_, callable := term.FunctorOf(called)
		return []transform.Clause{{Head: term.New(Goal, goal), Body: d.literals(called)}}, callable && !isControl(called) && called != term.Atom("!") && functor(args[0]).Name != ":"
	}
	if truth, known := d.test(goal); known && truth {
		return equate(goal, goal)
	} else if known {
		return nil, true
	}
	switch indicator(p) {
	case "is/2":
		if n := value(args[1]); n != nil {
			return equate(args[0], term.Integer(n))
		}
	case "functor/3", "=../2", "arg/3":
		if a, b := parts(p.Name, args); a != nil {
			return equate(a, b)
		}
	case "once/1", "memberchk/2":
		first := args[0]
		if p.Name == "memberchk" {
			items, end := term.Items(args[1])
			for i, item := range items {
				items[i] = term.New("=", args[0], item)
			}
			if end != term.Nil {
				return nil, false
			}
			first = term.Chain(";", items, transform.False)
		}
		// A further answer would be the first of some instance, unless the first binds nothing.
		switch answers, all := d.answers(goal, first); {
		case len(answers) > 0 && variant(answers[0], goal):
			return equate(goal, goal)
		case all && len(answers) == 1:
			return equate(goal, term.Shift(answers[0], term.Span(goal)))
		case all && answers == nil:
			return nil, true
		}
	}
	return nil, false
}

// test decides a goal that binds nothing.
func (d *decider) test(goal term.Term) (truth, known bool) {
	p, args := functor(goal), term.Args(goal)
	switch indicator(p) {
	case `\+/1`, "not/1", `\=/2`:
		denied := args[0]
		if p.Arity == 2 {
			denied = term.New("=", args...)
		}
		answers, all := d.answers(goal, d.unmarked(denied, term.Span(goal)))
		return answers == nil, answers == nil && all || answers != nil && variant(answers[0], goal)
	case "==/2", `\==/2`, "dif/2":
		same := term.Equal(args[0], args[1])
		return same == (p.Name == "=="), same || !UnifiesUnchecked(args[0], args[1])
	case "@</2", "@=</2", "@>/2", "@>=/2":
		atomic := func(t term.Term) bool { return kindOf(t) == "integer" || kindOf(t) == "atom" }
		return ordered(p.Name[1:], term.Compare(args[0], args[1])), atomic(args[0]) && atomic(args[1])
	case "=:=/2", `=\=/2`, "</2", "=</2", ">/2", ">=/2":
		a, b := value(args[0]), value(args[1])
		return a != nil && b != nil && ordered(p.Name, a.Cmp(b)), a != nil && b != nil
	case "ground/1":
		return true, term.Ground(goal)
	case "is_list/1":
		_, end := term.Items(args[0])
		return end == term.Nil, end == term.Nil || kindOf(end) != ""
	case "var/1", "nonvar/1":
		return p.Name == "nonvar", !isVar(args[0])
	case "atom/1", "integer/1", "float/1", "number/1", "atomic/1", "compound/1", "callable/1":
		passes := map[term.Atom][]term.Atom{
			"atom": {"atom", "atomic", "callable"}, "integer": {"integer", "number", "atomic"}, "compound": {"compound", "callable"},
		}[kindOf(args[0])]
		return slices.Contains(passes, p.Name), passes != nil
	}
	return false, false
}

// kindOf returns "" for a variable, and for the terms on whose type Prologs differ.
func kindOf(t term.Term) term.Atom {
	switch t.(type) {
	case term.Int, term.Big:
		return "integer"
	case *term.Compound:
		return "compound"
	case term.Atom:
		if t != term.Nil {
			return "atom"
		}
	}
	return ""
}

func ordered(relation term.Atom, sign int) bool {
	return slices.Contains([][]term.Atom{{"<", "=<", `=\=`}, {"=:=", "=<", ">="}, {">", ">=", `=\=`}}[1+max(-1, min(sign, 1))], relation)
}

// value returns that of a ground expression over integers of a machine word, or nil.
func value(expression term.Term) *big.Int {
	if n, ok := expression.(term.Int); ok {
		return big.NewInt(int64(n))
	}
	var x []*big.Int
	for _, arg := range term.Args(expression) {
		x = append(x, value(arg))
	}
	if slices.Contains(x, nil) {
		return nil
	}
	n := new(big.Int)
	switch name := indicator(functor(expression)); {
	case name == "+/2":
		n.Add(x[0], x[1])
	case name == "-/2":
		n.Sub(x[0], x[1])
	case name == "*/2":
		n.Mul(x[0], x[1])
	case name == "-/1":
		n.Neg(x[0])
	case name == "abs/1":
		n.Abs(x[0])
	case name == "min/2":
		n = slices.MinFunc(x, (*big.Int).Cmp)
	case name == "max/2":
		n = slices.MaxFunc(x, (*big.Int).Cmp)
	case name == "///2" && x[1].Sign() != 0:
		n.Quo(x[0], x[1])
	case name == "mod/2" && x[1].Sign() > 0:
		n.Mod(x[0], x[1])
	default:
		return nil
	}
	if !n.IsInt64() {
		return nil
	}
	return n
}

// parts returns two terms that a call of functor/3, =../2 or arg/3 unifies, or nil if that is not
// known or the call could raise an error. Prologs differ on the name of a list cell.
func parts(name term.Atom, args []term.Term) (a, b term.Term) {
	plain := func(t term.Term) bool {
		return kindOf(t) != "" && !slices.Contains([]term.Atom{term.Cons, ".", "[|]"}, functor(t).Name)
	}
	label := args[0]
	if p, ok := term.FunctorOf(label); ok {
		label = p.Name
	}
	switch name {
	case "arg":
		if n, _ := args[0].(term.Int); n >= 1 && int64(n) <= int64(functor(args[1]).Arity) {
			return args[2], term.Args(args[1])[n-1]
		} else if kindOf(args[0]) == "integer" && n >= 1 && kindOf(args[1]) == "compound" {
			return term.Nil, transform.False
		}
	case "functor":
		n, isInt := args[2].(term.Int)
		if plain(args[0]) && (isInt || isVar(args[2])) && kindOf(args[1]) != "compound" {
			return term.List(args[1:]...), term.List(label, term.Int(functor(args[0]).Arity))
		} else if kindOf(args[1]) == "atom" && plain(args[1]) && isInt && n >= 0 && n < maxSymbols {
			return args[0], term.New(functor(args[1]).Name, fresh(term.Span(term.List(args...)), int(n))...)
		}
	default:
		items, end := term.Items(args[1])
		if plain(args[0]) && (end == term.Nil && items != nil || isVar(end)) {
			return args[1], term.List(append([]term.Term{label}, term.Args(args[0])...)...)
		} else if end == term.Nil && items != nil && kindOf(items[0]) == "atom" && plain(items[0]) {
			return args[0], term.New(functor(items[0]).Name, items[1:]...)
		}
	}
	return nil, nil
}

// answers runs a goal as Prolog does, and returns the instances of template for its first two
// answers. It stops at the first goal that is not decided, and reports whether it found all.
func (d *decider) answers(template, goal term.Term) (found []term.Term, all bool) {
	if !term.Equal(explicit(goal), goal) { // whether (G ; Else) is an if-then-else depends on when G is bound
		return nil, false
	}
	for stack := [][]term.Term{{template, goal}}; len(stack) > 0; {
		state := stack[len(stack)-1] // the template, and then the goals that are left
		stack = stack[:len(stack)-1]
		size := term.Size(term.List(state...))
		d.steps--
		if d.steps < 0 || size > maxSymbols || len(found) == 2 || !d.work(size) {
			return found, false
		}
		if len(state) == 1 {
			found = append(found, state[0])
			continue
		}
		rules, ok := d.rulesFor(state[1])
		if !ok || !d.work(len(rules)) {
			return found, false
		}
		span := term.Span(term.List(state...))
		for _, r := range slices.Backward(rules) {
			var u term.Unifier
			if head := term.Shift(r.head, span); u.Unify(state[1], head) {
				next := slices.Concat(state[:1], []term.Term{term.Shift(r.body, span)}, state[2:])
				if r.body == term.Atom("true") {
					next = slices.Delete(next, 1, 2)
				}
				next, _ = term.Items(u.Apply(term.List(next...)))
				stack = append(stack, next)
			} else if UnifiesUnchecked(state[1], head) {
				return found, false
			}
		}
		if and, ok := term.As(state[1], ",", 2); ok {
			stack = append(stack, slices.Concat(state[:1], term.Args(and), state[2:]))
		}
	}
	return found, true
}

// rulesFor returns the rules by which Prolog goes on from a goal that is no conjunction.
func (d *decider) rulesFor(goal term.Term) (rules []rule, ok bool) {
	const yes = term.Atom("true")
	switch p := functor(goal); {
	case d.predicates[p] != nil:
		return d.predicates[p].rules, d.predicates[p].opaque == nil
	case goal == yes:
		return []rule{{yes, yes}}, true
	case goal == term.Atom("fail") || goal == transform.False || indicator(p) == ",/2":
		return nil, true
	case indicator(p) == "=/2":
		return []rule{{term.New("=", term.Var(0), term.Var(0)), yes}}, true
	case isControl(goal) && p.Arity == 2:
		for _, branch := range d.branches(goal) {
			rules = append(rules, rule{goal, branch})
		}
		return rules, rules != nil
	}
	outcomes, ok := d.decide(goal)
	for _, c := range outcomes {
		r := rule{term.Args(c.Head)[0], yes}
		if c.Body != nil {
			r.body = Unwrapped(c.Body[0])
		}
		rules = append(rules, r)
	}
	return rules, ok
}

// UnifiesUnchecked reports whether a and b unify without the occurs check, as in Prolog. It
// merges each pair of compounds before it looks inside them, so it ends on a cycle.
func UnifiesUnchecked(a, b term.Term) bool {
	merged := map[term.Term]term.Term{}
	find := func(t term.Term) term.Term {
		for merged[t] != nil {
			t = merged[t]
		}
		return t
	}
	for todo := [][2]term.Term{{a, b}}; len(todo) > 0; todo = todo[1:] {
		x, y := find(todo[0][0]), find(todo[0][1])
		if isVar(y) {
			x, y = y, x
		}
		compound, isCompound := x.(*term.Compound)
		switch {
		case x == y:
		case isVar(x):
			merged[x] = y
		case isCompound && functor(x) == functor(y):
			merged[x] = y
			for i, arg := range term.Args(y) {
				todo = append(todo, [2]term.Term{compound.Arg(i), arg})
			}
		case !term.Equal(x, y):
			return false
		}
	}
	return true
}

func variant(a, b term.Term) bool {
	x, _ := term.Renumber(a)
	y, _ := term.Renumber(b)
	return term.Equal(x[0], y[0])
}

func isVar(t term.Term) bool {
	_, ok := t.(term.Var)
	return ok
}
