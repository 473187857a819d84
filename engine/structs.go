package engine

import (
	"reflect"
	"strings"
	"unicode"

	"github.com/pleat/pleat/engine/term"
)

const tagKey = "prolog"

// shapeOf returns the name of the compound that a struct type stands for, or "" if the type
// has no name, and the indexes of the fields that are its arguments.
func shapeOf(t reflect.Type) (name term.Atom, fields []int) {
	plain, _, _ := strings.Cut(t.Name(), "[") // without type arguments
	name = term.Atom(snakeCase(plain))
	for i := range t.NumField() {
		f := t.Field(i)
		if tag := f.Tag.Get(tagKey); f.Name == "_" && tag != "" {
			name = term.Atom(tag)
		} else if f.IsExported() && tag != "-" {
			fields = append(fields, i)
		}
	}
	return name, fields
}

// snakeCase turns HTTPRequest into http_request.
func snakeCase(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if beforeLower || !unicode.IsUpper(letters[i-1]) {
				b.WriteByte('_')
			}
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}
