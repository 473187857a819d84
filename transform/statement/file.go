// Package statement turns a file into what the kernel is asked to prove. It is trusted.
//
// It works in two stages. [Read] sorts a file into clauses, declarations and claims,
// whatever they contain. [File.Theory] then translates every predicate and every claim
// into the kernel's clauses:
//
//   - A body becomes one or more lists of steps (body.go, step.go). A step is a literal, or
//     a note on what Prolog needs, binds or risks at that point. builtin.go is the table.
//   - A call that passes a closure becomes a call to a copy of the predicate
//     made for that closure (closure.go).
//   - A claim becomes obligations over helper predicates (claim.go).
//
// The invariant is that a predicate reaches the kernel with all of its logical meaning
// or not at all. Whatever cannot be translated is refused, with everything that
// depends on it, so that it never looks empty. Helper predicates have names that
// start with $, which a file may not define.
//
// The notes tie that meaning to what Prolog does. A claim is refused unless each step
// finds ground what it needs (ground.go). Where a step could go wrong, as X > 0 does if
// X is 1+1, a property gets provisos: further statements, which say that it never does
// (wrong.go, proviso.go).
//
// The reader of another language gives the kernel's clauses itself (logic.go).
package statement

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A File is a program and its claims.
type File struct {
	Name        string
	Ops         *syntax.Ops     // the operators in force at its end
	Clauses     []syntax.Clause // in order, directives included
	Claims      []Claim         // properties and theorems
	Assumptions []Claim
	Fair        []Claim // of fair/1
	FairActions []Claim // of weak_fair/1 and strong_fair/1, on which no proof rests
	Symmetric   []Claim // of symmetric/1, likewise
	// Borrowed are predicates of the library, without closures, that its theory has even if nothing calls them.
	Borrowed []term.Functor

	Presenter

	homes      map[syntax.Predicate]*predicate
	declared   []*predicate                // in order of first mention
	predicates map[term.Functor]*predicate // the same, by the kernel's names
	claimed    map[string]syntax.Pos
	open       error // why the text may not show all the clauses
	hook       error // of the first clause of term_expansion or goal_expansion
	fault      error
	accessed   func() map[term.Functor]syntax.Pos

	logic           *Logic // nil for Prolog
	program, former Reading
}

// A Kind is the directive that made a [Claim].
type Kind string

// The kinds of claim.
const (
	Property       Kind = "property"
	Theorem        Kind = "theorem"
	Assumption     Kind = "assume"
	Fairness       Kind = "fair"
	WeakFairness   Kind = "weak_fair"
	StrongFairness Kind = "strong_fair"
	Symmetry       Kind = "symmetric"
)

// A Claim is a named formula, implication or equivalence: the Term of its Clause.
// A fairness condition or a symmetry has no name.
type Claim struct {
	Name string
	Kind Kind
	syntax.Clause
}

// A predicate is what a file says about one name and arity in one module.
type predicate struct {
	home   syntax.Predicate
	name   term.Functor // the kernel's: see [File.name]
	rules  []rule
	impure error // why its meaning is not that of its rules
}

// A rule is a clause as written.
type rule struct {
	head, body term.Term
	at         site
}

// ruleOf takes apart a clause, which was written as text.
func ruleOf(clause term.Term, text *syntax.Clause) rule {
	r := rule{clause, term.Atom("true"), site{text: text, names: text.Names, module: text.In()}}
	if t, ok := term.As(clause, ":-", 2); ok {
		r.head, r.body = t.Arg(0), t.Arg(1)
	}
	return r
}

// Read reads Prolog text. Its error joins one [syntax.Error] for each fault.
func Read(src syntax.Source) (*File, error) { return ReadWithin(src, nil) }

