package syntax

import (
	"fmt"
	"hash/maphash"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// maxErrors is the number of errors after which Read gives up: by then the text
// is probably not Prolog.
const maxErrors = 100

// Read streams the clauses of a program. After an error, which is an *[Error], it
// goes on with the next clause, up to a hundred errors.
//
// It obeys the directives that concern reading, and does not yield them: op/3 and
// the flags double_quotes and back_quotes, which change ops; encoding/1; and include/1,
// ensure_loaded/1, consult/1, [File], use_module/1,2 and reexport/1,2 of a file, whose clauses
// come in the directive's place. All but include/1 pass over a file that has been
// read already, even for another source with the same ops. It also notes in ops
// what modules export and import: see [Ops.Path]. See also [Ops.Merged].
//
// Every other directive is yielded as :-(Goal), even if it was written ?-(Goal).
// A loaded file's initialization(Goal) comes at its end, as initialization(Goal, now).
// Grammar rules come translated. The clause end_of_file ends a file. Blocks of plunit tests are passed over.
func Read(src Source, ops *Ops) iter.Seq2[Clause, error] {
	return ReadWith(src, ops, Hooks{Reading: func() bool { return true }})
}

// Hooks let a caller that runs the program take part in reading it.
type Hooks struct {
	// While Reading returns false, as under :- if, the reader yields directives
	// without obeying any, and passes over all else, errors too.
	Reading func() bool
	// Expand, if not nil, is given each term as it was written, and end_of_file at the end
	// of a file that is not included. If it changes one, the reader takes its clauses instead.
	Expand func(Clause) (clauses []Clause, changed bool, err error)
	// Tests has the blocks of plunit tests read, each as a module of its own.
	Tests bool
}

// ReadWith is [Read] with hooks.
func ReadWith(src Source, ops *Ops, hooks Hooks) iter.Seq2[Clause, error] {
	return func(yield func(Clause, error) bool) {
		r := reader{ops: ops, files: src.FS, afford: src.Afford, yield: yield, Hooks: hooks}
		if ops == nil {
			r.ops = NewOps()
		}
		r.readSource(src)
	}
}

func (r *reader) readSource(src Source) {
	o := r.ops
	if o.main != "" {
		o.leaveModule()
		if err := o.importOperators(o.main); err != nil {
			r.report(&Error{Pos: Pos{src.Name, 1, 1}, Msg: err.Error()})
		}
		o.main = ""
	}
	o.noteLoad("", src.Name)
	o.unit = o.identity(src.Name)
	r.unit = &unit{path: src.Name, module: User}
	if o.isNew(src) {
		if src.Name != "" {
			o.loaded = append(o.loaded, src.Name)
		}
		r.read(src)
	}
	if r.unit.scoped {
		o.main = r.unit.module
	}
	if name, ok := o.space.byFile[o.unit]; ok {
		if err := r.importModule(User, name, selection{all: true}, false); err != nil {
			r.report(&Error{Pos: Pos{src.Name, 1, 1}, Msg: err.Error()})
		}
	}
}

// isNew reports whether a source is still to be read.
func (o *Ops) isNew(src Source) bool {
	switch {
	case src.Name == "":
		return true
	case o.isRepeated(src):
		return false
	case slices.Contains(o.loaded, src.Name) && !slices.Contains(o.Files(), src.Name):
		o.loaded = nil // the program is being read anew
		return true
	}
	return len(o.opened) == 0 || !slices.ContainsFunc(o.loaded, o.sameFile(src.Name)) // an earlier source may have loaded it
}

var seed = maphash.MakeSeed()

// isRepeated reports whether src is a file that was an earlier source too, with the same text.
func (o *Ops) isRepeated(src Source) bool {
	if src.FS != nil {
		return false
	}
	if info, err := os.Stat(src.Name); err != nil || !info.Mode().IsRegular() {
		return false
	}
	if o.sources == nil {
		o.sources = map[string]uint64{}
	}
	id, sum := o.identity(src.Name), maphash.Bytes(seed, src.Data)
	repeated := o.sources[id] == sum
	o.sources[id] = sum
	return repeated
}

// A reader is one run of Read.
type reader struct {
	ops    *Ops
	files  fs.FS // nil for the disk
	afford func(path string) error
	yield  func(Clause, error) bool
	Hooks
	done   bool // nothing more may be yielded
	errors int
	open   []string // the names of the files being read, outermost first
	text   string   // of the innermost
	unit   *unit
	last   run // of the clause before
}

func (r *reader) placed(c Clause) Clause {
	if r.unit.module != User {
		c.Module = r.unit.module
	}
	return c
}

func (r *reader) emit(c Clause) { r.done = r.done || !r.yield(r.placed(c), nil) }

func (r *reader) report(err error) {
	r.errors++
	r.done = r.done || !r.yield(Clause{}, err)
}

func (r *reader) read(src Source) {
	text, err := src.Text()
	if err != nil {
		r.report(err)
		return
	}
	defer func(open []string, text string) { r.open, r.text = open, text }(r.open, r.text)
	r.open, r.text = append(r.open, src.Name), text
	p := newParser(Pos{src.Name, 1, 1}, text, r.ops)
	if strings.HasPrefix(text, "#!") {
		p.end = p.lineEnd(0)
	}
	var tests unitTests
	for !r.done {
		p.wrapped = 0
		p.next()
		if p.kind == tokEOF {
			if tests.open != nil {
				r.report(p.at.errorAt(tests.start, "this begin_tests has no end_tests"))
			}
			r.end(p, p.start)
			return
		}
		start := p.start
		if r.errors >= maxErrors {
			r.report(&Error{Pos: p.at.pos(start), Msg: fmt.Sprintf("reading stops here, after %d errors", r.errors)})
			r.done = true
			return
		}
		c, bad := p.clause()
		if !r.Reading() {
			if _, isDirective := term.As(c.Term, ":-", 1); isDirective && bad == nil {
				r.emit(c)
			}
		} else if skipped, err := r.passesOver(&tests, c, start); err != nil {
			r.report(p.at.errorAt(start, err.Error()))
		} else if skipped {
			if bad != nil {
				p.syntaxError(bad) // it finds the end of the clause, which may need the block's own operators
			}
		} else if bad != nil {
			r.report(p.syntaxError(bad))
		} else if bad := p.hiddenComment(c.Term, start); bad != nil {
			r.report(p.at.errorAt(bad.offset, "syntax error: "+bad.msg))
		} else if name, ok := c.Term.(term.Atom); ok && name == endOfFile {
			r.end(p, start)
			return
		} else if r.expand(c, p, start) {
			return
		}
	}
}

const endOfFile = term.Atom("end_of_file")

func (r *reader) end(p *parser, offset int) {
	if r.Expand != nil && r.Reading() && r.open[len(r.open)-1] == r.unit.path {
		r.expand(Clause{Term: endOfFile, Pos: p.at.pos(offset), Text: string(endOfFile)}, p, offset)
	}
}

// expand takes what a term stands for. It reports whether that ends the file.
func (r *reader) expand(c Clause, p *parser, offset int) (ended bool) {
	clauses := []Clause{r.placed(c)}
	if r.Expand != nil {
		if expanded, changed, err := r.Expand(clauses[0]); err != nil {
			r.report(err)
			return false
		} else if changed {
			clauses = expanded
		}
	}
	for _, c := range clauses {
		if name, ok := c.Term.(term.Atom); ok && name == endOfFile {
			return true
		} else if err := r.take(c); err != nil {
			r.report(p.at.errorAt(offset, err.Error()))
		}
	}
	return false
}

// take obeys, translates or yields a clause.
func (r *reader) take(c Clause) error {
	if t, ok := c.Term.(*term.Compound); ok {
		switch {
		case t.Arity() == 1 && (t.Name() == ":-" || t.Name() == "?-"):
			return r.directive(groupOptions(t.Arg(0)), c)
		case t.Arity() == 2 && t.Name() == "-->":
			rule, err := GrammarRule(t.Arg(0), t.Arg(1), term.Var(len(c.Names)))
			if err != nil {
				return err
			}
			c = c.with(rule)
		}
	}
	if r.Tests {
		c = r.asTest(c)
	}
	err := r.noteClause(c)
	if err == nil {
		r.emit(c)
	}
	return err
}

// with returns c with the term t, whose variables it numbers afresh. Those that c
// does not name are anonymous.
func (c Clause) with(t term.Term) Clause {
	renamed, old := term.Renumber(t)
	var names []string
	for _, v := range old {
		name := "_"
		if int(v) < len(c.Names) {
			name = c.Names[v]
		}
		names = append(names, name)
	}
	return Clause{Term: renamed[0], Names: names, Pos: c.Pos, Text: c.Text}
}
