% The library as the kernel has it. The engine has a library of its own, which is tuned
% for speed and not trusted. A predicate that takes a closure calls only itself and that.

:- use_module(library(clpfd)).

member(X, [X|_]).
member(X, [_|Xs]) :- member(X, Xs).

append([], Ys, Ys).
append([X|Xs], Ys, [X|Zs]) :- append(Xs, Ys, Zs).

select(X, [X|Xs], Xs).
select(X, [H|Xs], [H|Ys]) :- select(X, Xs, Ys).

select(X, [X|Xs], Y, [Y|Xs]).
select(X, [H|Xs], Y, [H|Ys]) :- select(X, Xs, Y, Ys).

nextto(X, Y, [X,Y|_]).
nextto(X, Y, [_|Zs]) :- nextto(X, Y, Zs).

last([X], X).
last([_|Xs], X) :- last(Xs, X).

same_length([], []).
same_length([_|Xs], [_|Ys]) :- same_length(Xs, Ys).

maplist(_, []).
maplist(G, [X|Xs]) :- call(G, X), maplist(G, Xs).

maplist(_, [], []).
maplist(G, [X|Xs], [Y|Ys]) :- call(G, X, Y), maplist(G, Xs, Ys).

maplist(_, [], [], []).
maplist(G, [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, X, Y, Z), maplist(G, Xs, Ys, Zs).

maplist(_, [], [], [], []).
maplist(G, [W|Ws], [X|Xs], [Y|Ys], [Z|Zs]) :- call(G, W, X, Y, Z), maplist(G, Ws, Xs, Ys, Zs).

foldl(_, [], V, V).
foldl(G, [X|Xs], V0, V) :- call(G, X, V0, V1), foldl(G, Xs, V1, V).

foldl(_, [], [], V, V).
foldl(G, [X|Xs], [Y|Ys], V0, V) :- call(G, X, Y, V0, V1), foldl(G, Xs, Ys, V1, V).

foldl(_, [], [], [], V, V).
foldl(G, [X|Xs], [Y|Ys], [Z|Zs], V0, V) :- call(G, X, Y, Z, V0, V1), foldl(G, Xs, Ys, Zs, V1, V).

include(_, [], []).
include(G, [X|Xs], [X|Ys]) :- call(G, X), include(G, Xs, Ys).
include(G, [X|Xs], Ys) :- \+ call(G, X), include(G, Xs, Ys).

exclude(_, [], []).
exclude(G, [X|Xs], [X|Ys]) :- \+ call(G, X), exclude(G, Xs, Ys).
exclude(G, [X|Xs], Ys) :- call(G, X), exclude(G, Xs, Ys).

reverse([], []).
reverse([X|Xs], Ys) :- reverse(Xs, Zs), append(Zs, [X], Ys).

% Lists and numbers.

length([], 0).
length([_|Xs], N) :- length(Xs, M), N #= M + 1.

nth0(0, [X|_], X).
nth0(I, [_|Xs], X) :- nth0(J, Xs, X), I #= J + 1.

nth0(0, [X|Xs], X, Xs).
nth0(I, [Y|Xs], X, [Y|Ys]) :- nth0(J, Xs, X, Ys), I #= J + 1.

set_nth0(0, [_|Xs], X, [X|Xs]).
set_nth0(I, [Y|Xs], X, [Y|Ys]) :- set_nth0(J, Xs, X, Ys), I #= J + 1.

nth1(1, [X|_], X).
nth1(I, [_|Xs], X) :- nth1(J, Xs, X), I #= J + 1.

nth1(1, [X|Xs], X, Xs).
nth1(I, [Y|Xs], X, [Y|Ys]) :- nth1(J, Xs, X, Ys), I #= J + 1.

numlist(N, N, [N]) :- integer(N).
numlist(Low, High, [Low|Ns]) :- Low #< High, Next #= Low + 1, numlist(Next, High, Ns).

% For a bound that could be of either kind. The calls in these bodies become comparisons.
between(Low, High, X) :- integer(High), between(Low, High, X).
between(Low, inf, X) :- between(Low, inf, X).
between(Low, infinite, X) :- between(Low, inf, X).

sum_list([], 0).
sum_list([X|Xs], Sum) :- sum_list(Xs, Rest), Sum is Rest + X.

max_list([X], X).
max_list([X|Xs], X) :- max_list(Xs, Max), X >= Max.
max_list([X|Xs], Max) :- max_list(Xs, Max), X < Max.

min_list([X], X).
min_list([X|Xs], X) :- min_list(Xs, Min), X =< Min.
min_list([X|Xs], Min) :- min_list(Xs, Min), X > Min.

% The standard order.

selectchk(X, [X|Xs], Xs).
selectchk(X, [Y|Xs], [Y|Ys]) :- X \== Y, selectchk(X, Xs, Ys).

max_member(X, [X]).
max_member(X, [X|Xs]) :- max_member(Max, Xs), X @>= Max.
max_member(Max, [X|Xs]) :- max_member(Max, Xs), X @< Max.

min_member(X, [X]).
min_member(X, [X|Xs]) :- min_member(Min, Xs), X @=< Min.
min_member(Min, [X|Xs]) :- min_member(Min, Xs), X @> Min.

sort([], []).
sort([X|Xs], Set) :- sort(Xs, Rest), ord_add_element(Rest, X, Set).

msort([], []).
msort([X|Xs], Sorted) :- msort(Xs, Rest), insert(Rest, X, Sorted).

insert([], X, [X]).
insert([Y|Ys], X, [X,Y|Ys]) :- X @=< Y.
insert([Y|Ys], X, [Y|Zs]) :- X @> Y, insert(Ys, X, Zs).

is_ordset([]).
is_ordset([_]).
is_ordset([X,Y|Ys]) :- X @< Y, is_ordset([Y|Ys]).

ord_empty([]).

ord_seteq(Xs, Xs).

ord_memberchk(X, [X|_]).
ord_memberchk(X, [Y|Ys]) :- X @> Y, ord_memberchk(X, Ys).

ord_add_element([], X, [X]).
ord_add_element([X|Ys], X, [X|Ys]).
ord_add_element([Y|Ys], X, [X,Y|Ys]) :- X @< Y.
ord_add_element([Y|Ys], X, [Y|Zs]) :- X @> Y, ord_add_element(Ys, X, Zs).

ord_del_element([], _, []).
ord_del_element([X|Ys], X, Ys).
ord_del_element([Y|Ys], X, [Y|Ys]) :- X @< Y.
ord_del_element([Y|Ys], X, [Y|Zs]) :- X @> Y, ord_del_element(Ys, X, Zs).

ord_selectchk(X, [X|Ys], Ys).
ord_selectchk(X, [Y|Ys], [Y|Zs]) :- X @> Y, ord_selectchk(X, Ys, Zs).

ord_union([], Ys, Ys).
ord_union([X|Xs], [], [X|Xs]).
ord_union([X|Xs], [X|Ys], [X|Zs]) :- ord_union(Xs, Ys, Zs).
ord_union([X|Xs], [Y|Ys], [X|Zs]) :- X @< Y, ord_union(Xs, [Y|Ys], Zs).
ord_union([X|Xs], [Y|Ys], [Y|Zs]) :- X @> Y, ord_union([X|Xs], Ys, Zs).

ord_union([], []).
ord_union([Set|Sets], Union) :- ord_union(Sets, Rest), sort(Set, Xs), ord_union(Xs, Rest, Union).

ord_union(Xs, Ys, Union, New) :- ord_union(Xs, Ys, Union), ord_subtract(Ys, Xs, New).

ord_intersection([], _, []).
ord_intersection([_|_], [], []).
ord_intersection([X|Xs], [X|Ys], [X|Zs]) :- ord_intersection(Xs, Ys, Zs).
ord_intersection([X|Xs], [Y|Ys], Zs) :- X @< Y, ord_intersection(Xs, [Y|Ys], Zs).
ord_intersection([X|Xs], [Y|Ys], Zs) :- X @> Y, ord_intersection([X|Xs], Ys, Zs).

ord_intersection([Set], Set).
ord_intersection([Xs,Ys|Sets], Common) :- ord_intersection(Xs, Ys, Zs), ord_intersection([Zs|Sets], Common).

ord_intersection(Xs, Ys, Common, Rest) :- ord_intersection(Xs, Ys, Common), ord_subtract(Ys, Xs, Rest).

ord_subtract([], _, []).
ord_subtract([X|Xs], [], [X|Xs]).
ord_subtract([X|Xs], [X|Ys], Zs) :- ord_subtract(Xs, Ys, Zs).
ord_subtract([X|Xs], [Y|Ys], [X|Zs]) :- X @< Y, ord_subtract(Xs, [Y|Ys], Zs).
ord_subtract([X|Xs], [Y|Ys], Zs) :- X @> Y, ord_subtract([X|Xs], Ys, Zs).

ord_symdiff([], Ys, Ys).
ord_symdiff([X|Xs], [], [X|Xs]).
ord_symdiff([X|Xs], [X|Ys], Zs) :- ord_symdiff(Xs, Ys, Zs).
ord_symdiff([X|Xs], [Y|Ys], [X|Zs]) :- X @< Y, ord_symdiff(Xs, [Y|Ys], Zs).
ord_symdiff([X|Xs], [Y|Ys], [Y|Zs]) :- X @> Y, ord_symdiff([X|Xs], Ys, Zs).

ord_subset(Xs, Ys) :- ord_subtract(Xs, Ys, []).

ord_disjoint(Xs, Ys) :- ord_intersection(Xs, Ys, []).

ord_intersect(Xs, Ys) :- \+ ord_intersection(Xs, Ys, []).

% The functions of arithmetic, each with its result last. Division by zero has no answer.

div(A, B, Q) :- B #> 0, Q * B #=< A, A #< Q * B + B.
div(A, B, Q) :- B #< 0, Q * B #>= A, A #> Q * B + B.

mod(A, B, R) :- B #> 0, R #= A - _ * B, 0 #=< R, R #< B.
mod(A, B, R) :- B #< 0, R #= A - _ * B, 0 #>= R, R #> B.

quot(A, B, Q) :- B #> 0, A #>= 0, Q * B #=< A, A #< Q * B + B.
quot(A, B, Q) :- B #> 0, A #< 0, Q * B #>= A, A #> Q * B - B.
quot(A, B, Q) :- B #< 0, A #>= 0, Q * B #=< A, A #< Q * B - B.
quot(A, B, Q) :- B #< 0, A #< 0, Q * B #>= A, A #> Q * B + B.

rem(A, B, R) :- B #> 0, A #>= 0, R #= A - _ * B, 0 #=< R, R #< B.
rem(A, B, R) :- B #> 0, A #< 0, R #= A - _ * B, 0 #>= R, R #> -B.
rem(A, B, R) :- B #< 0, A #>= 0, R #= A - _ * B, 0 #=< R, R #< -B.
rem(A, B, R) :- B #< 0, A #< 0, R #= A - _ * B, 0 #>= R, R #> B.

min(A, B, A) :- A =< B.
min(A, B, B) :- A > B.

max(A, B, A) :- A >= B.
max(A, B, B) :- A < B.

abs(A, A) :- A >= 0.
abs(A, B) :- A < 0, B is -A.

% Arguments on which a library predicate goes wrong.

improper(Xs) :- Xs \== [], Xs \= [_|_].
improper([_|Xs]) :- improper(Xs).

nonbound(X) :- \+ integer(X), X \== inf, X \== infinite.

nonintegral([X|_]) :- \+ integer(X).
nonintegral([_|Xs]) :- nonintegral(Xs).

nonrational([X|_]) :- \+ rational(X).
nonrational([_|Xs]) :- nonrational(Xs).
