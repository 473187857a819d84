package term

import "fmt"

var writer func(Term) string

// UseWriter says how terms are printed. Package syntax, which has the writer and imports this
// one, calls it as the program starts; later calls do nothing. Without that package, terms print as Go values.
func UseWriter(write func(Term) string) {
	if writer == nil {
		writer = write
	}
}

func text(t Term) string {
	if writer == nil {
		return fmt.Sprintf("%#v", t)
	}
	return writer(t)
}

// String returns the atom as writeq/1 writes it, in quotes if it needs them. Its bare text is string(a).
func (a Atom) String() string { return text(a) }

func (n Int) String() string       { return text(n) }
func (b Big) String() string       { return text(b) }
func (f Fraction) String() string  { return text(f) }
func (f Float) String() string     { return text(f) }
func (s String) String() string    { return text(s) }
func (v Var) String() string       { return text(v) }
func (c *Compound) String() string { return text(c) }
