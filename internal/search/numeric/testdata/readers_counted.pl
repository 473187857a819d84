% Readers and writers, with the number of processes in each place.

:- use_module(library(clpfd)).

:- property(writer_alone, ag(not(reader_beside_writer))).
:- property(one_writer, ag(not(two_writers))).

init(rw(0, 1, 1, Rest, 0, 0, 0, 0, 0, 0, 0, 0)) :- Rest #> 0.

move(From, To, From1, To1) :- From #> 0, From1 #= From - 1, To1 #= To + 1.

trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex1, Room, Rest1, Arriving1, First, Admitted, Reading, Leaving, Last, Gone, Writing)) :-
    move(Rest, Arriving, Rest1, Arriving1), Mutex #> 0, Mutex1 #= Mutex - 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count1, Mutex, Room, Rest, Arriving1, First1, Admitted, Reading, Leaving, Last, Gone, Writing)) :-
    move(Arriving, First, Arriving1, First1), Count #= 0, Count1 #= Count + 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count1, Mutex, Room, Rest, Arriving1, First, Admitted1, Reading, Leaving, Last, Gone, Writing)) :-
    move(Arriving, Admitted, Arriving1, Admitted1), Count #\= 0, Count1 #= Count + 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex, Room1, Rest, Arriving, First1, Admitted1, Reading, Leaving, Last, Gone, Writing)) :-
    move(First, Admitted, First1, Admitted1), Room #> 0, Room1 #= Room - 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex1, Room, Rest, Arriving, First, Admitted1, Reading1, Leaving, Last, Gone, Writing)) :-
    move(Admitted, Reading, Admitted1, Reading1), Mutex1 #= Mutex + 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex1, Room, Rest, Arriving, First, Admitted, Reading1, Leaving1, Last, Gone, Writing)) :-
    move(Reading, Leaving, Reading1, Leaving1), Mutex #> 0, Mutex1 #= Mutex - 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count1, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving1, Last1, Gone, Writing)) :-
    move(Leaving, Last, Leaving1, Last1), Count #= 1, Count1 #= Count - 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count1, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving1, Last, Gone1, Writing)) :-
    move(Leaving, Gone, Leaving1, Gone1), Count #\= 1, Count1 #= Count - 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex, Room1, Rest, Arriving, First, Admitted, Reading, Leaving, Last1, Gone1, Writing)) :-
    move(Last, Gone, Last1, Gone1), Room1 #= Room + 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex1, Room, Rest1, Arriving, First, Admitted, Reading, Leaving, Last, Gone1, Writing)) :-
    move(Gone, Rest, Gone1, Rest1), Mutex1 #= Mutex + 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex, Room1, Rest1, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing1)) :-
    move(Rest, Writing, Rest1, Writing1), Room #> 0, Room1 #= Room - 1.
trans(rw(Count, Mutex, Room, Rest, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing),
      rw(Count, Mutex, Room1, Rest1, Arriving, First, Admitted, Reading, Leaving, Last, Gone, Writing1)) :-
    move(Writing, Rest, Writing1, Rest1), Room1 #= Room + 1.

reader_beside_writer(rw(_, _, _, _, _, _, _, Reading, _, _, _, Writing)) :- Reading #> 0, Writing #> 0.

two_writers(rw(_, _, _, _, _, _, _, _, _, _, _, Writing)) :- Writing #> 1.
