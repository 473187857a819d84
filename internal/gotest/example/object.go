package example

import (
	"fmt"
	"go/token"
	"go/types"
	"strings"

	"github.com/pleat/pleat/internal/gotest/scope"
	"github.com/pleat/pleat/transform/golang/memory"
)

func isStruct(t types.Type) bool {
	_, ok := memory.Under(t).(*types.Struct)
	return ok
}

// reference writes a pointer, slice, map or error of type t.
func (p *printer) reference(r *reference, t types.Type) string {
	o := r.object
	if len(o.references) == 1 && !o.cyclic && o.global == nil && o.source == nil {
		if text := p.inline(r, t); text != "" {
			return text
		}
	}
	text, place := p.name(o), o.of
	switch {
	case r.kind == failure:
		return text
	case r.kind == table:
		return p.convert(text, p.instantiate(o.of), t.Underlying())
	case o.kind == variable || o.at != r.at:
		text, place = p.place(o, r.at)
	}
	if r.kind == variable {
		return p.convert(address(text), types.NewPointer(p.instantiate(place)), t.Underlying())
	}
	first, end := r.first-o.first, o.end-o.first
	if o.kind == variable || o.at != r.at {
		first, end = r.first, memory.Under(place).(*types.Array).Len()
		if array := p.instantiate(place); p.exact(array) && !p.exact(array.Underlying()) {
			text = p.cast(address(text), array.Underlying())
		}
	}
	if o.kind == variable || !r.isWhole() {
		text = operand(text) + bounds(first, first+r.length, first+r.capacity, end)
	}
	if _, pointer := t.Underlying().(*types.Pointer); pointer {
		return fmt.Sprintf("(%s)(%s)", p.text(t.Underlying()), text)
	}
	return text
}

// bounds returns the shortest brackets that take [lo:hi:most] of n elements.
func bounds(lo, hi, most, n int64) string {
	text := "[:"
	if lo > 0 {
		text = fmt.Sprintf("[%d:", lo)
	}
	switch {
	case most < n:
		return fmt.Sprintf("%s%d:%d]", text, hi, most)
	case hi < n:
		return fmt.Sprintf("%s%d]", text, hi)
	}
	return text + "]"
}

func (p *printer) convert(text string, from, to types.Type) string {
	if types.Identical(from, to) {
		return text
	}
	return fmt.Sprintf("(%s)(%s)", p.text(to), text)
}

func address(place string) string {
	if pointer, ok := strings.CutPrefix(place, "*"); ok {
		return pointer
	}
	return "&" + place
}

// operand returns a struct or an array as it is written before a selector or an index, where a pointer to it does as well.
func operand(place string) string { return strings.TrimPrefix(place, "*") }

// place returns the variable at l, which lies in o, and its type.
func (p *printer) place(o *object, l *location) (string, types.Type) {
	text := p.name(o)
	if o.kind == variable && o.global == nil && (isStruct(o.of) || o.source != nil) {
		text = "*" + text
	}
	t := o.walk(l, func(within types.Type, i int64) { text = p.part(text, within, i) })
	return text, t
}

// part returns a field or an element of a variable of type t, or an element of a slice if t is nil.
func (p *printer) part(place string, t types.Type, i int64) string {
	if t == nil {
		return fmt.Sprintf("%s[%d]", place, i)
	}
	real := p.instantiate(t)
	u, _ := real.Underlying().(*types.Struct)
	if u != nil && !p.open(real, i) || u == nil && p.exact(real) && !p.exact(real.Underlying()) {
		place = p.cast(address(place), real.Underlying())
	}
	if u != nil {
		return operand(place) + "." + u.Field(int(i)).Name()
	}
	return fmt.Sprintf("%s[%d]", operand(place), i)
}

// inline writes an object as the reference to it, or returns "" if there is no such expression.
func (p *printer) inline(r *reference, t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Map:
		var entries []string
		m := r.of.(*types.Map)
		contents := p.state.loadMap(r.at, m)
		for _, i := range contents.indices() {
			entries = append(entries, p.element(contents.part(i).part(0), m.Key())+": "+p.element(contents.part(i).part(1), m.Elem()))
		}
		return p.text(t) + "{" + strings.Join(entries, ", ") + "}"
	case *types.Slice:
		contents := p.state.loadRow(r.at, r.of, r.first, r.capacity)
		switch {
		case contents == nil && (r.capacity > short/4 || r.length < r.capacity):
			return p.makeRow(r.of, r.length, r.capacity)
		case r.capacity > int64(long+len(contents.indices())):
			return ""
		case r.length < r.capacity:
			return p.text(t) + p.elements(contents, r.of, r.capacity, true) + bounds(0, r.length, r.capacity, r.capacity)
		}
		return p.text(t) + p.elements(contents, r.of, r.capacity, true)
	case *types.Pointer:
		if r.kind == row {
			contents := p.state.loadRow(r.at, r.of, r.first, r.capacity)
			return address(p.disguise(u.Elem(), func(as types.Type) string { return p.text(as) + p.elements(contents, r.of, r.capacity, false) }))
		}
		contents := p.state.load(r.at, r.of)
		if isStruct(r.of) {
			return address(p.value(contents, r.of))
		}
		if contents == nil && p.world.pkg.Scope().Lookup("new") == nil {
			return "new(" + p.text(u.Elem()) + ")"
		}
		return ""
	}
	return p.names.Import("errors", "errors") + `.New("error")`
}

