package show

import (
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// Label writes the name of a variable, or of a row of a matrix as in "Sent[#1]".
func Label(v statement.Variable) string {
	if len(v.Row) == 0 {
		return v.Name
	}
	return v.Name + "[" + strings.Join(v.Row, ", ") + "]"
}

// NamedState writes a state in the names of the model.
func NamedState(model statement.Presenter, state term.Term) string {
	return reading.NewModel(&statement.File{Presenter: model}, nil).State(state)
}
