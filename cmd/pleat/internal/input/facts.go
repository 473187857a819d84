package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/sheet"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// IsTable reports whether a path is named as a file of rows is.
func IsTable(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab", ".facts"}, extension(path))
}

// LoadFacts adds the rows of a file, or of each table in a folder, to the predicate that
// the file is named for. The operand may also be NAME=PATH, MODULE:NAME=PATH or MODULE:=PATH.
func LoadFacts(ctx context.Context, e *engine.Engine, operand string, options sheet.Options) (Tables, error) {
	name, path, named := strings.Cut(operand, "=")
	if _, err := os.Stat(operand); !named || err == nil {
		name, path = "", operand
	}
	paths := []string{path}
	if isFolder(path) {
		paths = slices.DeleteFunc(entries(path), func(p string) bool {
			return !IsTable(p) || isFolder(p) || strings.HasPrefix(filepath.Base(p), ".")
		})
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: this folder has no .csv, .tsv or .facts file", path)
	}
	module, name, qualified := strings.Cut(name, ":")
	if !qualified {
		module, name = "", module
	}
	tables := make(Tables, len(paths))
	for i, path := range paths {
		tables[i] = Table{path: path, module: term.Atom(module)}
		tables[i].Name = term.Atom(cmp.Or(name, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))))
		if err := tables[i].load(ctx, e, options); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// A Table is a file that has been loaded as facts.
type Table struct {
	term.Functor // its arity is 0 if the file is empty
	path         string
	module       term.Atom // if one was named
}

func (t *Table) load(ctx context.Context, e *engine.Engine, options sheet.Options) error {
	path := t.path
	if isModel(path) {
		return fmt.Errorf("%s: --facts takes a table; name a program before the goal, with no flag", path)
	}
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: no such file or folder%s", path, statement.Suggest(path, entries(filepath.Dir(path))))
	} else if err != nil {
		return err
	}
	defer f.Close()
	table, err := sheet.Open(path, f, options)
	if err != nil {
		return err
	}
	t.Arity = table.Width()
	if t.Arity > 0 && syntax.Protected(t.Functor) {
		return fmt.Errorf("%s: %s is built in: give the facts another name, as in --facts my_%s=%[1]s", path, syntax.Format(t.Indicator()), string(t.Name))
	} else if t.Arity > 0 {
		return e.AddFactsIn(ctx, t.module, t.Functor, table.Facts)
	}
	// An empty file, of which Souffle's folders have many, does not tell its width.
	const widest = 32
	for p := (term.Functor{Name: t.Name, Arity: 1}); p.Arity <= widest && err == nil; p.Arity++ {
		if !syntax.Protected(p) {
			err = e.AddFactsIn(ctx, t.module, p, table.Facts)
		}
	}
	return err
}

// Tables are those that a query has loaded. A call that misses their rows would fail without a word.
type Tables []Table

// RefuseHiding returns an error if defining p would hide a table's rows from p's module.
func (tables Tables) RefuseHiding(p syntax.Predicate) error {
	for _, t := range tables {
		if t.Functor == p.Functor && t.module == "" && !tables.give(p.Module, p.Functor) {
			return fmt.Errorf("%s: module %s has its own %s, so it would not see these rows: give --facts %[2]s:%[4]s=%[1]s, or %[2]s:=FOLDER; with user: they stay apart",
				t.path, string(p.Module), syntax.Format(p.Functor.Indicator()), string(p.Name))
		}
	}
	return nil
}

// WarnOfNearMisses looks for a predicate of the program that has no clause, and seems meant for a table's rows.
func (tables Tables) WarnOfNearMisses(ctx context.Context, e *engine.Engine, warn func(syntax.Pos, string)) error {
	if tables == nil {
		return nil
	}
	type predicate struct {
		Module, Name term.Atom
		Arity        int
	}
	const goal = `current_predicate(Module:Name/Arity), functor(_Head, Name, Arity), \+ clause(Module:_Head, _)`
	for p, err := range engine.All[predicate](e.Ask(ctx, goal)) {
		if err != nil {
			return err
		}
		f := term.Functor{Name: p.Name, Arity: p.Arity}
		for _, t := range tables {
			if t.Arity > 0 && t.module != syntax.User && strings.EqualFold(string(t.Name), string(f.Name)) && !tables.give(p.Module, f) {
				warn(syntax.Pos{File: t.path, Line: 1, Column: 1}, fmt.Sprintf("these rows are facts of %s, and the program's %s has none",
					indicatorIn(t.module, t.Functor), indicatorIn(p.Module, f)))
			}
		}
	}
	return nil
}

// give reports whether some table is for a module's predicate. An empty one is for any of its name.
func (tables Tables) give(module term.Atom, f term.Functor) bool {
	return slices.ContainsFunc(tables, func(t Table) bool {
		return t.Name == f.Name && (t.Arity == 0 || t.Arity == f.Arity && cmp.Or(t.module, syntax.User) == module)
	})
}

func indicatorIn(module term.Atom, f term.Functor) string {
	return syntax.Format(syntax.Qualified(cmp.Or(module, syntax.User), f.Indicator()))
}
