package draft

import (
	"errors"
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// The cost of copying or looking at one fact, and of writing one symbol.
const factSteps, symbolSteps = 100, 40

// maxFacts bounds a goal, and with that the depth of a script.
const maxFacts = 3000

var errTooManyFacts = errors.New("a goal has too many facts")

// A Goal is the draft of a [transform.Goal]. A step that leaves one goal changes it in place,
// but for [Goal.Unfold].
type Goal struct {
	Book  *Book
	Head  term.Term
	Facts []term.Term

	marks  []mark
	span   int
	block  *Block
	script *script
	carry  term.Subst // the unifier that made it from its parent
}

// A mark says what has become of a fact.
type mark uint8

const (
	counted mark = 1 << iota
	retired      // other facts say all that is wanted of it
	flat
)

// A script is the proof of one goal: some steps, of which the last closes or unfolds it.
type script struct {
	steps []step
	cases []*script
}

type step struct {
	verb  verb
	facts []int
	rule  *Rule
	term  term.Term
	side  *script // of a split
}

type verb int

const (
	unfoldStep verb = iota
	countedUnfoldStep
	foldStep
	splitStep
	evaluateStep
	letStep
	closeStep
	solveStep
)

func (g *Goal) record(s step) { g.script.steps = append(g.script.steps, s) }

func (g *Goal) add(facts ...term.Term) (last int) {
	if len(g.Facts) > maxFacts {
		g.Book.Check(errTooManyFacts)
	}
	for _, fact := range facts {
		g.Book.Spend(term.Size(fact) * symbolSteps)
		var m mark
		if !g.Book.Deep(fact) {
			m = flat
		}
		g.Facts, g.marks, g.span = append(g.Facts, fact), append(g.marks, m), max(g.span, term.Span(fact))
	}
	return len(g.Facts) - 1
}

func (g *Goal) branch() *Goal {
	g.Book.Spend(len(g.Facts) * factSteps)
	return &Goal{Book: g.Book, Head: g.Head, Facts: slices.Clone(g.Facts), marks: slices.Clone(g.marks), span: g.span, block: g.block, script: new(script)}
}

// Retire says that a fact need not be looked at again.
func (g *Goal) Retire(fact int) { g.marks[fact] |= retired }

// Live reports whether a fact has been neither unfolded nor retired.
func (g *Goal) Live(fact int) bool { return g.marks[fact]&retired == 0 }

// Counted reports whether a fact is a recursive call to which a hypothesis may be applied.
func (g *Goal) Counted(fact int) bool { return g.marks[fact]&counted != 0 }

// Flat reports whether a fact was flat when it was added: see [Book.Deep].
func (g *Goal) Flat(fact int) bool { return g.marks[fact]&flat != 0 }

// Arg returns an argument of a fact.
func (g *Goal) Arg(fact, i int) term.Term { return g.Facts[fact].(*term.Compound).Arg(i) }

// Find returns the position of a fact, or -1.
func (g *Goal) Find(literal term.Term) int {
	return slices.IndexFunc(g.Facts, func(fact term.Term) bool { return term.Equal(fact, literal) })
}

// Carry returns a term over the variables of the goal that was unfolded to make g, as g has it.
func (g *Goal) Carry(t term.Term) term.Term { return g.carry.Apply(t) }

// Unfold replaces g by a goal for each clause that fits a fact. The step is counted if the fact is.
func (g *Goal) Unfold(fact int) (cases []*Goal) {
	atom, verb := g.Facts[fact], unfoldStep
	if g.Counted(fact) {
		verb = countedUnfoldStep
	}
	g.record(step{verb: verb, facts: []int{fact}})
	var u term.Unifier
	p := g.Book.Program.Of(atom)
	for _, c := range p.Candidates(&u, atom) {
		if !u.Unify(atom, term.Shift(c.Head, g.span)) {
			continue
		}
		next := g.branch()
		next.marks[fact] = next.marks[fact]&^counted | retired
		next.bind(&u, atom)
		for i, literal := range c.Body {
			at := next.add(u.Apply(term.Shift(literal, g.span)))
			if verb == countedUnfoldStep && c.Calls[i].Pred.Component == p.Component {
				next.marks[at] |= counted
			}
		}
		cases, g.script.cases = append(cases, next), append(g.script.cases, next.script)
		u.Undo(0)
	}
	return cases
}

// bind applies a unifier that binds no variable of g but those of atom.
func (g *Goal) bind(u *term.Unifier, atom term.Term) {
	if u.Apply(atom) == atom {
		return
	}
	g.carry = make(term.Subst, term.Span(atom))
	for v := range term.Vars(atom) {
		g.carry[v] = u.Apply(v)
	}
	g.Head = g.Carry(g.Head)
	for i, fact := range g.Facts {
		g.Facts[i] = g.Carry(fact)
		if g.Facts[i] != fact {
			g.Book.Spend(term.Size(g.Facts[i]) * symbolSteps)
		}
	}
	g.span = max(term.Span(g.Head), terms.Span(g.Facts))
}

// Fold adds the head of a rule whose body is the facts on, and returns its position.
func (g *Goal) Fold(r *Rule, on ...int) int {
	s := make(term.Subst, r.span)
	for i, at := range on {
		s.Match(r.Body[i], g.Facts[at])
	}
	return g.FoldGiving(s.Apply(r.Head), r, on...)
}

// FoldGiving is [Goal.Fold] for a rule whose body does not determine its head.
func (g *Goal) FoldGiving(head term.Term, r *Rule, on ...int) int {
	g.record(step{verb: foldStep, rule: r, facts: slices.Clone(on), term: head})
	return g.add(head)
}

// Split returns a new goal that has a literal as its last fact. g goes on with the negation.
func (g *Goal) Split(literal term.Term) *Goal {
	side := g.branch()
	g.record(step{verb: splitStep, term: literal, side: side.script})
	side.add(literal)
	g.add(transform.Negate(literal))
	return side
}

// Last returns the position of the newest fact.
func (g *Goal) Last() int { return len(g.Facts) - 1 }

// Let names the value of an expression, whose variables must be numbers by facts.
func (g *Goal) Let(e term.Term) term.Term {
	z, integral := term.Var(g.span), isIntegral(e)
	for v := range term.Vars(e) {
		integral = integral && g.Find(term.New(transform.Integer, v)) >= 0
	}
	g.record(step{verb: letStep, term: e})
	g.add(term.New(transform.Rational, z), term.New(transform.SameValue, z, e))
	if integral {
		g.add(term.New(transform.Integer, z))
	}
	return z
}

func isIntegral(e term.Term) bool {
	_, fraction := e.(term.Fraction)
	return !fraction && !slices.ContainsFunc(term.Args(e), func(arg term.Term) bool { return !isIntegral(arg) })
}

// Close ends g, as [transform.Goal.Close] does.
func (g *Goal) Close(facts ...int) { g.record(step{verb: closeStep, facts: facts}) }

// Clash closes g if a fact, from some position on, is plainly false or denies another.
func (g *Goal) Clash(from int) bool {
	for i := from; i < len(g.Facts); i++ {
		fact := g.Facts[i]
		if fact == transform.False {
			g.Close()
			return true
		}
		if truth, decided := transform.Evaluate(fact); decided && !truth {
			g.Close(i)
			return true
		}
		if atom, negated := transform.AtomOf(fact); negated && g.Find(atom) >= 0 {
			g.Close(i, g.Find(atom))
			return true
		}
	}
	return false
}

// Known returns the positions of the live flat facts, each once, less those that are plainly true.
func (g *Goal) Known() (positions []int) {
	g.Book.Spend(len(g.Facts) * factSteps)
	seen := map[string]bool{}
	for i, fact := range g.Facts {
		if !g.Live(i) || !g.Flat(i) {
			continue
		}
		truth, decided := transform.Evaluate(fact)
		if key := terms.Key(fact); !seen[key] && !(truth && decided) {
			positions, seen[key] = append(positions, i), true
		}
	}
	return positions
}

// At returns the facts at some positions.
func (g *Goal) At(positions []int) []term.Term {
	facts := make([]term.Term, len(positions))
	for i, at := range positions {
		facts[i] = g.Facts[at]
	}
	return facts
}

// Entails reports whether the known facts imply a flat literal.
func (g *Goal) Entails(literal term.Term) bool { return g.Book.Valid(literal, g.At(g.Known())...) }

// Refute closes g if the known facts contradict one another.
func (g *Goal) Refute() bool {
	if !g.Entails(transform.False) {
		return false
	}
	g.solve()
	return true
}

func (g *Goal) solve() { g.record(step{verb: solveStep, facts: g.Known()}) }

// Establish returns the position of a literal, which it makes a fact if that is true or entailed.
func (g *Goal) Establish(literal term.Term) (fact int, ok bool) {
	if at := g.Find(literal); at >= 0 {
		return at, true
	}
	if truth, decided := transform.Evaluate(literal); decided {
		if !truth {
			return 0, false
		}
		g.record(step{verb: evaluateStep, term: literal})
		return g.add(literal), true
	}
	if g.Book.Deep(literal) || !g.Entails(literal) {
		return 0, false
	}
	g.Split(transform.Negate(literal)).solve()
	return g.Last(), true
}

// Use folds a lemma, and returns a goal for each case of its conclusion. A premise that
// has the position -1, or none, must follow from the facts. If one does not, or the lemma is
// nil because it could not be proved, g is left as it is.
func (g *Goal) Use(r *Rule, on ...int) []*Goal { return g.UseFor(r, nil, on...) }

// UseFor is [Goal.Use] with values for the lemma's free terms.
func (g *Goal) UseFor(r *Rule, values []term.Term, on ...int) []*Goal {
	if r == nil {
		return []*Goal{g}
	}
	s := make(term.Subst, max(r.span, terms.Span(r.Free)))
	s.Match(term.List(r.Free[:len(values)]...), term.List(values...))
	on = append(slices.Clone(on), slices.Repeat([]int{-1}, len(r.Body)-len(on))...)
	for i, at := range on {
		if at >= 0 && !s.Match(r.Body[i], g.Facts[at]) {
			return []*Goal{g}
		}
	}
	for i := range on {
		ok := on[i] >= 0
		if !ok {
			on[i], ok = g.Establish(s.Apply(r.Body[i]))
		}
		if !ok {
			return []*Goal{g}
		}
	}
	at := g.FoldGiving(s.Apply(r.Head), r, on...)
	switch {
	case r.Head == transform.False:
		g.Close()
		return nil
	case r.opens:
		return g.Unfold(at)
	}
	return []*Goal{g}
}

// Clause returns a clause of the program as a rule.
func (b *Book) Clause(p term.Functor, number int) *Rule {
	return b.rule(b.Program.Predicate(p).Clauses[number])
}

func (b *Book) rule(c *program.Clause) *Rule {
	if b.clauses[c] == nil {
		b.clauses[c] = &Rule{Clause: c.Clause, span: c.Span, number: c.Number}
	}
	return b.clauses[c]
}
