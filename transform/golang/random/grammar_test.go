package random

// This file is the grammar of the random programs. Each line gives a form of the symbol
// above it, or several with " ~ " between them. In a form, <X> stands for a form of X,
// {a|b} for a or b, ¦ for Go's |, and @ for a new number. One that starts with features
// and a ? is only for programs that have them all.
//
// A type's symbol gives an expression that is not constant, so the compiler finds no
// overflow; after = it gives a location. A and B are integer types that vary. Calls
// within expressions have no effects, since Go leaves their order open, and nothing
// depends on the order of a map or on the capacity of a grown slice. The operand of
// clear is simple, since Go 1.26 crashes on some slice literals there.

var features = []string{"slice", "pointer", "struct", "array", "map", "string", "nested"}

// Every function takes and returns those of these variables that its program has.
// Their first values lie in the storage that the program declares, and shown is what it returns of their last.
var variables = []struct{ feature, name, typ, first, shown string }{
	{"", "x", "A", "A(in0)", "x"},
	{"", "y", "A", "A(in1)", "y"},
	{"", "z", "B", "B(in2)", "z"},
	{"", "i", "int", "int(in{0|1|2})", "i"},
	{"", "ok", "bool", "in0 < in1", "ok"},
	{"slice", "s", "[]A", "cells[{0|1}:{3|4}]", "digest(s)"},
	{"slice", "t", "[]A", "cells[{1:4:4|2:|:3}]", "digest(t)"},
	{"pointer", "p", "*A", "&cells[{1|2}]", "p == nil ¦¦ *p&1 == 0"},
	{"pointer", "q", "*A", "<target>", "p == q"},
	{"struct", "v", "S", "other", "v.digest()"},
	{"struct", "n", "*S", "&node", "n != nil && n.digest()&1 == 0"},
	{"struct", "o", "*S", "&{node|other}", "n == o"},
	{"array", "a", "[3]A", "[3]A(cells[1:])", "a[0], a[1], a[2]"},
	{"array", "w", "*[3]A", "(*[3]A)(cells[{0|2}:])", "w == nil ¦¦ w[1]&1 == 0"},
	{"map", "m", "M", "table", "len(m), m[0], m[1]"},
	{"string", "str", "string", `<text> + "ab" + <text>`, "digestString(str)"},
	{"nested,slice", "ss", "[][]A", "[][]A{cells[:3], cells[2:]}", "len(ss), digest(ss[0])"},
	{"nested,struct", "vs", "[]S", "[]S{node, other}", "len(vs), vs[0].digest()"},
}

const prelude = `package main

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

var constants = [8]uint8{3, 3, 3, 200, 5: 255, 1}

type box[T any] struct{ content T }

func (b box[T]) open() T { return b.content }

func pick[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func twice[T integer](x T) T { return x + x }

func address[T any](x T) *T { return &x }

func swap[T any](p, q *T) { *p, *q = *q, *p }

func variadic[T any](items ...T) []T { return items }

func grown[T any](before, after []T) []T {
	if len(after) > cap(before) {
		return after[:len(after):len(after)]
	}
	return after
}

func digest[T integer](s []T) uint64 {
	h := uint64(cap(s))
	for _, x := range s {
		h = 31*h + uint64(x)
	}
	return h
}

func digestString(s string) (h uint64) {
	for i := range len(s) {
		h = 31*h + uint64(s[i]) + 1
	}
	return h
}
`

const integerGrammar = `
T
	<=T> ~ <=T> ~ <=T> ~ <=T> ~ <=T> ~ <=T> ~ T(<A>) ~ T(<B>) ~ T(<int>)
	(<T> {+|-|*|&|^|&^|¦} <T>) ~ (<T> {+|-} <T>) ~ (<T> {+|-|*|&|^|&^|¦} <constant T>) ~ (<constant T> {-|&|&^} <T>)
	(<T> {/|%} (<T> {¦ 1|¦ 1|& 3|})) ~ (<T> {/|%} <divisor T>) ~ ({-|^|+}<T>) ~ {min|max}(<T>, <T>)
	(<T> {<<|>>} {0|1|3|7|8|31|63|64|70}) ~ (<T> {<<|>>} <count>) ~ (T(<constant T>) {<<|>>} <count>)
	pick(<bool>, <T>, <T>) ~ twice(<T>) ~ T(constants[<int>&7])
	string? T(<string>[<index>]) ~ T([]byte(<string>)[<index>])
constant T
	0 ~ 1 ~ 2 ~ 5 ~ 15 ~ 0x5a ~ 0x70
divisor T
	1 ~ 2 ~ 3 ~ 8 ~ 10
`

