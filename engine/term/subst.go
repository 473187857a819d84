package term

import "iter"

// Vars iterates over the occurrences of variables in t, left to right.
func Vars(t Term) iter.Seq[Var] {
	return func(yield func(Var) bool) { eachVar(t, yield) }
}

func eachVar(t Term, yield func(Var) bool) bool {
	for {
		switch x := t.(type) {
		case Var:
			return yield(x)
		case *Compound:
			if x.span == 0 {
				return true
			}
			last := len(x.args) - 1
			for _, a := range x.args[:last] {
				if !eachVar(a, yield) {
					return false
				}
			}
			t = x.args[last]
		default:
			return true
		}
	}
}

// Map replaces each occurrence of a variable v in t by f(v), left to right.
// Parts that do not change are shared with t.
func Map(t Term, f func(Var) Term) Term {
	return rewrite(t, func(v Var) (Term, bool) { return f(v), false })
}

// fewValues is how many values of variables a walk enters before it starts to
// remember them. Values can share variables, so that written out they are
// exponentially large, but most walks are too short to be worth a map.
const fewValues = 32

// rewrite is Map, except that f may ask for its result to be rewritten in turn,
// and must then give the same whenever it meets a variable again.
// It keeps its own stack, since a compound is built only after its arguments.
func rewrite(t Term, f func(Var) (result Term, again bool)) Term {
	type frame struct {
		old, changed *Compound // changed is nil until an argument changes
		arg          int       // the one being rewritten
		remember     bool
	}
	var room [12]frame
	var known map[*Compound]Term
	stack, values := room[:0], 0
	for {
		switch x := t.(type) {
		case Var:
			var again bool
			if t, again = f(x); !again {
				break
			}
			c, ok := t.(*Compound)
			if !ok || c.span == 0 {
				continue
			}
			if values++; values == fewValues {
				known = map[*Compound]Term{}
			}
			if t = known[c]; t == nil {
				stack = append(stack, frame{old: c, arg: c.nextOpen(0), remember: known != nil})
				t = c.args[stack[len(stack)-1].arg]
				continue
			}
		case *Compound:
			if x.span > 0 {
				stack = append(stack, frame{old: x, arg: x.nextOpen(0)})
				t = x.args[stack[len(stack)-1].arg]
				continue
			}
		}
		// t is finished. So is each compound of which it is the last open argument.
		for ; ; stack = stack[:len(stack)-1] {
			if len(stack) == 0 {
				return t
			}
			top := &stack[len(stack)-1]
			if t != top.old.args[top.arg] {
				if top.changed == nil {
					top.changed = top.old.unsealed()
				}
				top.changed.args[top.arg] = t
			}
			if top.arg = top.old.nextOpen(top.arg + 1); top.arg < len(top.old.args) {
				t = top.old.args[top.arg]
				break
			}
			t = top.old
			if top.changed != nil {
				t = top.changed.seal()
			}
			if top.remember {
				known[top.old] = t
			}
		}
	}
}

// nextOpen returns the first argument from i on that has a variable, or the arity.
func (c *Compound) nextOpen(i int) int {
	for i < len(c.args) && Ground(c.args[i]) {
		i++
	}
	return i
}

func (c *Compound) unsealed() *Compound {
	d := blank(c.name, len(c.args))
	copy(d.args, c.args)
	return d
}

// Shift adds n to every variable of t, which renames t apart from terms of span n.
func Shift(t Term, n int) Term {
	return Map(t, func(v Var) Term { return v + Var(n) })
}

// Renumber renames the variables of ts, taken together, to 0, 1, ... in order of
// first occurrence, so that variants become [Equal]. Variable i was old[i].
func Renumber(ts ...Term) (renamed []Term, old []Var) {
	span, size := 0, 0
	for _, t := range ts {
		span, size = max(span, Span(t)), size+Size(t)
	}
	fresh := func(v Var) Term {
		old = append(old, v)
		return Var(len(old) - 1)
	}
	var rename func(Var) Term
	if span <= 16*size {
		names := make(Subst, span)
		rename = func(v Var) Term {
			if names[v] == nil {
				names[v] = fresh(v)
			}
			return names[v]
		}
	} else { // a small part of a large term
		names := map[Var]Term{}
		rename = func(v Var) Term {
			if names[v] == nil {
				names[v] = fresh(v)
			}
			return names[v]
		}
	}
	renamed = make([]Term, len(ts))
	for i, t := range ts {
		renamed[i] = Map(t, rename)
	}
	return renamed, old
}

// A Subst gives variable i the value at index i, or none if that is nil or absent.
type Subst []Term

// Apply replaces the variables of t by their values, all at once.
func (s Subst) Apply(t Term) Term {
	return Map(t, func(v Var) Term {
		if int(v) < len(s) && s[v] != nil {
			return s[v]
		}
		return v
	})
}

// Match extends s so that applying it to pattern gives t. The variables of t are
// constants to it, so the two need not be renamed apart. s must be at least
// Span(pattern) long. A failed match may leave some variables set.
func (s Subst) Match(pattern, t Term) bool {
	for {
		switch p := pattern.(type) {
		case Var:
			if s[p] == nil {
				s[p] = t
				return true
			}
			return Equal(s[p], t)
		case *Compound:
			if p.span == 0 {
				return Equal(p, t)
			}
			c, ok := t.(*Compound)
			if !ok || !sameFunctor(p, c) {
				return false
			}
			last := len(p.args) - 1
			for i := range last {
				if !s.Match(p.args[i], c.args[i]) {
					return false
				}
			}
			pattern, t = p.args[last], c.args[last]
		default:
			return equalLeaves(pattern, t)
		}
	}
}
