// Package gotext writes formulas about a Go function in the syntax of its annotations.
//
// A value is named by the source's variable that has it, if there is one. A read of a heap
// becomes the selector or index that leads to its location (place.go). What annotations cannot
// say is written as a call: cond(c, x, y), offset(s), allocation(p), and before(x) for the value
// that x had when a loop was entered. The text is for people, and is never read back.
package gotext

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// maxText bounds the bytes of one expression, since shared parts are written out each time.
const maxText = 400

// The precedences that Go's binary operators do not have.
const weakest, operand = token.LowestPrec, token.HighestPrec

// A Printer writes expressions over the variables of one loop, or of one function's entry and exit.
type Printer struct {
	claim *golang.Claim
	forms *normal.Forms
	// now has the heaps and the allocator as they are at that point, where they are not those at entry.
	now   []*logic.Expr
	names map[*logic.Expr]string
	texts map[*logic.Expr]text
	// rows are the slices and strings that have names, and bound the names of the variables in scope.
	rows  []*logic.Expr
	bound []string
}

// A text is written Go, with the precedence of its outermost operator.
type text struct {
	string
	precedence int
}

// At returns a printer for the start of a Proc.
func At(claim *golang.Claim, proc *logic.Proc) *Printer {
	p := newPrinter(claim, proc.In)
	locals := claim.Locals(proc)
	for _, v := range proc.In {
		about := claim.About(v)
		changed := func(l golang.Local) bool { return l.Name == about.Name && l.Value != v }
		if about.Role == golang.Parameter && slices.ContainsFunc(locals, changed) {
			p.name(v, "old("+about.Name+")")
		} else if about.Role != golang.Memory && about.Name != "" {
			p.name(v, about.Name)
		}
	}
	for _, l := range locals {
		if l.Value.Op == logic.OpRecord && l.Name != "" {
			p.name(l.Value, l.Name)
		}
	}
	return p
}

// AtExit returns a printer for the postconditions of a function.
func AtExit(claim *golang.Claim, proc *logic.Proc) *Printer {
	p := newPrinter(claim, proc.Out)
	for _, v := range slices.Concat(proc.In, proc.Out) {
		if about := claim.About(v); about.Role != golang.Memory && about.Name != "" {
			p.name(v, about.Name)
		}
	}
	return p
}

func newPrinter(claim *golang.Claim, vars []*logic.Expr) *Printer {
	p := &Printer{claim: claim, forms: normal.New(claim.Builder), names: map[*logic.Expr]string{}, texts: map[*logic.Expr]text{}}
	for _, v := range vars {
		if about := claim.About(v); about.Role == golang.Memory && about.Time != golang.AtEntry {
			p.now = append(p.now, v)
		}
		if normal.IsRow(v.Sort) {
			p.rows = append(p.rows, v)
		}
	}
	return p
}

func (p *Printer) name(e *logic.Expr, name string) {
	p.names[e], p.texts[e] = name, text{name, operand}
	p.bound = append(p.bound, name)
	if normal.IsRow(e.Sort) {
		p.rows = append(p.rows, e)
	}
}

// Before says that a ghost has the value that e had when its loop was entered.
func (p *Printer) Before(ghost, e *logic.Expr) { p.texts[ghost] = p.call("before", e) }

// Text returns e as Go.
func (p *Printer) Text(e *logic.Expr) string { return p.text(e).string }

func (p *Printer) text(e *logic.Expr) text {
	t, known := p.texts[e]
	if !known {
		if t = p.write(e); len(t.string) > maxText {
			t = text{strings.ToValidUTF8(t.string[:maxText], "") + "...", t.precedence}
		}
		if len(e.Free) == 0 {
			p.texts[e] = t
		}
	}
	return t
}

// within returns the text, in brackets if its operator binds less tightly than a precedence.
func (t text) within(precedence int) string {
	if t.precedence < precedence {
		return "(" + t.string + ")"
	}
	return t.string
}

func binary(x text, op token.Token, y text) text {
	space := " "
	if op.Precedence() > token.EQL.Precedence() {
		space = ""
	}
	return text{x.within(op.Precedence()) + space + op.String() + space + y.within(op.Precedence()+1), op.Precedence()}
}

func call(name string, args ...text) text {
	var parts []string
	for _, arg := range args {
		parts = append(parts, arg.string)
	}
	return text{name + "(" + strings.Join(parts, ", ") + ")", operand}
}

func (p *Printer) call(name string, args ...*logic.Expr) text { return call(name, p.all(args)...) }

