package solver

// A finding is what becomes of an assignment.
type finding uint8

const (
	broken   finding = iota // the search has more to do
	sound                   // it is a model
	doubtful                // it may be none, but nothing more can be done
)

// A survey sorts the relevant literals that the theories do not vouch for.
type survey struct {
	unexpanded []Lit
	products   []Lit
	negations  []Lit // of equations and guards
	loose      []Lit // orderings, and comparisons whose guards are not all true
	atoms      []Lit // uninterpreted ones, and false ones that may have more instances
	arrays     []Lit // reads, writes and guards
}

func (s *Solver) takeSurvey() {
	s.work += 200 + 8*len(s.sat.Relevant())
	v := &s.survey
	*v = survey{v.unexpanded[:0], v.products[:0], v.negations[:0], v.loose[:0], v.atoms[:0], v.arrays[:0]}
	for _, l := range s.sat.Relevant() {
		switch a := &s.atoms[l.Var()]; a.kind {
		case comparison:
			if active, isLinear := s.arithmetic.IsActive(l); !active {
				v.loose = append(v.loose, l)
			} else if !isLinear && !a.linearizes {
				v.products = append(v.products, l)
			}
		case equation, guard:
			if l.Negated() {
				v.negations = append(v.negations, l)
			}
		case plain:
			s.doubt = s.doubt || a.open
		case ordering:
			v.loose = append(v.loose, l)
		case defined:
			if !a.expanded[l&1] {
				v.unexpanded = append(v.unexpanded, l)
			} else if a.open && l.Negated() {
				v.atoms = append(v.atoms, l)
			}
		case uninterpreted:
			v.atoms = append(v.atoms, l)
			if s.predicateOf(l).role != noRole {
				v.arrays = append(v.arrays, l)
			}
		}
	}
}

// stages are the checks of a model whose integers are whole. Each relies on those before it.
// One that finds a literal false sets the doubt, which counts only if it has no new lemma.
var stages = [...]func(*Solver){
	(*Solver).examineProducts, (*Solver).examineClasses, (*Solver).examineArrays, (*Solver).examineNegations, (*Solver).examineLoose, (*Solver).examineAtoms,
}

// examine checks the assignment, and stops at the first stage that has lemmas to add.
func (s *Solver) examine() (finding, error) {
	s.newModel()
	s.takeSurvey()
	s.merged = s.classes.Merged(s.merged[:0])
	if s.examineCycles() {
		return broken, nil
	}
	for _, l := range s.survey.unexpanded {
		s.expand(l)
	}
	if len(s.survey.unexpanded) > 0 {
		return broken, nil
	}
	if found, err := s.examineIntegers(); found != sound || err != nil {
		return found, err
	}
	for i := 0; i < len(stages) && !s.hasBacklog(); i++ {
		s.generation = 0
		stages[i](s)
	}
	switch err := s.spend(); {
	case err != nil || s.hasBacklog():
		return broken, err
	case s.doubt:
		return doubtful, nil
	}
	return sound, nil
}
