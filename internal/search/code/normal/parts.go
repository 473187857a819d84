package normal

import "github.com/pleat/pleat/transform/golang/logic"

// Body returns what a quantifier says of its variables.
func Body(forall *logic.Expr) *logic.Expr { return forall.Args[len(forall.Args)-1] }

// IsComparison reports whether e is an equation or an inequality of integers.
func IsComparison(e *logic.Expr) bool {
	return e.Op == logic.OpLe || e.Op == logic.OpEq && e.Args[0].Sort.Kind == logic.IntKind && e.Args[1].Sort.Kind == logic.IntKind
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
