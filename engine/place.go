package engine

import (
	"fmt"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// A placement is where a load first met a predicate.
type placement struct {
	first   syntax.Pos
	settled bool // it has been warned of, or may be scattered
}

// place checks a clause that does not follow another of its predicate.
func (l *loader) place(f term.Functor, pos syntax.Pos) error {
	l.current, l.file = f, pos.File
	p := l.placed[f]
	if p != nil && p.settled || f.Name == "" {
		return nil
	}
	d, err := l.machine.Describe(f)
	if err != nil {
		return err
	}
	isNew := p == nil
	if isNew {
		p = &placement{first: pos}
		l.placed[f] = p
	}
	// Callers of Load add to their own predicates as they please.
	if d.Clauses == 0 || isNew && !l.fromText {
		return nil
	}
	p.settled = true
	name, elsewhere := brief(f.Indicator()), isNew || p.first.File != pos.File
	switch {
	case d.Scattered:
	case elsewhere && (l.modules[pos.File] || l.modules[p.first.File]):
		return refusal(pos, name+" has clauses in another file, and modules share one name space here: rename one, or declare :- multifile "+name)
	case elsewhere:
		l.warn(pos, name+" has clauses in another file, and these are added to them: declare :- multifile "+name+" if that is meant")
	case !l.allowScattered && pos.Line != 0:
		l.warn(pos, fmt.Sprintf("the clauses of %s are not together (the first is on line %d): declare :- discontiguous %[1]s if that is meant", name, p.first.Line))
	}
	return nil
}
