package syntax

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/term"
)

// libraries are those that a program may name, with the predicates that SWI-Prolog
// or XSB export from them, as Name/Arities. A module that imports one means the
// library's predicate, even if pleat lacks it.
var libraries = map[string]string{
	"aggregate":    `aggregate/3,4 aggregate_all/3,4 foreach/2 free_variables/4`,
	"apply":        `convlist/3 exclude/3 foldl/4,5,6,7 include/3 maplist/2,3,4,5 partition/4,5 scanl/4,5,6,7`,
	"apply_macros": `expand_phrase/2,4`,
	"assoc": `assoc_to_keys/2 assoc_to_list/2 assoc_to_values/2 del_assoc/4 del_max_assoc/4 del_min_assoc/4 empty_assoc/1
		gen_assoc/3 get_assoc/3,5 is_assoc/1 list_to_assoc/2 map_assoc/2,3 max_assoc/3 min_assoc/3 ord_list_to_assoc/2
		put_assoc/4`,
	"basics": `abscheck/2 absmember/2 absmerge/3 append/3 comma_append/3 comma_length/2 comma_member/2 comma_memberchk/2
		comma_to_list/2 copy_term/2 flatten/2 for/3 ground/1 ith/3 length/2 log_ith/3 member/2 memberchk/2 reverse/2
		select/3 subseq/3`,
	"between": `between/3 numlist/3`,
	"clpfd": `#=/2 #\=/2 #</2 #>/2 #=</2 #>=/2 #\/1,2 #/\/2 #\//2 #==>/2 #<==/2 #<==>/2 all_different/1 all_distinct/1
		automaton/3,8 chain/2 circuit/1 cumulative/1,2 disjoint2/1 element/3 fd_dom/2 fd_inf/2 fd_size/2 fd_sup/2 fd_var/1
		global_cardinality/2,3 in/2 indomain/1 ins/2 label/1 labeling/2 lex_chain/1 scalar_product/4 serialized/2 sum/3
		transpose/2 tuples_in/2 zcompare/3`,
	"clpq": `{}/1 bb_inf/3,4 dump/3 entailed/1 inf/2,4 maximize/1 minimize/1 sup/2,4`,
	"dcg/basics": `alpha_to_lower/3 atom/3 blank/2 blanks/2 blanks_to_nl/2 digit/3 digits/3 eol/2 eos/2 float/3 integer/3
		nonblank/3 nonblanks/3 number/3 prolog_var_name/3 remainder/3 string/3 string_without/4 white/2 whites/2
		xdigit/3 xdigits/3 xinteger/3`,
	"debug":   `assertion/1 debug/1,3 debug_message_context/1 debugging/1,2 list_debug_topics/0,1 nodebug/1`,
	"dialect": `exists_source/1 expects_dialect/1 source_exports/2`,
	"dif":     `dif/2`,
	"error": `current_type/3 domain_error/2 existence_error/2,3 instantiation_error/1 is_of_type/2 must_be/2
		permission_error/3 representation_error/1 resource_error/1 syntax_error/1 type_error/2 uninstantiation_error/1`,
	"format": `format/1,2,3`,
	"gensym": `gensym/2 reset_gensym/0,1`,
	"heaps": `add_to_heap/4 delete_from_heap/4 empty_heap/1 get_from_heap/4 heap_size/2 heap_to_list/2 is_heap/1
		list_to_heap/2 merge_heaps/3 min_of_heap/3,5 singleton_heap/3`,
	"increval": `incr_assert/1 incr_asserta/1 incr_assertz/1 incr_directly_depends/2 incr_invalid_subgoals/1
		incr_invalidate_call/1 incr_invalidate_calls/1 incr_is_invalid/1 incr_propagate_calls/1 incr_retract/1
		incr_retractall/1 incr_table_update/0 incr_trans_depends/2 is_incremental_subgoal/1`,
	"listing": `listing/0,1,2 portray_clause/1,2,3`,
	"lists": `append/2,3 clumped/2 delete/3 flatten/2 intersection/3 is_set/1 last/2 list_to_set/2 max_list/2
		max_member/2,3 member/2 memberchk/2 min_list/2 min_member/2,3 nextto/3 nth0/3,4 nth1/3,4 numlist/3 permutation/2
		prefix/2 proper_length/2 reverse/2 same_length/2 select/3,4 selectchk/3,4 subset/2 subtract/3 sum_list/2 union/3
		set_nth0/4 sumlist/2`,
	"listutil": `delete_ith/4 get_ith_nonvar_element/3 last/2 listsum/2 member2/2 merge/3 nextto/3 numlist/3 perm/2
		perm2/4 same_length/2 select/3 sumlist/2`,
	"occurs": `contains_term/2 contains_var/2 free_of_term/2 free_of_var/2 occurrences_of_term/3 occurrences_of_var/3
		sub_term/2 sub_term_shared_variables/3 sub_var/2`,
	"option": `dict_options/2 merge_options/3 meta_options/3 option/2,3 select_option/3,4`,
	"ordsets": `is_ordset/1 list_to_ord_set/2 ord_add_element/3 ord_del_element/3 ord_disjoint/2 ord_empty/1
		ord_intersect/2,3 ord_intersection/2,3,4 ord_memberchk/2 ord_selectchk/3 ord_seteq/2 ord_subset/2 ord_subtract/3
		ord_symdiff/3 ord_union/2,3,4`,
	"pairs": `group_pairs_by_key/2 map_list_to_pairs/3 pairs_keys/2 pairs_keys_values/3 pairs_values/2 transpose_pairs/2`,
	"random": `getrand/1 maybe/0,1,2 random/1,3 random_between/3 random_member/2 random_numlist/4 random_perm2/4
		random_permutation/2 random_select/3 random_subseq/3 randseq/3 randset/3 setrand/1`,
	"rbtrees": `is_rbtree/1 list_to_rbtree/2 ord_list_to_rbtree/2 rb_apply/4 rb_clone/3 rb_del_max/4 rb_del_min/4
		rb_delete/3,4 rb_empty/1 rb_fold/4 rb_in/3 rb_insert/4 rb_insert_new/4 rb_keys/2 rb_lookup/3 rb_map/2,3 rb_max/3
		rb_min/3 rb_new/1 rb_next/4 rb_partial_map/4 rb_previous/4 rb_size/2 rb_update/4,5 rb_visit/2`,
	"setof":              `bagof/3 findall/3 setof/3 sort/2 tfindall/3`,
	"solution_sequences": `call_nth/2 distinct/1,2 group_by/4 limit/2 offset/2 order_by/2 reduced/1,3`,
	"statistics": `call_time/2,3 profile/1,2 profile_data/1 profile_procedure_data/2 show_profile/1 statistics/0,1
		thread_statistics/2 time/1`,
	"strings": `dedent_lines/3 indent_lines/3,4 interpolate_string/4 string/4 string_lines/2`,
	"tables": `abolish_all_tables/0 abolish_module_tables/1 abolish_table_call/1,2 abolish_table_pred/1
		abolish_table_subgoals/2 get_call/3 get_calls/3 get_residual/2 get_returns/2,3 get_returns_and_dls/3
		get_returns_and_tvs/3 get_returns_for_call/2 set_pil_off/0 set_pil_on/0 tfindall/3`,
	"tabling": ``,
	"terms": `cyclic_term/1 foldsubterms/4,5 mapargs/3 mapsubterms/3 mapsubterms_var/3 same_functor/2,3,4 subsumes/2
		subsumes_chk/2 term_factorized/3 term_hash/2,4 term_size/2 term_subsumer/3 term_variables/3 variant/2`,
	"ugraphs": `add_edges/3 add_vertices/3 complement/2 compose/3 connect_ugraph/3 del_edges/3 del_vertices/3 edges/2
		neighbors/3 neighbours/3 reachable/3 top_sort/2,3 transitive_closure/2 transpose_ugraph/2 ugraph_union/3
		vertices/2 vertices_edges_to_ugraph/3`,
	"when": `when/2`,
	"wfs":  `answer_residual/2 call_delays/2 call_residual_program/2 delays_residual_program/2`,
	"yall": `//2 >>/2,3,4,5,6,7,8,9 is_lambda/1 lambda_calls/2,3`,

	"backcomp": `checklist/2 concat/3 merge_set/3 sformat/2,3 string_to_list/2 write_ln/1`,
	"charsio": `atom_to_chars/2 format_to_chars/3 number_to_chars/2 read_from_chars/2 read_term_from_chars/3
		with_output_to_chars/2 write_to_chars/2`,
	"codesio": `format_to_codes/3,4 read_from_codes/2 read_term_from_codes/3 with_output_to_codes/2 write_term_to_codes/3
		write_to_codes/2,3`,
	"ctypes":         `is_alnum/1 is_alpha/1 is_digit/1 is_lower/1 is_punct/1 is_space/1 is_upper/1 is_white/1`,
	"dcg/high_order": `optional/4 sequence/4,5,7`,
	"edinburgh":      `display/1`,
	"plunit":         `run_tests/0,1`,
	"prolog_code":    `comma_list/2 mkconj/3 mkdisj/3 pi_head/2 semicolon_list/2`,
	"quintus":        `on_exception/3 otherwise/0 prolog_flag/2 raise_exception/1`,
	"sort":           `predsort/3`,
	"varnumbers":     `numbervars/1 varnumbers/2`,
	"writef":         `swritef/2,3 writef/1,2`,

	// Scryer's and SICStus's, and XSB's for what is built in here.
	"arithmetic": ``,
	"builtins":   ``,
	"dcgs":       `.../2 phrase/2,3 seq/3 seqq/3`,
	"freeze":     `freeze/2`,
	"iso_ext":    `bb_b_put/2 bb_get/2 bb_put/2 call_cleanup/2 call_nth/2 copy_term_nat/2 countall/2 forall/2 setup_call_cleanup/3`,
	"reif":       `,/3 ;/3 =/3 dif/3 if_/3 memberd_t/3 tfilter/3 tpartition/4`,
	"samsort":    `samsort/2`,
	"sets":       `intersection/3 is_set/1 list_to_set/2 subset/2 subtract/3 union/3`,
	"standard":   ``,
	"time":       `call_with_time_limit/2 time/1`,
	"types":      `must_be/2`,
}

