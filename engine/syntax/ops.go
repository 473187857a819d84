package syntax

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/term"
)

const (
	maxPriority  = 1200
	argPriority  = 999
	goalPriority = 900 // of negation, the tightest control construct
)

// An Op is an operator as op/3 declares it. Kind is one of xfx, xfy, yfx, fy, fx, xf and yf.
type Op struct {
	Priority   int
	Kind, Name term.Atom
}

// Ops holds what a program can change about how it is read: the operators, the
// flags double_quotes and back_quotes, and which files and modules it has loaded.
// A nil *Ops stands for the defaults wherever it is only read.
type Ops struct {
	notation
	outer      []notation        // of the modules that are loading this one, user's first
	main       term.Atom         // the last source, if it is a module: its notation is still in force
	loaded     []string          // the files that are not to be loaded again
	opened     []load            // the files that directives named, by their paths
	sources    map[string]uint64 // a hash of the text of each file that was given to Read, by its identity
	identities map[string]string // by path
	loads      []load
	unit       string // see [Ops.Unit]
	space      namespace
}

// A notation is the part of [Ops] that each module has for itself.
type notation struct {
	changed                  map[term.Atom]roles // overrides the default operators
	doubleQuotes, backQuotes term.Atom           // codes, chars, atom or string, or "" for the default
}

// enterModule starts a notation with user's operators and the default flags.
func (o *Ops) enterModule() {
	o.outer = append(o.outer, o.notation)
	o.notation = notation{changed: maps.Clone(o.outer[0].changed)}
}

func (o *Ops) leaveModule() {
	last := len(o.outer) - 1
	o.notation, o.outer = o.outer[last], o.outer[:last]
}

// Adopt gives o the operators, flags and modules of a program that was read with other.
func (o *Ops) Adopt(other *Ops) {
	if other != nil {
		*o = *other.Clone()
	}
}

