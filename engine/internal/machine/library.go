package machine

import (
	"embed"
	"io/fs"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

//go:embed library/*.pl
var libraryFiles embed.FS

// libraryIndex gives the text of the library's clauses by the name of their head.
// It relies on layout, so that a program pays to parse only what it calls: a
// clause starts a line with its name, and its other lines are indented.
var libraryIndex = sync.OnceValue(func() map[term.Atom]string {
	index := make(map[term.Atom]string, 512)
	files, _ := fs.Glob(libraryFiles, "library/*.pl")
	for _, file := range files {
		data, _ := libraryFiles.ReadFile(file)
		text, name, start, end := string(data), term.Atom(""), 0, 0
		for line := range strings.Lines(text) {
			if next := headName(line); next != "" && next != name {
				index[name] += text[start:end]
				name, start = next, end
			}
			end += len(line)
		}
		index[name] += text[start:]
	}
	delete(index, "")
	return index
})

// headName returns the name of the predicate whose clause or table directive starts on a line, or "".
func headName(line string) term.Atom {
	line = strings.TrimPrefix(line, ":- table ")
	end := 0
	if line[0] == '\'' {
		line = line[1:]
		end = strings.IndexByte(line, '\'')
	} else if 'a' <= line[0] && line[0] <= 'z' {
		end = strings.IndexAny(line, "(/. ")
	}
	return term.Atom(line[:end])
}

type libraryEntry struct {
	clauses []syntax.Clause // as Head :- Body
	tabled  bool
}

// readLibrary returns the library's predicates of one name, by arity.
func readLibrary(name term.Atom) map[int]libraryEntry {
	text, ok := libraryIndex()[name]
	if !ok {
		return nil
	}
	entries := map[int]libraryEntry{}
	for c, err := range syntax.Read(syntax.Source{Name: libraryFile, Data: []byte(text)}, syntax.NewOps()) {
		if err != nil {
			panic(err)
		}
		head, body := splitClause(c.Term)
		if directive, ok := term.As(head, ":-", 1); ok { // the only one is table
			entries[indicated(term.Args(directive.Arg(0))[0]).Arity] = libraryEntry{tabled: true}
			continue
		}
		f, _ := term.FunctorOf(head)
		entry := entries[f.Arity]
		c.Term = term.New(":-", head, body)
		entry.clauses = append(entry.clauses, c)
		entries[f.Arity] = entry
	}
	return entries
}

// inLine reports whether the compiler has its own translation of calls to f.
func inLine(f term.Functor) bool {
	_, isTest := tests[f]
	switch f {
	case term.Functor{Name: "true"}, term.Functor{Name: "fail"}, term.Functor{Name: "false"}, term.Functor{Name: "!"},
		term.Functor{Name: "=", Arity: 2}, term.Functor{Name: "is", Arity: 2}, term.Functor{Name: ":", Arity: 2},
		term.Functor{Name: ",", Arity: 2}, term.Functor{Name: ";", Arity: 2}, term.Functor{Name: "->", Arity: 2},
		term.Functor{Name: "findall", Arity: 3}, term.Functor{Name: "findall", Arity: 4}:
		return true
	}
	return isTest || macros[f] != nil || builtins[f] != nil && builtins[f].run != nil
}

// libraryPred returns a built-in or library predicate, or nil.
func (m *Machine) libraryPred(f word) *pred {
	if p, ok := m.library[f]; ok {
		return p
	}
	name, p := m.atoms.indicator(f), newPred(f)
	// A caller may be in the middle of using this buffer.
	defer func(row []word) { m.row = row }(m.row)
	m.row = nil
	switch {
	case inLine(name): // for call/N: a clause whose body is its head
		head := mostGeneral(name)
		m.addLibraryClause(p, head, head, syntax.Pos{})
	case builtins[name] != nil:
		p.entry = m.keep([]instr{control(builtins[name].control)})
	default:
		entry, ok := readLibrary(name.Name)[name.Arity]
		for _, c := range entry.clauses {
			parts := term.Args(c.Term)
			m.addLibraryClause(p, parts[0], parts[1], c.Pos)
		}
		if entry.tabled {
			m.tabled(p)
		} else if !ok {
			if p.entry = m.refusal(name); p.entry == nil {
				p = nil
			}
		}
	}
	m.library[f] = p
	return p
}

func (m *Machine) addLibraryClause(p *pred, head, body term.Term, pos syntax.Pos) {
	defer func(source string) { m.source = source }(m.source)
	m.source = ""
	if r := m.addClause(p, head, body, pos, false); r != nil {
		r.library = true
	}
}

// mostGeneral returns a call of f whose arguments are distinct variables.
func mostGeneral(f term.Functor) term.Term {
	args := make([]term.Term, f.Arity)
	for i := range args {
		args[i] = term.Var(i)
	}
	return term.New(f.Name, args...)
}
