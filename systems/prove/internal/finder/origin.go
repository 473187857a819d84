package finder

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// origins returns the clause of the file that each of the kernel's clauses of trans
// comes from, or nil. A clause with disjunctions gives several.
func (p *Finder) origins(problem *statement.Problem) (origins []*syntax.Clause) {
	if p.written == nil {
		p.written = map[syntax.Pos]*syntax.Clause{}
		for i, c := range p.file.Clauses {
			p.written[c.Pos] = &p.file.Clauses[i]
		}
	}
	for id := (transform.ClauseID{Predicate: problem.System.Trans, Number: 1}); ; id.Number++ {
		at, ok := p.theory.Origin(id)
		if !ok {
			return origins
		}
		if p.written[at] == nil {
			return nil
		}
		origins = append(origins, p.written[at])
	}
}
