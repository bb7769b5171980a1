#pragma once

#include "gpuarith.h"
#include "ui/common/parts.h"
#include "ui/lab/launch_canvas.h"

#include <array>
#include <map>

// The grid of blocks over a matrix, and the thread that lies on a cell.
class LaunchView : public QStackedWidget
{
public:
    LaunchView();

    // The same shape again keeps the zoom.
    void setLaunch(const ga_launch_shape &shape, const QString &title);
    void clear(const QString &why);

private:
    QLayout *makeHeading();
    QWidget *makeReadout();
    void readOut();

    Label *m_placeholder;
    Label *m_title = Label::make()->named("launch title")->bold(1.1)->elide();
    Label *m_summary = Label::make({}, Label::Faint)->named("launch summary")->elide();
    Label *m_sentence = Label::make()->named("coverage");
    Card *m_card;
    LaunchCanvas *m_canvas = new LaunchCanvas;
    Label *m_place = Label::make()->named("place")->bold()->elide();
    std::array<Label *, 4> m_values{};
    std::map<ga_place_kind, QWidget *> m_legend;
    Label *m_note = Label::make({}, Label::Faint)->named("launch note")->scaled(0.92)->elide();
};
