package machine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/term"
)

// An interpreter is slow, obvious SLD resolution, with continuations.
type interpreter struct {
	term.Unifier
	clauses     []term.Term
	vars, scope int
	steps       int
}

// A cutting ends the search as far as one scope. A *Thrown and errUnfit end it too.
type cutting int

func (cutting) Error() string { return "cut" }

// errUnfit marks a run that is too long, or would make a cyclic term.
var errUnfit = errors.New("unfit for comparison")

func (in *interpreter) rename(t term.Term) term.Term {
	renamed, old := term.Renumber(in.Apply(t))
	in.vars += len(old)
	return term.Shift(renamed[0], in.vars-len(old))
}

// opaque runs f as a scope for cuts.
func (in *interpreter) opaque(f func(cut cutting) error) error {
	in.scope++
	cut := cutting(in.scope)
	if err := f(cut); err != cut {
		return err
	}
	return nil
}

func (in *interpreter) call(goal term.Term, next func() error) error {
	return in.opaque(func(cut cutting) error { return in.solve(goal, cut, next) })
}

// unify looks into a failure, since the machine has no occurs check and Unifier has.
func (in *interpreter) unify(a, b term.Term, next func() error) error {
	defer in.Undo(in.Mark())
	for pairs := []term.Term{a, b}; len(pairs) > 0; pairs = pairs[2:] {
		a, b := in.Walk(pairs[0]), in.Walk(pairs[1])
		_, aVar := a.(term.Var)
		_, bVar := b.(term.Var)
		in.steps++
		if !in.Unify(a, b) {
			f, _ := term.FunctorOf(a)
			if g, _ := term.FunctorOf(b); aVar || bVar {
				return errUnfit
			} else if f != g || f.Arity == 0 {
				return nil
			}
			for i, x := range term.Args(a) {
				pairs = append(pairs, x, term.Args(b)[i])
			}
		}
	}
	return next()
}

func (in *interpreter) evaluate(t term.Term) (term.Int, error) {
	switch t := in.Walk(t).(type) {
	case term.Int:
		return t, nil
	case *term.Compound:
		if t.Name() == "+" || t.Name() == "-" {
			x, err1 := in.evaluate(t.Arg(0))
			y, err2 := in.evaluate(t.Arg(1))
			if t.Name() == "-" {
				y = -y
			}
			return x + y, errors.Join(err1, err2)
		}
	}
	return 0, errUnfit
}

