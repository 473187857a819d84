// Package clp is the store of a constraint logic program: linear constraints on rational
// and integer variables, disequations, and applications of other functions, which wait.
// It knows nothing of terms.
//
// Equations are kept solved. A variable is either a parameter, or is defined as a sum of
// parameters; every other constraint is on parameters alone. Between two calls:
//
//   - An integer's definition has integer coefficients and only integer parameters. So the
//     equations have an integer solution for any whole values of those.
//   - Each parameter has a witness, and the witnesses meet every inequality strictly. So the
//     inequalities have a rational solution and imply no equation, a variable is determined
//     over the rationals exactly when its definition is a constant, and any number of
//     disequations can be met together.
//
// A new inequality that the witnesses meet costs nothing more. Otherwise one witness is
// moved if that will do, and if not the simplex method finds new ones for the variables
// that are connected to it. Where it cannot, its conflict is a set of implied equations.
//
// That settles a store of linear constraints on rationals. With integers or applications
// a store may have no solution though nothing has failed: [Store.Decide] searches for one.
package clp