// ReadWithin is like [Read], but ends with the first error of spend, unless that is nil.
func ReadWithin(src syntax.Source, spend func(steps int) error) (*File, error) {
	ops := syntax.NewOps()
	var clauses []syntax.Clause
	var errs []error
	for c, err := range syntax.Read(src, ops) {
		if spend != nil {
			if stop := spend(1 + term.Size(c.Term)); stop != nil {
				return nil, stop
			}
		}
		if err != nil {
			errs = append(errs, err)
			continue
		}
		clauses = append(clauses, c)
	}
	for _, fault := range ops.Merged() {
		errs = append(errs, fault)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return New(src.Name, clauses, ops)
}

// New makes a file of clauses and directives that were read or generated
// elsewhere. A nil ops means the default operators. The file comes with an error too.
func New(name string, clauses []syntax.Clause, ops *syntax.Ops) (*File, error) {
	f := &File{
		Name: name, Ops: ops, Clauses: clauses,
		homes: map[syntax.Predicate]*predicate{}, predicates: map[term.Functor]*predicate{}, claimed: map[string]syntax.Pos{},
	}
	f.accessed = sync.OnceValue(f.findAccessed)
	var errs []error
	var directives []syntax.Clause
	for _, c := range clauses {
		if d, ok := term.As(c.Term, ":-", 1); ok {
			c.Term = d.Arg(0)
			directives = append(directives, c)
		} else if err := f.clause(c); err != nil {
			errs = append(errs, err)
		}
	}
	if f.hook != nil { // the other faults may be of text that is meant for it
		errs, directives = []error{f.hook}, nil
	}
	for _, d := range directives { // last, since one may call any predicate of the file
		errs = append(errs, f.directive(d))
	}
	f.fault = errors.Join(append(errs, f.name(), f.checkSystem())...)
	f.open = cmp.Or(f.fault, f.open)
	return f, f.fault
}

// Fault returns the error with which [New] returned f. Only its text is then of use, to package verbatim.
func (f *File) Fault() error { return f.fault }

// Expands reports whether the text has a clause of term_expansion or goal_expansion, which is then its fault.
func (f *File) Expands() bool { return f != nil && f.hook != nil }

func (f *File) clause(c syntax.Clause) error {
	module, plain := syntax.Unqualified(nil, c.Term)
	r := ruleOf(plain, &c)
	var impure error
	if t, ok := term.As(plain, "=>", 2); ok {
		r.head = term.Flatten(",", t.Arg(0))[0]
		impure = errorAt(c.Pos, "a `Head => Body` rule commits to its clause, which prove does not take: write `Head :- Body`, or state a claim as `:- theorem(Name, (Left => Right)).`")
	}
	module, r.head = syntax.Unqualified(module, r.head)
	if p, _ := term.FunctorOf(r.head); syntax.IsHook(p) {
		f.hook = cmp.Or(f.hook, errorAt(c.Pos, "%s could change any clause, and only query and check run it: write out the clauses that it would make", indicator(p)))
	}
	if module != nil {
		f.mayAddClauses(c.Pos, "a clause for another module", "remove the module's name from its head")
	} else {
		module = c.In()
	}
	p, ok := term.FunctorOf(r.head)
	if !ok {
		return errorAt(c.Pos, "the head of a clause must be an atom or a compound term")
	}
	own, err := f.declare(module, p, c.Pos)
	if err != nil {
		return err
	}
	own.rules = append(own.rules, r)
	own.refuse(impure)
	return nil
}

// declare makes p one of the file's own predicates.
func (f *File) declare(module term.Term, p term.Functor, at syntax.Pos) (*predicate, error) {
	in, isAtom := module.(term.Atom)
	home := syntax.Predicate{Module: in, Functor: p}
	if own := f.homes[home]; own != nil {
		return own, nil
	}
	switch {
	case !isAtom:
		return nil, errorAt(at, "the name of a module must be an atom")
	case strings.HasPrefix(string(p.Name), "$"):
		return nil, errorAt(at, "cannot define %s: names that start with $ are reserved", indicator(p))
	case p == term.Functor{Name: "<=>", Arity: 2}:
		return nil, errorAt(at, "an equivalence is not a clause: write `:- theorem(Name, (Left <=> Right)).`")
	case p == term.Functor{Name: term.Cons, Arity: 2}:
		return nil, errorAt(at, "a list is not a clause: write each clause by itself, or load a file with `:- include(File).`")
	case syntax.Protected(p):
		return nil, errorAt(at, "cannot define %s: it is built in, so choose another name", indicator(p))
	}
	own := &predicate{home: home}
	f.homes[home], f.declared = own, append(f.declared, own)
	return own, nil
}

// Defines reports whether the file has a clause or a declaration for p.
func (f *File) Defines(p term.Functor) bool { return f.predicates[p] != nil }

// refuse records the first reason why p has no logical reading.
func (p *predicate) refuse(why error) {
	if p.impure == nil {
		p.impure = why
	}
}

func (f *File) mayAddClauses(at syntax.Pos, what, remedy string) {
	if f.open == nil {
		f.open = errorAt(at, "%s could add clauses that a proof would not see: %s", what, remedy)
	}
}

// Select returns the claims with the given names, in the file's order, or all claims if
// no name is given but the empty one. It is an error if there is none, or a name has none.
func (f *File) Select(names ...string) ([]Claim, error) {
	if len(f.Claims) == 0 {
		return nil, fmt.Errorf("%s has no claim: add `:- property(Name, Formula).` or `:- theorem(Name, (Left => Right)).`", f.Name)
	}
	var all []string
	var selected []Claim
	every, unmet := strings.Join(names, "") == "", map[string]bool{}
	for _, name := range names {
		unmet[name] = name != ""
	}
	for _, c := range f.Claims {
		all = append(all, c.Name)
		if every || unmet[c.Name] {
			selected, unmet[c.Name] = append(selected, c), false
		}
	}
	for _, name := range names {
		if at, ok := f.claimed[name]; ok && unmet[name] {
			return nil, errorAt(at, "%s is an assumption, not a claim to be decided", name)
		} else if unmet[name] {
			return nil, fmt.Errorf("%s has no claim named %s%s", f.Name, name, Suggest(name, all))
		}
	}
	return selected, nil
}

// Trans returns the system's transition relation: trans/2, or trans/3 with actions.
// A file may have both only if trans/2 is trans/3 without its action, since
// leaving out either might hide a transition.
func (f *File) Trans() (term.Functor, error) {
	two, three := term.Functor{Name: "trans", Arity: 2}, term.Functor{Name: "trans", Arity: 3}
	plain, labelled := f.predicates[two], f.predicates[three]
	other := two
	if labelled == nil {
		other = three
	}
	at, accessed := f.Accessed(other)
	switch {
	case plain == nil && labelled == nil:
		return two, fmt.Errorf("%s defines neither trans/2 nor trans/3, so it is not a system%s", f.Name, f.suggest(two))
	case accessed:
		return two, errorAt(at, "%s is changed here, beside the other trans: give every transition an action, or none", indicator(other))
	case labelled == nil:
		return two, nil
	case plain != nil && plain.impure != nil:
		return three, fmt.Errorf("%w: beside trans/3, it could hide a transition", plain.impure)
	case plain != nil:
		s, t := term.Var(0), term.Var(1)
		for _, r := range plain.rules {
			got, _ := term.Renumber(r.head, r.body)
			if f.find(r.at.module, three, false) != labelled || !term.Equal(got[0], term.New("trans", s, t)) || !term.Equal(got[1], term.New("trans", s, term.Var(2), t)) {
				return three, errorAt(r.at.text.Pos, "both trans/2 and trans/3 are defined: give every transition an action, or none")
			}
		}
	}
	return three, nil
}

func errorAt(at syntax.Pos, format string, args ...any) error {
	return &syntax.Error{Pos: at, Msg: fmt.Sprintf(format, args...)}
}

func indicator(p term.Functor) string { return string(p.Name) + "/" + strconv.Itoa(p.Arity) }
