package cubicle

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// A value is an operand with its type. A process is a variable or a pointer.
type value struct {
	sort    *sort
	expr    expr
	pointer *symbol
}

// A scope is a list of the names in small letters, innermost first.
type scope struct {
	name  string
	value value
	outer *scope
}

func (s *scope) find(name string) (value, bool) {
	for ; s != nil; s = s.outer {
		if s.name == name {
			return s.value, true
		}
	}
	return value{}, false
}

func (o *operand) plain() bool {
	return !o.Call && o.Indexes == nil && o.Arithmetic == nil
}

func (e *elaborator) valueOf(want *sort, o *operand, names *scope) value {
	v := e.value(o, names)
	if v.sort != want {
		translate.Refuse(o.Pos, "%s has the type %s, where %s is needed", o.Name, v.sort.name, want.name)
	}
	return v
}

func (e *elaborator) value(o *operand, names *scope) value {
	switch {
	case o.Name[0] == '-' || o.Arithmetic != nil || isDigit(rune(o.Name[0])):
		beyond(o.Pos, "arithmetic")
	case o.Name[0] == '#':
		beyond(o.Pos, "a numbered process (%s)", o.Name)
	case o.Call:
		translate.Refuse(o.Pos, "%s(...) is a formula, where a value is needed; an array takes [ ]", o.Name)
	}
	v, known := names.find(o.Name)
	if s := e.constructors[o.Name]; s != nil {
		v, known = value{sort: s, expr: term.Atom(o.Name)}, true
	}
	if known && o.Indexes != nil {
		translate.Refuse(o.Pos, "%s is not an array", o.Name)
	} else if known {
		return v
	}
	switch sym := e.symbol(o, names); {
	case sym.sort == e.process:
		return value{sort: sym.sort, pointer: sym}
	case o.Indexes != nil:
		return value{sort: sym.sort, expr: cell{sym.slot, e.index(o.Indexes[0], names)}.expr()}
	default:
		return value{sort: sym.sort, expr: cell{slot: sym.slot}.expr()}
	}
}

// symbol returns the variable that o names, if o has the indexes that it needs.
func (e *elaborator) symbol(o *operand, names *scope) *symbol {
	sym := e.symbols[o.Name]
	switch {
	case sym == nil:
		known := slices.AppendSeq(slices.Collect(maps.Keys(e.symbols)), maps.Keys(e.constructors))
		for ; names != nil; names = names.outer {
			known = append(known, names.name)
		}
		translate.Refuse(o.Pos, "unknown name %s%s", o.Name, statement.Suggest(o.Name, known))
	case sym.Kind != "array" && o.Indexes != nil:
		translate.Refuse(o.Pos, "%s is not an array", o.Name)
	case sym.Kind == "array" && len(o.Indexes) != 1:
		translate.Refuse(o.Pos, "the array %s takes one index", o.Name)
	}
	return sym
}

func (e *elaborator) index(o *operand, names *scope) expr {
	v := e.valueOf(e.process, o, names)
	if v.pointer != nil {
		translate.Refuse(o.Pos, "a global cannot be an index: add a parameter x, and require `%s = x`", v.pointer.Name.Text)
	}
	return v.expr
}
