package horn

import (
	"math/big"
	"slices"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

const (
	coreOperators   = "not and or => xor = distinct ite"
	theoryOperators = "implies + - * / div mod abs <= < >= > to_real to_int is_int select store"
)

// operation checks an application of a theory's operator.
func (s *script) operation(at sexp, f *function, operands []sexp, hint *sort) *expr {
	switch f.name {
	case "not", "abs", "to_real", "to_int", "is_int":
		checkArity(at, f.name, 1, operands)
	case "mod", "select":
		checkArity(at, f.name, 2, operands)
	case "ite", "store":
		checkArity(at, f.name, 3, operands)
	case "and", "or":
	case "+", "-", "*":
		if len(operands) == 0 {
			at.refuse("%s takes one argument or more", f.name)
		}
	default:
		if len(operands) < 2 {
			at.refuse("%s takes two arguments or more", f.name)
		}
	}
	args, result := make([]*expr, len(operands)), s.boolean
	all := func(t *sort) {
		for i, x := range operands {
			args[i] = s.sorted(x, t)
		}
	}
	switch f.name {
	case "not", "and", "or", "=>", "implies", "xor":
		all(s.boolean)
	case "=", "distinct":
		s.alike(args, operands, nil)
	case "ite":
		args[0] = s.sorted(operands[0], s.boolean)
		result = s.alike(args[1:], operands[1:], hint)
	case "div", "mod":
		result = s.integer(at)
		all(result)
	case "/", "to_real":
		result = s.real(at)
		all(result)
	case "to_int":
		result = s.integer(at)
		all(s.real(at))
	case "select", "store":
		args[0] = s.expr(operands[0], nil)
		if result = args[0].sort; !result.isArray() {
			operands[0].refuse("this has sort %s, where an array is expected", result.name)
		}
		for i, x := range operands[1:] {
			args[1+i] = s.sorted(x, result.args[i])
		}
		if f.name == "select" {
			result = result.args[1]
		}
	default:
		if result = s.alike(args, operands, nil); !result.isNumber() {
			operands[0].refuse("this has sort %s, where Int or Real is expected", result.name)
		}
	}
	if s.former {
		return s.formerOperation(at, f, result, args)
	}
	return s.reduce(at, f.name, result, args)
}

// alike checks into args some operands that must have one sort, and returns it.
func (s *script) alike(args []*expr, operands []sexp, hint *sort) (common *sort) {
	for i, x := range operands {
		args[i] = s.expr(x, hint)
		if i == 0 || common.isNumber() && args[i].sort.isNumber() && common != args[i].sort {
			common = args[i].sort
			if i > 0 {
				common = s.real(x)
			}
		}
		hint = common
	}
	for i, x := range operands {
		args[i] = s.expect(x, args[i], common)
	}
	return common
}

// reduce writes an operation with fewer operators. Of the connectives and comparisons
// that leaves not, and, or, ite, and = and <= with two arguments.
func (s *script) reduce(at sexp, name string, result *sort, args []*expr) *expr {
	last := len(args) - 1
	switch name {
	case "=>", "implies":
		for i, premise := range args[:last] {
			args[i] = s.not(premise)
		}
		name = "or"
	case "xor":
		e := args[0]
		for _, arg := range args[1:] {
			e = s.not(s.compare(at, "=", e, arg))
		}
		return e
	case "=", "<=", "<", ">=", ">":
		for i := range last {
			args[i] = s.compare(at, name, args[i], args[i+1])
		}
		return s.all(at, args[:last])
	case "distinct":
		var pairs []*expr
		for i, b := range args {
			s.spend(at, 8*i)
			for _, a := range args[:i] {
				if last > 1 {
					a, b = share(a), share(b)
				}
				pairs = append(pairs, s.not(s.compare(at, "=", a, b)))
			}
		}
		return s.all(at, pairs)
	case "abs":
		x := share(args[0])
		return s.operate(at, "ite", result, s.compare(at, ">=", x, s.numeral(at, "0")), x, s.operate(at, "-", result, x))
	case "is_int":
		return s.compare(at, "<=", share(args[0]), s.operate(at, "to_int", s.integer(at), args[0]))
	}
	return s.operate(at, name, result, args...)
}

// fewConstructors is how many a sort may have, if what is not one constant is to be told by listing the others.
const fewConstructors = 8

func (s *script) compare(at sexp, name string, a, b *expr) *expr {
	switch name {
	case ">=":
		return s.compare(at, "<=", b, a)
	case "<":
		return s.not(s.compare(at, "<=", b, a))
	case ">":
		return s.not(s.compare(at, "<=", a, b))
	}
	for _, pair := range [2][2]*expr{{a, b}, {b, a}} {
		switch e, constant := pair[0], pair[1]; {
		case constant.role != constructor || len(constant.args) > 0 || len(e.sort.constructors) > fewConstructors:
		case e.sort != s.boolean:
			return s.test(at, constant.function, e)
		case constant.name == "true":
			return e
		default:
			return s.not(e)
		}
	}
	return s.operate(at, name, s.boolean, a, b)
}

func (s *script) operate(at sexp, name string, result *sort, args ...*expr) *expr {
	return s.node(at, s.operators[name], result, args...)
}

func (s *script) not(e *expr) *expr { return s.operate(e.at, "not", s.boolean, e) }

func (s *script) all(at sexp, conjuncts []*expr) *expr {
	if len(conjuncts) == 1 {
		return conjuncts[0]
	}
	return s.operate(at, "and", s.boolean, slices.Clip(conjuncts)...)
}

func (s *script) truth(at sexp, truth bool) *expr {
	return s.node(at, s.functions[string(boolean(truth))], s.boolean)
}

func boolean(truth bool) term.Atom {
	if truth {
		return "true"
	}
	return "false"
}

// numeral checks a literal, which must be an integer or a decimal.
func (s *script) numeral(at sexp, text string) *expr {
	f := s.operators[text]
	if f == nil {
		if len(text) > maxDigits {
			at.refuse("a number may have %d digits at most", maxDigits)
		}
		s.spend(at, len(text))
		whole, fraction, decimal := strings.Cut(text, ".")
		digits, ok := new(big.Int).SetString(whole+fraction, 10)
		if !ok {
			at.refuse("syntax error: %s is not a number", text)
		}
		scale := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(fraction))), nil)
		f = &function{role: number, name: text, value: term.Rational(new(big.Rat).SetFrac(digits, scale))}
		if decimal {
			f.result = s.real(at)
		} else {
			f.result = s.integer(at)
		}
		s.operators[text] = f
	}
	return s.node(at, f, f.result)
}
