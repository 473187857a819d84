package statement

import (
	"maps"
	"slices"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Suggest returns "; did you mean X?" for the known name nearest to a misspelt
// one, or the empty string if none is near.
func Suggest(name string, known []string) string {
	if meant, ok := syntax.Nearest(name, known); ok {
		return "; did you mean " + meant + "?"
	}
	return ""
}

func (f *File) suggest(p term.Functor) string {
	var known []string
	for _, own := range f.declared {
		if own.home.Functor == p {
			return "; module " + syntax.Format(own.home.Module) + " has one: export and import it"
		}
		known = append(known, indicator(own.home.Functor))
	}
	return Suggest(indicator(p), slices.Concat(known, slices.Sorted(maps.Keys(contracts)), overridable))
}

// maxSuggestions bounds the faults of a translation that get a suggestion, since
// each looks at every name in the file.
const maxSuggestions = 32

func (t *translator) suggest(p term.Functor) string {
	t.suggestions++
	if t.suggestions > maxSuggestions {
		return ""
	}
	return t.file.suggest(p)
}
