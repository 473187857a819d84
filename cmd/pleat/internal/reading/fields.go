package reading

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

const maxSplitDepth = 12 // what lies deeper in a state shares one field

// A splitter cuts the states of a Prolog model into fields. A list whose length never
// changes holds processes. The other arguments of a state are globals, unless they
// are the branches of a tree. A record, whose arguments all have names, is cut further.
type splitter struct {
	*glossary
	branches map[argument]bool // where a term has been seen to hold its own functor
	names    map[term.Functor][]string
	fields   []Field
	records  []string // the form of the processes of each list, where it has names
}

// A part is a piece of the states that is yet to be cut.
type part struct {
	values []term.Term // one for each state
	form   term.Term   // what symmetric/1 says of it, or nil
	path   []string
	depth  int
	inTree bool
}

func (m *Model) split(states []term.Term) (fields []Field, legend string) {
	s := splitter{glossary: m.glossary(), branches: map[argument]bool{}, names: map[term.Functor][]string{}}
	for _, state := range states {
		s.findBranches(state, 0)
	}
	whole := part{values: states}
	if len(m.file.Symmetric) > 0 {
		whole.form = m.file.Symmetric[0].Term
	}
	var says []string
	if form := s.split(whole); isTelling(form) {
		says = append(says, "a state is "+form)
	}
	if len(s.records) == 1 && isTelling(s.records[0]) {
		says = append(says, "a process is "+s.records[0])
	}
	return s.fields, strings.Join(says, ", and ")
}

// isTelling reports whether a form has an argument whose name is more than a letter or two.
func isTelling(form string) bool {
	_, arguments, _ := strings.Cut(form, "(")
	return slices.ContainsFunc(strings.FieldsFunc(arguments, func(r rune) bool { return !unicode.IsLetter(r) }), func(word string) bool { return len(word) > 2 })
}

func formOf(f term.Functor, arguments []string) string {
	return syntax.Style{Quoted: true}.Format(f.Name) + "(" + strings.Join(arguments, ", ") + ")"
}

func (s *splitter) findBranches(t term.Term, depth int) {
	f, _ := term.FunctorOf(t)
	if f.Name == term.Cons || depth == maxSplitDepth {
		return
	}
	for i, arg := range term.Args(t) {
		if g, _ := term.FunctorOf(arg); g == f && f.Arity > 1 && !isOperator(f) {
			s.branches[argument{f, i}] = true
		}
		s.findBranches(arg, depth+1)
	}
}

func isOperator(f term.Functor) bool {
	return f.Arity == 2 && !strings.ContainsFunc(string(f.Name), unicode.IsLetter)
}

func (s *splitter) isNode(f term.Functor) bool {
	for i := range f.Arity {
		if s.branches[argument{f, i}] {
			return true
		}
	}
	return false
}

// namesOf returns the names of the arguments of terms that have so many: a chain of operators has none.
func (s *splitter) namesOf(f term.Functor, count int) []string {
	if count != f.Arity {
		return make([]string, count)
	}
	if s.names[f] == nil {
		s.names[f] = s.arguments(f)
	}
	return s.names[f]
}

func (s *splitter) isRecord(f term.Functor, count int) bool {
	return count > 1 && !slices.Contains(s.namesOf(f, count), "")
}

// split adds the fields of a part. It returns the part's form with their names in it, or "" if it is not cut by arguments.
func (s *splitter) split(p part) (form string) {
	name := strings.Join(p.path, ".")
	if !p.inTree && name != "" && unicode.IsDigit(rune(name[0])) { // it must not look like a process
		name = "arg " + name
	}
	if processes := s.processesIn(p); processes != nil && !p.inTree {
		if p.depth == 0 {
			name = s.commonest(argument{}, nil)
		}
		s.addProcesses(cmp.Or(name, "process"), processes, argumentOf(p.form, "processes", 1, 0))
		return ""
	}
	f, args := argumentColumns(p.values)
	node := s.isNode(f)
	holdsList := slices.ContainsFunc(args, allLists)
	switch {
	case args != nil && p.depth < maxSplitDepth && (p.depth == 0 || node || !p.inTree && (holdsList || s.isRecord(f, len(args)))):
	case p.inTree:
		s.fields = append(s.fields, Field{Label: cmp.Or(name, "root"), Group: "tree", Name: cmp.Or(name, "root"), values: p.values})
		return ""
	default:
		name = cmp.Or(name, "state")
		s.fields = append(s.fields, Field{Label: name, Name: name, Kind: s.kindOf(p.values, p.form), values: p.values})
		return ""
	}
	var forms []string
	for i, label := range s.namesOf(f, len(args)) {
		branch := s.branches[argument{f, i}]
		below := part{args[i], argumentOf(p.form, f.Name, len(args), i), append(slices.Clip(p.path), cmp.Or(label, fmt.Sprint(i+1))), p.depth + 1, node}
		if node && i == 0 && f.Arity > 2 && !branch { // a node's own process goes by the node's name
			below.path = p.path
		}
		isLeaf := !slices.ContainsFunc(args[i], func(t term.Term) bool { _, atom := t.(term.Atom); return !atom || t != args[i][0] })
		if !branch || !isLeaf { // such as nil
			forms = append(forms, cmp.Or(s.split(below), label, "_"))
		}
	}
	if node || isOperator(f) {
		return ""
	}
	return formOf(f, forms)
}