// system is the other built-ins that a program may define for itself.
const system = `context_module/1 current_module/1 module_property/2 dcg_translate_rule/2 expand_goal/2 expand_term/2 prolog_load_context/2
	=@=/2 ?=/2 \=@=/2 ^/2 abolish/2 abolish_private_tables/0 abolish_table_subgoals/1 ansi_format/3
	apply/2 assert/1 atom_number/2 atom_string/2 atom_to_term/3 atomic_list_concat/2,3 atomics_to_string/2
	b_getval/2 call_cleanup/2 catch_with_backtrace/3 char_type/2 code_type/2 comma_list/2 compound_name_arguments/3
	compound_name_arity/3 concat_atom/2,3 conget/2 conset/2 copy_term/3 copy_term_nat/2
	cputime/1 create_prolog_flag/3 current_output/1
	current_predicate/2 current_prolog_flag/2 current_table/2 divmod/4 downcase_atom/2 duplicate_term/2 dynamic/2
	fail_if/1 findnsols/4,5 flag/3 flush_output/1 forall/2 garbage_collect/0 get_flag/2 get_time/1
	ground_constraints/1 ignore/1
	is_list/1 is_most_general_term/1 msort/2 name/2 nb_current/2 nb_delete/1 nb_getval/2 nb_setval/2 nl/1
	normalize_space/2 not/1 not_exists/1 number_string/2 numbervars/1,3 ord_insert/3 phrase/2,3 plus/3
	predicate_property/2 predsort/3 print/1,2 print_message/2 put_char/2 put_code/1,2 rational/1,3
	read_term_from_atom/3 set_flag/2 set_prolog_flag/2 set_random/1 setup_call_cleanup/3 sformat/3 sk_not/1 sort/4
	split_string/4 statistics/2 string/1 string_chars/2 string_code/3 string_codes/2 string_concat/3 string_length/2
	string_lower/2 string_to_atom/2 string_upper/2 strip_module/3 sub_string/5 succ/2 tab/1,2 table/1 term_string/2
	term_to_atom/2 text_concat/3 text_to_string/2 thread_local/1 tnot/1 ttyflush/0 undefined/0 upcase_atom/2
	walltime/1 with_output_to/2 write/2 write_canonical/2 write_term/3 writeln/1,2 writeq/2
	abolish_monotonic_tables/0 abolish_nonincremental_tables/0 abolish_shared_tables/0 abolish_table_pred/2
	abolish_table_subgoal/1 answer_count_restraint/0 atom_prefix/2 atomic_concat/3 atomics_to_string/3 attvar/1
	b_setval/2 blob/2 call_dcg/3 copy_term/4 current_char_conversion/2 current_flag/1 current_input/1 freeze/2 frozen/2
	functor/4 garbage_collect_atoms/0 get_string_code/3 is_stream/1 nonground/2 notrace/1
	nth_integer_root_and_remainder/4 numbervars/4 print_message_lines/3 put/1 radial_restraint/0 sub_atom_icasechk/3
	tabled_call/1 term_attvars/2 term_singletons/2 term_string/3 thread_self/1 trim_stacks/0 unifiable/3 untable/1
	var_number/2 variant_hash/2 with_mutex/2 write_length/3
	assert/2 asserta/2 assertz/2 clause/3 current_key/1 erase/1 instance/2 nth_clause/3 recorda/2,3 recorded/2,3 recordz/2,3
	char_conversion/2 del_attr/2 del_attrs/1 get_attr/3 get_attrs/2 put_attr/3 put_attrs/2 setup_call_catcher_cleanup/4`

