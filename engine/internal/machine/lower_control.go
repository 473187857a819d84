package machine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// maxDuplication is how many symbols of a clause may be compiled twice so that
// the branches of a disjunction need not join. Past it, the disjunction becomes
// a predicate of its own.
const maxDuplication = 400

// A goal heads a list of what remains to be lowered on one path.
type goal struct {
	term   term.Term
	cut    word   // the value that a cut in term cuts to
	action func() // instead of term
	next   *goal
	size   int // of the whole list
}

func newGoal(t term.Term, cut word, next *goal) *goal {
	if t == trueAtom {
		return next
	}
	return &goal{term: t, cut: cut, next: next, size: term.Size(t) + next.total()}
}

func newAction(action func(), next *goal) *goal {
	return &goal{action: action, next: next, size: 1 + next.total()}
}

func (g *goal) total() int {
	if g == nil {
		return 0
	}
	return g.size
}

const (
	trueAtom = term.Atom("true")
	failAtom = term.Atom("fail")
)

// body lowers goals to the end of the clause.
func (l *lowerer) body(g *goal) {
	for ended := false; !ended; {
		switch {
		case g == nil:
			l.add(step{instr: instr{op: opProceed}})
			return
		case g.action != nil:
			g.action()
			g = g.next
		default:
			g, ended = l.goal(g)
		}
	}
}

// goal lowers the first goal. It returns what remains, unless the path has ended.
func (l *lowerer) goal(g *goal) (rest *goal, ended bool) {
	t := g.term
	f, callable := term.FunctorOf(t)
	if !callable {
		return newGoal(term.New("call", t), g.cut, g.next), false
	}
	a := term.Args(t)
	if _, ok := tests[f]; ok && l.native(f) {
		l.test(t, false, 0)
		return g.next, false
	}
	if expand, ok := macros[f]; ok && l.native(f) {
		return newGoal(expand(a), g.cut, g.next), false
	}
	switch f {
	case term.Functor{Name: ",", Arity: 2}:
		return newGoal(a[0], g.cut, newGoal(a[1], g.cut, g.next)), false
	case term.Functor{Name: ":", Arity: 2}:
		return newGoal(l.m.expose(syntax.User, t), g.cut, g.next), false
	case term.Functor{Name: "fail"}, term.Functor{Name: "false"}:
		l.add(step{instr: instr{op: opFail}})
		return nil, true
	case term.Functor{Name: "!"}:
		if g.cut == l.neck {
			l.add(step{instr: instr{op: opNeckCut}})
		} else {
			l.add(step{instr: instr{op: opCut}, x: g.cut})
		}
		return g.next, false
	case term.Functor{Name: "=", Arity: 2}:
		l.unify(a[0], a[1])
		return g.next, false
	case term.Functor{Name: "is", Arity: 2}:
		l.match(l.number(a[1]), a[0])
		return g.next, false
	case term.Functor{Name: ";", Arity: 2}:
		return l.disjunction(g, a[0], a[1])
	case term.Functor{Name: "->", Arity: 2}:
		l.condition(g, instr{op: opCommit}, a[0], a[1], failAtom)
		return nil, true
	case term.Functor{Name: "findall", Arity: 3}:
		l.findall(g, a[0], a[1], a[2], term.Nil)
		return nil, true
	case term.Functor{Name: "findall", Arity: 4}:
		if l.native(f) {
			l.findall(g, a[0], a[1], a[2], a[3])
			return nil, true
		}
	}
	if b := builtins[f]; b != nil && b.run != nil && l.native(f) {
		l.builtin(f, l.terms(a)...)
		return g.next, false
	}
	return l.call(l.m.resolve(l.m.atoms.functor(f), l.rule.library), l.terms(a), g.next)
}

// macros are the control predicates that are defined by others.
var macros = map[term.Functor]func(a []term.Term) term.Term{
	{Name: `\+`, Arity: 1}:   func(a []term.Term) term.Term { return ifThenElse(a[0], failAtom, trueAtom) },
	{Name: "not", Arity: 1}:  func(a []term.Term) term.Term { return term.New(`\+`, a[0]) },
	{Name: "once", Arity: 1}: func(a []term.Term) term.Term { return term.New("->", a[0], trueAtom) },
	{Name: "|", Arity: 2}:    func(a []term.Term) term.Term { return term.New(";", a...) },
	{Name: "*->", Arity: 2}: func(a []term.Term) term.Term {
		return term.New(";", term.New("*->", a...), failAtom)
	},
	{Name: "ignore", Arity: 1}: func(a []term.Term) term.Term { return ifThenElse(a[0], trueAtom, trueAtom) },
	{Name: "forall", Arity: 2}: func(a []term.Term) term.Term {
		return term.New(`\+`, term.New(",", a[0], term.New(`\+`, a[1])))
	},
}

func ifThenElse(cond, then, otherwise term.Term) term.Term {
	return term.New(";", term.New("->", cond, then), otherwise)
}

// native reports whether f means the built-in here, and may be compiled in line.
func (l *lowerer) native(f term.Functor) bool {
	if l.rule.library {
		return true
	}
	if l.m.Ops.Divided() {
		return l.m.meansLibrary(syntax.Predicate{Module: syntax.User, Functor: f})
	}
	p := l.m.userPred(l.m.atoms.functor(f))
	p.inlined = p.inlined || !p.defined()
	return !p.defined() && !isInternal(f)
}

