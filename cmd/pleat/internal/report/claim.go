package report

import (
	"fmt"
	"time"

	"github.com/pleat/pleat/cmd/pleat/internal/picture"
	"github.com/pleat/pleat/cmd/pleat/internal/reading"
	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/transform"
)

// A Claim is the outcome for one claim. Its exported fields are the JSON object.
type Claim struct {
	Claim   string  `json:"claim"`
	Verdict string  `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	Seconds float64 `json:"seconds"`
	Kept    bool    `json:"kept,omitempty"`
	Numbers string  `json:"numbers,omitempty"`
	*spaceCounts
	*walkCounts
	*proofCounts
	*function
	Learned        []string                `json:"invariant,omitempty"`
	Counterexample *counterexample         `json:"counterexample,omitempty"`
	Warnings       []jsonWarning           `json:"warnings,omitempty"`
	Why            *show.JSONJustification `json:"why,omitempty"`
	show.Position
	Size *int `json:"size,omitempty"`

	why      []*systems.Step
	elapsed  time.Duration
	run      systems.Run
	bindings []transform.Binding
}

type spaceCounts struct {
	States      int64             `json:"states"`
	Transitions int64             `json:"transitions"`
	Deadlocks   *int64            `json:"deadlocks,omitempty"`
	Symmetry    systems.Reduction `json:"symmetry,omitempty"`
	zones       bool
}

type walkCounts struct {
	Walks int64 `json:"walks"`
	Steps int64 `json:"steps"`
}

type proofCounts struct {
	Unfolds int      `json:"unfolds"`
	Folds   int      `json:"folds"`
	Basis   []string `json:"basis"`
}

type counterexample struct {
	*show.JSONRun
	Bindings map[string]string `json:"bindings,omitzero"`
	Values   []string          `json:"values,omitempty"`
	Setup    []string          `json:"setup,omitempty"`
}

// translate gives a run of a translated model its states and actions in the model's names.
func (c *counterexample) translate(model *reading.Model, run systems.Run) {
	if !model.Translated() {
		return
	}
	for _, s := range run.Shown() {
		c.Values = append(c.Values, model.State(s))
	}
	for i, action := range run.Actions {
		c.Actions[i] = model.Action(run.States[i], action)
	}
}

type jsonWarning struct {
	show.Position
	Message string `json:"message"`
}

func warningsJSON(warnings []systems.Warning) (objects []jsonWarning) {
	for _, w := range warnings {
		objects = append(objects, jsonWarning{show.PositionOf(w.Pos), w.Message})
	}
	return objects
}

// completed fills in the fields that only the JSON object has.
func (r Claim) completed(model *reading.Model) Claim {
	r.Seconds = seconds(r.elapsed)
	if len(r.run.States) > 0 {
		r.Counterexample = &counterexample{JSONRun: show.RunJSON(r.run)}
		r.Counterexample.translate(model, r.run)
		if names, values := r.instance(); r.Verdict == "fails" && names != nil {
			r.Counterexample.Bindings = show.ByName(names, show.Texts(values))
		}
	} else if r.Verdict == "refuted" && r.function == nil {
		names, values := r.instance()
		r.Counterexample = &counterexample{Bindings: show.ByName(names, show.Texts(values))}
	}
	r.Why = show.JustificationJSON(r.why)
	return r
}

// instance returns the variables and values that refute the claim.
func (r Claim) instance() (names []string, values []term.Term) {
	for _, b := range r.bindings {
		names, values = append(names, b.Name), append(values, b.Value)
	}
	return names, values
}

func (r Claim) figures() []string {
	figures := r.counts()
	if r.Numbers != "" {
		figures = append(figures, "over the rationals")
	}
	if r.Kept {
		figures = append(figures, "kept")
	}
	if r.function != nil && r.Reused {
		figures = append(figures, "reused")
	}
	return append(figures, fmt.Sprintf("%.2f s", r.elapsed.Seconds()))
}

func (r Claim) counts() (figures []string) {
	switch {
	case r.walkCounts != nil:
		figures = append(figures, screen.Count(r.Walks, "walk"), screen.Count(r.Steps, "step"))
	case r.spaceCounts == nil || r.States == 0:
	case r.zones:
		figures = append(figures, screen.Count(r.States, "zone"))
	default:
		states := screen.Count(r.States, "state")
		if r.Symmetry != "" {
			states += " up to " + string(r.Symmetry) + " symmetry"
		}
		figures = append(figures, states, screen.Count(r.Transitions, "transition"))
		if r.Deadlocks != nil && (*r.Deadlocks > 0 || r.Verdict == string(systems.Explored)) {
			figures = append(figures, screen.Count(*r.Deadlocks, "state")+" with no successor")
		}
	}
	if r.proofCounts != nil && r.function == nil && r.Unfolds+r.Folds > 0 {
		figures = append(figures, screen.Count(r.Unfolds, "unfolding"), screen.Count(r.Folds, "fold"))
	}
	return figures
}

// seconds has at most six decimals, which d.Seconds() does not promise after rounding.
func seconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1e6 }

// Checked reports a result of check.
func Checked(r systems.Result) Claim {
	return Claim{
		Claim: r.Claim, Verdict: string(r.Verdict), Reason: r.Reason, Warnings: warningsJSON(r.Warnings), elapsed: r.Elapsed,
		spaceCounts: &spaceCounts{r.States, r.Transitions, r.Deadlocks, r.Symmetry, r.Zones}, run: r.Run, why: r.Why, bindings: r.Bindings,
		walkCounts: (*walkCounts)(r.Walked),
	}
}

// Proved reports a result of prove or replay.
func Proved(r prove.Result) Claim {
	c := Claim{
		Claim: r.Claim, Verdict: string(r.Verdict), Reason: r.Reason, Warnings: warningsJSON(r.Warnings), elapsed: r.Elapsed,
		proofCounts: &proofCounts{r.Unfolds, r.Folds, append([]string{}, r.Basis...)},
		Kept:        r.Kept, Learned: r.Learned, run: r.Run, bindings: r.Bindings,
	}
	if r.Rational {
		c.Numbers = "rational"
	}
	return c
}

// Picture returns what a picture shows of the claim.
func (r Claim) Picture() picture.Claim {
	c := picture.Claim{
		Name: r.Claim, Verdict: r.Verdict, Status: statusOf(r.Verdict), Reason: r.Reason, Figures: r.counts(),
		Invariant: r.Learned, Bindings: r.bindings, Run: r.run,
	}
	if r.proofCounts != nil {
		c.Basis = r.Basis
	}
	return c
}
