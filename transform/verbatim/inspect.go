package verbatim

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform/statement"
)

// inspect looks through a clause or a directive for what gives other predicates a meaning
// that their clauses do not show. Any part of it might be called, so it looks at all.
func (f *File) inspect(c syntax.Clause) error {
	for todo := []term.Term{c.Term}; len(todo) > 0; todo = todo[1:] {
		part, args := todo[0], term.Args(todo[0])
		todo = append(todo, args...)
		for _, p := range statement.Changed(part) {
			if syntax.IsHook(p) {
				return errorAt(c.Pos, "a clause of %s could change any predicate: write out the clauses that it stands for", indicator(p))
			}
			// A file may have an assert/2 of its own, which changes nothing.
			if own := f.predicates[p]; own != nil && (indicator(functor(part)) != "assert/2" || f.predicates[functor(part)] == nil) {
				own.leave(c.Pos, p, "may be changed as the program runs")
				own.dynamic = true
			}
		}
		// The program that is written is in user, so that and the file's module would become one.
		if _, ok := term.As(part, ":", 2); ok && c.In() != syntax.User && (args[0] == c.In() || args[0] == syntax.User) {
			return fmt.Errorf("%s: %w", c.Pos, ErrModules)
		}
		// Prolog puts a module before a meta-argument. As in [syntax.Ops.Meta], a plain file cannot tell.
		if _, ok := term.As(part, "meta_predicate", 1); ok && (f.names[":"] || c.In() != syntax.User) {
			for _, p := range declared(args[0]) {
				if own := f.predicates[p]; own != nil {
					own.leave(c.Pos, p, "is a meta-predicate")
				}
			}
		}
	}
	return nil
}
