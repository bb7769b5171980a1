#pragma once

#include "ui/common/grid_view.h"
#include "ui/common/theme.h"
#include "ui/sheet/matrix_model.h"

#include <QTimer>

class HintCard;

// A grid with a spreadsheet's keys and mouse. Its selection is one block of the matrix, whatever
// the parts; Qt's own knows only the part, and visits every cell.
class SheetView : public GridView
{
    Q_OBJECT

public:
    explicit SheetView(MatrixModel *model); // takes the model over

    const MatrixModel &cells() const { return *m_cells; }
    Cell activeCell() const { return m_active; }
    ga_area selection() const; // on its page
    ga_area selectedCells() const { return m_cells->inMatrix(selection()); }
    bool hasWholeRows() const { return selection().cols > lastCell().col; }
    bool hasWholeColumns() const { return selection().rows > lastCell().row; }

    void select(ga_area block);      // and brings its first cell into view
    void selectCells(ga_area block); // of the matrix, on whichever page
    void selectAll() override { span({}, lastCell()); }
    bool navigate(const QKeyEvent &key);                  // false for a key that does not move
    void showHint(const QString &text, theme::Tone tone); // until the selection moves
    void hideHint();

signals:
    void selectionMoved();
    void pageWanted(qint64 page);
    void filled(const QString &value); // typed for all of the selection
    void menuWanted(const QPoint &globalPosition, Qt::Orientations headers);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    void closeEditor(QWidget *editor, QAbstractItemDelegate::EndEditHint hint) override;

private:
    void connectHeader(Qt::Orientation orientation);
    void followReset();
    void selectLine(Qt::Orientation header, int section, bool extends);
    void span(Cell active, Cell far);
    void reveal(Cell cell);
    void dragTo(const QPoint &position);
    Cell lastCell() const;
    Cell clamped(Cell cell) const;
    Cell cellNear(const QPoint &position) const;
    std::optional<Cell> destination(const QKeyEvent &key, Cell from) const;
    bool tab(bool backwards);

    MatrixModel *m_cells;
    HintCard *m_hint;
    Cell m_active;                       // one corner of the selection
    Cell m_far;                          // the opposite one
    std::optional<qint64> m_firstTabbed; // the column to which Enter returns
    QTimer m_dragScroll;
    QPoint m_dragPosition;
};
