package optimize

import (
	"cmp"
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// An effort is how bold a plan may be.
type effort struct {
	definitions int
	// maxWork bounds the symbols and clauses that planning looks at. Past it, what is
	// left stays as it is. Unlike time, it is the same on every run.
	maxWork           int
	unfolds, branches bool
}

// efforts are tried in turn until the result is small enough.
var efforts = []effort{
	{definitions: 512, maxWork: 20_000_000, unfolds: true, branches: true},
	{definitions: 32, maxWork: 2_000_000, unfolds: true},
	{definitions: 4, maxWork: 500_000, unfolds: true},
	{},
}

const (
	// maxRounds bounds how often definitions are banned, and how often less is assumed of them.
	maxRounds = 12
	// maxClauses bounds the predicates that are rewritten or copied, since the kernel
	// keeps a version of the predicate for each step.
	maxClauses = 1000
	// maxAtoms bounds their bodies, since each step looks at every atom.
	maxAtoms = 1000
	// maxOpened bounds the symbols that the first unfolding of a definition gives.
	maxOpened = 1 << 20
)

// A plan says which steps to take.
type plan struct {
	*source
	effort
	// work counts towards maxWork. upkeep counts all else, only so that it stops.
	work, upkeep *budget.Meter
	banned       map[string]bool // keys of definitions

	// If the plan assumes, given holds what every call so far gives the arguments of a definition, by its key.
	// It is misled if a later call gave less than a definition was planned for.
	assumes, misled bool
	given           map[string][]value

	planned         int // symbols in the heads and the folded calls of the leaves
	movesArithmetic bool
	definitions     []*definition
	byKey           map[string]*definition
	kept            []term.Functor // source predicates that are still called
	rewritten       map[term.Functor][]*node
}

// A definition is a new predicate for a conjunction. Only the variables that are
// needed outside it are in its head.
type definition struct {
	transform.Clause
	key      string
	parent   *definition // in whose unfolding it arose
	selected int         // the atom to unfold first
	isRoot   bool        // it is the one clause of the predicate being optimized
	needed   bool        // it only gives a helper a name
	tree     *node
	saves    bool // unfolding it ruled out a clause or saved a step
	held     bool // an atom of a leaf could not move, lest it raise an error
}

// A node is a clause and what becomes of it: it is unfolded at an atom, or it is a
// leaf, whose body is folded into calls.
type node struct {
	transform.Clause
	at       int // or leaf
	children []*node
	calls    []call
}

const leaf = -1

// A call stands for some atoms of a leaf: an instance of a definition, or else one
// atom that stays.
type call struct {
	places     []int
	definition *definition
	args       []term.Term
}

func (n *node) leaves() (leaves []*node) {
	if n.at == leaf {
		return []*node{n}
	}
	for _, child := range n.children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

func makePlan(ctx context.Context, s *source, e effort) (*plan, error) {
	p := &plan{source: s, effort: e, work: budget.NewMeter(ctx), upkeep: budget.NewMeter(ctx), banned: map[string]bool{}}
	p.assumes, p.given = s.file != nil, map[string][]value{}
	for round := 1; ; round++ {
		if err := p.settle(); err != nil {
			return nil, err
		}
		useless := p.useless()
		if len(useless) == 0 || round == maxRounds || p.bloated() || p.work.Steps() > p.maxWork/2 {
			return p, p.stopped()
		}
		for _, d := range useless {
			p.banned[d.key] = true
		}
	}
}

// stopped returns why planning must end at once. The plan is then worthless.
func (p *plan) stopped() error { return cmp.Or(p.work.Err(), p.upkeep.Err()) }

// exhausted reports whether the plan should leave the rest as it is.
func (p *plan) exhausted() bool {
	return p.work.Steps() > p.maxWork || p.bloated() || p.stopped() != nil
}

// bloated reports whether the plan is too large for tidying to save it.
func (p *plan) bloated() bool { return p.planned > 2*p.allowance() }

// settle builds the plan until no arithmetic has moved on a false assumption.
func (p *plan) settle() error {
	for round := 1; ; round++ {
		if err := p.build(); err != nil || !p.misled || !p.movesArithmetic {
			return err
		}
		if round == maxRounds {
			p.assumes, p.given = false, nil
		}
	}
}

// build plans the root and all that it comes to call.
func (p *plan) build() error {
	p.definitions, p.kept, p.planned, p.misled, p.movesArithmetic = nil, nil, 0, false, false
	p.byKey, p.rewritten = map[string]*definition{}, map[term.Functor][]*node{}
	if !p.defineRoot() {
		p.keep(p.root)
	}
	for defined, kept := 0, 0; defined < len(p.definitions) || kept < len(p.kept); {
		if err := p.stopped(); err != nil {
			return err
		}
		if defined < len(p.definitions) {
			d := p.definitions[defined]
			p.unfoldDefinition(d)
			p.abstract(d.tree, d)
			defined++
			continue
		}
		q := p.kept[kept]
		for _, c := range p.predicates[q].Clauses {
			if err := p.upkeep.Spend(c.Size); err != nil {
				return err
			}
			tree := p.unfoldClause(c.Clause)
			p.abstract(tree, nil)
			p.rewritten[q] = append(p.rewritten[q], tree)
		}
		kept++
	}
	return p.stopped()
}

// keep has a source predicate rewritten under its own name.
func (p *plan) keep(q term.Functor) {
	if _, ok := p.rewritten[q]; !ok && !p.predicates[q].cuts {
		p.rewritten[q], p.kept = nil, append(p.kept, q)
	}
}

// defineRoot lets a root that only names a conjunction be its definition, so that
// the result recurses on the root itself.
func (p *plan) defineRoot() bool {
	own := p.predicates[p.root]
	c := own.Clauses[0]
	if len(own.Clauses) > 1 || own.large || own.cuts || p.reentered || own.Recursive() || own.table != untabled || len(c.Body) == 0 || p.effort.definitions == 0 {
		return false
	}
	atoms, _ := term.Renumber(append(slices.Clone(c.Body), c.Head)...)
	body, head := atoms[:len(c.Body)], atoms[len(c.Body)]
	if term.Span(head) > terms.Span(body) || p.connected(body) < len(body) || !p.copyable(body[0]) || !p.of(body[0]).Recursive() {
		return false
	}
	var exposed []term.Term
	for v, n := range occurrences(head) {
		if n > 0 {
			exposed = append(exposed, term.Var(v))
		}
	}
	key := definitionKey(exposed, body)
	if p.banned[key] {
		return false
	}
	return p.defineIfModest(&definition{Clause: transform.Clause{Head: head, Body: body}, key: key, selected: p.selectAtom(body), isRoot: true})
}

func definitionKey(exposed, body []term.Term) string {
	return terms.Key(term.List(exposed...), term.List(body...))
}

func (p *plan) define(d *definition) {
	p.definitions, p.byKey[d.key] = append(p.definitions, d), d
}

// defineIfModest defines d, unless the unfolding that d cannot do without would
// lose a cyclic term or a cut, or blow d up, as one unifier can.
func (p *plan) defineIfModest(d *definition) bool {
	if p.needsCycle(d.Body[d.selected]) || !p.commits(d.Body[d.selected]) {
		return false
	}
	opened := 0
	for next := range p.resolvents(newGoal(d.Clause, 0), d.selected) {
		opened += size(next.Clause)
		if opened > maxOpened {
			return false
		}
	}
	p.define(d)
	return true
}

// copyable reports whether an atom may go into a definition. A tabled predicate may
// not: every loop that went through a table must still do so.
func (p *plan) copyable(atom term.Term) bool {
	own := p.of(atom)
	return own.table == untabled && !own.large && !isGoal(atom) && terms.Functor(atom) != terms.Equals
}
