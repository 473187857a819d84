package model

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Write is the new value of one cell of an array.
type Write struct {
	Indexes []Expr
	Value   Expr
}

// Writes returns all that a transition does to an array, if it can change only cells
// that it names. Should two writes be to one cell, they have the same value.
func (b *Budget) Writes(block *Block, v *Variable) (writes []Write, ok bool) {
	parameter := func(p Expr) bool {
		x, ok := p.(term.Var)
		return ok && slices.Contains(block.Parameters, x)
	}
	next := block.Next[v.Slot]
	writes = []Write{{nil, next}}
	for i := range v.Indexes {
		var named []Expr
		elsewhere := b.Rewrite(next, func(e Expr) Expr {
			sides := term.Args(e)
			side := slices.Index(sides, Expr(Index(i)))
			if Operator(e) != "same" || side < 0 || !IsConstant(sides[1-side]) && !parameter(sides[1-side]) {
				return nil
			}
			if !slices.Contains(named, sides[1-side]) {
				named = append(named, sides[1-side])
			}
			return False
		})
		if !term.Equal(elsewhere, v.Own) {
			return nil, false
		}
		var longer []Write
		for _, w := range writes {
			for _, p := range named {
				b.Spend(WriteCost)
				longer = append(longer, Write{append(slices.Clip(w.Indexes), p), b.Replace(w.Value, Index(i), p)})
			}
		}
		writes = longer
	}
	for i, w := range writes {
		writes[i].Value = b.Rewrite(w.Value, func(e Expr) Expr {
			if sides := term.Args(e); Operator(e) == "same" && parameter(sides[0]) && parameter(sides[1]) {
				return False // they are distinct, since same(P, P) is folded
			}
			return nil
		})
	}
	return slices.DeleteFunc(writes, func(w Write) bool { return term.Equal(w.Value, Cell(v.Slot, w.Indexes...)) }), true
}
