package machine

import (
	"strconv"
	"strings"

	"github.com/pleat/pleat/engine/term"
)

// refusals are the predicates of other Prologs that are left out on purpose.
// A program may still define its own by these names.
var refusals = []struct {
	kind       term.Atom
	reason     string
	predicates string // each between spaces
}{
	{"sandboxed_procedure", "a program cannot run commands",
		" shell/0 shell/1 shell/2 system/1 system/2 unix/1 process_create/3 spawn_process/5 setenv/2 getenv/2 load_foreign_library/1 use_foreign_library/1 "},
	{"sandboxed_procedure", "a program cannot touch files or read input: give its data as facts",
		" open/3 open/4 close/1 close/2 see/1 seen/0 tell/1 told/0 append/1 read/1 read/2 read_term/2 read_term/3 get/1 get0/1" +
			" get_char/1 get_char/2 get_code/1 get_code/2 get_byte/1 get_byte/2 peek_char/1 peek_char/2 set_input/1 set_output/1" +
			" read_line_to_string/2 read_line_to_codes/2 read_file_to_terms/3 read_file_to_string/3 csv_read_file/2 csv_read_file/3" +
			" phrase_from_file/2 exists_file/1 delete_file/1 rename_file/2 make_directory/1 directory_files/2 tmp_file/2 qsave_program/2" +
			" peek_byte/1 peek_byte/2 peek_code/1 peek_code/2 put_byte/1 put_byte/2 at_end_of_stream/0 at_end_of_stream/1 stream_property/2" +
			" set_stream_position/2 set_stream/2 seeing/1 telling/1 open_string/2 read_string/3 read_string/5 read_clause/3 skip/1 get_single_char/1" +
			" prompt/2 prompt1/1 exists_directory/1 absolute_file_name/2 absolute_file_name/3 working_directory/2 expand_file_name/2 "},
	{"sandboxed_procedure", "files are loaded by directives only",
		" consult/1 ensure_loaded/1 use_module/1 use_module/2 load_files/2 load_dyn/1 "},
	{"unsupported_procedure", "terms cannot be changed in place: pass the new value on, or use nb_setval/2",
		" setarg/3 nb_setarg/3 nb_linkarg/3 nb_linkval/2 same_term/2 empty_nb_set/1 add_nb_set/2 add_nb_set/3 "},
	{"unsupported_procedure", "use term_attvars/2 or copy_term/3",
		" call_residue_vars/2 "},
	{"unsupported_procedure", "it is not among the parts of library(clpq) that pleat has",
		" bb_inf/3 bb_inf/4 inf/4 sup/4 "},
	{"unsupported_procedure", "there are no threads, engines or delimited continuations",
		" thread_create/2 thread_create/3 engine_create/3 reset/3 shift/1 thread_join/1 thread_join/2 thread_send_message/2 thread_get_message/1 mutex_create/1 message_queue_create/1 sleep/1 "},
	{"unsupported_procedure", "an answer has no handle: use get_returns/2 or get_residual/2",
		" get_returns/3 answer_residual/2 "},
	{"unsupported_procedure", "there are no dicts or tries: use library(assoc)",
		" get_dict/3 put_dict/3 put_dict/4 dict_pairs/3 dict_create/3 is_dict/1 trie_new/1 "},
	{"unsupported_procedure", "there is no debugger: use --why",
		" trace/0 spy/1 break/0 prolog_current_frame/1 prolog_current_choice/1 prolog_cut_to/1 "},
	{"unsupported_procedure", "use call_with_time_limit/2, or --timeout",
		" call_with_depth_limit/3 call_with_inference_limit/3 timed_call/2 "},
}

// refusal returns code that raises the error for f, or nil if f is not refused.
func (m *Machine) refusal(f term.Functor) *instr {
	key := " " + string(f.Name) + "/" + strconv.Itoa(f.Arity) + " "
	for _, r := range refusals {
		if strings.Contains(r.predicates, key) && !strings.Contains(string(f.Name), " ") {
			return m.keep([]instr{control(func(*Machine, *instr) *instr {
				panic(raised{formal: permissionError("call", r.kind, f.Indicator()), message: r.reason})
			})})
		}
	}
	return nil
}
