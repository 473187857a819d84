package screen

import (
	"fmt"
	"os"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/systems"
)

// Warn prints a warning on standard error.
func Warn(at syntax.Pos, message string) {
	exit.NoteWarning()
	fmt.Fprintln(os.Stderr, PrintableLines(fmt.Sprintf("%s: warning: %s", at, message)))
}

// Warned holds the warnings that have been printed. Several claims may have the same one.
type Warned map[systems.Warning]bool

// Add prints those of the warnings that are new.
func (seen Warned) Add(warnings []systems.Warning) {
	for _, w := range warnings {
		if !seen[w] {
			seen[w] = true
			Warn(w.Pos, w.Message)
		}
	}
}
