#pragma once

#include "ui/common/grid_model.h"
#include "ui/session/editor.h"

#include <optional>

// A matrix of the workspace, for editing. It holds no reference of its own, which would make every
// edit copy the matrix.
class MatrixModel : public GridModel
{
public:
    MatrixModel(Workspace &workspace, Editor &editor, QObject *parent = nullptr);

    void show(const QModelIndex &entry);
    QModelIndex entry() const { return m_entry; }
    // Its cells are those of one page. These go between them and the matrix's own.
    void setPage(qint64 page);
    qint64 page() const { return m_page; }
    Cell inMatrix(Cell cell) const { return {cell.row + m_page * m_size.row, cell.col}; }
    ga_area inMatrix(ga_area block) const;
    void setDigits(int digits); // significant ones; 0: as many as it takes to be exact
    void setColourScale(const std::optional<ga_summary> &scale);

    const Matrix *matrix() const override;
    QVariant data(const QModelIndex &index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex &index) const override;
    bool setData(const QModelIndex &index, const QVariant &value, int role) override;

private:
    QString cellText(Cell cell) const override;
    void followEdit();
    void announce(int role);

    Workspace &m_workspace;
    Editor &m_editor;
    QPersistentModelIndex m_entry;
    Cell m_size; // as the views know it
    qint64 m_page = 0;
    int m_digits = 0;
    std::optional<ga_summary> m_scale;
};
