% Flags and operators: the settings of the system.

% A flag that could change what a program means, or how it is read, keeps its value.
% Any other concerns another Prolog's speed, limits or messages, and is only remembered.
set_prolog_flag(Qualified, Value) :-
    strip_module(Qualified, _, Flag), must_be(atom, Flag), must_be(nonvar, Value),
    (   '$fixed_flag'(Flag, Fixed), ( Fixed \== Value ; memberchk(Flag, [bounded, max_integer, min_integer, max_arity]) )
    ->  (   memberchk(Flag, [double_quotes, back_quotes])
        ->  format(atom(Why), 'it is ~q, and only a directive of its own can change it', [Fixed])
        ;   format(atom(Why), 'it is ~q, and cannot be changed here', [Fixed])
        ),
        throw(error(permission_error(modify, flag, Flag), context(set_prolog_flag/2, Why)))
    ;   '$unsupported_flag'(Flag)
    ->  throw(error(permission_error(modify, flag, Flag), context(set_prolog_flag/2, 'it is not supported')))
    ;   memberchk(Flag, [debug, gc, optimise]), \+ memberchk(Value, [true, false, on, off])
    ->  domain_error(flag_value, Flag+Value)
    ;   '$set'(prolog_flag, Flag, Value)
    ).

create_prolog_flag(Flag, Value, Options) :-
    must_be(atom, Flag), must_be(list, Options),
    ( memberchk(keep(true), Options), current_prolog_flag(Flag, _) -> true ; set_prolog_flag(Flag, Value) ).

current_prolog_flag(Qualified, Value) :-
    strip_module(Qualified, _, Flag),
    ( var(Flag) -> true ; must_be(atom, Flag) ),
    (   '$fixed_flag'(Flag, Value)
    ;   '$keys'(prolog_flag, Flags), member(Flag, Flags), \+ '$fixed_flag'(Flag, _), '$get'(prolog_flag, Flag, Value)
    ).

'$fixed_flag'(bounded, false).
'$fixed_flag'(max_integer, 9223372036854775807).
'$fixed_flag'(min_integer, -9223372036854775808).
'$fixed_flag'(max_arity, 16777215).
'$fixed_flag'(integer_rounding_function, toward_zero).
'$fixed_flag'(unknown, error).
'$fixed_flag'(occurs_check, false).
'$fixed_flag'(unify_with_occurs_check, off).
'$fixed_flag'(iso, false).
'$fixed_flag'(traditional, false).
'$fixed_flag'(dialect, pleat).
'$fixed_flag'(emulated_dialect, swi).
'$fixed_flag'(argv, [pleat]).
'$fixed_flag'(prefer_rationals, false).
'$fixed_flag'(rational_syntax, compatibility).
'$fixed_flag'(float_overflow, error).
'$fixed_flag'(float_zero_div, error).
'$fixed_flag'(float_undefined, error).
'$fixed_flag'(float_underflow, ignore).
'$fixed_flag'(float_rounding, to_nearest).
'$fixed_flag'(character_escapes, true).
'$fixed_flag'(char_conversion, false).
'$fixed_flag'(var_prefix, false).
'$fixed_flag'(allow_variable_name_as_functor, false).
'$fixed_flag'(allow_dot_in_atom, false).
'$fixed_flag'(multiline_quoted, true).
'$fixed_flag'(encoding, utf8).
'$fixed_flag'(table_incremental, false).
'$fixed_flag'(protect_static_code, false).
'$fixed_flag'(double_quotes, Form) :- '$quoted_form'('"a"', Form).
'$fixed_flag'(back_quotes, Form) :- '$quoted_form'('`a`', Form).

'$quoted_form'(Quoted, Form) :-
    term_to_atom(Text, Quoted),
    ( string(Text) -> Form = string ; atom(Text) -> Form = atom ; Text == [a] -> Form = chars ; Form = codes ).

% These have no value until they are set, and then cut answers short or change how they are written.
'$unsupported_flag'(Flag) :-
    memberchk(Flag, [max_answers_for_subgoal, max_table_subgoal_size, max_table_answer_size, max_table_subgoal_depth,
                     max_table_answer_depth, max_rational_size, max_integer_size, print_write_options, float_format, write_depth,
                     dcg_style]).

op(Priority, Kind, Qualified) :-
    '$operator_priority'(0, Priority), '$operator_kind'(Kind), strip_module(Qualified, _, Names),
    ( atom(Names), Names \== [] -> List = [Names] ; must_be(list, Names), List = Names ),
    forall(member(Name, List), must_be(atom, Name)),
    forall(member(Name, List), '$op'(Priority, Kind, Name)).

current_op(Priority, Kind, Qualified) :-
    '$unqualified'(user, Qualified, _, Name),
    ( var(Priority) -> true ; '$operator_priority'(1, Priority) ),
    ( var(Kind) -> true ; '$operator_kind'(Kind) ),
    ( var(Name) -> true ; must_be(atom, Name) ),
    '$ops'(Ops), member(op(Priority, Kind, Name), Ops).

'$operator_priority'(Least, Priority) :-
    must_be(integer, Priority), ( between(Least, 1200, Priority) -> true ; domain_error(operator_priority, Priority) ).

'$operator_kind'(Kind) :-
    must_be(atom, Kind), ( memberchk(Kind, [xfx, xfy, yfx, fy, fx, xf, yf]) -> true ; domain_error(operator_specifier, Kind) ).
