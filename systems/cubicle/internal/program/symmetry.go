package program

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/symmetry"
	"github.com/pleat/pleat/systems/cubicle/internal/model"
	"github.com/pleat/pleat/transform/statement"
)

// symmetry returns the form of a state, or else the block that tells processes apart. Only an
// order or a number can do that, and init may: the initial states need not be symmetric.
// But ordered pointers have places between the processes, which no permutation keeps.
func (t *translator) symmetry() (form term.Term, obstacle statement.Warning) {
	for _, b := range slices.Concat(t.Transitions, t.Unsafe, t.Invariants) {
		cause := t.distinction(b.Guard, false)
		for i := 0; cause == "" && i < len(b.Next); i++ {
			cause = t.distinction(b.Next[i], t.Variables[i].Sort.Kind == model.Process)
		}
		if cause != "" {
			return nil, statement.Warning{Pos: b.Pos, Message: "this block " + cause}
		}
	}
	if t.OrdersPointers {
		return nil, statement.Warning{Pos: t.Init.Pos, Message: "the model compares a variable of type proc by order"}
	}
	parts := []term.Term{term.Var(0)}
	if !slices.ContainsFunc(t.Variables, func(v *model.Variable) bool { return v.Indexes > 0 }) {
		parts[0] = term.New("processes", term.Atom("id")) // some list must give their number
	}
	for _, v := range t.Variables {
		var part term.Term = term.Var(0)
		switch v.Sort.Kind {
		case model.Process:
			part = term.New(";", term.Atom("id"), symmetry.NumberedName)
		case model.Abstract:
			part = symmetry.NumberedName
		}
		for range v.Indexes {
			part = term.New("processes", part)
		}
		parts = append(parts, part)
	}
	return term.New("s", parts...), statement.Warning{}
}

// distinction says how an expression tells processes apart, if it does.
func (t *translator) distinction(e model.Expr, isProcess bool) string {
	t.Spend(1)
	operator := model.Operator(e)
	if _, isNumber := e.(term.Int); isNumber && isProcess {
		return "names a process by its number"
	} else if operator == "less" {
		return "compares processes by their order"
	}
	for i, part := range term.Args(e) {
		ofProcess := operator == "same" || i > 0 && (operator == "cell" || operator == "if" && isProcess)
		if cause := t.distinction(part, ofProcess); cause != "" {
			return cause
		}
	}
	return ""
}
