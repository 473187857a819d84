package certificate

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// Words returns an invariant in Cubicle's notation, with a formula for each cube.
func (c Claim) Words(inv *cube.Invariant) (lines []string) {
	for _, lemma := range inv.Lemmas {
		var processes, literals []string
		for p := 0; p < lemma.Procs && c.System.Procs == 0; p++ {
			processes = append(processes, c.processName(model.Proc(p)))
		}
		for _, l := range lemma.Literals {
			literals = append(literals, c.literalWords(l))
		}
		line := "false"
		if literals != nil {
			line = "not (" + strings.Join(literals, " && ") + ")"
		}
		if processes != nil {
			line = "forall " + strings.Join(processes, " <> ") + ". " + line
		}
		lines = append(lines, line)
	}
	return lines
}

func (c Claim) processName(p model.Proc) string {
	switch {
	case p == cube.Other:
		return "j"
	case c.System.Procs > 0:
		return fmt.Sprint("#", p+1)
	case p < 3:
		return "xyz"[p : p+1]
	}
	return fmt.Sprint("x", p+1)
}

func (c Claim) cellName(cell model.Cell) string {
	if cell.Var == cube.Process {
		return c.processName(cell.At[0])
	}
	v := c.System.Vars[cell.Var]
	switch v.Dims {
	case 1:
		return v.Name + "[" + c.processName(cell.At[0]) + "]"
	case 2:
		return v.Name + "[" + c.processName(cell.At[0]) + "," + c.processName(cell.At[1]) + "]"
	}
	return v.Name
}

var relations = [...]string{
	cube.Less: " < ", cube.Equal: " = ", cube.Greater: " > ",
	cube.Less | cube.Equal: " <= ", cube.Less | cube.Greater: " <> ", cube.Equal | cube.Greater: " >= ",
}

func (c Claim) literalWords(l cube.Literal) string {
	switch l.Kind {
	case cube.Compare:
		return c.cellName(l.A) + relations[l.Mask] + c.cellName(l.B)
	case cube.Sign:
		plus, minus := l.Sum.Sides()
		isReal := c.System.Vars[cube.CellOf(l.Sum.Terms[0].Var).Var].Type.Kind == model.Rational
		return c.sumWords(plus, isReal) + relations[l.Mask] + c.sumWords(minus, isReal)
	}
	name, of := c.cellName(l.A), c.System.Vars[l.A.Var].Type
	in, out := valueSet{of, l.Mask}.values(), valueSet{of, ^l.Mask}.values()
	text := name + " = " + strings.Join(in, " || "+name+" = ")
	if len(in) > len(out) {
		text = name + " <> " + strings.Join(out, " && "+name+" <> ")
	}
	if l.Universal() {
		return "(forall_other j. " + text + ")"
	}
	if len(in) > 1 && len(in) <= len(out) {
		return "(" + text + ")"
	}
	return text
}

// sumWords writes a sum whose factors are positive.
func (c Claim) sumWords(e linear.Expr, isReal bool) string {
	var addends []string
	for _, t := range e.Terms {
		name := c.cellName(cube.CellOf(t.Var))
		if !t.Times.Equal(linear.Int(1)) {
			name = t.Times.String() + " * " + name
		}
		addends = append(addends, name)
	}
	if number := e.Const.String(); addends == nil || !e.Const.IsZero() {
		if isReal && e.Const.IsInt() {
			number += ".0"
		}
		addends = append(addends, number)
	}
	return strings.Join(addends, " + ")
}
