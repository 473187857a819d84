package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// goalSteps has the steps on a goal. Each reads the rest of its line, and returns
// the goals that it leaves in the place of g.
var goalSteps = map[string]func(*replay, *line, *Goal) ([]*Goal, error){
	"unfold":    (*replay).unfoldGoalStep,
	"unfold*":   (*replay).unfoldGoalStep,
	"fold":      (*replay).foldGoalStep,
	"close":     (*replay).closeStep,
	"split":     (*replay).splitStep,
	"sum":       (*replay).sumStep,
	"let":       (*replay).letStep,
	"evaluate":  (*replay).evaluateStep,
	"propagate": (*replay).propagateStep,
	"learn":     (*replay).learnStep,
}

func (r *replay) stepOnGoal(l *line, label word) error {
	e, err := r.goal(strings.TrimSuffix(l.verb, "*"), label)
	if err != nil {
		return cmp.Or(l.err, err)
	}
	g, goals := e.Value.(openGoal), &r.block.goals
	left, err := goalSteps[l.verb](r, l, g.Goal)
	if err != nil {
		return err
	}
	if len(left) > 0 && left[len(left)-1] == g.Goal {
		goals.MoveToFront(e)
		left = left[:len(left)-1]
	} else {
		goals.Remove(e)
	}
	for _, next := range slices.Backward(left) {
		goals.PushFront(openGoal{next, l.number})
	}
	return nil
}

// unfoldGoalStep takes `unfold ATOM` and `unfold* ATOM`.
func (r *replay) unfoldGoalStep(l *line, g *Goal) ([]*Goal, error) {
	atom := l.word("an atom's number or predicate")
	if l.sees("at") {
		return nil, refuse("unfold", "the program cannot change while a block is open")
	}
	at, err := findAtoms("unfold", []word{atom}, g.Len(), g.Fact)
	if err := cmp.Or(l.end(), err); err != nil {
		return nil, err
	}
	cases, err := g.Unfold(at[0], l.verb == "unfold*")
	if err == nil {
		r.show.cases(cases)
	}
	return cases, err
}

// foldGoalStep takes `fold RULE [on ATOM...] [giving ATOM]`.
func (r *replay) foldGoalStep(l *line, g *Goal) ([]*Goal, error) {
	d, err1 := r.rule("fold", l.word("a clause, a lemma or a claim"))
	on, err2 := findAtoms("fold", optionalAtoms(l), g.Len(), g.Fact)
	var giving syntax.Clause
	if l.keyword("giving") {
		giving = l.term()
	}
	if err := cmp.Or(l.end(), err1, err2); err != nil {
		return nil, err
	}
	head, err := g.fromNames("fold", l.aliases.atom(giving.Term), giving.Names)
	switch {
	case err != nil:
	case on == nil && len(d.Body()) > 0:
		err = g.foldAnywhere(d, head)
	default:
		_, err = g.Fold(d, on, head)
	}
	return r.goOn(g, g.Len()-1, err)
}

// goOn ends a step that adds facts to g, from a position on.
func (r *replay) goOn(g *Goal, from int, err error) ([]*Goal, error) {
	if err == nil {
		r.show.newFacts(g, from)
	}
	return []*Goal{g}, err
}

// closeStep takes `close [ATOM [ATOM]]`.
func (r *replay) closeStep(l *line, g *Goal) ([]*Goal, error) {
	var atoms []word
	for len(atoms) < 2 && l.seesWord() {
		atoms = append(atoms, l.word("an atom's number or predicate"))
	}
	facts, err := findAtoms("close", atoms, g.Len(), g.Fact)
	if err := cmp.Or(l.end(), err); err != nil {
		return nil, err
	}
	if facts != nil {
		return nil, g.Close(facts...)
	}
	return nil, g.CloseAnyhow()
}

// lastTerm reads the rest of the line as a term over the variables of g.
func (r *replay) lastTerm(l *line, g *Goal) (term.Term, error) {
	read := l.term()
	if err := l.end(); err != nil {
		return nil, err
	}
	return g.fromNames(l.verb, read.Term, read.Names)
}

// splitStep takes `split LITERAL`.
func (r *replay) splitStep(l *line, g *Goal) ([]*Goal, error) {
	literal, err := r.lastTerm(l, g)
	if err := cmp.Or(err, r.checkDefined(transform.Clause{Head: literal})); err != nil {
		return nil, err
	}
	side, err := g.Split(literal)
	if err == nil {
		r.show.split(side, g)
	}
	return []*Goal{side, g}, err
}

// sumStep takes `sum SUMMAND, ...`.
func (r *replay) sumStep(l *line, g *Goal) ([]*Goal, error) {
	all, err := r.lastTerm(l, g)
	if err != nil {
		return nil, err
	}
	var certificate []transform.Summand
	for _, t := range term.Flatten(",", all) {
		s, ok := readSummand(t)
		if !ok {
			return nil, refuse("sum", "%s does not end in a list of facts' numbers, as 2*[3] does", brief(formatTerm(g.toNames(t))))
		}
		certificate = append(certificate, s)
	}
	return nil, g.Sum(certificate...)
}

// letStep takes `let EXPRESSION` and `let floor(A/B)`.
func (r *replay) letStep(l *line, g *Goal) ([]*Goal, error) {
	e, err := r.lastTerm(l, g)
	if err != nil {
		return nil, err
	}
	from := g.Len()
	if floor, ok := term.As(e, "floor", 1); !ok {
		_, err = g.Let(e)
	} else if quotient, ok := term.As(floor.Arg(0), "/", 2); ok {
		_, err = g.Floor(quotient.Arg(0), quotient.Arg(1))
	} else {
		err = refuse("let", "a floor is written floor(A/B)")
	}
	return r.goOn(g, from, err)
}

// evaluateStep takes `evaluate LITERAL`.
func (r *replay) evaluateStep(l *line, g *Goal) ([]*Goal, error) {
	literal, err := r.lastTerm(l, g)
	if err == nil {
		_, err = g.Evaluate(literal)
	}
	return r.goOn(g, g.Len()-1, err)
}

// propagateStep takes `propagate RULE giving LITERAL`.
func (r *replay) propagateStep(l *line, g *Goal) ([]*Goal, error) {
	d, err1 := r.rule("propagate", l.word("a clause, a lemma or a claim"))
	l.require("giving")
	literal, err2 := r.lastTerm(l, g)
	if err := cmp.Or(err2, err1, r.checkDefined(transform.Clause{Head: literal})); err != nil {
		return nil, err
	}
	side, err := g.Split(transform.Negate(literal))
	if err == nil {
		err = side.contradict(d)
	}
	return r.goOn(g, g.Len()-1, err)
}

// learnStep takes `learn NAME: LITERAL, ...`.
func (r *replay) learnStep(l *line, g *Goal) ([]*Goal, error) {
	name := l.name("a name for the lemma")
	l.colon()
	all, err := r.lastTerm(l, g)
	if err != nil {
		return nil, err
	}
	side, c, err := g.learn("learned "+name, term.Flatten(",", all))
	if err == nil {
		r.lemmas[name], r.block.learned = lemma{rule: c}, append(r.block.learned, name)
		r.show.split(side, g)
	}
	return []*Goal{side, g}, err
}
