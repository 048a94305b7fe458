// The MEX file: MATLAB's arrays as the values of lifelab.h, and back. It uses only what MATLAB and Octave both document.
//
// It is lifelab.step itself, since a function file around it would take longer than a small grid does. Every other
// function reaches it through lifelab.internal.native, which passes {[], NAME} first.
//
// MATLAB frees what mxCalloc and the mxCreate functions gave when the call ends, even if it ends in an error.

#include "lifelab.h"
#include "mex.h"

static const struct {
    LifelabKind kind;
    mxClassID class_id;
} CLASSES[] = {
    {LIFELAB_KIND_DOUBLE, mxDOUBLE_CLASS}, {LIFELAB_KIND_LOGICAL, mxLOGICAL_CLASS}, {LIFELAB_KIND_TEXT, mxCHAR_CLASS},
    {LIFELAB_KIND_SINGLE, mxSINGLE_CLASS}, {LIFELAB_KIND_INT8, mxINT8_CLASS},       {LIFELAB_KIND_UINT8, mxUINT8_CLASS},
    {LIFELAB_KIND_INT16, mxINT16_CLASS},   {LIFELAB_KIND_UINT16, mxUINT16_CLASS},   {LIFELAB_KIND_INT32, mxINT32_CLASS},
    {LIFELAB_KIND_UINT32, mxUINT32_CLASS}, {LIFELAB_KIND_INT64, mxINT64_CLASS},     {LIFELAB_KIND_UINT64, mxUINT64_CLASS},
};
enum { CLASS_COUNT = sizeof CLASSES / sizeof *CLASSES };

// No argument has cells or structs deeper than this.
enum { MOST_DEPTH = 8 };

// From here on, a copy costs more than a call does.
enum { LARGE_BYTES = 16384 };

// The reply that is being converted. If an error cuts that short, the next call frees it.
static LifelabValue *reply;

static LifelabValue *new_items(size_t count) { return mxCalloc(count + 1, sizeof(LifelabValue)); }

static LifelabValue from_array(const mxArray *array, int depth) {
    LifelabValue value = {LIFELAB_KIND_NULL, NULL, {0, 0, 1}, NULL, NULL};
    if (array == NULL) return value;
    const mwSize *sides = mxGetDimensions(array);
    const size_t axes = mxGetNumberOfDimensions(array);
    const mxClassID class_id = mxGetClassID(array);
    mxArray *given = (mxArray *)array;
    LifelabValue *items = NULL;
    for (size_t axis = 0; axis < axes && axis < 3; axis++) value.shape[axis] = sides[axis];
    if (class_id == mxDOUBLE_CLASS && axes == 2 && sides[0] == 0 && sides[1] == 0) return value;

    value.kind = LIFELAB_KIND_OTHER;
    if (axes > 3 || depth > MOST_DEPTH || mxIsComplex(array)) return value;
    if (mxIsSparse(array)) {
        mxArray *found[3];
        mexCallMATLAB(3, found, 1, &given, "find");
        value.kind = LIFELAB_KIND_SPARSE;
        items = new_items(3);
        for (int part = 0; part < 3; part++) {
            items[part] = from_array(found[part], depth + 1);
            if (items[part].kind == LIFELAB_KIND_NULL) items[part].kind = LIFELAB_KIND_DOUBLE;
        }
    } else if (class_id == mxCELL_CLASS) {
        const size_t count = mxGetNumberOfElements(array);
        value.kind = LIFELAB_KIND_LIST;
        items = new_items(count);
        for (size_t index = 0; index < count; index++) items[index] = from_array(mxGetCell(array, index), depth + 1);
    } else if (class_id == mxSTRUCT_CLASS && mxGetNumberOfElements(array) == 1) {
        const int count = mxGetNumberOfFields(array);
        value.kind = LIFELAB_KIND_RECORD;
        value.shape[0] = count;
        items = new_items(count);
        for (int field = 0; field < count; field++) {
            items[field] = from_array(mxGetFieldByNumber(array, 0, field), depth + 1);
            items[field].name = mxGetFieldNameByNumber(array, field);
        }
    } else {
        for (int index = 0; index < CLASS_COUNT; index++) {
            if (CLASSES[index].class_id == class_id) {
                value.kind = CLASSES[index].kind;
                value.data = mxGetData(array);
                return value;
            }
        }
        if (mxIsClass(array, "string")) {
            mxArray *texts;
            mexCallMATLAB(1, &texts, 1, &given, "cellstr");
            return from_array(texts, depth + 1);
        }
    }
    value.items = items;
    return value;
}

