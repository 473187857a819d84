package forward

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/cubes/internal/cube"
	"github.com/pleat/pleat/internal/search/cubes/internal/model"
)

// Laws returns a basis of the sums of numeric variables that are zero in the
// samples, such as the tokens that a net conserves. Arrays have no part in them.
func (s *Samples) Laws() []linear.Expr {
	// It starts from every sum, and each sample that breaks some takes one away (Karr).
	laws := []linear.Expr{linear.Constant(linear.Int(1))}
	for v, x := range s.sys.Vars {
		if x.Dims == 0 && x.Type.Kind.Numeric() {
			laws = append(laws, linear.Variable(cube.VarOf(model.Cell{Var: v})))
		}
	}
	const most = 500 // samples of each size
	for _, in := range s.instances {
		for i := 0; in != nil && i < in.len() && len(laws) > 0; i += 1 + in.len()/most {
			s.spend(100 * len(laws))
			laws = relax(laws, func(x linear.Var) linear.Number {
				c := in.cell(cube.CellOf(x), nil)
				return linear.Ratio(c.get(in.at(int32(i))), in.unit(c.typ))
			})
		}
	}
	return slices.DeleteFunc(laws, linear.Expr.IsConstant)
}

// relax returns a basis of those combinations of laws that are zero at a point.
func relax(laws []linear.Expr, point func(linear.Var) linear.Number) []linear.Expr {
	i := slices.IndexFunc(laws, func(e linear.Expr) bool { return !e.Eval(point).IsZero() })
	if i < 0 {
		return laws
	}
	broken, by := laws[i], laws[i].Eval(point)
	laws = slices.Delete(laws, i, i+1)
	for j, e := range laws {
		laws[j] = e.AddScaled(e.Eval(point).Div(by).Neg(), broken)
	}
	return laws
}
