package machine

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// declarations are what a program has said of a predicate. They are copied by
// value to other programs and into undo records, so they hold no word, and what
// they point to never changes. [Machine.changeOfPred] comes before any change.
type declarations struct {
	dynamic     bool
	declared    bool // it may have no clause
	scattered   bool // its clauses need not be together
	incremental bool
	foreign     *Foreign // nil unless it is written in Go
	declarers   []string // the sources that made these, with "" for a query
}

// tableOptions are the [declarations] of a table.
type tableOptions struct {
	moded []modedArg
	restraints
	joinSpec    term.Term // the list of modes, if some mode needs Prolog to combine two answers
	declarer    string
	subsumptive bool
}

// A definition is all of a predicate but its clauses.
type definition struct {
	declarations
	tabled bool
	tableOptions
}

func (p *pred) definition() definition {
	d := definition{declarations: p.declarations}
	if p.table != nil {
		d.tabled, d.tableOptions = true, p.table.tableOptions
	}
	return d
}

// setDefinition is for a predicate whose table, if it has one, is empty.
func (p *Program) setDefinition(pr *pred, d definition) {
	if d.tabled {
		p.tabled(pr).tableOptions = d.tableOptions
		p.tracksReads = p.tracksReads || d.incremental
		p.untracked = p.untracked && !d.incremental
	} else if pr.table != nil {
		pr.table, pr.formerTable = nil, pr.table
	}
	pr.declarations, p.meanings = d.declarations, nil
	pr.forgetCode()
}

// noteDeclarer records that the source being loaded has declared p.
func (m *Machine) noteDeclarer(p *pred) {
	if !slices.Contains(p.declarers, m.source) {
		m.reshape(p)
		p.declarers = append(slices.Clip(p.declarers), m.source)
	}
}
