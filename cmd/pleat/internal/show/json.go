package show

import (
	"encoding/json"
	"io"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/outline"
	"github.com/pleat/pleat/systems"
)

// JSON writes an object on one line.
func JSON[T any](w io.Writer, object T) error {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return err
	}
	_, err := io.WriteString(w, screen.PrintableJSON(line.String()))
	return err
}

// Texts writes terms so that any Prolog reads them back, also as arguments:
// quoted, and with the standard operators only.
func Texts(terms []term.Term) []string {
	style := syntax.Style{Quoted: true, Priority: 999}
	terms, style.Names = outline.NameVariables(terms)
	var written []string
	for _, t := range terms {
		written = append(written, style.Format(t))
	}
	return written
}

// ByName pairs variables with their values.
func ByName(names, values []string) map[string]string {
	bindings := map[string]string{}
	for i, name := range names {
		bindings[name] = values[i]
	}
	return bindings
}

// A Position is a place in a file, as fields of a JSON object.
type Position struct {
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

// PositionOf converts a position.
func PositionOf(at syntax.Pos) Position { return Position{at.File, at.Line, at.Column} }

// A JSONRun is a run as a JSON object.
type JSONRun struct {
	States   []string         `json:"states,omitempty"`
	Actions  []string         `json:"actions,omitempty"`
	Clauses  []Position       `json:"clauses,omitempty"`
	Loop     *int             `json:"loop,omitempty"`
	Fairness []JSONFairAction `json:"fairness,omitempty"`
	Causes   []jsonCause      `json:"causes,omitempty"`
}

type jsonCause struct {
	Predicate string `json:"predicate"`
	Holds     bool   `json:"holds"`
	Position
	Bindings  map[string]string `json:"bindings,omitempty"`
	Processes []int             `json:"processes,omitempty"`
	Items     []string          `json:"items,omitempty"`
}

// RunJSON converts a run. It returns nil for an empty one.
func RunJSON(run systems.Run) *JSONRun {
	if len(run.States) == 0 {
		return nil
	}
	object := &JSONRun{States: Texts(run.States), Actions: Texts(run.Actions), Loop: run.Loop, Fairness: fairnessJSON(run)}
	for _, at := range run.Clauses {
		object.Clauses = append(object.Clauses, PositionOf(at))
	}
	for _, c := range run.Causes {
		bindings := map[string]string{}
		for _, b := range c.Bindings {
			bindings[b.Name] = Texts([]term.Term{b.Value})[0]
		}
		object.Causes = append(object.Causes, jsonCause{c.Predicate, c.Holds, PositionOf(c.Clause), bindings, c.Processes, Texts(c.Items)})
	}
	return object
}
