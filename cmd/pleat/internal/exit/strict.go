package exit

import "sync/atomic"

var warned, assumed atomic.Bool

// NoteWarning records that the run has given a warning.
func NoteWarning() { warned.Store(true) }

// NoteAssumption records that a verdict of the run rests on an assumption.
func NoteAssumption() { assumed.Store(true) }

// Doubt says what --strict holds against the run, or returns "".
func Doubt() string {
	switch {
	case assumed.Load():
		return "a verdict rests on an assumption"
	case warned.Load():
		return "there is a warning"
	}
	return ""
}
