#include "ui/model/matrix.h"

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
    const bool done = ga_parse_scalar(qUtf8Printable(text), &value, &error) == GA_OK &&
                      ga_matrix_set(&m_matrix, cell.row, cell.col, value, &error) == GA_OK;
    return done ? QString() : QString(error.message);
}

QString Matrix::refusal(const QString &text) const
{
    ga_error error{};
    Matrix trial;
    if (ga_matrix_create(1, 1, dtype(), nullptr, trial.receive(), &error) != GA_OK)
        return error.message;
    return trial.set({}, text);
}
