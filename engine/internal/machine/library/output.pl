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

sformat(String, Format, Args) :- format(string(String), Format, Args).

ansi_format(_, Format, Args) :- format(Format, Args).

print_message(Kind, Message) :-
    (   Kind == error -> '$print_message'('ERROR: ', Message)
    ;   Kind == warning -> '$print_message'('Warning: ', Message)
    ;   true
    ).

'$print_message'(Prefix, Message) :-
    write(user_error, Prefix),
    ( subsumes_term(format(_, _), Message) -> Message = format(Format, Args) ; Format = '~q', Args = [Message] ),
    format(user_error, Format, Args), nl(user_error).

debug(_).
debug(_, _, _).

nodebug(_).
