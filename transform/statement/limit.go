package statement

import (
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// These keep the translation, which recurses, within Go's stack and near the size of the text.
const (
	maxClauseSize = 100_000 // symbols in a directive, or in a rule that a proof uses
	maxSolved     = 1 << 20 // symbols in a clause with its equations solved, as the searches have it
	maxWritten    = 1 << 24 // symbols that multiplying out and copying add to one file
	maxNesting    = 200_000 // goals within goals, through the copies for closures too
	maxTests      = 1000    // negations, conditions and the like within one another, each of which scans the rest
	maxLocated    = 1 << 22 // bytes read to find the faults of one clause; later ones get its own position
	maxLowering   = 10_000  // modes within modes
	maxModes      = 1000    // ways in which one predicate is called, for the groundness check
	maxCopied     = 1 << 22 // steps, and symbols of heads, that the twins could repeat
)

func (r rule) size() int64 { return int64(term.Size(r.head)) + int64(term.Size(r.body)) }

func tooLarge(at syntax.Pos, what string) error {
	return errorAt(at, "this %s has more than the limit of %d symbols: split it", what, maxClauseSize)
}

// checkSolved refuses bodies whose equations make a short clause stand for a huge one.
func checkSolved(head term.Term, bodies [][]term.Term, at site) error {
	var u term.Unifier
	for _, body := range bodies {
		u.Undo(0)
		var size int64
		for _, atom := range body {
			if e, ok := term.As(atom, "=", 2); ok && size <= maxSolved && u.Unify(e.Arg(0), e.Arg(1)) {
				size += int64(term.Size(u.Apply(e.Arg(0))))
			}
		}
		if size > maxSolved || size > 0 && term.Size(u.Apply(clauseTerm(head, body))) > maxSolved {
			return errorAt(at.text.Pos, "with its equations solved, a clause of %s has more than the limit of %d symbols", at.owner, maxSolved)
		}
	}
	return nil
}

func clauseTerm(head term.Term, body []term.Term) term.Term {
	return term.New(":-", append([]term.Term{head}, body...)...)
}

// charge accounts for symbols that the translation is about to write.
func (t *translator) charge(symbols int64, at site) error {
	if t.written+symbols > maxWritten {
		return errorAt(at.text.Pos, "multiplying out the disjunctions and closures of %s passes the limit of %d symbols: give its parts predicates of their own", at.owner, maxWritten)
	}
	t.written += symbols
	return nil
}

// admit checks a clause with that head for each body, and charges for them if they
// are several.
func (t *translator) admit(head term.Term, bodies []body, at site) error {
	var symbols int64
	literals := make([][]term.Term, len(bodies))
	for i, b := range bodies {
		literals[i] = b.literals()
		symbols += int64(term.Size(clauseTerm(head, literals[i])))
	}
	if err := t.work(int(symbols)); err != nil {
		return err
	}
	if len(bodies) > 1 {
		if err := t.charge(symbols, at); err != nil {
			return err
		}
	}
	return checkSolved(head, literals, at)
}

// work reports steps, and returns why the translation must stop, if it must.
func (t *translator) work(steps int) error {
	if t.stopped == nil && t.spend != nil {
		t.stopped = t.spend(steps)
	}
	return t.stopped
}
