// Package lint reads a file's text for signs that it does not say what its author meant.
//
// Nothing here is trusted, or runs the file: a fault can cost a warning or refuse
// a file, but cannot change what a claim means. All effort is counted in steps,
// so a file gets the same remarks from every command and on every machine.
package lint

import (
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/internal/written"
	"github.com/pleat/pleat/transform/statement"
)

// A Text is a file with its clauses indexed.
type Text struct {
	file    *statement.File
	clauses map[term.Functor][]*syntax.Clause
	arities map[term.Atom][]int
	// open predicates may have other answers than their clauses give.
	open map[term.Functor]bool
	// assertsUnknown says that some assert is given a variable.
	assertsUnknown bool
	ambiguous      bool // see [written.Ambiguous]: no warning could be trusted

	// These are filled on demand.
	mentions           map[term.Functor][]term.Functor
	inBodies, ofClaims map[term.Functor]bool
	ofStates           map[term.Functor]int
}

// Read indexes a file.
func Read(file *statement.File) *Text {
	t := &Text{
		file: file, clauses: map[term.Functor][]*syntax.Clause{}, arities: map[term.Atom][]int{},
		open: map[term.Functor]bool{}, mentions: map[term.Functor][]term.Functor{}, ambiguous: written.Ambiguous(file),
	}
	for i, c := range file.Clauses {
		var body term.Term
		if d, ok := term.As(c.Term, ":-", 1); ok {
			body = d.Arg(0)
		} else {
			p := written.Predicate(c)
			t.declare(p)
			t.clauses[p] = append(t.clauses[p], &file.Clauses[i])
			_, body = written.Split(c)
		}
		if _, compound := body.(*term.Compound); !compound {
			continue
		}
		for p := range written.Altered(body) {
			if p.Name == "" {
				t.assertsUnknown = true
				continue
			}
			t.declare(p)
			t.open[p] = true
		}
	}
	return t
}

func (t *Text) declare(p term.Functor) {
	if !t.defines(p) {
		t.arities[p.Name] = append(t.arities[p.Name], p.Arity)
	}
}

func (t *Text) defines(p term.Functor) bool { return t.clauses[p] != nil || t.open[p] }

// named iterates over the file's predicates that a goal may call. An argument may
// be a closure, so there any predicate of its name and no lower arity counts.
func (t *Text) named(goal term.Term) iter.Seq[term.Functor] {
	return func(yield func(term.Functor) bool) {
		for g := range written.Goals(goal) {
			if p := functor(g); t.defines(p) && !yield(p) {
				return
			}
			for f := range data(g) {
				for _, arity := range t.arities[f.Name] {
					if arity >= f.Arity && !yield(term.Functor{Name: f.Name, Arity: arity}) {
						return
					}
				}
			}
		}
	}
}

// data iterates over the functors in the arguments of a goal.
func data(goal term.Term) iter.Seq[term.Functor] {
	return func(yield func(term.Functor) bool) {
		for _, arg := range term.Args(goal) {
			for part := range written.Parts(arg) {
				if f, ok := term.FunctorOf(part); ok && !yield(f) {
					return
				}
			}
		}
	}
}

// goals returns the head of a clause and the goals of its body.
func goals(c *syntax.Clause) []term.Term {
	head, body := written.Split(*c)
	return slices.AppendSeq([]term.Term{head}, written.Goals(body))
}

// isData reports whether p has so many clauses that its facts are not worth reading.
func (t *Text) isData(p term.Functor) bool { return len(t.clauses[p]) > maxVocabulary }

// callees returns the other predicates that the clauses of p name.
func (t *Text) callees(p term.Functor) []term.Functor {
	found, ok := t.mentions[p]
	if ok {
		return found
	}
	seen := map[term.Functor]bool{p: true}
	for _, c := range t.clauses[p] {
		if t.isData(p) && functor(c.Term) == p {
			continue
		}
		for _, g := range goals(c) {
			for q := range t.named(g) {
				if !seen[q] {
					seen[q], found = true, append(found, q)
				}
			}
		}
	}
	t.mentions[p] = found
	return found
}

// reach returns the roots, and all that next leads to from them.
func reach(roots []term.Functor, next func(term.Functor) []term.Functor) map[term.Functor]bool {
	seen := map[term.Functor]bool{}
	for todo := slices.Clone(roots); len(todo) > 0; todo = todo[1:] {
		if p := todo[0]; !seen[p] {
			seen[p], todo = true, append(todo, next(p)...)
		}
	}
	return seen
}

// vocabulary counts the functors that the clauses of some predicates have as data.
func (t *Text) vocabulary(predicates map[term.Functor]bool) map[term.Functor]int {
	counts := map[term.Functor]int{}
	for p := range predicates {
		for _, c := range t.clauses[p] {
			for _, g := range goals(c) {
				for f := range data(g) {
					counts[f]++
				}
			}
		}
	}
	return counts
}

// parse reads clauses that are part of this package.
func parse(text string) (clauses []syntax.Clause) {
	for c, err := range syntax.Read(syntax.Source{Data: []byte(text)}, syntax.NewOps()) {
		if err != nil {
			panic(err)
		}
		clauses = append(clauses, syntax.Clause{Term: c.Term})
	}
	return clauses
}

func functor(t term.Term) term.Functor {
	f, _ := term.FunctorOf(t)
	return f
}

// inState returns the call of a state predicate in an unknown state.
func inState(closure term.Term) term.Term {
	return term.New(functor(closure).Name, append(term.Args(closure), term.Var(term.Span(closure)))...)
}

func (t *Text) format(c syntax.Clause, part term.Term) string {
	return syntax.Style{Ops: t.file.Ops, Quoted: true, Names: c.Names}.Format(part)
}

func indicator(p term.Functor) string { return syntax.Format(p.Indicator()) }
