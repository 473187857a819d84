package statement

import (
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
)

// A Logic is the meaning of a file in another language, in the kernel's own clauses.
// Nothing runs them as Prolog, so they need no check on groundness and no proviso.
type Logic struct {
	Clauses []transform.Clause
	Origins []syntax.Pos // one for each clause; zero for a helper's
	Claims  []Stated
}

// A Stated is a claim of a [Logic].
type Stated struct {
	transform.Statement
	Pos    syntax.Pos
	System *System // nil unless it is about the runs of a system
}

// A Reading translates a file into Prolog. It ends with the first error of spend, unless that is nil.
type Reading func(spend func(steps int) error) (*File, error)

// FromLogic makes a file that has claims and a theory, but no Prolog text.
// The readings are for [File.Program] and [File.Former].
func FromLogic(name string, logic Logic, program, former Reading) *File {
	f := &File{Name: name, logic: &logic, program: program, former: former}
	for _, s := range logic.Claims {
		kind := Theorem
		if s.System != nil {
			kind = Property
		}
		f.Claims = append(f.Claims, Claim{Name: s.Name, Kind: kind, Clause: syntax.Clause{Term: term.Atom(s.Name), Pos: s.Pos}})
	}
	return f
}

// Translated reports whether f was made by [FromLogic].
func (f *File) Translated() bool { return f.logic != nil }

// Program returns the file as the engine and the model checker run it. Prolog is its own program.
func (f *File) Program(spend func(steps int) error) (*File, error) {
	if f.program == nil {
		return f, f.fault
	}
	return f.program(spend)
}

// Former returns the file as traces of versions 1 and 2 know it. For Prolog that is the file itself.
func (f *File) Former(spend func(steps int) error) (*File, error) {
	if f.former == nil {
		return f, nil
	}
	return f.former(spend)
}

// theory shares nothing with l that a search could change.
func (l *Logic) theory() *Theory {
	src := transform.Source{Clauses: l.Clauses}
	for _, s := range l.Claims {
		src.Statements = append(src.Statements, s.Statement)
	}
	th := &Theory{root: transform.Seal(src), definitions: map[term.Functor]*definition{}, problems: map[string]*Problem{}}
	src = th.root.Source()
	for i, c := range src.Clauses {
		p := predicateOf(c.Head)
		if th.definitions[p] == nil {
			th.definitions[p] = &definition{}
		}
		d := th.definitions[p]
		d.clauses, d.origins = append(d.clauses, c), append(d.origins, l.Origins[i])
	}
	for i, s := range src.Statements {
		th.problems[s.Name] = &Problem{Statement: s}
		if system := l.Claims[i].System; system != nil {
			own := *system
			own.Parts = slices.Clone(own.Parts)
			th.problems[s.Name].System = &own
		}
	}
	return th
}
