% Terms to and from text, by the names that SWI-Prolog, SICStus and Scryer have.

term_string(Term, String, Options) :-
    (   var(String) -> append(Options, [quoted(true)], All), format(string(String), '~W', [Term, All])
    ;   read_term_from_atom(String, Term, Options)
    ).

read_term_from_atom(Text, Term, Options) :-
    must_be(list, Options), atom_to_term(Text, Read, Names), '$read_options'(Options, Read, Names), Term = Read.

'$read_options'([], _, _).
'$read_options'([Option|Options], Term, Names) :-
    must_be(nonvar, Option),
    (   Option = variable_names(Wanted) -> Wanted = Names
    ;   Option = variables(Vars) -> term_variables(Term, Vars)
    ;   Option = singletons(Once) -> term_singletons(Term, Vars), '$named_among'(Names, Vars, Once)
    ;   Option = double_quotes(Form), current_prolog_flag(double_quotes, Form) -> true
    ;   ( Option = module(_) ; Option == syntax_errors(error) ) -> true
    ;   domain_error(read_option, Option)
    ),
    '$read_options'(Options, Term, Names).

'$named_among'([], _, []).
'$named_among'([Name = V|Names], Vars, Found) :- ( absmember(V, Vars) -> Found = [Name = V|Rest] ; Found = Rest ), '$named_among'(Names, Vars, Rest).

read_from_chars(Text, Term) :- read_term_from_chars(Text, Term, []).
read_from_codes(Text, Term) :- read_term_from_chars(Text, Term, []).
read_term_from_codes(Text, Term, Options) :- read_term_from_chars(Text, Term, Options).
read_term_from_chars(Text, Term, Options) :- text_to_string(Text, String), read_term_from_atom(String, Term, Options).

% In SWI-Prolog, the names that end in chars give codes too.
format_to_codes(Format, Args, Codes) :- format(codes(Codes), Format, Args).
format_to_codes(Format, Args, Codes, Tail) :- format(codes(Codes, Tail), Format, Args).
format_to_chars(Format, Args, Codes) :- format(codes(Codes), Format, Args).
write_to_codes(Term, Codes) :- format(codes(Codes), '~w', [Term]).
write_to_codes(Term, Codes, Tail) :- format(codes(Codes, Tail), '~w', [Term]).
write_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
write_term_to_codes(Term, Codes, Options) :- format(codes(Codes), '~W', [Term, Options]).
atom_to_chars(Term, Codes) :- write_to_codes(Term, Codes).
number_to_chars(Number, Codes) :- write_to_codes(Number, Codes).
with_output_to_codes(Goal, Codes) :- with_output_to(codes(Codes), Goal).
with_output_to_chars(Goal, Codes) :- with_output_to(codes(Codes), Goal).

sformat(String, Format) :- format(string(String), Format, []).

write_length(Term, Length, Options) :-
    format(string(Text), '~W', [Term, Options]), string_length(Text, Length),
    ( memberchk(max_length(Most), Options) -> Length =< Most ; true ).

write_ln(Term) :- writeln(Term).

display(Term) :- write_term(Term, [quoted(true), ignore_ops(true)]).

put(Char) :- ( integer(Char) -> put_code(Char) ; put_char(Char) ).

portray_clause(Stream, Clause, _) :- portray_clause(Stream, Clause).

print_message_lines(Stream, Prefix, Lines) :-
    ( Prefix = kind(_) -> Start = '' ; Start = Prefix ), format(Stream, Start, []),
    forall(member(Line, Lines), '$message_line'(Line, Stream, Start)), nl(Stream).

'$message_line'(Line, Stream, Start) :-
    (   Line == nl -> nl(Stream), format(Stream, Start, [])
    ;   Line == flush -> true
    ;   ( Line = Format-Args ; Line = ansi(_, Format, Args) ) -> format(Stream, Format, Args)
    ;   format(Stream, Line, [])
    ).

