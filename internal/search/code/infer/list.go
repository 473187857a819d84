package infer

import (
	"slices"

	"github.com/pleat/pleat/transform/golang/logic"
)

// A list has no expression twice.
type list struct {
	all   []*logic.Expr
	index map[*logic.Expr]int // counted from 1
}

func (l *list) add(exprs ...*logic.Expr) {
	if l.index == nil {
		l.index = map[*logic.Expr]int{}
	}
	for _, e := range exprs {
		if e != nil && !l.has(e) {
			l.all = append(l.all, e)
			l.index[e] = len(l.all)
		}
	}
}

func (l *list) has(e *logic.Expr) bool { return l.index[e] > 0 }

// distinct returns some expressions in their order, without repeats and without nil.
func distinct(exprs []*logic.Expr) []*logic.Expr {
	var l list
	l.add(exprs...)
	return l.all
}

// keep returns, in a new slice, the items that pass a test.
func keep[T any](all []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(x T) bool { return !test(x) })
}

// first returns at most n items.
func first[T any](all []T, n int) []T { return all[:min(n, len(all))] }
