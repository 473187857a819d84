package reading

import (
	"context"
	"slices"

	"github.com/pleat/pleat/engine/term"
)

// An Event is a step as a sequence chart has it.
type Event struct {
	Actor int // the process that acts; 0 if none does, or it is not known which
	Sends []Message
	Takes []Message // that it removes, or needs and leaves where they are
}

// A Message is an item of a global set or queue, or of a process's queue.
type Message struct {
	Text  string
	Field int
	Sent  int  // the step that sent it; -1 if the first state has it
	Kept  bool // it is taken, and yet stays for others to take
}

// Events returns one event for each step. It runs the model, to learn which messages a step needs.
func (r *Run) Events(ctx context.Context) []Event {
	events := make([]Event, r.Steps())
	for i, actor := range r.actors() {
		events[i].Actor = actor
	}
	needs := make([][]term.Term, len(events))
	if slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Kind != Plain && f.Process == 0 }) {
		needs = r.Needs(ctx, r.file)
	}
	for k, f := range r.Fields {
		if f.Kind == Queue || f.Kind == Set && f.Process == 0 {
			r.traffic(k, needs, events)
		}
	}
	return events
}

// traffic adds the messages that pass through one field.
func (r *Run) traffic(field int, needs [][]term.Term, events []Event) {
	values := r.Fields[field].values
	sent := map[string][]int{} // for each copy of a message, the oldest first
	first, _ := term.Items(values[0])
	for _, m := range first {
		sent[key(m)] = append(sent[key(m)], -1)
	}
	for i := range events {
		e := &events[i]
		removed, added := difference(values[i], values[r.after(i)])
		for _, m := range needs[i] {
			if copies := sent[key(m)]; len(copies) > 0 && !slices.ContainsFunc(removed, func(gone term.Term) bool { return term.Equal(gone, m) }) {
				e.Takes = append(e.Takes, Message{r.item(m), field, copies[0], true})
			}
		}
		for _, m := range removed {
			e.Takes = append(e.Takes, Message{r.item(m), field, sent[key(m)][0], false})
			sent[key(m)] = sent[key(m)][1:]
		}
		for _, m := range added {
			e.Sends = append(e.Sends, Message{r.item(m), field, i, false})
			sent[key(m)] = append(sent[key(m)], i)
		}
	}
}

// actors returns the process that acts in each step. That is the one which the action names, in an argument
// that always names a process that changes if any does. Failing that it is the only one that changes.
func (r *Run) actors() []int {
	actors, changed := make([]int, r.Steps()), make([][]int, r.Steps())
	agrees := map[argument]bool{}
	for i := range actors {
		for _, f := range r.Fields {
			if f.Process > 0 && f.Differs(i, r.after(i)) && !slices.Contains(changed[i], f.Process) {
				changed[i] = append(changed[i], f.Process)
			}
		}
		f, numbers := r.named(i)
		for k, p := range numbers {
			if so, seen := agrees[argument{f, k}]; changed[i] != nil {
				agrees[argument{f, k}] = (so || !seen) && slices.Contains(changed[i], p)
			}
		}
	}
	for i := range actors {
		if len(changed[i]) == 1 {
			actors[i] = changed[i][0]
		}
		f, numbers := r.named(i)
		for k, p := range slices.Backward(numbers) {
			if p > 0 && (r.Translated() || agrees[argument{f, k}]) {
				actors[i] = p
			}
		}
	}
	return actors
}

// named returns the functor of a step's action, and the process that each argument could name, or 0.
func (r *Run) named(step int) (f term.Functor, processes []int) {
	if step >= len(r.Actions) {
		return f, nil
	}
	var order []term.Term // of a translated model's processes, which may be any terms
	if r.Translated() {
		order, _ = term.Items(term.Args(r.States[step])[0])
		slices.SortFunc(order, term.Compare)
		order = slices.CompactFunc(order, term.Equal)
	}
	f, _ = term.FunctorOf(r.Actions[step])
	for _, arg := range term.Args(r.Actions[step]) {
		n, _ := arg.(term.Int)
		if order != nil {
			n = term.Int(slices.IndexFunc(order, func(p term.Term) bool { return term.Equal(p, arg) }) + 1)
		}
		if n < 1 || int(n) > r.Processes {
			n = 0
		}
		processes = append(processes, int(n))
	}
	return f, processes
}