writef(Format) :- writef(Format, []).
writef(Format, Args) :- text_to_string(Format, Text), string_chars(Text, Chars), '$writef'(Chars, Args).

swritef(String, Format) :- swritef(String, Format, []).
swritef(String, Format, Args) :- with_output_to(string(String), writef(Format, Args)).

'$writef'([], _).
'$writef'([C|Cs], Args) :-
    (   C == '%', Args = [Arg|More], '$writef_directive'(Cs, Rest, Format)
    ->  format(string(Text), Format, [Arg]), write(Text), '$writef'(Rest, More)
    ;   C == (\), Cs = [Letter|Rest], memberchk(Letter-Meant, [n-'\n', l-'\n', r-'\r', t-'\t', '%'-'%', (\)-(\)])
    ->  put_char(Meant), '$writef'(Rest, Args)
    ;   put_char(C), '$writef'(Cs, Args)
    ).

'$writef_directive'([Letter|Rest], Rest, Format) :- memberchk(Letter-Format, [w-'~w', d-'~w', p-'~p', q-'~q', s-'~s', n-'~c']).
'$writef_directive'(Chars, Rest, Format) :-
    '$leading_digits'(Chars, [D|Ds], [Letter|Rest]), upcase_atom(Letter, Side), memberchk(Side-Cell, ['L'-'~w~t~', 'R'-'~t~w~', 'C'-'~t~w~t~']),
    atom_chars(Width, [D|Ds]), atomic_list_concat([Cell, Width, '|'], Format).

'$leading_digits'(Chars, Digits, Rest) :-
    ( Chars = [D|More], char_type(D, digit) -> Digits = [D|Ds], '$leading_digits'(More, Ds, Rest) ; Digits = [], Rest = Chars ).

% Text.

atomic_concat(A, B, Atom) :- atomic_list_concat([A, B], Atom).

atomics_to_string(Parts, Separator, String) :- atomic_list_concat(Parts, Separator, Atom), atom_string(Atom, String).

concat(A, B, Atom) :- atom_concat(A, B, Atom).

atom_prefix(Atom, Prefix) :- sub_atom(Atom, 0, _, _, Prefix).

string_to_list(String, Codes) :- string_codes(String, Codes).

get_string_code(I, String, Code) :-
    ( string_code(I, String, Found) -> Code = Found ; string_length(String, N), domain_error(range(1, N), I) ).

sub_atom_icasechk(Text, Before, Part) :-
    downcase_atom(Text, Lower), downcase_atom(Part, Wanted), once(sub_atom(Lower, Before, _, _, Wanted)).

string_lines(String, Lines) :-
    (   var(String) -> '$ended_lines'(Lines, Parts), atomics_to_string(Parts, String)
    ;   split_string(String, "\n", "\r", All), ( append(Found, [""], All) -> Lines = Found ; Lines = All )
    ).

'$ended_lines'([], []).
'$ended_lines'([Line|Lines], [Line, '\n'|Parts]) :- '$ended_lines'(Lines, Parts).

% Conversions are only remembered, since the flag char_conversion is false.
char_conversion(From, To) :- must_be(char, From), must_be(char, To), '$set'(char_conversion, From, To).

current_char_conversion(From, To) :-
    forall((member(C, [From, To]), nonvar(C)), char_code(C, _)),
    ( var(From) -> between(0, 255, Code), char_code(From, Code) ; true ),
    ( '$get'(char_conversion, From, Other) -> To = Other ; To = From ).

is_alpha(C) :- code_type(C, alpha).
is_alnum(C) :- code_type(C, alnum).
is_digit(C) :- code_type(C, digit).
is_lower(C) :- code_type(C, lower).
is_upper(C) :- code_type(C, upper).
is_punct(C) :- code_type(C, punct).
is_space(C) :- code_type(C, space).
is_white(C) :- code_type(C, white).
