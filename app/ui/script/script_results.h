#pragma once

#include "ui/common/parts.h"
#include "ui/session/run.h"

class MatrixFigure;
class PagePicker;
class QPlainTextEdit;

// What a script's run gave: each output's verdict, what it would have plotted, and what it printed.
class ScriptResults : public QWidget
{
    Q_OBJECT

public:
    explicit ScriptResults(Engine &painter);

    void present(const Run *run); // null lets go of its matrices

signals:
    void variableChosen(const QString &name); // to be looked at in full

private:
    void listOutputs(const Run &run);
    void offerFigures(const Run &run);
    void showVariable();
    void showFigure();
    void showPrinted(const QString &printed);

    QBoxLayout *m_outputs = vbox({}, 4);
    Label *m_losses = Label::make()->named("losses");
    Card *m_lossesCard = noteCard(m_losses);
    QTabBar *m_choice = described(new QTabBar, "Plotted variables");
    std::vector<NamedMatrix> m_plotted;
    MatrixFigure *m_figure;
    PagePicker *m_pagePicker;
    QWidget *m_figurePart;
    Label *m_printedCaption = new Label("Printed text", Label::Faint);
    QPlainTextEdit *m_printed;
};
