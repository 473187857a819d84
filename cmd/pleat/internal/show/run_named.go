package show

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/cmd/pleat/internal/screen"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems"
	"github.com/pleat/pleat/transform/statement"
)

// NamedRun writes a run of a translated model in the model's names: the first
// state, what each transition changes, and the last state.
func NamedRun(out io.Writer, model statement.Presenter, run systems.Run) {
	states, last, width := run.Shown(), len(run.States)-1, len("init")
	labels := make([]string, len(run.States))
	labels[0] = "init"
	for i, action := range NamedActions(model, run) {
		labels[i+1] = action
		width = max(width, screen.Columns(labels[i+1]))
	}
	digits := len(fmt.Sprint(last))
	line := func(number, label string, parts []string) {
		margin := fmt.Sprintf("  %*s  %s%*s  ", digits, number, label, width-screen.Columns(label), "")
		text := margin
		for i, e := range parts {
			if i > 0 && screen.Columns(text+", "+e) >= maxMarkedWidth {
				fmt.Fprintln(out, text+",")
				text = strings.Repeat(" ", screen.Columns(margin))
			} else if i > 0 {
				text += ", "
			}
			text += e
		}
		fmt.Fprintln(out, text)
	}
	line("0", labels[0], equations(model, nil, states[0]))
	for i := 1; i <= last; i++ {
		line(fmt.Sprint(i), labels[i], equations(model, states[i-1], states[i]))
	}
	if last > 0 {
		line("", "=", equations(model, nil, states[last]))
	}
}

// NamedActions writes each action of a run, in the names of the model if it has any.
func NamedActions(model statement.Presenter, run systems.Run) (actions []string) {
	if model.Action == nil {
		return Texts(run.Actions)
	}
	for i, action := range run.Actions {
		actions = append(actions, model.Action(run.States[i], action))
	}
	return actions
}

// Label writes the name of a variable, or of a row of a matrix as in "Sent[#1]".
func Label(v statement.Variable) string {
	if len(v.Row) == 0 {
		return v.Name
	}
	return v.Name + "[" + strings.Join(v.Row, ", ") + "]"
}

// NamedStates writes each state of a run in the names of the model, if it has any.
func NamedStates(model statement.Presenter, run systems.Run) (states []string) {
	if model.Variables == nil {
		return nil
	}
	for _, s := range run.Shown() {
		states = append(states, NamedState(model, s))
	}
	return states
}

// NamedState writes a state in the names of the model, as in "Turn = #2, Phase = [Idle, Busy]".
func NamedState(model statement.Presenter, state term.Term) string {
	return strings.Join(equations(model, nil, state), ", ")
}

// equations gives each variable its value. If before is not nil, it gives only what
// differs from that state, as in "Phase[#2] = Busy".
func equations(model statement.Presenter, before, state term.Term) (parts []string) {
	var old []statement.Variable
	if before != nil {
		old = model.Variables(before)
	}
	for i, now := range model.Variables(state) {
		switch {
		case old != nil && slices.Equal(old[i].Values, now.Values):
		case !now.Array:
			parts = append(parts, now.Name+" = "+now.Values[0])
		case old == nil:
			parts = append(parts, Label(now)+" = ["+strings.Join(now.Values, ", ")+"]")
		default:
			for p, v := range now.Values {
				if v != old[i].Values[p] {
					parts = append(parts, Label(statement.Variable{Name: now.Name, Row: append(slices.Clip(now.Row), fmt.Sprint("#", p+1))})+" = "+v)
				}
			}
		}
	}
	return parts
}
