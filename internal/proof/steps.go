package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// Each function here reads the rest of a line, and applies the step only if the
// whole line is well formed.

// defineStep takes `define [WEIGHT] CLAUSE` and the `and` lines after it.
func (r *replay) defineStep(l *line) {
	var clauses []transform.Clause
	var weights []int64
	var err error
	for part := *l; ; {
		weight := int64(1)
		part.verb = "define"
		if part.take('[') {
			weight = part.weight()
			if !part.take(']') {
				part.expected("`]`")
			}
		}
		clauses, weights = append(clauses, part.clause()), append(weights, weight)
		err = cmp.Or(err, part.err)
		if !r.in.nextIf(&part, "and") {
			break
		}
		r.show.step(&part)
	}
	r.in.aliases.define(clauses)
	if err = cmp.Or(err, r.checkDefined(clauses...)); err == nil {
		err = r.define(clauses, weights)
	}
	var heads []term.Functor
	seen := map[term.Functor]bool{}
	for _, c := range clauses {
		if p, ok := term.FunctorOf(c.Head); ok && !seen[p] {
			heads, seen[p] = append(heads, p), true
		}
	}
	if err != nil {
		why := r.reject(l.pos(), err)
		for _, p := range heads {
			if !r.kernel.Known(p) {
				r.undefined[p] = why
			}
		}
		return
	}
	for _, p := range heads {
		r.show.clauses(r.kernel.Clauses(p)...)
	}
}

// optionalAtoms reads `on ATOM...` if it comes next.
func optionalAtoms(l *line) []word {
	if !l.keyword("on") {
		return nil
	}
	return l.words("an atom's number or predicate", "giving")
}

func (r *replay) stepOnProgram(l *line) error {
	switch l.verb {
	case "unfold":
		return r.unfoldClauseStep(l)
	case "fold":
		return r.foldClausesStep(l)
	case "restate":
		return r.restateStep(l)
	}
	return r.dropStep(l)
}

// unfoldClauseStep takes `unfold CLAUSE at ATOM`.
func (r *replay) unfoldClauseStep(l *line) error {
	name := l.word("a clause")
	l.require("at")
	atom := l.word("an atom's number or predicate")
	c, err := r.rule("unfold", name)
	if err := cmp.Or(l.end(), err); err != nil {
		return err
	}
	at, err := findInBody("unfold", []word{atom}, c.Body())
	if err != nil {
		return err
	}
	results, err := r.UnfoldClause(c, at[0])
	if err == nil {
		r.show.clauses(results...)
	}
	return err
}

// foldClausesStep takes `fold CLAUSE... using CLAUSE... [on ATOM... | giving CLAUSE]`.
func (r *replay) foldClausesStep(l *line) error {
	folded, err1 := r.rules("fold", l.words("a clause", "using"))
	l.require("using")
	using, err2 := r.rules("fold", l.words("a clause", "on", "giving"))
	var giving transform.Clause
	atoms := optionalAtoms(l)
	if atoms == nil && l.keyword("giving") {
		giving = l.clause()
	}
	if err := cmp.Or(l.end(), err1, err2); err != nil {
		return err
	}
	if len(folded) != len(using) {
		return refuse("fold", "%d clauses cannot be paired with %d", len(folded), len(using))
	}
	on, err := findInBody("fold", atoms, folded[0].Body())
	if err != nil {
		return err
	}
	var result *transform.Rule
	if giving.Head != nil {
		result, err = r.FoldClauses(giving, folded, using)
	} else {
		result, err = r.foldClausesAnywhere(folded, using, on)
	}
	if err == nil {
		r.show.clauses(result)
	}
	return err
}

// dropStep takes `drop CLAUSE by RULE [on ATOM...]`.
func (r *replay) dropStep(l *line) error {
	c, err1 := r.rule("drop", l.word("a clause"))
	l.require("by")
	reason, err2 := r.rule("drop", l.word("a clause or a lemma"))
	atoms := optionalAtoms(l)
	if err := cmp.Or(l.end(), err1, err2); err != nil {
		return err
	}
	on, err := findInBody("drop", atoms, c.Body())
	switch {
	case err != nil:
	case on == nil:
		err = r.dropAnywhere(c, reason)
	default:
		err = r.Drop(c, reason, on)
	}
	if kept := r.clauses[reason.ID()]; err == nil && kept != nil {
		r.show.clauses(kept)
	}
	return err
}

// restateStep takes `restate CLAUSE by LEMMA [on ATOM...] giving CLAUSE`.
func (r *replay) restateStep(l *line) error {
	c, err1 := r.rule("restate", l.word("a clause"))
	l.require("by")
	lemma, err2 := r.rule("restate", l.word("a lemma"))
	atoms := optionalAtoms(l)
	l.require("giving")
	giving := l.clause()
	if err := cmp.Or(l.end(), err1, err2); err != nil {
		return err
	}
	result, err := r.restateAnywhere(c, lemma, giving, atoms)
	if err == nil {
		r.show.clauses(result)
	}
	return err
}

