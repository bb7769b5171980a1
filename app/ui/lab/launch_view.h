#pragma once

#include "gpuarith.h"

#include <QStackedWidget>

#include <array>

class Card;
class Label;
class LaunchCanvas;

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
    Label *m_title;
    Label *m_summary;
    Card *m_card;
    Label *m_sentence;
    LaunchCanvas *m_canvas;
    Label *m_place;
    std::array<Label *, 4> m_values{};
    std::array<QWidget *, GA_PLACE_LOOPED + 1> m_legend{}; // by ga_place_kind
    Label *m_note;
};
