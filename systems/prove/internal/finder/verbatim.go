package finder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine"
	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/program"
	"github.com/pleat/pleat/internal/proof"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/verbatim"
)

// A trace of the verbatim reading has this word and its predicate at the end of its first line, so that
// nothing takes it for one of the logical reading. The line cutsLine follows if a predicate with
// cuts is read as clauses, and then a line for each decided goal.
const (
	verbatimMark = " verbatim "
	cutsLine     = "cuts"
	decideVerb   = "decide "
)

// CutRules bounds the rules of a predicate with cuts that is read as clauses. Stored traces depend on it.
const CutRules = 100

// CutRulesOf returns that bound for a trace, which is 0 unless the trace asks for cuts to be read.
func CutRulesOf(src syntax.Source) int {
	text, _ := src.Text() // replay reports text that cannot be read
	if lines := strings.SplitN(text, "\n", 3); len(lines) > 1 && strings.TrimSpace(lines[1]) == cutsLine {
		return CutRules
	}
	return 0
}

// reading returns the verbatim reading of the file, or nil if the logical one serves p. That one is
// exact for definite clauses, and its traces can hold proofs too.
func (job Job) reading(ctx context.Context, p term.Functor) (*verbatim.File, error) {
	if job.File.Translated() {
		if !job.isDefinite(p) {
			return nil, fmt.Errorf("%s: the clauses for %s are made for proofs, and cannot be written as Prolog", job.File.Name, syntax.Format(p.Indicator()))
		}
		return nil, nil
	}
	file, err := verbatim.Read(job.File.Clauses, CutRules, Spender(ctx))
	if errors.Is(err, verbatim.ErrModules) && job.isDefinite(p) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	survey := file.Survey(terms.MostGeneral(p))
	if job.Theory != nil && (!survey.Reached[p] || survey.Definite && job.Theory.Root().Source().Refused[p] == nil) {
		return nil, nil
	}
	return file, nil
}

func (job Job) isDefinite(p term.Functor) bool {
	if job.Theory == nil {
		return false
	}
	source := job.Theory.Root().Source()
	return source.Refused[p] == nil && program.New(program.FromClauses(source.Clauses)).Predicate(p).Definite()
}

// withKernelsTables adds to a text the table directives of the predicates that the kernel knows by other names.
func withKernelsTables(file *statement.File) []syntax.Clause {
	text := slices.Clip(file.Clauses)
	for _, c := range file.Clauses {
		directive, ok := term.As(c.Term, ":-", 1)
		if !ok {
			continue
		}
		for _, goal := range term.Flatten(",", directive.Arg(0)) {
			if table, ok := term.As(goal, "table", 1); ok {
				syntax.EachSpecified(c.In(), table.Arg(0), func(in term.Term, p term.Functor) {
					module, _ := in.(term.Atom)
					if _, name, found := file.Find(module, p); found && name != p {
						text = append(text, syntax.Clause{Term: term.New(":-", term.New("table", name.Indicator()))})
					}
				})
			}
		}
	}
	return text
}

// misspelt refuses clauses that call what Prolog does not know, if the file has a predicate of a similar name.
func (job Job) misspelt(ctx context.Context, file *verbatim.File, clauses []transform.Clause) error {
	var unknown []term.Functor
	for _, c := range clauses {
		for _, atom := range c.Body {
			if goal := verbatim.Unwrapped(atom); goal != atom {
				unknown = append(unknown, file.Survey(goal).Unknown...)
			}
		}
	}
	if unknown == nil || job.Theory == nil {
		return nil
	}
	var names []string
	seen := map[term.Functor]bool{}
	for _, c := range job.File.Clauses {
		head := term.Flatten(":-", c.Term)[0]
		names = append(names, syntax.Format(terms.Functor(head).Indicator()))
		// What a head mentions may be a goal of an interpreted program, which only seems to be called.
		for todo := term.Args(head); len(todo) > 0 && terms.Functor(head).Name != ":-"; todo = append(todo[1:], term.Args(todo[0])...) {
			seen[terms.Functor(todo[0])] = true
		}
	}
	e := engine.New(engine.Options{})
	defer e.Close()
	for _, q := range unknown {
		if _, changed := job.File.Accessed(q); changed || seen[q] {
			continue
		}
		seen[q] = true
		name := syntax.Format(q.Indicator())
		hint := statement.Suggest(name, names)
		if hint == "" {
			continue
		}
		if defined, err := e.Holds(ctx, "predicate_property(?, defined)", terms.MostGeneral(q)); err == nil && !defined {
			return &syntax.Error{Pos: job.firstCall(q), Msg: "this clause calls " + name + ", which is not defined" + hint}
		}
	}
	return nil
}

