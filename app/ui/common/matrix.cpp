#include "ui/common/matrix.h"

#include "ui/common/call.h"

#include <QThreadPool>

namespace
{

constexpr qint64 slowToFreeBytes = qint64{64} << 20;

void freeEdit(ga_edit *edit)
{
    if (ga_edit_bytes(edit) >= slowToFreeBytes)
        QThreadPool::globalInstance()->start([edit] { ga_edit_free(edit); });
    else
        ga_edit_free(edit);
}

} // namespace

bool contains(ga_area block, Cell cell)
{
    return cell.row >= block.row && cell.row < block.row + block.rows && cell.col >= block.col &&
           cell.col < block.col + block.cols;
}

ga_status createEdit(ga_shape shape, const ga_edit_spec &spec, Edit &edit, ga_error *error)
{
    return ga_edit_create(shape, &spec, into(edit, freeEdit), error);
}

Matrix &Matrix::operator=(Matrix other) noexcept
{
    std::swap(m_matrix, other.m_matrix);
    return *this;
}

ga_matrix **Matrix::receive()
{
    *this = Matrix();
    return &m_matrix;
}

qint64 Matrix::bytes() const
{
    return rows() * cols() * static_cast<qint64>(ga_dtype_size(dtype()));
}

QString Matrix::set(Cell cell, const QString &text)
{
    ga_error error{};
    ga_scalar value{};
    const bool done = ga_parse_cell(qUtf8Printable(text), dtype(), &value, &error) == GA_OK &&
                      ga_matrix_set(&m_matrix, cell.row, cell.col, value, &error) == GA_OK;
    return done ? QString() : QString(error.message);
}

ga_status Matrix::apply(const Edit &edit, const ga_observer *observer, Edit &inverse,
                        ga_error *error)
{
    return ga_edit_apply(edit.get(), &m_matrix, observer, into(inverse, freeEdit), error);
}

void releaseInBackground(Matrix matrix)
{
    if (!matrix || matrix.bytes() < slowToFreeBytes)
        return;
    ga_matrix *last = ga_matrix_retain(matrix.get());
    matrix = {};
    QThreadPool::globalInstance()->start([last] { ga_matrix_release(last); });
}

QString cellRefusal(ga_dtype dtype, const QString &text)
{
    ga_error error{};
    Matrix trial;
    if (ga_matrix_create(1, 1, dtype, nullptr, trial.receive(), &error) != GA_OK)
        return error.message;
    return trial.set({}, text);
}
