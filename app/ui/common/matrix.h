#pragma once

#include "gpuarith.h"

#include <QString>

#include <algorithm>
#include <memory>
#include <utility>

struct Cell {
    qint64 row = 0;
    qint64 col = 0;

    bool operator==(const Cell &other) const { return row == other.row && col == other.col; }
};

inline qint64 cellCount(ga_area block)
{
    return block.rows * block.cols;
}

bool contains(ga_area block, Cell cell);

// Its rows are those of all pages, one below the other.
struct Shape : ga_shape {
    Shape(ga_shape shape = {}, qint64 pageCount = 1)
        : ga_shape(shape), pages(std::max<qint64>(pageCount, 1))
    {
    }

    qint64 pageRows() const { return rows / pages; }

    qint64 pages;
};

using Edit = std::shared_ptr<ga_edit>;
ga_status createEdit(ga_shape shape, const ga_edit_spec &spec, Edit &edit, ga_error *error);

// A counted reference to a ga_matrix, or to none. Copies never see each other's edits.
class Matrix
{
public:
    Matrix() = default;
    explicit Matrix(const ga_matrix *matrix) : m_matrix(ga_matrix_retain(matrix)) {}
    Matrix(const Matrix &other) : Matrix(other.m_matrix) {}
    Matrix(Matrix &&other) noexcept : m_matrix(std::exchange(other.m_matrix, nullptr)) {}
    Matrix &operator=(Matrix other) noexcept;
    ~Matrix() { ga_matrix_release(m_matrix); }

    explicit operator bool() const { return m_matrix != nullptr; }
    const ga_matrix *get() const { return m_matrix; }
    // For a library call that makes a matrix: this handle takes over its reference.
    ga_matrix **receive();

    qint64 rows() const { return ga_matrix_rows(m_matrix); }
    qint64 cols() const { return ga_matrix_cols(m_matrix); }
    ga_dtype dtype() const { return ga_matrix_dtype(m_matrix); }
    qint64 pages() const { return ga_matrix_pages(m_matrix); }
    qint64 pageRows() const { return ga_matrix_page_rows(m_matrix); } // rows() has all pages'
    Shape shape() const { return {ga_matrix_shape(m_matrix), pages()}; }
    qint64 bytes() const;
    bool isEmpty() const { return rows() == 0 || cols() == 0; } // as a script's variable may be
    ga_scalar at(Cell cell) const { return ga_matrix_get(m_matrix, cell.row, cell.col); }

    // Returns why the text was refused, or nothing.
    QString set(Cell cell, const QString &text);
    ga_status apply(const Edit &edit, const ga_observer *observer, Edit &inverse, ga_error *error);

private:
    ga_matrix *m_matrix = nullptr;
};

// Why a cell of that type cannot be given this text, or nothing.
QString cellRefusal(ga_dtype dtype, const QString &text);
// Giving a gigabyte back to the system takes long enough to be noticed.
void releaseInBackground(Matrix matrix);