func (in *interpreter) solve(goal term.Term, cut cutting, next func() error) error {
	goal = in.Walk(goal)
	if in.steps++; in.steps > 3000 || term.Size(in.Apply(goal)) > 3000 {
		return errUnfit
	}
	f, _ := term.FunctorOf(goal)
	a := term.Args(goal)
	when := func(ok bool) error {
		if ok {
			return next()
		}
		return nil
	}
	switch f.Name {
	case "true", "fail":
		return when(f.Name == "true")
	case "!":
		if err := next(); err != nil {
			return err
		}
		return cut
	case ",":
		return in.solve(a[0], cut, func() error { return in.solve(a[1], cut, next) })
	case ";":
		return in.disjunction(a[0], a[1], cut, next)
	case "->", "*->":
		return in.disjunction(goal, failAtom, cut, next)
	case `\+`:
		return in.solve(ifThenElse(a[0], failAtom, trueAtom), cut, next)
	case "once":
		return in.solve(ifThenElse(a[0], trueAtom, failAtom), cut, next)
	case "call":
		g, _ := term.FunctorOf(in.Walk(a[0]))
		return in.call(term.New(g.Name, append(term.Args(in.Walk(a[0])), a[1:]...)...), next)
	case "findall":
		var found []term.Term
		if err := in.call(a[1], func() error { found = append(found, in.rename(a[0])); return nil }); err != nil {
			return err
		}
		_, tail := term.Items(in.Apply(a[2]))
		if _, open := tail.(term.Var); !open && tail != term.Nil {
			return &Thrown{Ball: in.rename(term.New("error", typeError("list", a[2]), term.Nil))}
		}
		return in.unify(a[2], term.List(found...), next)
	case "throw":
		return &Thrown{Ball: in.rename(a[0])}
	case "catch":
		var later error
		err := in.call(a[0], func() error { later = next(); return later })
		thrown, ok := err.(*Thrown)
		if !ok || err == later {
			return err
		}
		caught := false
		if err := in.unify(a[1], thrown.Ball, func() error { caught = true; return in.call(a[2], next) }); caught || err != nil {
			return err
		}
		return thrown
	case "=":
		return in.unify(a[0], a[1], next)
	case "==", `\==`:
		return when(term.Equal(in.Apply(a[0]), in.Apply(a[1])) == (f.Name == "=="))
	case "var", "integer":
		_, isVar := in.Walk(a[0]).(term.Var)
		_, isInt := in.Walk(a[0]).(term.Int)
		return when(isVar && f.Name == "var" || isInt && f.Name == "integer")
	case "is":
		n, err := in.evaluate(a[1])
		if err != nil {
			return errUnfit
		}
		return in.unify(a[0], n, next)
	case "<", "=:=":
		n, err := in.evaluate(term.New("-", a...))
		if err != nil {
			return errUnfit
		}
		return when(n < 0 && f.Name == "<" || n == 0 && f.Name == "=:=")
	}
	return in.opaque(func(cut cutting) error {
		for _, c := range in.clauses {
			if head, _ := splitClause(c); sameFunctor(head, goal) {
				in.vars += term.Span(c)
				head, body := splitClause(term.Shift(c, in.vars-term.Span(c)))
				if err := in.unify(head, goal, func() error { return in.solve(body, cut, next) }); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func sameFunctor(a, b term.Term) bool {
	f, _ := term.FunctorOf(a)
	g, _ := term.FunctorOf(b)
	return f == g
}

func (in *interpreter) disjunction(left, right term.Term, cut cutting, next func() error) (err error) {
	taken := false
	if f, _ := term.FunctorOf(left); f.Name == "->" || f.Name == "*->" {
		a := term.Args(left)
		err = in.opaque(func(commit cutting) error {
			return in.call(a[0], func() error {
				taken = true
				if err := in.solve(a[1], cut, next); err != nil || f.Name == "*->" {
					return err
				}
				return commit
			})
		})
	} else {
		err = in.solve(left, cut, next)
	}
	if taken || err != nil {
		return err
	}
	return in.solve(right, cut, next)
}

// A clauseMaker writes random clauses. A predicate calls only earlier ones.
type clauseMaker struct {
	*rand.Rand
	arities []int
	vars    int
}

func (c *clauseMaker) variable() string { return fmt.Sprint("V", c.IntN(c.vars)) }

func (c *clauseMaker) term(depth int) string {
	switch n := c.IntN(14); {
	case n < 2:
		return pick(c.Rand, "0", "1", "1", "2", "a", "[]", "1.5", `"s"`, "f(a)", "[1]")
	case n < 10 || depth == 0:
		return pick(c.Rand, c.variable(), c.variable(), c.variable(), "_")
	case n < 12:
		return "[" + c.term(depth-1) + "|" + c.term(depth-1) + "]"
	}
	return c.compound("f", 1+c.IntN(2), depth-1)
}

func (c *clauseMaker) compound(name string, arity, depth int) string {
	var args []string
	for range arity {
		args = append(args, c.term(depth))
	}
	return strings.TrimSuffix(name+"("+strings.Join(args, ",")+")", "()")
}

func (c *clauseMaker) test(depth int) string {
	x, y := c.variable(), c.variable()
	if depth > 0 && c.IntN(2) == 0 {
		a, b := c.test(depth-1), c.test(depth-1)
		return pick(c.Rand, "("+a+","+b+")", "("+a+";"+b+")", `(\+ `+a+")")
	}
	return pick(c.Rand, "var("+x+")", "integer("+x+")", x+" == "+c.term(1), x+` \== `+y,
		fmt.Sprintf("(integer(%s), integer(%s), %[1]s %[3]s %[2]s+1)", x, y, pick(c.Rand, "<", "=:=")))
}

func (c *clauseMaker) goal(depth int) string {
	if depth == 0 {
		x, p := c.variable(), c.IntN(len(c.arities))
		switch c.IntN(16) {
		case 0:
			return pick(c.Rand, "!", "!", "!", "!", "true", "fail", "throw(f("+c.term(1)+"))")
		case 1:
			return c.test(1)
		case 2, 3, 4:
			return c.term(2) + " = " + c.term(2)
		case 5:
			return fmt.Sprintf("(integer(%s) -> %s is %[1]s+2-(1-%[1]s) ; true)", x, c.variable())
		case 6, 7:
			return "n(" + x + ")"
		case 8:
			return strings.Replace("call("+c.compound(fmt.Sprint("p", p), c.arities[p], 1), fmt.Sprint("p", p, "("), fmt.Sprint("p", p, ","), 1) + strings.Repeat(")", 1-min(c.arities[p], 1))
		}
		return c.compound(fmt.Sprint("p", p), c.arities[p], 1)
	}
	sub := func() string { return c.goal(c.IntN(depth)) }
	forms := []string{"(G, G)", "(G, G)", "(G, G, G)", "(G ; G)", "(G ; G)", "(G -> G ; G)", "(T -> G ; G)", "(G *-> G ; G)", "(G -> G)", `(\+ G)`,
		"once(G)", "call(G)", "call(';', G, G)", "findall(X, G, W)", "catch(G, f(X), G)", "catch((G, throw(f(X))), f(X), G)"}
	var b strings.Builder
	for _, letter := range pick(c.Rand, forms...) {
		switch letter {
		case 'G':
			b.WriteString("(" + sub() + ")")
		case 'T':
			b.WriteString(c.test(2))
		case 'X':
			b.WriteString(c.term(1))
		case 'W':
			b.WriteString(c.variable())
		default:
			b.WriteRune(letter)
		}
	}
	return b.String()
}

func (c *clauseMaker) program() string {
	c.arities = []int{2}
	text := "n(0). n(1). n(2). p0(X, X). p0(_, f(_)).\n"
	for p := 1; p < 5; p++ {
		arity := c.IntN(6)
		if c.IntN(4) == 0 {
			text += fmt.Sprintf(":- dynamic(p%d/%d).\n", p, arity)
		}
		for range pick(c.Rand, 1, 2, 2, 3, 4, 10) {
			c.vars = pick(c.Rand, 3, 6, 12, 30)
			body := []string{"true"}
			for range pick(c.Rand, 0, 1, 2, 3, 5) {
				body = append(body, c.goal(c.IntN(4)))
			}
			if c.IntN(6) == 0 { // too large to be duplicated
				body = append(body, "_ = "+c.compound("big", maxDuplication/pick(c.Rand, 1, 2, 4), 0), c.goal(1))
			}
			text += c.compound(fmt.Sprint("p", p), arity, 2) + " :- " + strings.Join(body, ", ") + ".\n"
		}
		c.arities = append(c.arities, arity)
	}
	return text
}

func TestCompilerAgainstInterpreter(t *testing.T) {
	compared, answered := 0, 0
	eachSeed(t, *programCount/3, func(r *rand.Rand) {
		maker := clauseMaker{Rand: r}
		text := maker.program()
		s := consulted(t, 0, text)
		defer s.Close()
		var clauses []term.Term
		for _, c := range readClauses(t, s.Ops, text) {
			clauses = append(clauses, c.Term)
		}
		for i := range 12 {
			maker.vars, s.stress = 8, i%3 > 0
			query := maker.goal(2)
			if i < 10 {
				query = maker.compound(fmt.Sprint("p", i%5), maker.arities[i%5], i/5)
			}
			goal := s.parse(query)
			in := interpreter{clauses: clauses, vars: term.Span(goal)}
			var answers []Answer
			err := in.call(goal, func() error {
				answers = append(answers, Answer{Values: []term.Term{in.Apply(goal)}})
				return nil
			})
			if err == errUnfit {
				continue
			}
			compared, answered = compared+1, answered+min(len(answers), 1)
			if got, want := showOutcome(s.solve(context.Background(), goal, goal)), showOutcome(answers, err); got != want {
				t.Errorf("%s\n got %s\nwant %s\nin\n%s", query, got, want, text)
				return
			}
		}
	})
	t.Log(compared, "queries,", answered, "with answers")
	if answered < *programCount {
		t.Error("too few queries have answers")
	}
}
