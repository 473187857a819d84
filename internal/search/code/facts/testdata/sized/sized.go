// Package sized has a theory that counts the elements of a list.
package sized

//@ theory "size.pl"

// @ ensures size(term(a), len(a))
func Whole(a []int) {}

// @ ensures size(term(a), len(a)+1)
func Longer(a []int) {}
