package proof

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/budget"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// Options adjust [Replay]. The zero value prints nothing.
type Options struct {
	Show io.Writer   // if not nil, gets each step and what results from it
	Ops  *syntax.Ops // the operators to show terms with
}

// A Report is what a trace shows of a source.
type Report struct {
	Results    []Result           // one for each statement, in the source's order
	Programs   []Program          // one for each `program` step
	Rejections []*trace.Rejection // in order, without those that only follow from an earlier one
}

// Replay checks a trace against root. A rejected step spoils its block and whatever
// uses that, and the rest is still checked. The error is for text that is no
// trace of a known version, a bad header, a failure to show, or the end of ctx.
func Replay(ctx context.Context, root transform.Root, src syntax.Source, opts Options) (*Report, error) {
	text, err := src.Text()
	if err != nil {
		return nil, err
	}
	in := &reader{file: src.Name, rest: text}
	r, err := newReplay(ctx, root, in)
	if err != nil {
		return nil, err
	}
	r.show = newDisplay(opts)
	for l := new(line); in.next(l); {
		r.latest = nil
		r.step(l)
		// The kernel refuses a step that a limit cuts short, which is no fault of the trace.
		// But a limit that comes after the last step has been accepted takes nothing away.
		if err := budget.Err(ctx); err != nil && (r.latest != nil || in.more()) {
			return nil, errors.Join(err, r.show.flush())
		}
	}
	r.leaveBlock()
	report := &Report{Programs: r.programs, Rejections: r.rejections}
	for _, s := range r.source.Statements {
		result, ok := r.results[s.Name]
		if !ok {
			result = Result{Claim: s.Name, Verdict: trace.Missing}
		}
		report.Results = append(report.Results, result)
	}
	return report, r.show.flush()
}

// newReplay reads the header, and returns the state before the first step.
func newReplay(ctx context.Context, root transform.Root, in *reader) (*replay, error) {
	weights, err := in.header()
	if err != nil {
		return nil, err
	}
	return replayFrom(ctx, root, weights, in)
}

// replayFrom is newReplay for a header that has been read.
func replayFrom(ctx context.Context, root transform.Root, weights map[transform.ClauseID]int64, in *reader) (*replay, error) {
	recorder, err := NewRecorderWithin(ctx, root, weights)
	if budget.IsLimit(err) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", in.file, err)
	}
	return &replay{
		Recorder:     recorder,
		in:           in,
		assumed:      assumptionsByName(recorder.kernel),
		lemmas:       map[string]lemma{},
		undefined:    map[term.Functor]*trace.Rejection{},
		noted:        map[*trace.Rejection]bool{},
		results:      map[string]Result{},
		contradicted: map[string]bool{},
	}, nil
}

// A replay is the state of checking a trace.
type replay struct {
	*Recorder
	in   *reader
	show *display

	assumed map[string][]*transform.Rule
	lemmas  map[string]lemma
	block   *openBlock

	// What a rejected step has spoiled, so that later failures are put down to it.
	undefined map[term.Functor]*trace.Rejection
	derailed  *trace.Rejection // of a step on the program: without it, later clauses have other numbers

	results      map[string]Result
	contradicted map[string]bool // the claims that are both proved and refuted
	programs     []Program
	rejections   []*trace.Rejection
	noted        map[*trace.Rejection]bool
	latest       *trace.Rejection // of the last step that failed, even if an earlier one failed for the same reason
}

// A lemma is what a name stands for: a claim, or why its proof was rejected.
type lemma struct {
	rule    *transform.Rule
	spoiled *trace.Rejection
}

type openBlock struct {
	pos     syntax.Pos
	names   []string
	learned []string  // the names that end with it
	goals   list.List // of openGoal, the current one first
	spoiled *trace.Rejection
}

type openGoal struct {
	*Goal
	line int // that made it
}

// step reads and applies one line.
func (r *replay) step(l *line) {
	r.show.step(l)
	w, label := l.word("a step"), word{}
	if l.take(':') {
		label, w = w, l.word("a step")
	}
	l.verb = w.text
	var err error
	switch onGoal := goalSteps[l.verb] != nil; {
	case onGoal && r.block != nil:
		if r.block.spoiled == nil {
			err = r.stepOnGoal(l, label)
		}
	case l.err != nil:
		err = l.err
	case label.text != "" || onGoal && l.verb != "unfold" && l.verb != "fold":
		err = refuse(strings.TrimSuffix(l.verb, "*"), "only a step on a goal of an open block has this form")
	default:
		err = r.dispatch(l)
	}
	if err != nil {
		r.spoilBlock(r.reject(l.pos(), err))
	}
}

func (r *replay) dispatch(l *line) error {
	switch l.verb {
	case "define":
		r.defineStep(l)
	case "unfold", "fold", "drop", "restate":
		if err := r.stepOnProgram(l); err != nil {
			r.derailed = r.reject(l.pos(), err)
		}
	case "claim":
		return r.claimStep(l)
	case "qed", "abandon":
		r.endBlock(l)
	case "empty", "implies", "equivalent":
		r.checkStep(l)
	case "proved", "refuted":
		r.leaveBlock()
		r.conclusionStep(l)
	case "program":
		r.leaveBlock()
		r.programStep(l)
	case "weight":
		return refuse("weight", "weights are fixed by the header, before the first step")
	case "and":
		return refuse("and", "it must follow `define`")
	default:
		return refuse("step", "`%.30s` is none of define, unfold, fold, drop, restate, claim, split, close, sum, let, evaluate, propagate, learn, qed, abandon, empty, implies, equivalent, proved, refuted, program", l.verb)
	}
	return nil
}

// reject notes why a step failed, and returns the rejection at the root of that.
func (r *replay) reject(pos syntax.Pos, err error) *trace.Rejection {
	rejection, ok := errors.AsType[*trace.Rejection](err)
	switch {
	case ok:
	case r.derailed != nil:
		rejection = r.derailed
	default:
		refused, _ := errors.AsType[*transform.Error](err)
		rejection = &trace.Rejection{Pos: pos, Rule: refused.Rule, Condition: refused.Condition}
	}
	if !r.noted[rejection] {
		r.noted[rejection] = true
		r.rejections = append(r.rejections, rejection)
	}
	r.latest = rejection
	r.show.rejected(rejection)
	return rejection
}

// spoilBlock gives up the open block, whose remaining steps are passed over.
func (r *replay) spoilBlock(why *trace.Rejection) {
	if r.block == nil || r.block.spoiled != nil {
		return
	}
	r.Abandon()
	r.block.spoiled = why
	for _, name := range r.block.names {
		r.lemmas[name] = lemma{spoiled: why}
	}
}

// leaveBlock rejects a block that is open where none can be.
func (r *replay) leaveBlock() {
	if b := r.block; b != nil && b.spoiled == nil {
		r.spoilBlock(r.reject(b.pos, refuse("claim", "the block that begins here has no `qed`")))
	}
	r.forgetBlock()
}

func (r *replay) forgetBlock() {
	if r.block != nil {
		for _, name := range r.block.learned {
			delete(r.lemmas, name)
		}
	}
	r.block = nil
}
