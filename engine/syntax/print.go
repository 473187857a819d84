package syntax

import "github.com/pleat/pleat/engine/term"

func init() { term.UseWriter(Format) }
