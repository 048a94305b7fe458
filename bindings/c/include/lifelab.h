/* lifelab's C interface. It is generated from bindings/c/src: run `UPDATE_HEADER=1 cargo test -p lifelab-c`. */

#ifndef LIFELAB_H
#define LIFELAB_H

#include <stddef.h>

// What a value is.
typedef enum LifelabKind {
  // No value.
  LIFELAB_KIND_NULL,
  // An array with a byte for each element, which is 0 or 1.
  LIFELAB_KIND_LOGICAL,
  // An array of `double`. NaN is a missing number.
  LIFELAB_KIND_DOUBLE,
  // An array of `float`.
  LIFELAB_KIND_SINGLE,
  // An array of `int8_t`.
  LIFELAB_KIND_INT8,
  // An array of `uint8_t`.
  LIFELAB_KIND_UINT8,
  // An array of `int16_t`.
  LIFELAB_KIND_INT16,
  // An array of `uint16_t`.
  LIFELAB_KIND_UINT16,
  // An array of `int32_t`.
  LIFELAB_KIND_INT32,
  // An array of `uint32_t`.
  LIFELAB_KIND_UINT32,
  // An array of `int64_t`.
  LIFELAB_KIND_INT64,
  // An array of `uint64_t`.
  LIFELAB_KIND_UINT64,
  // A string, whose code units are its elements. It has no terminator.
  LIFELAB_KIND_TEXT,
  // A sparse matrix. Its three items are arrays: the rows and the columns, both from 1, and the values.
  LIFELAB_KIND_SPARSE,
  // Items without names.
  LIFELAB_KIND_LIST,
  // Items with names.
  LIFELAB_KIND_RECORD,
  // Something that lifelab cannot take.
  LIFELAB_KIND_OTHER,
} LifelabKind;

// An argument, a reply, or a part of either.
typedef struct LifelabValue {
  // What it is.
  enum LifelabKind kind;
  // Its name within a record, which ends in a zero. Elsewhere it is null.
  const char *name;
  // The numbers of rows, of columns and of grids. The elements of a list, a record or a text are their product.
  size_t shape[3];
  // In an argument, the elements of an array or a text, column by column. In a reply, `lifelab_copy` gives those.
  const void *data;
  // The items of a list, a record or a sparse matrix.
  const struct LifelabValue *items;
} LifelabValue;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Calls the function of this name. The `count` values are its arguments as MATLAB
// passes them: some by position, and then names that alternate with values. `unit_bytes` is 1 if text is in UTF-8, and
// 2 if it is in UTF-16. The reply is never null, and goes to `lifelab_free`.
//
// # Safety
// `name` must end in a zero. Every pointer in the values must lead to as much as their kinds and shapes say.
struct LifelabValue *lifelab_call(const char *name,
                                  const struct LifelabValue *values,
                                  size_t count,
                                  size_t unit_bytes);

// Writes the elements of an array or a text in a reply.
//
// # Safety
// `value` must be such a part of a reply, and `destination` must have room for its elements, of the type of its kind.
void lifelab_copy(const struct LifelabValue *value,
                  void *destination);

// Frees a reply with all its parts.
//
// # Safety
// `reply` must come from `lifelab_call`, and must not be used again.
void lifelab_free(struct LifelabValue *reply);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LIFELAB_H */