func (p *Printer) all(exprs []*logic.Expr) (texts []text) {
	for _, e := range exprs {
		texts = append(texts, p.text(e))
	}
	return texts
}

func (p *Printer) write(e *logic.Expr) text {
	switch e.Op {
	case logic.OpVar, logic.OpBound:
		return p.variable(e)
	case logic.OpBool:
		return text{fmt.Sprint(e.Index == 1), operand}
	case logic.OpInt:
		return text{e.Int.String(), operand}
	case logic.OpNot:
		return p.negation(e.Args[0])
	case logic.OpAnd:
		return p.join(token.LAND, normal.Conjuncts(e))
	case logic.OpEq, logic.OpLe:
		return p.comparison(e, true)
	case logic.OpForall:
		return p.quantifier("forall", e, normal.Body(e))
	case logic.OpIte:
		return p.choice(e)
	case logic.OpAdd, logic.OpMul, logic.OpDiv, logic.OpMod, logic.OpBitAnd:
		return p.arithmetic(e)
	case logic.OpWrap:
		return p.call(typeName(e.Sort), e.Args...)
	case logic.OpField:
		return p.field(e)
	case logic.OpSelect:
		return p.read(e)
	case logic.OpRecord:
		return p.record(e)
	case logic.OpApply:
		return p.application(e)
	case logic.OpReturns:
		return call("defined", p.application(e))
	case logic.OpAtom, logic.OpConstruct:
		if len(e.Args) == 0 {
			return text{e.Name, operand}
		}
		return p.call(e.Name, e.Args...)
	case logic.OpConst:
		return p.call("all", e.Args...)
	}
	return p.call("changed", e.Args[0])
}

func typeName(s *logic.Sort) string {
	if s == logic.Integer {
		return "int"
	}
	return strings.TrimSuffix(s.Name, "64")
}

func (p *Printer) variable(v *logic.Expr) text {
	about := p.claim.About(v)
	name := about.Name
	switch {
	case about.Heap != nil && about.Heap.Kind == memory.Allocator:
		name = "allocations"
	case about.Heap != nil:
		name = "memory"
	case name == "":
		name = "_"
	}
	return p.dated(text{name, operand}, v)
}

// dated puts a text under old if it reads, as they were at entry, heaps that have changed since.
func (p *Printer) dated(t text, heaps ...*logic.Expr) text {
	for _, heap := range heaps {
		about := p.claim.About(heap)
		if about.Heap != nil && about.Time == golang.AtEntry && slices.ContainsFunc(p.now, func(v *logic.Expr) bool { return p.claim.About(v).Heap == about.Heap }) {
			return call("old", t)
		}
	}
	return t
}

func (p *Printer) join(op token.Token, formulas []*logic.Expr) text {
	t := p.text(formulas[0])
	for _, f := range formulas[1:] {
		t = binary(t, op, p.text(f))
	}
	return t
}

// negation writes the opposite of f.
func (p *Printer) negation(f *logic.Expr) text {
	switch f.Op {
	case logic.OpEq, logic.OpLe:
		return p.comparison(f, false)
	case logic.OpForall:
		return p.quantifier("exists", f, normal.Body(f).Not())
	case logic.OpAnd:
		parts := normal.Conjuncts(f)
		last := p.text(parts[len(parts)-1].Not())
		return text{p.join(token.LAND, parts[:len(parts)-1]).within(weakest+1) + " ==> " + last.string, weakest}
	}
	return text{"!" + p.text(f).within(operand), operand}
}

func (p *Printer) quantifier(word string, forall, body *logic.Expr) text {
	scope := len(p.bound)
	var declarations []string
	for i, v := range forall.Binds() {
		name := "k"
		for n := 1; slices.Contains(p.bound, name); n++ {
			name = fmt.Sprint("k", n)
		}
		p.name(v, name)
		if i+1 == len(forall.Binds()) || typeName(forall.Args[i+1].Sort) != typeName(v.Sort) {
			name += " " + typeName(v.Sort)
		}
		declarations = append(declarations, name)
	}
	t := text{word + " " + strings.Join(declarations, ", ") + " :: " + p.text(body).string, weakest}
	p.bound = p.bound[:scope]
	return t
}

