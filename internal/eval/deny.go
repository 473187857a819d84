package eval

import (
	"cmp"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// denialSteps bounds each search by which a denial is guided, and orderSteps the one that only picks its order.
const denialSteps, orderSteps = 1_000_000, 100_000

// A lemmaWanted says that unfolding would not end, and how to prove a lemma that helps.
// That takes a block of its own.
type lemmaWanted struct{ prove func() error }

func (*lemmaWanted) Error() string { return ErrUnbounded.Error() }
func (*lemmaWanted) Unwrap() error { return ErrUnbounded }

// A denial closes a goal that has a false ground literal, by unfolding until every
// case has a contradiction.
type denial struct {
	*Certifier
	literal term.Term // nil for [Certifier.Exhaust]
	// order is Leftmost if the search of the literal ends in Prolog's order.
	order Order
	guide *Solver // holds the arithmetic of the case in hand
	table *table  // nil unless the denial is by induction
}

// A table is a block with a claim false :- A for each subgoal A that may recur. A counts in it.
type table struct {
	claims map[string]*transform.Rule
	open   []*proof.Goal
}

// A branch is a goal, with those of its facts that may yet contradict one another.
type branch struct {
	*proof.Goal
	pending []*subgoal
	givens  []int
}

// A subgoal is a fact that is an ordinary atom.
type subgoal struct {
	fact   int
	parent *subgoal
}

// with adds the facts from first on, which came from unfolding parent.
func (b branch) with(first int, parent *subgoal) branch {
	var body []*subgoal
	b.givens = slices.Clip(b.givens)
	for fact := first; fact < b.Len(); fact++ {
		if transform.Given(b.Fact(fact)) {
			b.givens = append(b.givens, fact)
		} else {
			body = append(body, &subgoal{fact, parent})
		}
	}
	b.pending = append(body, b.pending...)
	return b
}

// comparesUntested reports whether a comparison has a variable that no fact makes a number, as when
// it is yet to be read from an array. The kernel cannot use that comparison.
func (b branch) comparesUntested() bool {
	return slices.ContainsFunc(b.givens, func(fact int) bool {
		return arithmetic(b.Fact(fact)) && slices.ContainsFunc(terms.Variables(b.Fact(fact)), func(v term.Term) bool {
			return b.Find(term.New(transform.Integer, v)) < 0 && b.Find(term.New(transform.Rational, v)) < 0
		})
	})
}

// deny closes g, whose last fact is ground and false.
func (c *Certifier) deny(g *proof.Goal, fact int) error {
	literal := g.Fact(fact)
	if lemma := c.denied[terms.Key(literal)]; lemma != nil {
		return closeBy(g, lemma, fact)
	}
	if lemma := Disproof(c.recorder, literal); lemma != nil {
		return closeBy(g, lemma, fact)
	}
	d := &denial{Certifier: c, literal: literal, order: Leftmost, guide: c.solver()}
	if pred := c.program.Of(literal); pred.Given == program.Ordinary && pred.Functor != terms.Equals {
		d.guide.Reset(0, orderSteps)
		var truth Truth
		truth, d.order = d.guide.truthOf(program.Atom{Pred: pred, Term: literal})
		if truth == True {
			return ErrUnbounded
		}
	}
	return d.exhaust(branch{Goal: g}.with(fact, nil))
}

// Disproof returns a claim that has been proved outright, and says that an atom has no true instance, or nil.
func Disproof(r *proof.Recorder, atom term.Term) *transform.Rule {
	for _, lemma := range r.TheoremsAfter(0) {
		body := lemma.Body()
		if lemma.Head() == transform.False && len(body) == 1 && len(lemma.Basis()) == 0 && make(term.Subst, term.Span(body[0])).Match(body[0], atom) {
			return lemma
		}
	}
	return nil
}

func (c *Certifier) denyByInduction(atom term.Term) error {
	var lemma *transform.Rule
	err := c.block(func() (err error) {
		d := &denial{Certifier: c, literal: atom, order: Constrained, guide: c.solver(), table: &table{claims: map[string]*transform.Rule{}}}
		lemma, err = d.claim(atom)
		for i := 0; err == nil && i < len(d.table.open); i++ {
			b := branch{Goal: d.table.open[i]}.with(0, nil)
			err = d.unfold(b, 0)
		}
		return err
	})
	if err == nil {
		c.denied[terms.Key(atom)] = lemma
	}
	return err
}

// claim returns the hypothesis that an atom has no true instance.
func (d *denial) claim(atom term.Term) (*transform.Rule, error) {
	body, _ := term.Renumber(atom)
	key := terms.Key(body...)
	if d.table.claims[key] == nil {
		rule, g, err := d.recorder.Claim(transform.Clause{Head: transform.False, Body: body}, 0)
		if err != nil {
			return nil, err
		}
		d.table.claims[key], d.table.open = rule, append(d.table.open, g)
	}
	return d.table.claims[key], nil
}

func closeBy(g *proof.Goal, denial *transform.Rule, on ...int) error {
	if _, err := g.Fold(denial, on, nil); err != nil {
		return err
	}
	return g.Close()
}

// exhaust closes a branch, in the cheapest way that it can see.
func (d *denial) exhaust(b branch) error {
	if err := d.meter.Spend(ruleTime + b.Len()*8 + len(b.givens)*stepTime); err != nil {
		return err
	}
	var open []int
	for _, fact := range b.givens {
		truth, decided := transform.Evaluate(b.Fact(fact))
		if decided && !truth {
			return b.Close(fact)
		}
		if !decided {
			open = append(open, fact)
		}
	}
	b.givens = open
	d.guide.Reset(b.Span(), denialSteps)
	for i, sub := range b.pending {
		if ch := d.guide.consider(d.call(b, sub)); ch.alternatives == 0 || ch.Pred.Functor == terms.Equals {
			return d.unfold(b, i)
		}
	}
	for _, fact := range b.givens {
		if closed, err := d.clash(b, fact); closed || err != nil {
			return err
		}
	}
	possible, factor := d.calculate(b)
	switch {
	case factor != nil:
		return d.pinAndExhaust(b, factor)
	case !possible && len(b.pending) > 0 && b.comparesUntested():
		return d.unfold(b, 0)
	case !possible:
		return d.closeByArithmetic(b.Goal, b.givens)
	}
	for i := 0; i < len(b.givens); i++ {
		fact := b.givens[i]
		switch literal := b.Fact(fact); d.test(literal) {
		case False:
			return d.contradict(b, fact)
		case True:
			b.givens, i = slices.Delete(b.givens, i, i+1), i-1
		}
	}
	if len(b.pending) == 0 {
		return d.enumerate(b)
	}
	return d.pursue(b)
}

func (d *denial) call(b branch, sub *subgoal) *call {
	atom := b.Fact(sub.fact)
	return &call{Atom: program.Atom{Pred: d.program.Of(atom), Term: atom}}
}

// clash closes b if a fact is the negation of a type that its variable has, or of T = T.
func (d *denial) clash(b branch, fact int) (closed bool, err error) {
	atom, negated := transform.AtomOf(b.Fact(fact))
	if !negated {
		return false, nil
	}
	other := b.Find(atom)
	if sides, ok := term.As(atom, "=", 2); other < 0 && ok && term.Equal(sides.Arg(0), sides.Arg(1)) {
		other, err = b.Fold(d.recorder.Kernel().Clause(terms.Equals, 0), nil, atom)
	} else if test, ok := term.As(atom, transform.Rational, 1); other < 0 && ok && b.Find(term.New(transform.Integer, test.Arg(0))) >= 0 {
		other, err = d.rational(b.Goal, test.Arg(0))
	}
	if other < 0 || err != nil {
		return false, err
	}
	return true, b.Close(other, fact)
}

// test decides a literal that is not arithmetic, if the guide's bindings allow that.
func (d *denial) test(literal term.Term) Truth {
	if arithmetic(literal) {
		return Undecided
	}
	literal = d.guide.Apply(literal)
	atom, _ := transform.AtomOf(literal)
	if sides, ok := term.As(atom, "=", 2); ok && term.Equal(sides.Arg(0), sides.Arg(1)) {
		return False
	}
	if !term.Ground(literal) {
		return Undecided
	}
	d.guide.cut = false
	if d.guide.examine(given{Atom: program.Atom{Pred: d.program.Of(literal), Term: literal}}) {
		return True
	}
	if d.guide.complete() {
		return False
	}
	return Undecided
}

// contradict closes b by a fact that is false under the guide's bindings.
func (d *denial) contradict(b branch, fact int) error {
	if v := d.solved(b.Fact(fact)); v != nil {
		return d.pinAndExhaust(b, v)
	}
	other, err := d.Establish(b.Goal, transform.Negate(b.Fact(fact)))
	if err != nil {
		return err
	}
	return b.Close(other, fact)
}

// solved returns a variable of t that the guide has bound, or nil.
func (d *denial) solved(t term.Term) term.Term {
	for v := range term.Vars(t) {
		if d.guide.Walk(v) != term.Term(v) {
			return v
		}
	}
	return nil
}

// pursue takes up the next subgoal of a branch.
func (d *denial) pursue(b branch) error {
	at := 0
	if d.order == Constrained {
		calls := make([]call, len(b.pending))
		for i, sub := range b.pending {
			calls[i] = *d.call(b, sub)
			calls[i].depth = int32(i)
		}
		if ch := d.guide.mostConstrained(link(calls, nil)); ch.call != nil {
			at = int(ch.depth)
		}
	}
	sub := b.pending[at]
	a := d.call(b, sub).Atom
	if d.guide.undercounts(a) && !a.Pred.Exhausts(a.Term) {
		return d.denyCount(b, sub.fact)
	}
	if a.Pred.Loops() { // only its numbers can tell that it ends
		if v := d.solved(a.Term); v != nil {
			return d.pinAndExhaust(b, v)
		}
		if !d.guide.consistent() {
			return d.closeByArithmetic(b.Goal, b.givens)
		}
	}
	tabled, truth := d.table != nil && a.Pred.Loops(), Undecided
	// Arithmetic that has a solution, and shares nothing with the subgoal, cannot help.
	aside := a.Pred.Loops() && term.Ground(a.Term) && d.guide.lastTest() == 0 &&
		!slices.ContainsFunc(b.givens, func(fact int) bool { return !arithmetic(b.Fact(fact)) })
	switch {
	case len(b.pending) == 1 && (len(b.givens) == 0 || aside): // or else the atom that is being denied would be true
		truth = False
	case tabled || term.Ground(a.Term):
		renamed, _ := term.Renumber(a.Term)
		truth, _ = d.guide.truthOf(program.Atom{Pred: a.Pred, Term: renamed[0]})
	}
	switch {
	case truth == False && tabled:
		hypothesis, err := d.claim(a.Term)
		if err != nil {
			return err
		}
		return closeBy(b.Goal, hypothesis, sub.fact)
	case truth == False:
		b.pending, b.givens, at = []*subgoal{sub}, nil, 0
	case truth == True && term.Ground(a.Term):
		b.pending = slices.Concat(b.pending[:at], b.pending[at+1:])
		return d.exhaust(b)
	}
	for above := sub.parent; above != nil && a.Pred.Loops(); above = above.parent {
		if !term.Equal(b.Fact(above.fact), a.Term) {
			continue
		}
		if d.table != nil || d.literal == nil {
			return ErrUnbounded
		}
		return &lemmaWanted{func() error { return d.denyByInduction(d.literal) }}
	}
	return d.unfold(b, at)
}

// maxFacts bounds the facts of a case, since most unfoldings copy them.
const maxFacts = 50_000

func (d *denial) unfold(b branch, at int) error {
	first, sub := b.Len(), b.pending[at]
	if first > maxFacts {
		return cmp.Or(d.meter.Err(), ErrUnbounded)
	}
	cases, err := b.Unfold(sub.fact, d.table != nil)
	rest := slices.Concat(b.pending[:at], b.pending[at+1:])
	for i := 0; err == nil && i < len(cases); i++ {
		err = d.exhaust(branch{cases[i], rest, b.givens}.with(first, sub))
	}
	return err
}
