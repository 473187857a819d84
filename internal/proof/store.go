package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// A Store is a trace that is added to. It keeps the text of the steps that stand,
// comments included, and has no step that [Replay] would reject.
//
// Searches expect the clauses of the source, so what they find goes before the
// first step on the program.
type Store struct {
	root transform.Root
	name string
	*parsedTrace
	lost []Loss

	recorder *Recorder // nil until it is asked for
	writer   *writer
	written  map[*entry]bool // the recorder's entries that the text has
	position map[*entry]int  // of each among the recorder's entries
	taken    int             // how many of the recorder's conclusions Collect has seen

	mutex   sync.Mutex
	changed bool
	added   []string
	results map[string]Result
}

// A Loss is a part of a trace that a [Store] has left out.
type Loss struct {
	Claim   string        // if the part was a conclusion on a claim
	Program term.Functor  // if it was a `program` step
	Verdict trace.Verdict // that it gave the claim
	Reason  error
}

// OpenStore replays a trace, which may be empty, and keeps what stands. It fails
// as [Replay] does, so that text which it cannot judge is never left out.
func OpenStore(ctx context.Context, root transform.Root, src syntax.Source) (*Store, error) {
	text, err := src.Text()
	if err != nil {
		return nil, err
	}
	s := &Store{root: root, name: src.Name}
	if strings.TrimSpace(text) == "" {
		text, s.changed = Empty(), true
	}
	if s.parsedTrace, err = parse(ctx, root, src.Name, text); err != nil {
		return nil, err
	}
	if len(s.state.in.aliases) > 0 {
		return nil, fmt.Errorf("%s defines a predicate that is now built in, so it replays, but cannot be added to: name another file", src.Name)
	}
	return s, s.leaveOut(ctx, func(*part) bool { return false })
}

// leaveOut removes the rejected steps and the unwanted conclusions, with the steps
// that served only them.
func (s *Store) leaveOut(ctx context.Context, unwanted func(*part) bool) error {
	for s.faulty() || slices.ContainsFunc(s.parts, unwanted) {
		s.lost, s.changed = append(s.lost, s.losses()...), true
		next, err := parse(ctx, s.root, s.name, s.without(unwanted, true))
		if err == nil && next.faulty() {
			next, err = parse(ctx, s.root, s.name, s.without(unwanted, false))
		}
		if err != nil {
			return err
		}
		s.parsedTrace = next
	}
	s.results = s.state.results
	return nil
}

// Withdraw leaves out the conclusions on each claim for which doubt gives a reason.
// It must come before [Store.Recorder].
func (s *Store) Withdraw(ctx context.Context, doubt func(Result) error) error {
	doubted := map[string]bool{}
	for _, p := range s.parts {
		if p.verdict() == "" || doubted[p.claim] {
			continue
		}
		if why := doubt(s.results[p.claim]); why != nil {
			doubted[p.claim] = true
			s.lost = append(s.lost, Loss{Claim: p.claim, Verdict: p.verdict(), Reason: why})
		}
	}
	return s.leaveOut(ctx, func(p *part) bool { return p.verdict() != "" && doubted[p.claim] })
}

// Lost returns what has been left out, in the order of the text.
func (s *Store) Lost() []Loss { return s.lost }

// Result returns the verdict on a claim, if the store has one.
func (s *Store) Result(claim string) (Result, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	r, ok := s.results[claim]
	return r, ok
}

// Changed reports whether the store differs from the text that it was opened with.
func (s *Store) Changed() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.changed
}

// Grown reports whether [Store.Collect] has added a verdict.
func (s *Store) Grown() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return len(s.added) > 0
}

// Recorder returns a recorder for searches to go on with. It has the lemmas that
// come before the first step on the program.
func (s *Store) Recorder(ctx context.Context) (*Recorder, error) {
	front := s.parsedTrace
	if at := s.gaps()[0]; at < len(s.parts) {
		var err error
		if front, err = parse(ctx, s.root, s.name, s.header+join(s.parts[:at])); err != nil {
			return nil, err
		}
	}
	r := front.state
	s.recorder, s.writer, s.taken = r.Recorder, r.namingWriter(), len(r.conclusions)
	s.written, s.position = map[*entry]bool{}, map[*entry]int{}
	for _, e := range r.entries {
		// A lemma whose name has been given again is proved again if it is needed.
		s.written[e] = !slices.ContainsFunc(e.proofs, func(n *node) bool { return s.writer.names[n.origin] == "" })
	}
	for name, l := range s.state.lemmas { // so that no new lemma takes its name
		s.writer.assumed[name] = []*transform.Rule{l.rule}
	}
	for _, p := range s.Defined() {
		r.reserved[p] = true
	}
	return r.Recorder, nil
}

