// Package transform is the proof kernel: the only code that can make a theorem.
//
// A [Kernel] holds a stratified program, whose meaning is its perfect model, and
// checks two families of steps. Steps on the program rewrite it and keep that
// model: [Kernel.Define], [Kernel.Unfold], [Kernel.Fold], [Kernel.Restate] and the drops.
// Steps on claims show clauses to be true in it, a block at a time and by induction:
// [Goal.Unfold], [Goal.Fold], [Goal.Split], [Goal.Let], [Goal.Close] and [Goal.Sum].
//
// Negations, comparisons and type tests are [Given] literals. They have no clauses,
// and no step changes their truth, so they are leaves of proofs and weigh nothing.
//
// Every source or defined clause has a fixed weight. Let α(A) be the least total
// weight of a proof of the ground atom A from those clauses. A program clause
// carries bounds (lo, hi), and every step keeps two invariants:
//
//   - For each ground instance A :- B1..Bn with a true body, A is true and
//     α(A) ≤ hi + Σα(Bi).
//   - Each true A has such an instance with α(A) ≥ lo + Σα(Bi) in which every Bi
//     comes before A in a well-founded order.
//
// Folding is allowed only where the bounds show that α decreases, which rules
// out circular definitions and circular proofs alike.
//
// The kernel never searches: a step says which atom is matched with which. A step
// that it refuses returns an *[Error] and changes nothing. All unification has the
// occurs check. The package imports nothing of the project but terms.
//
// A kernel starts from a [Root], and concludes with a [Theorem] or a [Program] that
// carries it. No method hands out anything by which one of these can be changed. Go
// does allow *a = *b on any struct, and a caller who overwrites a kernel, a rule, a goal
// or a term in that way voids the guarantee. A trace cannot, so replay is the last word.
package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Kernel is a program under transformation and the lemmas proved of it so far.
// [Root.Start] makes one. It is not safe for concurrent use.
type Kernel struct {
	root        Root
	predicates  map[term.Functor]*predicate // all that were ever mentioned
	statements  map[string]Statement
	assumptions []*Rule
	laws        []*Rule
	lemmas      []*Rule
	basis       basis  // of the current program
	block       *block // the open one, or nil
	unifier     term.Unifier
	owed        int // work that spend has not yet been told of
	spend       func(steps int) error
}

// Start returns a kernel for r. weights has the source clauses whose weight is not 1;
// no choice of them lets it prove what is false. The kernel reports long work to spend,
// now and in its steps. An error of spend can only make it refuse.
func (r Root) Start(weights map[ClauseID]int64, spend func(steps int) error) (_ *Kernel, err error) {
	defer step("load", &err)
	src := r.source
	k := &Kernel{root: r, spend: spend, predicates: map[term.Functor]*predicate{}, statements: map[string]Statement{}}
	k.loadBuiltIn()
	weighed := 0
	for _, c := range src.Clauses {
		if err := spend(1 + len(c.Body)); err != nil {
			return nil, err
		}
		k.mention(c)
		p := functor(c.Head)
		if c.Head == False || p == equals || p == natural || Given(c.Head) {
			refuse("%s cannot be given clauses", indicator(p))
		}
		weight := int64(1)
		if w, ok := weights[ClauseID{p, k.predicates[p].numbered + 1}]; ok {
			weight, weighed = w, weighed+1
		}
		checkWeight(weight)
		k.introduce(c, weight)
	}
	if weighed < len(weights) {
		refuse("a weight is given for a clause that the program does not have")
	}
	checkStratified(src.Clauses)
	for _, s := range src.Statements {
		if _, taken := k.statements[s.Name]; taken {
			refuse("two statements are named %s", s.Name)
		}
		for _, o := range slices.Concat(s.Obligations, s.Refutable) {
			k.mention(o.Clause)
		}
		k.statements[s.Name] = s
	}
	for _, s := range src.Assumptions {
		trusted := &block{finished: true, basis: basis{s.Name}}
		for _, o := range s.Obligations {
			k.mention(o.Clause)
			k.assumptions = append(k.assumptions, k.newRule(o.Clause, trusted))
		}
	}
	return k, nil
}

// mention makes the predicates of a trusted clause known.
func (k *Kernel) mention(c Clause) {
	k.checkAtoms(c, func(term.Functor) bool { return true })
	for _, atom := range c.atoms() {
		if p := callee(atom); !k.Known(p) {
			k.predicates[p] = newPredicate()
		}
	}
}

// checkAtoms requires c to be made of atoms whose predicates are known or allowed, and their negations.
func (k *Kernel) checkAtoms(c Clause, allowed func(term.Functor) bool) {
	for _, literal := range c.atoms() {
		atom, _ := AtomOf(literal)
		checkSize(atom)
		switch p, ok := term.FunctorOf(atom); {
		case !ok:
			refuse("a variable, number or string stands where an atom must")
		case p == negation:
			refuse("a negation cannot be negated")
		case k.Known(p):
		case k.root.source.Refused[p] != nil:
			refuse("%s cannot be used in a proof: %v", indicator(p), k.root.source.Refused[p])
		case !allowed(p):
			refuse("the predicate %s is unknown", indicator(p))
		}
	}
}

// Known reports whether the source or a definition has mentioned p.
func (k *Kernel) Known(p term.Functor) bool { return k.predicates[p] != nil }

// Assumptions returns the obligations of the source's assumptions, as lemmas.
func (k *Kernel) Assumptions() []*Rule { return slices.Clone(k.assumptions) }

// LemmasAfter returns the claims of the finished blocks, oldest first, without the first n.
func (k *Kernel) LemmasAfter(n int) []*Rule { return slices.Clone(k.lemmas[n:]) }
