#include "ui/common/grid_model.h"

#include "ui/common/text.h"

int GridModel::rowCount(const QModelIndex &parent) const
{
    if (parent.isValid() || !matrix())
        return 0;
    return static_cast<int>(std::min(partSize, matrix()->pageRows() - m_origin.row));
}

int GridModel::columnCount(const QModelIndex &parent) const
{
    if (parent.isValid() || !matrix())
        return 0;
    return static_cast<int>(std::min(partSize, matrix()->cols() - m_origin.col));
}

QVariant GridModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || !matrix())
        return {};
    if (role == Qt::DisplayRole || role == Qt::EditRole || role == Qt::ToolTipRole)
        return cellText(cellAt(index));
    if (role == Qt::TextAlignmentRole)
        return static_cast<int>(Qt::AlignRight | Qt::AlignVCenter);
    return {};
}

QVariant GridModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (!matrix() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const bool isRow = orientation == Qt::Vertical;
    const qint64 position = section + (isRow ? m_origin.row : m_origin.col);
    const QString number = QString::number(position + 1);
    const QString label = isRow ? ga_matrix_row_label(matrix()->get(), position)
                                : ga_matrix_col_label(matrix()->get(), position);
    if (role == Qt::ToolTipRole)
        return text::toolTip(text::dotted({(isRow ? "Row " : "Column ") + number, label}));
    return label.isEmpty() ? number : label;
}

int GridModel::usualLength() const
{
    if (!matrix())
        return 0;
    constexpr qint64 samples = 32;
    constexpr int longestLabel = 20;
    const auto spread = [](qint64 i, qint64 count) {
        return count <= samples ? i : i * (count - 1) / (samples - 1);
    };
    qsizetype length = 0;
    for (qint64 i = 0; i < std::min(samples, matrix()->cols()); i++) {
        const qint64 col = spread(i, matrix()->cols());
        const QString label = ga_matrix_col_label(matrix()->get(), col);
        length = std::max<qsizetype>(length, label.left(longestLabel).size());
        for (qint64 j = 0; j < std::min(samples, matrix()->pageRows()); j++) {
            for (const QString &line : cellText({spread(j, matrix()->pageRows()), col}).split('\n'))
                length = std::max<qsizetype>(length, line.size());
        }
    }
    return static_cast<int>(length);
}

Cell GridModel::partOf(Cell cell)
{
    return {cell.row - cell.row % partSize, cell.col - cell.col % partSize};
}

void GridModel::turnTo(Cell cell)
{
    if (!(partOf(cell) == m_origin))
        reset([] {}, cell);
}

Cell GridModel::cellAt(const QModelIndex &index) const
{
    return {m_origin.row + index.row(), m_origin.col + index.column()};
}

QModelIndex GridModel::indexOf(Cell cell) const
{
    const auto onPart = [](qint64 offset) {
        return static_cast<int>(std::clamp<qint64>(offset, -1, partSize));
    };
    return index(onPart(cell.row - m_origin.row), onPart(cell.col - m_origin.col));
}
