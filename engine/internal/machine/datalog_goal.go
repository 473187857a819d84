package machine

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A datalogGoal is a goal of a Datalog rule: a call of the user's predicate, a
// built-in that has no effect, or a negation, disjunction or if-then-else of those.
type datalogGoal struct {
	goal    term.Term
	pred    *pred // if it is a plain call
	needs   knowns
	gives   knowns
	callees []*pred
	delays  []*pred // the callees whose negation may be delayed
	// raises says that it may raise an error, or make a new number. So
	// it may be given only what the goals that are written before it let through.
	raises bool
}

// A known is how much is known of a value. Each implies the one before.
type known uint8

const (
	maybeFree known = iota
	knownGround
	knownNumber
)

type knowns map[term.Var]known

func (k knowns) of(arg term.Term) known {
	switch arg := arg.(type) {
	case term.Var:
		return k[arg]
	case term.Int, term.Float, term.Big, term.Fraction:
		return knownNumber
	}
	return knownGround
}

func (k knowns) has(arg term.Term) bool { return k.of(arg) > maybeFree }

// learn notes something of each variable of a term.
func (k knowns) learn(t term.Term, what known) {
	for v := range term.Vars(t) {
		k[v] = max(k[v], what)
	}
}

func (k knowns) add(more knowns) {
	for v, what := range more {
		k.learn(v, what)
	}
}

func (g datalogGoal) isReady(k knowns) bool {
	if equation, ok := term.As(g.goal, "=", 2); ok {
		return k.has(equation.Arg(0)) || k.has(equation.Arg(1))
	}
	for v, what := range g.needs {
		if k[v] < what {
			return false
		}
	}
	return true
}

// A bodyReader reads the goals of one body, in the order in which they are written.
type bodyReader struct {
	m *Machine
	*datalog
	clause  term.Term
	foreign bool       // some goal is not Datalog
	unbound []term.Var // these were needed, and may be free
}

// goal reads one that is called when so much is known.
func (b *bodyReader) goal(goal term.Term, k knowns) datalogGoal {
	g := datalogGoal{goal: goal, needs: knowns{}, gives: knowns{}}
	f, _ := term.FunctorOf(goal)
	args := term.Args(goal)
	switch g.pred = b.m.ownPred(f); {
	case g.pred != nil:
		b.call(&g)
	case f.Arity == 2 && f.Name == ",":
		b.sequence(&g, term.Flatten(",", goal), k)
	case isBranch(goal):
		b.test(&g, args[0], k)
		b.sequence(&g, args[1:], k)
	case f.Arity == 2 && f.Name == ";":
		left, right := b.goal(args[0], k), b.goal(args[1], k)
		g.include(left, k)
		g.include(right, k)
		for v, what := range left.gives {
			g.gives[v] = min(what, right.gives[v])
		}
	case f.Arity == 1 && (f.Name == `\+` || f.Name == "not"):
		b.test(&g, args[0], k)
	case f.Arity == 1 && (f.Name == "tnot" || f.Name == "not_exists" || f.Name == "sk_not"):
		b.test(&g, args[0], k)
		if g.delays = g.callees; f.Name == "tnot" {
			g.needs.learn(goal, knownGround)
			negated, _ := term.FunctorOf(args[0])
			p := b.m.ownPred(negated)
			g.raises = g.raises || p == nil || p.table == nil
		}
	default:
		b.builtin(&g, k)
	}
	for v := range term.Vars(goal) { // in a fixed order
		if k[v] < g.needs[v] {
			b.unbound = append(b.unbound, v)
		}
	}
	return g
}

// include adds a part's calls, and those of its needs that were met before g.
func (g *datalogGoal) include(part datalogGoal, before knowns) {
	for v, what := range part.needs {
		if before[v] >= what {
			g.needs.learn(v, what)
		}
	}
	g.callees, g.delays = slices.Concat(g.callees, part.callees), slices.Concat(g.delays, part.delays)
	g.raises = g.raises || part.raises
}

