#pragma once

#include "ui/common/parts.h"

#include <QLineEdit>

class SheetView;

// The place of a sheet's selection, which can be typed over to go elsewhere, and the exact value of
// its active cell.
class CellBar : public QWidget
{
public:
    explicit CellBar(SheetView &sheet);

    void askWhere();
    void refresh();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void go();

    SheetView &m_sheet;
    QLineEdit *m_place = described(new QLineEdit, "Go to cell");
    Label *m_value = Label::make()->named("value")->elide();
};
