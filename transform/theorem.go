package transform

import (
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Statement is true if all its obligations hold in the perfect model.
type Statement struct {
	Name        string
	Obligations []Obligation
	// Refutable, unless it is empty, takes the place of the obligations in a
	// refutation. So a source can ask more of a counterexample.
	Refutable []Obligation
}

// An Obligation is a clause with the user's names for its variables. A refutation
// reports no variable whose name is "_", empty or absent.
type Obligation struct {
	Clause
	Names []string
}

func (o Obligation) clone() Obligation { return Obligation{o.Clause.clone(), slices.Clone(o.Names)} }

func (s Statement) clone() Statement {
	return Statement{s.Name, cloneAll(s.Obligations, Obligation.clone), cloneAll(s.Refutable, Obligation.clone)}
}

// Statement returns the source's statement of that name.
func (k *Kernel) Statement(name string) (Statement, bool) {
	s, ok := k.statements[name]
	return s.clone(), ok
}

// A Theorem records that a statement is true or that it is false. Only
// [Kernel.Prove] and [Kernel.Refute] make one.
type Theorem struct {
	root      Root
	statement string
	holds     bool
	basis     basis
	bindings  []Binding
}

// A Binding is a variable's value in a counterexample. Any term will do for a
// variable that is left in it.
type Binding struct {
	Name  string
	Value term.Term
}

// Decides reports whether t is about the named statement of that root. t may be nil.
func (t *Theorem) Decides(root Root, statement string) bool {
	return t != nil && t.root.source != nil && t.root == root && t.statement == statement
}

// Holds reports whether the statement is true.
func (t *Theorem) Holds() bool { return t.holds }

// Basis returns the sorted names of the assumptions on which t rests.
func (t *Theorem) Basis() []string { return slices.Clone(t.basis) }

// Bindings returns the counterexample to a statement that is false.
func (t *Theorem) Bindings() []Binding { return slices.Clone(t.bindings) }

// An Instance shows that a lemma implies a clause: body atom i of the lemma
// matches the clause's body atom On[i].
type Instance struct {
	Lemma *Rule
	On    []int
}

// Prove concludes that a statement is true, from one instance for each of its
// obligations. The instance's head is the obligation's, or false.
func (k *Kernel) Prove(statement string, instances []Instance) (*Theorem, error) {
	s, ok := k.statements[statement]
	if !ok {
		return nil, refuse("proved", "there is no claim named %s", statement)
	}
	if len(instances) != len(s.Obligations) {
		return nil, refuse("proved", "%s has %d obligations, not %d", statement, len(s.Obligations), len(instances))
	}
	t := &Theorem{root: k.root, statement: statement, holds: true}
	for i, o := range s.Obligations {
		lemma := instances[i].Lemma
		if !k.isLemma(lemma) {
			return nil, refuse("proved", "obligation %d is not met by a lemma", i+1)
		}
		subst := make(term.Subst, lemma.span)
		if lemma.Head() != False && !subst.Match(lemma.Head(), o.Head) {
			return nil, refuse("proved", "the head of obligation %d is no instance of its lemma's", i+1)
		}
		if err := lemma.matchBody("proved", subst, factsOf(o.Body), instances[i].On); err != nil {
			return nil, err
		}
		t.basis = t.basis.join(lemma.block.basis)
	}
	return t, nil
}

// Refute concludes that a statement is false, because an instance of one of its
// obligations has a true body and a false head. The lemmas are a fact for each
// body atom, in order, and then false :- Head, unless the head is false itself.
func (k *Kernel) Refute(statement string, lemmas []*Rule) (*Theorem, error) {
	s, ok := k.statements[statement]
	if !ok {
		return nil, refuse("refuted", "there is no claim named %s", statement)
	}
	t := &Theorem{root: k.root, statement: statement}
	for _, lemma := range lemmas {
		if !k.isLemma(lemma) {
			return nil, refuse("refuted", "a clause that is no lemma is named")
		}
		t.basis = t.basis.join(lemma.block.basis)
	}
	if len(s.Refutable) > 0 {
		s.Obligations = s.Refutable
	}
	for _, o := range s.Obligations {
		u, ok := counterexample(o.Clause, lemmas)
		if !ok {
			continue
		}
		occurs := make([]bool, max(len(o.Names), o.span()))
		for v := range term.Vars(term.List(o.atoms()...)) {
			occurs[v] = true
		}
		for v, name := range o.Names {
			if name != "" && name != "_" && occurs[v] {
				value := u.Apply(term.Var(v))
				if term.Size(value) > maxSize {
					return nil, refuse("refuted", "the value of %s is beyond the limit of %d symbols", name, maxSize)
				}
				t.bindings = append(t.bindings, Binding{name, value})
			}
		}
		return t, nil
	}
	return nil, refuse("refuted", "the lemmas make no instance of %s false", statement)
}

// counterexample unifies the atoms of c with what the lemmas say of them. Each
// lemma holds of all its instances, so every ground instance of the result
// refutes c.
func counterexample(c Clause, lemmas []*Rule) (*term.Unifier, bool) {
	atoms := slices.Clone(c.Body)
	if c.Head != False {
		atoms = append(atoms, c.Head)
	}
	if len(lemmas) != len(atoms) {
		return nil, false
	}
	u, span := new(term.Unifier), c.span()
	for i, lemma := range lemmas {
		var said term.Term
		switch l := lemma.clause; {
		case i < len(c.Body) && len(l.Body) == 0:
			said = l.Head
		case i == len(c.Body) && l.Head == False && len(l.Body) == 1:
			said = l.Body[0]
		default:
			return nil, false
		}
		if !u.Unify(atoms[i], term.Shift(said, span)) {
			return nil, false
		}
		span += lemma.span
	}
	return u, true
}
