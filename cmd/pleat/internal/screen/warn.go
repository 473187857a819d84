package screen

import (
	"fmt"
	"os"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/engine/syntax"
)

// Warn prints a warning on standard error.
func Warn(at syntax.Pos, message string) {
	exit.NoteWarning()
	fmt.Fprintln(os.Stderr, PrintableLines(fmt.Sprintf("%s: warning: %s", at, message)))
}
