package syntax_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pleat/pleat/engine/syntax"
	"github.com/pleat/pleat/engine/term"
)

// listing reads a program, and gives a line for each clause and each error.
// Anonymous variables are numbered.
func listing(t *testing.T, src syntax.Source) []string {
	t.Helper()
	var lines []string
	for c, err := range syntax.Read(src, nil) {
		var e *syntax.Error
		if errors.As(err, &e) {
			lines = append(lines, fmt.Sprintf("%s! %s", e.Pos, strings.TrimPrefix(e.Msg, "syntax error: ")))
			continue
		} else if err != nil {
			t.Fatalf("an error without a position: %v", err)
		}
		for i, name := range c.Names {
			if name == "_" {
				c.Names[i] = fmt.Sprint("_", i)
			}
		}
		lines = append(lines, fmt.Sprintf("%s %s", c.Pos, syntax.Style{Names: c.Names, Quoted: true}.Format(c.Term)))
	}
	return lines
}

func source(text string) syntax.Source { return syntax.Source{Data: []byte(text)} }

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestReadHoweverSaved(t *testing.T) {
	const text = "#!/usr/bin/env swipl\né(1). é(2). % note\n\n /* two\nlines */ p(X) :-\n  q(X, \"a\\\nb\nc\").\n?- p(_).\n"
	encode := func(order unicode.Endianness) string {
		s, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	for name, saved := range map[string]string{
		"plain": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "CR": strings.ReplaceAll(text, "\n", "\r"),
		"tabs": strings.ReplaceAll(text, " ", "\t"), "no last newline": strings.TrimSpace(text),
		"BOM": "\ufeff" + text, "UTF-16LE": encode(unicode.LittleEndian), "UTF-16BE": encode(unicode.BigEndian),
		"end_of_file": text + "end_of_file.\nnot Prolog",
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, listing(t, source(saved)), "2:1 é(1)", "2:7 é(2)", `5:10 p(X):-q(X,"ab\nc")`, "9:1 :-p(_0)")
		})
	}
}

func TestReadRefusesOtherEncodings(t *testing.T) {
	for _, bom := range []string{"", "\ufeff"} {
		expect(t, listing(t, source(bom+"a.\ncaf\xe9.")), "2:4! byte 0xE9 is not UTF-8 text: save the file as UTF-8")
	}
	expect(t, listing(t, source("a\x00.\x00")), "1:2! byte 0x00 is not UTF-8 text: save the file as UTF-8")
}

func TestReadGoesOnAfterErrors(t *testing.T) {
	expect(t, listing(t, source(`a(1 2). b.
// Isn't C
c.
d('open).
e('x').
f(“y”).
g :- h, // why
  i.
j(1)
k(2).
l('it's').
m('z').
n`)),
		"1:5! expected an operator, comma or ) before 2", "1:9 b",
		"2:1! // does not start a comment in Prolog: use % or /* */", "3:1 c",
		"4:3! the quote ' is not closed on its line", "5:1 e(x)",
		`6:3! typographic quote “: Prolog needs a straight ' or "`,
		"7:9! // does not start a comment in Prolog: use % or /* */",
		"9:5! expected a full stop, comma or operator here, before k on line 10",
		"11:7! expected an operator, comma or ) before s", "12:1 m(z)",
		"13:2! the last clause lacks its full stop")

	lines := listing(t, source(strings.Repeat("a b.\n", 1000)))
	expect(t, lines[100:], "101:1! reading stops here, after 100 errors")
}

func TestReadNamesSlashComments(t *testing.T) {
	for _, layout := range []string{
		"p :- q %s\n, r.", "p :- q(X)%s\n, r(X).", "p :- q(X), %s\nr(X).", "p(X) %s\n:- q(X).", "p :- ( q %s\n; r ).",
		"p :- \\+ q %s\n.", "p :-%s\nq.", "p.%s\n", "p. %s\nq.", "a --> b %s\n, c.", ":- main %s\n.", "p :- q %s\n r.",
	} {
		for _, comment := range []string{
			"note", "Note", "check it", "it's so", "it's", "(see above)", "see: this", "a - b", "2 cases", "first, the rest", "why?", "“so”", "x.y",
		} {
			text := fmt.Sprintf(layout, "// "+comment)
			want := fmt.Sprintf("1:%d! // does not start a comment", strings.Index(text, "//")+1)
			if got := listing(t, source(text)); !strings.Contains(strings.Join(got, "\n"), want) {
				t.Errorf("%q: got %q", text, got)
			}
		}
	}
	for _, text := range []string{"p(X) :- X = a // note\n; X = b.", "p([a, b, c, d // note \n, e])."} {
		expect(t, listing(t, source(text)), "1:15! // does not start a comment in Prolog: use % or /* */; to mean the operator, write no space beside it")
	}
	expect(t, listing(t, source("// -\np.")), "1:1! // does not start a comment in Prolog: use % or /* */")
	expect(t, listing(t, source("p(X) :- abs(X) // 2 > 1, q(a // b).\n:- table a // 1.\nA // B :- A, B.\np :- a//b.\np(X) :- X is abs(X) // X\nq.")),
		"1:1 p(X):-abs(X)//2>1,q(a//b)", "2:1 :-table a//1", "3:1 A//B:-A,B", "4:1 p:-a//b",
		"5:25! expected a full stop, comma or operator here, before q on line 6")
}

