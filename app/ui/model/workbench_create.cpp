// Matrices that are made in the window.
#include "ui/model/workbench.h"

void Workbench::create(const QString &name, ga_shape shape)
{
    m_engine.start<Matrix>(
        "Creating " + name,
        [shape](const Call &call, Matrix &matrix) {
            return ga_matrix_create(shape.rows, shape.cols, shape.dtype, nullptr, matrix.receive(),
                                    call.error);
        },
        [this, name](Matrix matrix) {
            add({name, std::move(matrix), "typed"});
            emit matrixCreated();
        });
}