// otherNames gives the usual name of a library that has several.
var otherNames = map[string]string{
	"clpz": "clpfd", "clp/clpfd": "clpfd", "clp/clpq": "clpq", "dcg_basics": "dcg/basics", "http/dcg_basics": "dcg/basics",
}

// libraryName returns the usual name of the L in library(L).
func libraryName(l term.Term) string { return cmp.Or(otherNames[Format(l)], Format(l)) }

// libraryOperators are the operators that a text gets by loading a library.
var libraryOperators = map[string][]Op{
	"clpfd": {
		{760, "yfx", "#<==>"}, {750, "xfy", "#==>"}, {750, "yfx", "#<=="}, {740, "yfx", `#\/`}, {730, "yfx", `#\`},
		{720, "yfx", `#/\`}, {710, "fy", `#\`}, {700, "xfx", "#="}, {700, "xfx", `#\=`}, {700, "xfx", "#<"}, {700, "xfx", "#>"},
		{700, "xfx", "#=<"}, {700, "xfx", "#>="}, {700, "xfx", "in"}, {700, "xfx", "ins"}, {450, "xfx", ".."},
	},
}

// HasLibrary reports whether spec is library(L), for a library that needs no loading.
func HasLibrary(spec term.Term) bool {
	library, ok := term.As(spec, "library", 1)
	if ok {
		_, ok = libraries[libraryName(library.Arg(0))]
	}
	return ok
}

// exporters gives the libraries that export each predicate.
var exporters = sync.OnceValue(func() map[term.Functor][]string {
	found := map[term.Functor][]string{}
	add := func(library, exports string) {
		for export := range strings.FieldsSeq(exports) {
			slash := strings.LastIndex(export, "/")
			name, arities := export[:slash], export[slash+1:]
			for digits := range strings.SplitSeq(arities, ",") {
				arity, _ := strconv.Atoi(digits)
				f := term.Functor{Name: term.Atom(name), Arity: arity}
				found[f] = append(found[f], library)
			}
		}
	}
	add("system", system)
	for library, exports := range libraries {
		add(library, exports)
	}
	return found
})

// autoloads reports whether SWI-Prolog finds f in a library that has not been imported.
func autoloads(f term.Functor) bool {
	return slices.ContainsFunc(exporters()[f], func(library string) bool {
		return !slices.Contains([]string{"dcg/basics", "basics", "listutil", "clpfd", "clpq", "dcg/high_order", "dcgs", "reif", "samsort"}, library)
	})
}

// Unloaded returns library(clpfd) or library(clpq) as a name, if f is one of its predicates and the program
// has not loaded it. Their names, such as sum/3, are too common to be always there; their symbols are not.
func (o *Ops) Unloaded(f term.Functor) (library string) {
	for _, library := range []string{"clpfd", "clpq"} {
		if f.Name == "{}" || strings.HasPrefix(string(f.Name), "#") || !strings.Contains(libraries[library], string(f.Name)+"/") ||
			!slices.Contains(exporters()[f], library) {
			continue
		}
		for _, m := range o.space.modules {
			if slices.ContainsFunc(m.libraries, func(i libraryImport) bool { return i.library == library }) {
				return ""
			}
		}
		return library
	}
	return ""
}

// mayExport is true of every predicate, for a library that pleat does not know.
func mayExport(library string, f term.Functor) bool {
	_, known := libraries[library]
	return !known || slices.Contains(exporters()[f], library)
}

// isLibraryModule reports whether other Prologs have a module of that name.
func isLibraryModule(name term.Atom) bool {
	_, ok := libraries[string(name)]
	return ok || name == "system" || name == "dcg_basics"
}