func (b *bodyReader) sequence(g *datalogGoal, goals []term.Term, before knowns) {
	k := maps.Clone(before)
	for _, goal := range goals {
		part := b.goal(goal, k)
		g.include(part, before)
		g.gives.add(part.gives)
		k.add(part.gives)
	}
}

// test reads a negated goal or a condition, which may bind only variables of its own.
func (b *bodyReader) test(g *datalogGoal, goal term.Term, k knowns) {
	g.include(b.goal(goal, k), k)
	for v := range term.Vars(goal) {
		if timesIn(goal, v) < timesIn(b.clause, v) {
			g.needs.learn(v, knownGround)
		}
	}
}

func timesIn(t term.Term, v term.Var) (n int) {
	for w := range term.Vars(t) {
		if w == v {
			n++
		}
	}
	return n
}

func (b *bodyReader) call(g *datalogGoal) {
	g.callees, b.foreign = []*pred{g.pred}, b.foreign || !isFlat(g.goal)
	callee := b.preds[g.pred]
	for i, arg := range term.Args(g.goal) {
		if g.gives.learn(arg, callee.gives[i]); callee.inputs[i] {
			g.needs.learn(arg, knownGround)
		}
	}
}

func (b *bodyReader) builtin(g *datalogGoal, k knowns) {
	f, _ := term.FunctorOf(g.goal)
	args := term.Args(g.goal)
	test, isTest := tests[f]
	switch {
	case g.goal == trueAtom, g.goal == failAtom:
	case f.Arity == 2 && f.Name == "=" && isFlat(g.goal):
		if !k.has(args[0]) && k.has(args[1]) {
			slices.Reverse(args)
		}
		g.needs.learn(args[0], knownGround)
		g.gives.learn(args[1], knowns{}.of(args[0]))
		g.gives.learn(g.goal, knownGround)
	case f.Arity == 2 && f.Name == "is" && isRepeatable(args[1]) && isFlatArgument(args[0]):
		g.needs.learn(args[1], knownGround)
		g.gives.learn(args[0], knownNumber)
		g.raises = true
	case isTest && test.op == opCompare && isRepeatable(g.goal):
		b.compares = true
		if g.raises = k.of(args[0]) < knownNumber || k.of(args[1]) < knownNumber; g.raises {
			g.needs.learn(g.goal, knownGround)
		} else {
			g.needs.learn(g.goal, knownNumber)
		}
	case isTest && test.op != opCompare, f.Arity == 2 && f.Name == `\=`:
		g.needs.learn(g.goal, knownGround)
		if isTest && test.op == opClass && class(test.accept)&^classNumber == 0 && isFlat(g.goal) {
			g.gives.learn(g.goal, knownNumber)
		}
	case f.Arity == 2 && (f.Name == "member" || f.Name == "memberchk") && isFlat(g.goal) && term.Ground(args[1]):
		if g.gives.learn(args[0], knownGround); f.Name == "memberchk" {
			_, tail := term.Items(args[1])
			g.needs, g.raises = g.gives, tail != term.Nil
		}
	default:
		b.foreign = true
	}
}

func isFlat(goal term.Term) bool {
	return !slices.ContainsFunc(term.Args(goal), func(arg term.Term) bool { return !isFlatArgument(arg) })
}

func isFlatArgument(arg term.Term) bool {
	_, isVar := arg.(term.Var)
	return isVar || term.Ground(arg)
}

// isRepeatable reports whether an expression reads neither random numbers nor a clock.
func isRepeatable(expression term.Term) bool {
	f, _ := term.FunctorOf(expression)
	return !slices.Contains([]term.Atom{"random", "random_float", "cputime", "realtime"}, f.Name) &&
		!slices.ContainsFunc(term.Args(expression), func(arg term.Term) bool { return !isRepeatable(arg) })
}
