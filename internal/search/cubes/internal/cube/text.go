package cube

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// Text writes a cube for tests and their messages, as in "2: A[0] = Idle|Wait, Owner <> 1".
func (s *Space) Text(c Cube) string {
	operand := func(c model.Cell) string {
		if c.Var == Process {
			return fmt.Sprint(c.At[0])
		}
		if c.At[0] == Other {
			return s.variable(c.Var).Name + "[other]"
		}
		return s.variable(c.Var).Name + strings.TrimSuffix(fmt.Sprint(s.indices(&c)), "[]")
	}
	relations := [...]string{"never", "<", "=", "<=", ">", "<>", ">=", "any"}
	var parts []string
	for _, l := range c.Literals {
		switch l.Kind {
		case Value:
			var values []string
			for i, v := range s.variable(l.A.Var).Type.Values {
				if l.Mask>>i&1 != 0 {
					values = append(values, v)
				}
			}
			parts = append(parts, operand(l.A)+" = "+strings.Join(values, "|"))
		case Compare:
			parts = append(parts, operand(l.A)+" "+relations[l.Mask]+" "+operand(l.B))
		case Sign:
			sum := ""
			for _, t := range l.Sum.Terms {
				sum += fmt.Sprintf("%v*%s + ", t.Times, operand(CellOf(t.Var)))
			}
			parts = append(parts, fmt.Sprintf("%s%v %s 0", sum, l.Sum.Const, relations[l.Mask]))
		}
	}
	return fmt.Sprintf("%d: %s", c.Procs, strings.Join(parts, ", "))
}
