package show

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/pleat/pleat/cmd/pleat/internal/sheet"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/outline"
)

// A Form says what to write of a query's outcome.
type Form struct {
	JSON, Count, Why, Residual bool
	Separator                  rune // of a table's cells, or 0
}

// Answers writes the outcome of a query.
type Answers struct {
	form Form
	*treePrinter
	engine *engine.Engine
	rows   *engine.Rows
	table  *sheet.Writer // nil unless the form has a separator
	headed bool
}

// NewAnswers returns a writer for the answers that rows is about to give.
func NewAnswers(out io.Writer, e *engine.Engine, rows *engine.Rows, form Form) *Answers {
	p := &Answers{form: form, treePrinter: newTreePrinter(out, e.Ops()), engine: e, rows: rows}
	if form.Separator != 0 {
		p.table = sheet.NewWriter(out, form.Separator)
	}
	return p
}

// explanation returns what the form asks to know of the current answer.
func (p *Answers) explanation(ctx context.Context) (steps []*engine.Step, residual []term.Term, err error) {
	if p.form.Why {
		steps, err = p.rows.Why(ctx)
	}
	if err == nil && (p.form.Why || p.form.Residual) && p.rows.Undefined() {
		residual, err = p.rows.Residual(ctx)
	}
	return steps, residual, err
}

// Print writes the current answer.
func (p *Answers) Print(ctx context.Context) error {
	p.ops = p.engine.Ops() // the query may have declared some
	if p.table != nil {
		return p.printRow()
	}
	steps, residual, err := p.explanation(ctx)
	if err != nil {
		return err
	}
	if p.form.JSON {
		return p.printJSON(steps, residual)
	}
	if goals := p.rows.Constraints(); len(goals) > 0 {
		p.line = appendConstrained(p.line[:0], p.ops, p.rows.Columns(), p.rows.Terms(), goals)
	} else {
		p.line = AppendBindings(p.line[:0], p.ops, p.rows.Columns(), p.rows.Terms())
	}
	if p.rows.Undefined() {
		p.line = append(p.line, " (undefined)"...)
	}
	p.line = append(p.line, '\n')
	if _, err = p.out.Write(p.line); err == nil && p.form.Why {
		err = p.text.Write(ctx, steps)
	}
	if err != nil || len(residual) == 0 {
		return err
	}
	p.line = append(p.line[:0], "  % residual program\n"...)
	for _, clause := range residual {
		parts, names := outline.NameVariables(term.Args(clause))
		style := syntax.Style{Ops: p.ops, Quoted: true, Names: names, Priority: 999}
		p.line = style.Append(append(p.line, "  "...), parts[0])
		separator := " :- "
		for _, literal := range term.Flatten(",", parts[1]) {
			p.line, separator = style.Append(append(p.line, separator...), literal), ", "
		}
		p.line = append(p.line, ".\n"...)
	}
	_, err = p.out.Write(p.line)
	return err
}

func (p *Answers) printJSON(steps []*engine.Step, residual []term.Term) error {
	answer := struct {
		Bindings    map[string]string `json:"bindings"`
		Undefined   bool              `json:"undefined"`
		Constraints []string          `json:"constraints,omitempty"`
		Why         *jsonTree         `json:"why,omitempty"`
		Residual    []string          `json:"residual,omitempty"`
	}{Undefined: p.rows.Undefined()}
	written := Texts(slices.Concat(p.rows.Terms(), p.rows.Constraints()))
	answer.Bindings = ByName(p.rows.Columns(), written)
	answer.Constraints = written[len(p.rows.Terms()):]
	if p.form.Why {
		answer.Why = p.flatten(steps)
	}
	for _, clause := range residual {
		answer.Residual = append(answer.Residual, string(appendTerm(nil, nil, clause)))
	}
	return JSON(p.out, answer)
}

// End writes what follows the last answer.
func (p *Answers) End(ctx context.Context, answers uint64) (err error) {
	switch {
	case p.form.Count && p.form.JSON:
		_, err = fmt.Fprintf(p.out, "{\"count\":%d}\n", answers)
	case p.form.Count:
		_, err = fmt.Fprintln(p.out, answers)
	case p.table != nil && len(p.rows.Columns()) > 0:
		err = p.printHeader()
	case answers == 0 && !p.form.JSON:
		_, err = io.WriteString(p.out, "false\n")
	}
	if err != nil || answers > 0 || !p.form.Why {
		return err
	}
	steps, err := p.rows.Why(ctx)
	if err != nil {
		return err
	}
	if p.form.JSON {
		return JSON(p.out, map[string]*jsonTree{"why_not": p.flatten(steps)})
	}
	return p.text.Write(ctx, steps)
}
