package p

//@ theory "set.pl"

//@ assume r: count > 0 // at count: cannot read the variable

var count int

type pair struct{ a, b int }

func impure(n int) bool { return n > 0 }

// @ pure
// @ pending
func table(s []int) int { return 0 } // at s: plain types

// @ pure
// @ modifies count // at modifies: modifies nothing
func reads() int { return count }

// @ requires n // at n: expected a condition, but n has type int
// @ requires n + 1 // at n: n + 1 has type int
// @ requires n > z // at z: undefined: z
// @ requires n < math.MaxInt && n > math.Pi // at Pi: undefined: math.Pi
// @ requires n == "a" // at "a": mismatched types
// @ requires n > > 1 // at >: expected operand
// @ requires (n > 1 // at (: not closed
// @ requires n > 1) // at ): unexpected )
// @ requires n > 1, n > 2 // at n: one expression
// @ requires n = 1 // at =: expected
// @ requires ==> true // at ==>: needs a condition
// @ requires n ==> true // at n: expected a condition
// @ requires impure(n) // at impure: not marked //@ pure
// @ requires len(append(s, 1)) > 0 // at append: cannot call append
// @ requires len([]int{1}) > 0 // at []int: cannot allocate
// @ requires func() bool { return true }() // at func: function literal
// @ requires forall i :: i > 0 // at i: needs a type
// @ requires forall i int, i > 0 // at forall: needs ::
// @ requires forall(n > 0) // at forall: expected `forall
// @ requires forall q *pair :: q != nil // at *pair: plain type
// @ requires forall i int :: i // at i: expected a condition
// @ requires (forall i int :: i > 0) && i > 0 // at i: undefined: i
// @ requires old(n) > 0 // at old: no use in requires
// @ requires r > 0 // at r: no value yet
// @ requires result > 0 // at result: only ensures
// @ ensures result > 0 // at result: name the results
// @ ensures old(r) > 0 // at r): not a parameter
// @ ensures old(n, n) > 0 // at old: one argument
// @ ensures has(s, 1) // at s,: expected a map
// @ ensures has(m, "k") // at "k": a key of m
// @ ensures fresh(n) // at n): a pointer, a slice or a map
// @ ensures elem(n, s) // at s): an integer or a term
// @ ensures elem(n) // at elem: undefined: elem
// @ ensures elem(n, term(m)) // at m)): named structs
// @ ensures noisy(n) // at noisy: no logical meaning
// @ ensures pair == v // at pair: not one value
// @ modifies n // at n: not a location
// @ modifies v.a // at v.a: not a location
// @ modifies pair.c // at c: no field c
// @ decreases s // at s: expected an integer
func f(n int, s []int, m map[int]int, v pair) (r int, ok bool) { return }
