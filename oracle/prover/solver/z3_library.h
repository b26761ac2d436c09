#pragma once

#include <z3.h>

// Loading Z3 takes as long as optimising a small shader, and most proofs never ask it anything. So
// where it is a shared library, the names below hide its functions, and the first call loads it.
// A function that is missing from the list fails to link.

#ifdef PASSPROOF_Z3_PATH

namespace passproof::oracle::prover {

/// Throws `GiveUp` if Z3 cannot be loaded.
void* findInZ3(const char* name);

template <typename Signature, const char* name> struct LoadedLate;

template <typename Result, typename... Arguments, const char* name>
struct LoadedLate<Result(Arguments...), name> {
  static Result call(Arguments... arguments) {
    static const auto function = reinterpret_cast<Result (*)(Arguments...)>(findInZ3(name));
    return function(arguments...);
  }
};

// NOLINTBEGIN(bugprone-macro-parentheses,modernize-avoid-c-arrays): these declare names.
#define LOADED_LATE(name)                                                                          \
  inline constexpr char kNameOf##name[] = #name;                                                   \
  inline constexpr auto* name = &LoadedLate<decltype(::name), kNameOf##name>::call;

LOADED_LATE(Z3_ast_vector_dec_ref)
LOADED_LATE(Z3_ast_vector_inc_ref)
LOADED_LATE(Z3_ast_vector_push)
LOADED_LATE(Z3_del_config)
LOADED_LATE(Z3_del_context)
LOADED_LATE(Z3_func_decl_to_ast)
LOADED_LATE(Z3_get_error_code)
LOADED_LATE(Z3_get_numeral_uint64)
LOADED_LATE(Z3_interrupt)
LOADED_LATE(Z3_mk_app)
LOADED_LATE(Z3_mk_ast_vector)
LOADED_LATE(Z3_mk_bv_sort)
LOADED_LATE(Z3_mk_bvadd)
LOADED_LATE(Z3_mk_bvand)
LOADED_LATE(Z3_mk_bvashr)
LOADED_LATE(Z3_mk_bvlshr)
LOADED_LATE(Z3_mk_bvmul)
LOADED_LATE(Z3_mk_bvneg)
LOADED_LATE(Z3_mk_bvor)
LOADED_LATE(Z3_mk_bvsdiv)
LOADED_LATE(Z3_mk_bvshl)
LOADED_LATE(Z3_mk_bvslt)
LOADED_LATE(Z3_mk_bvsrem)
LOADED_LATE(Z3_mk_bvudiv)
LOADED_LATE(Z3_mk_bvult)
LOADED_LATE(Z3_mk_bvurem)
LOADED_LATE(Z3_mk_bvxor)
LOADED_LATE(Z3_mk_concat)
LOADED_LATE(Z3_mk_config)
LOADED_LATE(Z3_mk_context_rc)
LOADED_LATE(Z3_mk_eq)
LOADED_LATE(Z3_mk_extract)
LOADED_LATE(Z3_mk_func_decl)
LOADED_LATE(Z3_mk_ite)
LOADED_LATE(Z3_mk_params)
LOADED_LATE(Z3_mk_sign_ext)
LOADED_LATE(Z3_mk_solver)
LOADED_LATE(Z3_mk_solver_from_tactic)
LOADED_LATE(Z3_mk_string_symbol)
LOADED_LATE(Z3_mk_tactic)
LOADED_LATE(Z3_mk_unsigned_int64)
LOADED_LATE(Z3_mk_zero_ext)
LOADED_LATE(Z3_model_dec_ref)
LOADED_LATE(Z3_model_eval)
LOADED_LATE(Z3_model_inc_ref)
LOADED_LATE(Z3_params_dec_ref)
LOADED_LATE(Z3_params_inc_ref)
LOADED_LATE(Z3_params_set_bool)
LOADED_LATE(Z3_params_set_uint)
LOADED_LATE(Z3_set_error_handler)
LOADED_LATE(Z3_solver_assert)
LOADED_LATE(Z3_solver_check)
LOADED_LATE(Z3_solver_dec_ref)
LOADED_LATE(Z3_solver_get_model)
LOADED_LATE(Z3_solver_inc_ref)
LOADED_LATE(Z3_solver_set_params)
LOADED_LATE(Z3_solver_to_string)
LOADED_LATE(Z3_sort_to_ast)
LOADED_LATE(Z3_tactic_and_then)
LOADED_LATE(Z3_tactic_dec_ref)
LOADED_LATE(Z3_tactic_inc_ref)

#undef LOADED_LATE
// NOLINTEND(bugprone-macro-parentheses,modernize-avoid-c-arrays)

} // namespace passproof::oracle::prover

#endif
