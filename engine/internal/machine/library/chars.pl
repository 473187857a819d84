% The types of characters.

char_type(Char, Type) :- '$character_type'(char, Char, Type).

code_type(Code, Type) :- '$character_type'(code, Code, Type).

'$character_type'(Form, X, Type) :-
    must_be(nonvar, Type),
    (   nonvar(X) -> '$character'(Form, X, Code), '$has_type'(Type, Form, Code)
    ;   ( Type = digit(_) ; Type == digit ) -> between(0'0, 0'9, Code), '$has_type'(Type, Form, Code), '$character'(Form, X, Code)
    ;   Type = to_lower(Y), nonvar(Y) -> '$character'(Form, Y, Other), '$change_case'(down, Other, Code), '$character'(Form, X, Code)
    ;   Type = to_upper(Y), nonvar(Y) -> '$character'(Form, Y, Other), '$change_case'(up, Other, Code), '$character'(Form, X, Code)
    ;   ( between(0, 0xd7ff, Code) ; between(0xe000, 0x10ffff, Code) ),
        '$has_type'(Type, Form, Code), '$character'(Form, X, Code)
    ).

% A character may be given as a code or as an atom. It is returned in the form asked for.
'$character'(Form, X, Code) :-
    (   integer(X) -> char_code(_, X), X = Code
    ;   var(X), Form == code -> X = Code
    ;   char_code(X, Code)
    ).

'$has_type'(digit(Weight), _, Code) :- !, Code >= 0'0, Code =< 0'9, Weight is Code - 0'0.
'$has_type'(xdigit(Weight), _, Code) :- !,
    (   Code >= 0'a -> Code =< 0'f, Weight is Code - 0'a + 10
    ;   Code >= 0'A -> Code =< 0'F, Weight is Code - 0'A + 10
    ;   '$has_type'(digit(Weight), _, Code)
    ).
'$has_type'(upper(Lower), Form, Code) :- !, '$char_class'(upper, Code), '$change_case'(down, Code, Other), '$character'(Form, Lower, Other).
'$has_type'(lower(Upper), Form, Code) :- !, '$char_class'(lower, Code), '$change_case'(up, Code, Other), '$character'(Form, Upper, Other).
'$has_type'(to_lower(X), Form, Code) :- !, '$converts'(X, down, up, Form, Code).
'$has_type'(to_upper(X), Form, Code) :- !, '$converts'(X, up, down, Form, Code).
'$has_type'(Class, _, Code) :- ( atom(Class) -> '$char_class'(Class, Code) ; type_error(char_type, Class) ).

'$converts'(X, Way, Back, Form, Code) :-
    (   var(X) -> '$change_case'(Back, Code, Other), '$character'(Form, X, Other)
    ;   '$character'(Form, X, Other), '$change_case'(Way, Other, Code)
    ).

'$change_case'(down, Code, Lower) :- char_code(Char, Code), string_lower(Char, String), string_code(1, String, Lower).
'$change_case'(up, Code, Upper) :- char_code(Char, Code), string_upper(Char, String), string_code(1, String, Upper).
