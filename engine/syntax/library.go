package syntax

import (
	"slices"
	"strings"
	"sync"

	"github.com/pleat/pleat/engine/term"
)

// libraries are those that a program may name, with the names that SWI-Prolog or
// XSB export from them. A module that imports one means the library's predicate
// by such a name, even if pleat lacks it.
var libraries = map[string]string{
	"aggregate":    `aggregate aggregate_all foreach free_variables`,
	"apply":        `convlist exclude foldl include maplist partition scanl`,
	"apply_macros": `expand_phrase`,
	"assoc": `assoc_to_keys assoc_to_list assoc_to_values del_assoc del_max_assoc del_min_assoc empty_assoc gen_assoc
		get_assoc is_assoc list_to_assoc map_assoc max_assoc min_assoc ord_list_to_assoc put_assoc`,
	"basics": `abscheck absmember absmerge append comma_append comma_length comma_member comma_memberchk comma_to_list
		copy_term flatten for ground ith length log_ith member memberchk reverse select subseq`,
	"between": `between numlist`,
	"dcg/basics": `alpha_to_lower atom blank blanks blanks_to_nl digit digits eol eos float integer nonblank nonblanks number
		prolog_var_name remainder string string_without white whites xdigit xdigits xinteger`,
	"debug":   `assertion debug debug_message_context debugging list_debug_topics nodebug`,
	"dialect": `exists_source expects_dialect source_exports`,
	"dif":     `dif`,
	"error": `current_type domain_error existence_error instantiation_error is_of_type must_be permission_error
		representation_error resource_error syntax_error type_error uninstantiation_error`,
	"format": `format`,
	"gensym": `gensym reset_gensym`,
	"heaps": `add_to_heap delete_from_heap empty_heap get_from_heap heap_size heap_to_list is_heap list_to_heap merge_heaps
		min_of_heap singleton_heap`,
	"increval": `incr_assert incr_asserta incr_assertz incr_directly_depends incr_invalid_subgoals incr_invalidate_call
		incr_invalidate_calls incr_is_invalid incr_propagate_calls incr_retract incr_retractall incr_table_update
		incr_trans_depends is_incremental_subgoal`,
	"listing": `listing portray_clause`,
	"lists": `append clumped delete flatten intersection is_set last list_to_set max_list max_member member memberchk
		min_list min_member nextto nth0 nth1 numlist permutation prefix proper_length reverse same_length select
		selectchk subset subtract sum_list sumlist union`,
	"listutil": `delete_ith get_ith_nonvar_element last listsum member2 merge nextto numlist perm perm2 same_length select
		sumlist`,
	"occurs": `contains_term contains_var free_of_term free_of_var occurrences_of_term occurrences_of_var sub_term
		sub_term_shared_variables sub_var`,
	"option": `dict_options merge_options meta_options option select_option`,
	"ordsets": `is_ordset list_to_ord_set ord_add_element ord_del_element ord_disjoint ord_empty ord_intersect
		ord_intersection ord_memberchk ord_selectchk ord_seteq ord_subset ord_subtract ord_symdiff ord_union`,
	"pairs": `group_pairs_by_key map_list_to_pairs pairs_keys pairs_keys_values pairs_values transpose_pairs`,
	"random": `getrand maybe random random_between random_member random_numlist random_perm2 random_permutation random_select
		random_subseq randseq randset setrand`,
	"rbtrees": `is_rbtree list_to_rbtree ord_list_to_rbtree rb_apply rb_clone rb_del_max rb_del_min rb_delete rb_empty rb_fold
		rb_in rb_insert rb_insert_new rb_keys rb_lookup rb_map rb_max rb_min rb_new rb_next rb_partial_map rb_previous
		rb_size rb_update rb_visit`,
	"setof":              `bagof findall setof sort tfindall`,
	"solution_sequences": `call_nth distinct group_by limit offset order_by reduced`,
	"statistics":         `call_time profile profile_data profile_procedure_data show_profile statistics thread_statistics time`,
	"strings":            `dedent_lines indent_lines interpolate_string string string_lines`,
	"tables": `abolish_all_tables abolish_module_tables abolish_table_call abolish_table_pred abolish_table_subgoals get_call
		get_calls get_residual get_returns get_returns_and_dls get_returns_and_tvs get_returns_for_call set_pil_off
		set_pil_on tfindall`,
	"tabling": ``,
	"terms": `cyclic_term foldsubterms mapargs mapsubterms mapsubterms_var same_functor subsumes subsumes_chk
		term_factorized term_hash term_size term_subsumer term_variables variant`,
	"ugraphs": `add_edges add_vertices complement compose connect_ugraph del_edges del_vertices edges neighbors neighbours
		reachable top_sort transitive_closure transpose_ugraph ugraph_union vertices vertices_edges_to_ugraph`,
	"wfs":  `answer_residual call_delays call_residual_program delays_residual_program`,
	"yall": `>> is_lambda lambda_calls`,
}

// HasLibrary reports whether spec is library(L), for a library that needs no loading.
func HasLibrary(spec term.Term) bool {
	library, ok := term.As(spec, "library", 1)
	if ok {
		_, ok = libraries[Format(library.Arg(0))]
	}
	return ok
}

// exporters gives the libraries that export each name.
var exporters = sync.OnceValue(func() map[term.Atom][]string {
	byName := map[term.Atom][]string{}
	for library, names := range libraries {
		for name := range strings.FieldsSeq(names) {
			byName[term.Atom(name)] = append(byName[term.Atom(name)], library)
		}
	}
	return byName
})

// mayExport is true of every name, for a library that pleat does not know.
func mayExport(library string, name term.Atom) bool {
	_, known := libraries[library]
	return !known || slices.Contains(exporters()[name], library)
}

// isLibraryModule reports whether other Prologs have a module of that name.
func isLibraryModule(name term.Atom) bool {
	_, ok := libraries[string(name)]
	return ok || name == "system" || name == "dcg_basics"
}
