package smt

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/solver"
	"github.com/pleat/pleat/internal/solver/dag"
	"github.com/pleat/pleat/transform/golang/lower"
)

// An allowance is what one check may still do of the things that need not end.
type allowance struct {
	rounds                            int
	guesses                           int   // instances that the model neither breaks nor meets
	points, products, multiples, bits int   // rounds of each kind of work on products and bits
	steps                             int   // from the first of those rounds on
	generation                        int32 // of the terms that are matched
	thorough                          bool  // it tries the ends of every quantifier's range, and all comparisons with the products
}

func allowanceFor(effort int) allowance {
	effort = min(max(effort, 0), 4)
	return allowance{rounds: 60 << effort, guesses: 400 << (2 * effort), points: 4, multiples: 2 * effort, steps: 12_000_000 << (2 * effort), bits: 10 << effort, products: 8 << effort, generation: int32(2 + effort), thorough: effort > 0}
}

// check goes on until the solver refutes the assumptions, or has a model to which there is nothing to add.
func (e *engine) check(left allowance, assumptions ...solver.Lit) (solver.Result, error) {
	whole := e.meter
	e.host.Within(whole)
	defer func() {
		e.meter = whole
		e.host.Within(whole)
	}()
	result, err := e.saturate(left, assumptions)
	if errors.Is(err, budget.ErrSteps) && whole.Err() == nil {
		e.isWrong = true
		return solver.Unknown, nil
	}
	return result, err
}

// saturate solves, and adds what the model lacks, in turn. The instances that a model breaks come before guesses, and arithmetic last.
func (e *engine) saturate(left allowance, assumptions []solver.Lit) (solver.Result, error) {
	for {
		if err := e.addScheduled(); err != nil {
			return solver.Unknown, err
		}
		result, err := e.host.Check(assumptions...)
		if result == solver.Unsat || err != nil {
			return result, err
		}
		e.survey()
		clashes := e.index()
		e.isWrong = e.host.IsFractional() || e.host.HasWrongProduct() || slices.ContainsFunc(e.applied, e.isMiscalculated)
		if left.rounds--; left.rounds < 0 {
			return solver.Unknown, nil
		}
		added := e.addCongruences(clashes) + e.lookThrough() + e.openFormulas() + e.openRevealed()
		broken, guesses, err := e.findInstances(left.generation, false)
		if added+len(broken)+len(guesses) == 0 && left.thorough && err == nil {
			broken, guesses, err = e.findInstances(left.generation, true)
		}
		if err != nil {
			return solver.Unknown, err
		}
		if added+len(broken) == 0 {
			if len(guesses) == 0 || left.guesses <= 0 {
				if e.isWrong && e.refine(&left) {
					continue
				}
				if len(guesses) > 0 || e.isWrong {
					result = solver.Unknown
				}
				return result, e.meter.Err()
			}
			broken = oldest(guesses, left.guesses)
			left.guesses -= len(broken)
		}
		for _, in := range broken {
			e.instantiate(in)
		}
	}
}

// oldest returns up to n of the instances of the least generation.
func oldest(instances []instance, n int) []instance {
	least := slices.MinFunc(instances, func(a, b instance) int { return int(a.generation - b.generation) }).generation
	instances = slices.DeleteFunc(instances, func(in instance) bool { return in.generation > least })
	return instances[:min(n, len(instances))]
}

// index notes the relevant applications and atoms by their values. It returns the pairs of
// applications that may have equal inputs, and have different results.
func (e *engine) index() (clashes [][2]*application) {
	var keyed []*application
	for _, a := range e.applied {
		if a.Kind == lower.Select && !e.isBase(a.in[0]) {
			continue
		}
		e.work += 100
		key := e.build(nil, a.symbol, a.in)
		switch first := e.results[key]; {
		case key == unknown:
		case first == nil:
			e.results[key] = a
		case e.differ(first, a):
			clashes = append(clashes, [2]*application{first, a})
		}
		if !a.keyed {
			continue
		}
		for _, b := range keyed {
			e.work += 30
			if b.symbol == a.symbol && e.valueOf(nil, b.in[0]) == e.valueOf(nil, a.in[0]) && e.differ(a, b) {
				clashes = append(clashes, [2]*application{b, a})
			}
		}
		keyed = append(keyed, a)
	}
	for _, l := range slices.Concat(e.formulas, e.facts) {
		atom := e.roles[l.Var()].atom
		if key := e.build(nil, e.table.Symbol(atom), e.table.Args(atom)); key != unknown {
			e.atoms[key] = !l.Negated()
		}
	}
	return clashes
}

func (e *engine) differ(a, b *application) bool {
	return !slices.EqualFunc(a.leaves, b.leaves, func(x, y dag.Node) bool { return e.valueOf(nil, x) == e.valueOf(nil, y) })
}

