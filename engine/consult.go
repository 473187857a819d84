package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/pleat/pleat/engine/internal/machine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// Consult adds a program's clauses to those that the engine has, and runs its
// directives, those of initialization/1 last. It passes over claims. Tables are
// abolished, since new clauses may give new answers.
//
// A source with the name of an earlier one replaces it: that one's clauses, declarations and
// what its directives asserted are removed, with those of the files that only it has loaded.
// Clauses that queries asserted stay, and so do operators, flags and global variables. An empty source leaves nothing
// of its name, and one with no name only adds.
//
// It is a transaction. It reads on after a faulty clause, and returns the faults joined, each a
// *[syntax.Error]; or else a *[LimitError] or a *[HaltError]. After any error, nothing has changed.
func (e *Engine) Consult(ctx context.Context, src syntax.Source) error {
	return e.Update(ctx, func(tx *Tx) error { return tx.Consult(ctx, src) })
}

// EnsureLoaded is [Engine.Consult], but replaces nothing: it passes over a file of the
// operating system's that has been consulted already, or loaded by a directive.
// It is for scripts too: after a *[HaltError], what was loaded before the program halted stays.
func (e *Engine) EnsureLoaded(ctx context.Context, src syntax.Source) error {
	return e.loading(ctx, func(l *loader) error { return l.read(src) })
}

func (e *Engine) loading(ctx context.Context, load func(*loader) error) error {
	return e.use(ctx, need{access: writing}, func(r *replica, m *machine.Machine) (bool, error) {
		err := load(e.newLoader(r, m))
		_, halted := err.(machine.Halted)
		return err == nil || halted, err
	})
}

func (l *loader) consult(src syntax.Source) error {
	if err := l.forget(src.Name); err != nil {
		return err
	}
	err := l.read(src)
	if len(src.Data) == 0 && src.Name != "" {
		l.ops.Forget(src.Name)
	}
	return err
}

func (l *loader) read(src syntax.Source) error {
	if src.Name == "" { // the positions in such sources cannot be told apart
		l.dropTexts(func(r ruleText) bool { return r.pos.File == "" })
	}
	l.ops, l.fromText = l.machine.OwnOps(), true
	clauses := syntax.ReadWith(src, l.ops, syntax.Hooks{Reading: l.isReading, Expand: l.expand, Tests: l.options.Tests})
	if l.options.Rewrite != nil {
		clauses = rewritten(clauses, l.options.Rewrite)
	}
	return l.load(clauses)
}

// forget removes what came from an earlier source of a name.
func (l *loader) forget(name string) error {
	if name == "" {
		return nil
	}
	sources := l.machine.OwnOps().Forget(name)
	if sources == nil {
		return nil
	}
	l.dropTexts(func(r ruleText) bool { return slices.Contains(sources, r.source) })
	return l.machine.Forget(sources)
}

func rewritten(clauses iter.Seq2[syntax.Clause, error], rewrite func(syntax.Clause) []syntax.Clause) iter.Seq2[syntax.Clause, error] {
	return func(yield func(syntax.Clause, error) bool) {
		for c, err := range clauses {
			taken := []syntax.Clause{c}
			if err == nil {
				taken = rewrite(c)
			}
			for _, c := range taken {
				if !yield(c, err) {
					return
				}
			}
		}
	}
}

// Load is [Engine.EnsureLoaded] for clauses that have been read already. It refuses a
// directive that calls op/3 before the last of them, since that comes too late.
// A rule that has no Text may call private predicates, as a query may.
func (e *Engine) Load(ctx context.Context, clauses []syntax.Clause) error {
	return e.loading(ctx, func(l *loader) error {
		return l.load(func(yield func(syntax.Clause, error) bool) {
			for _, c := range clauses {
				if !yield(c, nil) {
					return
				}
			}
		})
	})
}

const maxFaults = 100

// A loader is one run of Consult or Load.
type loader struct {
	options  *Options
	replica  *replica
	ops      *syntax.Ops
	source   string // the unit that is being read
	machine  *machine.Machine
	faults   []error
	module   term.Atom // of the clause in hand
	hooks    hooks
	matching matching
	pure     bool // see [Expand]

	branches   []branch        // the open :- if directives
	later      []syntax.Clause // the goals of initialization/1
	imported   []syntax.Clause // the predicates that import names
	passed     []syntax.Clause // the directives that a predicate of the same name would make goals
	autoTabled []string        // the files that have the directive auto_table
	layout
}

func (e *Engine) newLoader(r *replica, m *machine.Machine) *loader {
	return &loader{options: &e.options, replica: r, machine: m, ops: m.Ops, layout: layout{placed: map[syntax.Predicate]*placement{}}}
}

func (l *loader) load(clauses iter.Seq2[syntax.Clause, error]) error {
	defer l.machine.SetSource("")
	defer l.machine.SetLoading("", "")
	err := l.all(clauses)
	if _, halted := err.(machine.Halted); err == nil || halted && l.faults != nil {
		return errors.Join(l.faults...)
	}
	return err
}

