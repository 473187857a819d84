package systems

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/decide"
	"github.com/pleat/pleat/systems/internal/formula"
	"github.com/pleat/pleat/systems/internal/lint"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// A claimSet is the claims that share an exploration.
type claimSet struct {
	formula.Vocabulary
	text        *lint.Text
	atomPos     []syntax.Pos // where each state predicate is first used
	atomModules []term.Atom  // and in which module
	list        []claim
	fairness    decide.Fairness
}

type claim struct {
	statement.Claim
	temporal   *decide.Claim // nil for a theorem
	quantified *quantified   // nil unless it starts with forall or exists; temporal then changes as a model is loaded
	doubts     []Warning     // about the text
}

// readClaims reads all the claims first, so that a typo in the last costs no wait.
func readClaims(file *statement.File, names ...string) (*claimSet, error) {
	selected, err := file.Select(names...)
	if err != nil {
		return nil, err
	}
	trans, err := transOf(file)
	if err != nil {
		return nil, err
	}
	set := &claimSet{Vocabulary: formula.Vocabulary{Labelled: trans.Arity == 3, Fair: len(file.Fair)+len(file.FairActions) > 0}, text: lint.Read(file)}
	if err := cmp.Or(set.text.Ambiguity(selected), oneModule(file, selected), set.readFairActions(file)); err != nil {
		return nil, err
	}
	doubts := set.text.Warnings(selected)
	for i, c := range selected {
		read := claim{Claim: c, doubts: doubts[i]}
		if c.Kind == statement.Property {
			if err := set.readProperty(file, &read); err != nil {
				return nil, err
			}
		}
		set.list = append(set.list, read)
	}
	return set, nil
}

// oneModule refuses formulas in several modules if a name could mean one thing in each, since they share their state predicates.
func oneModule(file *statement.File, selected []statement.Claim) error {
	formulas := slices.DeleteFunc(slices.Concat(selected, file.Fair), func(c statement.Claim) bool { return c.Kind == statement.Theorem })
	i := slices.IndexFunc(formulas, func(c statement.Claim) bool { return c.In() != formulas[0].In() })
	if i < 0 || !written.Ambiguous(file) {
		return nil
	}
	return faultAt(formulas[i].Pos, fmt.Errorf("this formula is in another module than that at %s, and modules differ on a name: move them into one", formulas[0].Pos))
}

func (set *claimSet) readProperty(file *statement.File, c *claim) (err error) {
	var f *formula.Formula
	if !formula.Outermost(file, c.Term).Quantifier() {
		f, err = set.read(c.Claim)
	} else if f, err = set.Template(file, c.Term); err != nil {
		err = faultAt(c.Pos, err)
	} else {
		c.quantified = &quantified{template: f}
	}
	if err == nil && f.Has(formula.Op.Fair) {
		err = set.readFairStates(file.Fair)
	}
	if err != nil {
		return err
	}
	if c.temporal, err = decide.NewClaim(f, &set.fairness); err != nil {
		return faultAt(c.Pos, err)
	}
	return nil
}

func faultAt(pos syntax.Pos, err error) error { return &syntax.Error{Pos: pos, Msg: err.Error()} }

func (set *claimSet) read(c statement.Claim) (*formula.Formula, error) {
	f, err := set.Read(c.Term)
	if err != nil {
		return nil, faultAt(c.Pos, err)
	}
	for len(set.atomPos) < len(set.Atoms) {
		set.atomPos, set.atomModules = append(set.atomPos, c.Pos), append(set.atomModules, c.In())
	}
	return f, nil
}

// needEdges reports whether some claim needs the transitions to be kept.
func (set *claimSet) needEdges() bool {
	return slices.ContainsFunc(set.list, func(c claim) bool {
		if c.temporal == nil {
			return false
		}
		_, isInvariant := c.target()
		return !isInvariant && !c.temporal.Formula.Local()
	})
}

// format writes part of the claim as the file has it.
func (c claim) format(ops *syntax.Ops, t term.Term) string {
	return syntax.Style{Ops: ops, Quoted: true, Names: c.Names}.Format(t)
}
