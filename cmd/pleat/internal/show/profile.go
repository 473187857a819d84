package show

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/term"
)

// topCosts is how many predicates a profile shows for each of its measures.
const topCosts = 10

// Profile writes a table of the predicates that lead by time, subgoals, answers or memory, in the order of costs.
func Profile(out io.Writer, costs []engine.Cost) error {
	leading := map[term.Functor]bool{}
	for _, measure := range []func(engine.Cost) int64{
		func(c engine.Cost) int64 { return int64(c.Time) },
		func(c engine.Cost) int64 { return c.Subgoals },
		func(c engine.Cost) int64 { return c.Answers },
		func(c engine.Cost) int64 { return c.Memory },
	} {
		ranked := slices.SortedStableFunc(slices.Values(costs), func(a, b engine.Cost) int { return cmp.Compare(measure(b), measure(a)) })
		for _, c := range ranked[:min(len(ranked), topCosts)] {
			leading[c.Predicate] = leading[c.Predicate] || measure(c) > 0
		}
	}
	var total time.Duration
	for _, c := range costs {
		total += c.Time
	}
	var text strings.Builder
	const row = "%9v %6v %10v %12v %10v  %s\n"
	fmt.Fprintf(&text, row, "seconds", "share", "subgoals", "answers", "memory", "predicate")
	others := 0
	for _, c := range costs {
		if !leading[c.Predicate] {
			others++
			continue
		}
		seconds, share := fmt.Sprintf("%.3f", c.Time.Seconds()), fmt.Sprintf("%.0f%%", 100*float64(c.Time)/float64(max(total, 1)))
		if name := screen.Printable(costName(c)); c.Subgoals == 0 {
			fmt.Fprintf(&text, row, seconds, share, "-", "-", "-", name)
		} else {
			fmt.Fprintf(&text, row, seconds, share, c.Subgoals, c.Answers, byteSize(c.Memory), name)
		}
	}
	if others > 0 {
		fmt.Fprintf(&text, "and %d more, which --json lists\n", others)
	} else if len(costs) == 0 {
		text.WriteString("no table, and too little time to sample\n")
	}
	_, err := io.WriteString(out, text.String())
	return err
}

func byteSize(n int64) string {
	if n < 10<<20 {
		return fmt.Sprintf("%d KB", (n+1<<10-1)>>10)
	}
	return fmt.Sprintf("%d MB", n>>20)
}

func costName(c engine.Cost) string {
	if c.Predicate == (term.Functor{}) {
		return "(query)"
	}
	return fmt.Sprint(c.Predicate.Indicator())
}

// ProfileJSON writes all the costs, as one line.
func ProfileJSON(out io.Writer, costs []engine.Cost) error {
	type jsonCost struct {
		Predicate string  `json:"predicate"`
		Seconds   float64 `json:"seconds"`
		Subgoals  int64   `json:"subgoals"`
		Answers   int64   `json:"answers"`
		Bytes     int64   `json:"bytes"`
	}
	all := []jsonCost{}
	for _, c := range costs {
		all = append(all, jsonCost{costName(c), c.Time.Round(time.Microsecond).Seconds(), c.Subgoals, c.Answers, c.Memory})
	}
	return JSON(out, map[string][]jsonCost{"profile": all})
}
