package gotext

import (
	"go/token"
	"slices"
	"strings"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang"
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// pointerTest writes a comparison of an allocation as one with nil, or as fresh.
func (p *Printer) pointerTest(e *logic.Expr, sum linear.Expr, truth bool) (t text, ok bool) {
	at := slices.IndexFunc(sum.Terms, func(term linear.Term) bool {
		atom := p.forms.Atom(term.Var)
		return atom.Op == logic.OpField && atom.Args[0].Sort == memory.Location
	})
	if e.Op != logic.OpLe || at < 0 {
		return t, false
	}
	allocation := p.forms.Atom(sum.Terms[at].Var)
	pointer := p.text(allocation.Args[0])
	// Turn it into allocation + rest <= 0.
	if sum.Terms[at].Times.Sign() < 0 {
		sum, truth = sum.Neg().Plus(linear.Int(1)), !truth
	}
	rest := p.forms.Expr(sum.Sub(p.forms.Sum(allocation)))
	switch next := p.forms.Expr(p.forms.Sum(rest.Neg().Plus(1))); {
	case rest == e.Builder.Int(0) && truth:
		return binary(pointer, token.EQL, text{"nil", operand}), true
	case rest == e.Builder.Int(0):
		return binary(pointer, token.NEQ, text{"nil", operand}), true
	case next.Sort != memory.Counter || p.claim.About(next).Time != golang.AtEntry:
		return t, false
	case truth:
		return call("!fresh", pointer), true
	}
	return call("fresh", pointer), true
}

func (p *Printer) field(e *logic.Expr) text {
	whole := e.Args[0]
	switch name := whole.Sort.Fields[e.Index].Name; {
	case p.isMapCell(whole) && e.Index == memory.MapLength:
		return p.dated(p.call("len", whole.Args[1]), whole.Args[0])
	case whole.Sort == memory.ArrayPointer && e.Index == 0, normal.IsRow(whole.Sort) && e.Index == 0:
		return p.text(whole)
	case normal.IsRow(whole.Sort) && e == memory.Len(whole):
		return p.call("len", whole)
	case normal.IsRow(whole.Sort) && name == "capacity":
		return p.call("cap", whole)
	case normal.IsRow(whole.Sort) || whole.Sort == memory.Location || whole.Sort == memory.ArrayPointer:
		return p.call(name, whole)
	default:
		return text{p.text(whole).within(operand) + "." + name, operand}
	}
}

func (p *Printer) record(e *logic.Expr) text {
	switch {
	case e == e.Builder.Zero(e.Sort) && memory.Points(e.Sort):
		return text{"nil", operand}
	case e.Sort == memory.Location:
		if row := p.rowAt(e); row != nil {
			return p.text(row)
		}
		return text{"&" + p.place(e).string, token.UnaryPrec}
	case normal.IsRow(e.Sort):
		return p.window(e.Args[0], e.Args[1], e.Args[2])
	}
	fields := call("", p.all(e.Args)...).string
	return text{"{" + fields[1:len(fields)-1] + "}", operand}
}

// rowAt returns a slice or a string that has a name and this location or these bytes, or nil.
func (p *Printer) rowAt(base *logic.Expr) *logic.Expr {
	if base.Op == logic.OpField && normal.IsRow(base.Args[0].Sort) {
		return base.Args[0]
	}
	for _, row := range p.rows {
		if row.Field(0) == base {
			return row
		}
	}
	return nil
}

// relative returns the row that has a base, and an index as it is counted from that row's start.
func (p *Printer) relative(base, index *logic.Expr) (row text, at linear.Expr, length *logic.Expr) {
	whole := p.rowAt(base)
	switch {
	case whole != nil:
		return p.text(whole), p.forms.Sum(index.Sub(memory.Offset(whole))), memory.Len(whole)
	case base.Sort == memory.Location && base.Op == logic.OpRecord:
		return p.place(base), p.forms.Sum(index), nil
	}
	return p.text(base), p.forms.Sum(index), nil
}

func (p *Printer) element(base, index *logic.Expr) text {
	row, at, _ := p.relative(base, index)
	return text{row.within(operand) + "[" + p.sum(at).string + "]", operand}
}

// window writes the slice or the string of some elements.
func (p *Printer) window(base, offset, length *logic.Expr) text {
	row, lo, whole := p.relative(base, offset)
	var from, to string
	if !lo.IsConstant() || !lo.Const.IsZero() {
		from = p.sum(lo).string
	}
	if hi := lo.Add(p.forms.Sum(length)); whole == nil || !hi.Equal(p.forms.Sum(whole)) {
		to = p.sum(hi).string
	}
	if from == "" && to == "" {
		return row
	}
	return text{row.within(operand) + "[" + from + ":" + to + "]", operand}
}

// place writes the variable at a location.
func (p *Printer) place(l *logic.Expr) text {
	if l.Op != logic.OpRecord {
		return text{"*" + p.text(l).within(operand), token.UnaryPrec}
	}
	path := memory.Path(l)
	if path.Op != logic.OpConstruct || path == l.Builder.Zero(logic.Term) {
		return text{p.local(l), operand}
	}
	if len(path.Args) == 0 {
		return text{path.Name[strings.LastIndex(path.Name, "/")+1:], operand}
	}
	base := l.Builder.Record(memory.Location, memory.Allocation(l), path.Args[0])
	if path.Name == memory.ElementPath {
		return p.element(base, path.Args[1])
	}
	owner := p.place(base)
	if base.Op != logic.OpRecord {
		owner = p.text(base)
	}
	name, _, _ := strings.Cut(path.Args[1].Name, "#")
	return text{owner.within(operand) + "." + name, operand}
}

// local names a variable that the function has allocated.
func (p *Printer) local(l *logic.Expr) string {
	if name, found := strings.CutPrefix(p.names[l], "&"); found {
		return name
	}
	if name, found := p.names[l]; found {
		return name
	}
	return p.call("new", memory.Allocation(l)).string
}

func (p *Printer) isMapCell(e *logic.Expr) bool {
	return e.Op == logic.OpSelect && e.Args[0].Sort.Index == memory.Location && strings.HasPrefix(e.Sort.Name, "map[")
}

func (p *Printer) isMapRead(e *logic.Expr) bool {
	if e.Op == logic.OpSelect {
		e = e.Args[0]
	}
	return e.Op == logic.OpField && p.isMapCell(e.Args[0])
}

// read writes an element of an array of values, an entry of a map, the contents of a cell, or a call of a function that is not written.
func (p *Printer) read(e *logic.Expr) text {
	array, index := e.Args[0], e.Args[1]
	switch heap := p.claim.About(array).Heap; {
	case array.Op == logic.OpField && p.isMapCell(array.Args[0]):
		cell := array.Args[0]
		if array.Index == memory.MapHas {
			return p.dated(p.call("has", cell.Args[1], index), cell.Args[0])
		}
		return p.dated(text{p.text(cell.Args[1]).within(operand) + "[" + p.text(index).string + "]", operand}, cell.Args[0])
	case heap != nil && heap.Kind == memory.Table:
		name := heap.Name[strings.LastIndex(heap.Name, ".")+1:]
		if index.Op == logic.OpRecord && !normal.IsRow(index.Sort) {
			return p.call(name, index.Args...)
		}
		return p.call(name, index)
	case array.Sort.Index == memory.Location && array.Op == logic.OpVar:
		return p.dated(p.place(index), array)
	case array.Sort.Index == logic.Integer:
		return p.element(array, index)
	}
	return text{p.text(array).within(operand) + "[" + p.text(index).string + "]", operand}
}
