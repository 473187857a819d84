package input

import (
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
// the file is named for. The operand may also be NAME=PATH.
func LoadFacts(ctx context.Context, e *engine.Engine, operand string, options sheet.Options) error {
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
		return fmt.Errorf("%s: this folder has no .csv, .tsv or .facts file", path)
	}
	for _, path := range paths {
		if err := loadTable(ctx, e, name, path, options); err != nil {
			return err
		}
	}
	return nil
}

func loadTable(ctx context.Context, e *engine.Engine, name, path string, options sheet.Options) error {
	if name == "" {
		name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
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
	if p := (term.Functor{Name: term.Atom(name), Arity: table.Width()}); syntax.Protected(p) && p.Arity > 0 {
		return fmt.Errorf("%s: %s is built in: give the facts another name, as in --facts my_%s=%[1]s", path, syntax.Format(p.Indicator()), name)
	} else if p.Arity > 0 {
		return e.AddFacts(ctx, p, table.Facts)
	}
	// An empty file, of which Souffle's folders have many, does not tell its width.
	const widest = 32
	for p := (term.Functor{Name: term.Atom(name), Arity: 1}); p.Arity <= widest && err == nil; p.Arity++ {
		if !syntax.Protected(p) {
			err = e.AddFacts(ctx, p, table.Facts)
		}
	}
	return err
}
