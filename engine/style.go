package engine

import (
	"fmt"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// style is what a loader keeps in order to warn of likely slips.
type style struct {
	allowSingletons, allowScattered bool

	current term.Functor // the predicate of the last clause
	file    string       // and its file
	placed  map[term.Functor]*placement
	counts  []int
}

func (l *loader) styleCheck(pos syntax.Pos, args []term.Term) error {
	specs, tail := term.Items(args[0])
	if tail != term.Nil {
		specs = args
	}
	for _, spec := range specs {
		f, _ := term.FunctorOf(spec)
		if f.Arity != 1 || f.Name != "+" && f.Name != "-" {
			return refusal(pos, "style_check takes +Name or -Name, as in style_check(-singleton)")
		}
		switch term.Args(spec)[0] {
		case term.Atom("singleton"):
			l.allowSingletons = f.Name == "-"
		case term.Atom("discontiguous"):
			l.allowScattered = f.Name == "-"
		}
	}
	return nil
}

func (l *loader) checkSingletons(c syntax.Clause) {
	if len(c.Names) == 0 || l.allowSingletons || l.options.Warn == nil {
		return
	}
	l.counts = append(l.counts[:0], make([]int, max(len(c.Names), term.Span(c.Term)))...)
	for v := range term.Vars(c.Term) {
		l.counts[v]++
	}
	var single []string
	for i, name := range c.Names {
		if l.counts[i] == 1 && !strings.HasPrefix(name, "_") {
			single = append(single, name)
		}
	}
	if len(single) == 1 {
		l.warn(c.Pos, fmt.Sprintf("singleton variable %s: write _%[1]s if that is meant", single[0]))
	} else if len(single) > 1 {
		l.warn(c.Pos, "singleton variables "+strings.Join(single, ", ")+": start each with _ if that is meant")
	}
}
