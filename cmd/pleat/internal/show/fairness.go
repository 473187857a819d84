package show

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
)

// A JSONFairAction says how a loop meets a condition on actions.
type JSONFairAction struct {
	Directive string `json:"directive"`
	Action    string `json:"action"`
	Enabled   []int  `json:"enabled"`
	Taken     []int  `json:"taken"`
}

func fairnessJSON(run systems.Run) (objects []JSONFairAction) {
	for _, a := range run.Fairness {
		directive := "weak_fair"
		if a.Strong {
			directive = "strong_fair"
		}
		objects = append(objects, JSONFairAction{directive, patternText(nil, a.Pattern), a.Enabled, append([]int{}, a.Taken...)})
	}
	return objects
}

func patternText(ops *syntax.Ops, pattern term.Term) string {
	return syntax.Style{Ops: ops, Quoted: true, Priority: 999, Names: slices.Repeat([]string{"_"}, term.Span(pattern))}.Format(pattern)
}

// Fairness says why the loop of a run is fair: a line for the fair actions that it
// takes, and one for each that it enables and does not take.
func Fairness(ops *syntax.Ops, run systems.Run) (lines []string) {
	const most = 8 // of each kind
	var taken, passed []string
	for _, a := range run.Fairness {
		name := patternText(ops, a.Pattern)
		if a.Taken != nil {
			if !slices.Contains(taken, name) {
				taken = append(taken, name)
			}
			continue
		}
		disabled := *run.Loop
		for slices.Contains(a.Enabled, disabled) {
			disabled++
		}
		passed = append(passed, fmt.Sprintf("%s is never taken, which weak fairness allows: it is enabled in state %d, but not in state %d", name, a.Enabled[0], disabled))
	}
	if len(taken) > most {
		taken = append(taken[:most], fmt.Sprintf("and %d more", len(taken)-most))
	}
	if len(passed) > most {
		passed = append(passed[:most], fmt.Sprintf("the same goes for %d more", len(passed)-most))
	}
	if taken != nil {
		lines = append(lines, "fair actions that the loop takes: "+strings.Join(taken, ", "))
	}
	if lines = append(lines, passed...); lines != nil {
		lines = append(lines, "no other fair action is enabled in the loop")
	}
	return lines
}
