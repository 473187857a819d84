package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Use is what a goal does with a predicate.
type Use int

// The uses of a predicate.
const (
	// Calling reaches a module's own predicates, those that it imports, and those of user.
	Calling Use = iota
	// Accessing, as by assertz/1, retract/1 or clause/2, does not reach those of user.
	Accessing
)

// Home returns the module in which the text read so far defines f, or "".
func (o *Ops) Home(f term.Functor) term.Atom {
	if h := o.space.homes[f]; h != nil {
		return h.module
	}
	return ""
}

// Accessed returns the first rule that is seen to assert, retract or inspect the clauses of f.
func (o *Ops) Accessed(f term.Functor) (at Pos, ok bool) {
	if o != nil && o.space.homes[f] != nil {
		at = o.space.homes[f].accessed
	}
	return at, at != Pos{}
}

// Hidden says why a goal in module from would not reach the predicate f of module
// home in a Prolog with modules. It returns "" if it would.
func (o *Ops) Hidden(from, home term.Atom, f term.Functor, use Use) string {
	if from == home {
		return ""
	}
	m := o.space.modules[from]
	means := func(whose string) string {
		return fmt.Sprintf("in module %s, %s means %s, not that of module %s, but pleat has one name space: rename the latter",
			Format(from), Format(f.Indicator()), whose, Format(home))
	}
	switch {
	case m != nil && m.imports[f]:
		return ""
	case m == nil && isLibraryModule(from), m != nil && m.importsFromLibrary(f):
		return means("the library's")
	case use == Accessing:
		return means("a predicate of its own")
	case from != User:
		if o.Hidden(User, home, f, use) == "" {
			return ""
		}
	}
	if exporters()[f.Name] != nil {
		return means("the library's")
	}
	return fmt.Sprintf("%s belongs to module %s, and module %s does not import it: export and import it, or write %[2]s: before the goal",
		Format(f.Indicator()), Format(home), Format(from))
}

func (m *module) importsFromLibrary(f term.Functor) bool {
	return slices.ContainsFunc(m.libraries, func(i libraryImport) bool { return i.takes(f) && mayExport(i.library, f.Name) })
}

// hiddenUses returns a fault for each rule with a goal that means a predicate
// other than the one of that name. Each rule is reported once.
func (o *Ops) hiddenUses() (faults []*Error) {
	s := &o.space
	for _, r := range s.rules[s.scanned:] {
		s.eachUse(r, func(from term.Atom, f term.Functor, use Use) {
			s.divided = s.divided || from != User
			if use != Accessing {
				return
			}
			if s.homes[f] == nil {
				s.homes[f] = &home{module: from, pos: r.pos}
			}
			s.homes[f].accessed = cmp.Or(s.homes[f].accessed, r.pos)
		})
	}
	if s.divided {
		namesakes := s.namesakes()
		s.rules = slices.DeleteFunc(s.rules, func(r rule) bool {
			why := o.hiddenClosure(r, namesakes)
			s.eachUse(r, func(from term.Atom, f term.Functor, use Use) {
				if h := s.homes[f]; h != nil && why == "" {
					why = o.Hidden(from, h.module, f, use)
				} else if f == anyPredicate && why == "" {
					why = o.hiddenNamesake(from, namesakes)
				}
			})
			if why != "" {
				faults = append(faults, &Error{Pos: r.pos, Msg: why})
			}
			return why != ""
		})
	}
	s.scanned = len(s.rules)
	return faults
}

// CheckQuery returns an *[Error] if a query names a library predicate, but would
// get a module's private one of that name. It may name any other private predicate.
func (o *Ops) CheckQuery(query Clause) error {
	if !o.space.divided {
		return nil
	}
	if why := o.hiddenClosure(rule{User, nil, query.Term, query.Pos}, o.space.namesakes()); why != "" {
		return &Error{Pos: query.Pos, Msg: why}
	}
	return nil
}

// namesakes returns the program's predicates that are named as one of a library, by name.
func (s *namespace) namesakes() map[term.Atom][]term.Functor {
	byName := map[term.Atom][]term.Functor{}
	for f := range s.homes {
		if exporters()[f.Name] != nil {
			byName[f.Name] = append(byName[f.Name], f)
		}
	}
	for _, fs := range byName {
		slices.SortFunc(fs, func(a, b term.Functor) int { return a.Arity - b.Arity })
	}
	return byName
}

// hiddenClosure looks at every term of a rule, since any may be a closure that
// is called with further arguments. Only a library's names are worth that suspicion.
func (o *Ops) hiddenClosure(r rule, namesakes map[term.Atom][]term.Functor) string {
	if len(namesakes) == 0 {
		return ""
	}
	todo := [][2]term.Term{{r.module, r.body}}
	for _, arg := range term.Args(r.head) {
		todo = append(todo, [2]term.Term{r.module, arg})
	}
	for ; len(todo) > 0; todo = todo[1:] {
		in, t := Unqualified(todo[0][0], todo[0][1])
		f, _ := term.FunctorOf(t)
		for _, p := range namesakes[f.Name] {
			if from, ok := in.(term.Atom); ok && p.Arity >= f.Arity {
				if why := o.Hidden(from, o.Home(p), p, Calling); why != "" {
					return why
				}
			}
		}
		for _, arg := range term.Args(t) {
			todo = append(todo, [2]term.Term{in, arg})
		}
	}
	return ""
}

// anyPredicate stands for a goal that a clause computes, and does not get from its caller.
var anyPredicate = term.Functor{Arity: -1}

// hiddenNamesake says why a computed goal in a module might get the wrong predicate.
func (o *Ops) hiddenNamesake(from term.Atom, namesakes map[term.Atom][]term.Functor) string {
	for _, name := range slices.Sorted(maps.Keys(namesakes)) {
		for _, p := range namesakes[name] {
			if why := o.Hidden(from, o.Home(p), p, Calling); why != "" {
				return "a goal here is not known from the text, and " + why
			}
		}
	}
	return ""
}

// eachUse visits the predicates that a rule is seen to call or access, from a known module.
func (s *namespace) eachUse(r rule, visit func(from term.Atom, f term.Functor, use Use)) {
	type site struct {
		module, goal term.Term
		extra        int
	}
	for todo := []site{{r.module, r.body, 0}}; len(todo) > 0; {
		next := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		in, goal := Unqualified(next.module, next.goal)
		from, known := in.(term.Atom)
		f, callable := term.FunctorOf(goal)
		if v, ok := goal.(term.Var); ok && known && (r.head == nil || !slices.Contains(slices.Collect(term.Vars(r.head)), v)) {
			visit(from, anyPredicate, Calling)
		}
		if f.Arity += next.extra; !known || !callable {
			continue
		}
		visit(from, f, Calling)
		c, ok := goal.(*term.Compound)
		if !ok || s.homes[f] != nil {
			continue
		}
		positions, extra := GoalArguments(f)
		switch f.Name {
		case "assert", "asserta", "assertz", "retract", "retractall", "clause":
			in, head := headOf(in, c.Arg(0))
			from, known := in.(term.Atom)
			if p, ok := term.FunctorOf(head); ok && known {
				visit(from, p, Accessing)
			}
		case "initialization":
			positions = []int{0}
		case "phrase":
			positions, extra = []int{0}, 2
		case ">>":
			positions = []int{1}
		}
		for _, i := range positions {
			if 0 <= i && i < c.Arity() {
				todo = append(todo, site{in, c.Arg(i), extra})
			}
		}
	}
}
