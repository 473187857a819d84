% Each form of clause and body.
:- table path/2.
:- dynamic stored/1.
:- discontiguous edge/2.
:- op(700, xfx, likes).

edge(a, b).
path(X, Y) :- edge(X, Y).
edge(b, c).
path(X, Y) :- path(X, Z), edge(Z, Y).

constants(atom, 'Quoted atom', [], '[]', {}, 7, -7, 0'a, 0x1f, 123456789012345678901234567890, 1.5, "text").
structures([a, b|T], {a, b}, ann likes bob, - 1, -(T), 1 - 2 - 3, (a :- b, c), f(_, _)).

trivial :- true.
never :- fail.
nor :- edge(_, _), false.
equal(X, Y) :- X = f(Y), true, Y = g(_).
either(X) :- X = a ; X = b, edge(X, _) ; (X = c ; X = d).
barred(X) :- (X = a | X = b).
product(X, Y) :- (X = a ; X = b), edge(X, Z), (Y = Z ; edge(Z, Y)).

% The third and fourth disjunctions would give more than 16 clauses.
wide(W, X, Y, Z) :- (W = a ; W = b ; W = c), (X = a ; X = b ; X = c), (Y = a ; Y = b), (Z = W ; edge(Z, _)).

greeting --> [hello], name, ([] ; [again]).
name --> [X], {edge(X, _)}.
name --> [].

% These are left out, with whatever calls them.
larger(X, Y) :- X > Y.
first(X) :- edge(X, _), !.
absent(X) :- \+ edge(X, _).
recalled(X) :- stored(X).
indirect(X) :- first(X).
