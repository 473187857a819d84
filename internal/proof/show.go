package proof

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A display prints a derivation: each step, and beneath it what results. A nil
// display prints nothing.
type display struct {
	out  *bufio.Writer
	ops  *syntax.Ops
	live bool // the steps are being typed, so only their results are shown
}

func newDisplay(opts Options) *display {
	if opts.Show == nil {
		return nil
	}
	return &display{out: bufio.NewWriter(opts.Show), ops: opts.Ops}
}

func (d *display) flush() error {
	if d == nil {
		return nil
	}
	return d.out.Flush()
}

func (d *display) step(l *line) {
	if d != nil && !d.live {
		fmt.Fprintf(d.out, "%4d  %s\n", l.number, strings.TrimSpace(l.text))
	}
}

func (d *display) result(columns ...string) {
	if !d.live {
		d.out.WriteString("      ") // the width of a step's number
	}
	fmt.Fprintf(d.out, "  %s\n", strings.Join(columns, "  "))
}

// clauses shows program clauses with their bounds.
func (d *display) clauses(clauses ...*transform.Rule) {
	if d == nil {
		return
	}
	if len(clauses) == 0 {
		d.result("no clause is left of it")
	}
	for _, c := range clauses {
		lo, hi := c.Bounds()
		d.result(formatID(c.ID()), fmt.Sprintf("(%d, %d)", lo, hi), joinClause(formatAtoms(c.Clause(), d.ops)))
	}
}

func (d *display) lemma(name string, rule *transform.Rule) {
	if d != nil {
		d.result(name, joinClause(formatAtoms(rule.Clause(), d.ops)))
	}
}

// goal shows g with its facts numbered, and the counted ones starred.
func (d *display) goal(label string, g *Goal) {
	if d == nil {
		return
	}
	atoms := formatAtoms(g.clause(), d.ops)
	for i := range g.Len() {
		atoms[i+1] = fmt.Sprintf("%d:%s", i+1, atoms[i+1])
	}
	for _, i := range g.Counted() {
		atoms[i+1] += "*"
	}
	d.result(label, fmt.Sprintf("(lo %d)", g.Lo()), joinClause(atoms))
}

// FewFacts is the number up to which the cases of an unfolding repeat the facts that they inherit.
const FewFacts = 40

func (d *display) cases(goals []*Goal) {
	if d == nil {
		return
	}
	if len(goals) == 0 {
		d.result("no clause unifies, which ends the goal")
	}
	for _, g := range goals {
		if inherited := g.Len() - len(g.Case().Body()); inherited > FewFacts && g.unchanged && !d.live {
			d.result(formatID(g.Case().ID()), fmt.Sprintf("(lo %d)", g.Lo()), fmt.Sprintf("up to %d as above", inherited))
			d.newFacts(g, inherited)
		} else {
			d.goal(formatID(g.Case().ID()), g)
		}
	}
}

// newFacts shows the facts of g from a position on.
func (d *display) newFacts(g *Goal, from int) {
	for i := from; d != nil && i < g.Len(); i++ {
		d.result(fmt.Sprintf("+ %d:%s", i+1, formatAtom(g.toNames(g.Fact(i)), d.ops)))
	}
}

// split shows what each of two goals has that the other has not.
func (d *display) split(first, second *Goal) {
	if d != nil {
		d.newFacts(first, second.Len()-1)
		d.result(fmt.Sprintf("or else %d:%s", second.Len(), formatAtom(second.toNames(second.Fact(second.Len()-1)), d.ops)))
	}
}

func (d *display) rejected(why *trace.Rejection) {
	if d != nil {
		d.result(fmt.Sprintf("rejected at line %d: %s: %s", why.Pos.Line, why.Rule, why.Condition))
	}
}