// A large array to fill, or else NULL. Octave copies an array that a MEX file makes, but not one that it makes itself.
static mxArray *large_array(const LifelabValue *value) {
    const int is_logical = value->kind == LIFELAB_KIND_LOGICAL;
    const size_t *sides = value->shape, bytes = sides[0] * sides[1] * sides[2] * (is_logical ? 1 : sizeof(double));
    if (!is_logical && value->kind != LIFELAB_KIND_DOUBLE) return NULL;
    if (bytes < LARGE_BYTES || sides[0] == 1) return NULL;
    mxArray *array, *shape = mxCreateDoubleMatrix(1, 3, mxREAL);
    for (int axis = 0; axis < 3; axis++) mxGetPr(shape)[axis] = (double)sides[axis];
    mexCallMATLAB(1, &array, 1, &shape, is_logical ? "false" : "zeros");
    return array;
}

static mxArray *to_array(const LifelabValue *value) {
    const mwSize sides[3] = {value->shape[0], value->shape[1], value->shape[2]};
    const mwSize axes = sides[2] == 1 ? 2 : 3;
    mxArray *array = large_array(value);
    if (array != NULL) {
        lifelab_copy(value, mxGetData(array));
        return array;
    }
    switch (value->kind) {
    case LIFELAB_KIND_NULL:
        return mxCreateDoubleMatrix(0, 0, mxREAL);
    case LIFELAB_KIND_LIST:
        array = mxCreateCellMatrix(sides[0], 1);
        for (size_t index = 0; index < value->shape[0]; index++) mxSetCell(array, index, to_array(&value->items[index]));
        return array;
    case LIFELAB_KIND_RECORD: {
        const char **names = mxCalloc(value->shape[0] + 1, sizeof *names);
        const int count = (int)value->shape[0];
        for (int field = 0; field < count; field++) names[field] = value->items[field].name;
        array = mxCreateStructMatrix(1, 1, count, names);
        for (int field = 0; field < count; field++) mxSetFieldByNumber(array, 0, field, to_array(&value->items[field]));
        return array;
    }
    case LIFELAB_KIND_SPARSE: {
        mxArray *parts[5] = {to_array(&value->items[0]), to_array(&value->items[1]), to_array(&value->items[2]),
                             mxCreateDoubleScalar((double)sides[0]), mxCreateDoubleScalar((double)sides[1])};
        mexCallMATLAB(1, &array, 5, parts, "sparse");
        return array;
    }
    case LIFELAB_KIND_TEXT:
        array = mxCreateCharArray(2, sides[1] ? sides : (const mwSize[]){0, 0});
        break;
    case LIFELAB_KIND_LOGICAL:
        array = mxCreateLogicalArray(axes, sides);
        break;
    default:
        for (int index = 0; index < CLASS_COUNT; index++) {
            if (CLASSES[index].kind == value->kind) {
                array = mxCreateUninitNumericArray(axes, (void *)sides, CLASSES[index].class_id, mxREAL);
            }
        }
    }
    lifelab_copy(value, mxGetData(array));
    return array;
}

// The reply of the library's function of this name.
static mxArray *call(const char *name, int count, const mxArray *inputs[]) {
    LifelabValue few[8];
    LifelabValue *values = count <= 8 ? few : new_items(count);
    for (int index = 0; index < count; index++) values[index] = from_array(inputs[index], 0);
    if (reply != NULL) lifelab_free(reply);
    reply = lifelab_call(name, values, count, sizeof(mxChar));
    mxArray *result = to_array(reply);
    lifelab_free(reply);
    reply = NULL;
    return result;
}

void mexFunction(int output_count, mxArray *outputs[], int input_count, const mxArray *inputs[]) {
    // The library's threads outlive a call, so `clear` must not unload their code.
    static int is_locked;
    if (!is_locked) mexLock();
    is_locked = 1;

    if (input_count > 0 && mxIsCell(inputs[0])) {
        char name[32];
        const mxArray *second = mxGetNumberOfElements(inputs[0]) == 2 ? mxGetCell(inputs[0], 1) : NULL;
        const mxArray *first = second != NULL ? mxGetCell(inputs[0], 0) : NULL;
        if (second == NULL || (first != NULL && !mxIsEmpty(first)) || mxGetString(second, name, sizeof name) != 0) {
            mexErrMsgIdAndTxt("lifelab:input", "a grid is a matrix of numbers, and not a cell array");
        }
        outputs[0] = call(name, input_count - 1, inputs + 1);
    } else if (output_count > 1) {
        mexCallMATLAB(output_count, outputs, input_count, (mxArray **)inputs, "lifelab.internal.step_with_info");
    } else {
        outputs[0] = call("step", input_count, inputs);
        if (mxIsStruct(outputs[0])) {
            mxArray *given[2] = {outputs[0], input_count > 0 ? (mxArray *)inputs[0] : outputs[0]};
            mexCallMATLAB(1, outputs, 2, given, "lifelab.internal.finish_step");
        }
    }
}
