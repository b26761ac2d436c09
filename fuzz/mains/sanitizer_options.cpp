// Sanitizers read these as they start; ASAN_OPTIONS and UBSAN_OPTIONS still override them. A worker
// is killed rather than asked to exit, so it could never report a leak.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:handle_abort=1:handle_sigill=1:malloc_context_size=8:"
         "quarantine_size_mb=32";
}
extern "C" const char* __ubsan_default_options() {
  return "print_stacktrace=1:halt_on_error=1";
}
// NOLINTEND(bugprone-reserved-identifier)
