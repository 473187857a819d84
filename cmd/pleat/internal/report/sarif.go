package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/cmd/pleat/internal/exit"
	"github.com/pleat/pleat/cmd/pleat/internal/show"
)

// A Review collects all that needs a person's attention, as a log in SARIF 2.1.0. A nil one collects nothing.
type Review struct {
	mu      sync.Mutex
	results []sarifResult
	notes   []sarifNotification
	warned  map[jsonWarning]bool
}

type (
	sarifText struct {
		Text string `json:"text"`
	}
	sarifRegion struct {
		Line   int `json:"startLine"`
		Column int `json:"startColumn,omitempty"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region,omitzero"`
		} `json:"physicalLocation"`
		Message sarifText `json:"message,omitzero"`
	}
	sarifStep struct {
		Location sarifLocation `json:"location"`
	}
	sarifThread struct {
		Steps []sarifStep `json:"locations"`
	}
	sarifFlow struct {
		Threads []sarifThread `json:"threadFlows"`
	}
	sarifNotification struct {
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
	}
	sarifResult struct {
		Rule string `json:"ruleId"`
		sarifNotification
		Flows []sarifFlow `json:"codeFlows,omitempty"`
	}
	sarifRule struct {
		ID          string    `json:"id"`
		Description sarifText `json:"shortDescription"`
	}
	sarifInvocation struct {
		Successful bool                `json:"executionSuccessful"`
		Notes      []sarifNotification `json:"toolExecutionNotifications,omitempty"`
	}
	sarifRun struct {
		Tool struct {
			Driver struct {
				Name  string      `json:"name"`
				Rules []sarifRule `json:"rules"`
			} `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
)

// sarifRules are named for the verdicts, but for the last two.
var sarifRules = []sarifRule{
	{"fails", sarifText{"A property is false in the instance that was checked."}},
	{"refuted", sarifText{"A claim is false."}},
	{"rejected", sarifText{"The kernel refuses a step of the trace."}},
	{"unknown", sarifText{"A claim is undecided."}},
	{"missing", sarifText{"No trace decides a claim."}},
	{"warning", sarifText{"A verdict may mean less than it seems to."}},
	{"error", sarifText{"The input is faulty, or could not be read within the limits."}},
}

// plainText keeps a model's text from being taken for a placeholder or a link.
func plainText(text string) sarifText {
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}", "](", "] (").Replace(text)}
}

// uriOf is relative for a file under the working folder, which a review takes for the repository's root.
func uriOf(path string) string {
	here, _ := os.Getwd()
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	if within, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(within) {
		return (&url.URL{Path: filepath.ToSlash(within)}).String()
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func locationOf(at show.Position, message string) (l sarifLocation) {
	l.Physical.Artifact.URI, l.Physical.Region, l.Message = uriOf(at.File), sarifRegion{at.Line, at.Column}, plainText(message)
	return l
}

func resultAt(rule, level string, at show.Position, message string) sarifResult {
	r := sarifResult{Rule: rule, sarifNotification: sarifNotification{Level: level, Message: plainText(message)}}
	if at.File != "" {
		r.Locations = []sarifLocation{locationOf(at, "")}
	}
	return r
}

// add takes a claim that has been completed.
func (v *Review) add(c Claim) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, w := range c.Warnings {
		if !v.warned[w] {
			v.warned[w], v.results = true, append(v.results, resultAt("warning", "warning", w.Position, w.Message))
		}
	}
	level := "error"
	switch statusOf(c.Verdict) {
	case exit.Success:
		return
	case exit.Undecided:
		level = "warning"
	}
	message := cmp.Or(c.Claim, "the exploration") + ": " + c.Verdict
	if c.Size != nil {
		message += fmt.Sprint(" at size ", *c.Size)
	}
	if c.function != nil && c.Condition != "" {
		message, c.Position = message+": "+c.Condition, show.PositionOf(c.at)
	}
	if c.Reason != "" {
		message += ": " + c.Reason
	}
	var flows []sarifFlow
	if e := c.Counterexample; e != nil {
		var bindings []string
		for name, value := range e.Bindings {
			bindings = append(bindings, name+" = "+value)
		}
		if slices.Sort(bindings); bindings != nil {
			message += " for " + strings.Join(bindings, ", ")
		}
		if e.Setup != nil {
			message += ", and then " + strings.Join(e.Setup, "; ")
		}
		if e.JSONRun != nil {
			flows = []sarifFlow{{[]sarifThread{{stepsOf(e, c.Position)}}}}
		}
	}
	result := resultAt(c.Verdict, level, c.Position, message)
	result.Flows = flows
	v.results = append(v.results, result)
}

// stepsOf puts each state of a run at the clause that led to it, or else at the claim.
func stepsOf(run *counterexample, claim show.Position) []sarifStep {
	states := run.States
	if len(run.Values) == len(states) {
		states = run.Values
	}
	steps := []sarifStep{{locationOf(claim, "0: "+states[0])}}
	for i := range states {
		at, action := claim, ""
		if i < len(run.Clauses) && run.Clauses[i].Line > 0 {
			at = run.Clauses[i]
		}
		if i < len(run.Actions) {
			action = run.Actions[i] + " leads to "
		}
		if i+1 < len(states) {
			steps = append(steps, sarifStep{locationOf(at, fmt.Sprintf("%d: %s%s", i+1, action, states[i+1]))})
		} else if run.Loop != nil {
			steps = append(steps, sarifStep{locationOf(at, fmt.Sprintf("%sstate %d again, and the loop repeats for ever", action, *run.Loop))})
		}
	}
	return steps
}

// addFaults makes each a result too if it has a place, since reviews show only those.
func (v *Review) addFaults(faults []fault) {
	if v == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, f := range faults {
		result := resultAt("error", "error", f.Position, f.Message)
		v.notes = append(v.notes, result.sarifNotification)
		if result.Locations != nil {
			v.results = append(v.results, result)
		}
	}
}

// NewReview returns an empty log.
func NewReview() *Review { return &Review{results: []sarifResult{}, warned: map[jsonWarning]bool{}} }

// Text returns the log so far.
func (v *Review) Text() (*bytes.Buffer, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	run := sarifRun{Invocations: []sarifInvocation{{v.notes == nil, v.notes}}, ColumnKind: "unicodeCodePoints", Results: v.results}
	run.Tool.Driver.Name, run.Tool.Driver.Rules = "pleat", sarifRules
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	text, err := json.MarshalIndent(sarifLog{schema, "2.1.0", []sarifRun{run}}, "", "  ")
	return bytes.NewBuffer(append(text, '\n')), err
}
