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
	return Statement{s.Name, each(s.Obligations, Obligation.clone), each(s.Refutable, Obligation.clone)}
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

// begin returns a statement of the source, and a theorem about it that rests on some lemmas.
func (k *Kernel) begin(statement string, holds bool, lemmas []*Rule) (Statement, *Theorem) {
	s, ok := k.statements[statement]
	if !ok {
		refuse("there is no claim named %s", statement)
	}
	t := &Theorem{root: k.root, statement: statement, holds: holds}
	for _, lemma := range lemmas {
		if !k.isLemma(lemma) {
			refuse("a clause that is no lemma is named")
		}
		t.basis = t.basis.join(lemma.block.basis)
	}
	return s, t
}

// Prove concludes that a statement is true, from one instance for each of its
// obligations. The instance's head is the obligation's, or false.
func (k *Kernel) Prove(statement string, instances []Instance) (_ *Theorem, err error) {
	defer step("proved", &err)
	lemmas := each(instances, func(i Instance) *Rule { return i.Lemma })
	s, t := k.begin(statement, true, lemmas)
	if len(instances) != len(s.Obligations) {
		refuse("%s has %d obligations, not %d", statement, len(s.Obligations), len(instances))
	}
	for i, o := range s.Obligations {
		subst := make(term.Subst, lemmas[i].span)
		if lemmas[i].Head() != False && !subst.Match(lemmas[i].Head(), o.Head) {
			refuse("the head of obligation %d is no instance of its lemma's", i+1)
		}
		lemmas[i].matchBody(subst, facts{rest: o.Body}, instances[i].On)
	}
	return t, nil
}

// Refute concludes that a statement is false, because an instance of one of its
// obligations has a true body and a false head. The lemmas are a fact for each
// body atom, in order, and then false :- Head, unless the head is false itself.
func (k *Kernel) Refute(statement string, lemmas []*Rule) (_ *Theorem, err error) {
	defer step("refuted", &err)
	s, t := k.begin(statement, false, lemmas)
	if len(s.Refutable) > 0 {
		s.Obligations = s.Refutable
	}
	at := slices.IndexFunc(s.Obligations, func(o Obligation) bool { return counterexample(o.Clause, lemmas) != nil })
	if at < 0 {
		refuse("the lemmas make no instance of %s false", statement)
	}
	o := s.Obligations[at]
	u, occurring := counterexample(o.Clause, lemmas), slices.Sorted(term.Vars(term.List(o.atoms()...)))
	for _, v := range slices.Compact(occurring) {
		if int(v) < len(o.Names) && o.Names[v] != "" && o.Names[v] != "_" {
			value := u.Apply(v)
			if term.Size(value) > maxSize {
				refuse("the value of %s is beyond the limit of %d symbols", o.Names[v], maxSize)
			}
			t.bindings = append(t.bindings, Binding{o.Names[v], value})
		}
	}
	return t, nil
}

// counterexample unifies the atoms of c with what the lemmas say of them, or returns nil.
// Each lemma holds of all its instances, so every ground instance of the result refutes c.
func counterexample(c Clause, lemmas []*Rule) *term.Unifier {
	atoms := slices.Clone(c.Body)
	if c.Head != False {
		atoms = append(atoms, c.Head)
	}
	if len(lemmas) != len(atoms) {
		return nil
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
			return nil
		}
		if !u.Unify(atoms[i], term.Shift(said, span)) {
			return nil
		}
		span += lemma.span
	}
	return u
}
