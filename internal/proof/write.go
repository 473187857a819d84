package proof

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/transform"
	"github.com/pleat/pleat/transform/trace"
)

// maxIndent keeps the size of a trace linear in the depth of its proofs.
const maxIndent = 12

// WriteTo writes a trace of the conclusions and the steps on the program so far,
// with the definitions and blocks that they need and no others.
func (r *Recorder) WriteTo(out io.Writer) (int64, error) {
	w := r.newWriter()
	w.WriteString(headerFor(r.weights))
	needed := closure(append([]*entry{r.program}, r.conclusions...)...)
	for _, e := range r.entries {
		if needed[e] {
			e.write(w)
		}
	}
	return w.WriteTo(out)
}

func headerFor(weights map[transform.ClauseID]int64) string {
	var text strings.Builder
	fmt.Fprintln(&text, magic, version)
	byText := func(a, b transform.ClauseID) int { return cmp.Compare(a.String(), b.String()) }
	for _, id := range slices.SortedFunc(maps.Keys(weights), byText) {
		fmt.Fprintln(&text, "weight", formatID(id), weights[id])
	}
	return text.String()
}

// newWriter returns a writer that knows the names of the laws and the assumptions.
func (r *Recorder) newWriter() *writer {
	w := &writer{names: map[*transform.Rule]string{}, assumed: assumptionsByName(r.kernel)}
	for name, rules := range w.assumed {
		for i, rule := range rules {
			w.names[rule] = formatName(name)
			if len(rules) > 1 {
				w.names[rule] += "#" + strconv.Itoa(i+1)
			}
		}
	}
	return w
}

// lawNames are what a trace calls the kernel's laws.
var lawNames = [...]string{
	transform.IntegerIsRational: "$integer_is_rational",
	transform.EqualNumbers:      "$equal_numbers",
	transform.Antisymmetry:      "$antisymmetry",
	transform.IsNatural:         "$is_natural",
	transform.Irreflexivity:     "$irreflexivity",
	transform.Transitivity:      "$transitivity",
	transform.Totality:          "$totality",
	transform.NumericOrder:      "$numeric_order",
}

// assumptionsByName returns the assumptions and the laws.
func assumptionsByName(k *transform.Kernel) map[string][]*transform.Rule {
	assumed := map[string][]*transform.Rule{}
	for _, rule := range k.Assumptions() {
		name := rule.Basis()[0]
		assumed[name] = append(assumed[name], rule)
	}
	for i, law := range k.Laws() {
		if assumed[lawNames[i]] == nil {
			assumed[lawNames[i]] = []*transform.Rule{law}
		}
	}
	return assumed
}

// A writer turns entries into lines. It names lemmas as it goes, so the text does
// not depend on the blocks that a search made in vain.
type writer struct {
	bytes.Buffer
	names   map[*transform.Rule]string
	assumed map[string][]*transform.Rule
	lemmas  int
	letters []string
}

func (w *writer) name(rule *transform.Rule) string {
	if w.names[rule] == "" {
		w.names[rule] = formatID(rule.ID())
	}
	return w.names[rule]
}

// rules returns a keyword and the names of the rules, or nothing if there are none.
func (w *writer) rules(keyword string, rules []*transform.Rule) string {
	return phrase(keyword, rules, w.name)
}

func positions(keyword string, atoms []int) string {
	return phrase(keyword, atoms, func(i int) string { return strconv.Itoa(i + 1) })
}

func phrase[T any](keyword string, items []T, format func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	words := []string{keyword}
	for _, item := range items {
		words = append(words, format(item))
	}
	return strings.Join(words, " ")
}

func (w *writer) define(clauses []transform.Clause, weights []int64) {
	verb := "\ndefine "
	for i, c := range clauses {
		w.WriteString(verb)
		if weights[i] != 1 {
			fmt.Fprintf(w, "[%d] ", weights[i])
		}
		fmt.Fprintln(w, formatClause(c))
		verb = "   and "
	}
}

func (w *writer) unfoldClause(c *transform.Rule, at int) {
	fmt.Fprintln(w, "unfold", w.name(c), "at", at+1)
}

func (w *writer) foldClauses(result *transform.Rule, folded, using []*transform.Rule) {
	fmt.Fprintln(w, w.rules("fold", folded), w.rules("using", using), "giving", formatClause(result.Clause()))
}

func (w *writer) drop(c, reason *transform.Rule, on []int) {
	fmt.Fprintln(w, "drop", w.name(c), "by", w.name(reason)+positions(" on", on))
}

func (w *writer) restate(c, lemma *transform.Rule, on []int, result transform.Clause) {
	fmt.Fprintln(w, "restate", w.name(c), "by", w.name(lemma)+positions(" on", on), "giving", formatClause(result))
}

func (w *writer) conclusion(verdict trace.Verdict, claim string, lemmas []*transform.Rule) {
	fmt.Fprintf(w, "\n%s %s%s\n", verdict, formatName(claim), w.rules(" by", lemmas))
}

func (w *writer) block(proofs []*node) {
	w.WriteByte('\n')
	for _, proof := range proofs {
		claim, name := proof.origin, w.nextLemma()
		w.names[claim] = name
		fmt.Fprintf(w, "claim %s%s: %s\n", name, positions(" counting", claim.Counted()), formatClause(claim.Clause()))
	}
	for _, proof := range proofs {
		w.proof(proof, 1, len(proofs) > 1)
	}
	w.WriteString("qed\n")
}

func (w *writer) nextLemma() string {
	for {
		w.lemmas++
		if name := "l" + strconv.Itoa(w.lemmas); w.assumed[name] == nil {
			return name
		}
	}
}

// proof writes the steps of n, depth first. Where there is a choice of goals, the
// first step of each is labelled with its claim or case.
func (w *writer) proof(n *node, depth int, labelled bool) {
	for {
		for _, s := range n.steps {
			w.WriteString(strings.Repeat(" ", min(depth, maxIndent)))
			if labelled {
				w.WriteString(w.name(n.origin) + ": ")
				labelled = false
				depth++
			}
			w.step(s)
			if s.side != nil {
				w.proof(s.side, depth+1, false)
			}
		}
		if len(n.cases) != 1 {
			break
		}
		n = &n.cases[0]
	}
	for i := range n.cases {
		w.proof(&n.cases[i], depth, true)
	}
}

func (w *writer) step(s step) {
	w.WriteString(s.verb)
	beforeFacts, beforeTerm, priority := " ", " ", 1000
	if s.rule != nil {
		w.WriteString(" " + w.name(s.rule))
		beforeFacts, beforeTerm, priority = " on ", " giving ", 999
	}
	for _, at := range s.facts {
		w.WriteString(beforeFacts + strconv.Itoa(at+1))
		beforeFacts = " "
	}
	if s.term != nil {
		text := w.format(s.term, nil, priority)
		if text[0] == ':' { // or the verb would be read as a label
			text = "(" + text + ")"
		}
		w.WriteString(beforeTerm + text)
	}
	w.WriteByte('\n')
}

// format names variables by letters, which it keeps since a goal may have thousands.
func (w *writer) format(t term.Term, ops *syntax.Ops, priority int) string {
	if span := term.Span(t); span > len(w.letters) {
		w.letters = letters(2 * span)
	}
	return syntax.Style{Ops: ops, Names: w.letters, Quoted: true, Priority: priority}.Format(t)
}
