% Modules. A call from one puts it before the arguments that meta.go lists.

context_module(Qualified) :- strip_module(Qualified, Module, Asked), Asked = Module.

current_module(Module) :- '$modules'(All), ( var(Module) -> member(Module, All) ; memberchk(Module, All) ).

module_property(Module, exports(Indicators)) :- current_module(Module), '$exports'(Module, Indicators).
