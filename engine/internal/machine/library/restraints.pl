% What an answer rests on if a restraint has made it more general. See restraint.go.

:- table radial_restraint/0.
radial_restraint :- tnot(radial_restraint).

:- table answer_count_restraint/0.
answer_count_restraint :- tnot(answer_count_restraint).
