package prove

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/systems/prove/internal/finder"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/statement"
	"github.com/pleat/pleat/transform/trace"
	"github.com/pleat/pleat/transform/verbatim"
)

// allowVerbatim lets a job have the file sealed in the reading of package verbatim.
// From then on j takes only theorems about the latest such root.
func (j *judge) allowVerbatim(ctx context.Context, job *finder.Job, cutRules int) {
	job.Seal = func(decided []term.Term) (root transform.Root, err error) {
		if j.verbatim == nil {
			j.verbatim, err = verbatim.Read(j.file.Clauses, cutRules, finder.Spender(ctx))
		}
		if err == nil {
			root, err = j.verbatim.Root(slices.Clone(decided))
		}
		j.root = root
		return root, err
	}
}

// replayVerbatim checks a trace that holds one program, and so leaves the claims missing.
func replayVerbatim(ctx context.Context, file *statement.File, claims []statement.Claim, text syntax.Source, show io.Writer, start time.Time) (Replayed, error) {
	j, job := judge{file: file}, finder.Job{File: lend(file)}
	j.allowVerbatim(ctx, &job, finder.CutRulesOf(text))
	report, err := finder.ReplayVerbatim(ctx, job, text, show)
	if err != nil {
		return Replayed{}, err
	}
	r := j.replayed(report, start)
	for _, c := range claims {
		r.Results = append(r.Results, Result{Claim: c.Name, Verdict: trace.Missing})
	}
	return r, nil
}

// changedOps returns the declarations that make one table of operators another.
func changedOps(from, to *syntax.Ops) (changes []syntax.Op) {
	before, after := slices.Collect(from.All()), slices.Collect(to.All())
	for _, op := range before {
		if !slices.Contains(after, op) {
			changes = append(changes, syntax.Op{Kind: op.Kind, Name: op.Name})
		}
	}
	return append(changes, slices.DeleteFunc(after, func(op syntax.Op) bool { return slices.Contains(before, op) })...)
}

// writeVerbatim returns the text of each clause, and a file of them and of the directives that they need.
func writeVerbatim(program verbatim.Program, names [][]string, declared *syntax.Ops) (lines []string, file string) {
	var text strings.Builder
	var last term.Functor
	ops := syntax.NewOps()
	write := func(c transform.Clause, names []string) {
		p, _ := term.FunctorOf(c.Head)
		if p != last || text.Len() == 0 {
			text.WriteString("\n")
		}
		last = p
		suggested := map[term.Var]string{}
		for v, name := range names {
			suggested[term.Var(v)] = name
		}
		line := writeClause(c, suggested, ops)
		text.WriteString(line + "\n")
		if p != (term.Functor{Name: ":-", Arity: 1}) {
			lines = append(lines, line)
			return
		}
		for range syntax.Read(syntax.Source{Data: []byte(line)}, ops) { // for its operators
		}
	}
	for _, c := range program.Imports {
		write(transform.Clause{Head: c.Term}, c.Names)
	}
	names = slices.Concat(names, make([][]string, len(program.Rewritten)))
	for i, c := range program.Rewritten {
		atoms, _ := term.Renumber(append([]term.Term{c.Head}, c.Body...)...)
		write(transform.Clause{Head: atoms[0], Body: atoms[1:]}, names[i])
	}
	for _, c := range program.Copied {
		if rule, ok := term.As(c.Term, ":-", 2); ok {
			write(transform.Clause{Head: rule.Arg(0), Body: []term.Term{rule.Arg(1)}}, c.Names)
		} else {
			write(transform.Clause{Head: c.Term}, c.Names)
		}
	}
	if program.Prints {
		for _, op := range changedOps(ops, declared) {
			write(transform.Clause{Head: term.New(":-", term.New("op", term.Int(op.Priority), op.Kind, op.Name))}, nil)
		}
	}
	return lines, strings.TrimPrefix(text.String(), "\n")
}
