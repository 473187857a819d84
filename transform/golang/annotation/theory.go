package annotation

import (
	"errors"
	"go/token"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
)

// A Theory is a package's theory files, read as one. Packages that name the same files share it.
type Theory struct {
	Files []string
	Owner string // the path of the first package to name it
	File  *statement.File
	Read  *statement.Theory // in which its theorems are to be proved

	// Prefix comes before the name of each predicate and statement in the fields below.
	Prefix string
	// Source has the theorems for its statements.
	transform.Source
	// These are the library's nth0/3, set_nth0/4, append/3 and length/2.
	Nth, SetNth, Append, Length term.Atom
}

func (r *reader) openTheory(n *note) {
	if len(n.words) != 1 || n.words[0].kind != token.STRING {
		r.fail(n.at, `expected theory "FILE.pl"`)
	}
	path, _ := strconv.Unquote(n.words[0].text) // it has been scanned
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.fset.File(n.at).Name()), path)
	}
	src, err := syntax.Open(path)
	if err != nil {
		r.fail(n.words[0].at, "cannot read the theory: %v", err)
	}
	if !slices.ContainsFunc(r.sources, func(s syntax.Source) bool { return s.Name == path }) {
		r.sources = append(r.sources, src)
	}
}

// readTheory gives the package its theory, if it has named any file.
func (r *reader) readTheory() (err error) {
	var paths []string
	for _, src := range r.sources {
		paths = append(paths, src.Name)
	}
	known := slices.IndexFunc(r.theories, func(th *Theory) bool { return slices.Equal(th.Files, paths) })
	if known >= 0 {
		r.own.Theory = r.theories[known]
	}
	if known >= 0 || paths == nil {
		return nil
	}
	th := &Theory{Files: paths, Owner: r.pkg.Path()}
	if th.File, err = readProlog(r.sources); err != nil {
		return err
	}
	th.File.Borrowed = []term.Functor{{Name: "nth0", Arity: 3}, {Name: "set_nth0", Arity: 4}, {Name: "append", Arity: 3}, {Name: "length", Arity: 2}}
	if th.Read, err = th.File.Theory(nil); err != nil {
		return err
	}
	for _, claim := range th.File.Claims {
		if claim.Kind != statement.Theorem {
			return &syntax.Error{Pos: claim.Pos, Msg: "a theory has theorems and assumptions, but no properties"}
		}
		if _, err := th.Read.Problem(claim.Name); err != nil {
			return err
		}
	}
	th.Source = th.Read.Root().Source()
	for i, name := range []*term.Atom{&th.Nth, &th.SetNth, &th.Append, &th.Length} {
		*name = th.Read.Library(th.File.Borrowed[i])
	}
	r.own.Theory, r.theories = th, append(r.theories, th)
	return nil
}

func readProlog(sources []syntax.Source) (*statement.File, error) {
	ops := syntax.NewOps()
	var clauses []syntax.Clause
	var errs []error
	for _, src := range sources {
		for c, err := range syntax.Read(src, ops) {
			clauses, errs = append(clauses, c), append(errs, err)
		}
	}
	for _, fault := range ops.Merged() {
		errs = append(errs, fault)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return statement.New(sources[0].Name, clauses, ops)
}

// Predicate returns the kernel's name for a predicate that annotations may call, or else "".
func (th *Theory) Predicate(name string, arity int) term.Atom {
	switch p := (term.Functor{Name: term.Atom(name), Arity: arity}); {
	case th.Read.Has(p):
		return term.Atom(th.Prefix) + p.Name
	case slices.Contains(th.File.Borrowed, p):
		return term.Atom(th.Prefix) + th.Read.Library(p)
	}
	return ""
}

// Foreign returns th with a prefix, for the claims of a package that has another theory or none.
func (th Theory) Foreign() *Theory {
	th.Prefix = th.Owner + "."
	prefix := term.Atom(th.Prefix)
	th.Nth, th.SetNth, th.Append, th.Length = prefix+th.Nth, prefix+th.SetNth, prefix+th.Append, prefix+th.Length
	th.Source = th.Read.Root().Source()
	for i := range th.Clauses {
		th.rename(&th.Clauses[i])
	}
	for _, statements := range [][]transform.Statement{th.Statements, th.Assumptions} {
		for i, s := range statements {
			statements[i].Name = th.Prefix + s.Name
			for j := range s.Obligations {
				th.rename(&s.Obligations[j].Clause)
			}
		}
	}
	refused := map[term.Functor]error{}
	for p, why := range th.Refused {
		refused[term.Functor{Name: prefix + p.Name, Arity: p.Arity}] = why
	}
	th.Refused = refused
	return &th
}

func (th *Theory) rename(c *transform.Clause) {
	renamed := func(literal term.Term) term.Term {
		atom, negated := transform.AtomOf(literal)
		if p, _ := term.FunctorOf(atom); th.Read.Has(p) {
			atom = term.New(term.Atom(th.Prefix)+p.Name, term.Args(atom)...)
		}
		if negated {
			return transform.Negate(atom)
		}
		return atom
	}
	c.Head = renamed(c.Head)
	for i, literal := range c.Body {
		c.Body[i] = renamed(literal)
	}
}
