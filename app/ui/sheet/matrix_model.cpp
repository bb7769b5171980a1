#include "ui/sheet/matrix_model.h"

#include "ui/common/text.h"

#include <QColor>

MatrixModel::MatrixModel(Workspace &workspace, Editor &editor, QObject *parent)
    : GridModel(parent), m_workspace(workspace), m_editor(editor)
{
    connect(&workspace, &Workspace::cellsChanged, this, [this](const QModelIndex &entry) {
        if (entry == m_entry)
            followEdit();
    });
    connect(&workspace, &Workspace::rowsAboutToBeRemoved, this,
            [this](const QModelIndex &, int first, int last) {
                if (m_entry.row() >= first && m_entry.row() <= last)
                    show({});
            });
}

void MatrixModel::show(const QModelIndex &entry)
{
    reset([&] {
        m_entry = entry;
        m_size = matrix() ? Cell{matrix()->pageRows(), matrix()->cols()} : Cell();
        m_page = 0;
        m_scale.reset();
    });
}

void MatrixModel::followEdit()
{
    if (matrix()->isEmpty()) {
        show({});
        return;
    }
    const Cell size{matrix()->pageRows(), matrix()->cols()};
    m_page = m_page < matrix()->pages() ? m_page : 0;
    if (size == m_size) {
        announce(Qt::DisplayRole);
        emit headerDataChanged(Qt::Horizontal, 0, columnCount() - 1);
        emit headerDataChanged(Qt::Vertical, 0, rowCount() - 1);
        return;
    }
    const Cell part{std::min(origin().row, size.row - 1), std::min(origin().col, size.col - 1)};
    reset([&] { m_size = size; }, part);
}

void MatrixModel::announce(int role)
{
    if (matrix())
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1), {role});
}

void MatrixModel::setPage(qint64 page)
{
    m_page = matrix() && page < matrix()->pages() ? page : 0;
    announce(Qt::DisplayRole);
}

ga_area MatrixModel::inMatrix(ga_area block) const
{
    block.row += m_page * m_size.row;
    return block;
}

void MatrixModel::setDigits(int digits)
{
    m_digits = digits;
    announce(Qt::DisplayRole);
}

void MatrixModel::setColourScale(const std::optional<ga_summary> &scale)
{
    m_scale = scale;
    announce(Qt::BackgroundRole);
}

const Matrix *MatrixModel::matrix() const
{
    const NamedMatrix *entry = m_workspace.at(m_entry);
    return entry ? &entry->matrix : nullptr;
}

QVariant MatrixModel::data(const QModelIndex &index, int role) const
{
    if (!index.isValid() || !matrix())
        return {};
    const Cell cell = inMatrix(cellAt(index));
    if (role == Qt::EditRole || role == Qt::ToolTipRole)
        return text::scalar(matrix()->at(cell), matrix()->dtype());
    if (role != Qt::BackgroundRole || !m_scale)
        return GridModel::data(index, role);
    ga_surface surface{};
    surface.matrix = matrix()->get();
    return QColor(ga_summary_colour(*m_scale, ga_surface_get(surface, cell.row, cell.col)));
}

Qt::ItemFlags MatrixModel::flags(const QModelIndex &index) const
{
    return GridModel::flags(index).setFlag(Qt::ItemIsEditable, index.isValid());
}

bool MatrixModel::setData(const QModelIndex &index, const QVariant &value, int role)
{
    if (!index.isValid() || role != Qt::EditRole)
        return false;
    if (const QString reason = cellRefusal(matrix()->dtype(), value.toString());
        !reason.isEmpty()) {
        emit m_workspace.refused(reason);
        return false;
    }
    const Cell cell = inMatrix(cellAt(index));
    m_editor.fill(m_entry, {cell.row, cell.col, 1, 1}, value.toString());
    return true;
}

QString MatrixModel::cellText(Cell cell) const
{
    return text::scalar(matrix()->at(inMatrix(cell)), matrix()->dtype(), m_digits);
}
