// Package linear decides linear arithmetic over the rationals and the integers, exactly.
// It knows neither the kernel nor the engine, and both the prover and the engine use it.
//
// A [Simplex] is Dutertre and de Moura's: every constraint is a bound on one variable, a sum
// of several being named by a slack variable, and a strict bound carries an infinitesimal.
// Unlike theirs, the tableau has rows only for the caller's variables. A basic slack is
// evaluated from its definition, and its row is worked out when its bound is broken.
// So a pivot costs the same however many constraints stand idle. These always hold:
//
//   - There are as many nonbasic variables as the caller has made, and the rows mention only them.
//   - A row has coprime integer coefficients, and the values meet every row and definition.
//   - A nonbasic variable breaks a bound only if it is listed as displaced, and a basic one only if it is a suspect.
//   - A nonbasic integer has an integer value.
//
// Pop only relaxes bounds, so it touches neither the rows nor the values.
//
// Over the integers the only further step is to split on a sum with integer coefficients.
// Solving equations and cutting are both ways to choose that sum: see [Simplex.Branch].
// So every refutation is a tree of splits, with a Farkas certificate at each leaf.
//
// [Project] and [ProjectAt] eliminate variables, exactly or around a model.
package linear
