#include "core/dtype.h"
#include "core/matrix.h"
#include "io/formats.h"
#include "io/numpy/npy_header.h"
#include "platform/file.h"

#include <errno.h>

enum { PIECE_BYTES = 8 << 20 };

int ga_npy_write(const ga_sink *sink, const ga_matrix *matrix)
{
    char header[GA_NPY_HEADER_SIZE];
    ga_npy_header_format(ga_matrix_shape(matrix), header);
    int cause = ga_file_write(sink->handle, header, sizeof header);

    const int64_t bytes = (int64_t)ga_matrix_bytes(matrix);
    for (int64_t done = 0; cause == 0 && done < bytes; done += PIECE_BYTES) {
        if (!ga_meter_tick(sink->meter, (double)done / (double)bytes))
            return ECANCELED;
        cause = ga_file_write(sink->handle, (const char *)matrix->cells + done,
                              (size_t)ga_min(PIECE_BYTES, bytes - done));
    }
    return cause;
}
