package measures

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/search/internal/sorts"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// A survey is what all the abstractions of some queries share.
type survey struct {
	program   *program.Program
	signature sorts.Signature
	guards    program.Set
	integers  map[*sorts.Sort]bool
	// measured has the predicates that lead to unbounded terms, but for those that are lost: a
	// clause of theirs has such a term in its head that no call vouches for, so it may have no image.
	measured []*program.Predicate
	lost     program.Set
}

func newSurvey(p *program.Program, queries []transform.Clause) *survey {
	preds := p.Beneath(queries...)
	signature := sorts.Of(preds, queries)
	s := &survey{program: p, signature: signature, guards: signature.Guards(preds), integers: map[*sorts.Sort]bool{}, lost: program.Set{}}
	leads := map[*program.Predicate]bool{}
	for again := true; again; {
		again = false
		for _, pred := range slices.Backward(preds) {
			if !leads[pred] && (s.hasData(pred.Functor) || slices.ContainsFunc(pred.Callees, func(q *program.Predicate) bool { return leads[q] })) {
				leads[pred], again = true, true
			}
			if leads[pred] && !s.lost[pred.Functor] && slices.ContainsFunc(pred.Clauses, s.loses) {
				s.lost[pred.Functor], again = true, true
			}
		}
	}
	for _, pred := range preds {
		if leads[pred] && !s.lost[pred.Functor] {
			s.measured = append(s.measured, pred)
		}
		for _, c := range pred.Clauses {
			s.signature.EachVariable(terms.Atoms(c.Clause), func(v term.Var, sort *sorts.Sort) {
				s.integers[sort] = s.integers[sort] || isInteger(v, c.Body)
			})
		}
	}
	return s
}

func isInteger(v term.Term, body []term.Term) bool {
	return slices.ContainsFunc(body, func(literal term.Term) bool { return term.Equal(literal, integer(v)) })
}

func (s *survey) hasData(p term.Functor) bool {
	return slices.ContainsFunc(s.signature.Of(p), (*sorts.Sort).Unbounded)
}

// data returns the variables of unbounded sorts in the atoms among some literals.
func (s *survey) data(literals ...term.Term) (found []term.Term) {
	s.signature.EachVariable(literals, func(v term.Var, sort *sorts.Sort) {
		if sort.Unbounded() {
			found = append(found, v)
		}
	})
	return found
}

func (s *survey) loses(c *program.Clause) bool {
	vouched := s.data(slices.DeleteFunc(slices.Clone(c.Body), func(literal term.Term) bool { return s.lost[terms.Functor(literal)] })...)
	return slices.ContainsFunc(s.data(c.Head), func(v term.Term) bool { return !slices.Contains(vouched, v) })
}

// hasElements reports whether a recursive sort holds integers, or terms whose sizes can stand for them.
func (s *survey) hasElements(whole *sorts.Sort) bool {
	return slices.ContainsFunc(whole.Parts(), func(part *sorts.Sort) bool {
		return s.integers[part] || part.Reaches(part) && !part.Reaches(whole)
	})
}

// dataSorts returns those of the arguments of the measured predicates, and of their parts, that are recursive.
func (s *survey) dataSorts() (all []*sorts.Sort) {
	for _, pred := range s.measured {
		for _, whole := range s.signature.Of(pred.Functor) {
			for _, part := range whole.Parts() {
				if part.Reaches(part) && !slices.Contains(all, part) {
					all = append(all, part)
				}
			}
		}
	}
	return all
}

// keys returns the integers of a query that may be elements of its terms.
func (s *survey) keys(query transform.Clause) (keys []term.Term) {
	data := s.dataSorts()
	s.signature.EachVariable(query.Body, func(v term.Var, sort *sorts.Sort) {
		isElement := slices.ContainsFunc(data, func(whole *sorts.Sort) bool { return whole.Reaches(sort) })
		if isElement && isInteger(v, query.Body) && !slices.Contains(keys, term.Term(v)) {
			keys = append(keys, v)
		}
	})
	return keys
}
