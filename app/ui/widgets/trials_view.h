#pragma once

#include "gpuarith_lab.h"

#include <QWidget>

#include <memory>

class Label;

// The outcome of trying block shapes, or of a stress.
class TrialsView : public QWidget
{
    Q_OBJECT

public:
    TrialsView();

    void showBlocks(std::shared_ptr<const ga_trials> trials);
    void showStress(std::shared_ptr<const ga_trials> trials);
    void clear();

signals:
    void blockChosen(int x, int y);

private:
    Label *m_words;
};
