% No predicate of the file adds.
double(0, 0).  double(s(X), s(s(Y))) :- double(X, Y).
double_acc(0, A, A).  double_acc(s(X), A, Y) :- double_acc(X, s(s(A)), Y).

:- theorem(double_accumulates, (double(X, Y) <=> double_acc(X, 0, Y))).