// lemma returns the marker that owns the lemma about some nodes, and whether it is new.
func (e *engine) lemma(nodes ...dag.Node) (marker solver.Lit, isNew bool) {
	marker, known := e.findLemma(nodes)
	if !known {
		marker = e.host.Marker()
		e.lemmas[string(e.key)] = marker
	}
	return marker, !known
}

func (e *engine) findLemma(nodes []dag.Node) (marker solver.Lit, known bool) {
	e.work += 100
	e.key = e.key[:0]
	for _, n := range nodes {
		e.key = binary.AppendUvarint(e.key, uint64(n))
	}
	marker, known = e.lemmas[string(e.key)]
	return marker, known
}

// addCongruences adds, for each clash, that equal inputs give equal results. It returns how many lemmas are new.
func (e *engine) addCongruences(clashes [][2]*application) (added int) {
	for _, pair := range clashes {
		a, b := pair[0], pair[1]
		marker, isNew := e.lemma(min(a.leaves[0], b.leaves[0]), max(a.leaves[0], b.leaves[0]))
		if !isNew || a.congruence == nil {
			continue
		}
		e.generation = max(a.generation, b.generation)
		e.host.Join(a.marker, b.marker, marker)
		e.addLaw(marker, a.congruence, slices.Concat(a.in, b.in)...)
		added++
	}
	return added
}

// lookThrough reads the arrays that the model's equations alone make constructors.
func (e *engine) lookThrough() (added int) {
	for _, a := range e.applied {
		if a.Kind != lower.Select || a.width == 0 || !e.isBase(a.in[0]) {
			continue
		}
		_, c := e.host.Class(a.in[0])
		if c == 0 || !e.info(c).own {
			continue
		}
		if _, known := e.findLemma([]dag.Node{a.leaves[0], c, 0}); !known {
			e.lemmas[string(e.key)], e.generation = a.marker, a.generation
			e.addLaw(a.marker, a.congruence, a.in[0], a.in[1], c, a.in[1])
			added++
		}
	}
	return added
}

// An opening is the body of a true formula, with a new variable for each free one.
type opening struct {
	atom     dag.Node
	template *template
	frame    frame
	fact     int // one more than the position of the fact that says so
}

func (e *engine) openFormulas() (added int) {
	for _, l := range e.formulas {
		if atom := e.roles[l.Var()].atom; !l.Negated() && e.nodes[atom].opening == nil {
			e.open(atom, l)
			added++
		}
	}
	return added
}

func (e *engine) open(atom dag.Node, l solver.Lit) {
	t := e.formulaOf(atom)
	o := &opening{atom: atom, template: t, frame: t.frame()}
	e.nodes[atom].opening, e.generation = o, e.nodes[atom].generation
	if !e.bind(o.frame, t.params, e.table.Args(atom)) {
		return
	}
	for _, free := range t.free {
		n := e.variable()
		i, slot := e.nodes[n], e.nodes[free]
		i.integer, i.boolean, i.opening, o.frame[slot.slot] = slot.integer, slot.boolean, o, n
	}
	for at, part := range t.body {
		if symbol := e.table.Symbol(part.atom); part.application == nil && part.defines == 0 && (part.negated || symbol != dag.Integer && symbol != e.boolean) {
			e.host.Add(l, signed(e.lit(e.substitute(o.frame, part.atom)), part.negated), []solver.Lit{l}, conjunct{e, o, at})
		}
	}
}

// An instance is that of a false formula. It matters while the formula and its sources do.
type instance struct {
	formula    solver.Lit
	frame      frame
	sources    []solver.Lit
	generation int32
}

func (e *engine) instantiate(in instance) {
	atom := e.roles[in.formula.Var()].atom
	t := e.formulaOf(atom)
	marker, isNew := e.lemma(e.instanceKey(atom, in.frame)...)
	owner := in.formula
	for i, source := range in.sources {
		next := marker
		if i < len(in.sources)-1 {
			next = e.host.Marker()
		}
		e.host.Join(owner, source, next)
		owner = next
	}
	if owner != marker {
		e.host.Need(owner, marker)
	}
	if isNew {
		var why fold
		e.generation = in.generation
		if e.proving {
			why.rule = e.clause(e.meaning(e.table.Symbol(atom)).definition.Functor, 0)
		}
		e.addInstance(solver.True, marker, t, in.frame, why)
	}
}

func (e *engine) instanceKey(atom dag.Node, f frame) []dag.Node {
	key := []dag.Node{0, atom}
	for _, free := range e.formulaOf(atom).free {
		key = append(key, f[e.nodes[free].slot])
	}
	return key
}
