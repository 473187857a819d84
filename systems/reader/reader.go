// Package reader reads a file of any kind into clauses and claims. The name tells the kind.
package reader

import (
	"path/filepath"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems/cubicle"
	"github.com/pleat/pleat/transform/horn"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/translate"
)

// languages has a line for each language but Prolog, by its extension.
var languages = map[string]translate.Language{
	".cub":  cubicle.Language,
	".smt2": horn.Language,
}

func languageOf(name string) (translate.Language, bool) {
	l, ok := languages[strings.ToLower(filepath.Ext(name))]
	return l, ok
}

// Translated reports whether a file with that name is in another language than Prolog.
func Translated(name string) bool {
	_, ok := languageOf(name)
	return ok
}

// Read reads a file. It ends with the first error of spend, which is told of its work, unless that is nil.
func Read(src syntax.Source, spend func(steps int) error) (*statement.File, error) {
	if l, ok := languageOf(src.Name); ok {
		return l.Read(src, spend)
	}
	return statement.ReadWithin(src, spend)
}

// ReadScript is like [Read], but takes the file for SMT-LIB whatever its name.
func ReadScript(src syntax.Source, spend func(steps int) error) (*statement.File, error) {
	return horn.Language.Read(src, spend)
}