// comparison writes an equation or an inequality, or its opposite.
func (p *Printer) comparison(e *logic.Expr, truth bool) text {
	op := token.EQL
	if !truth {
		op = token.NEQ
	}
	if !normal.IsComparison(e) {
		return binary(p.text(e.Args[0]), op, p.text(e.Args[1]))
	}
	sum := p.forms.Difference(e)
	if t, ok := p.pointerTest(e, sum, truth); ok {
		return t
	}
	if e.Op == logic.OpLe {
		op = token.LEQ
		if !truth {
			sum = sum.Neg().Plus(linear.Int(1))
		}
		if sum.Const.Equal(linear.Int(1)) {
			op, sum.Const = token.LSS, linear.Number{}
		}
	}
	left, right := linear.Expr{Terms: sum.Terms}.Sides()
	if len(left.Terms) == 0 || len(right.Terms) > 0 && sum.Const.Sign() > 0 {
		return binary(p.sum(left.Plus(sum.Const)), op, p.sum(right))
	}
	return binary(p.sum(left), op, p.sum(right.Plus(sum.Const.Neg())))
}

// sum writes what is added before what is taken away.
func (p *Printer) sum(sum linear.Expr) text {
	plus, minus := linear.Expr{Terms: sum.Terms}.Sides()
	var t text
	add := func(op token.Token, part text) {
		switch {
		case t.string != "":
			t = binary(t, op, part)
		case op == token.SUB:
			t = text{"-" + part.within(token.MUL.Precedence()), token.SUB.Precedence()}
		default:
			t = part
		}
	}
	for i, side := range []linear.Expr{plus, minus} {
		for _, term := range side.Terms {
			part := p.text(p.forms.Atom(term.Var))
			if !term.Times.Equal(linear.Int(1)) {
				part = binary(text{term.Times.String(), operand}, token.MUL, part)
			}
			add([]token.Token{token.ADD, token.SUB}[i], part)
		}
	}
	constant := text{sum.Const.Abs().String(), operand}
	if sum.Const.Sign() < 0 {
		add(token.SUB, constant)
	} else if sum.Const.Sign() > 0 || t.string == "" {
		add(token.ADD, constant)
	}
	return t
}

func (p *Printer) arithmetic(e *logic.Expr) text {
	if e.Op == logic.OpAdd || e.Op == logic.OpMul && e.Args[1].Op == logic.OpInt {
		return p.sum(p.forms.Sum(e))
	}
	// Go's division rounds towards zero, and these round down.
	if e.Op == logic.OpDiv && !e.Args[0].Range.Natural() {
		return p.call("div", e.Args...)
	}
	if e.Op == logic.OpMod && !e.Args[0].Range.Natural() {
		return p.call("mod", e.Args...)
	}
	op := map[logic.Op]token.Token{logic.OpMul: token.MUL, logic.OpDiv: token.QUO, logic.OpMod: token.REM, logic.OpBitAnd: token.AND}[e.Op]
	return binary(p.text(e.Args[0]), op, p.text(e.Args[1]))
}

func (p *Printer) choice(e *logic.Expr) text {
	test, x, y := e.Args[0], e.Args[1], e.Args[2]
	for _, read := range []*logic.Expr{x, y} {
		if p.isMapRead(read) && (x == x.Builder.Zero(x.Sort) || y == y.Builder.Zero(y.Sort)) {
			return p.text(read)
		}
	}
	switch {
	case test.Op == logic.OpLe && test.Args[0] == x && test.Args[1] == y:
		return p.call("min", x, y)
	case test.Op == logic.OpLe && test.Args[0] == y && test.Args[1] == x:
		return p.call("max", y, x)
	}
	return p.call("cond", e.Args...)
}

// application writes a call of a pure function, or term(x).
func (p *Printer) application(e *logic.Expr) text {
	var args, heaps []*logic.Expr
	for i, arg := range e.Args {
		if p.claim.About(e.Proc.In[i]).Role == golang.Memory {
			heaps = append(heaps, arg)
		} else {
			args = append(args, arg)
		}
	}
	f := p.claim.FunctionOf(e.Proc)
	if f == nil && p.claim.Copies[e.Proc] == nil {
		// A search has made it from a function, and has named it by a word and that function.
		word, of, _ := strings.Cut(e.Proc.Name, " ")
		return p.call(word+"_"+of[strings.LastIndex(of, ".")+1:], slices.DeleteFunc(args, func(arg *logic.Expr) bool { return arg.Sort.Kind == logic.ArrayKind })...)
	}
	if f == nil && len(args) >= 3 {
		return p.dated(call("term", p.window(args[0], args[1], args[2])), heaps...)
	}
	if f == nil {
		return p.dated(p.call("term", args[0]), heaps...)
	}
	if f.Signature.Recv() != nil {
		return p.dated(p.call(p.text(args[0]).within(operand)+"."+f.Object.Name(), args[1:]...), heaps...)
	}
	return p.dated(p.call(f.Object.Name(), args...), heaps...)
}
