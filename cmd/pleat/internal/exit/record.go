package exit

import "sync/atomic"

// What the run has met so far, wherever that was.
var warned, assumed, falsified, faulty, answers atomic.Bool

// NoteVerdict records the status of a verdict, or of an error that does not end the run.
func NoteVerdict(s Status) {
	switch s {
	case Falsified:
		falsified.Store(true)
	case BadInput:
		faulty.Store(true)
	}
}

// AnswerAnyhow records that the run is a solver's, for which unknown is an answer like any other.
func AnswerAnyhow() { answers.Store(true) }

// Abandoned returns the status of a run that is ended in the midst of its work.
func Abandoned() Status {
	switch {
	case answers.Load():
		return Success
	case faulty.Load():
		return BadInput
	case falsified.Load():
		return Falsified
	}
	return Undecided
}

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
