package infer

import (
	"slices"

	"github.com/pleat/pleat/internal/linear"
	"github.com/pleat/pleat/internal/search/code/normal"
	"github.com/pleat/pleat/transform/golang/logic"
)

const (
	// maxEquation bounds the terms of an equation, and maxCoefficient their coefficients. Larger ones are mostly chance.
	maxEquation, maxCoefficient = 5, 1 << 10
	// maxFactors is the most numbers whose products are tried.
	maxFactors = 6
	// fewVisits are too few to go by.
	fewVisits = 3
	// numberTime is about how many nanoseconds an operation on numbers takes.
	numberTime = 20
)

// A table has the values of some integers in some visits: a row for each visit.
type table []map[linear.Var]linear.Number

// tabulate evaluates the atoms of some sums. It leaves out a visit in which one has no value.
func (s *Search) tabulate(visits []visit, sums []linear.Expr) (rows table) {
	var atoms list
	for _, sum := range sums {
		for _, t := range sum.Terms {
			atoms.add(s.forms.Atom(t.Var))
		}
	}
	for _, v := range visits {
		row := make(map[linear.Var]linear.Number, len(atoms.all))
		for _, atom := range atoms.all {
			if n, ok := linear.NumberOf(s.value(v, atom)); ok {
				row[linear.Var(atom.ID)] = n
			}
		}
		if len(row) == len(atoms.all) {
			rows = append(rows, row)
		}
	}
	_ = s.meter.Spend(3 * numberTime * len(rows) * len(sums)) // the round ends with any error
	return rows
}

func (t table) value(row int, sum linear.Expr) linear.Number {
	return sum.Eval(func(x linear.Var) linear.Number { return t[row][x] })
}

// A scale is a sum without a constant, and the constants with which it is worth comparing.
type scale struct {
	sum   linear.Expr
	marks []linear.Number
}

// scales returns each number, the difference of each pair, and the sums that the code compares.
func (s *Search) scales(v *vocabulary) (scales []*scale) {
	index := map[string]*scale{}
	add := func(sum linear.Expr) {
		if sum.IsConstant() {
			return
		}
		sum = sum.Scale(linear.Int(int64(sum.Terms[0].Times.Sign())))
		bare := linear.Expr{Terms: sum.Terms}
		key := string(bare.AppendKey(nil))
		if index[key] == nil {
			index[key] = &scale{sum: bare}
			scales = append(scales, index[key])
		}
		for d := range int64(3) {
			index[key].marks = append(index[key].marks, linear.Int(d-1).Sub(sum.Const))
		}
	}
	for i, x := range v.numbers {
		if v.point != v.entry && v.entry.knows(x) || v.isLoop() && !v.changes(x) && s.initial(v.point, x) != nil {
			continue
		}
		add(s.forms.Sum(x))
		if start := v.start[x]; start != nil && normal.Small(start, maxParts) {
			add(s.forms.Sum(x).Sub(s.forms.Sum(s.forms.Unwrapped(start))))
		}
		for j, y := range v.numbers {
			tested := slices.ContainsFunc(v.tests, func(test *logic.Expr) bool { return mentions(test, x) && mentions(test, y) })
			if i == j || !akin(x, y) && !tested {
				continue
			}
			add(s.forms.Sum(x).Sub(s.forms.Sum(y)))
			// A counter may start beyond its bound.
			if start := v.start[x]; tested && start != nil && start.Op == logic.OpInt {
				add(s.forms.Sum(x.Sub(start)).Sub(s.forms.Sum(y)))
			}
		}
	}
	for _, test := range v.tests {
		numbers := s.summands(test)
		if !slices.ContainsFunc(numbers, isContent) && slices.ContainsFunc(numbers, v.changes) {
			add(s.forms.Difference(test))
		}
	}
	return scales
}

// isContent reports whether e depends on an element or a pure function, as lengths and counters do not.
func isContent(e *logic.Expr) bool {
	return normal.Has(e, func(part *logic.Expr) bool { return elementIndex(part) != nil || part.Op == logic.OpApply })
}

// akin reports whether two integers may well be compared. Lengths and offsets serve as wide integers.
func akin(x, y *logic.Expr) bool {
	wide := func(e *logic.Expr) bool { return e.Range.Hi == nil || e.Range.Hi.BitLen() > 32 }
	return wide(x) && wide(y) || x.Sort.Name == y.Sort.Name
}

// bounds guesses the tightest bounds of each scale that some visits keep. Since samples are small,
// it adds one by zero, and all the looser ones if the tightest has been dropped.
func (s *Search) bounds(v *vocabulary, visits []visit) (formulas []*logic.Expr) {
	scales := s.scales(v)
	var sums []linear.Expr
	for _, scale := range scales {
		sums = append(sums, scale.sum)
	}
	rows := s.tabulate(visits, sums)
	for _, scale := range scales {
		values := make([]linear.Number, len(rows))
		for i := range rows {
			values[i] = rows.value(i, scale.sum)
		}
		for _, sign := range []linear.Number{linear.Int(1), linear.Int(-1)} {
			var kept []linear.Number
			for _, mark := range scale.marks {
				if !slices.ContainsFunc(values, func(n linear.Number) bool { return n.Cmp(mark) == sign.Sign() }) {
					kept = append(kept, mark.Mul(sign))
				}
			}
			slices.SortFunc(kept, linear.Number.Cmp)
			doubtful := len(rows) < fewVisits
			for i, limit := range slices.CompactFunc(kept, linear.Number.Equal) {
				f := s.forms.AtMostZero(scale.sum.Scale(sign).Plus(limit.Neg()))
				if i == 0 || limit.IsZero() || doubtful {
					formulas, doubtful = append(formulas, f), doubtful || v.dropped(f)
				}
			}
		}
	}
	return formulas
}

