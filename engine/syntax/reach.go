package syntax

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// A Use is what a goal does with a predicate.
type Use int

// The uses of a predicate.
const (
	// Calling reaches a module's own predicates, those that it imports, and those of user.
	Calling Use = iota
	// Inspecting, by clause/2, reaches the same.
	Inspecting
	// Changing, as by assertz/1 or retract/1, does not reach those of user.
	Changing
	// Naming is a call that may reach a private predicate, unless it means a library's.
	// Queries and claims do so. So do computed goals, where other Prologs would raise an error.
	Naming
)

// A meaning is what a name and arity stand for in some module, in a Prolog with modules.
type meaning int

const (
	theProgram meaning = iota // the one predicate that pleat has
	theLibrary
	itsOwn
	nothing
)

func (s *namespace) meaning(from, home term.Atom, f term.Functor, use Use) meaning {
	m := s.modules[from]
	inLibrary := m == nil && isLibraryModule(from)
	switch {
	case from == home, m != nil && m.imports[f]:
		return theProgram
	case inLibrary && exporters()[f] != nil, m != nil && m.importsFromLibrary(f):
		return theLibrary
	case use == Changing:
		return itsOwn
	case from != User && !inLibrary:
		return s.meaning(User, home, f, use)
	case autoloads(f):
		return theLibrary
	}
	return nothing
}

func (m *module) importsFromLibrary(f term.Functor) bool {
	return slices.ContainsFunc(m.libraries, func(i libraryImport) bool { return i.takes(f) && mayExport(i.library, f) })
}

// Home returns the module in which the text read so far defines f, or "".
func (o *Ops) Home(f term.Functor) term.Atom {
	if h := o.space.homes[f]; h != nil {
		return h.module
	}
	return ""
}

// Maker returns the module of the predicates that the text does not show, and that
// are asserted without the name of a module. If several may do so, [Ops.CheckMade] objects.
func (o *Ops) Maker() term.Atom { return cmp.Or(o.space.maker, User) }

// Accessed returns the first rule that is seen to change the clauses of f.
func (o *Ops) Accessed(f term.Functor) (at Pos, ok bool) {
	if o != nil && o.space.homes[f] != nil {
		at = o.space.homes[f].changed
	}
	return at, at != Pos{}
}

// Hidden says why a goal in module from would not reach the predicate f of module
// home in a Prolog with modules. It returns "" if it would.
func (o *Ops) Hidden(from, home term.Atom, f term.Functor, use Use) string {
	const other = "in module %s, %s means %s, not that of module %s, but pleat has one name space: rename the latter"
	switch meant := o.space.meaning(from, home, f, use); {
	case meant == theLibrary:
		return fmt.Sprintf(other, Format(from), Format(f.Indicator()), "the library's", Format(home))
	case meant == itsOwn:
		return fmt.Sprintf(other, Format(from), Format(f.Indicator()), "a predicate of its own", Format(home))
	case meant == nothing && use != Naming:
		return fmt.Sprintf("%s belongs to module %s, and module %s does not import it: export and import it, or write %[2]s: before the goal",
			Format(f.Indicator()), Format(home), Format(from))
	}
	return ""
}

// HiddenAny is [Ops.Hidden] for a use of a predicate that is not known. It may be any in the text.
func (o *Ops) HiddenAny(from term.Atom, use Use) string {
	for _, f := range o.space.order {
		if h := o.space.homes[f]; use != Changing || h.mayChange() {
			if why := o.hiddenAt(site{from, computed, use}, h.module, f); why != "" {
				return why
			}
		}
	}
	return ""
}

// hiddenAt is Hidden for a site that names f, or that is computed.
func (o *Ops) hiddenAt(at site, home term.Atom, f term.Functor) string {
	why := o.Hidden(at.from, home, f, at.use)
	switch {
	case why == "" || at.predicate != computed:
		return why
	case at.use == Naming:
		return "a goal here is not known from the text, and " + why
	}
	return fmt.Sprintf("a clause here is not known from the text, and could be taken for one of %s in module %s: write its module before it, as in %s:Clause",
		Format(f.Indicator()), Format(home), Format(at.from))
}

func (o *Ops) hiddenSite(at site) string {
	if at.predicate == computed {
		return o.HiddenAny(at.from, at.use)
	}
	if h := o.space.homes[at.predicate]; h != nil {
		return o.Hidden(at.from, h.module, at.predicate, at.use)
	}
	return ""
}

// hiddenUses returns a fault for each rule that may use a predicate other than the
// one that it means. A use of one predicate from one module is reported once.
func (o *Ops) hiddenUses() (faults []*Error) {
	s := &o.space
	s.scan()
	if !s.divided {
		return nil
	}
	s.sites = slices.DeleteFunc(s.sites, func(at site) bool {
		why, pos := o.hiddenSite(at), s.first[at]
		if why != "" && (faults == nil || faults[len(faults)-1].Pos != pos) {
			faults = append(faults, &Error{Pos: pos, Msg: why})
		}
		return why != ""
	})
	return faults
}

// CheckMade returns a fault if the running program may not make the predicate f in
// module home, since the text would then use it in place of another.
func (o *Ops) CheckMade(home term.Atom, f term.Functor) *Error {
	s := &o.space
	if h := s.homes[f]; h != nil {
		if why := o.Hidden(home, h.module, f, Changing); why != "" {
			return &Error{Pos: h.pos, Msg: why}
		}
		return nil
	}
	if !s.divided && home == User {
		return nil
	}
	for _, at := range s.sites {
		if at.predicate == f || at.predicate == computed {
			if why := o.hiddenAt(at, home, f); why != "" {
				return &Error{Pos: s.first[at], Msg: why}
			}
		}
	}
	return nil
}

// CheckQuery returns an *[Error] if a query may mean a library predicate, but would
// get a module's private one in its place. It may name any other private predicate.
func (o *Ops) CheckQuery(query Clause) error {
	if !o.space.divided {
		return nil
	}
	why := ""
	o.space.eachSite(rule{User, nil, query.Term, query.Pos}, func(at site) {
		if at.use == Calling || at.use == Naming {
			why = cmp.Or(why, o.hiddenSite(site{at.from, at.predicate, Naming}))
		}
	})
	if why != "" {
		return &Error{Pos: query.Pos, Msg: why}
	}
	return nil
}