// name declares an object, unless that has been done, and returns its name. That of a struct is a pointer.
func (p *printer) name(o *object) string {
	switch {
	case o.global != nil:
		return p.global(o.global)
	case o.name != "":
		return o.name
	case o.source != nil:
		if o.name = o.source(); token.IsIdentifier(o.name) && p.world.pkg.Scope().Lookup(o.name) == nil {
			return o.name // the stub never assigns it
		}
		return p.declare(o, nil, o.name)
	}
	t, scalar := p.handle(o), o.kind == variable && !isStruct(o.of)
	if !o.cyclic {
		if scalar {
			return p.declare(o, t, p.value(p.state.contents(o), o.of))
		}
		if text := p.inline(o.whole(), t); text != "" {
			return p.declare(o, t, text)
		}
	}
	switch {
	case o.kind == row:
		p.declare(o, t, p.makeRow(o.of, o.size(), o.size()))
	case o.kind == table:
		p.declare(o, t, p.text(t)+"{}")
	case scalar:
		p.declare(o, t, p.zero(t))
	default:
		p.declare(o, t, "&"+p.zero(p.instantiate(o.of)))
	}
	p.update(o, nil)
	return o.name
}

// handle returns the type of an object's name.
func (p *printer) handle(o *object) types.Type {
	t := p.instantiate(o.of)
	switch {
	case o.kind == row:
		return types.NewSlice(t)
	case o.kind == variable && isStruct(o.of):
		return types.NewPointer(t)
	}
	return t
}

func (p *printer) declare(o *object, t types.Type, text string) string {
	o.name = p.wanted[o]
	if o.name == "" {
		o.name = p.names.Fresh(hint(o))
	}
	p.bind(o.name, t, text)
	return o.name
}

// hint suggests a name for an object.
func hint(o *object) string {
	named, _ := types.Unalias(o.of).(*types.Named)
	switch {
	case o.kind == variable && named != nil:
		return strings.ToLower(named.Obj().Name())
	case o.kind == variable:
		return "v"
	}
	return [...]string{row: "array", table: "table", failure: "err"}[o.kind]
}

// bind declares a variable. Its type is written too, unless it is nil or the text shows it.
func (p *printer) bind(name string, t types.Type, text string) {
	b := Binding{Name: name, Text: text, statement: name + " := " + text}
	if t != nil && !p.shows(text, t) {
		b.statement = strings.TrimSuffix(fmt.Sprintf("var %s %s = %s", name, p.text(t), text), " = nil")
	}
	p.bindings = append(p.bindings, b)
}

func (p *printer) shows(text string, t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		return t.Kind() == types.Int || t.Kind() == types.String || t.Kind() == types.Bool
	case *types.Pointer, *types.Slice, *types.Map:
		return text != "nil"
	}
	return strings.HasPrefix(text, p.text(t)+"{")
}

// global returns a package variable, as one of the type that [speller.spell] gives.
func (p *printer) global(v *types.Var) string {
	text := v.Name()
	switch {
	case v.Pkg() == p.world.pkg:
	case !p.lenient && !scope.Importable(v.Pkg(), p.world.pkg):
		refuse("a test cannot import the package of %s.%s", v.Pkg().Name(), v.Name())
	case p.visible(v):
		text = p.imported(v.Pkg()) + "." + text
	default:
		text = "*" + p.imported(v.Pkg()) + "." + p.export(v)
	}
	if !p.exact(v.Type()) {
		return "*" + p.cast(address(text), v.Type())
	}
	return text
}

// update writes the statements that give an object its contents, in place of some earlier ones.
func (p *printer) update(o *object, before *value) {
	now := p.state.contents(o)
	switch o.kind {
	case variable:
		p.assign(func() string { text, _ := p.place(o, o.at); return text }, before, now, o.of)
	case row:
		for _, i := range differences(before, now) {
			p.assign(func() string { return p.part(p.name(o), nil, i) }, before.part(i), now.part(i), o.of)
		}
	case table:
		m := o.of.(*types.Map)
		if before.equal(now) {
			return
		}
		for _, i := range before.indices() {
			p.then("delete(%s, %s)", p.name(o), p.value(before.part(i).part(0), m.Key()))
		}
		for _, i := range now.indices() {
			p.then("%s[%s] = %s", p.name(o), p.value(now.part(i).part(0), m.Key()), p.value(now.part(i).part(1), m.Elem()))
		}
	}
}

// assign writes the parts of a variable that differ, and leaves alone those that the claim does not know.
func (p *printer) assign(place func() string, before, now *value, t types.Type) {
	switch memory.Under(t).(type) {
	case *types.Struct, *types.Array:
		for _, i := range differences(before, now) {
			p.assign(func() string { return p.part(place(), t, i) }, before.part(i), now.part(i), partType(t, i))
		}
	default:
		if !before.equal(now) {
			p.then("%s = %s", place(), p.value(now, t))
		}
	}
}

func (p *printer) then(format string, args ...any) {
	p.setup = append(p.setup, fmt.Sprintf(format, args...))
}
