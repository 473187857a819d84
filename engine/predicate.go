package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/term"
)

// A Predicate is a predicate written in Go. It is given the query's context and the
// arguments of a call, and returns the call's answers. Queries call it in parallel.
//
// An error becomes the exception error(go_error(Message), _), which Prolog can catch; one
// that wraps an *[Exception] throws that one's ball. If nothing catches it, or it is thrown
// again, the query's error wraps it. A panic ends the query with a *[PanicError].
//
// It may use the engine, and should pass ctx on: see [ErrNestedWrite]. Such a query is
// like any other, and does not see changes that its caller has yet to commit. It needs
// another copy of the program, and ends with [ErrMemory] if there is no room for one.
type Predicate func(ctx context.Context, args Args) (Answers, error)

// Args are the arguments of a call. Their unbound variables are numbered from 0.
type Args []term.Term

// Scan copies the arguments as [Rows.Scan] copies columns, but a string takes only an atom or a string.
// If a [Predicate] returns its error, that becomes ISO's instantiation error or type error.
func (a Args) Scan(dest ...any) error {
	if len(dest) != len(a) {
		return fmt.Errorf("Scan has %s for %s", count(len(dest), "destination"), count(len(a), "argument"))
	}
	for i, d := range dest {
		if err := (scanner{textOnly: true}).scan(d, a[i]); err != nil {
			return &argumentError{i, err}
		}
	}
	return nil
}

type argumentError struct {
	index int
	err   error
}

func (e *argumentError) Error() string { return fmt.Sprintf("argument %d: %v", e.index+1, e.err) }
func (e *argumentError) Unwrap() error { return e.err }

// Answers are those of a call of a [Predicate]. Nil is none; [If], [One] and [Each] make the others.
type Answers interface{ isAnswers() }

type (
	unchanged struct{}
	one       []any
	each      func(yield func(values ...any) bool) error
)

func (unchanged) isAnswers() {}
func (one) isAnswers()       {}
func (each) isAnswers()      {}

// If is the outcome of a test: one answer that binds nothing, or none.
func If(holds bool) Answers {
	if holds {
		return unchanged{}
	}
	return nil
}

// One is a single answer. It has a value for each argument, which [TermOf] turns into a term and the
// call unifies with it; args[i] leaves argument i as it is. Variables are numbered as in the arguments, and any others are new.
func One(values ...any) Answers { return one(values) }

// Each is any number of answers, which produce gives to yield as if to [One]. It runs as a coroutine, only as far
// as the query needs, so it may be endless, or never start: open what must be closed inside it.
//
// Once yield returns false it must return.
// That happens when the rows are closed, and after a cut, an exception or a limit: at the
// latest before the query calls Go again, gives an answer, or has run for a few more milliseconds.
func Each(produce func(yield func(values ...any) bool) error) Answers { return each(produce) }

// A PanicError ends a query in which a [Predicate] has panicked. Prolog cannot catch it.
type PanicError struct {
	Predicate term.Functor
	Value     any    // what recover returned
	Stack     []byte // as [debug.Stack] has it
}

func (e *PanicError) Error() string {
	return fmt.Sprintf("%v: panic: %v", e.Predicate.Indicator(), e.Value)
}

// Unwrap returns the value, if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// ErrNestedWrite is the error of a change that a [Predicate] makes through the engine, or of its use of a [Tx],
// when its caller is making changes: each would wait for the other. It is known by the predicate's context.
var ErrNestedWrite = errors.New("a Go predicate cannot change the program while its caller does")

// These mark the context of a Go predicate that the writer of a pool has called, and of one that another query has.
type (
	writerKey struct{ *pool }
	readerKey struct{ *pool }
)

// isNested reports whether ctx is that of a Go predicate, whose caller holds a replica until it returns.
func (p *pool) isNested(ctx context.Context) bool {
	return ctx.Value(readerKey{p}) != nil || p.isCalledByWriter(ctx)
}

func (p *pool) isCalledByWriter(ctx context.Context) bool { return ctx.Value(writerKey{p}) != nil }

// Define makes name/arity a predicate written in Go, in place of any earlier one. It lasts
// through reloads, and the program may have no clause or declaration for it.
//
// Its answers may change at any time, so a tabled subgoal that rests on them lasts for one query.
func (e *Engine) Define(name string, arity int, p Predicate) error {
	return e.define(term.Functor{Name: term.Atom(name), Arity: arity}, p, false)
}

