#include "mat/numbers.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE_CELLS = 1 << 16 };

/* No complex type has integer parts, and a sparse matrix's values are stored in any type that holds
 * them. */
static bool is_sent_as_double(const matvar_t *variable)
{
    return variable->class_type == MAT_C_SPARSE ||
           (variable->isComplex && variable->class_type != MAT_C_SINGLE);
}

const char *ga_mat_type_code(const matvar_t *variable)
{
    static const char *const codes[] = {
        [MAT_C_SPARSE] = "f8", [MAT_C_DOUBLE] = "f8", [MAT_C_SINGLE] = "f4", [MAT_C_INT8] = "i1",
        [MAT_C_UINT8] = "u1",  [MAT_C_INT16] = "i2",  [MAT_C_UINT16] = "u2", [MAT_C_INT32] = "i4",
        [MAT_C_UINT32] = "u4", [MAT_C_INT64] = "i8",  [MAT_C_UINT64] = "u8"};
    if (variable->class_type > MAT_C_UINT64 || !codes[variable->class_type])
        return NULL;
    return is_sent_as_double(variable) ? "f8" : codes[variable->class_type];
}

static double number_at(const void *numbers, enum matio_types type, size_t i)
{
    switch (type) {
    case MAT_T_INT8:
        return ((const int8_t *)numbers)[i];
    case MAT_T_UINT8:
        return ((const uint8_t *)numbers)[i];
    case MAT_T_INT16:
        return ((const int16_t *)numbers)[i];
    case MAT_T_UINT16:
        return ((const uint16_t *)numbers)[i];
    case MAT_T_INT32:
        return ((const int32_t *)numbers)[i];
    case MAT_T_UINT32:
        return ((const uint32_t *)numbers)[i];
    case MAT_T_INT64:
        return (double)((const int64_t *)numbers)[i];
    case MAT_T_UINT64:
        return (double)((const uint64_t *)numbers)[i];
    case MAT_T_SINGLE:
        return ((const float *)numbers)[i];
    default:
        return ((const double *)numbers)[i];
    }
}

bool ga_mat_is_whole(const matvar_t *variable)
{
    const size_t rows = variable->dims[0];
    const size_t cols = variable->dims[1];
    if (!variable->data)
        return false;
    if (variable->class_type != MAT_C_SPARSE)
        return variable->nbytes >= rows * cols * Mat_SizeOfClass((int)variable->class_type);
    const mat_sparse_t *sparse = variable->data;
    if (!sparse->jc || sparse->njc <= cols || sparse->jc[cols] > sparse->nir ||
        sparse->jc[cols] > sparse->ndata)
        return false;
    for (size_t col = 0; col < cols; col++)
        if (sparse->jc[col] > sparse->jc[col + 1])
            return false;
    for (size_t i = 0; i < sparse->jc[cols]; i++)
        if (sparse->ir[i] >= rows)
            return false;
    return true;
}

/* Puts number `i` of `data` at `place`, which counts cells. */
static void put(const matvar_t *variable, const void *data, size_t i, void *cells, size_t place)
{
    const mat_complex_split_t *split = data;
    const size_t parts = variable->isComplex ? 2 : 1;
    for (size_t part = 0; part < parts; part++) {
        const void *numbers = parts == 1 ? data : part == 0 ? split->Re : split->Im;
        if (is_sent_as_double(variable))
            ((double *)cells)[parts * place + part] = number_at(numbers, variable->data_type, i);
        else
            ((float *)cells)[parts * place + part] = ((const float *)numbers)[i];
    }
}

bool ga_mat_send_numbers(const ga_channel *channel, const matvar_t *variable)
{
    const size_t rows = variable->dims[0];
    const size_t cells = rows * variable->dims[1];
    const mat_sparse_t *sparse = variable->class_type == MAT_C_SPARSE ? variable->data : NULL;
    if (!sparse && !variable->isComplex)
        return ga_channel_send(channel, variable->data,
                               cells * Mat_SizeOfClass((int)variable->class_type),
                               NULL) == GA_TRANSFERRED;
    const size_t size = (is_sent_as_double(variable) ? sizeof(double) : sizeof(float)) *
                        (variable->isComplex ? 2 : 1);
    /* A sparse matrix goes in whole columns. */
    const size_t piece = sparse ? (PIECE_CELLS / rows + 1) * rows : PIECE_CELLS;
    void *buffer = malloc(piece * size);
    bool is_sent = buffer != NULL;
    for (size_t done = 0; is_sent && done < cells; done += piece) {
        const size_t count = cells - done < piece ? cells - done : piece;
        memset(buffer, 0, count * size);
        for (size_t col = done / rows; sparse && col < (done + count) / rows; col++)
            for (size_t i = sparse->jc[col]; i < sparse->jc[col + 1]; i++)
                put(variable, sparse->data, i, buffer, col * rows + sparse->ir[i] - done);
        for (size_t i = 0; !sparse && i < count; i++)
            put(variable, variable->data, done + i, buffer, i);
        is_sent = ga_channel_send(channel, buffer, count * size, NULL) == GA_TRANSFERRED;
    }
    free(buffer);
    return is_sent;
}
