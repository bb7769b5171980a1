// The small controls of the Compare tab.
#pragma once

#include "ui/common/page_picker.h"
#include "ui/common/parts.h"
#include "ui/session/run.h"
#include "ui/session/viewport.h"

struct MeasureNames {
    const char *choice, *title, *unit; // in its picker, over the histogram, and after a number
};
MeasureNames namesOf(ga_measure measure);

// The pickers of a Look. The owner lays them out.
class LookPickers : public QObject
{
    Q_OBJECT

public:
    LookPickers();

    void name(const Run &run);
    Look look() const;

    QComboBox *const part;
    QPushButton *const log;
    QWidget *const distanceTitle; // holds the pickers of the distance and its measure

signals:
    void changed();

private:
    QComboBox *m_distance;
    QComboBox *m_measure;
};

// The selected cell of a result, whose page is the picker's and whose place there is the
// viewport's.
struct CellCursor {
    Viewport &viewport;
    PagePicker &pagePicker;
    qint64 pageRows = 1;

    Cell inMatrix(Cell cell) const { return {pagePicker.page() * pageRows + cell.row, cell.col}; }
    void select(Cell cell) const;
};

// Goes through a run's worst cells, and tells the rank of the selected one.
class WorstCellStepper : public QWidget
{
public:
    explicit WorstCellStepper(const CellCursor &cursor);

    void setCells(const std::vector<Cell> &worst);

private:
    void goTo(int rank);
    void showRank();

    const CellCursor &m_cursor;
    std::vector<Cell> m_worst;
    int m_rank = 0; // of the last of them that was selected
    QPushButton *m_previous;
    Label *m_label = Label::make()->named("Rank");
    QPushButton *m_next;
};