// Defined returns the predicates that the steps define, in no order.
func (s *Store) Defined() (defined []term.Functor) {
	for p := range s.state.definition {
		defined = append(defined, p)
	}
	return defined
}

// Collect adds what has been concluded with [Store.Recorder] since the last call,
// unless the store has a verdict on that claim.
func (s *Store) Collect() {
	r := s.recorder
	for i := len(s.position); i < len(r.entries); i++ {
		s.position[r.entries[i]] = i
	}
	for ; s.taken < len(r.conclusions); s.taken++ {
		conclusion := r.conclusions[s.taken]
		if _, has := s.Result(conclusion.result.Claim); has {
			continue
		}
		fresh := []*entry{conclusion}
		for i := 0; i < len(fresh); i++ {
			for e := range fresh[i].needs {
				if !s.written[e] {
					fresh, s.written[e] = append(fresh, e), true
				}
			}
		}
		slices.SortFunc(fresh, func(a, b *entry) int { return cmp.Compare(s.position[a], s.position[b]) })
		for _, e := range fresh {
			e.write(s.writer)
		}
		s.mutex.Lock()
		s.added, s.changed = append(s.added, s.writer.String()), true
		s.results[conclusion.result.Claim] = conclusion.result
		s.mutex.Unlock()
		s.writer.Reset()
	}
}

// WriteTo writes the trace. Like the other methods that only read, it may be
// called while a search goes on.
func (s *Store) WriteTo(w io.Writer) (n int64, err error) {
	s.mutex.Lock()
	at := s.gaps()[0]
	texts := slices.Concat([]string{upgraded(s.header), join(s.parts[:at])}, s.added, []string{join(s.parts[at:]), s.trailer})
	s.mutex.Unlock()
	size, err := io.WriteString(w, strings.Join(texts, ""))
	return int64(size), err
}

// SetProgram puts the trace that derive writes in the place of the store's program
// for p. That trace must conclude a program for p, and define no predicate that is taken.
//
// All derivations in a trace change one program, so two that rewrite the same
// clauses may stand in neither order. It then fails, and the store is of no more use.
func (s *Store) SetProgram(ctx context.Context, p term.Functor, derive func(taken []term.Functor) (io.WriterTo, error)) error {
	before, changed := s.parsedTrace, s.changed
	if err := s.leaveOut(ctx, func(old *part) bool { return old.verb == "program" && old.program == p }); err != nil {
		return err
	}
	steps, err := derive(s.Defined())
	if err != nil {
		return err
	}
	var text strings.Builder
	if _, err := steps.WriteTo(&text); err != nil {
		return err
	}
	derived, err := parse(ctx, s.root, s.name, text.String())
	if err != nil {
		return err
	}
	for _, old := range before.state.programs {
		if old.Predicate == p && sameClauses(old.Theorem.Clauses(), derived.state.programs[0].Theorem.Clauses()) == nil {
			s.parsedTrace, s.changed = before, changed
			return nil
		}
	}
	if slices.ContainsFunc(before.state.programs, func(old Program) bool { return old.Predicate == p }) {
		s.lost = append(s.lost, Loss{Program: p, Reason: errors.New("the new program has other clauses")})
	}
	var conflict *trace.Rejection
	for _, at := range slices.Backward(s.gaps()) {
		header := s.headerWith(derived.weights)
		next, err := parse(ctx, s.root, s.name, header+join(s.parts[:at])+join(derived.parts)+join(s.parts[at:])+s.trailer)
		if err != nil {
			return err
		}
		if !next.faulty() {
			s.parsedTrace, s.changed = next, true
			return nil
		}
		conflict = next.state.rejections[0]
	}
	return fmt.Errorf("%s cannot hold a program for %s as well, since its steps depend on clauses that the new ones change, or the reverse (%s: %s): name another file",
		s.name, formatTerm(p.Indicator()), conflict.Rule, conflict.Condition)
}
