package proof

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A parsedTrace is a trace that has been replayed, with its text in parts.
type parsedTrace struct {
	header, trailer string
	weights         map[transform.ClauseID]int64 // of the header, for clauses that exist
	staleWeights    bool                         // the header also weighs clauses that do not exist
	parts           []*part
	state           *replay
}

// A part is a block or another step. It stands or falls as a whole.
type part struct {
	text    string // with the comments before it
	verb    string
	entries []*entry
	reason  *trace.Rejection // nil if it stands
	claim   string           // of a conclusion
	program term.Functor
}

func (p *part) verdict() trace.Verdict {
	if p.verb == "proved" || p.verb == "refuted" {
		return trace.Verdict(p.verb)
	}
	return ""
}

func (p *part) concludes() bool { return p.verdict() != "" || p.verb == "program" }

func (p *part) changesProgram() bool {
	return p.verb == "unfold" || p.verb == "fold" || p.verb == "drop" || p.verb == "restate"
}

func join(parts []*part) string {
	var text strings.Builder
	for _, p := range parts {
		text.WriteString(p.text)
	}
	return text.String()
}

// parse replays a trace, and passes over the weights of clauses that root lacks.
func parse(ctx context.Context, root transform.Root, name, text string) (*parsedTrace, error) {
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	in := &reader{file: name, rest: text}
	weights, err := in.header()
	if err != nil {
		return nil, err
	}
	t := &parsedTrace{header: text[:len(text)-len(in.rest)], weights: existing(root, weights)}
	t.staleWeights = len(t.weights) < len(weights)
	if t.state, err = replayFrom(ctx, root, t.weights, in); err != nil {
		return nil, err
	}
	return t, t.divide(ctx)
}

func existing(root transform.Root, weights map[transform.ClauseID]int64) map[transform.ClauseID]int64 {
	if len(weights) == 0 {
		return weights
	}
	clauses := map[term.Functor]int{}
	for _, c := range root.Source().Clauses {
		clauses[terms.Functor(c.Head)]++
	}
	weights = maps.Clone(weights)
	maps.DeleteFunc(weights, func(id transform.ClauseID, _ int64) bool { return id.Number > clauses[id.Predicate] })
	return weights
}

// divide replays the steps and groups their text into parts. A definition within a
// block becomes a part of its own, before the block.
func (t *parsedTrace) divide(ctx context.Context) error {
	r := t.state
	var lines strings.Builder // of the open block
	var steps *entry
	endBlock := func(b *openBlock) {
		t.parts = append(t.parts, &part{text: lines.String(), verb: "claim", entries: []*entry{steps}, reason: b.spoiled})
		lines.Reset()
	}
	rest := r.in.rest
	for l := new(line); r.in.next(l); rest = r.in.rest {
		unread, block, entries := *l, r.block, len(r.entries)
		r.latest = nil
		r.step(l)
		if err := budget.Err(ctx); err != nil {
			return err
		}
		if r.open != nil {
			steps = r.open
		}
		p := &part{text: rest[:len(rest)-len(r.in.rest)], verb: l.verb, entries: r.entries[entries:], reason: r.latest}
		if p.concludes() && len(p.entries) > 0 {
			p.reason = nil // the conclusion stands: the rejection is of an unfinished block before it
		}
		apart := p.concludes() || slices.Contains([]string{"define", "drop", "restate", "empty", "implies", "equivalent"}, p.verb) || block == nil && r.block == nil
		if !apart {
			lines.WriteString(p.text)
		}
		if block != nil && r.block == nil {
			endBlock(block)
		}
		if apart {
			t.parts = append(t.parts, t.named(p, &unread))
		}
	}
	t.trailer = rest
	if block := r.block; block != nil {
		r.leaveBlock()
		endBlock(block)
	}
	for _, p := range t.parts {
		if p.verdict() != "" && r.contradicted[p.claim] {
			p.reason = r.results[p.claim].Reason.(*trace.Rejection)
		}
	}
	return nil
}

// named fills in what a conclusion is about.
func (t *parsedTrace) named(p *part, l *line) *part {
	l.word("a step")
	if p.verdict() != "" {
		p.claim = l.word("a claim").name
	} else if p.verb == "program" && !l.take(':') {
		programs := t.state.programs
		p.program = programs[len(programs)-1].Predicate
	}
	return p
}

func (t *parsedTrace) faulty() bool { return t.staleWeights || len(t.state.rejections) > 0 }

// losses returns the rejected conclusions. It reports another rejected step only if
// the next conclusion stands or there is none, since otherwise that is the loss.
func (t *parsedTrace) losses() (lost []Loss) {
	var stray *trace.Rejection
	noted := map[*trace.Rejection]bool{}
	flush := func() {
		if stray != nil && !noted[stray] {
			lost, noted[stray] = append(lost, Loss{Reason: stray}), true
		}
		stray = nil
	}
	for _, p := range t.parts {
		switch {
		case !p.concludes():
			if stray == nil {
				stray = p.reason
			}
		case p.reason == nil:
			flush()
		default:
			lost = append(lost, Loss{p.claim, p.program, p.verdict(), p.reason})
			stray, noted[p.reason] = nil, true
		}
	}
	flush()
	return lost
}

// without returns the text with no rejected step and no unwanted conclusion. When a
// conclusion is removed, so are the steps between it and the conclusion before, unless
// a step that stays needs them. Any later step is taken to need a step on the program,
// which would keep the derivation of a removed program: dropDerivations removes that anyway.
func (t *parsedTrace) without(unwanted func(*part) bool, dropDerivations bool) string {
	gone := map[*part]bool{}
	weights := maps.Clone(t.weights)
	var roots []*entry
	var fallen *part // the next conclusion, if it is removed
	for _, p := range slices.Backward(t.parts) {
		if p.concludes() {
			fallen = nil
			if p.reason != nil || unwanted(p) {
				fallen, gone[p] = p, true
			}
		}
		switch {
		case dropDerivations && fallen != nil && fallen.verb == "program":
			gone[p] = true
			delete(weights, transform.ClauseID{Predicate: fallen.program, Number: 1}) // as optimize gives it
		case p.reason != nil:
			gone[p] = true
		case fallen == nil:
			roots = append(roots, p.entries...)
		}
	}
	needed := closure(roots...)
	left := slices.DeleteFunc(slices.Clone(t.parts), func(p *part) bool {
		return gone[p] || !slices.ContainsFunc(p.entries, func(e *entry) bool { return needed[e] })
	})
	header := t.header
	if t.staleWeights || len(weights) < len(t.weights) {
		header = headerFor(weights)
	}
	return header + join(left) + t.trailer
}

// headerWith returns the header with more weights.
func (t *parsedTrace) headerWith(more map[transform.ClauseID]int64) string {
	weights := maps.Clone(t.weights)
	maps.Copy(weights, more)
	if maps.Equal(weights, t.weights) {
		return t.header
	}
	return headerFor(weights)
}

// gaps returns the positions among the parts where steps can be inserted. Each is at
// the start or after a conclusion. The first is the latest at which the program is
// still the source's, and the others are all those after it.
func (t *parsedTrace) gaps() []int {
	gaps, changed := []int{0}, false
	for i, p := range t.parts {
		changed = changed || p.changesProgram()
		switch {
		case !p.concludes():
		case changed:
			gaps = append(gaps, i+1)
		default:
			gaps[0] = i + 1
		}
	}
	return gaps
}
