package finder

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/search"
	"github.com/pleat/pleat/internal/search/strategy"
	"github.com/pleat/pleat/systems/prove"
	"github.com/pleat/pleat/systems/verify/internal/book"
	"github.com/pleat/pleat/transform/golang/annotation"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
)

// theories has what is known to be false in each.
type theories struct {
	mu        sync.Mutex
	tested    map[*statement.File][]statement.Claim // the assumptions, once they have been tested
	disproved sync.Map                              // the theorems, by their titles in a trace
}

func titleOf(theory *annotation.Theory, theorem string) string {
	return book.Theorem + theory.Owner + " " + syntax.Format(term.Atom(theorem))
}

// Theorem returns a trace that may prove the theorem of a theory that opts names.
func (p *Finder) Theorem(ctx context.Context, theory *annotation.Theory, opts prove.Options) (syntax.Source, error) {
	title := titleOf(theory, opts.Claim)
	var section book.Section
	stored := p.book.Get(title)
	if p.opts.Replay && len(stored) == 1 {
		return stored[0].Trace(), nil
	}
	for _, section = range stored {
		results, _, err := prove.Replay(ctx, theory.File, section.Trace(), nil, opts)
		if err == nil && results[0].Verdict == trace.Proved || ctx.Err() != nil {
			return section.Trace(), nil
		}
	}
	if p.opts.Replay {
		return section.Trace(), nil
	}
	opts.Timeout -= opts.Timeout / 2 // a function that waits for it may yet do without
	prover, err := prove.NewWithin(ctx, theory.File, opts)
	if err != nil {
		return syntax.Source{}, err
	}
	for result, err := range prover.Prove(ctx) {
		if err == nil {
			section, err = book.NewSection(prover)
		}
		if err != nil {
			return syntax.Source{}, err
		}
		switch result.Verdict {
		case trace.Proved:
			p.book.Put(title, section)
		case trace.Refuted:
			p.disproved.Store(title, true)
		}
	}
	return section.Trace(), nil
}

// doubts warns of the assumptions that have a small counterexample.
func (ts *theories) doubts(ctx context.Context, of []*annotation.Theory) (warnings []statement.Warning) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	if ts.tested == nil {
		ts.tested = map[*statement.File][]statement.Claim{}
	}
	for _, theory := range of {
		refuted, tested := ts.tested[theory.File]
		if !tested {
			if refuted = test(ctx, theory); ctx.Err() == nil {
				ts.tested[theory.File] = refuted
			}
		}
		for _, a := range refuted {
			warnings = append(warnings, statement.Warning{Pos: a.Pos, Message: fmt.Sprintf("the assumption %s is refuted, and is not used", a.Name)})
		}
	}
	return warnings
}

func test(ctx context.Context, theory *annotation.Theory) (refuted []statement.Claim) {
	recorder, err := proof.NewRecorderWithin(ctx, theory.Read.Root(), nil)
	if err != nil {
		return nil
	}
	scheduler := search.New(strategy.Setting{Recorder: recorder, Text: theory.File.Clauses})
	for _, a := range theory.File.Assumptions {
		if problem, err := theory.Read.Problem(a.Name); err == nil {
			if found, _ := scheduler.Test(ctx, problem); found.Verdict == trace.Refuted {
				refuted = append(refuted, a)
			}
		}
	}
	return refuted
}

// unproved warns of an assumption of a function's root that does not stand, if it is a theory's theorem.
func (ts *theories) unproved(of []*annotation.Theory, assumption string) []statement.Warning {
	for _, theory := range of {
		for _, theorem := range theory.File.Claims {
			if theory.Prefix+theorem.Name != assumption {
				continue
			}
			state := "not proved"
			if _, refuted := ts.disproved.Load(titleOf(theory, theorem.Name)); refuted {
				state = "refuted"
			}
			return []statement.Warning{{Pos: theorem.Pos, Message: fmt.Sprintf("the theorem %s is %s, and is not used", theorem.Name, state)}}
		}
	}
	return nil
}

func (ts *theories) refuted(of []*annotation.Theory, assumption string) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.ContainsFunc(of, func(theory *annotation.Theory) bool {
		name, own := strings.CutPrefix(assumption, theory.Prefix)
		return own && slices.ContainsFunc(ts.tested[theory.File], func(a statement.Claim) bool { return a.Name == name })
	})
}
