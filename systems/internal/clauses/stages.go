package clauses

import (
	"fmt"

	"github.com/pleat/pleat/systems/internal/formula"
)

// approximate returns the body of a fixpoint that is found in stages, and the clauses that it needs.
func (p *Program) approximate(g goal) (body, helpers string) {
	f, stage := g.formula, p.numbered("stage_")
	p.stages[f] = stage
	outer, inner := p.around[f], p.inside(f)
	at := func(k string) string { return atom(stage, outer, k, "S") }

	helpers = fmt.Sprintf(":- table %s/%d.\n", stage, len(inner)+1)
	changed := at("J") + ", tnot(" + at("K") + ")"
	if f.Op == formula.Nu {
		helpers += rule(at("0"), "true") + "\n"
		changed = at("K") + ", tnot(" + at("J") + ")"
	}
	helpers += rule(at("K"), fmt.Sprintf("K > 0, %s is K - 1, %s", inner[len(outer)], p.call(p.arg(g, 0), "S"))) + "\n"
	limit, search := p.lastStage(outer, p.reachable+"(S), "+changed)
	return limit + ", " + at("K"), helpers + search
}

// lastStage returns a goal that gives the first stage K whose successor J has
// not changed, and its clauses.
func (p *Program) lastStage(outer []string, changed string) (call, helpers string) {
	name := p.numbered("last_stage_")
	return atom(name, outer, "0", "K"), fmt.Sprintf(":- table %s/%d.\n%s :- J is K + 1, ( %s -> %s ; Last = K ).\n",
		name, len(outer)+2, atom(name, outer, "K", "Last"), changed, atom(name, outer, "J", "Last"))
}
