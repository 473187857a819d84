package induction

import (
	"fmt"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/eval"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A hypothesis speaks of the parts of a term, while the goal often has only what
// an operation made of them: it knows how two pieces of code run, and has to run
// their concatenation. The laws here carry an atom over to the operands.

// maxRewrites bounds the laws that are applied to facts along one branch.
const maxRewrites = 6

// A law says that, given the operation, whole holds just if parts do for some values
// of their other variables. The arguments of the operation and of whole are the
// variables from 0 up, and they share one: the operation's result.
type law struct {
	operation, whole term.Term
	parts            []term.Term
}

// forward drafts operation, whole => parts.
func (l *law) forward() draft {
	locals := 3 + terms.Functor(l.whole).Arity
	return draft{left: []fact{{atom: l.operation}, {atom: l.whole}}, right: disjunction{l.parts}, locals: locals, fresh: locals + 2}
}

// backward drafts operation, parts => whole.
func (l *law) backward() draft {
	span := l.forward().fresh
	d := draft{left: []fact{{atom: l.operation}}, right: disjunction{{l.whole}}, locals: span, fresh: span}
	for _, atom := range l.parts {
		d.left = append(d.left, fact{atom: atom})
	}
	return d
}

// lawFor returns a law that passes its tests, for the result of op in argument at of pred, or nil.
func (s *search) lawFor(op *program.Predicate, result int, pred *program.Predicate, at int) *law {
	if op.Arity != 3 || !mayBeResult(op, result) || !pred.DescendsOn(at) {
		return nil
	}
	key := fmt.Sprint(op.Functor, result, pred.Functor, at)
	if l, ok := s.laws[key]; ok {
		return l
	}
	vars := identity(3 + pred.Arity + 2)
	operation, whole := term.New(op.Name, vars[:3]...), term.New(pred.Name, vars[3:len(vars)-2]...)
	whole = withArgument(whole, at, vars[result])
	operands := without(vars[:3], result)
	first, second := withArgument(whole, at, operands[0]), withArgument(whole, at, operands[1])
	t, u := vars[len(vars)-2], vars[len(vars)-1]
	var candidates [][]term.Term
	for i, output := range term.Args(whole) {
		if i == at {
			continue
		}
		for j := range pred.Arity { // one part hands a value on to the other
			if j != at && j != i {
				candidates = append(candidates, []term.Term{withArgument(first, i, t), withArgument(second, j, t)})
			}
		}
		for _, combine := range s.vocabulary(3) { // each has a value, and the two are combined
			for _, atom := range atomsOver(combine, []term.Term{t, u, output}) {
				candidates = append(candidates, []term.Term{withArgument(first, i, t), withArgument(second, i, u), atom})
			}
		}
	}
	for _, parts := range candidates {
		l := &law{operation, whole, parts}
		d := l.forward()
		if s.plausible(d) && s.plausible(l.backward()) && len(s.sampleOf(d.instance().conjecture)) == maxSamples {
			s.laws[key] = l
			return l
		}
	}
	if !s.exhausted() {
		s.laws[key] = nil
	}
	return nil
}

// mayBeResult reports whether op, of three arguments, recurs on another than i, and
// does not merely pass i along.
func mayBeResult(op *program.Predicate, i int) bool {
	return (op.DescendsOn((i+1)%3) || op.DescendsOn((i+2)%3)) && (op.DescendsOn(i) || changes(op, i))
}

// lawsAbout yields each fact of g whose result is an argument of atom, with its law.
func (s *search) lawsAbout(g *goal, atom term.Term) iter.Seq2[*law, term.Term] {
	return func(yield func(*law, term.Term) bool) {
		for _, f := range g.live() {
			for at, arg := range term.Args(atom) {
				result := slices.Index(term.Args(f.atom), arg)
				_, free := arg.(term.Var)
				if !free || result < 0 || term.Equal(f.atom, atom) {
					continue
				}
				l := s.lawFor(s.program.Of(f.atom), result, s.program.Of(atom), at)
				if l != nil && !yield(l, f.atom) {
					return
				}
			}
		}
	}
}

// distribute applies laws to the right side of g, or else to a fact. It goes on
// only where that closes the goal, or lets a hypothesis apply.
func (s *search) distribute(g *goal, depth int) *proofTree {
	if len(s.hypotheses()) == 0 {
		return nil
	}
	if p := s.closeByLaws(g, depth); p != nil {
		return p
	}
	if g.rewrites >= maxRewrites {
		return nil
	}
	for _, r := range s.rewritings(g) {
		use, ok := s.proveLaw(r.instance(), depth)
		if !ok {
			continue
		}
		next := g.with([]eval.Fold{use})
		for _, premise := range use.Premises {
			next.facts[g.find(premise)].used = true
		}
		next.facts[g.find(r.replaces[0])].spent = true
		next.rewrites, next.rewriting = g.rewrites+1, true
		return s.solve(next, depth).after([]eval.Fold{use})
	}
	return nil
}

// rewritings returns the laws that take a fact of g apart.
func (s *search) rewritings(g *goal) (guesses []guess) {
	for _, f := range g.live() {
		if f.counted {
			continue
		}
		guesses = append(guesses, s.shifts(g, f.atom)...)
		for l, operation := range s.lawsAbout(g, f.atom) {
			// The law's variables go above the goal's, and stand for terms of it.
			d := l.forward()
			values := make(term.Subst, d.locals)
			values.Match(term.List(l.operation, l.whole), term.List(operation, f.atom))
			names := append(identity(g.span + 2 + d.locals)[g.span+2:], term.Var(g.span), term.Var(g.span+1))
			d = draft{
				left:   []fact{{atom: names.Apply(l.operation)}, {atom: names.Apply(l.whole)}},
				right:  disjunction{mapTerms(l.parts, names.Apply)},
				locals: g.span, fresh: g.span + 2, stand: values,
			}
			guesses = append(guesses, guess{d, []term.Term{f.atom}})
		}
	}
	return guesses
}

// shifts returns the laws that move a unary constructor from an argument on which a
// fact does not recur to another, as from add(X, s(Y), Z) to Z = s(W), add(X, Y, W).
func (s *search) shifts(g *goal, atom term.Term) (guesses []guess) {
	pred, args := s.program.Of(atom), term.Args(atom)
	for at, arg := range args {
		c, ok := arg.(*term.Compound)
		if !ok || c.Arity() != 1 || !pred.Recursive() || pred.DescendsOn(at) {
			continue
		}
		inner, vars := term.Var(g.span), identity(g.span + 1 + len(args))[g.span+1:]
		d := draft{locals: g.span, fresh: g.span + 1, stand: slices.Clone(args)}
		d.stand[at] = c.Arg(0)
		plain := term.New(pred.Name, vars...)
		d.left = []fact{{atom: withArgument(plain, at, term.New(c.Name(), vars[at]))}}
		for i, result := range vars {
			d.right = disjunction{{term.New("=", result, term.New(c.Name(), inner)), withArgument(plain, i, inner)}}
			if i != at && s.plausible(d) {
				guesses = append(guesses, guess{d, []term.Term{atom}})
			}
		}
	}
	return guesses
}

// distributions guesses that k is easier once a law has taken a premise apart.
func (s *search) distributions(k *conjecture) []guess {
	if len(k.left) < 3 {
		return nil
	}
	g := newGoal(transform.False, k.left)
	g.span = k.universals
	guesses := s.rewritings(g)
	return guesses[:min(len(guesses), 1)]
}

func (s *search) proveLaw(in instance, depth int) (eval.Fold, bool) {
	if s.isOpen(in.conjecture) {
		return eval.Fold{}, false
	}
	return s.prove(in, depth-stateCost)
}

// closeByLaws closes g with laws as further clauses, each for the operations among its facts.
func (s *search) closeByLaws(g *goal, depth int) *proofTree {
	var laws []*law
	for _, atom := range slices.Concat(s.residual(g, []term.Term{g.head}, false)...) {
		for l := range s.lawsAbout(g, atom) {
			if !slices.Contains(laws, l) {
				laws = append(laws, l)
			}
		}
	}
	next := g.clone()
	for _, l := range laws {
		use, ok := s.proveLaw(l.backward().instance(), depth)
		if !ok {
			continue
		}
		for _, f := range g.facts {
			values := append(make(term.Subst, 3), identity(l.backward().locals)[3:]...)
			if !values.Match(l.operation, freeze(f.atom, g.span)) {
				continue
			}
			instance := s.newClaim(transform.Clause{Head: values.Apply(use.Head), Body: mapTerms(use.Premises, values.Apply)}, -1).clause
			instance.Claim = use.Clause.Claim
			next.laws = append(slices.Clip(next.laws), instance)
		}
	}
	if len(next.laws) == 0 {
		return nil
	}
	return s.close(next)
}
