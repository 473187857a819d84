package shape

import (
	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/linear"
)

// None stands for no field, and is the option of a field that a state lacks.
const None = -1

// A Layout numbers the places at which the terms of a shape differ. A field comes
// after the choice on which its presence depends.
type Layout struct {
	Root   *Node // nil for the empty shape
	Fields []Field
	Arrays []Path // of which there can be features
	// Features have the last fields. They are functions of an atom, and no part of it.
	Features []Feature
}

// A Node is a place in a shape.
type Node struct {
	*Shape
	Choice int       // the field that says which option is taken, or None if there is only one
	Value  int       // the field that holds the number, or None
	Args   [][]*Node // for each case
}

// A Field is a number, or a choice among the options of a node.
type Field struct {
	Node *Node
	Sort Sort // NoNumber for a choice
	// The field is present if Parent is None, or has taken this Option.
	Parent, Option int
}

// NewLayout flattens s, and adds some features.
func NewLayout(s *Shape, features ...Feature) *Layout {
	l := new(Layout)
	if s != nil {
		l.Root, l.Arrays = l.node(s, None, 0), s.Arrays()
	}
	for _, f := range features {
		l.Add(f)
	}
	return l
}

func (l *Layout) node(s *Shape, parent, option int) *Node {
	n := &Node{Shape: s, Choice: None, Value: None}
	add := func(f Field) int {
		l.Fields = append(l.Fields, f)
		return len(l.Fields) - 1
	}
	under := func(int) (int, int) { return parent, option }
	if s.Options() > 1 {
		n.Choice = add(Field{n, NoNumber, parent, option})
		under = func(i int) (int, int) { return n.Choice, i }
	}
	for i, c := range s.Cases {
		parent, option := under(i)
		args := make([]*Node, len(c.Args))
		for j, arg := range c.Args {
			args[j] = l.node(arg, parent, option)
		}
		n.Args = append(n.Args, args)
	}
	if s.Number != NoNumber {
		parent, option := under(len(s.Cases))
		n.Value = add(Field{n, s.Number, parent, option})
	}
	return n
}

// IsInteger reports whether a field, as a variable of a constraint, is an integer.
func (l *Layout) IsInteger(x linear.Var) bool { return l.Fields[x].Sort == Integer }

// A State is a term of a shape, field by field.
type State struct {
	Options []int8 // 0 for a number that is present
	Values  []linear.Number
}

// NewState returns a state in which no field is present yet.
func (l *Layout) NewState() State {
	s := State{make([]int8, len(l.Fields)), make([]linear.Number, len(l.Fields))}
	for i := range s.Options {
		s.Options[i] = None
	}
	return s
}

// Value returns the number in a field.
func (s State) Value(x linear.Var) linear.Number { return s.Values[x] }

// Key returns a text that only equal states share.
func (s State) Key() string {
	var key []byte
	for i, option := range s.Options {
		key = s.Values[i].AppendKey(append(key, byte(option)))
	}
	return string(key)
}

// Read returns the state of a ground term, and whether the shape has it.
func (l *Layout) Read(t term.Term) (State, bool) {
	s := l.NewState()
	return s, l.Root != nil && term.Ground(t) && l.Root.read(t, s)
}

func (n *Node) read(t term.Term, s State) bool {
	option := n.Option(t)
	if n.Choice != None {
		s.Options[n.Choice] = int8(option)
	}
	if option == len(n.Cases) && n.Value != None {
		s.Options[n.Value] = 0
		s.Values[n.Value], _ = linear.NumberOf(t)
	}
	if c, ok := t.(*term.Compound); ok && 0 <= option && option < len(n.Cases) {
		for i, arg := range c.All() {
			if !n.Args[option][i].read(arg, s) {
				return false
			}
		}
	}
	return option >= 0
}

// Term is the converse of [Layout.Read]. It has a new variable where the state does not tell.
func (l *Layout) Term(s State) term.Term {
	var next term.Var
	var write func(n *Node) term.Term
	write = func(n *Node) term.Term {
		option := 0
		if n.Choice != None {
			option = int(s.Options[n.Choice])
		}
		switch {
		case option < len(n.Cases):
			return n.Cases[option].Term(func(i int) term.Term { return write(n.Args[option][i]) })
		case option == len(n.Cases) && n.Value != None:
			return s.Values[n.Value].Term()
		}
		next++
		return next - 1
	}
	return write(l.Root)
}

// Coexist reports whether some state has both of two fields.
func (l *Layout) Coexist(a, b int) bool {
	for a != b && a != None && b != None {
		x, y := l.Fields[a], l.Fields[b]
		if x.Parent == y.Parent {
			return x.Parent == None || x.Option == y.Option
		}
		if x.Parent > y.Parent {
			a = x.Parent
		} else {
			b = y.Parent
		}
	}
	return true
}
