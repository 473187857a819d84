package engine

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/internal/style"
)

// A placement is where a load first met a predicate.
type placement struct {
	first   syntax.Pos
	settled bool // it has been warned of, or may be scattered
}

// place checks a clause that does not follow another of its predicate.
func (l *loader) place(f syntax.Predicate, pos syntax.Pos) error {
	l.current, l.file = f, pos.File
	p := l.placed[f]
	if p != nil && p.settled || f.Name == "" {
		return nil
	}
	if p == nil || p.first.File != pos.File { // the reader looks at clauses in several files
		l.placed[f] = &placement{first: pos}
		return nil
	}
	d, err := l.machine.Describe(f)
	if err != nil {
		return err
	}
	p.settled = true
	if !d.Scattered && l.fromText && !l.allowed.Scattered {
		l.warn(pos, style.Scattered(brief(f.Functor.Indicator()), p.first.Line))
	}
	return nil
}
