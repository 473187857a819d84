package formula

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// A FairAction is a weak_fair or strong_fair directive, whose Term is a pattern for actions.
// It stands for one condition for each value of the pattern's named variables.
type FairAction struct {
	statement.Claim
	Named []term.Term
}

// ReadFairActions returns a file's directives of that kind.
func ReadFairActions(file *statement.File) (directives []FairAction) {
	for _, c := range file.FairActions {
		d := FairAction{Claim: c}
		for v := range term.Vars(c.Term) {
			if int(v) < len(c.Names) && c.Names[v] != "_" && !slices.Contains(d.Named, term.Term(v)) {
				d.Named = append(d.Named, v)
			}
		}
		directives = append(directives, d)
	}
	return directives
}

// Strong reports whether the directive is strong_fair.
func (d FairAction) Strong() bool { return d.Kind == statement.StrongFairness }

// Match reports whether an action unifies with the pattern, and returns the pattern with
// values for its named variables. That is open if the action leaves one of them unbound.
func (d FairAction) Match(action term.Term) (instance term.Term, open, matches bool) {
	var u term.Unifier
	if !u.Unify(d.Term, term.Shift(action, term.Span(d.Term))) {
		return nil, false, false
	}
	instance = term.Map(d.Term, func(v term.Var) term.Term {
		if !slices.Contains(d.Named, term.Term(v)) {
			return v
		}
		value := u.Apply(v)
		open = open || !term.Ground(value)
		return value
	})
	return instance, open, true
}
