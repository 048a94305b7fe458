// Registers the one native function, and raises in R what it returns as an error.

#include <stdint.h>

#include <Rinternals.h>
#include <R_ext/Rdynload.h>

SEXP lifelab_r_call(SEXP name, SEXP arguments);

// R's errors jump, which they must not do across Rust. So savvy returns a pointer with its lowest bit set: to a message,
// or to the jump that it has held up.
static SEXP call(SEXP name, SEXP arguments) {
    uintptr_t result = (uintptr_t)lifelab_r_call(name, arguments);
    SEXP value = (SEXP)(result & ~(uintptr_t)1);
    if (result & 1) {
        if (TYPEOF(value) == CHARSXP) Rf_errorcall(R_NilValue, "%s", CHAR(PROTECT(value)));
        R_ContinueUnwind(value);
    }
    return value;
}

void R_init_lifelab(DllInfo *library) {
    static const R_CallMethodDef functions[] = {{"call", (DL_FUNC)&call, 2}, {NULL, NULL, 0}};
    R_registerRoutines(library, NULL, functions, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