const grammar = `
=A
	slice? <[]A>[<index>]
	pointer? (*<*A>)
	struct? <*S>.a ~ <=S>.a ~ <*S>.Inner.a
	array? <=[3]A>[<index>] ~ <*[3]A>[<index>]
A
	(box[A]{<A>}).open()
	map? <M>[<key>] ~ <M>[<key>]
	array? <[3]A>[<index>]
	struct? <S>.a ~ <*S>.get() ~ <*S>.sum()
=B
	struct? <*S>.b ~ <=S>.b ~ <*S>.deep
int
	slice? {len|cap}(<[]A>)
	map? len(<M>)
	string? len(<string>)
count
	(<int> & 7) ~ uint8(<A>) ~ (uint(<B>) % 70) ~ (<B> & 63) ~ (<int> % 9)
index
	0 ~ 0 ~ 0 ~ 1 ~ 1 ~ 1 ~ (<int> & 1) ~ (<A> & 1) ~ (uint(<B>) % 3) ~ {(<int> % 3)|<B>|2|2}
key
	K(<index>) ~ K(<A>)
bool
	<=bool> ~ (<A> {<|<=|==|!=|>|>=} <A>) ~ (<B> {<|<=|==|!=|>|>=} <constant B>) ~ (<int> {<|>=} <int>) ~ (<A>&1 == 0)
	!<bool> ~ (<bool> {&&|¦¦|==|!=} <bool>)
	slice? (<[]A> == nil)
	pointer? (<*A> {==|!=} <*A>) ~ (<*A> == nil)
	struct? (<*S> == <*S>) ~ (<*S>.next != nil) ~ (<S>.Inner == <S>.Inner)
	array? (<[3]A> == <[3]A>)
	map? (<M> == nil)
	string? (<string> {<|<=|==|!=|>} <string>) ~ (<string> == <text>)
=[]A
	struct? <*S>.items
	nested? <[][]A>[<index>]
[]A
	<=[]A> ~ <=[]A> ~ <=[]A> ~ <=[]A> ~ <=[]A> ~ <=[]A> ~ <[]A>[<index>:] ~ <[]A>[:{<index>|3|4}] ~ <[]A>[<int>&1:2] ~ <[]A>[:2:{2|3|<int>&3}]
	[]A{<A>, <A>, 3} ~ []A{1: <A>, 3: 1} ~ make([]A, <int>&3, {2|3|4}) ~ make([]A, <int>%5) ~ pick(<bool>, <[]A>, nil)
	array? <*[3]A>[<index>:] ~ <=[3]A>[:]
[][]A
	<=[][]A> ~ <=[][]A> ~ <[][]A>[<int>&1:] ~ [][]A{<[]A>, <[]A>}
=*A
	struct? <*S>.to
*A
	<=*A> ~ <=*A> ~ <=*A> ~ &<=A> ~ &<=A> ~ new(A) ~ address(<A>) ~ pick(<bool>, <*A>, nil)
=S
	(*<*S>)
	nested? <[]S>[<index>]
S
	<=S> ~ <=S> ~ <=S> ~ pick(<bool>, <S>, <S>) ~ (S{a: <A>, b: <B>, next: <*S>}) ~ (S{Inner: Inner{<A>, <B>}})
=*S
	<*S>.next
*S
	<=*S> ~ <=*S> ~ <=*S> ~ <=*S> ~ (&<=S>) ~ (&S{a: <A>, next: <*S>}) ~ new(S)
[]S
	<=[]S> ~ <=[]S> ~ <[]S>[<int>&1:] ~ []S{<S>, <S>}
=[3]A
	(*<*[3]A>)
	struct? <*S>.cells
[3]A
	<=[3]A> ~ <=[3]A> ~ <=[3]A> ~ ([3]A{<A>, 1, <A>}) ~ ([3]A{2: <A>})
	slice? [3]A(<[]A>)
*[3]A
	<=*[3]A> ~ <=*[3]A> ~ <=*[3]A> ~ (&<=[3]A>) ~ (&<=[3]A>) ~ new([3]A) ~ pick(<bool>, <*[3]A>, nil)
	slice? (*[3]A)(<[]A>)
=M
	struct? <*S>.table
M
	<=M> ~ <=M> ~ <=M> ~ <=M> ~ <=M> ~ make(M) ~ (M{K(<A>) ¦ 2: <A>, 1: 2}) ~ pick(<bool>, <M>, nil)
=string
	struct? <*S>.name
string
	<=string> ~ <=string> ~ <=string> ~ <=string> ~ <string>[<index>:] ~ <string>[:{<index>|2}] ~ (<string> + <text>) ~ (<text> + <string>)
	(<string>[:<int>&1] + <string>) ~ string([]byte{byte(<A>), 0x82, byte(<B>)}) ~ string(rune(<A>)) ~ pick(<bool>, <string>, <text>)
text
	"" ~ "a" ~ "ab" ~ "é" ~ "\xe2" ~ "€" ~ "\xed\xa0\x80" ~ "\U0010ffff" ~ "\xc0\x80" ~ "\xf0\x9f" ~ "\xf4\x90\x80\x80"
simple
	<=A> = <A> ~ <=A> = <A> ~ <=B> = <B> ~ <=int> = <int> ~ ok = <bool> ~ <=A> {+|-|*|^|¦|&^}= <A> ~ <=B>{++|--} ~ <=A> {<<|>>}= <count>
	<=A>, <=A> = <A>, <A> ~ swap(&<=A>, &<=A>)
	slice? <=[]A> = <[]A> ~ <[]A>[<index>] = <A> ~ i, s[i&1] = <int>, <A> ~ i = copy(<[]A>, <[]A>) ~ clear({s|t|s[1:]})
	slice? {s|t} = grown(s, append(s, <A>)) ~ {s|t} = grown(t, append(t, <A>, <A>)) ~ t = grown(s, append(s[:1], t[:min(len(t), 3)]...))
	pointer? <=*A> = <*A> ~ *<*A> = <A> ~ *<*A> += <A> ~ _ = *<*A>
	struct? <=S> = <S> ~ <=*S> = <*S> ~ <*S>.set(<A>) ~ <=S>.set(<A>) ~ <*S>.Inner = <S>.Inner ~ swap(<*S>, <*S>) ~ _ = &<*S>.b
	array? <=[3]A> = <[3]A> ~ <=*[3]A> = <*[3]A> ~ <=[3]A>[<index>] = <A>
	map? <M>[<key>] = <A> ~ <M>[<key>]{++| += <A>} ~ delete(<M>, <key>) ~ {x|_}, ok = <M>[<key>] ~ <=M> = <M> ~ clear(<M>)
	string? <=string> = <string> ~ str += <text> ~ str = string([]rune(<string>)[<int>&1:]) ~ swap(&str, &<=string>)
	string,map? { u := map[string]A{<string>: <A>}; u[<string>]++; delete(u, <text>); x += u[<string>] + A(len(u)) }
	struct,map? { u := map[Inner]*S{<S>.Inner: <*S>}; u[<S>.Inner] = <*S>; n, i = u[v.Inner], len(u) }
	array,map? { u := map[[3]A]B{<[3]A>: 1}; u[<[3]A>] += 2; z = u[a] }
	array? { var g [2][3]A; g[<int>&1] = <[3]A>; w = &g[1]; c := g; w[<index>]++; a = c[<int>&1] }
	array? { var g [12]A; g[<int>&7] = <A>; c := g; copy(c[<int>&3:], c[1:]); ok = c == g; x = c[<int>&7] }
	slice? swap(&<=[]A>, &<=[]A>) ~ t = variadic(<A>, <A>) ~ t = variadic(<[]A>...)
	pointer? swap(&<=*A>, &<=*A>) ~ swap(&<=B>, &<=B>) ~ swap(&i, address(<int>)) ~ *address(&ok) = nil
	nested,slice? <=[][]A> = <[][]A> ~ ss = grown(ss, append(ss, <[]A>)) ~ copy(<[][]A>, <[][]A>)
	nested,struct? vs = <[]S> ~ vs = grown(vs, append(vs, <S>)) ~ copy(<[]S>, <[]S>) ~ clear(vs)
statement
	<simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple> ~ <simple>
	if <bool> { <block> } ~ if <bool> { <block> } else { <block> } ~ if <bool> { <block>; return <all> } ~ if <bool> && <bool> && <bool> { panic("no") }
	{ x := <A>; <block>; y ^= x } ~ { var z B; <block>; i += int(z) }
	switch <B> & 3 { case 0, 2: <block>; {fallthrough|break|}; case 1: <block>; default: <block> }
	switch { case <bool>: <block>; case <bool>: <block> }
	for k := 0; k < <int>&3; k++ { i += k; <block>; if <bool> { {break|continue} }; <simple> }
	for k := range <B> & 3 { z += k; k++; <block> }
	outer@: for range 2 { for k := 2; k > 0; k-- { <block>; if <bool> { {break|continue} outer@ } }; <simple> }
	{ k := 0; again@: <block>; if k++; k < 3 && <bool> { goto again@ } }
	{ if <bool> { goto past@ }; <block>; past@: <simple> }
	{ k := 0; if <bool> { goto second@ }; first@: <simple>; second@: <simple>; if k++; k < 3 { goto first@ } }
	slice? for k, e := range <[]A> { x += e + A(k); <block> } ~ for i = range <[]A> { <simple> }
	pointer? for k := A(0); k < 2; k++ { q, p = p, &k; y += *p }
	struct? for k, l := 0, <*S>; l != nil && k < 3; k, l = k+1, l.next { x += l.a; <simple> }
	array? for k, e := range {<[3]A>|<*[3]A>} { x += e + A(k); <block> } ~ for {i|i, _} = range {<[3]A>|<*[3]A>} { <simple> }
	map? for k, e := range <M> { i += int(k) ^ int(e) } ~ for k := range m { if k&1 == 0 { delete(m, k) } }
	string? for k, r := range <string> { i += k ^ int(r); <simple> } ~ { b := []byte(<string>); b[<index>]++; i = copy(b[1:], <string>); str = string(b) }
	nested,struct? for _, e := range <[]S> { <simple>; x += e.a }
block
	<statement> ~ <statement>; <simple>
target
	&cells[2] ~ new(A)
	struct? &node.a ~ &other.Inner.a
	struct,array? &node.cells[1]
`
