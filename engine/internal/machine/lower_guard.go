package machine

import (
	"github.com/pleat/pleat/engine/term"
)

// A test is a predicate that binds nothing and has an instruction of its own.
type test struct {
	op     opcode
	accept uint8
}

var tests = map[term.Functor]test{
	{Name: "<", Arity: 2}:        {opCompare, less},
	{Name: "=<", Arity: 2}:       {opCompare, less | equal},
	{Name: ">", Arity: 2}:        {opCompare, greater},
	{Name: ">=", Arity: 2}:       {opCompare, greater | equal},
	{Name: "=:=", Arity: 2}:      {opCompare, equal},
	{Name: `=\=`, Arity: 2}:      {opCompare, ^equal},
	{Name: "@<", Arity: 2}:       {opOrder, less},
	{Name: "@=<", Arity: 2}:      {opOrder, less | equal},
	{Name: "@>", Arity: 2}:       {opOrder, greater},
	{Name: "@>=", Arity: 2}:      {opOrder, greater | equal},
	{Name: "==", Arity: 2}:       {opIdentical, equal},
	{Name: `\==`, Arity: 2}:      {opIdentical, ^equal},
	{Name: "var", Arity: 1}:      {opClass, uint8(classVar)},
	{Name: "nonvar", Arity: 1}:   {opClass, uint8(^classVar)},
	{Name: "integer", Arity: 1}:  {opClass, uint8(classInteger)},
	{Name: "rational", Arity: 1}: {opClass, uint8(classRational)},
	{Name: "float", Arity: 1}:    {opClass, uint8(classFloat)},
	{Name: "number", Arity: 1}:   {opClass, uint8(classNumber)},
	{Name: "atom", Arity: 1}:     {opClass, uint8(classAtom)},
	{Name: "string", Arity: 1}:   {opClass, uint8(classString)},
	{Name: "atomic", Arity: 1}:   {opClass, uint8(classAtomic)},
	{Name: "compound", Arity: 1}: {opClass, uint8(classCompound)},
	{Name: "callable", Arity: 1}: {opClass, uint8(classCallable)},
}

// isGuard reports whether t is made of tests alone.
func (l *lowerer) isGuard(t term.Term) bool {
	c, ok := t.(*term.Compound)
	if !ok {
		return false
	}
	switch f, _ := term.FunctorOf(c); f {
	case term.Functor{Name: ",", Arity: 2}, term.Functor{Name: ";", Arity: 2}:
		return l.isGuard(c.Arg(0)) && l.isGuard(c.Arg(1))
	case term.Functor{Name: `\+`, Arity: 1}:
		return l.isGuard(c.Arg(0))
	default:
		_, ok := tests[f]
		return ok && l.native(f)
	}
}

// test lowers a guard, to jump to label if its truth is when.
func (l *lowerer) test(t term.Term, when bool, label int) {
	f, _ := term.FunctorOf(t)
	a := term.Args(t)
	switch {
	case f.Name == `\+`:
		l.test(a[0], !when, label)
	case f.Name == "," && !when, f.Name == ";" && when:
		l.test(a[0], when, label)
		l.test(a[1], when, label)
	case f.Name == ",", f.Name == ";":
		skip := l.newLabel()
		l.test(a[0], !when, skip)
		l.test(a[1], when, label)
		l.add(step{instr: instr{op: opLabel}, label: skip})
	default:
		s := step{instr: instr{op: tests[f].op, flags: tests[f].accept}, label: label}
		if when {
			s.flags = ^s.flags
		}
		lower := l.term
		if s.op == opCompare {
			lower = l.expression
		}
		s.x = l.held(lower(a[0]))
		if f.Arity == 2 {
			s.second(lower(a[1]))
		}
		l.add(s)
	}
}