// claimStep takes `claim NAME [counting ATOM...]: CLAUSE`.
func (r *replay) claimStep(l *line) error {
	if r.block == nil {
		r.block = &openBlock{pos: l.pos()}
	}
	name := l.name("a name for the claim")
	if r.block.spoiled != nil {
		r.lemmas[name] = lemma{spoiled: r.block.spoiled}
		return nil
	}
	r.block.names = append(r.block.names, name)
	if earlier := r.lemmas[name].rule; r.open != nil && r.blockOf[earlier] == r.open {
		return refuse("claim", "the block already has a claim named %s", formatName(name))
	}
	var atoms []word
	if l.keyword("counting") {
		atoms = l.words("an atom's number or predicate")
	}
	l.colon()
	c := l.clause()
	counted, err := findInBody("claim", atoms, c.Body)
	if err := cmp.Or(l.end(), r.checkDefined(c), err); err != nil {
		return err
	}
	claim, g, err := r.Claim(c, counted...)
	if err != nil {
		return err
	}
	r.lemmas[name] = lemma{rule: claim}
	r.block.goals.PushBack(openGoal{g, l.number})
	r.show.goal(formatName(name), g)
	return nil
}

// endBlock takes `qed` and `abandon`.
func (r *replay) endBlock(l *line) {
	err := l.end()
	switch b := r.block; {
	case err != nil:
	case b == nil:
		err = refuse(l.verb, "no block is open")
	case b.spoiled != nil:
	case l.verb == "abandon":
		r.Abandon()
	default:
		if err = r.Finish(); err != nil && b.goals.Len() > 0 {
			g := b.goals.Front().Value.(openGoal)
			origin := "the claim"
			if id := g.Case().ID(); id.Number > 0 {
				origin = "the case " + formatID(id)
			}
			err = refuse("qed", "%s of line %d is still open: %s", origin, g.line, briefClause(g.clause()))
		}
	}
	if err != nil {
		r.spoilBlock(r.reject(l.pos(), err))
	}
	r.forgetBlock()
}

// checkStep takes `empty NAME: P`, `implies NAME: P Q` and `equivalent NAME NAME: P Q`.
func (r *replay) checkStep(l *line) {
	names := []string{l.name("a name for the lemma")}
	if l.verb == "equivalent" {
		names = append(names, l.name("a name for the converse"))
	}
	l.colon()
	p, err1 := r.wholePredicate(l)
	q, err2 := p, error(nil)
	if l.verb != "empty" {
		q, err2 = r.wholePredicate(l)
	}
	malformed := cmp.Or(l.end(), err1, err2)
	for _, name := range names {
		var proved *transform.Rule
		err := malformed
		switch {
		case err != nil:
		case l.verb == "empty":
			proved, err = r.Empty(p)
		default:
			proved, err = r.implies(l.verb, p, q)
		}
		if err != nil {
			r.lemmas[name] = lemma{spoiled: r.reject(l.pos(), err)}
		} else {
			r.lemmas[name] = lemma{rule: proved}
			r.show.lemma(formatName(name), proved)
		}
		p, q = q, p
	}
}

func (r *replay) wholePredicate(l *line) (term.Functor, error) {
	w := l.word("a predicate")
	if w.number > 0 || w.part > 0 {
		return term.Functor{}, refuse(l.verb, "%s is not a predicate, which is written name/arity", w.text)
	}
	return r.predicate(l.verb, w)
}

// conclusionStep takes `proved CLAIM [by LEMMA...]` and the same with `refuted`.
// Of several conclusions on one claim, the first that is accepted stands, unless
// another contradicts it, which takes a false assumption.
func (r *replay) conclusionStep(l *line) {
	claim := l.name("the name of a claim of the file")
	var lemmas []*transform.Rule
	var err error
	if l.keyword("by") {
		lemmas, err = r.rules(l.verb, l.words("a lemma"))
	}
	var result Result
	err = cmp.Or(l.end(), err)
	switch {
	case err != nil:
	case l.verb == "proved":
		result, err = r.Proved(claim, lemmas...)
	default:
		result, err = r.Refuted(claim, lemmas...)
	}
	if err != nil {
		result = Result{Claim: claim, Verdict: trace.Rejected, Reason: r.reject(l.pos(), err)}
	}
	switch earlier, ok := r.results[claim]; {
	case !ok:
		r.results[claim] = result
	case err != nil || r.contradicted[claim] || earlier.Verdict == result.Verdict:
	case earlier.Verdict == trace.Rejected:
		r.results[claim] = result
	default:
		basis := slices.Compact(slices.Sorted(slices.Values(slices.Concat(earlier.Basis, result.Basis))))
		why := &trace.Rejection{Pos: l.pos(), Rule: l.verb, Condition: formatName(claim) + " is both proved and refuted, so one of these assumptions is false: " + strings.Join(basis, ", ")}
		r.results[claim] = Result{Claim: claim, Verdict: trace.Rejected, Reason: r.reject(l.pos(), why)}
		r.contradicted[claim] = true
	}
}