// firstCall finds the clause with a call of q or, failing that, with the longest closure for it.
func (job Job) firstCall(q term.Functor) syntax.Pos {
	for ; q.Arity >= 0; q.Arity-- {
		for _, c := range job.File.Clauses {
			for todo := []term.Term{c.Term}; len(todo) > 0; todo = append(todo[1:], term.Args(todo[0])...) {
				if terms.Functor(todo[0]) == q {
					return c.Pos
				}
			}
		}
	}
	return syntax.Pos{File: job.File.Name}
}

// Verbatim reports whether a trace is about the reading of package verbatim.
func Verbatim(text syntax.Source) bool { return verbatimSubject(text) != "" }

// verbatimSubject returns the predicate that such a trace is for, and "" for any other.
func verbatimSubject(src syntax.Source) string {
	text, _ := src.Text() // replay reports text that cannot be read
	first, _, _ := strings.Cut(text, "\n")
	version, subject, _ := strings.Cut(first, verbatimMark)
	if !proof.IsFirstLine(version) {
		return ""
	}
	return strings.TrimSpace(subject)
}

// A wholeTrace is a trace of the verbatim reading. The decided goals are part of what its steps
// start from, so it holds one program and is replaced as a whole.
type wholeTrace struct {
	text    []byte
	changed bool
}

func (w wholeTrace) WriteTo(out io.Writer) (int64, error) {
	return bytes.NewReader(w.text).WriteTo(out)
}
func (w wholeTrace) Changed() bool { return w.changed }
func (w wholeTrace) Grown() bool   { return false }
func (w wholeTrace) Lost() []error { return nil }
func (w wholeTrace) Poorer() bool  { return false }

// optimizeWhole writes a trace to replace old, which must be empty or such a trace for the same predicate.
func (job Job) optimizeWhole(ctx context.Context, file *verbatim.File, p term.Functor, old syntax.Source) (Program, Saved, error) {
	subject := syntax.Format(p.Indicator())
	if text := strings.TrimSpace(string(old.Data)); text != "" && text != strings.TrimSpace(proof.Empty()) && verbatimSubject(old) != subject {
		return Program{}, nil, fmt.Errorf("%s depends on more than definite clauses, so its steps need a trace of their own: name another file than %s", subject, old.Name)
	}
	found, result, err := job.optimize(ctx, file, p, nil)
	if err != nil {
		return Program{}, nil, err
	}
	var steps, text bytes.Buffer
	if _, err := result.Trace.WriteTo(&steps); err != nil {
		return Program{}, nil, err
	}
	version, rest, _ := strings.Cut(steps.String(), "\n")
	fmt.Fprintln(&text, version+verbatimMark+subject)
	if slices.ContainsFunc(file.Clauses(), func(c transform.Clause) bool { return file.Conditions(c.Head) != nil }) {
		fmt.Fprintln(&text, cutsLine)
	}
	for _, goal := range result.Decided {
		fmt.Fprintln(&text, decideVerb+syntax.Format(goal))
	}
	text.WriteString(rest)
	return found, wholeTrace{text.Bytes(), !bytes.Equal(text.Bytes(), old.Data)}, nil
}

// ReplayVerbatim is like [Replay], for a trace of which [Verbatim] holds. It decides no claim.
func ReplayVerbatim(ctx context.Context, job Job, src syntax.Source, show io.Writer) (Report, error) {
	text, err := src.Text()
	if err != nil {
		return Report{}, err
	}
	lines := strings.Split(text, "\n")
	lines[0], _, _ = strings.Cut(lines[0], verbatimMark)
	first, cutRules := 1, CutRulesOf(src)
	if cutRules > 0 {
		first, lines[1] = 2, ""
	}
	var decided []term.Term
	for i := first; i < len(lines) && strings.HasPrefix(lines[i], decideVerb); i++ {
		goal, err := syntax.Parse(syntax.Pos{File: src.Name, Line: i + 1, Column: len(decideVerb) + 1}, lines[i][len(decideVerb):], nil)
		if err != nil {
			return Report{}, err
		}
		decided, lines[i] = append(decided, goal.Term), ""
	}
	file, err := verbatim.Read(job.File.Clauses, cutRules, Spender(ctx))
	if err != nil {
		return Report{}, err
	}
	root, err := job.Seal(decided)
	if err != nil {
		return Report{}, fmt.Errorf("%s: %w", src.Name, err)
	}
	src.Data = []byte(strings.Join(lines, "\n"))
	replayed, err := proof.Replay(ctx, root, src, proof.Options{Show: show, Ops: job.File.Ops})
	if err != nil {
		return Report{}, err
	}
	report := Report{Rejections: replayed.Rejections}
	for _, p := range replayed.Programs {
		report.Programs = append(report.Programs, programOf(ctx, p, file))
	}
	return report, nil
}
