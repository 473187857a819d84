package model

import (
	"maps"
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// declarations reads the types and then the variables. Their keywords have no
// other use. It returns where each declaration ends, by where it starts.
func (p *parser) declarations() (ends map[int]int) {
	boolean := &Sort{"bool", Enumeration, []Expr{False, True}}
	p.sorts = map[string]*Sort{
		"bool": boolean, "proc": {Name: "proc", Kind: Process}, "int": {Name: "int", Kind: Integer}, "real": {Name: "real", Kind: Real},
	}
	p.constants = map[string]value{string(True): {boolean, True}, string(False): {boolean, False}}
	p.variables, ends = map[string]*Variable{}, map[int]int{}
	each := func(read func(), keywords ...string) {
		braces := 0
		for i, t := range p.tokens {
			switch {
			case t.text == "{":
				braces++
			case t.text == "}":
				braces--
			case t.class == fixed && braces == 0 && slices.Contains(keywords, t.text):
				p.next = i
				read()
				ends[i] = p.next
			}
		}
	}
	each(p.size, "number_procs")
	each(p.sort, "type")
	each(p.variable, "var", "const", "array")
	return ends
}

func (p *parser) size() {
	p.take()
	n, err := strconv.Atoi(p.peek().text)
	switch {
	case p.Size != 0:
		p.refuse(p.peek(), "the number of processes is already given")
	case err != nil || n < 1 || n > maxSize:
		p.unexpected("a number of processes from 1 to " + strconv.Itoa(maxSize))
	}
	p.take()
	p.Size = n
}

func (p *parser) sort() {
	p.take()
	name := p.lowerName()
	if p.sorts[name.text] != nil {
		p.refuse(name, "there is already a type %s", name.text)
	}
	s := &Sort{Name: name.text, Kind: Abstract}
	p.sorts[name.text] = s
	if !p.accept("=") {
		return
	}
	p.accept("|")
	s.Kind = Enumeration
	s.Values = separated(p, "|", func() Expr {
		constructor := p.newName().text
		p.constants[constructor] = value{s, term.Atom(constructor)}
		return term.Atom(constructor)
	})
}

func (p *parser) newName() token {
	name := p.upperName()
	if p.constants[name.text].sort != nil || p.variables[name.text] != nil {
		p.refuse(name, "%s is already declared", name.text)
	}
	return name
}

func (p *parser) variable() {
	keyword := p.take().text
	name := p.newName()
	var indexes []Expr
	if p.accept("[") {
		for i, index := range separated(p, ",", p.lowerName) {
			if index.text != "proc" {
				p.refuse(index, "an array is indexed by proc, not by %s", index.text)
			} else if i == MaxIndexes {
				p.refuse(index, "an array may have %d indexes at most", MaxIndexes)
			}
			indexes = append(indexes, Index(i))
		}
		p.expect("]")
	}
	p.expect(":")
	sort := p.lowerName()
	switch {
	case (keyword == "array") != (indexes != nil):
		p.refuse(name, "write `array %s[proc] : %s`, or `var %[1]s : %[2]s`", name.text, sort.text)
	case p.sorts[sort.text] == nil:
		p.refuse(sort, "unknown type %s%s", sort.text, statement.Suggest(sort.text, slices.Collect(maps.Keys(p.sorts))))
	}
	slot := len(p.Variables)
	v := &Variable{name.text, p.position(name), p.sorts[sort.text], slot, len(indexes), Cell(slot, indexes...), keyword == "const"}
	p.variables[v.Name], p.Variables = v, append(p.Variables, v)
}
