#pragma once

#include "ui/model/grid_model.h"

#include <QTableView>

class Card;
class Label;
class QSpinBox;

// A table of a GridModel. Typing over a cell edits it, if the model allows; a bad entry keeps its
// editor open.
class GridView : public QTableView
{
    Q_OBJECT

public:
    explicit GridView(GridModel *model); // takes the model over

    void goTo(Cell cell);
    void showRefusal(const QString &reason); // beside the cell being edited
    void fitColumns();

signals:
    void cellChosen(Cell cell);

protected:
    void currentChanged(const QModelIndex &current, const QModelIndex &previous) override;
    void closeEditor(QWidget *editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    GridModel *m_model;
    Card *m_refusal;
    Label *m_reason;
};

// Turns the pages of a GridModel. It is hidden while there is only one.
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
    QSpinBox *m_rowPage;
    QSpinBox *m_colPage;
};
