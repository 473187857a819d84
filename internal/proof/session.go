package proof

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// unfinished ends a saved block that is still open, so that the trace replays.
const unfinished = "abandon % unfinished: the shell's `load` reopens this block\n"

// A Session takes the steps of a trace one at a time, and can take them back.
//
// Its state is always that of replaying the text that it has accepted. The kernel
// cannot go backwards, so a refusal or an undo replays that text afresh.
type Session struct {
	root   transform.Root
	ops    *syntax.Ops
	state  *replay
	script script
	past   []script // the script before each change
}

// A script is accepted text: the header, and then one step an item.
type script []scriptStep

type scriptStep struct {
	text    string // with its line break, and the comments before it
	verb    string
	inBlock bool // a block is open after it
}

func (s script) String() string {
	var text strings.Builder
	for _, step := range s {
		text.WriteString(step.text)
	}
	return text.String()
}

// NewSession returns a session with no steps, which shows terms with ops.
// If the root is of a [Former] reading, the trace gets a version that says so.
func NewSession(root transform.Root, ops *syntax.Ops, former bool) (*Session, error) {
	s, header := &Session{root: root, ops: ops}, fmt.Sprintln(magic, version)
	if former {
		header = fmt.Sprintln(magic, 2)
	}
	var err error
	s.state, s.script, err = s.replay(context.Background(), "", header)
	return s, err
}

// replay runs a whole trace. With an error comes the script of the steps before it.
func (s *Session) replay(ctx context.Context, file, text string) (*replay, script, error) {
	in := &reader{file: file, rest: text}
	r, err := newReplay(ctx, s.root, in)
	if err != nil {
		return nil, nil, err
	}
	r.Within(context.Background()) // the state outlives ctx
	steps, err := r.run(ctx, script{{text: text[:len(text)-len(in.rest)]}})
	return r, steps, err
}

// run appends to steps those of r.in, up to one that is refused.
func (r *replay) run(ctx context.Context, steps script) (script, error) {
	for l, rest := new(line), r.in.rest; r.in.next(l); rest = r.in.rest {
		if err := ctx.Err(); err != nil {
			return steps, err
		}
		r.step(l)
		if len(r.rejections) > 0 {
			return steps, r.rejections[0]
		}
		steps = append(steps, scriptStep{rest[:len(rest)-len(r.in.rest)], l.verb, r.block != nil})
	}
	return steps, nil
}

// restore returns the state after steps that were accepted before.
func (s *Session) restore(steps script) *replay {
	r, _, err := s.replay(context.Background(), "", steps.String())
	if err != nil {
		panic("proof: replay is not deterministic: " + err.Error())
	}
	return r
}

func (s *Session) advance(r *replay, steps script) {
	s.past = append(s.past, s.script)
	s.state, s.script = r, steps
}

// capture returns what print shows.
func (s *Session) capture(print func(*display)) string {
	var out bytes.Buffer
	d := &display{out: bufio.NewWriter(&out), ops: s.ops, live: true}
	print(d)
	d.out.Flush()
	return out.String()
}

// Do applies the steps of text, whose first line is that of at, and returns what
// results, as replay shows it. If one is refused, it returns a *[trace.Rejection] and
// nothing has changed.
func (s *Session) Do(at syntax.Pos, text string) (shown string, err error) {
	text = strings.TrimSuffix(text, "\n") + "\n"
	if first := (line{text: text}); len(s.script) == 1 && first.sees("weight") {
		return "", s.weigh(at, text)
	}
	var steps script
	shown = s.capture(func(d *display) {
		s.state.in, s.state.show = &reader{file: at.File, rest: text, number: at.Line - 1, aliases: s.state.in.aliases}, d
		steps, err = s.state.run(context.Background(), s.script)
	})
	if err != nil {
		s.state = s.restore(s.script)
		return "", err
	}
	if len(steps) > len(s.script) {
		s.advance(s.state, steps)
	}
	return shown, nil
}

// weigh adds a line to the header.
func (s *Session) weigh(at syntax.Pos, text string) error {
	r, steps, err := s.replay(context.Background(), "", s.script.String()+text)
	if refused, ok := errors.AsType[*transform.Error](err); ok {
		return &trace.Rejection{Pos: at, Rule: refused.Rule, Condition: refused.Condition}
	}
	if rejection, ok := errors.AsType[*trace.Rejection](err); ok {
		rejection.Pos.File, rejection.Pos.Line = at.File, at.Line
	}
	if err == nil {
		s.advance(r, steps)
	}
	return err
}

// Load puts the steps of a trace in the place of the session's. If one of them is
// refused, it keeps those before it, and returns the *[trace.Rejection].
func (s *Session) Load(ctx context.Context, src syntax.Source) error {
	text, err := src.Text()
	if err != nil {
		return err
	}
	text = strings.TrimSuffix(strings.TrimRight(text, " \t\n")+"\n", unfinished)
	r, steps, err := s.replay(ctx, src.Name, text)
	if _, refused := errors.AsType[*trace.Rejection](err); refused && r != nil {
		s.advance(s.restore(steps), steps)
	} else if err == nil {
		s.advance(r, steps)
	}
	return err
}

// Undo takes back the last change, and reports whether there was one.
func (s *Session) Undo() bool {
	last := len(s.past) - 1
	if last < 0 {
		return false
	}
	s.script, s.past = slices.Clip(s.past[last]), s.past[:last]
	s.state = s.restore(s.script)
	return true
}

// WriteTo writes the steps as a trace that [Replay] accepts. It abandons a block
// that is open, in a way that [Session.Load] undoes.
func (s *Session) WriteTo(w io.Writer) (int64, error) {
	text := s.script.String()
	if len(s.state.in.aliases) == 0 {
		text = upgraded(text)
	}
	if s.state.block != nil {
		text += unfinished
	}
	n, err := io.WriteString(w, text)
	return int64(n), err
}

// Result returns the verdict on a claim of the source so far.
func (s *Session) Result(claim string) Result {
	if result, ok := s.state.results[claim]; ok {
		return result
	}
	return Result{Claim: claim, Verdict: trace.Missing}
}
