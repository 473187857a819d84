package show

import (
	"errors"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/outline"
)

// printRow writes the current answer as a row of a table, which has a place only for a plain truth.
func (p *Answers) printRow() error {
	if p.rows.Undefined() {
		return errors.New("an answer is undefined, which --format cannot show: give it a column, as in call_delays(Goal, Condition), or use --json")
	}
	if len(p.rows.Constraints()) > 0 {
		return errors.New("an answer has constraints, which --format cannot show: give its variables values, or use --json")
	}
	if err := p.printHeader(); err != nil {
		return err
	}
	values, names := outline.NameVariables(p.rows.Terms())
	if len(values) == 0 {
		values = []term.Term{term.Atom("true")}
	}
	return p.table.Write(values, syntax.Style{Ops: p.ops, Quoted: true, Names: names})
}

// printHeader names the columns, once.
func (p *Answers) printHeader() error {
	if p.headed || len(p.rows.Columns()) == 0 {
		return nil
	}
	p.headed = true
	var names []term.Term
	for _, name := range p.rows.Columns() {
		names = append(names, term.Atom(name))
	}
	return p.table.Write(names, syntax.Style{})
}
