/* Linked into each debug build of C and C++. */
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <string.h>
#include <unwind.h>

/* So that each line is out before the program is stopped. */
__attribute__((constructor)) static void knight_flush_each_line(void) {
    setvbuf(stdout, NULL, _IOLBF, 0);
}

#ifdef __cplusplus
/* Takes the place of std::ios_base::sync_with_stdio, after which cout has a buffer of its own. */
extern "C" bool _ZNSt8ios_base15sync_with_stdioEb(bool) { return true; }
#endif

static _Unwind_Reason_Code knight_print_frame(struct _Unwind_Context *frame, void *count) {
    char place[1024];
    __sanitizer_symbolize_pc((void *)_Unwind_GetIP(frame), "%S", place, sizeof place);
    fprintf(stderr, "    #%d %s\n", *(int *)count, place);
    return ++*(int *)count < 16 ? _URC_NO_REASON : _URC_END_OF_STACK;
}

/* scanf is checked only after it has written. By then it may have overwritten a return address, on
   which the sanitizer crashes before it has printed any frame. So these are printed one by one. */
void __asan_on_error(void) {
    if (__asan_get_report_access_type() && !strcmp(__asan_get_report_description(), "stack-buffer-overflow")) {
        int count = 0;
        fputs("\nstack:0: runtime error: write outside a local array\n", stderr);
        _Unwind_Backtrace(knight_print_frame, &count);
    }
}
