package model

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// blocks reads all but the declarations.
func (p *parser) blocks(declared map[int]int) {
	for p.next = 0; p.peek().class != end; {
		p.At = p.position(p.peek())
		switch {
		case declared[p.next] > 0:
			p.next = declared[p.next]
		case p.accept("predicate"):
			p.define()
		case p.accept("transition"):
			p.transition()
		case p.sees("init", "unsafe", "invariant"):
			p.states()
		default:
			p.unexpected("a declaration or a block")
		}
	}
	if p.Init == nil {
		p.refuse(p.peek(), "the model has no init block")
	}
}

// begin starts a block, and reads any parameters that it has.
func (p *parser) begin(name string) (names *scope) {
	p.block = &Block{Name: name, Pos: p.At, Guard: True}
	if !p.accept("(") {
		return nil
	}
	var list []token
	for p.peek().class == lower {
		list = append(list, p.take())
	}
	p.expect(")")
	p.block.Parameters, names = p.bind(list, nil)
	return names
}

func (p *parser) braced(names *scope) Expr {
	p.expect("{")
	f := p.formula(names)
	p.expect("}")
	return f
}

func (p *parser) states() {
	keyword := p.take()
	names := p.begin(keyword.text)
	b := p.block
	b.Guard = p.braced(names)
	switch {
	case b.Name == "unsafe":
		p.Unsafe = append(p.Unsafe, b)
	case b.Name == "invariant": // like unsafe, it describes states that are never reached
		p.Invariants = append(p.Invariants, b)
	case p.Init != nil:
		p.refuse(keyword, "the model already has an init block, on line %d", p.Init.Pos.Line)
	default: // the parameters of init are universal, and need not be distinct
		for _, x := range b.Parameters {
			p.Spend(term.Size(b.Guard))
			b.Guard = Quantify("forall", x, b.Guard)
		}
		b.Parameters, p.Init = nil, b
	}
}

func (p *parser) transition() {
	if class := p.peek().class; class != lower && class != upper {
		p.unexpected("a name")
	}
	name := p.take()
	if !p.sees("(") {
		p.expect("(")
	}
	names := p.begin(name.text)
	b := p.block
	if p.accept("requires") {
		b.Guard = p.braced(names)
	}
	p.expect("{")
	for p.accept("let") {
		name := p.lowerName()
		p.expect("=")
		names = &scope{name.text, p.value(names), names}
		p.expect("in")
	}
	p.Spend(len(p.Variables))
	b.Next = make([]Expr, len(p.Variables))
	for more := true; more && !p.sees("}"); {
		p.update(names)
		for more = false; p.accept(";"); {
			more = true
		}
	}
	p.expect("}")
	for i, v := range p.Variables {
		if b.Next[i] == nil {
			b.Next[i] = v.Own
		}
	}
	p.Transitions = append(p.Transitions, b)
}

func (p *parser) update(names *scope) {
	if class := p.peek().class; class != upper && class != lower {
		p.unexpected(`"}"`)
	}
	target := p.take()
	if p.constants[target.text].sort != nil {
		p.refuse(target, "only a variable or an array can be assigned")
	}
	v, indexes := p.place(target, names)
	p.expect(":=")
	next := &p.block.Next[v.Slot]
	switch {
	case v.constant:
		p.refuse(target, "%s is a constant, and cannot be assigned", v.Name)
	case *next != nil:
		p.refuse(target, "%s is assigned twice in this transition: use one case", v.Name)
	case p.accept(".") || p.accept("?"):
		if v.Indexes > 0 {
			p.refuse(target, "only a global variable can be given any value, not the array %s", v.Name)
		}
		*next = Anything
	case p.accept("case"):
		p.requireDistinct(indexes)
		for i, j := range indexes {
			if _, bound := p.find(j.text, names); bound || j.class != lower {
				p.refuse(j, "a case updates every process, so its index must be a new name, as in `%s[j] := case | j = x : ...`", v.Name)
			}
			names = &scope{j.text, value{p.sorts["proc"], Index(i)}, names}
		}
		*next = p.branches(v.Sort, names)
	default:
		var here []Expr
		for i, j := range indexes {
			here = append(here, Same(Index(i), p.index(j, names)))
		}
		*next = Choose(And(here...), p.valueOf(v.Sort, names), v.Own)
	}
}

// branches reads a case. It gives the first value whose condition holds, and any if none does.
func (p *parser) branches(sort *Sort, names *scope) Expr {
	var conditions, values []Expr
	keyword := p.tokens[p.next-1]
	p.expect("|")
	for more := true; more; more = p.accept("|") {
		condition, last := Expr(True), p.accept("_")
		if !last {
			condition = p.formula(names)
		}
		p.expect(":")
		conditions, values = append(conditions, condition), append(values, p.valueOf(sort, names))
		if last && p.accept("|") {
			p.refuse(p.peek(), "this branch comes after `_`, so it is never taken")
		}
	}
	result := Expr(Anything)
	if p.Valid(Or(conditions...), p.Budget) {
		result = values[len(values)-1]
	} else {
		p.Gaps = append(p.Gaps, p.position(keyword))
	}
	for i, c := range slices.Backward(conditions) {
		result = Choose(c, values[i], result)
	}
	return result
}
