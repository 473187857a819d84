package proof

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/terms"
	"github.com/pleat/pleat/transform"
)

// letters returns the names of n variables: A to Z, then A1 to Z1, and so on.
func letters(n int) []string {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	names := make([]string, n)
	for i := range names {
		round, letter := i/len(alphabet), i%len(alphabet)
		names[i] = alphabet[letter : letter+1]
		if round > 0 {
			names[i] += strconv.Itoa(round)
		}
	}
	return names
}

// letterNumber returns the place of a name among the letters, or -1.
func letterNumber(name string) int {
	round, _ := strconv.ParseUint(name[1:], 10, 24)
	if letter := name[0]; 'A' <= letter && letter <= 'Z' && (len(name) == 1 || round > 0 && name[1:] == strconv.Itoa(int(round))) {
		return int(round)*26 + int(letter-'A')
	}
	return -1
}

// atomStyle writes a term as it stands in a body, with its variables named by letters.
func atomStyle(variables int, ops *syntax.Ops) syntax.Style {
	return syntax.Style{Ops: ops, Names: letters(variables), Quoted: true, Priority: 999}
}

func formatAtom(t term.Term, ops *syntax.Ops) string { return atomStyle(term.Span(t), ops).Format(t) }

func formatTerm(t term.Term) string { return formatAtom(t, nil) }

// formatAtoms writes the head and the body atoms of c, with the variables named
// in order of first occurrence.
func formatAtoms(c transform.Clause, ops *syntax.Ops) []string {
	atoms, variables := term.Renumber(terms.Atoms(c)...)
	texts, style := make([]string, len(atoms)), atomStyle(len(variables), ops)
	for i, atom := range atoms {
		texts[i] = style.Format(atom)
	}
	return texts
}

func joinClause(atoms []string) string {
	if len(atoms) == 1 {
		return atoms[0]
	}
	return atoms[0] + " :- " + strings.Join(atoms[1:], ", ")
}

func formatClause(c transform.Clause) string { return joinClause(formatAtoms(c, nil)) }

// brief cuts a text to the length that a message has room for.
func brief(text string) string {
	if start := fmt.Sprintf("%.300s", text); start != text {
		return start + "..."
	}
	return text
}

func briefClause(c transform.Clause) string { return brief(formatClause(c)) }

// formatName writes a name so that it is read back as one word.
func formatName(name string) string {
	text := syntax.Format(term.Atom(name))
	if text[0] == '\'' || !strings.ContainsFunc(text, isDelimiter) {
		return text
	}
	return "'" + strings.ReplaceAll(name, `\`, `\\`) + "'"
}

func formatID(id transform.ClauseID) string {
	return formatName(string(id.Predicate.Name)) + "/" + strconv.Itoa(id.Predicate.Arity) + "." + strconv.Itoa(id.Number)
}
