#pragma once

#include "gpuarith.h"

#include <QTableView>

#include <memory>

class PreviewModel;

// The first cells of a text file or a sheet, each shown as what it will be read as.
class PreviewTable : public QTableView
{
    Q_OBJECT

public:
    PreviewTable();

    void display(std::shared_ptr<ga_preview> preview);

signals:
    void columnToggled(qint64 column); // from 1; by a click on it, or the space bar

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitColumns();

    PreviewModel *m_model;
    QPersistentModelIndex m_fault; // the cell that the message is about
};

QList<qint64> numbersOf(const ga_column_list &columns);
