package syntax_test

import (
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

func parse(t testing.TB, text string, ops *syntax.Ops) syntax.Clause {
	t.Helper()
	c, err := syntax.Parse(syntax.Pos{}, text, ops)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func canonical(c syntax.Clause) string {
	return syntax.Style{Names: c.Names, Quoted: true, IgnoreOps: true}.Format(c.Term)
}

// testOps has an operator of each type at one priority, and names with two roles.
func testOps(t testing.TB) *syntax.Ops {
	t.Helper()
	ops := syntax.NewOps()
	for _, op := range []struct {
		priority   int
		kind, name term.Atom
	}{
		{300, "xfx", "xfx"}, {300, "xfy", "xfy"}, {300, "yfx", "yfx"},
		{300, "fx", "fx"}, {300, "fy", "fy"}, {300, "xf", "xf"}, {300, "yf", "yf"},
		{100, "yf", "!"}, {600, "xfy", "&"}, {150, "xf", "&"}, {700, "xfx", "is in"}, {200, "fy", "Not"},
	} {
		if err := ops.Define(op.priority, op.kind, op.name); err != nil {
			t.Fatal(err)
		}
	}
	return ops
}

func TestParse(t *testing.T) {
	for _, c := range [][2]string{
		// Operators.
		{`a:-b,c;d->e`, `:-(a,;(','(b,c),->(d,e)))`},
		{`1-2-3`, `-(-(1,2),3)`},
		{`2^3^4`, `^(2,^(3,4))`},
		{`1+2*3`, `+(1,*(2,3))`},
		{`-a^2`, `-(^(a,2))`},
		{`-a+b`, `+(-(a),b)`},
		{`- 1`, `-(1)`},
		{`-(1)`, `-(1)`},
		{`-1^2`, `^(-1,2)`},
		{`+1`, `+(1)`},
		{`a-1`, `-(a,1)`},
		{`a - -1`, `-(a,-1)`},
		{`a-(b)`, `-(a,b)`},
		{`\+ (a,b)`, `\+(','(a,b))`},
		{`\+(a,b)`, `\+(a,b)`},
		{`\+a=b,c`, `','(\+(=(a,b)),c)`},
		{`X = \+a, b`, `','(=(X,\+(a)),b)`},
		{`a, dynamic b, c`, `','(a,','(dynamic(b),c))`},
		{`(a|b)`, `'|'(a,b)`},
		{`f(a ',' b, c)`, `f(','(a,b),c)`},
		{`[a '|' b]`, `['|'(a,b)]`},
		{`a *-> b ; c`, `;(*->(a,b),c)`},
		{`tnot p, q`, `','(tnot(p),q)`},
		{`:- table p/1, q//2 as incremental`, `:-(table(','(/(p,1),as(//(q,2),incremental))))`},
		{`p(X) <=> q(X) ; r`, `<=>(p(X),;(q(X),r))`},
		// Operators as atoms.
		{`-`, `-`},
		{`f(-, :-, ;, dynamic )`, `f(-,:-,;,dynamic)`},
		{`[- | +]`, `[-|+]`},
		{`- = +`, `=(-,+)`},
		{`* = *`, `=(*,*)`},
		{`X = table ; b`, `;(=(X,table),b)`},
		{`dynamic = a`, `=(dynamic,a)`},
		{`dynamic mod/2`, `dynamic(/(mod,2))`},
		{`\+ mod`, `\+(mod)`},
		{`- =(a,b)`, `-(=(a,b))`},
		{`'-' - 1`, `-(-,1)`},
		// Arguments may have any priority.
		{`f(a;b, c:-d, e|f)`, `f(;(a,b),:-(c,d),'|'(e,f))`},
		{`[a:-b, c|d]`, `[:-(a,b),c|d]`},
		// XSB.
		{`:- import p/1, q/2 from m`, `:-(import(from(','(/(p,1),/(q,2)),m)))`},
		{`:- export p/1, q/2`, `:-(export(','(/(p,1),/(q,2))))`},
		{`:- use_subsumptive_tabling p/1, q/2`, `:-(use_subsumptive_tabling(','(/(p,1),/(q,2))))`},
		{`:- index p/2-1`, `:-(index(-(/(p,2),1)))`},
		{`f(export-3, import+x, from)`, `f(-(export,3),+(import,x),from)`},
		{`'.'(a,'.'(b,'[]'))`, `[a,b]`},
		// Brackets.
		{`[ /* none */ ]`, `[]`},
		{`{ }`, `{}`},
		{`{a,b}`, `{','(a,b)}`},
		{`{}(a,b)`, `{}(a,b)`},
		{`[](a)`, `[](a)`},
		{`[a|[b|T]]`, `[a,b|T]`},
		// Numbers.
		{`[007, 1_000_000, 1_` + "\n  " + `000, 0xfF, 0o17, 0b101, 36'zZ, -0x10]`, `[7,1000000,1000,255,15,5,1295,-16]`},
		{`[0'a, 0' , 0''', 0'\n, 0'é, 0'%, 0'", 0'\\, -0'a]`, `[97,32,39,10,233,37,34,92,-97]`},
		{`[1.5, 1e10, 1.0E-3, 2.5e+300, -0.0, 1.0Inf, -1.0Inf, 1.5NaN]`, `[1.5,10000000000.0,0.001,2.5e+300,-0.0,1.0Inf,-1.0Inf,1.5NaN]`},
		{`[9223372036854775808, -9223372036854775809, 0x10000000000000000]`, `[9223372036854775808,-9223372036854775809,18446744073709551616]`},
		{`1 000 000`, `1000000`},
		{`0xor 1`, `xor(0,1)`},
		{`X = 1.`, `=(X,1)`},
		// Text.
		{`'it''s \x41\\101\\u0041\U00000041\s\e\0\'`, `'it\'s AAAA \u001B\u0000'`},
		{"'a\\\nb\\c \n c\r\nd'", `'abc\nd'`},
		{`"say ""hi"" % /*"`, `"say \"hi\" % /*"`},
		{"`ab`", `[97,98]`},
		{`f(café, Été, 日本語, →, _ñ)`, `f(café,Été,日本語,→,_ñ)`},
		{"a % one\n+\u00a0/* two */ b.% three", `+(a,b)`},
	} {
		if got := canonical(parse(t, c[0], nil)); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestParseUserOperators(t *testing.T) {
	ops := testOps(t)
	for _, c := range [][2]string{
		{`a yf yf`, `yf(yf(a))`},
		{`fy fy a`, `fy(fy(a))`},
		{`3! + 1`, `+(!(3),1)`},
		{`- a!`, `-(!(a))`},
		{`a & b`, `&(a,b)`},
		{`f(a &, b &)`, `f(&(a),&(b))`},
		{`a & = b`, `=(&(a),b)`},
		{`'Not' a`, `'Not'(a)`},
		{`a xfy b yfx c`, `yfx(xfy(a,b),c)`},
		{`a 'is in' b`, `'is in'(a,b)`},
	} {
		if got := canonical(parse(t, c[0], ops)); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
	for _, text := range []string{`a xf xf`, `a xfx b xfx c`, `a yfx b xfx c`, `a xf !`} {
		if _, err := syntax.Parse(syntax.Pos{}, text, ops); err == nil || !strings.Contains(err.Error(), "clash") {
			t.Errorf("%s: got %v, want a priority clash", text, err)
		}
	}
}

func TestParseIntegers(t *testing.T) {
	power := new(big.Int).Exp(big.NewInt(7), big.NewInt(20_001), nil)
	for text, want := range map[string]term.Term{
		"9223372036854775807":  term.Int(1<<63 - 1),
		"-9223372036854775808": term.Int(-1 << 63),
		power.String():         term.Integer(power),
		"0x" + power.Text(16):  term.Integer(power),
	} {
		if got := parse(t, text, nil).Term; !term.Equal(got, want) {
			t.Errorf("%.40s: got a %T of another value", text, got)
		}
	}
}

func TestParseNumbersVariables(t *testing.T) {
	c := parse(t, "f(Y, _, X, Y, _, _Z, _Z)", nil)
	if got := syntax.Format(c.Term); got != "f(_G0,_G1,_G2,_G0,_G3,_G4,_G4)" || !slices.Equal(c.Names, []string{"Y", "_", "X", "_", "_Z"}) {
		t.Errorf("got %s with names %q", got, c.Names)
	}
	const many = "[A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P,Q,R,S,T,U,V,W,X,Y,Z]"
	c = parse(t, many+"="+many, nil)
	if sides := term.Args(c.Term); len(c.Names) != 26 || !term.Equal(sides[0], sides[1]) {
		t.Errorf("got %s with names %q", syntax.Format(c.Term), c.Names)
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct {
		text   string
		column int
		cause  string
	}{
		{``, 1, "text ends"},
		{`a :- .`, 6, "expected a term before the full stop"},
		{`f(a,)`, 5, "expected a term before )"},
		{`[a,,b]`, 4, "expected a term before ,"},
		{`a b`, 3, "expected an operator"},
		{`[1 2]`, 4, "expected an operator, comma or ]"},
		{`f (a)`, 3, "no space"},
		{`ok(X) :- \+ bad(X.`, 18, "expected ) to close the ( at line 1, column 16"},
		{`f([a)`, 5, "expected ] to close"},
		{`f(a))`, 5, "no opening bracket"},
		{`[a|b,c]`, 5, "only one term"},
		{`[a|b|c]`, 5, "only one |"},
		{`a = b = c`, 7, "clash between = and ="},
		{`X = table-1`, 10, "clash between table and -"},
		{`a :- b, c :- d`, 11, "end in a comma"},
		{`a. b`, 4, "expected one term"},
		{`a.b`, 2, "space or line break"},
		{`P(x)`, 1, "variable P cannot take arguments"},
		{`f()`, 2, "write f without ()"},
		{`_{a:1}`, 1, "dicts"},
		{`point{x:1}`, 1, "dicts"},
		{`X = Y.key`, 6, "dicts"},
		{`1r0`, 1, "denominator"},
		{`{|string||text|}`, 1, "quasi-quotations"},
		{`1e999`, 1, "too large"},
		{`0'`, 1, "character must follow"},
		{`é('a)`, 3, "never closed"},
		{`a /* b`, 3, "never closed"},
		{`'C:\data'`, 4, `unknown escape sequence \d`},
		{`'C:\users'`, 4, `lacks hexadecimal digits`},
		{`'\xD800\'`, 2, "no Unicode character"},
		{`'\xFFFFFFFFF41\'`, 2, "no Unicode character"},
		{`:- tabel p/1`, 10, "did you mean table?"},
		{`f(‘a’)`, 3, "typographic quote ‘"},
		{`f(“a”)`, 3, "typographic quote “"},
		{"a\u200bb", 2, "U+200B"},
		{`X is (A // 2.`, 13, "expected ) to close"},
		{`// a comment`, 1, "// does not start a comment"},
		{`a :- b // and so on`, 8, "// does not start a comment"},
	} {
		_, err := syntax.Parse(syntax.Pos{}, c.text, nil)
		var e *syntax.Error
		if !errors.As(err, &e) || e.Pos != (syntax.Pos{Line: 1, Column: c.column}) || !strings.Contains(e.Msg, c.cause) {
			t.Errorf("%s: got %v, want %q at column %d", c.text, err, c.cause, c.column)
		}
	}
}

func TestErrorText(t *testing.T) {
	long := strings.Repeat("a,", 500)
	for _, c := range []struct {
		at         syntax.Pos
		text, want string
	}{
		{syntax.Pos{File: "f", Line: 1, Column: 1}, "p(\n\té b)", "f:2:4: syntax error: expected an operator, comma or ) before b\n    \té b)\n    \t  ^"},
		{syntax.Pos{File: "f", Line: 7, Column: 4}, "p(a])", "f:7:7: syntax error: expected ) to close the ( at line 7, column 5\n       p(a])\n          ^"},
		{syntax.Pos{}, long + ")" + long, "1:1001: syntax error: expected a term before )\n    ..." + long[:80] + ")" + long[:80] + "...\n" + strings.Repeat(" ", 87) + "^"},
	} {
		if _, err := syntax.Parse(c.at, c.text, nil); err == nil || err.Error() != c.want {
			t.Errorf("got\n%v\nwant\n%s", err, c.want)
		}
	}
}

func TestLargeTerms(t *testing.T) {
	const n, maxDepth = 1_000_000, 1 << 20
	for name, text := range map[string]string{
		"list":        "[" + strings.Repeat("a,", n) + "a]",
		"conjunction": "h:-" + strings.Repeat("g,", maxDepth-1) + "g",
		"Peano":       strings.Repeat("s(", maxDepth) + "0" + strings.Repeat(")", maxDepth),
		"sum":         "1" + strings.Repeat("+1", maxDepth),
	} {
		if syntax.Format(parse(t, text, nil).Term) != text {
			t.Errorf("the %s is not written as it was read", name)
		}
	}
	for name, text := range map[string]string{
		"power":    "1" + strings.Repeat("^1", maxDepth+1),
		"brackets": strings.Repeat("(", maxDepth+1),
		"sum":      "1" + strings.Repeat("+1", maxDepth+1),
		"both":     strings.Repeat("[", n/2) + "1" + strings.Repeat("+1]", n/2) + strings.Repeat("+1", n/2),
	} {
		if _, err := syntax.Parse(syntax.Pos{}, text, nil); err == nil || !strings.Contains(err.Error(), "limit of 1048576") {
			t.Errorf("%s: got %v, want the nesting limit", name, err)
		}
	}
}

func TestLargeIntegers(t *testing.T) {
	largest := "0x" + strings.Repeat("f", 1<<22)
	if n := parse(t, largest, nil).Term.(term.Big).Value().BitLen(); n != 1<<24 {
		t.Errorf("the largest integer has %d bits", n)
	}
	if _, err := syntax.Parse(syntax.Pos{}, largest+"f", nil); err == nil || !strings.Contains(err.Error(), "limit of 16777216 bits") {
		t.Errorf("got %v, want the limit", err)
	}
}

func TestNearest(t *testing.T) {
	candidates := []string{"table", "theorem", "property", "ab", "aa", "p", "café"}
	for name, want := range map[string]string{
		"tabel": "table", "theorm": "theorem", "propperty": "property", "TABLE": "table", "cafe": "café",
		"ac": "aa", "q": "", "": "", "dynamic": "",
	} {
		if got, ok := syntax.Nearest(name, candidates); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}