func TestReadNotAsXSBDoes(t *testing.T) {
	expect(t, listing(t, source("p(X) :- not q(X), not X = 1, not (a, b), not not r.\np(not, not-1, [not]).\np :- (not) q.\np(a = not b).")),
		"1:1 p(X):-not(q(X)),not(X=1),not((a,b)),not(not(r))", "2:1 p(not,not-1,[not])",
		"3:12! expected an operator, comma or full stop before q", "4:11! expected an operator, comma or ) before b")
}

func TestReadObeysDirectives(t *testing.T) {
	expect(t, listing(t, source(`:- module(m, [p/1, op(700, xfx, in)]).
:- encoding(utf8), op(200, xfy, [to, user:by]), dynamic(p/1).
p(a in b to c by d).
:- set_prolog_flag(double_quotes, codes). p("ab").
:- set_prolog_flag(double_quotes, chars). p("ab").
:- set_prolog_flag(double_quotes, atom). p("ab").
:- set_prolog_flag(double_quotes, string). p("ab").
:- use_module(library(lists)).
:- set_prolog_flag(double_quotes, text).
:- op(2000, xfx, big).
:- op(likes, 700, xfx).
:- op(700, xfx, 1).
`+"p(`a`). :- set_prolog_flag(back_quotes, chars). p(`a`). :- set_prolog_flag(back_quotes, string). p(`a`).\n"+
		":- set_prolog_flag(back_quotes, symbol_char).\n:- encoding(iso_latin_1). % é")),
		"1:1 :-module(m,[p/1,op(700,xfx,in)])", "2:1 :-dynamic p/1", "3:1 p(in(a,to(b,by(c,d))))",
		"4:43 p([97,98])", "5:43 p([a,b])", "6:42 p(ab)", `7:44 p("ab")`, "8:1 :-use_module(library(lists))",
		"9:1! the flag double_quotes must be codes, chars, atom or string",
		"10:1! operator priority 2000 is not between 0 and 1200",
		"11:1! op/3 takes a priority, a type and a name, as in op(700, xfx, likes)",
		"12:1! an operator's name must be an atom, not 1",
		"13:1 p([97])", "13:49 p([a])", `13:98 p("a")`, "14:1! the flag back_quotes must be codes, chars or string",
		"15:1! this file is read as UTF-8, not as iso_latin_1: remove the directive")
}

func TestReadFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"main.pl": `:- include(lib/part). :- include('lib/part.pl').
:- ensure_loaded(lib/once). :- ['lib/../lib/once', library(lists)]. :- use_module(lib/once, []).
main("a").
:- include(loop).
:- consult(absent).
:- include(f(x)).`,
		"lib/part.pl": "part.",
		"lib/once.pl": `:- ensure_loaded('../main'), set_prolog_flag(double_quotes, codes). once("a"). :- [été].`,
		"lib/été.P":   "\ufeffbad bad.",
		"loop.pl":     ":- include(main).",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	src, err := syntax.Open("main.pl")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, listing(t, src),
		"lib/part.pl:1:1 part", "lib/part.pl:1:1 part", "lib/once.pl:1:69 once([97])",
		"lib/été.P:1:5! expected an operator, comma or full stop before bad",
		"main.pl:2:29 :-ensure_loaded(library(lists))", `main.pl:3:1 main([97])`,
		"loop.pl:1:1! include: a cycle of files: main.pl -> loop.pl -> main.pl",
		"main.pl:5:1! consult: there is no file absent.pl, and only a file that ends in .pl, .prolog, .pro or .P can be loaded",
		"main.pl:6:1! include: f(x) is not a file name")
	for c := range syntax.Read(src, nil) { // leaving from within an included file
		if c.Term != term.Atom("part") {
			t.Errorf("the first clause is %s", syntax.Format(c.Term))
		}
		break
	}
	if _, err := syntax.Open("absent.pl"); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("opening a missing file: %v", err)
	}
	if err := os.Truncate("main.pl", syntax.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	if _, err := syntax.Open("main.pl"); err == nil || !strings.Contains(err.Error(), "limit of 1024 MiB") {
		t.Errorf("opening a huge file: %v", err)
	}
}

func TestSourcesShareLoadedFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("common.pl", []byte("fact."), 0o644); err != nil {
		t.Fatal(err)
	}
	ops := syntax.NewOps()
	var loaders []string
	for _, name := range []string{"a.pl", "b.pl", "a.pl"} {
		for _, err := range syntax.Read(syntax.Source{Name: name, Data: []byte(":- ensure_loaded(common).")}, ops) {
			if err != nil {
				t.Fatal(err)
			}
			loaders = append(loaders, name)
		}
	}
	expect(t, loaders, "a.pl", "a.pl")
}

func TestGrammarRules(t *testing.T) {
	for _, c := range [][2]string{
		{`a --> [].`, ` a(_0,_1):-_0=_1`},
		{`a(X) --> [X], b, "c".`, ` a(X,_1,_2):-_1=[X|_3],b(_3,_4),_4=[99|_2]`},
		{`a --> b | c ; d.`, ` a(_0,_1):-b(_0,_1);c(_0,_1);d(_0,_1)`},
		{`a --> (b -> c ; d).`, ` a(_0,_1):-b(_0,_2)->c(_2,_1);d(_0,_1)`},
		{`a --> !, {g}.`, ` a(_0,_1):-(!,_0=_2),g,_2=_1`},
		{`a --> \+b.`, ` a(_0,_1):- \+b(_0,_2),_0=_1`},
		{`a(G) --> G, call(G,x), m:b.`, ` a(G,_1,_2):-phrase(G,_1,_3),call(G,x,_3,_4),m:b(_4,_2)`},
		{`a, [x] --> b.`, ` a(_0,_1):-b(_0,_2),_1=[x|_2]`},
		{`X --> b.`, `! the head of a grammar rule must be a non-terminal, not a variable`},
		{`[a] --> b.`, `! the head of a grammar rule must be a non-terminal, not [a]`},
		{`a --> 1, b.`, `! 1 cannot stand in a grammar rule: put a terminal in a list`},
		{`a --> [b|c].`, `! the terminals [b|c] of a grammar rule are not a proper list`},
		{`a --> ` + strings.Repeat(`\+ `, 100_001) + `b.`, `! the grammar body is nested deeper than the limit of 100000`},
		{`a, b --> c.`, `! the terminals b of a grammar rule are not a proper list`},
	} {
		expect(t, listing(t, source(c[0])), "1:1"+c[1])
	}
}

// FuzzRead checks that any bytes give positioned errors, or clauses that read back once written.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"p(X, [a,b|T]) :- \\+ q(X), (X = 0'a -> r ; s), !.\n", ":- table p/1 as incremental.",
		":- op(200, xfy, &), op(9, yf, !). a & b! .", "s --> [a], {b}, \"c\", \\+ d | e.",
		"n(-1, - 1, 1.0e10, 0xFF, 16'f, 1_000, 1.0Inf).", "'a\\x41\\''b'. `c`. /* d */ % e",
		":- import p/1 from m.", "// c\n'open\n“x”. _{a:1}.", "\xff\xfea\x00.\x00", "a-->{},.,A.",
	} {
		f.Add([]byte(seed))
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, data []byte) {
		ops := syntax.NewOps()
		for c, err := range syntax.Read(syntax.Source{Name: filepath.Join(dir, "fuzz.pl"), Data: data}, ops) {
			if err != nil {
				if e := (*syntax.Error)(nil); !errors.As(err, &e) || e.Pos.Line < 1 || e.Pos.Column < 1 || !strings.Contains(e.Error(), e.Msg) {
					t.Fatalf("a malformed error: %v", err)
				}
				continue
			}
			text := syntax.Style{Ops: ops, Quoted: true}.Format(c.Term)
			if again := parse(t, text, ops); !term.Equal(again.Term, c.Term) || len(again.Names) != len(c.Names) {
				t.Fatalf("%s was written %s, which reads as %s", canonical(c), text, canonical(again))
			}
		}
	})
}

func TestReadNamesTheLibraryOfAMissingOperator(t *testing.T) {
	expect(t, listing(t, source("p(X) :- X #> 0.\np(X) :- (X in Y).")),
		"1:11! #> is not an operator here: load it with :- use_module(library(clpfd))",
		"2:12! in is not an operator here: load it with :- use_module(library(clpfd))")
}
