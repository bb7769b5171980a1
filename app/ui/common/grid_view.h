#pragma once

#include "ui/common/grid_model.h"

#include <QTableView>

class QSpinBox;

// A table of a GridModel.
class GridView : public QTableView
{
    Q_OBJECT

public:
    explicit GridView(GridModel *model); // takes the model over

    void goTo(Cell cell);
    void fitColumns();
    void widenColumns(); // only if their numbers no longer fit

signals:
    void cellChosen(Cell cell);

protected:
    void currentChanged(const QModelIndex &current, const QModelIndex &previous) override;
    void styleHeaders();

private:
    int fittingWidth() const;

    GridModel *m_model;
};

// Turns the parts of a GridModel. It is hidden while there is only one.
class Pager : public QWidget
{
    Q_OBJECT

public:
    explicit Pager(const GridModel &model);

signals:
    void turned(Cell first);

private:
    void refresh();

    const GridModel &m_model;
    QSpinBox *m_rowPart;
    QSpinBox *m_colPart;
};
