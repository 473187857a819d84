package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A clause is compiled in two passes. Lowering, here and in the lower_*.go files,
// turns it into a tree of blocks whose steps work on values: as many registers as
// they like, each assigned once. Emitting gives the values real registers and
// frame slots.

// A step is an instruction on values. Its list holds operands, too.
type step struct {
	instr
	def   word // the value that it assigns, or 0
	x, y  word // the values that it reads, or 0
	label int  // where it jumps, or the label that it is; 0 to fail
	index int  // its place in the tree, depth first
}

// A block is a run of steps that ends the clause or forks. Branches never join.
type block struct {
	steps         []step
	first, second *block
	guard         int // where the tests that choose the branch start; -1 if an opTry does
	label         int // of second
	start, end    int // the indexes of the steps in this block and beneath
}

// A value describes a register of the lowered clause.
type value struct {
	uses    []int // indexes of steps, ascending
	wanted  int   // the argument of a call that it first becomes, or -1
	barrier bool  // it is a place to cut to, or a bag
}

type lowerer struct {
	m      *Machine
	rule   *rule
	live   *liveness // nil unless an interrupt is asking
	block  *block
	values []value
	bound  map[term.Var]word // the variables seen on this path
	undo   []term.Var
	steps  int
	labels int
	cells  int // that all the steps together can allocate
	arity  int // the highest of the head and the calls

	neck        word // the value that a cut needs, while no call has been made; otherwise 0
	spare       int  // how much of the clause may still be duplicated
	occurrences map[term.Var]int
}

// compile returns the code of a rule. If inheritsCut, its last argument is where
// its cuts cut to.
func (m *Machine) compile(r *rule, inheritsCut bool) *instr {
	r.start, r.inheritsCut = m.keep(m.translate(r, inheritsCut, nil)), inheritsCut
	return r.start
}

// translate also fills in live, unless that is nil.
func (m *Machine) translate(r *rule, inheritsCut bool, live *liveness) []instr {
	checkLength(r.body)
	l := &lowerer{m: m, rule: r, live: live, bound: map[term.Var]word{}, spare: maxDuplication}
	args := term.Args(r.head)
	l.arity = len(args)
	root := l.open()
	params := make([]word, len(args))
	for i := range args {
		params[i] = l.newValue()
	}
	// Naming an argument costs nothing, so do that first.
	for i, a := range args {
		if v, ok := a.(term.Var); ok && l.bound[v] == 0 {
			l.bind(v, params[i])
		}
	}
	for i, a := range args {
		l.match(params[i], a)
	}
	var cut word
	if inheritsCut {
		cut = params[len(params)-1]
	} else {
		cut = l.define(step{instr: instr{op: opMark}})
		l.neck = cut
	}
	l.values[cut>>3].barrier = true
	l.body(newGoal(m.exposedBody(r), cut, nil))
	root.end = l.steps
	return l.emit(root, len(args))
}

func (l *lowerer) open() *block {
	l.block = &block{start: l.steps}
	return l.block
}

func (l *lowerer) newValue() word {
	l.values = append(l.values, value{wanted: -1})
	return operand(len(l.values)-1, operandOld)
}

func (l *lowerer) bind(v term.Var, w word) {
	l.bound[v] = w
	l.undo = append(l.undo, v)
}

// eachRead iterates over the values that a step reads.
func (s *step) eachRead(yield func(word) bool) {
	for _, list := range [][]word{{s.x, s.y}, s.list} {
		for _, o := range list {
			if o&tagMask == operandOld && !yield(o) {
				return
			}
		}
	}
}

func (l *lowerer) add(s step) {
	s.index = l.steps
	l.steps++
	l.cells += 1 + len(s.list)
	for o := range s.eachRead {
		l.values[o>>3].uses = append(l.values[o>>3].uses, s.index)
	}
	l.block.steps = append(l.block.steps, s)
}

// define adds a step that assigns a new value, and returns that.
func (l *lowerer) define(s step) word {
	s.def = l.newValue()
	l.add(s)
	return s.def
}

// held returns an operand as a value.
func (l *lowerer) held(o word) word {
	if o.isCanonical() {
		return l.define(step{instr: instr{op: opConst, w: o}})
	}
	return o
}

