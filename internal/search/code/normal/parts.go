package normal

import (
	"github.com/pleat/pleat/transform/golang/logic"
	"github.com/pleat/pleat/transform/golang/memory"
)

// Body returns what a quantifier says of its variables.
func Body(forall *logic.Expr) *logic.Expr { return forall.Args[len(forall.Args)-1] }

// IsComparison reports whether e is an equation or an inequality of integers.
func IsComparison(e *logic.Expr) bool {
	return e.Op == logic.OpLe || e.Op == logic.OpEq && e.Args[0].Sort.Kind == logic.IntKind && e.Args[1].Sort.Kind == logic.IntKind
}

// IsRow reports whether a sort is that of slices or of strings.
func IsRow(s *logic.Sort) bool {
	return s == memory.Slice || s == memory.WideSlice || s == memory.String
}

// ElementOf returns the path of the element in which a location lies, or nil.
func ElementOf(location *logic.Expr) *logic.Expr {
	if location.Sort != memory.Location {
		return nil
	}
	for path := memory.Path(location); path.Op == logic.OpConstruct && len(path.Args) == 2; path = path.Args[0] {
		if path.Name == memory.ElementPath {
			return path
		}
	}
	return nil
}

// Bind returns the substitution that puts each value for the variable at its position.
func Bind(vars, values []*logic.Expr) logic.Subst {
	s := make(logic.Subst, len(vars))
	for i, v := range vars {
		s[v] = values[i]
	}
	return s
}

// Identical is true if two values are the same term. That says more of arrays than Eq does, and only it makes calls on them agree.
func Identical(x, y *logic.Expr) *logic.Expr {
	if !x.Sort.HasArray() {
		return x.Eq(y)
	}
	return x.Builder.Construct("value", x).Eq(x.Builder.Construct("value", y))
}

// Conjuncts returns the distinct formulas, none of them a conjunction, that together say what f does.
func Conjuncts(f *logic.Expr) (parts []*logic.Expr) {
	Walk(func(e *logic.Expr) bool {
		if e.Op != logic.OpAnd && e != e.Builder.True {
			parts = append(parts, e)
		}
		return e.Op == logic.OpAnd
	}, f)
	return parts
}

// Walk calls visit once for each part of some expressions, the outer ones first. It does not
// look into a part for which visit returns false.
func Walk(visit func(*logic.Expr) bool, exprs ...*logic.Expr) {
	seen := map[*logic.Expr]bool{}
	var walk func([]*logic.Expr)
	walk = func(exprs []*logic.Expr) {
		for _, e := range exprs {
			if !seen[e] {
				seen[e] = true
				if visit(e) {
					walk(e.Args)
				}
			}
		}
	}
	walk(exprs)
}

// Find returns the parts of some expressions that pass a test, the outer ones first.
func Find(test func(*logic.Expr) bool, exprs ...*logic.Expr) (found []*logic.Expr) {
	Walk(func(e *logic.Expr) bool {
		if test(e) {
			found = append(found, e)
		}
		return true
	}, exprs...)
	return found
}

// Has reports whether some part of e passes a test.
func Has(e *logic.Expr, test func(*logic.Expr) bool) (found bool) {
	Walk(func(part *logic.Expr) bool {
		found = found || test(part)
		return !found
	}, e)
	return found
}

// Small reports whether e has at most so many distinct parts.
func Small(e *logic.Expr, parts int) bool {
	return !Has(e, func(*logic.Expr) bool {
		parts--
		return parts < 0
	})
}