// DefinePure is [Engine.Define] for a predicate whose answers depend on its arguments alone. Tables that rest on it are kept.
func (e *Engine) DefinePure(name string, arity int, p Predicate) error {
	return e.define(term.Functor{Name: term.Atom(name), Arity: arity}, p, true)
}

func (e *Engine) define(f term.Functor, p Predicate, pure bool) error {
	if p == nil {
		return fmt.Errorf("the function for %v is nil", f.Indicator())
	}
	g := &goPredicate{f, p, e.pool}
	return e.write(context.Background(), func(_ *replica, m *machine.Machine) error {
		return m.Define(f, &machine.Foreign{Call: g.call, Pure: pure})
	})
}

// A goPredicate is a [Predicate] as the machine calls it.
type goPredicate struct {
	term.Functor
	run  Predicate
	pool *pool
}

func (g *goPredicate) call(ctx context.Context, args []term.Term, writing bool) (answer []term.Term, more *machine.Cursor, err error) {
	defer g.catchPanic(&err)
	if writing {
		ctx = context.WithValue(ctx, writerKey{g.pool}, true)
	} else {
		ctx = context.WithValue(ctx, readerKey{g.pool}, true)
	}
	answers, err := g.run(ctx, slices.Clone(args)) // the machine compares the answer with its own
	if err != nil {
		return nil, nil, g.exception(err)
	}
	switch answers := answers.(type) {
	case unchanged:
		answer = args
	case one:
		answer, err = g.answer(answers)
	case each:
		p := &producer{goPredicate: g, produce: answers}
		more = &machine.Cursor{Next: p.next, Close: p.close}
	}
	return answer, more, err
}

func (g *goPredicate) catchPanic(err *error) {
	if value := recover(); value != nil {
		*err = &PanicError{g.Functor, value, debug.Stack()}
	}
}

// answer gives an error that Prolog cannot catch, since it is a fault in the Go code.
func (g *goPredicate) answer(values []any) (answer []term.Term, err error) {
	if len(values) != g.Arity {
		return nil, fmt.Errorf("%v: an answer has %s", g.Indicator(), count(len(values), "value"))
	}
	answer = make([]term.Term, len(values))
	for i, v := range values {
		if answer[i], err = TermOf(v); err != nil {
			return nil, fmt.Errorf("%v: value %d of an answer: %w", g.Indicator(), i+1, err)
		}
	}
	return answer, nil
}

// A producer is a call that [Each] has answered.
type producer struct {
	*goPredicate
	produce each
	pull    func() ([]term.Term, bool) // nil until the first answer is wanted
	stop    func()
	failure error // of the coroutine, once it has ended
}

func (p *producer) answers(yield func([]term.Term) bool) {
	defer p.catchPanic(&p.failure)
	wanted := true
	err := p.produce(func(values ...any) bool {
		if !wanted {
			panic("yield was called again after it returned false") // or an endless loop would never end
		}
		var answer []term.Term
		answer, p.failure = p.answer(values)
		wanted = p.failure == nil && yield(answer)
		return wanted
	})
	if err != nil && wanted {
		p.failure = p.exception(err)
	}
}

func (p *producer) next() (answer []term.Term, err error) {
	if p.pull == nil {
		p.pull, p.stop = iter.Pull(p.answers)
	}
	answer, _ = p.pull()
	err, p.failure = p.failure, nil
	return answer, err
}

func (p *producer) close() error {
	if p.stop != nil {
		p.stop()
	}
	return p.failure
}

// exception returns what Prolog sees of an error.
func (g *goPredicate) exception(err error) error {
	if given, ok := errors.AsType[*Exception](err); ok {
		ball, invalid := TermOf(given.Ball)
		if invalid != nil {
			return fmt.Errorf("%v: the ball of an exception: %w", g.Indicator(), invalid)
		}
		return thrown(ball, err)
	}
	formal := term.New("go_error", term.Atom(err.Error()))
	if argument, ok := errors.AsType[*argumentError](err); ok {
		if wrong, ok := argument.err.(*mismatch); ok {
			formal = wrong.formal()
		}
	}
	return thrown(term.New("error", formal, term.New("context", g.Indicator(), term.Var(term.Span(formal)))), err)
}

func thrown(ball term.Term, cause error) error {
	renamed, _ := term.Renumber(ball)
	return &machine.Thrown{Ball: renamed[0], Cause: cause}
}

func (m *mismatch) formal() term.Term {
	if _, unbound := m.found.(term.Var); unbound {
		return term.Atom("instantiation_error")
	}
	return term.New("type_error", m.expected, m.found)
}