func (l *lowerer) unseen(t term.Term) (term.Var, bool) {
	v, ok := t.(term.Var)
	return v, ok && l.bound[v] == 0
}

// isOpen reports whether t is a compound with variables, which takes steps of its own.
func isOpen(t term.Term) bool {
	_, ok := t.(*term.Compound)
	return ok && !term.Ground(t)
}

// leaf returns the operand for an argument of a compound that is not open.
func (l *lowerer) leaf(t term.Term) word {
	if v, ok := l.unseen(t); ok {
		l.bind(v, l.newValue())
		return l.bound[v]&^tagMask | operandNew
	}
	return l.term(t)
}

// term returns an operand that holds t, building it from the leaves up.
func (l *lowerer) term(t term.Term) word {
	if v, ok := t.(term.Var); ok {
		if l.bound[v] == 0 {
			l.bind(v, l.define(step{instr: instr{op: opNewVar}}))
		}
		return l.bound[v]
	}
	if term.Ground(t) {
		return l.m.constant(t)
	}
	// The open arguments come first, and the last of them before the others, so that
	// a list holds no register for each element. A term may be too deep for Go's stack.
	type partial struct {
		c    *term.Compound
		list []word
		done int // arguments, in that order
	}
	begin := func(t term.Term) partial {
		c := t.(*term.Compound)
		return partial{c: c, list: make([]word, c.Arity())}
	}
	for stack, built := []partial{begin(t)}, word(0); ; {
		top := &stack[len(stack)-1]
		if n := len(top.list); top.done < n {
			if i := (top.done + n - 1) % n; built == 0 && isOpen(top.c.Arg(i)) {
				stack = append(stack, begin(top.c.Arg(i)))
			} else {
				top.list[i], built = built, 0
				top.done++
			}
			continue
		}
		for i, a := range top.c.All() {
			if top.list[i] == 0 {
				top.list[i] = l.leaf(a)
			}
		}
		built = l.define(step{instr: instr{op: opPutCompound, w: l.m.functorOf(top.c), list: top.list}})
		if stack = stack[:len(stack)-1]; len(stack) == 0 {
			return built
		}
	}
}

func (l *lowerer) terms(ts []term.Term) []word {
	list := make([]word, len(ts))
	for i, t := range ts {
		list[i] = l.term(t)
	}
	return list
}

// match unifies an operand with t, from the root down.
func (l *lowerer) match(o word, t term.Term) {
	if isOpen(t) {
		l.matchOpen(l.held(o), t.(*term.Compound))
		return
	}
	if v, ok := l.unseen(t); ok {
		l.bind(v, o)
		return
	}
	switch p := l.term(t); {
	case p == o:
	case p.isCanonical():
		l.add(step{instr: instr{op: opGetConst, w: p}, x: l.held(o)})
	case o.isCanonical():
		l.add(step{instr: instr{op: opGetConst, w: o}, x: p})
	default:
		l.add(step{instr: instr{op: opUnify}, x: o, y: p})
	}
}

// matchOpen keeps its own stack, as term does.
func (l *lowerer) matchOpen(source word, c *term.Compound) {
	type part struct {
		source word
		c      *term.Compound
	}
	for todo := []part{{source, c}}; len(todo) > 0; {
		rest := len(todo) - 1
		p := todo[rest]
		todo = todo[:rest]
		list := make([]word, p.c.Arity())
		for i, a := range p.c.All() {
			if isOpen(a) {
				v := l.newValue()
				list[i], todo = v&^tagMask|operandNew, append(todo, part{v, a.(*term.Compound)})
			} else {
				list[i] = l.leaf(a)
			}
		}
		slices.Reverse(todo[rest:])
		l.add(step{instr: instr{op: opGetCompound, w: l.m.functorOf(p.c), list: list}, x: p.source})
	}
}

// unify lowers a = b.
func (l *lowerer) unify(a, b term.Term) {
	_, aUnseen := l.unseen(a)
	if _, bUnseen := l.unseen(b); aUnseen || isOpen(a) && !bUnseen {
		a, b = b, a
	}
	l.match(l.term(a), b)
}
