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

// theories has, for each one that has been tested, its assumptions that are false.
type theories struct {
	mu     sync.Mutex
	tested map[*statement.File][]statement.Claim
}

// Theorem returns a trace that may prove the theorem of a theory that opts names.
func (p *Finder) Theorem(ctx context.Context, theory *annotation.Theory, opts prove.Options) (syntax.Source, error) {
	title := book.Theorem + theory.Owner + " " + syntax.Format(term.Atom(opts.Claim))
	section, stored := p.book.Get(title)
	if p.opts.Replay {
		return section.Trace(), nil
	}
	if stored {
		results, _, err := prove.Replay(ctx, theory.File, section.Trace(), nil, opts)
		if err == nil && results[0].Verdict == trace.Proved || ctx.Err() != nil {
			return section.Trace(), nil
		}
	}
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
		if result.Verdict == trace.Proved {
			p.book.Put(title, section)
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

func (ts *theories) refuted(of []*annotation.Theory, assumption string) bool {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	return slices.ContainsFunc(of, func(theory *annotation.Theory) bool {
		name, own := strings.CutPrefix(assumption, theory.Prefix)
		return own && slices.ContainsFunc(ts.tested[theory.File], func(a statement.Claim) bool { return a.Name == name })
	})
}
