package solver

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform"
)

// Implicant returns given literals, equations and uninterpreted atoms that are true in the
// model, and imply some literals that are assumed or asserted. It looks through gates and
// definitions. Of a negated definition with local variables, it implies only the instances
// that some model has called for. The solver's own variables are numbered from span, and
// locals has their values.
func (s *Solver) Implicant(span int, ls ...Lit) (literals, locals []term.Term) {
	im := implicant{Solver: s, span: span, seen: map[Lit]bool{}, names: map[dag.Node]term.Var{}}
	for v, n := range s.variables {
		im.names[n] = term.Var(v)
	}
	for _, l := range ls {
		im.explain(l)
	}
	return im.found, im.locals
}

type implicant struct {
	*Solver
	span          int
	seen          map[Lit]bool
	names         map[dag.Node]term.Var
	found, locals []term.Term
}

func (im *implicant) explain(l Lit) {
	if im.seen[l] {
		return
	}
	im.seen[l] = true
	im.work += 200
	switch a := im.atoms[l.Var()]; a.kind {
	case constant, proposition, plain:
	case gate:
		if l.Negated() {
			im.explainOne(negations(im.gates[a.index]))
			return
		}
		for _, member := range im.gates[a.index] {
			im.explain(member)
		}
	case defined:
		if a.open && l.Negated() { // a clause may fail only because its head has other constructors
			im.constructors(a.node)
		}
		for clause := range im.sat.Requirements(l) {
			im.explainOne(clause)
		}
	default:
		literal := im.write(a.node)
		if l.Negated() {
			literal = transform.Negate(literal)
		}
		im.found = append(im.found, literal)
	}
}

// explainOne takes a true literal of a clause, if possible one that it has taken already.
func (im *implicant) explainOne(clause []Lit) {
	if slices.ContainsFunc(clause, func(l Lit) bool { return im.seen[l] }) {
		return
	}
	at := slices.IndexFunc(clause, im.sat.IsRelevant)
	if at < 0 {
		at = slices.IndexFunc(clause, im.Holds)
	}
	if at >= 0 {
		im.explain(clause[at])
	}
}

// constructors adds the equations that give the variables of n their constructors in the model.
func (im *implicant) constructors(n dag.Node) {
	c := im.classes.Constructor(n)
	if c == 0 {
		return
	}
	if im.table.IsVariable(n) {
		im.found = append(im.found, term.New("=", im.write(n), im.write(c)))
	} else {
		c = n
	}
	for _, arg := range im.table.Args(c) {
		im.constructors(arg)
	}
}

func (im *implicant) write(n dag.Node) term.Term {
	return im.table.Term(&im.symbols, n, func(x dag.Node) term.Term {
		if _, named := im.names[x]; !named {
			im.names[x] = term.Var(im.span + len(im.locals))
			im.locals = append(im.locals, im.ground(im.value(x)))
		}
		return im.names[x]
	})
}
