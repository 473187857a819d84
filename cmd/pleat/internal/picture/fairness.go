package picture

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
)

const maxFairActions = 200

// A fairness says how a loop meets the conditions on the actions that it enables.
type fairness struct {
	Actions []fairAction
	Note    string
}

type fairAction struct{ Action, Kind, Enabled, Taken string }

func fairnessOf(run *reading.Run) *fairness {
	if len(run.Fairness) == 0 {
		return nil
	}
	f := &fairness{Note: "No other fair action is enabled in the loop."}
	if more := len(run.Fairness) - maxFairActions; more > 0 {
		f.Note = fmt.Sprintf("Not shown: %s.", screen.Count(more, "more fair action"))
	}
	for _, a := range run.Fairness[:min(len(run.Fairness), maxFairActions)] {
		kind := "weak"
		if a.Strong {
			kind = "strong"
		}
		taken := cmp.Or(spans(a.Taken), "none, which is fair: it is not always enabled")
		f.Actions = append(f.Actions, fairAction{abridge(run.Action(nil, a.Pattern)), kind, spans(a.Enabled), taken})
	}
	return f
}

// spans writes rising numbers as in "1, 3–5".
func spans(numbers []int) string {
	var words []string
	for len(numbers) > 0 {
		word, n := fmt.Sprint(numbers[0]), 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		if n > 1 {
			word += fmt.Sprint("–", numbers[n-1])
		}
		words, numbers = append(words, word), numbers[n:]
	}
	return abridge(strings.Join(words, ", "))
}