// equations returns the affine equations among some integers that all the visits keep, as Karr's
// analysis would. Each gives one integer in terms of earlier ones.
func (s *Search) equations(p *point, numbers []*logic.Expr, visits []visit) (formulas []*logic.Expr) {
	zeros := []linear.Expr{linear.Constant(linear.Int(1))}
	for _, x := range numbers {
		zeros = append(zeros, s.forms.Sum(x))
	}
	rows := s.tabulate(visits, zeros)
	if len(rows) < fewVisits {
		return nil
	}
	for i := range rows {
		at := slices.IndexFunc(zeros, func(sum linear.Expr) bool { return !rows.value(i, sum).IsZero() })
		if at < 0 {
			continue
		}
		pivot := zeros[at].Scale(linear.Int(-1).Div(rows.value(i, zeros[at])))
		zeros = slices.Delete(zeros, at, at+1)
		for j, sum := range zeros {
			zeros[j] = sum.AddScaled(rows.value(i, sum), pivot)
		}
	}
	for _, sum := range zeros {
		if sum.IsConstant() || len(sum.Terms) > maxEquation {
			continue
		}
		sum = sum.Scale(linear.Int(1).Div(sum.Content()))
		large := func(t linear.Term) bool { return t.Times.Abs().Cmp(linear.Int(maxCoefficient)) > 0 }
		if f := s.forms.Zero(sum); !slices.ContainsFunc(sum.Terms, large) && (p == p.entry || !p.entry.knows(f)) {
			formulas = append(formulas, f)
		}
	}
	return formulas
}

// columns returns the numbers, with the ghosts for their first values.
func (v *vocabulary) columns() []*logic.Expr {
	var ghosts []*logic.Expr
	for _, x := range v.remembered {
		ghosts = append(ghosts, v.cut.Remember(x))
	}
	columns := slices.Concat(keep(v.numbers, func(x *logic.Expr) bool { return !v.changes(x) }), ghosts, keep(v.numbers, v.changes))
	for _, x := range v.extras {
		if start := v.start[x]; start != nil && !isContent(x) {
			columns = append(columns, start)
		}
		columns = append(columns, x)
	}
	return distinct(columns)
}

// numeric guesses bounds and equations.
func (s *Search) numeric(v *vocabulary, visits []visit) []*logic.Expr {
	return append(s.equations(v.point, v.columns(), visits), s.bounds(v, visits)...)
}

// wrapping guesses that an equation which has been dropped, perhaps only since a sum may wrap, holds as Go computes it.
func (s *Search) wrapping(p *point) (formulas []*logic.Expr) {
	for _, f := range p.offered.all {
		if f.Op != logic.OpEq || !p.dropped(f) || normal.Has(f, isOp(logic.OpWrap)) {
			continue
		}
		for _, x := range slices.Backward(s.summands(f)) {
			value := s.forms.Solve(s.forms.Difference(f), x)
			if value != nil && p.changes(x) && x.Sort.Range.Hi != nil && !mentions(value, x) {
				formulas = append(formulas, x.Eq(value.Wrap(x.Sort)))
				break
			}
		}
	}
	return formulas
}

// polynomial guesses equations of degree two, if a goal has a product.
func (s *Search) polynomial(v *vocabulary) []*logic.Expr {
	isProduct := func(e *logic.Expr) bool { return e.Op == logic.OpMul && e.Args[1].Op != logic.OpInt }
	if normal.Find(isProduct, v.goals.all...) == nil {
		return nil
	}
	factors := v.numbers[max(0, len(v.numbers)-maxFactors):]
	columns := v.columns()
	for i, x := range factors {
		for _, y := range factors[:i+1] {
			columns = append(columns, y.Mul(x))
		}
	}
	return s.equations(v.point, columns, v.visits)
}

// congruences guesses the remainders of the numbers that change, and of the distances that they have gone.
func (s *Search) congruences(v *vocabulary) (formulas []*logic.Expr) {
	var sums []linear.Expr
	for _, x := range keep(v.numbers, v.changes) {
		sums = append(sums, s.forms.Sum(x))
		if start := v.start[x]; start != nil && start.Op != logic.OpInt {
			sums = append(sums, s.forms.Sum(x.Sub(start)))
		}
	}
	rows := s.tabulate(v.visits, sums)
	for _, sum := range sums {
		var modulus linear.Number
		for i := range rows {
			modulus = linear.GCD(modulus, rows.value(i, sum).Sub(rows.value(0, sum)))
		}
		if n, _ := modulus.Int64(); n > 1 && n <= maxCoefficient {
			formulas = append(formulas, s.forms.Expr(sum).Mod(s.forms.Int(modulus)).Eq(s.forms.Int(rows.value(0, sum).Mod(modulus))))
		}
	}
	return formulas
}