// Files returns, sorted, the paths of the files that directives have loaded or included.
func (o *Ops) Files() []string {
	if o == nil {
		return nil
	}
	var paths []string
	for _, l := range o.opened {
		paths = append(paths, l.file)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// NewOps returns the default operators, with double quotes read as strings.
func NewOps() *Ops { return new(Ops) }

// An operator is one role of a name: its priority, which is 0 if the name lacks
// that role, and the highest priorities that its operands may have.
type operator struct{ priority, left, right int16 }

type roles struct{ prefix, infix, postfix operator }

// set gives r the role that kind names, and reports whether kind names one.
func (r *roles) set(priority int, kind term.Atom) bool {
	op := operator{int16(priority), int16(priority), int16(priority)}
	if !strings.HasPrefix(string(kind), "y") {
		op.left--
	}
	if strings.HasSuffix(string(kind), "x") {
		op.right--
	}
	if priority == 0 {
		op = operator{}
	}
	switch kind {
	case "fx", "fy":
		r.prefix = op
	case "xfx", "xfy", "yfx":
		r.infix = op
	case "xf", "yf":
		r.postfix = op
	default:
		return false
	}
	return true
}

var defaultOps = sync.OnceValue(func() map[term.Atom]roles {
	table := make(map[term.Atom]roles, 80)
	for _, row := range []struct {
		priority int
		kind     term.Atom
		names    string
	}{
		{1200, "xfx", `:- --> => <=>`},
		{1200, "fx", `:- ?-`},
		{1150, "fx", `table dynamic discontiguous initialization multifile public volatile
			meta_predicate module_transparent thread_local thread_initialization`},
		{1105, "xfy", `|`},
		{1100, "xfy", `;`},
		{1050, "xfy", `-> *->`},
		{1000, "xfy", `,`},
		{900, "fy", `\+ tnot`},
		{800, "xfx", `:=`},
		{700, "xfx", `= \= == \== =@= \=@= @< @=< @> @>= =:= =\= < =< > >= =.. is as >:< :<`},
		{600, "xfy", `:`},
		{500, "yfx", `+ - /\ \/`},
		{400, "yfx", `* / // mod rem div rdiv divmod tdiv xor << >>`},
		{200, "xfx", `**`},
		{200, "xfy", `^`},
		{200, "fy", `- + \`},
		{1, "fx", `$`},
	} {
		for name := range strings.FieldsSeq(row.names) {
			r := table[term.Atom(name)]
			r.set(row.priority, row.kind)
			table[term.Atom(name)] = r
		}
	}
	return table
})

// declarationRoles gives the operators of XSB's declarations. They hold in
// those directives only, or export-3 would not be a pair as it is in SWI-Prolog.
func declarationRoles(name term.Atom) (r roles) {
	switch name {
	case "import", "export", "module", "index", "mode", "use_variant_tabling", "use_subsumptive_tabling":
		r.set(1150, "fx")
	case "from":
		r.set(1100, "xfx")
	}
	return r
}

func (o *Ops) roles(name term.Atom) roles {
	if o == nil {
		return defaultOps()[name]
	}
	return o.notation.roles(name)
}

func (n *notation) roles(name term.Atom) roles {
	if r, ok := n.changed[name]; ok {
		return r
	}
	return defaultOps()[name]
}

// Define declares an operator, as op/3 does. Priority 0 removes one.
func (o *Ops) Define(priority int, kind, name term.Atom) error {
	return o.define(priority, kind, name)
}

func (n *notation) define(priority int, kind, name term.Atom) error {
	r := n.roles(name)
	switch {
	case priority < 0 || priority > maxPriority:
		return fmt.Errorf("operator priority %d is not between 0 and %d", priority, maxPriority)
	case !r.set(priority, kind):
		return fmt.Errorf("operator type %s is not one of xfx, xfy, yfx, fy, fx, xf and yf", Format(kind))
	case name == "," || name == term.Nil || name == "{}" || name == term.Cons || name == ".":
		return fmt.Errorf("%s cannot be declared as an operator", Format(name))
	case name == "|" && priority != 0 && (priority <= 1000 || len(kind) != 3):
		return errors.New("'|' can only be an infix operator of priority above 1000")
	}
	if n.changed == nil {
		n.changed = map[term.Atom]roles{}
	}
	if n.changed[name] = r; r == defaultOps()[name] {
		delete(n.changed, name)
	}
	return nil
}

// All iterates over the operators in force, in order of name.
func (o *Ops) All() iter.Seq[Op] {
	return func(yield func(Op) bool) {
		table := maps.Clone(defaultOps())
		if o != nil {
			maps.Copy(table, o.changed)
		}
		for _, name := range slices.Sorted(maps.Keys(table)) {
			r := table[name]
			for _, op := range []Op{
				{int(r.prefix.priority), "f" + r.prefix.letter(r.prefix.right), name},
				{int(r.infix.priority), r.infix.letter(r.infix.left) + "f" + r.infix.letter(r.infix.right), name},
				{int(r.postfix.priority), r.postfix.letter(r.postfix.left) + "f", name},
			} {
				if op.Priority > 0 && !yield(op) {
					return
				}
			}
		}
	}
}

func (op operator) letter(operand int16) term.Atom {
	if operand == op.priority {
		return "y"
	}
	return "x"
}

// quoted returns what s stands for in double quotes, or in back quotes.
func (o *Ops) quoted(s string, back bool) term.Term {
	var flags notation
	if o != nil {
		flags = o.notation
	}
	form := cmp.Or(flags.doubleQuotes, "string")
	if back {
		form = cmp.Or(flags.backQuotes, "codes")
	}
	switch form {
	case "atom":
		return term.Atom(s)
	case "codes":
		return codes(s)
	case "chars":
		return spell(s, func(r rune) term.Term { return term.Atom(r) })
	}
	return term.String(s)
}

func codes(s string) term.Term { return spell(s, func(r rune) term.Term { return term.Int(r) }) }

func spell(s string, item func(rune) term.Term) term.Term {
	items := make([]term.Term, 0, len(s))
	for _, r := range s {
		items = append(items, item(r))
	}
	return term.List(items...)
}
