package example

import (
	"fmt"
	"go/types"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/term"
	"github.com/pleat/pleat/internal/gotest/scope"
	"github.com/pleat/pleat/internal/search/code/run"
	"github.com/pleat/pleat/transform/golang/memory"
)

const (
	short      = 16      // the most zeros that a literal lists
	long       = 1 << 12 // the most elements in a literal that is mostly zeros
	maxBytes   = 1 << 32 // in one object
	maxSamples = 128
)

// A printer writes values as Go text. An object with one reference is written in its
// place. Any other is declared first, and one on a cycle is declared empty and filled last.
type printer struct {
	*world
	*speller
	state  *state
	names  *scope.Names
	export func(*types.Var) string // names a pointer to another package's unexported variable

	bindings []Binding
	setup    []string
	wanted   map[*object]string // the parameter that is to be the object's name
	samples  *[]string          // the numbers and strings so far
	opaque   *[]term.Term       // the values of type parameters, each of which is written as its number
}

// value returns a value of type t, as an expression that may be assigned to one.
func (p *printer) value(v *value, t types.Type) string {
	real := p.instantiate(t)
	switch u := memory.Under(t).(type) {
	case *types.Struct:
		return p.structure(v, u, real)
	case *types.Array:
		return p.disguise(real, func(as types.Type) string { return p.text(as) + p.elements(v, u.Elem(), u.Len(), false) })
	}
	switch {
	case v == nil:
		return p.zero(real)
	case v.reference != nil:
		return p.disguise(real, func(as types.Type) string { return p.reference(v.reference, as) })
	case memory.Is(t, types.IsString):
		return p.sample(p.str(v.scalar, real), "string")
	case memory.Is(t, types.IsBoolean):
		return "true"
	case memory.Is(t, types.IsInteger):
		return p.sample(number(v.scalar, real), memory.Under(t).(*types.Basic).Name())
	}
	return p.anything(v.scalar, real)
}

// sample notes a number or a string, at which quantifiers will be tried, and returns its text.
func (p *printer) sample(text, basic string) string {
	if typed := basic + "(" + text + ")"; len(*p.samples) < maxSamples && !slices.Contains(*p.samples, typed) {
		*p.samples = append(*p.samples, typed)
	}
	return text
}

func (p *printer) zero(t types.Type) string {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return p.text(t) + "{}"
	}
	switch {
	case memory.Is(t, types.IsNumeric):
		return "0"
	case memory.Is(t, types.IsString):
		return `""`
	case memory.Is(t, types.IsBoolean):
		return "false"
	}
	return "nil"
}

func number(v term.Term, t types.Type) string {
	n := run.BigOf(v)
	switch basic, _ := t.(*types.Basic); {
	case basic == nil || basic.Name() != "byte" && basic.Name() != "rune" || n.Int64() < ' ':
	case n.Int64() <= '~':
		return strconv.QuoteRune(rune(n.Int64()))
	default:
		return fmt.Sprintf("%#x", n)
	}
	// Numbers near the ends of a wide type are told apart better by their distance from there.
	for _, bits := range []uint{31, 32, 62, 63, 64} {
		for _, sign := range []int64{1, -1} {
			distance := new(big.Int).Sub(n, new(big.Int).Lsh(big.NewInt(sign), bits))
			switch power := fmt.Sprintf("%d<<%d", sign, bits); {
			case distance.Sign() == 0:
				return fmt.Sprintf("%d << %d", sign, bits)
			case distance.BitLen() <= 8 && distance.Sign() > 0:
				return fmt.Sprintf("%s + %d", power, distance)
			case distance.BitLen() <= 8:
				return fmt.Sprintf("%s - %d", power, distance.Neg(distance))
			}
		}
	}
	return n.String()
}