func (l *lowerer) builtin(f term.Functor, args ...word) {
	l.add(step{instr: instr{op: opBuiltin, builtin: builtins[f], list: args}})
}

func (l *lowerer) call(p *pred, args []word, next *goal) (rest *goal, ended bool) {
	for i, o := range args {
		if !o.isCanonical() && l.values[o>>3].wanted < 0 {
			l.values[o>>3].wanted = i
		}
	}
	l.arity, l.neck = max(l.arity, len(args)), 0
	op := opCall
	if next == nil {
		op = opTailCall
	}
	l.add(step{instr: instr{op: op, pred: p, list: args}})
	return next, next == nil
}

func (l *lowerer) disjunction(g *goal, left, right term.Term) (rest *goal, ended bool) {
	arrow, hard := term.As(left, "->", 2)
	soft, isSoft := term.As(left, "*->", 2)
	if right != failAtom && !(hard && arrow.Arg(1) == failAtom) { // both branches go on
		if g.next.total() > l.spare {
			return l.outline(g)
		}
		l.spare -= g.next.total()
	}
	switch {
	case hard:
		l.condition(g, instr{op: opCommit, flags: twoValued}, arrow.Arg(0), arrow.Arg(1), right)
	case isSoft:
		l.condition(g, instr{op: opDisarm}, soft.Arg(0), soft.Arg(1), right)
	default:
		l.try(func(word) *goal { return newGoal(left, g.cut, g.next) }, newGoal(right, g.cut, g.next))
	}
	return nil, true
}

// condition lowers an if-then-else. One that only tests needs no choice point.
func (l *lowerer) condition(g *goal, commit instr, cond, then, otherwise term.Term) {
	first, second := newGoal(then, g.cut, g.next), newGoal(otherwise, g.cut, g.next)
	if commit.op != opCommit || !l.isGuard(cond) {
		l.try(func(mark word) *goal {
			return newGoal(cond, mark, newAction(func() { l.add(step{instr: commit, x: mark}) }, first))
		}, second)
		return
	}
	for v := range term.Vars(cond) {
		l.term(v)
	}
	l.block.guard, l.block.label = len(l.block.steps), l.newLabel()
	l.test(cond, false, l.block.label)
	l.fork(first, second, l.neck)
}

// try lowers two alternatives. The first gets the choice point between them.
func (l *lowerer) try(first func(mark word) *goal, second *goal) {
	l.block.guard, l.block.label = -1, l.newLabel()
	mark := l.define(step{instr: instr{op: opTry}, label: l.block.label})
	l.values[mark>>3].barrier = true
	l.fork(first(mark), second, 0)
}

func (l *lowerer) fork(first, second *goal, secondNeck word) {
	parent, seen := l.block, len(l.undo)
	branch := func(g *goal) *block {
		b := l.open()
		l.body(g)
		b.end = l.steps
		for _, v := range l.undo[seen:] {
			delete(l.bound, v)
		}
		l.undo = l.undo[:seen]
		return b
	}
	parent.first = branch(first)
	l.neck = secondNeck
	parent.second = branch(second)
}

func (l *lowerer) newLabel() int {
	l.labels++
	return l.labels
}

func (l *lowerer) findall(g *goal, template, generator, list, tail term.Term) {
	bag := l.define(step{instr: instr{op: opNewVar}})
	l.values[bag>>3].barrier = true
	l.builtin(openBag, bag)
	l.try(func(mark word) *goal {
		collect := func() { l.builtin(addToBag, bag, l.term(template)) }
		return newGoal(generator, mark, newAction(collect, newGoal(failAtom, 0, nil)))
	}, newAction(func() { l.builtin(closeBag, bag, l.term(list), l.term(tail)) }, g.next))
}

// outline compiles a goal as a predicate of its own, and calls that.
func (l *lowerer) outline(g *goal) (rest *goal, ended bool) {
	if l.occurrences == nil {
		l.occurrences = countVars(term.New(":-", l.rule.head, l.rule.body))
	}
	var params []term.Term
	inside := countVars(g.term)
	for v := range term.Vars(g.term) {
		if n, ok := inside[v]; ok && n < l.occurrences[v] {
			params = append(params, v)
		}
		delete(inside, v)
	}
	args, cuts := l.terms(params), hasCut(g.term)
	if cuts {
		params, args = append(params, term.Var(term.Span(g.term))), append(args, g.cut)
	}
	part := &rule{head: term.New("part", params...), body: g.term, pos: l.rule.pos, library: l.rule.library}
	return l.call(&pred{entry: l.m.compile(part, cuts)}, args, g.next)
}

func countVars(t term.Term) map[term.Var]int {
	counts := map[term.Var]int{}
	for v := range term.Vars(t) {
		counts[v]++
	}
	return counts
}

// hasCut reports whether a cut in t cuts the clause.
func hasCut(t term.Term) bool {
	c, ok := t.(*term.Compound)
	if !ok || c.Arity() != 2 {
		return t == term.Atom("!")
	}
	switch c.Name() {
	case ",", ";", "|":
		return hasCut(c.Arg(0)) || hasCut(c.Arg(1))
	case "->", "*->", ":":
		return hasCut(c.Arg(1))
	}
	return false
}