// addProcesses cuts the processes of a list further if all are always the same kind of record.
func (s *splitter) addProcesses(group string, processes [][]term.Term, form term.Term) {
	all := slices.Concat(processes...)
	f, args := argumentColumns(all)
	names, forms := []string{""}, []term.Term{form}
	if s.isRecord(f, len(args)) {
		names, forms = s.namesOf(f, len(args)), nil
		s.records = append(s.records, formOf(f, names))
		for i := range args {
			forms = append(forms, argumentOf(form, f.Name, len(args), i))
		}
	} else {
		args = [][]term.Term{all}
	}
	kinds := make([]Kind, len(args))
	for i := range args {
		kinds[i] = s.kindOf(args[i], forms[i])
	}
	for p, states := range processes {
		for i, name := range names {
			label := strings.TrimSuffix(fmt.Sprintf("%s[%d].%s", group, p+1, name), ".")
			s.fields = append(s.fields, Field{label, group, p + 1, name, kinds[i], args[i][p*len(states):][:len(states)]})
		}
	}
}

// argumentOf returns argument i of a form, if that has the given functor.
func argumentOf(form term.Term, name term.Atom, arity, i int) term.Term {
	if c, ok := term.As(form, name, arity); ok {
		return c.Arg(i)
	}
	return nil
}

// processesIn returns the values of each process, if a part is a list of processes.
func (s *splitter) processesIn(p part) (processes [][]term.Term) {
	if !allLists(p.values) || argumentOf(p.form, "set", 1, 0) != nil || argumentOf(p.form, "list", 1, 0) != nil {
		return nil
	}
	for row, value := range p.values {
		items, _ := term.Items(value)
		if row > 0 && len(items) != len(processes) && p.depth > 0 { // only a whole state may gain and lose processes
			return nil
		}
		processes = fill(processes, items, row, len(p.values))
	}
	return processes
}

func allLists(values []term.Term) bool {
	return !slices.ContainsFunc(values, func(t term.Term) bool {
		_, tail := term.Items(t)
		return tail != term.Nil
	})
}

func (s *splitter) kindOf(values []term.Term, form term.Term) Kind {
	switch {
	case !allLists(values):
		return Plain
	case argumentOf(form, "set", 1, 0) != nil:
		return Set
	}
	first, _ := term.Items(values[0])
	ordered, steady := s.usesSets, len(first) > 0
	for _, value := range values {
		items, _ := term.Items(value)
		ordered, steady = ordered && slices.IsSortedFunc(items, term.Compare), steady && len(items) == len(first)
	}
	switch {
	case steady:
		return Plain
	case ordered:
		return Set
	}
	return Queue
}

// argumentColumns returns the arguments at each position if all values have one
// functor, and are not lists. A chain such as a-b-c counts as one term.
func argumentColumns(values []term.Term) (f term.Functor, columns [][]term.Term) {
	f, _ = term.FunctorOf(values[0])
	for row, value := range values {
		args := term.Args(value)
		g, _ := term.FunctorOf(value)
		if g != f || f.Name == term.Cons {
			return f, nil
		}
		if isOperator(f) {
			args = term.Flatten(f.Name, value)
		}
		if row > 0 && len(args) != len(columns) {
			return f, nil
		}
		columns = fill(columns, args, row, len(values))
	}
	return f, columns
}

func fill(columns [][]term.Term, parts []term.Term, row, rows int) [][]term.Term {
	for i, part := range parts {
		if i == len(columns) {
			columns = append(columns, make([]term.Term, rows))
		}
		columns[i][row] = part
	}
	return columns
}
