#pragma once

#include "ui/common/parts.h"

class DigitsMark;
class Engine;
struct Run;

// The answer in a sentence, with a second one below it.
class VerdictBanner : public Card
{
public:
    VerdictBanner();

    // `judged`, if any, gives the digits that were checked.
    void present(Badge badge, const QString &headline, const QString &detail,
                 const ga_comparison *judged = nullptr);
    // Says that the run's verdict is on its way, or that it has none.
    void presentUnjudged(const Run &run);
    void followProgress(const Engine &engine); // shown while a verdict is on its way
    // Takes at least the height of a headline and so many lines, so that what is below does not
    // jump when the text changes.
    void reserveLines(int count);
    // A last line, with the button that acts on it. Both are hidden while the text is empty.
    void setFootnote(const QString &text);
    void addFootnoteButton(QPushButton *button) { m_footer->layout()->addWidget(button); }

private:
    Label *m_headline = Label::make()->named("headline")->bold(1.2)->wrap();
    Label *m_detail = Label::make()->wrap();
    Label *m_footnote = Label::make({}, Label::Faint)->named("footnote")->wrap();
    QWidget *m_footer = panel(hbox({{m_footnote, 1}}));
    DigitsMark *m_digits;
    QWidget *m_progress = nullptr; // only if it follows an engine
};
