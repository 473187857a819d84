% Capturing output, and messages.

current_output(Stream) :-
    ( ( var(Stream) ; memberchk(Stream, [current_output, user_output, user_error]) ) -> Stream = current_output ; domain_error(stream, Stream) ).

ttyflush.

with_output_to(Sink, Goal) :-
    \+ \+ ( '$sink'(Sink, '') -> true ; true ),
    '$begin_capture',
    (   catch(Goal, Ball, true)
    ->  '$end_capture'(Text), ( var(Ball) -> '$sink'(Sink, Text) ; throw(Ball) )
    ;   '$end_capture'(_), fail
    ).

% Goals are those of ~@ and ~p. Their bindings are not kept.
'$format_calling'(Goals, Output, Control, Args) :- '$outputs'(Goals, Texts), '$format'(Output, Control, Args, Texts).

'$outputs'([], []).
'$outputs'([Goal|Goals], [Text|Texts]) :- findall(T, with_output_to(string(T), Goal), [Text]), '$outputs'(Goals, Texts).

% Each part that portray/1 takes is replaced by a variable, whose name is what that wrote.
'$portray'(Stream, Term) :-
    '$portrayed'(Term, Shown, Names, []), write_term(Stream, Shown, [quoted(true), numbervars(true), variable_names(Names)]).

'$portrayed'(Term, Shown, Names, Rest) :-
    (   nonvar(Term), '$outputs'([portray(Term)], [Text]) -> atom_string(Name, Text), Names = [Name = Shown|Rest]
    ;   compound(Term) -> Term =.. [F|Args], '$all_portrayed'(Args, Parts, Names, Rest), Shown =.. [F|Parts]
    ;   Shown = Term, Names = Rest
    ).

'$all_portrayed'([], [], Names, Names).
'$all_portrayed'([X|Xs], [Y|Ys], Names, Rest) :- '$portrayed'(X, Y, Names, More), '$all_portrayed'(Xs, Ys, More, Rest).

sformat(String, Format, Args) :- format(string(String), Format, Args).

ansi_format(_, Format, Args) :- format(Format, Args).

print_message(Kind, Message) :-
    must_be(nonvar, Message), '$message_lines'(Message, Lines),
    (   '$home'(user:message_hook(_, _, _), _), call(user:message_hook(Message, Kind, Lines)) -> true
    ;   memberchk(Kind-Prefix, [error-'ERROR: ', warning-'Warning: ', informational-'% ', information-'% ', banner-'', help-''])
    ->  write(user_error, Prefix), forall(member(Line, Lines), '$print_line'(Line, Prefix)), nl(user_error)
    ;   true
    ).

'$message_lines'(Message, Lines) :-
    (   '$home'(prolog:message(_, _, _), prolog:_), call(prolog:message(Message, Lines, [])) -> true
    ;   Message = format(Format, Args) -> Lines = [Format-Args]
    ;   Lines = ['~q'-[Message]]
    ).

'$print_line'(Line, Prefix) :-
    (   Line == nl -> format(user_error, '~n~w', [Prefix])
    ;   ( Line == flush ; Line == at_same_line ) -> true
    ;   ( Line = Format-Args ; Line = ansi(_, Format, Args) ) -> format(user_error, Format, Args)
    ;   Line = url(Place) -> write(user_error, Place)
    ;   format(user_error, Line, [])
    ).

debug(_).
debug(_, _, _).

nodebug(_).
