package hoare

import (
	"slices"

	"github.com/pleat/pleat/transform/golang/logic"
)

// A conjunct is a part of a cut's Pre or of a function's Post.
type conjunct struct {
	formula *logic.Expr
	state   state
	owner   *conjuncts
	needed  bool
}

type state uint8

const (
	dropped  state = iota
	pending        // it is assumed until an edge fails to give it
	standing       // every edge gives it, from conjuncts that stand
	given          // no edge has to give it
)

// conjuncts are a Pre or a Post, with the edges that must give it.
type conjuncts struct {
	all   []*conjunct
	index map[*logic.Expr]*conjunct
	edges []*edge
}

func (cs *conjuncts) add(formula *logic.Expr) *conjunct {
	if cs.index == nil {
		cs.index = map[*logic.Expr]*conjunct{}
	}
	if cs.index[formula] == nil {
		cs.index[formula] = &conjunct{formula: formula, owner: cs}
		cs.all = append(cs.all, cs.index[formula])
	}
	return cs.index[formula]
}

func (cs *conjuncts) offer(formulas []*logic.Expr) {
	for _, formula := range formulas {
		if formula == formula.Builder.True {
			continue
		}
		k := cs.add(formula)
		k.state = max(k.state, pending)
	}
}

func (cs *conjuncts) formulas(keep func(*conjunct) bool) (formulas []*logic.Expr) {
	for _, k := range cs.all {
		if keep(k) {
			formulas = append(formulas, k.formula)
		}
	}
	return formulas
}

func (k *conjunct) stands() bool { return k.state >= standing }

// An edge is a step at which some conjuncts must hold: a callee's Pre, or at a Return the Post.
type edge struct {
	from    *Cut
	step    int
	target  *conjuncts
	subst   logic.Subst // from the target's variables to expressions of the step
	reasons map[*conjunct]*reason
}

// newEdge makes the edge for the next step that is added.
func (e *expansion) newEdge(target *conjuncts, subst logic.Subst) *edge {
	made := &edge{from: e.cut, step: len(e.cut.Steps), target: target, subst: subst, reasons: map[*conjunct]*reason{}}
	target.edges = append(target.edges, made)
	return made
}

// Offer adds candidates for the cut's Pre, over its inputs and ghosts. The Pre of an entry is
// assumed at the function's loops too. The goal's entry has only the Pre that it is given.
func (c *Cut) Offer(pre ...*logic.Expr) {
	if c != c.proof.Cuts[0] {
		c.pre.offer(pre)
	}
}

// OfferPost adds candidates for the Post of the cut's function, over its entry's inputs and its results.
func (c *Cut) OfferPost(post ...*logic.Expr) { c.Entry.post.offer(post) }

// Pre returns the conjuncts that stand at the cut.
func (c *Cut) Pre() []*logic.Expr { return c.pre.formulas((*conjunct).stands) }

// Post returns those that stand when its function returns.
func (c *Cut) Post() []*logic.Expr { return c.Entry.post.formulas((*conjunct).stands) }

// Remember returns a ghost for the value that e, which is over a loop's inputs, had when the
// loop was last entered. It is a ghost of the cuts that can be reached only through that loop.
func (c *Cut) Remember(e *logic.Expr) *logic.Expr {
	if c == c.Entry {
		return e
	}
	if ghost := c.remembered[e]; ghost != nil {
		return ghost
	}
	ghost := e.Builder.Var("earlier", e.Sort.Bare())
	c.remembered[e] = ghost
	outside := map[*Cut]bool{}
	c.Entry.visitAvoiding(c, outside)
	for _, loop := range c.Entry.loops {
		if !outside[loop] {
			loop.Ghosts = append(slices.Clip(loop.Ghosts), ghost)
		}
	}
	for _, entering := range c.pre.edges {
		if outside[entering.from] {
			entering.subst[ghost] = entering.subst.Apply(e)
		}
	}
	return ghost
}

// remembers returns the expression for which the cut has made a ghost, or nil.
func (c *Cut) remembers(ghost *logic.Expr) *logic.Expr {
	for e, v := range c.remembered {
		if v == ghost {
			return e
		}
	}
	return nil
}

// visitAvoiding marks the cuts to which jumps lead from c without passing through another.
func (c *Cut) visitAvoiding(avoided *Cut, seen map[*Cut]bool) {
	if c == avoided || seen[c] {
		return
	}
	seen[c] = true
	for _, s := range c.Steps {
		if s.Action == logic.Jump {
			s.Target.visitAvoiding(avoided, seen)
		}
	}
}
