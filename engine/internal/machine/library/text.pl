% Text: the modes that have several solutions.

atom_concat(Front, Back, Whole) :- '$concatenation'(atom, Front, Back, Whole).

string_concat(Front, Back, Whole) :- '$concatenation'(string, Front, Back, Whole).

text_concat(Front, Back, Whole) :-
    (   is_list(Front), is_list(Back), \+ string(Whole) -> append(Front, Back, Whole)
    ;   ( ( string(Front) ; string(Back) ; string(Whole) ) -> Type = string ; Type = atom ),
        '$atomic_text'(Front, A), '$atomic_text'(Back, B), '$atomic_text'(Whole, C), '$concatenation'(Type, A, B, C)
    ).

'$atomic_text'(Text, Atomic) :- ( compound(Text) -> text_to_string(Text, Atomic) ; Atomic = Text ).

'$concatenation'(Type, Front, Back, Whole) :-
    (   nonvar(Front), nonvar(Back) -> '$concat'(Type, Front, Back, Whole)
    ;   member(Part, [Front, Back, Whole]), compound(Part) -> type_error(atomic, Part)
    ;   nonvar(Back) -> '$sub_text'(Type, Whole, Cut, _, 0, Back), '$slice'(Type, Whole, 0, Cut, Front)
    ;   '$sub_text'(Type, Whole, 0, Cut, After, Front), '$slice'(Type, Whole, Cut, After, Back)
    ).

sub_atom(Text, Before, Length, After, Part) :- '$sub_text'(atom, Text, Before, Length, After, Part).

sub_string(Text, Before, Length, After, Part) :- '$sub_text'(string, Text, Before, Length, After, Part).

'$sub_text'(Type, Text, Before, Length, After, Part) :-
    ( atomic(Text) -> string_length(Text, N) ; var(Text) -> instantiation_error(Text) ; type_error(Type, Text) ),
    '$maybe_count'(Before), '$maybe_count'(Length), '$maybe_count'(After),
    ( var(Part) -> true ; atomic(Part) -> atom_length(Part, Length) ; type_error(Type, Part) ),
    (   nonvar(Before), nonvar(Length) -> After is N - Before - Length, '$slice'(Type, Text, Before, Length, Part)
    ;   nonvar(Before), nonvar(After)  -> Length is N - Before - After, '$slice'(Type, Text, Before, Length, Part)
    ;   nonvar(Length), nonvar(After)  -> Before is N - Length - After, '$slice'(Type, Text, Before, Length, Part)
    ;   nonvar(Part) -> '$occurrences'(Text, Part, Places), member(Before, Places), After is N - Before - Length
    ;   between(0, N, Before), Left is N - Before,
        (   nonvar(Length) -> After is Left - Length
        ;   nonvar(After)  -> Length is Left - After
        ;   between(0, Left, Length), After is Left - Length
        ),
        '$slice'(Type, Text, Before, Length, Part)
    ).

'$maybe_count'(N) :-
    ( var(N) -> true ; \+ integer(N) -> type_error(integer, N) ; N < 0 -> domain_error(not_less_than_zero, N) ; true ).

concat_atom(Parts, Atom) :- atomic_list_concat(Parts, Atom).
concat_atom(Parts, Separator, Atom) :- atomic_list_concat(Parts, Separator, Atom).

atomics_to_string(Parts, String) :- atomic_list_concat(Parts, Atom), atom_string(Atom, String).
