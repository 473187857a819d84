package former

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
)

// A rule is a set of states, or of steps from them: those in which some distinct
// processes, the parameters, satisfy all three conditions.
type rule struct {
	name       string
	parameters []term.Var
	guard      expr
	all        expr   // holds of every process as this
	pairs      expr   // holds of every two distinct processes as this and that
	next       []expr // the new value of each slot, a field's being that of this; nil if it is no step
}

func (t *translator) rule(b *model.Block) rule {
	r := rule{name: b.Name, parameters: b.Parameters, guard: t.lower(b.Guard), all: model.True, pairs: model.True}
	if b.Next == nil {
		return r
	}
	r.next = make([]expr, len(t.slots))
	for i, next := range b.Next {
		if !t.slots[i].pointer {
			r.next[i] = t.branches(next, func(v expr) expr { return v })
			continue
		}
		r.next[i] = t.branches(next, func(v expr) expr { return t.place(this, v) })
		if t.ComparesPointers {
			r.next[t.wheres[i]] = t.branches(next, t.where)
		}
	}
	return r
}

// branches takes a part of each value that an update may give.
func (t *translator) branches(next expr, part func(expr) expr) expr {
	if next == model.Anything {
		return next
	} else if model.Operator(next) != "if" {
		return part(next)
	}
	args := term.Args(next)
	if args[2] == model.Anything {
		t.beyond("a case with no branch `_`")
	}
	return model.Choose(t.lower(args[0]), part(args[1]), t.branches(args[2], part))
}

// lower makes the comparisons of pointers in f into those of their slots.
func (t *translator) lower(f expr) expr {
	return t.Rewrite(f, func(e expr) expr {
		relation := model.Operator(e)
		if relation == "equal" || relation == "smaller" {
			t.beyond("arithmetic")
		} else if relation != "same" && relation != "less" {
			return nil
		}
		a, b := term.Args(e)[0], term.Args(e)[1]
		_, first := asCell(a)
		_, second := asCell(b)
		before, after := pointed, pointed
		if relation == "less" {
			before, after = below, above
		}
		switch {
		case !first && !second:
			return e
		case !first:
			return model.Eq(t.place(a, b), before)
		case !second:
			return model.Eq(t.place(b, a), after)
		case relation == "less":
			t.beyond("order between two process-valued globals")
		case t.equations[e] == nil:
			p := t.NewProcess("j")
			t.equations[e] = model.And(model.Eq(t.where(a), t.where(b)), model.Quantify("forall", p, model.Eq(t.place(p, a), t.place(p, b))))
		}
		return t.equations[e]
	})
}

// place is the field that process p has for a pointer to v.
func (t *translator) place(p, v expr) expr {
	if pointer, ok := asCell(v); ok {
		return cell{pointer.slot, p}.expr()
	} else if t.OrdersPointers {
		return model.Choose(model.Same(p, v), pointed, model.Choose(model.Less(p, v), below, above))
	}
	return model.Choose(model.Same(p, v), pointed, notPointed)
}

// where is the global of a pointer to v.
func (t *translator) where(v expr) expr {
	if pointer, ok := asCell(v); ok {
		return model.Cell(t.wheres[pointer.slot])
	}
	return inside
}
