package induction

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
)

// A goal mirrors the kernel's. It is never changed once a strategy has passed it on.
type goal struct {
	head  term.Term
	facts []fact
	span  int // every variable is below it, and universal

	// What keeps the strategies from going on for ever along one branch.
	fuel         int  // unfoldings left
	chain        int  // the latest unfoldings that were of predicates that are not recursive
	forks        int  // of those, the ones that may split a recursive atom
	guesses      int  // premises conjectured for a hypothesis
	splits       int  // of atoms that were not ready
	lemmaRounds  int  // rounds of earlier theorems applied
	committed    bool // a ready atom has been unfolded, with a fallback above
	noHypotheses bool
	rewrites     int  // laws applied to facts
	rewriting    bool // no hypothesis has applied since the latest of those

	laws []*program.Clause // for the closing search

	// These are for goals with given literals.
	instance   term.Term // the values of the variables of the claim, as a list
	serial     int       // the highest id of a fact
	conditions int       // literals split on along this branch
	passes     int       // rounds of claims applied along it
	glancing   bool      // an induction is likelier to succeed, so it gets few unguided unfoldings
	bound      bool      // the latest unfolding gave a value to a variable of the goal
}

type fact struct {
	atom    term.Term
	counted bool // it descends from the driver, so it can anchor a hypothesis
	spent   bool // it has been unfolded: other facts say all that it does
	derived bool // it comes from a hypothesis or a lemma, and has not been used
	used    bool // it has been a premise of a hypothesis
	anchors int  // the hypotheses that it has anchored

	id      int  // from 1, and the same in every goal that comes from this one
	denied  bool // it is the negation of a condition that the goal wanted
	guessed bool // it comes from a standard lemma, which could give it again
	splits  int  // the unfoldings that it came by and that had no argument to guide them
}

func newGoal(head term.Term, body []term.Term) *goal {
	g := &goal{head: head, span: max(term.Span(head), terms.Span(body)), fuel: 32 + sizeOf(body)}
	g.forks = 2 + sizeOf(body)
	for _, atom := range body {
		g.forks -= len(slices.Collect(term.Vars(atom)))
		g.add(fact{atom: atom})
	}
	return g
}

func (g *goal) clone() *goal {
	next := *g
	next.facts = slices.Clone(g.facts)
	return &next
}

func (g *goal) find(atom term.Term) int {
	return slices.IndexFunc(g.facts, func(f fact) bool { return term.Equal(f.atom, atom) })
}

// add keeps the facts a set. Counting an atom once where the kernel counts it
// twice only forgoes hypotheses.
func (g *goal) add(f fact) {
	i := g.find(f.atom)
	if i < 0 {
		if f.id == 0 {
			g.serial++
			f.id = g.serial
		}
		g.facts = append(g.facts, f)
		return
	}
	old := &g.facts[i]
	if f.counted && !old.counted {
		old.counted, old.spent = true, f.spent
	}
	if !f.spent && !f.derived {
		old.derived = false
	}
	old.used = old.used && f.used
	old.anchors = max(old.anchors, f.anchors)
}

// with returns g after folds. The heads of claims become facts to work on, while
// those of program clauses say nothing new.
func (g *goal) with(folds []eval.Fold) *goal {
	next := g.clone()
	for _, f := range folds {
		if f.Clause.Claim != nil {
			next.add(fact{atom: f.Head, derived: true})
		}
	}
	return next
}

// live returns the facts that have not been unfolded.
func (g *goal) live() []fact {
	return slices.DeleteFunc(slices.Clone(g.facts), func(f fact) bool { return f.spent })
}

// manyCases is where counting the cases of a table stops: it is a last choice anyway.
const manyCases = 64

// cases counts the clauses that unify with atom. The atom is ready if each of
// them shrinks it, so that unfolding it again and again comes to an end.
func (s *search) cases(atom term.Term, span int) (n int, ready bool) {
	var u term.Unifier
	pred, ready := s.program.Of(atom), true
	for c := range pred.Resolve(nil, &u, atom, span) {
		n++
		ready = ready && pred.Shrinks(c, &u, atom, span)
		if n == manyCases && !pred.Recursive() {
			break
		}
	}
	return n, ready
}

// maxSpent bounds the size of a fact that is kept after it is unfolded. It can be
// derived again, and keeping every tail of a long term would take quadratic time.
const maxSpent = 64

// unfold unfolds fact i and proves every case with next, or returns nil. The step
// is counted if the fact is.
func (s *search) unfold(g *goal, i int, next func(*goal) *proofTree) *proofTree {
	p, children := s.unfolding(g, i, g.facts[i].counted)
	for j, child := range children {
		p.cases[j].proof = next(child)
		if p.cases[j].proof == nil {
			return nil
		}
	}
	return p
}

// unfolding returns the cases of fact i, and the step that is to have their proofs.
// That is nil if the cases are too large.
func (s *search) unfolding(g *goal, i int, counted bool) (*proofTree, []*goal) {
	parent := g.facts[i]
	p := &proofTree{atom: parent.atom, counted: counted}
	anchors := 0
	if parent.anchors > 0 { // hypotheses on its parts would lead to further splits, without end
		anchors = maxAnchors
	}
	var children []*goal
	var u term.Unifier
	recursive := s.program.Of(parent.atom).Recursive()
	for c := range s.program.Of(parent.atom).Resolve(nil, &u, parent.atom, g.span) {
		long := len(c.Calls) > maxFacts && len(c.Body)-len(c.Calls) <= maxFacts // equations are never left out
		if !long && len(g.facts)+len(c.Body) > maxFacts || s.ctx.Err() != nil {
			return nil, nil
		}
		child := *g
		child.head, child.span, child.fuel = u.Apply(g.head), g.span+c.Span, g.fuel-1
		if g.instance != nil {
			child.instance = u.Apply(g.instance)
		}
		child.chain++
		if recursive {
			child.chain = 0
		}
		child.facts = make([]fact, 0, len(g.facts)+len(c.Calls))
		for j, f := range g.facts {
			if j == i {
				f.spent, f.counted = true, f.counted && !counted
			}
			if !f.spent || f.counted || s.arithmetic || term.Size(f.atom) <= maxSpent {
				f.atom = u.Apply(f.atom)
				child.add(f)
			}
		}
		atoms := []term.Term{u.Apply(parent.atom)}
		child.bound = atoms[0] != parent.atom
		for _, a := range c.Calls {
			atoms = append(atoms, u.Apply(term.Shift(a.Term, g.span)))
		}
		body := atoms[1:]
		if long {
			body = s.sift(body, child.head, child.span)
		}
		for _, atom := range body {
			child.add(fact{atom: atom, counted: counted, derived: parent.derived, used: parent.used, anchors: anchors, guessed: parent.guessed, splits: parent.splits})
		}
		if child.oversized() {
			return nil, nil
		}
		children = append(children, &child)
		p.cases = append(p.cases, branch{atoms: atoms})
	}
	return p, children
}

// A goal past these bounds is given up. Unifiers can double a term at every step,
// and most work on a goal takes time in the square of its facts.
const (
	maxAtomSize = 1 << 14
	maxFacts    = 1000
)

func (g *goal) oversized() bool {
	return len(g.facts) > maxFacts || term.Size(g.head) > maxAtomSize || slices.ContainsFunc(g.facts, func(f fact) bool { return term.Size(f.atom) > maxAtomSize })
}