func (l *loader) all(clauses iter.Seq2[syntax.Clause, error]) error {
	merged, opCalls := len(l.ops.Merged()), l.machine.OpCalls()
	var before syntax.Pos
	for c, err := range clauses {
		if !l.fromText && l.machine.OpCalls() != opCalls {
			l.faults = append(l.faults, refusal(before, "this directive calls op/3, but the text after it has been read already: "+
				"declare each operator in a directive of its own, as in :- op(700, xfx, likes)"))
			return nil
		}
		if !l.fromText {
			if err := l.refuseHooks(before, c.In()); err != nil {
				return l.note(before, err)
			}
		}
		before = c.Pos
		if err == nil {
			err = l.clause(c)
		}
		if err := l.note(c.Pos, err); err != nil || len(l.faults) == maxFaults {
			return err
		}
	}
	if err := l.note(before, l.closeRules()); err != nil {
		return err
	}
	for _, fault := range l.ops.Merged()[merged:] {
		l.warn(fault.Pos, fault.Msg)
	}
	for _, b := range l.branches {
		l.faults = append(l.faults, refusal(b.pos, "this :- if has no :- endif"))
	}
	for _, c := range l.imported {
		if err := l.note(c.Pos, l.checkImport(c)); err != nil {
			return err
		}
	}
	for _, c := range l.passed {
		if err := l.note(c.Pos, l.checkPassed(c)); err != nil {
			return err
		}
	}
	l.machine.SetLoading("", "")
	if l.fromText { // the last clause may have been a loaded file's
		if err := l.machine.SetSource(l.ops.Unit()); err != nil {
			return l.note(before, err)
		}
	}
	if err := l.note(before, l.settleTables()); err != nil {
		return err
	}
	for _, c := range l.later {
		if l.faults != nil || l.pure {
			break
		}
		l.module = c.In()
		if err := l.note(c.Pos, l.run(c.Pos, c.Term)); err != nil {
			return err
		}
	}
	return nil
}

// settleTables is for the declarations that depend on the clauses that follow them.
func (l *loader) settleTables() error {
	if l.autoTabled != nil {
		if err := l.tableRecursions(); err != nil {
			return err
		}
	}
	return l.machine.DropHidingTables()
}

// note records a fault of the clause at pos. It returns an error that must end the load.
func (l *loader) note(pos syntax.Pos, err error) error {
	switch err := err.(type) {
	case *machine.Thrown:
		if f, unknown := unknownIn(err.Ball); unknown && err.Pos.Line > 0 {
			err.Pos = l.replica.text().callIn(err.Pos, f)
		} else if unknown {
			pos = l.replica.text().callIn(pos, f)
		}
		fault := refusal(pos, located(err.Pos, describeBall(err.Ball)))
		if err.Cause != nil {
			fault = fmt.Errorf("%w%.0w", fault, err.Cause) // the message has its text already
		}
		l.faults = append(l.faults, fault)
	case *syntax.Error:
		l.faults = append(l.faults, err)
	default:
		return err
	}
	return nil
}

func refusal(pos syntax.Pos, message string) error { return &syntax.Error{Pos: pos, Msg: message} }

func (l *loader) warn(pos syntax.Pos, message string) {
	if l.options.Warn != nil {
		l.options.Warn(pos, message)
	}
}

// enter makes c the clause in hand.
func (l *loader) enter(c syntax.Clause) error {
	if l.fromText {
		l.source = l.ops.Unit()
	}
	l.module = c.In()
	l.machine.SetLoading(l.module, c.Pos.File)
	return l.machine.SetSource(l.source)
}

func (l *loader) clause(c syntax.Clause) error {
	c, err := l.matchingRule(c)
	if err != nil {
		return err
	}
	if err := l.enter(c); err != nil {
		return err
	}
	l.keepText(c)
	if d, ok := term.As(c.Term, ":-", 1); ok {
		l.hooks.askedFor = ""
		if is, err := l.conditional(c.Pos, d.Arg(0)); is || !l.isReading() {
			return err
		}
		return l.directive(c.Pos, d.Arg(0))
	}
	if !l.isReading() {
		return nil
	}
	if f := predicateOf(c); f != l.current || c.Pos.File != l.file {
		if reason := unsupported(f.Functor); reason != "" {
			return refusal(c.Pos, reason)
		}
		if syntax.IsHook(f.Functor) { // its clauses may be anywhere
			l.hooks.askedFor = ""
		} else if err := l.place(f, c.Pos); err != nil {
			return err
		}
	}
	l.checkSingletons(c)
	if rule, ok := term.As(c.Term, ":-", 2); ok && c.Text == "" {
		body, err := l.machine.Named(l.module, rule.Arg(1))
		if err != nil {
			return err
		}
		c.Term = term.New(":-", rule.Arg(0), body)
	}
	return l.machine.AddClause(c)
}

// predicateOf returns the predicate that a clause is for.
func predicateOf(c syntax.Clause) (p syntax.Predicate) {
	module, head := syntax.HeadOf(c.In(), c.Term)
	p.Module, _ = module.(term.Atom)
	p.Functor, _ = term.FunctorOf(head)
	return p
}

// describe looks up a predicate in the module of the clause in hand.
func (l *loader) describe(f term.Functor) (machine.Description, error) {
	return l.machine.Describe(syntax.Predicate{Module: l.module, Functor: f})
}

// unsupported says why a clause for f is refused, if another Prolog would take it
// for more than a clause.
func unsupported(f term.Functor) string {
	switch {
	case f.Name == "=>" && f.Arity == 2:
		return "only a query takes Head => Body rules, with the module, if any, before the head: write Head :- Guard, !, Body, with the guard testing what the head must not bind"
	case f.Name == "<=>" && f.Arity == 2:
		return "<=> rules are not supported: to claim an equivalence, write :- theorem(Name, (Left <=> Right))"
	}
	return ""
}
