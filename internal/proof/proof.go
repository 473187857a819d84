// Package proof records the kernel's steps as a trace, and feeds a trace's steps
// back to the kernel. docs/traces.md describes the format.
//
// A search drives the kernel through a [Recorder], which keeps the steps that the
// kernel accepts and writes those that the conclusions need. [Replay] drives a
// Recorder too, from text, so a proof is counted the same when it is found and
// when it is checked. Where a step leaves out which atom goes with which, replay
// works that out by matching; a Recorder never leaves it out of a step on a goal.
//
// A [Session] is a replay that takes its steps one at a time, for the shell.
// A [Store] is a trace that is added to.
//
// Nothing here is trusted. Callers pass in the [transform.Root] of a file, get the
// kernel's theorems back, and have [trace.Judge] say what those show.
package proof

import (
	"fmt"

	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// Empty returns a trace with no step.
func Empty() string { return fmt.Sprintln(magic, version) }

// The first line of a trace is the magic words and the version.
const (
	magic   = "pleat trace"
	version = 3
)

// A Result is what has become of one claim. Only its Theorem is evidence: the other
// fields are copies for the searches, which anyone can fill.
type Result struct {
	Theorem        *transform.Theorem // nil unless the kernel has decided the claim
	Claim          string
	Verdict        trace.Verdict
	Reason         error               // if rejected, the *[trace.Rejection] that caused it
	Unfolds, Folds int                 // in the proof and the proofs of its lemmas
	Basis          []string            // the assumptions that it rests on
	Bindings       []transform.Binding // if refuted
}

func refuse(rule, format string, args ...any) error {
	return &transform.Error{Rule: rule, Condition: fmt.Sprintf(format, args...)}
}
