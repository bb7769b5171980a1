#pragma once

#include "ui/common/parts.h"
#include "ui/common/pickers.h"
#include "ui/compare/cell_inspector.h"
#include "ui/compare/compare_controls.h"
#include "ui/compare/error_histogram.h"
#include "ui/compare/picture_row.h"
#include "ui/session/verdict_banner.h"
#include "ui/session/viewport.h"
#include "ui/session/workbench.h"

class Pager;

// The selected run's verdict, then both results and a distance, cell by cell.
class CompareTab : public QStackedWidget
{
public:
    explicit CompareTab(Workbench &bench);

private:
    QPushButton *makeFullCheckButton();
    QLayout *makeControls();
    QWidget *makeDetail();
    void arrange(Arrangement arrangement);
    void showControls();
    void showRun();
    void showOutcome();
    void showVerdict(const Run &run);
    void applyLook();
    void showPictures();
    void showPage();
    void showCell();

    Workbench &m_bench;
    Viewport m_viewport;
    PagePicker *m_pagePicker = new PagePicker("Compared page");
    CellCursor m_cursor{m_viewport, *m_pagePicker};
    LookPickers m_pickers;
    Arrangement m_arrangement = Arrangement::SideBySide;
    std::optional<RunCells> m_cells; // the run's, under the chosen look
    LatestTask m_drawing, m_cutting;
    bool m_isCellChosen = false; // by the user, in this run

    VerdictBanner *m_banner = new VerdictBanner;
    Label *m_subject = Label::make()->elide();
    PictureRow *m_row;
    Pager *m_pager;
    QPushButton *m_photo = makePhotoButton();
    QPushButton *m_fit;
    WorstCellStepper *m_stepper;
    CellInspector *m_inspector = new CellInspector;
    ErrorHistogram *m_histogram = new ErrorHistogram;
    QStackedWidget *m_detail = new QStackedWidget; // the cells, or why they are gone
};