func (p *printer) str(v term.Term, t types.Type) string {
	n, elem := count(run.Field(v, 2)), types.Universe.Lookup("byte").Type()
	bytes := p.state.decodeRow(run.Field(v, 0), elem, count(run.Field(v, 1)), n)
	if n > int64(4*short+2*len(bytes.indices())) {
		if bytes == nil {
			return fmt.Sprintf("%s(%s)", p.text(t), p.makeRow(elem, n, n))
		}
		if n > 1<<24 {
			refuse("a string of %d bytes is too long", n)
		}
		return p.text(t) + "([]byte" + p.elements(bytes, elem, n, true) + ")"
	}
	text := make([]byte, n)
	for _, i := range bytes.indices() {
		text[i] = byte(bytes.part(i).scalar.(term.Int))
	}
	return strconv.Quote(string(text))
}

// anything stands in for a value that is only copied. Different ones differ, where their type makes that easy.
func (p *printer) anything(v term.Term, t types.Type) string {
	i := slices.IndexFunc(*p.opaque, func(known term.Term) bool { return term.Equal(known, v) })
	if i < 0 {
		i, *p.opaque = len(*p.opaque), append(*p.opaque, v)
	}
	empty, _ := t.Underlying().(*types.Interface)
	switch number := strconv.Itoa(i%127 + 1); {
	case memory.Is(t, types.IsNumeric), empty != nil && empty.Empty() && p.exact(t):
		return number
	case memory.Is(t, types.IsString):
		return strconv.Quote(number)
	}
	return p.zero(t)
}

// disguise writes a value of type t. If t can be named but its parts cannot, the value is made in a mirror and cast.
func (p *printer) disguise(t types.Type, write func(as types.Type) string) string {
	if !p.exact(t) || p.exact(t.Underlying()) {
		return write(t)
	}
	return "*" + p.cast(fmt.Sprintf("&[]%s{%s}[0]", p.text(t.Underlying()), write(t.Underlying())), t)
}

// cast turns a pointer into one to t.
func (p *printer) cast(pointer string, t types.Type) string {
	return fmt.Sprintf("(*%s)(%s.Pointer(%s))", p.text(t), p.names.Import("unsafe", "unsafe"), pointer)
}

func (p *printer) structure(v *value, u *types.Struct, real types.Type) string {
	var fields []string
	open := true
	for _, i := range v.indices() {
		f := u.Field(int(i))
		fields = append(fields, f.Name()+": "+p.value(v.part(i), f.Type()))
		open = open && p.open(real, i)
	}
	literal := "{" + strings.Join(fields, ", ") + "}"
	if open {
		return p.text(real) + literal
	}
	return "*" + p.cast("&"+p.text(real.Underlying())+literal, real)
}

// element is like value, but leaves out a type that the literal around it implies.
func (p *printer) element(v *value, t types.Type) string {
	text, implied := p.value(v, t), p.text(p.instantiate(t))+"{"
	if pointer, ok := strings.CutPrefix(implied, "*"); ok {
		implied = "&" + pointer
	}
	if strings.HasPrefix(text, implied) && strings.HasSuffix(text, "}") {
		return text[len(implied)-1:]
	}
	return text
}

// elements returns the braces of a literal of n elements. That of a slice has to reach its last.
func (p *printer) elements(v *value, elem types.Type, n int64, slice bool) string {
	indices := v.indices()
	if slice && n > 0 && v.part(n-1) == nil {
		indices = append(indices, n-1)
	}
	var texts []string
	if len(indices) > 0 && indices[len(indices)-1] < int64(short+len(indices)) {
		for i := range indices[len(indices)-1] + 1 {
			texts = append(texts, p.element(v.part(i), elem))
		}
	} else {
		for _, i := range indices {
			texts = append(texts, fmt.Sprintf("%d: %s", i, p.element(v.part(i), elem)))
		}
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func (p *printer) makeRow(elem types.Type, length, capacity int64) string {
	real := p.instantiate(elem)
	if size := types.SizesFor("gc", "amd64").Sizeof(real); size > 0 && capacity > maxBytes/size {
		refuse("%d elements do not fit in memory", capacity)
	}
	switch {
	case p.world.pkg.Scope().Lookup("make") != nil:
		return "[]" + p.text(real) + p.elements(nil, elem, capacity, true) + bounds(0, length, capacity, capacity)
	case length == capacity:
		return fmt.Sprintf("make([]%s, %d)", p.text(real), length)
	}
	return fmt.Sprintf("make([]%s, %d, %d)", p.text(real), length, capacity)
}
